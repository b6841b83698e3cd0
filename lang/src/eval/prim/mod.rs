//! The strict operators and built-in forms. Each pays the meter in proportion to its work.

mod decimal;
mod exact;
mod imperative;
mod text;
mod word;

use std::cmp::Ordering;

pub(super) use decimal::round;
pub(super) use exact::from_digits;
pub(super) use text::{contains as text_contains, starts_with};

use super::meter::{Limits, Meter};
use super::stop::Halt;
use crate::diagnostic::problem::RuntimeProblem;
use crate::ir::print::number_text;
use crate::ir::{Arithmetic, Comparison, List, Prim, Text, Type, Value, WORD_BYTES, Word};

type Outcome = Result<Value, Halt>;

/// What the evaluator makes of `op` on `args`, unless it fails or is beyond the default limits.
/// The first of `types` is that of the first operand or, if `op` rounds, of the result.
pub fn apply_prim(op: Prim, types: &[Type], args: &[Value]) -> Option<Value> {
    let ty = types.first()?;
    let mut meter = Meter::new(Limits::default());
    if op.rounds() {
        return round(op, ty, &args.iter().collect::<Vec<_>>(), &mut meter).ok();
    }
    let absent = Value::Absent;
    let args = [0, 1, 2].map(|at| args.get(at).unwrap_or(&absent));
    apply(op, ty, args, &mut meter).ok()
}

