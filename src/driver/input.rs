//! Inputs that are written as source text, which is how counterexamples are shown and saved.

use flang_frontend::Linked;
use flang_lang::diagnostic::{FileId, Localize};
use flang_lang::ir::Program;
use flang_prover::inputs::helpers_in;

/// `linked` with the declarations of the helper functions that `input` names and `program` lacks, if there are any.
pub fn declare_helpers(linked: &Linked, program: &Program, input: &[(String, String)]) -> Option<Linked> {
    let helpers = helpers_in(program, input.iter().map(|(_, source)| source.as_str()));
    let declarations: String = helpers.iter().map(|it| format!("\n\n{}", it.localize(linked.lang))).collect();
    (!helpers.is_empty())
        .then(|| linked.with_root_text(&[linked.sources.text(FileId::ROOT), &declarations].concat()))
}
