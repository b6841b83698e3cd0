//! Proofs by induction, with the lemmas that they need found on the way. A conjecture is
//! tested, then a proof of it is sought, and in the end the kernel has the solver confirm each step.

mod citations;
mod conditions;
mod conjecturer;
mod counts;
mod enumerator;
mod explorer;
mod generalise;
mod interpreter;
mod invariants;
mod lengths;
mod orders;
pub mod print;
mod relevance;
mod samples;
pub(super) mod structural;
mod subgoal;
mod synthesise;
mod texts;
mod vocabulary;

pub(super) use citations::cited;
pub(super) use interpreter::{Interpreter, UNKNOWN, ValueId};
pub(super) use lengths::only_bounds_lengths;
pub(super) use orders::orders;
pub(super) use relevance::relevant;
pub use samples::{Mask, SAMPLES, Samples};
pub(super) use vocabulary::Vocabulary;

use flang_kernel::encode::{Encoder, Goal, Property, Statement};
use flang_kernel::logic::Term;
use flang_kernel::rules::{
    Basis, Case, Conditional, Fact, InductionChecker, InductionProof, InductionScheme, LemmaId, Order, Valid,
};
use flang_kernel::verdict::Induction;
use flang_lang::diagnostic::{Bilingual, Lang, Localize};
use flang_lang::ir::ClaimId;
use flang_solver::Solver;

use super::cases::{Rule, View};
use crate::derivation::Derivation;
use crate::lemma_store::lemmas_about;
use crate::patience::Patience;
use crate::pool::Worker;
use counts::Counts;
use explorer::{Explorer, PASSES};

/// The allowance of a first try, in the units of [`Task::allowance`].
pub const SHORT_SEARCH: f64 = 15e6;
/// That of the last try.
pub const LONG_SEARCH: f64 = 150e6;
/// In Z3 resource units: what a first try may spend on queries that get no answer.
const PATIENCE: f64 = 750e3;
const CITATION_BUDGET: u32 = 300_000;
pub(super) const CONFIRMATION_BUDGET: u32 = 3_000_000;

pub struct Discovery {
    pub conditional: Conditional,
    /// The proved properties that it was given.
    pub given: Vec<Property>,
    /// The lemmas that it found and proved, each after those that it needs.
    pub lemmas: Vec<Bilingual>,
    pub induction: Option<Induction>,
    pub derivation: Option<Derivation>,
}

struct Target {
    /// A safety obligation has none.
    claim: Option<ClaimId>,
    stated: Statement,
    /// The same about lists of any length.
    unbounded: Statement,
    /// What a proof hint offers, over the same parameters.
    steps: Vec<Term>,
    measures: Vec<Term>,
    /// Whether samples may rule out the goal and the steps before any proof is tried.
    is_tested: bool,
    /// What to prove first of the recursions that count. With none of it proved, the search gives up.
    counts: Option<Counts>,
}

pub struct Task<'t> {
    pub encoder: &'t Encoder<'t>,
    pub proved: &'t [Property],
    /// Work that takes about a fiftieth of a microsecond a unit.
    pub allowance: u64,
    pub interrupted: &'t dyn Fn() -> bool,
}

