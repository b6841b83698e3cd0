//! What is said of an open claim, and that the fact which it names does lead to a proof.

use serde_json::Value;

use crate::common::{Project, ROOT};

const TILL: &str = "\
module «Till»

object «Till»
  cash: big integer
  cap: big integer

type «Sale»
  variant «Voided»
  variant «Paid» contains amount: big integer

total function «Ring up»
  accepts till: «Till», sale: «Sale»
  returns «Till»
  match sale
    case variant «Voided» then till
    case variant «Paid» with amount as amount
      if till.cash plus amount is greater than till.cap then till else update till with cash equal to till.cash plus amount

total function «Day»
  accepts cap: big integer, sales: list «Sale»
  returns «Till»
  requires «a cap» cap is at least 0
  ensures «within the cap» cap is at least 0 and also result.cash is at most cap
  fold sales starting with (record «Till» with cash equal to 0 and cap equal to cap) as till and sale -> «Ring up» of till and sale
";

const FEE: &str = "\
модуль «Сбор»

тотальная функция «Сбор»
  принимает сумма: большое целое
  возвращает большое целое
  непрозрачная
  если сумма больше 10 то 10 иначе 0

тотальная функция «Остаток»
  принимает сумма: большое целое
  возвращает большое целое
  обеспечивает «не больше суммы» результат не больше сумма
  пусть сбор равно «Сбор» от сумма
  проверим «сумма та же» сумма равен сумма
  сумма минус сбор
";

fn claims(source: &str) -> Vec<Value> {
    let project = Project::new(&[("rule.flang", source)]);
    let report = project.flang(&["check", "rule.flang", "--proof", "--json", "--effort", "0"]).json();
    report["claims"].as_array().unwrap().clone()
}

/// `source` with the first repair of `claim`, whose edits only insert.
fn repaired(source: &str, claim: &Value) -> String {
    let mut lines: Vec<Vec<char>> = source.lines().map(|line| line.chars().collect()).collect();
    for edit in claim["repairs"][0]["edits"].as_array().unwrap_or_else(|| panic!("{claim}")).iter().rev() {
        let [line, column] = ["line", "column"].map(|key| edit[key].as_u64().unwrap() as usize - 1);
        lines[line].splice(column..column, edit["text"].as_str().unwrap().chars());
    }
    lines.iter().map(|line| String::from_iter(line) + "\n").collect()
}

fn is_proved(claim: &Value) -> bool {
    claim["verdict"].as_str().unwrap().starts_with("proved") && claim["verdict"] != "proved-conditional"
}

#[test]
fn the_part_the_step_the_variant_and_a_state_are_named() {
    let claim = &claims(TILL)[0];
    let lines: Vec<_> =
        claim["explanation"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()).collect();
    assert_eq!(lines[0], "the part that is not proved is `result.cash is at most cap`");
    let place = "the proof stops in one round of the fold on line 24, in «Ring up», where `sale` is «Paid» (line 17), \
                 where `till.cash plus amount is greater than till.cap` is false (line 17)";
    assert_eq!(lines[1..3], [place, "a round has to keep `till.cash is at most cap`"]);
    assert!(lines[3].contains("may never reach: till = record «Till»"), "{}", lines[3]);
    assert!(lines[4].contains("till.cap") && lines[4].ends_with("held in every tested run"), "{}", lines[4]);
    assert_eq!(claim["repairs"][0]["kind"], "stronger-claim");
    assert!(claims(&repaired(TILL, claim)).iter().all(is_proved));
}

#[test]
fn what_an_opaque_function_must_promise_is_named_in_the_language_of_the_file() {
    let claim = &claims(FEE)[0];
    let says = claim["repairs"][0]["says"].as_str().unwrap_or_else(|| panic!("{claim}"));
    assert!(says.starts_with("будет доказано, если «Сбор» пообещает `обеспечивает"), "{says}");
    let after = claims(&repaired(FEE, claim));
    assert!(after.len() == 2 && after.iter().all(is_proved), "{after:?}");
}

#[test]
fn a_fact_that_tests_refute_is_not_offered() {
    let rarely_false = FEE.replace("иначе 0", "иначе (если сумма равен -7000000049 то -1 иначе 0)");
    let claim = &claims(&rarely_false)[0];
    assert!(!is_proved(claim) && claim["repairs"][0]["kind"] != "lemma", "{claim}");
}

#[test]
fn the_hints_survive_translation() {
    let project = Project::new(&[("rule.flang", FEE)]);
    assert_eq!(project.flang(&["fmt", "rule.flang", "--keywords", "en"]).code, 0);
    let english = std::fs::read_to_string(project.path().join("rule.flang")).unwrap();
    assert!(english.contains("\n  opaque\n") && english.contains("\n  assert «сумма та же»"), "{english}");
}

#[test]
fn a_citation_needs_no_effort() {
    let source = std::fs::read_to_string(format!("{ROOT}/tests/programs/guidance.flang")).unwrap();
    assert!(claims(&source).iter().any(|claim| claim["name"] == "never negative" && is_proved(claim)));
}

#[test]
fn a_baseline_knows_an_assertion_by_its_name() {
    let source = "total function «F» accepts n: nat returns nat\n  assert «small» n is less than 9\n  n\n";
    let project = Project::new(&[("rule.flang", source)]);
    let run = ["run", "rule.flang", "--function", "F", "--args", r#"{"n": 1}"#, "--unproven"];
    assert_eq!(["refuse", "warn"].map(|policy| project.flang(&[&run[..], &[policy]].concat()).code), [1, 0]);
    project.flang(&["baseline", "rule.flang"]);
    assert_eq!(project.flang(&["check", "rule.flang"]).code, 0);
    project.write("rule.flang", source.replace("«small» n is less", "«large» n is greater"));
    assert_eq!(project.flang(&["check", "rule.flang"]).code, 1);
}
