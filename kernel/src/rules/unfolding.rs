//! **Unfolding.** A goal is valid if its negation is unsatisfiable together with any number of true facts:
//! defining equations, axioms, and instances of its lemmas.

use flang_solver::{Answer, Datum, GaveUp, Solver};

use super::{Strengthening, UnfoldingTrace, Valid};
use crate::encode::{Encoded, Encoder, Expansion, Goal, Inlining, Lemmas};
use crate::logic::Term;
use crate::smt::NumberEncoding;
use crate::unknown::UnknownReason;

/// A goal, and the facts added to it so far.
pub struct Unfolding<'e, 'p> {
    encoder: &'e Encoder<'p>,
    goal: Goal,
    /// The goal with its calls inlined, before any fact was added.
    inlined: Goal,
    inlining: Inlining,
    expansion: Expansion<'e, 'p>,
    depth: usize,
}

/// What is true of a counterexample to a goal, at one depth of unfolding.
#[derive(Clone)]
pub struct Negation<'e, 'p> {
    encoder: &'e Encoder<'p>,
    formula: Vec<Term>,
    /// Given out only once the formula is refuted.
    proof: Valid,
}

pub enum Failure {
    /// The values of the goal's input variables. The formula may allow more than the program does.
    Model(Vec<Datum>),
    OverBudget,
    /// No other query would do better.
    Aborted(UnknownReason),
}

impl<'e, 'p> Unfolding<'e, 'p> {
    /// Calls are left closed if opening them all is too much.
    pub fn new(
        encoder: &'e Encoder<'p>,
        lemmas: Lemmas<'e>,
        goal: &Goal,
        inlining: Inlining,
    ) -> Encoded<Self> {
        let mut expansion = Expansion::new(encoder, lemmas, goal, inlining)?;
        if expansion.is_full() && matches!(inlining, Inlining::Eager | Inlining::Sealed) {
            expansion = Expansion::new(encoder, lemmas, goal, Inlining::Modular)?;
        }
        let inlined = expansion.goal(&goal.inputs);
        Ok(Self { encoder, goal: goal.clone(), inlined, inlining, expansion, depth: 0 })
    }

    pub fn expansion(&self) -> &Expansion<'e, 'p> {
        &self.expansion
    }

    /// Adds the axioms and lemmas about the calls so far.
    pub fn saturate(&mut self) -> Encoded<()> {
        self.expansion.saturate()
    }

    /// Adds the defining equation of each call that is still closed, and saturates.
    pub fn deepen(&mut self) -> Encoded<()> {
        self.depth += 1;
        self.expansion.unfold()?;
        self.expansion.saturate()
    }

    pub fn negation(&self) -> Negation<'e, 'p> {
        let mut proof = Valid::new(self.encoder, self.goal.clone(), self.expansion.used.clone());
        proof.trace = Some(UnfoldingTrace {
            inlining: self.inlining,
            folds: Vec::new(),
            unfoldings: self.depth,
            parts: Vec::new(),
        });
        Negation { encoder: self.encoder, formula: self.expansion.negation(), proof }
    }

    /// Starts a proof of the same goal by invariants of its folds.
    pub fn strengthen(&self) -> Strengthening<'e, 'p> {
        Strengthening::new(self.encoder, self.goal.clone(), self.inlined.clone(), self.expansion.used.clone())
    }
}

impl Negation<'_, '_> {
    pub fn formula(&self) -> &[Term] {
        &self.formula
    }

    /// Asks one query. `variables` are those whose values a model should give.
    pub fn refute(
        &self,
        encoding: NumberEncoding,
        variables: &[Term],
        budget: u32,
        solver: &mut dyn Solver,
        interrupted: &dyn Fn() -> bool,
    ) -> Result<Valid, Failure> {
        let logic = &self.encoder.logic;
        let mut proof = self.proof.clone();
        if logic.as_bool(logic.and(self.formula.iter().copied())) == Some(false) {
            proof.by_solver = false;
            return Ok(proof);
        }
        let answer = encoding.solve(logic, &self.formula, variables, budget, solver, interrupted);
        match answer.map_err(Failure::Aborted)? {
            Answer::Unsatisfiable => Ok(proof),
            Answer::Satisfiable(values) => Err(Failure::Model(values)),
            Answer::Unknown(GaveUp::Budget) => Err(Failure::OverBudget),
            Answer::Unknown(reason) => Err(Failure::Aborted(reason.into())),
        }
    }
}
