//! Problems as data: where they are, their stable code, and their wording in both languages.

mod code;
#[macro_use]
mod lang;
pub mod problem;
mod source;
mod suggest;
mod typo;

pub use code::Code;
pub use lang::{Bilingual, Lang, Localize};
pub use problem::Problem;
pub use source::{FileId, MAX_SOURCE_MIB, Position, Sources, Span, inline_source};
pub use suggest::closest;
pub use typo::{is_curly_quote, look_alike, odd_space_width, plain_space};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The program is rejected.
    Error,
    /// A declaration outside the core language: neither accepted nor rejected.
    Unjudged,
    Warning,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub problem: Problem,
    pub severity: Severity,
    pub span: Option<Span>,
    /// A known name close to the one written, for "did you mean".
    pub suggestion: Option<String>,
    /// Further sentences, each of which gets a line of its own on a terminal.
    pub notes: Vec<Bilingual>,
}

impl Diagnostic {
    pub fn error(problem: impl Into<Problem>, span: impl Into<Option<Span>>) -> Self {
        let problem = problem.into();
        Self { problem, severity: Severity::Error, span: span.into(), suggestion: None, notes: Vec::new() }
    }

    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn with_suggestion(self, suggestion: Option<String>) -> Self {
        Self { suggestion, ..self }
    }

    pub fn with_notes(self, notes: Vec<Bilingual>) -> Self {
        Self { notes, ..self }
    }

    pub fn with_typo(mut self, typo: Option<problem::Typo>) -> Self {
        self.notes.extend(typo.map(|typo| Bilingual::from_fn(|lang| typo.localize(lang))));
        self
    }

    /// For an unknown name: says so if `written`, or the suggestion, has a letter of the wrong script.
    pub fn with_typo_in(self, written: &str) -> Self {
        let typo = problem::Typo::in_name(written, self.suggestion.as_deref());
        self.with_typo(typo)
    }

    pub fn code(&self) -> Code {
        self.problem.code()
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
