//! A description of a tree that owes nothing to the printer or the formatter, so that it can judge them.

use flang_lang::ir::stack;

use crate::flang::syntax::tree::{MAX_DEPTH, Module};

/// A derived `Debug` cannot grow the stack as it goes, so it gets enough for the deepest tree.
const STACK: usize = MAX_DEPTH as usize * 16 * 1024;

/// Everything in the tree but positions and the keyword language.
pub fn outline(module: &Module) -> String {
    let described = stack::grow(STACK, || format!("{module:?}"));
    let mut outline = String::with_capacity(described.len());
    let mut rest = described.as_str();
    while let Some(letter) = rest.chars().next() {
        let plain = || rest.bytes().skip(1).position(|byte| matches!(byte, b'"' | b'S' | b'l'));
        let through = |end: char| rest.find(end).map_or(rest.len(), |at| at + 1);
        let (length, replacement) = match letter {
            '"' => (string_length(rest), None),
            // Short lines make two outlines easy to compare.
            _ if rest.starts_with("Span {") => (through('}'), Some("_\n")),
            _ if rest.starts_with("lang: ") => (through(','), Some("")),
            _ => (plain().map_or(rest.len(), |length| length + 1), None),
        };
        outline.push_str(replacement.unwrap_or(&rest[..length]));
        rest = &rest[length..];
    }
    outline
}

/// The length, quotes included, of the string that `text` starts with.
fn string_length(text: &str) -> usize {
    crate::flang::syntax::quoted::find_closer(&text[1..], "\"").map_or(text.len(), |inside| inside + 2)
}
