//! `flang baseline`, and what the other commands make of its file.

use crate::common::{Output, Project, flang_fed, flang_in};

const RULES: &str = r#"module «Fees»

total function «Fee» accepts amount: nat returns nat
  ensures «capped» result is at most 100
  example «a large one»
    given amount equals 500
    expected 500
  amount

total function «Code» accepts n: nat returns string
  ensures «never zeros» not (result begins with "00000000")
  hash256 (to text n)

total function «First» accepts prices: list nat returns nat
  head prices

function «Spin» accepts n: nat returns nat
  «Spin» of n
"#;

const LISTED: &str = r#"{"baseline":1}
{"file":"rules/fees.flang","of":"Code","name":"never zeros","kind":"open"}
{"file":"rules/fees.flang","of":"Fee","name":"capped","kind":"violated"}
{"file":"rules/fees.flang","of":"First","name":"head: prices","kind":"fault"}
{"file":"rules/fees.flang","of":"Spin","kind":"may-not-end"}
"#;

const FILE: &str = "rules/fees.flang";

fn adopted() -> Project {
    Project::new(&[(FILE, RULES), ("flang.baseline", LISTED)])
}

fn prove(project: &Project, flags: &[&str]) -> Output {
    project.flang(&[&["check", FILE, "--proof", "--effort", "0"], flags].concat())
}

fn update(project: &Project, path: &str) -> (Output, String) {
    let output = project.flang(&["baseline", path, "--effort", "0", "--lang", "en"]);
    (output, std::fs::read_to_string(project.path().join("flang.baseline")).unwrap_or_default())
}

#[test]
fn lists_each_finding_by_name_in_order() {
    let project = Project::new(&[(FILE, RULES)]);
    assert_eq!(prove(&project, &[]).code, 1);
    let (output, written) = update(&project, "rules");
    assert_eq!((output.code, written.as_str()), (0, LISTED), "{output}");
    assert!(output.stdout.ends_with("flang.baseline: entries 4; added 4, removed 0\n"), "{output}");
}

#[test]
fn known_findings_keep_their_verdicts_and_fail_nothing() {
    let project = adopted();
    let output = prove(&project, &["--deny-faults"]);
    assert_eq!(output.code, 0, "{output}");
    assert!(output.stdout.contains("VIOLATED on example «a large one»"), "{output}");
    assert_eq!(output.stdout.matches("[known: listed in flang.baseline]").count(), 4, "{output}");
    let closing = output.stderr.lines().last().unwrap();
    assert!(closing.contains("known findings accepted 4") && !closing.contains("VERIFIED"), "{output}");

    let report = prove(&project, &["--json"]).json();
    assert_eq!(
        (&report["claims"][0]["verdict"], &report["claims"][0]["known"]),
        (&"violated".into(), &true.into())
    );
    assert_eq!(report["baseline"], serde_json::json!({ "accepted": 4, "stale": [] }));

    let plain = flang_in(project.path().join("rules"), &["check", "fees.flang", "--effort", "0"]);
    assert!(plain.code == 0 && plain.stdout.contains("known findings accepted 4"), "{plain}");
    assert!(!plain.stdout.contains("verified") && !plain.stdout.contains("no problems"), "{plain}");
    assert_eq!(prove(&project, &["--strict"]).code, 1);
}

#[test]
fn the_reports_count_what_was_accepted_and_give_no_tick() {
    let project = adopted();
    let output = prove(&project, &["--markdown", "--html", "r.html", "--sarif", "r.sarif"]);
    assert!(output.stdout.starts_with("## ⚠️ Accepted with known findings: 4\n"), "{output}");
    let read = |name| std::fs::read_to_string(project.path().join(name)).unwrap();
    assert!(read("r.html").contains("<h1 class=\"declared\">"));
    let sarif: serde_json::Value = serde_json::from_str(&read("r.sarif")).unwrap();
    let results = sarif["runs"][0]["results"].as_array().unwrap();
    assert_eq!(results.len(), 4);
    assert!(results.iter().all(|it| it["level"] != "error" && it["suppressions"][0]["kind"] == "external"));
}

#[test]
fn an_entry_outlasts_moved_lines_and_translated_keywords() {
    let project = adopted();
    project.write(FILE, RULES.replace("\n\n", "\n\n\n// A note.\n"));
    assert_eq!(project.flang(&["fmt", "--keywords", "ru", FILE]).code, 0);
    project.write("flang.baseline", format!("\u{feff}{}\r\n", LISTED.replace('\n', "\r\n")));
    let output = prove(&project, &[]);
    assert!(output.code == 0 && !output.stderr.contains("FLANG_BASELINE"), "{output}");
}

