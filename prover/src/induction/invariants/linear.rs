//! The linear equations, bounds and residues that some integers obey on the samples.

use flang_kernel::logic::{Logic, Term};
use flang_lang::ir::Arithmetic;

use super::features::Feature;
use super::shapes::{push_new, scaled, sum};
use crate::induction::lemmas::{Mask, SAMPLES};

const MAX_COEFFICIENT: i128 = 4096;
/// Fewer samples than this say nothing.
const MIN_SUPPORT: usize = 6;
/// A count in a `number` stays exact while it is at most the last of these times a length.
const GROWTH_FACTORS: [i128; 3] = [2, 3, 7];

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It counts the rounds.
    Clock,
    Changing,
    /// It is read off the inputs.
    Fixed,
}

pub struct Quantity {
    pub feature: Feature,
    pub role: Role,
    pub is_length: bool,
    /// On each sample.
    pub values: Vec<Option<i128>>,
}

#[derive(Default)]
pub struct Laws {
    /// With the residues.
    pub equations: Vec<Term>,
    pub bounds: Vec<Term>,
    /// Less likely to be needed, or to be true.
    pub further: Vec<Term>,
}

/// A sum of quantities, by their positions, with coefficients.
type Combination = Vec<(usize, i128)>;

pub struct Miner<'m, 'p> {
    pub logic: &'m Logic<'p>,
    pub quantities: Vec<Quantity>,
    /// The whole numbers that the program names.
    pub constants: Vec<i128>,
    pub moduli: Vec<i128>,
}

impl Miner<'_, '_> {
    /// On the samples `rows`, where `mode` is true if there is one.
    pub fn laws(&self, rows: Mask, mode: Option<Term>) -> Laws {
        let logic = self.logic;
        let is_there = |at: &usize| self.quantities[*at].feature.variant.is_none_or(|it| Some(it) == mode);
        let all: Vec<_> = (0..self.quantities.len()).filter(is_there).collect();
        let is_known =
            |row: &usize| rows.has(*row) && all.iter().all(|at| self.quantities[*at].values[*row].is_some());
        let rows: Vec<_> = (0..SAMPLES).filter(is_known).collect();
        let mut laws = Laws::default();
        if rows.len() < MIN_SUPPORT {
            return laws;
        }
        let changes = |at: usize| self.quantities[at].role != Role::Fixed;
        for (combination, constant) in self.equations(&all, &rows) {
            let (left, right) = self.sides(&combination, constant);
            laws.equations
                .extend(combination.iter().any(|(at, _)| changes(*at)).then(|| logic.equal(left, right)));
        }
        for at in all.iter().copied().filter(|at| changes(*at)) {
            self.bound(at, &all, &rows, &mut laws);
            for modulus in &self.moduli {
                let residue = |row: &usize| self.value(&[(at, 1)], *row) % modulus;
                if rows.iter().all(|row| residue(row) == residue(&rows[0])) {
                    let term = self.quantities[at].feature.term;
                    let remainder = logic.arithmetic(Arithmetic::Remainder, term, logic.integer(*modulus));
                    laws.equations.push(logic.equal(remainder, logic.integer(residue(&rows[0]))));
                }
            }
        }
        laws
    }

    /// Adds the bounds on the quantity `at`: by constants, by `others`, and of its sums with those.
    fn bound(&self, at: usize, others: &[usize], rows: &[usize], laws: &mut Laws) {
        let greatest =
            |terms: &[(usize, i128)]| rows.iter().map(|row| self.value(terms, *row)).max().unwrap_or(0);
        let at_most = |terms: &[(usize, i128)], constant| {
            let (left, right) = self.sides(terms, constant);
            self.logic.at_most(left, right)
        };
        let tight = |terms: &[(usize, i128)]| {
            Some(greatest(terms)).filter(|it| it.abs() <= 1).map(|it| at_most(terms, it))
        };
        let is_constant = |at: usize| greatest(&[(at, 1)]) == -greatest(&[(at, -1)]);
        let Quantity { role, is_length, .. } = self.quantities[at];

        let mut bounds = Vec::new();
        for sign in [-1, 1] {
            let most = greatest(&[(at, sign)]);
            let near = self.constants.iter().flat_map(|it| [it * sign, it * sign - i128::from(*it > 1)]);
            let is_plain = if sign < 0 { most == 0 && is_length } else { role == Role::Clock };
            if let Some(limit) = near.filter(|limit| *limit >= most).min().filter(|_| !is_plain) {
                (if limit == most { &mut bounds } else { &mut laws.further })
                    .push(at_most(&[(at, sign)], limit));
            }
        }
        for other in others.iter().copied().filter(|other| *other != at && !is_constant(*other)) {
            let role = self.quantities[other].role;
            bounds.extend(tight(&[(at, 1), (other, -1)]));
            bounds.extend(tight(&[(at, -1), (other, 1)]).filter(|_| role == Role::Fixed));
            for third in others.iter().copied().filter(|third| *third > at && *third != other) {
                if self.quantities[third].role != Role::Fixed && !is_constant(at) && !is_constant(third) {
                    laws.further.extend(tight(&[(at, 1), (third, 1), (other, -1)]));
                }
            }
            for sign in [1, -1].into_iter().filter(|_| role == Role::Clock) {
                let holds = |factor: &i128| greatest(&[(at, sign), (other, -factor)]) <= 0;
                let least = GROWTH_FACTORS.into_iter().find(holds).filter(|_| !holds(&1));
                let factors = least.into_iter().chain(least.and(GROWTH_FACTORS.last().copied()));
                bounds.extend(factors.map(|factor| at_most(&[(at, sign), (other, -factor)], 0)));
            }
        }
        // What stands still on the samples has its equation, and bounds only in case that it moves elsewhere.
        (if is_constant(at) { &mut laws.further } else { &mut laws.bounds }).extend(bounds);
    }

