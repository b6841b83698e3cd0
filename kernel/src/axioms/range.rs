//! Bounds known without the solver. They decide where arithmetic is exact and cannot overflow.

use flang_lang::ir::MAX_SAFE_INTEGER;

/// Both ends are included and may be infinite. Rounding is monotone, so the rounded results at the
/// corners bound every rounded result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
}

impl Range {
    pub const ALL: Range = Range { low: f64::NEG_INFINITY, high: f64::INFINITY };
    pub const SAFE: Range = Range { low: -MAX_SAFE_INTEGER, high: MAX_SAFE_INTEGER };

    pub fn point(value: f64) -> Range {
        Range { low: value, high: value }
    }

    pub fn is_finite(self) -> bool {
        self.low.is_finite() && self.high.is_finite()
    }

    /// Then an integer result in this range was not rounded.
    pub fn is_safe(self) -> bool {
        Range::SAFE.low <= self.low && self.high <= Range::SAFE.high
    }

    pub fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn overlaps(self, other: Range) -> bool {
        self.low <= other.high && other.low <= self.high
    }

    pub fn hull(self, other: Range) -> Range {
        Range { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn negate(self) -> Range {
        Range { low: -self.high, high: -self.low }
    }

    pub fn add(self, other: Range) -> Range {
        self.corners(other, |a, b| a + b)
    }

    pub fn multiply(self, other: Range) -> Range {
        self.corners(other, |a, b| a * b)
    }

    pub fn divide(self, other: Range) -> Range {
        if other.contains(0.0) { Range::ALL } else { self.corners(other, |a, b| a / b) }
    }

    pub fn remainder(self, other: Range) -> Range {
        let reach = other.low.abs().max(other.high.abs());
        Range { low: self.low.clamp(-reach, 0.0), high: self.high.clamp(0.0, reach) }
    }

    pub fn floor(self) -> Range {
        Range { low: self.low.floor(), high: self.high.floor() }
    }

    /// Infinite operands have special cases that corners do not bound.
    fn corners(self, other: Range, op: fn(f64, f64) -> f64) -> Range {
        if !self.is_finite() || !other.is_finite() {
            return Range::ALL;
        }
        let first = Range::point(op(self.low, other.low));
        let others = [op(self.low, other.high), op(self.high, other.low), op(self.high, other.high)];
        others.into_iter().map(Range::point).fold(first, Range::hull)
    }
}
