//! No command ends well while something that it answers for is wrong or unchecked.

use serde_json::{Value, json};

use crate::common::{Output, Project, flang_fed};

fn check(project: &Project, flags: &[&str]) -> Output {
    project.flang(&[&["check", "main.flang", "--effort", "0"], flags].concat())
}

fn single(source: &str) -> Project {
    Project::new(&[("main.flang", source)])
}

fn tool_call(project: &Project, arguments: &[&str], name: &str, input: Value) -> Value {
    let request = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": name, "arguments": input } });
    flang_fed(project.path(), arguments, format!("{request}\n")).json()["result"].take()
}

const STOPS: &str = "total function «Third» accepts xs: list nat returns nat\n  item 3 in xs\n";
const MAY_STOP: &str = "total function «Third» accepts xs: list nat returns nat
  if (hash256 (to text (length xs))) begins with \"00000000\" then item 3 in xs else 0\n";
const SPINS: &str = "function «Third» accepts xs: list nat returns nat
  if empty xs then 0 else «Third» of xs\n";
const CALLER: &str = "function «Kept» accepts xs: list nat returns boolean
  ensures «yes» result
  let third equals «Third» of xs
  true\n";

#[test]
fn a_function_that_may_not_return_is_not_verified_here_or_in_an_import() {
    let cases = [
        (STOPS, "A FAULT IS REACHABLE", "A function can stop with an error"),
        (MAY_STOP, "A FAULT IS NOT RULED OUT", "A fault is not ruled out"),
        (SPINS, "TERMINATION IS NOT SHOWN", "A function may never end"),
    ];
    for (callee, word, headline) in cases {
        let library = format!("module «Parts»\n{callee}");
        let importer = format!("uses «Parts» from \"parts.flang\"\n{CALLER}");
        let projects = [
            single(&format!("{callee}{CALLER}")),
            Project::new(&[("main.flang", &importer), ("parts.flang", &library)]),
        ];
        for project in projects {
            let output = check(&project, &["--proof"]);
            assert!(output.code == 3 && output.stderr.contains(word), "{output}");
            assert!(!output.stderr.contains("VERIFIED") && !output.stdout.contains("ALL inputs"), "{output}");
            assert!(output.stdout.contains("true whenever the function returns"), "{output}");

            let output = check(&project, &["--proof", "--markdown", "--sarif", "r.sarif"]);
            assert!(output.stdout.starts_with(&format!("## ⚠️ {headline}\n")), "{output}");
            let sarif: Value =
                serde_json::from_slice(&std::fs::read(project.path().join("r.sarif")).unwrap()).unwrap();
            assert_eq!(sarif["runs"][0]["results"].as_array().unwrap().len(), 1);

            let output = check(&project, &[]);
            assert!(output.code == 0 && output.stdout.contains("accepted with reservations"), "{output}");
        }
    }
}

#[test]
fn a_file_with_a_fault_comes_before_clean_and_open_ones() {
    let open = "total function «Code» accepts n: nat returns string\n  ensures «long» not (result begins with \"00000000\")\n  hash256 (to text n)\n";
    let clean = "total function «One» returns nat\n  ensures «one» result equals 1\n  1\n";
    let project = Project::new(&[("a.flang", clean), ("b.flang", open), ("c.flang", STOPS)]);
    let output = project.flang(&["check", ".", "--proof", "--markdown", "--effort", "0"]);
    let rows: Vec<_> = output
        .stdout
        .lines()
        .filter(|line| line.starts_with("| `./"))
        .map(|row| row.split(" | ").nth(1).unwrap())
        .collect();
    assert_eq!(rows, ["reachable fault", "not proved", "proved"], "{output}");
}

