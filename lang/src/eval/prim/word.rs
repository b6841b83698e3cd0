//! Machine words. Every value of every width fits an `i128`, in which results are first made exact.

use dashu_int::IBig;

use super::Outcome;
use crate::diagnostic::problem::RuntimeProblem;
use crate::eval::meter::Meter;
use crate::eval::stop::Halt;
use crate::ir::print::number_text;
use crate::ir::{Arithmetic, Bitwise, MAX_SAFE_INTEGER, Shift, Value, Word, WordType};

pub fn arithmetic(op: Arithmetic, a: Word, b: Word) -> Outcome {
    let ty = a.ty();
    let a = a.value();
    let b = b.value();
    let exact = match op {
        Arithmetic::Add => a + b,
        Arithmetic::Subtract => a - b,
        Arithmetic::Multiply => a.checked_mul(b).ok_or_else(|| overflow(ty, IBig::from(a) * b))?,
        _ if b == 0 => return Err(RuntimeProblem::WordDivisionByZero.into()),
        Arithmetic::Divide => a / b,
        Arithmetic::Remainder => a % b,
    };
    if ty.admits(exact) { Ok(wrapped(ty, exact)) } else { Err(overflow(ty, exact)) }
}

pub fn wrapping(op: Arithmetic, a: Word, b: Word) -> Outcome {
    match op {
        Arithmetic::Add => Ok(wrapped(a.ty(), a.value() + b.value())),
        Arithmetic::Subtract => Ok(wrapped(a.ty(), a.value() - b.value())),
        Arithmetic::Multiply => Ok(wrapped(a.ty(), a.value().wrapping_mul(b.value()))),
        Arithmetic::Divide | Arithmetic::Remainder => arithmetic(op, a, b),
    }
}

/// The high half of the product of two unsigned words, and then the low half.
pub fn wide_product(a: Word, b: Word) -> Vec<Value> {
    let product = a.value().wrapping_mul(b.value());
    vec![wrapped(a.ty(), product >> a.ty().bits), wrapped(a.ty(), product)]
}

pub fn bitwise(op: Bitwise, a: Word, b: Word) -> Value {
    let bits = match op {
        Bitwise::And => a.value() & b.value(),
        Bitwise::Or => a.value() | b.value(),
        Bitwise::Xor => a.value() ^ b.value(),
    };
    wrapped(a.ty(), bits)
}

/// A left shift drops the bits that leave the word.
pub fn shift(shift: Shift, word: Word, count: &Value) -> Outcome {
    let ty = word.ty();
    let width = i128::from(word.ty().bits);
    let refuse = |count: String| Err(RuntimeProblem::BadShift { count, ty: ty.to_string() }.into());
    let rotates = matches!(shift, Shift::RotateLeft | Shift::RotateRight);
    let count = match *count {
        Value::Word(count) if rotates || (0..width).contains(&count.value()) => {
            count.value().rem_euclid(width)
        }
        Value::Word(count) => return refuse(count.value().to_string()),
        Value::Number(count) if count >= 0.0 && count.fract() == 0.0 && (rotates || count < width as f64) => {
            (count % width as f64) as i128
        }
        Value::Number(count) => return refuse(number_text(count)),
        _ => return Err(Halt::wrong_operand()),
    };
    let unsigned = WordType { signed: false, ..ty }.wrap(word.value());
    let bits = match shift {
        Shift::Left => word.value() << count,
        Shift::Right => word.value() >> count,
        Shift::RotateLeft => unsigned << count | unsigned >> (width - count),
        Shift::RotateRight => unsigned >> count | unsigned << (width - count),
    };
    Ok(wrapped(ty, bits))
}

pub fn convert(ty: WordType, value: &Value, meter: &mut Meter) -> Outcome {
    let fitting = |exact: Option<i128>| exact.filter(|it| ty.admits(*it)).map(|it| wrapped(ty, it));
    match value {
        Value::Word(word) => fitting(Some(word.value())).ok_or_else(|| overflow(ty, word.value())),
        // The cast saturates, and so a huge number stays outside every word.
        Value::Number(number) => fitting((number.fract() == 0.0).then_some(*number as i128))
            .ok_or_else(|| overflow(ty, number_text(*number))),
        Value::Text(text) => {
            meter.allocate(text.bytes())?;
            let digits = text.to_string();
            fitting(digits.parse().ok().filter(|_| !digits.starts_with('+')))
                .ok_or_else(|| overflow(ty, serde_json::Value::String(digits)))
        }
        _ => Err(Halt::wrong_operand()),
    }
}

pub fn to_number(word: Word) -> Outcome {
    if word.value().abs() > MAX_SAFE_INTEGER as i128 {
        return Err(RuntimeProblem::WordBeyondNumbers { value: word.value().to_string() }.into());
    }
    Ok(Value::Number(word.value() as f64))
}

fn wrapped(ty: WordType, value: i128) -> Value {
    Value::Word(Word::new(ty, value))
}

fn overflow(ty: WordType, value: impl ToString) -> Halt {
    RuntimeProblem::WordOverflow { value: value.to_string(), ty: ty.to_string() }.into()
}
