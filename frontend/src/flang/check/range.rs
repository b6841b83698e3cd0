//! What the checker knows of a binary64: interval arithmetic, scales and narrowing.

use flang_lang::ir::{Arithmetic, Comparison, MAX_SAFE_INTEGER, NumberKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Range {
    Any,
    Weight,
    Whole(Interval),
}

/// Whole numbers between finite bounds. `high` passes 2^53 − 1 only if `low` is not negative.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    low: f64,
    high: f64,
    /// The values count units of 10^−scale.
    scale: u8,
    /// Only then does `н не равен 0` rule out both zeros.
    never_negative_zero: bool,
}

/// Whether a value may flow into a declared position. The worse comes later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Yes,
    /// Intervals cannot show it, though it may be so.
    Unproved,
    WrongScale,
}

impl Interval {
    fn is_point(self) -> bool {
        self.low == self.high
    }

    fn lacks_negative_zero(self) -> bool {
        self.never_negative_zero || self.low > 0.0
    }

    /// A single point, such as a literal, goes with any scale.
    fn common_scale(self, other: Self) -> u8 {
        match (self.is_point(), other.is_point()) {
            (true, true) => self.scale.max(other.scale),
            (true, false) => other.scale,
            (false, true) => self.scale,
            (false, false) if self.scale == other.scale => self.scale,
            (false, false) => 0,
        }
    }

    fn into_range(self) -> Range {
        let ceiling = if self.low >= 0.0 { f64::MAX } else { MAX_SAFE_INTEGER };
        if self.low >= -MAX_SAFE_INTEGER && self.high <= ceiling { Range::Whole(self) } else { Range::Any }
    }
}

impl Range {
    pub const LENGTH: Self = Self::counting_to(MAX_SAFE_INTEGER);
    pub const CHARACTER_CODE: Self = Self::counting_to(char::MAX as u32 as f64);

    const fn counting_to(high: f64) -> Self {
        Self::Whole(Interval { low: 0.0, high, scale: 0, never_negative_zero: true })
    }

    pub fn of_kind(kind: NumberKind) -> Self {
        let scale = match kind {
            NumberKind::Weight => return Self::Weight,
            NumberKind::Hundredths => 2,
            NumberKind::Thousandths => 3,
            NumberKind::Any | NumberKind::Integer | NumberKind::Nat => 0,
        };
        let whole = |(low, high)| Self::Whole(Interval { low, high, scale, never_negative_zero: false });
        kind.bounds().map_or(Self::Any, whole)
    }

    pub fn of_literal(number: f64) -> Self {
        if !NumberKind::Integer.admits(number) {
            return Self::Any;
        }
        let never_negative_zero = number != 0.0 || number.is_sign_positive();
        Self::Whole(Interval { low: number, high: number, scale: 0, never_negative_zero })
    }

    /// The tightest kind that has a name.
    pub fn kind(self) -> NumberKind {
        match self {
            Self::Any => NumberKind::Any,
            Self::Weight => NumberKind::Weight,
            Self::Whole(Interval { high, .. }) if high > MAX_SAFE_INTEGER => NumberKind::Weight,
            Self::Whole(Interval { low, .. }) if low < 0.0 => NumberKind::Integer,
            Self::Whole(Interval { scale: 2, .. }) => NumberKind::Hundredths,
            Self::Whole(Interval { scale: 3, .. }) => NumberKind::Thousandths,
            Self::Whole(_) => NumberKind::Nat,
        }
    }

    pub fn is_scaled(self) -> bool {
        matches!(self, Self::Whole(interval) if interval.scale != 0)
    }

    pub fn is_safe_integer(self) -> bool {
        self.kind().is_integral()
    }

    fn is_weight(self) -> bool {
        match self {
            Self::Any => false,
            Self::Weight => true,
            Self::Whole(interval) => interval.low >= 0.0,
        }
    }

    /// The range of a variable that will hold other values too.
    pub fn widened(self) -> Self {
        if self == Self::Weight { self } else { Self::Any }
    }

    /// The range of its kind.
    pub fn named(self) -> Self {
        Self::of_kind(self.kind())
    }

