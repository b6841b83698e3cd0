//! The three descriptions of binary64, the laws of order, and abstract numbers.

use dashu_int::IBig;
use dashu_ratio::RBig;
use flang_lang::ir::Arithmetic::{self, Add, Divide, Multiply, Remainder, Subtract};
use flang_lang::ir::{Comparison, NumberKind, Prim, Program, Type, Value};
use flang_solver::{Head, Term, Terms};

use super::smt_model::{Meaning, Model, float, real};
use super::{EDGES, OPERATORS, Sampler, as_number, calculate, evaluate};
use crate::axioms::numbers::floats::Floats;
use crate::axioms::numbers::integers::Integers;
use crate::axioms::numbers::order::{self, Operation};
use crate::axioms::numbers::reals::Reals;
use crate::axioms::numbers::{AbstractNumber, NumberEncoder, Range};

const KINDS: [NumberKind; 4] = [NumberKind::Any, NumberKind::Weight, NumberKind::Integer, NumberKind::Nat];
const LARGE: Range = Range { low: -1e300, high: 1e300 };
const FINITE: AbstractNumber = AbstractNumber { range: LARGE, may_be_nan: false, may_be_fraction: true };

/// The stored form of a number as a real: whether it is NaN, whether it is negative, and its value.
fn as_real(value: f64) -> Meaning {
    let flags = [value.is_nan(), value.is_sign_negative() && !value.is_nan()].map(Meaning::Bool);
    Meaning::Parts([&flags[..], &[Meaning::Real(real(value))]].concat())
}

/// The same flags, the floor, and the rank that constants have.
fn as_integer(value: f64) -> Meaning {
    let flags = [value.is_nan(), value.is_sign_negative() && !value.is_nan()].map(Meaning::Bool);
    let ordinal = if value < 0.0 { !value.to_bits() } else { value.to_bits() };
    let rank = if value.fract().abs() > 0.0 { ordinal } else { 0 };
    Meaning::Parts([flags, [real(value.floor()), rank.into()].map(Meaning::Real)].concat())
}

#[derive(Clone)]
struct Known<N> {
    number: N,
    value: f64,
    abstraction: AbstractNumber,
}

/// Some arithmetic, done by an encoder and by the evaluator side by side.
struct Run<'t, E> {
    smt: &'t Terms,
    numbers: E,
    model: Model<'t>,
    represent: fn(f64) -> Meaning,
    /// Terms, each with what the evaluator says that it is.
    expected: Vec<(Term, Meaning)>,
    steps: Vec<String>,
}

impl<'t, E: NumberEncoder> Run<'t, E> {
    fn new(smt: &'t Terms, numbers: E, represent: fn(f64) -> Meaning) -> Self {
        Self { smt, numbers, model: Model::new(smt), represent, expected: Vec::new(), steps: Vec::new() }
    }

    /// A variable of which the encoder knows `abstraction`, or without one a constant.
    fn operand(&mut self, value: f64, abstraction: Option<AbstractNumber>) -> Known<E::Number> {
        self.steps.push(format!("{value:?} as {abstraction:?}"));
        let number = match abstraction {
            Some(_) => {
                let stored = self.model.variable(self.numbers.stored_sort(), (self.represent)(value));
                self.numbers.load(stored)
            }
            None => self.numbers.constant(value),
        };
        self.known(number, value, abstraction.unwrap_or(AbstractNumber::of_constant(value)))
    }

    /// Where the encoder leaves a number open, the model takes it to be `value`.
    fn known(&mut self, number: E::Number, value: f64, abstraction: AbstractNumber) -> Known<E::Number> {
        let number = self.numbers.narrow(number, abstraction);
        let stored = self.numbers.store(&number);
        if self.smt.inspect(stored, |node| matches!(node.head, Head::Symbol(_))) {
            self.model.assign(stored, (self.represent)(value));
        }
        self.expected.push((stored, (self.represent)(value)));
        Known { number, value, abstraction }
    }

    fn arithmetic(&mut self, op: Arithmetic, a: &Known<E::Number>, b: &Known<E::Number>) -> Known<E::Number> {
        self.steps.push(format!("{op:?} {:?} {:?}", a.value, b.value));
        let number = self.numbers.arithmetic(op, &a.number, &b.number);
        self.known(number, calculate(op, a.value, b.value), a.abstraction.arithmetic(op, b.abstraction))
    }

