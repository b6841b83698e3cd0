//! How a command ends.

use flang_lang::diagnostic::{Code, Diagnostic, Severity};

/// The exit codes, from the best outcome to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done,
    /// A program that was run has ended with this status, which is not 0.
    Exited(u8),
    /// `check --fast` passed.
    Unexamined,
    /// Or cut short.
    Unproved,
    /// A bad call, or declarations that we do not judge.
    #[default]
    NotJudged,
    OutOfMemory,
    Rejected,
    /// The solver and the evaluator disagree.
    Mismatch,
}

impl Status {
    pub fn code(self) -> u8 {
        match self {
            Status::Done => 0,
            Status::Exited(status) => status,
            Status::Rejected => 1,
            Status::NotJudged => 2,
            Status::Unproved => 3,
            Status::Unexamined => 4,
            Status::OutOfMemory => 5,
            Status::Mismatch => 6,
        }
    }

    pub fn of_program(status: u8) -> Status {
        if status == 0 { Status::Done } else { Status::Exited(status) }
    }

    /// Whether something is wrong, and not merely unchecked.
    pub(super) fn is_failure(self) -> bool {
        matches!(self, Status::OutOfMemory | Status::Rejected | Status::Mismatch)
    }

    pub fn of(diagnostics: &[Diagnostic]) -> Status {
        let of_one = |diagnostic: &Diagnostic| match diagnostic.severity {
            Severity::Error if diagnostic.code() == Code::Memory => Status::OutOfMemory,
            Severity::Error if diagnostic.code() == Code::CutShort => Status::Unproved,
            Severity::Error => Status::Rejected,
            Severity::Unjudged => Status::NotJudged,
            Severity::Warning => Status::Done,
        };
        diagnostics.iter().map(of_one).max().unwrap_or(Status::Done)
    }
}