impl Task<'_> {
    pub fn prove(&self, claim: ClaimId, is_tested: bool, solver: &mut dyn Solver) -> Option<Discovery> {
        self.patiently(solver, |task, solver| task.prove_claim(claim, is_tested, solver))
    }

    /// A longer search spends its work on more lemmas, and needs hardly more patience with the solver.
    fn patiently<T>(&self, solver: &mut dyn Solver, work: impl FnOnce(&Task, &mut dyn Solver) -> T) -> T {
        let length = self.allowance as f64 / SHORT_SEARCH;
        let limit = PATIENCE * length.sqrt().min(1.0 + (length - 1.0).abs() / 7.0);
        Patience::new(limit as u64).watch(Worker { solver, interrupted: self.interrupted }, |worker| {
            work(&Task { interrupted: worker.interrupted, ..*self }, worker.solver)
        })
    }

    fn prove_claim(&self, claim: ClaimId, is_tested: bool, solver: &mut dyn Solver) -> Option<Discovery> {
        let property = Property::Claim(claim);
        let generic = self.encoder.generic_types(claim.declaration());
        let stated = self.encoder.statement(property, &generic).ok()?;
        let [bounded, mut premises] = self.encoder.typings(claim.declaration(), &generic);
        premises.extend(stated.premises.iter().filter(|premise| !bounded.contains(premise)));
        let unbounded =
            Statement::new(self.encoder.logic(), stated.params.clone(), &premises, stated.conclusion);
        let (steps, measures) = self.encoder.hints(claim, &generic);
        let target =
            Target { claim: Some(claim), stated, unbounded, steps, measures, is_tested, counts: None };
        let mut prove = |task: &Task, target: &Target, property| {
            task.search(target, solver, |explorer, lemma, restated| {
                confirm(explorer, lemma, property, restated)
            })
        };
        prove(self, &target, property).or_else(|| {
            let (task, mut target) = self.with_counts(target)?;
            let bounded = self.encoder.statement(Property::Bounded(claim), &generic).ok()?;
            let mut property = property;
            if target.counts.as_ref().is_some_and(|counts| counts.needs_bounds) && bounded != target.stated {
                property = Property::Bounded(claim);
                if !target.counts.as_ref().is_some_and(Counts::has_twins) {
                    target.unbounded = bounded.clone();
                }
                target.stated = bounded;
            }
            prove(&task, &target, property)
        })
    }

    /// A second search for `target`, if it reaches a recursion that may count.
    fn with_counts(&self, target: Target) -> Option<(Task<'_>, Target)> {
        let view = View::new(self.encoder, self.interrupted, self.allowance);
        let (counts, unbounded) = Counts::of(&view, &target.stated)?;
        let allowance = self.allowance.min(self.allowance / 4 + SHORT_SEARCH as u64) * 2;
        let task = Task { allowance, ..*self };
        Some((task, Target { unbounded, counts: Some(counts), ..target }))
    }

    pub fn prove_goal(&self, goal: &Goal, solver: &mut dyn Solver) -> Option<Valid> {
        let stated = Statement::of_goal(self.encoder.logic(), goal);
        let mut unbounded = stated.clone();
        unbounded.premises.retain(|premise| !lengths::only_bounds_lengths(self.encoder.logic(), *premise));
        let (steps, measures, counts) = Default::default();
        let target = Target { claim: None, stated, unbounded, steps, measures, is_tested: true, counts };
        let prove = |task: &Task, target: &Target, solver: &mut dyn Solver| {
            task.search(target, solver, |it, lemma, _| {
                it.checker.prove_goal(lemma, goal, CONFIRMATION_BUDGET)
            })
        };
        self.patiently(solver, |task, solver| {
            prove(task, &target, solver)
                .or_else(|| task.with_counts(target).and_then(|(task, it)| prove(&task, &it, solver)))
        })
    }

    /// Makes steps of what the theorem on `claim` cites. Gives `goal` if those are all that it takes.
    fn cite(&self, explorer: &mut Explorer, claim: ClaimId, goal: &Statement) -> Option<LemmaId> {
        let Explorer { view, checker, rules, .. } = explorer;
        let lemmas = cited(self.encoder, checker, self.proved, claim, &goal.params);
        lemmas.first()?;
        rules.extend(
            lemmas.iter().map(|it| Rule { is_step: true, ..Rule::new(view, *it, checker.statement(*it)) }),
        );
        let scheme = InductionScheme::open(view.logic, goal, Order::Descending(Vec::new()));
        let facts = lemmas.iter().map(|lemma| Fact::Instance(*lemma, scheme.variables().to_vec())).collect();
        let case = Case { conditions: Vec::new(), facts };
        checker.rules_out(&scheme, &case, CITATION_BUDGET)?;
        Some(checker.enter(InductionProof { scheme, cases: Vec::new(), facts: case.facts }))
    }

    /// `confirm` gets the lemma that states the target, and the target in other words.
    fn search<Proof>(
        &self,
        target: &Target,
        solver: &mut dyn Solver,
        confirm: impl FnOnce(&mut Explorer, LemmaId, &Statement) -> Option<Proof>,
    ) -> Option<Proof> {
        let encoder = self.encoder;
        let logic = encoder.logic();
        let goal = &target.stated;
        let view = View::new(encoder, self.interrupted, self.allowance);
        let of_function = |function| lemmas_about(function, self.proved);
        let checker = InductionChecker::new(encoder, solver, self.interrupted, &of_function);
        let vocabulary = if target.counts.is_some() { &target.unbounded } else { goal };
        let mut explorer = Explorer::new(&view, checker, vocabulary);
        let plain = view.normalise_statement(goal);
        let is_refuted = |explorer: &mut Explorer, it: &Statement| {
            target.is_tested && explorer.conjecturer.samples.refute(it)
        };
        if is_refuted(&mut explorer, &plain) {
            return None;
        }

        let formulas: Vec<_> = goal.formulas().iter().rev().chain(&target.steps).copied().collect();
        let callees = view.reached_through_wrappers(&formulas);
        for (property, type_args) in relevance::relevant(encoder, self.proved, &callees) {
            if let Ok(lemma) = explorer.checker.give(property, &type_args) {
                explorer.rules.push(Rule::new(&view, lemma, explorer.checker.statement(lemma)));
            }
        }
        let restated =
            target.unbounded.map(logic, |term| lengths::lengths_as_integers(logic, view.normalise(term)));
        if let Some(lemma) = target.claim.and_then(|claim| self.cite(&mut explorer, claim, goal)) {
            return confirm(&mut explorer, lemma, &restated);
        }
        let mut simplified = Some(restated.clone()).filter(|it| {
            *it != plain && !lengths::rounds_lengths(logic, it) && !is_refuted(&mut explorer, it)
        });
        let formulas: Vec<_> =
            [&plain].into_iter().chain(&simplified).flat_map(Statement::formulas).collect();
        let reached = view.reached(&formulas);
        let recurses = reached.iter().any(|def| view.recurses(*def));
        if !recurses && explorer.rules.is_empty() && target.steps.is_empty() {
            return None;
        }
        if let Some(lemma) = texts::by_head_and_tail(&view, &mut explorer.checker, goal) {
            return confirm(&mut explorer, lemma, &restated);
        }
        explorer.prove_structural_lemmas(&reached);
        if target.counts.as_ref().is_some_and(|counts| !counts.prepare(&mut explorer)) {
            return None;
        }
        [goal, &restated].iter().for_each(|statement| explorer.suggest(statement, &target.measures));
        let step = |it: &Term| view.normalise_statement(&Statement { conclusion: *it, ..plain.clone() });
        let steps = target.steps.iter().map(step);
        let mut steps: Vec<_> = steps.filter(|it| *it != plain && !is_refuted(&mut explorer, it)).collect();

        for pass in &PASSES[..if recurses { PASSES.len() } else { 2 }] {
            explorer.begin(*pass);
            steps.retain(|step| !explorer.prove_step(step, pass.nesting));
            simplified.take_if(|simplified| explorer.prove(simplified, pass.nesting).is_some());
            if let (Some(counts), None) = (&target.counts, &simplified) {
                counts.carry_over(&mut explorer, goal);
            }
            // The goal as stated has more to carry, so while its tidier form is open it lags behind that.
            let Some(nesting) = pass.nesting.checked_sub(usize::from(simplified.is_some())) else { continue };
            let mut found = explorer.prove(goal, nesting);
            if found.is_none()
                && nesting == 0
                && let Some(stronger) = explorer.conjecturer.strengthen(&plain)
                && explorer.prove_step(&stronger, 0)
            {
                found = explorer.prove(goal, 0);
            }
            if let Some(lemma) = found {
                return confirm(&mut explorer, lemma, &restated);
            }
        }
        None
    }
}

