//! A seeded slice of the programs of several modules, and evidence that a false green would be noticed.

use flang_fuzz::draw;
use flang_fuzz::trial::shrinking;
use flang_fuzz::whole::{Totals, programs, run};
use flang_solver::InProcess;
use flang_verify::testbed::check_whole_program;

use crate::SEED;
use crate::slice::Credulous;

#[test]
fn green_programs_are_safe_to_call_and_importers_change_nothing() {
    let (mut totals, mut solver) = (Totals::default(), InProcess::default());
    for number in 0..100 {
        match shrinking(draw(&programs(), SEED, number), |files| run(files, SEED + number, &mut solver)) {
            Ok(check) => totals.add(&check),
            Err(failure) => panic!("program {number} of seed {SEED}:\n{failure}"),
        }
    }
    assert!(
        (40.0..90.0).contains(&totals.green_percent()),
        "too few programs are green, or are not: {totals}"
    );
    assert!(totals.calls > 50 * totals.programs, "too few calls: {totals}");
    assert!(totals.comparisons > 2 * totals.programs, "too few comparisons: {totals}");
}

#[test]
fn each_kind_of_false_green_is_caught() {
    let cases = [
        (
            "total function «F» accepts n: integer returns number\n  length («G» of [n])\n\
          total function «G» accepts ns: list nat returns list nat\n  ns",
            "is outside the type",
        ),
        ("object «R»\n  n may be nat\ntotal function «F» accepts r: «R» returns nat\n  r.n", "holds null"),
        (
            "total function «G» accepts n: nat returns integer\n  n minus 1\n\
          total function «F» returns nat -> nat\n  function «G»",
            "is outside the type",
        ),
    ];
    for (source, expected) in cases {
        let found = check_whole_program(&[("m.flang", source)], 1, SEED, &mut Credulous).unwrap();
        assert!(
            found.is_green && found.breaches.iter().any(|it| it.contains(expected)),
            "{source}: {found:?}"
        );
    }
}
