//! Machine words as the integers that they hold. Wide products and quotients, and conversions to and from
//! numbers, are out of reach as circuits and easy this way.

use dashu_int::IBig;
use flang_lang::ir::{Arithmetic, WordType};
use flang_solver::{Op as Smt, Term, Terms};

use crate::axioms::numbers::Range;
use crate::axioms::{division, scalars};
use crate::logic::{self, Head, Logic, Op, Sort};

pub struct WordIntegers<'t> {
    pub smt: &'t Terms,
    pub word: WordType,
}

/// Whether the words among `terms` are better seen as integers than as bits.
pub fn suit(logic: &Logic, terms: &[logic::Term]) -> bool {
    let mut gains = false;
    for node in terms.iter().map(|term| logic.node(*term)) {
        let Head::Op(op) = node.head else { continue };
        let operand = || logic.sort(node.args[0]);
        match op {
            Op::Bitwise(_) | Op::BitNot | Op::Shift(_) => return false,
            Op::Arithmetic(Arithmetic::Multiply | Arithmetic::Divide | Arithmetic::Remainder)
            | Op::Overflows(Arithmetic::Multiply)
            | Op::MultiplyHigh => gains |= matches!(operand(), Sort::Word(word) if word.bits > 8),
            Op::IntegerOf => gains |= matches!(operand(), Sort::Word(_)),
            Op::WordOf(_) => gains |= operand() == Sort::Integer,
            _ => {}
        }
    }
    gains
}

impl WordIntegers<'_> {
    fn modulus(&self) -> Term {
        self.smt.int(IBig::ONE << usize::from(self.word.bits))
    }

    /// The word with the same low bits.
    pub fn wrap(&self, integer: Term) -> Term {
        let smt = self.smt;
        let least = self.smt.int(self.word.least());
        let offset = smt.apply(Smt::EuclideanModulo, &[smt.subtract(integer, least), self.modulus()]);
        smt.ite(scalars::is_word(smt, self.word, integer), integer, smt.add(offset, least))
    }

    fn exact(&self, op: Arithmetic, a: Term, b: Term) -> Term {
        let range = Range { low: self.word.least() as f64, high: f64::INFINITY };
        match op {
            Arithmetic::Add => self.smt.add(a, b),
            Arithmetic::Subtract => self.smt.subtract(a, b),
            Arithmetic::Multiply => self.smt.multiply(a, b),
            Arithmetic::Divide => division::quotient(self.smt, a, range, b),
            Arithmetic::Remainder => division::remainder(self.smt, a, range, b),
        }
    }

    /// What bit vectors give for a zero divisor. A lemma proved of them is used of integers too.
    fn by_zero(&self, op: Arithmetic, dividend: Term) -> Term {
        let smt = self.smt;
        match op {
            Arithmetic::Remainder => dividend,
            _ if self.word.signed => smt.ite(smt.less(dividend, smt.int(0)), smt.int(1), smt.int(-1)),
            _ => smt.int(self.word.greatest()),
        }
    }

    /// The operators whose meaning on words is not that on integers.
    pub fn operator(&self, op: Op, args: &[Term]) -> Option<Term> {
        let smt = self.smt;
        Some(match (op, args) {
            (Op::Arithmetic(op @ (Arithmetic::Divide | Arithmetic::Remainder)), &[a, b]) => {
                // Only a signed quotient can leave the type.
                let wraps = op == Arithmetic::Divide && self.word.signed;
                let result = if wraps { self.wrap(self.exact(op, a, b)) } else { self.exact(op, a, b) };
                smt.ite(smt.equal(b, smt.int(0)), self.by_zero(op, a), result)
            }
            (Op::Arithmetic(op), &[a, b]) => self.wrap(self.exact(op, a, b)),
            (Op::Overflows(op), &[a, b]) => smt.not(scalars::is_word(smt, self.word, self.exact(op, a, b))),
            (Op::MultiplyHigh, &[a, b]) => {
                smt.apply(Smt::EuclideanDivide, &[smt.multiply(a, b), self.modulus()])
            }
            (Op::IntegerOf, &[a]) => a,
            _ => return None,
        })
    }
}
