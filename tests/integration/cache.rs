//! The cache of verdicts, `--shard` and `--watch`.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use crate::common::{FLANG, Output, Project, ROOT, flang_in, isolated};

const RULES: &str = "module «Rules»
total function «Fee»
  accepts days: nat
  returns nat
  ensures «capped» result is at most 30
  if days is at most 30 then days else 30
total function «Bill»
  accepts days: nat
  returns number
  ensures «small» result is at most 35
  («Fee» of days) plus 5
total function «First»
  accepts items: list number
  returns number
  ensures «positive» result is greater than 0
  example «negative»
    given items equals [-1]
    expected -1
  head items
proposition «any function is constant»
  for all f: function from number to number and x: number
  claim (f of x) equals (f of 0)
total function «Flip»
  accepts on: boolean
  returns boolean
  ensures «differs» result is not equal to on
  not on
";

/// All that is printed, but for the list of what came from the cache.
fn report(project: &Project, flags: &[&str]) -> String {
    let output = project.flang(&[&["check", "rules.flang", "--proof", "--json"], flags].concat());
    let mut report = output.json();
    report["assumed"].as_array_mut().unwrap().retain(|assumed| assumed["from"] != "cache");
    Output { stdout: report.to_string(), ..output }.to_string()
}

fn cached(project: &Project) -> String {
    report(project, &["--cache-dir", "cache"])
}

/// Each entry, and when it was written.
fn entries(directory: &Path) -> BTreeMap<PathBuf, std::time::SystemTime> {
    let files = walkdir::WalkDir::new(directory).min_depth(3).into_iter().flatten();
    files.map(|file| (file.path().to_owned(), file.metadata().unwrap().modified().unwrap())).collect()
}

#[test]
fn positions_and_comments_are_no_part_of_a_key() {
    let project = Project::new(&[("rules.flang", RULES)]);
    assert_eq!(cached(&project), report(&project, &[]));
    let stored = entries(&project.path().join("cache"));
    assert!(stored.len() >= 5, "{stored:?}");

    let (head, flip) = RULES.split_at(RULES.find("total function «Flip»").unwrap());
    project.write("rules.flang", head.replacen('\n', &format!("\n\n// Moved up.\n{flip}"), 1));
    assert_eq!(cached(&project), report(&project, &[]));
    assert_eq!(entries(&project.path().join("cache")), stored);
}

#[test]
fn an_edit_of_a_callee_reaches_its_callers_and_nothing_else() {
    let project = Project::new(&[("rules.flang", &RULES[..RULES.find("total function «First»").unwrap()])]);
    let flip = &RULES[RULES.find("total function «Flip»").unwrap()..];
    let source = fs::read_to_string(project.path().join("rules.flang")).unwrap() + flip;
    project.write("rules.flang", &source);
    assert!(cached(&project).starts_with("exit 0"));
    project.write("rules.flang", source.replace("days else 30", "days else 29"));
    let before = entries(&project.path().join("cache"));
    assert!(cached(&project).starts_with("exit 0"));
    let mut added = entries(&project.path().join("cache"));
    added.retain(|path, _| !before.contains_key(path));
    let is_verdict = |path: &&PathBuf| String::from_utf8_lossy(&fs::read(path).unwrap()).contains("Proved");
    // Both functions are done again, but only the callee's own two queries are new to the solver.
    assert_eq!((added.keys().filter(is_verdict).count(), added.len()), (2, 2 + 2));

    project.write("rules.flang", source.replace("30", "31"));
    assert_eq!(cached(&project), report(&project, &[]));
    assert!(cached(&project).contains("postcondition «small» of function «Bill» is violated"));
}

#[test]
fn a_damaged_or_foreign_entry_is_a_miss() {
    let project = Project::new(&[("rules.flang", RULES)]);
    let expected = cached(&project);
    let paths: Vec<_> = entries(&project.path().join("cache")).into_keys().collect();
    let contents: Vec<_> = paths.iter().map(|path| fs::read(path).unwrap()).collect();
    let damages: [&dyn Fn(usize) -> Vec<u8>; 4] = [
        &|_| Vec::new(),
        &|at| contents[at][..contents[at].len() / 2].to_vec(),
        &|at| contents[(at + 1) % contents.len()].clone(),
        &|at| {
            let (seal, text) = contents[at].split_at(32);
            [seal, str::from_utf8(text).unwrap().replace("\"grid\":0", "\"grid\":7").as_bytes()].concat()
        },
    ];
    for damage in damages {
        paths.iter().enumerate().for_each(|(at, path)| fs::write(path, damage(at)).unwrap());
        assert_eq!(cached(&project), expected);
    }
    project.write("file", "");
    assert_eq!(report(&project, &["--cache-dir", "file"]), expected);
}

