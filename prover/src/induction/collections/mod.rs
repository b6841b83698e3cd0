//! Proofs about lists and trees as collections of items, from a contract for each recursion on the way.
//!
//! A contract says what a call does to a few `observers`: the size of a value, how many of its items pass a test,
//! how many pairs are out of order, and which item is at an index. `shapes` says which values are collections.
//! `instances` collects the facts that one proof has a use for, with the help of `membership` and `triggers`, and asks
//! for the lemmas about each call and observer that it meets. Those are conjectured from samples:
//!
//! | Module | Conjectures |
//! |---|---|
//! | `sizes` | sizes and counts, as linear relations found by `fitting` |
//! | `order` | what is ordered, and what bounds what |
//! | `positions` | where the item at an index comes from |
//! | `predicates` | what a predicate of the program says, in terms of observers |
//! | `fixpoints` | what a set that grows round by round comes to |
//! | `laws` | what is true of the observers themselves |
//!
//! `proofs` gives each lemma one query, with its `calls` unfolded once and the hypothesis at the recursive calls, in
//! an order that `measures` finds. `goals` starts from a claim.

mod calls;
mod fitting;
mod fixpoints;
mod goals;
mod instances;
mod laws;
mod measures;
mod membership;
mod observers;
mod order;
mod positions;
mod predicates;
mod proofs;
mod shapes;
mod sizes;
mod triggers;

use std::rc::Rc;

use flang_kernel::Assertion;
use flang_kernel::encode::{Property, Statement};
use flang_kernel::logic::{Def, Logic, Sort, Term};
use flang_kernel::rules::{Basis, Conditional, InductionChecker, LemmaId, Support};
use flang_kernel::verdict::Induction;
use flang_lang::diagnostic::{Lang, Localize};
use flang_lang::ir::{ClaimId, FunctionId};
use flang_lang::termination::Measured;
use flang_solver::Solver;
use rustc_hash::FxHashMap;

use super::cases::View;
use super::lemmas::{Discovery, Interpreter, Samples, Task, print};
use crate::derivation::Derivation;
use calls::Pattern;
use observers::{Observer, Test};
use proofs::{Entry, LemmaIndex, QUERY_BUDGET, Request, Tier};
use shapes::Shapes;

/// In the units of [`Task::allowance`]. As a rule the search ends by itself long before.
pub const CONTRACT_SEARCH: f64 = 100e6;

struct Search<'s, 'p> {
    view: &'s View<'s, 'p>,
    logic: &'s Logic<'p>,
    checker: InductionChecker<'s, 'p>,
    samples: Samples<'s, 'p>,
    shapes: Shapes,
    /// The tests that no item of the goal passes, such as lying outside its type.
    excluded: Vec<Test>,
    /// The quantifiers of the goal.
    quantifiers: Vec<Def>,
    inlined: FxHashMap<Term, Term>,
    definitions: FxHashMap<(Observer, Sort), Option<Def>>,
    observers: FxHashMap<Def, Observer>,
    patterns: FxHashMap<Term, Rc<Pattern>>,
    answers: FxHashMap<Request, Rc<[LemmaIndex]>>,
    entries: Vec<Entry>,
}

/// That a cycle of calls ends.
pub struct Ending {
    pub conditional: Conditional,
    pub measured: Measured,
    pub derivation: Option<Derivation>,
}

/// It uses no proved claim, so no other claim can help it or cost it its proof.
pub fn prove(task: &Task, claim: ClaimId, is_tested: bool, solver: &mut dyn Solver) -> Option<Discovery> {
    let property = Property::Claim(claim);
    let goal = statement(task, property)?;
    with_search(task, std::slice::from_ref(&goal), solver, |search| {
        let proof = search.prove_goal(&goal, is_tested)?;
        let lemma = search.checker.enter(proof);
        let (conditional, support) = search.checker.prove_property(lemma, property, QUERY_BUDGET)?;
        let induction = support.argued.iter().rev().find_map(|lemma| match search.checker.basis(*lemma) {
            Basis::Argued(proof) if proof.is_inductive() => {
                print::induction_subject(search.logic, &proof.scheme)
            }
            _ => None,
        });
        let contracts = search.contracts(&support);
        Some(Discovery {
            conditional,
            derivation: search.derivation(property, &support),
            lemmas: contracts.iter().map(|contract| print::statement(search.view, contract)).collect(),
            induction: induction.map(Induction::On),
            given: support.given,
        })
    })
}

/// Shows that each of the `members` of an open cycle returns.
pub fn prove_termination(task: &Task, members: &[FunctionId], solver: &mut dyn Solver) -> Option<Ending> {
    let goals = members.iter().map(|member| statement(task, Property::Returns(*member)));
    let goals: Vec<_> = goals.collect::<Option<_>>()?;
    with_search(task, &goals, solver, |search| {
        let mut measured = Measured::default();
        for (member, goal) in members.iter().zip(&goals) {
            measured.insert(*member, search.measured_params(goal.conclusion)?);
        }
        let proofs: Vec<_> = goals.iter().map(|goal| search.prove_goal(goal, true)).collect::<Option<_>>()?;
        // A record has these last.
        let lemmas: Vec<_> = proofs.into_iter().map(|proof| search.checker.enter(proof)).collect();
        let (conditional, support) = search.checker.prove_termination(members[0], &lemmas, QUERY_BUDGET)?;
        let assertion = Assertion::Termination(members[0]);
        let derivation = search.derivation(Property::Returns(members[0]), &support);
        Some(Ending {
            conditional,
            measured,
            derivation: derivation.map(|it| Derivation { assertion, ..it }),
        })
    })
}

fn statement(task: &Task, property: Property) -> Option<Statement> {
    task.encoder.statement(property, &task.encoder.generic_types(property.declaration())).ok()
}

/// `None` if the `goals` are about no collection.
fn with_search<T>(
    task: &Task,
    goals: &[Statement],
    solver: &mut dyn Solver,
    work: impl FnOnce(&mut Search) -> Option<T>,
) -> Option<T> {
    let view = &View::new(task.encoder, task.interrupted, task.allowance);
    let mut search = Search {
        view,
        logic: view.logic,
        checker: InductionChecker::new(task.encoder, solver, task.interrupted, &|_| Vec::new()),
        samples: Samples::new(Interpreter::new(view, Vec::new())),
        shapes: Shapes::default(),
        excluded: Vec::new(),
        quantifiers: Vec::new(),
        inlined: FxHashMap::default(),
        definitions: FxHashMap::default(),
        observers: FxHashMap::default(),
        patterns: FxHashMap::default(),
        answers: FxHashMap::default(),
        entries: Vec::new(),
    };
    search.survey(goals);
    if search.shapes.items.is_empty() { None } else { work(&mut search) }
}

impl Search<'_, '_> {
    fn derivation(&self, property: Property, support: &Support) -> Option<Derivation> {
        let in_english = |statement: &Statement| print::statement(self.view, statement).localize(Lang::En);
        Derivation::by_induction(self.logic, property, &self.checker, support, &in_english)
    }

    /// What `support` says of the program's own functions, without the premises that only say where they apply.
    fn contracts(&self, support: &Support) -> Vec<Statement> {
        let contract = |lemma: &LemmaId| {
            let entry = self.entries.iter().find(|entry| entry.proofs().contains(lemma))?;
            self.function_of(*entry.lemma.subjects.first()?)
                .filter(|_| !matches!(entry.lemma.tier, Tier::Types | Tier::Returns))?;
            Some(Statement { premises: Vec::new(), ..self.checker.statement(*lemma).clone() })
        };
        support.argued.iter().filter_map(contract).collect()
    }
}
