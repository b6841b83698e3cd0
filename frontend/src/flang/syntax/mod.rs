//! Text to trees, with Russian and English keywords. Parsing returns what it could read, and diagnostics.

mod format;
mod keyword;
mod lexer;
mod listing;
mod names;
mod outline;
mod parser;
#[cfg(any(test, feature = "testing"))]
mod print;
mod quoted;
mod spelling;
mod sugar;
#[cfg(test)]
mod tests;
pub mod tree;
mod typing;

pub use format::{FormatOptions, format, saved_like};
pub use listing::{keyword_id, list_tokens};
pub use names::{builtin_type, builtin_type_names, stem, variable_key};
pub use parser::{module_name, parse, parse_input};
pub use spelling::{iteration_keyword, search_keyword};
pub use typing::{Place, Typing, name_as_written, quoted_name, usual_words, variable_source};
#[cfg(any(test, feature = "testing"))]
pub use {outline::outline, print::print};
