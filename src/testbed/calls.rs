//! Calls on which the binary and the bindings must agree.

use std::path::Path;

use flang_lang::eval::json::{Form, to_json_text};
use flang_lang::ir::DeclarationId;
use flang_prover::inputs::Inputs;
use serde_json::json;

use crate::driver::Module;
use crate::files::{Confined, Sandbox};

/// `count` lines of `run --batch` for each function of the first of `files`, admissible or not.
pub fn sample_calls(files: &[(&str, &str)], count: usize, seed: u64) -> Vec<String> {
    let nowhere = Sandbox::nowhere();
    let module =
        Module::load(Path::new(files[0].0), files[0].1, &Confined::new(&nowhere, files.iter().copied()));
    let Some(typed) = module.typed() else { return Vec::new() };
    let program = typed.program;
    let mut lines = Vec::new();
    for function in program.functions_in_scope().filter(|it| program.is_own(DeclarationId::Function(*it))) {
        let declaration = DeclarationId::Function(function);
        let inputs = Inputs::new(program, typed.termination, declaration, seed).with_edges(count / 2, seed);
        lines.extend(inputs.take(count).filter_map(|input| {
            let members = program[function].scope.params().iter().zip(&input).map(|(param, value)| {
                let text = to_json_text(program, value, &param.ty, Form::Quoted).ok()?;
                Some(format!("{}:{text}", json!(program.json_name(param.name))))
            });
            let args = members.collect::<Option<Vec<_>>>()?.join(",");
            Some(format!(r#"{{"function":{},"args":{{{args}}}}}"#, json!(program.name_of(declaration))))
        }));
    }
    lines
}
