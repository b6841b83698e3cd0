//! What the command line and the WebAssembly module do alike, once a program is loaded.

pub mod facts;
pub mod run;
pub mod test;

use flang_kernel::verdict::{ProofScope, Verdicts};
use flang_lang::diagnostic::{Diagnostic, Lang, Sources};

use crate::examine::Module;

/// Standard output and standard error, or what stands for them.
pub trait Console {
    fn out(&mut self, line: &str);
    fn err(&mut self, line: &str);
    fn diagnostics(&mut self, diagnostics: &[Diagnostic], sources: &Sources, lang: Lang);
}

/// The stages that need a solver. Where there is none, they find nothing.
pub trait Proving {
    fn find_measures(&mut self, module: &mut Module);
    fn prove(&mut self, module: &Module, scope: ProofScope) -> Verdicts;
}
