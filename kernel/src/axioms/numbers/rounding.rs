//! Rounding a real to binary64, described by what is true of it: it is monotone, leaves doubles and
//! integers up to 2^53 alone, and errs by at most half a unit in the last place.
//!
//! An infinity is the real ±2^1024, so that the order of numbers is the order of reals.

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use flang_solver::{Sort, Symbol, Term, Terms};
use rustc_hash::FxHashMap;

use super::Range;
use crate::axioms::scalars;

/// Monotonicity takes facts for each pair; past this many pairs the rest go without.
const MAX_PAIRS: usize = 700;
const MAX_MIRRORS: usize = 2;

/// A real that is a double or an infinity.
#[derive(Clone, Copy)]
struct Double {
    value: Term,
    range: Range,
}

pub struct Rounding<'t> {
    smt: &'t Terms,
    pub facts: Vec<Term>,
    round: Symbol,
    round_integer: Symbol,
    floor: Symbol,
    floors: FxHashMap<Term, Term>,
    doubles: Vec<Double>,
    /// Each exact result with its rounding.
    rounded: Vec<(Term, Double)>,
}

fn power_of_two(exponent: i32) -> RBig {
    let power = UBig::ONE << exponent.unsigned_abs() as usize;
    if exponent < 0 { RBig::from_parts(IBig::ONE, power) } else { power.into() }
}

impl<'t> Rounding<'t> {
    pub fn new(smt: &'t Terms) -> Self {
        Self {
            smt,
            facts: Vec::new(),
            round: smt.declare(vec![Sort::Real], Sort::Real),
            round_integer: smt.declare(vec![Sort::Int], Sort::Int),
            floor: smt.declare(vec![Sort::Real], Sort::Int),
            floors: FxHashMap::default(),
            doubles: vec![Double { value: smt.real(0), range: Range::point(0.0) }],
            rounded: Vec::new(),
        }
    }

    /// The real that stands for `value`; 0 for NaN.
    pub fn real(&self, value: f64) -> Term {
        let infinity = || if value > 0.0 { power_of_two(1024) } else { -power_of_two(1024) };
        let finite = || RBig::try_from(value).unwrap_or_default();
        self.smt.real(if value.is_infinite() { infinity() } else { finite() })
    }

    fn within(&self, value: Term, bound: Term) -> Term {
        self.smt.between(self.smt.negate(bound), value, bound)
    }

    pub fn is_infinite(&self, value: Term, range: Range) -> Term {
        let ends = [f64::INFINITY, f64::NEG_INFINITY].into_iter().filter(|end| range.contains(*end));
        self.smt.or(ends.map(|end| self.smt.equal(value, self.real(end))))
    }

    /// Declares that `value` is a double or an infinity in `range`.
    pub fn assume_double(&mut self, value: Term, range: Range) {
        if self.doubles.iter().any(|known| known.value == value) {
            return;
        }
        let finite =
            self.smt.between(self.real(range.low.max(f64::MIN)), value, self.real(range.high.min(f64::MAX)));
        self.facts.push(self.smt.or([finite, self.is_infinite(value, range)]));
        self.doubles.push(Double { value, range });
    }

    /// Declares that the double `old` is in `range`, and is from now on written as `new`.
    pub fn narrow(&mut self, old: Term, new: Term, range: Range) {
        self.facts.push(self.smt.between(self.real(range.low), new, self.real(range.high)));
        let known = self.doubles.iter_mut().chain(self.rounded.iter_mut().map(|(_, result)| result));
        known.filter(|double| double.value == old).for_each(|double| *double = Double { value: new, range });
    }

    /// The floor of a real, as an integer.
    pub fn floor(&mut self, value: Term) -> Term {
        let smt = self.smt;
        if let Some(constant) = smt.as_numeral(value) {
            return smt.int(constant.floor());
        }
        smt.as_integer(value).unwrap_or_else(|| {
            *self.floors.entry(value).or_insert_with(|| {
                let floor = smt.call(self.floor, vec![value]);
                self.facts.extend(scalars::of_floor(smt, value, floor));
                floor
            })
        })
    }

    pub fn is_integer(&mut self, value: Term) -> Term {
        self.smt.equal(value, self.smt.to_real(self.floor(value)))
    }

    /// Whether every integer near `value` is a double.
    pub fn is_small(&self, value: Term) -> Term {
        self.within(value, self.smt.real(power_of_two(53)))
    }

