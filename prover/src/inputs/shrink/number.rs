//! Simpler numbers: whole before fractional, small before large, finite before NaN.

use dashu_int::ops::{Abs, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use flang_lang::ir::MAX_SAFE_INTEGER;

use super::Test;

/// A boundary with no more digits than this tells more than a round number past it would.
const READABLE_DIGITS: usize = 12;

pub fn integer(start: IBig, fails: Test<IBig>) -> IBig {
    let smallest = [0, 1, 2, -1, 3, -2, 4, 5, -3, 6, 7, 8, 9].map(IBig::from);
    if let Some(small) = smallest.into_iter().find(|small| *small == start || fails(small)) {
        return small;
    }
    let sign = if start > IBig::ZERO || fails(&-&start) { IBig::ONE } else { IBig::NEG_ONE };
    let least = magnitude(start.abs(), &mut |magnitude| fails(&(magnitude * &sign)));
    least * sign
}

fn magnitude(start: IBig, fails: Test<IBig>) -> IBig {
    // Every power of ten up to the range of words, and a few more up to that of numbers.
    let powers = (1..=20).chain((28..=308).step_by(14)).map(power_of_ten);
    let (mut passing, mut failing) = (IBig::ZERO, start);
    for power in powers {
        if power >= failing || fails(&power) {
            failing = failing.min(power);
            break;
        }
        passing = power;
    }
    for _ in 0..64 {
        let middle = (&passing + &failing) / 2;
        if middle == passing {
            break;
        }
        if fails(&middle) {
            failing = middle;
        } else {
            passing = middle;
        }
    }

    let digits = failing.to_string().len();
    if digits <= READABLE_DIGITS {
        return failing;
    }
    let rounded_up =
        (1..digits).rev().take(17).map(power_of_ten).map(|unit| (&failing + &unit - 1) / &unit * unit);
    rounded_up.into_iter().find(|round| *round == failing || fails(round)).unwrap_or(failing)
}

fn power_of_ten(exponent: usize) -> IBig {
    IBig::from(10).pow(exponent)
}

pub fn float(start: f64, fails: Test<f64>) -> f64 {
    let is_negative_zero = start == 0.0 && start.is_sign_negative();
    if start.fract() == 0.0 && !is_negative_zero {
        let Ok(whole) = IBig::try_from(start) else { return start };
        return integer(whole, &mut |whole| fails(&whole.to_f64().value())).to_f64().value();
    }

    let mut simpler = vec![0.0, 1.0, 2.0, -1.0];
    if start.is_finite() {
        simpler.extend([start.floor(), start.ceil(), 0.5, 0.1, start.abs()]);
    } else {
        let sizes = [0.5, 1e3, 1e9, MAX_SAFE_INTEGER, 1e308, f64::MAX, f64::INFINITY];
        simpler.extend(sizes.into_iter().flat_map(|size| [size, -size]));
    }
    // Those after the number itself are no simpler than it.
    let mut simpler = simpler.into_iter().take_while(|other| other.to_bits() != start.to_bits());
    match simpler.find(|other| fails(other)) {
        Some(other) => float(other, fails),
        None if start.is_finite() && !is_negative_zero => fewest_digits(start, fails),
        None => start,
    }
}

fn fewest_digits(start: f64, fails: Test<f64>) -> f64 {
    let roundings = (0..17).filter_map(|decimals| format!("{start:.decimals$e}").parse().ok());
    let tenths = [0.5, 0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9];
    // A tiny number grows as far as it can, as a huge one shrinks.
    let powers = (2..=20).chain((28..=322).step_by(14)).filter_map(|it| format!("1e-{it}").parse().ok());
    let sizes = tenths.into_iter().chain(powers.take_while(|power| *power >= start.abs()));
    sizes
        .map(|size: f64| size.copysign(start))
        .chain(roundings)
        .find(|other| *other == start || fails(other))
        .unwrap_or(start)
}

pub fn fraction(start: RBig, fails: Test<RBig>) -> RBig {
    let (numerator, denominator) = start.into_parts();
    let of = |numerator: &IBig, denominator: UBig| RBig::from_parts(numerator.clone(), denominator);
    let denominator = integer(denominator.into(), &mut |denominator| {
        *denominator > IBig::ZERO && fails(&of(&numerator, denominator.unsigned_abs()))
    })
    .unsigned_abs();
    let numerator = integer(numerator, &mut |numerator| fails(&of(numerator, denominator.clone())));
    of(&numerator, denominator)
}
