//! The rules of proof.

mod descent;
mod fold;
mod induction;
mod scheme;

pub use descent::descent;
pub use fold::Fold;
pub use induction::{Argument, Basis, Case, Fact, InductionChecker, LemmaId, Support};
pub use scheme::{InductionScheme, Measure, Order};
