//! Plans, big decimals and computed examples, as the commands show them.

use serde_json::json;

use crate::common::Project;

const LEDGER: &str = "total function «Balance» accepts amounts: list big decimal 2 returns big decimal 2
  fold amounts starting with 0 as sum and amount -> sum plus amount
";

const STEPS: &str = "module «Steps»
uses «Plans»
total function «Start» returns nat
  0
total function «Step» accepts n: nat, answer: «Answer» returns «Continuation»
  ensures «goes on» result is variant «Do»
  if answer is variant «Nothing yet»
    then variant «Do» with order equal to «Current time» and state equal to n
    else variant «Finish» with value equal to [n]
";

const PLAN: &str = "uses «Steps»\nplan «Clock»\n  state nat\n  starts with «Start»\n  handles «Step»\n";

#[test]
fn a_big_decimal_crosses_json_digit_for_digit() {
    let project = Project::new(&[("m.flang", LEDGER)]);
    let run = |args: &str| project.flang(&["run", "m.flang", "--function", "Balance", "--args", args]);
    let sum = run(r#"{"amounts": ["-99999999999999999999.99", 100000000000000000000000.5]}"#);
    assert_eq!(sum.json(), json!("99900000000000000000000.51"), "{sum}");
    let refused = run(r#"{"amounts": ["0.001"]}"#);
    assert!(refused.code != 0 && refused.stderr.contains("big decimal 2"), "{refused}");
}

#[test]
fn a_file_answers_for_the_functions_of_its_plan() {
    let project = Project::new(&[("clock.fscript", PLAN), ("steps.fscript", STEPS)]);
    for path in ["clock.fscript", "."] {
        let output = project.flang(&["check", path]);
        assert!(output.code == 1 && output.stderr.contains("«goes on»"), "{output}");
    }
}

#[test]
fn a_plan_holds_an_imported_handler_to_its_state_type_and_leaves_the_module_alone() {
    let steps = STEPS.replace("  ensures «goes on» result is variant «Do»\n", "");
    for (state, code) in
        [("n", 0), ("(if n is less than 1 then 0 else n minus 1)", 0), ("n minus 1", 1), ("\"n\"", 1)]
    {
        let steps = steps.replace("state equal to n", &format!("state equal to {state}"));
        let project = Project::new(&[("clock.fscript", PLAN), ("steps.fscript", &steps)]);
        let output = project.flang(&["check", "clock.fscript"]);
        assert_eq!(output.code, code, "{output}");
        assert_eq!(
            output.stderr.contains("the next state of the plan must be of type nat"),
            code == 1,
            "{output}"
        );
        assert!(!output.to_string().contains("without proved termination"), "{output}");
        assert_eq!(project.flang(&["check", "steps.fscript"]).code, 0);
    }
}

#[test]
fn fix_adds_no_precondition_that_a_plan_breaks() {
    let text = "total function «Start» returns number
  0 divided by 0
total function «Step» accepts n: number, answer: «Answer» returns «Continuation»
  ensures «ends» result is variant «Finish»
  if n is at least 0 or n is less than 0 then variant «Finish» with value equal to 1
  else variant «Fail» with code equal to \"X\" and message equal to \"\"
plan «P»
  state number
  starts with «Start»
  handles «Step»
";
    let project = Project::new(&[("m.flang", text)]);
    let output = project.flang(&["fix", "m.flang"]);
    let fixed = std::fs::read_to_string(project.path().join("m.flang")).unwrap();
    assert!(!fixed.contains("requires") && fixed != text, "{fixed}\n{output}");
}

#[test]
fn a_test_of_one_value_does_not_open_the_fields_of_another() {
    let cases = [
        ("round x to 1 half even", "round x to 1 half even", true),
        ("round x to 1 half even", "round x to 2 half even", false),
        ("big integer n", "signed exact integer n", false),
    ];
    for (tested, read, is_accepted) in cases {
        let text = format!(
            "type «R»
  variant «Short» contains size: nat
  variant «Long»
total function «Kind» accepts s: string returns «R»
  if (length s) is at most 3 then variant «Short» with size equal to 1 else «Long»
total function «F» accepts x: big decimal 2, n: integer returns nat
  if («Kind» of (to text ({tested}))) is variant «Short» then («Kind» of (to text ({read}))).size else 0\n"
        );
        let output = Project::new(&[("m.flang", &text)]).flang(&["check", "m.flang", "--proof"]);
        assert_eq!(
            (output.code == 0, output.stderr.contains("FLANG_TYPE")),
            (is_accepted, !is_accepted),
            "{output}"
        );
    }
}

#[test]
fn json_shows_what_a_wildcard_holds() {
    let project =
        Project::new(&[("steps.flang", &STEPS.replace("  ensures «goes on» result is variant «Do»\n", ""))]);
    let args = r#"{"n": 7, "answer": {"вариант": "Shown"}}"#;
    let output = project.flang(&["run", "steps.flang", "--function", "Step", "--args", args]);
    assert_eq!(output.json(), json!({ "variant": "Finish", "value": [7] }), "{output}");
}

#[test]
fn review_notices_a_plan_that_goes_or_changes_its_steps() {
    let other = "total function «Later» returns nat\n  1\n";
    let project = Project::new(&[
        ("steps.flang", STEPS),
        ("old.flang", &format!("{PLAN}{other}")),
        ("changed.flang", &format!("{}{other}", PLAN.replace("«Start»", "«Later»"))),
        ("gone.flang", &format!("uses «Steps»\n{other}")),
    ]);
    for (new, class) in [("changed.flang", "CHANGED"), ("gone.flang", "REMOVED")] {
        let output = project.flang(&["review", "old.flang", new]);
        assert!(
            output.stdout.lines().any(|line| line.starts_with(class) && line.contains("Clock")),
            "{output}"
        );
    }
}

#[test]
fn an_example_fails_if_its_value_cannot_be_computed() {
    let cases = [
        ("2 times 2", "«Half» of 4", None),
        ("4", "«Half» of 6", Some("FLANG_EXAMPLE")),
        ("head (tail [4])", "2", Some("FLANG_EXAMPLE")),
        ("4", "«Half» of 4 plus 0 times («Half» of 3)", Some("«even»")),
        ("2 minus 4", "-1", Some("outside the type")),
        ("4", "n divided by 2", Some("FLANG_UNKNOWN_NAME")),
    ];
    for (given, expected, complaint) in cases {
        let text = format!(
            "total function «Half» accepts n: nat returns number
  requires «even» n modulo 2 equals 0
  example «computed»
    given n equals {given}
    expected {expected}
  n divided by 2\n"
        );
        let output = Project::new(&[("m.flang", &text)]).flang(&["check", "m.flang"]);
        assert_eq!(output.code, i32::from(complaint.is_some()), "{output}");
        assert!(output.stderr.contains(complaint.unwrap_or_default()), "{output}");
    }
}
