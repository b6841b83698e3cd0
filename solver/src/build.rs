//! Constants, and the boolean and arithmetic operators with constants folded.

use dashu_int::IBig;
use dashu_int::ops::BitTest;
use dashu_ratio::RBig;

use crate::term::{Head, Op, Sort, Term, Terms};

/// Larger arithmetic is not folded: repeated squaring would never end here.
const MAX_FOLDED_BITS: usize = 16_384;

impl Terms {
    pub fn bool(&self, value: bool) -> Term {
        self.intern(Head::Bool(value), Vec::new(), Sort::Bool)
    }

    pub fn int(&self, value: impl Into<IBig>) -> Term {
        self.intern(Head::Int(value.into()), Vec::new(), Sort::Int)
    }

    pub fn real(&self, value: impl Into<RBig>) -> Term {
        self.intern(Head::Real(value.into()), Vec::new(), Sort::Real)
    }

    /// The low `width` bits of `value` in two's complement.
    pub fn bits(&self, width: u32, value: i128) -> Term {
        let value = value as u128 & (u128::MAX >> (128 - width));
        self.intern(Head::Bits { width, value }, Vec::new(), Sort::Bits(width))
    }

    pub fn float(&self, value: f64) -> Term {
        let value = if value.is_nan() { f64::NAN } else { value };
        self.intern(Head::Float(value.to_bits()), Vec::new(), Sort::Float64)
    }

    /// Zero of the same sort, integer or real, as `like`.
    pub fn zero_like(&self, like: Term) -> Term {
        self.numeral(RBig::ZERO, like)
    }

    fn numeral(&self, value: RBig, like: Term) -> Term {
        if self.sort(like) == Sort::Int { self.int(value.trunc()) } else { self.real(value) }
    }

    pub fn as_bool(&self, term: Term) -> Option<bool> {
        self.inspect(term, |node| if let Head::Bool(value) = node.head { Some(value) } else { None })
    }

    pub fn as_numeral(&self, term: Term) -> Option<RBig> {
        self.inspect(term, |node| match &node.head {
            Head::Int(value) => Some(value.clone().into()),
            Head::Real(value) => Some(value.clone()),
            _ => None,
        })
    }

    pub fn as_application(&self, term: Term) -> Option<(Op, Vec<Term>)> {
        self.inspect(term, |it| if let Head::Op(op) = it.head { Some((op, it.args.clone())) } else { None })
    }

    /// The operands of every application of `op` so far.
    pub fn applications(&self, op: Op) -> Vec<Vec<Term>> {
        let nodes = &self.tables.borrow().nodes;
        nodes.iter().filter(|node| node.head == Head::Op(op)).map(|node| node.args.clone()).collect()
    }

    fn operand_of(&self, op: Op, term: Term) -> Option<Term> {
        self.inspect(term, |node| (node.head == Head::Op(op)).then(|| node.args[0]))
    }

    pub fn not(&self, term: Term) -> Term {
        match self.as_bool(term) {
            Some(value) => self.bool(!value),
            None => self.operand_of(Op::Not, term).unwrap_or_else(|| self.apply(Op::Not, &[term])),
        }
    }

    pub fn and(&self, terms: impl IntoIterator<Item = Term>) -> Term {
        self.junction(Op::And, true, terms)
    }

    pub fn or(&self, terms: impl IntoIterator<Item = Term>) -> Term {
        self.junction(Op::Or, false, terms)
    }

    fn junction(&self, op: Op, neutral: bool, terms: impl IntoIterator<Item = Term>) -> Term {
        let mut kept = Vec::new();
        for term in terms {
            match self.as_bool(term) {
                Some(value) if value == neutral => {}
                Some(_) => return term,
                None => kept.push(term),
            }
        }
        match kept[..] {
            [] => self.bool(neutral),
            [only] => only,
            _ => self.apply(op, &kept),
        }
    }

    pub fn implies(&self, premise: Term, conclusion: Term) -> Term {
        self.or([self.not(premise), conclusion])
    }

    pub fn ite(&self, condition: Term, then: Term, otherwise: Term) -> Term {
        match self.as_bool(condition) {
            Some(true) => then,
            Some(false) => otherwise,
            None if then == otherwise => then,
            None if self.as_bool(then) == Some(true) => self.or([condition, otherwise]),
            None if self.as_bool(otherwise) == Some(false) => self.and([condition, then]),
            None => self.apply(Op::Ite, &[condition, then, otherwise]),
        }
    }

    pub fn equal(&self, left: Term, right: Term) -> Term {
        match (self.as_bool(left), self.as_bool(right)) {
            _ if left == right => self.bool(true),
            (Some(value), _) => self.ite(self.bool(value), right, self.not(right)),
            (_, Some(_)) => self.equal(right, left),
            _ => self.relation(Op::Equal, left, right, RBig::eq),
        }
    }

