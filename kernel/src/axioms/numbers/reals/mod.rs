//! Numbers as reals: exact integers where they can be, and rounded reals elsewhere.

mod remainder;

use flang_lang::ir::{Arithmetic, NumberKind};
use flang_solver::{Datum, Op, Sort, Term, Terms};

use super::fraction_bits::{FractionBits, as_power_of_two};
use super::rounding::Rounding;
use super::{AbstractNumber, NumberEncoder, Range};

#[derive(Clone)]
pub struct Number {
    nan: Term,
    /// The sign bit, which tells −0 from 0. Meaningless for NaN.
    negative: Term,
    /// A double or an infinity in `range`, even where `nan` makes it meaningless.
    value: Term,
    range: Range,
    fraction_bits: FractionBits,
    /// The stored form that it was loaded from.
    stored: Option<Term>,
}

pub struct Reals<'t> {
    smt: &'t Terms,
    rounding: Rounding<'t>,
    /// Whether to say which results are integers. It costs an integer variable for each.
    tracks_integers: bool,
    stored_sort: Option<Sort>,
    quotient: flang_solver::Symbol,
    remainder: flang_solver::Symbol,
}

/// The double nearest to a model's NaN flag, sign and value.
pub fn read(parts: &[Datum]) -> f64 {
    let magnitude = parts.get(2).and_then(Datum::rational).map_or(0.0, |value| value.to_f64().value());
    match parts {
        [Datum::Bool(true), ..] => f64::NAN,
        [_, Datum::Bool(true), ..] if magnitude == 0.0 => -0.0,
        _ => magnitude,
    }
}

impl<'t> Reals<'t> {
    pub fn new(smt: &'t Terms, tracks_integers: bool) -> Self {
        Self {
            smt,
            rounding: Rounding::new(smt),
            tracks_integers,
            stored_sort: None,
            quotient: smt.declare(vec![Sort::Real; 2], Sort::Int),
            remainder: smt.declare(vec![Sort::Real; 2], Sort::Real),
        }
    }

    fn assume(&mut self, fact: Term) {
        self.rounding.facts.push(fact);
    }

    /// A number whose sign is `negative_zero` if its value is zero.
    fn signed(&self, nan: Term, negative_zero: Term, value: Term, range: Range) -> Number {
        let smt = self.smt;
        let below = if range.low < 0.0 { smt.less(value, smt.real(0)) } else { smt.bool(false) };
        let negative = smt.or([below, smt.and([negative_zero, self.is_zero(value, range)])]);
        let fraction_bits =
            if smt.as_integer(value).is_some() { FractionBits::WHOLE } else { FractionBits::UNKNOWN };
        Number { nan, negative, value, range, fraction_bits, stored: None }
    }

    fn is_zero(&self, value: Term, range: Range) -> Term {
        if range.contains(0.0) { self.smt.equal(value, self.smt.real(0)) } else { self.smt.bool(false) }
    }

    fn zero(&self, number: &Number) -> Term {
        self.is_zero(number.value, number.range)
    }

    fn infinite(&self, number: &Number) -> Term {
        self.rounding.is_infinite(number.value, number.range)
    }

    fn infinity(&self, negative: Term) -> Term {
        self.smt.ite(negative, self.rounding.real(f64::NEG_INFINITY), self.rounding.real(f64::INFINITY))
    }

    /// A conditional that stays an integer if both branches are.
    fn ite(&self, condition: Term, then: Term, otherwise: Term) -> Term {
        match (self.smt.as_integer(then), self.smt.as_integer(otherwise)) {
            (Some(then), Some(otherwise)) => self.smt.to_real(self.smt.ite(condition, then, otherwise)),
            _ => self.smt.ite(condition, then, otherwise),
        }
    }

    fn signs_differ(&self, a: &Number, b: &Number) -> Term {
        self.smt.not(self.smt.equal(a.negative, b.negative))
    }

    /// A result with few fraction bits is not rounded while it is small enough for them to fit.
    fn round(&mut self, exact: Term, range: Range, fraction_bits: FractionBits, may_underflow: bool) -> Term {
        let smt = self.smt;
        let limit = fraction_bits.exact_limit();
        if limit.is_some_and(|limit| -limit < range.low && range.high < limit) {
            self.rounding.assume_double(exact, range);
            return exact;
        }
        let result = self.rounding.round(exact, range, may_underflow && limit.is_none());
        if let Some(limit) = limit.filter(|_| smt.as_integer(exact).is_none()) {
            let is_small = smt.between(self.rounding.real(-limit), exact, self.rounding.real(limit));
            self.assume(smt.implies(is_small, smt.equal(result, exact)));
        }
        if self.tracks_integers && smt.as_integer(exact).is_none() {
            // Within ±2^53, a result stays between the integers around it, and an integer stays as it is.
            // Further out, every double is an integer.
            let below = smt.to_real(self.rounding.floor(exact));
            let small = self.rounding.is_small(exact);
            let integer = self.rounding.is_integer(exact);
            let stays_integer = self.rounding.is_integer(result);
            self.assume(smt.implies(small, smt.between(below, result, smt.add(below, smt.real(1)))));
            self.assume(smt.implies(smt.and([small, integer]), smt.equal(result, exact)));
            self.assume(smt.implies(smt.or([integer, smt.not(small)]), stays_integer));
        }
        result
    }

