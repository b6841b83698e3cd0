//! The longer search: what its report says, and that nothing but the program decides its verdicts.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::common::{Output, Project, ROOT};

const STACKS: &str = "\
module «Stacks»

total function «Pour»
  accepts from_stack: list of string, onto_stack: list of string
  returns list of string
  match from_stack
    case empty then onto_stack
    case head top and tail rest then «Pour» of rest and (prepend top to onto_stack)

proposition «pouring back restores the stack»
  for all stack: list of string
  claim («Pour» of («Pour» of stack and []) and []) equals stack

proposition «pouring changes nothing»
  for all stack: list of string
  claim («Pour» of stack and []) equals stack
";

/// The first claim is no invariant of the fold, and follows from the second, which is one.
const SCORES: &str = "\
module «Scores»

total function «Score»
  accepts rounds: list of big integer
  returns big integer
  fold rounds starting with 13 as score and round -> (score times 7) plus (round times 91)

proposition «the target is missed»
  for all rounds: list of big integer
  claim («Score» of rounds) is not equal to 7000000049

proposition «a score is a multiple of 13»
  for all rounds: list of big integer
  claim ((«Score» of rounds) modulo 13) equals 0
";

fn check(source: &str, flags: &[&str]) -> Output {
    Project::new(&[("rule.flang", source)]).flang(&[&["check", "rule.flang", "--proof"], flags].concat())
}

fn claims(source: &str, flags: &[&str]) -> BTreeMap<String, Value> {
    let report = check(source, &[&["--json"], flags].concat()).json();
    let claims = report["claims"].as_array().unwrap().iter();
    claims.map(|claim| (claim["name"].as_str().unwrap().to_owned(), claim.clone())).collect()
}

fn program(name: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/tests/programs/{name}.flang")).unwrap()
}

#[test]
fn a_discovered_lemma_is_named_in_source_syntax() {
    let claim = &claims(STACKS, &[])["pouring back restores the stack"];
    let lemma = claim["lemmas"][0].as_str().unwrap();
    assert_eq!(lemma, "(«Pour» of («Pour» of x and y) and []) equals («Pour» of y and x)");
    assert!(check(STACKS, &[]).stdout.contains(&format!("lemma found and proved: {lemma}")));

    let stated = format!(
        "{STACKS}\nproposition «it»\n  for all x: list of string and y: list of string\n  claim {lemma}\n"
    );
    assert_eq!(claims(&stated, &[])["it"]["verdict"], "proved-induction");
}

#[test]
fn a_proposition_is_a_lemma_wherever_it_stands_and_whatever_is_asked() {
    for flags in [&[][..], &["--claim", "the target is missed"]] {
        let claims = claims(SCORES, flags);
        assert_eq!(claims["the target is missed"]["depends"][0]["name"], "a score is a multiple of 13");
        assert_eq!(claims.len(), if flags.is_empty() { 2 } else { 1 });
    }
}

#[test]
fn an_open_claim_shows_the_step_that_was_stuck() {
    let alone = SCORES.split("proposition «a score is").next().unwrap();
    let claim = &claims(alone, &["--effort", "0.1"])["the target is missed"];
    assert_eq!(claim["explanation"][0], "the proof stops in one round of the fold on line 6", "{claim}");
    assert_eq!(claim["explanation"][1], "a round has to keep `not (score equals 7000000049)`", "{claim}");
}

#[test]
fn a_false_claim_beside_the_one_asked_about_does_not_fail_it() {
    assert_eq!(check(STACKS, &["--claim", "pouring back restores the stack"]).code, 0);
    assert_eq!(check(STACKS, &["--claim", "pouring changes nothing"]).code, 1);
    let misspelt = check(STACKS, &["--claim", "pouring changes noting"]);
    assert!(misspelt.code != 0 && misspelt.stderr.contains("«pouring changes nothing»"), "{misspelt}");
}

#[test]
fn with_no_effort_only_the_first_pass_runs() {
    let claims = claims(STACKS, &["--effort", "0"]);
    assert_eq!(claims["pouring back restores the stack"]["verdict"], "declared");
    assert_eq!(claims["pouring changes nothing"]["verdict"], "violated");
    assert_eq!(check(STACKS, &["--effort", "-1"]).code, 2);
}

#[test]
fn what_the_time_limit_cuts_off_is_unproved_for_that_reason() {
    let claim = &claims(STACKS, &["--timeout", "0.000001"])["pouring back restores the stack"];
    assert_eq!(claim["reason"], "the time allowed for the check ran out");
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    let source = program("trees");
    assert_eq!(check(&source, &["--jobs", "1"]).stdout, check(&source, &["--jobs", "4"]).stdout);
}

#[test]
fn the_order_of_declarations_changes_no_verdict() {
    let source = program("counting");
    let mut declarations: Vec<_> = source.trim_end().split("\n\n").collect();
    declarations[1..].reverse();
    let reversed = claims(&declarations.join("\n\n"), &[]);
    assert_eq!(reversed.len(), 5);
    assert!(reversed.values().all(|claim| claim["verdict"] == "proved-induction"), "{reversed:?}");
}

#[test]
fn the_hints_are_what_proves_their_claims() {
    let source = program("hints");
    let without: Vec<_> =
        source.split("\n\n").filter(|declaration| !declaration.starts_with("theorem")).collect();
    let claims = claims(&without.join("\n\n"), &["--effort", "0.1"]);
    for name in ["a score misses the target", "it counts the sum down"] {
        assert_eq!(claims[name]["verdict"], "declared", "{name}");
    }
}

#[test]
fn a_precondition_is_established_by_induction() {
    let caller = "
total function «Same»
  accepts a: list of string, b: list of string
  returns boolean
  requires «they are the same» a equals b
  true

total function «Twice»
  accepts stack: list of string
  returns boolean
  «Same» of («Pour» of («Pour» of stack and []) and []) and stack
";
    let project =
        Project::new(&[("rule.flang", &(STACKS.split("proposition").next().unwrap().to_owned() + caller))]);
    for command in ["check", "test"] {
        let output = project.flang(&[command, "rule.flang"]);
        assert!(!output.stderr.contains("FLANG_PRECONDITION_CALL"), "{output}");
    }
    assert!(
        project.flang(&["check", "rule.flang", "--effort", "0"]).stderr.contains("FLANG_PRECONDITION_CALL")
    );
}

/// The false ones fail only on lists far longer than any that a test tries.
#[test]
fn an_invariant_may_count_rounds_and_must_count_them_right() {
    for (bound, round, is_true) in [
        ("length xs", "if x is greater than 0 then n plus 1 else n", true),
        ("length xs", "if n equals 5000 then n plus 2 else n plus 1", false),
        ("length xs", "if n equals 3000 then (length xs) plus 1 else n plus 1", false),
        ("(length ys) plus 9000", "n plus 1", false),
    ] {
        let source = format!(
            "module «M»\ntotal function «Count»\n  accepts xs: list number, ys: list number\n  returns number\n  \
             ensures «bounded» result is at most {bound}\n  fold xs starting with 0 as n and x -> {round}\n"
        );
        let output =
            Project::new(&[("m.flang", &source)]).flang(&["check", "m.flang", "--proof", "--effort", "0"]);
        assert_eq!(output.code, if is_true { 0 } else { 3 }, "{output}");
    }
}
