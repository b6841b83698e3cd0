//! Each encoding against the evaluator: whatever the evaluator computes, no query may rule out.

use flang_lang::eval::apply_prim;
use flang_lang::ir::{Arithmetic, Bitwise, NumberKind, Prim, Shift, Type, Value, Word, WordType};
use flang_solver::{Answer, InProcess, Solver};

use super::NumberEncoding;
use crate::logic::{Constant, Logic, Op, Sort, Term};

const SAFE: f64 = flang_lang::ir::MAX_SAFE_INTEGER;
const EDGES: [f64; 18] = [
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
    SAFE,
    -SAFE,
    SAFE + 3.0,
    f64::MAX,
    f64::MIN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::NAN,
];
const OPERATORS: [Arithmetic; 5] =
    [Arithmetic::Add, Arithmetic::Subtract, Arithmetic::Multiply, Arithmetic::Divide, Arithmetic::Remainder];

fn evaluate(op: Arithmetic, a: f64, b: f64) -> f64 {
    match apply_prim(Prim::Arithmetic(op), &[Type::NUMBER], &[Value::Number(a), Value::Number(b)]) {
        Some(Value::Number(result)) => result,
        _ => panic!("arithmetic on numbers gives a number"),
    }
}

fn with_logic(test: impl FnOnce(&Logic)) {
    test(&Logic::new(&flang_frontend::testing::program("module «Empty»")));
}

fn is_possible(logic: &Logic, encoding: NumberEncoding, formula: &[Term]) -> Option<bool> {
    match InProcess::default().solve(&encoding.query(logic, formula, &[], 2_000_000).unwrap(), &|| false) {
        Answer::Satisfiable(_) => Some(true),
        Answer::Unsatisfiable => Some(false),
        Answer::Unknown(_) => None,
    }
}

/// A variable that equals `constant`. If `is_hidden`, only the solver can tell that it does.
fn pinned(logic: &Logic, constant: Term, is_hidden: bool, formula: &mut Vec<Term>) -> Term {
    let variable = match logic.sort(constant) {
        Sort::Number => logic.number_variable(NumberKind::Any),
        sort => logic.variable(sort),
    };
    let pin = logic.equal(variable, constant);
    formula.extend(conceal(logic, pin, is_hidden));
    variable
}

fn conceal(logic: &Logic, fact: Term, is_hidden: bool) -> [Term; 2] {
    let either = if is_hidden { logic.variable(Sort::Bool) } else { logic.bool(true) };
    [logic.or([either, fact]), logic.or([logic.not(either), fact])]
}

/// One query holds a row of operations, so that the laws that relate two of them are tested too.
#[test]
fn no_encoding_rules_out_a_result_of_arithmetic() {
    with_logic(|logic| {
        for (op, is_hidden) in OPERATORS.into_iter().flat_map(|op| [(op, false), (op, true)]) {
            for (turn, a) in EDGES.into_iter().enumerate() {
                for rights in EDGES.chunks(6) {
                    let mut formula = Vec::new();
                    for (at, b) in rights.iter().enumerate() {
                        let other = EDGES[(turn + 5 * at + 1) % EDGES.len()];
                        for a in [a].into_iter().chain((at % 3 == turn % 3).then_some(other)) {
                            let [x, y] =
                                [a, *b].map(|it| pinned(logic, logic.number(it), is_hidden, &mut formula));
                            let agrees =
                                logic.equal(logic.arithmetic(op, x, y), logic.number(evaluate(op, a, *b)));
                            formula.extend(conceal(logic, agrees, is_hidden));
                        }
                    }
                    assert_eq!(
                        is_possible(logic, NumberEncoding::Integers, &formula),
                        Some(true),
                        "{op:?} {a} {rights:?}"
                    );
                    if !is_hidden {
                        assert_ne!(
                            is_possible(logic, NumberEncoding::Reals, &formula),
                            Some(false),
                            "{op:?} {a} {rights:?}"
                        );
                    }
                }
            }
        }
    });
}

