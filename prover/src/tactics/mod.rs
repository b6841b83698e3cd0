//! The work on one group of declarations that mention each other.

pub mod claims;
mod invariants;
mod obligations;
pub mod unfolding;
mod vacuity;

use flang_kernel::derivation::Derivation;
use flang_kernel::encode::{Encoder, Goal, Property};
use flang_kernel::verdict::Verdicts;
use flang_lang::ir::{DeclarationId, FunctionId, Value};
use flang_solver::Solver;
use rustc_hash::FxHashMap;

use crate::ProgramContext;
use crate::counterexample::Refuter;
use crate::pool::Worker;
use crate::tactics::unfolding::{Attempt, Effort, Replay, Search};

/// Everything that a run proved, the helpers that no report shows included.
#[derive(Clone, Default)]
pub struct LemmaStore {
    proved: FxHashMap<DeclarationId, Vec<Property>>,
    /// How, for what did not come from the cache.
    pub(crate) derivations: Vec<Derivation>,
}

impl LemmaStore {
    pub fn into_derivations(self) -> Vec<Derivation> {
        self.derivations
    }

    pub(crate) fn learn(&mut self, property: Property) {
        let known = self.proved.entry(property.declaration()).or_default();
        if let Err(place) = known.binary_search(&property) {
            known.insert(place, property);
        }
    }

    pub(crate) fn absorb(&mut self, other: &LemmaStore) {
        other.proved.values().flatten().for_each(|property| self.learn(*property));
    }

    pub(crate) fn of(&self, declarations: &[DeclarationId]) -> Vec<Property> {
        declarations
            .iter()
            .filter_map(|declaration| self.proved.get(declaration))
            .flatten()
            .copied()
            .collect()
    }

    pub(crate) fn lemmas(&self, function: FunctionId, assumed: &[Property]) -> Vec<Property> {
        let declaration = DeclarationId::Function(function);
        let assumed = assumed.iter().filter(|property| property.declaration() == declaration);
        self.proved.get(&declaration).into_iter().flatten().chain(assumed).copied().collect()
    }
}

/// What all the work of one stage may read.
#[derive(Clone, Copy)]
pub(crate) struct ProofContext<'s> {
    pub context: ProgramContext<'s>,
    pub knowledge: &'s LemmaStore,
    /// Multiplies the budgets.
    pub effort: f64,
}

pub(crate) struct Prover<'a> {
    pub context: ProgramContext<'a>,
    pub encoder: &'a Encoder<'a>,
    pub refuter: Refuter<'a>,
    pub solver: &'a mut dyn Solver,
    pub interrupted: &'a dyn Fn() -> bool,
    pub knowledge: &'a LemmaStore,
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
pub(crate) type Confirm<'c> = &'c mut dyn FnMut(&mut Refuter, &[Value]) -> bool;

impl ProofContext<'_> {
    /// `work` gets a prover, and the encoder to give it for obligations at call sites.
    pub fn with_prover<T>(
        self,
        worker: Worker,
        work: impl for<'a> FnOnce(Prover<'a>, &'a Encoder<'a>) -> T,
    ) -> T {
        let ProofContext { context, knowledge, effort } = self;
        let encoder = Encoder::new(context.program, context.termination);
        let lenient = Encoder::lenient(context.program, context.termination);
        let prover = Prover {
            context,
            encoder: &encoder,
            refuter: Refuter::new(context, &encoder),
            solver: worker.solver,
            interrupted: worker.interrupted,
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
