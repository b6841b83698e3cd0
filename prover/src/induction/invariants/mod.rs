//! Proofs by invariants of folds and loops, and by contracts that are found for the helpers that they call.
//!
//! Real code has many branches and few inductions. So nothing is split into cases here: the `engine` puts each
//! lemma to the solver whole, with the `facts` that a `pool` of its terms calls for. Where that fails, `laws`
//! and `effects` say what the recursions in it do. For each `iteration` in a goal, `wishes`, `relations` and
//! `overflow` guess invariants, `runs` test them, `houdini` keeps those that are inductive, and `result` makes
//! a lemma of them.

mod branches;
mod candidates;
mod effects;
mod engine;
mod facts;
mod houdini;
mod iteration;
mod laws;
mod overflow;
mod polarity;
mod pool;
mod relations;
mod result;
mod runs;
mod shapes;
mod wishes;

use flang_kernel::encode::{Goal, Inlining, Property, Statement};
use flang_kernel::logic::Term;
use flang_kernel::rules::{Basis, Fact, InductionChecker, LemmaId, Valid};
use flang_lang::diagnostic::{Bilingual, Lang, Localize};
use flang_lang::ir::ClaimId;
use flang_solver::Solver;
use rustc_hash::FxHashMap;

use super::cases::View;
use super::lemmas::{CONFIRMATION_BUDGET, Discovery, Task, print};
use crate::derivation::Derivation;
use crate::lemma_store::lemmas_about;
use engine::{DIRECT, Engine, Setting};
use flang_kernel::verdict::Induction;
use houdini::Invariant;
use iteration::{Iteration, peel};

/// For one claim, in the units of [`Task::allowance`].
pub const INVARIANT_SEARCH: f64 = 60e6;
/// A report shows this much of an invariant.
const MAX_SHOWN_SIZE: usize = 120;

/// By the premises, the start and the round of each iteration.
type Found = FxHashMap<Vec<Term>, Invariant>;

impl Task<'_> {
    /// Works on `claims`, which are of one declaration, so that what is found for one serves the others.
    /// The allowance is for each.
    pub fn prove_by_invariants(
        &self,
        claims: &[ClaimId],
        solver: &mut dyn Solver,
    ) -> Vec<(ClaimId, Discovery)> {
        let stated = |claim: &ClaimId| {
            let generic = self.encoder.generic_types(claim.declaration());
            Some((*claim, self.encoder.statement(Property::Claim(*claim), &generic).ok()?))
        };
        let (claims, goals): (Vec<_>, Vec<_>) = claims.iter().filter_map(stated).unzip();
        let proofs = self.with_engine(&goals, solver, |engine, at, lemma| engine.confirm(lemma, claims[at]));
        claims.iter().zip(proofs).filter_map(|(claim, proof)| Some((*claim, proof?))).collect()
    }

    pub fn prove_goal_by_invariants(&self, goal: &Goal, solver: &mut dyn Solver) -> Option<Valid> {
        let stated = [Statement::of_goal(self.encoder.logic(), goal)];
        self.with_engine(&stated, solver, |it, _, lemma| {
            it.checker.prove_goal(lemma, goal, CONFIRMATION_BUDGET)
        })
        .pop()?
    }

    fn with_engine<Proof>(
        &self,
        goals: &[Statement],
        solver: &mut dyn Solver,
        confirm: impl Fn(&mut Engine, usize, LemmaId) -> Option<Proof>,
    ) -> Vec<Option<Proof>> {
        let view = View::new(self.encoder, self.interrupted, self.allowance);
        let formulas: Vec<_> = goals.iter().flat_map(Statement::formulas).collect();
        if !view.reached(&formulas).into_iter().any(|def| view.recurses(def)) {
            return Vec::new();
        }
        let of_function = |function| lemmas_about(function, self.proved);
        let checker = InductionChecker::new(self.encoder, solver, self.interrupted, &of_function);
        let claims = self.proved.iter().filter(|it| matches!(it, Property::Claim(_)));
        let contracted: Vec<_> = claims.filter_map(|it| it.declaration().as_function()).collect();
        let mut engine = Engine::new(&view, checker, goals, self.proved, &contracted);
        let flat: Vec<_> = goals.iter().map(|goal| goal.map(view.logic, |it| peel(&view, it))).collect();
        let mut found = Found::default();
        let prove = |at: usize| {
            view.allowance.set(view.spent() + self.allowance);
            let lemma = engine.prove_goal(&goals[at], &flat[at], &flat, &mut found);
            confirm(&mut engine, at, lemma?)
        };
        (0..goals.len()).map(prove).collect()
    }
}

