//! Why sums of bounded amounts do not overflow.
//!
//! No bound on single items need be tight enough, but every partial sum is at most the sum of all
//! magnitudes, and a round adds only a bounded amount to that.

use flang_kernel::encode::{MAX_INPUT_LENGTH, Statement};
use flang_kernel::logic::{Constant, Logic, LoopKind, Op, Sort, Term};
use flang_lang::ir::Arithmetic;

use super::shapes::{Call, scaled, sum};
use crate::induction::cases::View;

/// A goal may speak of a few rounds more than its list has.
const SPARE_ROUNDS: i128 = 16;

/// The sum of the magnitudes of the integers in `value`, in its fields and in its items; `None` if it has none.
pub fn magnitude(logic: &Logic, value: Term) -> Option<Term> {
    magnitude_within(logic, value, 3)
}

fn magnitude_within(logic: &Logic, value: Term, depth: usize) -> Option<Term> {
    let sort = logic.sort(value);
    let inner = |part| magnitude_within(logic, part, depth.checked_sub(1)?);
    match (&sort, &sort.constructors(logic.program)[..]) {
        (Sort::Integer, _) => Some(logic.magnitude(value)),
        (Sort::List(_), _) => {
            let bound = [logic.item_variable(value), logic.variable(Sort::Integer)];
            let step = logic.total(logic.arithmetic(Arithmetic::Add, bound[1], inner(bound[0])?));
            let (def, args) = logic.close_loop(LoopKind::Fold, &[value, logic.integer(0)], &bound, step);
            Some(logic.call(def, &args).value)
        }
        (_, &[only]) => sum(
            logic,
            (0..sort.fields(logic.program, only).len()).filter_map(|at| inner(logic.select(only, at, value))),
        ),
        _ => None,
    }
}

/// Whether something that `terms` reach checks for overflow.
pub fn is_possible(view: &View, terms: &[Term]) -> bool {
    let bodies = view.reached(terms).into_iter().filter_map(|def| Some(view.definition(def)?.body.returns));
    let roots: Vec<_> = terms.iter().copied().chain(bodies).collect();
    view.logic.subterms(&roots).contains(&view.logic.integer(i64::MAX))
}

/// That `call`, which is on parameters, returns if its arguments are small. The strongest comes first.
pub fn conjectures(view: &View, call: &Call) -> Option<Vec<Statement>> {
    let logic = view.logic;
    let size = sum(logic, call.args.iter().filter_map(|arg| magnitude(logic, *arg)))?;
    is_possible(view, &[call.returns(logic)]).then_some(())?;
    let sorts: Vec<_> = call.args.iter().map(|param| logic.sort(*param)).collect();
    let is_small = logic.at_most(size, logic.integer(i64::MAX));
    let sizes = call.args.iter().filter_map(|arg| magnitude(logic, *arg));
    let signs = logic.and(sizes.map(|it| logic.at_most(logic.integer(0), it)));
    let is_no_larger = magnitude(logic, call.value(logic)).map(|it| logic.at_most(it, size));
    let conclusions = [logic.and(is_no_larger.into_iter().chain([call.returns(logic)])), call.returns(logic)];
    let statement =
        |it| Statement::new(logic, sorts.clone(), &[], logic.and([signs, logic.implies(is_small, it)]));
    Some(conclusions.map(statement).to_vec())
}

/// That the magnitudes in `state` have grown from those in `start` by no more than can be afforded for each of
/// the rounds `done`, given how many rounds `premises` allow.
pub fn growth(logic: &Logic, premises: &[Term], state: Term, start: Term, done: Term) -> Option<Term> {
    let limit = |premise: &Term| {
        let sides = logic.operands(Op::AtMost, *premise).or_else(|| logic.operands(Op::Less, *premise))?;
        let counted = logic.operands(Op::NumberOf, sides[0]).map_or(sides[0], |inner| inner[0]);
        Call::of(logic, counted)?.is(flang_kernel::logic::ListFunction::Length).then_some(())?;
        match logic.as_constant(sides[1])? {
            Constant::Number(bits) => Some(f64::from_bits(bits) as i128),
            Constant::Integer(integer) => integer.try_into().ok(),
            _ => None,
        }
    };
    let rounds = premises.iter().filter_map(limit).fold(MAX_INPUT_LENGTH.into(), i128::min).max(0);
    // Half of the range is left for the start, and for the round under way.
    let each = i128::from(i64::MAX) / 2 / (rounds + SPARE_ROUNDS);
    let allowed = sum(logic, [magnitude(logic, start)?, scaled(logic, each, done)])?;
    Some(logic.at_most(magnitude(logic, state)?, allowed))
}
