//! What is asked and what is answered.

use serde::{Deserialize, Serialize};

use crate::Datum;

/// Made by [`Terms::query`](crate::Terms::query).
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Query {
    /// SMT-LIB declarations and one assertion.
    pub(crate) script: String,
    /// The script defines the constants `p0`, `p1`, … whose values a model reports.
    pub(crate) probes: usize,
    /// Only booleans, bit vectors and floats occur, so the query can go straight to SAT.
    pub(crate) finite: bool,
    /// Whether Z3 may first replace variables by what they equal.
    pub(crate) may_substitute: bool,
    /// Z3 resource units: a count of work that is the same on every machine.
    pub(crate) budget: u32,
}

impl Query {
    /// The same query with a budget of at most `budget`.
    pub fn capped(&self, budget: u32) -> Query {
        Query { budget: budget.min(self.budget), ..self.clone() }
    }

    pub fn script(&self) -> &str {
        &self.script
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Unsatisfiable,
    /// The value of each probe, in order.
    Satisfiable(Vec<Datum>),
    Unknown(GaveUp),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GaveUp {
    /// The budget was spent, or the theories are incomplete for this query.
    Budget,
    /// The caller asked to stop.
    Interrupted,
    /// The solver hung, crashed, ran out of memory or refused the script.
    Failed(String),
}

pub trait Solver {
    /// Answers in a fresh context, so that no answer depends on an earlier query. `interrupted` is
    /// polled while waiting.
    fn solve(&mut self, query: &Query, interrupted: &dyn Fn() -> bool) -> Answer;

    /// The resource units that all queries so far have used; 0 from a solver that keeps no count. A
    /// query that got no answer counts as its whole budget.
    fn spent(&self) -> u64 {
        0
    }

    /// Says that a query is likely to come. It must not block.
    fn warm_up(&mut self) {}
}
