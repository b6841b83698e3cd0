//! Operators and built-in forms: their values, and when they fail.

use flang_lang::ir::print::DIGIT_BITS;
use flang_lang::ir::{Arithmetic, Comparison, MAX_SAFE_INTEGER, NumberKind, Prim, Shift, Type, WordType};

use super::{Encoded, imperative};
use crate::logic::{Ctor, ListFunction, Logic, Op, Outcome, Sort, Term};
use crate::unknown::UnknownReason;

/// Whether a reader would count this as a place that can fail. It only selects what is reported.
pub fn is_partial(op: Prim, operand: &Type, result: &Type) -> bool {
    match op {
        Prim::Arithmetic(op) => match result {
            Type::Number(_) => false,
            Type::Word(_) | Type::Decimal(_) => true,
            Type::BigInteger | Type::SignedExact | Type::BigDecimal(_) => {
                matches!(op, Arithmetic::Divide | Arithmetic::Remainder)
            }
            _ => !matches!(op, Arithmetic::Add | Arithmetic::Multiply),
        },
        Prim::Imperative(op) => imperative::is_partial(op),
        Prim::Round(_) => matches!(result, Type::Decimal(_)),
        Prim::RoundQuotient(_) | Prim::Require | Prim::Assert | Prim::FromDigits => true,
        Prim::ToNumber => !matches!(operand, Type::Word(word) if word.bits < 64),
        Prim::Head | Prim::Tail | Prim::Item | Prim::Character | Prim::Substring | Prim::Split => true,
        Prim::CharacterCode | Prim::CharacterByCode | Prim::ToWord(_) | Prim::Shift(_) => true,
        _ => false,
    }
}

/// Function values have no equality that a proof could use.
pub fn ensure_comparable(logic: &Logic, sort: &Sort) -> Encoded<()> {
    let parts = sort.parts(logic.program).ok_or(UnknownReason::EndlessTypes)?;
    if parts.iter().chain([sort]).any(|part| matches!(part, Sort::Function(..))) {
        return Err(UnknownReason::ComparesFunctions);
    }
    Ok(())
}

