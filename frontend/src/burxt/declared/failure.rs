//! What is left out of the ir, and why.

use flang_lang::diagnostic::problem::{BurxtProblem, Unsupported};
use flang_lang::diagnostic::{Diagnostic, FileId, Severity, Span};

/// Why something was not lowered.
#[derive(Clone, Debug)]
pub enum Failure {
    /// Burxt may well accept it.
    Unsupported(Unsupported, Span),
    /// Burxt refuses it too.
    IllTyped(BurxtProblem, Span),
}

pub type Lowered<T> = Result<T, Failure>;

/// What a used file leaves unjudged is named only by those in the root that depend on it.
pub fn unjudged(problem: BurxtProblem, span: Span) -> Option<Diagnostic> {
    (span.file == FileId::ROOT).then(|| Diagnostic::error(problem, span).with_severity(Severity::Unjudged))
}
