//! JSON between us and a host language, which has more kinds of value than JSON has. The first letter of each
//! string that is not a key says which kind it holds.

use std::borrow::Cow;

use super::document::{Json, Numeral};
use crate::ir::with_stack;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Mark {
    Text = b's',
    /// From a host, any number, with every digit that it has. To a host, a binary64.
    Number = b'n',
    /// From a host, a binary64 beyond 2^53. Its last digits mean nothing, so no exact type takes it.
    Rounded = b'~',
    /// Of a type that has integers beyond 2^53.
    Integer = b'i',
    Decimal = b'd',
    /// As `3/4`.
    Fraction = b'f',
    Date = b't',
}

impl Mark {
    pub fn letter(self) -> char {
        char::from(self as u8)
    }

    pub fn split(text: &str) -> Option<(Mark, &str)> {
        let all = [
            Mark::Text,
            Mark::Number,
            Mark::Integer,
            Mark::Decimal,
            Mark::Fraction,
            Mark::Date,
            Mark::Rounded,
        ];
        all.into_iter().find_map(|mark| Some((mark, text.strip_prefix(mark.letter())?)))
    }
}

/// Makes plain JSON of what a host has sent. NaN becomes a numeral, so that it is never taken for a string, and a
/// rounded number keeps its mark.
pub fn unmark(json: &mut Json) {
    match json {
        Json::String(Cow::Borrowed(text)) => match Mark::split(text) {
            Some((Mark::Rounded, _)) => *json = Json::Number(Numeral(text)),
            Some((Mark::Number, numeral)) => *json = Json::Number(Numeral(numeral)),
            marked => *text = marked.map_or(*text, |(_, rest)| rest),
        },
        Json::String(Cow::Owned(text)) => _ = text.drain(..usize::from(Mark::split(text).is_some())),
        Json::Array(items) => with_stack(|| items.iter_mut().for_each(unmark)),
        Json::Object(object) => with_stack(|| object.0.iter_mut().for_each(|(_, it)| unmark(it))),
        Json::Null | Json::Bool(_) | Json::Number(_) => {}
    }
}
