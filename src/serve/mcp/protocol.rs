//! What each message means. A request that names its revision in `_meta` is served statelessly; any
//! other by the earlier rules, under which we need no handshake either.

use std::sync::atomic::{AtomicBool, Ordering};

use flang_lang::diagnostic::{Lang, Localize};
use flang_lang::eval::json::lone_surrogate;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::Tools;
use super::params::Params;

pub const PARSE_ERROR: i32 = -32700;
pub const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
pub const INVALID_PARAMS: i32 = -32602;
pub const INTERNAL_ERROR: i32 = -32603;
const UNSUPPORTED_VERSION: i32 = -32022;

const STATELESS_REVISION: &str = "2026-07-28";
/// Those that `initialize` can choose, newest first.
const HANDSHAKE_REVISIONS: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
/// For an `initialize` that names none.
const DEFAULT_REVISION: &str = "2025-06-18";
/// From this one on, bad arguments are a failed result, which the model gets to read, and an error that answers no
/// known request has no `id`. The schemas before it have no form for such an error, so JSON-RPC's null stands.
const MODERN_REVISION: &str = "2025-11-25";
const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
const CAPABILITIES_KEY: &str = "io.modelcontextprotocol/clientCapabilities";
const LIST_LIFETIME_MS: u32 = 3_600_000;

#[derive(Debug, Serialize)]
pub struct Error {
    code: i32,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Value>,
    #[serde(skip)]
    is_bad_input: bool,
}

impl Error {
    pub fn new(code: i32, message: String) -> Self {
        Self { code, message, data: None, is_bad_input: false }
    }

    /// Arguments that a tool refuses. The revision decides how that is told.
    pub fn bad_input(message: String) -> Self {
        Self { is_bad_input: true, ..Self::new(INVALID_PARAMS, message) }
    }
}

pub fn text_result(text: &str) -> Value {
    json!({ "content": [{ "type": "text", "text": text }] })
}

/// The result of a tool that failed.
pub fn failure(message: &str) -> Value {
    json!({ "content": [{ "type": "text", "text": message }], "isError": true })
}

/// What the latest `initialize` or stateless request settled.
#[derive(Default)]
pub struct Agreement {
    is_modern: AtomicBool,
    was_stateless: AtomicBool,
}

impl Agreement {
    pub fn response(&self, id: Option<&RawValue>, outcome: Result<Value, Error>) -> String {
        let omits_null = self.is_modern.load(Ordering::Relaxed) || self.was_stateless.load(Ordering::Relaxed);
        let id = match id.map(RawValue::get).filter(|id| !id.starts_with(['{', '[', 't', 'f', 'n'])) {
            None if omits_null && outcome.is_err() => String::new(),
            id => format!(r#""id":{},"#, id.unwrap_or("null")),
        };
        let (key, body) = match outcome {
            Ok(result) => ("result", result),
            Err(error) => ("error", json!(error)),
        };
        format!(r#"{{"jsonrpc":"2.0",{id}"{key}":{body}}}"#)
    }
}

/// A request, a notification, or something that is neither.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Message {
    /// Kept as text, to be echoed unchanged. Unlike a missing id, null is answered.
    #[serde(deserialize_with = "present")]
    pub id: Option<Box<RawValue>>,
    method: Value,
    params: Params,
    #[serde(deserialize_with = "present")]
    result: Option<Box<RawValue>>,
    #[serde(deserialize_with = "present")]
    error: Option<Box<RawValue>>,
}

fn present<'d, D: serde::Deserializer<'d>>(deserializer: D) -> Result<Option<Box<RawValue>>, D::Error> {
    Deserialize::deserialize(deserializer).map(Some)
}

impl Message {
    /// What is not an object becomes a message with no method, which is answered as invalid.
    pub fn read(json: &RawValue) -> Message {
        let is_object = json.get().starts_with('{');
        is_object.then(|| serde_json::from_str(json.get()).ok()).flatten().unwrap_or_default()
    }

    pub fn is(&self, method: &str) -> bool {
        self.method == method
    }

    /// The id, in a form in which equal ids compare equal.
    pub fn key(&self) -> Option<Value> {
        serde_json::from_str(self.id.as_ref()?.get()).ok()
    }

    /// The id of the request that this message cancels.
    pub fn cancels(&self) -> Option<&Value> {
        self.params.others.get("requestId").filter(|_| self.is("notifications/cancelled"))
    }

    pub fn needs_answer(&self) -> bool {
        match self.method {
            Value::String(_) => self.id.is_some(),
            _ => self.result.is_none() && self.error.is_none(),
        }
    }

