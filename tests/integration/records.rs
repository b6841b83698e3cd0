//! `check --record` and `recheck`, with cvc5 from its own package as the second solver.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::common::{FLANG, Output, Project, ROOT, isolated};

const RULES: &str = include_str!("../records/format-1/rules.flang");
const SMALL: &str = "module «Small»
total function «Fee»
  accepts days: nat
  returns nat
  ensures «capped» result is at most 30
  if days is at most 30 then days else 30
total function «Bill»
  accepts days: nat
  returns number
  ensures «small» result is at most 35
  ensures «false» result is at most 34
  («Fee» of days) plus 5
";

static CVC5: LazyLock<PathBuf> =
    LazyLock::new(|| crate::common::installed_by_pip("tests/records/requirements.txt", "cvc5"));

fn recheck(directory: &Path, flags: &[&str]) -> Output {
    let mut command = isolated(FLANG, directory);
    Output::of(command.env("PYTHONPATH", &*CVC5).args(["recheck", "record", "--json"]).args(flags))
}

fn recorded(source: &str) -> Project {
    let project = Project::new(&[("rules.flang", source)]);
    let output = project.flang(&["check", "rules.flang", "--proof", "--record", "record"]);
    assert!(output.code < 2 && !output.stderr.contains("--record"), "{output}");
    project
}

fn outcomes(output: &Output) -> Vec<String> {
    let claims = output.json()["claims"].as_array().unwrap().clone();
    claims.iter().map(|claim| claim["outcome"].as_str().unwrap().to_owned()).collect()
}

/// Edits the index as a forger would, with checksums to match.
fn forge(project: &Project, edit: impl FnOnce(&mut Value)) {
    let directory = project.path().join("record");
    let mut index = serde_json::from_slice(&fs::read(directory.join("record.json")).unwrap()).unwrap();
    edit(&mut index);
    fs::write(directory.join("record.json"), index.to_string()).unwrap();
    let line = |line: &str| {
        let path = line.split_once("  ").unwrap().1;
        format!("{}  {path}\n", sha256(fs::read(directory.join(path)).unwrap()))
    };
    let checksums: String =
        fs::read_to_string(directory.join("SHA256SUMS")).unwrap().lines().map(line).collect();
    fs::write(directory.join("SHA256SUMS"), checksums).unwrap();
}

fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn step<'r>(index: &'r mut Value, name: &str) -> &'r mut Value {
    let steps = index["programs"][0]["steps"].as_array_mut().unwrap();
    steps.iter_mut().find(|step| step["proves"].to_string().contains(name)).unwrap()
}

fn assert_refused(output: &Output, reason: &str) {
    assert!(output.code == 2 && output.stdout.is_empty() && output.stderr.contains(reason), "{output}");
}

#[test]
fn cvc5_confirms_every_kind_of_proof() {
    let project = recorded(RULES);
    let index = fs::read_to_string(project.path().join("record/record.json")).unwrap();
    for kind in ["unfolding", "induction", "folds", "descent", "result-fits"] {
        assert!(index.contains(&format!("\"{kind}\"")), "no {kind} in {index}");
    }
    let output = recheck(project.path(), &[]);
    assert_eq!((output.code, outcomes(&output)), (0, vec!["confirmed".to_owned(); 7]), "{output}");
    assert!(output.stdout.contains("it rests on the library"), "{output}");
}

#[test]
fn proofs_about_unbounded_types_and_wildcards_are_confirmed() {
    let project = recorded(
        "uses «Plans»
type «Row» of «A»
  variant «End»
  variant «Cell» contains first: «A», rest: «Row» of «A»
total function «Sum» accepts row: «Row» of (big decimal 2) returns big decimal 2
  if row is variant «End» then 0 else row.first plus («Sum» of row.rest)
total function «Size» accepts row: «Row» of (big decimal 2) returns signed exact integer
  ensures «none is nothing» result is at least 0 and also (result equals 0 implies («Sum» of row) equals 0)
  if row is variant «End» then 0 else («Size» of row.rest) plus 1
total function «End with» accepts amount: decimal 2 returns «Continuation»
  ensures «keeps it» result is variant «Finish» and also result.value equals amount
  variant «Finish» with value equal to amount
",
    );
    let output = recheck(project.path(), &[]);
    assert_eq!((output.code, outcomes(&output)), (0, vec!["confirmed".to_owned(); 2]), "{output}");
}

