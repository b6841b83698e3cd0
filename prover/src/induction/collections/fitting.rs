//! Linear relations with small coefficients that hold on all samples.

use std::iter::repeat_n;

use flang_kernel::logic::{Constant, Logic, Term};

use super::Search;
use super::observers::sum;
use crate::induction::lemmas::{Mask, SAMPLES};

/// On fewer samples than this, anything would pass.
pub const MIN_SUPPORT: u32 = 3;
const COEFFICIENTS: [i32; 4] = [0, 1, -1, 2];
const MAX_FEATURES: usize = 5;
const MAX_CONSTANT: i64 = 3;

/// `divisor` times a target lies from `low` to `high` above a sum of multiples of features. So few values are in
/// between that this determines the target.
struct Fit {
    divisor: i32,
    coefficients: Vec<i32>,
    low: i64,
    high: i64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    /// An equation with no constant.
    Homogeneous,
    Affine,
    /// A half or a third of an affine form, rounded.
    Rounded,
}

impl Search<'_, '_> {
    /// Whether no sample in `mask` makes `formula` false.
    pub fn holds(&mut self, mask: Mask, formula: Term) -> bool {
        (mask & self.samples.mask(self.logic.not(formula))).is_empty()
    }

    /// The same, with enough samples that make it true.
    pub fn is_supported(&mut self, mask: Mask, formula: Term) -> bool {
        self.holds(mask, formula) && (mask & self.samples.mask(formula)).count() >= MIN_SUPPORT
    }

    /// The simplest formula that determines the integer `target` from the `features`.
    pub fn fit(&mut self, target: Term, features: &[Term], mask: Mask, relation: Relation) -> Option<Term> {
        (features.len() <= MAX_FEATURES).then_some(())?;
        let columns: Vec<_> =
            [&target].into_iter().chain(features).map(|it| self.samples.column(*it)).collect();
        let integer = |value| match self.samples.interpreter.constant(value)? {
            Constant::Integer(integer) => i32::try_from(integer).ok(),
            _ => None,
        };
        let row = |sample: usize| columns.iter().map(|column| integer(column[sample])).collect();
        let mut rows: Vec<Vec<i32>> =
            (0..SAMPLES).filter(|sample| mask.has(*sample)).filter_map(row).collect();
        (rows.len() >= MIN_SUPPORT as usize).then_some(())?;
        rows.sort();
        rows.dedup();
        // Large values tell most candidates apart at once.
        rows.reverse();
        let combinations = COEFFICIENTS.len().pow(features.len() as u32);
        self.view.charge(500 + 6 * combinations as u64);
        let coefficients = |code: usize| {
            let digit = |at| code / COEFFICIENTS.len().pow(at as u32) % COEFFICIENTS.len();
            Vec::from_iter((0..features.len()).map(|at| COEFFICIENTS[digit(at)]))
        };
        let divisors = if relation == Relation::Rounded { 2..=3 } else { 1..=1 };
        let fit = divisors.into_iter().find_map(|divisor| {
            let fits = (0..combinations).filter_map(|code| Fit::of(&rows, divisor, coefficients(code)));
            let fits = fits.filter(|fit| relation != Relation::Homogeneous || fit.low == 0);
            fits.min_by_key(|fit| fit.coefficients.iter().map(|it| it.abs()).sum::<i32>())
        })?;
        Some(fit.formula(self.logic, target, features))
    }
}

impl Fit {
    /// Each row has the target, and then the features.
    fn of(rows: &[Vec<i32>], divisor: i32, coefficients: Vec<i32>) -> Option<Fit> {
        let (mut low, mut high) = (i64::MAX, i64::MIN);
        for row in rows {
            let multiples =
                row[1..].iter().zip(&coefficients).map(|(it, by)| i64::from(*it) * i64::from(*by));
            let rest = i64::from(row[0]) * i64::from(divisor) - multiples.sum::<i64>();
            (low, high) = (low.min(rest), high.max(rest));
            (high - low < i64::from(divisor) && rest.abs() <= MAX_CONSTANT).then_some(())?;
        }
        Some(Fit { divisor, coefficients, low, high })
    }

    fn formula(&self, logic: &Logic, target: Term, features: &[Term]) -> Term {
        let multiples = |sign: i32| {
            let pairs = features.iter().zip(&self.coefficients);
            pairs.flat_map(move |(feature, by)| repeat_n(*feature, (sign * by).max(0) as usize))
        };
        let sides = |constant: i64| {
            let left = repeat_n(target, self.divisor as usize).chain(multiples(-1));
            let left = sum(logic, left.chain([logic.integer((-constant).max(0))]));
            (left, sum(logic, multiples(1).chain([logic.integer(constant.max(0))])))
        };
        let (above, lower) = sides(self.low);
        let (below, upper) = sides(self.high);
        match self.low == self.high {
            true => logic.equal(above, lower),
            false => logic.and([logic.at_most(lower, above), logic.at_most(below, upper)]),
        }
    }
}