    /// Says that `op` of two integers is an integer, which the solver would not see through reals.
    fn keep_integers(&mut self, a: &Number, b: &Number, op: fn(&Terms, Term, Term) -> Term) -> Term {
        let smt = self.smt;
        let exact = op(smt, a.value, b.value);
        if self.tracks_integers && smt.as_integer(exact).is_none() {
            let both = smt.and([a, b].map(|operand| self.rounding.is_integer(operand.value)));
            let integer = op(smt, self.rounding.floor(a.value), self.rounding.floor(b.value));
            let floor = self.rounding.floor(exact);
            let is_that = smt.and([smt.equal(floor, integer), smt.equal(exact, smt.to_real(floor))]);
            self.assume(smt.implies(both, is_that));
        }
        exact
    }

    /// A sum is NaN if an operand is, or if opposite infinities meet. Otherwise it is an infinite operand, or
    /// the rounded sum. It is −0 only if both operands are negative.
    fn add(&mut self, a: &Number, b: &Number) -> Number {
        let smt = self.smt;
        let range = a.range.add(b.range);
        let exact = self.keep_integers(a, b, Terms::add);
        let fraction_bits = a.fraction_bits.finer(b.fraction_bits);
        // Nothing is rounded when one operand is zero, as in the usual way to negate.
        let rounded = if [a, b].iter().any(|it| it.range == Range::point(0.0)) {
            self.rounding.assume_double(exact, range);
            exact
        } else {
            self.round(exact, range, fraction_bits, false)
        };
        if rounded != exact {
            self.bound_sum(a, b, exact, rounded);
        }
        let nan =
            smt.or([a.nan, b.nan, smt.and([self.infinite(a), self.infinite(b), self.signs_differ(a, b)])]);
        let value = self.ite(self.infinite(a), a.value, self.ite(self.infinite(b), b.value, rounded));
        Number { fraction_bits, ..self.signed(nan, smt.and([a.negative, b.negative]), value, range) }
    }

    /// A product is NaN if an operand is, or if an infinity meets a zero. Otherwise it is infinite if an operand
    /// is, or the rounded product. It is negative just when the signs differ.
    fn multiply(&mut self, a: &Number, b: &Number) -> Number {
        let smt = self.smt;
        let range = a.range.multiply(b.range);
        let exact = self.keep_integers(a, b, Terms::multiply);
        let has_integer_factor = smt.as_integer(a.value).or(smt.as_integer(b.value)).is_some();
        let fraction_bits = a.fraction_bits.times(b.fraction_bits);
        let rounded = self.round(exact, range, fraction_bits, !has_integer_factor);
        self.scale_exactly(as_power_of_two(a.range).or(as_power_of_two(b.range)), exact, rounded);
        let undefined = [(a, b), (b, a)].map(|(one, other)| smt.and([self.infinite(one), self.zero(other)]));
        let negative = self.signs_differ(a, b);
        let value = self.ite(smt.or([self.infinite(a), self.infinite(b)]), self.infinity(negative), rounded);
        let nan = smt.or([a.nan, b.nan].into_iter().chain(undefined));
        Number { fraction_bits, ..self.signed(nan, negative, value, range) }
    }