#[test]
fn a_record_of_the_first_format_still_opens() {
    let output = recheck(&Path::new(ROOT).join("tests/records/format-1"), &[]);
    // The last claim rests on the library, which may have changed since.
    assert_eq!(outcomes(&output)[..6], ["confirmed"; 6], "{output}");
}

#[test]
fn a_record_of_the_second_format_still_opens() {
    let output = recheck(&Path::new(ROOT).join("tests/records/format-2"), &[]);
    assert_eq!((output.code, outcomes(&output)), (0, vec!["confirmed".to_owned()]), "{output}");
}

#[test]
fn a_record_of_the_third_format_still_opens() {
    let output = recheck(&Path::new(ROOT).join("tests/records/format-3"), &[]);
    assert_eq!((output.code, outcomes(&output)), (0, vec!["confirmed".to_owned(); 2]), "{output}");
}

#[test]
fn the_proofs_of_loops_are_confirmed() {
    let project = Project::new(&[("a.bx", include_str!("../../examples/warehouse.bx"))]);
    project.flang(&["check", "a.bx", "--proof", "--record", "record"]);
    let output = recheck(project.path(), &[]);
    assert_eq!((output.code, outcomes(&output)), (0, vec!["confirmed".to_owned(); 5]), "{output}");
}

#[test]
fn a_record_does_not_depend_on_jobs_or_the_cache() {
    let project = recorded(RULES);
    let checksums = || fs::read_to_string(project.path().join("record/SHA256SUMS")).unwrap();
    let first = checksums();
    project.flang(&["check", "rules.flang", "--cache-dir", "cache"]);
    project.flang(&[
        "check",
        "rules.flang",
        "--proof",
        "--record",
        "record",
        "--jobs",
        "1",
        "--cache-dir",
        "cache",
    ]);
    assert_eq!(checksums(), first);
}

#[test]
fn the_three_outcomes_are_kept_apart() {
    let project = recorded(SMALL);
    // It answers the two trial queries, and then always gives its first argument.
    project.write("solver.sh", "if grep -q '(< x x)' \"$2\"; then echo unsat; elif grep -q '(< x 0)' \"$2\"; then echo sat; else eval \"$1\"; fi");
    let answering = |line: &str| {
        recheck(project.path(), &["--timeout", "1", "--solver", &format!("sh solver.sh '{line}'")])
    };
    for (line, code, outcome) in [
        ("echo unsat", 3, "confirmed"),
        ("echo sat", 1, "contradicted"),
        ("echo unknown", 3, "unconfirmed"),
        ("echo error; echo unsat", 3, "unconfirmed"),
        ("echo unsat; exit 1", 3, "unconfirmed"),
        ("exec sleep 60", 3, "unconfirmed"),
    ] {
        let output = answering(line);
        assert_eq!(outcomes(&output), [outcome, outcome, "not-recorded"], "{line}: {output}");
        assert_eq!(output.code, code, "{line}");
    }
    for solver in ["echo unsat #", "no-such-solver"] {
        assert_refused(&recheck(project.path(), &["--solver", solver, "--lang", "en"]), "trial queries");
    }
}

/// The record follows each proof in the whole program, where «Loop» weakens the equation of «First».
#[test]
fn a_proof_that_cannot_be_recorded_is_no_success() {
    let source = "\
object «Loop»
  next: «Loop» -> boolean
total function «First» accepts items: list (big integer) returns big integer
  requires «not empty» not (empty items)
  head items
total function «Pick» accepts items: list (big integer) returns big integer
  requires «not empty» not (empty items)
  ensures «one of them» items contains result
  «First» of items
";
    let project = Project::new(&[("pick.flang", source)]);
    assert_eq!(project.flang(&["check", "pick.flang", "--proof"]).code, 0);
    let output = project.flang(&["check", "pick.flang", "--proof", "--record", "proofs"]);
    assert!(output.code == 3 && output.stderr.contains("could not be recorded"), "{output}");
}

#[test]
fn a_changed_source_or_an_edited_file_is_refused() {
    let refusal = |change: &dyn Fn(&Project), reason| {
        let project = recorded(SMALL);
        change(&project);
        assert_refused(&recheck(project.path(), &["--lang", "en"]), reason);
    };
    let query = |project: &Project| {
        fs::read_dir(project.path().join("record/queries")).unwrap().next().unwrap().unwrap().path()
    };
    refusal(
        &|it| it.write("rules.flang", SMALL.replace("else 30", "else 31")),
        "is not the one that was recorded",
    );
    refusal(&|it| it.write("record/record.json", "{}"), "record.json was edited");
    refusal(&|it| fs::write(query(it), "(assert false)(check-sat)").unwrap(), ".smt2 was edited");
    refusal(&|it| fs::remove_file(query(it)).unwrap(), "cannot be read");
    refusal(&|it| it.write("record/SHA256SUMS", "0  ../rules.flang\n"), "SHA256SUMS was edited");
    refusal(&|it| forge(it, |index| index["record"] = json!(5)), "newer flang");
    let swap_query = |it: &Project| {
        fs::write(query(it), "(assert false)(check-sat)").unwrap();
        forge(it, |_| {});
    };
    refusal(&swap_query, "do not follow from the program");
}

