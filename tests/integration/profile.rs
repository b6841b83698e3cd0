//! `check --profile` and `check --log-queries`.

use serde_json::Value;

use crate::common::Project;

const RULES: &str = r#"module «Profiled»

total function «Unclaimed» accepts n: nat returns nat
  n

total function «Change» accepts paid: nat, price: nat returns number
  ensures «SECRET bound» result is at most paid
  ensures «not negative» result is at least 0
  paid minus price

total function «Twice» accepts items: list string returns list string
  match items
    case empty then []
    case head and tail then add head to (add head to («Twice» of tail))

total function «Size» accepts items: list string returns big integer
  match items
    case empty then 0
    case head and tail then 1 plus («Size» of tail)

proposition «never negative»
  for all items: list string
  claim («Size» of («Twice» of items)) is at least 0
"#;

fn claim<'p>(profile: &'p Value, name: &str) -> &'p Value {
    profile["claims"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()
}

#[test]
fn a_profile_names_the_winning_methods_and_its_rows_add_up() {
    let project = Project::new(&[("a.flang", RULES)]);
    let check = ["check", "a.flang", "--proof", "--json", "--cache-dir", "cache"];
    let profiled = [&check[..], &["--profile"]].concat();
    let mut report = project.flang(&profiled).json();
    let profile = &report.as_object_mut().unwrap().shift_remove("profile").unwrap();
    assert_eq!(report, project.flang(&["check", "a.flang", "--proof", "--json", "--no-cache"]).json());

    let outcome = |profile, name| {
        let row = claim(profile, name);
        (row["settledBy"].as_str().unwrap().to_owned(), row["cached"] == true, row["queries"] != 0)
    };
    assert_eq!(outcome(profile, "SECRET bound"), ("first-pass".to_owned(), false, true));
    assert_eq!(outcome(profile, "never negative"), ("invariants".to_owned(), false, true));
    assert_eq!(claim(profile, "not negative")["settledBy"], "tests");
    let shared = profile["shared"].as_array().unwrap();
    assert!(
        shared.iter().any(|it| it["method"] == "tests" && it["declarations"][0] == "Change"),
        "{profile}"
    );
    for key in ["seconds", "queries", "cost"] {
        let rows = profile["claims"].as_array().unwrap().iter().chain(shared);
        let sum: f64 = rows.map(|row| row[key].as_f64().unwrap()).sum();
        assert!((sum - profile[key].as_f64().unwrap()).abs() < 0.001, "{key}: {profile}");
    }

    let again = &project.flang(&profiled).json()["profile"];
    assert_eq!(outcome(again, "SECRET bound"), ("first-pass".to_owned(), true, false));
    assert_eq!(outcome(again, "never negative"), ("invariants".to_owned(), true, false));
    let text = project.flang(&["check", "a.flang", "--profile", "--cache-dir", "cache"]).stderr;
    assert!(
        text.contains("proposition «never negative» — proved; invariants; induction; from the cache"),
        "{text}"
    );
}

#[test]
fn every_query_is_logged_with_its_claim_and_without_the_users_text() {
    let project = Project::new(&[("a.flang", RULES), ("log/query-999999.smt2", "")]);
    let args = ["check", "a.flang", "--proof", "--json", "--profile", "--log-queries", "log"];
    let profile = &project.flang(&args).json()["profile"];
    let log = project.path().join("log");
    let index = std::fs::read_to_string(log.join("index.jsonl")).unwrap();
    let index: Vec<Value> = index.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(profile["queries"], index.len());
    assert_eq!(std::fs::read_dir(&log).unwrap().count(), index.len() + 1);
    let own: Vec<_> = index.iter().filter(|it| it["name"] == "SECRET bound").collect();
    assert_eq!(claim(profile, "SECRET bound")["queries"], own.len());
    assert_eq!(own.last().unwrap()["answer"], "unsat");
    for line in &index {
        let script = std::fs::read_to_string(log.join(line["query"].as_str().unwrap())).unwrap();
        assert!(script.starts_with(&format!("; answer: {}\n", line["answer"].as_str().unwrap())));
        assert!(script.contains("(check-sat-using ") && !script.contains("SECRET"), "{script}");
    }
}

#[test]
fn a_directory_with_other_files_gets_no_log() {
    let project = Project::new(&[("a.flang", RULES), ("log/query-1.smt2", "mine")]);
    let output = project.flang(&["check", "a.flang", "--log-queries", "log", "--lang", "en"]);
    assert_eq!(output.code, 2, "{output}");
    assert!(output.stderr.contains("holds other files"), "{output}");
    assert_eq!(std::fs::read_to_string(project.path().join("log/query-1.smt2")).unwrap(), "mine");
}

#[test]
fn an_index_that_is_not_of_a_log_is_kept() {
    let project = Project::new(&[("a.flang", RULES), ("log/index.jsonl", "{\"my\":\"data\"}")]);
    assert_eq!(project.flang(&["check", "a.flang", "--log-queries", "log"]).code, 2);
    assert_eq!(std::fs::read_to_string(project.path().join("log/index.jsonl")).unwrap(), "{\"my\":\"data\"}");
}
