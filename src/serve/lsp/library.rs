//! The library as a reader of one language sees it.

use std::sync::{LazyLock, OnceLock};

use flang_frontend::Linked;
use flang_frontend::flang::syntax::tree::Module;
use flang_frontend::flang::{library_text, syntax};
use flang_lang::diagnostic::{FileId, Lang, Sources};
use flang_stdlib::LIBRARY;

use super::declarations::{Declaration, declared_in};

/// Where the spans of a tree point, and the language in which to write what it says.
#[derive(Clone, Copy)]
pub struct Text<'t> {
    pub sources: &'t Sources,
    pub lang: Lang,
}

type Parsed = (Sources, Module);

/// For each module, in Russian and in English.
static TRANSLATIONS: LazyLock<Vec<[OnceLock<Parsed>; 2]>> =
    LazyLock::new(|| LIBRARY.iter().map(|_| Default::default()).collect());

/// `None` unless `file` is a module of the library.
pub fn translated(linked: &Linked, file: FileId, lang: Lang) -> Option<(Text<'static>, &'static Module)> {
    let written = linked.is_from_library(file).then(|| linked.sources.text(file))?;
    let position = LIBRARY.iter().position(|module| module.text == written)?;
    let (sources, tree) = TRANSLATIONS[position][lang.pick(0, 1)].get_or_init(|| {
        let mut sources = Sources::default();
        let file = sources.add("", &library_text(&LIBRARY[position], lang));
        let (tree, _) = syntax::parse(&sources, file);
        (sources, tree)
    });
    Some((Text { sources, lang }, tree))
}

/// A declaration of the library in `lang`, and any other as it is written.
pub fn shown<'m>(
    linked: &'m Linked,
    declaration: Declaration<'m>,
    lang: Lang,
) -> (Text<'m>, Declaration<'m>) {
    let span = declaration.name().span;
    let in_library = translated(linked, span.file, lang).and_then(|(text, tree)| {
        let position =
            declared_in(&linked.trees()[span.file.index()]).iter().position(|it| it.name().span == span)?;
        Some((text, *declared_in(tree).get(position)?))
    });
    in_library.unwrap_or((Text::of(linked), declaration))
}

impl<'t> Text<'t> {
    pub fn of(linked: &'t Linked) -> Self {
        Text { sources: &linked.sources, lang: linked.lang }
    }
}
