//! The orders of induction that are worth trying for a statement.

use flang_kernel::encode::Statement;
use flang_kernel::logic::{Callee, Def, Head, LoopKind, Sort, Term};
use flang_kernel::rules::{Measure, Order};
use flang_lang::ir::Arithmetic;

use crate::induction::cases::{Recursion, View};

const MAX_ORDERS: usize = 8;

/// `statement` is in normal form.
pub fn orders(view: &View, statement: &Statement) -> Vec<Order> {
    let logic = view.logic;
    let mut formulas = statement.formulas();
    formulas.retain(|formula| *formula == statement.conclusion || !view.is_typing(&logic.node(*formula)));
    formulas.reverse();
    let reached = view.reached(&formulas);
    let counts =
        reached.iter().filter_map(|def| view.definition(*def)).any(|it| it.recursion == Recursion::Other);
    let is_fold = |def: Def| matches!(logic.callee(def), Callee::Loop(each) if each.kind == LoopKind::Fold);
    let folds = reached.iter().copied().any(is_fold);

    // A parameter that no call inspects gives an induction nothing to work on.
    let mut inspected = Vec::new();
    formulas.iter().for_each(|formula| inspect(view, *formula, false, &mut inspected));
    let (mut measures, mut others) = (Vec::new(), Vec::new());
    for param in &inspected {
        let node = logic.node(*param);
        let Head::Param(position) = node.head else { continue };
        let by_length = || Order::Descending(vec![Measure::Falling(logic.length(*param))]);
        match &node.sort {
            Sort::Text => {
                measures.push(Measure::Part(position));
                others.extend(counts.then(by_length));
            }
            Sort::Integer | Sort::Number | Sort::Word(_) if counts => {
                measures.push(Measure::Falling(*param));
                if node.sort == Sort::Integer {
                    for bound in
                        inspected.iter().filter(|it| *it != param && logic.sort(**it) == Sort::Integer)
                    {
                        let gap = logic.offset(logic.arithmetic(Arithmetic::Subtract, *bound, *param), 1);
                        others.push(Order::Descending(vec![Measure::Falling(gap)]));
                    }
                } else {
                    others.push(Order::Descending(vec![Measure::Rising(*param)]));
                }
            }
            sort if sort.parts(logic.program).is_some_and(|parts| parts.contains(sort)) => {
                measures.push(Measure::Part(position));
                if sort.item().is_some() {
                    others.extend(folds.then_some(Order::FromEnd(position)));
                    others.extend(counts.then(by_length));
                }
            }
            _ => {}
        }
    }
    let mut orders: Vec<_> = measures.iter().map(|measure| Order::Descending(vec![*measure])).collect();
    if let [first, second, ..] = measures[..]
        && reached.iter().any(|def| takes_turns(view, *def))
    {
        orders.extend([[first, second], [second, first]].map(|pair| Order::Descending(pair.to_vec())));
    }
    orders.extend(others);
    // From the front, a fold meets other start values than the one that the statement speaks of.
    let has_fixed_start = |position: usize| {
        logic.subterms(&formulas).into_iter().map(|part| logic.node(part)).any(|node| {
            matches!(node.head, Head::Call(def) if is_fold(def))
                && logic.node(node.args[0]).head == Head::Param(position)
                && !matches!(logic.node(node.args[1]).head, Head::Param(_))
        })
    };
    orders.sort_by_key(|order| !matches!(order, Order::FromEnd(position) if has_fixed_start(*position)));
    orders.truncate(MAX_ORDERS);
    orders
}

/// Collects the parameters in `term` on which some recursion may depend.
fn inspect(view: &View, term: Term, is_inspected: bool, found: &mut Vec<Term>) {
    let node = view.logic.node(term);
    if view.size(term) > 2_000 {
        let leaves =
            view.logic.subterms(&[term]).into_iter().filter(|it| view.logic.node(*it).args.is_empty());
        return leaves.for_each(|leaf| inspect(view, leaf, true, found));
    }
    match node.head {
        Head::Param(_) if is_inspected && !found.contains(&term) => found.push(term),
        Head::Call(def) | Head::Returns(def) => {
            let changing = changing_params(view, def);
            for (position, arg) in node.args.iter().enumerate() {
                let may_change = changing.as_ref().is_none_or(|it| it.contains(&position));
                inspect(view, *arg, is_inspected || may_change, found);
            }
        }
        _ => node.args.iter().for_each(|arg| inspect(view, *arg, is_inspected, found)),
    }
}

/// For each call that `def` makes of itself, the positions at which it passes something else on.
fn changes(view: &View, def: Def) -> Vec<Vec<usize>> {
    let logic = view.logic;
    let parts = view.definition(def).map(|it| logic.subterms(&[it.body.value])).unwrap_or_default();
    view.charge(3 * parts.len() as u64);
    let calls = parts.into_iter().map(|part| logic.node(part)).filter(|node| node.head == Head::Call(def));
    let changed =
        |args: &[Term]| (0..args.len()).filter(|at| logic.node(args[*at]).head != Head::Param(*at)).collect();
    calls.map(|call| changed(&call.args)).collect()
}

/// `None` if `def` may hand any argument to a recursion other than its own.
fn changing_params(view: &View, def: Def) -> Option<Vec<usize>> {
    let changes = changes(view, def);
    let mentioned = view.encoder.mentioned(&[view.definition(def)?.body.value]);
    (!changes.is_empty() && mentioned.iter().all(|other| *other == def)).then(|| changes.concat())
}

/// Whether the recursion works on one argument in some calls, and on another in others.
fn takes_turns(view: &View, def: Def) -> bool {
    let changes = changes(view, def);
    changes.iter().any(|one| changes.iter().any(|other| one.first() != other.first()))
}
