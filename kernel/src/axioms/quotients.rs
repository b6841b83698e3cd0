//! How Euclidean quotients relate to each other. Z3 would have to find these case splits for itself.

use flang_solver::{Op, Term, Terms};

const MAX_PAIRS: usize = 48;
const MAX_SHARES: usize = 8;

/// The dividend and the divisor of each application of `ops` so far.
fn divisions(smt: &Terms, ops: &[Op]) -> Vec<[Term; 2]> {
    let mut all: Vec<_> = ops.iter().flat_map(|op| smt.applications(*op)).map(|it| [it[0], it[1]]).collect();
    all.sort();
    all.dedup();
    all
}

/// The factors of `dividend`, if it is a product of two unknowns.
fn unknown_factors(smt: &Terms, dividend: Term) -> Option<Vec<Term>> {
    let (op, factors) = smt.as_application(dividend)?;
    (op == Op::Multiply && factors.iter().all(|it| smt.as_numeral(*it).is_none())).then_some(factors)
}

/// How many quotients so far are of such a product.
pub fn count_shares(smt: &Terms) -> usize {
    divisions(smt, &[Op::EuclideanDivide]).iter().filter_map(|it| unknown_factors(smt, it[0])).count()
}

/// By a positive divisor that is no constant, a remainder lies from 0 to below the divisor, and the quotient of
/// a dividend that is not negative lies between 0 and the dividend.
pub fn ranges(smt: &Terms) -> Vec<Term> {
    let zero = smt.int(0);
    let laws = |operands @ [dividend, divisor]: [Term; 2]| {
        let [quotient, rest] = [Op::EuclideanDivide, Op::EuclideanModulo].map(|op| smt.apply(op, &operands));
        let of_quotient = smt.implies(smt.at_most(zero, dividend), smt.between(zero, quotient, dividend));
        smt.implies(
            smt.less(zero, divisor),
            smt.and([smt.at_most(zero, rest), smt.less(rest, divisor), of_quotient]),
        )
    };
    let all = divisions(smt, &[Op::EuclideanDivide, Op::EuclideanModulo]).into_iter();
    all.filter(|[_, divisor]| smt.as_numeral(*divisor).is_none()).map(laws).collect()
}

/// What is true of two divisions so far by one positive divisor, if the quotient of either is taken:
///
/// - Equal dividends leave equal remainders.
///
/// And if both quotients are taken:
///
/// - The greater dividend has no smaller a quotient.
/// - If the quotients are equal, the remainders differ as the dividends do.
/// - From one dividend to the next integer, the quotient rises by one if that leaves no remainder, and else stays.
pub fn order(smt: &Terms) -> Vec<Term> {
    let zero = smt.int(0);
    let quotient = |operands: &[Term; 2]| smt.apply(Op::EuclideanDivide, operands);
    let rest = |operands: &[Term; 2]| smt.apply(Op::EuclideanModulo, operands);
    let taken = divisions(smt, &[Op::EuclideanDivide]);
    let all = divisions(smt, &[Op::EuclideanDivide, Op::EuclideanModulo]);
    let pairs = taken.iter().flat_map(|one| all.iter().map(move |other| (one, other)));
    let pairs = pairs.filter(|(one, other)| one[1] == other[1] && (other < one || !taken.contains(other)));
    // Nothing orders two products with no factor in common.
    let pairs = pairs.filter(|(one, other)| {
        let factors = unknown_factors(smt, one[0]).zip(unknown_factors(smt, other[0]));
        factors.is_none_or(|(one, other)| one.iter().any(|factor| other.contains(factor)))
    });
    let laws = |(one, other): (&[Term; 2], &[Term; 2])| {
        let mut laws = vec![smt.implies(smt.equal(one[0], other[0]), smt.equal(rest(one), rest(other)))];
        if taken.contains(other) {
            let [a, b] = [one, other].map(|it| smt.subtract(it[0], rest(it)));
            laws.push(smt.implies(smt.equal(quotient(one), quotient(other)), smt.equal(a, b)));
            for (low, high) in [(one, other), (other, one)] {
                laws.push(
                    smt.implies(smt.at_most(low[0], high[0]), smt.at_most(quotient(low), quotient(high))),
                );
                let is_next = smt.equal(high[0], smt.add(low[0], smt.int(1)));
                let step = smt.ite(smt.equal(rest(high), zero), smt.int(1), zero);
                laws.push(smt.implies(is_next, smt.equal(quotient(high), smt.add(quotient(low), step))));
            }
        }
        smt.implies(smt.less(zero, one[1]), smt.and(laws))
    };
    pairs.take(MAX_PAIRS).map(laws).collect()
}

