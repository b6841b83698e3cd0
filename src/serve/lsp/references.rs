//! Every use of a name, in the open documents and in the other files of the project, and renaming them all.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

use flang_frontend::is_flang;
use flang_lang::diagnostic::{Diagnostic, FileId, Lang, Localize, Severity, Span};
use flang_lang::ir::Program;
use flang_lang::ir::print::name_source;
use gen_lsp_types::{Location, Position, Range, TextEdit, Uri};
use lsp_server::ErrorCode;
use serde_json::{Value, json};

use super::client::Answer;
use super::declarations::{declared_in, defined_at};
use super::mentions::{Meaning, Mentions};
use super::position::Lines;
use super::uri;
use super::workspace::{View, Workspace};
use crate::files::{expand, identity, project_root, read_source};
use crate::report::{one_line, unquoted};

/// A declaration or a variable.
struct Target {
    name: String,
    place: Place,
    /// Only its own document can mention it.
    is_local: bool,
    /// The function whose parameter it is, which other files may capture by name.
    owner: Option<String>,
    is_renamable: bool,
}

/// A file and an offset, which are the same from every document.
type Place = (PathBuf, u32);

struct Use {
    range: Range,
    is_quoted: bool,
    is_declaration: bool,
}

type Refusal = (ErrorCode, String);

fn place(view: &View, span: Span) -> Place {
    (identity(Path::new(view.sources.path(span.file))), span.start)
}

fn target(view: &View, position: Position) -> Option<Target> {
    let mentions = Mentions::of(view.linked.root()?, view.sources, view.cursor(position));
    let mention = mentions.at_cursor()?;
    let span = defined_at(view, &mention)?;
    let mut functions = view.linked.root()?.functions.iter();
    let owner = functions.find(|function| function.params.iter().any(|it| it.name.span == span));
    Some(Target {
        owner: owner.map(|it| it.name.text.to_string()),
        name: mention.name.text.to_string(),
        place: place(view, span),
        is_local: matches!(
            mention.meaning,
            Meaning::Variable(_) | Meaning::Result(_) | Meaning::TypeParameter(_)
        ),
        is_renamable: !view.linked.is_embedded(span.file)
            && !matches!(mention.meaning, Meaning::Result(_) | Meaning::Module(_)),
    })
}

fn uses(view: &View, target: &Target) -> Vec<Use> {
    let Some(root) = view.linked.root() else { return Vec::new() };
    let mut mentions = Mentions::of(root, view.sources, Span::default()).all;
    // A Russian variable has many forms, and anything else one.
    mentions.retain(|it| target.is_local || *it.name.text == *target.name);
    mentions.retain(|it| {
        defined_at(view, it)
            .is_some_and(|span| span.start == target.place.1 && place(view, span) == target.place)
    });
    mentions.sort_by_key(|it| it.name.span);
    mentions.dedup_by_key(|it| it.name.span);
    let as_use = |span: Span, is_quoted| Use {
        range: view.lines.range(span),
        is_quoted,
        is_declaration: place(view, span) == target.place,
    };
    mentions.iter().map(|it| as_use(it.name.span, it.name.quoted)).collect()
}

/// A workspace with the open documents, and as further ones the files of the project that hold one of `words`.
fn project<'w>(view: &View<'w>, target: &Target, words: &[&str]) -> Result<Workspace<'w>, Refusal> {
    let mut texts: Vec<_> =
        view.workspace.documents.iter().map(|(uri, it)| (uri.clone(), it.text.to_string())).collect();
    let words = if target.is_local { Vec::from_iter(target.owner.as_deref()) } else { words.to_vec() };
    let directory =
        view.document.path.parent().filter(|_| !words.is_empty() && view.document.identity.is_some());
    if let Some(directory) = directory {
        let folder =
            Some(&*view.workspace.root).filter(|root| directory.starts_with(root) && root.parent().is_some());
        let top = project_root(directory).or(folder).unwrap_or(directory);
        let imports = view.sources.ids().filter(|it| !view.linked.is_embedded(*it));
        let mut paths = match expand(top) {
            Err(problem) if view.document.path.exists() => {
                return Err((ErrorCode::RequestFailed, problem.localize(view.lang)));
            }
            found => found.unwrap_or_default(),
        };
        paths.extend(imports.map(|it| PathBuf::from(view.sources.path(it))));
        let mut seen: Vec<_> =
            view.workspace.documents.values().filter_map(|it| it.identity.clone()).collect();
        for path in paths.iter().filter(|it| is_flang(it)) {
            let text = read_source(path).ok().filter(|text| words.iter().any(|word| text.contains(word)));
            if let Some(text) = text.filter(|_| !seen.contains(&identity(path))) {
                seen.push(identity(path));
                texts.push((uri::from_path(&identity(path)), text));
            }
        }
    }
    Ok(workspace_of(view.workspace, texts))
}

fn workspace_of<'w>(model: &Workspace<'w>, texts: Vec<(String, String)>) -> Workspace<'w> {
    let mut workspace = Workspace::new(model.host, model.options);
    (workspace.abilities, workspace.root) = (model.abilities, model.root.clone());
    texts.into_iter().for_each(|(uri, text)| workspace.open(uri, "", 0, &text));
    workspace.refresh();
    workspace
}

fn views<'w>(workspace: &'w Workspace<'w>) -> impl Iterator<Item = View<'w>> {
    workspace.documents.keys().filter_map(|uri| workspace.view(uri))
}

pub fn find(view: &View, position: Position, includes_declaration: bool) -> Answer {
    let Some(target) = target(view, position) else { return Ok(Value::Null) };
    let project = project(view, &target, &[&target.name])?;
    let locations = views(&project).flat_map(|view| {
        let uses = uses(&view, &target).into_iter().filter(|it| includes_declaration || !it.is_declaration);
        uses.map(move |it| Location { uri: Uri(view.uri.to_owned()), range: it.range })
    });
    Ok(json!(Vec::from_iter(locations)))
}

