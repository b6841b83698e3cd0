//! Proofs by invariants of folds and loops, and by contracts that are found for the helpers that they call.
//!
//! Real code has many branches and few inductions. So nothing is split into cases here: the `engine` puts each
//! lemma to the solver whole, with the `facts` that a `pool` of its terms calls for. Where that fails, `laws`
//! and `effects` say what the recursions in it do. For each `iteration` in a goal, `wishes`, `relations` and
//! `overflow` guess invariants, as `statements` and `horn` do for imperative loops, `runs` test them, `houdini` keeps those that are inductive, and `result` makes
//! a lemma of them.

mod asking;
mod branches;
mod candidates;
mod effects;
mod engine;
mod facts;
mod features;
mod horn;
mod houdini;
mod iteration;
mod laws;
mod linear;
mod overflow;
mod polarity;
mod pool;
mod relations;
mod result;
mod runs;
mod shapes;
mod statements;
mod wishes;

pub use engine::Engine;
pub use iteration::Iteration;
pub use shapes::{Call, literals, mentions, substitute};

use flang_kernel::encode::{Goal, Inlining, Property, Statement};
use flang_kernel::logic::Term;
use flang_kernel::rules::{Basis, Fact, InductionChecker, LemmaId, Valid};
use flang_lang::diagnostic::{Bilingual, Lang, Localize};
use flang_lang::ir::ClaimId;
use flang_solver::Solver;
use rustc_hash::FxHashMap;

use super::cases::View;
use super::lemmas::{CONFIRMATION_BUDGET, Discovery, Task, cited, print};
use crate::derivation::Derivation;
use crate::lemma_store::lemmas_about;
use crate::patience::Patience;
use crate::pool::Worker;
use engine::{DIRECT, QUERY_BUDGET, Setting};
use features::Features;
use flang_kernel::verdict::Induction;
use houdini::Invariant;
use iteration::peel;
use shapes::push_new;

/// For one claim at the usual effort, in the units of [`Task::allowance`].
const ALLOWANCE: f64 = 60e6;
/// With that allowance, in Z3 resource units: what its queries that get no answer may cost.
const PATIENCE: f64 = 1.6e6;
/// A report shows this much of an invariant.
const MAX_SHOWN_SIZE: usize = 120;

/// By the premises, the start and the round of each iteration.
type Found = FxHashMap<Vec<Term>, Invariant>;

/// For one claim. Even a simple invariant takes a dozen queries, so a low `effort` takes away less than its share.
pub fn allowance(effort: f64) -> u64 {
    (ALLOWANCE * effort.max(effort.sqrt())) as u64
}

impl Task<'_> {
    /// Works on `claims`, which are of one declaration, so that what is found for one serves the others.
    /// The allowance is for each.
    pub fn prove_by_invariants(
        &self,
        claims: &[ClaimId],
        solver: &mut dyn Solver,
    ) -> Vec<(ClaimId, Discovery)> {
        let stated = |property: Property| {
            let generic = self.encoder.generic_types(property.declaration());
            Some((property, self.encoder.statement(property, &generic).ok()?))
        };
        let forms = claims.iter().flat_map(|claim| [Property::Claim(*claim), Property::Bounded(*claim)]);
        let (properties, goals): (Vec<_>, Vec<_>) = forms.filter_map(stated).unzip();
        let mut proofs: Vec<(ClaimId, Discovery)> = Vec::new();
        self.with_engine(&goals, solver, |search| {
            for claim in claims {
                let Engine { checker, about_goal, .. } = &mut search.engine;
                about_goal.extend(cited(self.encoder, checker, self.proved, *claim, &goals[0].params));
            }
            for (at, property) in properties.iter().copied().enumerate() {
                let Some(claim) = property.claim().filter(|claim| proofs.iter().all(|(it, _)| it != claim))
                else {
                    continue;
                };
                // That the inputs fit in memory matters only to a count in a `number`, and makes a weaker lemma.
                if matches!(property, Property::Bounded(_))
                    && (goals[..at].contains(&goals[at]) || !search.counts_in_numbers(at))
                {
                    continue;
                }
                proofs.extend(
                    search
                        .prove(at)
                        .and_then(|lemma| search.engine.confirm(lemma, property))
                        .map(|it| (claim, it)),
                );
            }
        });
        proofs
    }

    pub fn prove_goal_by_invariants(&self, goal: &Goal, solver: &mut dyn Solver) -> Option<Valid> {
        let stated = [Statement::of_goal(self.encoder.logic(), goal)];
        let prove = |search: &mut Search| {
            let lemma = search.prove(0)?;
            search.engine.checker.prove_goal(lemma, goal, CONFIRMATION_BUDGET)
        };
        self.with_engine(&stated, solver, prove).flatten()
    }

    /// `None` if `goals` reach no recursion.
    fn with_engine<T>(
        &self,
        goals: &[Statement],
        solver: &mut dyn Solver,
        work: impl FnOnce(&mut Search) -> T,
    ) -> Option<T> {
        let patience = &Patience::new((self.allowance as f64 / ALLOWANCE * PATIENCE) as u64);
        patience.watch(Worker { solver, interrupted: self.interrupted }, |Worker { solver, interrupted }| {
            let view = View::new(self.encoder, interrupted, self.allowance);
            let formulas: Vec<_> = goals.iter().flat_map(Statement::formulas).collect();
            view.reached(&formulas).into_iter().find(|def| view.recurses(*def))?;
            let of_function = |function| lemmas_about(function, self.proved);
            let checker = InductionChecker::new(self.encoder, solver, interrupted, &of_function);
            let claims = self.proved.iter().filter(|it| matches!(it, Property::Claim(_)));
            let contracted: Vec<_> = claims.filter_map(|it| it.declaration().as_function()).collect();
            Some(work(&mut Search {
                engine: Engine::new(&view, checker, goals, self.proved, &contracted),
                goals,
                flat: goals.iter().map(|goal| goal.map(view.logic, |it| peel(&view, it))).collect(),
                found: Found::default(),
                allowance: self.allowance,
                patience,
            }))
        })
    }
}