    pub fn answer(
        &self,
        tools: &dyn Tools,
        agreement: &Agreement,
        lang: Lang,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Value, Error> {
        let has_valid_id = self.key().is_some_and(|id| id.is_string() || id.is_number() || id.is_null());
        let Some(method) = self.method.as_str().filter(|_| has_valid_id) else {
            let message = say!(
                lang,
                "это не запрос JSON-RPC: нужен объект с полями «id» и «method»",
                "this is no JSON-RPC request: it needs «id» and «method» in an object"
            );
            return Err(Error::new(INVALID_REQUEST, message));
        };
        let is_stateless = method != "initialize" && self.is_stateless(lang)?;
        agreement.was_stateless.store(is_stateless, Ordering::Relaxed);
        let mut result = match method {
            "initialize" => {
                agreement.is_modern.store(self.revision() >= MODERN_REVISION, Ordering::Relaxed);
                json!({ "protocolVersion": self.revision(), "capabilities": capabilities(), "serverInfo": identity() })
            }
            "server/discover" => {
                json!({ "supportedVersions": all_revisions(), "capabilities": capabilities() })
            }
            "ping" => json!({}),
            "tools/list" if !self.params.others["cursor"].is_null() => {
                let message = say!(
                    lang,
                    "такого курсора служба не выдавала: список у неё один",
                    "the service gave no such cursor: its list has one page"
                );
                return Err(Error::new(INVALID_PARAMS, message));
            }
            "tools/list" => json!({ "tools": tools.list() }),
            "tools/call" => {
                let as_result = is_stateless || agreement.is_modern.load(Ordering::Relaxed);
                let name = self.params.others["name"].as_str().unwrap_or_default();
                let arguments = &self.params.arguments;
                let flaw = lone_surrogate(arguments.text()).map(|typo| Error::bad_input(typo.localize(lang)));
                match flaw.map_or_else(|| tools.call(name, arguments, cancelled), Err) {
                    Err(error) if error.is_bad_input && as_result => failure(&error.message),
                    outcome => outcome?,
                }
            }
            _ => {
                let message = say!(
                    lang,
                    "служба flang не знает метода «{method}»",
                    "the flang service has no method «{method}»"
                );
                return Err(Error::new(METHOD_NOT_FOUND, message));
            }
        };
        if let Some(text) =
            tools.instructions().filter(|_| ["initialize", "server/discover"].contains(&method))
        {
            result["instructions"] = text.into();
        }
        if is_stateless || method == "server/discover" {
            result["resultType"] = "complete".into();
            result["_meta"] = json!({ "io.modelcontextprotocol/serverInfo": identity() });
            if ["server/discover", "tools/list"].contains(&method) {
                result["ttlMs"] = LIST_LIFETIME_MS.into();
                result["cacheScope"] = "private".into();
            }
        }
        Ok(result)
    }

    /// The client's revision if we speak it, and otherwise our newest.
    fn revision(&self) -> &str {
        match self.params.others["protocolVersion"].as_str() {
            Some(asked) if HANDSHAKE_REVISIONS.contains(&asked) => asked,
            Some(_) => HANDSHAKE_REVISIONS[0],
            None => DEFAULT_REVISION,
        }
    }

    fn is_stateless(&self, lang: Lang) -> Result<bool, Error> {
        let meta = &self.params.others["_meta"];
        let missing = |key| {
            let message = say!(lang, "в «_meta» нет годного поля «{key}»", "«_meta» has no valid «{key}»");
            Error::new(INVALID_PARAMS, message)
        };
        match &meta[VERSION_KEY] {
            Value::Null if meta[CAPABILITIES_KEY].is_null() => Ok(false),
            Value::String(asked) if HANDSHAKE_REVISIONS.contains(&asked.as_str()) => Ok(false),
            Value::String(asked) if asked != STATELESS_REVISION => Err(Error {
                code: UNSUPPORTED_VERSION,
                message: say!(
                    lang,
                    "служба flang не знает редакции протокола «{asked}»",
                    "the flang service does not speak revision «{asked}»"
                ),
                data: Some(json!({ "supported": all_revisions(), "requested": asked })),
                is_bad_input: false,
            }),
            Value::String(_) if meta[CAPABILITIES_KEY].is_object() => Ok(true),
            Value::String(_) => Err(missing(CAPABILITIES_KEY)),
            _ => Err(missing(VERSION_KEY)),
        }
    }
}

fn all_revisions() -> Vec<&'static str> {
    std::iter::once(STATELESS_REVISION).chain(HANDSHAKE_REVISIONS).collect()
}

fn capabilities() -> Value {
    json!({ "tools": {} })
}

fn identity() -> Value {
    json!({ "name": "flang", "version": env!("CARGO_PKG_VERSION") })
}
