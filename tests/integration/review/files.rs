//! Directories, git revisions and baselines.

use std::os::unix::fs::symlink;

use super::{CHANGE, edited, expect};
use crate::common::{Output, Project, isolated};

const LIMITS: &str = "module «Limits»\n\ntotal function «Most»\n  returns nat\n  10\n";
const ORDER: &str = "\
module «Order»
  uses «Limits»

total function «Take»
  accepts count: nat
  returns nat
  requires «few» count is at most «Most»
  count
";

#[test]
fn directories_and_revisions_are_read_with_their_own_imports() {
    let raised = edited(LIMITS, &[("10", "11")]);
    let expected =
        [("WEAKENED", "change.flang: Change", "is gone"), ("WEAKENED", "order.flang: Take", "count = 11")];
    let files = [
        ("a/limits.flang", LIMITS),
        ("a/order.flang", ORDER),
        ("a/change.flang", CHANGE),
        ("b/limits.flang", &raised),
        ("b/order.flang", ORDER),
    ];
    let project = Project::new(&files);
    expect(&project.flang(&["review", "a", "b"]), 1, &expected);

    let inside = project.path().join("a");
    for command in ["init -q", "add .", "-c user.name=t -c user.email=t@example.org commit -qm first"] {
        assert!(isolated("git", &inside).args(command.split(' ')).status().unwrap().success());
    }
    let review = |args: &[&str]| crate::common::flang_in(&inside, &[&["review", "--git"], args].concat());
    expect(&review(&["HEAD"]), 0, &[]);
    project.write("a/limits.flang", &raised);
    std::fs::remove_file(inside.join("change.flang")).unwrap();
    expect(&review(&["HEAD"]), 1, &expected);
    expect(&review(&["HEAD", "order.flang"]), 1, &[("WEAKENED", "Take", "count = 11")]);
    assert_eq!(review(&["no-such-revision"]).code, 2);
}

const SEATS: &str = "\
total function «Book» accepts seats: nat returns nat
  requires «a small party» seats is at most 6
  seats
";

/// Runs each git command in `directory` of the project.
#[track_caller]
fn git(project: &Project, directory: &str, commands: &[&str]) {
    for command in commands {
        let settings = "-c user.name=t -c user.email=t@example.org -c protocol.file.allow=always";
        let output = Output::of(
            isolated("git", &project.path().join(directory))
                .args(settings.split(' '))
                .args(command.split(' ')),
        );
        assert_eq!(output.code, 0, "git {command}: {output}");
    }
}

const FIRST_COMMIT: [&str; 3] = ["init -q -b main", "add .", "commit -qm first"];

fn repository(files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    git(&project, ".", &FIRST_COMMIT);
    project
}

fn since_head(project: &Project, paths: &[&str]) -> Output {
    project.flang(&[&["review", "--git", "HEAD"], paths].concat())
}

fn loosened() -> String {
    edited(SEATS, &[("6", "7")])
}

#[track_caller]
fn expect_refusal(output: &Output, words: &str) {
    assert!(output.code == 2 && output.stdout.is_empty() && output.stderr.contains(words), "{output}");
}

#[test]
fn a_moved_file_is_compared_with_what_it_was() {
    let project = repository(&[("hall/seats.flang", SEATS), ("stage/change.flang", CHANGE)]);
    std::fs::rename(project.path().join("hall/seats.flang"), project.path().join("stage/booking.flang"))
        .unwrap();
    for path in [".", "hall", "stage", "stage/booking.flang"] {
        expect(&since_head(&project, &[path]), 0, &[]);
    }
    assert_eq!(since_head(&project, &["--semver", "--json"]).json()["bump"], "major");
    project.write("stage/booking.flang", loosened());
    expect(&since_head(&project, &[]), 1, &[("WEAKENED", "stage/booking.flang: Book", "seats = 7")]);
    expect(&since_head(&project, &["hall"]), 1, &[("WEAKENED", "hall/seats.flang: Book", "seats = 7")]);
    expect(&since_head(&project, &["stage/booking.flang"]), 1, &[("WEAKENED", "Book", "seats = 7")]);

    let copies = Project::new(&[("a/seats.flang", SEATS), ("b/booking.flang", SEATS)]);
    expect(&copies.flang(&["review", "a", "b"]), 0, &[]);
}

#[test]
fn links_are_followed_as_each_side_has_them() {
    let project = Project::new(&[
        ("strict/seats.flang", SEATS),
        ("lax/seats.flang", &loosened()),
        ("app/change.flang", CHANGE),
    ]);
    let link = |target: &str, name: &str| {
        _ = std::fs::remove_file(project.path().join(name));
        symlink(target, project.path().join(name)).unwrap();
    };
    link("../strict", "app/rules");
    link("../strict/seats.flang", "app/one.flang");
    link("..", "app/loop");
    git(&project, ".", &FIRST_COMMIT);
    expect(&since_head(&project, &[]), 0, &[]);
    link("../lax", "app/rules");
    expect(
        &since_head(&project, &["app/rules"]),
        1,
        &[("WEAKENED", "app/rules/seats.flang: Book", "seats = 7")],
    );
    link("../strict", "app/rules");
    project.write("strict/seats.flang", loosened());
    expect(&since_head(&project, &["app/one.flang"]), 1, &[("WEAKENED", "Book", "seats = 7")]);
    link("strict", "fresh");
    expect(&since_head(&project, &["fresh"]), 1, &[("WEAKENED", "fresh/seats.flang: Book", "seats = 7")]);

    let elsewhere = Project::new(&[("seats.flang", SEATS)]);
    link(elsewhere.path().to_str().unwrap(), "abroad");
    expect_refusal(&since_head(&project, &["--lang", "en"]), "abroad: it leads outside the repository");
}

