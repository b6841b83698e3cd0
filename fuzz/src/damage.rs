//! Edits that turn good source text or JSON into nearly good input.

use proptest::collection::vec;
use proptest::prelude::{Strategy, any};
use proptest::sample::{Index, select};

/// Pieces that readers treat specially, and bytes that are not UTF-8.
const SPLINTERS: &[&[u8]] = &[
    b"(",
    b")",
    b"[",
    b"]",
    b"{",
    b"}",
    b"\"",
    b"'",
    b"\"\"\"",
    b"\\",
    b"\\u",
    b"\\ud800",
    b",",
    b":",
    b".",
    b"->",
    b"/*",
    b"//",
    b"\n",
    b"\n  ",
    b"\r",
    b"\t",
    b"\0",
    b"-",
    b"-0",
    b"1e999",
    b"1e-999",
    b"0.",
    b"null",
    b"[]",
    b"{}",
    b"99999999999999999999999999999999999999999",
    b" of ",
    b" and ",
    b" match ",
    b" case ",
    b" result ",
    b"\xff",
    b"\xff\xfe",
    b"\xd0",
    b"\xef\xbb\xbf",
    "«".as_bytes(),
    "»".as_bytes(),
    "“".as_bytes(),
    "\u{a0}".as_bytes(),
    "\u{306}".as_bytes(),
    "𝄞".as_bytes(),
    " если ".as_bytes(),
    " не ".as_bytes(),
];

#[derive(Clone, Copy, Debug)]
enum Unit {
    Byte,
    Token,
    Line,
}

#[derive(Clone, Copy, Debug)]
enum Action {
    Delete,
    Copy,
    /// Puts a unit from elsewhere in its place, which often still parses.
    Replace,
    Swap,
    Insert,
    Overwrite,
    Truncate,
}

#[derive(Clone, Debug)]
pub struct Edit {
    unit: Unit,
    action: Action,
    at: Index,
    other: Index,
}

pub fn edits() -> impl Strategy<Value = Vec<Edit>> {
    use Action::*;
    let units = select(&[Unit::Byte, Unit::Token, Unit::Token, Unit::Line][..]);
    let actions = select(&[Delete, Copy, Replace, Replace, Swap, Insert, Overwrite, Truncate][..]);
    let edit = (units, actions, any::<Index>(), any::<Index>());
    vec(edit.prop_map(|(unit, action, at, other)| Edit { unit, action, at, other }), 1..=3)
}

pub fn apply(edits: &[Edit], text: &[u8]) -> Vec<u8> {
    edits.iter().fold(text.to_vec(), |text, edit| edit.apply(&text))
}

impl Edit {
    fn apply(&self, text: &[u8]) -> Vec<u8> {
        let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
        let mut units: Vec<&[u8]> = match self.unit {
            Unit::Byte => text.chunks(1).collect(),
            // A token takes the spaces after it.
            Unit::Token => text.chunk_by(|a, b| *b == b' ' || is_in_word(a) && is_in_word(b)).collect(),
            Unit::Line => text.split_inclusive(|byte| *byte == b'\n').collect(),
        };
        let splinter = *self.other.get(SPLINTERS);
        if units.is_empty() {
            return splinter.to_vec();
        }
        let (at, other) = (self.at.index(units.len()), self.other.index(units.len()));
        match self.action {
            Action::Delete => _ = units.remove(at),
            Action::Copy => units.insert(at, units[other]),
            Action::Replace => units[at] = units[other],
            Action::Swap => units.swap(at, other),
            Action::Insert => units.insert(at, splinter),
            Action::Overwrite => units[at] = splinter,
            Action::Truncate => units.truncate(at),
        }
        units.concat()
    }
}