    /// What two named ranges share.
    pub fn meet(self, other: Self) -> Self {
        let within = [(self, other), (other, self)].into_iter().find(|(a, b)| a.fit(*b, true) == Fit::Yes);
        within.map_or(Self::of_kind(NumberKind::Nat), |(narrower, _)| narrower)
    }

    pub fn hull(self, other: Self) -> Self {
        match (self, other) {
            (Self::Whole(a), Self::Whole(b)) => Interval {
                low: a.low.min(b.low),
                high: a.high.max(b.high),
                scale: a.common_scale(b),
                never_negative_zero: a.never_negative_zero && b.never_negative_zero,
            }
            .into_range(),
            _ if self.is_weight() && other.is_weight() => Self::Weight,
            _ => Self::Any,
        }
    }

    pub fn apply(self, operation: Arithmetic, other: Self) -> Self {
        use Arithmetic::{Add, Divide, Multiply, Remainder, Subtract};
        let both_weights = self.is_weight() && other.is_weight();
        let (low, high, scale, never_negative_zero) = match (operation, self, other) {
            (Add, Self::Whole(a), Self::Whole(b)) => {
                let never_negative_zero = a.never_negative_zero || b.never_negative_zero;
                (a.low + b.low, a.high + b.high, a.common_scale(b), never_negative_zero)
            }
            (Subtract, Self::Whole(a), Self::Whole(b)) => {
                (a.low - b.high, a.high - b.low, a.common_scale(b), a.never_negative_zero)
            }
            (Multiply, Self::Whole(a), Self::Whole(b)) => {
                let corners = [a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high];
                let low = corners.into_iter().fold(f64::INFINITY, f64::min);
                let high = corners.into_iter().fold(f64::NEG_INFINITY, f64::max);
                (low, high, a.scale.saturating_add(b.scale), false)
            }
            (Remainder, Self::Whole(a), Self::Whole(b)) if a.low >= 0.0 && b.low > 0.0 => {
                (0.0, b.high - 1.0, a.scale, a.never_negative_zero)
            }
            (Add, ..) if both_weights => return Self::Weight,
            // A divisor of −0 gives −∞.
            (Divide, Self::Whole(a), Self::Whole(b))
                if both_weights && a.low > 0.0 && b.lacks_negative_zero() =>
            {
                return Self::Weight;
            }
            _ => return Self::Any,
        };
        Interval { low, high, scale, never_negative_zero }.into_range()
    }

    /// The range of a value known to compare so with `bound`. One that nothing is in is left alone.
    pub fn narrowed(self, comparison: Comparison, bound: f64) -> Self {
        let Self::Whole(mut interval) = self else { return self };
        match comparison {
            Comparison::Less => interval.high = interval.high.min(bound.ceil() - 1.0),
            Comparison::AtMost => interval.high = interval.high.min(bound.floor()),
            Comparison::Greater => interval.low = interval.low.max(bound.floor() + 1.0),
            Comparison::AtLeast => interval.low = interval.low.max(bound.ceil()),
        }
        if interval.low <= interval.high { Self::Whole(interval) } else { self }
    }

    /// The range of a value known not to be `равен 0`, which −0 is not.
    pub fn without_zero(self) -> Self {
        match self {
            Self::Whole(Interval { low: 0.0, never_negative_zero: true, .. }) => {
                self.narrowed(Comparison::Greater, 0.0)
            }
            _ => self,
        }
    }

    /// A function's result may take on the declared scale; no other position gives one.
    pub fn fit(self, declared: Self, is_result: bool) -> Fit {
        match (self, declared) {
            (_, Self::Any) => Fit::Yes,
            (_, Self::Weight) if self.is_weight() => Fit::Yes,
            (Self::Whole(value), Self::Whole(declared)) => {
                let takes_scale = value.is_point() || (is_result && value.scale == 0);
                if declared.scale != 0 && declared.scale != value.scale && !takes_scale {
                    Fit::WrongScale
                } else if declared.low <= value.low
                    && value.high <= declared.high
                    && (value.lacks_negative_zero() || !declared.never_negative_zero)
                {
                    Fit::Yes
                } else {
                    Fit::Unproved
                }
            }
            _ => Fit::Unproved,
        }
    }
}
