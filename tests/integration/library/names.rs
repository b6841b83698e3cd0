//! The two names of everything in the library.

use std::collections::BTreeSet;

use flang_frontend::flang::syntax::tree::{Definition, Module, Name, TypeDeclaration};
use flang_frontend::flang::{library_text, syntax};
use flang_lang::diagnostic::{Lang, Sources};
use flang_stdlib::LIBRARY;
use serde_json::{Value, json};

use crate::common::{Output, Project, isolated};

fn parsed(text: &str) -> Module {
    let mut sources = Sources::default();
    let file = sources.add("", text);
    let (module, diagnostics) = syntax::parse(&sources, file);
    assert_eq!(diagnostics, []);
    module
}

/// Its variants and fields, in written order.
fn parts(ty: &TypeDeclaration) -> Vec<&Name> {
    let own = if let Definition::Record(fields) = &ty.definition { &fields[..] } else { &[] };
    let mut names: Vec<_> = own.iter().map(|field| &field.name).collect();
    for variant in ty.variants() {
        names.push(&variant.name);
        names.extend(variant.fields.iter().map(|field| &field.name));
    }
    names
}

fn declared(module: &Module) -> Vec<&Name> {
    let mut names: Vec<_> =
        module.types.iter().flat_map(|ty| parts(ty).into_iter().chain([&ty.name])).collect();
    for function in &module.functions {
        let clauses = function.requires.iter().chain(function.ensures.iter().map(|it| &it.clause));
        names.push(&function.name);
        names.extend(function.params.iter().map(|it| &it.name).chain(clauses.map(|it| &it.name)));
        names.extend(function.examples.iter().map(|it| &it.name));
    }
    for proposition in &module.propositions {
        names.extend(proposition.binders.iter().map(|it| &it.name).chain([&proposition.name]));
    }
    names
}

#[test]
fn every_declaration_has_an_english_and_a_russian_name() {
    for module in LIBRARY {
        let tree = parsed(module.text);
        let single: Vec<_> =
            declared(&tree).into_iter().filter(|name| tree.second_name(name).is_none()).collect();
        assert!(single.is_empty(), "{}: {single:?}", module.file);
    }
}

/// A function that shared its English name with any other would be shown under its Russian one.
#[test]
fn no_two_modules_export_one_name_or_declare_one_english_name() {
    let mut seen = BTreeSet::new();
    for (module, lang) in LIBRARY.iter().flat_map(|module| [(module, Lang::Ru), (module, Lang::En)]) {
        let tree = parsed(&library_text(module, lang));
        let variants = tree.types.iter().flat_map(|ty| ty.variants()).map(|it| ("variant", &it.name));
        let functions = tree.functions.iter().map(|it| ("function", &it.name));
        let items = functions.chain(tree.types.iter().map(|it| ("type", &it.name)));
        let counts =
            |(_, name): &(_, &Name)| lang == Lang::En || tree.exports.iter().any(|it| it.text == name.text);
        for (kind, name) in items.filter(counts).chain(variants) {
            assert!(seen.insert((kind, name.text.clone())), "{}: {kind} «{}»", module.file, name.text);
        }
    }
}

/// Each line has an export, and then its parameters, or its variants and fields.
#[test]
fn the_released_names_stay() {
    let mut lines = BTreeSet::new();
    for module in LIBRARY {
        let tree = parsed(&library_text(module, Lang::Ru));
        let functions =
            tree.functions.iter().map(|it| (&it.name, it.params.iter().map(|it| &it.name).collect()));
        for (name, parts) in functions.chain(tree.types.iter().map(|ty| (&ty.name, parts(ty)))) {
            let parts: Vec<_> = parts.iter().map(|part| &*part.text).collect();
            let is_exported = tree.exports.iter().any(|export| export.text == name.text);
            lines.extend(is_exported.then(|| format!("{}: {}", name.text, parts.join(", "))));
        }
    }
    let lost: Vec<_> = include_str!("released.txt").lines().filter(|line| !lines.contains(*line)).collect();
    assert!(lost.is_empty(), "{lost:?}");
}

