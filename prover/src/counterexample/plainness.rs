//! How plain an input is. Of the inputs that break a claim, a reader learns most from the plainest.

use dashu_int::IBig;
use flang_kernel::logic::{Logic, Op, Sort, Term};
use flang_kernel::verdict::SpecialNumber;
use flang_lang::ir::{NumberKind, Value};

const LARGEST_SMALL: f64 = 1e3;
/// Its reciprocal is the least fraction that is moderate.
const LARGEST_MODERATE: f64 = 1e9;

/// The plainest first. An input is as plain as the least plain scalar in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Plainness {
    /// Small whole numbers, small decimals, and text of letters, digits, spaces and ASCII punctuation.
    Small,
    /// Fractions, larger values, and any text.
    Moderate,
    /// Any other finite value but −0.
    Extreme,
    /// NaN, ±∞ and −0.
    Special,
}

impl Plainness {
    pub fn of(input: &[Value]) -> Plainness {
        Value::leaves(input).into_iter().map(Self::of_leaf).max().unwrap_or(Self::Small)
    }

    fn of_leaf(leaf: &Value) -> Plainness {
        let is_plain = |it: &char| it.is_alphanumeric() || it.is_ascii_graphic() || *it == ' ';
        let of_count =
            |count: &IBig, scale: u8| Self::of_size(count.to_f64().value().abs() / 10f64.powi(scale.into()));
        match leaf {
            Value::Number(number) if SpecialNumber::of(*number).is_some() => Self::Special,
            Value::Number(number) => Self::of_number(*number),
            Value::Fraction(fraction) => Self::of_number(fraction.to_f64().value()),
            Value::Integer(integer) => of_count(integer, 0),
            Value::Word(word) => of_count(&word.value().into(), 0),
            // Cents are what a decimal is for, so only its size counts.
            Value::Decimal(decimal) => of_count(&decimal.count.into(), decimal.scale),
            Value::BigDecimal(decimal) => of_count(&decimal.count, decimal.scale),
            Value::Text(text) if !text.chars().iter().all(is_plain) => Self::Moderate,
            Value::Closure(closure) => {
                Self::of(&Vec::from_iter(closure.captures().iter().map(|(_, value)| value.clone())))
            }
            _ => Self::Small,
        }
    }

    fn of_number(number: f64) -> Plainness {
        match number.abs() {
            size if size.fract() == 0.0 => Self::of_size(size),
            size => Self::of_size(size.max(size.recip())).max(Self::Moderate),
        }
    }

    fn of_size(size: f64) -> Plainness {
        match size {
            ..=LARGEST_SMALL => Self::Small,
            ..=LARGEST_MODERATE => Self::Moderate,
            _ => Self::Extreme,
        }
    }

    /// The next plainer one.
    pub fn plainer(self) -> Option<Plainness> {
        [Self::Extreme, Self::Moderate, Self::Small].into_iter().find(|other| *other < self)
    }

    /// What steers the solver toward a value this plain for `variable`. Its answers are still judged by [`Self::of`].
    pub fn bounds(self, logic: &Logic, variable: Term) -> Vec<Term> {
        let size = match self {
            Self::Small => LARGEST_SMALL,
            Self::Moderate => LARGEST_MODERATE,
            Self::Extreme => f64::MAX,
            Self::Special => return Vec::new(),
        };
        match logic.sort(variable) {
            Sort::Number => {
                let range = logic.between(logic.number(-size), variable, logic.number(size));
                let not_negative_zero = logic.not(logic.equal(variable, logic.number(-0.0)));
                let whole =
                    (self == Self::Small).then(|| logic.test(Op::FitsKind(NumberKind::Integer), &[variable]));
                [range, not_negative_zero].into_iter().chain(whole).collect()
            }
            Sort::Integer if self < Self::Extreme => {
                vec![logic.between(logic.integer(-size as i64), variable, logic.integer(size as i64))]
            }
            _ => Vec::new(),
        }
    }
}

/// Each once, also those that a function value has captured.
pub fn special_numbers(input: &[Value]) -> Vec<SpecialNumber> {
    let of_leaf = |leaf: &Value| match leaf {
        Value::Number(number) => Vec::from_iter(SpecialNumber::of(*number)),
        Value::Closure(closure) => {
            special_numbers(&Vec::from_iter(closure.captures().iter().map(|(_, value)| value.clone())))
        }
        _ => Vec::new(),
    };
    let mut found: Vec<_> = Value::leaves(input).into_iter().flat_map(of_leaf).collect();
    found.sort();
    found.dedup();
    found
}

#[cfg(test)]
mod tests {
    use super::Plainness::*;
    use super::*;

    #[test]
    fn an_input_is_as_plain_as_its_least_plain_part() {
        let numbers = [
            (0.0, Small),
            (-1000.0, Small),
            (0.5, Moderate),
            (1001.0, Moderate),
            (1e-300, Extreme),
            (f64::MAX, Extreme),
            (-0.0, Special),
            (f64::NEG_INFINITY, Special),
            (f64::NAN, Special),
        ];
        for (number, expected) in numbers {
            let input = [Value::text("Ёж 1!"), Value::list([Value::Number(1.0), Value::Number(number)])];
            assert_eq!(Plainness::of(&input), expected, "{number}");
            assert_eq!(special_numbers(&input).is_empty(), expected != Special, "{number}");
        }
        assert_eq!(Plainness::of(&[Value::text("a\n")]), Moderate);
    }
}