/// Constants, and whole variables scaled by them, take the paths for halves and powers of two.
#[test]
fn the_reals_allow_arithmetic_on_halves_and_neighbours() {
    use Arithmetic::{Add, Divide, Multiply, Subtract};
    let operands =
        [3.0, -7.0, 2_251_799_813_685_249.0, 4_503_599_627_370_497.0, SAFE, 0.1, 1.5e-323, f64::MAX];
    with_logic(|logic| {
        for a in operands {
            for (op, constant) in
                [(Multiply, 1.5), (Multiply, -2.0), (Multiply, 0.25), (Divide, 4.0), (Divide, -0.5)]
            {
                let mut formula = Vec::new();
                let x = pinned(logic, logic.number(a), true, &mut formula);
                formula.push(logic.test(Op::FitsKind(NumberKind::Integer), &[x]));
                formula.truncate(if NumberKind::Integer.admits(a) { 3 } else { 2 });
                let scaled = (logic.arithmetic(op, x, logic.number(constant)), evaluate(op, a, constant));
                let (x, half) = ((x, a), (logic.number(0.5), 0.5));
                for (op, left, right) in
                    [(Add, scaled, half), (Subtract, scaled, x), (Subtract, x, scaled), (Add, x, scaled)]
                {
                    let value = logic.number(evaluate(op, left.1, right.1));
                    formula.extend(conceal(
                        logic,
                        logic.equal(logic.arithmetic(op, left.0, right.0), value),
                        true,
                    ));
                }
                formula.extend(conceal(logic, logic.equal(scaled.0, logic.number(scaled.1)), true));
                for encoding in [NumberEncoding::Integers, NumberEncoding::Reals] {
                    assert_eq!(
                        is_possible(logic, encoding, &formula),
                        Some(true),
                        "{encoding:?} {a} {op:?} {constant}"
                    );
                }
            }
        }
    });
}

#[test]
fn cutting_a_number_to_a_multiple_gives_what_the_evaluator_does() {
    use Arithmetic::{Divide, Remainder, Subtract};
    with_logic(|logic| {
        for (step, is_hidden) in
            [(1.0, true), (-3.0, true), (5.0, false), (0.0, false), (f64::INFINITY, true)]
        {
            for a in EDGES.into_iter().chain([17.25, -17.25]) {
                let mut formula = Vec::new();
                let x = pinned(logic, logic.number(a), is_hidden, &mut formula);
                let cut = logic.arithmetic(Subtract, x, logic.arithmetic(Remainder, x, logic.number(step)));
                let value = logic.number(evaluate(Subtract, a, evaluate(Remainder, a, step)));
                formula.extend(conceal(logic, logic.equal(cut, value), true));
                formula.extend(
                    NumberKind::Integer
                        .admits(a)
                        .then(|| logic.test(Op::FitsKind(NumberKind::Integer), &[x])),
                );
                let quotient = evaluate(Divide, evaluate(Subtract, a, evaluate(Remainder, a, step)), step);
                let agrees =
                    logic.equal(logic.arithmetic(Divide, cut, logic.number(step)), logic.number(quotient));
                formula.extend(conceal(logic, agrees, true));
                for encoding in [NumberEncoding::Integers, NumberEncoding::Reals] {
                    assert_ne!(
                        is_possible(logic, encoding, &formula),
                        Some(false),
                        "{encoding:?} {a} {step}"
                    );
                }
            }
        }
    });
}

/// Small programs on random operands, under true bounds that the encodings build on.
#[test]
fn no_encoding_rules_out_a_chain_of_operations_under_true_bounds() {
    let more =
        [2.0, 0.5, 1.5, 100.0, 12.0, 7.0, 99.99, 0.07, 1e9, 1e15 + 0.5, 4_503_599_627_370_497.0, 1e300];
    let pool = [&EDGES[..], &more, &more[..6]].concat();
    let mut state = 7_u64;
    let mut below = |count: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % count
    };
    with_logic(|logic| {
        for round in 0..150 {
            let (mut formula, mut known) = (Vec::new(), Vec::<(Term, f64)>::new());
            for step in 0..8 {
                let fresh = pool[below(pool.len())];
                let (term, value) = match (step, below(7)) {
                    (0, _) => (logic.number(fresh), fresh),
                    (1 | 2, _) => (logic.number_variable(NumberKind::Any), fresh),
                    (_, choice) => {
                        let (a, b) = (known[below(step)], known[below(step)]);
                        match OPERATORS.get(choice) {
                            Some(op) => (logic.arithmetic(*op, a.0, b.0), evaluate(*op, a.1, b.1)),
                            None if choice == 5 => (logic.op(Op::Floor, &[a.0], Sort::Number), a.1.floor()),
                            None if a.1 < b.1 => (logic.ite(logic.less(a.0, b.0), a.0, b.0), a.1),
                            None => (logic.ite(logic.less(a.0, b.0), a.0, b.0), b.1),
                        }
                    }
                };
                known.push((term, value));
                formula.extend(conceal(logic, logic.equal(term, logic.number(value)), true));
                let kind = [NumberKind::Nat, NumberKind::Integer, NumberKind::Weight][below(3)];
                let (bound, other) = (pool[below(pool.len())], known[below(known.len())]);
                let tests = [
                    (logic.test(Op::FitsKind(kind), &[term]), kind.admits(value)),
                    (logic.less(term, logic.number(bound)), value < bound),
                    (logic.at_most(other.0, term), other.1 <= value),
                ];
                let stated = tests.into_iter().filter(|_| below(3) < if step < 3 { 2 } else { 1 });
                formula.extend(stated.map(|(test, truth)| if truth { test } else { logic.not(test) }));
            }
            for encoding in [NumberEncoding::Integers, NumberEncoding::Reals] {
                assert_ne!(
                    is_possible(logic, encoding, &formula),
                    Some(false),
                    "{encoding:?} in round {round}: {known:?}"
                );
            }
        }
    });
}

