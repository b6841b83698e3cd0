//! Binders, guards, and functions that change together.

use super::{edited, expect, run};
use crate::common::Output;

const TOLLS: &str = "\
total function «Toll» accepts axles: integer returns number
  if axles is greater than 8 then 8 else axles

total function «Ceiling» accepts lane: nat returns number
  8

total function «Longest» accepts lane: nat returns number
  20

proposition «fair»
  for all lane: nat and axles: integer such that axles is at most («Longest» of lane)
  claim («Toll» of axles) is at most («Ceiling» of lane)
";
const CLAIM: &str = "(«Toll» of axles) is at most («Ceiling» of lane)";
const BOTH_RAISED: (&str, &str) = ("8", "15");

fn review(old: &str, edits: &[(&str, &str)]) -> Output {
    run("flang", old, &edited(old, edits), &[])
}

#[test]
fn narrower_binders_and_guards_are_weakened() {
    let narrower = |witness| [("WEAKENED", "fair", witness)];
    expect(&review(TOLLS, &[("and axles: integer", "and axles: nat")]), 1, &narrower("axles = -1"));
    expect(&review(TOLLS, &[("  20", "  19")]), 1, &narrower("axles = 20"));
    let implication = edited(
        TOLLS,
        &[(
            " such that axles is at most («Longest» of lane)\n  claim",
            "\n  claim axles is at most («Longest» of lane) implies",
        )],
    );
    expect(&run("flang", TOLLS, &implication, &[]), 0, &[]);
    expect(&review(&implication, &[("  20", "  19")]), 1, &narrower("axles = 20"));
    expect(&review(TOLLS, &[("  20", "  21")]), 0, &[("STRICTER", "fair", "axles = 21")]);

    let bare = "object «P»\n  n: big integer\nproposition «fair»\n  for all p: «P» and k: big integer\n  claim p.n is at least p.n\n";
    expect(&review(bare, &[("k: big", "k: exact")]), 1, &narrower("k = -1"));
    expect(&review(bare, &[("n: big integer", "n: i8")]), 1, &narrower("no longer covers"));
}

#[test]
fn a_proposition_must_hold_with_each_old_function_in_turn() {
    let mixed = [("WEAKENED", "fair", "fails with the old «Ceiling»; for example at lane = 0, axles = 9")];
    expect(&review(TOLLS, &[BOTH_RAISED]), 1, &mixed);
    expect(&review(TOLLS, &[("8 then 8", "7 then 7"), ("  8\n", "  9\n")]), 0, &[]);

    let predicate =
        format!("total function «Is fair» accepts lane: nat, axles: integer returns boolean\n  {CLAIM}\n");
    let wrapped = edited(TOLLS, &[(CLAIM, "«Is fair» of lane and axles")]) + &predicate;
    expect(&review(&wrapped, &[BOTH_RAISED]), 1, &mixed);
    expect(&review(&wrapped, &[("8 then 8", "7 then 7")]), 0, &[]);
    expect(
        &review(&wrapped, &[("(«Ceiling» of lane)", "((«Ceiling» of lane) plus 1)")]),
        1,
        &[("WEAKENED", "fair", "no longer says")],
    );
}

#[test]
fn a_witness_has_no_value_that_was_made_up_for_a_call() {
    let laxer = ("(«Ceiling» of lane)", "((«Ceiling» of lane) plus 1)");
    let quantified =
        edited(TOLLS, &[(CLAIM, "for all n from [axles, 3]: («Toll» of n) is at most («Ceiling» of lane)")]);
    for old in [TOLLS, &quantified] {
        let report = run("flang", old, &edited(old, &[laxer]), &["--json"]).json();
        assert!(report["weakened"] == 1 && report["findings"][0]["witness"].is_null(), "{report}");
    }
}

#[test]
fn rewordings_give_no_finding() {
    let rewordings: [&[(&str, &str)]; 4] = [
        &[("lane", "tmp"), ("axles", "lane"), ("tmp", "axles"), ("«fair»", "«just»")],
        &[("lane: nat and axles: integer", "axles: integer and lane: nat")],
        &[(CLAIM, "\n    let n equals axles\n    («Ceiling» of lane) is at least («Toll» of n)")],
        &[(
            " such that axles is at most («Longest» of lane)\n  claim",
            "\n  claim (not (axles is at most («Longest» of lane))) or",
        )],
    ];
    for edits in rewordings {
        let reworded = edited(TOLLS, edits);
        expect(&run("flang", TOLLS, &reworded, &[]), 0, &[]);
        expect(&run("flang", &reworded, TOLLS, &[]), 0, &[]);
    }
}
