//! The editor: what it can do, and the way to it.

use std::io::Write;

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, json};

use super::position::Encoding;
use super::transport::Malformed;

#[derive(Clone, Copy, Default)]
pub struct Abilities {
    pub encoding: Encoding,
    pub markdown: bool,
    pub refreshes_hints: bool,
    pub shows_progress: bool,
    pub versioned_edits: bool,
}

impl Abilities {
    /// Reads only what it needs, so that no oddity elsewhere in `capabilities` keeps an editor out.
    pub fn of(capabilities: &Value) -> Self {
        let has = |path| capabilities.pointer(path) == Some(&Value::Bool(true));
        let listed = |path| {
            let items = capabilities.pointer(path).and_then(Value::as_array);
            items.into_iter().flatten().filter_map(Value::as_str)
        };
        Self {
            encoding: listed("/general/positionEncodings").find_map(Encoding::named).unwrap_or_default(),
            markdown: listed("/textDocument/hover/contentFormat").any(|format| format == "markdown"),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            shows_progress: has("/window/workDoneProgress"),
            versioned_edits: has("/workspace/workspaceEdit/documentChanges"),
        }
    }
}

pub type Answer = Result<Value, (ErrorCode, String)>;

pub struct Client<'o> {
    output: &'o mut dyn Write,
    requests: i32,
    pub is_gone: bool,
}

impl<'o> Client<'o> {
    pub fn new(output: &'o mut dyn Write) -> Self {
        Self { output, requests: 0, is_gone: false }
    }

    pub fn answer(&mut self, id: RequestId, answer: Answer) {
        self.send(match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    pub fn reject(&mut self, message: &Malformed) {
        self.is_gone |= message.answer(self.output).is_err();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification { method: method.to_owned(), params });
    }

    pub fn ask(&mut self, method: &str, params: Value) -> RequestId {
        self.requests = self.requests.wrapping_add(1);
        self.send(Request { id: self.requests.into(), method: method.to_owned(), params });
        self.requests.into()
    }

    pub fn log_error(&mut self, message: &str) {
        self.notify("window/logMessage", json!({ "type": 1, "message": message }));
    }

    fn send(&mut self, message: impl Into<Message>) {
        self.is_gone |= message.into().write(&mut self.output).is_err();
    }
}
