//! Solvers that stand between a job and the real one.

use std::hash::Hash;

use flang_kernel::unknown::UnknownReason;
use flang_solver::{Answer, GaveUp, Query, Solver};

use crate::profile;
use crate::store::{self, Key, Store};

/// Whether the same query would get this answer again. A time-out or a crash is an accident.
fn is_repeatable(answer: &Answer) -> bool {
    !matches!(answer, Answer::Unknown(GaveUp::Interrupted | GaveUp::Failed(_)))
}

pub struct WatchedSolver<'s> {
    solver: &'s mut dyn Solver,
    /// Why a query got no repeatable answer. An interruption never hides that the solver failed.
    pub failure: Option<UnknownReason>,
}

impl<'s> WatchedSolver<'s> {
    pub fn new(solver: &'s mut dyn Solver) -> Self {
        Self { solver, failure: None }
    }
}

impl Solver for WatchedSolver<'_> {
    fn solve(&mut self, query: &Query, interrupted: &dyn Fn() -> bool) -> Answer {
        let answer = self.solver.solve(query, interrupted);
        if let Answer::Unknown(reason) = &answer
            && !is_repeatable(&answer)
            && !matches!(self.failure, Some(UnknownReason::SolverFailed { .. }))
        {
            self.failure = Some(reason.clone().into());
        }
        answer
    }

    fn spent(&self) -> u64 {
        self.solver.spent()
    }
}

/// Stores single answers.
pub struct CachingSolver<'s> {
    solver: &'s mut dyn Solver,
    store: Option<&'s dyn Store>,
    /// What the stored answers once cost. Budgets must not notice the cache.
    saved: u64,
    pub has_recalled: bool,
}

impl<'s> CachingSolver<'s> {
    pub fn new(solver: &'s mut dyn Solver, store: Option<&'s dyn Store>) -> Self {
        Self { solver, store, saved: 0, has_recalled: false }
    }
}

impl Solver for CachingSolver<'_> {
    fn solve(&mut self, query: &Query, interrupted: &dyn Fn() -> bool) -> Answer {
        let Some(store) = self.store else { return self.solver.solve(query, interrupted) };
        let key = Key::of(|state| ("query", query).hash(state));
        if let Some((answer, cost)) = store::get::<(Answer, u64)>(store, &key) {
            self.saved += cost;
            if store.outlives_run() {
                self.has_recalled = true;
                profile::note_cached();
            }
            return answer;
        }
        let before = self.solver.spent();
        let answer = self.solver.solve(query, interrupted);
        if is_repeatable(&answer) {
            store::put(store, &key, &(&answer, self.solver.spent() - before));
        }
        answer
    }

    fn spent(&self) -> u64 {
        self.solver.spent() + self.saved
    }
}
