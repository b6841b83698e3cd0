//! Exact decimals, as their counts: integers that must stay within 64 bits, unless the decimal is big.
//!
//! A count does not know its scale, so whatever depends on one is encoded here, from the types.

use flang_lang::ir::{Arithmetic, Decimal, NumberKind, Prim, Rounding, Type};

use crate::logic::{Logic, Op, Outcome, Sort, Term};

pub fn fits(logic: &Logic, count: Term) -> Term {
    logic.between(logic.integer(i64::MIN), count, logic.integer(i64::MAX))
}

/// `None` if `op` means for these operands just what it means for their counts.
pub fn apply(logic: &Logic, op: Prim, args: &[(Term, Type)], result: &Type) -> Option<Outcome> {
    let exact = match (op, args, result.places()) {
        (Prim::ToText, [(count, ty)], _) => return Some(logic.total(text(logic, *count, ty.places()?))),
        (Prim::Widen, ..) | (Prim::Arithmetic(Arithmetic::Multiply), _, Some(_)) => product(logic, args).0,
        (Prim::Arithmetic(op), [(left, _), (right, _)], Some(_)) => {
            logic.total(logic.arithmetic(op, *left, *right))
        }
        (_, _, Some(scale)) => {
            let (rounding, factors, divisors) = op.as_rounding(args)?;
            let (dividend, dividend_scale) = product(logic, factors);
            let (divisor, divisor_scale) = product(logic, divisors);
            let (up, down) = (usize::from(scale) + divisor_scale, dividend_scale);
            let shifted = |count, places| times(logic, count, logic.integer(Decimal::unit(places)));
            let above = shifted(dividend.value, up.saturating_sub(down));
            let value = nearest(logic, rounding, above, shifted(divisor.value, down.saturating_sub(up)));
            let nonzero = logic.not(logic.equal(divisor.value, logic.integer(0)));
            Outcome { value, returns: logic.and([dividend.returns, divisor.returns, nonzero]) }
        }
        _ => return None,
    };
    let fits = matches!(result, Type::Decimal(_)).then(|| fits(logic, exact.value));
    Some(Outcome { returns: logic.and([exact.returns].into_iter().chain(fits)), ..exact })
}

/// The count of an exact product, and its scale.
fn product(logic: &Logic, factors: &[(Term, Type)]) -> (Outcome, usize) {
    let mut value = logic.integer(1);
    let mut conditions = Vec::new();
    let mut scale = 0;
    for (factor, ty) in factors {
        match ty {
            Type::Decimal(places) | Type::BigDecimal(places) => scale += usize::from(*places),
            Type::Number(_) => conditions.push(logic.test(Op::FitsKind(NumberKind::Integer), &[*factor])),
            _ => {}
        }
        let count = match logic.sort(*factor) {
            Sort::Integer => *factor,
            _ => logic.op(Op::IntegerOf, &[*factor], Sort::Integer),
        };
        value = times(logic, value, count);
    }
    (Outcome { value, returns: logic.and(conditions) }, scale)
}

fn times(logic: &Logic, left: Term, right: Term) -> Term {
    match [left, right].map(|factor| factor == logic.integer(1)) {
        [true, _] => right,
        [_, true] => left,
        _ => logic.arithmetic(Arithmetic::Multiply, left, right),
    }
}

/// The integer nearest to a quotient. Integer division truncates, so it is that or one further out.
fn nearest(logic: &Logic, rounding: Rounding, dividend: Term, divisor: Term) -> Term {
    let [zero, one, two] = [0, 1, 2].map(|value| logic.integer(value));
    if divisor == one {
        return dividend;
    }
    let truncated = logic.arithmetic(Arithmetic::Divide, dividend, divisor);
    let twice_left =
        times(logic, two, logic.magnitude(logic.arithmetic(Arithmetic::Remainder, dividend, divisor)));
    let tie_stays = match rounding {
        Rounding::HalfUp => logic.bool(false),
        Rounding::HalfEven => logic.equal(logic.arithmetic(Arithmetic::Remainder, truncated, two), zero),
    };
    let stays = logic.and([
        logic.at_most(twice_left, logic.magnitude(divisor)),
        logic.implies(logic.equal(twice_left, logic.magnitude(divisor)), tie_stays),
    ]);
    let signs_agree = logic.equal(logic.less(dividend, zero), logic.less(divisor, zero));
    let outward = logic.ite(signs_agree, one, logic.integer(-1));
    logic.arithmetic(Arithmetic::Add, truncated, logic.ite(stays, zero, outward))
}

/// Put together from the texts of integers, of which something is known.
fn text(logic: &Logic, count: Term, scale: u8) -> Term {
    let digits = |integer| logic.op(Op::Uninterpreted(Prim::ToText), &[integer], Sort::Text);
    if scale == 0 {
        return digits(count);
    }
    let unit = logic.integer(Decimal::unit(scale.into()));
    let [whole, rest] = [Arithmetic::Divide, Arithmetic::Remainder]
        .map(|op| logic.arithmetic(op, logic.magnitude(count), unit));
    // A leading 1 keeps the zeros after the point, and is then cut off.
    let padded = digits(logic.arithmetic(Arithmetic::Add, unit, rest));
    let places = logic.slice(padded, logic.integer(1), logic.integer(scale));
    let sign = logic.ite(logic.less(count, logic.integer(0)), logic.text("-"), logic.text(""));
    [digits(whole), logic.text("."), places].into_iter().fold(sign, |text, piece| logic.concat(text, piece))
}
