//! What callers can send and get back: types at any depth, the names of parameters, and invariants.

use super::{edited, expect, run};
use crate::common::Output;

fn review(old: &str, edits: &[(&str, &str)]) -> Output {
    run("flang", old, &edited(old, edits), &[])
}

fn verdicts(output: &Output) -> Vec<&str> {
    let words = output.stdout.lines().filter_map(|line| line.split(' ').next());
    words.filter(|word| ["WEAKENED", "UNDECIDED", "STRICTER"].contains(word)).collect()
}

#[test]
fn numeric_types_are_compared_by_their_values() {
    let wider = [
        ("nat", "exact integer", "x = 10000000000000000"),
        ("exact integer", "big integer", "-1"),
        ("exact integer", "exact fraction", "x = "),
        ("exact fraction", "weight", "x = "),
        ("big integer", "number", "x = "),
        ("u8", "nat", "256"),
        ("u8", "i16", "x = "),
        ("i32", "decimal 2", "x = "),
        ("u64", "big integer", "x = "),
        ("decimal 2", "decimal 3", "0.001"),
        ("decimal 2", "number", "x = "),
    ];
    for (narrow, wide, witness) in wider {
        let [narrow, wide] = [narrow, wide].map(|ty| {
            format!("total function «Log» accepts x: {ty} returns boolean\n  requires «any» x is at least x\n  true\n")
        });
        let output = run("flang", &narrow, &wide, &[]);
        assert!(verdicts(&output) == ["WEAKENED"] && output.stdout.contains(witness), "{wide}{output}");
        let output = run("flang", &wide, &narrow, &[]);
        assert!(verdicts(&output) == ["STRICTER"] && output.code == 0, "{narrow}{output}");
    }
    let result = "total function «One» returns u8\n  1\n";
    assert_eq!(verdicts(&review(result, &[("u8", "i8")])), ["WEAKENED", "STRICTER"]);
    assert_eq!(verdicts(&review(result, &[("u8\n  1", "string\n  \"1\"")])), ["WEAKENED", "STRICTER"]);
    let guarded = "total function «Log» accepts x: u8 returns boolean\n  true\n";
    let guard = "big integer returns boolean\n  requires «a byte» x is at least 0 and also x is at most 255";
    assert!(verdicts(&review(guarded, &[("u8 returns boolean", guard)])).is_empty());
}

const CRATES: &str = "\
type «Mass» is u16

object «Label»
  text: string
  mass: «Mass»

object «Box» of «A»
  content: «A»

type «Load»
  variant «Empty»
  variant «Stack» contains labels: list of «Label», below: «Load»

total function «Accept» accepts load: «Box» of «Load» returns boolean
  true

total function «Spare» returns list of «Load»
  []
";

#[test]
fn a_field_is_followed_to_any_depth_in_parameters_and_results() {
    let edits = [
        ("is u16", "is u32"),
        ("text: string", "text may be string"),
        ("  text: string\n", ""),
        ("  variant «Empty»\n", "  variant «Empty»\n  variant «Loose»\n"),
    ];
    for edit in edits {
        let wider = [
            ("WEAKENED", "Accept", "for example at load = "),
            ("WEAKENED", "Spare", "which excludes the result"),
        ];
        expect(&review(CRATES, &[edit]), 1, &wider);
        let narrower = [("STRICTER", "Accept", "is narrowed"), ("STRICTER", "Spare", "is narrowed")];
        expect(&run("flang", &edited(CRATES, &[edit]), CRATES, &[]), 0, &narrower);
    }
    expect(&review(CRATES, &[("«Label»", "«Tag»"), ("«Mass»", "«M»")]), 0, &[]);

    let layers: String = (1..8).map(|at| format!("object «L{at}»\n  inner: «L{}»\n", at - 1)).collect();
    let deep = format!(
        "object «L0»\n  n: nat\n{layers}total function «Open» accepts it: «L7» returns boolean\n  true\n"
    );
    expect(&review(&deep, &[("n: nat", "n: integer")]), 1, &[("WEAKENED", "Open", "parameter it admits")]);

    let callback = "total function «Use» accepts f: nat -> nat returns boolean\n  true\n";
    expect(&review(callback, &[("-> nat", "-> integer")]), 1, &[("WEAKENED", "Use", "parameter f admits")]);
    expect(
        &review(callback, &[("nat ->", "integer ->")]),
        0,
        &[("STRICTER", "Use", "parameter f is narrowed")],
    );
}

