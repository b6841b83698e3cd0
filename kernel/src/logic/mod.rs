//! A first-order logic of flang values, between programs and SMT. **Trusted.**
//!
//! Every term denotes a value of its sort, also where the program would have failed: the head of an
//! empty list is *some* item. Whether evaluation gets that far is a separate boolean term, so an
//! expression becomes an [`Outcome`]. Terms are hash-consed and simplified as they are built.
//!
//! They are also sort-checked as they are built, in every build. Asking for an ill-sorted term or definition
//! is a bug, and panics. What comes from outside goes through `try_make` and `try_define`, which refuse it.

mod check;
mod constant;
mod definition;
mod rewrite;
mod simplify;
mod sort;
mod term;
#[cfg(test)]
mod tests;

pub use constant::{Constant, fold};
pub use definition::{Auxiliary, Callee, Def, ListFunction, Loop, LoopKind, Outcome};
pub use sort::{Ctor, Sort, is_oversized};
pub use term::{Head, Logic, Node, Op, Term};
