//! Lemmas about recursions that count: in a `number`, or by the length of what they build.
//!
//! A `number` is binary64, so a sum of counts is exact only while they are whole and small. A goal about counters
//! is therefore proved of their `twins` on the integers, where the search meets no rounding, and then carried over
//! by lemmas that bound each count by the lengths and sizes of its arguments. `guesses` has those lemmas.

mod guesses;
mod twins;

use flang_kernel::encode::{self, MAX_INPUT_LENGTH, Statement};
use flang_kernel::logic::{Def, Head, Op, Sort};

use super::explorer::Explorer;
use super::lengths;
use crate::induction::cases::{Rule, View, Wording};
use guesses::{Family, Guess, Recursion};
use twins::Twins;

/// How many of the guesses about one call are put to the solver.
const MAX_ATTEMPTS: usize = 2;

/// What to prove about the recursions that one goal reaches, callees first.
#[derive(Default)]
pub struct Counts {
    /// What may be needed to prove the goal in its simpler form.
    first: Vec<Family>,
    /// What carries it from there to binary64.
    bridges: Vec<Family>,
    wordings: Vec<(Def, Wording)>,
    /// Some of the lemmas are of use only on inputs of bounded size.
    pub needs_bounds: bool,
}

impl Counts {
    /// With `goal` in a simpler form. `None` if it reaches nothing that may count.
    pub fn of(view: &View, goal: &Statement) -> Option<(Counts, Statement)> {
        let logic = view.logic;
        let mut goal = view.normalise_statement(goal);
        let reached = view.reached(&goal.formulas());
        let conditions = reached.iter().filter_map(|def| view.definition(*def)).map(|it| it.body.returns);
        let conditions: Vec<_> = conditions.chain([goal.conclusion]).collect();
        let needs_whole = logic.nodes(&conditions).any(|node| node.head == Head::Op(Op::IsWhole));

        let mut counts = Counts::default();
        let mut twins = Twins::new(view);
        for recursion in reached.iter().rev().filter_map(|def| Recursion::of(view, *def)) {
            match logic.sort(recursion.call) {
                Sort::Number if recursion.adds => {
                    counts.needs_bounds = true;
                    let twin = twins.define(&recursion);
                    let Some((twin, value)) =
                        twin.and_then(|(def, it)| Some((Recursion::of(view, def)?, it)))
                    else {
                        counts.first.push(recursion.family(recursion.exact_bounds(None)));
                        continue;
                    };
                    counts.first.push(twin.family(twin.rises()));
                    counts.first.extend(reached.iter().rev().filter_map(|def| twin.kept_by(view, *def)));
                    counts.bridges.push(twin.family(twin.bounds()));
                    let guesses = [recursion.exact_while_safe(value), recursion.exact_bounds(Some(value))];
                    counts.bridges.push(recursion.family(guesses.into_iter().flatten().collect()));
                }
                sort @ (Sort::Text | Sort::List(_)) => {
                    counts.first.push(recursion.family(recursion.lengths()));
                    if needs_whole && sort == Sort::Number.list() {
                        counts.first.push(recursion.family(recursion.whole_items()));
                    }
                }
                _ => {}
            }
        }
        counts.first.extend(guesses::from_any_start(view, &goal));
        counts.first.retain(|family| !family.guesses.is_empty());

        if counts.has_twins() {
            goal.premises.retain(|premise| !lengths::only_bounds_lengths(logic, *premise));
            goal = twins.restate(&goal);
        }
        counts.wordings = twins.wordings;
        // A tree may be an input, or an argument of a counter.
        let sorts = goal.params.iter().chain(counts.first.iter().flat_map(|family| &family.params));
        for tree in sorts.map(|sort| logic.param(0, sort.clone())) {
            if let Some(Head::Call(def)) = encode::size(logic, tree).map(|size| logic.node(size).head.clone())
            {
                let wording = Wording {
                    russian: "число частей _",
                    english: "the number of parts of _",
                    operands: vec![tree],
                };
                counts.wordings.push((def, wording));
            }
        }
        (!counts.first.is_empty()).then_some((counts, goal))
    }

    pub fn has_twins(&self) -> bool {
        !self.bridges.is_empty()
    }

    /// Says whether the search now has anything new to go on.
    pub fn prepare(&self, explorer: &mut Explorer) -> bool {
        explorer.view.wordings.borrow_mut().extend(self.wordings.iter().cloned());
        establish(explorer, &self.first) || self.has_twins()
    }

    /// Tries `goal` once no simpler form of it is left to prove.
    pub fn carry_over(&self, explorer: &mut Explorer, goal: &Statement) {
        establish(explorer, &self.bridges);
        explorer.prove_step(&without_inner_bounds(explorer.view, goal), 0);
    }
}

/// `goal` without the bounds on what its lists and records hold. Z3 spends its budget on a text that may break one.
fn without_inner_bounds(view: &View, goal: &Statement) -> Statement {
    let logic = view.logic;
    let limit = logic.integer(MAX_INPUT_LENGTH);
    let mut goal = goal.clone();
    goal.premises
        .retain(|it| !lengths::only_bounds_lengths(logic, *it) || logic.node(*it).args.contains(&limit));
    goal
}

/// Adds the first guess of each family that can be proved to the rules. Says whether there was any.
fn establish(explorer: &mut Explorer, families: &[Family]) -> bool {
    let view = explorer.view;
    let rules = explorer.rules.len();
    for Family { params, call, guesses } in families {
        let returns = explorer.conjecturer.side_conditions(&[*call]);
        let mut tried = Vec::new();
        for Guess { premises, conclusion, measure } in guesses {
            if tried.len() == MAX_ATTEMPTS || view.is_exhausted() {
                break;
            }
            let statement =
                Statement::new(view.logic, params.clone(), &[&returns, &premises[..]].concat(), *conclusion);
            let samples = &mut explorer.conjecturer.samples;
            let is_tested = !samples.mask_of_all(&statement.formulas()).is_empty();
            if tried.contains(&statement) || !is_tested || samples.refute(&statement) {
                continue;
            }
            if explorer.rules.iter().any(|rule| *explorer.checker.statement(rule.lemma) == statement) {
                break;
            }
            explorer.suggest(&statement, measure.as_slice());
            if let Some(lemma) = explorer.prove(&statement, 0) {
                explorer.rules.retain(|rule| rule.lemma != lemma);
                explorer.rules.push(Rule::on(view, lemma, &statement, *call));
                break;
            }
            tried.push(statement);
        }
    }
    explorer.rules.len() > rules
}