    fn floor(&mut self, a: &Known<E::Number>) -> Known<E::Number> {
        self.steps.push(format!("floor {:?}", a.value));
        let number = self.numbers.floor(&a.number);
        self.known(number, as_number(evaluate(Prim::Floor, &[Value::Number(a.value)])), a.abstraction.floor())
    }

    fn compare(&mut self, a: &Known<E::Number>, b: &Known<E::Number>, kind: NumberKind) {
        let operands = [a.value, b.value].map(Value::Number);
        let holds = |op| evaluate(op, &operands) == Some(Value::Bool(true));
        let (x, y) = (&a.number, &b.number);
        let fits = self.smt.and(self.numbers.fits(x, kind));
        let tests = [
            (self.numbers.same(x, y), holds(Prim::Equal)),
            (self.numbers.less(x, y), holds(Prim::Compare(Comparison::Less))),
            (self.numbers.at_most(x, y), holds(Prim::Compare(Comparison::AtMost))),
            (self.numbers.is_whole(x), a.value.fract() == 0.0),
            (fits, operands[0].fits(&Program::default(), &Type::Number(kind))),
        ];
        self.expected.extend(tests.map(|(test, truth)| (test, Meaning::Bool(truth))));
    }

    fn facts_hold(mut self) -> bool {
        self.numbers.into_facts().into_iter().all(|fact| self.model.holds(fact))
    }

    fn assert_agreement(mut self) {
        let steps = self.steps.join("\n");
        for (term, meaning) in &self.expected {
            assert_eq!(self.model.value(*term), *meaning, "{steps}");
        }
        assert!(self.facts_hold(), "a fact is false of\n{steps}");
    }

    /// Something true of `value`, or `None` to make a constant of it.
    fn any_operand(&mut self, sampler: &mut Sampler, value: f64) -> Known<E::Number> {
        let kind = AbstractNumber::of_kind(sampler.pick(&KINDS));
        let hull = AbstractNumber::of_constant(value).either(AbstractNumber::of_constant(sampler.number()));
        let abstraction =
            sampler.pick(&[None, Some(AbstractNumber::ANY), Some(kind), Some(FINITE), Some(hull)]);
        self.operand(value, abstraction.map(|it| if it.admits(value) { it } else { hull }))
    }

    /// Every operator meets every pair of edge values in some `round`. The later steps often repeat the
    /// operator, since some facts relate two results.
    fn chain(mut self, sampler: &mut Sampler, round: usize) {
        let op = OPERATORS[round % OPERATORS.len()];
        let pair = round / OPERATORS.len();
        let edges = EDGES.get(pair / EDGES.len()).map(|a| [*a, EDGES[pair % EDGES.len()]]);
        let values = edges.unwrap_or_else(|| [sampler.number(), sampler.number()]);
        let mut known = values.map(|value| self.any_operand(sampler, value)).to_vec();
        known.push(self.arithmetic(op, &known[0], &known[1]));
        if edges.is_none() {
            let others = [sampler.number(), -values[0], values[0].next_up(), values[1] * 2.0];
            let other = sampler.pick(&others);
            known.push(self.any_operand(sampler, other));
            for _ in 0..2 {
                let (a, b) = (sampler.pick(&known), sampler.pick(&known));
                known.push(match sampler.draw(0..8) {
                    0 => self.floor(&a),
                    1..4 => self.arithmetic(sampler.pick(&OPERATORS), &a, &b),
                    _ => self.arithmetic(op, &a, &b),
                });
            }
        }
        self.compare(&sampler.pick(&known), &sampler.pick(&known), sampler.pick(&KINDS));
        self.assert_agreement();
    }

    /// Whether the facts let `op` give `result`.
    fn allows(mut self, (op, a, b): (Arithmetic, f64, f64), result: f64) -> bool {
        let [a, b] = [a, b]
            .map(|it| self.operand(it, Some(if FINITE.admits(it) { FINITE } else { AbstractNumber::ANY })));
        let number = self.numbers.arithmetic(op, &a.number, &b.number);
        self.known(number, result, AbstractNumber::ANY);
        self.facts_hold()
    }
}

fn each_round(test: impl Fn(&Terms, &mut Sampler, usize)) {
    let mut sampler = Sampler::new();
    for round in 0..OPERATORS.len() * EDGES.len().pow(2) + 1_000 {
        test(&Terms::default(), &mut sampler, round);
    }
}

