//! One diagnostic, as a line, as a snippet or as JSON.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use flang_lang::diagnostic::{
    Code, Diagnostic, FileId, Lang, Localize, Position, Problem, Severity, Sources,
};
use serde_json::{Value, json};

use super::one_line;

/// A longer line was written by a program, and is not shown.
pub(super) const LONGEST_SHOWN_LINE_BYTES: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// One line with the file and the position, for scripts.
    Line,
    /// The same, but a position in the root module names no file.
    RootUnnamed,
    /// The source line with a caret, for a terminal.
    Snippet { color: bool },
}

pub fn render_diagnostic(diagnostic: &Diagnostic, sources: &Sources, lang: Lang, style: Style) -> String {
    let fits = |span| sources.snippet(sources.line_of(span)).len() <= LONGEST_SHOWN_LINE_BYTES;
    match style {
        Style::Snippet { color } if diagnostic.span.is_none_or(fits) => {
            snippet(diagnostic, sources, lang, color)
        }
        _ => one_line(&line(diagnostic, sources, lang, style)),
    }
}

fn line(diagnostic: &Diagnostic, sources: &Sources, lang: Lang, style: Style) -> String {
    let (code, mut message) = (diagnostic.code(), message(diagnostic, lang));
    if diagnostic.severity == Severity::Warning {
        message = say!(lang, "предупреждение: {message}", "warning: {message}");
    }
    // What the evaluator reports has no position in this shape.
    let is_of_a_run = matches!(diagnostic.problem, Problem::Runtime(_)) || code == Code::Example;
    match diagnostic.span.filter(|_| !is_of_a_run) {
        None => format!("{code}: {message}"),
        Some(span) if style == Style::RootUnnamed && span.file == FileId::ROOT => {
            let Position { line, column } = sources.position(span);
            say!(
                lang,
                "{code}, строка {line}, столбец {column}: {message}",
                "{code}, line {line}, column {column}: {message}"
            )
        }
        Some(span) => {
            let (file, Position { line, column }) = (sources.path(span.file), sources.position(span));
            say!(
                lang,
                "{code} в файле {file}, строка {line}, столбец {column}: {message}",
                "{code} in file {file}, line {line}, column {column}: {message}"
            )
        }
    }
}

fn message(diagnostic: &Diagnostic, lang: Lang) -> String {
    let parts = std::iter::once(diagnostic.problem.localize(lang)).chain(notes(diagnostic, lang));
    parts.collect::<Vec<_>>().join("; ")
}

pub(super) fn notes(diagnostic: &Diagnostic, lang: Lang) -> Vec<String> {
    let suggestion = diagnostic
        .suggestion
        .iter()
        .map(|name| say!(lang, "может быть, «{name}»?", "did you mean «{name}»?"));
    diagnostic.notes.iter().map(|note| note.localize(lang)).chain(suggestion).collect()
}

fn snippet(diagnostic: &Diagnostic, sources: &Sources, lang: Lang, color: bool) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR.with_name(lang.pick("ошибка", "error")),
        Severity::Unjudged => Level::WARNING.with_name(lang.pick("не судится", "not judged")),
        Severity::Warning => Level::WARNING.with_name(lang.pick("предупреждение", "warning")),
    };
    let title =
        level.primary_title(one_line(&diagnostic.problem.localize(lang))).id(diagnostic.code().to_string());
    let excerpt = diagnostic.span.map(|span| {
        let line = sources.line_of(span);
        let marked = (span.start - line.start) as usize..(span.end.min(line.end) - line.start) as usize;
        Snippet::source(sources.snippet(line))
            .line_start(sources.position(span).line)
            .path(one_line(sources.path(span.file)))
            .annotation(AnnotationKind::Primary.span(marked))
    });
    let notes =
        notes(diagnostic, lang).into_iter().map(|note| Level::NOTE.no_name().message(one_line(&note)));
    let renderer = if color { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[Group::with_title(title).elements(excerpt).elements(notes)]) + "\n"
}

pub fn diagnostic_json(diagnostic: &Diagnostic, sources: &Sources, lang: Lang) -> Value {
    let position = diagnostic.span.map(|span| sources.position(span));
    json!({
        "code": diagnostic.code().to_string(),
        "message": message(diagnostic, lang),
        "file": diagnostic.span.map(|span| sources.path(span.file)),
        "line": position.map(|position| position.line),
        "column": position.map(|position| position.column),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use flang_lang::diagnostic::Span;
    use flang_lang::diagnostic::problem::CallProblem;

    #[test]
    fn a_terminal_gets_the_source_line_a_caret_and_the_suggestion() {
        let mut sources = Sources::default();
        let file = sources.add("a.flang", "первая\n  итог плюс «Сумам»\n");
        let start = sources.text(file).find('«').unwrap() as u32;
        let problem = CallProblem::NoSuchFunction { name: "Сумам".to_owned() };
        let diagnostic = Diagnostic::error(problem, Span { file, start, end: start + 14 })
            .with_suggestion(Some("Сумма".to_owned()));
        insta::assert_snapshot!(render_diagnostic(&diagnostic, &sources, Lang::Ru, Style::Snippet { color: false }), @"
        ошибка[FLANG_UNKNOWN_NAME]: функция «Сумам» не найдена в программе
         --> a.flang:2:13
          |
        2 |   итог плюс «Сумам»
          |             ^^^^^^^
          |
          = может быть, «Сумма»?
        ");
    }
}
