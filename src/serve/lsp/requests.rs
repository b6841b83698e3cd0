//! The requests about a document, and who answers each.

use gen_lsp_types::{Position, Range};
use lsp_server::{ErrorCode, Request};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::client::{Abilities, Answer};
use super::workspace::{View, Workspace};
use super::{completion, declarations, edits, hints, hover, references};

pub const INLAY_HINT: &str = "textDocument/inlayHint";

pub fn capabilities(abilities: Abilities) -> Value {
    json!({
        "positionEncoding": abilities.encoding.name(),
        // Whole texts, so that a message that was lost is made good by the next.
        "textDocumentSync": { "openClose": true, "change": 1 },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": true,
        "completionProvider": { "triggerCharacters": ["«", "."] },
        "documentFormattingProvider": true,
        "codeActionProvider": { "codeActionKinds": [edits::QUICK_FIX] },
        "inlayHintProvider": true,
    })
}

pub fn uri_of(request: &Request) -> &str {
    request.params["textDocument"]["uri"].as_str().unwrap_or_default()
}

/// Null for a document that is not open.
pub fn answer(workspace: &Workspace, request: &Request) -> Answer {
    let view = workspace.view(uri_of(request));
    let about =
        |answer: &dyn Fn(&View) -> Option<Value>| Ok(view.as_ref().and_then(answer).unwrap_or_default());
    let at = |answer: fn(&View, Position) -> Option<Value>| {
        let position = parameter(request, "position")?;
        about(&|view| answer(view, position))
    };
    let within = |answer: fn(&View, Range) -> Value| {
        let range = parameter(request, "range")?;
        about(&|view| Some(answer(view, range)))
    };
    match request.method.as_str() {
        "textDocument/hover" => at(hover::hover),
        "textDocument/definition" => at(declarations::definition),
        "textDocument/completion" => at(completion::complete),
        "textDocument/formatting" => about(&edits::formatting),
        "textDocument/references" => {
            let (position, context) = (parameter(request, "position")?, &request.params["context"]);
            let Some(view) = &view else { return Ok(Value::Null) };
            references::find(view, position, context["includeDeclaration"] == true)
        }
        "textDocument/rename" => {
            let (position, name) =
                (parameter(request, "position")?, parameter::<String>(request, "newName")?);
            view.as_ref().map_or(Ok(Value::Null), |view| references::rename(view, position, &name))
        }
        "textDocument/codeAction" if !wants_quick_fixes(request) => Ok(json!([])),
        "textDocument/codeAction" => within(edits::quick_fixes),
        INLAY_HINT => within(hints::verdicts),
        method => Err((ErrorCode::MethodNotFound, method.to_owned())),
    }
}

/// The empty kind is the one that all others fall under.
fn wants_quick_fixes(request: &Request) -> bool {
    request.params["context"]["only"]
        .as_array()
        .is_none_or(|kinds| kinds.iter().any(|it| it == "" || it == edits::QUICK_FIX))
}

fn parameter<T: DeserializeOwned>(request: &Request, name: &str) -> Result<T, (ErrorCode, String)> {
    T::deserialize(&request.params[name])
        .map_err(|error| (ErrorCode::InvalidParams, format!("{name}: {error}")))
}
