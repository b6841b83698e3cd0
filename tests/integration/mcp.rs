//! `flang --mcp-mode`, over its standard streams.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::common::{FLANG, Output, Project, ROOT, flang_fed};

const GLOSSARY: &str = "Слова ведомости, и они НЕ взаимозаменяемы:";
const CAP: &str = "\
module «Cap»

total function «Cap»
  accepts n: nat
  returns nat
  requires «sensible» n is at most 1000
  ensures «capped» result is at most 10
  if n is greater than 10 then 10 else n
";
const FALSE_CLAIM: &str = "\nproposition «ordered»\n  for all x: number\n  claim x is at most x\n";
const OPEN_CLAIM: &str =
    "\nproposition «hidden»\n  for all s: string\n  claim (hash256 s) is not equal to s\n";

fn exchange(directory: &Path, flags: &[&str], lines: &[u8]) -> Vec<String> {
    let output = flang_fed(directory, &[&["--mcp-mode"], flags].concat(), lines);
    assert_eq!(output.code, 0, "{output}");
    output.stdout.lines().map(str::to_owned).collect()
}

fn ask(method: &str, params: Value) -> Value {
    let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
    serde_json::from_str(&exchange(Path::new(ROOT), &[], request.to_string().as_bytes())[0]).unwrap()
}

fn call_in(directory: &Path, flags: &[&str], tool: &str, arguments: Value) -> String {
    let request = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": tool, "arguments": arguments } });
    let response: Value =
        serde_json::from_str(&exchange(directory, flags, request.to_string().as_bytes())[0]).unwrap();
    let text = response["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{response}"));
    assert_eq!(response["result"], json!({ "content": [{ "type": "text", "text": text }] }));
    text.to_owned()
}

fn call(tool: &str, arguments: Value) -> String {
    call_in(Path::new(ROOT), &["--no-files"], tool, arguments)
}

#[test]
fn initialize_agrees_on_a_revision() {
    let revision = |params| ask("initialize", params)["result"]["protocolVersion"].clone();
    assert_eq!(revision(json!({})), "2025-06-18");
    assert_eq!(revision(json!({ "protocolVersion": "2024-11-05" })), "2024-11-05");
    assert_eq!(revision(json!({ "protocolVersion": "2031-01-01" })), "2025-11-25");
}

#[test]
fn a_stateless_request_names_its_revision_and_capabilities() {
    let meta = |version, capabilities| json!({ "_meta": { "io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": capabilities } });
    let listed = ask("tools/list", meta("2026-07-28", json!({})))["result"].clone();
    assert_eq!((&listed["resultType"], listed["ttlMs"].is_u64()), (&json!("complete"), true));
    assert_eq!(ask("tools/list", meta("2026-07-28", Value::Null))["error"]["code"], -32602);
    let unsupported = ask("server/discover", meta("2031-01-01", json!({})))["error"].clone();
    assert_eq!(
        (&unsupported["code"], &unsupported["data"]["supported"][0]),
        (&json!(-32022), &json!("2026-07-28"))
    );
}

#[test]
fn every_line_that_asks_gets_an_answer_and_the_service_goes_on() {
    let deep = format!(
        r#"{{"id":9,"method":"tools/call","params":{}{}}}"#,
        "[".repeat(100_000),
        "]".repeat(100_000)
    );
    let lines: [&[u8]; 17] = [
        br#"{"jsonrpc":"2.0","id":12345678901234567890123,"method":"ping"}"#,
        br#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#,
        br#"{"jsonrpc":"2.0","id":"r","result":{}}"#,
        b"",
        b"not JSON",
        b"\"\xff\"",
        b"42",
        b"[]",
        br#"{"id":{},"method":"ping"}"#,
        br#"[{"id":2,"method":"ping"},{"method":"x"},{"id":3,"method":"resources/list"}]"#,
        br#"{"id":4,"method":"tools/call","params":{"name":"other"}}"#,
        br#"{"id":5,"method":"tools/call","params":{"name":"flang_check","arguments":{"source":""}}}"#,
        br#"{"id":6,"method":"tools/call","params":{"name":"flang_prove","arguments":{"source":"x"}}}"#,
        br#"{"id":7,"method":"tools/call","params":{"name":"flang_check","arguments":{"source":"x","files":[]}}}"#,
        br#"{"id":8,"method":"tools/call","params":7}"#,
        deep.as_bytes(),
        &vec![b' '; 33 << 20],
    ];
    insta::assert_snapshot!(exchange(Path::new(ROOT), &[], &lines.join(&b'\n')).join("\n"));
}

#[test]
fn check_gives_totals_then_what_is_open_then_names() {
    insta::assert_snapshot!(call("flang_check", json!({ "source": format!("{CAP}{OPEN_CLAIM}") })));
}