/// `ty` is the type of the first operand. Operands beyond those that `op` takes are ignored.
pub(super) fn apply(op: Prim, ty: &Type, [a, b, c]: [&Value; 3], meter: &mut Meter) -> Outcome {
    // The forms that loops use most return their outcome as it is, which spares a copy of it.
    Ok(match (op, a, b) {
        (Prim::Arithmetic(op), ..) => arithmetic(op, ty, a, b, meter)?,
        (Prim::Percent, Value::Number(rate), Value::Number(whole)) => Value::Number(rate / 100.0 * whole),
        (Prim::Widen, ..) => decimal::widen(a, meter)?,
        (Prim::Floor, Value::Number(number), _) => Value::Number(number.floor()),
        (Prim::Floor, Value::Fraction(fraction), _) => exact::floor(fraction, meter)?,
        (Prim::FromDigits, Value::List(list), _) => exact::from_digit_lists(list, ty, meter)?,

        (Prim::Wrapping(op), Value::Word(a), Value::Word(b)) => word::wrapping(op, *a, *b)?,
        (Prim::WideMultiply(record), Value::Word(a), Value::Word(b)) => {
            Value::data(record, word::wide_product(*a, *b))
        }
        (Prim::Bitwise(op), Value::Word(a), Value::Word(b)) => word::bitwise(op, *a, *b),
        (Prim::BitNot, Value::Word(word), _) => Value::Word(Word::new(word.ty(), !word.value())),
        (Prim::Shift(shift), Value::Word(word), count) => word::shift(shift, *word, count)?,
        (Prim::ToWord(ty), value, _) => word::convert(ty, value, meter)?,
        (Prim::ToNumber, Value::Word(word), _) => word::to_number(*word)?,

        (Prim::Compare(comparison), ..) => Value::Bool(compare(comparison, a, b, meter)?),
        (Prim::Equal, ..) => Value::Bool(a.equals(b, &mut meter.fuel)?),
        (Prim::NotEqual, ..) => Value::Bool(!a.equals(b, &mut meter.fuel)?),
        (Prim::Not, Value::Bool(flag), _) => Value::Bool(!flag),

        (Prim::Length, ..) => Value::Number(length(a).ok_or_else(Halt::wrong_operand)? as f64),
        (Prim::IsEmpty, ..) => Value::Bool(is_empty(a).ok_or_else(Halt::wrong_operand)?),
        (Prim::Head | Prim::Tail, ..) => {
            let (head, tail) = uncons(a).ok_or_else(|| no_head(a))?;
            meter.copied(head.unshared_bytes());
            if op == Prim::Head { head } else { tail }
        }
        (Prim::Item, Value::Number(index), Value::List(list)) => return item(*index, list, meter),
        (Prim::Append | Prim::Prepend, item, Value::List(list)) => {
            let mut list = list.clone();
            match op {
                Prim::Append => meter.copied(list.append(item.clone())),
                _ => list.prepend(item.clone()),
            }
            Value::List(list)
        }
        (Prim::Contains, Value::List(list), wanted) => Value::Bool(contains(list, wanted, meter)?),
        (Prim::NonDecreasing, Value::List(list), _) => Value::Bool(is_non_decreasing(list, meter)?),

        (Prim::Character, Value::Number(index), Value::Text(text)) => {
            Value::Text(text.chars()[offset(*index, text.len())?].into())
        }
        (Prim::Substring, Value::Text(text), Value::Number(from)) => return text::substring(text, *from, c),
        (Prim::Concat, Value::Text(a), Value::Text(b)) => return text::concat(a, b, meter),
        (Prim::Join, Value::List(pieces), Value::Text(separator)) => text::join(pieces, separator, meter)?,
        (Prim::Split, Value::Text(text), Value::Text(separator)) => text::split(text, separator, meter)?,
        (Prim::Characters, Value::Text(text), _) => return text::characters(text, meter),
        (Prim::Contains, Value::Text(a), Value::Text(b)) => Value::Bool(text::contains(a, b, meter)),
        (Prim::StartsWith, Value::Text(a), Value::Text(b)) => Value::Bool(text::starts_with(a, b, meter)?),
        (Prim::CharacterCode, Value::Text(text), _) => return text::first_code(text),
        (Prim::CharacterByCode, Value::Number(code), _) => text::by_code(*code)?,
        (Prim::ToNumber, Value::Text(text), _) => Value::Number(text::parse_number(text, meter)??),
        (Prim::TryToNumber { parsed, failed }, Value::Text(text), _) => {
            match text::parse_number(text, meter)? {
                Ok(number) => Value::data(parsed, vec![Value::Number(number)]),
                Err(problem) => Value::data(failed, text::code_and_message(&problem, meter)?),
            }
        }
        (Prim::ToText, ..) => return text::of_scalar(a, meter),
        (Prim::Imperative(op), ..) => return imperative::apply(op, [a, b, c], meter),
        (Prim::Require | Prim::Assert, Value::Bool(true), _) => Value::Bool(true),
        (Prim::Assert, _, Value::Text(name)) => {
            return Err(RuntimeProblem::AssertionBroken { name: name.to_string() }.into());
        }
        (Prim::Require, _, Value::Text(rule)) => {
            return Err(RuntimeProblem::RuleBroken { rule: rule.to_string() }.into());
        }
        (Prim::Unjudged, Value::Text(function), _) => {
            return Err(RuntimeProblem::BodyNotJudged { function: function.to_string() }.into());
        }
        (Prim::Sha256, Value::Text(text), _) => text::sha256(text, meter)?,

        _ => return Err(Halt::wrong_operand()),
    })
}

#[inline(always)]
pub(super) fn float_arithmetic(op: Arithmetic, a: f64, b: f64) -> f64 {
    match op {
        Arithmetic::Add => a + b,
        Arithmetic::Subtract => a - b,
        Arithmetic::Multiply => a * b,
        Arithmetic::Divide => a / b,
        Arithmetic::Remainder => remainder(a, b),
    }
}

/// C's `fmod`, which is slow enough for whole numbers to be worth dividing as integers.
fn remainder(a: f64, b: f64) -> f64 {
    let (dividend, divisor) = (a as i64, b as i64);
    let is_exact = |integer: i64, float: f64| integer as f64 == float && integer.unsigned_abs() < 1 << 53;
    if divisor != 0 && is_exact(dividend, a) && is_exact(divisor, b) {
        ((dividend % divisor) as f64).copysign(a)
    } else {
        a % b
    }
}

