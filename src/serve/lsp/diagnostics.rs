//! What is underlined in a document.

use flang_lang::diagnostic::problem::{LinkProblem, Typo};
use flang_lang::diagnostic::{Diagnostic, FileId, Lang, Localize, Problem, Severity, Span};
use gen_lsp_types::{
    Code, Diagnostic as Underline, DiagnosticRelatedInformation, DiagnosticSeverity, Message, Range,
};
use serde_json::{Value, json};

use super::workspace::{View, Workspace};
use crate::report::{Claim, message_lines, one_line};

pub fn internal_error(lang: Lang) -> String {
    say!(
        lang,
        "внутренняя ошибка flang; подробности — в журнале сервера",
        "an internal error of flang; the server's log has the details"
    )
}

/// The parameters of `publishDiagnostics`.
pub fn published(workspace: &Workspace, uri: &str) -> Value {
    let underlines = match workspace.view(uri) {
        Some(view) => underlines(&view),
        None => vec![failure(workspace.options.lang.unwrap_or(Lang::En))],
    };
    json!({ "uri": uri, "version": workspace.documents.get(uri).map(|it| it.version), "diagnostics": underlines })
}

fn underlines(view: &View) -> Vec<Underline> {
    let module = &view.analysis.module;
    let (diagnostics, has_failed) = match &view.analysis.judgement {
        Some(judgement) if !judgement.has_failed => (judgement.diagnostics.clone(), false),
        failed => {
            let violations = view.claims().filter_map(Claim::detailed_diagnostic);
            // What the solver is about to settle must not flicker.
            let is_settled =
                |it: &_| module.termination.as_ref().is_none_or(|known| !known.is_provisional(it));
            (
                module.diagnostics().into_iter().filter(is_settled).chain(violations).collect(),
                failed.is_some(),
            )
        }
    };
    let unproved = view.claims().filter(|it| it.is_undecided());
    let unproved = unproved.map(|claim| {
        let lines = [vec![claim.sentence(view.lang)], claim.details(view.lang)].concat();
        let message = lines.iter().map(|line| one_line(line)).collect::<Vec<_>>().join("\n");
        located(view, claim.span, DiagnosticSeverity::Warning, message)
    });
    let found = diagnostics.iter().map(|diagnostic| convert(view, diagnostic));
    let surrogate = view.document.lone_surrogate.clone().map(|escape| {
        let at = view.sources.text(FileId::ROOT).find(char::REPLACEMENT_CHARACTER).unwrap_or_default() as u32;
        let span = Span { file: FileId::ROOT, start: at, end: at + 1 };
        located(view, span, DiagnosticSeverity::Error, Typo::LoneSurrogate { escape }.localize(view.lang))
    });
    surrogate.into_iter().chain(found).chain(unproved).chain(has_failed.then(|| failure(view.lang))).collect()
}

fn convert(view: &View, diagnostic: &Diagnostic) -> Underline {
    let severity = match diagnostic.severity {
        Severity::Error => DiagnosticSeverity::Error,
        Severity::Warning => DiagnosticSeverity::Warning,
        Severity::Unjudged => DiagnosticSeverity::Information,
    };
    let span =
        missing_import(view, diagnostic).filter(|_| diagnostic.span.is_none_or(|it| it.file == FileId::ROOT));
    let span = span.or(diagnostic.span).unwrap_or_default();
    let lines: Vec<_> = message_lines(diagnostic, view.lang).iter().map(|line| one_line(line)).collect();
    let shown = located(view, span, severity, lines.join("\n"));
    Underline { code: Some(Code::String(diagnostic.code().to_string())), ..shown }
}

/// What is found in an import is shown at the line that imports it.
fn located(view: &View, span: Span, severity: DiagnosticSeverity, message: String) -> Underline {
    if span.file == FileId::ROOT {
        return underline(view.lines.range(span), severity, message);
    }
    let imports = view.linked.root().map_or(&[][..], |root| &root.imports);
    let import = imports.iter().find(|import| view.linked.file_of(import) == Some(span.file));
    let range = view.lines.range(import.or(imports.first()).map(|it| it.span).unwrap_or_default());
    let path = one_line(view.sources.path(span.file));
    let whole = underline(range, severity, format!("{path}:{}: {message}", view.sources.position(span).line));
    let related =
        view.location(span).map(|location| vec![DiagnosticRelatedInformation { location, message }]);
    Underline { related_information: related, ..whole }
}

/// The command line reports it at the start of the file.
fn missing_import(view: &View, diagnostic: &Diagnostic) -> Option<Span> {
    let Problem::Link(problem) = &diagnostic.problem else { return None };
    let module = match &**problem {
        LinkProblem::ImportNotFound { module, .. } | LinkProblem::ImportUnreadable { module, .. } => module,
        _ => return None,
    };
    view.linked.root()?.imports.iter().find(|it| *it.module.text == **module).map(|it| it.span)
}

fn failure(lang: Lang) -> Underline {
    underline(Range::default(), DiagnosticSeverity::Error, internal_error(lang))
}

fn underline(range: Range, severity: DiagnosticSeverity, message: String) -> Underline {
    let source = Some("flang".to_owned());
    let message = Message::String(message);
    Underline { range, severity: Some(severity), source, message, ..Underline::default() }
}
