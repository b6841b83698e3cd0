//! The values on which to replay a claim, given as source text.

use flang_lang::diagnostic::Diagnostic;
use flang_lang::diagnostic::problem::{Kind, TypeProblem};
use flang_lang::ir::{DeclarationId, Expr, FunctionId};

use super::Checker;
use super::body::{Body, Cause, Expected, Mode};
use crate::emit;
use crate::flang::syntax;
use crate::flang::syntax::tree::{Init, Name};
use crate::language::{Inputs, Linked, WithInputs};

pub fn check_with_inputs(linked: &mut Linked, declaration: DeclarationId, inputs: &Inputs) -> WithInputs {
    let mut given = Vec::new();
    let mut errors = Vec::new();
    for (name, text) in inputs {
        let file = linked.sources.add(format!("<{name}>"), text.trim());
        match syntax::parse_input(&linked.sources, file, linked.lang) {
            Ok(value) => {
                let name = Name { text: name.as_str().into(), quoted: true, span: value.span };
                given.push(Init { name, value });
            }
            Err(error) => errors.push(error),
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let mut checker = Checker::run(linked);
    let functions = if checker.has_errors() { Vec::new() } else { checker.add_inputs(declaration, &given) };
    match checker.finish() {
        (Some(program), _) => Ok((program, functions)),
        (None, diagnostics) => Err(diagnostics.into_iter().filter(Diagnostic::is_error).collect()),
    }
}

impl<'a> Checker<'a> {
    fn add_inputs(&mut self, declaration: DeclarationId, given: &'a [Init]) -> Vec<FunctionId> {
        let inputs = self.inputs_of(declaration);
        let mut values = vec![None; inputs.params.len()];
        for Init { name, value } in given {
            let as_spelled = inputs.params.iter().position(|param| param.name.text == name.text);
            let Some(position) = as_spelled.or_else(|| self.position_of(inputs.params, name)) else {
                let error = self.unknown_parameter(inputs.declaration, inputs.params, name);
                self.diagnostics.push(Diagnostic { span: None, ..error });
                return Vec::new();
            };
            if values[position].replace(value).is_some() {
                let problem = TypeProblem::NamedTwice { kind: Kind::Parameter, name: name.text.to_string() };
                self.diagnostics.push(Diagnostic::error(problem, None));
            }
        }

        // One body holds them all, since they share the declaration's type arguments.
        let mut body = Body::new(self, &[], &[], &[]);
        body.mode = Mode::BaseTypes;
        let type_args = body.fresh_types(inputs.type_params.len());
        let mut roots = Vec::new();
        for ((param, ty), value) in inputs.params.iter().zip(inputs.types.iter()).zip(values) {
            let Some(value) = value else {
                let problem = TypeProblem::InputLacks { param: body.checker.shown(&param.name).to_owned() };
                body.checker.diagnostics.push(Diagnostic::error(problem, None));
                continue;
            };
            let cause = Cause::Argument {
                function: body.checker.shown(inputs.declaration),
                param: body.checker.shown(&param.name),
            };
            let root = body.check(value, &Expected::new(ty.instantiate(&type_args), cause));
            roots.push((&param.name.text, root, body.declare("результат", body.ty(root))));
        }
        let scope = body.commit();

        let first = self.program.functions.len() as u32;
        for (param, root, result) in roots {
            let name = self.intern(&format!("<{param}>"));
            let Expr { ty, span, .. } = &self.program[root];
            let function = emit::function(name, scope.clone(), result, ty.erase(), root, *span);
            self.program.functions.push(function);
        }
        (first..self.program.functions.len() as u32).map(FunctionId).collect()
    }
}