#[test]
fn a_time_out_is_not_stored_and_effort_is_part_of_the_key() {
    let project = Project::new(&[("rules.flang", RULES)]);
    let expected = report(&project, &[]);
    for flags in [["--timeout", "0.000001"], ["--effort", "0"]] {
        assert_ne!(report(&project, &[&["--cache-dir", "cache"], &flags[..]].concat()), expected);
    }
    assert_eq!(cached(&project), expected);
}

#[test]
fn concurrent_runs_agree() {
    let project = Project::new(&[("rules.flang", RULES)]);
    let expected = report(&project, &[]);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(cached(&project), expected));
        }
    });
    assert_eq!(cached(&project), expected);
}

#[test]
fn the_cache_is_in_the_users_directory_unless_it_is_off() {
    let project = Project::new(&[("rules.flang", RULES)]);
    let stores = |variables: &[(&str, &str)], flags: &[&str]| {
        let caches = tempfile::tempdir().unwrap();
        let mut command = isolated(FLANG, project.path());
        command.env("XDG_CACHE_HOME", caches.path()).envs(variables.iter().copied());
        Output::of(command.args(["check", "rules.flang", "--claim", "capped"]).args(flags));
        !entries(&caches.path().join("flang-verify")).is_empty()
    };
    assert!(stores(&[], &[]));
    assert!(!stores(&[], &["--no-cache"]));
    assert!(!stores(&[("FLANG_NO_CACHE", "1")], &[]));
    assert!(!stores(&[("FLANG_CACHE_DIR", "elsewhere")], &[]));
    assert!(!entries(&project.path().join("elsewhere")).is_empty());
}

#[test]
fn shards_together_report_what_one_run_does() {
    let project = Project::new(&[("rules.flang", RULES)]);
    let rules = project.path().join("rules.flang");
    let run = |flags: &[&str]| {
        let files = ["check", rules.to_str().unwrap(), "examples/waiting-list.flang", "--proof", "--json"];
        let output = flang_in(ROOT, &[&files, flags].concat());
        let reports =
            output.stdout.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        let findings = |report: serde_json::Value| {
            ["claims", "faults"].map(|key| report[key].as_array().unwrap().clone())
        };
        (output.code, reports.flat_map(findings).flatten().map(|it| it.to_string()).collect::<Vec<_>>())
    };
    let (code, mut whole) = run(&[]);
    let shards = ["1/3", "2/3", "3/3"].map(|shard| run(&["--shard", shard]));
    assert!(shards.iter().all(|(_, part)| !part.is_empty()));
    assert!(code == 1 && shards.iter().any(|(code, _)| *code == 1));
    let mut joined: Vec<_> = shards.into_iter().flat_map(|(_, part)| part).collect();
    joined.sort();
    whole.sort();
    assert_eq!(joined, whole);

    let empty = project.flang(&["check", "rules.flang", "--proof", "--strict", "--shard", "1/100"]);
    assert!(empty.code == 0 && empty.stderr.contains("(shard 1/100)"), "{empty}");
    for bad in ["0/2", "3/2", "1", "1/0", "a/b"] {
        assert_eq!(project.flang(&["check", "rules.flang", "--shard", bad]).code, 2);
    }
}

#[test]
fn watching_follows_imports_and_new_files() {
    let limit = |value| format!("module «Limit»\ntotal function «Limit» returns nat\n  {value}\n");
    let main = "module «Main»\nuses «Limit» from \"../limit.flang\"\nproposition «low»\n  for all b: boolean\n  claim «Limit» is at most 5\n";
    let project = Project::new(&[("src/main.flang", main), ("limit.flang", &limit(5))]);
    let mut command = isolated(FLANG, project.path());
    command.args(["check", "src", "--proof", "--watch", "--lang", "en"]).stdout(Stdio::null());
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut rounds = BufReader::new(child.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap)
        .filter(|it| it.contains("waiting"));
    // A rename, so that no round sees half a file.
    let mut after = |name: &str, text: &str| {
        project.write("draft", text);
        fs::rename(project.path().join("draft"), project.path().join(name)).unwrap();
        rounds.next().unwrap()
    };
    let seen = [
        after("unrelated", ""),
        after("limit.flang", &limit(6)),
        after("limit.flang", &limit(4)),
        after("src/new.flang", "nonsense"),
    ];
    child.kill().unwrap();
    child.wait().unwrap();
    for (line, code) in seen.iter().zip([0, 1, 0, 1]) {
        assert!(line.contains(&format!("exit code {code};")), "{seen:?}");
    }
}
