//! `check --proof` with `--html`, `--sarif` and `--markdown`. `tests/reports_browser` looks at the page.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::common::{FLANG, Output, Project, flang_in, isolated};

const CHECKOUT: &str = include_str!("../reports_browser/shop/checkout.flang");
const FEES: &str = include_str!("../reports_browser/shop/fees.flang");
const BROKEN: &str = "total function «F»\n  returns nat\n  \"🙂\" plus «Nowhere»\n";
const FILES: [&str; 4] = ["--html", "out/r.html", "--sarif", "out/r.sarif"];

fn shop() -> Project {
    Project::new(&[("checkout.flang", CHECKOUT), ("fees.flang", FEES)])
}

fn check(project: &Project, args: &[&str]) -> Output {
    project.flang(&[&["check", "--proof"], args].concat())
}

fn read(project: &Project, name: &str) -> String {
    fs::read_to_string(project.path().join(name)).unwrap()
}

struct Reports {
    output: Output,
    html: String,
    sarif: Value,
}

impl Reports {
    fn of(project: &Project, args: &[&str]) -> Reports {
        let output = check(project, &[args, &FILES, &["--markdown"]].concat());
        let sarif = serde_json::from_str(&read(project, "out/r.sarif")).unwrap();
        Reports { output, html: read(project, "out/r.html"), sarif }
    }

    /// The value at `pointer` in each SARIF result.
    fn results(&self, pointer: &str) -> Vec<Value> {
        let results = self.sarif["runs"][0]["results"].as_array().unwrap();
        results.iter().map(|result| result.pointer(pointer).cloned().unwrap_or_default()).collect()
    }

    fn cards(&self, tone: &str) -> usize {
        self.html.matches(&format!("class=\"card item {tone}\"")).count()
    }
}

const URI: &str = "/locations/0/physicalLocation/artifactLocation/uri";
const FINGERPRINT: &str = "/partialFingerprints/flangFinding~1v1";

#[test]
fn writing_reports_changes_neither_the_output_nor_the_exit_code() {
    let project = shop();
    project.write("broken.flang", BROKEN);
    for args in [&["fees.flang"][..], &["."], &[".", "--json"], &["missing.flang"]] {
        let (plain, reporting) = (check(&project, args), check(&project, &[args, &FILES].concat()));
        assert_eq!(plain.to_string(), reporting.to_string());
    }
}

#[test]
fn the_three_reports_agree_and_put_the_worst_first() {
    let reports = Reports::of(&shop(), &["."]);
    assert_eq!(reports.output.code, 1);
    assert_eq!(["violated", "grid", "proved", "warning fault"].map(|tone| reports.cards(tone)), [1, 1, 5, 1]);
    assert!(reports.html.find("card item violated") < reports.html.find("card item grid"));
    assert!(reports.html.find("card item grid") < reports.html.find("card item proved"));
    assert_eq!(reports.results("/ruleId"), ["FLANG_PROPERTY", "FLANG_CLAIM_GRID", "FLANG_FAULT"]);
    assert_eq!(reports.results("/level"), ["error", "note", "warning"]);
    insta::assert_snapshot!(reports.output.stdout.replace(env!("CARGO_PKG_VERSION"), "VERSION"));
}

#[test]
fn every_link_of_the_page_has_one_target() {
    let html = Reports::of(&shop(), &["."]).html;
    let values = |start| html.split(start).skip(1).map(|rest| rest.split('"').next().unwrap());
    let ids: BTreeSet<_> = values(" id=\"").collect();
    assert_eq!(ids.len(), values(" id=\"").count());
    assert!(values(" href=\"").count() > 20);
    values(" href=\"").for_each(|href| assert!(ids.contains(href.strip_prefix('#').unwrap()), "{href}"));
}

#[test]
fn the_page_opens_in_the_language_of_the_run() {
    for (args, tag) in [(&["fees.flang"][..], "en"), (&["fees.flang", "--lang", "ru"], "ru")] {
        let html = Reports::of(&shop(), args).html;
        assert!(html.contains(&format!("id=\"{tag}\" autocomplete=\"off\" checked")));
        assert!(
            html.contains("Доказаны все утверждения: 1 из 1")
                && html.contains("Every claim is proved: 1 of 1")
        );
    }
}

#[test]
fn a_rejected_file_shows_its_diagnostics_beside_its_verdicts() {
    let failing =
        FEES.replace("  if days", "  example «wrong»\n    given days equals 1\n    expected 2\n  if days");
    let project = Project::new(&[("broken.flang", BROKEN), ("fees.flang", &failing)]);
    let reports = Reports::of(&project, &[".", "missing.flang"]);
    assert!(reports.output.stdout.starts_with("## ❌ The program is rejected"), "{}", reports.output);
    assert!(reports.html.contains("rejected files: 2"));
    assert_eq!(reports.cards("proved"), 1);
    for code in ["FLANG_UNKNOWN_NAME", "FLANG_EXAMPLE", "FLANG_CLI"] {
        assert!(reports.results("/ruleId").contains(&json!(code)), "{code}");
        assert!(reports.html.contains(code) && reports.output.stdout.contains(code), "{code}");
    }
    // The emoji before the name is one column.
    let unknown = reports.results("/ruleId").iter().position(|id| id == "FLANG_UNKNOWN_NAME").unwrap();
    assert_eq!(reports.results("/locations/0/physicalLocation/region/startColumn")[unknown], 12);
    assert_eq!(reports.sarif["runs"][0]["columnKind"], "unicodeCodePoints");
}

