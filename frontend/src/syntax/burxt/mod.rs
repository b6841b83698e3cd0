//! Burxt text to trees: every declaration, and the bodies that are in the pure subset.

mod lexer;
mod normal;
mod parser;
pub mod tree;

use std::path::Path;

pub use parser::{parse, parse_input};

pub fn has_burxt_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bx"))
}
