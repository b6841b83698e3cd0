//! Binary64 in three SMT theories. Each module describes the arithmetic by facts that are true of it, and
//! is sound alone.

mod abstract_number;
pub mod floats;
mod fraction_bits;
pub mod integers;
pub mod order;
pub mod reals;
mod rounding;

pub use super::range::Range;
pub use abstract_number::AbstractNumber;
use flang_lang::ir::{Arithmetic, NumberKind};
use flang_solver::{Sort, Term};

/// One representation of numbers, for one query.
pub trait NumberEncoder {
    type Number: Clone;

    /// The sort in which a number is kept in a datatype or passed to a function. Two are equal in
    /// it exactly when they are `равен`.
    fn stored_sort(&mut self) -> Sort;
    fn store(&mut self, number: &Self::Number) -> Term;
    fn load(&mut self, stored: Term) -> Self::Number;
    /// The terms from which a model gives the number.
    fn probes(&self, number: &Self::Number) -> Vec<Term>;

    fn constant(&mut self, value: f64) -> Self::Number;
    fn variable(&mut self, kind: NumberKind) -> Self::Number;
    /// `number` again, for a query in which `abstraction` is true of it.
    fn narrow(&mut self, number: Self::Number, abstraction: AbstractNumber) -> Self::Number;
    fn choose(&mut self, condition: Term, then: &Self::Number, otherwise: &Self::Number) -> Self::Number;
    fn arithmetic(&mut self, op: Arithmetic, left: &Self::Number, right: &Self::Number) -> Self::Number;
    fn floor(&mut self, number: &Self::Number) -> Self::Number;
    /// An integer that lies within ±(2^53 − 1).
    fn of_integer(&mut self, integer: Term) -> Self::Number;
    /// The floor of a finite number.
    fn integer_of(&mut self, number: &Self::Number) -> Term;

    fn same(&mut self, left: &Self::Number, right: &Self::Number) -> Term;
    fn less(&mut self, left: &Self::Number, right: &Self::Number) -> Term;
    fn at_most(&mut self, left: &Self::Number, right: &Self::Number) -> Term;
    fn is_whole(&mut self, number: &Self::Number) -> Term;

    /// Everything that is true of the numbers made so far.
    fn into_facts(self) -> Vec<Term>;

    /// The floor of `dividend / divisor`, if the encoding can give it without the quotient.
    fn floor_of_quotient(
        &mut self,
        _dividend: &Self::Number,
        _divisor: &Self::Number,
    ) -> Option<Self::Number> {
        None
    }

    /// `number − number mod step`, for a step with no fraction. The fraction of `number` cancels exactly.
    fn multiple_toward_zero(
        &mut self,
        number: &Self::Number,
        abstraction: AbstractNumber,
        step: &Self::Number,
    ) -> Self::Number {
        let mut whole = self.floor(number);
        if abstraction.range.low < 0.0 {
            let zero = self.constant(0.0);
            let magnitude = self.arithmetic(Arithmetic::Subtract, &zero, number);
            let magnitude = self.floor(&magnitude);
            let ceiling = self.arithmetic(Arithmetic::Subtract, &zero, &magnitude);
            let is_negative = self.less(number, &zero);
            whole = self.choose(is_negative, &ceiling, &whole);
        }
        let range = Range { low: abstraction.range.low.trunc(), high: abstraction.range.high.trunc() };
        let whole = self.narrow(whole, AbstractNumber { range, may_be_fraction: false, ..abstraction });
        let rest = self.arithmetic(Arithmetic::Remainder, &whole, step);
        self.arithmetic(Arithmetic::Subtract, &whole, &rest)
    }

    /// The conditions for being of `kind`.
    fn fits(&mut self, number: &Self::Number, kind: NumberKind) -> Vec<Term> {
        let Some((low, high)) = kind.bounds() else { return Vec::new() };
        let (low, high) = (self.constant(low), self.constant(high));
        let mut conditions = vec![self.at_most(&low, number), self.at_most(number, &high)];
        if kind.is_integral() {
            conditions.push(self.is_whole(number));
        }
        conditions
    }
}
