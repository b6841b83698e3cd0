//! Numbers as integers. Arithmetic is exact on whole operands while it stays within ±2^53, and all
//! but unknown elsewhere, so the solver meets no reals and no rounding.

use dashu_int::IBig;
use dashu_ratio::RBig;
use flang_solver::{Datum, Sort, Symbol, Term, Terms};
use rustc_hash::FxHashMap;

use super::layer::NumberLayer;
use crate::core::{Arithmetic, NumberKind};

/// NaN is always a positive zero with the flag set, so two numbers are equal when their parts are.
#[derive(Clone)]
pub struct Number {
    nan: Term,
    negative: Term,
    /// An infinity is ±2^1024.
    floor: Term,
    /// Zero for an integer or an infinity. Otherwise positive, and ordered as the numbers are.
    rank: Term,
    /// The stored form that it was loaded from.
    stored: Option<Term>,
}

pub struct Integers<'t> {
    smt: &'t Terms,
    facts: Vec<Term>,
    stored_sort: Sort,
    /// What each operation gives where it is not exact.
    inexact: FxHashMap<Arithmetic, Symbol>,
}

/// A number with a model's NaN flag, sign and floor.
pub fn read(parts: &[Datum]) -> f64 {
    let is_fractional = parts.get(3).and_then(Datum::integer).is_some_and(|rank| !rank.is_zero());
    let whole = super::reals::read(parts);
    if is_fractional { whole + 0.5 } else { whole }
}

impl<'t> Integers<'t> {
    pub fn new(smt: &'t Terms) -> Self {
        let stored_sort = smt.declare_sort();
        smt.define_datatype(stored_sort, vec![vec![Sort::Bool, Sort::Bool, Sort::Int, Sort::Int]]);
        Self { smt, facts: Vec::new(), stored_sort, inexact: FxHashMap::default() }
    }

    fn power_of_two(&self, exponent: usize) -> Term {
        self.smt.int(IBig::ONE << exponent)
    }

    fn whole(&self, integer: Term, negative_zero: Term) -> Number {
        let (smt, zero) = (self.smt, self.smt.int(0));
        let negative = smt.or([smt.less(integer, zero), smt.and([negative_zero, smt.equal(integer, zero)])]);
        Number { nan: smt.bool(false), negative, floor: integer, rank: zero, stored: None }
    }

    /// States what makes these parts a number.
    fn well_formed(&mut self, number: Number) -> Number {
        let (smt, zero, infinity) = (self.smt, self.smt.int(0), self.power_of_two(1024));
        let is_zero = smt.and([smt.equal(number.floor, zero), smt.equal(number.rank, zero)]);
        self.facts.extend([
            smt.at_most(zero, number.rank),
            smt.implies(number.nan, smt.and([is_zero, smt.not(number.negative)])),
            smt.or([is_zero, smt.equal(number.negative, smt.less(number.floor, zero))]),
            smt.between(smt.negate(infinity), number.floor, infinity),
            smt.implies(smt.equal(number.floor, infinity), smt.equal(number.rank, zero)),
        ]);
        number
    }

    fn ordered(&self, a: &Number, b: &Number, ranks_in_order: Term) -> Term {
        let smt = self.smt;
        let tie = smt.and([smt.at_most(a.floor, b.floor), ranks_in_order]);
        smt.and([smt.not(a.nan), smt.not(b.nan), smt.or([smt.less(a.floor, b.floor), tie])])
    }
}