#[test]
fn words_as_integers_compute_what_the_evaluator_does() {
    with_logic(|logic| {
        for word in
            [(false, 16), (true, 16), (false, 64), (true, 64)].map(|(signed, bits)| WordType { signed, bits })
        {
            let values = [0, 1, -1, 7, -7, word.least(), word.greatest()].map(|value| word.wrap(value));
            for op in OPERATORS {
                let (mut formula, mut agreements) = (Vec::new(), Vec::new());
                for (a, b) in values.into_iter().flat_map(|a| values.map(|b| (a, b))) {
                    let operands = [a, b].map(|value| Value::Word(Word::new(word, value)));
                    let run = |form| apply_prim(form, &[Type::Word(word)], &operands);
                    let Some(Value::Word(result)) = run(Prim::Wrapping(op)) else { continue };
                    let [x, y] =
                        [a, b].map(|value| pinned(logic, logic.word(word, value), false, &mut formula));
                    let held = logic.op(Op::IntegerOf, &[logic.arithmetic(op, x, y)], Sort::Integer);
                    agreements.push(logic.equal(held, logic.integer(result.value())));
                    if OPERATORS[..3].contains(&op) {
                        let fails = logic.bool(run(Prim::Arithmetic(op)).is_none());
                        agreements.push(logic.equal(logic.test(Op::Overflows(op), &[x, y]), fails));
                    }
                }
                assert_determined(logic, &formula, logic.and(agreements));
            }
        }
    });
}

#[test]
fn masks_and_shifts_as_integers_allow_what_the_evaluator_computes() {
    let forms = [Bitwise::And, Bitwise::Or, Bitwise::Xor].map(|op| (Prim::Bitwise(op), Op::Bitwise(op)));
    let shifts = [Shift::Left, Shift::Right, Shift::RotateLeft].map(|op| (Prim::Shift(op), Op::Shift(op)));
    with_logic(|logic| {
        for word in [false, true].map(|signed| WordType { signed, bits: 16 }) {
            for (a, b) in [(1, 15), (-7, 3), (word.least(), 0), (word.greatest(), 12)] {
                let operands = [word.wrap(a), b];
                let values = operands.map(|value| Value::Word(Word::new(word, value)));
                let constants = operands.map(|value| logic.word(word, value));
                for (form, op) in forms.into_iter().chain(shifts).chain([(Prim::BitNot, Op::BitNot)]) {
                    let arity = if op == Op::BitNot { 1 } else { 2 };
                    let Some(Value::Word(result)) = apply_prim(form, &[Type::Word(word)], &values[..arity])
                    else {
                        panic!("{form:?} of {operands:?} gives no word");
                    };
                    let mut pins = Vec::new();
                    let [x, y] = constants.map(|constant| pinned(logic, constant, true, &mut pins));
                    for args in [[x, y], [constants[0], y], [x, constants[1]]] {
                        let agrees = logic.equal(
                            logic.op(op, &args[..arity], Sort::Word(word)),
                            logic.word(word, result.value()),
                        );
                        let ask =
                            |it| is_possible(logic, NumberEncoding::Words, &[&pins[..], &[it]].concat());
                        assert_eq!(ask(agrees), Some(true), "{op:?} {word} {operands:?}");
                        if args[1] != y && op != Op::Shift(Shift::RotateLeft) {
                            assert_eq!(ask(logic.not(agrees)), Some(false), "{op:?} {word} {operands:?}");
                        }
                    }
                }
            }
        }
    });
}

