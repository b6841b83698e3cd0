//! Adding a true claim never loses the proof of another.

use std::collections::BTreeSet;

use flang_solver::InProcess;
use flang_verify::testbed::proof_report;
use serde_json::Value;

use crate::generated;

const PROGRAMS: u64 = 120;

/// The names of the proved claims, which are distinct in a generated program.
fn proved(source: &str, solver: &mut InProcess) -> BTreeSet<String> {
    let report = proof_report(source, None, solver).unwrap_or_else(|| panic!("ill typed:\n{source}"));
    let report: Value = serde_json::from_str(&report).unwrap();
    let claims = report["claims"].as_array().into_iter().flatten();
    let proved = claims.filter(|it| it["verdict"] == "proved" || it["verdict"] == "proved-induction");
    proved.map(|claim| claim["name"].as_str().unwrap().to_owned()).collect()
}

/// `source` without the postcondition or the proposition of this `name`, and without a theorem for it.
fn without(source: &str, name: &str) -> String {
    let openings = ["ensures", "proposition", "theorem"].map(|keyword| format!("{keyword} «{name}»"));
    let depth = |line: &str| line.len() - line.trim_start().len();
    let mut dropped = None;
    let is_kept = |line: &&str| {
        dropped = dropped.filter(|opening| depth(line) > *opening);
        if openings.iter().any(|it| line.trim_start().starts_with(it)) {
            dropped = Some(depth(line));
        }
        dropped.is_none()
    };
    source.split_inclusive('\n').filter(is_kept).collect()
}

#[test]
fn a_true_claim_costs_no_other_its_proof() {
    let solver = &mut InProcess::default();
    let mut compared = 0;
    for source in generated(PROGRAMS) {
        let all = proved(&source, solver);
        let has_others = source.matches("  ensures ").count() + source.matches("proposition «").count() > 1;
        for name in all.iter().filter(|_| has_others).take(2) {
            let fewer = proved(&without(&source, name), solver);
            assert!(!fewer.contains(name), "«{name}» was not taken out of\n{source}");
            let lost: Vec<_> = fewer.difference(&all).collect();
            assert!(lost.is_empty(), "«{name}» costs the proofs of {lost:?} in\n{source}");
            compared += 1;
        }
    }
    assert!(compared > 50, "only {compared} claims were taken out");
}