#[test]
fn the_integers_describe_what_the_evaluator_computes() {
    each_round(|smt, sampler, round| Run::new(smt, Integers::new(smt), as_integer).chain(sampler, round));
}

#[test]
fn the_reals_describe_what_the_evaluator_computes() {
    each_round(|smt, sampler, round| {
        Run::new(smt, Reals::new(smt, round % 2 == 0), as_real).chain(sampler, round)
    });
}

#[test]
fn the_floats_describe_what_the_evaluator_computes() {
    each_round(|smt, sampler, round| Run::new(smt, Floats::new(smt), float).chain(sampler, round));
}

#[test]
fn the_floor_of_a_quotient_of_safe_integers_needs_no_quotient() {
    let safe = Range::SAFE.high;
    let magnitudes =
        [0.0, 1.0, 2.0, 2.5, 7.0, 67_108_865.0, 4_503_599_627_370_497.0, safe - 1.0, safe, safe + 3.0];
    let values = magnitudes.map(|it| [it, -it]).concat();
    for (a, b) in values.iter().flat_map(|a| values.iter().map(move |b| (*a, *b))) {
        let smt = &Terms::default();
        let mut run = Run::new(smt, Integers::new(smt), as_integer);
        let known = |value| AbstractNumber::of_constant(value).either(AbstractNumber::of_constant(3.0));
        let [x, y] = [a, b].map(|value| run.operand(value, Some(known(value))));
        let floor = run.numbers.floor_of_quotient(&x.number, &y.number);
        assert_eq!(
            floor.is_some(),
            b > 0.0 && [a, b].iter().all(|it| NumberKind::Integer.admits(*it)),
            "{a} / {b}"
        );
        if let Some(floor) = floor {
            let expected = as_number(evaluate(Prim::Floor, &[Value::Number(calculate(Divide, a, b))]));
            run.known(floor, expected, AbstractNumber::ANY);
            run.assert_agreement();
        }
    }
}

#[test]
fn the_integers_rule_out_wrong_results() {
    for (why, operation @ (op, a, b), wrong) in [
        ("opposite infinities give NaN", (Add, f64::INFINITY, f64::NEG_INFINITY), f64::INFINITY),
        ("the sign of zero", (Subtract, 0.5, 0.5), -0.0),
        ("the sign of a product", (Multiply, -0.5, -0.5), -0.25),
        ("whole results are exact", (Add, 2.0, 3.0), 6.0),
        ("a result past the edge", (Multiply, 1e9, 1e9), 1e15),
        ("the floor of a quotient", (Divide, 7.0, 2.0), 4.5),
        ("a whole divisor keeps the fraction", (Remainder, 7.5, 2.0), 0.5),
        ("the integers around a sum", (Add, 1.5, 1.5), 5.0),
        ("order", (Multiply, 2.5, 0.5), 2.75),
    ] {
        for (result, is_allowed) in [(calculate(op, a, b), true), (wrong, false)] {
            let smt = &Terms::default();
            assert_eq!(
                Run::new(smt, Integers::new(smt), as_integer).allows(operation, result),
                is_allowed,
                "{why}"
            );
        }
    }
}

#[test]
fn the_floats_rule_out_wrong_remainders() {
    for (a, b, wrong) in
        [(3.0, 4.0, 2.0), (7.0, 4.0, 2.0), (7.0, 0.0, 0.0), (-9.0, 2.0, 1.0), (9.0, 2.0, 3.0)]
    {
        let smt = &Terms::default();
        assert!(!Run::new(smt, Floats::new(smt), float).allows((Remainder, a, b), wrong), "{a} % {b}");
    }
}