/// Of two divisions so far of one dividend by constants: a multiple of a multiple is a multiple.
pub fn multiples(smt: &Terms) -> Vec<Term> {
    let all = divisions(smt, &[Op::EuclideanDivide, Op::EuclideanModulo]);
    let divisor = |it: &[Term; 2]| smt.as_numeral(it[1]).filter(|divisor| !divisor.is_zero());
    let is_nested = |(fine, coarse): &(&[Term; 2], &[Term; 2])| {
        fine != coarse
            && divisor(coarse).zip(divisor(fine)).is_some_and(|(coarse, fine)| (coarse / fine).is_int())
    };
    let is_multiple = |it: &[Term; 2]| smt.equal(smt.apply(Op::EuclideanModulo, it), smt.int(0));
    let groups = all.chunk_by(|one, other| one[0] == other[0]);
    let pairs =
        groups.flat_map(|group| group.iter().flat_map(move |one| group.iter().map(move |it| (one, it))));
    let laws =
        pairs.filter(is_nested).map(|(fine, coarse)| smt.implies(is_multiple(coarse), is_multiple(fine)));
    laws.take(MAX_PAIRS).collect()
}

/// `amount · part / whole`, with a Euclidean quotient and remainder.
#[derive(Clone, Copy)]
struct Share {
    amount: Term,
    part: Term,
    whole: Term,
    quotient: Term,
    rest: Term,
}

/// What is true of the quotients of a product so far, read as the share `amount · part / whole` of a positive whole:
///
/// - Of an amount that is not negative, a part from 0 up gets at least 0, and a part from the whole up at least the
///   amount. A part up to the whole gets at most the amount, even with its remainder rounded up.
/// - If two parts make the whole, their shares make the amount: exactly, or with remainders that make one unit.
/// - For one part up to the whole, the share grows no faster than the amount.
pub fn shares(smt: &Terms) -> Vec<Term> {
    let mut shares = Vec::new();
    for operands in smt.applications(Op::EuclideanDivide) {
        let Some((Op::Multiply, factors)) = smt.as_application(operands[0]) else { continue };
        let [quotient, rest] = [Op::EuclideanDivide, Op::EuclideanModulo].map(|op| smt.apply(op, &operands));
        let readings = [(factors[0], factors[1]), (factors[1], factors[0])];
        shares.extend(readings.map(|(amount, part)| Share {
            amount,
            part,
            whole: operands[1],
            quotient,
            rest,
        }));
    }
    // With a known part of a known whole, the arithmetic is linear.
    let is_known = |term| smt.as_numeral(term).is_some();
    shares.retain(|it| !(is_known(it.amount) || is_known(it.part) && is_known(it.whole)));
    shares.truncate(MAX_SHARES);

    let zero = smt.int(0);
    // That a quotient and its remainder come to at most `limit`, where `allowed` is the remainder of the limit.
    let within = |quotient, rest, limit, allowed| {
        smt.and([
            smt.at_most(quotient, limit),
            smt.or([smt.less(quotient, limit), smt.at_most(rest, allowed)]),
        ])
    };
    let mut facts = Vec::new();
    for (at, &Share { amount, part, whole, quotient, rest }) in shares.iter().enumerate() {
        let mut state = |premises: &[Term], law| {
            facts.push(smt.implies(smt.and([&[smt.less(zero, whole)], premises].concat()), law));
        };
        let is_natural = smt.at_most(zero, amount);
        let is_proper = smt.at_most(part, whole);
        state(&[is_natural, smt.at_most(zero, part)], smt.at_most(zero, quotient));
        state(&[is_natural, is_proper], within(quotient, rest, amount, zero));
        state(&[is_natural, smt.at_most(whole, part)], smt.at_most(amount, quotient));
        for (place, other) in
            shares.iter().enumerate().filter(|(place, it)| *place != at && it.whole == whole)
        {
            if other.amount == amount && place < at {
                let quotients = smt.add(quotient, other.quotient);
                let rests = smt.add(rest, other.rest);
                let is_exact = smt.and([smt.equal(quotients, amount), smt.equal(rests, zero)]);
                let carries =
                    smt.and([smt.equal(smt.add(quotients, smt.int(1)), amount), smt.equal(rests, whole)]);
                state(&[smt.equal(smt.add(part, other.part), whole)], smt.or([is_exact, carries]));
            } else if other.part == part {
                let limit = smt.add(other.quotient, smt.subtract(amount, other.amount));
                state(
                    &[is_proper, smt.at_most(other.amount, amount)],
                    within(quotient, rest, limit, other.rest),
                );
            }
        }
    }
    facts
}
