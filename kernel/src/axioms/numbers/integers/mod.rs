//! Numbers as integers. Arithmetic is exact on whole operands while it stays within ±2^53, and
//! elsewhere known only by its signs and its order, so the solver meets no reals and no error bounds.

mod inexact;

use dashu_int::IBig;
use dashu_ratio::RBig;
use flang_lang::ir::{Arithmetic, NumberKind};
use flang_solver::{Datum, Op, Sort, Symbol, Term, Terms};
use rustc_hash::FxHashMap;

use super::order::{self, Operation};
use super::{AbstractNumber, NumberEncoder, Range};
use crate::axioms::division;

/// Monotonicity takes a fact for each pair of operations; past this many the rest go without.
const MAX_PAIRS: usize = 60;

/// NaN is always a positive zero with the flag set, so two numbers are equal when their parts are.
#[derive(Clone)]
pub struct Number {
    nan: Term,
    negative: Term,
    /// An infinity is ±2^1024.
    floor: Term,
    /// Zero for an integer or an infinity. Otherwise positive, and ordered as the numbers are.
    rank: Term,
    abstraction: AbstractNumber,
    /// The stored form that it was loaded from.
    stored: Option<Term>,
}

impl Number {
    fn new([nan, negative, floor, rank]: [Term; 4], abstraction: AbstractNumber) -> Number {
        Number { nan, negative, floor, rank, abstraction, stored: None }
    }
}

pub struct Integers<'t> {
    smt: &'t Terms,
    facts: Vec<Term>,
    stored_sort: Sort,
    /// What each operation gives where it is not exact.
    inexact: FxHashMap<Arithmetic, Symbol>,
    unknown_product: Symbol,
    /// Each with whether it is surely exact.
    operations: Vec<(Operation<Number>, bool)>,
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
        Self {
            smt,
            facts: Vec::new(),
            stored_sort,
            inexact: FxHashMap::default(),
            unknown_product: smt.declare(vec![Sort::Int; 2], Sort::Int),
            operations: Vec::new(),
        }
    }

    fn power_of_two(&self, exponent: usize) -> Term {
        self.smt.int(IBig::ONE << exponent)
    }

    fn whole(&self, integer: Term, range: Range, negative_zero: Term) -> Number {
        let smt = self.smt;
        let zero = self.smt.int(0);
        let below = if range.low < 0.0 { smt.less(integer, zero) } else { smt.bool(false) };
        let is_zero = if range.contains(0.0) { smt.equal(integer, zero) } else { smt.bool(false) };
        let negative = smt.or([below, smt.and([negative_zero, is_zero])]);
        Number::new([smt.bool(false), negative, integer, zero], AbstractNumber::whole(range))
    }

    fn signs_differ(&self, a: &Number, b: &Number) -> Term {
        self.smt.not(self.smt.equal(a.negative, b.negative))
    }

    /// Non-linear terms slow the whole query down, and where neither factor is known to be whole, as with
    /// the fields of some item of a list, the order of products is nearly always enough.
    fn product(&self, a: &Number, b: &Number) -> Term {
        match a.abstraction.is_whole() || b.abstraction.is_whole() {
            true => self.smt.multiply(a.floor, b.floor),
            false => self.smt.call(self.unknown_product, vec![a.floor.min(b.floor), a.floor.max(b.floor)]),
        }
    }

    /// Also true of NaN.
    fn is_zero(&self, number: &Number) -> Term {
        let smt = self.smt;
        let zero = self.smt.int(0);
        let may_be = number.abstraction.may_be_nan || number.abstraction.range.contains(0.0);
        smt.and([smt.bool(may_be), smt.equal(number.floor, zero), smt.equal(number.rank, zero)])
    }

    fn is_infinite(&self, number: &Number) -> Term {
        let smt = self.smt;
        let infinity = self.power_of_two(1024);
        let range = number.abstraction.range;
        let up = smt.and([smt.bool(range.high == f64::INFINITY), smt.at_most(infinity, number.floor)]);
        let may_be_down = smt.bool(range.low == f64::NEG_INFINITY);
        smt.or([up, smt.and([may_be_down, smt.at_most(number.floor, smt.negate(infinity))])])
    }

    /// States what makes these parts a number: the rank is not negative, NaN is a positive zero, any number
    /// but zero has the sign of its floor, and nothing lies beyond the infinities.
    fn well_formed(&mut self, number: Number) -> Number {
        let smt = self.smt;
        let zero = self.smt.int(0);
        let infinity = self.power_of_two(1024);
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
        let holds = smt.ite(ranks_in_order, smt.at_most(a.floor, b.floor), smt.less(a.floor, b.floor));
        smt.and([smt.not(a.nan), smt.not(b.nan), holds])
    }
}

