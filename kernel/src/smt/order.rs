//! What binary64 arithmetic does to order. Rounding is monotone and leaves doubles alone, so these laws
//! need no error bounds, and they hold at the infinities too.

use flang_lang::ir::Arithmetic;
use flang_solver::{Term, Terms};

use super::layer::NumberLayer;

#[derive(Clone)]
pub struct Operation<N> {
    pub op: Arithmetic,
    pub left: N,
    pub right: N,
    pub result: N,
}

/// How a result compares with its operands, with 0 and with 1, if it is not NaN.
pub fn of_one<L: NumberLayer>(smt: &Terms, layer: &mut L, operation: &Operation<L::Number>) -> Term {
    let Operation { op, left: a, right: b, result } = operation;
    let (zero, one) = (&layer.constant(0.0), &layer.constant(1.0));
    let mut laws = Vec::new();
    if *op == Arithmetic::Subtract {
        laws.push(smt.equal(layer.less(a, b), layer.less(result, zero)));
        laws.push(smt.equal(layer.less(b, a), layer.less(zero, result)));
    }
    if *op == Arithmetic::Remainder {
        laws.push(smt.implies(layer.less(zero, b), layer.less(result, b)));
        laws.push(smt.implies(smt.and([layer.at_most(zero, a), layer.less(a, b)]), layer.same(result, a)));
    }
    if *op == Arithmetic::Divide {
        let positive = layer.less(zero, b);
        laws.push(smt.implies(smt.and([positive, layer.at_most(a, b)]), layer.at_most(result, one)));
        laws.push(smt.implies(smt.and([positive, layer.at_most(b, a)]), layer.at_most(one, result)));
    }
    // Each pair stands for "at most".
    let mut law = |premises: &[(&L::Number, &L::Number)], (low, high)| {
        let premises: Vec<_> = premises.iter().map(|(low, high)| layer.at_most(low, high)).collect();
        laws.push(smt.implies(smt.and(premises), layer.at_most(low, high)));
    };
    match op {
        Arithmetic::Add => {
            for (x, y) in [(a, b), (b, a)] {
                law(&[(zero, y)], (x, result));
                law(&[(y, zero)], (result, x));
            }
        }
        Arithmetic::Subtract => {
            law(&[(zero, b)], (result, a));
            law(&[(b, zero)], (a, result));
        }
        Arithmetic::Multiply => {
            for (x, y) in [(a, b), (b, a)] {
                law(&[(zero, x), (one, y)], (x, result));
                law(&[(zero, x), (y, one)], (result, x));
                law(&[(zero, x), (y, zero)], (result, zero));
            }
        }
        Arithmetic::Divide => {
            law(&[(zero, a), (one, b)], (result, a));
            law(&[(a, zero), (one, b)], (a, result));
        }
        Arithmetic::Remainder => {
            law(&[(zero, a)], (result, a));
            law(&[(a, zero)], (a, result));
        }
    }
    smt.implies(layer.at_most(result, result), smt.and(laws))
}

/// That `low` gives no more than `high`, which has the same operator, if its operands are so placed.
pub fn of_two<L: NumberLayer>(
    smt: &Terms,
    layer: &mut L,
    low: &Operation<L::Number>,
    high: &Operation<L::Number>,
) -> Term {
    let zero = &layer.constant(0.0);
    let (a, b) = (&low.left, &low.right);
    let mut placed = |c: &L::Number, d: &L::Number| {
        let [rises, grows, shrinks] = [(a, c), (b, d), (d, b)].map(|(x, y)| layer.at_most(x, y));
        let [a_natural, b_natural] = [a, b].map(|x| layer.at_most(zero, x));
        // A negative operand turns the other's order round, so then the other must stay as it is.
        match low.op {
            Arithmetic::Add => smt.and([rises, grows]),
            Arithmetic::Subtract => smt.and([rises, shrinks]),
            Arithmetic::Multiply => smt.and([
                rises,
                grows,
                smt.or([a_natural, smt.and([b_natural, shrinks])]),
                smt.or([b_natural, layer.at_most(c, a)]),
            ]),
            Arithmetic::Divide => smt.and([rises, shrinks, layer.less(zero, d), smt.or([a_natural, grows])]),
            Arithmetic::Remainder => smt.bool(false),
        }
    };
    let mut ways = vec![placed(&high.left, &high.right)];
    if matches!(low.op, Arithmetic::Add | Arithmetic::Multiply) {
        ways.push(placed(&high.right, &high.left));
    }
    smt.implies(smt.or(ways), smt.not(layer.less(&high.result, &low.result)))
}
