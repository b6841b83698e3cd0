//! Candidates for fold invariants. A wrong guess costs time and nothing else.

use flang_kernel::encode::{self, Goal};
use flang_kernel::logic::{Ctor, Logic, Op, Sort, Term};
use flang_kernel::rules::{Fold, Strengthening, Unfolding, Valid};
use flang_lang::ir::{NumberKind, Type};

const MAX_GUESSES: usize = 12;
const MAX_FOLDS: usize = 4;

/// The goal of `unfolding` with what `tactic` proves of its first few folds.
pub fn with_fold_invariants<'e, 'p>(
    logic: &Logic,
    unfolding: &Unfolding<'e, 'p>,
    tactic: &mut dyn FnMut(&Goal) -> Option<Valid>,
) -> Strengthening<'e, 'p> {
    let mut strengthening = unfolding.strengthen();
    let Goal { assumptions, conclusion, .. } = strengthening.goal();
    let roots = [&[conclusion.value, conclusion.returns], assumptions.as_slice()].concat();
    let mut folds = Vec::new();
    for fold in logic.subterms(&roots).into_iter().filter_map(|term| Fold::of(logic, term)) {
        if !folds.contains(&fold) {
            folds.push(fold);
        }
    }
    for fold in folds.iter().take(MAX_FOLDS) {
        let guesses = guesses(logic, strengthening.goal(), fold);
        strengthening.add_invariants(fold.value(), guesses, tactic);
    }
    strengthening
}

/// Conditions that might hold throughout `fold`: what the goal says of its result, and common refinements.
fn guesses(logic: &Logic, goal: &Goal, fold: &Fold) -> Vec<Term> {
    let accumulator = logic.param(0, logic.sort(fold.value()));
    let done = logic.param(1, Sort::Integer);
    let length = logic.length(fold.list());
    let wanted = logic.conjuncts(logic.holds(goal.conclusion)).into_iter();
    let mut guesses: Vec<_> = wanted
        .filter(|part| logic.subterms(&[*part]).contains(&fold.value()))
        .map(|part| logic.replace(part, fold.value(), accumulator))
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
    let fits = |ty: Type| encode::fits(logic, value, &ty, false);
    match logic.sort(value) {
        Sort::Number => kinds.map(|kind| logic.test(Op::FitsKind(kind), &[value])).to_vec(),
        sort @ (Sort::Integer | Sort::Rational) => vec![logic.at_most(logic.zero(&sort), value)],
        Sort::List(item) => match &*item {
            Sort::Number => {
                let item = logic.item_variable(value);
                let are_whole = logic.for_all(value, item, logic.test(Op::IsWhole, &[item]));
                kinds
                    .map(|kind| fits(Type::list_of(Type::Number(kind))))
                    .into_iter()
                    .chain([are_whole])
                    .collect()
            }
            Sort::Data(data, arguments) => vec![fits(Type::list_of(Type::Data(*data, (**arguments).into())))],
            _ => Vec::new(),
        },
        Sort::Data(data, arguments) => {
            let mut guesses = vec![fits(Type::Data(data, (*arguments).into()))];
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
