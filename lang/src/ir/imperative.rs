//! The operations of a language with mutable arrays, strings of bytes and effects.
//!
//! An array has the type of a list, and is a length and a reference to a buffer that its copies share. The
//! evaluator writes to that buffer. The logic takes an array for a value, so a front end must put [`Imperative::Shared`]
//! on each read that could see a write made through another name.
//!
//! A string has one character for each byte. Indices, counts and bytes are of type [`INT`], and indices start at 0.

use super::{Type, WordType};

pub const INT: WordType = WordType { signed: true, bits: 64 };
/// The name of the type that stands for a pointer, a handle or an interface object. No program can declare it.
pub const REFERENCE: &str = "a reference";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Imperative {
    /// The items of a list or an array, in a buffer of their own.
    NewArray,
    /// Of an array or a string.
    Length,
    /// Array, index.
    Item,
    /// Array, index, item: the array.
    Store,
    /// Array, item: the longer array.
    Push,
    /// Array, length: the shorter array.
    Truncate,
    /// From, to: the list of the integers between, without the last.
    Range,
    /// String, index.
    Byte,
    /// String, index, count.
    Substring,
    FromByte,
    /// The value as comparisons see it, with each string in it cut at its first zero byte.
    Key,
    /// −1, 0 or 1, as one key stands to another.
    Order,
    /// Of a key. It is never negative.
    Hash,
    /// Writes a string, and gives `да`.
    Print(Stream),
    /// Ends the program with a status.
    Exit,
    /// Tick, value: the value, of which the logic knows only the length, if it is an array.
    ///
    /// A tick is an integer that no other of these nodes gets during the same call of the function. The logic takes
    /// the value for some function of it, so only the operand of an `Unknown` may call a function that has ticks.
    Shared,
    /// Tick, expression: the value of that expression, which the logic does not look into.
    Unknown,
    /// Cell, value: writes the value into the cell, which is an array of one item, and gives `да`.
    Put,
    /// The value in a cell. It and those below have no encoding, and stand only inside an `Unknown`.
    Get,
    /// The operand unchanged, at another type.
    Cast,
    NewHandle,
    /// The value that a handle was made of, unless its place has been given to another.
    ReadHandle,
    /// A call that leaves the program, by its name. Evaluating it is undetermined.
    External,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stream {
    Output,
    Error,
}

impl Imperative {
    /// Whether it gives a `result` for `operands`.
    pub(super) fn is_typed(self, operands: &[Type], result: &Type) -> bool {
        use Imperative::*;
        use Type::{BigInteger, Bool, List, Text, Word};
        match (self, operands, result) {
            (NewArray, [array @ List(_)], _) | (Truncate, [array @ List(_), Word(INT)], _) => array == result,
            (Item, [List(item), Word(INT)], _) | (Get, [List(item)], _) => **item == *result,
            (Store, [array @ List(item), Word(INT), new], _) | (Push, [array @ List(item), new], _) => {
                **item == *new && array == result
            }
            (Put, [List(item), new], Bool) => **item == *new,
            (Range, [Word(INT), Word(INT)], List(item)) => **item == Word(INT),
            (Key, [value], _) | (Shared | Unknown, [BigInteger, value], _) => value == result,
            (Order, [left, right], Word(INT)) => left == right,
            (Length, [List(_) | Text], Word(INT))
            | (Byte, [Text, Word(INT)], Word(INT))
            | (Substring, [Text, Word(INT), Word(INT)], Text)
            | (FromByte, [Word(INT)], Text)
            | (Hash, [_], Word(INT))
            | (Print(_), [Text], Bool)
            | (Exit, [Word(INT)], Bool)
            | (Cast | NewHandle | ReadHandle, [_], _)
            | (External, [Text], _) => true,
            _ => false,
        }
    }
}

/// `text` with a character for each of its bytes in UTF-8.
pub fn to_bytes(text: &str) -> String {
    text.bytes().map(char::from).collect()
}

/// The reverse. What is no UTF-8 becomes U+FFFD.
pub fn from_bytes(bytes: impl IntoIterator<Item = char>) -> String {
    String::from_utf8_lossy(&bytes.into_iter().map(|byte| byte as u8).collect::<Vec<_>>()).into_owned()
}
