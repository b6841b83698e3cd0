//! `flang lsp`.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use clap::Args;
use flang_kernel::verdict::{ProofScope, Verdicts};
use flang_prover::Observer;
use tempfile::TempDir;

use super::arguments::Budget;
use super::solver::Solvers;
use super::{Context, Outcome};
use crate::driver::{Module, Prover};
use crate::report::Status;
use crate::serve::lsp::{self, Host, Options};

#[derive(Args)]
pub struct Lsp {
    /// Accepted for the editors that pass it: there is no other transport
    #[arg(long)]
    stdio: bool,
    #[command(flatten)]
    budget: Budget,
}

struct Process<'c> {
    context: &'c Context,
    budget: &'c Budget,
    /// Made on the first jump into the library, and removed on exit.
    library: OnceLock<Option<TempDir>>,
}

/// The protocol asks for exit code 1 unless `shutdown` came first.
pub fn execute(command: &Lsp, context: &Context) -> Outcome {
    let host = Process { context, budget: &command.budget, library: OnceLock::new() };
    let options = Options { lang: context.lang, limits: context.limits };
    let was_shut_down = lsp::serve(&host, options, io::BufReader::new(io::stdin()), io::stdout());
    Ok(if was_shut_down { Status::Done } else { Status::Rejected })
}

impl Host for Process<'_> {
    fn prove(
        &self,
        module: &mut Module,
        cancelled: Arc<AtomicBool>,
        observer: Arc<dyn Observer>,
    ) -> Verdicts {
        let is_cancelled = move || cancelled.load(Ordering::Relaxed);
        Solvers::until(is_cancelled, self.budget, self.context)
            .observed_by(observer)
            .prove(module, &ProofScope::File(Vec::new()))
    }

    fn library_file(&self, name: &Path, text: &str) -> Option<PathBuf> {
        // The search for a module goes up through directories that hold sources; this one holds none.
        let top = self.library.get_or_init(|| TempDir::with_prefix("flang-").ok()).as_ref()?;
        let path = top.path().join("stdlib").join(name);
        if !path.exists() {
            fs::create_dir_all(path.parent()?).and_then(|()| fs::write(&path, text)).ok()?;
            let mut permissions = fs::metadata(&path).ok()?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(&path, permissions).ok()?;
        }
        Some(path)
    }
}
