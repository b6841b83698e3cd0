//! Intervals of any numeric sort.

use dashu_ratio::RBig;

use crate::logic::Constant;

/// Ordered as the numbers are, with −0 at the point of 0.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    /// ±1 for an infinity, and ±2 for what lies past it.
    infinity: i8,
    value: RBig,
    /// ±1 for just above or just below `value`, which is how an open end is written.
    nudge: i8,
}

/// Holds each value from `low` to `high`, and perhaps NaN.
#[derive(Clone)]
pub struct Hull {
    pub low: Point,
    pub high: Point,
    pub may_be_nan: bool,
}

const fn beyond(infinity: i8) -> Point {
    Point { infinity, value: RBig::ZERO, nudge: 0 }
}

impl Point {
    /// `None` for NaN, and for what is no number.
    pub fn of(constant: &Constant) -> Option<Point> {
        let value = match constant {
            Constant::Number(bits) => match f64::from_bits(*bits) {
                number if number.is_infinite() => return Some(beyond(number.signum() as i8)),
                number => RBig::try_from(number).ok()?,
            },
            Constant::Integer(value) => value.clone().into(),
            Constant::Rational(value) => value.clone(),
            Constant::Word(_, value) => (*value).into(),
            Constant::Bool(_) | Constant::Nothing | Constant::Text(_) => return None,
        };
        Some(Point { infinity: 0, value, nudge: 0 })
    }

    /// The end of the values on one `side` of this point, 1 or −1. Among whole numbers it is a whole number.
    pub fn end(&self, side: i8, is_open: bool, is_whole: bool) -> Point {
        if !is_whole || self.infinity != 0 {
            return Point { nudge: if is_open { side } else { 0 }, ..self.clone() };
        }
        let value = match (side > 0, is_open) {
            (true, true) => self.value.floor() + 1,
            (true, false) => self.value.ceil(),
            (false, true) => self.value.ceil() - 1,
            (false, false) => self.value.floor(),
        };
        Point { infinity: 0, value: RBig::from(value), nudge: 0 }
    }
}

impl Hull {
    pub const ALL: Hull = Hull { low: beyond(-1), high: beyond(1), may_be_nan: false };

    pub fn of(constant: &Constant) -> Hull {
        match Point::of(constant) {
            Some(point) => Hull { low: point.clone(), high: point, may_be_nan: false },
            None => Hull { low: beyond(2), high: beyond(-2), may_be_nan: true },
        }
    }

    pub fn either(self, other: Hull) -> Hull {
        let may_be_nan = self.may_be_nan || other.may_be_nan;
        Hull { low: self.low.min(other.low), high: self.high.max(other.high), may_be_nan }
    }

    /// Whether a value of this is below one of `other`, or with `or_equal` at most that, if all pairs agree.
    pub fn is_below(&self, other: &Hull, or_equal: bool) -> Option<bool> {
        let holds = |a: &Point, b: &Point| a < b || (or_equal && a == b);
        if !holds(&self.low, &other.high) {
            return Some(false);
        }
        (!self.may_be_nan && !other.may_be_nan && holds(&self.high, &other.low)).then_some(true)
    }

    pub fn is_apart_from(&self, other: &Hull) -> bool {
        (self.high < other.low || other.high < self.low) && !(self.may_be_nan && other.may_be_nan)
    }
}
