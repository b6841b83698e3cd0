//! The names and units that callers rely on, and calls that stop working.

use super::{edited, expect, run};
use crate::common::Output;

const TRIPS: &str = "\
object «Leg»
  miles: nat
  detour may be nat

type «Fare»
  variant «Free»
  variant «Paid» contains price: hundredths

total function «Quote» accepts legs: list of «Leg», seats: nat returns «Fare»
  variant «Free»
";

fn review(edits: &[(&str, &str)]) -> Output {
    run("flang", TRIPS, &edited(TRIPS, edits), &[])
}

#[test]
fn an_optional_field_that_is_no_longer_read_is_weakened() {
    let ignored = [("WEAKENED", "Quote", "field detour is gone: a call that sends it is accepted")];
    for now in ["  extra may be nat\n", "", "  extra may be nat\n  note may be string\n"] {
        expect(&review(&[("  detour may be nat\n", now)]), 1, &ignored);
    }
}

#[test]
fn other_names_and_units_are_changed_and_major() {
    let cases: [(&[(&str, &str)], &str); 5] = [
        (&[("miles", "length1")], "field miles is renamed to length1"),
        (&[("price", "cost")], "field price is renamed to cost"),
        (&[("«Paid»", "«Due»")], "variant «Paid» is renamed to «Due»"),
        (&[("seats", "heads"), ("legs", "seats")], "`(legs, seats) -> (seats, heads)`"),
        (&[("hundredths", "thousandths")], "`hundredths -> thousandths`"),
    ];
    for (edits, words) in cases {
        expect(&review(edits), 0, &[("CHANGED", "Quote", words)]);
        assert_eq!(run("flang", TRIPS, &edited(TRIPS, edits), &["--json"]).json()["bump"], "major");
    }
    expect(&review(&[("seats", "heads"), ("«Leg»", "«Hop»")]), 0, &[]);
}

#[test]
fn a_rewritten_function_may_not_fault_under_its_new_name() {
    let old = "total function «Gate» accepts row: nat returns nat\n  if row equals 1 then 4 else 0\n";
    let renamed = |body| run("flang", old, &edited(old, &[("«Gate»", "«Door»"), ("4 else 0", body)]), &[]);
    let lines = [("WEAKENED", "Door", "stops with an error"), ("REMOVED", "Gate", ""), ("ADDED", "Door", "")];
    expect(&renamed("4 else item row in [4, 5]"), 1, &lines);
    expect(&renamed("5 else 0"), 0, &lines[1..]);
}

#[test]
fn a_precondition_that_cannot_be_run_is_weakened() {
    let clause = "  requires «some» there is twin, such that twin equals seats\n  variant «Free»\n";
    let new = TRIPS.strip_suffix("  variant «Free»\n").unwrap().to_owned() + clause;
    let output = run("flang", TRIPS, &new, &[]);
    assert!(output.code == 1 && output.stdout.contains("with no witness"), "{output}");
}
