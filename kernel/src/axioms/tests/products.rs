//! The facts about products that the solver sees as opaque.

use dashu_int::IBig;
use dashu_ratio::RBig;
use flang_lang::ir::{Arithmetic, Prim, Value};
use flang_solver::{Sort, Terms};

use super::smt_model::{Meaning, Model};
use super::{Sampler, evaluate};
use crate::axioms::products;

/// The evaluator has no negative fractions, so it multiplies the numerators and the denominators apart.
fn multiply(a: i128, b: i128) -> IBig {
    let operands = [a, b].map(|it| Value::Integer(it.into()));
    match evaluate(Prim::Arithmetic(Arithmetic::Multiply), &operands) {
        Some(Value::Integer(product)) => product,
        other => panic!("{other:?} is no integer"),
    }
}

#[test]
fn the_facts_of_an_opaque_product_hold_of_the_true_one() {
    let mut sampler = Sampler::new();
    for (sort, greatest_denominator) in [(Sort::Int, 1_i128), (Sort::Real, 4)] {
        let mut has_refused = [false; 4];
        for _ in 0..500 {
            let [a, c] =
                [(); 2].map(|()| sampler.pick(&[0, 0, 0, 1 << 64, -(1 << 64)]) + sampler.draw(-4..5_i128));
            let [b, d] = [(); 2].map(|()| sampler.draw(1..=greatest_denominator));
            let left = RBig::from(a) / RBig::from(b);
            let right = RBig::from(c) / RBig::from(d);
            let product = RBig::from(multiply(a, c)) / RBig::from(multiply(b, d));

            let smt = &Terms::default();
            let mut model = Model::new(smt);
            let [x, y, right_one, wrong_one] = [left, right, product, RBig::from(sampler.draw(-2..3))]
                .map(|value| model.variable(sort, Meaning::Real(value)));
            for (position, fact) in products::facts(smt, x, y, right_one).into_iter().enumerate() {
                assert!(model.holds(fact), "fact {position} is false of {a}/{b} times {c}/{d}");
            }
            for (position, fact) in products::facts(smt, x, y, wrong_one).into_iter().enumerate() {
                has_refused[position] |= !model.holds(fact);
            }
        }
        assert_eq!(has_refused, [true; 4], "each fact rules out some wrong product of sort {sort:?}");
    }
}
