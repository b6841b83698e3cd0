//! Declarations that share a name: each use means the right one, and each counterexample replays.

use std::collections::BTreeSet;

use crate::common::{Output, Project, isolated};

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
    let import = "module «M»\ntotal function «F» accepts n: целое returns number\n  ensures «p» result is at least 0\n  n\n";
    let root = "uses «M»\ntype «целое» is nat\ntotal function «G» returns number\n  «F» of 1\n";
    let project = Project::new(&[("root.flang", root), ("import.flang", import)]);
    let output = project.flang(&["check", "root.flang", "--proof"]);
    assert!(output.stderr.contains("is violated on input n = -1"), "{output}");
}

#[test]
fn an_unjudged_name_does_not_fall_to_a_namesake_of_another_kind() {
    let cases = [
        "category «K»\ntype «weight» is «K»\ntotal function weight returns number\n  1\n\
         proposition «p»\n  for all w: «weight»\n  claim w is at least 0\n",
        "type «Plan»\n  variant «Free»\n  variant «Paid»\n\
         total function «Free» returns «Plan»\n  «K»\ncategory «K»\n\
         proposition «p»\n  for all n: nat\n  claim «Free» is variant «Free»\n",
    ];
    for root in cases {
        let output = Project::new(&[("root.flang", root)]).flang(&["check", "root.flang", "--proof"]);
        assert!(output.stderr.contains("«p» is not judged"), "{output}");
    }
    let beside_a_process = "процесс «Б»\nтотальная функция «Б» принимает н: нат возвращает нат\n  н\n\
                         утверждение «у»\n  для всех н: нат\n  утверждаем («Б» от н) равно н\n";
    assert_eq!(verdicts(beside_a_process, ""), ["proved"]);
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
        (format!("uses «M»\n{}total function «H» returns nat\n  «G»\n", function("n", "result equals n")), 1),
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

fn constant(name: &str, value: u32) -> String {
    format!("total function «{name}» returns nat\n  {value}\n")
}

fn run(project: &Project, file: &str, function: &str) -> Output {
    project.flang(&["run", file, "--function", function, "--trust"])
}

#[test]
fn a_module_means_under_an_importer_what_it_means_alone() {
    let rival = format!("module «Rival»\n{}{}", constant("Other", 0), constant("Абсолютное значение", 0));
    let colour = |module: &str, ty: &str, value: u32| {
        format!(
            "module «{module}»\ntype «{ty}»\n  variant «Red» contains «{module}»: nat\n{}",
            constant(ty, value)
        )
    };
    // The module, whose «Value» is 7, and what its importer has besides.
    let cases = [
        ("uses «Numbers»\nuses «Rival» only «Other»\ntotal function «Value» returns number\n  «Абсолютное значение» of 7\n".to_owned(),
            "uses «Rival»\n".to_owned()),
        ("uses «Left»\nuses «Right»\ntotal function «Value» returns nat\n  let red equals variant «Red» with «Left» equal to 1\n  7\n".to_owned(),
            "uses «Right»\n".to_owned()),
        (format!("exports «Value»\nuses «Borrower»\n{}total function «Value» returns nat\n  «Borrowed»\n", constant("Rate", 7)),
            constant("Rate", 0)),
        ("uses «Numbers»\ntotal function «Value» returns number\n  «Абсолютное значение» of 7\n".to_owned(),
            "total function «Абсолютное значение» returns «K»\n  0\ncategory «K»\n".to_owned()),
        ("object «Box»\n  size: nat\ntotal function «Value» returns number\n  fold [] starting with 7 as sum and box → sum plus box.size\n".to_owned(),
            "object «Crate»\n  size: string\n".to_owned()),
    ];
    for (module, beside) in cases {
        let root = match beside.starts_with("uses") {
            true => format!("{beside}uses «M»\n"),
            false => format!("uses «M»\n{beside}"),
        };
        let project = Project::new(&[
            ("root.flang", &root),
            ("m.flang", &format!("module «M»\n{module}")),
            ("rival.flang", &rival),
            ("left.flang", &colour("Left", "Paint", 1)),
            ("right.flang", &colour("Right", "Light", 2)),
            ("borrower.flang", "module «Borrower»\ntotal function «Borrowed» returns nat\n  «Rate»\n"),
        ]);
        for file in ["m.flang", "root.flang"] {
            let output = run(&project, file, "Value");
            assert_eq!(output.stdout, "7\n", "{file} with {module}: {output}");
        }
    }
}

#[test]
fn an_importer_cannot_show_its_import_what_only_left_out() {
    let project = Project::new(&[
        ("base.flang", &format!("module «Base»\n{}{}", constant("Taken", 1), constant("Left", 2))),
        ("m.flang", "module «M»\nuses «Base» only «Taken»\ntotal function «Value» returns nat\n  «Left»\n"),
        ("root.flang", "uses «M»\nuses «Base»\n"),
    ]);
    let output = project.flang(&["check", "root.flang"]);
    assert!(output.code == 1 && output.stderr.contains("is not visible here"), "{output}");
}

#[cfg(unix)]
#[test]
fn a_link_to_a_module_does_not_change_the_imports_of_the_original() {
    let project = Project::new(&[
        (
            "real/m.flang",
            "module «M»\nuses «Rate» from \"rate.flang\"\ntotal function «Get» returns nat\n  «Rate»\n",
        ),
        ("real/rate.flang", &format!("module «Rate»\n{}", constant("Rate", 7))),
        ("real/user.flang", "module «User»\nuses «M»\ntotal function «Value» returns nat\n  «Get»\n"),
        ("rate.flang", &format!("module «Rate»\n{}", constant("Rate", 0))),
        ("root.flang", "uses «M» from \"link.flang\"\nuses «User» from \"real/user.flang\"\n"),
    ]);
    std::os::unix::fs::symlink("real/m.flang", project.path().join("link.flang")).unwrap();
    let output = run(&project, "root.flang", "Value");
    assert!(output.code == 1 && output.stderr.contains("FLANG_DUPLICATE_NAME"), "{output}");
}

const KEEPER: &str = "module «Keeper»
exports «Held»
type «Secret»
  variant «Open»
total function «Allow» accepts n: nat returns boolean
  ensures «sure» result
  true
total function «Held» returns nat -> boolean
  function «Allow»
";

#[test]
fn a_name_from_outside_never_falls_to_a_hidden_function() {
    let apply = "total function «Apply» accepts test: nat -> boolean returns boolean\n  test of 1\n";
    let unjudged = "total function «Allow» accepts n: «K» returns boolean\n  ensures «sure» result\n  false\ncategory «K»\n";
    let judged = "total function «Allow» accepts n: nat returns boolean\n  false\n";
    for own in ["", unjudged, judged] {
        let root = format!("uses «Keeper»\n{apply}{own}");
        let project =
            Project::new(&[("root.flang", &root), ("keeper.flang", KEEPER), ("n.json", r#"{"n": 1}"#)]);
        let call = |function, args| {
            project.flang(&["run", "root.flang", "--trust", "--function", function, "--args", args])
        };
        for output in [call("Allow", r#"{"n": 1}"#), call("Apply", r#"{"test": {"variant": "Allow"}}"#)] {
            assert_ne!(output.stdout, "true\n", "{own}");
        }
        let facts = project.flang(&[
            "facts",
            "root.flang",
            "--facts",
            "n.json",
            "--claims",
            r#"["«Allow» of n equals true"]"#,
        ]);
        assert_eq!(facts.code, 1, "{facts}");
        let replay = project.flang(&[
            "replay",
            "root.flang",
            "--claim",
            "sure",
            "--of",
            "Allow",
            "--input",
            r#"{"n": 1}"#,
        ]);
        assert_eq!(replay.code, if own.is_empty() { 0 } else { 2 }, "{replay}");
    }
}

#[test]
fn a_name_from_outside_means_what_it_does_in_the_root() {
    let project = Project::new(&[
        ("keeper.flang", KEEPER),
        ("own.flang", &format!("module «Own»\n{}", constant("Абсолютное значение", 7))),
        (
            "root.flang",
            "uses «Numbers»\nuses «Own»\nuses «Keeper»\ntotal function «Same» of «T» accepts x: «T» returns «T»\n  x\n",
        ),
    ]);
    assert_eq!(run(&project, "root.flang", "Абсолютное значение").stdout, "7\n");
    let output = project.flang(&[
        "run",
        "root.flang",
        "--function",
        "Same",
        "--args",
        r#"{"x": {"variant": "Open"}}"#,
    ]);
    assert!(output.code == 1 && output.stdout.is_empty(), "{output}");
}
