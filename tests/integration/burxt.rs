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
        "function foreign() -> Int { return elsewhere(); }
         function promising() -> Int [> foreign()] { return 1; }
         function plain() -> Int { return 2; }",
    )]);
    let run = |rest: &[&str]| project.flang(&[&["run", "a.bx", "--args", "{}", "--function"], rest].concat());
    assert_says(&run(&["foreign", "--trust"]), 2, "the body of «foreign» is not judged");
    assert_says(&run(&["promising"]), 2, "the clause `result > foreign()` of «promising» is not judged");
    assert_says(
        &run(&["promising", "--trust"]),
        2,
        "the clause `result > foreign()` of «promising» is not judged",
    );
    assert_says(&run(&["plain"]), 0, "stdout\n2\n");
    assert_says(&project.flang(&["check", "."]), 2, "«elsewhere» is unknown");
    assert_says(&project.flang(&["check", "a.bx", "--lang", "ru"]), 2, "«elsewhere»");
}

#[test]
fn use_follows_relative_paths_cycles_and_the_library() {
    let project = Project::new(&[
        ("app/main.bx", "use \"parts/a.bx\";\nfunction f() -> Int [== 7] { return a() + STEP; }"),
        ("app/parts/a.bx", "use \"../main.bx\";\nuse \"std/step.bx\";\nfunction a() -> Int { return 4; }"),
        ("library/step.bx", "const STEP: Int = 3;\nfunction unused() -> Int { return elsewhere(); }"),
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

#[test]
fn a_program_prints_and_ends_with_its_own_status() {
    let ending = |last: &str| {
        let program = format!(
            "function halve(n: Int [> 0]) -> Int {{ return divide_floor(n, 2); }}
             let mutable xs: [Int] = [];
             for i in 1..4 {{ push(xs, halve(i * 4)); }}
             let mutable copy = xs;
             copy[0] = 9;
             push(copy, 1);
             print(\"{{xs[0]}} {{len(xs)}} {{len(copy)}}\");
             {last}"
        );
        let output = Project::new(&[("a.bx", &program)]).flang(&["run", "a.bx"]);
        assert_eq!(output.stdout, "9 3 4\n", "{output}");
        output.code
    };
    let endings = ["", "exit(5);", "print(xs[3]);", "print(halve(0));", "print(argument_count());"];
    assert_eq!(endings.map(ending), [0, 5, 70, 70, 2]);
}

#[test]
fn many_early_returns_make_a_small_function() {
    let tests: String = (0..100).map(|n| format!("if n == {n} {{ if odd {{ return {n}; }} }}\n")).collect();
    let program = format!("function f(n: Int, odd: Bool) -> Int [>= 0] {{ {tests} return 0; }}");
    assert_says(&Project::new(&[("a.bx", &program)]).flang(&["check", "a.bx", "--proof"]), 0, "proved 1");
}

#[test]
fn a_fragment_is_checked_through_its_root_and_a_package_is_followed() {
    let project = Project::new(&[
        ("app/burxt.package", "name app\ndependency rates ../rates\n"),
        ("app/main.bx", "use \"rates/vat.bx\";\nuse \"std/option.bx\";\nuse \"part.bx\";\nprint(doubled());"),
        ("app/part.bx", "function doubled() -> Int [== 40] { return vat() * 2; }"),
        ("rates/vat.bx", "public function vat() -> Int { return 20; }"),
    ]);
    assert_says(&project.flang(&["check", "app/part.bx", "--proof"]), 0, "claims 1: proved 1");
    assert_says(&project.flang(&["run", "app/main.bx"]), 0, "40\n");
}

#[test]
fn a_violated_claim_gets_a_precondition_wherever_the_header_ends() {
    for header in ["-> Int [> 0] {", "-> Int\n    ensures result > 0\n{"] {
        let body = "let mutable sum = 0; for i in 0..n { sum += 1; } return sum; }";
        let project = Project::new(&[("a.bx", &format!("function f(n: Int) {header} {body}"))]);
        assert_says(&project.flang(&["check", "a.bx", "--proof"]), 1, "`requires n > 0`");
    }
}

#[test]
fn a_stuck_loop_is_explained_in_burxt() {
    let project = Project::new(&[(
        "a.bx",
        "function f(n: Int [>= 0]) -> Int [!= 123456789] {
             let mutable x = 1;
             for i in 0..n { x = remainder(x * x + 1, 1000000007); }
             return x;
         }",
    )]);
    let output = project.flang(&["check", "a.bx", "--proof", "--effort", "0"]);
    assert_says(&output, 3, "the loop on line 3");
}

#[test]
fn bodies_with_effects_are_never_called_the_same() {
    let review = |old: &str, new: &str, code, text| {
        let [old, new] =
            [old, new].map(|body| format!("function f(xs: [Int] [len(it) > 0]) -> [Int] {{ {body} }}"));
        let project = Project::new(&[("old.bx", &old), ("new.bx", &new)]);
        assert_says(&project.flang(&["review", "--behaviour", "old.bx", "new.bx"]), code, text);
    };
    review("print(1); return xs;", "print(2); return xs;", 3, "are not compared");
    let writing =
        |item: u8| format!("let mutable ys = xs; ys[0] = {item}; let none: [Int] = []; return none;");
    review(&writing(1), &writing(2), 3, "are not compared");
    review("return [xs[0]];", "let one: [Int] = [xs[0]]; return one;", 0, "proved to do the same");
}
