//! The splitting against the folding of constants, on tables whose literals are the edges of their sort.

use flang_lang::ir::{Arithmetic, NumberKind, Program};

use super::Tables;
use crate::logic::{Logic, Op, Sort, Term};

const NUMBERS: [f64; 14] =
    [f64::NAN, f64::NEG_INFINITY, -2.0, -0.5, -0.0, 0.0, 0.5, 1.0, 2.0, 2.5, 3.0, 4.0, 9.0, f64::INFINITY];

/// Two keys, the literals to compare them with, and the values that they can have.
fn keys(logic: &Logic, turn: usize) -> ([Term; 2], Vec<Term>, Vec<Term>) {
    let numbers = |kind: NumberKind| {
        NUMBERS.iter().filter(|it| kind.admits(**it)).map(|it| logic.number(*it)).collect()
    };
    let of_sort = |sort: Sort, values: Vec<Term>| {
        ([(); 2].map(|()| logic.variable(sort.clone())), values[1..].to_vec(), values)
    };
    match [NumberKind::Any, NumberKind::Nat, NumberKind::Weight].get(turn % 5) {
        Some(kind) => {
            ([(); 2].map(|()| logic.number_variable(*kind)), numbers(NumberKind::Any), numbers(*kind))
        }
        None if turn % 5 == 3 => of_sort(Sort::Integer, (-4..8).map(|it| logic.integer(it)).collect()),
        None => of_sort(Sort::Text, ('a'..'l').map(|it| logic.text(&it.to_string())).collect()),
    }
}

#[test]
fn no_input_is_lost_and_no_lookup_changes() {
    let program = Program::default();
    let mut state = 1u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    let mut refuted = 0;
    let mut rewritten = 0;
    for turn in 0..150 {
        let logic = &Logic::new(&program);
        let tables = Tables::new(logic);
        let ([x, y], literals, values) = keys(logic, turn);
        let ops =
            if logic.sort(x) == Sort::Text { &[Op::Equal][..] } else { &[Op::Equal, Op::Less, Op::AtMost] };
        let mut lookup = logic.number(NUMBERS[below(NUMBERS.len())]);
        for _ in 0..30 {
            let mut test = || {
                let mut sides = [x, literals[below(literals.len())]];
                sides.rotate_left(below(2));
                logic.test(ops[below(ops.len())], &sides)
            };
            let tests = [test(), test()];
            let test = logic.and(tests.into_iter().take(1 + turn % 2));
            lookup = logic.ite(test, logic.number(NUMBERS[below(NUMBERS.len())]), lookup);
        }
        if turn % 3 == 0 {
            lookup = logic.arithmetic(Arithmetic::Add, lookup, logic.number(1.0));
        }
        let other = logic.replace(lookup, x, y);
        let formula = match turn % 4 {
            0 => logic.and([logic.equal(lookup, other), logic.not(logic.equal(x, y))]),
            1 => logic.and([logic.test(ops[ops.len() - 1], &[x, y]), logic.less(other, lookup)]),
            2 => logic.and([
                logic.equal(x, literals[below(literals.len())]),
                logic.at_most(lookup, logic.number(1.0)),
            ]),
            _ => logic.equal(lookup, logic.number(NUMBERS[below(NUMBERS.len())])),
        };
        let plain = tables.with_choices(formula, &mut |term| term);
        let cases = tables.cases(&tables.whole(plain), 100, &mut |term| term);
        let summary = tables.summary(&tables.whole(plain));
        rewritten += usize::from(plain != formula);
        refuted += usize::from(cases == Some(logic.bool(false)));
        for (a, b) in values.iter().flat_map(|a| values.iter().map(move |b| (*a, *b))) {
            let truth = |term| logic.as_bool(logic.replace(logic.replace(term, x, a), y, b));
            let expected = truth(formula).unwrap();
            assert_eq!(truth(plain), Some(expected), "turn {turn}");
            assert!(!expected || cases.is_none_or(|it| truth(it) == Some(true)), "turn {turn}");
            assert!(!expected || truth(summary) != Some(false), "turn {turn}");
        }
    }
    assert!(refuted > 10 && rewritten > 10, "{refuted}, {rewritten}");
}
