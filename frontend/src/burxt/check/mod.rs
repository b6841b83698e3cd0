//! Names and types: from Burxt trees to the typed form, and on through the later stages to a program.
//!
//! Whatever the ir cannot say exactly is left out and named as not judged. A function whose body
//! or precondition is left out keeps its place with a stand-in for a body, and nothing calls it.

mod body;
mod function;
mod inputs;
mod meaning;
mod outline;
mod rules;
#[cfg(test)]
mod tests;

pub use inputs::check_with_inputs;
pub use meaning::meaning_at;

use flang_lang::diagnostic::problem::Unsupported;
use flang_lang::diagnostic::{Diagnostic, FileId};
use flang_lang::ir::Program;

use super::declared::Declarations;
use super::declared::failure::Failure;
use super::lower::Lowerer;
use super::syntax::tree::File;
use super::trees::{Trees, trees};
use crate::language::{Checked, Linked};

pub fn check(linked: &Linked) -> Checked {
    let mut diagnostics = linked.diagnostics.clone();
    let parsed = !diagnostics.iter().any(Diagnostic::is_error);
    let trees = trees(linked);
    let (program, [function_count, type_count]) = lower(&trees, &mut diagnostics, |declarations, _| {
        [declarations.signatures.len(), declarations.data.len()]
    });
    // A declaration that did not parse is missing, so what is said of its users would mislead.
    diagnostics.retain(|diagnostic| parsed || diagnostic.is_error());
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    let (program, rejected) = match diagnostics.iter().any(Diagnostic::is_error) {
        true => (None, parsed.then_some(program)),
        false => (Some(program), None),
    };
    Checked { program, rejected, diagnostics, function_count, total_count: 0, type_count, parsed }
}

/// The program, and what `then` gives, which may add to it.
fn lower<T>(
    trees: &Trees,
    diagnostics: &mut Vec<Diagnostic>,
    then: impl FnOnce(&Declarations, &mut Lowerer) -> T,
) -> (Program, T) {
    let declarations = Declarations::new(&trees.files, trees.main.as_ref(), diagnostics);
    diagnostics.extend(rules::of_declarations(&trees.files, &declarations));
    let (functions, summaries) = function::check_all(&declarations);
    diagnostics.extend(function::diagnostics(&declarations, &functions));
    let mut lowerer = Lowerer::lower_all(&declarations, &functions, &summaries);
    let outcome = then(&declarations, &mut lowerer);
    let outline = outline::describe(&trees.files, &declarations, &functions, &summaries);
    (Program { outline, ..lowerer.finish() }, outcome)
}

/// Whether the root names something that none of `files` declares.
pub fn lacks_names(files: &[File]) -> bool {
    let mut diagnostics = Vec::new();
    let declarations = Declarations::new(files, None, &mut diagnostics);
    let own = declarations.signatures.iter().filter(|it| it.written.span.file == FileId::ROOT);
    !diagnostics.is_empty()
        || own.map(|signature| function::check(&declarations, signature)).any(|function| {
            matches!(
                function.body,
                Err(Failure::Unsupported(Unsupported::Name { .. } | Unsupported::Type { .. }, _))
            )
        })
}
