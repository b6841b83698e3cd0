//! What binary64 arithmetic does to order. Rounding is monotone and leaves doubles alone, so these laws
//! need no error bounds, and they hold at the infinities too.

use flang_lang::ir::Arithmetic;
use flang_solver::{Term, Terms};

use super::NumberEncoder;

#[derive(Clone)]
pub struct Operation<N> {
    pub op: Arithmetic,
    pub left: N,
    pub right: N,
    pub result: N,
}

/// How a result compares with its operands, with 0 and with 1, if it is not NaN.
pub fn of_one<L: NumberEncoder>(smt: &Terms, numbers: &mut L, operation: &Operation<L::Number>) -> Term {
    let Operation { op, left: a, right: b, result } = operation;
    let zero = &numbers.constant(0.0);
    let one = &numbers.constant(1.0);
    let mut laws = Vec::new();
    // The sign of a difference tells which operand is greater.
    if *op == Arithmetic::Subtract {
        laws.push(smt.equal(numbers.less(a, b), numbers.less(result, zero)));
        laws.push(smt.equal(numbers.less(b, a), numbers.less(zero, result)));
    }
    // A remainder is below a positive divisor. A dividend from 0 to below the divisor is its own remainder.
    if *op == Arithmetic::Remainder {
        laws.push(smt.implies(numbers.less(zero, b), numbers.less(result, b)));
        let is_below = smt.and([numbers.at_most(zero, a), numbers.less(a, b)]);
        laws.push(smt.implies(is_below, numbers.same(result, a)));
    }
    // By a positive divisor, a quotient is on the side of 1 that the dividend is of the divisor.
    if *op == Arithmetic::Divide {
        let positive = numbers.less(zero, b);
        laws.push(smt.implies(smt.and([positive, numbers.at_most(a, b)]), numbers.at_most(result, one)));
        laws.push(smt.implies(smt.and([positive, numbers.at_most(b, a)]), numbers.at_most(one, result)));
    }
    // Each pair stands for "at most".
    let mut law = |premises: &[(&L::Number, &L::Number)], (low, high)| {
        let premises: Vec<_> = premises.iter().map(|(low, high)| numbers.at_most(low, high)).collect();
        laws.push(smt.implies(smt.and(premises), numbers.at_most(low, high)));
    };
    match op {
        // Adding what is not negative does not lower a number, and adding what is not positive does not raise it.
        Arithmetic::Add => {
            for (x, y) in [(a, b), (b, a)] {
                law(&[(zero, y)], (x, result));
                law(&[(y, zero)], (result, x));
            }
        }
        // Subtracting does the opposite.
        Arithmetic::Subtract => {
            law(&[(zero, b)], (result, a));
            law(&[(b, zero)], (a, result));
        }
        // A number that is not negative grows by a factor from 1 up, shrinks by one up to 1, and is at most 0
        // after one up to 0.
        Arithmetic::Multiply => {
            for (x, y) in [(a, b), (b, a)] {
                law(&[(zero, x), (one, y)], (x, result));
                law(&[(zero, x), (y, one)], (result, x));
                law(&[(zero, x), (y, zero)], (result, zero));
            }
        }
        // A divisor from 1 up moves a number toward 0.
        Arithmetic::Divide => {
            law(&[(zero, a), (one, b)], (result, a));
            law(&[(a, zero), (one, b)], (a, result));
        }
        // A remainder is no further from 0 than the dividend.
        Arithmetic::Remainder => {
            law(&[(zero, a)], (result, a));
            law(&[(a, zero)], (a, result));
        }
    }
    smt.implies(numbers.at_most(result, result), smt.and(laws))
}

/// That `low` gives no more than `high`, which has the same operator, if its operands are so placed:
/// a sum rises with both, and a difference with the first and against the second. So does a product, and a
/// quotient by a positive divisor, where the signs allow. Sums and products may also be paired crosswise.
pub fn of_two<L: NumberEncoder>(
    smt: &Terms,
    numbers: &mut L,
    low: &Operation<L::Number>,
    high: &Operation<L::Number>,
) -> Term {
    let zero = &numbers.constant(0.0);
    let (a, b) = (&low.left, &low.right);
    let mut placed = |c: &L::Number, d: &L::Number| {
        let [rises, grows, shrinks] = [(a, c), (b, d), (d, b)].map(|(x, y)| numbers.at_most(x, y));
        let [a_natural, b_natural] = [a, b].map(|x| numbers.at_most(zero, x));
        // A negative operand turns the other's order round, so then the other must stay as it is.
        match low.op {
            Arithmetic::Add => smt.and([rises, grows]),
            Arithmetic::Subtract => smt.and([rises, shrinks]),
            Arithmetic::Multiply => smt.and([
                rises,
                grows,
                smt.or([a_natural, smt.and([b_natural, shrinks])]),
                smt.or([b_natural, numbers.at_most(c, a)]),
            ]),
            Arithmetic::Divide => {
                smt.and([rises, shrinks, numbers.less(zero, d), smt.or([a_natural, grows])])
            }
            Arithmetic::Remainder => smt.bool(false),
        }
    };
    let mut ways = vec![placed(&high.left, &high.right)];
    if matches!(low.op, Arithmetic::Add | Arithmetic::Multiply) {
        ways.push(placed(&high.right, &high.left));
    }
    smt.implies(smt.or(ways), smt.not(numbers.less(&high.result, &low.result)))
}
