//! Each program in `tests/programs` says what must be found in it, in comments on the lines concerned:
//!
//! - `//= proved`, `//= violated`, `//= conditional` or `//= open` on a claim;
//! - `//= unproved` on a claim that is false or empty, where only a proof would be wrong;
//! - `ordinary`, `special` or `special-only` after `violated`, where the class matters;
//! - `//= FLANG_CODE` on a line that must get this diagnostic;
//! - `//= impossible`, `//= reachable` or `//= unknown` on a line with a place that can fail;
//! - `//= endless` on a function that is not marked `total` and must not be shown to end.
//!
//! Every claim and diagnostic must be marked, and every counterexample must replay in a shell.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use crate::common::{Output, ROOT, flang_in, isolated};

type Marks = BTreeSet<(u64, String)>;

fn marks(source: &str) -> Marks {
    let marked = source.lines().zip(1..).filter_map(|(text, line)| Some((line, text.split_once("//= ")?.1)));
    marked.flat_map(|(line, words)| words.split(' ').map(move |word| (line, word.to_owned()))).collect()
}

fn findings(report: &Value, expected: &Marks) -> Marks {
    let items = |key: &str| report[key].as_array().into_iter().flatten();
    let mark = |item: &Value, word: &str| (item["line"].as_u64().unwrap(), word.to_owned());
    let claims = items("claims").map(|claim| match claim["verdict"].as_str().unwrap() {
        "proved" | "proved-induction" => mark(claim, "proved"),
        _ if expected.contains(&mark(claim, "unproved")) => mark(claim, "unproved"),
        "proved-conditional" => mark(claim, "conditional"),
        "violated" => mark(claim, "violated"),
        _ => mark(claim, "open"),
    });
    let is_of_a_claim = |code: &str| ["FLANG_PROPERTY", "FLANG_BOUND_ON_NAN"].contains(&code);
    let diagnostics =
        items("diagnostics").map(|diagnostic| mark(diagnostic, diagnostic["code"].as_str().unwrap()));
    let diagnostics = diagnostics.filter(|mark| !is_of_a_claim(&mark.1) || expected.contains(mark));
    let faults = items("faults").map(|fault| mark(fault, fault["status"].as_str().unwrap()));
    let classes = items("claims").filter_map(|claim| Some(mark(claim, claim["class"].as_str()?)));
    let endless = items("nonterminating").map(|function| mark(function, "endless"));
    let optional = faults.chain(classes).chain(endless).filter(|mark| expected.contains(mark));
    claims.chain(diagnostics).chain(optional).collect()
}

fn file_of(name: &str) -> String {
    format!("{name}.{}", if name.starts_with("burxt") { "bx" } else { "flang" })
}

fn verify(name: &str) {
    let (directory, file) = (Path::new(ROOT).join("tests/programs"), file_of(name));
    let expected = marks(&std::fs::read_to_string(directory.join(&file)).unwrap());
    let output = flang_in(&directory, &["check", &file, "--proof", "--json"]);
    let report = output.json();
    let found = findings(&report, &expected);
    let (missing, unexpected): (Vec<_>, Vec<_>) =
        (expected.difference(&found).collect(), found.difference(&expected).collect());
    assert!(
        missing.is_empty() && unexpected.is_empty(),
        "{file}: missing {missing:?}, unexpected {unexpected:?}\n{}",
        output.stderr
    );

    for claim in report["claims"].as_array().unwrap().iter().filter(|claim| claim["verdict"] == "violated") {
        let others = claim["otherCounterexamples"].as_array().into_iter().flatten();
        for counterexample in others.chain([&claim["counterexample"]]) {
            let command = counterexample["replay"].as_str().unwrap();
            let replay = Output::of(isolated("bash", &directory).args(["-c", command]));
            assert_eq!(replay.code, 1, "{command}\n{replay}");
        }
    }
}

macro_rules! programs {
    ($($name:ident)*) => {
        $(#[test]
        fn $name() {
            verify(stringify!($name));
        })*

        #[test]
        fn every_program_is_listed() {
            let entries = std::fs::read_dir(Path::new(ROOT).join("tests/programs")).unwrap();
            let on_disk: BTreeSet<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
            assert_eq!(on_disk, BTreeSet::from([$(file_of(stringify!($name))),*]));
        }
    };
}

programs!(
    calendar guidance masks shares tallies
    big_decimals burxt burxt_loops burxt_sharing call_sites classes collections conversions counting data decimals deep doubles endless
    exact_and_words faults fields_of_nothing folds function_types functions guarded_fields hints invariants
    items_and_remainders lists literals_and_any loops machines measures monads negative_occurrences optional_fields pieces plan_steps plans policies positions rates
    recursion rounding searches sharing signed_integers sorting sorts special_numbers steering strings tables trees type_arguments vacuity
    witnesses
);