#[test]
fn the_first_line_tells_the_outcome() {
    let (with_false, with_process) = (format!("{CAP}{FALSE_CLAIM}"), format!("{CAP}\nprocess «P»\n"));
    let prove = |source: &str, claim| call("flang_prove", json!({ "source": source, "claim": claim }));
    #[rustfmt::skip]
    let rows = [
        (call("flang_check", json!({ "source": with_false })), "Программа НЕ ПРОШЛА проверку языка, и ведомость доказательства поэтому не печатается.\n\nFLANG_BOUND_ON_NAN, line 10, column 1: ", ""),
        (call("flang_check", json!({ "source": with_process })), "Ведомость НЕ ПЕЧАТАЕТСЯ, и препятствие названо: ", "FLANG_UNSUPPORTED"),
        (prove(&with_false, "ordered"), "Программа НЕ ПРОШЛА проверку языка, доказывать нечего:\n\n", "x = (0 divided by 0)"),
        (prove(&with_false, "«capped»"), GLOSSARY, "«ок».\n\n  postcondition «capped» of function «Cap» — proved"),
        (prove(CAP, "sensible"), GLOSSARY, "\n\n  precondition «sensible» of function «Cap» — "),
        (prove(&with_false, "caped"), "Обещания «caped» в программе нет.\n\n", "«capped», «ordered»; did you mean «capped»?"),
        (prove("function", "capped"), "Программа НЕ ПРОШЛА проверку языка, доказывать нечего:\n\nFLANG_PARSE, ", ""),
    ];
    for (text, start, part) in rows {
        assert!(text.starts_with(start) && text.contains(part), "{text}");
    }
}

#[test]
fn prove_judges_only_the_named_promise_and_what_it_needs() {
    let source = format!("{CAP}{FALSE_CLAIM}{OPEN_CLAIM}");
    let report: Value = serde_json::from_str(&call(
        "flang_prove",
        json!({ "source": source, "claim": "capped", "format": "json" }),
    ))
    .unwrap();
    assert_eq!((report["claims"].as_array().unwrap().len(), &report["diagnostics"]), (1, &json!([])));
}

#[test]
fn three_hundred_proved_claims_fit_a_conversation() {
    let name = |n| format!("the result of step number {n} stays within all of its declared bounds");
    let function = |n| {
        format!(
            "total function «Step {n}»\n  returns nat\n  ensures «{}» result is at most {n}\n  {n}\n",
            name(n)
        )
    };
    let text = call("flang_check", json!({ "source": (0..300).map(function).collect::<String>() }));
    assert!(text.contains("claims 300: proved 300") && text.chars().count() < 15_000, "{text}");
}

#[test]
fn imports_come_from_the_call_or_from_sources_under_the_root() {
    let library = "module «Lib»\n\ntotal function «One»\n  returns nat\n  1\n";
    let project = Project::new(&[
        ("top/flang.package", ""),
        ("top/lib.flang", library),
        ("top/notes.txt", library),
        ("top/work/.keep", ""),
        ("outside.flang", library),
    ]);
    let work = project.path().join("top/work");
    std::os::unix::fs::symlink("../../outside.flang", work.join("link.flang")).unwrap();
    std::os::unix::fs::symlink("../notes.txt", work.join("notes.flang")).unwrap();
    let check = |flags: &[&str], from: &str, files: Value| {
        let source = format!(
            "module «M»\n  uses «Lib»{from}\n\ntotal function «Two»\n  returns number\n  «One» plus «One»\n"
        );
        call_in(&work, flags, "flang_check", json!({ "source": source, "files": files }))
    };
    let from = |path: &str| format!(" from {path:?}");
    let outside = project.path().join("outside.flang");

    assert!(check(&[], &from("../lib.flang"), Value::Null).starts_with(GLOSSARY));
    assert!(check(&["--root", "../.."], &from("link.flang"), Value::Null).starts_with(GLOSSARY));
    assert!(
        check(&["--no-files"], &from("a/../b.flang"), json!({ "./b.flang": library })).starts_with(GLOSSARY)
    );
    assert!(check(&["--no-files"], "", json!({ "b.flang": library })).starts_with(GLOSSARY));
    let forbidden =
        ["../../outside.flang", outside.to_str().unwrap(), "link.flang", "../notes.txt", "notes.flang"];
    let refusals = forbidden.map(|path| (path, check(&[], &from(path), Value::Null)));
    let closed = [["--no-files"].as_slice(), &["--root", "."]]
        .map(|flags| ("../lib.flang", check(flags, &from("../lib.flang"), Value::Null)));
    for (path, text) in refusals.into_iter().chain(closed) {
        assert!(
            text.matches("FLANG_").count() == 1
                && text.contains("FLANG_IMPORT_NOT_FOUND")
                && text.contains(path),
            "{text}"
        );
    }
}

