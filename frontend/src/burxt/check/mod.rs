//! Burxt trees to the ir.
//!
//! Whatever the ir cannot say exactly is left out and named as not judged. A function whose body
//! or precondition is left out keeps its place with a stand-in for a body, and nothing calls it.

mod body;
mod constant;
mod declarations;
mod failure;
mod function;
mod inputs;
mod outline;
#[cfg(test)]
mod tests;
mod ty;

pub use inputs::check_with_inputs;

use flang_lang::diagnostic::Diagnostic;
use flang_lang::diagnostic::problem::BurxtProblem;
use flang_lang::ir::Program;

use self::declarations::Declarations;
use self::failure::unjudged;
use super::dialect::Burxt;
use super::link::files;
use crate::burxt::syntax::tree::File;
use crate::language::{Checked, Linked};

pub fn check(linked: &Linked) -> Checked {
    let mut diagnostics = linked.diagnostics.clone();
    let parsed = !diagnostics.iter().any(Diagnostic::is_error);
    let (program, _) = lower(&files(linked), &mut diagnostics);
    // A declaration that did not parse is missing, so what is said of its users would mislead.
    diagnostics.retain(|diagnostic| parsed || diagnostic.is_error());
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    let (function_count, type_count) = (program.functions.len(), program.data.len());
    let (program, rejected) = match diagnostics.iter().any(Diagnostic::is_error) {
        true => (None, parsed.then_some(program)),
        false => (Some(program), None),
    };
    Checked { program, rejected, diagnostics, function_count, total_count: 0, type_count, parsed }
}

fn lower<'a>(files: &'a [File], diagnostics: &mut Vec<Diagnostic>) -> (Program, Declarations<'a>) {
    let mut program = Program { dialect: &Burxt, ..Program::default() };
    let declarations = Declarations::new(files, &mut program, diagnostics);
    let scopes = function::lower_all(&declarations, &mut program, diagnostics);
    program.outline = outline::describe(files, &declarations, &scopes);
    let statements = files[0].first_statement;
    diagnostics.extend(statements.and_then(|at| unjudged(BurxtProblem::StatementsNotJudged, at)));
    (program, declarations)
}
