//! The standard library: that it is proved, how it links, and what earns its trust.

mod english;
mod names;
mod reference;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::common::{Output, Project, ROOT, flang_in};

/// Each file, its module, and that module's Russian name.
const MODULES: [(&str, &str, &str); 17] = [
    ("lists", "Lists", "Списки"),
    ("higher-order", "Higher order", "Высший порядок"),
    ("aggregates", "Aggregates", "Итоги"),
    ("maps", "Maps", "Отображения"),
    ("generic-sets", "Sets", "Множества"),
    ("strings", "Strings", "Строки"),
    ("strlists", "String lists", "Списки строк"),
    ("sets", "String sets", "Множество строк"),
    ("dictionary", "Dictionary", "Словарь"),
    ("numbers", "Numbers", "Числа"),
    ("money", "Money", "Деньги"),
    ("bounds", "Bounds", "Границы"),
    ("datetime", "Date and time", "Дата и время"),
    ("optional", "Optional", "Опциональное значение"),
    ("result", "Result", "Результат"),
    ("logic", "Logic", "Логика"),
    ("plans", "Plans", "Планы"),
];

fn source(file: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(format!("stdlib/{file}.flang"))).unwrap()
}

fn check(files: &[(&str, &str)]) -> Output {
    Project::new(files).flang(&["check", files[0].0, "--proof", "--json"])
}

/// Importers rely on these claims without proving them, and on there being no faults but those in the
/// baseline. This test is what makes that sound.
#[test]
fn every_claim_is_proved() {
    let scratch = Project::new(&[]);
    let record = scratch.path().join("record");
    let args = ["check", "stdlib", "--proof", "--json", "--no-cache", "--record", record.to_str().unwrap()];
    let output = flang_in(ROOT, &args);
    assert_eq!(output.code, 0, "{}", output.stderr);
    // An importer assumes each claim of all values, and not only of those that fit in memory.
    assert!(!fs::read_to_string(record.join("record.json")).unwrap().contains("\"bounded\""));
    let reports: Vec<Value> = output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let modules: BTreeSet<_> = reports.iter().map(|report| report["module"].as_str().unwrap()).collect();
    assert_eq!(modules, MODULES.iter().map(|(_, name, _)| *name).collect());
    for report in &reports {
        assert_eq!(
            (&report["baseline"]["stale"], &report["nonterminating"]),
            (&Value::Array(Vec::new()), &Value::Null)
        );
        // The vocabulary of plans has only types.
        let [claims, functions] = ["claims", "functions"].map(|key| report[key].as_array().unwrap());
        assert_eq!(claims.is_empty(), functions.is_empty(), "{}", report["file"]);
    }
    let claims: Vec<_> = reports.iter().flat_map(|report| report["claims"].as_array().unwrap()).collect();
    assert!(claims.len() >= 300, "{}", claims.len());
    for claim in claims {
        assert!(["proved", "proved-induction"].contains(&claim["verdict"].as_str().unwrap()), "{claim}");
    }
}

#[test]
fn every_function_has_an_example_and_every_exported_one_a_promise() {
    for (file, ..) in MODULES {
        let text = source(file);
        let module = reference::Module::read(&text);
        for function in module.declarations.iter().filter(|it| it.is_function()) {
            assert!(function.has_clause("example"), "{file}: «{}» has no example", function.name);
            let is_promised = function.has_clause("ensures") || !module.exports(function);
            assert!(is_promised, "{file}: «{}» promises nothing", function.name);
        }
    }
}

/// `facts` and `--fast` have no solver, so termination must not need one.
#[test]
fn all_modules_link_together_under_both_names_and_by_path() {
    let imports = |(file, english, russian)| {
        format!(
            "использует «{english}»\nиспользует «{russian}» из \"../flang/stdlib/{file}.flang\"\nиспользует «{russian}»\n"
        )
    };
    let all = format!("модуль «Всё»\n{}", MODULES.map(imports).concat());
    let output = Project::new(&[("app/all.flang", &all)]).flang(&["check", "app/all.flang", "--fast"]);
    assert!(output.code == 4 && output.stdout.contains("файлов вместе с импортами 18"), "{output}");
}

const COUNTER: &str = "module «Counter»
uses «Lists»
total function «Sorted size»
  accepts items: list number
  returns number
  ensures «sorting loses nothing» result equals length items
  length («Sort» of items)
";