#[test]
fn a_forged_step_confirms_nothing() {
    let as_false =
        |index: &mut Value| step(index, "small")["proves"]["postcondition"]["name"][0] = json!("false");
    let project = recorded(SMALL);
    forge(&project, as_false);
    assert_refused(&recheck(project.path(), &["--lang", "en"]), "do not follow from the program");

    // Another build may derive other queries, so those are asked, and the false claim's has a model.
    forge(&project, |index| index["flang"] = json!("another"));
    assert_eq!(outcomes(&recheck(project.path(), &[])), ["confirmed", "not-recorded", "unconfirmed"]);

    forge(&project, |index| {
        let forged = step(index, "false");
        forged["lemmas"] = json!([forged["proves"]]);
    });
    assert_refused(&recheck(project.path(), &["--lang", "en"]), "rests on itself");

    let project = recorded(SMALL);
    forge(&project, |index| {
        let steps = index["programs"][0]["steps"].as_array_mut().unwrap();
        steps.retain(|step| !step["proves"].to_string().contains("capped"));
    });
    assert_eq!(outcomes(&recheck(project.path(), &[])), ["not-recorded", "unconfirmed", "not-recorded"]);
}

#[test]
fn a_forged_induction_confirms_nothing() {
    let project = recorded(RULES);
    let falsehood = RULES.replace("(«Mirror» of («Mirror» of tree))", "(«Mirror» of tree)");
    project.write("rules.flang", &falsehood);
    forge(&project, |index| {
        index["flang"] = json!("another");
        index["programs"][0]["sources"][0]["sha256"] = json!(sha256(&falsehood));
    });
    assert_eq!(outcomes(&recheck(project.path(), &[]))[..2], ["unconfirmed", "confirmed"]);
}

#[test]
fn a_step_from_another_releases_library_is_unconfirmed() {
    let project = recorded(RULES);
    forge(&project, |index| {
        index["flang"] = json!("another");
        let gone = json!({ "postcondition": { "of": ["Хвост строк", 0], "name": ["since removed", 0] } });
        step(index, "a tail holds nothing new")["lemmas"] = json!([gone]);
    });
    let output = recheck(project.path(), &[]);
    assert_eq!(outcomes(&output)[5..], ["confirmed", "unconfirmed"], "{output}");
}

/// The outcome of the false claim that every flag is true, by an induction with these lemmas.
fn all_flags_by(declarations: &str, functions: Value, lemmas: Value) -> Vec<String> {
    let source =
        |claim| format!("{declarations}proposition «flags»\n  for all a: boolean\n  claim {claim}\n");
    let project = recorded(&source("a or not a"));
    project.write("rules.flang", source("a"));
    forge(&project, |index| {
        index["flang"] = json!("another");
        index["programs"][0]["sources"][0]["sha256"] = json!(sha256(source("a")));
        let forged = step(index, "flags");
        (forged["types"], forged["functions"]) = (json!([["T", 0]]), functions);
        forged["method"] = json!({ "induction": lemmas });
    });
    outcomes(&recheck(project.path(), &[]))
}

/// Its conclusion is the first of `terms`.
fn argued(param: &Value, order: Value, fact: Value, terms: Value) -> Value {
    json!({ "argued": {
        "says": "", "params": [param], "premises": [], "conclusion": 0, "order": { "descending": order },
        "cases": [], "facts": [fact], "terms": terms,
    } })
}

#[test]
fn nothing_follows_from_a_type_with_no_values() {
    let (empty, flag) = (json!(["data", 0, []]), json!("boolean"));
    let terms = json!([[["constant", flag, "false"]], [["input", 0]], [["select", [0, 0], 0], 1]]);
    let absurd = argued(&empty, json!([{ "part": 0 }]), json!({ "hypothesis": [2] }), terms);
    let terms = json!([[["parameter", 0, flag]], [["variable", empty]]]);
    let claim = argued(&flag, json!([]), json!({ "instance": { "lemma": 0, "args": [1] } }), terms);
    assert_eq!(all_flags_by("object «T»\n  next: «T»\n", json!([]), json!([absurd, claim])), ["unconfirmed"]);
}

