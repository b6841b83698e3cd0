//! Arrays, strings of bytes, and how their values compare.

use super::Outcome;
use crate::diagnostic::problem::RuntimeProblem;
use crate::eval::meter::Meter;
use crate::eval::stop::Halt;
use crate::ir::{Array, INT, Imperative, Text, Value, Word, with_stack};

const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x100_0000_01b3;

/// All but those that need the machine.
pub fn apply(op: Imperative, [a, b, c]: [&Value; 3], meter: &mut Meter) -> Outcome {
    Ok(match (op, a) {
        (Imperative::NewArray, Value::List(list)) => new_array(list.iter(), list.len(), meter)?,
        (Imperative::NewArray, Value::Array(array)) => {
            new_array(array.items().iter(), array.items().len(), meter)?
        }
        (Imperative::Length, Value::Array(array)) => int(array.items().len() as i128),
        (Imperative::Length, Value::Text(text)) => int(text.len() as i128),
        (Imperative::Item, Value::Array(array)) => {
            let items = array.items();
            items[index(b, items.len())?].clone()
        }
        (Imperative::Store, Value::Array(array)) => {
            let at = index(b, array.items().len())?;
            array.store(at, c.clone());
            a.clone()
        }
        (Imperative::Push, Value::Array(array)) => {
            if array.is_full() {
                meter.allocate(2 * size_of_val(&*array.items()))?;
            }
            Value::Array(array.pushed(b.clone()))
        }
        (Imperative::Truncate, Value::Array(array)) => {
            let length = up_to(b, array.items().len(), "0 <= length <= len(array)")?;
            Value::Array(array.truncated(length))
        }
        (Imperative::Range, _) => {
            let range = integer(a)?..integer(b)?;
            meter.allocate(range.size_hint().0.saturating_mul(size_of::<Value>()))?;
            Value::list(range.map(int))
        }
        (Imperative::Byte, Value::Text(text)) => int(u32::from(text.chars()[index(b, text.len())?]).into()),
        (Imperative::Substring, Value::Text(text)) => {
            const RULE: &str = "0 <= at && 0 <= count && at + count <= len(string)";
            let at = up_to(b, text.len(), RULE)?;
            Value::Text(text.slice(at..at + up_to(c, text.len() - at, RULE)?))
        }
        (Imperative::FromByte, _) => Value::Text(char::from(up_to(a, 255, "0 <= byte <= 255")? as u8).into()),
        (Imperative::Exit, _) => {
            return Err(RuntimeProblem::Exited { status: up_to(a, 255, "0 <= status <= 255")? as u8 }.into());
        }
        (Imperative::Key, _) => key(a, meter)?,
        (Imperative::Order, _) => int(match (a, b) {
            (Value::Text(a), Value::Text(b)) => {
                meter.fuel.spend_on_bytes(a.bytes().min(b.bytes()))?;
                a.chars().cmp(&b.chars()) as i128
            }
            _ => count(a)?.cmp(&count(b)?) as i128,
        }),
        (Imperative::Hash, _) => int((hash(a, meter)? & u64::MAX >> 1).into()),
        (Imperative::Shared | Imperative::Unknown, _) => b.clone(),
        (Imperative::Cast, _) => a.clone(),
        (Imperative::Put, Value::Array(cell)) => {
            cell.store(0, b.clone());
            Value::Bool(true)
        }
        (Imperative::Get, Value::Array(cell)) => cell.items()[0].clone(),
        (Imperative::Get, _) => return Err(RuntimeProblem::NoReferent.into()),
        (Imperative::External, Value::Text(name)) => {
            return Err(RuntimeProblem::External { name: name.to_string() }.into());
        }
        _ => return Err(Halt::wrong_operand()),
    })
}

fn int(value: i128) -> Value {
    Value::Word(Word::new(INT, value))
}

fn integer(value: &Value) -> Result<i128, Halt> {
    if let Value::Word(word) = value { Ok(word.value()) } else { Err(Halt::wrong_operand()) }
}

fn index(value: &Value, length: usize) -> Result<usize, Halt> {
    let index = integer(value)?;
    let inside = usize::try_from(index).ok().filter(|index| *index < length);
    inside.ok_or_else(|| RuntimeProblem::OutOfBounds { index: index.to_string(), length }.into())
}

fn up_to(value: &Value, greatest: usize, rule: &str) -> Result<usize, Halt> {
    let inside = usize::try_from(integer(value)?).ok().filter(|it| *it <= greatest);
    inside.ok_or_else(|| RuntimeProblem::RuleBroken { rule: rule.to_owned() }.into())
}

fn new_array<'v>(items: impl Iterator<Item = &'v Value>, length: usize, meter: &mut Meter) -> Outcome {
    meter.allocate(length * size_of::<Value>())?;
    Ok(Value::Array(Array::new(items.cloned().collect())))
}

fn key(value: &Value, meter: &mut Meter) -> Outcome {
    Ok(match value {
        Value::Text(text) => {
            meter.fuel.spend_on_bytes(text.bytes())?;
            Value::Text(text.position('\0').map_or_else(|| Text::clone(text), |end| text.slice(0..end)))
        }
        Value::Data(data) => {
            meter.allocate(size_of_val(data.fields()))?;
            let fields = data.fields().iter().map(|field| with_stack(|| key(field, meter)));
            Value::data(data.constructor, fields.collect::<Result<_, _>>()?)
        }
        _ => value.clone(),
    })
}

/// Tests give a type parameter small whole numbers, which stand for those of type `Int`.
fn count(value: &Value) -> Result<i128, Halt> {
    match value {
        Value::Decimal(decimal) => Ok(decimal.count.into()),
        Value::Bool(flag) => Ok((*flag).into()),
        Value::Number(number) if number.fract() == 0.0 => Ok(*number as i128),
        _ => integer(value),
    }
}

fn hash(value: &Value, meter: &mut Meter) -> Result<u64, Halt> {
    if let Value::Text(text) = value {
        meter.fuel.spend_on_bytes(text.bytes())?;
        let mix = |hash: u64, byte: &char| (hash ^ u64::from(*byte)).wrapping_mul(FNV_PRIME);
        return Ok(text.chars().iter().fold(FNV_OFFSET, mix));
    }
    let mix = |hash: u64, shift: u32| {
        let product = hash.wrapping_mul(FNV_PRIME);
        product ^ product >> shift
    };
    Ok([29, 32].into_iter().fold(count(value)? as u64, mix))
}
