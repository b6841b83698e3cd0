//! Arrays as lists, strings of bytes as texts, and effects as values of which nothing is known.

use flang_lang::ir::{Arithmetic, INT, Imperative, Type, with_stack};

use super::{Encoded, fits};
use crate::logic::{ListFunction, Logic, Op, Outcome, Sort, Term};
use crate::unknown::UnknownReason;

pub fn is_partial(op: Imperative) -> bool {
    use Imperative::{Byte, Exit, FromByte, Item, ReadHandle, Store, Substring, Truncate};
    matches!(op, Item | Store | Truncate | Byte | Substring | FromByte | Exit | ReadHandle)
}

/// The operand of an `Unknown` is not among `args`. An `Exit` returns here if it does not fail.
pub fn apply(logic: &Logic, op: Imperative, args: &[Term], result: &Type) -> Encoded<Outcome> {
    let first = args[0];
    let zero = logic.integer(0);
    let integer = |at: usize| logic.op(Op::IntegerOf, &[args[at]], Sort::Integer);
    let word = |integer| logic.op(Op::WordOf(INT), &[integer], Sort::Word(INT));
    let is_inside =
        || logic.and([logic.at_most(zero, integer(1)), logic.less(integer(1), logic.length(first))]);
    let is_byte = || logic.between(zero, integer(0), logic.integer(255));
    let unknown = |operand, sort| logic.op(Op::Uninterpreted(op.into()), &[operand], sort);
    Ok(match op {
        Imperative::NewArray => logic.total(first),
        Imperative::Length => {
            let length = logic.length(first);
            Outcome { value: word(length), returns: logic.at_most(length, logic.integer(i64::MAX)) }
        }
        Imperative::Item => {
            Outcome { value: logic.list_call(ListFunction::Item, &[first, integer(1)]), returns: is_inside() }
        }
        Imperative::Store => {
            let value = logic.list_call(ListFunction::Store, &[first, integer(1), args[2]]);
            Outcome { value, returns: is_inside() }
        }
        Imperative::Push => logic.total(logic.list_call(ListFunction::Append, args)),
        Imperative::Truncate => Outcome {
            value: logic.list_call(ListFunction::Prefix, &[first, integer(1)]),
            returns: logic.between(zero, integer(1), logic.length(first)),
        },
        Imperative::Range => logic.total(logic.op(Op::Range, args, Sort::of(result))),
        // The logic has texts with larger characters too, which no run has.
        Imperative::Byte => {
            let code = logic.op(Op::Code, &[logic.slice(first, integer(1), logic.integer(1))], Sort::Integer);
            let byte = logic.ite(logic.between(zero, code, logic.integer(255)), code, logic.integer(255));
            Outcome { value: word(byte), returns: is_inside() }
        }
        Imperative::Substring => {
            let end = logic.arithmetic(Arithmetic::Add, integer(1), integer(2));
            let returns =
                [logic.at_most(zero, integer(1)), logic.between(integer(1), end, logic.length(first))];
            Outcome { value: logic.slice(first, integer(1), integer(2)), returns: logic.and(returns) }
        }
        Imperative::FromByte => {
            Outcome { value: logic.op(Op::FromCode, &[integer(0)], Sort::Text), returns: is_byte() }
        }
        Imperative::Key => logic.total(key(logic, first)),
        Imperative::Order => {
            // Any order of countably many things is that of some fractions.
            let [left, right] = [first, args[1]].map(|it| match logic.sort(it) {
                Sort::Integer | Sort::Word(_) => it,
                _ => unknown(it, Sort::Rational),
            });
            let [below, same, above] = [-1, 0, 1].map(|sign| logic.word(INT, sign));
            logic.total(logic.ite(
                logic.less(left, right),
                below,
                logic.ite(logic.less(right, left), above, same),
            ))
        }
        Imperative::Hash => {
            let (hash, zero) = (unknown(first, Sort::Word(INT)), logic.word(INT, 0));
            logic.total(logic.ite(logic.less(hash, zero), zero, hash))
        }
        Imperative::Print(_) | Imperative::Put => logic.total(logic.bool(true)),
        Imperative::Exit => Outcome { value: logic.bool(true), returns: is_byte() },
        Imperative::Shared | Imperative::Unknown => {
            fits::ensure_inhabited(logic.program, &Sort::of(result))?;
            let value = unknown(first, Sort::of(result));
            let besides = match (op, result) {
                (Imperative::Shared, Type::List(_)) => {
                    logic.equal(logic.length(value), logic.length(args[1]))
                }
                (Imperative::Shared, _) => logic.bool(true),
                _ => logic.test(Op::UninterpretedReturns(op.into()), &[first]),
            };
            Outcome { value, returns: logic.and([besides, fits::fits(logic, value, result, false)]) }
        }
        Imperative::Get
        | Imperative::Cast
        | Imperative::NewHandle
        | Imperative::ReadHandle
        | Imperative::External => return Err(UnknownReason::BodyNotJudged),
    })
}

/// `value` is a scalar, or a record of such values.
fn key(logic: &Logic, value: Term) -> Term {
    let sort = logic.sort(value);
    match &sort {
        Sort::Text => {
            let zero = logic.text("\0");
            let cut =
                logic.slice(value, logic.integer(0), logic.op(Op::IndexOf, &[value, zero], Sort::Integer));
            logic.ite(logic.text_contains(value, zero), cut, value)
        }
        Sort::Opaque(_) => logic.op(Op::Uninterpreted(Imperative::Key.into()), &[value], sort),
        Sort::Data(..) => {
            let ctor = sort.constructors(logic.program)[0];
            let fields = 0..sort.fields(logic.program, ctor).len();
            let fields = fields.map(|at| with_stack(|| key(logic, logic.select(ctor, at, value)))).collect();
            logic.construct(ctor, fields, sort)
        }
        _ => value,
    }
}
