//! This process as [`crate::commands`] sees it.

use super::console;
use super::solver::Prover;
use crate::commands::{Console, Proving};
use crate::diagnostic::{Diagnostic, Lang, Sources};
use crate::examine::Module;
use crate::prove::Extent;
use crate::verdict::Verdicts;

pub struct Streams;

impl Console for Streams {
    fn out(&mut self, line: &str) {
        console::out(line);
    }

    fn err(&mut self, line: &str) {
        console::err(line);
    }

    fn diagnostics(&mut self, diagnostics: &[Diagnostic], sources: &Sources, lang: Lang) {
        console::diagnostics(diagnostics, sources, lang);
    }
}

impl Proving for Prover {
    fn find_measures(&mut self, module: &mut Module) {
        Prover::find_measures(self, module);
    }

    fn prove(&mut self, module: &Module, extent: Extent) -> Verdicts {
        Prover::prove(self, module, extent)
    }
}
