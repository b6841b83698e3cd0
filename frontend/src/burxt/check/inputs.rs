//! The values on which to replay a claim, given as Burxt expressions.

use flang_lang::diagnostic::Diagnostic;
use flang_lang::diagnostic::problem::{BurxtProblem, TypeProblem};
use flang_lang::ir::FunctionId;

use super::body::Body;
use super::lower;
use crate::burxt::declared::failure::Failure;
use crate::burxt::declared::ty::Ty;
use crate::burxt::syntax::parse_input;
use crate::burxt::trees::trees;
use crate::language::{Inputs, Linked, WithInputs};

/// For a program that has no errors.
pub fn check_with_inputs(linked: &mut Linked, function: FunctionId, inputs: &Inputs) -> WithInputs {
    let (program, constants) = lower(&trees(linked), &mut Vec::new(), |declarations, lowerer| {
        let signature = &declarations.signatures[function.index()];
        let written = signature.written;
        let is_param = |name: &str| written.params.iter().any(|it| it.name.text == name);
        if let Some((name, _)) = inputs.iter().find(|(name, _)| !is_param(name)) {
            let problem =
                TypeProblem::UnknownParameter { declaration: written.name.clone(), name: name.clone() };
            return Err(Diagnostic::error(problem, None));
        }
        // Tests give a type parameter whole numbers.
        let type_args = vec![Ty::Int; written.generics.len()];
        let mut constants = Vec::new();
        for (param, ty) in written.params.iter().map(|param| &param.name.text).zip(&signature.params) {
            let lacking = || Diagnostic::error(TypeProblem::InputLacks { param: param.clone() }, None);
            let (_, text) = inputs.iter().find(|(name, _)| name == param).ok_or_else(lacking)?;
            let file = linked.sources.add(format!("<{param}>"), text.trim());
            let value = parse_input(&linked.sources, file)?;
            let typed = Body::of_input(declarations).stored(&value, &ty.instantiate(&type_args));
            constants.push(lowerer.constant(&format!("<{param}>"), &typed.map_err(|it| refusal(param, it))?));
        }
        Ok(constants)
    });
    Ok((program, constants.map_err(|error| vec![error])?))
}

fn refusal(param: &str, failure: Failure) -> Diagnostic {
    match failure {
        Failure::IllTyped(problem, span) => Diagnostic::error(problem, span),
        Failure::Unsupported(reason, span) => {
            Diagnostic::error(BurxtProblem::NotJudged { name: param.to_owned(), reason }, span)
        }
    }
}