#[test]
fn nothing_follows_from_a_function_that_is_applied_to_itself() {
    let liar = "object «T»\n  test: «T» -> boolean\n\
        total function «Liar» accepts t: «T» returns boolean\n  let test equals t.test\n  not (test of t)\n";
    let (function, flag) = (json!(["function", 0, []]), json!("boolean"));
    let terms = json!([
        [["parameter", 0, flag]],
        [["closure", function, []]],
        [["construct", [0, 0], ["data", 0, []]], 1],
        [["call", function], 2],
    ]);
    let claim = argued(&flag, json!([]), json!({ "equation": 3 }), terms);
    assert_eq!(all_flags_by(liar, json!([["Liar", 0]]), json!([claim])), ["unconfirmed"]);
}

#[test]
fn recording_replaces_only_an_earlier_record() {
    let project = recorded(RULES);
    project.write("record/notes.txt", "mine");
    project.write("rules.flang", SMALL);
    project.flang(&["check", "rules.flang", "--proof", "--record", "record"]);
    let listed = fs::read_to_string(project.path().join("record/SHA256SUMS")).unwrap().lines().count();
    let files = walkdir::WalkDir::new(project.path().join("record")).into_iter().flatten();
    assert_eq!(files.filter(|file| file.path().is_file()).count(), listed + 2);

    let output = project.flang(&["check", "rules.flang", "--proof", "--record", "."]);
    assert!(output.code == 2 && !project.path().join("record.json").exists(), "{output}");
}

const SOUND: &str = "total function «Half» accepts n: nat returns number
  requires «small» n is at most 10
  ensures «no more» result is at most n
  n divided by 2
";

fn assert_not_accepted(directory: &Path, reason: &str) {
    let output = recheck(directory, &["--lang", "en"]);
    assert!(output.code == 3 && output.stdout.contains(reason), "no «{reason}» in {output}");
}

#[test]
fn confirmed_claims_do_not_make_up_for_a_file_that_did_not_pass() {
    for (rest, reason) in [
        ("total function «Bad» returns number\n  «Half» of 11\n", "FLANG_PRECONDITION_CALL"),
        ("total function «One» returns nat\n  example «e»\n    expected 2\n  1\n", "FLANG_EXAMPLE"),
        ("proposition «p»\n  for all n: «K»\n  claim n equals 0\ncategory «K»\n", "FLANG_UNSUPPORTED"),
    ] {
        let project = Project::new(&[("rules.flang", &format!("{SOUND}{rest}"))]);
        project.flang(&["check", "rules.flang", "--proof", "--record", "record"]);
        assert_not_accepted(project.path(), reason);
        // The first format does not say how the check ended.
        forge(&project, |index| {
            index["record"] = json!(1);
            index.as_object_mut().unwrap().remove("check");
        });
        assert_not_accepted(project.path(), reason);
    }
}

#[test]
fn a_file_that_the_record_lacks_is_named() {
    for target in ["rules", "rules/*.flang", "."] {
        let project = Project::new(&[("rules/half.flang", SOUND)]);
        let record = || project.flang(&["check", target, "--proof", "--record", "record"]);
        record();
        assert_eq!(recheck(project.path(), &[]).code, 0, "{target}");
        project.write("rules/late.flang", "total function «Late» returns nat\n  true\n");
        assert_not_accepted(project.path(), "late.flang");
        record();
        assert_not_accepted(project.path(), "FLANG_TYPE");
    }
}

#[cfg(unix)]
#[test]
fn a_cvc5_on_the_path_that_lacks_our_operators_gives_way_to_the_package() {
    use std::os::unix::fs::PermissionsExt;

    let project = recorded(SOUND);
    let outdated = "#!/bin/sh\nif grep -q '(< x x)' \"$1\"; then echo unsat; elif grep -q '(< x 0)' \"$1\"; then echo sat; else echo '(error)'; fi";
    project.write("bin/cvc5", outdated);
    fs::set_permissions(project.path().join("bin/cvc5"), fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", project.path().join("bin").display(), std::env::var("PATH").unwrap());
    let mut command = isolated(FLANG, project.path());
    let output = Output::of(command.env("PATH", path).env("PYTHONPATH", &*CVC5).args(["recheck", "record"]));
    assert_eq!(output.code, 0, "{output}");
}
