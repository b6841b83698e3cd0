//! The Burxt language: `syntax` parses a file, `link` follows its `use` lines, and `check` makes the ir.

mod check;
mod dialect;
mod link;
mod syntax;

use std::path::Path;

use flang_lang::ir::DeclarationId;

pub use dialect::Burxt;

use crate::language::{Checked, Inputs, Language, Linked, ModuleSource, WithInputs};

impl Language for Burxt {
    fn extensions(&self) -> &'static [&'static str] {
        &["bx"]
    }

    fn link(&self, path: &Path, text: &str, source: &dyn ModuleSource) -> Linked {
        link::link(path, text, source)
    }

    fn check(&self, linked: &Linked) -> Checked {
        check::check(linked)
    }

    fn check_with_inputs(&self, linked: &mut Linked, id: DeclarationId, inputs: &Inputs) -> WithInputs {
        let function = id.as_function().expect("Burxt has no propositions");
        check::check_with_inputs(linked, function, inputs)
    }
}