    /// Whether the magnitude of `value` is at least `least`, and not so large that it overflows.
    pub fn is_finite_from(&self, least: f64, value: Term) -> Term {
        self.smt.between(self.real(least), self.smt.abs(value), self.real(f64::MAX))
    }

    /// The rounding of `exact`, known to lie in `range`. Unless `may_underflow`, `exact` is a double
    /// whenever it is subnormal.
    pub fn round(&mut self, exact: Term, range: Range, may_underflow: bool) -> Term {
        let smt = self.smt;
        let result = match smt.as_integer(exact) {
            Some(_) if range.is_safe() => return exact,
            // An integer rounds to an integer: to itself within ±2^53, and never from outside to inside.
            Some(integer) => {
                let is_small = self.is_small(exact);
                let rounded = smt.call(self.round_integer, vec![integer]);
                let result = smt.to_real(smt.ite(is_small, integer, rounded));
                let edge = smt.real(power_of_two(53));
                self.keep_order(exact, result, edge);
                self.keep_order(exact, result, smt.negate(edge));
                result
            }
            None => smt.call(self.round, vec![exact]),
        };
        if self.rounded.iter().any(|(known, _)| *known == exact) {
            return result;
        }
        // The error is at most 2^-53 of the magnitude, plus half of the least subnormal.
        let magnitude = if range.low > 0.0 { exact } else { smt.abs(exact) };
        let mut error = smt.multiply(smt.real(power_of_two(-53)), magnitude);
        if may_underflow {
            error = smt.add(error, smt.real(power_of_two(-1075)));
        }
        let close = self.within(smt.subtract(result, exact), error);
        if range.is_finite() {
            self.facts.push(close);
        } else {
            // Just what is half a unit or more past the greatest double becomes infinite.
            let threshold = smt.real(power_of_two(1024) - power_of_two(970));
            let [up, down] = [f64::INFINITY, f64::NEG_INFINITY].map(|end| smt.equal(result, self.real(end)));
            self.facts.push(smt.equal(up, smt.at_most(threshold, exact)));
            self.facts.push(smt.equal(down, smt.at_most(exact, smt.negate(threshold))));
            self.facts.push(smt.or([up, down, close]));
        }
        self.assume_double(result, range);
        self.rounded.push((exact, Double { value: result, range }));
        result
    }

    /// Rounding does not carry a value past a double.
    pub fn keep_order(&mut self, exact: Term, result: Term, double: Term) {
        self.facts.extend(monotone(self.smt, (exact, result), (double, double)));
    }

    /// Rounding keeps the order among all that was rounded, and between that and each known double.
    pub fn into_facts(mut self) -> Vec<Term> {
        let smt = self.smt;
        let zero = self.doubles[0].value;
        let mut pairs = Vec::new();
        for (index, (exact, result)) in self.rounded.iter().enumerate() {
            let this = (*exact, result.value);
            self.facts.extend(monotone(smt, this, (zero, zero)));
            // An integer result is exact until it has passed every safe integer.
            let is_integer = smt.as_integer(*exact).is_some();
            let matters = |other: &Double| {
                other.value != result.value
                    && other.range.overlaps(result.range)
                    && !(is_integer && other.range.is_safe())
            };
            let doubles = self.doubles[1..].iter().filter(|it| matters(it));
            pairs.extend(doubles.map(|it| (this, (it.value, it.value))));
            let earlier = self.rounded[..index].iter().filter(|(_, other)| matters(other));
            pairs.extend(earlier.map(|(exact, other)| (this, (*exact, other.value))));
            // Rounding treats both signs alike.
            let mirrors = |other: &Double| {
                (other.range.low < 0.0 && result.range.high > 0.0)
                    || (other.range.high > 0.0 && result.range.low < 0.0)
            };
            let mirrored = self.rounded[..index].iter().filter(|(_, other)| mirrors(other));
            for (other, rounding) in mirrored.take(MAX_MIRRORS) {
                let [exact, value] = [*exact, result.value].map(|it| smt.negate(it));
                self.facts.push(smt.implies(smt.equal(exact, *other), smt.equal(value, rounding.value)));
            }
        }
        self.facts.extend(pairs.into_iter().take(MAX_PAIRS).flat_map(|(a, b)| monotone(smt, a, b)));
        self.facts
    }
}

/// Each pair is a real and its rounding.
fn monotone(smt: &Terms, a: (Term, Term), b: (Term, Term)) -> [Term; 2] {
    [(a, b), (b, a)].map(|(low, high)| smt.implies(smt.at_most(low.0, high.0), smt.at_most(low.1, high.1)))
}
