//! The recursive equations of loops, of the built-in forms on lists, and of auxiliary functions.

use flang_lang::ir::{Arithmetic, EachKind};

use crate::logic::{Auxiliary, Def, ListFunction, Logic, Loop, LoopKind, Op, Outcome, Sort, Term};

pub fn define_loop(logic: &Logic, def: Def, each: &Loop) -> Outcome {
    let params = logic.params(each.params.iter().cloned());
    let head = logic.head(params[0]);
    let empty = logic.is_empty(params[0]);
    let round = logic.round(each, &params, head);

    let mut next = params.clone();
    next[0] = logic.tail(params[0]);
    if each.kind == LoopKind::Fold {
        next[1] = round.value;
    }
    let rest = logic.call(def, &next);
    let nil = || logic.nil(logic.sort(rest.value));
    let (at_end, otherwise) = match each.kind {
        LoopKind::Fold => (params[1], rest.value),
        LoopKind::Each(EachKind::Map) => (nil(), logic.cons(round.value, rest.value)),
        LoopKind::Each(EachKind::Filter) => {
            (nil(), logic.ite(round.value, logic.cons(head, rest.value), rest.value))
        }
        LoopKind::Each(EachKind::ForAll) => (logic.bool(true), logic.and([round.value, rest.value])),
    };
    let rest_returns = match each.kind {
        LoopKind::Each(EachKind::ForAll) => logic.implies(round.value, rest.returns),
        _ => rest.returns,
    };
    Outcome {
        value: logic.ite(empty, at_end, otherwise),
        returns: logic.or([empty, logic.and([round.returns, rest_returns])]),
    }
}

pub fn define_auxiliary(logic: &Logic, def: Def, auxiliary: &Auxiliary) -> Term {
    let whole = logic.param(0, auxiliary.params[0].clone());
    let cases = auxiliary.cases.iter().map(|case| with_calls(logic, *case, auxiliary.itself(logic), def));
    let cases = auxiliary.params[0].constructors(logic.program).into_iter().zip(cases).rev();
    let chain =
        cases.reduce(|(_, others), (ctor, case)| (ctor, logic.ite(logic.is(ctor, whole), case, others)));
    chain.expect("an auxiliary function has a case").1
}

/// `term` with a call of `def` wherever it applies `function`.
fn with_calls(logic: &Logic, term: Term, function: Term, def: Def) -> Term {
    logic.rewrite(term, &mut |part| {
        let operands = logic.operands(Op::Apply, part).filter(|operands| operands[0] == function)?;
        let args: Vec<_> = operands[1..].iter().map(|arg| with_calls(logic, *arg, function, def)).collect();
        Some(logic.call(def, &args).value)
    })
}

pub fn define_list(logic: &Logic, function: ListFunction, sort: Sort) -> Term {
    let list = logic.param(0, sort.clone());
    let head = logic.head(list);
    let tail = logic.tail(list);
    let empty = logic.is_empty(list);
    let rest = |others: &[Term]| logic.list_call(function, &[&[tail], others].concat());
    let item = logic.param(1, logic.sort(head));
    match function {
        ListFunction::Length => logic.ite(empty, logic.integer(0), logic.offset(rest(&[]), 1)),
        ListFunction::Append => {
            logic.ite(empty, logic.cons(item, logic.nil(sort)), logic.cons(head, rest(&[item])))
        }
        ListFunction::Contains => {
            logic.and([logic.not(empty), logic.or([logic.equal(head, item), rest(&[item])])])
        }
        ListFunction::Item => {
            let index = logic.param(1, Sort::Integer);
            let stops = logic.or([empty, logic.at_most(index, logic.integer(0))]);
            logic.ite(stops, head, rest(&[logic.offset(index, -1)]))
        }
        ListFunction::Prefix => {
            let count = logic.param(1, Sort::Integer);
            let stops = logic.or([empty, logic.at_most(count, logic.integer(0))]);
            logic.ite(stops, logic.nil(sort), logic.cons(head, rest(&[logic.offset(count, -1)])))
        }
        ListFunction::Store => {
            let (index, item) = (logic.param(1, Sort::Integer), logic.param(2, logic.sort(head)));
            let further = logic.cons(head, rest(&[logic.offset(index, -1), item]));
            let changed = logic.ite(logic.equal(index, logic.integer(0)), logic.cons(item, tail), further);
            logic.ite(empty, logic.nil(sort), changed)
        }
        ListFunction::NonDecreasing => {
            let in_order = logic.and([logic.at_most(head, logic.head(tail)), rest(&[])]);
            logic.or([empty, logic.is_empty(tail), in_order])
        }
        ListFunction::Join => {
            let joined =
                logic.ite(logic.is_empty(tail), head, logic.concat(head, logic.concat(item, rest(&[item]))));
            logic.ite(empty, logic.text(""), joined)
        }
        ListFunction::Characters => {
            logic.ite(empty, logic.nil(Sort::Text.list()), logic.cons(head, rest(&[])))
        }
        ListFunction::Split => {
            let at = logic.op(Op::IndexOf, &[list, item], Sort::Integer);
            let nil = logic.nil(Sort::Text.list());
            let end = logic.arithmetic(Arithmetic::Add, at, logic.length(item));
            let after =
                logic.slice(list, end, logic.arithmetic(Arithmetic::Subtract, logic.length(list), end));
            let pieces = logic
                .cons(logic.slice(list, logic.integer(0), at), logic.list_call(function, &[after, item]));
            let splits = logic.and([logic.not(logic.is_empty(item)), logic.text_contains(list, item)]);
            logic.ite(splits, pieces, logic.cons(list, nil))
        }
    }
}
