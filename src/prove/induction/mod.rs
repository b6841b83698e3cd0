//! Induction over folds. Induction along a function's recursion is part of its goal.

mod fold;
mod guess;

pub use fold::with_fold_invariants;