#[test]
fn the_official_client_works_with_and_without_the_handshake() {
    let sdk = crate::common::installed_by_pip("tests/mcp_client/requirements.txt", "mcp-sdk");
    for (mode, revision) in [("legacy", "2025-11-25"), ("auto", "2026-07-28")] {
        let mut client = Command::new("python3");
        client.current_dir(ROOT).env("PYTHONPATH", &sdk).args([
            "tests/mcp_client/client.py",
            FLANG,
            mode,
            CAP,
        ]);
        let seen = Output::of(&mut client).json();
        assert_eq!(
            (&seen["revision"], &seen["tools"]),
            (&json!(revision), &json!(["flang_check", "flang_prove"]))
        );
        assert_eq!(
            (&seen["check"]["claims"][0]["verdict"], &seen["refused"], &seen["totals"]),
            (&json!("proved"), &json!(true), &json!([{ "result": "59.97" }, true]))
        );
        assert_eq!(seen["instructions"], include_str!("../../docs/primer.md"));
        assert!(seen["prove"].as_str().unwrap().starts_with(GLOSSARY));
    }

    let source = "uses «Date and time»
type «Tree»\n  variant «Leaf»\n  variant «Fork» contains left: «Tree», due: «Date»
total function «Wide» accepts n: big integer, x: number, m: i32 returns nat
  requires «positive» n is greater than 0\n  requires «two» m equals 1 or m equals 2\n  0
total function «Odd» accepts x: number, m: i32, s: string, tree: «Tree» returns nat
  requires «open» x is greater than 0\n  requires «gap» m equals 1 or m equals 3\n  requires «other» s is not equal to \"\"\n  0";
    let project = Project::new(&[("a.flang", source)]);
    for (flags, refused) in [(&[][..], "Odd\n"), (&["--portable", "--strict-keys"], "")] {
        project.write("tools.json", project.flang(&[&["mcp-schema", "a.flang"], flags].concat()).stdout);
        let mut genai = Command::new("python3");
        genai
            .current_dir(ROOT)
            .env("PYTHONPATH", &sdk)
            .arg("tests/mcp_client/genai.py")
            .arg(project.path().join("tools.json"));
        let output = Output::of(&mut genai);
        assert_eq!((output.code, &*output.stdout), (0, refused), "{output}");
    }
}

/// The answers to `lines`, after a handshake on `revision`.
fn answers_at(revision: &str, flags: &[&str], lines: &[&str]) -> Vec<Value> {
    let hello = json!({ "id": 0, "method": "initialize", "params": { "protocolVersion": revision } });
    let output = flang_fed(
        ROOT,
        &[&["--mcp-mode", "--no-files"], flags].concat(),
        format!("{hello}\n{}", lines.join("\n")),
    );
    output.stdout.lines().skip(1).map(|line| line.parse().unwrap()).collect()
}

#[test]
fn each_revision_gets_errors_in_its_own_form() {
    let half =
        r#"{"id":2,"method":"tools/call","params":{"name":"flang_check","arguments":{"source":"\ud83d"}}}"#;
    let lines = ["{", r#"{"id":1,"method":"tools/list","params":{"cursor":"x"}}"#, half];
    for (revision, is_modern) in [("2025-06-18", false), ("2025-11-25", true)] {
        let [unread, cursor, half] = &answers_at(revision, &[], &lines)[..] else { panic!() };
        assert_eq!(unread.get("id"), (!is_modern).then_some(&Value::Null));
        assert_eq!(cursor["error"]["code"], -32602);
        assert!(
            half.to_string().contains("half of a surrogate pair")
                && (half["result"]["isError"] == true) == is_modern,
            "{half}"
        );
    }
}

#[test]
fn the_manual_is_searched_in_both_languages() {
    for (query, heading) in [
        ("reverse a list", "› «Reverse»"),
        ("days between dates", "› «Days between»"),
        ("сортировать", "«Сортировать»"),
        ("optional fields", "› Optional fields"),
        ("FLANG_NOT_TOTAL", "› FLANG_NOT_TOTAL"),
        ("zzzz", "Nothing matches"),
    ] {
        let call = json!({ "id": 1, "method": "tools/call", "params": { "name": "flang_docs", "arguments": { "query": query } } });
        let answers = answers_at("2025-11-25", &["--with-docs"], &[&call.to_string()]);
        let text = answers[0]["result"]["content"][0]["text"].as_str().unwrap();
        assert!(text.lines().next().unwrap().contains(heading), "{query}: {text}");
    }
}