    /// For each changing quantity with few values, that it has each; for any other, that it is zero or is not.
    pub fn modes(&self, rows: Mask) -> Vec<(Term, Term)> {
        let logic = self.logic;
        let mut modes = Vec::new();
        for Quantity { feature, values, .. } in self.quantities.iter().filter(|it| it.role != Role::Fixed) {
            let mut seen = Vec::new();
            push_new(&mut seen, (0..SAMPLES).filter(|row| rows.has(*row)).filter_map(|row| values[row]));
            seen.sort_unstable();
            let has = |value: &i128| logic.equal(feature.term, logic.integer(*value));
            let tests = match seen.len() {
                _ if feature.variant.is_some() => Vec::new(),
                2..=4 => seen.iter().map(has).collect(),
                _ if seen.first() == Some(&0) => vec![has(&0), logic.not(has(&0))],
                _ => Vec::new(),
            };
            modes.extend(tests.into_iter().map(|test| (test, feature.term)));
        }
        modes
    }

    /// That the first two quantities of the state differ, as those of two runs side by side come to.
    pub fn parting(&self) -> Option<(Term, Term)> {
        let mut changing =
            self.quantities.iter().filter(|it| it.role == Role::Changing && it.feature.variant.is_none());
        let are_apart =
            self.logic.not(self.logic.equal(changing.next()?.feature.term, changing.next()?.feature.term));
        Some((are_apart, are_apart))
    }

    fn value(&self, combination: &[(usize, i128)], row: usize) -> i128 {
        combination.iter().map(|(at, factor)| factor * self.quantities[*at].values[row].unwrap_or(0)).sum()
    }

    /// `combination` and `constant` with what is negative moved to the other side.
    fn sides(&self, combination: &[(usize, i128)], constant: i128) -> (Term, Term) {
        let logic = self.logic;
        let side = |sign: i128, constant: i128| {
            let parts = combination.iter().filter(|(_, factor)| factor * sign > 0);
            let parts =
                parts.map(|(at, factor)| scaled(logic, factor * sign, self.quantities[*at].feature.term));
            sum(logic, parts.chain((constant > 0).then(|| logic.integer(constant))))
                .unwrap_or(logic.integer(0))
        };
        (side(1, -constant), side(-1, constant))
    }

    /// A basis of the combinations of the quantities `used` that are constant on `rows`, with those constants.
    fn equations(&self, used: &[usize], rows: &[usize]) -> Vec<(Combination, i128)> {
        let unit = |at| (0..used.len()).map(|other| i128::from(other == at)).collect();
        let mut basis: Vec<Vec<i128>> = (0..used.len()).map(unit).collect();
        let combination = |factors: &[i128]| -> Combination {
            used.iter().copied().zip(factors.iter().copied()).filter(|(_, factor)| *factor != 0).collect()
        };
        for row in rows {
            let change =
                |it: &[i128]| self.value(&combination(it), *row) - self.value(&combination(it), rows[0]);
            let changes: Vec<_> = basis.iter().map(|it| change(it)).collect();
            let Some(at) = changes.iter().rposition(|it| *it != 0) else { continue };
            let pivot = basis[at].clone();
            for (factors, own) in basis.iter_mut().zip(&changes) {
                factors.iter_mut().zip(&pivot).for_each(|(it, other)| *it = *it * changes[at] - other * own);
                let divisor = factors.iter().fold(0, |divisor, it| gcd(divisor, it.abs())).max(1);
                factors.iter_mut().for_each(|it| *it /= divisor);
            }
            basis.retain(|factors| {
                factors.iter().any(|it| *it != 0) && factors.iter().all(|it| it.abs() <= MAX_COEFFICIENT)
            });
        }
        basis
            .iter()
            .map(|factors| (combination(factors), self.value(&combination(factors), rows[0])))
            .collect()
    }
}

fn gcd(one: i128, other: i128) -> i128 {
    if other == 0 { one } else { gcd(other, one % other) }
}
