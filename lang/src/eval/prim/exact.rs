//! Unbounded integers and fractions.

use std::cmp::Ordering;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::Outcome;
use crate::diagnostic::problem::RuntimeProblem;
use crate::eval::meter::Meter;
use crate::eval::stop::Halt;
use crate::ir::print::DIGIT_BITS;
use crate::ir::{Arithmetic, List, NumberKind, Type, Value, digit_bytes, fraction_bytes};

pub fn integers(op: Arithmetic, ty: &Type, a: &IBig, b: &IBig, meter: &mut Meter) -> Outcome {
    let sizes = (digit_bytes(a), digit_bytes(b));
    meter.allocate(sizes.0 + sizes.1)?;
    if !matches!(op, Arithmetic::Add | Arithmetic::Subtract) {
        pay_for_product(sizes.0, sizes.1, meter)?;
    }
    // Division truncates, which is one too high where the signs differ and something is left.
    let is_too_high = || *ty == Type::SignedExact && a.sign() != b.sign() && !(a % b).is_zero();
    Ok(Value::Integer(match op {
        Arithmetic::Add => a + b,
        Arithmetic::Subtract if *ty == Type::ExactNatural && a < b => {
            return Err(RuntimeProblem::ExactBelowZero.into());
        }
        Arithmetic::Subtract => a - b,
        Arithmetic::Multiply => a * b,
        _ if b.is_zero() => return Err(RuntimeProblem::ExactDivisionByZero.into()),
        Arithmetic::Divide if is_too_high() => a / b - 1,
        Arithmetic::Divide => a / b,
        Arithmetic::Remainder if is_too_high() => a % b + b,
        Arithmetic::Remainder => a % b,
    }))
}

pub fn fractions(op: Arithmetic, a: &RBig, b: &RBig, meter: &mut Meter) -> Outcome {
    pay_for_reducing(fraction_bytes(a) + fraction_bytes(b), meter)?;
    Ok(Value::fraction(match op {
        Arithmetic::Add => a + b,
        Arithmetic::Subtract if a < b => return Err(RuntimeProblem::ExactBelowZero.into()),
        Arithmetic::Subtract => a - b,
        Arithmetic::Multiply => a * b,
        Arithmetic::Divide if b.is_zero() => return Err(RuntimeProblem::ExactDivisionByZero.into()),
        Arithmetic::Divide => a / b,
        Arithmetic::Remainder => return Err(Halt::wrong_operand()),
    }))
}

pub fn floor(fraction: &RBig, meter: &mut Meter) -> Outcome {
    pay_for_reducing(fraction_bytes(fraction), meter)?;
    Ok(Value::Integer(fraction.floor()))
}

pub fn order(a: &Value, b: &Value, meter: &mut Meter) -> Result<Ordering, Halt> {
    match (a, b) {
        (Value::Integer(a), Value::Integer(b)) => {
            meter.fuel.spend_on_bytes(digit_bytes(a).min(digit_bytes(b)))?;
            Ok(a.cmp(b))
        }
        (Value::BigDecimal(a), Value::BigDecimal(b)) if a.scale == b.scale => {
            meter.fuel.spend_on_bytes(digit_bytes(&a.count).min(digit_bytes(&b.count)))?;
            Ok(a.count.cmp(&b.count))
        }
        (Value::Fraction(a), Value::Fraction(b)) => {
            pay_for_product(fraction_bytes(a), fraction_bytes(b), meter)?;
            Ok(a.cmp(b))
        }
        _ => Err(Halt::wrong_operand()),
    }
}

/// An integer from a list of digits, or a fraction from a list of two such lists, as `ty` says.
pub fn from_digit_lists(list: &List, ty: &Type, meter: &mut Meter) -> Outcome {
    let is_fraction = matches!(ty, Type::List(item) if matches!(**item, Type::List(_)));
    if !is_fraction {
        return Ok(Value::Integer(natural(list, meter)?.into()));
    }
    let (2, Some(Value::List(numerator)), Some(Value::List(denominator))) =
        (list.len(), list.get(0), list.get(1))
    else {
        return Err(RuntimeProblem::BadDigits.into());
    };
    let (numerator, denominator) = (natural(numerator, meter)?, natural(denominator, meter)?);
    fractions(Arithmetic::Divide, &numerator.into(), &denominator.into(), meter)
}

fn natural(digits: &List, meter: &mut Meter) -> Result<UBig, Halt> {
    meter.fuel.spend(digits.len() as u64)?;
    let digit = |digit: &Value| match digit {
        Value::Number(digit) if NumberKind::Nat.admits(*digit) => Ok(*digit as u64),
        Value::Number(_) => Err(RuntimeProblem::BadDigits.into()),
        _ => Err(Halt::wrong_operand()),
    };
    Ok(from_digits(&digits.iter().map(digit).collect::<Result<Vec<_>, Halt>>()?))
}

/// A digit beyond the base carries into those above it.
pub fn from_digits(digits: &[u64]) -> UBig {
    match digits {
        [] => UBig::ZERO,
        [digit] => UBig::from(*digit),
        _ => {
            let (low, high) = digits.split_at(digits.len() / 2);
            from_digits(low) + (from_digits(high) << (low.len() * DIGIT_BITS))
        }
    }
}

/// Charged as long multiplication, at a step for 16 products of 64-bit words.
pub fn pay_for_product(a_bytes: usize, b_bytes: usize, meter: &mut Meter) -> Result<(), Halt> {
    Ok(meter.fuel.spend((a_bytes as u64).saturating_mul(b_bytes as u64) / (16 * 8 * 8))?)
}

/// Finding a greatest common divisor is quadratic, and dear even for small numbers.
fn pay_for_reducing(bytes: usize, meter: &mut Meter) -> Result<(), Halt> {
    meter.allocate(4 * bytes)?;
    pay_for_product(bytes, bytes, meter)
}