#[test]
fn a_sarif_replay_fails_and_its_fix_proves_the_claim() {
    let project = shop();
    let reports = Reports::of(&project, &["checkout.flang"]);
    let replay = &reports.results("/properties/replay")[0];
    assert_eq!(Output::of(isolated("bash", project.path()).args(["-c", replay.as_str().unwrap()])).code, 1);
    let mut text: Vec<char> = CHECKOUT.chars().collect();
    for edit in reports.results("/fixes/0/artifactChanges/0/replacements")[0].as_array().unwrap().iter().rev()
    {
        let offset = |side: &str| {
            let [line, column] = ["Line", "Column"]
                .map(|key| edit["deletedRegion"][format!("{side}{key}")].as_u64().unwrap() as usize - 1);
            CHECKOUT.lines().take(line).map(|line| line.chars().count() + 1).sum::<usize>() + column
        };
        text.splice(
            offset("start")..offset("end"),
            edit["insertedContent"]["text"].as_str().unwrap().chars(),
        );
    }
    project.write("checkout.flang", String::from_iter(text));
    assert_eq!(check(&project, &["checkout.flang", "--claim", "we never pay the customer"]).code, 0);
}

#[test]
fn uris_start_at_the_top_of_the_repository_and_are_encoded() {
    let project = Project::new(&[(".git/HEAD", ""), ("a b/я#%.flang", BROKEN)]);
    let absolute = project.path().join("a b/я#%.flang");
    for path in ["./я#%.flang", "../a b", absolute.to_str().unwrap()] {
        flang_in(project.path().join("a b"), &["check", "--proof", path, "--sarif", "../r.sarif"]);
        let sarif: Value = serde_json::from_str(&read(&project, "r.sarif")).unwrap();
        assert_eq!(sarif["runs"][0]["results"][0].pointer(URI).unwrap(), "a%20b/%D1%8F%23%25.flang");
    }
}

#[test]
fn fingerprints_survive_moved_lines_and_another_language() {
    let project = shop();
    let before = Reports::of(&project, &["."]).results(FINGERPRINT);
    project.write("checkout.flang", format!("// New.\n\n{CHECKOUT}"));
    assert_eq!(Reports::of(&project, &[".", "--lang", "ru"]).results(FINGERPRINT), before);
    assert_eq!(before.iter().map(Value::to_string).collect::<BTreeSet<_>>().len(), 3);
}

#[test]
fn a_violation_in_an_import_is_told_once() {
    let project = shop();
    project.write("fees.flang", FEES.replace("result is at most 30", "result is at most 29"));
    let [alone, both] = ["checkout.flang", "."].map(|path| Reports::of(&project, &[path]));
    assert_eq!([alone.cards("violated"), both.cards("error"), both.cards("violated")], [2, 0, 2]);
    assert_eq!(both.results(URI).iter().filter(|uri| *uri == "fees.flang").count(), 1);
}

#[test]
fn shards_say_so_and_together_have_every_claim() {
    let project = shop();
    let shards = ["1/2", "2/2"].map(|shard| Reports::of(&project, &[".", "--shard", shard]));
    assert_eq!(shards.iter().map(|reports| reports.cards("proved")).sum::<usize>(), 5);
    assert!(shards[1].html.contains("only shard 2/2") && shards[1].output.stdout.contains("only shard 2/2"));
    assert_eq!(shards[1].sarif["runs"][0]["automationDetails"]["id"], "flang/shard-2-of-2/");
}

#[test]
fn a_part_of_a_file_does_not_pass_for_the_whole() {
    let Reports { html, output, .. } = Reports::of(&shop(), &["checkout.flang", "--claim", "at most 35"]);
    for report in [html, output.stdout] {
        assert!(report.contains("The selected claims are proved: 1 of 1") && report.contains("part checked"));
    }
}

#[test]
fn a_card_names_what_its_proof_rests_on() {
    let project = Project::new(&[("a.flang", include_str!("../reports_browser/supports.flang"))]);
    let reports = Reports::of(&project, &["a.flang", "--effort", "0.05"]);
    let card = |name: &str| {
        let mut cards = reports.html.lines().filter(|line| line.starts_with("<article"));
        cards.find(|card| card.contains(&format!("<bdi>{name}</bdi>"))).unwrap()
    };
    assert!(card("as long").contains(">library<"));
    assert!(card("twice is once").contains("Found lemmas") && card("twice is once").contains("by induction"));
    assert!(card("never blank").contains("Assumes") && card("never blank").contains("«not zeros»"));
    assert_eq!(reports.results("/ruleId"), ["FLANG_CLAIM_DECLARED", "FLANG_CLAIM_CONDITIONAL"]);
}

