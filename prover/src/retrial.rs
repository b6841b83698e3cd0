//! One claim again, after an edit of the contracts that only takes inputs away or claims more.
//!
//! What was proved before such an edit is still true, and serves as lemmas. The answer is advice: no verdict rests on it.

use flang_kernel::encode::{Encoder, Property};
use flang_lang::callgraph::CallGraph;
use flang_lang::ir::ClaimId;

use crate::counterexample::{Refuter, quick_tests};
use crate::induction::invariants;
use crate::induction::lemmas::{SHORT_SEARCH, Task};
use crate::lemma_store::lemmas_about;
use crate::tactics::unfolding::{Attempt, Effort, Search};
use crate::{ProgramContext, Proofs, SolverPool, Worker};

pub struct Retrial<'r> {
    /// Of the edited program, whose declarations have the ids that they had.
    pub context: ProgramContext<'r>,
    pub earlier: &'r Proofs,
    pub claim: ClaimId,
    /// The claims that the edit added, which count as proved.
    pub assumed: &'r [ClaimId],
}

impl Retrial<'_> {
    pub fn by_unfolding(&self, effort: Effort, Worker { solver, interrupted }: Worker) -> Attempt {
        let encoder = &self.encoder();
        let property = Property::Claim(self.claim);
        let goal = match encoder.goal(property, &[property]) {
            Ok((goal, _)) => goal,
            Err(reason) => return Attempt::Stuck(reason),
        };
        let assumed = self.assumed();
        let lemmas =
            &|function| [self.earlier.lemmas.of(function), lemmas_about(function, &assumed)].concat();
        let mut refuter = Refuter::new(self.context, encoder);
        let mut search = Search { encoder, solver, interrupted, lemmas };
        search.attempt(&goal, effort, &mut |input| refuter.violates(self.claim, input))
    }

    /// As the first round of the deep search does, with the lemmas that it finds on the way.
    pub fn by_induction(&self, effort: f64, Worker { solver, interrupted }: Worker) -> bool {
        self.with_task((SHORT_SEARCH * effort) as u64, interrupted, |task| {
            task.prove(self.claim, true, solver).is_some()
        })
    }

    /// A brief form of each search that a run with this `effort` makes.
    pub fn by_any_means(&self, effort: f64, mut worker: Worker) -> bool {
        let allowance = invariants::allowance(effort.min(1.0)) / 3;
        let by_invariants = |Worker { solver, interrupted }: Worker| {
            self.with_task(allowance, interrupted, |task| {
                !task.prove_by_invariants(&[self.claim], solver).is_empty()
            })
        };
        let unfolding = Effort { is_brief: effort > 0.0, ..Effort::FULL };
        self.by_unfolding(unfolding, worker.worker()).proof().is_some()
            || effort > 0.0
                && (by_invariants(worker.worker()) || self.by_induction(effort.min(1.0) / 3.0, worker))
    }

    /// Whether `claim` holds on some inputs, and the tests of a run find none that violates it.
    pub fn passes_tests(&self, claim: ClaimId, interrupted: &dyn Fn() -> bool) -> bool {
        let encoder = self.encoder();
        let run =
            Refuter::new(self.context, &encoder).test_run(claim.declaration(), vec![claim], interrupted);
        run.claims.iter().all(|it| it.failures.is_empty() && it.grid + it.generated > 0)
            && quick_tests(self.context, claim, interrupted).is_none()
    }

    fn encoder(&self) -> Encoder<'_> {
        Encoder::new(self.context.program, self.context.termination).for_goals_of(self.claim.declaration())
    }

    fn assumed(&self) -> Vec<Property> {
        self.assumed.iter().copied().map(Property::Claim).collect()
    }

    fn with_task(
        &self,
        allowance: u64,
        interrupted: &dyn Fn() -> bool,
        work: impl FnOnce(Task) -> bool,
    ) -> bool {
        let sources = CallGraph::of(self.context.program).sources(&[self.claim.declaration()]);
        let proved = &[self.assumed(), self.earlier.lemmas.properties(&sources)].concat();
        work(Task { encoder: &self.encoder(), proved, allowance, interrupted })
    }
}
