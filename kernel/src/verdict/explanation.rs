//! Where the proof of an open claim stops. It is advice, and no verdict rests on it.

use flang_lang::diagnostic::Bilingual;
use flang_lang::ir::{ExprId, FunctionId};

use super::{Input, Repair};

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// The first part of the claim that is not proved, if it has several.
    pub part: Option<ExprId>,
    /// The way to the case that is not proved, outermost first.
    pub path: Vec<Turn>,
    /// What a round has to keep, if the claim does not say that in so many words.
    pub wanted: Option<Bilingual>,
    /// One from which the round was seen not to keep it. No tested run reached that state.
    pub state: Option<Input>,
    /// What all tested runs kept, and what rules out every such state that was tested.
    pub invariant: Option<Bilingual>,
    /// The recursive and opaque functions whose results the case depends on.
    pub unknowns: Vec<FunctionId>,
    /// Each was shown to give a proof, and no test refuted it.
    pub repairs: Vec<Repair>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Branch {
        condition: ExprId,
        truth: bool,
    },
    /// The arm at `position` of this match.
    Arm {
        of: ExprId,
        position: usize,
    },
    /// Into the body of a callee.
    Call(FunctionId),
    /// Of this fold, or of this call of a loop.
    Step(Step, ExprId),
    /// The claim is assumed of the calls that the function makes of itself.
    Recursion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Start,
    Round,
    /// The claim is not true on the way, or does not follow from what is.
    End,
}
