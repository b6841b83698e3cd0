//! Framing. `lsp_server` would allocate whatever a header asks for, and lose its place after a bad one.

use std::io::{self, BufRead, Read, Write};

use flang_lang::diagnostic::MAX_SOURCE_MIB;
use flang_lang::eval::json::lone_surrogates;
use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

/// Room for the longest source with every character escaped.
const MAX_MESSAGE_BYTES: u64 = 8 * ((MAX_SOURCE_MIB as u64) << 20);
const LENGTH_HEADER: &str = "content-length:";
/// Added to the parameters of a message in which such an escape was replaced by U+FFFD, which is as wide.
pub const LONE_SURROGATE: &str = "flang/loneSurrogate";

pub struct Malformed {
    /// Null if it could not be read.
    id: Value,
    code: ErrorCode,
    detail: String,
}

impl Malformed {
    fn unreadable(detail: impl ToString) -> Self {
        Self { id: Value::Null, code: ErrorCode::ParseError, detail: detail.to_string() }
    }

    pub fn answer(&self, output: &mut dyn Write) -> io::Result<()> {
        let error = json!({ "code": self.code as i32, "message": self.detail });
        let text = json!({ "jsonrpc": "2.0", "id": self.id, "error": error }).to_string();
        write!(output, "Content-Length: {}\r\n\r\n{text}", text.len())?;
        output.flush()
    }
}

/// `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> Option<Result<Message, Malformed>> {
    let Some(length) = read_header(input)? else {
        return Some(Err(Malformed::unreadable("Content-Length")));
    };
    let mut content = input.take(length);
    let mut body = Vec::new();
    if length > MAX_MESSAGE_BYTES {
        io::copy(&mut content, &mut io::sink()).ok()?;
        return Some(Err(Malformed::unreadable(format!("Content-Length > {MAX_MESSAGE_BYTES}"))));
    }
    (content.read_to_end(&mut body).ok()? as u64 == length).then(|| parse(&body))
}

/// The length of the body, if the header gives one.
fn read_header(input: &mut impl BufRead) -> Option<Option<u64>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.take(MAX_MESSAGE_BYTES).read_until(b'\n', &mut line).ok().filter(|read| *read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if line.trim().is_empty() {
            return Some(length);
        }
        // The body of a message that had no length may stand before it.
        if let Some((_, digits)) = line.rsplit_once(LENGTH_HEADER) {
            length = digits.trim().parse().ok();
        }
    }
}

fn parse(body: &[u8]) -> Result<Message, Malformed> {
    // A buffer may hold half of a surrogate pair. Dropping the edit would leave the verdicts of the text before it.
    let text = str::from_utf8(body).map_err(Malformed::unreadable)?;
    let mut mended = body.to_vec();
    lone_surrogates(text).for_each(|escape| mended[escape].copy_from_slice(br"\ufffd"));
    let mut value: Value = serde_json::from_slice(&mended).map_err(Malformed::unreadable)?;
    if let Some((escape, Value::Object(params))) = lone_surrogates(text).next().zip(value.get_mut("params")) {
        params.insert(LONE_SURROGATE.to_owned(), text[escape].into());
    }
    let id = value.get("id").cloned().unwrap_or_default();
    let message = match (value.get("method"), &id) {
        (Some(_), Value::Null) => serde_json::from_value(value).map(Message::Notification),
        (Some(_), _) => serde_json::from_value(value).map(Message::Request),
        (None, _) => serde_json::from_value(value).map(Message::Response),
    };
    message.map_err(|error| Malformed { id, code: ErrorCode::InvalidRequest, detail: error.to_string() })
}
