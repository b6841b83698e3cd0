//! Proves one statement under one induction scheme, by case analysis. Nothing here is trusted.
//!
//! The negated statement goes into an `egraph`, which `propagate` closes under congruence. `unfold`
//! opens calls as their conditions become known, and `instances` adds the lemmas and the induction
//! hypothesis wherever `matching` finds the triggers of a `rule`. When neither helps, `split`, the entry
//! point, makes cases on a condition that `relevancy` says is waited for. All read the program through
//! a `view`. Every merge has a reason, so a contradiction names the few facts that the solver needs to
//! confirm it. Arithmetic and strings are left to the solver altogether.

mod egraph;
mod instances;
mod matching;
mod propagate;
mod relevancy;
mod rule;
mod split;
mod unfold;
mod view;

pub use egraph::{EGraph, Id};
pub use relevancy::Relevancy;
pub use rule::{Rule, is_call};
pub use split::{QUERY_WORK, SOLVER_UNIT_WORK, SplitLimits, prove_by_cases};
pub use view::{Form, Recursion, View, Wording};