/// `op` on `args`, giving a value of type `result`.
pub fn apply(logic: &Logic, op: Prim, args: &[Term], result: &Type) -> Encoded<Outcome> {
    let (first, last) = (args[0], args[args.len() - 1]);
    let operand = logic.sort(first);
    let sort = Sort::of(result);
    let total = |value| logic.total(value);
    let direct = |op| total(logic.op(op, args, sort.clone()));
    let not_empty = || logic.not(logic.is_empty(first));
    Ok(match op {
        Prim::Arithmetic(op) | Prim::Wrapping(op @ (Arithmetic::Divide | Arithmetic::Remainder)) => {
            arithmetic(logic, op, first, last, result)
        }
        Prim::Round(_) | Prim::RoundQuotient(_) | Prim::Widen => unreachable!("encoded with the decimals"),
        Prim::Wrapping(op) => direct(Op::Arithmetic(op)),
        Prim::WideMultiply(record) => {
            let halves = [Op::MultiplyHigh, Op::Arithmetic(Arithmetic::Multiply)];
            let halves = halves.map(|half| logic.op(half, args, operand.clone()));
            total(logic.construct(Ctor::Declared(record), halves.to_vec(), sort))
        }
        Prim::Percent => {
            let share = logic.arithmetic(Arithmetic::Divide, first, logic.number(100.0));
            total(logic.arithmetic(Arithmetic::Multiply, share, last))
        }
        Prim::Bitwise(op) => direct(Op::Bitwise(op)),
        Prim::BitNot => direct(Op::BitNot),
        Prim::Shift(direction) => match operand {
            Sort::Word(word) => shift(logic, direction, word, first, last),
            _ => unreachable!("only words are shifted"),
        },
        Prim::Compare(Comparison::Less) => total(logic.less(first, last)),
        Prim::Compare(Comparison::AtMost) => total(logic.at_most(first, last)),
        Prim::Compare(Comparison::Greater) => total(logic.less(last, first)),
        Prim::Compare(Comparison::AtLeast) => total(logic.at_most(last, first)),
        Prim::Equal => total(logic.equal(first, last)),
        Prim::NotEqual => total(logic.not(logic.equal(first, last))),
        Prim::Not => total(logic.not(first)),
        Prim::Length => total(number_of(logic, logic.length(first))),
        Prim::IsEmpty => total(logic.is_empty(first)),
        Prim::Head => Outcome { value: logic.head(first), returns: not_empty() },
        Prim::Tail => Outcome { value: logic.tail(first), returns: not_empty() },
        Prim::Item | Prim::Character => {
            let index = index(logic, first);
            let offset = logic.offset(index.value, -1);
            let value = match op {
                Prim::Item => logic.list_call(ListFunction::Item, &[last, offset]),
                _ => logic.slice(last, offset, logic.integer(1)),
            };
            let inside = logic.between(logic.integer(1), index.value, logic.length(last));
            Outcome { value, returns: logic.and([index.returns, inside]) }
        }
        Prim::Substring => substring(logic, first, index(logic, args[1]), index(logic, last)),
        Prim::Append => total(logic.list_call(ListFunction::Append, &[last, first])),
        Prim::Prepend => total(logic.cons(first, last)),
        Prim::Concat => direct(Op::Concat),
        Prim::Join => total(logic.list_call(ListFunction::Join, args)),
        Prim::Split => Outcome {
            value: logic.list_call(ListFunction::Split, args),
            returns: logic.not(logic.is_empty(last)),
        },
        Prim::Characters => total(logic.list_call(ListFunction::Characters, args)),
        Prim::Contains if operand == Sort::Text => direct(Op::TextContains),
        Prim::Contains => {
            ensure_comparable(logic, &operand)?;
            total(logic.contains(first, last))
        }
        Prim::StartsWith => direct(Op::StartsWith),
        Prim::NonDecreasing => total(logic.list_call(ListFunction::NonDecreasing, args)),
        Prim::CharacterCode => {
            Outcome { value: number_of(logic, logic.op(Op::Code, args, Sort::Integer)), returns: not_empty() }
        }
        Prim::CharacterByCode => {
            let code = index(logic, first);
            let within =
                |low: u32, high: u32| logic.between(logic.integer(low), code.value, logic.integer(high));
            let returns = logic.and([code.returns, within(0, 0x10_FFFF), logic.not(within(0xD800, 0xDFFF))]);
            Outcome { value: logic.op(Op::FromCode, &[code.value], sort), returns }
        }
        Prim::ToNumber => match operand {
            Sort::Word(word) => {
                let limit = MAX_SAFE_INTEGER as i128;
                let value = number_of(logic, logic.op(Op::IntegerOf, args, Sort::Integer));
                Outcome { value, returns: word_within(logic, first, word, -limit, limit) }
            }
            _ => uninterpreted(logic, op, args, sort),
        },
        Prim::TryToNumber { parsed, failed } => {
            let number = uninterpreted(logic, Prim::ToNumber, args, Sort::Number);
            let message = logic.op(Op::Uninterpreted(op), args, Sort::Text);
            let failure = vec![logic.text(&flang_lang::diagnostic::Code::BuiltinArgs.to_string()), message];
            let success = logic.construct(Ctor::Declared(parsed), vec![number.value], sort.clone());
            total(logic.ite(number.returns, success, logic.construct(Ctor::Declared(failed), failure, sort)))
        }
        Prim::ToText => match operand {
            Sort::Text => total(first),
            Sort::Bool => total(logic.ite(first, logic.text("да"), logic.text("нет"))),
            Sort::Nothing => total(logic.text("ничто")),
            _ => direct(Op::Uninterpreted(op)),
        },
        Prim::Imperative(op) => imperative::apply(logic, op, args, result)?,
        Prim::Require | Prim::Assert => Outcome { value: logic.bool(true), returns: first },
        Prim::Unjudged => return Err(UnknownReason::BodyNotJudged),
        Prim::Sha256 => direct(Op::Uninterpreted(op)),
        Prim::Floor => direct(Op::Floor),
        Prim::ToWord(target) => to_word(logic, target, first),
        Prim::FromDigits if sort == Sort::Integer => {
            from_digits(logic, first).unwrap_or_else(|| uninterpreted(logic, op, args, sort))
        }
        Prim::FromDigits => uninterpreted(logic, op, args, sort),
    })
}

fn uninterpreted(logic: &Logic, op: Prim, args: &[Term], sort: Sort) -> Outcome {
    let value = logic.op(Op::Uninterpreted(op), args, sort);
    Outcome { value, returns: logic.test(Op::UninterpretedReturns(op), args) }
}

/// `None` unless the digits are written out one by one.
fn from_digits(logic: &Logic, mut list: Term) -> Option<Outcome> {
    let mut digits = Vec::new();
    while let (Ctor::Cons, fields) = logic.as_construction(list)? {
        digits.push(fields[0]);
        list = fields[1];
    }
    let value = digits.iter().rfold(logic.integer(0), |higher, digit| {
        let shifted = logic.arithmetic(Arithmetic::Multiply, higher, logic.integer(1_u64 << DIGIT_BITS));
        logic.arithmetic(Arithmetic::Add, shifted, index(logic, *digit).value)
    });
    let fit = digits.iter().map(|digit| logic.test(Op::FitsKind(NumberKind::Nat), &[*digit]));
    Some(Outcome { value, returns: logic.and(fit) })
}

fn number_of(logic: &Logic, integer: Term) -> Term {
    logic.op(Op::NumberOf, &[integer], Sort::Number)
}

