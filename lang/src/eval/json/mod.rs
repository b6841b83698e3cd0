//! Values as plain JSON: arguments and facts coming in, results going out.

mod confusable;
mod document;
mod read;
mod typo;
mod write;

use crate::diagnostic::problem::CallProblem;
use document::{MAX_DEPTH, Malformed};

pub use confusable::{not_json, with_plain_spaces};
pub use document::{Json, Numeral, Object, normalized, shorten, write_string};
pub use read::{Mismatch, from_json, member};
pub use write::{NonFinite, to_json_text};

/// A variant or a function value is either `{"variant": NAME, "fields": {…}}`, or its fields with
/// `"вариант": NAME` beside them.
pub const NESTED_NAME: &str = "variant";
pub const NESTED_FIELDS: &str = "fields";
pub const FLAT_NAME: &str = "вариант";

/// The object in `text`, which came from `flag`.
pub fn parse_object<'a>(flag: &'static str, text: &'a str) -> Result<Object<'a>, CallProblem> {
    match Json::parse(text) {
        Ok(Json::Object(object)) => Ok(object),
        Ok(_) => Err(CallProblem::NotAnObject { flag }),
        Err(Malformed::Syntax(detail)) => Err(not_json(flag, text, detail)),
        Err(Malformed::TooDeep) => Err(CallProblem::JsonTooDeep { flag, limit: MAX_DEPTH }),
        Err(Malformed::RepeatedKey(key)) => Err(CallProblem::RepeatedKey { flag, key }),
    }
}
