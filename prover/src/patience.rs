//! Ends a search that makes no progress. An answer teaches it something, even a model, while a query on which the
//! solver gives up teaches it nothing and costs the most.

use std::cell::Cell;

use flang_solver::{Answer, GaveUp, Query, Solver};

use crate::pool::{SolverPool, Worker};

/// In Z3 resource units, which leave out the start of a query and its reading.
const UNITS_PER_QUERY: u64 = 13_000;
const BYTES_PER_UNIT: u64 = 4;

pub struct Patience {
    /// What unanswered queries may cost.
    limit: u64,
    wasted: Cell<u64>,
}

struct PatientSolver<'s> {
    patience: &'s Patience,
    worker: Worker<'s>,
}

impl Patience {
    pub fn new(limit: u64) -> Self {
        Self { limit, wasted: Cell::new(0) }
    }

    /// For the next goal.
    pub fn renew(&self) {
        self.wasted.set(0);
    }

    fn is_lost(&self) -> bool {
        self.wasted.get() > self.limit
    }

    /// To `work`, running out of patience looks like an interruption. The caller sees only that nothing was found.
    pub fn watch<T>(&self, mut worker: Worker, work: impl FnOnce(Worker) -> T) -> T {
        let interrupted = worker.interrupted;
        let worker = worker.worker();
        let solver = &mut PatientSolver { patience: self, worker };
        work(Worker { solver, interrupted: &|| self.is_lost() || interrupted() })
    }
}

impl Solver for PatientSolver<'_> {
    fn solve(&mut self, query: &Query, _: &dyn Fn() -> bool) -> Answer {
        if self.patience.is_lost() {
            return Answer::Unknown(GaveUp::Budget);
        }
        let before = self.spent();
        let answer = self.worker.solver.solve(query, self.worker.interrupted);
        if matches!(answer, Answer::Unknown(_)) {
            let cost = UNITS_PER_QUERY + query.script().len() as u64 / BYTES_PER_UNIT + self.spent() - before;
            self.patience.wasted.set(self.patience.wasted.get() + cost);
        }
        answer
    }

    fn spent(&self) -> u64 {
        self.worker.solver.spent()
    }
}