#[test]
fn a_new_or_graver_finding_fails() {
    let edits = [
        ("  example «a", "  ensures «small» result is at most 1000\n  example «a", 1),
        ("hash256 (to text n)", "\"00000000\"", 1),
        ("  head prices", "  if (length prices) equals 5 then item 9 in prices else head prices", 3),
        (
            "  head prices",
            "  if (length prices) equals 5 then head (tail (tail (tail (tail (tail prices))))) else head prices",
            3,
        ),
        ("«Spin»", "«Turn»", 3),
    ];
    for (old, new, code) in edits {
        let project = adopted();
        project.write(FILE, RULES.replace(old, new));
        let output = prove(&project, &[]);
        assert_eq!(output.code, code, "{new}: {output}");
    }
    let project = adopted();
    project.write("rules/copy.flang", RULES);
    assert_eq!(project.flang(&["check", "rules/copy.flang", "--effort", "0"]).code, 1);
}

#[test]
fn a_stale_entry_is_named_and_then_removed() {
    let project = adopted();
    project.write(FILE, RULES.replace("head prices", "0"));
    project.write(
        "flang.baseline",
        format!("{LISTED}{}\n", r#"{"file":"gone.flang","name":"p","kind":"open"}"#),
    );
    let output = prove(&project, &[]);
    assert_eq!(output.code, 0, "{output}");
    for entry in [
        "reachable fault «head: prices» of function «First» in rules/fees.flang",
        "open claim «p» in gone.flang",
    ] {
        assert!(output.stderr.contains(&format!("stale entry: {entry}")), "{output}");
    }
    assert!(!prove(&project, &["--claim", "capped"]).stderr.contains("«First»"));
    let (output, written) = update(&project, FILE);
    assert!(
        output.stdout.contains("entries 3; added 0, removed 2") && !written.contains("First"),
        "{output}"
    );
}

#[test]
fn entries_that_a_run_could_not_judge_are_kept() {
    let project = adopted();
    project.write("other.flang", "total function «One» returns nat\n  1\n");
    assert_eq!(update(&project, "other.flang").1, LISTED);
    let late = project.flang(&["baseline", FILE, "--timeout", "0.000001"]);
    assert_eq!(late.code, 3, "{late}");
    project.write(FILE, format!("{RULES}nonsense\n"));
    let (output, written) = update(&project, ".");
    assert_eq!((output.code, written.as_str()), (1, LISTED), "{output}");
}

#[test]
fn a_damaged_or_newer_file_is_refused_and_left_alone() {
    for (text, cause) in [
        (format!("{LISTED}<<<<<<< HEAD\n"), "line 6 is malformed"),
        (r#"{"baseline":2}"#.to_owned(), "its format, 2,"),
    ] {
        let project = adopted();
        project.write("flang.baseline", &text);
        let output = prove(&project, &["--lang", "en"]);
        assert!(output.code == 2 && output.stderr.contains(cause), "{output}");
        let (output, written) = update(&project, "rules");
        assert_eq!((output.code, written), (2, text));
    }
}

#[test]
fn a_known_claim_is_still_checked_on_every_call() {
    let project = adopted();
    project.write(FILE, RULES.split("total function «Code»").next().unwrap());
    let run = |amount: &str| {
        project.flang(&["run", FILE, "--function", "Fee", "--args", &format!(r#"{{"amount":{amount}}}"#)])
    };
    let output = run("7");
    assert!(
        output.code == 0 && output.stdout == "7\n" && output.stderr.starts_with("with known findings"),
        "{output}"
    );
    let output = run("101");
    assert!(
        output.code == 1 && output.stdout.is_empty() && output.stderr.contains("FLANG_PROPERTY"),
        "{output}"
    );

    let call = |amount: u32| {
        format!(
            r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{{"name":"Fee","arguments":{{"amount":{amount}}}}}}}"#
        ) + "\n"
    };
    let serve = |amount| flang_fed(project.path(), &["serve", FILE], call(amount)).json();
    assert_eq!(serve(7)["result"]["structuredContent"]["result"], 7);
    assert_eq!(serve(101)["result"]["isError"], true);

    let fuzz = || project.flang(&["fuzz", FILE, "--seed", "1", "--cases", "30"]);
    let output = fuzz();
    assert!(output.code == 0 && output.stdout.contains("known findings accepted 1"), "{output}");
    project.write("flang.baseline", LISTED.replace("violated", "open"));
    assert_eq!(fuzz().code, 1);
}

#[test]
fn test_excuses_a_listed_claim_and_nothing_else() {
    let source = "\
total function «Owed» accepts paid: nat returns integer
  ensures «no credit» result is at least 0
  example «overpaid»
    given paid equals 7
    expected -2
  5 minus paid
";
    let project = Project::new(&[("a.flang", source)]);
    assert_eq!(project.flang(&["test", "a.flang"]).code, 1);
    assert_eq!(project.flang(&["baseline", "a.flang"]).code, 0);
    let output = project.flang(&["test", "a.flang"]);
    assert!(output.code == 0 && output.stderr.contains("listed in flang.baseline: 1"), "{output}");
    for (old, new) in [("expected -2", "expected 2"), ("no credit", "another claim")] {
        project.write("a.flang", source.replace(old, new));
        assert_eq!(project.flang(&["test", "a.flang"]).code, 1, "{new}");
    }
}
