//! What is said of a result that may have been rounded.

use flang_lang::ir::Arithmetic;
use flang_solver::Term;

use super::{Integers, Number};
use crate::axioms::numbers::NumberEncoder;

impl Integers<'_> {
    /// A result of which we say only when it is NaN, its sign, and that integers give integers.
    pub(super) fn rounded(&mut self, op: Arithmetic, a: &Number, b: &Number) -> Number {
        let smt = self.smt;
        let sort = self.stored_sort;
        let zero = self.smt.int(0);
        let symbol = *self.inexact.entry(op).or_insert_with(|| smt.declare(vec![sort; 2], sort));
        let operands = vec![self.store(a), self.store(b)];
        let result = self.load(smt.call(symbol, operands));

        let [a_zero, b_zero, is_zero] = [a, b, &result].map(|number| self.is_zero(number));
        let [a_infinite, b_infinite] = [a, b].map(|number| self.is_infinite(number));
        let both_infinite = smt.and([a_infinite, b_infinite]);
        let signs_differ = self.signs_differ(a, b);
        let zero_is_negative = |is: Term| smt.implies(is_zero, smt.equal(result.negative, is));
        let has_product_sign = || smt.equal(result.negative, signs_differ);
        let (undefined, sign) = match op {
            Arithmetic::Add => {
                (smt.and([both_infinite, signs_differ]), zero_is_negative(smt.and([a.negative, b.negative])))
            }
            Arithmetic::Subtract => (
                smt.and([both_infinite, smt.not(signs_differ)]),
                zero_is_negative(smt.and([a.negative, signs_differ])),
            ),
            Arithmetic::Multiply => (
                smt.or([smt.and([a_infinite, b_zero]), smt.and([a_zero, b_infinite])]),
                smt.and([has_product_sign(), smt.implies(smt.or([a_zero, b_zero]), is_zero)]),
            ),
            Arithmetic::Divide => (
                smt.or([both_infinite, smt.and([a_zero, b_zero])]),
                smt.and([has_product_sign(), smt.implies(a_zero, is_zero)]),
            ),
            Arithmetic::Remainder => (smt.or([a_infinite, b_zero]), smt.equal(result.negative, a.negative)),
        };
        self.facts.push(smt.equal(result.nan, smt.or([a.nan, b.nan, undefined])));
        self.facts.push(smt.or([result.nan, sign]));
        if op != Arithmetic::Divide {
            let [a, b, result] = [a, b, &result].map(|number| smt.equal(number.rank, zero));
            self.facts.push(smt.implies(smt.and([a, b]), result));
        }
        result
    }

    /// Rounding does not carry a sum past a small integer.
    pub(super) fn bound_sum(&mut self, op: Arithmetic, a: &Number, b: &Number, result: &Number) {
        let smt = self.smt;
        let edge = self.power_of_two(53);
        let ceiling =
            |it: &Number| smt.ite(smt.equal(it.rank, smt.int(0)), it.floor, smt.add(it.floor, smt.int(1)));
        let (low, high) = match op {
            Arithmetic::Add => (smt.add(a.floor, b.floor), smt.add(ceiling(a), ceiling(b))),
            _ => (smt.subtract(a.floor, ceiling(b)), smt.subtract(ceiling(a), b.floor)),
        };
        let is_small = |integer| smt.between(smt.negate(edge), integer, edge);
        self.facts.push(smt.implies(is_small(low), smt.at_most(low, result.floor)));
        self.facts.push(smt.implies(is_small(high), smt.at_most(ceiling(result), high)));
    }
}