/// `ty` is the type of the operands.
pub(super) fn arithmetic(op: Arithmetic, ty: &Type, a: &Value, b: &Value, meter: &mut Meter) -> Outcome {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => Ok(Value::Number(float_arithmetic(op, *a, *b))),
        (Value::Word(a), Value::Word(b)) => word::arithmetic(op, *a, *b),
        (Value::Integer(a), Value::Integer(b)) => exact::integers(op, ty, a, b, meter),
        (Value::Fraction(a), Value::Fraction(b)) => exact::fractions(op, a, b, meter),
        (Value::Decimal(_) | Value::BigDecimal(_), _) | (_, Value::Decimal(_) | Value::BigDecimal(_)) => {
            decimal::arithmetic(op, a, b, meter)
        }
        _ => Err(Halt::wrong_operand()),
    }
}

#[inline(always)]
pub(super) fn compare(comparison: Comparison, a: &Value, b: &Value, meter: &mut Meter) -> Result<bool, Halt> {
    #[inline(always)]
    fn holds<T: PartialOrd>(comparison: Comparison, a: T, b: T) -> bool {
        match comparison {
            Comparison::Less => a < b,
            Comparison::AtMost => a <= b,
            Comparison::Greater => a > b,
            Comparison::AtLeast => a >= b,
        }
    }
    Ok(match (a, b) {
        (Value::Number(a), Value::Number(b)) => holds(comparison, a, b),
        (Value::Word(a), Value::Word(b)) => holds(comparison, a.value(), b.value()),
        (Value::Decimal(a), Value::Decimal(b)) if a.scale == b.scale => holds(comparison, a.count, b.count),
        _ => holds(comparison, exact::order(a, b, meter)?, Ordering::Equal),
    })
}

/// Of a list or a string.
#[inline(always)]
pub(super) fn is_empty(sequence: &Value) -> Option<bool> {
    match sequence {
        Value::List(list) => Some(list.is_empty()),
        Value::Text(text) => Some(text.is_empty()),
        _ => None,
    }
}

fn length(sequence: &Value) -> Option<usize> {
    match sequence {
        Value::List(list) => Some(list.len()),
        Value::Text(text) => Some(text.len()),
        _ => None,
    }
}

/// The head and the tail of a list or a string that is not empty.
#[inline(always)]
pub(super) fn uncons(sequence: &Value) -> Option<(Value, Value)> {
    match sequence {
        Value::List(list) => list.split_first().map(|(head, tail)| (head.clone(), Value::List(tail))),
        Value::Text(text) => {
            let head = Text::from(*text.chars().first()?);
            Some((Value::Text(head), Value::Text(text.slice(1..text.len()))))
        }
        _ => None,
    }
}

fn no_head(sequence: &Value) -> Halt {
    match sequence {
        Value::List(_) => RuntimeProblem::NoFirstItem.into(),
        Value::Text(_) => RuntimeProblem::NoFirstCharacter.into(),
        _ => Halt::wrong_operand(),
    }
}

/// `number` as an integer, if it is one from 0 to `greatest`.
fn natural_up_to(greatest: usize, number: f64) -> Option<usize> {
    let natural = number as usize;
    (natural as f64 == number && natural <= greatest).then_some(natural)
}

/// Turns a position that counts from 1 into an offset from 0.
fn offset(index: f64, length: usize) -> Result<usize, Halt> {
    (natural_up_to(length, index).and_then(|position| position.checked_sub(1)))
        .ok_or_else(|| RuntimeProblem::BadIndex { index: number_text(index), length }.into())
}

fn item(index: f64, list: &List, meter: &mut Meter) -> Outcome {
    let offset = offset(index, list.len())?;
    if offset < list.linked_len() {
        meter.fuel.spend_on_bytes(offset * WORD_BYTES)?;
    }
    list.get(offset).map(|item| meter.copy(item)).ok_or_else(Halt::wrong_operand)
}

fn contains(list: &List, wanted: &Value, meter: &mut Meter) -> Result<bool, Halt> {
    for item in list.iter() {
        meter.fuel.spend(1)?;
        if item.equals(wanted, &mut meter.fuel)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn is_non_decreasing(list: &List, meter: &mut Meter) -> Result<bool, Halt> {
    for (earlier, later) in list.iter().zip(list.iter().skip(1)) {
        meter.fuel.spend(1)?;
        if !compare(Comparison::AtMost, earlier, later, meter)? {
            return Ok(false);
        }
    }
    Ok(true)
}
