//! The solver that commands use: Z3 in a second copy of this program.

pub use z3::{serve_if_asked, worker};

use std::sync::Arc;
use std::time::Instant;

use flang_kernel::verdict::{ProofScope, Verdicts};
use flang_lang::diagnostic::problem::CallProblem;
use flang_prover::{MemoryStore, Observer, USUAL_EFFORT};

use super::Context;
use super::arguments::Budget;
use super::pool::ThreadPool;
use crate::driver::{Module, PoolProver, Prover};

pub struct Solvers {
    /// `None` in a build without Z3.
    pub pool: Option<ThreadPool>,
    effort: f64,
}

impl Solvers {
    /// No process starts before it is needed.
    pub fn new(context: &Context) -> Self {
        Self::within(&Budget::default(), context)
    }

    /// The time limit runs from now.
    pub fn within(budget: &Budget, context: &Context) -> Self {
        Self::until(|| false, budget, context)
    }

    /// Also gives up once `is_unwanted` says so.
    pub fn until(
        is_unwanted: impl Fn() -> bool + Sync + 'static,
        budget: &Budget,
        context: &Context,
    ) -> Self {
        let deadline = budget.timeout.map(|time| Instant::now() + time);
        let is_late = move || is_unwanted() || deadline.is_some_and(|deadline| Instant::now() >= deadline);
        let mut pool = ThreadPool::new(budget.jobs, is_late).ok();
        // With no cache, what several files share is still proved once.
        let store = context.store.clone().unwrap_or_else(|| Arc::new(MemoryStore::default()));
        pool.iter_mut().for_each(|pool| pool.store = Some(store.clone()));
        Self { pool, effort: budget.effort.unwrap_or(USUAL_EFFORT) }
    }

    pub fn observed_by(mut self, observer: Arc<dyn Observer>) -> Self {
        self.pool.iter_mut().for_each(|pool| pool.observer = Some(observer.clone()));
        self
    }

    pub fn without_cache(mut self) -> Self {
        self.pool.iter_mut().for_each(|pool| pool.store = None);
        self
    }

    /// For a command that can do nothing without a solver.
    pub fn required(self) -> Result<Self, CallProblem> {
        if self.pool.is_some() { Ok(self) } else { Err(CallProblem::NoSolver) }
    }

    pub fn with_prover<T>(&mut self, work: impl FnOnce(&mut PoolProver) -> T) -> Result<T, CallProblem> {
        let pool = self.pool.as_mut().ok_or(CallProblem::NoSolver)?;
        let result = work(&mut PoolProver { pool, effort: self.effort });
        pool.clear_progress();
        Ok(result)
    }
}

impl Prover for Solvers {
    fn prove(&mut self, module: &mut Module, scope: &ProofScope) -> Verdicts {
        self.with_prover(|prover| prover.prove(module, scope)).unwrap_or_default()
    }
}

#[cfg(feature = "z3")]
mod z3 {
    use std::path::PathBuf;
    use std::process::{Command, ExitCode};
    use std::time::Duration;

    use flang_solver::{Solver, Worker};

    const WORKER_FLAG: &str = "--internal-solver-worker";
    /// Budgets end a query long before this; only a hang gets here.
    const PATIENCE: Duration = Duration::from_secs(30);

    pub fn worker() -> Option<Box<dyn Solver + Send>> {
        let mut command = Command::new(own_image());
        command.arg(WORKER_FLAG);
        Some(Box::new(Worker::new(command, PATIENCE)))
    }

    /// On Linux this still leads to the running program after its file has been replaced or removed.
    fn own_image() -> PathBuf {
        match cfg!(target_os = "linux") {
            true => "/proc/self/exe".into(),
            false => std::env::current_exe().unwrap_or_else(|_| "flang".into()),
        }
    }

    /// Becomes a worker process, if that is what this process was started as.
    pub fn serve_if_asked() -> Option<ExitCode> {
        let is_asked = std::env::args_os().nth(1)? == WORKER_FLAG;
        is_asked.then(|| {
            // A list of processes would call it `exe`.
            #[cfg(target_os = "linux")]
            let _ = std::fs::write("/proc/self/comm", "flang");
            flang_solver::serve().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
        })
    }
}

#[cfg(not(feature = "z3"))]
mod z3 {
    pub fn worker() -> Option<Box<dyn flang_solver::Solver + Send>> {
        None
    }

    pub fn serve_if_asked() -> Option<std::process::ExitCode> {
        None
    }
}
