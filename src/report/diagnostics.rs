//! One diagnostic, as a line, as a snippet or as JSON.

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};
use flang_lang::diagnostic::{
    Code, Diagnostic, FileId, Lang, Localize, Position, Problem, Severity, Sources, Span,
};
use serde_json::{Value, json};

use super::one_line;

/// A longer line was written by a program, and is not shown.
const LONGEST_SHOWN_LINE_BYTES: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// One line with the file and the position, for scripts.
    Line,
    /// The same, but a position in the root module names no file.
    RootUnnamed,
    /// The source line with a caret, for a terminal.
    Snippet { color: bool },
}

#[derive(Clone, Copy)]
pub(super) struct Place<'s> {
    pub path: &'s str,
    pub start: Position,
    pub end: Position,
}

impl<'s> Place<'s> {
    pub fn of(sources: &'s Sources, span: Span) -> Self {
        let [start, end] = [span.start, span.end].map(|start| sources.position(Span { start, ..span }));
        Place { path: sources.path(span.file), start, end }
    }
}

impl std::fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.path, self.start.line)
    }
}

pub fn render_diagnostic(diagnostic: &Diagnostic, sources: &Sources, lang: Lang, style: Style) -> String {
    let is_shown = || diagnostic.span.is_none_or(|span| shown_line(sources, span).is_some());
    match style {
        Style::Snippet { color } if is_shown() => Excerpt::of(diagnostic, lang).render(sources, color),
        _ => one_line(&line(diagnostic, sources, lang, style)),
    }
}

/// One a line, in [`Style::Line`].
pub fn render_diagnostics(diagnostics: &[Diagnostic], sources: &Sources, lang: Lang) -> String {
    let lines = diagnostics.iter().map(|it| render_diagnostic(it, sources, lang, Style::Line));
    lines.collect::<Vec<_>>().join("\n")
}

/// The line on which `span` starts, unless it is too long to show.
pub(super) fn shown_line(sources: &Sources, span: Span) -> Option<&str> {
    Some(sources.snippet(sources.line_of(span))).filter(|line| line.len() <= LONGEST_SHOWN_LINE_BYTES)
}

pub(super) fn severity_word(severity: Severity, lang: Lang) -> &'static str {
    match severity {
        Severity::Error => lang.pick("ошибка", "error"),
        Severity::Unjudged => lang.pick("не судится", "not judged"),
        Severity::Warning => lang.pick("предупреждение", "warning"),
    }
}

fn line(diagnostic: &Diagnostic, sources: &Sources, lang: Lang, style: Style) -> String {
    let code = diagnostic.code();
    let mut message = message_lines(diagnostic, lang).join("; ");
    if diagnostic.severity == Severity::Warning {
        message = say!(lang, "предупреждение: {message}", "warning: {message}");
    }
    // What the evaluator reports has no position in this shape.
    let is_of_a_run = matches!(diagnostic.problem, Problem::Runtime(_)) || code == Code::Example;
    let Some(span) = diagnostic.span.filter(|_| !is_of_a_run) else { return format!("{code}: {message}") };
    let path = sources.path(span.file);
    let is_unnamed = style == Style::RootUnnamed && span.file == FileId::ROOT;
    let file =
        if is_unnamed { String::new() } else { say!(lang, " в файле {path}", " in file {path}") };
    format!("{code}{file}, {}: {message}", line_and_column(sources.position(span), lang))
}

pub(super) fn line_and_column(Position { line, column }: Position, lang: Lang) -> String {
    say!(lang, "строка {line}, столбец {column}", "line {line}, column {column}")
}

/// The problem, and then each note.
pub fn message_lines(diagnostic: &Diagnostic, lang: Lang) -> Vec<String> {
    std::iter::once(diagnostic.problem.localize(lang)).chain(notes(diagnostic, lang)).collect()
}

pub(super) fn notes(diagnostic: &Diagnostic, lang: Lang) -> Vec<String> {
    let suggest = |name| say!(lang, "может быть, «{name}»?", "did you mean «{name}»?");
    let suggestion = diagnostic.suggestion.as_ref().map(suggest);
    diagnostic.notes.iter().map(|note| note.localize(lang)).chain(suggestion).collect()
}

/// A message with the source line that it is about.
pub(super) struct Excerpt {
    pub is_error: bool,
    /// What it is, in a word or two.
    pub word: &'static str,
    pub code: Option<Code>,
    pub title: String,
    pub span: Option<Span>,
    pub notes: Vec<String>,
}

impl Excerpt {
    pub fn of(diagnostic: &Diagnostic, lang: Lang) -> Excerpt {
        Excerpt {
            is_error: diagnostic.is_error(),
            word: severity_word(diagnostic.severity, lang),
            code: Some(diagnostic.code()),
            title: diagnostic.problem.localize(lang),
            span: diagnostic.span,
            notes: notes(diagnostic, lang),
        }
    }

    pub fn render(&self, sources: &Sources, color: bool) -> String {
        let level = if self.is_error { Level::ERROR } else { Level::WARNING };
        let mut title = level.with_name(self.word).primary_title(one_line(&self.title));
        if let Some(code) = self.code {
            title = title.id(code.to_string());
        }
        let place = self.span.map(|span| {
            let path = one_line(sources.path(span.file));
            let position = sources.position(span);
            let Some(text) = shown_line(sources, span) else {
                return Element::from(Origin::path(path).line(position.line).char_column(position.column));
            };
            let line = sources.line_of(span);
            let marked = (span.start - line.start) as usize..(span.end.min(line.end) - line.start) as usize;
            let snippet = Snippet::source(text).line_start(position.line).path(path);
            snippet.annotation(AnnotationKind::Primary.span(marked)).into()
        });
        let notes = self.notes.iter().map(|note| Level::NOTE.no_name().message(one_line(note)));
        let renderer = if color { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[Group::with_title(title).elements(place).elements(notes)]) + "\n"
    }
}

pub fn diagnostic_json(diagnostic: &Diagnostic, sources: &Sources, lang: Lang) -> Value {
    let position = diagnostic.span.map(|span| sources.position(span));
    json!({
        "code": diagnostic.code().to_string(),
        "message": message_lines(diagnostic, lang).join("; "),
        "file": diagnostic.span.map(|span| sources.path(span.file)),
        "line": position.map(|position| position.line),
        "column": position.map(|position| position.column),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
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
