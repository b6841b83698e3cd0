//! What can be written at the cursor. The declaration around it seldom parses, so nothing here needs that.

use std::path::Path;

use flang_frontend::ModuleSource;
use flang_frontend::flang::syntax::{self, Place, Typing, quoted_name, variable_source};
use flang_frontend::flang::{Flang, library_names};
use flang_lang::diagnostic::{FileId, Sources, Span};
use gen_lsp_types::{CompletionItemKind as Kind, Position};
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::declarations::{Declaration, declared_in, visible};
use super::hover::signature;
use super::library;
use super::mentions::Mentions;
use super::workspace::View;
use crate::report::comment_above;

/// Stands for the word being typed, so that its declaration may parse.
const PLACEHOLDER: &str = "«_»";

struct Candidate {
    /// As it is written.
    source: String,
    kind: Kind,
    detail: Option<String>,
    comment: Option<String>,
}

impl Candidate {
    fn new(source: String, kind: Kind) -> Self {
        Self { source, kind, detail: None, comment: None }
    }
}

/// The editor filters by what has been typed.
pub fn complete(view: &View, position: Position) -> Option<Value> {
    if !flang_frontend::is_flang(&view.document.path) {
        return None;
    }
    let text = view.sources.text(FileId::ROOT);
    let cursor = view.cursor(position);
    let typing = Typing::at(text, cursor.start as usize)?;
    let mut candidates = match typing.place {
        Place::Module => modules(view),
        Place::Field => declarations(view, |it| matches!(it, Declaration::Field(..))),
        Place::Other => anything(view, &typing),
    };
    let word = Span { start: typing.word.start as u32, end: typing.word.end as u32, ..cursor };
    let range = view.lines.range(word);
    let is_quoted = view.sources.snippet(word).starts_with('«');
    let mut seen = FxHashSet::default();
    candidates.retain(|it| (!is_quoted || it.source.starts_with('«')) && seen.insert(it.source.clone()));
    let items = candidates.into_iter().enumerate().map(|(rank, Candidate { source, kind, detail, comment })| {
        // Few keyboards have guillemets, so a name is found without them.
        let filter = if is_quoted { &source } else { source.trim_matches(['«', '»']) };
        let edit = json!({ "range": range, "newText": source });
        let mut item = json!({
            "label": source, "kind": kind, "filterText": filter, "sortText": format!("{rank:06}"), "textEdit": edit,
        });
        for (key, text) in [("detail", detail), ("documentation", comment)] {
            text.into_iter().for_each(|text| item[key] = text.into());
        }
        item
    });
    Some(items.collect())
}

/// Those beside the document, and the library's.
fn modules(view: &View) -> Vec<Candidate> {
    let files = &view.analysis.snapshot;
    let path = &view.document.path;
    let directories =
        [path.parent().unwrap_or(Path::new("")).to_owned()].into_iter().chain(files.extra_directories());
    let others =
        directories.flat_map(|directory| files.sources_in(&directory, &Flang)).filter(|other| other != path);
    let near = others.filter_map(|other| syntax::module_name(&files.read(&other).ok()?));
    let names = near.chain(library_names(view.linked.lang).map(Box::from));
    names.map(|name| Candidate::new(quoted_name(&name), Kind::Module)).collect()
}

fn anything(view: &View, typing: &Typing) -> Vec<Candidate> {
    let lang = view.linked.lang;
    let text = view.sources.text(FileId::ROOT);
    let mut sources = Sources::default();
    let file = sources.add("", &[&text[..typing.word.start], PLACEHOLDER, &text[typing.word.end..]].concat());
    let (mended, _) = syntax::parse(&sources, file);
    let inside = (typing.word.start + PLACEHOLDER.len() / 2) as u32;
    let mentions = Mentions::of(&mended, &sources, Span { file, start: inside, end: inside });
    let variables = match mentions.scope_at_cursor {
        Some(scope) => scope.iter().map(|variable| variable.name.text.to_string()).collect(),
        None => typing.bound_names.clone(),
    };
    let mut all: Vec<_> =
        variables.iter().rev().map(|name| Candidate::new(variable_source(name), Kind::Variable)).collect();
    all.extend(declarations(view, is_item));
    let own = declared_in(&mended).into_iter().filter(is_item).map(|it| &it.name().text);
    let unparsed =
        own.chain(&mended.broken.items).map(|name| quoted_name(name)).filter(|it| it != PLACEHOLDER);
    all.extend(unparsed.map(|name| Candidate::new(name, Kind::Text)));
    all.extend(syntax::usual_words(lang).map(|word| Candidate::new(word.to_owned(), Kind::Keyword)));
    all
}

fn is_item(declaration: &Declaration) -> bool {
    !matches!(declaration, Declaration::Field(..) | Declaration::Postcondition(_))
}

fn declarations(view: &View, is_wanted: fn(&Declaration) -> bool) -> Vec<Candidate> {
    let candidate = |declaration: Declaration| {
        let (text, declaration) = library::shown(view.linked, declaration, view.linked.lang);
        let name = declaration.name();
        let (kind, detail) = match declaration {
            Declaration::Function(function) => (Kind::Function, Some(signature(text, function))),
            Declaration::Type(_) => (Kind::Struct, None),
            Declaration::Variant(ty, _) => (Kind::EnumMember, Some(quoted_name(&ty.name.text))),
            Declaration::Field(ty, _) => (Kind::Field, Some(quoted_name(&ty.name.text))),
            Declaration::Proposition(_) | Declaration::Postcondition(_) => (Kind::Property, None),
        };
        let source = if kind == Kind::Field { variable_source(&name.text) } else { quoted_name(&name.text) };
        Candidate { source, kind, detail, comment: comment_above(text.sources, name.span) }
    };
    visible(view.linked).into_iter().filter(is_wanted).map(candidate).collect()
}