#[test]
fn a_fault_of_the_library_counts_where_the_call_can_reach_it() {
    let source = |separator: &str| {
        single(&format!(
            "uses «Strings»\ntotal function «Parts» accepts text: string, by: string returns list string\n  «Разбить по символу» of text and {separator}\n"
        ))
    };
    assert_eq!(check(&source("\",\""), &["--proof"]).code, 0);
    let output = check(&source("«by»"), &["--proof", "--json"]);
    let fault = &output.json()["faults"][0];
    assert_eq!(
        (output.code, &fault["file"], &fault["status"]),
        (3, &json!("main.flang"), &json!("reachable")),
        "{output}"
    );
}

const PARTS: &str = r#"module «Parts»
total function «Good» accepts n: nat returns nat
  ensures «good is the same» result equals n
  n
total function «Bad» accepts n: nat returns nat
  ensures «bad is small» result is at most 5
  example «a large one»
    given n equals 6
    expected 6
  n
total function «Vague» accepts n: nat returns string
  ensures «vague is long» not (result begins with "00000000")
  hash256 (to text n)
total function «Plain» accepts n: nat returns nat
  n
proposition «plain is small»
  for all n: nat
  claim («Plain» of n) is at most 5
"#;

fn importer_of(function: &str) -> Project {
    let main = format!(
        "uses «Parts» from \"parts.flang\"\ntotal function «Go» accepts n: nat returns string\n  to text («{function}» of n)\n"
    );
    Project::new(&[("main.flang", &main), ("parts.flang", PARTS)])
}

#[test]
fn an_imported_claim_counts_and_is_named_exactly_when_it_is_reached() {
    let cases = [
        ("Good", 0, "good is the same"),
        ("Bad", 1, "bad is small"),
        ("Vague", 3, "vague is long"),
        ("Plain", 1, "plain is small"),
    ];
    for (function, code, _) in cases {
        let project = importer_of(function);
        let text = check(&project, &["--proof", "--html", "r.html"]);
        assert_eq!(text.code, code, "{text}");
        let html = std::fs::read_to_string(project.path().join("r.html")).unwrap();
        let json = check(&project, &["--proof", "--json"]).json()["importedClaims"].to_string();
        let markdown = check(&project, &["--proof", "--markdown"]).stdout;
        for report in [text.stdout, html, json, markdown] {
            for (other, _, claim) in cases {
                assert_eq!(report.contains(claim), other == function, "{function}, {claim}: {report}");
            }
        }
    }
}

