//! What the recursive calls of a function do to integer quantities of its arguments.
//!
//! Any function of the arguments may serve as a quantity, so a bad guess costs only a query.

use flang_lang::ir::{Arithmetic, DeclarationId, ExprId, FunctionId, Type};

use super::translate::Translation;
use super::{Encoded, Encoder, Goal, ObligationKind};
use crate::logic::{Callee, Head, Logic, Op, Sort, Term};

const MAX_QUANTITIES: usize = 12;

/// One function of a cycle. Its terms are over the function's parameters.
pub struct Recursion {
    pub function: FunctionId,
    /// The likeliest first.
    pub quantities: Vec<Term>,
    pub calls: Vec<RecursiveCall>,
    inputs: Vec<Term>,
}

pub struct RecursiveCall {
    pub site: ExprId,
    pub callee: FunctionId,
    pub args: Vec<Term>,
    /// The input is admissible, and evaluation may get here.
    reached: Term,
}

impl Recursion {
    /// The goal that at `call`, `new` is at most `old`, or if `is_strict` below an `old` that is not negative.
    pub fn goal(&self, logic: &Logic, call: &RecursiveCall, old: Term, new: Term, is_strict: bool) -> Goal {
        let falls = match is_strict {
            true => logic.and([logic.less(new, old), logic.at_most(logic.integer(0), old)]),
            false => logic.at_most(new, old),
        };
        let [reached, falls] = [call.reached, falls].map(|term| logic.instantiate(term, &self.inputs));
        Goal::that(logic, &[], vec![reached], falls)
    }
}

impl Encoder<'_> {
    pub fn recursion(&self, function: FunctionId, members: &[FunctionId]) -> Encoded<Recursion> {
        let logic = &self.logic;
        let declaration = DeclarationId::Function(function);
        let declared = &logic.program[function];
        let type_args = self.generic_types(declaration);
        let params = self.params(declaration, &type_args);
        let mut translation = Translation::new(self, declaration, &type_args, &params);
        translation.assume(self.typed(declaration, &type_args, &params, false));
        translation.preconditions()?;
        translation.obligations = Some(Vec::new());
        translation.outcome(declared.body)?;

        let mut calls = Vec::new();
        for site in translation.obligations.take().into_iter().flatten() {
            let ObligationKind::Call { function: callee, type_args, args, direct: true } = site.kind else {
                continue;
            };
            // The callee's quantities are over its own type parameters.
            let keeps_types = type_args.iter().zip(0..).all(|(ty, position)| *ty == Type::Param(position));
            if members.contains(&callee) && keeps_types {
                calls.push(RecursiveCall { site: site.expr, callee, args, reached: site.reached });
            }
        }

        let measure =
            declared.measure.and_then(|it| self.condition(declaration, it, &type_args, &params, None).ok());
        let sized = measure.map(|measure| measure.value).into_iter().chain(params.iter().copied());
        let mut guesses: Vec<_> = sized.filter_map(|value| size(logic, value)).collect();
        guesses.extend(gaps(logic, &calls.iter().map(|call| call.reached).collect::<Vec<_>>()));
        let mut quantities = Vec::new();
        for guess in guesses {
            if is_of_parameters(logic, guess, members) && !quantities.contains(&guess) {
                quantities.push(guess);
            }
        }
        quantities.truncate(MAX_QUANTITIES);
        let inputs = self.arbitrary_inputs(declaration);
        Ok(Recursion { function, quantities, calls, inputs })
    }
}

/// The length of a sequence, or the magnitude of a number.
fn size(logic: &Logic, value: Term) -> Option<Term> {
    if matches!(logic.sort(value), Sort::List(_) | Sort::Text) {
        return Some(logic.length(value));
    }
    as_integer(logic, value).map(|integer| logic.magnitude(integer))
}

/// The floor; 0 for what is not finite.
fn as_integer(logic: &Logic, value: Term) -> Option<Term> {
    let converted = |op| logic.op(op, &[value], Sort::Integer);
    Some(match logic.sort(value) {
        Sort::Integer => value,
        Sort::Word(_) => converted(Op::IntegerOf),
        Sort::Rational => converted(Op::Floor),
        Sort::Number => logic.ite(logic.is_finite(value), converted(Op::IntegerOf), logic.integer(0)),
        _ => return None,
    })
}

/// The distances between the sides of the comparisons in `conditions`, either way round.
fn gaps(logic: &Logic, conditions: &[Term]) -> Vec<Term> {
    let gap = |term| {
        let node = logic.node(term);
        let Head::Op(Op::Less | Op::AtMost | Op::Equal) = node.head else { return None };
        let (a, b) = (as_integer(logic, node.args[0])?, as_integer(logic, node.args[1])?);
        Some([(b, a), (a, b)].map(|(high, low)| logic.arithmetic(Arithmetic::Subtract, high, low)))
    };
    logic.subterms(conditions).into_iter().filter_map(gap).flatten().collect()
}

/// Whether `term` depends on nothing but the arguments: on no item of a loop, and no call of the cycle.
fn is_of_parameters(logic: &Logic, term: Term, members: &[FunctionId]) -> bool {
    logic.nodes(&[term]).all(|node| match node.head {
        Head::Variable { .. } => false,
        Head::Call(def) | Head::Returns(def) => {
            !matches!(logic.callee(def), Callee::Function(function, _) if members.contains(&function))
        }
        _ => true,
    })
}
