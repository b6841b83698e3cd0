//! Independent pieces of work on several threads, each with a solver of its own.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use flang_solver::Solver;
use indicatif::{ProgressBar, ProgressStyle};

use crate::diagnostic::problem::CallProblem;

const STACK_BYTES: usize = 16 << 20;

pub struct Jobs(Vec<Box<dyn Solver + Send>>);

impl Jobs {
    pub fn new(count: Option<usize>) -> Result<Self, CallProblem> {
        let count = count.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from));
        (0..count)
            .map(|_| super::solver::worker())
            .collect::<Option<_>>()
            .map(Self)
            .ok_or(CallProblem::NoSolver)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The results come in the order of `items`. Progress is drawn only on a terminal.
    pub fn map<T: Sync, R: Send>(
        &mut self,
        label: &'static str,
        items: &[T],
        work: impl Fn(&T, &mut dyn Solver) -> R + Sync,
    ) -> Vec<R> {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} {elapsed}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let progress = ProgressBar::new(items.len() as u64).with_style(style).with_message(label);
        progress.enable_steady_tick(std::time::Duration::from_millis(250));
        let next = AtomicUsize::new(0);
        let drain = |solver: &mut dyn Solver| {
            let positions = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|at| *at < items.len());
            positions
                .map(|at| (at, work(&items[at], solver)))
                .inspect(|_| progress.inc(1))
                .collect::<Vec<_>>()
        };
        let mut results = Vec::new();
        thread::scope(|scope| {
            let mut solvers = self.0.iter_mut().take(items.len());
            let own = solvers.next();
            // If a thread cannot be started, the others do its share.
            let builder = || thread::Builder::new().stack_size(STACK_BYTES);
            let helpers: Vec<_> = solvers
                .filter_map(|solver| builder().spawn_scoped(scope, || drain(solver.as_mut())).ok())
                .collect();
            results.extend(own.into_iter().flat_map(|solver| drain(solver.as_mut())));
            results.extend(
                helpers.into_iter().flat_map(|helper| {
                    helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                }),
            );
        });
        progress.finish_and_clear();
        results.sort_by_key(|(at, _)| *at);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