#[test]
fn run_answers_for_the_imported_function_that_it_calls() {
    let project = importer_of("Good");
    let run =
        |function| project.flang(&["run", "main.flang", "--function", function, "--args", r#"{"n":1}"#]).code;
    assert_eq!(["Go", "Bad"].map(run), [0, 1]);
}

/// Only `«All»` makes values of the imported functions, and the importer does not reach it.
fn taker_of_functions(visible: &str) -> Project {
    let parts = format!(
        r#"{PARTS}total function «Unsure» accepts n: nat returns nat
  ensures «unsure» not ((hash256 (to text n)) begins with "00000000")
  n
total function «Through» accepts f: nat -> nat, n: nat returns nat
  f of n
total function «All» returns list (nat -> nat)
  [function «Good», function «Bad», function «Unsure», function «Through» with f equal to function «Good»]
process «Later»
"#
    );
    let main = format!(
        "uses «Parts» from \"parts.flang\"{visible}
object «Job»\n  steps: list (nat -> nat)
total function «Go» accepts job: «Job» returns list nat\n  map job.steps as f -> f of 1\n"
    );
    Project::new(&[("main.flang", &main), ("parts.flang", &parts)])
}

#[test]
fn run_answers_for_the_functions_in_its_arguments() {
    let project = taker_of_functions("");
    let run = |step: Value| {
        let args = json!({ "job": { "steps": [step] } }).to_string();
        project.flang(&["run", "main.flang", "--function", "Go", "--args", &args])
    };
    let named = |name| json!({ "variant": name });
    let output = run(named("Good"));
    assert!(output.stdout == "[1]\n" && output.stderr.starts_with("proved: claims 1\n"), "{output}");
    for (step, code, words) in [
        (named("Bad"), 1, "«bad is small»"),
        (json!({ "variant": "Through", "f": named("Bad") }), 1, "«bad is small»"),
        (named("Unsure"), 3, "not proved: claims 1"),
        (named("Later"), 1, "FLANG_UNSUPPORTED"),
    ] {
        let output = run(step);
        assert!(output.code == code && output.stdout.is_empty() && output.stderr.contains(words), "{output}");
        assert!(!output.stderr.starts_with("proved"), "{output}");
    }
}

#[test]
fn serve_answers_for_the_functions_that_a_client_can_pass() {
    let serve = |project: Project| flang_fed(project.path(), &["serve", "main.flang"], "");
    let output = serve(taker_of_functions(""));
    assert!(output.code == 1 && output.stderr.contains("«bad is small»"), "{output}");
    let output = serve(taker_of_functions(" only «Good», «Unsure», «All»"));
    assert!(output.stderr.contains("claims proved 1, unproved 1"), "{output}");
    // No tool of this one takes a function.
    let project = taker_of_functions("");
    project.write("main.flang", "uses «Parts» from \"parts.flang\"\ntotal function «One» returns nat\n  1\n");
    assert_eq!(serve(project).code, 0);
}

#[test]
fn a_claim_that_is_asked_for_is_answered_wherever_it_stands() {
    let project = importer_of("Good");
    for flags in [&[][..], &["--proof"]] {
        for (claim, code, verdict) in [
            ("good is the same", 0, "proved by"),
            ("vague is long", 3, "stated, not proved"),
            ("bad is small", 1, "VIOLATED"),
        ] {
            let output = check(&project, &[&["--claim", claim], flags].concat());
            let line = output.stdout.lines().find(|line| line.contains(claim)).unwrap_or_default();
            assert!(output.code == code && line.contains(verdict), "{output}");
        }
    }
}

#[test]
fn a_rejected_file_that_type_checks_gets_its_verdicts() {
    let source = "total function «One» returns nat\n  ensures «one» result equals 1\n  example «two»\n    expected 2\n  1\n";
    let project = single(source);
    let output = check(&project, &["--proof"]);
    assert!(output.code == 1 && output.stdout.contains("«one» of function «One» — proved"), "{output}");
    let output = check(&project, &["--proof", "--markdown"]);
    assert!(output.stdout.starts_with("## ❌") && output.stdout.contains("| proved | 1 |"), "{output}");
    let answer =
        tool_call(&project, &["--mcp-mode"], "flang_prove", json!({ "source": source, "claim": "one" }));
    let text = answer["content"][0]["text"].as_str().unwrap();
    assert!(
        text.starts_with("Программа НЕ ПРОШЛА") && text.contains("«one» of function «One» — proved"),
        "{text}"
    );
}

#[test]
fn running_out_of_time_is_neither_passing_nor_failing() {
    let sources = [
        "total function «Twice» accepts n: nat returns number\n  ensures «no less» result is at least n\n  n plus n\n",
        "total function «Share» accepts n: nat returns nat\n  requires «some» n is at least 1\n  n
total function «Go» accepts a: nat, b: nat returns nat\n  if a is greater than b then «Share» of a else 0\n",
        "total function «Up» accepts low: big integer, high: big integer returns nat
  if low is at least high then 0 else «Up» of (low plus 1) and high\n",
    ];
    for source in sources {
        let project = single(source);
        assert_eq!(check(&project, &["--proof"]).code, 0, "{source}");
        for flags in [&[][..], &["--proof"], &["--mutate"]] {
            let output = check(&project, &[&["--timeout", "0.000001"], flags].concat());
            assert!(output.code == 3 && output.stderr.contains("FLANG_CUT_SHORT"), "{output}");
        }
    }
}

#[test]
fn what_was_taken_on_trust_is_named() {
    let project = single(
        "uses «Lists»\ntotal function «Back» accepts xs: list nat returns list nat\n  ensures «as long» (length result) equals (length xs)\n  «Обратить» of xs\n",
    );
    let assumed = || {
        check(&project, &["--proof", "--json", "--cache-dir", "cache"]).json()["assumed"]
            .as_array()
            .unwrap()
            .clone()
    };
    let cold = assumed();
    assert!(!cold.is_empty() && cold.iter().all(|it| it["from"] == "library"), "{cold:?}");
    assert_eq!(assumed()[cold.len()..], [json!({ "from": "cache", "name": "Back" })]);
    let output = check(&project, &["--proof", "--cache-dir", "cache"]);
    assert!(
        output.stdout.contains("taken on trust:\n  from the library: ")
            && output.stdout.contains("from the cache: results for «Back»"),
        "{output}"
    );
}

#[test]
fn a_postcondition_that_cannot_be_evaluated_refuses_the_call() {
    let source = |example: &str| {
        format!(
            "total function «Size» accepts n: nat returns nat
  ensures «a square, and small» (there is side, such that (side times side) equals result) and also result is at most 50
  example «one»\n    given n equals {example}\n    expected {example}\n  n\n"
        )
    };
    let project = single(&source("4"));
    let output =
        project.flang(&["run", "main.flang", "--trust", "--function", "Size", "--args", r#"{"n":7}"#]);
    assert!(output.code == 1 && output.stderr.contains("FLANG_UNDETERMINED"), "{output}");
    // An example is held to the other parts.
    assert_eq!(project.flang(&["test", "main.flang"]).code, 0);
    assert_eq!(single(&source("64")).flang(&["test", "main.flang"]).code, 1);

    let burxt = "function fits(n: Int) -> Bool { let mutable seen: Int = n; return seen < 9; }
function inner(n: Int) -> Int ensures fits(result) { return n; }
function outer(n: Int) -> Int { return inner(n); }\n";
    let project = Project::new(&[("main.bx", burxt)]);
    for tool in ["inner", "outer"] {
        assert_eq!(tool_call(&project, &["serve", "main.bx"], tool, json!({ "n": 10 }))["isError"], true);
        let output =
            project.flang(&["run", "main.bx", "--trust", "--function", tool, "--args", r#"{"n":10}"#]);
        assert!(output.code != 0 && output.stdout.is_empty(), "{output}");
    }
}

#[test]
fn a_precondition_that_cannot_be_evaluated_is_a_fault() {
    let square = "there is side, such that (side times side) equals n";
    let sources = [
        format!(
            "total function «Root» accepts n: big integer returns nat\n  requires «a square» {square}\n  0\n"
        ),
        format!(
            "class «Tile»\n  n: big integer\n  always «a square» {square}\ntotal function «Same» accepts tile: «Tile» returns «Tile»\n  tile\n"
        ),
    ];
    for source in sources {
        let output = check(&single(&source), &["--proof"]);
        assert!(
            output.code == 3 && output.stderr.contains("cannot be evaluated without a witness"),
            "{output}"
        );
    }
}

#[test]
fn a_refuted_range_or_call_fails_fuzz_and_is_not_about_all_inputs() {
    let callee =
        "total function «Some» accepts n: integer returns nat\n  requires «positive» n is at least 1\n  n\n";
    for body in ["n", "«Some» of n"] {
        let project = single(&format!(
            "{callee}total function «Same» accepts n: integer returns nat\n  ensures «same» result equals n\n  {body}\n"
        ));
        let output = check(&project, &["--proof"]);
        assert!(output.code == 1 && output.stdout.contains("true whenever the function returns"), "{output}");
        assert_eq!(project.flang(&["fuzz", "main.flang", "--cases", "5"]).code, 1);
    }
    let fuzz = |function| importer_of(function).flang(&["fuzz", "main.flang", "--cases", "5"]).code;
    assert_eq!(["Good", "Bad"].map(fuzz), [0, 1]);
}
