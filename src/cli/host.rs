//! This process as [`crate::commands`] sees it.

use flang_kernel::verdict::{ProofScope, Verdicts};
use flang_lang::diagnostic::{Diagnostic, Lang, Sources};

use super::console;
use super::solver::Prover;
use crate::commands::{Console, Proving};
use crate::examine::Module;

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

    fn prove(&mut self, module: &Module, scope: ProofScope) -> Verdicts {
        Prover::prove(self, module, scope)
    }
}
