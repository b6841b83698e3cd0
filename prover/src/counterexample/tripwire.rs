//! Tests in the middle of a proof attempt. A claim on which the solver labours may well be false, and a quick search
//! for a counterexample costs less than one more hard query.

use flang_lang::ir::{ClaimId, Value};
use flang_solver::{Answer, GaveUp, Query, Solver};

use super::falsify::quick_tests;
use crate::ProgramContext;

/// In Z3 resource units: what an attempt may spend first, and what each query counts for besides.
const PATIENCE: u64 = 250_000;
const UNITS_PER_QUERY: u64 = 20_000;

/// Once it has an input, it answers no more queries.
pub(crate) struct Tripwire<'t> {
    context: ProgramContext<'t>,
    solver: &'t mut dyn Solver,
    /// `None` once it has been tested.
    claim: Option<ClaimId>,
    labour: u64,
    /// One that violates the claim.
    pub input: Option<Vec<Value>>,
}

impl<'t> Tripwire<'t> {
    pub fn new(context: ProgramContext<'t>, claim: Option<ClaimId>, solver: &'t mut dyn Solver) -> Self {
        Self { context, solver, claim, labour: 0, input: None }
    }
}

impl Solver for Tripwire<'_> {
    fn solve(&mut self, query: &Query, interrupted: &dyn Fn() -> bool) -> Answer {
        if let Some(claim) = self.claim.take_if(|_| self.labour >= PATIENCE) {
            self.input = quick_tests(self.context, claim, interrupted);
        }
        if self.input.is_some() {
            return Answer::Unknown(GaveUp::Interrupted);
        }
        let before = self.spent();
        let answer = self.solver.solve(query, interrupted);
        self.labour += UNITS_PER_QUERY + self.spent() - before;
        answer
    }

    fn spent(&self) -> u64 {
        self.solver.spent()
    }
}
