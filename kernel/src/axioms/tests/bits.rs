//! Masks and powers of two as arithmetic.

use flang_lang::eval::apply_prim;
use flang_lang::ir::{Bitwise, Prim, Shift, Type, Value, Word, WordType};
use flang_solver::{Op, Sort, Terms};

use super::Sampler;
use super::smt_model::{Meaning, Model};
use crate::axioms::bits::Bits;

fn calculate(op: Prim, word: WordType, operands: [i128; 2]) -> i128 {
    match apply_prim(op, &[Type::Word(word)], &operands.map(|it| Value::Word(Word::new(word, it)))) {
        Some(Value::Word(result)) => result.value(),
        other => panic!("{other:?} is no word"),
    }
}

fn int(value: i128) -> Meaning {
    Meaning::Real(value.into())
}

fn any_word(sampler: &mut Sampler) -> WordType {
    WordType { signed: sampler.pick(&[false, true]), bits: sampler.pick(&[8, 16, 32, 64]) }
}

fn any_value(sampler: &mut Sampler, word: WordType) -> i128 {
    let values = [sampler.draw(-9..9_i128), 1 << sampler.draw(0..word.bits), sampler.draw(0..1_i128 << 64)];
    word.wrap(sampler.pick(&values))
}

#[test]
fn a_constant_mask_gives_what_the_evaluator_does() {
    let mut sampler = Sampler::new();
    for _ in 0..500 {
        let word = any_word(&mut sampler);
        let value = any_value(&mut sampler, word);
        let mask = word.wrap((0..4).fold(0, |mask, _| mask ^ (-1_i128 << sampler.draw(0..=word.bits))));
        let smt = &Terms::default();
        let mut model = Model::new(smt);
        let common = Bits::new(smt).and(word, model.variable(Sort::Int, int(value)), smt.int(mask));
        let expected = calculate(Prim::Bitwise(Bitwise::And), word, [value, mask]);
        assert_eq!(model.value(common), int(expected), "{word} {value} {mask}");
    }
}

#[test]
fn only_the_power_that_a_shift_gives_meets_its_facts() {
    for bits in [8, 64] {
        let word = WordType { signed: false, bits };
        for (count, error) in (0..i128::from(bits)).flat_map(|count| [-1, 0, 1].map(|error| (count, error))) {
            let smt = &Terms::default();
            let mut model = Model::new(smt);
            let mut bits = Bits::new(smt);
            let power = bits.power(word, model.variable(Sort::Int, int(count)));
            let expected = calculate(Prim::Shift(Shift::Left), word, [1, count]);
            assert_eq!(bits.power(word, smt.int(count)), smt.int(expected));
            model.assign(power, int(expected + error));
            assert_eq!(model.holds(smt.and(bits.into_facts())), error == 0, "{word} {count}");
        }
    }
}

#[test]
fn the_facts_of_an_unknown_mask_hold_of_the_true_result() {
    let mut sampler = Sampler::new();
    let mut has_refused = [false; 6];
    for _ in 0..1_500 {
        let word = any_word(&mut sampler);
        let [value, divisor, other] = [(); 3].map(|()| any_value(&mut sampler, word));
        let mask = word.wrap(sampler.pick(&[divisor - 1, -divisor, divisor, value - 1, other]));
        let operands = sampler.pick(&[[value, mask], [mask, value]]);
        let expected = calculate(Prim::Bitwise(Bitwise::And), word, operands);
        for result in [expected, expected + sampler.pick(&[-1, 1])] {
            let smt = &Terms::default();
            let mut model = Model::new(smt);
            let [x, y, by] = [operands[0], operands[1], divisor].map(|it| model.variable(Sort::Int, int(it)));
            smt.apply(Op::EuclideanModulo, &[x, by]);
            let mut bits = Bits::new(smt);
            model.assign(bits.and(word, x, y), int(result));
            for (position, fact) in bits.into_facts().into_iter().enumerate() {
                let holds = model.holds(fact);
                assert!(
                    holds || result != expected,
                    "fact {position} is false of {word} {operands:?} by {divisor}"
                );
                has_refused[position] |= !holds;
            }
        }
    }
    assert_eq!(has_refused, [true; 6]);
}
