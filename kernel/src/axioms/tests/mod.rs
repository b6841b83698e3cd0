//! Each axiom against the evaluator, on values drawn from a fixed seed.
//!
//! No solver takes part. A model gives every term the value that the evaluator computes, and each fact must
//! come out true. Each test also shows that its facts are there and say something.

mod bits;
mod existence;
mod forms;
mod functions;
mod integers;
mod lists;
mod logic_model;
mod numbers;
mod pieces;
mod positions;
mod products;
mod quotients;
mod smt_model;

use flang_lang::eval::apply_prim;
use flang_lang::ir::{Arithmetic, MAX_SAFE_INTEGER, Prim, Type, Value};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

const EDGES: [f64; 21] = [
    0.0,
    -0.0,
    1.0,
    -1.0,
    3.0,
    -7.0,
    0.1,
    -2.5,
    5e-324,
    -1e-300,
    f64::MIN_POSITIVE,
    MAX_SAFE_INTEGER,
    -MAX_SAFE_INTEGER,
    MAX_SAFE_INTEGER + 1.0,
    MAX_SAFE_INTEGER + 3.0,
    4_503_599_627_370_495.5,
    f64::MAX,
    f64::MIN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::NAN,
];
const OPERATORS: [Arithmetic; 5] =
    [Arithmetic::Add, Arithmetic::Subtract, Arithmetic::Multiply, Arithmetic::Divide, Arithmetic::Remainder];

/// What the evaluator makes of `op`, unless it fails. Integers are signed.
fn evaluate(op: Prim, args: &[Value]) -> Option<Value> {
    apply_prim(op, &[Type::BigInteger], args)
}

fn as_number(value: Option<Value>) -> f64 {
    if let Some(Value::Number(number)) = value { number } else { panic!("{value:?} is no number") }
}

fn calculate(op: Arithmetic, a: f64, b: f64) -> f64 {
    as_number(evaluate(Prim::Arithmetic(op), &[Value::Number(a), Value::Number(b)]))
}

struct Sampler(TestRunner);

impl Sampler {
    fn new() -> Self {
        Self(TestRunner::deterministic())
    }

    fn draw<S: Strategy>(&mut self, strategy: S) -> S::Value {
        strategy.new_tree(&mut self.0).unwrap().current()
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.draw(0..choices.len())].clone()
    }

    fn number(&mut self) -> f64 {
        match self.draw(0..8) {
            0 | 1 => self.pick(&EDGES),
            2 => self.pick(&[0.0, 1.0, 2.0, 0.5, -4.0, 0.25]),
            3 => f64::from(self.draw(-20..20)),
            4 => f64::from(self.draw(-80..80)) / 8.0,
            5 => self.draw(-(1_i64 << 54)..1 << 54) as f64 / self.pick(&[1.0, 2.0, 134_217_728.0]),
            6 => self.draw(-3.0..3.0),
            _ => f64::from_bits(self.draw(0..=u64::MAX)),
        }
    }
}
