//! A description of a tree that owes nothing to the printer, so that it can judge it.

use crate::syntax::tree::{MAX_DEPTH, Module};

/// A derived `Debug` cannot grow the stack as it goes, so it gets enough for the deepest tree.
const STACK: usize = MAX_DEPTH as usize * 16 * 1024;

/// Everything in the tree but positions and the keyword language.
pub fn outline(module: &Module) -> String {
    let described = stacker::grow(STACK, || format!("{module:?}"));
    let mut outline = String::with_capacity(described.len());
    let mut rest = described.as_str();
    while let Some(letter) = rest.chars().next() {
        let through = |end: char| rest.find(end).map_or(rest.len(), |at| at + 1);
        let (length, replacement) = match letter {
            '"' => (string_length(rest), None),
            // Short lines make two outlines easy to compare.
            _ if rest.starts_with("Span {") => (through('}'), Some("_\n")),
            _ if rest.starts_with(" lang: ") => (through(','), Some("")),
            _ => (letter.len_utf8(), None),
        };
        outline.push_str(replacement.unwrap_or(&rest[..length]));
        rest = &rest[length..];
    }
    outline
}

/// The length, quotes included, of the string that `text` starts with.
fn string_length(text: &str) -> usize {
    crate::syntax::flang::quoted::find_closer(&text[1..], "\"").map_or(text.len(), |inside| inside + 2)
}
