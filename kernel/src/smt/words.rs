//! Machine words as bit vectors.

use flang_lang::ir::{Arithmetic, Bitwise, Shift, WordType};
use flang_solver::{Op, Term, Terms};

pub struct Words<'t> {
    pub smt: &'t Terms,
    pub word: WordType,
}

impl Words<'_> {
    fn width(&self) -> u32 {
        self.word.bits.into()
    }

    fn extend(&self, value: Term, by: u32) -> Term {
        self.smt.apply(Op::Extend { signed: self.word.signed, by }, &[value])
    }

    pub fn less(&self, left: Term, right: Term) -> Term {
        self.smt.apply(Op::BitsLess { signed: self.word.signed }, &[left, right])
    }

    pub fn wrapping(&self, op: Arithmetic, left: Term, right: Term) -> Term {
        let op = match op {
            Arithmetic::Add => Op::BitsAdd,
            Arithmetic::Subtract => Op::BitsSubtract,
            Arithmetic::Multiply => Op::BitsMultiply,
            Arithmetic::Divide => Op::BitsDivide { signed: self.word.signed },
            Arithmetic::Remainder => Op::BitsRemainder { signed: self.word.signed },
        };
        self.smt.apply(op, &[left, right])
    }

    /// The result in `extra` more bits, where it cannot wrap.
    fn widened(&self, op: Arithmetic, left: Term, right: Term, extra: u32) -> Term {
        self.wrapping(op, self.extend(left, extra), self.extend(right, extra))
    }

    pub fn overflows(&self, op: Arithmetic, left: Term, right: Term) -> Term {
        let extra = if op == Arithmetic::Multiply { self.width() } else { 1 };
        let wrapped = self.extend(self.wrapping(op, left, right), extra);
        self.smt.not(self.smt.equal(self.widened(op, left, right, extra), wrapped))
    }

    pub fn multiply_high(&self, left: Term, right: Term) -> Term {
        let product = self.widened(Arithmetic::Multiply, left, right, self.width());
        self.smt.apply(Op::Extract { high: 2 * self.width() - 1, low: self.width() }, &[product])
    }

    pub fn bitwise(&self, op: Bitwise, left: Term, right: Term) -> Term {
        let op = match op {
            Bitwise::And => Op::BitsAnd,
            Bitwise::Or => Op::BitsOr,
            Bitwise::Xor => Op::BitsXor,
        };
        self.smt.apply(op, &[left, right])
    }

    pub fn shift(&self, direction: Shift, value: Term, count: Term) -> Term {
        let smt = self.smt;
        let width = self.width();
        let count = self.bitwise(Bitwise::And, count, smt.bits(width, i128::from(width) - 1));
        let rest = self.wrapping(Arithmetic::Subtract, smt.bits(width, width.into()), count);
        let left = |by| smt.apply(Op::ShiftLeft, &[value, by]);
        let right = |by, signed| smt.apply(Op::ShiftRight { signed }, &[value, by]);
        match direction {
            Shift::Left => left(count),
            Shift::Right => right(count, self.word.signed),
            Shift::RotateLeft => self.bitwise(Bitwise::Or, left(count), right(rest, false)),
            Shift::RotateRight => self.bitwise(Bitwise::Or, right(count, false), left(rest)),
        }
    }

    /// The word of type `target` with the same low bits.
    pub fn convert(&self, value: Term, target: WordType) -> Term {
        match u32::from(target.bits) {
            wider if wider > self.width() => self.extend(value, wider - self.width()),
            bits => self.smt.apply(Op::Extract { high: bits - 1, low: 0 }, &[value]),
        }
    }

    pub fn integer_of(&self, value: Term) -> Term {
        let smt = self.smt;
        let unsigned = smt.apply(Op::BitsToNatural, &[value]);
        if !self.word.signed {
            return unsigned;
        }
        let negative = self.less(value, smt.bits(self.width(), 0));
        smt.ite(negative, smt.subtract(unsigned, smt.int(1i128 << self.width())), unsigned)
    }
}
