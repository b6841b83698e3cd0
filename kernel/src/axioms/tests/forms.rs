//! The facts about numerals, digests, sorted lists and joined texts.

use dashu_int::IBig;
use dashu_ratio::RBig;
use flang_lang::ir::{Prim, Value, Word, WordType};

use super::logic_model::{BYTE, confirmed, confirmed_on, with_logic};
use super::{Sampler, evaluate};
use crate::axioms::forms;
use crate::logic::{ListFunction, Logic, Op, Sort, Term};

const LONG: WordType = WordType { signed: true, bits: 64 };
const CONSTANTS: [&str; 5] = ["-1", "NaN", "0", "/x.", "-0"];

fn facts(logic: &Logic, roots: &[Term]) -> Vec<Term> {
    forms::facts(logic, &logic.subterms(roots))
}

/// Near where a numeral gains a digit, or leaves a type.
fn integer(sampler: &mut Sampler) -> i128 {
    let edge = match sampler.draw(0..4) {
        0 => sampler.pick(&[1, 256, 1 << 53, 1 << 63]),
        1 => sampler.draw(0..12_i128),
        _ => 10_i128.pow(sampler.draw(0..23_u32)),
    };
    (edge - sampler.draw(0..2_i128)) * sampler.pick(&[1, -1])
}

/// Writes two values of `sort`, and reads a text that is mostly the first one's.
fn of_numerals(sort: Sort, draw: impl Fn(&mut Sampler) -> Value) -> usize {
    let mut count = 0;
    with_logic(|logic| {
        let [value, other] = [(); 2].map(|()| logic.variable(sort.clone()));
        let read = logic.variable(Sort::Text);
        let written = [other, value].map(|it| logic.op(Op::Uninterpreted(Prim::ToText), &[it], Sort::Text));
        let reads = [Prim::ToNumber, Prim::ToWord(BYTE), Prim::ToWord(LONG)]
            .map(|form| logic.test(Op::UninterpretedReturns(form), &[read]));
        let facts = facts(logic, &[&written[..], &reads, &CONSTANTS.map(|it| logic.text(it))].concat());
        count = confirmed_on(logic, &facts, |sampler| {
            let first = draw(sampler);
            let second = match &first {
                Value::Number(number) if sampler.draw(0..2) == 0 => Value::Number(-number),
                _ if sampler.draw(0..2) == 0 => first.clone(),
                _ => draw(sampler),
            };
            let text = match sampler.draw(0..5) {
                0 => Value::text(sampler.pick(&[&CONSTANTS[..], &["", " ", "1e999", "Infinity"]].concat())),
                _ => evaluate(Prim::ToText, std::slice::from_ref(&first)).unwrap(),
            };
            vec![(value, first), (other, second), (read, text)]
        });
    });
    count
}

#[test]
fn the_numeral_of_a_number() {
    let longest =
        [-0.000_001_234_567_890_123_456_7, -1.234_567_890_123_456_7e-308, -1.234_567_890_123_456_7e20];
    let draw = |sampler: &mut Sampler| match sampler.draw(0..8) {
        0 => sampler.pick(&longest),
        1..4 => integer(sampler) as f64,
        _ => sampler.number(),
    };
    assert_eq!(of_numerals(Sort::Number, |sampler| Value::Number(draw(sampler))), 121);
}

#[test]
fn the_numeral_of_an_integer() {
    assert_eq!(of_numerals(Sort::Integer, |sampler| Value::Integer(integer(sampler).into())), 111);
}

#[test]
fn the_numeral_of_a_word() {
    assert_eq!(of_numerals(Sort::Word(LONG), |sampler| Value::Word(Word::new(LONG, integer(sampler)))), 109);
}

#[test]
fn the_numeral_of_a_fraction() {
    let draw = |sampler: &mut Sampler| {
        RBig::from(IBig::from(integer(sampler).abs())) / RBig::from(sampler.draw(1..5))
    };
    assert_eq!(of_numerals(Sort::Rational, |sampler| Value::fraction(draw(sampler))), 31);
}

#[test]
fn a_digest() {
    with_logic(|logic| {
        let digest = logic.op(Op::Uninterpreted(Prim::Sha256), &[logic.variable(Sort::Text)], Sort::Text);
        // Its length, the three characters that it cannot have, and its value on the empty text.
        assert_eq!(confirmed(logic, &facts(logic, &[digest, logic.text("09afgA😀"), logic.text("")])), 5);
    });
}

#[test]
fn a_list_that_does_not_decrease() {
    with_logic(|logic| {
        let list = logic.variable(Sort::Number.list());
        let at = || logic.list_call(ListFunction::Item, &[list, logic.variable(Sort::Integer)]);
        let is_sorted = logic.list_call(ListFunction::NonDecreasing, &[list]);
        let facts =
            facts(logic, &[is_sorted, logic.contains(list, logic.variable(Sort::Number)), at(), at()]);
        assert_eq!(confirmed(logic, &facts), 3);
    });
}

#[test]
fn joined_texts() {
    with_logic(|logic| {
        let [a, b, c, d] = [(); 4].map(|()| logic.variable(Sort::Text));
        let [offset, length] = [(); 2].map(|()| logic.variable(Sort::Integer));
        assert_eq!(confirmed(logic, &facts(logic, &[logic.slice(logic.concat(a, b), offset, length)])), 2);

        for separator in [",", ",,"] {
            let key = |before, after| logic.concat(logic.concat(before, logic.text(separator)), after);
            let facts = facts(logic, &[logic.equal(key(a, b), key(c, d))]);
            let draw = |sampler: &mut Sampler| {
                [a, b, c, d].map(|it| (it, Value::text(sampler.pick(&["", ",", ",,", "😀"])))).to_vec()
            };
            assert_eq!(confirmed_on(logic, &facts, draw), 2);
        }
    });
}
