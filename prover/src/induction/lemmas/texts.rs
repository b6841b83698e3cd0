//! Induction on a text by head and tail, in one query. The solver relates the characters of texts better than
//! rewriting does, so it gets the whole step and splits the cases itself.

use flang_kernel::encode::{Expansion, Goal, Inlining, Statement};
use flang_kernel::logic::{Head, Op, Sort, Term};
use flang_kernel::rules::{
    Case, Fact, InductionChecker, InductionProof, InductionScheme, LemmaId, Measure, Order,
};

use crate::induction::cases::View;

const BUDGET: u32 = 400_000;
const MAX_TEXTS: usize = 2;
const MAX_EQUATIONS: usize = 12;

/// `None` at once unless `statement` reaches a recursion that cuts a text.
pub fn by_head_and_tail(
    view: &View,
    checker: &mut InductionChecker,
    statement: &Statement,
) -> Option<LemmaId> {
    let logic = view.logic;
    let recursions = view.reached(&statement.formulas()).into_iter().filter(|def| view.recurses(*def));
    let bodies: Vec<_> = recursions.filter_map(|def| Some(view.definition(def)?.body.value)).collect();
    logic.nodes(&bodies).find(|node| node.head == Head::Op(Op::Slice))?;
    let texts = (0..statement.params.len()).filter(|at| statement.params[*at] == Sort::Text);
    let texts: Vec<_> = texts.take(MAX_TEXTS).collect();
    for (depth, position) in [1, 2].into_iter().flat_map(|depth| texts.iter().map(move |at| (depth, *at))) {
        if view.is_exhausted() {
            return None;
        }
        let scheme =
            InductionScheme::open(logic, statement, Order::Descending(vec![Measure::Part(position)]));
        let shortened = |args: &[Term], cut: &[usize]| {
            let mut args = args.to_vec();
            cut.iter().for_each(|at| args[*at] = logic.tail(args[*at]));
            args
        };
        let mut smaller = vec![shortened(scheme.variables(), &[position])];
        smaller.extend((texts.len() > 1).then(|| shortened(scheme.variables(), &texts)));
        if depth > 1 {
            smaller.push(shortened(&smaller[0], &[position]));
        }
        let mut facts = equations(view, &scheme, depth)?;
        facts.extend(smaller.into_iter().map(Fact::Hypothesis));
        let case = Case { conditions: Vec::new(), facts };
        if checker.rules_out(&scheme, &case, BUDGET).is_some() {
            return Some(checker.enter(InductionProof { scheme, cases: Vec::new(), facts: case.facts }));
        }
    }
    None
}

/// Of the recursive calls in the statement, and to `depth` of those that they make.
fn equations(view: &View, scheme: &InductionScheme, depth: usize) -> Option<Vec<Fact>> {
    let logic = view.logic;
    let goal = Goal::that(logic, &[], scheme.suppositions(logic), logic.bool(false));
    let mut expansion = Expansion::new(view.encoder, &|_| Vec::new(), &goal, Inlining::Flat).ok()?;
    let mut calls = expansion.frontier().to_vec();
    for _ in 1..depth {
        expansion.unfold().ok()?;
        calls.extend_from_slice(expansion.frontier());
    }
    Some(calls.into_iter().take(MAX_EQUATIONS).map(|(def, args)| Fact::Equation(def, args)).collect())
}
