//! The lines of `run --batch`.

use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::eval::json::{Form, Json, Object, parse_object, with_plain_spaces};
use flang_lang::ir::FunctionId;

use crate::features::call::{CallError, Runner};
use crate::files::decode;

/// What messages call a line.
pub const LINE: &str = "--batch";

/// Whether the call has a result, and the line that answers it. With a `function`, a line is its arguments.
pub fn answer(
    runner: &Runner,
    function: Option<FunctionId>,
    line: Result<&[u8], CallProblem>,
) -> (bool, String) {
    let mut id = None;
    let outcome = line
        .and_then(|line| {
            decode(line).map_err(|reason| CallProblem::Unreadable { path: LINE.to_owned(), reason })
        })
        .map_err(|problem| runner.bad_call(problem))
        .and_then(|text| {
            let text = with_plain_spaces(&text);
            let object = parse_object(LINE, &text).map_err(|problem| runner.bad_call(problem))?;
            if let Some(function) = function {
                return runner.call(function, &object, Form::Quoted);
            }
            id = object.get("id").map(Json::to_text);
            call_named(runner, &object)
        });
    let id = id.map(|id| format!(r#""id":{id},"#)).unwrap_or_default();
    match outcome {
        Ok(result) => (true, format!(r#"{{{id}"ok":true,"result":{result}}}"#)),
        Err(error) => (false, format!(r#"{{{id}"ok":false,"error":{}}}"#, error.to_json())),
    }
}

fn call_named(runner: &Runner, request: &Object) -> Result<String, CallError> {
    let none = Object::default();
    let name = request.get("function").and_then(Json::as_str);
    let args = request.get("args").map_or(Some(&none), Json::as_object);
    let is_known = request.keys().all(|key| ["function", "args", "id"].contains(&key));
    let (name, args) = name
        .zip(args)
        .filter(|_| is_known)
        .ok_or_else(|| runner.bad_call(CallProblem::NotACall { flag: LINE }))?;
    runner.call(runner.function(name)?, args, Form::Quoted)
}
