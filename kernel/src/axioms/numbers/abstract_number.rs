//! What is known of a number without the solver.

use flang_lang::ir::{Arithmetic, NumberKind};

use super::Range;

/// Every integer up to this magnitude is a double.
const EXACT_LIMIT: f64 = 9_007_199_254_740_992.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AbstractNumber {
    /// Holds the number unless that is NaN.
    pub range: Range,
    pub may_be_nan: bool,
    /// Whether it may be finite and no integer.
    pub may_be_fraction: bool,
}

impl AbstractNumber {
    pub const ANY: Self = Self { range: Range::ALL, may_be_nan: true, may_be_fraction: true };

    pub fn whole(range: Range) -> Self {
        Self { range, may_be_nan: false, may_be_fraction: false }
    }

    pub fn between(low: f64, high: f64) -> Self {
        Self { range: Range { low, high }, may_be_nan: false, may_be_fraction: true }
    }

    pub fn of_constant(value: f64) -> Self {
        let range = Range::point(if value.is_nan() { 0.0 } else { value });
        Self { range, may_be_nan: value.is_nan(), may_be_fraction: value.fract().abs() > 0.0 }
    }

    pub fn of_kind(kind: NumberKind) -> Self {
        let bounded = |(low, high)| Self { may_be_fraction: !kind.is_integral(), ..Self::between(low, high) };
        kind.bounds().map_or(Self::ANY, bounded)
    }

    /// A finite range alone does not rule out NaN.
    pub fn is_finite(self) -> bool {
        !self.may_be_nan && self.range.is_finite()
    }

    /// Whether it is surely a finite integer.
    pub fn is_whole(self) -> bool {
        self.is_finite() && !self.may_be_fraction
    }

    pub fn either(self, other: Self) -> Self {
        Self {
            range: self.range.hull(other.range),
            may_be_nan: self.may_be_nan || other.may_be_nan,
            may_be_fraction: self.may_be_fraction || other.may_be_fraction,
        }
    }

    /// A contradiction is left for the solver to find, so that no range is empty.
    pub fn both(self, other: Self) -> Self {
        let may_be_fraction = self.may_be_fraction && other.may_be_fraction;
        let (low, high) = (self.range.low.max(other.range.low), self.range.high.min(other.range.high));
        let range =
            if may_be_fraction { Range { low, high } } else { Range { low: low.ceil(), high: high.floor() } };
        let both = Self { range, may_be_nan: self.may_be_nan && other.may_be_nan, may_be_fraction };
        if range.low <= range.high { both } else { self }
    }

    pub fn floor(self) -> Self {
        Self { range: self.range.floor(), may_be_fraction: false, ..self }
    }

    pub fn arithmetic(self, op: Arithmetic, other: Self) -> Self {
        let a = self.range;
        let b = if op == Arithmetic::Subtract { other.range.negate() } else { other.range };
        let may_be_fraction = op == Arithmetic::Divide || self.may_be_fraction || other.may_be_fraction;
        let or = |value: f64, otherwise| if value.is_nan() { otherwise } else { value };
        let corners = |op: &dyn Fn(f64, f64) -> Range| {
            op(a.low, b.low).hull(op(a.low, b.high)).hull(op(a.high, b.low)).hull(op(a.high, b.high))
        };
        let (range, is_undefined) = match op {
            Arithmetic::Add | Arithmetic::Subtract => (
                Range { low: or(a.low + b.low, f64::NEG_INFINITY), high: or(a.high + b.high, f64::INFINITY) },
                [(a, b), (b, a)].iter().any(|(x, y)| x.high == f64::INFINITY && y.low == f64::NEG_INFINITY),
            ),
            // Beside the corner of zero and infinity, the products are zero or those of other corners.
            Arithmetic::Multiply => (
                corners(&|a, b| Range::point(or(a * b, 0.0))),
                (!a.is_finite() && b.contains(0.0)) || (!b.is_finite() && a.contains(0.0)),
            ),
            Arithmetic::Divide => (
                corners(&|x, y| {
                    if b.contains(0.0) || (x / y).is_nan() { Range::ALL } else { Range::point(x / y) }
                }),
                (!a.is_finite() && !b.is_finite()) || (a.contains(0.0) && b.contains(0.0)),
            ),
            Arithmetic::Remainder => {
                let reach = b.low.abs().max(b.high.abs());
                let reach = if may_be_fraction { reach } else { (reach - 1.0).max(0.0) };
                (a.remainder(Range::point(reach)), !a.is_finite() || b.contains(0.0))
            }
        };
        Self { range, may_be_nan: self.may_be_nan || other.may_be_nan || is_undefined, may_be_fraction }
    }

    /// Whether both are integers, and the integer result of `op` is too small to be rounded.
    pub fn stays_exact(self, op: Arithmetic, other: Self) -> bool {
        let ends = |it: Self| [it.range.low, it.range.high];
        let is_small = |it: Self| it.is_whole() && ends(it).iter().all(|end| end.abs() <= EXACT_LIMIT);
        let result = |a: i128, b: i128| match op {
            Arithmetic::Add => a + b,
            Arithmetic::Subtract => a - b,
            Arithmetic::Multiply => a * b,
            Arithmetic::Divide | Arithmetic::Remainder => a,
        };
        let fits = |a: f64, b: f64| result(a as i128, b as i128).abs() <= EXACT_LIMIT as i128;
        is_small(self)
            && is_small(other)
            && ends(self).iter().all(|a| ends(other).iter().all(|b| fits(*a, *b)))
    }

    /// For an unbounded integer, of whose bounds only the safe ones were not rounded.
    pub fn loosened(self) -> Self {
        let Range { low, high } = self.range;
        let safe = Range::SAFE;
        Self::whole(Range {
            low: if low < safe.low { f64::NEG_INFINITY } else { low.min(safe.high) },
            high: if high > safe.high { f64::INFINITY } else { high.max(safe.low) },
        })
    }

    #[cfg(test)]
    pub fn admits(self, value: f64) -> bool {
        match value.is_nan() {
            true => self.may_be_nan,
            false => self.range.contains(value) && (self.may_be_fraction || value.floor() == value),
        }
    }
}
