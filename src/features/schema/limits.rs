//! What the preconditions say of one value and of its parts, in the terms that JSON Schema has.

use std::collections::BTreeMap;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use flang_lang::eval::json::Numeral;
use flang_lang::ir::print::number_text;
use flang_lang::ir::{Comparison, ConstructorId, Value};

use super::pattern::Interval;

/// A finite number.
#[derive(Clone, Debug)]
pub struct Amount {
    pub exact: RBig,
    /// A decimal keeps its trailing zeros.
    pub text: String,
}

impl Amount {
    /// `None` for what is no number, or has too many digits to be printed as a JSON number.
    pub fn of(value: &Value) -> Option<Amount> {
        let text = match value {
            Value::Number(number) => {
                return Some(Amount { exact: RBig::try_from(*number).ok()?, text: number_text(*number) });
            }
            Value::Word(word) => word.value().to_string(),
            Value::Decimal(decimal) => decimal.to_string(),
            Value::BigDecimal(decimal) => decimal.narrowed()?.to_string(),
            Value::Integer(integer) if (IBig::from(i64::MIN)..=IBig::from(u64::MAX)).contains(integer) => {
                integer.to_string()
            }
            _ => return None,
        };
        Some(Amount { exact: Numeral(&text).exact()?, text })
    }

    pub fn whole(integer: i128) -> Amount {
        Amount { exact: integer.into(), text: integer.to_string() }
    }

    /// In units of 10^-scale.
    fn counted(&self, scale: u8) -> RBig {
        &self.exact * RBig::from(UBig::from(10u8).pow(scale.into()))
    }
}

#[derive(Clone, Debug)]
pub struct Bound {
    pub amount: Amount,
    pub is_strict: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Range {
    pub lower: Option<Bound>,
    pub upper: Option<Bound>,
}

impl Range {
    /// Keeps the tighter of the old bound and the new one.
    pub fn narrow(&mut self, comparison: Comparison, amount: Amount) {
        let is_strict = matches!(comparison, Comparison::Less | Comparison::Greater);
        let is_lower = matches!(comparison, Comparison::Greater | Comparison::AtLeast);
        let end = if is_lower { &mut self.lower } else { &mut self.upper };
        let is_tighter = |old: &Bound| match amount.exact == old.amount.exact {
            true => is_strict,
            false => (amount.exact > old.amount.exact) == is_lower,
        };
        if end.as_ref().is_none_or(is_tighter) {
            *end = Some(Bound { amount, is_strict });
        }
    }

    pub fn within(&self, (least, greatest): Interval) -> Range {
        let mut range = self.clone();
        least.into_iter().for_each(|least| range.narrow(Comparison::AtLeast, Amount::whole(least)));
        greatest.into_iter().for_each(|greatest| range.narrow(Comparison::AtMost, Amount::whole(greatest)));
        range
    }

    /// The multiples of 10^-scale in the range.
    pub fn counts(&self, scale: u8) -> Interval {
        let least = |Bound { amount, is_strict }: &Bound| match is_strict {
            true => amount.counted(scale).floor() + 1,
            false => amount.counted(scale).ceil(),
        };
        let greatest = |Bound { amount, is_strict }: &Bound| match is_strict {
            true => amount.counted(scale).ceil() - 1,
            false => amount.counted(scale).floor(),
        };
        (self.lower.as_ref().map(least).map(clamped), self.upper.as_ref().map(greatest).map(clamped))
    }
}

/// Whatever is counted fits 65 bits, so a farther end says no more than this one.
fn clamped(count: IBig) -> i128 {
    const FAR: i128 = 1 << 66;
    i128::try_from(count.clamp((-FAR).into(), FAR.into())).unwrap_or(FAR)
}

#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub range: Range,
    /// A comparison that must hold shuts NaN out; one that must fail does not.
    pub is_ordered: bool,
    pub length: Range,
    pub among: Option<Vec<Value>>,
    pub except: Vec<Value>,
    pub variants: Option<Vec<ConstructorId>>,
    /// By position: the fields of a record, or the parameters of a function.
    pub parts: BTreeMap<usize, Limits>,
    pub items: Option<Box<Limits>>,
}

impl Limits {
    /// Whether the choices leave `value` in. The range is not consulted.
    pub fn may_be(&self, value: &Value) -> bool {
        self.among.as_ref().is_none_or(|among| among.contains(value)) && !self.except.contains(value)
    }

    /// All that is admitted of an exact type whose counts of 10^-scale span `of_type`.
    pub fn intervals(&self, of_type: Interval, scale: u8) -> Vec<Interval> {
        let (least, greatest) = self.range.counts(scale);
        let (least, greatest) = (least.max(of_type.0), greatest.into_iter().chain(of_type.1).min());
        let counts = |values: &[Value]| {
            let exact = values.iter().filter_map(Amount::of).map(|amount| amount.counted(scale));
            let mut counts: Vec<_> = exact.filter(RBig::is_int).map(|count| clamped(count.trunc())).collect();
            counts.retain(|count| least <= Some(*count) && greatest.is_none_or(|end| *count <= end));
            counts.sort_unstable();
            counts.dedup();
            counts
        };
        let holes = counts(&self.except);
        if let Some(among) = &self.among {
            let left = counts(among).into_iter().filter(|count| !holes.contains(count));
            return left.map(|count| (Some(count), Some(count))).collect();
        }
        let starts = std::iter::once(least).chain(holes.iter().map(|hole| Some(hole + 1)));
        let ends = holes.iter().map(|hole| Some(hole - 1)).chain([greatest]);
        starts.zip(ends).filter(|(start, end)| end.is_none() || start <= end).collect()
    }
}
