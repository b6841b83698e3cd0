//! Which integers of SMT can stand for a character, a word or a floor.

use flang_lang::ir::WordType;
use flang_solver::{Op, Term, Terms};

/// A character is a Unicode scalar value: at most U+10FFFF, and no surrogate.
pub fn is_code_point(smt: &Terms, code: Term) -> Term {
    let within = |low: u32, high: u32| smt.between(smt.int(low), code, smt.int(high));
    smt.or([within(0, 0xD7FF), within(0xE000, 0x10_FFFF)])
}

/// The `first` element of a text that is not empty is a character.
pub fn of_first_code(smt: &Terms, text: Term, first: Term) -> Term {
    smt.or([smt.equal(text, smt.apply(Op::SequenceEmpty, &[])), is_code_point(smt, first)])
}

/// A word lies within the range of its type.
pub fn is_word(smt: &Terms, word: WordType, integer: Term) -> Term {
    smt.between(smt.int(word.least()), integer, smt.int(word.greatest()))
}

/// A real is at least its floor, and below the next integer.
pub fn of_floor(smt: &Terms, real: Term, floor: Term) -> [Term; 2] {
    let below = smt.to_real(floor);
    [smt.at_most(below, real), smt.less(real, smt.add(below, smt.real(1)))]
}