#[test]
fn a_proof_rests_on_the_library_without_proving_it() {
    let project = Project::new(&[("a.flang", COUNTER)]);
    let output =
        project.flang(&["check", "a.flang", "--proof", "--json", "--effort", "0", "--cache-dir", "cache"]);
    assert_eq!(output.code, 0, "{output}");
    let depends = output.json()["claims"][0]["depends"].clone();
    assert!(depends.as_array().unwrap().iter().any(|lemma| lemma["of"] == "Sort"), "{depends}");
    let stored = walkdir::WalkDir::new(project.path().join("cache")).min_depth(3).into_iter().flatten();
    let verdicts = |entry: walkdir::DirEntry| {
        String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).matches("\"Proved\"").count()
    };
    assert_eq!(stored.map(verdicts).sum::<usize>(), 1);
}

#[test]
fn trust_goes_by_content_and_not_by_name() {
    let user = "module «User»\nuses «Logic»\nproposition «p»\n  for all b: boolean\n  claim («Не так» of b) is not equal to b\n";
    assert_eq!(check(&[("user.flang", user), ("logic.flang", &source("logic"))]).code, 0);
    let impostor = "модуль «Logic»\nтотальная функция «Не так»\n  принимает а: признак\n  возвращает признак\n  \
                    обеспечивает «иное» результат не равен а\n  а\n";
    let by_path = user.replace("«Logic»", "«Logic» from \"stdlib/logic.flang\"");
    for files in [
        [("user.flang", user), ("logic.flang", impostor)],
        [("user.flang", &by_path), ("stdlib/logic.flang", impostor)],
    ] {
        let output = check(&files);
        assert!(output.code == 1 && output.json()["claims"][0]["verdict"] == "violated", "{output}");
    }
}

#[test]
fn a_true_copy_is_not_trusted_if_what_it_imports_is_not() {
    let is_proved_again = |files: &[(&str, &str)]| {
        let (user, order) = ("module «User»\nuses «Higher order»\n", source("higher-order"));
        let module = reference::Module::read(&order);
        let doubling = module.declarations.iter().find(|it| it.name == "Double").unwrap();
        let claim = doubling.claims().next().unwrap().0;
        let project = Project::new(&[&[("user.flang", user), ("order.flang", &order)], files].concat());
        let flags = ["check", "user.flang", "--claim", claim, "--of", "Удвоить", "--cache-dir", "cache"];
        assert_eq!(project.flang(&flags).code, 0);
        project.path().join("cache").exists()
    };
    assert!(!is_proved_again(&[]));
    assert!(is_proved_again(&[("numbers.flang", &(source("numbers") + "// Changed.\n"))]));
}

#[test]
fn a_users_name_hides_the_librarys_but_not_from_the_library() {
    let own = "module «Own»\nuses «Lists»\nuses «Higher order»\nuses «Numbers»
type «нат» is string
total function «Приписать в начало» returns string
  \"mine\"
total function «Удвоить»
  accepts x: number
  returns number
  x
total function «Main» returns list string
  «Отобразить» of function «Заглавная точка» and [«Приписать в начало»]
proposition «functions keep their argument»
  for all f: function from number to number
  claim (f of 1) is not equal to 2
";
    let project = Project::new(&[("own.flang", own)]);
    let run = project.flang(&["run", "own.flang", "--function", "Main", "--args", "{}", "--trust"]);
    assert_eq!(run.stdout.trim(), r#"["mine."]"#, "{run}");
    // The library's own doubling would refute it, but that name now means another function.
    let report = project.flang(&["check", "own.flang", "--proof", "--json"]).json();
    let replay = report["claims"][0]["counterexample"]["replay"].as_str().unwrap();
    assert_eq!(
        Output::of(crate::common::isolated("sh", project.path()).args(["-c", replay])).code,
        1,
        "{replay}"
    );
}

#[test]
fn only_a_missing_library_file_falls_back() {
    let import = |path: &str| format!("module «M»\nuses «Lists» from \"{path}\"\n");
    assert_eq!(check(&[("m.flang", &import("vendor/stdlib/lists.flang"))]).code, 0);
    for path in ["lists.flang", "lib/lists.flang", "stdlib/list.flang", "stdlib/logic.flang"] {
        assert_eq!(check(&[("m.flang", &import(path))]).code, 1, "{path}");
    }
    let project = Project::new(&[("m.flang", &import("stdlib/lists.flang"))]);
    project.write("stdlib/lists.flang", b"\xff\xff\xff");
    assert_eq!(project.flang(&["check", "m.flang"]).code, 1);
}