    pub fn less(&self, left: Term, right: Term) -> Term {
        self.relation(Op::Less, left, right, RBig::lt)
    }

    pub fn at_most(&self, left: Term, right: Term) -> Term {
        self.relation(Op::AtMost, left, right, RBig::le)
    }

    pub fn between(&self, low: Term, value: Term, high: Term) -> Term {
        self.and([self.at_most(low, value), self.at_most(value, high)])
    }

    fn relation(&self, op: Op, left: Term, right: Term, holds: fn(&RBig, &RBig) -> bool) -> Term {
        if let (Some(left), Some(right)) = (self.as_numeral(left), self.as_numeral(right)) {
            return self.bool(holds(&left, &right));
        }
        if left == right {
            return self.bool(op != Op::Less);
        }
        // Z3 is far stronger on integers that it can see as integers.
        match (self.as_integer(left), self.as_integer(right)) {
            (Some(left), Some(right)) => self.apply(op, &[left, right]),
            _ => self.apply(op, &[left, right]),
        }
    }

    /// The integer term that this real term is a plain conversion of.
    pub fn as_integer(&self, real: Term) -> Option<Term> {
        match self.as_numeral(real) {
            Some(value) => (self.sort(real) == Sort::Real && value.is_int()).then(|| self.int(value.trunc())),
            None => self.operand_of(Op::ToReal, real),
        }
    }

    pub fn to_real(&self, integer: Term) -> Term {
        self.as_numeral(integer).map_or_else(|| self.apply(Op::ToReal, &[integer]), |value| self.real(value))
    }

    pub fn add(&self, left: Term, right: Term) -> Term {
        self.commutative(Op::Add, left, right, |a, b| a + b)
    }

    pub fn multiply(&self, left: Term, right: Term) -> Term {
        self.opaque_product(left, right)
            .unwrap_or_else(|| self.commutative(Op::Multiply, left, right, |a, b| a * b))
    }

    fn commutative(&self, op: Op, left: Term, right: Term, fold: fn(RBig, RBig) -> RBig) -> Term {
        if let (Some(a), Some(b)) = (self.as_numeral(left), self.as_numeral(right)) {
            let bits = |value: &RBig| value.numerator().bit_len() + value.denominator().bit_len();
            let is_small = bits(&a) + bits(&b) <= MAX_FOLDED_BITS;
            return if is_small { self.numeral(fold(a, b), left) } else { self.apply(op, &[left, right]) };
        }
        match (self.as_integer(left), self.as_integer(right)) {
            (Some(left), Some(right)) => self.to_real(self.commutative(op, left, right, fold)),
            _ => self.apply(op, &[left.min(right), left.max(right)]),
        }
    }

    pub fn negate(&self, term: Term) -> Term {
        if let Some(value) = self.as_numeral(term) {
            return self.numeral(-value, term);
        }
        match self.as_integer(term) {
            Some(integer) => self.to_real(self.negate(integer)),
            None => self.operand_of(Op::Negate, term).unwrap_or_else(|| self.apply(Op::Negate, &[term])),
        }
    }

    pub fn subtract(&self, left: Term, right: Term) -> Term {
        self.add(left, self.negate(right))
    }

    pub fn abs(&self, term: Term) -> Term {
        self.ite(self.less(term, self.zero_like(term)), self.negate(term), term)
    }

    /// Integer division toward zero. Unspecified for a zero divisor.
    pub fn truncated_quotient(&self, dividend: Term, divisor: Term) -> Term {
        let euclidean = self.apply(Op::EuclideanDivide, &[dividend, divisor]);
        let sign = self.ite(self.less(divisor, self.int(0)), self.int(-1), self.int(1));
        self.ite(self.overshoots(dividend, divisor), self.add(euclidean, sign), euclidean)
    }

    /// The remainder with the dividend's sign. Unspecified for a zero divisor.
    pub fn truncated_remainder(&self, dividend: Term, divisor: Term) -> Term {
        let euclidean = self.apply(Op::EuclideanModulo, &[dividend, divisor]);
        self.ite(self.overshoots(dividend, divisor), self.subtract(euclidean, self.abs(divisor)), euclidean)
    }

    /// Whether Euclidean division goes one step further from zero than truncation does.
    fn overshoots(&self, dividend: Term, divisor: Term) -> Term {
        let (zero, rest) = (self.int(0), self.apply(Op::EuclideanModulo, &[dividend, divisor]));
        self.and([self.less(dividend, zero), self.less(zero, rest), self.not(self.equal(divisor, zero))])
    }
}
