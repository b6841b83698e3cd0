//! The flang language: `syntax` parses a file, `link` follows its imports, and `check` makes the ir.
//! `translate` puts the names of the library into the other language.

mod check;
mod dialect;
mod link;
pub mod syntax;
mod translate;

use std::path::Path;

use flang_lang::ir::DeclarationId;

pub use dialect::Flang;
pub use link::library_names;
pub use translate::{library_text, translate_names};

use crate::language::{Checked, Inputs, Language, Linked, ModuleSource, WithInputs};

impl Language for Flang {
    fn extensions(&self) -> &'static [&'static str] {
        &["flang", "fscript", "fp", "фп", "фланг"]
    }

    fn link(&self, path: &Path, text: &str, source: &dyn ModuleSource) -> Linked {
        link::link(path, text, source)
    }

    fn check(&self, linked: &Linked) -> Checked {
        check::check(linked)
    }

    fn check_with_inputs(&self, linked: &mut Linked, id: DeclarationId, inputs: &Inputs) -> WithInputs {
        check::check_with_inputs(linked, id, inputs)
    }

    fn with_root_text(&self, linked: &Linked, text: &str) -> Linked {
        linked.with_flang_root(text)
    }

    fn format(&self, text: &str) -> Option<String> {
        Some(syntax::format(text, &syntax::FormatOptions::default()).ok()?.text)
    }
}
