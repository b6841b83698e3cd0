//! Who does the work. What a piece of it sees of others is fixed beforehand, so the pool cannot change a verdict.

use std::sync::{Arc, Mutex, PoisonError};

use flang_kernel::verdict::Verdict;
use flang_lang::ir::DeclarationId;
use flang_solver::Solver;

use crate::ProgramContext;
use crate::store::Store;

/// What one piece of work is given.
pub struct Worker<'b> {
    pub solver: &'b mut dyn Solver,
    pub interrupted: &'b dyn Fn() -> bool,
}

pub trait SolverPool {
    /// Calls `work` once with each number below `count`, lower ones starting no later.
    fn run(&mut self, stage: Stage, count: usize, work: &(dyn Fn(usize, Worker) + Sync));

    /// For work on the caller's own thread.
    fn worker(&mut self) -> Worker<'_>;

    /// Where results are kept between runs.
    fn store(&self) -> Option<Arc<dyn Store>> {
        None
    }

    fn observer(&self) -> Option<Arc<dyn Observer>> {
        None
    }
}

/// Hears of a run as it goes, from any thread and in no fixed order.
pub trait Observer: Send + Sync {
    fn started(&self, _: ProgramContext, _: DeclarationId) {}

    /// The claim is proved or violated. It may be told twice, and the final verdict may have a plainer input.
    fn settled(&self, context: ProgramContext, verdict: &Verdict);

    /// Whether violations are worth some tests ahead of the run.
    fn is_waiting(&self) -> bool {
        true
    }
}

/// For a display of progress. A stage may take several runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stage {
    pub label: &'static str,
    /// How many pieces of work all its runs have, if that is known.
    pub total: Option<usize>,
}

pub const SEARCH: Stage = Stage { label: "search", total: None };

/// One solver, on the caller's thread.
impl SolverPool for Worker<'_> {
    fn run(&mut self, _: Stage, count: usize, work: &(dyn Fn(usize, Worker) + Sync)) {
        (0..count).for_each(|number| work(number, self.worker()));
    }

    fn worker(&mut self) -> Worker<'_> {
        Worker { solver: self.solver, interrupted: self.interrupted }
    }
}

/// The results come in the order of `items`.
pub fn share_out<T: Sync, R: Send>(
    pool: &mut dyn SolverPool,
    stage: Stage,
    items: &[T],
    work: impl Fn(&T, Worker) -> R + Sync,
) -> Vec<R> {
    let results = Mutex::new(Vec::new());
    pool.run(stage, items.len(), &|number, worker| {
        let result = work(&items[number], worker);
        results.lock().unwrap_or_else(PoisonError::into_inner).push((number, result));
    });
    let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
    results.sort_by_key(|(number, _)| *number);
    results.into_iter().map(|(_, result)| result).collect()
}