impl NumberEncoder for Integers<'_> {
    type Number = Number;

    fn stored_sort(&mut self) -> Sort {
        self.stored_sort
    }

    fn store(&mut self, number: &Number) -> Term {
        number.stored.unwrap_or_else(|| self.smt.construct(self.stored_sort, 0, self.probes(number)))
    }

    fn load(&mut self, stored: Term) -> Number {
        let parts = [0, 1, 2, 3].map(|field| self.smt.select(0, field, stored));
        self.well_formed(Number { stored: Some(stored), ..Number::new(parts, AbstractNumber::ANY) })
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
        Number::new([smt.bool(value.is_nan()), negative, floor, rank], AbstractNumber::of_constant(value))
    }

    fn variable(&mut self, kind: NumberKind) -> Number {
        let smt = self.smt;
        let negative = smt.fresh(Sort::Bool);
        let floor = smt.fresh(Sort::Int);
        let abstraction = AbstractNumber::of_kind(kind);
        let number = if kind.is_integral() {
            Number { abstraction: AbstractNumber::ANY, ..self.whole(floor, abstraction.range, negative) }
        } else {
            let parts = [smt.fresh(Sort::Bool), negative, floor, smt.fresh(Sort::Int)];
            self.well_formed(Number::new(parts, AbstractNumber::ANY))
        };
        self.narrow(number, abstraction)
    }

    fn narrow(&mut self, mut number: Number, abstraction: AbstractNumber) -> Number {
        let smt = self.smt;
        let old = number.abstraction.range;
        let abstraction = number.abstraction.both(abstraction);
        if !abstraction.may_be_nan {
            self.facts.push(smt.not(std::mem::replace(&mut number.nan, smt.bool(false))));
        }
        if !abstraction.may_be_fraction {
            self.facts.push(smt.equal(std::mem::replace(&mut number.rank, smt.int(0)), smt.int(0)));
        }
        let new = abstraction.range;
        let (low, high) = (self.constant(new.low), self.constant(new.high));
        for (is_new, a, b) in [(new.low > old.low, &low, &number), (new.high < old.high, &number, &high)] {
            if is_new {
                let bound = self.at_most(a, b);
                self.facts.push(smt.or([number.nan, bound]));
            }
        }
        Number { abstraction, ..number }
    }

    fn choose(&mut self, condition: Term, a: &Number, b: &Number) -> Number {
        let pick = |part: fn(&Number) -> Term| self.smt.ite(condition, part(a), part(b));
        let parts = [pick(|it| it.nan), pick(|it| it.negative), pick(|it| it.floor), pick(|it| it.rank)];
        Number::new(parts, a.abstraction.either(b.abstraction))
    }

    /// On whole operands, a whole result within ±2^53 is that of the integers, with the sign that IEEE 754
    /// gives a zero.
    fn arithmetic(&mut self, op: Arithmetic, a: &Number, b: &Number) -> Number {
        let smt = self.smt;
        let zero = self.smt.int(0);
        let edge = self.power_of_two(53);
        let abstraction = a.abstraction.arithmetic(op, b.abstraction);
        let signs_differ = self.signs_differ(a, b);
        let nonzero = smt.not(self.is_zero(b));
        let rest = || division::remainder(smt, a.floor, a.abstraction.range, b.floor);
        let always = smt.bool(true);
        let (integer, negative_zero, is_integer) = match op {
            Arithmetic::Add => (smt.add(a.floor, b.floor), smt.and([a.negative, b.negative]), always),
            Arithmetic::Subtract => {
                (smt.subtract(a.floor, b.floor), smt.and([a.negative, signs_differ]), always)
            }
            Arithmetic::Multiply => (self.product(a, b), signs_differ, always),
            Arithmetic::Divide => match division::exact_quotient(smt, a.floor, b.floor) {
                Some(quotient) => (quotient, signs_differ, nonzero),
                None => (
                    division::quotient(smt, a.floor, a.abstraction.range, b.floor),
                    signs_differ,
                    smt.and([nonzero, smt.equal(rest(), zero)]),
                ),
            },
            Arithmetic::Remainder => (rest(), a.negative, nonzero),
        };
        let are_whole = smt.and([self.is_whole(a), self.is_whole(b)]);
        let applies = smt.and([are_whole, is_integer]);
        let (above, below) = match a.abstraction.stays_exact(op, b.abstraction) {
            true => (smt.bool(false), smt.bool(false)),
            false => (smt.less(edge, integer), smt.less(integer, smt.negate(edge))),
        };
        let is_exact = smt.and([applies, smt.not(above), smt.not(below)]);
        let giving = |it: &Number| Operation { op, left: a.clone(), right: b.clone(), result: it.clone() };
        if smt.as_bool(is_exact) == Some(true) {
            let exact = self.whole(integer, abstraction.range, negative_zero);
            self.operations.push((giving(&exact), true));
            return exact;
        }

        let result = self.rounded(op, a, b);
        let result = self.narrow(result, abstraction);
        let same = self.same(&result, &self.whole(integer, Range::ALL, negative_zero));
        self.facts.extend([
            smt.implies(is_exact, same),
            // Past the edge, a result is at least still past it.
            smt.implies(smt.and([applies, above]), smt.at_most(edge, result.floor)),
            smt.implies(smt.and([applies, below]), smt.at_most(result.floor, smt.negate(edge))),
        ]);
        if op == Arithmetic::Divide {
            // A quotient that is no integer is 1/b away from one, and below 2^53 rounding moves it less.
            let is_safe = smt.and([smt.less(smt.negate(edge), a.floor), smt.less(a.floor, edge)]);
            let floor = smt.ite(signs_differ, smt.add(integer, smt.int(-1)), integer);
            self.facts.push(smt.implies(
                smt.and([are_whole, nonzero, smt.not(is_integer), is_safe]),
                smt.and([smt.equal(result.floor, floor), smt.less(zero, result.rank)]),
            ));
        }
        if op == Arithmetic::Remainder && a.abstraction.may_be_fraction {
            // A whole divisor leaves the fraction as it is.
            let is_fraction = |number: &Number| smt.less(zero, number.rank);
            let applies = smt.and([self.is_whole(b), nonzero, is_fraction(a), smt.at_most(zero, a.floor)]);
            let keeps_fraction = smt.and([smt.equal(result.floor, integer), is_fraction(&result)]);
            self.facts.push(smt.implies(applies, keeps_fraction));
        }
        let is_sum = matches!(op, Arithmetic::Add | Arithmetic::Subtract);
        if is_sum && abstraction.may_be_fraction && !abstraction.may_be_nan {
            self.bound_sum(op, a, b, &result);
        }
        let operation = giving(&result);
        let laws = order::of_one(smt, self, &operation);
        self.facts.push(laws);
        self.operations.push((operation, false));
        result
    }

    fn floor(&mut self, number: &Number) -> Number {
        Number { rank: self.smt.int(0), abstraction: number.abstraction.floor(), stored: None, ..*number }
    }

    /// A quotient of safe integers that is no integer is 1/b away from one, and rounding moves it less.
    fn floor_of_quotient(&mut self, a: &Number, b: &Number) -> Option<Number> {
        let is_safe = |it: &Number| it.abstraction.is_whole() && it.abstraction.range.is_safe();
        (is_safe(a) && is_safe(b) && b.abstraction.range.low > 0.0).then(|| {
            let range = a.abstraction.arithmetic(Arithmetic::Divide, b.abstraction).range.floor();
            self.whole(self.smt.apply(Op::EuclideanDivide, &[a.floor, b.floor]), range, a.negative)
        })
    }

    fn of_integer(&mut self, integer: Term) -> Number {
        self.whole(integer, Range::SAFE, self.smt.bool(false))
    }

    fn integer_of(&mut self, number: &Number) -> Term {
        number.floor
    }

    fn same(&mut self, a: &Number, b: &Number) -> Term {
        self.smt.and(self.probes(a).into_iter().zip(self.probes(b)).map(|(a, b)| self.smt.equal(a, b)))
    }

    fn less(&mut self, a: &Number, b: &Number) -> Term {
        let smt = self.smt;
        let is_least = b.rank == self.smt.int(0);
        self.ordered(a, b, if is_least { smt.bool(false) } else { smt.less(a.rank, b.rank) })
    }

    fn at_most(&mut self, a: &Number, b: &Number) -> Term {
        let smt = self.smt;
        let is_least = a.rank == self.smt.int(0);
        self.ordered(a, b, if is_least { smt.bool(true) } else { smt.at_most(a.rank, b.rank) })
    }

    fn is_whole(&mut self, number: &Number) -> Term {
        let smt = self.smt;
        smt.and([smt.not(number.nan), smt.equal(number.rank, smt.int(0)), smt.not(self.is_infinite(number))])
    }

    fn fits(&mut self, number: &Number, kind: NumberKind) -> Vec<Term> {
        let smt = self.smt;
        let Some((low, high)) = kind.bounds() else { return Vec::new() };
        let (low, high) = (self.constant(low).floor, self.constant(high).floor);
        let is_whole = kind.is_integral().then(|| smt.equal(number.rank, smt.int(0)));
        [smt.not(number.nan), smt.between(low, number.floor, high)].into_iter().chain(is_whole).collect()
    }

    fn into_facts(mut self) -> Vec<Term> {
        let operations = std::mem::take(&mut self.operations);
        let pairs =
            operations.iter().enumerate().flat_map(|(at, a)| operations[..at].iter().map(move |b| (a, b)));
        let related = pairs.filter(|((a, a_is_exact), (b, b_is_exact))| {
            a.op == b.op && a.op != Arithmetic::Remainder && !(*a_is_exact && *b_is_exact)
        });
        for ((a, _), (b, _)) in related.take(MAX_PAIRS) {
            let laws = [(a, b), (b, a)].map(|(low, high)| order::of_two(self.smt, &mut self, low, high));
            self.facts.extend(laws);
        }
        self.facts
    }
}
