//! Masks and shifts as arithmetic, on the integers that words hold.

use dashu_int::IBig;
use flang_lang::ir::WordType;
use flang_solver::{Op, Sort, Symbol, Term, Terms};

/// A constant mask with more runs of ones than this is treated as an unknown one.
const MAX_RUNS: usize = 4;
const MAX_MASKINGS: usize = 8;
const MAX_DIVISORS: usize = 4;

/// Two words, and the bits that they have in common.
struct Masking {
    word: WordType,
    operands: [Term; 2],
    result: Term,
}

pub struct Bits<'t> {
    smt: &'t Terms,
    /// The unknown functions for a power of two and for common bits, declared on first use.
    symbols: Option<[Symbol; 2]>,
    maskings: Vec<Masking>,
    facts: Vec<Term>,
}

impl<'t> Bits<'t> {
    pub fn new(smt: &'t Terms) -> Self {
        Self { smt, symbols: None, maskings: Vec::new(), facts: Vec::new() }
    }

    fn symbols(&mut self) -> [Symbol; 2] {
        *self.symbols.get_or_insert_with(|| [1, 2].map(|it| self.smt.declare(vec![Sort::Int; it], Sort::Int)))
    }

    fn two_to(&self, exponent: usize) -> Term {
        self.smt.int(IBig::ONE << exponent)
    }

    fn is_power(&self, word: WordType, integer: Term) -> Term {
        self.smt.or((0..word.bits.into()).map(|exponent| self.smt.equal(integer, self.two_to(exponent))))
    }

    /// Two to the power of `count`, which is taken modulo the width.
    pub fn power(&mut self, word: WordType, count: Term) -> Term {
        let smt = self.smt;
        let width = usize::from(word.bits);
        if let Some(count) = as_i128(smt, count) {
            return self.two_to(count.rem_euclid(width as i128) as usize);
        }
        let exponent = smt.apply(Op::EuclideanModulo, &[count, smt.int(width)]);
        let power = smt.call(self.symbols()[0], vec![exponent]);
        for known in 0..width {
            let is_at_least = smt.at_most(smt.int(known), exponent);
            let is_at_most = smt.at_most(exponent, smt.int(known));
            self.facts.push(smt.implies(is_at_least, smt.at_most(self.two_to(known), power)));
            self.facts.push(smt.implies(is_at_most, smt.at_most(power, self.two_to(known))));
        }
        self.facts.push(self.is_power(word, power));
        power
    }

    /// The bits that two words have in common.
    pub fn and(&mut self, word: WordType, left: Term, right: Term) -> Term {
        let by_constant = |value, mask| self.by_constant(word, value, as_i128(self.smt, mask)?);
        if let Some(known) = by_constant(left, right).or_else(|| by_constant(right, left)) {
            return known;
        }
        let result = self.smt.call(self.symbols()[1], vec![left.min(right), left.max(right)]);
        self.maskings.push(Masking { word, operands: [left, right], result });
        result
    }

    /// Each run of ones keeps what lies below its top, less what lies below its bottom.
    fn by_constant(&self, word: WordType, value: Term, mask: i128) -> Option<Term> {
        let smt = self.smt;
        let width = usize::from(word.bits);
        let is_set = |bit: usize| bit < width && mask >> bit & 1 == 1;
        let edges: Vec<_> = (0..=width).filter(|at| is_set(*at) != (*at > 0 && is_set(at - 1))).collect();
        let below = |bit: usize| match bit {
            0 => smt.int(0),
            _ if bit == width => value,
            _ => smt.apply(Op::EuclideanModulo, &[value, self.two_to(bit)]),
        };
        let runs = edges.chunks(2).map(|run| smt.subtract(below(run[1]), below(run[0])));
        (edges.len() <= 2 * MAX_RUNS).then(|| runs.fold(smt.int(0), |sum, run| smt.add(sum, run)))
    }

    /// Of the common bits of a value and a mask that is no constant:
    ///
    /// - They lie between 0 and the value, unless that is negative.
    /// - A positive value has none in common with the one before it just when it is a power of two.
    ///
    /// And for each unknown divisor so far, if it is a power of two:
    ///
    /// - A mask that is one less leaves the Euclidean remainder.
    /// - The complement of that mask takes the remainder away, and leaves a multiple.
    /// - The divisor itself, as a mask, is left if the quotient is odd, and else nothing is.
    pub fn into_facts(mut self) -> Vec<Term> {
        let smt = self.smt;
        let mut facts = std::mem::take(&mut self.facts);
        if self.maskings.is_empty() {
            return facts;
        }
        let zero = smt.int(0);
        let before = |integer| smt.add(integer, smt.int(-1));
        let modulo = |dividend, divisor| smt.apply(Op::EuclideanModulo, &[dividend, divisor]);
        let divisions = [Op::EuclideanModulo, Op::EuclideanDivide].map(|op| smt.applications(op)).concat();
        let mut divisors: Vec<_> = divisions.iter().map(|operands| operands[1]).collect();
        divisors.retain(|divisor| smt.as_numeral(*divisor).is_none());
        divisors.sort();
        divisors.dedup();
        for &Masking { word, operands: [left, right], result } in self.maskings.iter().take(MAX_MASKINGS) {
            for (value, mask) in [(left, right), (right, left)] {
                facts.push(smt.implies(smt.at_most(zero, value), smt.between(zero, result, value)));
                facts.push(smt.implies(
                    smt.and([smt.less(zero, value), smt.equal(mask, before(value))]),
                    smt.equal(smt.equal(result, zero), self.is_power(word, value)),
                ));
                for &divisor in divisors.iter().take(MAX_DIVISORS).filter(|divisor| **divisor != value) {
                    let rest = modulo(value, divisor);
                    let complement = smt.subtract(smt.int(word.least() + word.greatest()), before(divisor));
                    let is_multiple = smt.equal(modulo(result, divisor), zero);
                    let parity = modulo(smt.apply(Op::EuclideanDivide, &[value, divisor]), smt.int(2));
                    let laws = [
                        (before(divisor), smt.equal(result, rest)),
                        (complement, smt.and([smt.equal(result, smt.subtract(value, rest)), is_multiple])),
                        (divisor, smt.equal(result, smt.ite(smt.equal(parity, zero), zero, divisor))),
                    ];
                    let laws = laws.map(|(form, law)| smt.implies(smt.equal(mask, form), law));
                    facts.push(smt.implies(self.is_power(word, divisor), smt.and(laws)));
                }
            }
        }
        facts
    }
}

fn as_i128(smt: &Terms, term: Term) -> Option<i128> {
    smt.as_numeral(term)?.trunc().try_into().ok()
}
