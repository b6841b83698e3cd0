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
    /// The script has Horn clauses, and the one value of a model is the relation that they are about.
    pub(crate) is_horn: bool,
    /// Z3 resource units: a count of work that is the same on every machine.
    pub(crate) budget: u32,
}

// Z3's default tactic gives some strategies a slice of wall-clock time, which would make answers
// depend on the machine. These pipelines count only resource units.
const GENERAL: &[&str] = &["simplify", "propagate-values", "solve-eqs", "smt"];
const HORN: &[&str] = &["horn"];
/// Otherwise a model may say what the relation is with quantifiers, or not at all.
pub(crate) const HORN_OPTIONS: [(&str, &str); 5] = [
    ("fp.engine", "spacer"),
    // Without this it follows a loop with a large bound round by round.
    ("fp.spacer.global", "true"),
    ("fp.xform.slice", "false"),
    ("fp.xform.inline_linear", "false"),
    ("fp.xform.inline_eager", "false"),
];
const FINITE: &[&str] =
    &["simplify", "solve-eqs", "fpa2bv", "simplify", "propagate-values", "solve-eqs", "bit-blast", "sat"];

impl Query {
    /// `clauses` are SMT-LIB assertions about the relation `inv`, whose parameters are integers or, where `is_flag`,
    /// booleans. A model gives that relation as a formula over `x0`, `x1`, …
    pub fn horn(is_flag: &[bool], clauses: &str, budget: u32) -> Query {
        let sorts: Vec<_> = is_flag.iter().map(|is_flag| if *is_flag { "Bool" } else { "Int" }).collect();
        let script = format!("(declare-fun inv ({}) Bool)\n{clauses}", sorts.join(" "));
        Query { script, probes: 1, finite: false, may_substitute: false, is_horn: true, budget }
    }

    /// The same query with a budget of at most `budget`.
    pub fn capped(&self, budget: u32) -> Query {
        Query { budget: budget.min(self.budget), ..self.clone() }
    }

    pub fn script(&self) -> &str {
        &self.script
    }

    pub fn budget(&self) -> u32 {
        self.budget
    }

    /// The tactics that Z3 applies to it, in order.
    pub(crate) fn stages(&self) -> impl Iterator<Item = &'static str> {
        let stages = match self.is_horn {
            true => HORN,
            false if self.finite => FINITE,
            false => GENERAL,
        };
        stages.iter().copied().filter(|name| self.may_substitute || *name != "solve-eqs")
    }

    /// A script with which the `z3` command does what a [`Solver`] of this crate does.
    pub fn standalone(&self) -> String {
        let stages = self.stages().collect::<Vec<_>>().join(" ");
        let budget = self.budget.max(1);
        let options = HORN_OPTIONS.iter().filter(|_| self.is_horn);
        let options: String =
            options.map(|(name, value)| format!("(set-option :{name} {value})\n")).collect();
        format!("{options}{}(set-option :rlimit {budget})\n(check-sat-using (then {stages}))\n", self.script)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Unsatisfiable,
    /// The value of each probe, in order.
    Satisfiable(Vec<Datum>),
    Unknown(GaveUp),
}

impl Answer {
    /// As SMT-LIB says it, unless the solver did not finish.
    pub fn word(&self) -> &'static str {
        match self {
            Answer::Unsatisfiable => "unsat",
            Answer::Satisfiable(_) => "sat",
            Answer::Unknown(GaveUp::Budget) => "unknown",
            Answer::Unknown(GaveUp::Interrupted) => "interrupted",
            Answer::Unknown(GaveUp::Failed(_)) => "failed",
        }
    }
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
