//! What every command is given, and how one that cannot start ends.

use std::path::Path;
use std::sync::Arc;

use flang_frontend::ModuleSource;
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Diagnostic, Lang, Sources};
use flang_lang::eval::Limits;
use flang_prover::Store;

use super::console;
use super::settings::{self, Settings};
use crate::driver::Module;
use crate::files;
use crate::report::Status;

/// What stops a command before it has anything to say about a program.
pub type Outcome = Result<Status, CallProblem>;

pub fn refuse(problem: CallProblem, lang: Option<Lang>) -> Status {
    let lang = lang.unwrap_or_else(settings::locale_language);
    console::diagnostics([&Diagnostic::error(problem, None)], &Sources::default(), lang);
    Status::NotJudged
}

/// What every command shares.
pub struct Context {
    /// If none was chosen, each module is answered in its own language.
    pub lang: Option<Lang>,
    pub limits: Limits,
    pub settings: Settings,
    pub store: Option<Arc<dyn Store>>,
}

impl Context {
    pub fn lang_without_module(&self) -> Lang {
        self.lang.unwrap_or_else(settings::locale_language)
    }

    pub fn load(&self, path: &Path) -> Result<(Module, Lang), CallProblem> {
        self.load_from(&files::Disk, path)
    }

    /// Runs `work` on one module, in whose language a bad call is then refused.
    pub fn with_module(&self, path: &Path, work: impl FnOnce(Module, Lang) -> Outcome) -> Outcome {
        let (module, lang) = self.load(path)?;
        Ok(work(module, lang).unwrap_or_else(|problem| refuse(problem, Some(lang))))
    }

    pub fn load_from(&self, source: &dyn ModuleSource, path: &Path) -> Result<(Module, Lang), CallProblem> {
        let module = Module::read(self.lang, source, path)?;
        let lang = self.lang.unwrap_or(module.linked.lang);
        Ok((module, lang))
    }
}
