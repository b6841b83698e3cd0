//! Burxt trees to the ir.
//!
//! Whatever the ir cannot say exactly is left out and named as not judged. A function whose body
//! or precondition is left out keeps its place with a stand-in for a body, and nothing calls it.

mod body;
mod constant;
mod declarations;
mod function;
mod inputs;
mod outline;
#[cfg(test)]
mod tests;
mod ty;

pub use inputs::check_with_inputs;

use flang_lang::diagnostic::problem::{BurxtProblem, Unsupported};
use flang_lang::diagnostic::{Diagnostic, FileId, Severity, Span};
use flang_lang::ir::Program;

use self::declarations::Declarations;
use super::dialect::Burxt;
use super::link::files;
use crate::burxt::syntax::tree::File;
use crate::language::{Checked, Linked};

/// Why something was not lowered.
#[derive(Clone, Debug)]
enum Failure {
    /// Burxt may well accept it.
    Unsupported(Unsupported, Span),
    /// Burxt refuses it too.
    IllTyped(BurxtProblem, Span),
}

type Lowered<T> = Result<T, Failure>;

impl Failure {
    fn into_reason(self) -> (Unsupported, Span) {
        match self {
            Failure::Unsupported(reason, span) => (reason, span),
            Failure::IllTyped(problem, span) => (Unsupported::IllTyped { problem: Box::new(problem) }, span),
        }
    }
}

/// What a used file leaves unjudged is named only by those in the root that depend on it.
fn unjudged(problem: BurxtProblem, span: Span) -> Option<Diagnostic> {
    (span.file == FileId::ROOT).then(|| Diagnostic::error(problem, span).with_severity(Severity::Unjudged))
}

pub fn check(linked: &Linked) -> Checked {
    let mut diagnostics = linked.diagnostics.clone();
    let parsed = !diagnostics.iter().any(Diagnostic::is_error);
    let (program, _) = lower(&files(linked), &mut diagnostics);
    // A declaration that did not parse is missing, so what is said of its users would mislead.
    diagnostics.retain(|diagnostic| parsed || diagnostic.is_error());
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    let (function_count, type_count) = (program.functions.len(), program.data.len());
    let (program, rejected) = match diagnostics.iter().any(Diagnostic::is_error) {
        true => (None, parsed.then_some(program)),
        false => (Some(program), None),
    };
    Checked { program, rejected, diagnostics, function_count, total_count: 0, type_count, parsed }
}

fn lower<'a>(files: &'a [File], diagnostics: &mut Vec<Diagnostic>) -> (Program, Declarations<'a>) {
    let mut program = Program { dialect: &Burxt, ..Program::default() };
    let declarations = Declarations::new(files, &mut program, diagnostics);
    let scopes = function::lower_all(&declarations, &mut program, diagnostics);
    program.outline = outline::describe(files, &declarations, &scopes);
    diagnostics
        .extend(files[0].first_statement.and_then(|at| unjudged(BurxtProblem::StatementsNotJudged, at)));
    (program, declarations)
}
