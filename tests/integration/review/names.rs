//! Declarations with two names, each of which is as public as the other.

use super::{edited, expect, run};

const ROOMS: &str = "\
object «Room» / «Комната»
  wide / ширина: nat
  deep / глубина: nat
  floor / этаж may be nat

type «Use» / «Назначение»
  variant «Home» / «Жильё»
  variant «Shop» / «Лавка»

total function «Gap» / «Разница» accepts high / верх: nat, low / низ: nat returns number
  high minus low

total function «Rent» / «Плата» accepts room: «Room», use: «Use» returns nat
  ensures «cheap» / «дёшево» result is at most 7
  7

proposition «none» / «нуль»
  for all n: nat
  claim («Gap» of n and n) is at most 0

proposition «less» / «меньше»
  for all n: nat
  claim («Gap» of n and 1) is at most n
";

/// The lines of the review, and the bump that it asks for.
#[track_caller]
fn expect_of(old: &str, new: &str, lines: &[(&str, &str, &str)], bump: &str) {
    let code = i32::from(lines.iter().any(|(verdict, ..)| *verdict == "WEAKENED"));
    expect(&run("flang", old, new, &[]), code, lines);
    assert_eq!(run("flang", old, new, &["--json"]).json()["bump"], bump, "{new}");
}

/// With `one` and `other` in each other's places, where they are declared.
fn exchanged(one: &str, other: &str) -> String {
    edited(ROOMS, &[(one, "\0"), (other, one), ("\0", other)])
}

#[test]
fn parameters_may_not_exchange_either_of_their_names() {
    let english = edited(&exchanged("high /", "low /"), &[("high minus low", "верх minus низ")]);
    for new in [exchanged("/ верх", "/ низ"), english] {
        expect_of(ROOMS, &new, &[("WEAKENED", "Gap", "parameters changed places")], "major");
    }
    let shifted = edited(ROOMS, &[("/ низ", "/ дно"), ("/ верх", "/ низ")]);
    expect_of(ROOMS, &shifted, &[("CHANGED", "Gap", "now means another position")], "major");
}

#[test]
fn a_name_that_moves_to_another_declaration_is_weakened() {
    for (one, other) in [
        ("wide /", "deep /"),
        ("/ ширина", "/ глубина"),
        ("«Home» /", "«Shop» /"),
        ("/ «Жильё»", "/ «Лавка»"),
        ("/ «Комната»", "/ «Назначение»"),
        ("/ «Разница»", "/ «Плата»"),
        ("«none» /", "«less» /"),
    ] {
        let output = run("flang", ROOMS, &exchanged(one, other), &[]);
        assert!(output.code == 1 && output.stdout.contains("has moved to another"), "{one}: {output}");
    }
}

#[test]
fn losing_a_name_is_a_renaming_and_gaining_one_is_nothing() {
    let cases: [(&str, &[_], _); 9] = [
        (" / «Разница»", &[], "major"),
        ("«Rent» / ", &[], "major"),
        (" / ширина", &[("CHANGED", "Rent", "field ширина is renamed to wide")], "major"),
        (" / этаж", &[("WEAKENED", "Rent", "field этаж is gone")], "major"),
        ("«Home» / ", &[("CHANGED", "Rent", "variant «Home» is renamed to «Жильё»")], "major"),
        (" / «Комната»", &[], "patch"),
        (" / верх", &[], "patch"),
        (" / «дёшево»", &[], "patch"),
        ("«none» / ", &[], "patch"),
    ];
    for (name, lines, bump) in cases {
        let without = edited(ROOMS, &[(name, "")]);
        expect_of(ROOMS, &without, lines, bump);
        expect_of(&without, ROOMS, &[], "patch");
        // A new body leaves only the names to tell which function this was.
        expect_of(&without, &edited(ROOMS, &[("  7\n", "  6\n")]), &[], "patch");
    }
}

#[test]
fn the_order_of_two_names_does_not_matter() {
    let edits = [
        ("«Room» / «Комната»", "«Комната» / «Room»"),
        ("wide / ширина", "ширина / wide"),
        ("«Home» / «Жильё»", "«Жильё» / «Home»"),
        ("«Gap» / «Разница»", "«Разница» / «Gap»"),
        ("high / верх", "верх / high"),
        ("«cheap» / «дёшево»", "«дёшево» / «cheap»"),
        ("«none» / «нуль»", "«нуль» / «none»"),
    ];
    expect_of(ROOMS, &edited(ROOMS, &edits), &[], "patch");
}
