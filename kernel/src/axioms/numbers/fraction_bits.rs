//! Halves, quarters and the like, on which arithmetic is as exact as on integers.

use super::Range;

const MAX_BITS: i32 = 30;

/// How many binary digits a number can have after the point, if that is known. Rounding keeps it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FractionBits(Option<i32>);

impl FractionBits {
    pub const WHOLE: FractionBits = FractionBits(Some(0));
    pub const UNKNOWN: FractionBits = FractionBits(None);

    pub fn of(value: f64) -> FractionBits {
        FractionBits((0..=MAX_BITS).find(|bits| (value * power_of_two(*bits)).fract() == 0.0))
    }

    /// Of a sum, or of either number.
    pub fn finer(self, other: FractionBits) -> FractionBits {
        FractionBits(self.0.zip(other.0).map(|(a, b)| a.max(b)))
    }

    pub fn times(self, other: FractionBits) -> FractionBits {
        FractionBits(self.0.zip(other.0).map(|(a, b)| a + b).filter(|bits| *bits <= MAX_BITS))
    }

    /// Up to this magnitude, every real with no more fraction bits than these is a double.
    pub fn exact_limit(self) -> Option<f64> {
        self.0.map(|bits| power_of_two(53 - bits))
    }
}

fn power_of_two(exponent: i32) -> f64 {
    (1_u64 << exponent) as f64
}

/// The one value in `range`, if it is a power of two of either sign whose reciprocal is a double too.
pub fn as_power_of_two(range: Range) -> Option<f64> {
    let is_power = range.low == range.high && range.low.is_normal() && range.low.to_bits() << 12 == 0;
    is_power.then_some(range.low)
}
