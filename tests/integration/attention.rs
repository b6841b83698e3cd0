//! What a reader sees first: the plainest counterexample, ordinary violations, and the brief report.

use insta::assert_snapshot;
use serde_json::json;

use crate::common::{Output, Project, isolated};

const GAUGE: &str = "\
module «Gauge»

total function «Level»
  accepts raw: number
  returns number
  ensures «never negative» result is at least 0
  if raw is less than 0 then 0 else raw

total function «Change»
  accepts paid: nat, price: nat
  returns number
  ensures «change is not negative» result is at least 0
  ensures «at most what was paid» result is at most paid
  example «short of money»
    given paid equals 5
    given price equals 8
    expected -3
  paid minus price

total function «Initial»
  accepts name: string
  returns string
  ensures «one letter» (length result) equals 1
  ensures «a part of the name» name contains result
  char 1 in name
";

const PANEL: &str = "\
module «Panel»
  uses «Gauge» from \"gauge.flang\"

total function «Digest»
  accepts raw: number, text: string
  returns string
  ensures «a digest hides its text» result is not equal to text
  if («Level» of raw) is greater than 0 then hash256 text else join text with \"!\"
";

const PROVED: &str =
    "proposition «sums commute»\n  for all a: nat and b: nat\n  claim (a plus b) equals (b plus a)\n";

fn project() -> Project {
    Project::new(&[("gauge.flang", GAUGE), ("panel.flang", PANEL), ("proved.flang", PROVED)])
}

#[test]
fn the_plainest_input_that_breaks_a_claim_comes_first() {
    for (binders, claim, expected) in [
        ("x: number", "x is at least 0", json!({ "x": "-1" })),
        (
            "x: number",
            "(x times x) is at least x and also (x times 7) is not equal to 4431",
            json!({ "x": "633" }),
        ),
        ("x: number", "(x times x) is at least x", json!({ "x": "0.5" })),
        (
            "x: weight",
            "x is at most 0 or x is at least 1 or (1 plus x) is greater than 1",
            json!({ "x": "1e-16" }),
        ),
        ("x: number", "(x times x) is less than 100000000", json!({ "x": "10000" })),
        (
            "x: weight",
            "(x times 2) is at least 0 and also (x plus 1) is greater than x",
            json!({ "x": "10000000000000000" }),
        ),
        (
            "xs: list number",
            "for all x from xs: (x minus 400) times 2 is not equal to 34 and also x is at most x",
            json!({ "xs": "[417]" }),
        ),
        (
            "s: string",
            "(length s) is less than 2 and also not (s contains \"\\n\")",
            json!({ "s": "\"aa\"" }),
        ),
    ] {
        let source = format!("proposition «p»\n  for all {binders}\n  claim {claim}\n");
        let report =
            Project::new(&[("p.flang", &source)]).flang(&["check", "p.flang", "--proof", "--json"]).json();
        assert_eq!(report["claims"][0]["counterexample"]["input"], expected, "{claim}");
        assert_eq!(report["claims"][0]["class"], "ordinary", "{claim}");
    }
}

#[test]
fn every_report_has_the_class_and_puts_an_ordinary_violation_above_a_special_one() {
    let project = project();
    let in_order = |text: &str| {
        let [ordinary, special] =
            ["change is not negative", "never negative"].map(|it| text.find(it).unwrap());
        assert!(
            ordinary < special && text.contains("holds for all ordinary numbers; NaN breaks it"),
            "{text}"
        );
    };
    in_order(&project.flang(&["check", "gauge.flang"]).stderr);
    for flag in ["--explain", "--brief", "--markdown", "--json"] {
        in_order(&project.flang(&["check", "gauge.flang", "--proof", flag]).stdout);
    }
    project.flang(&["check", "gauge.flang", "--proof", "--html", "page", "--sarif", "alerts"]);
    let [page, alerts] =
        ["page", "alerts"].map(|it| std::fs::read_to_string(project.path().join(it)).unwrap());
    in_order(&page);
    in_order(&alerts);
    assert!(alerts.contains(r#""class": "special-only""#), "{alerts}");
}

#[test]
fn the_input_of_a_fault_is_printed_once() {
    let report = project().flang(&["check", "gauge.flang", "--proof"]).stdout;
    assert_eq!(report.matches("the function can stop with an error").count(), 2, "{report}");
    assert_eq!(report.matches("name = \"\"").count(), 1, "{report}");
}

#[test]
fn the_brief_report_tells_each_thing_once() {
    assert_snapshot!(project().flang(&["check", ".", "missing.flang", "--proof", "--brief"]));
}

#[test]
fn the_brief_report_of_a_run_that_needs_no_attention_is_one_line() {
    let project = project();
    let line = |file| {
        let output = project.flang(&["check", file, "--proof", "--brief"]);
        assert_eq!((output.code, output.stdout.lines().count(), &*output.stderr), (0, 1, ""), "{output}");
        output.stdout
    };
    assert!(line("proved.flang").starts_with("Every claim is proved: 1 of 1"));
    project.flang(&["baseline", "panel.flang"]);
    assert!(line("panel.flang").starts_with("Accepted with known findings: 2"));
}

#[test]
fn a_terminal_gets_the_brief_report_unless_it_asks_for_another() {
    let project = project();
    let on_terminal = |flags: &[&str]| {
        let spawn =
            ["-c", "import pty, sys; pty.spawn(sys.argv[1:])", "flang", "check", "proved.flang", "--proof"];
        Output::of(isolated("python3", project.path()).args(spawn).args(flags)).stdout
    };
    let is_full = |output: &str| output.contains("the words of this report");
    let brief = on_terminal(&[]);
    assert!(brief.contains("Every claim is proved: 1 of 1") && !is_full(&brief), "{brief}");
    assert!(is_full(&on_terminal(&["--explain"])));
    assert!(on_terminal(&["--json"]).contains("{\"ledger\":1"));
    assert!(is_full(&project.flang(&["check", "proved.flang", "--proof"]).stdout));
}
