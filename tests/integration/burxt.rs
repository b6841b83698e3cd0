//! The commands on `.bx` files.

use crate::common::{FLANG, Output, Project, ROOT, flang_in, isolated};

fn assert_says(output: &Output, code: i32, text: &str) {
    assert!(output.code == code && output.to_string().contains(text), "wanted {code} and {text}:\n{output}");
}

#[test]
fn the_example_is_proved_run_fuzzed_and_asked_for_facts() {
    let flang =
        |command: &str, rest: &[&str]| flang_in(ROOT, &[&[command, "examples/parking.bx"], rest].concat());
    assert_says(&flang("check", &["--proof", "--strict", "--deny-faults"]), 0, "claims 8: proved 8");
    assert_says(
        &flang("run", &["--function", "resident_fee", "--args", r#"{"full":"2.50"}"#]),
        0,
        "\"1.56\"",
    );
    assert_says(
        &flang("run", &["--function", "started_hours", "--args", r#"{"minutes":-1}"#]),
        1,
        "minutes >= 0",
    );
    assert_says(&flang("fuzz", &["--seed", "1", "--cases", "30"]), 0, "resident_fee");
    assert_says(&flang("ast", &["--lang", "en"]), 2, "flang files only");

    let project = Project::new(&[("facts.json", r#"{"minutes": 61}"#)]);
    let facts = project.path().join("facts.json");
    for (hours, code) in [(2, 0), (1, 1)] {
        let claims = format!(r#"["«started_hours» of minutes equals {hours}"]"#);
        let output = flang("facts", &["--facts", facts.to_str().unwrap(), "--claims", &claims]);
        assert_eq!(output.code, code, "{output}");
    }
}

#[test]
fn what_is_not_judged_is_not_run() {
    let project = Project::new(&[(
        "a.bx",
        "function looped() -> Int { while true { } }
         function promising() -> Int [> looped()] { return 1; }
         function plain() -> Int { return 2; }",
    )]);
    let run = |rest: &[&str]| project.flang(&[&["run", "a.bx", "--args", "{}", "--function"], rest].concat());
    assert_says(&run(&["looped", "--trust"]), 2, "the body of «looped» is not judged");
    assert_says(&run(&["promising"]), 2, "the clause `result > looped()` of «promising» is not judged");
    assert_says(
        &run(&["promising", "--trust"]),
        2,
        "the clause `result > looped()` of «promising» is not judged",
    );
    assert_says(&run(&["plain"]), 0, "stdout\n2\n");
    assert_says(&project.flang(&["check", "."]), 2, "`while` is outside the pure subset");
    assert_says(&project.flang(&["check", "a.bx", "--lang", "ru"]), 2, "не входит в чистое подмножество");
}

#[test]
fn use_follows_relative_paths_cycles_and_the_library() {
    let project = Project::new(&[
        ("app/main.bx", "use \"parts/a.bx\";\nfunction f() -> Int [== 7] { return a() + STEP; }"),
        ("app/parts/a.bx", "use \"../main.bx\";\nuse \"std/step.bx\";\nfunction a() -> Int { return 4; }"),
        ("library/step.bx", "const STEP: Int = 3;\nfunction unused() -> Int { while true { } }"),
    ]);
    let check = |library: &str| {
        Output::of(isolated(FLANG, project.path()).env("BURXT_LIB", library).args([
            "check",
            "app/main.bx",
            "--proof",
        ]))
    };
    assert_says(&check("library"), 0, "claims 1: proved 1");
    assert_says(&check(""), 2, "\"std/step.bx\" is not read (BURXT_LIB is not set)");
    project.write("library/step.bx", "const STEP: Int = ;");
    assert_says(&check("library"), 2, "line 1: cannot parse this");
}

#[test]
fn replay_reads_burxt_values() {
    let project = Project::new(&[(
        "a.bx",
        "function f(text: String, least: Int, amount: Decimal<2>) -> Int [!= 3] { return len(text); }",
    )]);
    let replay = |text: &str, amount: &str| {
        let input = serde_json::json!({"text": text, "least": i64::MIN.to_string(), "amount": amount});
        project.flang(&["replay", "a.bx", "--claim", "result != 3", "--input", &input.to_string()])
    };
    assert_says(&replay(r#""\u{200b}""#, "-92233720368547758.08"), 1, "VIOLATED");
    assert_says(&replay(r#""ab""#, "$5"), 0, "holds");
    assert_says(&replay(r#""ab""#, "0.001"), 2, "without losing digits");
}

#[test]
fn a_flang_import_never_finds_a_burxt_file() {
    let project =
        Project::new(&[("main.flang", "module «Main»\n  uses «Other»\n"), ("other.bx", "module «Other»\n")]);
    assert_says(&project.flang(&["check", "main.flang"]), 1, "FLANG_IMPORT_NOT_FOUND");
}
