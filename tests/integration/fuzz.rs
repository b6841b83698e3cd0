//! `flang fuzz`. That it notices a wrong encoding is tested in `crosscheck`, with solvers that lie.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::common::{FLANG, Output, Project, isolated};

const SHOP: &str = "\
module «Shop»

total function «Shipping»
  accepts total: number, share: exact fraction
  returns number
  ensures «never <negative> & \\u0001» result is at least 0
  ensures «capped» result is at most total or result is at most 5
  if total is greater than total then 1 else if share is greater than 0 and also share is less than 1 then total else 5
";

const RARE: &str = "\
module «Rare»

proposition «pairs»
  for all xs: list of nat and ys: list of nat and key: nat such that (key times 7) equals 864192 and also (length xs) equals (length ys) and also xs is nondecreasing
  claim key is greater than 0

proposition «nothing to try»
  for all s: string such that (hash256 s) equals \"\"
  claim false
";

fn fuzz(project: &Project, args: &[&str]) -> Output {
    project.flang(&[&["fuzz", "--seed", "7", "--cases", "24"], args].concat())
}

fn claims(output: &Output) -> Vec<Value> {
    output.json()["files"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|file| file["claims"].as_array().unwrap().clone())
        .collect()
}

#[test]
fn a_found_input_comes_as_an_example_that_can_be_pasted() {
    let project = Project::new(&[("shop.flang", SHOP)]);
    let output = fuzz(&project, &["shop.flang", "--json"]);
    assert_eq!((output.code, output.stderr.lines().next()), (1, Some("flang fuzz --seed 7")));
    let claim = &claims(&output)[1];
    assert_eq!(
        (&claim["outcome"], &claim["unreached"]),
        (&json!("violated"), &json!([{ "file": "shop.flang", "line": 8, "column": 39 }]))
    );

    let example = claim["counterexample"]["example"].as_str().unwrap();
    assert!(
        example.contains("given «total» equals nan") && example.contains("given «share» equals [[1], ["),
        "{example}"
    );
    project.write("shop.flang", SHOP.replace("  if total", &format!("{example}\n  if total")));
    let test = project.flang(&["test", "shop.flang"]);
    assert!(
        test.stdout.contains("examples 1, passed 0") && test.stderr.starts_with("FLANG_PROPERTY"),
        "{test}"
    );
}

#[test]
fn a_rare_precondition_is_met_and_no_inputs_is_no_pass() {
    let output = fuzz(&Project::new(&[("rare.flang", RARE)]), &["rare.flang", "--json"]);
    let [pairs, nothing] = &claims(&output)[..] else { panic!("{output}") };
    assert!(pairs["outcome"] == "passed" && pairs["inputs"].as_u64().unwrap() >= 24, "{output}");
    assert_eq!((output.code, &nothing["outcome"]), (3, &json!("no-inputs")));
}

#[test]
fn a_seed_fixes_the_run_and_shards_share_the_work() {
    let project = Project::new(&[("shop.flang", SHOP), ("rare.flang", RARE)]);
    let whole = fuzz(&project, &[".", "--json", "--jobs", "1"]);
    assert_eq!(whole.stdout, fuzz(&project, &[".", "--json", "--jobs", "3"]).stdout);
    let sorted =
        |claims: Vec<Value>| claims.iter().map(Value::to_string).collect::<std::collections::BTreeSet<_>>();
    let parts: Vec<_> = ["1/3", "2/3", "3/3"]
        .iter()
        .flat_map(|shard| claims(&fuzz(&project, &[".", "--json", "--shard", shard])))
        .collect();
    assert_eq!((parts.len(), sorted(parts)), (4, sorted(claims(&whole))));
    assert_eq!(fuzz(&project, &[".", "--shard", "0/3"]).code, 2);
}

#[test]
fn failures_are_saved_once() {
    let project = Project::new(&[("shop.flang", SHOP)]);
    let saved = || {
        fuzz(&project, &["shop.flang", "--json", "--corpus", "corpus"]).json()["saved"]
            .as_array()
            .unwrap()
            .len()
    };
    assert!(saved() > 0);
    assert_eq!(saved(), 0);
}

/// The entries are written out here because every later version must go on reading them.
#[test]
fn a_corpus_of_format_1_is_replayed() {
    // Neither the solver nor the generator can invert a hash.
    let source = "module «Vault»\n\nproposition «sealed»\n  for all word: string\n  claim not ((hash256 (join word with \"bar\")) begins with \"c3ab8ff13720e8ad\")\n";
    let entry =
        |input| format!(r#"{{"format":1,"module":"Vault","of":"sealed","statement":true,"input":{input}}}"#);
    let project = Project::new(&[("vault.flang", source), ("corpus/old.json", &entry(r#"{"renamed":"1"}"#))]);
    let run = || fuzz(&project, &["vault.flang", "--corpus", "corpus"]);
    let stale = run();
    assert!(stale.code == 0 && stale.stderr.contains("corpus/old.json: the input no longer fits"), "{stale}");

    project.write("corpus/found.json", entry(r#"{"word":"\"foo\""}"#));
    let found = run();
    assert!(found.code == 1 && found.stdout.contains("VIOLATED on input word = \"foo\""), "{found}");
    project.write("corpus/future.json", r#"{"format":2}"#);
    assert_eq!(run().code, 2);
    assert!(project.path().join("corpus/old.json").exists());
}

#[test]
fn junit_is_xml_whatever_the_names_are() {
    let project = Project::new(&[("shop.flang", SHOP), ("broken.flang", "function")]);
    assert_eq!(fuzz(&project, &[".", "--junit", "out/report.xml"]).code, 1);
    let text = std::fs::read_to_string(project.path().join("out/report.xml")).unwrap();
    let document = roxmltree::Document::parse(&text).unwrap();
    let cases = document.descendants().filter(|node| node.has_tag_name("testcase"));
    let cases: Vec<_> = cases.map(|case| (case.attribute("name").unwrap(), case.has_children())).collect();
    let expected = [
        ("check", true),
        (r"postcondition «never <negative> & \u0001» of function «Shipping»", true),
        ("postcondition «capped» of function «Shipping»", true),
        ("solver against evaluator", false),
    ];
    assert_eq!(cases, expected);
}

#[test]
fn a_time_limit_ends_a_run_that_has_no_count() {
    let project = Project::new(&[("shop.flang", SHOP)]);
    let output = project.flang(&["fuzz", "shop.flang", "--time", "0.5", "--json"]);
    assert!(output.json()["seed"].is_string() && claims(&output).len() == 2, "{output}");
}

#[test]
fn a_failure_is_printed_while_the_run_goes_on() {
    let project = Project::new(&[("shop.flang", SHOP)]);
    let mut command = isolated(FLANG, project.path());
    let mut child =
        command.args(["fuzz", "shop.flang", "--time", "3000"]).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    let found = lines.find(|line| line.starts_with("found in shop.flang: ")).unwrap();
    let is_running = child.try_wait().unwrap().is_none();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(is_running && found.contains("is violated on input total = "), "{found}");
}