#[test]
fn a_clause_about_a_narrowed_field_is_kept() {
    let old = "object «Bid»\n  price: big integer\n  note may be string\n\
               total function «Place» accepts bid: «Bid» returns boolean\n  requires «sane» bid.price is at most 90\n  true\n";
    let narrowed = [("STRICTER", "Place", "parameter bid is narrowed")];
    expect(&review(old, &[("big integer", "u32")]), 0, &narrowed);
    expect(&review(old, &[("note may be", "note:")]), 0, &narrowed);
    assert_eq!(review(old, &[("big integer", "u32"), ("90", "91")]).code, 3);
}

const SHARE: &str = "\
total function «Share» accepts whole: nat, part: nat returns number
  part divided by whole
";

#[test]
fn parameters_change_places_only_if_no_caller_can_tell() {
    let swapped = [("WEAKENED", "Share", "`(whole, part) -> (part, whole)`; for example at")];
    let reordered = ("whole: nat, part: nat", "part: nat, whole: nat");
    expect(&review(SHARE, &[reordered]), 1, &swapped);
    expect(&review(SHARE, &[reordered, ("part divided by whole", "whole divided by part")]), 1, &swapped);
    expect(&review(&edited(SHARE, &[("divided by", "plus")]), &[reordered]), 0, &[]);
    expect(
        &review(SHARE, &[("part", "piece"), ("whole", "part")]),
        0,
        &[("CHANGED", "Share", "another position")],
    );

    let old = "function span(from: Int [>= 0], to: Int [>= 0]) -> Int { return to - from; }";
    let new = "function span(to: Int [>= 0], from: Int [>= 0]) -> Int { return from - to; }";
    expect(&run("bx", old, new, &[]), 1, &[("WEAKENED", "span", "changed places")]);
}

#[test]
fn burxt_types_are_followed_too() {
    let old = "class Fare { price: Decimal<2> }\nenum Seat { Aisle, Window }\n\
               function sell(fare: Fare, seat: Seat, codes: [Int; 2]) -> Bool { return true; }\n\
               function pair(fare: Fare) -> (Int, Int) { return (1, 2); }\n";
    let burxt = |edit| run("bx", old, &edited(old, &[edit]), &[]);
    assert_eq!(verdicts(&burxt(("<2>", "<3>"))), ["WEAKENED", "WEAKENED"]);
    assert_eq!(verdicts(&burxt(("Window", "Window, Floor"))), ["WEAKENED"]);
    assert!(burxt(("[Int; 2]", "[Int]")).stdout.contains("lost `requires len(codes) == 2`"));
}

const TANK: &str = "\
total function «Brim» returns big integer
  40

class «Tank»
  litres: big integer
  always «within the brim» litres is at most «Brim»
";

#[test]
fn invariants_are_compared_without_any_method() {
    expect(&review(TANK, &[("40", "41")]), 1, &[("WEAKENED", "Tank", "«litres» equal to 41")]);
    expect(
        &review(TANK, &[("40", "39")]),
        0,
        &[("STRICTER", "Tank", "gained `always litres is at most «Brim»`")],
    );
    expect(&review(TANK, &[("at most «Brim»", "less than 41"), ("«Tank»", "«Vat»")]), 0, &[]);
    let plain = [("class", "object"), ("  always «within the brim» litres is at most «Brim»\n", "")];
    expect(&review(TANK, &plain), 1, &[("WEAKENED", "Tank", "lost `always")]);
}

#[test]
fn a_function_that_returns_an_object_must_keep_its_invariants() {
    let fill = "total function «Fill» accepts n: big integer returns list of «Tank»\n  \
                [(record «Tank» with litres equal to (if n is at most 40 then n else 40))]\n";
    let output = review(&format!("{TANK}{fill}"), &[("at most 40", "at most 41")]);
    expect(&output, 1, &[("WEAKENED", "Fill", "was proved, and is now violated; for example at n = 41")]);

    let train = "type «Train»\n  variant «End»\n  variant «Car» contains tank: «Tank», rest: «Train»\n\
                 total function «Start» returns «Train»\n  variant «End»\n";
    expect(&run("flang", TANK, &format!("{TANK}{train}"), &[]), 0, &[("ADDED", "Start", "")]);
}
