//! Names in the other language, wherever a declaration has two.
//!
//! Only the checker knows what a name means. So the new text is checked again, and a name stays as it was
//! if its translation would mean something else, such as a function of the author's.

use std::path::Path;

use flang_lang::diagnostic::problem::Kind;
use flang_lang::diagnostic::{Bilingual, FileId, Lang, Localize, Sources, Span};
use flang_stdlib::LibraryModule;
use rustc_hash::{FxHashMap, FxHashSet};

use super::check::{self, Mention};
use super::link::link;
use super::syntax::tree::{Definition, Module, Name};
use super::syntax::{self, FormatOptions, name_as_written, quoted_name, saved_like, stem, variable_source};
use crate::language::{Linked, ModuleSource, NoImports};

struct Change {
    mention: Mention,
    source: String,
}

/// `text`, which must parse, with the names of `lang`.
pub fn translate_names(path: &Path, text: &str, source: &dyn ModuleSource, lang: Lang) -> String {
    let original = link(path, text, source);
    let change =
        |mention: Mention| Change { source: written(mention.kind, &mention.names.localize(lang)), mention };
    let mut changes: Vec<_> =
        mentions(&original).into_iter().filter(|it| it.lang != lang).map(change).collect();
    while !changes.is_empty() {
        let edits = changes.iter().map(|change| (change.mention.span, change.source.as_str()));
        let (draft, starts) = edited(original.sources.text(FileId::ROOT), edits);
        let found: FxHashMap<_, _> =
            mentions(&link(path, &draft, source)).into_iter().map(|it| (it.span.start, it.names)).collect();
        let is_misread = |at: &usize| found.get(&starts[*at]) != Some(&changes[*at].mention.names);
        let misread: Vec<_> = (0..changes.len()).filter(is_misread).collect();
        if misread.is_empty() {
            return saved_like(text, draft);
        }
        retreat(&mut changes, &misread);
    }
    text.to_owned()
}

fn written(kind: Kind, name: &str) -> String {
    if matches!(kind, Kind::Field | Kind::Parameter) { variable_source(name) } else { quoted_name(name) }
}

/// One misread name takes with it those that are found through it, so only the likeliest causes give way.
fn retreat(changes: &mut Vec<Change>, misread: &[usize]) {
    let rank = |change: &Change| match change.mention.kind {
        Kind::Module => 0,
        // It may have run together with a keyword.
        _ if !change.source.starts_with('«') => 1,
        Kind::Field | Kind::Parameter => 3,
        _ => 2,
    };
    let first = misread.iter().map(|at| rank(&changes[*at])).min();
    let mut at = 0..;
    changes.retain_mut(|change| {
        let is_misread = at.next().is_some_and(|at| misread.binary_search(&at).is_ok());
        if !is_misread || Some(rank(change)) != first {
            return true;
        }
        let is_bare = !change.source.starts_with('«');
        change.source = quoted_name(&change.source);
        is_bare
    });
}

/// With where each new piece starts. The `edits` are in written order.
fn edited<'e>(text: &str, edits: impl Iterator<Item = (Span, &'e str)>) -> (String, Vec<u32>) {
    let mut draft = String::with_capacity(text.len());
    let mut starts = Vec::new();
    let mut copied = 0;
    for (span, piece) in edits {
        draft += &text[copied..span.start as usize];
        starts.push(draft.len() as u32);
        draft += piece;
        copied = span.end as usize;
    }
    (draft + &text[copied..], starts)
}

/// Those that the root has written, each once and in written order.
fn mentions(linked: &Linked) -> Vec<Mention> {
    let declared = linked.root().map(inputs_and_fields).unwrap_or_default();
    // Sugar makes names up at the places of other text.
    let is_written = |mention: &Mention| {
        let meant = mention.names.localize(mention.lang);
        name_as_written(linked.sources.snippet(mention.span)).is_some_and(|it| stem(&it) == stem(&meant))
    };
    let mut all = check::mentions(linked);
    all.extend(in_imports(linked));
    all.retain(|it| it.span.file == FileId::ROOT && !declared.contains(&it.span) && is_written(it));
    all.sort_by_key(|mention| mention.span);
    all.dedup_by_key(|mention| mention.span);
    all
}

