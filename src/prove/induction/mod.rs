//! The rules of induction: over a well-founded order, and by the invariants of a fold. Induction
//! along a function's own recursion is part of its goal.

mod fold;
mod frame;
mod guess;
mod ledger;

pub use fold::{Fold, with_fold_invariants};
pub use frame::{Frame, Measure, Order};
pub use ledger::{Argument, Basis, Case, Fact, Ledger, LemmaId, Support};
