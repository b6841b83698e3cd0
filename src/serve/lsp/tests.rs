use std::io::{BufReader, pipe};

use gen_lsp_types::Position;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use super::position::{Encoding, Lines};
use super::*;

#[test]
fn a_position_outside_the_text_or_inside_a_character_is_moved_back() {
    let lines = Lines::new("я🙂b\r\nc\rd", Encoding::Utf16);
    let offset = |(line, character)| lines.offset(Position { line, character });
    assert_eq!(
        [(0, 1), (0, 2), (0, 3), (0, 99), (1, 0), (2, 0), (9, 0)].map(offset),
        [2, 2, 6, 7, 9, 11, 12]
    );
    assert_eq!(lines.position(6), Position { line: 0, character: 3 });
}

#[test]
fn a_file_has_many_uris() {
    let path = Path::new("/я/a b%.flang");
    assert_eq!(uri::from_path(path), "file:///%D1%8F/a%20b%25.flang");
    for spelling in
        ["file:///%D1%8F/a%20b%25.flang", "FILE:/%d1%8f/a b%.flang", "file://localhost/я/a b%25.flang"]
    {
        assert_eq!(uri::to_path(spelling).as_deref(), Some(path), "{spelling}");
    }
    for other in ["untitled:Untitled-1", "git:/a.flang", "file://elsewhere/a.flang", "file:///%FF"] {
        assert_eq!(uri::to_path(other), None, "{other}");
    }
}

struct Panicking;

impl Host for Panicking {
    fn prove(&self, _: &mut Module, _: Arc<AtomicBool>, _: Arc<dyn Observer>) -> Verdicts {
        panic!("in a proof")
    }

    fn library_file(&self, _: &Path, _: &str) -> Option<PathBuf> {
        panic!("in a request")
    }
}

#[test]
fn a_panic_costs_one_request_or_one_proof() {
    let ((input, mut to_server), (from_server, output)) = (pipe().unwrap(), pipe().unwrap());
    let options = Options { lang: None, limits: Limits::default() };
    let server = thread::spawn(move || serve(&Panicking, options, BufReader::new(input), output));
    let text = "module «M»\n  uses «Logic»\n";
    let document = json!({ "uri": "untitled:a", "languageId": "flang", "version": 1, "text": text });
    let start = json!({ "line": 1, "character": 9 });
    let params =
        json!({ "textDocument": document, "position": start, "range": { "start": start, "end": start } });
    let (mut from_server, mut published) = (BufReader::new(from_server), Value::Null);
    let mut ask = |method: &str| {
        Message::from(Request::new(1.into(), method.to_owned(), &params)).write(&mut to_server).unwrap();
        if method == "initialize" {
            let opening = Notification::new("textDocument/didOpen".to_owned(), &params);
            Message::from(opening).write(&mut to_server).unwrap();
        }
        loop {
            match Message::read(&mut from_server).unwrap().unwrap() {
                Message::Response(response) => return response.response_result.err().map(|error| error.code),
                Message::Notification(notification) => published = notification.params,
                Message::Request(_) => {}
            }
        }
    };
    let methods =
        ["initialize", "textDocument/definition", "textDocument/inlayHint", "textDocument/hover", "shutdown"];
    assert_eq!(methods.map(&mut ask), [None, Some(-32603), None, None, None]);
    assert_eq!(published["diagnostics"][0]["message"], diagnostics::internal_error(Lang::En));
    drop(to_server);
    assert!(server.join().unwrap());
}

/// Tells of each verdict, and then goes on working until it is cancelled.
#[cfg(feature = "z3")]
struct Unfinished;

#[cfg(feature = "z3")]
impl Host for Unfinished {
    fn prove(
        &self,
        module: &mut Module,
        cancelled: Arc<AtomicBool>,
        observer: Arc<dyn Observer>,
    ) -> Verdicts {
        use crate::driver::{PoolProver, Prover, with_context};
        let solver = &mut flang_solver::InProcess::default();
        let pool = &mut flang_prover::Worker { solver, interrupted: &|| false };
        let scope = flang_kernel::verdict::ProofScope::File(Vec::new());
        let verdicts = PoolProver { pool, effort: 0.0 }.prove(module, &scope);
        let typed = module.typed().unwrap();
        with_context(typed.program, typed.termination, |context| {
            verdicts.claims.iter().for_each(|verdict| observer.settled(context, verdict))
        });
        while !cancelled.load(std::sync::atomic::Ordering::Relaxed) {
            thread::sleep(std::time::Duration::from_millis(5));
        }
        verdicts
    }

    fn library_file(&self, _: &Path, _: &str) -> Option<PathBuf> {
        None
    }
}

#[cfg(feature = "z3")]
#[test]
fn a_violation_is_shown_while_the_proof_goes_on() {
    let ((input, mut to_server), (from_server, output)) = (pipe().unwrap(), pipe().unwrap());
    let options = Options { lang: None, limits: Limits::default() };
    let server = thread::spawn(move || serve(&Unfinished, options, BufReader::new(input), output));
    let text =
        "total function «F» accepts n: nat returns nat\n  ensures «small» result is less than 9\n  n\n";
    let document = json!({ "uri": "untitled:a", "languageId": "flang", "version": 1, "text": text });
    Message::from(Request::new(1.into(), "initialize".to_owned(), json!({}))).write(&mut to_server).unwrap();
    let opening = Notification::new("textDocument/didOpen".to_owned(), json!({ "textDocument": document }));
    Message::from(opening).write(&mut to_server).unwrap();
    let mut from_server = BufReader::new(from_server);
    let shown = std::iter::from_fn(|| Message::read(&mut from_server).unwrap()).find_map(|message| {
        let Message::Notification(it) = message else { return None };
        it.params["diagnostics"][0]["message"].as_str().map(str::to_owned)
    });
    assert!(shown.as_ref().is_some_and(|it| it.contains("n = 9")), "{shown:?}");
    Message::from(Request::new(2.into(), "shutdown".to_owned(), Value::Null)).write(&mut to_server).unwrap();
    drop(to_server);
    assert!(server.join().unwrap());
}
