//! Finds the argument for one statement under one order of induction. Nothing here is trusted.
//!
//! The negated statement goes into a congruence graph. Calls are unfolded as their conditions become
//! known, lemmas and the induction hypothesis are matched up to equality, and when neither helps the
//! graph is split into cases. Every merge has a reason, so a contradiction names the few facts that
//! the solver needs to confirm it. Arithmetic and strings are left to the solver altogether.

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
pub use split::{SplitLimits, prove_by_cases};
pub use view::{Recursion, View};
