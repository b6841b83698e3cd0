//! Guards inside a claim, and functions that change together behind a helper.

use super::{edited, expect, run};
use crate::common::Output;

const LIFTS: &str = "\
total function «Top» accepts floor1: nat returns nat
  40
total function «Stops» accepts floor1: nat returns list of nat
  [3, 6]
total function «Wait» accepts floor1: nat returns nat
  7
total function «Patience» accepts floor1: nat returns nat
  9
total function «Slack» accepts floor1: nat returns integer
  («Patience» of floor1) minus («Wait» of floor1)
total function «Spare» accepts floor1: nat returns list of integer
  [«Slack» of floor1]
total function «Is quick» accepts floor1: nat returns boolean
  floor1 is greater than («Top» of floor1) or («Wait» of floor1) is at most 8
";

fn review(claim: &str, edits: &[(&str, &str)]) -> Output {
    let old = format!("{LIFTS}proposition «quick»\n  for all n: nat\n  claim {claim}\n");
    run("flang", &old, &edited(&old, edits), &[])
}

#[test]
fn a_guard_is_looked_into_however_it_is_written() {
    let claims = [
        "ABOVE or QUICK",
        "QUICK or ABOVE",
        "not ((not ABOVE) and also (not QUICK))",
        "if ABOVE then true else QUICK",
        "n is at least 0 and also ((not ABOVE) implies QUICK)",
        "\n    let last1 equals «Top» of n\n    n is greater than last1 or QUICK",
        "«Is quick» of n",
    ];
    for claim in claims {
        let claim = claim.replace("ABOVE", "(n is greater than («Top» of n))");
        let claim = claim.replace("QUICK", "((«Wait» of n) is at most 8)");
        expect(&review(&claim, &[("40", "39")]), 1, &[("WEAKENED", "quick", "for example at n = 40")]);
        expect(&review(&claim, &[("40", "41")]), 0, &[("STRICTER", "quick", "n = 41")]);
        expect(&review(&claim, &[("  7", "  8")]), 0, &[]);
    }
}

#[test]
fn the_list_of_a_quantifier_may_not_lose_items() {
    let claim = "for all stop from («Stops» of n): («Wait» of stop) is at most 8";
    expect(&review(claim, &[("[3, 6]", "[3, 5]")]), 1, &[("WEAKENED", "quick", "stop = 6")]);
    expect(&review(claim, &[("[3, 6]", "[6, 3]")]), 0, &[]);

    let about_the_list = "for all stop from («Stops» of n): stop is at most 8";
    expect(&review(about_the_list, &[("[3, 6]", "[3, 5]")]), 0, &[]);
    expect(&review(about_the_list, &[("[3, 6]", "[]")]), 1, &[("WEAKENED", "quick", "no longer covers")]);
}

#[test]
fn functions_are_mixed_at_any_depth() {
    let mixed = [("WEAKENED", "quick", "fails with the old «Patience»")];
    for claim in ["(«Slack» of n) is at least 0", "(head («Spare» of n)) is at least 0"] {
        expect(&review(claim, &[("  7", "  70"), ("  9", "  90")]), 1, &mixed);
        expect(&review(claim, &[("minus («Wait» of floor1)", "minus 70"), ("  9", "  90")]), 1, &mixed);
        expect(&review(claim, &[("  7", "  6"), ("  9", "  10")]), 0, &[]);
    }
}
