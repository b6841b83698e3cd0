//! The rules of proof. Each is stated in words beside its code.
//!
//! A proof has three steps, and only this folder can make any of them:
//!
//! 1. A [`Valid`] goal follows from some lemmas. `unfolding`, `table`, `fold` and `induction` make one.
//! 2. A [`Conditional`] is an assertion about the program that follows from lemmas and induction hypotheses.
//!    `condition` makes one from a valid goal that it took from the program itself; `induction` and
//!    `descent` make one too.
//! 3. A [`Theorem`] holds outright. `theorem` makes one by discharging what a conditional assumes, and
//!    `subtheory` carries one between a program and a slice of it.

mod condition;
mod descent;
mod fold;
mod induction;
mod scheme;
mod subtheory;
mod table;
#[cfg(test)]
mod tests;
mod theorem;
mod unfolding;
mod valid;

pub use crate::tables::LEAST_ROWS;
pub use condition::VerificationCondition;
pub use descent::by_descent;
pub use fold::{Fold, Strengthening};
pub use induction::{Basis, Case, Fact, InductionChecker, InductionProof, LemmaId, Support};
pub use scheme::{InductionScheme, Measure, Order};
pub use subtheory::Subtheory;
pub use table::{Consequence, Tabulation};
pub use theorem::{Assertion, Assumption, Conditional, Theorem, assume_cached, assume_library, discharge};
pub use unfolding::{Failure, Negation, Unfolding};
pub use valid::{Invariants, Tactic, UnfoldingTrace, Valid};