#[test]
fn the_linear_encoding_allows_the_true_shares() {
    with_logic(|logic| {
        for values in [[7, 9, 2, 5], [-7, 3, 5, 5], [4, -4, -3, 7], [0, 6, 9, -4]] {
            let shares = |[a, b, part, whole]: [Term; 4]| {
                let rest = logic.arithmetic(Arithmetic::Subtract, whole, part);
                let products = [(a, part), (b, part), (a, rest)]
                    .map(|(x, y)| logic.arithmetic(Arithmetic::Multiply, x, y));
                products.map(|it| [3, 4].map(|op| logic.arithmetic(OPERATORS[op], it, whole))).concat()
            };
            let mut formula = Vec::new();
            let constants = values.map(|value| logic.integer(value));
            let variables = constants.map(|constant| pinned(logic, constant, true, &mut formula));
            formula.extend(
                shares(variables).into_iter().zip(shares(constants)).map(|(x, it)| logic.equal(x, it)),
            );
            assert_eq!(NumberEncoding::for_formula(logic, &formula)[0], NumberEncoding::Linear);
            assert_eq!(is_possible(logic, NumberEncoding::Linear, &formula), Some(true), "{values:?}");
        }
    });
}

/// A lemma may speak of such a quotient, and be proved of bits but used of integers.
#[test]
fn words_divide_by_zero_alike_as_bits_and_as_integers() {
    with_logic(|logic| {
        for (signed, op) in [false, true].into_iter().flat_map(|it| [3, 4].map(|at| (it, OPERATORS[at]))) {
            let word = WordType { signed, bits: 8 };
            for a in [0, 7, word.least(), word.greatest()] {
                let expected = match op {
                    Arithmetic::Remainder => a,
                    _ if a < 0 => 1,
                    _ => word.wrap(-1),
                };
                let mut pins = Vec::new();
                let [x, y] = [a, 0].map(|value| pinned(logic, logic.word(word, value), false, &mut pins));
                let result = logic.arithmetic(op, x, y);
                assert_determined(logic, &pins, logic.equal(result, logic.word(word, expected)));
                let held = logic.op(Op::IntegerOf, &[result], Sort::Integer);
                assert_determined(logic, &pins, logic.equal(held, logic.integer(expected)));
            }
        }
    });
}

#[test]
fn the_integer_of_nan_is_zero_in_each_encoding_whatever_its_range() {
    with_logic(|logic| {
        let [x, y] = [(); 2].map(|()| logic.number_variable(NumberKind::Nat));
        let small = logic.arithmetic(Arithmetic::Remainder, x, y);
        let nan = logic.arithmetic(Arithmetic::Add, small, logic.number(1.0));
        let is_zero = logic.equal(logic.op(Op::IntegerOf, &[nan], Sort::Integer), logic.integer(0));
        let pins = conceal(logic, logic.equal(y, logic.number(0.0)), true);
        for encoding in [NumberEncoding::Integers, NumberEncoding::Reals] {
            for (observed, is_true) in [(is_zero, true), (logic.not(is_zero), false)] {
                let formula = [&pins[..], &[observed]].concat();
                assert_eq!(is_possible(logic, encoding, &formula), Some(is_true), "{encoding:?}");
            }
        }
    });
}

fn assert_determined(logic: &Logic, pins: &[Term], observed: Term) {
    assert_eq!(is_possible(logic, NumberEncoding::Integers, &[pins, &[observed]].concat()), Some(true));
    assert_eq!(
        is_possible(logic, NumberEncoding::Integers, &[pins, &[logic.not(observed)]].concat()),
        Some(false)
    );
}

#[test]
fn the_laws_of_remainders_hold_for_every_sign() {
    use Arithmetic::{Add, Divide, Multiply, Remainder, Subtract};
    let values = [-12, -4, 3, 4, 12];
    with_logic(|logic| {
        for (a, b, n) in values.into_iter().flat_map(|b| values.map(|n| [(-17, b, n), (29, b, n)])).flatten()
        {
            let (mut formula, is_hidden) = (Vec::new(), (a + b + n) % 2 == 0);
            let expressions = |[a, b, n]: [Term; 3]| {
                let apply = |op, x, y| logic.arithmetic(op, x, y);
                let (rest, other) = (apply(Remainder, a, n), apply(Remainder, b, n));
                let dividends = [
                    apply(Multiply, rest, other),
                    apply(Add, apply(Multiply, b, n), a),
                    apply(Subtract, a, rest),
                    apply(Remainder, a, b),
                ];
                dividends.map(|dividend| [Divide, Remainder].map(|op| apply(op, dividend, n))).concat()
            };
            let constants = [a, b, n].map(|value| logic.integer(value));
            let variables = constants.map(|constant| pinned(logic, constant, is_hidden, &mut formula));
            let agreements = expressions(variables).into_iter().zip(expressions(constants));
            assert_determined(logic, &formula, logic.and(agreements.map(|(x, value)| logic.equal(x, value))));
        }
    });
}

