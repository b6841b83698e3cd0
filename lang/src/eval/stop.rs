//! The ways in which an evaluation ends without a value.

use crate::diagnostic::Diagnostic;
use crate::diagnostic::problem::RuntimeProblem;
use crate::ir::{ExprId, OutOfFuel, Program};

#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    pub problem: RuntimeProblem,
    /// The operation that failed. For a broken contract it is the call, application or refinement
    /// that was being checked, or the clause itself where the call came from outside.
    pub site: Option<ExprId>,
    pub kind: StopKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StopKind {
    /// An error that is part of the program's meaning, a failed termination guard included.
    Fault,
    /// Steps, depth or memory ran out, which says nothing about the program.
    Limit,
    /// `есть такой` without a witness was reached, a body that is not judged, or a way out of the program.
    Undetermined,
    /// A precondition, a postcondition or a declared type was checked, and does not hold.
    Contract,
}

impl Stop {
    pub(super) fn new(problem: RuntimeProblem, site: Option<ExprId>) -> Stop {
        use RuntimeProblem as P;
        let kind = match problem {
            P::OutOfSteps { .. } | P::TooDeep { .. } | P::OutOfMemory { .. } | P::MemoryDenied { .. } => {
                StopKind::Limit
            }
            P::NoWitness
            | P::BodyNotJudged { .. }
            | P::PostconditionNotJudged { .. }
            | P::External { .. }
            | P::NoReferent
            | P::Exited { .. } => StopKind::Undetermined,
            P::Postcondition { .. }
            | P::Precondition { .. }
            | P::PropositionGuard { .. }
            | P::OutsideType { .. }
            | P::BadArgument { .. }
            | P::ArgumentCount { .. } => StopKind::Contract,
            _ => StopKind::Fault,
        };
        Stop { problem, site, kind }
    }

    pub fn diagnostic(&self, program: &Program) -> Diagnostic {
        Diagnostic::error(self.problem.clone(), self.site.map(|site| program[site].span))
    }
}

/// A [`Stop`] on its way out of an instruction, small enough to be returned in registers.
#[derive(Debug)]
pub(super) enum Halt {
    OutOfSteps,
    /// At the current instruction.
    Problem(Box<RuntimeProblem>),
    /// From a contract or a measure that the instruction evaluated.
    Stop(Box<Stop>),
}

impl Halt {
    /// In a checked program, only an input that is outside its type can bring this about.
    #[cold]
    pub fn wrong_operand() -> Halt {
        RuntimeProblem::WrongOperand.into()
    }
}

impl From<OutOfFuel> for Halt {
    fn from(_: OutOfFuel) -> Halt {
        Halt::OutOfSteps
    }
}

impl From<RuntimeProblem> for Halt {
    #[cold]
    fn from(problem: RuntimeProblem) -> Halt {
        Halt::Problem(Box::new(problem))
    }
}

impl From<Stop> for Halt {
    #[cold]
    fn from(stop: Stop) -> Halt {
        Halt::Stop(Box::new(stop))
    }
}
