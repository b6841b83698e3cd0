//! Why a call has no result.

use std::fmt;

use flang_lang::diagnostic::Diagnostic;
use flang_lang::diagnostic::problem::RuntimeProblem;
use flang_lang::eval::{Stop, StopKind};
use serde::Serialize;

use super::Runner;
use crate::report::message_lines;

/// Why a call has no result. It serializes as the `error` of `flang run --batch`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct CallError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Details {
    kind: CallErrorKind,
    code: String,
    message: String,
    function: Option<String>,
    clause: Option<String>,
    file: Option<String>,
    line: Option<usize>,
    column: Option<usize>,
}

/// What a caller may branch on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CallErrorKind {
    /// There is no such function, or an argument is missing, unknown or outside its type.
    Input,
    /// A `requires` does not hold, of the function or of one that it calls.
    Precondition,
    /// Likewise an `ensures`.
    Postcondition,
    /// Likewise an `assert`.
    Assertion,
    /// The program stopped, as on an overflow, or reached something that cannot be evaluated.
    Fault,
    /// Steps, depth or memory ran out.
    Limit,
}

impl CallError {
    pub(super) fn new(runner: &Runner, kind: CallErrorKind, diagnostic: &Diagnostic) -> Self {
        let sources = runner.typed.sources;
        let position = diagnostic.span.map(|span| sources.position(span));
        Self(Box::new(Details {
            kind,
            code: diagnostic.code().to_string(),
            message: message_lines(diagnostic, runner.lang).join("; "),
            function: None,
            clause: None,
            file: diagnostic.span.map(|span| sources.path(span.file).to_owned()),
            line: position.map(|it| it.line),
            column: position.map(|it| it.column),
        }))
    }

    pub(super) fn of_stop(runner: &Runner, stop: &Stop) -> Self {
        let (kind, function, clause) = match &stop.problem {
            RuntimeProblem::Precondition { clause, function } => {
                (CallErrorKind::Precondition, Some(function), Some(clause))
            }
            RuntimeProblem::Postcondition { claim, function } => {
                (CallErrorKind::Postcondition, Some(function), Some(claim))
            }
            RuntimeProblem::AssertionBroken { name } => (CallErrorKind::Assertion, None, Some(name)),
            RuntimeProblem::BadArgument { .. } => (CallErrorKind::Input, None, None),
            _ if stop.kind == StopKind::Limit => (CallErrorKind::Limit, None, None),
            _ => (CallErrorKind::Fault, None, None),
        };
        let mut error = Self::new(runner, kind, &stop.diagnostic(runner.typed.program));
        (error.0.function, error.0.clause) = (function.cloned(), clause.cloned());
        error
    }

    pub fn kind(&self) -> CallErrorKind {
        self.0.kind
    }

    /// Such as `FLANG_PRECONDITION`.
    pub fn code(&self) -> &str {
        &self.0.code
    }

    /// The function whose precondition or postcondition is broken.
    pub fn function(&self) -> Option<&str> {
        self.0.function.as_deref()
    }

    /// The name of the broken `requires`, `ensures` or `assert`.
    pub fn clause(&self) -> Option<&str> {
        self.0.clause.as_deref()
    }

    pub(crate) fn to_json(&self) -> String {
        serde_json::json!(self).to_string()
    }
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for CallError {}
