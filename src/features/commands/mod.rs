//! What the command line and the WebAssembly module do alike, once a program is loaded.

#[cfg(not(target_family = "wasm"))]
pub mod batch;
pub mod facts;
pub mod policy;
pub mod run;
pub mod test;

use flang_lang::diagnostic::{Diagnostic, Lang, Sources};

/// Standard output and standard error, or what stands for them.
pub trait Console {
    fn out(&mut self, line: &str);
    fn err(&mut self, line: &str);
    fn diagnostics(&mut self, diagnostics: &[Diagnostic], sources: &Sources, lang: Lang);
}