/// It is refused unless every program that it touches means afterwards just what it did.
pub fn rename(view: &View, position: Position, name: &str) -> Answer {
    let lang = view.lang;
    let refusal = |why: String| {
        (ErrorCode::RequestFailed, one_line(&say!(lang, "не переименовано: {why}", "not renamed: {why}")))
    };
    let name = unquoted(name.trim());
    let target =
        target(view, position).filter(|it| it.is_renamable && !name.is_empty()).ok_or_else(|| {
            refusal(say!(
                lang,
                "здесь нет имени, объявленного в вашем коде",
                "there is no name here that your code declares"
            ))
        })?;
    let before = project(view, &target, &[&target.name, &name])?;
    let quoted = name_source(&Program::default(), &name);
    let is_word = name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    // A word that is a keyword needs guillemets.
    let spellings = is_word.then_some(&name).into_iter().chain([&quoted]);
    let mut why = String::new();
    for bare in spellings {
        let edit = |it: Use| TextEdit {
            range: it.range,
            new_text: if it.is_quoted { &quoted } else { bare }.clone(),
        };
        let edits: Vec<_> = views(&before)
            .map(|it| (it.uri, Vec::from_iter(uses(&it, &target).into_iter().map(edit))))
            .collect();
        let edited = |(uri, edits): &(&str, Vec<TextEdit>)| ((*uri).to_owned(), applied(&before, uri, edits));
        let after = workspace_of(&before, edits.iter().map(edited).collect());
        match views(&before).find_map(|old| obstacle(&old, &after.view(old.uri)?, &target, lang)) {
            Some(obstacle) => why = obstacle,
            None => return Ok(workspace_edit(view.workspace, edits)),
        }
    }
    Err(refusal(why))
}

fn applied(workspace: &Workspace, uri: &str, edits: &[TextEdit]) -> String {
    let text = &workspace.documents[uri].text;
    let lines = Lines::new(text, workspace.abilities.encoding);
    let (mut result, mut copied) = (String::new(), 0);
    for TextEdit { range, new_text } in edits {
        result.extend([&text[copied..lines.offset(range.start)], new_text]);
        copied = lines.offset(range.end);
    }
    result + &text[copied..]
}

/// Code refers to everything by number once it is checked, so a rename that is right changes none of it.
fn obstacle(old: &View, new: &View, target: &Target, lang: Lang) -> Option<String> {
    let path = old.sources.path(FileId::ROOT);
    let is_touched = !old.sources.texts().eq(new.sources.texts());
    // By its hash, since a NaN among the literals equals nothing.
    let code = |view: &View| {
        let kinds = view.analysis.module.typed()?.program.exprs.iter().map(|it| &it.kind);
        Some(BuildHasherDefault::<DefaultHasher>::new().hash_one(Vec::from_iter(kinds)))
    };
    let problems = |view: &View| view.analysis.module.checked.diagnostics.clone();
    let exported = |view: &View| {
        let declared = view.linked.root().map(declared_in).unwrap_or_default();
        let items = declared.iter().filter(|it| it.can_be(Meaning::Item));
        Vec::from_iter(items.map(|it| view.linked.root_exports(&it.name().text)))
    };
    let is_unjudged = problems(old).iter().any(|it| it.severity == Severity::Unjudged);
    match (code(old), code(new)) {
        _ if !is_touched => None,
        _ if is_unjudged && !target.is_local && has_unread(old, &target.name) => Some(say!(
            lang,
            "это имя может стоять в той части {path}, которая не проверяется",
            "the name may stand in a part of {path} that is not judged"
        )),
        (None, _) if old.document.text.contains(&target.name) => {
            Some(say!(lang, "сначала исправьте ошибки в {path}", "mend the errors in {path} first"))
        }
        (None, _) => None,
        (Some(_), None) => {
            let error = problems(new).into_iter().find(Diagnostic::is_error)?.problem.localize(lang);
            Some(say!(lang, "в {path} появилась бы ошибка: {error}", "{path} would get an error: {error}"))
        }
        _ if exported(old) != exported(new) => {
            Some(say!(lang, "{path} стал бы экспортировать другое", "{path} would export something else"))
        }
        (before, after) => (before != after || problems(old).len() != problems(new).len()).then(|| {
            say!(
                lang,
                "в {path} какое-то имя стало бы значить другое",
                "a name in {path} would come to mean something else"
            )
        }),
    }
}

/// Whether the document has `name` as a whole word where its tree has no mention.
fn has_unread(view: &View, name: &str) -> bool {
    let Some(root) = view.linked.root() else { return false };
    let (text, mentions) =
        (view.sources.text(FileId::ROOT), Mentions::of(root, view.sources, Span::default()).all);
    text.match_indices(name).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric)
            && !text[at + name.len()..].starts_with(char::is_alphanumeric)
            && !mentions.iter().any(|it| (it.name.span.start..it.name.span.end).contains(&(at as u32)))
    })
}

fn workspace_edit(workspace: &Workspace, mut edits: Vec<(&str, Vec<TextEdit>)>) -> Value {
    edits.retain(|(_, edits)| !edits.is_empty());
    if !workspace.abilities.versioned_edits {
        return json!({ "changes": edits.into_iter().map(|(uri, edits)| (uri, json!(edits))).collect::<Value>() });
    }
    let change = |(uri, edits): (&str, _)| json!({ "textDocument": { "uri": uri, "version": workspace.documents.get(uri).map(|it| it.version) }, "edits": edits });
    json!({ "documentChanges": edits.into_iter().map(change).collect::<Value>() })
}
