//! The work on one group of declarations that mention each other.

use flang_solver::Solver;
use rustc_hash::FxHashMap;

use super::Subject;
use super::crew::Bench;
use super::derivation::Derivation;
use super::encode::{Encoder, Goal, Property};
use super::refute::Refuter;
use super::search::{Attempt, Effort, Replay, Search};
use crate::core::{FunctionId, Owner, Value};
use crate::verdict::Verdicts;

/// Everything that a run proved, the helpers that no report shows included.
#[derive(Clone, Default)]
pub struct Knowledge {
    proved: FxHashMap<Owner, Vec<Property>>,
    /// How, for what did not come from the cache.
    pub(super) derivations: Vec<Derivation>,
}

impl Knowledge {
    pub fn into_derivations(self) -> Vec<Derivation> {
        self.derivations
    }

    pub(super) fn learn(&mut self, property: Property) {
        let known = self.proved.entry(property.owner()).or_default();
        if let Err(place) = known.binary_search(&property) {
            known.insert(place, property);
        }
    }

    pub(super) fn absorb(&mut self, other: &Knowledge) {
        other.proved.values().flatten().for_each(|property| self.learn(*property));
    }

    pub(super) fn of(&self, owners: &[Owner]) -> Vec<Property> {
        owners.iter().filter_map(|owner| self.proved.get(owner)).flatten().copied().collect()
    }

    pub(super) fn lemmas(&self, function: FunctionId, assumed: &[Property]) -> Vec<Property> {
        let owner = Owner::Function(function);
        let assumed = assumed.iter().filter(|property| property.owner() == owner);
        self.proved.get(&owner).into_iter().flatten().chain(assumed).copied().collect()
    }
}

/// What all the work of one stage may read.
#[derive(Clone, Copy)]
pub(super) struct Setting<'s> {
    pub subject: Subject<'s>,
    pub knowledge: &'s Knowledge,
    /// Multiplies the budgets.
    pub effort: f64,
}

pub(super) struct Prover<'a> {
    pub subject: Subject<'a>,
    pub encoder: &'a Encoder<'a>,
    pub refuter: Refuter<'a>,
    pub solver: &'a mut dyn Solver,
    pub interrupted: &'a dyn Fn() -> bool,
    pub knowledge: &'a Knowledge,
    pub effort: f64,
    /// What this prover has added to the knowledge.
    pub learned: Vec<Property>,
    pub derivations: Vec<Derivation>,
    pub verdicts: Verdicts,
    /// Some precondition or numeric type is neither established nor refuted.
    pub has_open_contract: bool,
    /// If set, such an obligation is tried by induction too, with these lemmas.
    pub inducts_with: Option<Vec<Property>>,
}

/// Confirms an input with the evaluator.
pub(super) type Confirm<'c> = &'c mut dyn FnMut(&mut Refuter, &[Value]) -> bool;

impl Setting<'_> {
    /// `work` gets a prover, and the encoder to give it for obligations at call sites.
    pub fn with_prover<T>(
        self,
        bench: Bench,
        work: impl for<'a> FnOnce(Prover<'a>, &'a Encoder<'a>) -> T,
    ) -> T {
        let Setting { subject, knowledge, effort } = self;
        let encoder = Encoder::new(subject.program, subject.termination);
        let lenient = Encoder::lenient(subject.program, subject.termination);
        let prover = Prover {
            subject,
            encoder: &encoder,
            refuter: Refuter::new(subject, &encoder),
            solver: bench.solver,
            interrupted: bench.interrupted,
            knowledge,
            effort,
            learned: Vec::new(),
            derivations: Vec::new(),
            verdicts: Verdicts::default(),
            has_open_contract: false,
            inducts_with: None,
        };
        work(prover, &lenient)
    }
}

impl Prover<'_> {
    /// Tries `goal` with everything proved so far as lemmas, and `assumed` too.
    pub fn attempt(
        &mut self,
        goal: &Goal,
        effort: Effort,
        assumed: &[Property],
        confirm: Confirm,
    ) -> Attempt {
        let local = [self.learned.as_slice(), assumed].concat();
        let lemmas = |function| self.knowledge.lemmas(function, &local);
        let mut search = Search {
            encoder: self.encoder,
            solver: self.solver,
            interrupted: self.interrupted,
            lemmas: &lemmas,
        };
        let replay: Replay = &mut |input| confirm(&mut self.refuter, input);
        search.attempt(goal, effort.times(self.effort.max(1.0)), replay)
    }
}
