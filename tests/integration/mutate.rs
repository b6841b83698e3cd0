//! `flang check --mutate`.

use serde_json::{Value, json};

use crate::common::{Output, Project};

const LARGER: &str = "if a is greater than b then a else b";
const WEAK: &str = "ensures «one of them» result equals a or result equals b";
const BOUND: &str = "ensures «bound» result is at least a and also result is at least b";

fn function(clauses: &[&str], body: &str) -> String {
    let header = "total function «F»\n  accepts a: big integer, b: big integer\n  returns big integer";
    format!("module «M»\n\n{header}\n  {}\n", [clauses, &[body]].concat().join("\n  "))
}

fn mutate(source: &str, flags: &[&str]) -> Output {
    Project::new(&[("m.flang", source)]).flang(&[&["check", "--mutate", "m.flang"], flags].concat())
}

fn of_class(output: &Output, class: &str) -> Vec<Value> {
    output.json()["mutants"].as_array().unwrap().iter().filter(|it| it["class"] == class).cloned().collect()
}

fn class_of(output: &Output, after: &str) -> Value {
    let report = output.json();
    let mutant = report["mutants"].as_array().unwrap().iter().find(|it| it["after"] == after);
    mutant.unwrap_or_else(|| panic!("no {after}:\n{output}"))["class"].clone()
}

#[test]
fn each_mutant_that_a_weak_promise_lets_pass_differs_as_reported_once_it_is_written_out() {
    let output = mutate(&function(&[WEAK], LARGER), &["--json"]);
    let unnoticed = of_class(&output, "unnoticed");
    assert!(output.code == 3 && output.json()["mutation"] == 1 && unnoticed.len() >= 5, "{output}");
    for mutant in unnoticed {
        let [before, after] = ["before", "after"].map(|key| mutant[key].as_str().unwrap());
        let (lead, rest) = LARGER.split_at(mutant["column"].as_u64().unwrap() as usize - 3);
        let edited = format!("{lead}({after}){}", rest.strip_prefix(before).unwrap());
        let difference = &mutant["difference"];
        assert_ne!(difference["original"], difference["mutant"]);
        for (body, key) in [(LARGER, "original"), (&edited, "mutant")] {
            let [a, b, result] = [&difference["input"]["a"], &difference["input"]["b"], &difference[key]]
                .map(|value| value.as_str().unwrap());
            let example =
                format!("example «E»\n    given a equals {a}\n    given b equals {b}\n    expected {result}");
            let project = Project::new(&[("m.flang", &function(&[WEAK, &example], body))]);
            let checked = project.flang(&["check", "--proof", "m.flang"]);
            assert_eq!(checked.code, 0, "{mutant}\n{checked}");
        }
    }
}

#[test]
fn a_strong_promise_notices_all_but_the_equivalent_mutant() {
    let output = mutate(&function(&[WEAK, BOUND], LARGER), &["--json"]);
    assert!(output.code == 0 && output.json()["totals"]["percent"] == 100.0, "{output}");
    assert_eq!(class_of(&output, "a is at least b"), "no-difference");
    assert_eq!(class_of(&output, "a is less than b"), "noticed-by-claim");
}

#[test]
fn examples_and_the_claims_of_callers_notice_too() {
    let example = "example «E»\n    given a equals 1\n    given b equals 2\n    expected 2";
    assert_eq!(class_of(&mutate(&function(&[example], LARGER), &["--json"]), "true"), "noticed-by-example");
    let law = "\nproposition «P»\n  for all x: big integer\n  claim («F» of x and 0) is at least x\n";
    assert_eq!(class_of(&mutate(&(function(&[], LARGER) + law), &["--json"]), "false"), "noticed-by-claim");
}

#[test]
fn the_solver_finds_the_difference_that_tests_miss() {
    let output = mutate(&function(&[], "if (a times 7) equals 864192 then 1 else 0"), &["--json"]);
    let never = of_class(&output, "unnoticed").into_iter().find(|it| it["after"] == "false");
    assert_eq!(never.unwrap()["difference"]["input"]["a"], "123456");
}

#[test]
fn mutants_that_leave_their_type_or_do_not_end_are_outside_the_share() {
    let source = "module «M»\n\ntotal function «F»\n  accepts n: nat\n  returns nat\n  \
                  if n is at most 0 then 0 else «F» of (n minus 1)\n";
    let output = mutate(source, &["--json"]);
    assert_eq!(
        [class_of(&output, "-1"), class_of(&output, "n plus 1")],
        [json!("invalid"), json!("invalid")]
    );
    assert_eq!(output.json()["totals"]["percent"], 0.0);
}

#[test]
fn a_callee_that_only_the_solver_shows_to_end_makes_no_mutant_invalid() {
    let callee = "\ntotal function «Up»\n  accepts i: big integer, n: big integer\n  returns big integer\n  \
                  if i is less than n then «Up» of (i plus 1) and n else i\n";
    let output = mutate(&(function(&[], "(«Up» of a and b) plus 7") + callee), &["--json"]);
    assert_eq!(class_of(&output, "8"), "unnoticed");
}

#[test]
fn the_text_is_in_either_language_and_the_same_on_any_number_of_threads() {
    let source = function(&[WEAK], LARGER);
    let english = mutate(&source, &["--jobs", "1"]).stdout;
    assert!(
        english.contains("m.flang:7:6: unnoticed in «F»\n  - a is greater than b\n  + a is less than b\n")
    );
    assert!(english.lines().last().unwrap().contains("(0.0%)"), "{english}");
    assert_eq!(english, mutate(&source, &["--jobs", "3"]).stdout);
    assert!(mutate(&source, &["--lang", "ru"]).stdout.contains("не замечено в «F»\n  - a is greater than b"));
}

#[test]
fn a_file_that_fails_its_check_is_not_mutated() {
    let output = mutate(&function(&[BOUND], "a"), &[]);
    assert!(output.code == 1 && output.stdout.is_empty() && output.stderr.contains("«bound»"), "{output}");
    assert_eq!(mutate(&function(&[], LARGER), &["--proof"]).code, 2);
}

#[test]
fn loops_are_mutated_only_where_they_are_written() {
    let source = "module «M»\n\ntotal function «Position» accepts names: list string, wanted: string returns big integer\n  \
                  loop «Scan»\n    for each name: string in names\n    keep place: big integer equal to 1\n    \
                  at the end 0\n    if name equals wanted then place else continue: place becomes place plus 1\n";
    let output = mutate(source, &["--json"]);
    assert_eq!(class_of(&output, "place minus 1"), "unnoticed");
    for mutant in of_class(&output, "unnoticed") {
        let before = mutant["before"].as_str().unwrap();
        assert!(
            ["0", "1", "name", "wanted", "place", "name equals wanted", "place plus 1"].contains(&before),
            "{mutant}"
        );
    }
}

#[test]
fn burxt_is_mutated_in_its_own_syntax() {
    let source = "function larger(a: Int, b: Int) -> Int\n    ensures result == a || result == b\n{\n    \
                  if a > b {\n        return a;\n    }\n    return b;\n}\n";
    let output = Project::new(&[("m.bx", source)]).flang(&["check", "--mutate", "--json", "m.bx"]);
    assert_eq!(
        [class_of(&output, "a < b"), class_of(&output, "a >= b")],
        [json!("unnoticed"), json!("no-difference")]
    );
}
