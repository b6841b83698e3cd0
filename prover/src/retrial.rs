//! One claim again, after an edit of the contracts that only takes inputs away.
//!
//! What was proved before such an edit is still true, and serves as lemmas. The answer is advice: no verdict rests on it.

use flang_kernel::encode::{Encoder, Property};
use flang_lang::callgraph::CallGraph;
use flang_lang::ir::ClaimId;

use crate::counterexample::Refuter;
use crate::induction::lemmas::{SHORT_SEARCH, Task};
use crate::tactics::unfolding::{Attempt, Effort, Search};
use crate::{ProgramContext, Proofs, Worker};

pub struct Retrial<'r> {
    /// Of the edited program, whose declarations have the ids that they had.
    pub context: ProgramContext<'r>,
    pub earlier: &'r Proofs,
    pub claim: ClaimId,
}

impl Retrial<'_> {
    pub fn by_unfolding(&self, effort: Effort, Worker { solver, interrupted }: Worker) -> Attempt {
        let encoder = &Encoder::new(self.context.program, self.context.termination);
        let property = Property::Claim(self.claim);
        let goal = match encoder.goal(property, &[property]) {
            Ok((goal, _)) => goal,
            Err(reason) => return Attempt::Stuck(reason),
        };
        let lemmas = &|function| self.earlier.lemmas.of(function);
        let mut refuter = Refuter::new(self.context, encoder);
        let mut search = Search { encoder, solver, interrupted, lemmas };
        search.attempt(&goal, effort, &mut |input| refuter.violates(self.claim, input))
    }

    /// As the first round of the deep search does, with the lemmas that it finds on the way.
    pub fn by_induction(&self, effort: f64, Worker { solver, interrupted }: Worker) -> bool {
        let sources = CallGraph::of(self.context.program).sources(&[self.claim.declaration()]);
        let task = Task {
            encoder: &Encoder::new(self.context.program, self.context.termination),
            proved: &self.earlier.lemmas.properties(&sources),
            allowance: (SHORT_SEARCH * effort) as u64,
            interrupted,
        };
        task.prove(self.claim, true, solver).is_some()
    }
}