/// The work on some goals that have the same parameters.
struct Search<'s, 'l, 'p> {
    engine: Engine<'s, 'l, 'p>,
    goals: &'s [Statement],
    /// The same, peeled.
    flat: Vec<Statement>,
    found: Found,
    /// For each goal.
    allowance: u64,
    patience: &'s Patience,
}

impl Search<'_, '_, '_> {
    fn prove(&mut self, at: usize) -> Option<LemmaId> {
        let view = self.engine.view;
        view.allowance.set(view.spent() + self.allowance);
        self.patience.renew();
        self.engine.prove_goal(&self.goals[at], &self.flat[at], &self.flat, &mut self.found)
    }

    fn counts_in_numbers(&self, at: usize) -> bool {
        let Engine { view, logic, .. } = self.engine;
        Iteration::all(view, &self.flat[at])
            .iter()
            .any(|it| !Features::of(logic, &it.state).numbers.is_empty())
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
        let mut iterations = Iteration::all(self.view, flat);
        // What a loop does rests on what those before it have done.
        if self.is_imperative() {
            iterations.reverse();
        }
        // A look at whether the lemmas at hand are enough need not go far.
        self.budget = QUERY_BUDGET / 3;
        let facts = self.gather(goal, &DIRECT, Setting { inlining: Inlining::Contracts, ..Setting::GOAL });
        let at_once = self.has_contracts(&facts).then(|| self.conclude(facts)).flatten();
        let at_once =
            at_once.or_else(|| iterations.first().and_then(|_| self.prove(goal, &DIRECT, Setting::GOAL, 0)));
        self.budget = QUERY_BUDGET;
        if at_once.is_some() {
            return at_once;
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
                if self.is_imperative() && depth <= 2 {
                    let inner = self.of_inner_loops(iteration, invariant, &it.wishes, 0);
                    push_new(&mut self.about_goal, inner);
                }
                if it.is_for_horn && depth <= 2 {
                    let guesses = self.by_horn_clauses(iteration, &invariant.parts, flat);
                    // They are meant to be enough, and few guesses are the quicker to check.
                    due = if depth == 1 && !guesses.is_empty() { guesses } else { [guesses, due].concat() };
                }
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

    fn confirm(&mut self, lemma: LemmaId, property: Property) -> Option<Discovery> {
        let confirmed = self.checker.prove_property(lemma, property, CONFIRMATION_BUDGET);
        let (conditional, support) = confirmed?;
        let subject = |lemma: &LemmaId| match self.checker.basis(*lemma) {
            Basis::Argued(proof) if proof.is_inductive() => {
                print::induction_subject(self.logic, &proof.scheme)
            }
            _ => None,
        };
        let is_by_invariant =
            support.argued.iter().any(|it| self.about_goal.contains(it) && self.findings.contains_key(it));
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
