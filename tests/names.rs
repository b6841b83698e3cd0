//! Declarations that share a name: each use means the right one, and each counterexample replays.

#![allow(clippy::disallowed_methods, clippy::unwrap_used)]

mod common;

use std::collections::BTreeSet;

use common::{Output, Project, isolated};

fn verdicts(root: &str, import: &str) -> Vec<String> {
    let project = Project::new(&[("root.flang", root), ("import.flang", import)]);
    let report = project.flang(&["check", "root.flang", "--proof", "--json"]).json();
    report["claims"]
        .as_array()
        .unwrap()
        .iter()
        .map(|claim| claim["verdict"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn an_importer_cannot_change_what_its_import_means() {
    // What «Gap» rests on, and a namesake that would make it 0.
    let cases = [
        (
            "uses «Numbers»\n",
            "«Абсолютное значение» of 1",
            "total function «Абсолютное значение» accepts n: number returns number\n  0\n",
        ),
        (
            "type «Plan»\n  variant «Free»\n  variant «Paid»\n",
            "if «Paid» is variant «Free» then 0 else 1",
            "total function «Paid» returns «Plan»\n  variant «Free»\n",
        ),
    ];
    for (declarations, body, namesake) in cases {
        let import = format!("module «M»\n{declarations}total function «Gap» returns number\n  {body}\n");
        let root = format!("uses «M»\n{namesake}proposition «p»\n  for all n: nat\n  claim «Gap» equals 0\n");
        assert_eq!(verdicts(&root, &import), ["violated"], "{namesake}");
    }
}

#[test]
fn an_importers_type_does_not_replace_a_built_in_one() {
    let import = "module «M»\nproposition «p»\n  for all n: целое\n  claim n is at least 0\n";
    let project =
        Project::new(&[("root.flang", "uses «M»\ntype «целое» is nat\n"), ("import.flang", import)]);
    let output = project.flang(&["check", "root.flang", "--proof"]);
    assert!(output.stderr.contains("is violated on input n = -1"), "{output}");
}

#[test]
fn an_unjudged_name_does_not_fall_to_a_namesake_of_another_kind() {
    let cases = [
        "type «weight» is точное целое со знаком\ntotal function weight returns number\n  1\n\
         proposition «p»\n  for all w: «weight»\n  claim w is at least 0\n",
        "type «Plan»\n  variant «Free»\n  variant «Paid»\n\
         total function «Free» returns «Plan»\n  in monad «M»\n    variant «Paid»\n\
         proposition «p»\n  for all n: nat\n  claim «Free» is variant «Free»\n",
    ];
    for root in cases {
        let output = Project::new(&[("root.flang", root)]).flang(&["check", "root.flang", "--proof"]);
        assert!(output.stderr.contains("«p» is not judged"), "{output}");
    }
    let beside_a_plan = "план «Б»\nтотальная функция «Б» принимает н: нат возвращает нат\n  н\n\
                         утверждение «у»\n  для всех н: нат\n  утверждаем («Б» от н) равно н\n";
    assert_eq!(verdicts(beside_a_plan, ""), ["proved"]);
}

#[test]
fn counterexamples_to_namesakes_replay() {
    let function = |param: &str, promise: &str| {
        format!("total function «F» accepts {param}: nat returns nat\n  ensures «p» {promise}\n  {param}\n")
    };
    let import = format!(
        "module «M»\nexports «G»\n{}total function «G» returns nat\n  «F» of 1\n",
        function("n", "result equals 0")
    );
    let cases = [
        (format!("uses «M»\n{}", function("n", "result equals n")), 1),
        (function("Result", "result equals 0"), 1),
        (
            "proposition «p»\n  for all n: nat\n  claim n equals 0\n\
             proposition «p»\n  for all s: string\n  claim s equals \"\"\n"
                .to_owned(),
            2,
        ),
    ];
    for (root, count) in cases {
        let project = Project::new(&[("root.flang", &root), ("import.flang", &import)]);
        let printed = project.flang(&["check", "root.flang", "--proof"]).to_string();
        let commands: BTreeSet<_> =
            printed.split('`').filter(|part| part.starts_with("flang replay")).collect();
        assert_eq!(commands.len(), count, "{printed}");
        for command in commands {
            assert_eq!(
                Output::of(isolated("bash", project.path()).args(["-c", command])).code,
                1,
                "{command}"
            );
        }
    }
}