    /// A quotient is NaN if an operand is, or if both are zero or both infinite. Otherwise it is infinite for an
    /// infinite dividend or a zero divisor, zero for an infinite divisor, or the rounded quotient. It is negative
    /// just when the signs differ.
    fn divide(&mut self, a: &Number, b: &Number) -> Number {
        let smt = self.smt;
        let exact = match smt.as_numeral(b.value) {
            Some(divisor) if divisor.is_zero() => b.value,
            Some(divisor) => smt.multiply(a.value, smt.real(dashu_ratio::RBig::ONE / divisor)),
            None => smt.apply(Op::Divide, &[a.value, b.value]),
        };
        let range = a.range.divide(b.range);
        let factor = as_power_of_two(b.range).map(f64::recip);
        let fraction_bits = a.fraction_bits.times(factor.map_or(FractionBits::UNKNOWN, FractionBits::of));
        let rounded =
            self.round(exact, range, fraction_bits, smt.as_integer(a.value).is_none() || !b.range.is_safe());
        self.scale_exactly(factor, exact, rounded);
        let undefined =
            [smt.and([self.infinite(a), self.infinite(b)]), smt.and([self.zero(a), self.zero(b)])];
        let negative = self.signs_differ(a, b);
        let finite = self.ite(self.infinite(b), smt.real(0), rounded);
        let value = self.ite(smt.or([self.infinite(a), self.zero(b)]), self.infinity(negative), finite);
        let nan = smt.or([a.nan, b.nan].into_iter().chain(undefined));
        Number { fraction_bits, ..self.signed(nan, negative, value, range) }
    }

    fn bound_sum(&mut self, a: &Number, b: &Number, exact: Term, rounded: Term) {
        let smt = self.smt;
        let twice = |number: &Number| smt.add(number.value, number.value);
        // Twice a double is a double, which keeps a mean between its ends.
        if a.range.overlaps(b.range) && [a, b].iter().all(|it| smt.as_numeral(it.value).is_none()) {
            for operand in [a, b].into_iter().filter(|it| it.range.add(it.range).is_finite()) {
                self.rounding.keep_order(exact, rounded, twice(operand));
            }
        }
        // Sterbenz's lemma: the difference of two doubles within a factor of two is a double.
        for (above, below) in [(a, b), (b, a)] {
            if above.range.high > 0.0 && below.range.low < 0.0 && smt.as_integer(exact).is_none() {
                let close = [
                    smt.at_most(smt.negate(below.value), twice(above)),
                    smt.at_most(above.value, smt.negate(twice(below))),
                    smt.less(smt.real(0), above.value),
                    smt.not(smt.or([self.infinite(a), self.infinite(b)])),
                ];
                self.assume(smt.implies(smt.and(close), smt.equal(rounded, exact)));
            }
        }
    }

    /// Multiplying by a power of two changes only the exponent, and loses no digit on the way up.
    fn scale_exactly(&mut self, factor: Option<f64>, exact: Term, rounded: Term) {
        let Some(factor) = factor else { return };
        let least = if factor.abs() >= 1.0 { 0.0 } else { f64::MIN_POSITIVE };
        let is_in_range = self.rounding.is_finite_from(least, exact);
        self.assume(self.smt.implies(is_in_range, self.smt.equal(rounded, exact)));
    }

    fn ordered(&self, a: &Number, b: &Number, holds: Term) -> Term {
        self.smt.and([self.smt.not(a.nan), self.smt.not(b.nan), holds])
    }
}

