//! Queries against the real Z3, and workers that misbehave.

#![allow(clippy::disallowed_methods)]

use std::process::Command;
use std::time::Duration;

use dashu_ratio::RBig;
use flang_solver::{Answer, Datum, GaveUp, InProcess, Op, Query, Solver, Sort, Term, Terms, Worker};

const BUDGET: u32 = 1_000_000;

fn values(terms: &Terms, probes: &[Term]) -> Vec<Datum> {
    match InProcess::default().solve(&terms.query(&[], probes, BUDGET), &|| false) {
        Answer::Satisfiable(values) => values,
        other => panic!("expected a model, got {other:?}"),
    }
}

fn numeral(text: &str) -> Datum {
    Datum::Numeral(text.to_owned())
}

fn contradiction() -> Query {
    let terms = Terms::default();
    let x = terms.fresh(Sort::Int);
    terms.query(&[terms.less(terms.int(0), x), terms.less(x, terms.int(1))], &[], BUDGET)
}

#[test]
fn a_contradiction_is_unsatisfiable() {
    assert_eq!(InProcess::default().solve(&contradiction(), &|| false), Answer::Unsatisfiable);
}

#[test]
fn the_same_query_costs_the_same_each_time() {
    let mut solver = InProcess::default();
    let totals = [(); 2].map(|()| {
        solver.solve(&contradiction(), &|| false);
        solver.spent()
    });
    assert!((1..1000).contains(&totals[0]), "{totals:?}");
    assert_eq!(totals[1], 2 * totals[0]);
}

#[test]
fn values_of_every_sort_come_back() {
    let terms = Terms::default();
    let list = terms.declare_sort();
    terms.define_datatype(list, vec![vec![], vec![Sort::Int, list]]);
    let unit = |code| terms.apply(Op::SequenceUnit, &[terms.int(code)]);
    let probes = [
        terms.bool(true),
        terms.real("-2/3".parse::<RBig>().unwrap()),
        terms.bits(8, -1),
        terms.apply(Op::SequenceConcat, &[unit(0x10FFFF), unit(97)]),
        terms.construct(list, 1, vec![terms.int(-4), terms.construct(list, 0, vec![])]),
    ];
    let expected = [
        Datum::Bool(true),
        numeral("-2/3"),
        numeral("255"),
        Datum::Sequence(vec![numeral("1114111"), numeral("97")]),
        Datum::Constructor(1, vec![numeral("-4"), Datum::Constructor(0, vec![])]),
    ];
    assert_eq!(values(&terms, &probes), expected);
}

#[test]
fn floats_come_back_bit_for_bit() {
    let terms = Terms::default();
    let floats = [0.1, -0.0, 0.0, 5e-324, f64::MAX, f64::NEG_INFINITY, f64::NAN];
    let expected = floats.map(|value| Datum::Float(value.to_bits()));
    assert_eq!(values(&terms, &floats.map(|value| terms.float(value))), expected);
}

#[test]
fn division_truncates_as_rust_does() {
    for (a, b) in [(7, 2), (-7, 2), (7, -2), (-7, -2), (-6, 3)] {
        let terms = Terms::default();
        let (dividend, divisor) = (terms.int(a), terms.int(b));
        let probes =
            [terms.truncated_quotient(dividend, divisor), terms.truncated_remainder(dividend, divisor)];
        assert_eq!(values(&terms, &probes), [a / b, a % b].map(|value| numeral(&value.to_string())));
    }
}

#[test]
fn a_spent_budget_is_not_an_answer() {
    let terms = Terms::default();
    let [a, b, c] = [(); 3].map(|()| terms.fresh(Sort::Float64));
    let times = |left, right| terms.apply(Op::FloatMultiply, &[left, right]);
    let differ = terms.not(terms.equal(times(times(a, b), c), times(a, times(b, c))));
    assert_eq!(
        InProcess::default().solve(&terms.query(&[differ], &[], 100), &|| false),
        Answer::Unknown(GaveUp::Budget)
    );
}

#[test]
fn an_ill_sorted_query_is_refused() {
    let terms = Terms::default();
    let nonsense = terms.apply(Op::FloatIsNan, &[terms.fresh(Sort::Int)]);
    let answer = InProcess::default().solve(&terms.query(&[nonsense], &[], BUDGET), &|| false);
    assert!(matches!(answer, Answer::Unknown(GaveUp::Failed(_))), "{answer:?}");
}

fn fake_worker(script: &str, patience: Duration) -> Worker {
    let mut command = Command::new("sh");
    command.args(["-c", script]);
    Worker::new(command, patience)
}

#[test]
fn a_worker_that_crashes_hangs_or_babbles_costs_one_query() {
    let (short, long) = (Duration::from_millis(50), Duration::from_secs(600));
    for (script, patience) in [("exit 1", long), ("exec sleep 600", short), ("echo nonsense", long)] {
        let answer = fake_worker(script, patience).solve(&contradiction(), &|| false);
        assert!(matches!(answer, Answer::Unknown(GaveUp::Failed(_))), "{script}: {answer:?}");
    }
}

#[test]
fn a_dead_worker_is_replaced() {
    let script = r#"read query; echo '{"answer": "Unsatisfiable", "spent": 7}'"#;
    let mut worker = fake_worker(script, Duration::from_secs(600));
    let answers = [(); 3].map(|()| worker.solve(&contradiction(), &|| false) == Answer::Unsatisfiable);
    assert_eq!(answers, [true, false, true]);
    assert_eq!(worker.spent(), 7 + u64::from(BUDGET) + 7);
}

#[test]
fn a_waiting_query_can_be_interrupted() {
    let polls = std::cell::Cell::new(0);
    let mut worker = fake_worker("exec sleep 600", Duration::from_secs(600));
    let answer = worker.solve(&contradiction(), &|| polls.replace(polls.get() + 1) > 1);
    assert_eq!(answer, Answer::Unknown(GaveUp::Interrupted));
}

#[test]
fn repeated_squaring_stays_a_small_query() {
    let terms = Terms::default();
    let huge = (0..60).fold(terms.real(3), |power, _| terms.multiply(power, power));
    assert!(terms.query(&[terms.less(huge, terms.real(0))], &[], BUDGET).script().len() < 100_000);
}