#[test]
fn a_submodule_is_read_at_its_old_commit_or_refused() {
    let library = repository(&[("seats.flang", SEATS)]);
    let project = repository(&[("change.flang", CHANGE)]);
    git(
        &project,
        ".",
        &[&format!("submodule add -q {} vendor", library.path().display()), "commit -qm second"],
    );
    expect(&since_head(&project, &[]), 0, &[]);
    project.write("vendor/seats.flang", loosened());
    git(&project, "vendor", &["commit -qam looser"]);
    for path in [".", "vendor"] {
        expect(&since_head(&project, &[path]), 1, &[("WEAKENED", "vendor/seats.flang: Book", "seats = 7")]);
    }
    git(&project, ".", &["add vendor", "submodule deinit -q -f vendor"]);
    expect_refusal(&since_head(&project, &["--lang", "en"]), "vendor: git does not have the files");
    expect(&since_head(&project, &["change.flang"]), 0, &[]);
}

#[test]
fn an_import_outside_the_named_path_is_reviewed_once() {
    let importer = |name| {
        format!(
            "uses «Seats» from \"../lib/seats.flang\"\ntotal function «{name}» returns nat\n  «Book» of 2\n"
        )
    };
    let library = |text: &str| format!("module «Seats»\n{text}");
    let files =
        [("lib/seats.flang", library(SEATS)), ("app/a.flang", importer("A")), ("app/b.flang", importer("B"))];
    let project = repository(&files.each_ref().map(|(name, text)| (*name, text.as_str())));
    project.write("lib/seats.flang", library(&loosened()));
    expect(&since_head(&project, &["app"]), 1, &[("WEAKENED", "app/a.flang: Book", "seats = 7")]);
    expect(&since_head(&project, &[]), 1, &[("WEAKENED", "lib/seats.flang: Book", "seats = 7")]);

    project.write("lib/seats.flang", library(SEATS));
    project.write("lib/lax.flang", library(&loosened()));
    project.write("app/b.flang", edited(&importer("B"), &[("seats.flang", "lax.flang")]));
    expect(
        &since_head(&project, &[]),
        1,
        &[("WEAKENED", "app/b.flang: Book", "seats = 7"), ("ADDED", "lib/lax.flang: Book", "")],
    );
}

#[test]
fn a_branch_is_compared_with_its_merge_base_and_without_ignored_files() {
    let project = repository(&[("seats.flang", SEATS), (".gitignore", "build/\n")]);
    project.write("seats.flang", edited(SEATS, &[("6", "4")]));
    git(&project, ".", &["branch work", "commit -qam tighter", "checkout -q work"]);
    project.write("build/broken.flang", "total function");
    expect(&project.flang(&["review", "--git", "main"]), 0, &[]);
    git(&project, ".", &["checkout -q --orphan unrelated", "commit -qm root"]);
    expect_refusal(&project.flang(&["review", "--git", "main", "--lang", "en"]), "no merge base");
}

fn baseline(entries: &[(&str, &str)]) -> String {
    let line = |(file, kind): &(&str, &str)| {
        format!(
            "{}\n",
            serde_json::json!({ "file": file, "of": "Change", "name": "not negative", "kind": kind })
        )
    };
    format!("{{\"baseline\":1}}\n{}", entries.iter().map(line).collect::<String>())
}

#[test]
fn an_entry_added_to_the_baseline_is_weakened() {
    let added =
        [("WEAKENED", "flang.baseline", "new entry: violated claim «not negative» of function «Change»")];
    let removed = [("STRICTER", "flang.baseline", "entry removed")];
    let listed = baseline(&[("change.flang", "violated")]);
    let copies = Project::new(&[
        ("a/change.flang", CHANGE),
        ("b/change.flang", CHANGE),
        ("b/flang.baseline", &listed),
    ]);
    expect(&copies.flang(&["review", "a", "b"]), 1, &added);
    expect(&copies.flang(&["review", "a/change.flang", "b/change.flang"]), 1, &added);
    expect(&copies.flang(&["review", "b", "a"]), 0, &removed);
    copies.write("a/flang.baseline", baseline(&[("change.flang", "open")]));
    expect(&copies.flang(&["review", "a", "b"]), 1, &[added[0], removed[0]]);
    expect(&copies.flang(&["review", "b", "a"]), 0, &removed);

    let project = repository(&[("till/change.flang", CHANGE), ("hall/seats.flang", SEATS)]);
    project.write("flang.baseline", baseline(&[("till/change.flang", "violated")]));
    expect(&since_head(&project, &["till"]), 1, &added);
    expect(&since_head(&project, &["hall"]), 0, &[]);
    git(&project, ".", &["add .", "commit -qm accepted", "mv till desk"]);
    project.write("flang.baseline", baseline(&[("desk/change.flang", "violated")]));
    expect(&since_head(&project, &[]), 0, &[]);
    project.write("flang.baseline", "accept everything");
    expect_refusal(&since_head(&project, &[]), "flang.baseline");
}