/// The library's type would hide the built-in one from whoever imports it.
#[test]
fn only_date_is_also_a_spelling_of_a_built_in_type() {
    let mut clashes = Vec::new();
    for tree in LIBRARY.iter().map(|module| parsed(module.text)) {
        let names = tree.types.iter().flat_map(|ty| tree.second_name(&ty.name).into_iter().chain([&ty.name]));
        clashes.extend(names.map(|it| it.text.to_string()).filter(|it| syntax::builtin_type(it).is_some()));
    }
    assert_eq!(clashes, ["Date"]);
    let source = "uses «Date and time»
function «F» accepts a: date, b: Date, c: «date», d: «Date» returns string
  join [a, b, c, to text d.year] by \"\"
";
    let output = Project::new(&[("m.flang", source)]).flang(&["check", "m.flang"]);
    assert_eq!(output.code, 0, "{output}");
}

const POINTS: &str = "object «Point»
  x / икс: nat
total function «Across» accepts point / точка: «Point» returns nat
  ensures «same» result equals point.x
  point.x
total function «Call» accepts f: function from nat to nat returns nat
  f of 1
total function «First» accepts a / а: nat, b: nat returns nat
  a
total function «Bound» returns nat
  «Call» of (function «First» with a equal to 1)
";

#[test]
fn a_value_under_both_of_its_names_is_refused() {
    let project = Project::new(&[("m.flang", POINTS), ("facts.json", r#"{"p": {"x": 1, "икс": 1}}"#)]);
    for (function, args) in [
        ("Across", r#"{"point": {"x": 1, "икс": 2}}"#),
        ("Across", r#"{"point": {"x": 1}, "точка": {"x": 2}}"#),
        ("Call", r#"{"f": {"variant": "First", "a": 1, "а": 2}}"#),
    ] {
        let output = project.flang(&["run", "m.flang", "--function", function, "--args", args]);
        assert!(output.code == 2 && output.stderr.contains("is given twice"), "{output}");
    }
    let claims = r#"["«Across» of p equals 1"]"#;
    let output = project.flang(&["facts", "m.flang", "--facts", "facts.json", "--claims", claims]);
    assert!(output.code == 1 && output.stdout.contains("is given twice"), "{output}");

    let point = "record «Point» with x equal to 1";
    let input = json!({ "point": point, "точка": point }).to_string();
    let output = project.flang(&["replay", "m.flang", "--claim", "same", "--input", &input]);
    assert!(output.code == 2 && output.stderr.contains("twice"), "{output}");
}

#[test]
fn a_bad_call_is_refused_in_the_language_of_the_module() {
    let project = Project::new(&[("m.flang", POINTS), ("facts.json", "[]")]);
    let calls: [&[&str]; 5] = [
        &["run", "--function", "Across", "--args", r#"{"point": 1, "point": 2}"#],
        &["run", "--function", "Across", "--args", "{"],
        &["replay", "--claim", "same", "--input", "[]"],
        &["facts", "--claims", "[]"],
        &["facts", "--claims", r#"["p equals 1"]"#, "--facts", "facts.json"],
    ];
    for call in calls {
        let output =
            Output::of(isolated("flang", project.path()).env("LC_ALL", "C").args(call).arg("m.flang"));
        assert!(output.code == 2 && Lang::of_name(&output.stderr) == Lang::En, "{output}");
        assert!(output.stderr.starts_with("FLANG_"), "{output}");
    }
}

fn run(project: &Project, function: &str, args: Value, more: &[&str]) -> Value {
    let args = args.to_string();
    let output = project
        .flang(&[&["run", "m.flang", "--trust", "--function", function, "--args", &args], more].concat());
    assert_eq!(output.code, 0, "{output}");
    output.json()
}

#[test]
fn a_program_keeps_its_own_names_that_the_library_now_has() {
    let own = "module «Own»
object «Pair»
  first: nat
type «Outcome»
  variant «None»
  variant «Some» contains value: string
total function «Reverse» accepts x: nat returns nat
  x
total function «Записать» returns nat
  5
";
    let main = "module «M»\nuses «Lists»\nuses «Optional»\nuses «Maps»\nuses «Own»
type «Maybe» is string
total function «Sum» accepts xs: list nat returns «Maybe»
  \"mine\"
total function «Firsts» returns list number
  map [] as pair -> pair.first
total function «Blank» returns «Outcome»
  let blank equals «None»
  blank
total function «Main» returns list string
  [«Sum» of [1], to text («Сумма» of [1, 2]), to text («Reverse» of «Записать»), to text (head («Обратить» of [1, 2]))]
total function «Same» of «T» accepts x: «T» returns «T»
  x
";
    let project = Project::new(&[("m.flang", main), ("own.flang", own)]);
    assert_eq!(run(&project, "Main", json!({}), &[]), json!(["mine", "3", "5", "2"]));
    assert_eq!(run(&project, "Blank", json!({}), &[]), json!({ "variant": "None" }));
    assert_eq!(run(&project, "Sum", json!({ "xs": [] }), &[]), json!("mine"));
    assert_eq!(run(&project, "Reverse", json!({ "x": 4 }), &[]), json!(4));
    assert_eq!(run(&project, "Сумма", json!({ "элементы": [4, 5] }), &[]), json!(9));
    let some = json!({ "variant": "Some", "value": "a" });
    assert_eq!(run(&project, "Same", json!({ "x": some }), &[]), some);

    let output = project.flang(&["fmt", "--keywords", "en", "m.flang"]);
    assert_eq!(output.code, 0, "{output}");
    assert_eq!(run(&project, "Main", json!({}), &[]), json!(["mine", "3", "5", "2"]));
}

const RUSSIAN: &str = "\
модуль «M»
использует «Опциональное значение» только «Возможно», «Есть значение»
использует «Дата и время»

тотальная функция «Year»
  принимает due: «Возможно» от «Календарный день»
  возвращает «Возможно» от числа
  обеспечивает «known» «Есть значение» от результат
  разбор due
    случай вариант «Есть» с значение как d то вариант «Есть» с значение равным d.год
    случай вариант «Нет» то вариант «Нет»
";

const ENGLISH: &str = "\
module «M»
uses «Optional» only «Maybe», «Has value»
uses «Date and time»

total function «Year»
  accepts due: «Maybe» of «Date»
  returns «Maybe» of number
  ensures «known» «Has value» of result
  match due
    case variant «Some» with value as d then variant «Some» with value equal to d.year
    case variant «None» then variant «None»
";

#[test]
fn fmt_translates_the_names_both_ways() {
    for (from, lang, to) in [(RUSSIAN, "en", ENGLISH), (ENGLISH, "ru", RUSSIAN)] {
        let project = Project::new(&[("m.flang", &from.replace('\n', "\r\n"))]);
        assert_eq!(project.flang(&["fmt", "--keywords", lang, "m.flang"]).code, 0);
        assert_eq!(
            std::fs::read_to_string(project.path().join("m.flang")).unwrap(),
            to.replace('\n', "\r\n")
        );
    }
}

#[test]
fn fmt_leaves_a_name_whose_translation_is_taken() {
    let before = "uses «Списки»\n\nfunction «F» accepts «Пара чисел», «Length»: nat -> nat returns number\n  \
                  («Длина» of («Обратить» of [1])) plus «Пара чисел».первое\n";
    let project = Project::new(&[("m.flang", before), ("lists.flang", "module «Lists»\n")]);
    assert_eq!(project.flang(&["fmt", "--keywords", "en", "m.flang"]).code, 0);
    let after = before.replace("Обратить", "Reverse").replace("первое", "first");
    assert_eq!(std::fs::read_to_string(project.path().join("m.flang")).unwrap(), after);
}

#[test]
fn json_is_read_under_both_names_and_written_as_the_source_names_its_types() {
    let sent = [
        json!({ "вариант": "Есть", "значение": { "вариант": "Календарный день", "год": 2024, "месяц": 1, "сутки": 2 } }),
        json!({ "variant": "Some", "value": { "variant": "Date", "year": 2024, "month": 1, "day": 2 } }),
    ];
    let old_english = ENGLISH.replace("Maybe", "Возможно").replace("«Date»", "«Календарный день»");
    for (source, variant, field) in
        [(RUSSIAN, "Есть", "значение"), (&old_english, "Есть", "значение"), (ENGLISH, "Some", "value")]
    {
        let tag = if source == RUSSIAN { "вариант" } else { "variant" };
        let project = Project::new(&[("m.flang", source)]);
        for (due, lang) in sent.iter().zip(["en", "ru"]) {
            let result = run(&project, "Year", json!({ "due": due }), &["--lang", lang]);
            assert_eq!(result, json!({ tag: variant, field: 2024 }));
        }
        let tools = project.flang(&["mcp-schema", "m.flang"]).json();
        let some = &tools["tools"][0]["inputSchema"]["properties"]["due"]["anyOf"][1]["properties"];
        assert!(some[tag]["enum"][0] == variant && some[field].is_object(), "{tools}");
    }
}

#[test]
fn review_sees_in_a_translation_only_the_change_of_json() {
    let project = Project::new(&[("old.flang", RUSSIAN), ("new.flang", ENGLISH)]);
    let output = project.flang(&["review", "old.flang", "new.flang", "--json"]);
    let findings = output.json()["findings"].as_array().unwrap().clone();
    let details: Vec<_> = findings.iter().map(|it| it["detail"].as_str().unwrap()).collect();
    assert!(details.iter().any(|it| it.contains("Есть") && it.contains("Some")), "{output}");
    assert!(details.iter().all(|it| it.contains("variant") || it.contains("field")), "{output}");
}

#[test]
fn a_repair_names_the_library_as_the_source_does() {
    let source = "использует «Optional»
тотальная функция «F» принимает x: «Maybe» от числа возвращает число
  обеспечивает «same» результат не больше («Value or» от x и 0)
  «Value or» от x и 0
";
    let project = Project::new(&[("m.flang", source)]);
    let output = project.flang(&["fix", "m.flang"]);
    let fixed = std::fs::read_to_string(project.path().join("m.flang")).unwrap();
    assert!(output.code == 0 && fixed != source, "{output}");
    assert!(!fixed.contains("Возможно") && !fixed.contains("Есть"), "{fixed}");
}

#[test]
fn a_counterexample_is_in_the_language_of_its_reader_and_replays() {
    for source in [RUSSIAN, ENGLISH] {
        let project = Project::new(&[("m.flang", source)]);
        for (lang, none) in [("en", "variant «None»"), ("ru", "вариант «Нет»")] {
            let output = project.flang(&[
                "check",
                "m.flang",
                "--proof",
                "--json",
                "--lang",
                lang,
                "--cache-dir",
                "cache",
            ]);
            let counterexample = &output.json()["claims"][0]["counterexample"];
            assert_eq!(counterexample["input"]["due"], none, "{output}");
            let replay = counterexample["replay"].as_str().unwrap();
            assert_eq!(Output::of(isolated("sh", project.path()).args(["-c", replay])).code, 1, "{replay}");
        }
    }
}

#[test]
fn messages_name_the_library_for_their_reader_with_or_without_the_cache() {
    let source = "uses «Money»\nfunction «F» accepts n: nat returns list decimal 2\n  «Разделить поровну» of 1 and n\n";
    let project = Project::new(&[("m.flang", source)]);
    for (flags, wanted) in [
        (&[][..], "«Split evenly» does not establish its precondition «from one to a billion parts»"),
        (&["--lang", "ru"], "«частей от одной до миллиарда»"),
    ] {
        let output = project.flang(&[&["check", "m.flang", "--cache-dir", "cache"], flags].concat());
        assert!(output.stderr.contains(wanted), "{output}");
    }
}

#[test]
fn an_unknown_name_says_where_the_library_has_it() {
    let function = |body: &str| format!("function «F» returns number\n  {body}\n");
    for (source, wanted) in [
        (function("«Sum» of [1]"), "add the line `uses «Lists»`"),
        (function("«Сумма» of [1]"), "add the line `uses «Lists»`"),
        ("function «F» accepts o: «Order» returns nat\n  o.id\n".to_owned(), "add the line `uses «Plans»`"),
        ("function «F» accepts d: «Date» returns number\n  d.year\n".to_owned(), "`uses «Date and time»`"),
        (
            "функция «Ф» принимает д: дата возвращает число\n  д.год\n".to_owned(),
            "`использует «Дата и время»`",
        ),
        (function("«None»"), "add the line `uses «Optional»`"),
        (function("function «Is even»"), "add the line `uses «Numbers»`"),
        ("тип «Т» это «Map» от строки и числа\n".to_owned(), "добавьте строку `использует «Отображения»`"),
        (format!("uses «Lists»\n{}", function("«Prodcut» of [1]")), "«Product»"),
        (format!("uses «Lists» only «Take»\n{}", function("«Sum» of [1]")), "«only»"),
    ] {
        let output = Project::new(&[("m.flang", &source)]).flang(&["check", "m.flang"]);
        assert!(output.code == 1 && output.stderr.contains(wanted), "{source}{output}");
    }
    // The library keeps this one to itself.
    let source = format!("uses «Lists»\n{}", function("«Ceiling» of 1"));
    let output = Project::new(&[("m.flang", &source)]).flang(&["check", "m.flang"]);
    assert!(
        output.code == 1 && !output.stderr.contains("uses") && !output.stderr.contains("exports"),
        "{output}"
    );
}

/// As a release with only the Russian names wrote them.
#[test]
fn a_baseline_and_a_corpus_hold_for_every_reader_and_after_translation() {
    let source = "module «M»\nuses «Strings»\nuses «Optional»
total function «Parts» accepts text: string, sign: string returns list string
  «Разбить по символу» of text and sign
total function «Lucky» accepts n: «Возможно» of string returns boolean
  ensures «never» not result
  (hash256 («Значение или запасное» of n and \"\")) equals (hash256 \"1\")
";
    let baseline = r#"{"baseline":1}
{"file":"m.flang","of":"Lucky","name":"never","kind":"violated"}
{"file":"m.flang","of":"Parts","name":"call: Разбить по символу, text, sign","kind":"fault"}
"#;
    let entry = json!({
        "format": 1, "module": "M", "of": "Lucky", "statement": false,
        "input": { "n": "variant «Есть» with «значение» equal to \"1\"" },
    });
    let project = Project::new(&[("m.flang", source), ("corpus/old.json", &entry.to_string())]);
    let fuzzed = project.flang(&["fuzz", "m.flang", "--corpus", "corpus"]);
    assert!(fuzzed.code == 1 && !fuzzed.stderr.contains("old.json"), "{fuzzed}");

    project.write("flang.baseline", baseline);
    for lang in ["en", "ru"] {
        assert_eq!(project.flang(&["fmt", "--keywords", lang, "m.flang"]).code, 0);
        let output = project.flang(&["check", "m.flang", "--proof", "--json"]);
        assert!(output.code == 0 && output.json()["baseline"]["stale"] == json!([]), "{output}");
    }
}
