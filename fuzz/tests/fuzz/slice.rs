//! A seeded slice of the campaign, and evidence that a failure would be noticed and shrunk.

use flang_fuzz::trial::{Cause, Totals, Trial, shrink};
use flang_fuzz::{draw, program::programs};
use flang_solver::{Answer, InProcess, Query, Solver};
use flang_verify::testbed::crosscheck;
use proptest::strategy::ValueTree;

use crate::SEED;

const CASES: usize = 8;

fn check(numbers: std::ops::Range<u64>) {
    let mut totals = Totals::default();
    for number in numbers {
        let mut trial = Trial {
            name: "trial.flang",
            solver: &mut InProcess::default(),
            seed: SEED + number,
            cases: CASES,
        };
        match trial.run_and_shrink(draw(&programs(), SEED, number)) {
            Ok(tally) => totals.add(&tally),
            Err(failure) => panic!("program {number} of seed {SEED}:\n{failure}"),
        }
    }
    assert!(totals.share(totals.proved_by_solver) > 20.0, "too few claims reach Z3: {totals}");
    assert!(totals.share(totals.violated) > 20.0, "too few claims are false: {totals}");
    assert!(totals.proved_by_search > 0, "the search found no induction: {totals}");
    assert!(totals.proved_with_lemmas > 0, "no proof needed a discovered lemma: {totals}");
    assert!(totals.comparisons > totals.claims(), "too few comparisons: {totals}");
}

#[test]
fn the_prover_agrees_with_the_evaluator_on_the_first_half() {
    check(0..100);
}

#[test]
fn the_prover_agrees_with_the_evaluator_on_the_second_half() {
    check(100..200);
}

pub struct Credulous;

impl Solver for Credulous {
    fn solve(&mut self, _: &Query, _: &dyn Fn() -> bool) -> Answer {
        Answer::Unsatisfiable
    }
}

#[test]
fn a_false_proof_is_caught_even_if_tests_refute_the_claim_first() {
    let source = "proposition «p»\n  for all i: big integer\n  claim i is at least 1";
    let tally = crosscheck("trial.flang", source, SEED, CASES, &mut Credulous).unwrap();
    assert_eq!(tally.violated, 1);
    assert!(tally.mismatches.iter().any(|it| it.contains("it is proved, and evaluation violates it")));
}

#[test]
fn a_solver_that_proves_everything_is_caught() {
    let mut trial = Trial { name: "trial.flang", solver: &mut Credulous, seed: SEED, cases: CASES };
    let failure = (0..50).find_map(|number| trial.run(&draw(&programs(), SEED, number).current()).err());
    assert_eq!(failure.map(|it| it.cause), Some(Cause::Mismatch));
}

#[test]
fn a_failing_program_shrinks() {
    let fails = |source: &str| source.contains("modulo");
    let is_long = |source: String| fails(&source) && source.len() > 700;
    let program =
        (0..).map(|number| draw(&programs(), SEED, number)).find(|it| is_long(it.current())).unwrap();
    let mut shortest = program.current();
    shrink(program, |source| {
        if fails(source) && source.len() < shortest.len() {
            shortest = source.to_owned();
        }
        fails(source)
    });
    assert!(shortest.len() < 400, "{shortest}");
}

#[test]
fn a_program_depends_on_its_seed_and_number_alone() {
    let source = |seed, number| draw(&programs(), seed, number).current();
    assert_eq!(source(3, 4), source(3, 4));
    assert_ne!(source(3, 4), source(3, 5));
    assert_ne!(source(3, 4), source(4, 4));
}

#[test]
fn the_prover_agrees_with_the_evaluator_on_loops_and_mutation() {
    let mut totals = Totals::default();
    for number in 0..40 {
        let mut trial =
            Trial { name: "trial.bx", solver: &mut InProcess::default(), seed: SEED + number, cases: CASES };
        match trial.run_and_shrink(draw(&flang_fuzz::imperative::programs(), SEED, number)) {
            Ok(tally) => totals.add(&tally),
            Err(failure) => panic!("program {number} of seed {SEED}:\n{failure}"),
        }
    }
    assert!(totals.proved_by_solver > 0 && totals.violated > 0, "the verdicts are all alike: {totals}");
    assert!(totals.comparisons > totals.claims(), "too few comparisons: {totals}");
}
