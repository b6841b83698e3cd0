//! `flang lsp`, over its standard streams.

use std::io::{BufReader, Write};
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::common::{FLANG, Output, ROOT, flang_fed, installed_by_pip, isolated};

fn framed(body: impl ToString) -> String {
    format!("Content-Length: {}\r\n\r\n{}", body.to_string().len(), body.to_string())
}

fn request(id: u32, method: &str, params: Value) -> String {
    framed(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }))
}

#[test]
fn an_editor_on_pygls_is_served() {
    let mut python = isolated("python3", &Path::new(ROOT).join("tests/lsp_client"));
    python.env("PYTHONPATH", installed_by_pip("tests/lsp_client/requirements.txt", "pygls")).args([
        "-B",
        "-m",
        "unittest",
        "test_server",
    ]);
    let output = Output::of(&mut python);
    assert!(output.code == 0 && !output.stderr.contains("Ran 0 tests"), "{output}");
}

#[test]
fn a_bad_message_costs_only_itself() {
    let nowhere =
        json!({ "textDocument": { "uri": "untitled:a" }, "position": { "line": 9, "character": 9 } });
    let messages = [
        request(1, "textDocument/hover", nowhere.clone()),
        request(2, "initialize", json!({ "capabilities": { "general": 7 } })),
        framed("not JSON"),
        framed("[".repeat(100_000)),
        "Content-Type: text/plain\r\n\r\n{}".to_owned(),
        framed(json!({ "id": 3, "method": 7 })),
        framed(json!({ "method": "textDocument/didOpen", "params": 7 })),
        request(4, "textDocument/hover", json!({ "position": "here" })),
        request(5, "textDocument/moniker", nowhere.clone()),
        request(6, "textDocument/hover", nowhere.clone()),
        request(7, "shutdown", Value::Null),
        request(8, "textDocument/hover", nowhere),
        "Content-Length: 99999999999999999\r\n\r\n".to_owned(),
    ];
    let output = flang_fed(ROOT, &["lsp"], messages.concat());
    let bodies = output.stdout.split("Content-Length: ").filter_map(|frame| frame.split_once("\r\n\r\n"));
    let answers = bodies.map(|(_, body)| serde_json::from_str::<Value>(body).unwrap());
    let answers =
        answers.filter(|it| it.get("id").is_some()).map(|it| format!("{} {}", it["id"], it["error"]["code"]));
    let expected = "1 -32002, 2 null, null -32700, null -32700, null -32700, 3 -32600, 4 -32602, 5 -32601, \
                    6 null, 7 null, 8 -32600, null -32700";
    assert_eq!((output.code, answers.collect::<Vec<_>>().join(", ").as_str()), (0, expected), "{output}");
}

#[test]
fn a_burxt_name_has_a_hover_and_a_definition() {
    let text = "function one() -> Int { return 1; }\nfunction f() -> Int {\nlet mutable sum = 0;\n\
                while sum < 3 { sum += one(); }\nreturn sum; }";
    let document = json!({ "uri": "untitled:a", "languageId": "burxt", "version": 1, "text": text });
    let at = |character: u32| json!({ "textDocument": document, "position": { "line": 3, "character": character } });
    let messages = [
        request(0, "initialize", json!({ "capabilities": {} })),
        framed(json!({ "jsonrpc": "2.0", "method": "textDocument/didOpen", "params": at(0) })),
        request(1, "textDocument/hover", at(7)),
        request(2, "textDocument/definition", at(7)),
        request(3, "textDocument/hover", at(24)),
        request(4, "textDocument/definition", at(24)),
        request(5, "shutdown", Value::Null),
    ];
    let output = flang_fed(ROOT, &["lsp"], messages.concat());
    let bodies = output.stdout.split("Content-Length: ").filter_map(|frame| frame.split_once("\r\n\r\n"));
    let answers: Vec<Value> = bodies.map(|(_, body)| serde_json::from_str(body).unwrap()).collect();
    let result = |id: u32| &answers.iter().find(|it| it["id"] == id).unwrap()["result"];
    assert_eq!(result(1)["contents"]["value"], "mutable sum: Int", "{output}");
    assert_eq!(result(2)["range"]["start"], json!({ "line": 2, "character": 12 }));
    assert_eq!(result(3)["contents"]["value"], "function one() -> Int");
    assert_eq!(result(4)["range"]["start"]["line"], 0);
}

#[test]
fn half_a_surrogate_pair_is_named_and_a_token_is_not_used_unasked() {
    let text = "total function «F» returns nat\n  ensures «one» result equals 1\n  1 // half";
    let document = json!({ "uri": "untitled:a", "languageId": "flang", "version": 1, "text": text });
    let edit = json!({ "textDocument": { "uri": "untitled:a", "version": 2 }, "contentChanges": [{ "text": text }] });
    let everything = json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 9, "character": 0 } });
    let messages = [
        request(1, "initialize", json!({ "capabilities": { "window": { "workDoneProgress": true } } })),
        framed(json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } })),
        framed(
            json!({ "method": "textDocument/didChange", "params": edit })
                .to_string()
                .replace("1 // half", r"2 // \ud83d"),
        ),
        request(2, "textDocument/inlayHint", json!({ "textDocument": document, "range": everything })),
    ];
    let mut command = isolated(FLANG, Path::new(ROOT));
    let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    server.stdin.as_mut().unwrap().write_all(messages.concat().as_bytes()).unwrap();
    let mut output = BufReader::new(server.stdout.take().unwrap());
    let mut seen = String::new();
    while !seen.contains("✗ violated") {
        seen += &serde_json::to_string(&lsp_server::Message::read(&mut output).unwrap().unwrap()).unwrap();
    }
    server.wait().unwrap();
    assert!(seen.contains(r"\\ud83d is half of a surrogate pair"), "{seen}");
    assert!(seen.contains("workDoneProgress/create") && !seen.contains("$/progress"), "{seen}");
}
