//! Candidates for fold invariants. A wrong guess costs time and nothing else.

use crate::core::{NumberKind, Type};
use crate::prove::encode::{self, Goal};
use crate::prove::logic::{Ctor, Logic, Op, Sort, Term};

const MAX_GUESSES: usize = 12;

/// Conditions that might hold throughout a fold. Each pair is a term about the whole fold, and the
/// parameter that stands for it midway.
pub fn invariants(
    logic: &Logic,
    goal: &Goal,
    (fold, accumulator): (Term, Term),
    (length, done): (Term, Term),
) -> Vec<Term> {
    let wanted = logic.conjuncts(logic.holds(goal.conclusion)).into_iter();
    let mut guesses: Vec<_> = wanted
        .filter(|part| logic.subterms(&[*part]).contains(&fold))
        .map(|part| logic.replace(part, fold, accumulator))
        .flat_map(|guess| [guess, logic.replace(guess, length, done)])
        .collect();
    guesses.dedup();
    // A loop is closed over variables, never over parameters.
    let value = logic.variable(logic.sort(accumulator));
    for guess in of_sort(logic, value).into_iter().map(|guess| logic.replace(guess, value, accumulator)) {
        if logic.as_bool(guess).is_none() && !guesses.contains(&guess) {
            guesses.push(guess);
        }
    }
    guesses.truncate(MAX_GUESSES);
    guesses
}

/// The refinements that accumulators of this sort commonly keep.
fn of_sort(logic: &Logic, value: Term) -> Vec<Term> {
    let kinds = [NumberKind::Weight, NumberKind::Nat];
    match logic.sort(value) {
        Sort::Number => kinds.map(|kind| logic.test(Op::FitsKind(kind), &[value])).to_vec(),
        sort @ (Sort::Integer | Sort::Rational) => vec![logic.at_most(logic.zero(&sort), value)],
        Sort::List(item) if *item == Sort::Number => {
            kinds.map(|kind| encode::fits(logic, value, &Type::list_of(Type::Number(kind)), false)).to_vec()
        }
        Sort::List(item) => match &*item {
            Sort::Data(data, arguments) => {
                vec![encode::fits(
                    logic,
                    value,
                    &Type::list_of(Type::Data(*data, (**arguments).into())),
                    false,
                )]
            }
            _ => Vec::new(),
        },
        Sort::Data(data, arguments) => {
            let mut guesses = vec![encode::fits(logic, value, &Type::Data(data, (*arguments).into()), false)];
            if let [only] = logic.program[data].constructors[..] {
                let fields = (0..logic.program[only].fields.len())
                    .map(|at| logic.select(Ctor::Declared(only), at, value));
                let numbers = fields.filter(|field| logic.sort(*field) == Sort::Number);
                guesses.extend(numbers.map(|field| logic.test(Op::FitsKind(NumberKind::Weight), &[field])));
            }
            guesses
        }
        _ => Vec::new(),
    }
}
