//! Strings, and conversions to and from them.

use sha2::{Digest, Sha256};

use super::exact::pay_for_product;
use super::{Outcome, natural_up_to};
use crate::diagnostic::problem::RuntimeProblem;
use crate::diagnostic::{Lang, Localize};
use crate::eval::meter::Meter;
use crate::eval::stop::Halt;
use crate::ir::print::number_text;
use crate::ir::{List, Text, Value, digit_bytes, fraction_bytes};

pub fn substring(text: &Text, from: f64, to: &Value) -> Outcome {
    let Value::Number(to) = *to else { return Err(Halt::wrong_operand()) };
    let length = text.len();
    match natural_up_to(length + 1, from).zip(natural_up_to(length, to)) {
        Some((from, to)) if (1..=to + 1).contains(&from) => Ok(Value::Text(text.slice(from - 1..to))),
        _ => Err(RuntimeProblem::BadRange { from: number_text(from), to: number_text(to), length }.into()),
    }
}

pub fn concat(prefix: &Text, suffix: &Text, meter: &mut Meter) -> Outcome {
    meter.admit(prefix.bytes() + suffix.bytes())?;
    let (joined, copied) = prefix.concat(suffix);
    meter.copied(copied);
    Ok(Value::Text(joined))
}

pub fn join(list: &List, separator: &Text, meter: &mut Meter) -> Outcome {
    meter.fuel.spend(list.len() as u64)?;
    let pieces = list.iter().map(|item| if let Value::Text(piece) = item { Some(piece) } else { None });
    let pieces: Vec<&Text> = pieces.collect::<Option<_>>().ok_or_else(Halt::wrong_operand)?;
    let separators = separator.len().saturating_mul(pieces.len().saturating_sub(1));
    let length = pieces.iter().map(|piece| piece.len()).fold(separators, usize::saturating_add);
    meter.allocate(length.saturating_mul(size_of::<char>()))?;

    let mut joined = Vec::with_capacity(length);
    for (at, piece) in pieces.iter().enumerate() {
        if at > 0 {
            joined.extend_from_slice(&separator.chars());
        }
        joined.extend_from_slice(&piece.chars());
    }
    Ok(Value::Text(joined.into()))
}

pub fn split(text: &Text, separator: &Text, meter: &mut Meter) -> Outcome {
    if separator.is_empty() {
        return Err(RuntimeProblem::EmptySeparator.into());
    }
    meter.fuel.spend_on_bytes(text.bytes() + separator.bytes())?;
    let chars = text.chars();
    let separator = separator.chars();
    let ends: Vec<usize> = Matches::new(&chars, &separator).chain([chars.len()]).collect();
    meter.allocate(ends.len() * size_of::<Value>())?;
    let starts = [0].into_iter().chain(ends.iter().map(|end| end + separator.len()));
    Ok(Value::list(starts.zip(&ends).map(|(start, end)| Value::Text(text.slice(start..*end)))))
}

#[inline(always)]
pub fn contains(text: &Text, part: &Text, meter: &mut Meter) -> bool {
    if part.is_empty() || part.len() > text.len() {
        return part.is_empty();
    }
    let found = match part.as_letter() {
        Some(letter) => text.position(letter),
        None => find(text, part),
    };
    meter.copied(part.bytes() + found.unwrap_or(text.len()) * size_of::<char>());
    found.is_some()
}

#[inline(never)]
fn find(text: &Text, part: &Text) -> Option<usize> {
    Matches::new(&text.chars(), &part.chars()).next()
}

pub fn starts_with(text: &Text, prefix: &Text, meter: &mut Meter) -> Result<bool, Halt> {
    meter.fuel.spend_on_bytes(prefix.bytes().min(text.bytes()))?;
    Ok(text.chars().starts_with(&prefix.chars()))
}

pub fn characters(text: &Text, meter: &mut Meter) -> Outcome {
    meter.allocate(text.len().saturating_mul(size_of::<Value>()))?;
    Ok(Value::list(text.chars().iter().map(|char| Value::Text((*char).into()))))
}

pub fn first_code(text: &Text) -> Outcome {
    let code = text.chars().first().map(|char| Value::Number(f64::from(u32::from(*char))));
    code.ok_or_else(|| RuntimeProblem::NoFirstCharacter.into())
}

pub fn by_code(code: f64) -> Outcome {
    match natural_up_to(char::MAX as usize, code).and_then(|code| char::from_u32(code as u32)) {
        Some(char) => Ok(Value::Text(char.into())),
        None => Err(RuntimeProblem::BadCharacterCode { code: number_text(code) }.into()),
    }
}

/// The inner error is the one that `к числу или беда` turns into a value.
pub fn parse_number(text: &Text, meter: &mut Meter) -> Result<Result<f64, RuntimeProblem>, Halt> {
    meter.allocate(text.bytes())?;
    let text = text.to_string();
    let numeral = text.trim_matches(is_ecmascript_space);
    let quoted = || serde_json::Value::from(text.as_str()).to_string();
    Ok(match numeral.parse::<f64>().ok().filter(|_| is_plain_numeral(numeral)) {
        Some(number) if number.is_finite() => Ok(number),
        Some(_) => Err(RuntimeProblem::NotAFiniteNumber { quoted: quoted() }),
        None => Err(RuntimeProblem::NotANumber { quoted: quoted() }),
    })
}

