//! Numbers as SMT floats.

use flang_lang::ir::{Arithmetic, NumberKind};
use flang_solver::{Op, Sort, Term, Terms};

use super::{AbstractNumber, NumberEncoder};

pub struct Floats<'t> {
    smt: &'t Terms,
    facts: Vec<Term>,
}

impl<'t> Floats<'t> {
    pub fn new(smt: &'t Terms) -> Self {
        Self { smt, facts: Vec::new() }
    }

    fn is_finite(&self, number: Term) -> Term {
        let magnitude = self.smt.apply(Op::FloatAbs, &[number]);
        self.smt.apply(Op::FloatLess, &[magnitude, self.smt.float(f64::INFINITY)])
    }

    /// SMT's `fp.rem` rounds the quotient to nearest where we truncate, and is too big to solve, so
    /// this is a fresh value that is exact only for quotients of 0 and 1. It is NaN unless the dividend is
    /// finite and the divisor is not zero. Otherwise it has the dividend's sign, and is smaller than the divisor.
    fn remainder(&mut self, dividend: Term, divisor: Term) -> Term {
        let smt = self.smt;
        let result = smt.fresh(Sort::Float64);
        let [a, b, r] = [dividend, divisor, result].map(|number| smt.apply(Op::FloatAbs, &[number]));
        let less = |left, right| smt.apply(Op::FloatLess, &[left, right]);
        let [result_sign, dividend_sign] = [result, dividend].map(|it| smt.apply(Op::FloatIsNegative, &[it]));
        let excess = smt.apply(Op::FloatSubtract, &[a, b]);
        let magnitude =
            smt.ite(less(a, b), smt.equal(r, a), smt.implies(less(excess, b), smt.equal(r, excess)));
        self.facts.push(smt.ite(
            smt.and([self.is_finite(dividend), less(smt.float(0.0), b)]),
            smt.and([smt.equal(result_sign, dividend_sign), less(r, b), magnitude]),
            smt.apply(Op::FloatIsNan, &[result]),
        ));
        result
    }
}

impl NumberEncoder for Floats<'_> {
    type Number = Term;

    fn stored_sort(&mut self) -> Sort {
        Sort::Float64
    }

    fn store(&mut self, number: &Term) -> Term {
        *number
    }

    fn load(&mut self, stored: Term) -> Term {
        stored
    }

    fn probes(&self, number: &Term) -> Vec<Term> {
        vec![*number]
    }

    fn constant(&mut self, value: f64) -> Term {
        self.smt.float(value)
    }

    fn variable(&mut self, kind: NumberKind) -> Term {
        let number = self.smt.fresh(Sort::Float64);
        let fits = self.fits(&number, kind);
        self.facts.extend(fits);
        number
    }

    fn narrow(&mut self, number: Term, _: AbstractNumber) -> Term {
        number
    }

    fn choose(&mut self, condition: Term, then: &Term, otherwise: &Term) -> Term {
        self.smt.ite(condition, *then, *otherwise)
    }

    fn arithmetic(&mut self, op: Arithmetic, left: &Term, right: &Term) -> Term {
        // Sums and products commute, and a solver cannot see that in two circuits.
        let sorted = [*left.min(right), *left.max(right)];
        match op {
            Arithmetic::Add => self.smt.apply(Op::FloatAdd, &sorted),
            Arithmetic::Multiply => self.smt.apply(Op::FloatMultiply, &sorted),
            Arithmetic::Subtract => self.smt.apply(Op::FloatSubtract, &[*left, *right]),
            Arithmetic::Divide => self.smt.apply(Op::FloatDivide, &[*left, *right]),
            Arithmetic::Remainder => self.remainder(*left, *right),
        }
    }

    fn floor(&mut self, number: &Term) -> Term {
        self.smt.apply(Op::FloatFloor, &[*number])
    }

    fn of_integer(&mut self, _: Term) -> Term {
        self.variable(NumberKind::Integer)
    }

    fn integer_of(&mut self, _: &Term) -> Term {
        self.smt.fresh(Sort::Int)
    }

    fn same(&mut self, left: &Term, right: &Term) -> Term {
        self.smt.equal(*left, *right)
    }

    fn less(&mut self, left: &Term, right: &Term) -> Term {
        self.smt.apply(Op::FloatLess, &[*left, *right])
    }

    fn at_most(&mut self, left: &Term, right: &Term) -> Term {
        self.smt.apply(Op::FloatAtMost, &[*left, *right])
    }

    fn is_whole(&mut self, number: &Term) -> Term {
        self.smt.and([self.is_finite(*number), self.smt.equal(self.floor(number), *number)])
    }

    fn into_facts(self) -> Vec<Term> {
        self.facts
    }
}
