//! Burxt text to trees.

mod lexer;
mod normal;
mod parser;
pub mod tree;

use flang_lang::ir::Rounding;

pub use parser::{parse, parse_input};

pub fn rounding_name(mode: Rounding) -> &'static str {
    match mode {
        Rounding::HalfEven => "RoundHalfEven",
        Rounding::HalfUp => "RoundHalfUp",
    }
}
