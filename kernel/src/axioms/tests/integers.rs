//! The facts about remainders, code points, words and floors.

use dashu_ratio::RBig;
use flang_lang::ir::{Arithmetic, Prim, Value, WordType};
use flang_solver::{Op, Sort, Terms};

use super::smt_model::{Meaning, Model};
use super::{Sampler, as_number, evaluate};
use crate::axioms::numbers::Range;
use crate::axioms::{division, scalars};

fn int(value: i128) -> Meaning {
    Meaning::Real(value.into())
}

fn calculate(op: Arithmetic, a: i128, b: i128) -> Option<Meaning> {
    let result = evaluate(Prim::Arithmetic(op), &[a, b].map(|it| Value::Integer(it.into())))?;
    if let Value::Integer(result) = result { Some(Meaning::Real(result.into())) } else { None }
}

fn operand(sampler: &mut Sampler) -> i128 {
    sampler.pick(&[0, 0, 0, 1 << 53, -(1 << 64)]) + sampler.draw(-13..13_i128)
}

#[test]
fn quotients_and_remainders_truncate() {
    let mut sampler = Sampler::new();
    for _ in 0..500 {
        let (a, b) = (operand(&mut sampler), operand(&mut sampler));
        let Some(quotient) = calculate(Arithmetic::Divide, a, b) else { continue };
        let smt = &Terms::default();
        let mut model = Model::new(smt);
        let [x, y] = [a, b].map(|it| model.variable(Sort::Int, int(it)));
        let range = sampler.pick(&[Range::ALL, Range::point(a as f64)]);
        let rest = division::remainder(smt, x, range, y);
        let exact =
            division::exact_quotient(smt, smt.subtract(x, rest), y).expect("x − x mod y is recognised");
        assert_eq!(model.value(division::quotient(smt, x, range, y)), quotient, "{a} / {b}");
        assert_eq!(model.value(exact), quotient, "{a} / {b}");
        assert_eq!(Some(model.value(rest)), calculate(Arithmetic::Remainder, a, b), "{a} % {b}");
    }
}

#[test]
fn the_laws_of_remainders() {
    let mut sampler = Sampler::new();
    let mut was_needed = Vec::new();
    for _ in 0..300 {
        let [a, b, n] = [(); 3].map(|()| operand(&mut sampler));
        let values = [a, sampler.pick(&[b, 2 * n, -3 * n]), n];
        let smt = &Terms::default();
        let mut model = Model::new(smt);
        let [a, b, n] = values.map(|it| model.variable(Sort::Int, int(it)));
        let rest = |x, y| division::remainder(smt, x, Range::ALL, y);
        let dividends = [
            smt.multiply(rest(a, n), rest(b, n)),
            smt.add(smt.multiply(smt.multiply(b, n), a), smt.multiply(smt.int(-3), a)),
            smt.subtract(a, rest(a, n)),
            smt.ite(smt.less(a, b), smt.add(a, n), b),
            rest(a, b),
        ];
        let _ = dividends.map(|dividend| rest(dividend, n));

        let mut laws = division::facts(smt);
        laws.retain(|law| smt.as_bool(*law) != Some(true));
        was_needed.resize(laws.len(), false);
        for (position, law) in laws.into_iter().enumerate() {
            assert!(model.holds(law), "law {position} is false of {values:?}");
            let Some((Op::Or, cases)) = smt.as_application(law) else { panic!("a law has a premise") };
            was_needed[position] |= !model.holds(cases[0]);
        }
    }
    // One for each of the first three dividends, and one for the multiple. The conditional does not simplify.
    assert_eq!(was_needed, [true; 4]);
}

#[test]
fn code_points_are_what_the_evaluator_makes_characters_of() {
    let mut sampler = Sampler::new();
    let edges = [0, 0xD800, 0xE000, 0x1_0000, 0x11_0000].map(|edge| [edge - 1, edge]).concat();
    for code in edges.into_iter().chain((0..300).map(|_| sampler.draw(-9..0x12_0000))) {
        let smt = &Terms::default();
        let character = evaluate(Prim::CharacterByCode, &[Value::Number(f64::from(code))]);
        assert_eq!(
            smt.as_bool(scalars::is_code_point(smt, smt.int(code))),
            Some(character.is_some()),
            "{code}"
        );

        let mut model = Model::new(smt);
        let first =
            character.clone().map_or(code, |it| as_number(evaluate(Prim::CharacterCode, &[it])) as i32);
        let [empty, single] = [vec![], vec![int(first.into())]]
            .map(|codes| model.variable(Sort::Sequence, Meaning::Parts(codes)));
        assert!(model.holds(scalars::of_first_code(smt, empty, smt.int(code))));
        assert_eq!(model.holds(scalars::of_first_code(smt, single, smt.int(first))), character.is_some());
    }
}

#[test]
fn words_are_what_the_evaluator_converts_to_their_type() {
    let smt = &Terms::default();
    for word in [8, 16, 32, 64].map(|bits| [false, true].map(|signed| WordType { signed, bits })).concat() {
        let edges = [0, 1_i128 << (word.bits - 1), 1 << word.bits];
        for value in edges.map(|edge| [edge - 1, edge, -edge, -edge - 1]).concat() {
            let converts = evaluate(Prim::ToWord(word), &[Value::text(&value.to_string())]).is_some();
            assert_eq!(
                smt.as_bool(scalars::is_word(smt, word, smt.int(value))),
                Some(converts),
                "{word} {value}"
            );
        }
    }
}

#[test]
fn only_the_floor_that_the_evaluator_gives_meets_its_facts() {
    let mut sampler = Sampler::new();
    let smt = &Terms::default();
    for _ in 0..200 {
        let fraction = RBig::from(operand(&mut sampler).abs()) / RBig::from(sampler.draw(1..5));
        let Some(Value::Integer(floor)) = evaluate(Prim::Floor, &[Value::fraction(fraction.clone())]) else {
            panic!("the floor of a fraction is an integer");
        };
        for error in [-1, 0, 1] {
            let facts = scalars::of_floor(smt, smt.real(fraction.clone()), smt.int(&floor + error));
            assert_eq!(smt.as_bool(smt.and(facts)), Some(error == 0), "{fraction}");
        }
    }
}