/// Rules out what Rust reads as a float and flang does not: `inf`, `NaN`, and `5.` with no digit
/// after the point.
fn is_plain_numeral(numeral: &str) -> bool {
    numeral.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte))
        && numeral.split_once('.').is_none_or(|(_, rest)| rest.starts_with(|it: char| it.is_ascii_digit()))
}

fn is_ecmascript_space(char: char) -> bool {
    char == '\u{FEFF}' || char.is_whitespace() && char != '\u{85}'
}

/// A program's values must not depend on the reader's language, so the message is always Russian.
pub fn code_and_message(problem: &RuntimeProblem, meter: &mut Meter) -> Result<Vec<Value>, Halt> {
    let message = problem.localize(Lang::Ru);
    meter.allocate(message.len() * size_of::<char>())?;
    Ok(vec![Value::text(&problem.code().to_string()), Value::text(&message)])
}

pub fn of_scalar(value: &Value, meter: &mut Meter) -> Outcome {
    Ok(match value {
        Value::Text(_) => value.clone(),
        Value::Number(number) => Value::Text(of_number(*number)),
        Value::Bool(flag) => Value::text(if *flag { "да" } else { "нет" }),
        Value::Nothing | Value::Absent => Value::text("ничто"),
        Value::Decimal(decimal) => Value::text(&decimal.to_string()),
        Value::Word(word) => Value::text(&word.value().to_string()),
        Value::Integer(integer) => in_decimal(integer, digit_bytes(integer), meter)?,
        Value::BigDecimal(decimal) => in_decimal(decimal, digit_bytes(&decimal.count), meter)?,
        Value::Fraction(fraction) => in_decimal(fraction, fraction_bytes(fraction), meter)?,
        Value::List(_) | Value::Array(_) | Value::Data(_) | Value::Closure(_) => {
            return Err(RuntimeProblem::NotAScalar.into());
        }
    })
}

/// Whole numbers are the usual case, and need no search for the shortest digits.
fn of_number(number: f64) -> Text {
    let mut rest = number as u32;
    if f64::from(rest) != number {
        return number_text(number).as_str().into();
    }
    let mut digits = ['0'; 10];
    let length = rest.checked_ilog10().map_or(1, |highest| highest as usize + 1);
    for digit in digits[..length].iter_mut().rev() {
        *digit = char::from(b'0' + (rest % 10) as u8);
        rest /= 10;
    }
    digits[..length].into()
}

fn in_decimal(number: &impl ToString, bytes: usize, meter: &mut Meter) -> Outcome {
    // A byte makes fewer than three decimal digits.
    meter.allocate(3 * bytes * size_of::<char>())?;
    pay_for_product(bytes, bytes, meter)?;
    Ok(Value::text(&number.to_string()))
}

pub fn sha256(text: &Text, meter: &mut Meter) -> Outcome {
    const DIGEST_LENGTH: usize = 64;
    meter.fuel.spend((DIGEST_LENGTH + text.len()) as u64)?;
    let nibbles = Sha256::digest(text.to_string()).into_iter().flat_map(|byte| [byte >> 4, byte & 0xF]);
    let hex: Vec<char> = nibbles.filter_map(|nibble| char::from_digit(nibble.into(), 16)).collect();
    Ok(Value::Text(hex.into()))
}

/// The offsets of the leftmost matches that do not overlap, by Knuth, Morris and Pratt: the time is
/// linear for any input, as the charge for it is.
struct Matches<'t> {
    rest: std::iter::Enumerate<std::slice::Iter<'t, char>>,
    needle: &'t [char],
    /// For each prefix of two or more characters, the length of its longest proper border.
    borders: Vec<usize>,
}

impl<'t> Matches<'t> {
    /// `needle` must not be empty.
    fn new(text: &'t [char], needle: &'t [char]) -> Self {
        let mut matches = Matches { rest: text.iter().enumerate(), needle, borders: Vec::new() };
        let mut border = 0;
        for char in &needle[1..] {
            border = matches.extend(border, *char);
            matches.borders.push(border);
        }
        matches
    }

    /// How much of the needle is matched after `char`, if `matched` characters were before it.
    fn extend(&self, mut matched: usize, char: char) -> usize {
        while matched > 0 && self.needle[matched] != char {
            matched = matched.checked_sub(2).map_or(0, |at| self.borders[at]);
        }
        matched + usize::from(self.needle[matched] == char)
    }
}

impl Iterator for Matches<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let mut matched = 0;
        let first = self.needle[0];
        loop {
            let (at, char) = match matched {
                0 => self.rest.find(|(_, char)| **char == first)?,
                _ => self.rest.next()?,
            };
            matched = self.extend(matched, *char);
            if matched == self.needle.len() {
                return Some(at + 1 - matched);
            }
        }
    }
}
