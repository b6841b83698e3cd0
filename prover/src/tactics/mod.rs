//! Which rules to try on the claims and the obligations of one group of declarations.
//!
//! `unfolding` orders the queries for one goal, and `invariants` guesses what its folds keep. `claims`,
//! `safety` and `vacuity` choose the goals and turn the outcomes into verdicts.

mod claims;
mod invariants;
mod safety;
mod tables;
pub mod unfolding;
mod vacuity;

pub(crate) use claims::claims_among;

use flang_kernel::encode::{Encoder, Goal, Property};
use flang_kernel::rules::Conditional;
use flang_kernel::verdict::Verdicts;
use flang_kernel::{Theorem, Theory};
use flang_lang::ir::{ClaimId, DeclarationId, Value};
use flang_solver::Solver;

use crate::ProgramContext;
use crate::counterexample::{Refuter, Tripwire};
use crate::derivation::Derivation;
use crate::lemma_store::{LemmaStore, lemmas_about};
use crate::pool::Worker;
use unfolding::{Attempt, Effort, Search};

/// What a job may read.
#[derive(Clone, Copy)]
pub(crate) struct ProofContext<'s> {
    pub context: ProgramContext<'s>,
    /// Of the same program.
    pub theory: Theory<'s>,
    /// One of the group whose goals are tried.
    pub focus: DeclarationId,
    pub lemmas: &'s LemmaStore,
    /// Multiplies the budgets.
    pub effort: f64,
}

pub(crate) struct Prover<'a> {
    pub context: ProgramContext<'a>,
    pub encoder: &'a Encoder<'a>,
    /// It opens opaque functions too. What shows a contract to be empty must not be hidden.
    transparent: &'a Encoder<'a>,
    pub refuter: Refuter<'a>,
    pub solver: &'a mut dyn Solver,
    pub interrupted: &'a dyn Fn() -> bool,
    pub lemmas: &'a LemmaStore,
    pub effort: f64,
    /// What this prover has proved besides `lemmas`.
    pub learned: Vec<Theorem>,
    pub derivations: Vec<Derivation>,
    pub verdicts: Verdicts,
    /// Some precondition or numeric type is neither established nor refuted.
    pub has_open_contract: bool,
    /// What it leaves open will be tried again.
    pub is_first_try: bool,
    /// If set, such an obligation is tried by induction too, with these lemmas.
    pub inducts_with: Option<Vec<Property>>,
    failed_inductions: usize,
}

/// Confirms an input with the evaluator.
type Confirm<'c> = &'c mut dyn FnMut(&mut Refuter, &[Value]) -> bool;

impl<'s> ProofContext<'s> {
    pub fn encoder(&self) -> Encoder<'s> {
        Encoder::of(self.theory).for_goals_of(self.focus)
    }

    /// `work` gets a prover, and the encoder to give it for obligations at call sites.
    pub fn with_prover<T>(
        self,
        worker: Worker,
        work: impl for<'a> FnOnce(Prover<'a>, &'a Encoder<'a>) -> T,
    ) -> T {
        let ProofContext { context, theory, focus, lemmas, effort } = self;
        let encoder = self.encoder();
        let lenient = Encoder::lenient(theory).for_goals_of(focus);
        let transparent = &Encoder::of(theory);
        let prover = Prover {
            transparent,
            context,
            encoder: &encoder,
            refuter: Refuter::new(context, &encoder),
            solver: worker.solver,
            interrupted: worker.interrupted,
            lemmas,
            effort,
            learned: Vec::new(),
            derivations: Vec::new(),
            verdicts: Verdicts::default(),
            has_open_contract: false,
            is_first_try: false,
            inducts_with: None,
            failed_inductions: 0,
        };
        work(prover, &lenient)
    }
}

impl Prover<'_> {
    /// Tries `goal` with everything proved so far as lemmas, and `assumed` too.
    fn attempt(&mut self, goal: &Goal, effort: Effort, assumed: &[Property], confirm: Confirm) -> Attempt {
        self.attempt_testing(goal, effort, assumed, None, confirm)
    }

    /// The same, and `claim`, whose goal it is, is tested further if the solver labours.
    fn attempt_testing(
        &mut self,
        goal: &Goal,
        effort: Effort,
        assumed: &[Property],
        claim: Option<ClaimId>,
        confirm: Confirm,
    ) -> Attempt {
        let learned = self.learned.iter().filter_map(|theorem| theorem.assertion().property());
        let local: Vec<_> = learned.chain(assumed.iter().copied()).collect();
        let lemmas = |function| [self.lemmas.of(function), lemmas_about(function, &local)].concat();
        let Self { encoder, interrupted, .. } = *self;
        let mut solver = Tripwire::new(self.context, claim, self.solver);
        let mut search = Search { encoder, solver: &mut solver, interrupted, lemmas: &lemmas };
        let effort = effort.times(self.effort.max(1.0));
        let attempt = search.attempt(goal, effort, &mut |input| confirm(&mut self.refuter, input));
        solver.input.map_or(attempt, Attempt::Refuted)
    }

    fn discharge(&self, group: &[Conditional]) -> Vec<Theorem> {
        self.lemmas.discharge(self.encoder.theory(), group, &self.learned)
    }
}
