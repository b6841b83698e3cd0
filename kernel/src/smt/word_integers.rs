//! Machine words as the integers that they hold. Wide products and quotients, and conversions to and from
//! numbers, are out of reach as circuits and easy this way.

use dashu_int::IBig;
use flang_lang::ir::{Arithmetic, Bitwise, Shift, WordType};
use flang_solver::{Op as Smt, Term, Terms};

use crate::axioms::bits::Bits;
use crate::axioms::numbers::Range;
use crate::axioms::{division, scalars};
use crate::logic::{self, Head, Logic, Op, Sort};

pub struct WordIntegers<'t> {
    pub smt: &'t Terms,
    pub word: WordType,
}

/// What a formula does with its words.
#[derive(Default)]
pub struct WordUse {
    /// Something that is out of reach as a circuit.
    pub calculates: bool,
    pub divides: bool,
    pub works_on_bits: bool,
}

impl WordUse {
    pub fn of(logic: &Logic, terms: &[logic::Term]) -> Self {
        let mut found = Self::default();
        for node in terms.iter().map(|term| logic.node(*term)) {
            let Head::Op(op) = node.head else { continue };
            let operand = || logic.sort(node.args[0]);
            let is_wide = || matches!(operand(), Sort::Word(word) if word.bits > 8);
            match op {
                Op::Bitwise(_) | Op::BitNot | Op::Shift(_) => found.works_on_bits = true,
                Op::Arithmetic(Arithmetic::Divide | Arithmetic::Remainder) => found.divides |= is_wide(),
                Op::Arithmetic(Arithmetic::Multiply)
                | Op::Overflows(Arithmetic::Multiply)
                | Op::MultiplyHigh => found.calculates |= is_wide(),
                Op::IntegerOf => found.calculates |= matches!(operand(), Sort::Word(_)),
                Op::WordOf(_) => found.calculates |= operand() == Sort::Integer,
                _ => {}
            }
        }
        Self { calculates: found.calculates || found.divides, ..found }
    }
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

    /// The operators whose meaning on words is not that on integers. Rotations have none here.
    pub fn operator(&self, op: Op, args: &[Term], bits: &mut Bits) -> Option<Term> {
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
            (Op::BitNot, &[a]) => smt.subtract(smt.int(self.word.least() + self.word.greatest()), a),
            (Op::Bitwise(op), &[a, b]) => {
                let common = bits.and(self.word, a, b);
                let either = smt.subtract(smt.add(a, b), common);
                match op {
                    Bitwise::And => common,
                    Bitwise::Or => either,
                    Bitwise::Xor => smt.subtract(either, common),
                }
            }
            (Op::Shift(Shift::Left), &[a, count]) if a == smt.int(1) && !self.word.signed => {
                bits.power(self.word, count)
            }
            (Op::Shift(Shift::Left), &[a, count]) => self.wrap(smt.multiply(a, bits.power(self.word, count))),
            (Op::Shift(Shift::Right), &[a, count]) => {
                smt.apply(Smt::EuclideanDivide, &[a, bits.power(self.word, count)])
            }
            _ => return None,
        })
    }
}