#[test]
fn the_facts_about_numerals_allow_what_the_evaluator_writes_and_reads() {
    let byte = WordType { signed: false, bits: 8 };
    let doubles =
        EDGES.into_iter().chain([9.0, 10.0, 255.0, 256.0, -10.0, 1e21, -0.000_001_234_567_890_123_456_7]);
    let integers = [0, 9, 10, -1, -100, 1 << 53, i128::MAX].map(|it| Constant::Integer(it.into()));
    let others = [
        Constant::Word(byte, 200),
        Constant::Rational(dashu_ratio::RBig::from(7) / dashu_ratio::RBig::from(2)),
    ];
    with_logic(|logic| {
        for constant in doubles.map(Constant::number).chain(integers).chain(others) {
            let observations = |value: Term| {
                let text = logic.op(Op::Uninterpreted(Prim::ToText), &[value], Sort::Text);
                let reads = [Prim::ToNumber, Prim::ToWord(byte)]
                    .map(|it| logic.test(Op::UninterpretedReturns(it), &[text]));
                let has = ["-", ".", "e", "/", "N", "+", "x"]
                    .map(|it| logic.test(Op::TextContains, &[text, logic.text(it)]));
                let number = logic.op(Op::Uninterpreted(Prim::ToNumber), &[text], Sort::Number);
                let digest = logic.op(Op::Uninterpreted(Prim::Sha256), &[text], Sort::Text);
                [&[text, digest, logic.ite(reads[0], number, logic.number(0.0))][..], &reads, &has].concat()
            };
            let mut formula = Vec::new();
            let variable = pinned(logic, logic.constant(constant.clone()), true, &mut formula);
            for (term, value) in
                observations(variable).into_iter().zip(observations(logic.constant(constant.clone())))
            {
                assert!(logic.as_constant(value).is_some());
                formula.push(logic.equal(term, value));
            }
            assert_eq!(is_possible(logic, NumberEncoding::Integers, &formula), Some(true), "{constant:?}");
        }
    });
}

mod powers {
    use flang_solver::{Answer, GaveUp, InProcess, Solver, Sort, Term, Terms};

    use crate::axioms::products;

    const BUDGET: u32 = 1_000_000;

    fn power(terms: &Terms, base: Term, exponent: usize) -> Term {
        (1..exponent).fold(base, |product, _| terms.multiply(product, base))
    }

    #[test]
    fn a_query_with_high_powers_ends_by_its_budget() {
        for (sort, exponent) in [
            (Sort::Real, 3),
            (Sort::Real, 4),
            (Sort::Int, 5),
            (Sort::Real, 5),
            (Sort::Real, 8),
            (Sort::Int, 25),
        ] {
            let terms = products::terms();
            let [x, y] = [(); 2].map(|()| terms.fresh(sort));
            let number = |value: i32| if sort == Sort::Int { terms.int(value) } else { terms.real(value) };
            let system = [
                terms.less(number(0), x),
                terms.equal(power(&terms, x, exponent), terms.add(y, number(7))),
                terms.equal(power(&terms, y, exponent), terms.add(terms.multiply(x, y), number(1001))),
            ];
            let mut solver = InProcess::default();
            let answer = solver.solve(&terms.query(&system, &[], u32::MAX), &|| false);
            assert!(!matches!(answer, Answer::Unknown(GaveUp::Failed(_))), "{answer:?}");
            assert!(solver.spent() < 100_000, "{sort:?} to the {exponent}: {}", solver.spent());
        }
    }

    #[test]
    fn a_power_too_high_to_ask_about_keeps_its_sign_and_any_value_that_it_has() {
        let terms = products::terms();
        let x = terms.fresh(Sort::Int);
        let answer = |assertions: &[Term]| {
            InProcess::default().solve(&terms.query(assertions, &[], BUDGET), &|| false)
        };
        for base in [-2i64, -1, 0, 1, 2] {
            for exponent in [17, 20] {
                let value = terms.int(base.pow(exponent));
                let known = [
                    terms.equal(x, terms.int(base)),
                    terms.equal(power(&terms, x, exponent as usize), value),
                ];
                assert_ne!(answer(&known), Answer::Unsatisfiable, "{base} to the {exponent}");
            }
        }
        let huge = (0..40).fold(x, |square, _| terms.multiply(square, square));
        assert_eq!(answer(&[terms.less(huge, terms.int(0))]), Answer::Unsatisfiable);
    }
}
