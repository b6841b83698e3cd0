//! The solver that commands use: Z3 in a second copy of this program.

pub use z3::{serve_if_asked, worker};

use flang_kernel::verdict::{ProofScope, Verdicts};
use flang_lang::diagnostic::Diagnostic;
use flang_prover::{SolverPool, USUAL_EFFORT};

use super::Context;
use super::arguments::Budget;
use super::jobs::Jobs;
use crate::examine::Module;

pub struct Prover {
    jobs: Option<Jobs>,
    effort: f64,
}

impl Prover {
    /// No process starts before it is needed.
    pub fn new(context: &Context) -> Self {
        Self::within(&Budget::default(), context)
    }

    /// The time limit runs from now.
    pub fn within(budget: &Budget, context: &Context) -> Self {
        let jobs = Jobs::new(budget.jobs.map(usize::from)).ok();
        Self {
            jobs: jobs.map(|jobs| jobs.for_at_most(budget.timeout).with_store(context.store.clone())),
            effort: budget.effort.unwrap_or(USUAL_EFFORT),
        }
    }

    pub fn forget_cache(&mut self) {
        self.jobs = self.jobs.take().map(|jobs| jobs.with_store(None));
    }

    /// Also gives up once `is_unwanted` says so.
    pub fn until(self, is_unwanted: impl Fn() -> bool + Sync + 'static) -> Self {
        Self { jobs: self.jobs.map(|jobs| jobs.until(is_unwanted)), ..self }
    }

    pub fn warm_up(&mut self) {
        self.jobs.iter_mut().for_each(Jobs::warm_up);
    }

    pub fn solver_failure(&self) -> Option<Diagnostic> {
        self.jobs.as_ref()?.solver_failure()
    }

    pub fn is_available(&self) -> bool {
        self.jobs.is_some()
    }

    pub fn find_measures(&mut self, module: &mut Module) {
        self.with_pool(|_, pool| module.find_measures_with(pool));
    }

    /// Nothing, for a module that did not type-check or in a build without Z3.
    pub fn prove(&mut self, module: &Module, scope: ProofScope) -> Verdicts {
        let verdicts =
            module.typed().and_then(|typed| self.with_pool(|effort, pool| typed.prove(&scope, effort, pool)));
        verdicts.unwrap_or_default()
    }

    /// `None` in a build without Z3.
    pub fn with_pool<T>(&mut self, work: impl FnOnce(f64, &mut dyn SolverPool) -> T) -> Option<T> {
        let jobs = self.jobs.as_mut()?;
        let result = work(self.effort, jobs);
        jobs.clear_progress();
        Some(result)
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
