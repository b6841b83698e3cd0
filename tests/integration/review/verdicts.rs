//! What a changed body does to claims and callers, and reviews that are cut short.

use super::{CHANGE, edited, expect, run};
use crate::common::Output;

const GRADES: &str = "\
total function «Points» accepts grade: nat returns nat
  ensures «at most nine» result is at most 9
  if grade is at least 1 and also grade is at most 3 then item grade in [2, 5, 9] else 0
";

fn review(old: &str, edits: &[(&str, &str)]) -> Output {
    run("flang", old, &edited(old, edits), &[])
}

#[test]
fn a_body_that_faults_where_it_returned_is_weakened() {
    let faults = ("WEAKENED", "Points", "stops with an error where it returned; for example at grade = 4");
    expect(&review(GRADES, &[("at most 3", "at most 4")]), 1, &[faults]);
    let faulty = edited(GRADES, &[("at most 3", "at most 4")]);
    expect(&review(&faulty, &[("else 0", "else 1")]), 0, &[]);
    expect(&run("flang", &faulty, GRADES, &[]), 0, &[]);

    let old =
        "pure function mean(a: Int [>= 0], b: Int [>= 0]) -> Int { return a + divide_floor(b - a, 2); }";
    let new = edited(old, &[("a + divide_floor(b - a, 2)", "divide_floor(a + b, 2)")]);
    expect(&run("bx", old, &new, &[]), 1, &[("WEAKENED", "mean", "stops with an error")]);
    let old = "function count(n: Int) -> Int { let mutable k: Int = 0; while k < n { k += 1; } return k; }";
    expect(
        &run("bx", old, &edited(old, &[("+= 1", "+= 2")]), &[]),
        3,
        &[("UNDECIDED", "count", "stops with an error")],
    );
}

#[test]
fn a_changed_body_that_check_rejects_is_weakened() {
    let old = "total function «Stock» accepts n: nat returns nat\n  n\n";
    expect(&review(old, &[("  n\n", "  n minus 1\n")]), 1, &[("WEAKENED", "Stock", "must be of type nat")]);
    let unknown = "  if (hash256 (to text n)) equals (hash256 (hash256 (to text n))) then n minus 1 else n\n";
    let output = run("flang", old, &edited(old, &[("  n\n", unknown)]), &["--effort", "0.05"]);
    expect(&output, 3, &[("UNDECIDED", "Stock", "a check of a type or an invariant is not proved to pass")]);
}

#[test]
fn a_renamed_claim_must_still_be_proved() {
    let renamed = ("«at most nine» result is at most 9", "«small» result is at most 8");
    let lines = [
        ("WEAKENED", "Points", "«at most nine» was proved, and «small», which takes its place, is not"),
        ("BREAKS", "Points", "grade = 3"),
        ("STRICTER", "Points", "gained"),
    ];
    expect(&review(GRADES, &[renamed]), 1, &lines);
    expect(&review(GRADES, &[renamed, ("5, 9", "5, 8")]), 0, &lines[2..]);
    let added = ("  if", "  ensures «small» result is at most 8\n  if");
    expect(&review(GRADES, &[added]), 0, &lines[1..]);
}

#[test]
fn a_violated_claim_may_not_fail_on_more_inputs() {
    let worse = ("paid minus price", "(paid minus price) minus 1");
    expect(
        &review(CHANGE, &[worse]),
        1,
        &[("WEAKENED", "Change", "now fails where it held; for example at paid = 0")],
    );
    expect(&review(CHANGE, &[("paid minus price", "(paid minus price) plus 1")]), 0, &[]);
}

#[test]
fn a_review_that_runs_out_of_time_says_so_in_every_format() {
    let new = edited(GRADES, &[("else 0", "else 1")]);
    let formats: [&[&str]; 5] =
        [&[], &["--json"], &["--markdown"], &["--semver"], &["--semver", "--require", "patch"]];
    for flags in formats {
        let output = run("flang", GRADES, &new, &[&["--timeout", "0.000001"], flags].concat());
        assert!(
            output.code == 3 && output.stdout.contains("the time allowed for the check ran out"),
            "{output}"
        );
    }
}

#[test]
fn a_recursion_that_the_solver_shows_to_end_stays_total_beside_an_endless_one() {
    let count = "\
total function «Climb» accepts n: big integer returns big integer
  ensures «reaches nine» result is at least 9
  if n is at least 9 then n else «Climb» of (n plus 1)

function «Spin» accepts n: big integer returns big integer
  «Spin» of n
";
    expect(&review(count, &[("n is at least 9 then", "9 is at most n then")]), 0, &[]);
    let endless = review(count, &[("n plus 1", "n minus 1")]);
    assert!(endless.code == 1 && endless.stdout.contains("Climb"), "{endless}");
}