impl Engine<'_, '_, '_> {
    /// `flat` is `goal` peeled, and one of `all`. `found` has what the goals before it came to know.
    fn prove_goal(
        &mut self,
        goal: &Statement,
        flat: &Statement,
        all: &[Statement],
        found: &mut Found,
    ) -> Option<LemmaId> {
        let iterations = Iteration::all(self.view, flat);
        let by_contracts = Setting { inlining: Inlining::Contracts, ..Setting::GOAL };
        let facts = self.gather(goal, &DIRECT, by_contracts);
        if self.has_contracts(&facts)
            && let Some(lemma) = self.conclude(facts)
        {
            return Some(lemma);
        }
        if iterations.is_empty() {
            return self
                .prove_by_branches(goal, 3)
                .or_else(|| self.prove_by_induction(goal, Setting::LEMMA, 2));
        }
        if let Some(lemma) = self.prove(goal, &DIRECT, Setting::GOAL, 0) {
            return Some(lemma);
        }
        let candidates: Vec<_> =
            iterations.iter().map(|iteration| self.candidates(iteration, flat, all)).collect();
        for depth in 1..=candidates.iter().map(|it| it.stages.len()).max().unwrap_or(0) {
            for (iteration, it) in
                iterations.iter().zip(&candidates).filter(|(_, it)| depth <= it.stages.len())
            {
                let key =
                    [iteration.context.clone(), iteration.start.clone(), iteration.next.clone()].concat();
                let invariant = found.entry(key).or_default();
                let count = invariant.parts.len();
                let mut due = it.stages[..depth].concat();
                // A guess that fell may stand beside others, so the last stage has them all once more.
                due.retain(|guess| depth == it.stages.len() || !invariant.dropped.contains(guess));
                let own =
                    invariant.of_result.and_then(|own| self.about_goal.iter().position(|it| *it == own));
                let own = own.map(|position| self.about_goal.remove(position));
                self.houdini(iteration, invariant, &due, &it.wishes);
                self.about_goal.extend(own);
                // What a fold was known to keep has been tried on this goal already.
                let is_tried = invariant.parts.len() == count
                    && (depth > 1 || invariant.of_result.is_some() && iteration.rounds.is_some());
                if let Some(lemma) =
                    (!is_tried).then(|| self.apply(iteration, invariant, goal, flat)).flatten()
                {
                    return Some(lemma);
                }
            }
        }
        self.prove_by_branches(goal, 3).or_else(|| self.prove_by_induction(goal, Setting::LEMMA, 2))
    }

    /// Makes a lemma of `invariant`, and tries `goal` with it.
    fn apply(
        &mut self,
        iteration: &Iteration,
        invariant: &mut Invariant,
        goal: &Statement,
        flat: &Statement,
    ) -> Option<LemmaId> {
        let lemma = self.of_result(iteration, invariant, flat)?;
        self.findings.insert(lemma, self.describe(invariant));
        let earlier = invariant.of_result.replace(lemma);
        self.about_goal.retain(|it| Some(*it) != earlier);
        self.about_goal.push(lemma);
        // Often the invariant says the very thing.
        let mut facts = self.open(goal, DIRECT, Inlining::Flat);
        facts.add(&self.checker, Fact::Instance(lemma, facts.scheme.variables().to_vec()), 0);
        self.conclude(facts).or_else(|| self.prove_by_branches(goal, 2))
    }

    fn describe(&self, invariant: &Invariant) -> Bilingual {
        let logic = self.logic;
        let mut size = 0;
        let informative = invariant.parts.iter().copied().filter(|it| self.view.is_informative(*it));
        let shown = informative.take_while(|part| {
            size += self.view.size(*part);
            size <= MAX_SHOWN_SIZE
        });
        let text = print::statement(self.view, &Statement::new(logic, Vec::new(), &[], logic.and(shown)));
        let rest = if size > MAX_SHOWN_SIZE { " …" } else { "" };
        Bilingual::from_fn(|lang| {
            format!("{}: {}{rest}", lang.pick("инвариант", "invariant"), text.localize(lang))
        })
    }

    fn confirm(&mut self, lemma: LemmaId, claim: ClaimId) -> Option<Discovery> {
        let property = Property::Claim(claim);
        let confirmed = self.checker.prove_property(lemma, property, CONFIRMATION_BUDGET);
        let (conditional, support) = confirmed?;
        let subject = |lemma: &LemmaId| match self.checker.basis(*lemma) {
            Basis::Argued(proof) if proof.is_inductive() => {
                print::induction_subject(self.logic, &proof.scheme)
            }
            _ => None,
        };
        let is_by_invariant = support.argued.iter().any(|it| self.about_goal.contains(it));
        let on_values = || support.argued.iter().rev().find_map(subject).map(Induction::On);
        let in_english = |statement: &Statement| print::statement(self.view, statement).localize(Lang::En);
        Some(Discovery {
            conditional,
            derivation: Derivation::by_induction(self.logic, property, &self.checker, &support, &in_english),
            lemmas: support.argued.iter().filter_map(|it| self.findings.get(it)).cloned().collect(),
            induction: is_by_invariant.then_some(Induction::Fold).or_else(on_values),
            given: support.given,
        })
    }
}
