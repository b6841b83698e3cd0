//! Values of all the numeric types, seen as approximate amounts.

use dashu_int::IBig;
use dashu_ratio::RBig;
use flang_lang::ir::{Decimal, Value, Word};

/// `None` for what is no number.
pub fn amount(value: &Value) -> Option<f64> {
    Some(match value {
        Value::Number(number) => *number,
        Value::Integer(integer) => integer.to_f64().value(),
        Value::Fraction(fraction) => fraction.to_f64().value(),
        Value::Word(word) => word.value() as f64,
        Value::Decimal(decimal) => decimal.count as f64 * unit(value),
        Value::BigDecimal(decimal) => decimal.count.to_f64().value() * unit(value),
        _ => return None,
    })
}

/// The usual step from `value` to a neighbour.
pub fn unit(value: &Value) -> f64 {
    match value {
        Value::Decimal(decimal) => 0.1f64.powi(decimal.scale.into()),
        Value::BigDecimal(decimal) => 0.1f64.powi(decimal.scale.into()),
        _ => 1.0,
    }
}

/// The value of the same base type that is nearest to `value` plus `step`. Words wrap.
pub fn shifted(value: &Value, step: f64) -> Option<Value> {
    let units = (step / unit(value)).round() as i64;
    Some(match value {
        Value::Number(number) => Value::Number(number + step),
        Value::Integer(integer) => Value::Integer(integer + IBig::from(units)),
        Value::Fraction(fraction) => Value::fraction(&**fraction + RBig::try_from(step).ok()?),
        Value::Word(word) => {
            Value::Word(Word::new(word.ty(), word.ty().wrap(word.value() + i128::from(units))))
        }
        Value::Decimal(it) => Value::Decimal(Decimal { count: it.count.saturating_add(units), ..*it }),
        Value::BigDecimal(decimal) => Value::big_decimal(&decimal.count + units, decimal.scale),
        _ => return None,
    })
}
