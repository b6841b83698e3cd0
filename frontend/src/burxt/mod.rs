//! The Burxt language: `syntax` parses a file, `link` follows its `use` lines, and `declared` resolves its
//! declarations. `check` makes the `typed` form of the bodies, `sharing` finds where two names may meet in one array, and `lower` makes the ir.

mod check;
mod declared;
mod dialect;
mod link;
mod lower;
mod package;
mod sharing;
mod syntax;
mod trees;
mod typed;

use std::path::Path;

use flang_lang::diagnostic::Span;
use flang_lang::ir::DeclarationId;

pub use dialect::Burxt;

use crate::language::{Checked, Inputs, Language, Linked, Meaning, ModuleSource, WithInputs};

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

    fn with_root_text(&self, linked: &Linked, text: &str) -> Linked {
        link::with_root_text(linked, text)
    }

    fn meaning_at(&self, linked: &Linked, cursor: Span) -> Option<Meaning> {
        check::meaning_at(&trees::trees(linked), cursor)
    }

    fn check_with_inputs(&self, linked: &mut Linked, id: DeclarationId, inputs: &Inputs) -> WithInputs {
        let function = id.as_function().expect("Burxt has no propositions");
        check::check_with_inputs(linked, function, inputs)
    }
}
