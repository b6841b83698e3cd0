//! Candidates for fold invariants. A wrong guess costs time and nothing else.

use flang_kernel::encode::{self, Goal};
use flang_kernel::logic::{Ctor, Logic, Op, Sort, Term};
use flang_lang::ir::{NumberKind, Type};

use super::unfolding::{Attempt, Effort, Search};
use flang_kernel::derivation::Invariants;
use flang_kernel::encode::{Inlining, Property};
use flang_kernel::rules::Fold;

const MAX_GUESSES: usize = 12;
const MAX_FOLDS: usize = 4;

/// A goal with what was proved of its folds as further assumptions.
pub struct Strengthened {
    pub goal: Goal,
    pub folds: Vec<Invariants<Term>>,
    /// What those proofs were given.
    pub lemmas: Vec<Property>,
}

/// The calls in `goal` are already inlined. `None` if nothing was proved.
pub fn with_fold_invariants(search: &mut Search, goal: &Goal, inlining: Inlining) -> Option<Strengthened> {
    let logic = &search.encoder.logic;
    let roots = [&[goal.conclusion.value, goal.conclusion.returns], goal.assumptions.as_slice()].concat();
    let mut folds = Vec::new();
    for fold in logic.subterms(&roots).into_iter().filter_map(|term| Fold::of(logic, term)) {
        if !folds.contains(&fold) {
            folds.push(fold);
        }
    }
    let (mut strengthened, mut proofs, mut used) = (goal.clone(), Vec::new(), Vec::new());
    for fold in folds.iter().take(MAX_FOLDS) {
        let midway = logic.params([logic.sort(fold.call.value), Sort::Integer]);
        let (whole, length) = (fold.call.value, logic.length(fold.args[0]));
        let guesses = guesses(logic, &strengthened, (whole, midway[0]), (length, midway[1]));
        let mut follows =
            |goal: &Goal| match search.attempt(goal, Effort { inlining, ..Effort::GLANCE }, &mut |_| false) {
                Attempt::Proved { lemmas, trace, .. } => {
                    used.extend(lemmas);
                    Some(trace)
                }
                _ => None,
            };
        let (facts, proof) = fold.facts(logic, &strengthened, guesses, &mut follows);
        proofs.extend((!facts.is_empty()).then_some(proof));
        strengthened.assumptions.extend(facts);
    }
    (!proofs.is_empty()).then_some(Strengthened { goal: strengthened, folds: proofs, lemmas: used })
}

/// Conditions that might hold throughout a fold. Each pair is a term about the whole fold, and the
/// parameter that stands for it midway.
fn guesses(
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