/// An error of 2^-60 is within the bound on errors, so only a fact about exactness can rule it out.
#[test]
fn the_reals_rule_out_wrong_results() {
    let allows = |error_bits: usize, tracks_integers, op, [a, b]: [(f64, Option<AbstractNumber>); 2]| {
        let smt = &Terms::default();
        let mut run = Run::new(smt, Reals::new(smt, tracks_integers), as_real);
        run.model.distortion = Some(RBig::ONE + RBig::ONE / RBig::from(IBig::ONE << error_bits));
        let [a, b] = [a, b].map(|(value, abstraction)| run.operand(value, abstraction));
        run.numbers.arithmetic(op, &a.number, &b.number);
        run.facts_hold()
    };
    let finite = |values: [f64; 2]| values.map(|value| (value, Some(FINITE)));
    assert!(allows(60, true, Add, finite([0.1, 0.7])));
    assert!(allows(60, false, Multiply, finite([3.0, 5.0])));
    assert!(!allows(50, false, Add, finite([0.1, 0.7])), "the bound on errors");
    assert!(!allows(60, false, Add, finite([0.1, 0.0])), "a double is not passed");
    assert!(!allows(60, false, Add, finite([0.1, 0.1])), "twice a double is not passed");
    assert!(!allows(60, false, Subtract, finite([1.5, 1.1])), "Sterbenz's lemma");
    assert!(!allows(60, true, Multiply, finite([3.0, 5.0])), "integers");
    assert!(!allows(60, false, Remainder, finite([7.5, 2.0])), "remainders");
    assert!(!allows(60, false, Multiply, [(0.1, Some(FINITE)), (4.0, None)]), "powers of two");
    let whole = Some(AbstractNumber::whole(LARGE));
    assert!(!allows(60, false, Multiply, [(7.0, whole), (1.5, None)]), "fraction bits");
    assert!(!allows(60, false, Multiply, finite([1e300, 1e300])), "overflow");
}

#[test]
fn cutting_to_a_multiple_needs_no_remainder_of_a_fraction() {
    let mut sampler = Sampler::new();
    for value in EDGES.into_iter().chain([17.25, -17.25, -0.5, 0.5]) {
        for step in [1.0, -3.0, 5.0, 0.0, 1e300, f64::INFINITY, f64::NAN] {
            let smt = &Terms::default();
            let mut run = Run::new(smt, Reals::new(smt, true), as_real);
            let [a, b] = [value, step].map(|it| run.any_operand(&mut sampler, it));
            let cut = run.numbers.multiple_toward_zero(&a.number, a.abstraction, &b.number);
            run.known(
                cut,
                calculate(Subtract, value, calculate(Remainder, value, step)),
                AbstractNumber::ANY,
            );
            run.assert_agreement();
        }
    }
}

/// On constants each law folds to its truth.
#[test]
fn the_laws_of_order() {
    let mut sampler = Sampler::new();
    for op in OPERATORS {
        let smt = &Terms::default();
        let numbers = &mut Integers::new(smt);
        let mut has_ruled_out = [false; 2];
        for _ in 0..1_000 {
            let [a, b, other, wrong] = [(); 4].map(|()| sampler.number());
            let [c, d] = [a, b].map(|it| sampler.pick(&[it, it.next_up(), other, wrong]));
            let mut operation = |left, right, result| {
                let [left, right, result] = [left, right, result].map(|it| numbers.constant(it));
                Operation { op, left, right, result }
            };
            let [first, false_one] = [calculate(op, a, b), wrong].map(|result| operation(a, b, result));
            let second = operation(c, d, calculate(op, c, d));
            let mut laws = |it| [order::of_one(smt, numbers, it), order::of_two(smt, numbers, it, &second)];
            assert_eq!(laws(&first), [smt.bool(true); 2], "{op:?} on {a:?}, {b:?} and on {c:?}, {d:?}");
            for (has_ruled_out, law) in has_ruled_out.iter_mut().zip(laws(&false_one)) {
                *has_ruled_out |= law == smt.bool(false);
            }
        }
        assert_eq!(has_ruled_out, [true, op != Remainder], "{op:?}");
    }
}

#[test]
fn an_abstract_number_holds_every_result_of_its_operands() {
    let mut abstractions = Vec::new();
    for (at, a) in EDGES.iter().enumerate() {
        for b in &EDGES[at..] {
            let hull = AbstractNumber::of_constant(*a).either(AbstractNumber::of_constant(*b));
            abstractions
                .push((hull, (0..EDGES.len()).filter(|at| hull.admits(EDGES[*at])).collect::<Vec<_>>()));
        }
    }
    for op in OPERATORS {
        let results = EDGES.map(|a| EDGES.map(|b| calculate(op, a, b)));
        for (left, lefts) in &abstractions {
            for (right, rights) in &abstractions {
                let result = left.arithmetic(op, *right);
                for (a, b) in lefts.iter().flat_map(|a| rights.iter().map(move |b| (*a, *b))) {
                    assert!(result.admits(results[a][b]), "{op:?} {} {} {result:?}", EDGES[a], EDGES[b]);
                }
            }
        }
    }
}