#[test]
fn markdown_is_bounded_and_counts_what_it_leaves_out() {
    let function =
        |number| format!("total function «{}{number}»\n  returns nat\n  «Nowhere»\n", "я".repeat(50));
    let project = Project::new(&[("a.flang", &(0..2).map(function).collect::<String>())]);
    let output = check(&project, &[&["a.flang"; 500][..], &["--markdown"]].concat());
    assert!(output.stdout.len() < 65_536, "{}", output.stdout.len());
    assert_eq!(output.stdout.matches("*Not shown: ").count(), 2);
}

#[cfg(unix)]
#[test]
fn a_report_never_replaces_a_source() {
    let main = "module «Main»\nuses «Fees» from \"fees.txt\"\n";
    let files = [("main.txt", main), ("fees.txt", FEES), ("other.flang", FEES)];
    let project = Project::new(&files);
    std::os::unix::fs::symlink("other.flang", project.path().join("link.html")).unwrap();
    for target in ["main.txt", "new/../main.txt", "fees.txt", "other.flang", "link.html"] {
        for flag in ["--html", "--sarif"] {
            let output = check(&project, &["main.txt", flag, target, "--lang", "en"]);
            assert!(
                output.code == 2 && output.stderr.contains("place of a source file"),
                "{target}: {output}"
            );
        }
    }
    files.iter().for_each(|(name, text)| assert_eq!(read(&project, name), *text));
}

#[test]
fn a_bad_target_is_an_error_that_spares_the_other_report() {
    let project = shop();
    let output = check(&project, &["fees.flang", "--html", "fees.flang/r.html", "--sarif", "r.sarif"]);
    assert!(output.code == 2 && output.stderr.contains("cannot write fees.flang/r.html"), "{output}");
    assert!(read(&project, "r.sarif").contains("2.1.0"));
    assert_eq!(check(&project, &["fees.flang", "--html", "r", "--sarif", "./r"]).code, 2);
    assert_eq!(check(&project, &["fees.flang", "--markdown", "--json"]).code, 2);
}

#[test]
fn watching_writes_the_page_again() {
    let project = shop();
    let mut command = isolated(FLANG, project.path());
    command.args(["check", "fees.flang", "--proof", "--watch", "--lang", "en", "--html", "r.html"]);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut pages = lines.filter(|line| line.contains("waiting")).map(|_| read(&project, "r.html"));
    let before = pages.next();
    project.write("draft", BROKEN);
    fs::rename(project.path().join("draft"), project.path().join("fees.flang")).unwrap();
    let after = pages.next();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(before.unwrap().contains("Every claim is proved"));
    assert!(after.unwrap().contains("The program is rejected"));
}

#[test]
#[ignore = "needs the schema in SARIF_SCHEMA, which .ci/reports installs"]
fn sarif_fits_the_official_schema() {
    let schema = fs::read_to_string(std::env::var("SARIF_SCHEMA").unwrap()).unwrap();
    // Its pattern for languages has a bare bracket, which a strict dialect wants escaped.
    let schema = serde_json::from_str(&schema.replace("{2}]?$", r"{2}\\]?$")).unwrap();
    let validator = jsonschema::options().should_validate_formats(true).build(&schema).unwrap();
    let (project, outside) = (shop(), Project::new(&[("a b.flang", BROKEN)]));
    project.write("я [1].flang", BROKEN);
    let everything = [".", "missing.flang", outside.path().to_str().unwrap(), "--deny-faults"];
    for args in [&everything[..], &["fees.flang"], &[".", "--shard", "1/2", "--lang", "ru"]] {
        let mut sarif = Reports::of(&project, args).sarif;
        let errors: Vec<_> = validator.iter_errors(&sarif).map(|error| error.to_string()).collect();
        assert!(errors.is_empty(), "{errors:#?}");
        sarif["runs"][0]["columnKind"] = json!("bytes");
        assert!(!validator.is_valid(&sarif));
    }
}

#[test]
fn only_a_run_that_was_cut_short_is_unsuccessful_in_sarif() {
    let project = shop();
    project.write("odd.flang", "category «C»\n");
    let reports = Reports::of(&project, &[".", "missing.flang"]);
    let is_successful =
        |reports: &Reports| reports.sarif["runs"][0]["invocations"][0]["executionSuccessful"] == true;
    assert!(is_successful(&reports) && reports.results("/ruleId").contains(&json!("FLANG_UNSUPPORTED")));
    assert!(
        reports.results("/locations/0/physicalLocation/region").iter().all(|it| it
            .as_object()
            .unwrap()
            .len()
            == 4)
    );
    assert!(!reports.sarif.to_string().contains("primaryLocationLineHash"));
    assert!(!is_successful(&Reports::of(&project, &["fees.flang", "--no-cache", "--timeout", "0.000001"])));
}
