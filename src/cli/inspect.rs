//! `flang ast` and `flang tokens`.

use std::path::Path;

use flang_frontend::flang::syntax::{keyword_id, list_tokens};
use flang_frontend::{is_flang, language_of, link};
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Diagnostic, Sources};
use serde::Serialize;
use serde_json::Value as Json;

use super::arguments::{Ast, Tokens};
use super::{Context, Outcome, console};
use crate::files;
use crate::report::{Status, diagnostic_json, one_line};

fn ensure_flang(path: &Path) -> Result<(), CallProblem> {
    if is_flang(path) { Ok(()) } else { Err(CallProblem::OnlyFlang { language: language_of(path).name() }) }
}

pub fn ast(command: &Ast, context: &Context) -> Outcome {
    ensure_flang(&command.file)?;
    let linked = link(&command.file, &files::read_source(&command.file)?, &files::Disk);
    let lang = context.lang.unwrap_or(linked.lang);
    console::diagnostics(&linked.diagnostics, &linked.sources, lang);
    if linked.diagnostics.iter().any(Diagnostic::is_error) {
        return Ok(Status::Rejected);
    }
    match linked.ast_json() {
        Ok(tree) => console::json(&tree, command.pretty),
        Err(problem) => {
            let refusal = [Diagnostic::error(problem, None)];
            console::diagnostics(&refusal, &linked.sources, lang);
            return Ok(Status::of(&refusal));
        }
    }
    Ok(Status::Done)
}

#[derive(Serialize)]
struct Listing<'a, Token> {
    file: &'a str,
    tokens: &'a [Token],
    diagnostics: Vec<Json>,
}

pub fn tokens(command: &Tokens, context: &Context) -> Outcome {
    let Some(path) = &command.file else {
        return Ok(keyword(command.keyword.as_deref().unwrap_or_default(), context));
    };
    ensure_flang(path)?;
    let text = files::read_source(path)?;
    let mut sources = Sources::default();
    let file = sources.add(path.display().to_string(), &text);
    let (tokens, error) = match list_tokens(&sources, file) {
        Ok(tokens) => (tokens, None),
        Err(error) => (Vec::new(), Some(error)),
    };
    let lang = || context.lang.unwrap_or_else(|| link(path, &text, &files::Disk).lang);
    if command.json || command.pretty {
        let diagnostics = error.iter().map(|error| diagnostic_json(error, &sources, lang())).collect();
        console::json(&Listing { file: sources.path(file), tokens: &tokens, diagnostics }, command.pretty);
    } else if error.is_none() {
        console::lines(tokens.iter().map(|token| token.to_line()));
    }
    let Some(error) = error else { return Ok(Status::Done) };
    console::diagnostics([&error], &sources, lang());
    Ok(Status::Rejected)
}

fn keyword(phrase: &str, context: &Context) -> Status {
    let lang = context.lang_without_module();
    console::out(one_line(&match keyword_id(phrase) {
        Some(id) => say!(
            lang,
            "«{phrase}» — ключевое слово, конструкция «{id}»",
            "«{phrase}» is a keyword, of the construct «{id}»"
        ),
        None => say!(
            lang,
            "«{phrase}» — не ключевое слово и годится в имена",
            "«{phrase}» is not a keyword, and may be a name"
        ),
    }));
    Status::Done
}
