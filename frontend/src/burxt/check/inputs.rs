//! The values on which to replay a claim, given as Burxt expressions.

use flang_lang::diagnostic::Diagnostic;
use flang_lang::diagnostic::problem::{BurxtProblem, TypeProblem};
use flang_lang::ir::{FunctionId, Scope};

use super::body::Body;
use super::failure::{Failure, LeftOut};
use super::lower;
use super::ty::Ty;
use crate::burxt::link::files;
use crate::burxt::syntax::parse_input;
use crate::emit;
use crate::language::{Inputs, Linked, WithInputs};

/// For a program that has no errors.
pub fn check_with_inputs(linked: &mut Linked, function: FunctionId, inputs: &Inputs) -> WithInputs {
    let files = files(linked);
    let (mut program, declarations) = lower(&files, &mut Vec::new());
    let signature = &declarations.signatures[function.index()];
    let written = signature.written;
    let is_param = |name: &str| written.params.iter().any(|it| it.name.text == name);
    if let Some((name, _)) = inputs.iter().find(|(name, _)| !is_param(name)) {
        let problem = TypeProblem::UnknownParameter { declaration: written.name.clone(), name: name.clone() };
        return Err(vec![Diagnostic::error(problem, None)]);
    }
    // A generic function cannot look into its arguments, so any one type shows what it does.
    let type_args = vec![Some(Ty::Int); written.generics.len()];
    let left_out = LeftOut::default();
    let mut constants = Vec::new();
    for (param, ty) in written.params.iter().map(|param| &param.name.text).zip(&signature.params) {
        let lacking = || vec![Diagnostic::error(TypeProblem::InputLacks { param: param.clone() }, None)];
        let (_, text) = inputs.iter().find(|(name, _)| name == param).ok_or_else(lacking)?;
        let file = linked.sources.add(format!("<{param}>"), text.trim());
        let value = parse_input(&linked.sources, file).map_err(|error| vec![error])?;
        let ty = match ty.instantiate(&type_args).ok_or_else(lacking)? {
            // A wrong length is for the precondition to refuse.
            Ty::Array(item, _) => Ty::Array(item, None),
            ty => ty,
        };
        let mut body = Body::of_input(&declarations, &left_out, &mut program);
        let root = body.stored(&value, &ty).map_err(|failure| vec![refusal(param, failure)])?;
        let name = body.intern(&format!("<{param}>"));
        let result = body.temporary("result", &ty.to_ir());
        let scope = Scope { locals: body.locals, ..Scope::default() };
        constants.push(FunctionId(program.functions.len() as u32));
        program.functions.push(emit::function(name, scope, result, ty.to_ir(), root, value.span));
    }
    Ok((program, constants))
}

fn refusal(param: &str, failure: Failure) -> Diagnostic {
    match failure {
        Failure::IllTyped(problem, span) => Diagnostic::error(problem, span),
        Failure::Unsupported(reason, span) => {
            Diagnostic::error(BurxtProblem::NotJudged { name: param.to_owned(), reason }, span)
        }
    }
}