/// `restated` is the goal in other words, and so no news as a lemma.
fn confirm(
    explorer: &mut Explorer,
    proof: LemmaId,
    aim: Property,
    restated: &Statement,
) -> Option<Discovery> {
    let (conditional, support) = explorer.checker.prove_property(proof, aim, CONFIRMATION_BUDGET)?;
    let checker = &explorer.checker;
    let is_structural =
        |lemma| explorer.rules[..explorer.structural_rules].iter().any(|rule| rule.lemma == lemma);
    let is_news = |lemma: &&LemmaId| {
        **lemma != proof && checker.statement(**lemma) != restated && !is_structural(**lemma)
    };
    let induction = |lemma: &LemmaId| match checker.basis(*lemma) {
        Basis::Argued(argument) if argument.is_inductive() => {
            print::induction_subject(explorer.view.logic, &argument.scheme)
        }
        _ => None,
    };
    let print = |statement: &Statement| print::statement(explorer.view, statement);
    let in_english = |statement: &Statement| print(statement).localize(Lang::En);
    Some(Discovery {
        conditional,
        derivation: Derivation::by_induction(explorer.view.logic, aim, checker, &support, &in_english),
        lemmas: support.argued.iter().filter(is_news).map(|lemma| print(checker.statement(*lemma))).collect(),
        induction: support.argued.iter().rev().find_map(induction).map(Induction::On),
        given: support.given,
    })
}