impl NumberEncoder for Reals<'_> {
    type Number = Number;

    fn stored_sort(&mut self) -> Sort {
        *self.stored_sort.get_or_insert_with(|| {
            let sort = self.smt.declare_sort();
            self.smt.define_datatype(sort, vec![vec![Sort::Bool, Sort::Bool, Sort::Real]]);
            sort
        })
    }

    /// NaN is stored as a positive zero with the flag set, so that all NaNs are equal.
    fn store(&mut self, number: &Number) -> Term {
        let smt = self.smt;
        let sort = self.stored_sort();
        let negative = smt.and([smt.not(number.nan), number.negative]);
        let fields = vec![number.nan, negative, smt.ite(number.nan, smt.real(0), number.value)];
        number.stored.unwrap_or_else(|| smt.construct(sort, 0, fields))
    }

    /// A stored NaN is a positive zero, and the sign of any other number but zero is that of its value.
    fn load(&mut self, stored: Term) -> Number {
        let smt = self.smt;
        let [nan, negative, value] = [0, 1, 2].map(|field| smt.select(0, field, stored));
        let is_zero = smt.equal(value, smt.real(0));
        self.rounding.assume_double(value, Range::ALL);
        self.assume(smt.implies(nan, smt.and([is_zero, smt.not(negative)])));
        self.assume(smt.or([is_zero, smt.equal(negative, smt.less(value, smt.real(0)))]));
        let fraction_bits = FractionBits::UNKNOWN;
        Number { nan, negative, value, range: Range::ALL, fraction_bits, stored: Some(stored) }
    }

    fn probes(&self, number: &Number) -> Vec<Term> {
        vec![number.nan, number.negative, number.value]
    }

    fn constant(&mut self, constant: f64) -> Number {
        let smt = self.smt;
        let value = self.rounding.real(constant);
        let range = Range::point(if constant.is_nan() { 0.0 } else { constant });
        self.rounding.assume_double(value, range);
        let nan = smt.bool(constant.is_nan());
        let negative = smt.bool(constant.is_sign_negative());
        Number { nan, negative, value, range, fraction_bits: FractionBits::of(constant), stored: None }
    }

    fn variable(&mut self, kind: NumberKind) -> Number {
        let smt = self.smt;
        let (nan, range) = match kind.bounds() {
            Some((low, high)) => (smt.bool(false), Range { low, high }),
            None => (smt.fresh(Sort::Bool), Range::ALL),
        };
        let value =
            if kind.is_integral() { smt.to_real(smt.fresh(Sort::Int)) } else { smt.fresh(Sort::Real) };
        self.rounding.assume_double(value, range);
        self.signed(nan, smt.fresh(Sort::Bool), value, range)
    }

    fn narrow(&mut self, number: Number, abstraction: AbstractNumber) -> Number {
        let smt = self.smt;
        if abstraction.may_be_nan || smt.as_numeral(number.value).is_some() {
            return number;
        }
        let range = AbstractNumber::between(number.range.low, number.range.high).both(abstraction).range;
        let (value, fraction_bits) = match abstraction.may_be_fraction {
            true => (number.value, number.fraction_bits),
            false => (smt.to_real(self.rounding.floor(number.value)), FractionBits::WHOLE),
        };
        self.assume(smt.and([smt.not(number.nan), smt.equal(value, number.value)]));
        if range != number.range || value != number.value {
            self.rounding.narrow(number.value, value, range);
        }
        Number { nan: smt.bool(false), value, range, fraction_bits, ..number }
    }

    fn choose(&mut self, condition: Term, then: &Number, otherwise: &Number) -> Number {
        Number {
            nan: self.smt.ite(condition, then.nan, otherwise.nan),
            negative: self.smt.ite(condition, then.negative, otherwise.negative),
            value: self.ite(condition, then.value, otherwise.value),
            range: then.range.hull(otherwise.range),
            fraction_bits: then.fraction_bits.finer(otherwise.fraction_bits),
            stored: None,
        }
    }

    fn arithmetic(&mut self, op: Arithmetic, a: &Number, b: &Number) -> Number {
        match op {
            Arithmetic::Add => self.add(a, b),
            Arithmetic::Subtract => {
                let negative = self.smt.not(b.negative);
                let value = self.smt.negate(b.value);
                self.add(a, &Number { negative, value, range: b.range.negate(), stored: None, ..*b })
            }
            Arithmetic::Multiply => self.multiply(a, b),
            Arithmetic::Divide => self.divide(a, b),
            Arithmetic::Remainder => self.remainder(a, b),
        }
    }

    fn floor(&mut self, number: &Number) -> Number {
        let value = self.smt.to_real(self.rounding.floor(number.value));
        let range = number.range.floor();
        self.rounding.assume_double(value, range);
        Number { value, range, fraction_bits: FractionBits::WHOLE, stored: None, ..*number }
    }

    fn of_integer(&mut self, integer: Term) -> Number {
        let smt = self.smt;
        let value = self.smt.to_real(integer);
        self.rounding.assume_double(value, Range::SAFE);
        self.signed(smt.bool(false), smt.bool(false), value, Range::SAFE)
    }

    fn integer_of(&mut self, number: &Number) -> Term {
        self.rounding.floor(number.value)
    }

    fn same(&mut self, a: &Number, b: &Number) -> Term {
        let smt = self.smt;
        let alike = smt.and([smt.equal(a.value, b.value), smt.equal(a.negative, b.negative)]);
        smt.or([smt.and([a.nan, b.nan]), self.ordered(a, b, alike)])
    }

    fn less(&mut self, a: &Number, b: &Number) -> Term {
        self.ordered(a, b, self.smt.less(a.value, b.value))
    }

    fn at_most(&mut self, a: &Number, b: &Number) -> Term {
        let smt = self.smt;
        // Z3 would look for the case of equal integers by branching on one value after another.
        if [a, b].iter().all(|it| smt.as_integer(it.value).is_some() && smt.as_numeral(it.value).is_none()) {
            let (x, y) = (a.value, b.value);
            self.assume(smt.or([smt.less(x, y), smt.equal(x, y), smt.less(y, x)]));
        }
        self.ordered(a, b, smt.at_most(a.value, b.value))
    }

    fn is_whole(&mut self, number: &Number) -> Term {
        let integer = self.rounding.is_integer(number.value);
        self.smt.and([self.smt.not(number.nan), self.smt.not(self.infinite(number)), integer])
    }

    fn into_facts(self) -> Vec<Term> {
        self.rounding.into_facts()
    }
}