/// A number used as an integer, which it must be.
fn index(logic: &Logic, number: Term) -> Outcome {
    let value = logic.op(Op::IntegerOf, &[number], Sort::Integer);
    Outcome { value, returns: logic.test(Op::IsWhole, &[number]) }
}

fn arithmetic(logic: &Logic, op: Arithmetic, left: Term, right: Term, ty: &Type) -> Outcome {
    let nonzero_divisor = || logic.not(logic.equal(right, logic.zero(&Sort::of(ty))));
    let returns = match (ty, op) {
        (Type::Number(_), _) => logic.bool(true),
        (Type::Word(word), Arithmetic::Divide) if word.signed => {
            let [least, minus_one] = [word.least(), -1].map(|value| logic.word(*word, value));
            let overflows = logic.and([logic.equal(left, least), logic.equal(right, minus_one)]);
            logic.and([nonzero_divisor(), logic.not(overflows)])
        }
        (_, Arithmetic::Divide | Arithmetic::Remainder) => nonzero_divisor(),
        (Type::Word(_), _) => logic.not(logic.test(Op::Overflows(op), &[left, right])),
        (Type::ExactNatural | Type::Fraction, Arithmetic::Subtract) => logic.at_most(right, left),
        _ => logic.bool(true),
    };
    let value = match (ty, op) {
        (Type::SignedExact, Arithmetic::Divide | Arithmetic::Remainder) => floored(logic, op, left, right),
        _ => logic.arithmetic(op, left, right),
    };
    Outcome { value, returns }
}

/// Division truncates, which is one too high where the remainder has the sign that the divisor has not.
fn floored(logic: &Logic, op: Arithmetic, dividend: Term, divisor: Term) -> Term {
    let zero = logic.integer(0);
    let rest = logic.arithmetic(Arithmetic::Remainder, dividend, divisor);
    let is_too_high = logic.ite(logic.less(divisor, zero), logic.less(zero, rest), logic.less(rest, zero));
    let truncated = logic.arithmetic(op, dividend, divisor);
    let step = if op == Arithmetic::Divide { logic.integer(-1) } else { divisor };
    logic.ite(is_too_high, logic.arithmetic(Arithmetic::Add, truncated, step), truncated)
}

fn substring(logic: &Logic, text: Term, from: Outcome, to: Outcome) -> Outcome {
    let offset = logic.offset(from.value, -1);
    let inside =
        [logic.at_most(logic.integer(0), offset), logic.between(offset, to.value, logic.text_length(text))];
    Outcome {
        value: logic.slice(text, offset, logic.arithmetic(Arithmetic::Subtract, to.value, offset)),
        returns: logic.and([from.returns, to.returns].into_iter().chain(inside)),
    }
}

fn word_within(logic: &Logic, value: Term, word: WordType, low: i128, high: i128) -> Term {
    let above = (low > word.least()).then(|| logic.at_most(logic.word(word, low), value));
    let below = (high < word.greatest()).then(|| logic.at_most(value, logic.word(word, high)));
    logic.and(above.into_iter().chain(below))
}

fn to_word(logic: &Logic, target: WordType, value: Term) -> Outcome {
    let convert = |source| logic.op(Op::WordOf(target), &[source], Sort::Word(target));
    match logic.sort(value) {
        Sort::Word(word) => Outcome {
            value: convert(value),
            returns: word_within(logic, value, word, target.least(), target.greatest()),
        },
        Sort::Number => {
            let integer = index(logic, value);
            let fits =
                logic.between(logic.integer(target.least()), integer.value, logic.integer(target.greatest()));
            Outcome { value: convert(integer.value), returns: logic.and([integer.returns, fits]) }
        }
        _ => uninterpreted(logic, Prim::ToWord(target), &[value], Sort::Word(target)),
    }
}

fn shift(logic: &Logic, direction: Shift, word: WordType, value: Term, count: Term) -> Outcome {
    let rotates = matches!(direction, Shift::RotateLeft | Shift::RotateRight);
    let width = i128::from(word.bits);
    let (count, returns) = match logic.sort(count) {
        Sort::Word(_) if rotates => (count, logic.bool(true)),
        Sort::Word(of_count) => (count, word_within(logic, count, of_count, 0, width - 1)),
        _ => {
            let integer = index(logic, count);
            let not_negative = logic.test(Op::FitsKind(NumberKind::Weight), &[count]);
            let short =
                if rotates { logic.bool(true) } else { logic.less(integer.value, logic.integer(width)) };
            (integer.value, logic.and([integer.returns, not_negative, short]))
        }
    };
    let count = logic.op(Op::WordOf(word), &[count], Sort::Word(word));
    Outcome { value: logic.op(Op::Shift(direction), &[value, count], Sort::Word(word)), returns }
}