impl NumberLayer for Integers<'_> {
    type Number = Number;

    fn stored_sort(&mut self) -> Sort {
        self.stored_sort
    }

    fn store(&mut self, number: &Number) -> Term {
        number.stored.unwrap_or_else(|| self.smt.construct(self.stored_sort, 0, self.probes(number)))
    }

    fn load(&mut self, stored: Term) -> Number {
        let [nan, negative, floor, rank] = [0, 1, 2, 3].map(|field| self.smt.select(0, field, stored));
        self.well_formed(Number { nan, negative, floor, rank, stored: Some(stored) })
    }

    fn probes(&self, number: &Number) -> Vec<Term> {
        vec![number.nan, number.negative, number.floor, number.rank]
    }

    fn constant(&mut self, value: f64) -> Number {
        let smt = self.smt;
        let floor = match RBig::try_from(value) {
            Ok(finite) => smt.int(finite.floor()),
            Err(_) if value.is_nan() => smt.int(0),
            Err(_) if value > 0.0 => self.power_of_two(1024),
            Err(_) => smt.negate(self.power_of_two(1024)),
        };
        // The bits of a double rise with its magnitude.
        let ordinal = if value < 0.0 { !value.to_bits() } else { value.to_bits() };
        let rank = smt.int(if value.fract().abs() > 0.0 { ordinal } else { 0 });
        let negative = smt.bool(value.is_sign_negative() && !value.is_nan());
        Number { nan: smt.bool(value.is_nan()), negative, floor, rank, stored: None }
    }

    fn variable(&mut self, kind: NumberKind) -> Number {
        let smt = self.smt;
        let (negative, floor) = (smt.fresh(Sort::Bool), smt.fresh(Sort::Int));
        let number = match kind.is_integral() {
            true => self.whole(floor, negative),
            false => self.well_formed(Number {
                nan: smt.fresh(Sort::Bool),
                negative,
                floor,
                rank: smt.fresh(Sort::Int),
                stored: None,
            }),
        };
        let fits = self.fits(&number, kind);
        self.facts.extend(fits);
        number
    }

    fn choose(&mut self, condition: Term, a: &Number, b: &Number) -> Number {
        let pick = |part: fn(&Number) -> Term| self.smt.ite(condition, part(a), part(b));
        let (nan, negative) = (pick(|it| it.nan), pick(|it| it.negative));
        Number { nan, negative, floor: pick(|it| it.floor), rank: pick(|it| it.rank), stored: None }
    }

    fn arithmetic(&mut self, op: Arithmetic, a: &Number, b: &Number) -> Number {
        let (smt, zero, edge) = (self.smt, self.smt.int(0), self.power_of_two(53));
        let (signs_differ, nonzero) =
            (smt.not(smt.equal(a.negative, b.negative)), smt.not(smt.equal(b.floor, zero)));
        let rest = || smt.truncated_remainder(a.floor, b.floor);
        let always = smt.bool(true);
        let (integer, negative_zero, is_integer) = match op {
            Arithmetic::Add => (smt.add(a.floor, b.floor), smt.and([a.negative, b.negative]), always),
            Arithmetic::Subtract => {
                (smt.subtract(a.floor, b.floor), smt.and([a.negative, signs_differ]), always)
            }
            Arithmetic::Multiply => (smt.multiply(a.floor, b.floor), signs_differ, always),
            Arithmetic::Divide => (
                smt.truncated_quotient(a.floor, b.floor),
                signs_differ,
                smt.and([nonzero, smt.equal(rest(), zero)]),
            ),
            Arithmetic::Remainder => (rest(), a.negative, nonzero),
        };
        let applies = smt.and([self.is_whole(a), self.is_whole(b), is_integer]);

        let sort = self.stored_sort;
        let symbol = *self.inexact.entry(op).or_insert_with(|| smt.declare(vec![sort; 2], sort));
        let operands = vec![self.store(a), self.store(b)];
        let rounded = self.load(smt.call(symbol, operands));
        // Past the edge, a result is at least still whole and past it.
        let (above, below) = (smt.less(edge, integer), smt.less(integer, smt.negate(edge)));
        for (beyond, stays) in
            [(above, smt.at_most(edge, rounded.floor)), (below, smt.at_most(rounded.floor, smt.negate(edge)))]
        {
            self.facts.push(
                smt.implies(smt.and([applies, beyond]), smt.and([stays, smt.equal(rounded.rank, zero)])),
            );
        }
        let is_exact = smt.and([applies, smt.not(above), smt.not(below)]);
        self.choose(is_exact, &self.whole(integer, negative_zero), &rounded)
    }

    fn floor(&mut self, number: &Number) -> Number {
        Number { rank: self.smt.int(0), stored: None, ..*number }
    }

    fn of_integer(&mut self, integer: Term) -> Number {
        self.whole(integer, self.smt.bool(false))
    }

    fn integer_of(&mut self, number: &Number) -> Term {
        number.floor
    }

    fn same(&mut self, a: &Number, b: &Number) -> Term {
        self.smt.and(self.probes(a).into_iter().zip(self.probes(b)).map(|(a, b)| self.smt.equal(a, b)))
    }

    fn less(&mut self, a: &Number, b: &Number) -> Term {
        self.ordered(a, b, self.smt.less(a.rank, b.rank))
    }

    fn at_most(&mut self, a: &Number, b: &Number) -> Term {
        self.ordered(a, b, self.smt.at_most(a.rank, b.rank))
    }

    fn is_whole(&mut self, number: &Number) -> Term {
        let (smt, infinity) = (self.smt, self.power_of_two(1024));
        let finite = [smt.less(smt.negate(infinity), number.floor), smt.less(number.floor, infinity)];
        smt.and([smt.not(number.nan), smt.equal(number.rank, smt.int(0))].into_iter().chain(finite))
    }

    fn into_facts(self) -> Vec<Term> {
        self.facts
    }
}
