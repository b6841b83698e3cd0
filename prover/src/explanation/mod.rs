//! Why a claim is open, in terms of its source. Nothing here is trusted.
//!
//! `locate` narrows the claim down to one part, one branch and one step that is not proved. `rounds` does the share
//! of that which is about a fold or a loop, and tests the step. `conjectures` guesses the fact that the case lacks.
//! Whether such a fact would do is for the caller to try, on the edited source.

mod conjectures;
mod locate;
mod rounds;

pub use conjectures::{Conjecture, Home};

use flang_kernel::encode::{Encoder, Goal, Property, Statement};
use flang_kernel::logic::{Logic, Term};
use flang_kernel::rules::InductionChecker;
use flang_kernel::verdict::Explanation;
use flang_lang::callgraph::CallGraph;
use flang_lang::diagnostic::Bilingual;
use flang_lang::ir::{ClaimId, FunctionId};
use rustc_hash::FxHashMap;

use crate::induction::cases::View;
use crate::induction::invariants::Engine;
use crate::induction::lemmas::Task;
use crate::patience::Patience;
use crate::tactics::unfolding::{Effort, Search};
use crate::{ProgramContext, Proofs, Worker};

/// For each statement that is tried.
const EFFORT: Effort = Effort { fuel: 2, is_brief: true, ..Effort::LIGHT };
const MOST_STATEMENTS: usize = 24;
/// In Z3 resource units.
const PATIENCE: u64 = 500_000;
/// For all the tests, and for each search for invariants. In the units of [`Task::allowance`].
const ALLOWANCE: u64 = 15_000_000;

struct Inquiry<'i, 'l, 'p> {
    claim: ClaimId,
    view: &'i View<'i, 'p>,
    logic: &'i Logic<'p>,
    engine: Engine<'i, 'l, 'p>,
    lemmas: &'i dyn Fn(FunctionId) -> Vec<Property>,
    /// What the deep search may use, if the run had one.
    deep: Option<Task<'i>>,
    interrupted: &'i dyn Fn() -> bool,
    statements_left: usize,
    /// Of the bodies that have been opened.
    readings: Vec<locate::Opened>,
    /// What the author calls a term.
    names: FxHashMap<Term, Bilingual>,
    explanation: Explanation,
    conjectures: Vec<Conjecture>,
}

/// Where the proof of `claim` stops, and the facts that might carry it on, likeliest first.
pub fn explain(
    context: ProgramContext,
    proofs: &Proofs,
    claim: ClaimId,
    effort: f64,
    worker: Worker,
) -> Option<(Explanation, Vec<Conjecture>)> {
    let declaration = claim.declaration();
    let encoder = &Encoder::new(context.program, context.termination).for_goals_of(declaration);
    let goal = encoder.statement(Property::Claim(claim), &encoder.generic_types(declaration)).ok()?;
    let proved = &proofs.lemmas.properties(&CallGraph::of(context.program).sources(&[declaration]));
    Patience::new(PATIENCE).watch(worker, |Worker { solver, interrupted }| {
        let view = &View::new(encoder, &|| false, ALLOWANCE);
        let lemmas = &|function| proofs.lemmas.of(function);
        let checker = InductionChecker::new(encoder, solver, interrupted, lemmas);
        let mut inquiry = Inquiry {
            claim,
            view,
            logic: view.logic,
            engine: Engine::new(view, checker, std::slice::from_ref(&goal), proved, &[]),
            lemmas,
            deep: (effort > 0.0).then_some(Task { encoder, proved, allowance: ALLOWANCE, interrupted }),
            interrupted,
            statements_left: MOST_STATEMENTS,
            readings: Vec::new(),
            names: FxHashMap::default(),
            explanation: Explanation::default(),
            conjectures: Vec::new(),
        };
        inquiry.locate(&goal)?;
        Some((inquiry.explanation, inquiry.conjectures))
    })
}

impl Inquiry<'_, '_, '_> {
    /// Whether a brief try proves `statement`. `None` once there is no budget for another.
    fn holds(&mut self, statement: &Statement) -> Option<bool> {
        self.statements_left = self.statements_left.checked_sub(1).filter(|_| !(self.interrupted)())?;
        let Self { view, interrupted, lemmas, .. } = *self;
        let goal = self.goal(statement);
        let mut search =
            Search { encoder: view.encoder, solver: self.engine.checker.solver, interrupted, lemmas };
        Some(search.prove(&goal, EFFORT).is_some())
    }

    /// The same with a search for invariants, so that a part which the run could prove alone gets no blame.
    fn holds_in_the_end(&mut self, statement: &Statement) -> Option<bool> {
        let goal = self.goal(statement);
        let by_invariants = |task: &Task, solver| task.prove_goal_by_invariants(&goal, solver).is_some();
        Some(
            self.holds(statement)?
                || self.deep.as_ref().is_some_and(|it| by_invariants(it, self.engine.checker.solver)),
        )
    }

    fn goal(&self, statement: &Statement) -> Goal {
        let logic = self.logic;
        let variables: Vec<_> = statement.params.iter().map(|sort| logic.variable(sort.clone())).collect();
        let open = statement.map(logic, |term| logic.instantiate(term, &variables));
        Goal::that(logic, &[], open.premises, open.conclusion)
    }

    /// `statement` under one more premise, which also decides what it chooses.
    fn supposing(&self, statement: &Statement, condition: Term) -> Statement {
        let logic = self.logic;
        let mut supposed = statement.clone();
        for literal in logic.conjuncts(condition) {
            let (atom, truth) = match logic.operands(flang_kernel::logic::Op::Not, literal) {
                Some(denied) => (denied[0], false),
                None => (literal, true),
            };
            supposed.conclusion = logic.replace(supposed.conclusion, atom, logic.bool(truth));
            supposed.premises.push(literal);
        }
        supposed
    }
}
