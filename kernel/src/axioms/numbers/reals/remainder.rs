//! Remainders, which are never rounded.

use flang_solver::Term;

use super::{Number, Reals};
use crate::axioms::division;

impl Reals<'_> {
    /// The remainder is exact and has the dividend's sign. For a zero divisor we take its value as 0.
    pub(super) fn remainder(&mut self, a: &Number, b: &Number) -> Number {
        let smt = self.smt;
        let value = match (smt.as_integer(a.value), smt.as_integer(b.value)) {
            (Some(dividend), Some(divisor)) => {
                smt.to_real(division::remainder(smt, dividend, a.range, divisor))
            }
            _ => self.real_remainder(a, b),
        };
        let value = self.ite(self.zero(b), smt.real(0), value);
        let range = a.range.remainder(b.range);
        self.rounding.assume_double(value, range);
        self.signed(smt.or([a.nan, b.nan, self.infinite(a), self.zero(b)]), a.negative, value, range)
    }

    /// The dividend is a whole multiple of the divisor plus the remainder, which is smaller than the divisor and
    /// lies between 0 and the dividend. By a whole divisor it is whole just when the dividend is, and is then
    /// the remainder of the integers.
    fn real_remainder(&mut self, a: &Number, b: &Number) -> Term {
        let smt = self.smt;
        let zero = smt.real(0);
        let (x, y) = (a.value, b.value);
        let [quotient, rest] = [self.quotient, self.remainder].map(|it| smt.call(it, vec![x, y]));
        let [whole_a, whole_b, whole_rest] = [x, y, rest].map(|value| self.rounding.is_integer(value));
        let [floor_a, floor_b, floor_rest] = [x, y, rest].map(|value| self.rounding.floor(value));
        let facts = smt.and([
            smt.equal(x, smt.add(smt.multiply(smt.to_real(quotient), y), rest)),
            smt.less(smt.abs(rest), smt.abs(y)),
            smt.ite(smt.less(x, zero), smt.between(x, rest, zero), smt.between(zero, rest, x)),
            smt.implies(whole_b, smt.equal(whole_a, whole_rest)),
            smt.implies(
                smt.and([whole_a, whole_b]),
                smt.equal(floor_rest, smt.truncated_remainder(floor_a, floor_b)),
            ),
        ]);
        self.assume(smt.or([self.zero(b), facts]));
        rest
    }
}
