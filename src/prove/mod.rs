//! Verdicts for a checked program.
//!
//! Only `logic`, `encode`, `lower` and `induction::fold` can make a proof wrong, and each says so.
//! The rest decides what to try. Only `refute` can say "violated", and only by running the evaluator.

mod audit;
mod claims;
mod encode;
mod induction;
mod logic;
mod lower;
mod measures;
mod plan;
mod refute;
mod repair;
mod search;
mod sites;
mod vacuity;

use flang_solver::Solver;
use rustc_hash::FxHashMap;

pub use audit::Audit;
pub use measures::find_measures;
pub use plan::Extent;
pub use refute::{describe_input, shrink};
pub use repair::add_repairs;

use crate::core::{FunctionId, Owner, Program};
use crate::eval::Compiled;
use crate::termination::Termination;
use crate::verdict::Verdicts;
use encode::{Encoder, Goal, Property};
use plan::Plan;
use refute::Refuter;
use search::{Attempt, Effort, Replay, Search};

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub program: &'a Program,
    pub termination: &'a Termination,
    pub compiled: &'a Compiled<'a>,
}

pub fn verify(
    subject: Subject,
    extent: &Extent,
    solver: &mut dyn Solver,
    interrupted: &dyn Fn() -> bool,
) -> Verdicts {
    verify_with_lemmas(subject, extent, solver, interrupted).0
}

/// Works callees first, so that what is proved of a function is a lemma for its callers.
pub fn verify_with_lemmas(
    subject: Subject,
    extent: &Extent,
    solver: &mut dyn Solver,
    interrupted: &dyn Fn() -> bool,
) -> (Verdicts, Knowledge) {
    let program = subject.program;
    let plan = Plan::new(subject, extent);
    let (mut knowledge, mut verdicts) = (Knowledge::default(), Verdicts::default());
    for group in subject.termination.proof_order() {
        if interrupted() {
            break;
        }
        let encoder = Encoder::new(program, subject.termination);
        let lenient = Encoder::lenient(program, subject.termination);
        let refuter = Refuter::new(subject, &encoder);
        let mut prover = Prover {
            subject,
            encoder: &encoder,
            refuter,
            solver,
            interrupted,
            knowledge: &mut knowledge,
            verdicts: &mut verdicts,
        };
        prover.settle(group, &plan, &lenient);
    }
    verdicts.passed_over =
        program.function_ids().filter(|function| !plan.is_examined(Owner::Function(*function))).collect();
    verdicts.claims.sort_by_key(|verdict| program.claim(verdict.claim).span);
    verdicts.faults.sort_by_key(|fault| program[fault.site].span);
    verdicts.diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    (verdicts, knowledge)
}

/// Everything that a run proved, the helpers that no report shows included.
#[derive(Default)]
pub struct Knowledge {
    proved: FxHashMap<Owner, Vec<Property>>,
    /// Claims that are neither proved nor violated.
    open: FxHashMap<Owner, Vec<Property>>,
}

impl Knowledge {
    fn learn(&mut self, property: Property) {
        self.proved.entry(property.owner()).or_default().push(property);
    }

    fn lemmas(&self, function: FunctionId, assumed: &[Property]) -> Vec<Property> {
        let owner = Owner::Function(function);
        let assumed = assumed.iter().filter(|property| property.owner() == owner);
        self.proved.get(&owner).into_iter().flatten().chain(assumed).copied().collect()
    }
}

/// The work on one group of declarations that mention each other.
struct Prover<'a> {
    subject: Subject<'a>,
    encoder: &'a Encoder<'a>,
    refuter: Refuter<'a>,
    solver: &'a mut dyn Solver,
    interrupted: &'a dyn Fn() -> bool,
    knowledge: &'a mut Knowledge,
    verdicts: &'a mut Verdicts,
}

/// Confirms an input with the evaluator.
type Confirm<'c> = &'c mut dyn FnMut(&mut Refuter, &[crate::core::Value]) -> bool;

impl<'a> Prover<'a> {
    fn settle(&mut self, group: &[Owner], plan: &Plan, lenient: &'a Encoder<'a>) {
        let mut trials = Vec::new();
        for owner in group.iter().filter(|owner| plan.needs_trial(**owner)) {
            let mut trial = self.refuter.trial(*owner, plan.claims(*owner));
            let vacuity = self.vacuity(*owner, &mut trial);
            trials.push((*owner, trial, vacuity));
        }
        let mut candidates = Vec::new();
        for (_, trial, vacuity) in &mut trials {
            candidates.extend(trial.claims.drain(..).map(|evidence| (evidence, vacuity.clone())));
        }
        self.settle_claims(candidates, &plan.helpers(self.encoder, group));
        self.encoder = lenient;
        for (owner, trial, _) in &trials {
            self.settle_sites(*owner, trial, plan);
        }
    }

    /// Tries `goal` with everything proved so far as lemmas, and `assumed` too.
    fn attempt(&mut self, goal: &Goal, effort: Effort, assumed: &[Property], confirm: Confirm) -> Attempt {
        let lemmas = |function| self.knowledge.lemmas(function, assumed);
        let mut search = Search {
            encoder: self.encoder,
            solver: self.solver,
            interrupted: self.interrupted,
            lemmas: &lemmas,
        };
        let replay: Replay = &mut |input| confirm(&mut self.refuter, input);
        search.attempt(goal, effort, replay)
    }
}
