//! What the library exports, for a program that has not imported it.

use std::sync::LazyLock;

use flang_lang::diagnostic::Sources;
use flang_lang::diagnostic::problem::Kind;
use flang_stdlib::{LIBRARY, LibraryModule};

use super::visibility::Offer;
use crate::flang::syntax;

struct Export {
    kind: Kind,
    name: Box<str>,
    module: &'static LibraryModule,
}

/// Read only once a name is unknown.
static EXPORTS: LazyLock<Vec<Export>> = LazyLock::new(|| LIBRARY.iter().flat_map(exports_of).collect());

fn exports_of(module: &'static LibraryModule) -> Vec<Export> {
    let mut sources = Sources::default();
    let file = sources.add(module.file, module.text);
    let (tree, _) = syntax::parse(&sources, file);
    let offer = Offer::new(&tree);
    let mut names = Vec::new();
    for function in tree.functions.iter().filter(|it| offer.is_exported(&it.name.text)) {
        names.push((Kind::Function, &function.name));
    }
    for ty in tree.types.iter().filter(|it| offer.is_exported(&it.name.text)) {
        names.push((Kind::Type, &ty.name));
        names.extend(ty.variants().iter().map(|variant| (Kind::Variant, &variant.name)));
    }
    let seconds = names.iter().filter_map(|(kind, name)| Some((*kind, tree.second_name(name)?)));
    let all = names.iter().copied().chain(seconds);
    all.map(|(kind, name)| Export { kind, name: name.text.clone(), module }).collect()
}

/// The module that exports something of one of these `kinds` as `name`.
pub fn library_exporter(name: &str, kinds: &[Kind]) -> Option<&'static LibraryModule> {
    EXPORTS.iter().find(|it| *it.name == *name && kinds.contains(&it.kind)).map(|it| it.module)
}
