//! Integer division, and the laws of remainders that Z3 does not find when the divisor is unknown.

use std::collections::BTreeMap;

use dashu_int::IBig;
use flang_solver::{Op, Term, Terms};
use rustc_hash::FxHashMap;

use super::range::Range;

const MAX_REMAINDERS: usize = 24;
const MAX_MONOMIALS: usize = 16;
const MAX_DEGREE: usize = 4;
const MAX_DEPTH: usize = 12;

/// Toward zero, for a dividend in `range`.
pub fn quotient(smt: &Terms, dividend: Term, range: Range, divisor: Term) -> Term {
    match range.low >= 0.0 {
        true => smt.apply(Op::EuclideanDivide, &[dividend, divisor]),
        false => smt.truncated_quotient(dividend, divisor),
    }
}

/// With the sign of the dividend, which is in `range`.
pub fn remainder(smt: &Terms, dividend: Term, range: Range, divisor: Term) -> Term {
    match range.low >= 0.0 {
        true => smt.apply(Op::EuclideanModulo, &[dividend, divisor]),
        false => smt.truncated_remainder(dividend, divisor),
    }
}

/// If `dividend` is `x − x mod divisor`, its quotient, which is that of `x` and leaves no remainder.
pub fn exact_quotient(smt: &Terms, dividend: Term, divisor: Term) -> Option<Term> {
    let operands =
        |wanted, term| smt.as_application(term).filter(|(op, _)| *op == wanted).map(|(_, args)| args);
    let terms = operands(Op::Add, dividend)?;
    [(terms[0], terms[1]), (terms[1], terms[0])].into_iter().find_map(|(x, negated)| {
        let rest = operands(Op::Negate, negated)?[0];
        let is_euclidean = |term| operands(Op::EuclideanModulo, term).is_some_and(|it| it == [x, divisor]);
        if is_euclidean(rest) {
            return Some(smt.apply(Op::EuclideanDivide, &[x, divisor]));
        }
        let is_truncated =
            is_euclidean(operands(Op::Ite, rest)?[2]) && rest == smt.truncated_remainder(x, divisor);
        is_truncated.then(|| smt.truncated_quotient(x, divisor))
    })
}

/// What is true of the Euclidean remainders made so far, by divisors that are not zero:
///
/// - Dividends that differ by a multiple of the divisor have the same remainder.
/// - Taking the remainder by a multiple of the divisor first changes no remainder.
pub fn facts(smt: &Terms) -> Vec<Term> {
    let zero = smt.int(0);
    let modulo = |dividend, divisor| smt.apply(Op::EuclideanModulo, &[dividend, divisor]);
    let is_nonzero = |divisor| smt.not(smt.equal(divisor, zero));
    let mut pairs: Vec<_> = smt.applications(Op::EuclideanModulo).iter().map(|it| (it[0], it[1])).collect();
    pairs.retain(|(_, divisor)| smt.as_numeral(*divisor).is_none());
    pairs.truncate(MAX_REMAINDERS);

    let mut facts = Vec::new();
    for &(dividend, divisor) in &pairs {
        let mut residues = Residues { smt, divisor, known: FxHashMap::default() };
        let residue = residues.of(dividend, MAX_DEPTH);
        let simpler = if residue.is_empty() { zero } else { modulo(residues.term(&residue), divisor) };
        facts.push(smt.implies(is_nonzero(divisor), smt.equal(modulo(dividend, divisor), simpler)));
    }
    for &(multiple, divisor) in &pairs {
        for &(dividend, _) in pairs.iter().filter(|(_, other)| *other == multiple && multiple != divisor) {
            let are_nonzero = [is_nonzero(divisor), is_nonzero(multiple)];
            let divides =
                smt.and(are_nonzero.into_iter().chain([smt.equal(modulo(multiple, divisor), zero)]));
            let rest = modulo(dividend, multiple);
            let whole = modulo(dividend, divisor);
            let of_rest = [rest, smt.truncated_remainder(dividend, multiple)]
                .map(|it| smt.equal(modulo(it, divisor), whole));
            let is_used = pairs.contains(&(smt.truncated_remainder(dividend, multiple), divisor));
            facts.push(smt.implies(divides, smt.and(of_rest.into_iter().take(1 + usize::from(is_used)))));
        }
    }
    facts
}

/// The coefficient of each sorted product of terms.
type Polynomial = BTreeMap<Vec<Term>, IBig>;

/// Normal forms of integer terms, up to multiples of a divisor that is not zero.
struct Residues<'t> {
    smt: &'t Terms,
    divisor: Term,
    known: FxHashMap<Term, Polynomial>,
}

impl Residues<'_> {
    fn of(&mut self, term: Term, depth: usize) -> Polynomial {
        if let Some(known) = self.known.get(&term) {
            return known.clone();
        }
        let is_small = |it: &Polynomial| {
            it.len() <= MAX_MONOMIALS && it.keys().all(|factors| factors.len() <= MAX_DEGREE)
        };
        let opened = depth.checked_sub(1).and_then(|depth| self.open(term, depth)).filter(is_small);
        let residue = opened.unwrap_or_else(|| Polynomial::from([(vec![term], IBig::ONE)]));
        self.known.insert(term, residue.clone());
        residue
    }

    fn open(&mut self, term: Term, depth: usize) -> Option<Polynomial> {
        if term == self.divisor {
            return Some(Polynomial::new());
        }
        if let Some(constant) = self.smt.as_numeral(term) {
            return Some(sum([(Vec::new(), constant.trunc())]));
        }
        let (op, args) = self.smt.as_application(term)?;
        match (op, &args[..]) {
            (Op::EuclideanModulo, &[dividend, divisor]) if divisor == self.divisor => {
                Some(self.of(dividend, depth))
            }
            (Op::Ite, &[_, a, b]) => Some(self.of(a, depth)).filter(|then| *then == self.of(b, depth)),
            (Op::Negate, &[a]) => {
                Some(sum(self.of(a, depth).into_iter().map(|(factors, times)| (factors, -times))))
            }
            (Op::Add, &[a, b]) => Some(sum(self.of(a, depth).into_iter().chain(self.of(b, depth)))),
            (Op::Multiply, &[a, b]) => {
                let (a, b) = (self.of(a, depth), self.of(b, depth));
                Some(sum(a
                    .iter()
                    .flat_map(|(x, m)| b.iter().map(move |(y, n)| ([&x[..], y].concat(), m * n)))))
            }
            _ => None,
        }
    }

    fn term(&self, polynomial: &Polynomial) -> Term {
        let smt = self.smt;
        let monomial = |(factors, times): (&Vec<Term>, &IBig)| {
            let coefficient = (*times != IBig::ONE || factors.is_empty()).then(|| smt.int(times.clone()));
            coefficient.into_iter().chain(factors.iter().copied()).reduce(|a, b| smt.multiply(a, b))
        };
        polynomial.iter().filter_map(monomial).reduce(|a, b| smt.add(a, b)).unwrap_or_else(|| smt.int(0))
    }
}

fn sum(monomials: impl IntoIterator<Item = (Vec<Term>, IBig)>) -> Polynomial {
    let mut total = Polynomial::new();
    for (mut factors, times) in monomials {
        factors.sort_unstable();
        *total.entry(factors).or_default() += times;
    }
    total.retain(|_, times| !times.is_zero());
    total
}