/// A parameter or a field may be named after its type, and that name is the author's.
fn inputs_and_fields(module: &Module) -> FxHashSet<Span> {
    let params = module.functions.iter().flat_map(|function| &function.params).map(|param| param.name.span);
    let fields = module.types.iter().flat_map(|ty| match &ty.definition {
        Definition::Record(fields) => fields.as_slice(),
        _ => &[],
    });
    params.chain(fields.map(|field| field.name.span)).collect()
}

fn in_imports(linked: &Linked) -> Vec<Mention> {
    let mention = |kind, name: &Name, other: &str| {
        let lang = Lang::of_name(&name.text);
        let names =
            Bilingual::from_fn(|it| if it == lang { name.text.to_string() } else { other.to_owned() });
        Mention { span: name.span, kind, lang, names }
    };
    let mut all = Vec::new();
    for import in linked.root().iter().flat_map(|root| &root.imports) {
        let Some(file) = linked.file_of(import) else { continue };
        // A copy on disk is found by its English name alone.
        let library =
            LibraryModule::with_text(linked.sources.text(file)).filter(|_| linked.is_embedded(file));
        let other = library.and_then(|it| it.names.into_iter().find(|name| **name != *import.module.text));
        all.extend(other.map(|other| mention(Kind::Module, &import.module, other)));
        for name in import.only.iter().flatten() {
            let others: FxHashSet<_> = linked.modules().offers[&file].other_names(&name.text).collect();
            all.extend(
                others.iter().filter(|_| others.len() == 1).map(|it| mention(Kind::Function, name, it)),
            );
        }
    }
    all
}

/// The text of a library module for a reader of `lang`: its keywords, names and comments, and no others. It
/// lacks the `let lemma` lines, which only hand the prover the promises of a function.
pub fn library_text(module: &LibraryModule, lang: Lang) -> String {
    let options = FormatOptions { keywords: Some(lang), ..FormatOptions::default() };
    let formatted = syntax::format(module.text, &options).map_or(module.text.to_owned(), |it| it.text);
    let mut sources = Sources::default();
    let file = sources.add("", &translate_names(&module.path(), &formatted, &NoImports, lang));
    let (tree, _) = syntax::parse(&sources, file);

    let [english, russian] = module.names.map(quoted_name);
    let mut edits = Vec::from_iter(tree.name.iter().map(|name| (name.span, lang.pick(&*russian, &*english))));
    let kept = |first: &Name, second: &Name| {
        sources.snippet(if Lang::of_name(&first.text) == lang { first.span } else { second.span })
    };
    for export in &tree.exports {
        let pair = tree.second_names.iter().find(|(first, _)| first.text == export.text);
        edits.extend(pair.map(|(first, second)| (export.span, kept(first, second))));
    }
    edits.extend(
        tree.second_names.iter().map(|(first, second)| (first.span.to(second.span), kept(first, second))),
    );
    edits.sort();
    let (text, _) = edited(sources.text(file), edits.into_iter());
    // The Russian part of a comment follows the English one, and need not have a Cyrillic letter in each line.
    let mut is_russian = false;
    let is_for_reader = |line: &&str| {
        if ["let lemma ", "пусть lemma "].iter().any(|start| line.trim_start().starts_with(start)) {
            return false;
        }
        let is_comment = line.trim_start().starts_with("//");
        is_russian = is_comment && (is_russian || Lang::of_name(line) == Lang::Ru);
        !is_comment || is_russian == (lang == Lang::Ru)
    };
    text.split_inclusive('\n').filter(is_for_reader).collect()
}
