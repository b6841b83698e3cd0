//! Exact decimals. Results are first made exact, and only then have to fit their type.

use dashu_int::IBig;
use dashu_int::ops::{BitTest, UnsignedAbs};

use super::Outcome;
use super::exact::pay_for_product;
use crate::diagnostic::problem::RuntimeProblem;
use crate::eval::meter::Meter;
use crate::eval::stop::Halt;
use crate::ir::print::number_text;
use crate::ir::{Arithmetic, Decimal, NumberKind, Prim, Rounding, Type, Value, digit_bytes};

/// At least one operand is a decimal.
pub fn arithmetic(op: Arithmetic, a: &Value, b: &Value, meter: &mut Meter) -> Outcome {
    match (op, a, b) {
        (Arithmetic::Add, Value::Decimal(a), Value::Decimal(b)) if a.scale == b.scale => {
            fitted(IBig::from(a.count) + b.count, a.scale)
        }
        (Arithmetic::Subtract, Value::Decimal(a), Value::Decimal(b)) if a.scale == b.scale => {
            fitted(IBig::from(a.count) - b.count, a.scale)
        }
        (Arithmetic::Add | Arithmetic::Subtract, Value::BigDecimal(a), Value::BigDecimal(b))
            if a.scale == b.scale =>
        {
            meter.allocate(digit_bytes(&a.count) + digit_bytes(&b.count))?;
            let count = if op == Arithmetic::Add { &a.count + &b.count } else { &a.count - &b.count };
            sized(count, a.scale, true, meter)
        }
        (Arithmetic::Multiply, ..) => {
            let (count, scale) = product(&[a, b], meter)?;
            let scale = u8::try_from(scale).ok().filter(|scale| *scale <= Decimal::MAX_SCALE);
            let is_big = [a, b].iter().any(|factor| matches!(factor, Value::BigDecimal(_)));
            sized(count, scale.ok_or_else(Halt::wrong_operand)?, is_big, meter)
        }
        _ => Err(Halt::wrong_operand()),
    }
}

pub fn widen(value: &Value, meter: &mut Meter) -> Outcome {
    let (count, _) = product(&[value], meter)?;
    match value {
        Value::Decimal(decimal) => sized(count, decimal.scale, true, meter),
        _ => Ok(meter.copy(&Value::Integer(count))),
    }
}

/// [`Prim::Round`] or [`Prim::RoundQuotient`], giving a value of type `result`.
pub fn round(op: Prim, result: &Type, args: &[&Value], meter: &mut Meter) -> Outcome {
    let (Some((rounding, factors, divisors)), Some(scale)) = (op.as_rounding(args), result.places()) else {
        return Err(Halt::wrong_operand());
    };
    let (dividend, dividend_scale) = product(factors, meter)?;
    let (divisor, divisor_scale) = product(divisors, meter)?;
    if divisor.is_zero() {
        return Err(RuntimeProblem::DecimalDivisionByZero.into());
    }
    let dividend = dividend * Decimal::unit(usize::from(scale) + divisor_scale);
    let divisor = divisor * Decimal::unit(dividend_scale);
    pay_for_product(digit_bytes(&dividend), digit_bytes(&divisor), meter)?;
    sized(nearest(rounding, &dividend, &divisor), scale, matches!(result, Type::BigDecimal(_)), meter)
}

fn nearest(rounding: Rounding, dividend: &IBig, divisor: &IBig) -> IBig {
    let size = dividend.unsigned_abs();
    let step = divisor.unsigned_abs();
    let below = &size / &step;
    let twice_left = &size % &step * 2u8;
    let tie_goes_away = rounding == Rounding::HalfUp || below.bit(0);
    let goes_away = twice_left > step || (twice_left == step && tie_goes_away);
    IBig::from(below + u8::from(goes_away)) * dividend.signum() * divisor.signum()
}

/// The count and the scale of an exact product, in which an integer has scale 0.
fn product(factors: &[&Value], meter: &mut Meter) -> Result<(IBig, usize), Halt> {
    factors.iter().try_fold((IBig::ONE, 0), |(count, scale), factor| {
        let (factor, places) = match factor {
            Value::Decimal(decimal) => (decimal.count.into(), decimal.scale),
            Value::BigDecimal(decimal) => (decimal.count.clone(), decimal.scale),
            Value::Integer(integer) => (integer.clone(), 0),
            Value::Word(word) => (word.value().into(), 0),
            Value::Number(number) if NumberKind::Integer.admits(*number) => (IBig::from(*number as i64), 0),
            Value::Number(number) => {
                return Err(RuntimeProblem::FactorNotInteger { value: number_text(*number) }.into());
            }
            _ => return Err(Halt::wrong_operand()),
        };
        meter.fuel.spend_on_bytes(digit_bytes(&factor))?;
        pay_for_product(digit_bytes(&count), digit_bytes(&factor), meter)?;
        Ok((count * factor, scale + usize::from(places)))
    })
}

fn sized(count: IBig, scale: u8, is_big: bool, meter: &mut Meter) -> Outcome {
    if !is_big {
        return fitted(count, scale);
    }
    meter.allocate(size_of::<Value>() + digit_bytes(&count))?;
    Ok(Value::big_decimal(count, scale))
}

fn fitted(count: IBig, scale: u8) -> Outcome {
    /// Writing out a longer count would take time that nobody paid for.
    const MOST_SHOWN_BYTES: usize = 64;
    i64::try_from(&count).map(|count| Value::Decimal(Decimal { count, scale })).map_err(|_| {
        let is_short = digit_bytes(&count) <= MOST_SHOWN_BYTES;
        let value = if is_short { Decimal::text(count, scale) } else { "…".to_owned() };
        RuntimeProblem::DecimalOverflow { value, scale: scale.into() }.into()
    })
}
