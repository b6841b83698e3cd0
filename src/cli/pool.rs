//! Independent pieces of work on several threads, each with a solver of its own.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use flang_kernel::unknown::UnknownReason;
use flang_lang::diagnostic::Diagnostic;
use flang_lang::diagnostic::problem::CallProblem;
use flang_prover::profile::{self, Method, ProfiledSolver, Profiler};
use flang_prover::{Observer, SolverPool, Stage, Store, WatchedSolver, Worker};
use flang_solver::Solver;
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

pub const STACK_BYTES: usize = 16 << 20;
const TICK: Duration = Duration::from_millis(250);

pub struct ThreadPool {
    solvers: Vec<ProfiledSolver>,
    /// That of the first solver that failed in [`run`](SolverPool::run).
    failure: OnceLock<UnknownReason>,
    is_late: Box<dyn Fn() -> bool + Sync>,
    pub store: Option<Arc<dyn Store>>,
    pub observer: Option<Arc<dyn Observer>>,
    /// Drawn only on a terminal.
    pub bars: MultiProgress,
    progress: Option<(Stage, ProgressBar)>,
}

/// One for each core, unless a number was `chosen`.
pub fn thread_count(chosen: Option<u16>) -> usize {
    chosen.map_or_else(|| thread::available_parallelism().map_or(1, usize::from), usize::from)
}

impl ThreadPool {
    /// For work that gives no verdicts, and so has no other way to say that a query went unanswered.
    pub fn solver_failure(&self) -> Option<Diagnostic> {
        self.failure.get().map(UnknownReason::cut_short)
    }

    /// Its work is interrupted once `is_late` says so.
    pub fn new(count: Option<u16>, is_late: impl Fn() -> bool + Sync + 'static) -> Result<Self, CallProblem> {
        let solvers = (0..thread_count(count)).map(|_| super::solver::worker().map(ProfiledSolver));
        let solvers = solvers.collect::<Option<_>>().ok_or(CallProblem::NoSolver)?;
        Ok(Self {
            solvers,
            failure: OnceLock::new(),
            is_late: Box::new(is_late),
            store: None,
            observer: None,
            bars: MultiProgress::new(),
            progress: None,
        })
    }

    /// Starts one solver now, beside the parsing and the tests that come before the first query.
    pub fn warm_up(&mut self) {
        self.solvers[0].warm_up();
    }

    pub fn count(&self) -> usize {
        self.solvers.len()
    }

    /// The results come in the order of `items`.
    pub fn map<T: Sync, R: Send>(
        &mut self,
        label: &'static str,
        items: &[T],
        work: impl Fn(&T, &mut dyn Solver) -> R + Sync,
    ) -> Vec<R> {
        let stage = Stage { label, total: Some(items.len()) };
        let results = flang_prover::share_out(self, stage, items, |item, worker| work(item, worker.solver));
        self.clear_progress();
        results
    }

    pub fn clear_progress(&mut self) {
        self.progress.take().into_iter().for_each(|(_, bar)| bar.finish_and_clear());
    }

    fn progress_of(&mut self, stage: Stage, count: usize) -> ProgressBar {
        if self.progress.as_ref().is_some_and(|(shown, _)| *shown != stage) {
            self.clear_progress();
        }
        let (_, bar) = self.progress.get_or_insert_with(|| {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} {elapsed}")
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar =
                ProgressBar::new(stage.total.unwrap_or(0) as u64).with_style(style).with_message(stage.label);
            let bar = self.bars.add(bar);
            if !bar.is_hidden() {
                bar.enable_steady_tick(TICK);
            }
            (stage, bar)
        });
        bar.inc_length(if stage.total.is_none() { count as u64 } else { 0 });
        bar.clone()
    }
}

impl SolverPool for ThreadPool {
    fn run(&mut self, stage: Stage, count: usize, work: &(dyn Fn(usize, Worker) + Sync)) {
        let progress = self.progress_of(stage, count);
        let next = AtomicUsize::new(0);
        let Self { solvers, failure, is_late, .. } = self;
        let drain = |solver: &mut dyn Solver| {
            while let number = next.fetch_add(1, Ordering::Relaxed)
                && number < count
            {
                let mut watched = WatchedSolver::new(solver);
                work(number, Worker { solver: &mut watched, interrupted: is_late });
                if let Some(reason @ UnknownReason::SolverFailed { .. }) = watched.failure {
                    _ = failure.set(reason);
                }
                progress.inc(1);
            }
        };
        let profiler = Profiler::current();
        let help = |solver: &mut ProfiledSolver| match &profiler {
            Some(profiler) => profiler.record(Method::OTHER, || drain(solver)),
            None => drain(solver),
        };
        thread::scope(|scope| {
            let mut solvers = solvers.iter_mut().take(count);
            let own = solvers.next();
            // If a thread cannot be started, the others do its share.
            let builder = || thread::Builder::new().stack_size(STACK_BYTES);
            let helpers: Vec<_> =
                solvers.filter_map(|solver| builder().spawn_scoped(scope, || help(solver)).ok()).collect();
            own.into_iter().for_each(|solver| drain(solver));
            for helper in helpers {
                profile::idle(|| helper.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
        });
    }

    fn worker(&mut self) -> Worker<'_> {
        Worker { solver: &mut self.solvers[0], interrupted: &self.is_late }
    }

    fn store(&self) -> Option<Arc<dyn Store>> {
        self.store.clone()
    }

    fn observer(&self) -> Option<Arc<dyn Observer>> {
        self.observer.clone()
    }
}
