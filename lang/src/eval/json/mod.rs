//! Values as plain JSON: arguments and facts coming in, results going out.

mod confusable;
mod date;
mod document;
mod marks;
mod read;
mod typo;
mod write;

use crate::diagnostic::problem::CallProblem;
use crate::ir::{DataId, Program};
use document::Malformed;

pub use confusable::{lone_surrogate, lone_surrogates, not_json, with_plain_spaces};
pub use date::{DATE_PATTERN, is_date};
pub use document::{Json, MAX_DEPTH, Numeral, Object, normalized, shorten, write_string};
pub use marks::{Mark, unmark};
pub use read::{Decoder, Mismatch, from_json, member};
pub use write::{Form, to_json_text};

/// A variant or a function value is either `{"variant": NAME, "fields": {…}}`, or its fields with its name beside
/// them, under `"variant"` or `"вариант"`.
pub const NESTED_NAME: &str = "variant";
pub const NESTED_FIELDS: &str = "fields";
pub const RUSSIAN_NAME: &str = "вариант";

/// The key under which `program` writes the name of a variant beside its fields.
pub fn tag(program: &Program) -> &'static str {
    program.names.source.pick(RUSSIAN_NAME, NESTED_NAME)
}

/// Whether a field of this name would be misread beside the [`tag`].
pub fn clashes_with_tag(program: &Program, field: &str) -> bool {
    field == RUSSIAN_NAME || tag(program) == NESTED_NAME && [NESTED_NAME, NESTED_FIELDS].contains(&field)
}

/// A sum in which no variant has a field.
pub fn is_enumeration(program: &Program, data: DataId) -> bool {
    !program[data].is_record && program[data].constructors.iter().all(|it| program[*it].fields.is_empty())
}

/// `text` came from `flag`.
pub fn parse<'a>(flag: &'static str, text: &'a str) -> Result<Json<'a>, CallProblem> {
    Json::parse(text).map_err(|malformed| match malformed {
        Malformed::Syntax(detail) => not_json(flag, text, detail),
        Malformed::TooDeep => CallProblem::JsonTooDeep { flag, limit: MAX_DEPTH },
        Malformed::RepeatedKey(key) => CallProblem::RepeatedKey { flag, key },
    })
}

pub fn parse_object<'a>(flag: &'static str, text: &'a str) -> Result<Object<'a>, CallProblem> {
    match parse(flag, text)? {
        Json::Object(object) => Ok(object),
        _ => Err(CallProblem::NotAnObject { flag }),
    }
}
