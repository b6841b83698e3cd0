//! Values as plain JSON: arguments and facts coming in, results going out.

mod read;
mod write;

pub use read::from_json;
pub use write::to_json_text;

/// A variant or a function value is either `{"variant": NAME, "fields": {…}}`, or its fields with
/// `"вариант": NAME` beside them.
const NESTED_NAME: &str = "variant";
const NESTED_FIELDS: &str = "fields";
const FLAT_NAME: &str = "вариант";
