//! Quantifier-free SMT queries with deterministic budgets, answered by a pinned Z3.
//!
//! [`Terms`] builds formulas and prints them as a [`Query`] in SMT-LIB. Every symbol is numbered, so
//! no caller's text reaches the solver's syntax. A [`Solver`] answers a query: [`InProcess`] directly,
//! [`Worker`] in a child process, where a hang or a crash costs only that query.

#[cfg(feature = "z3")]
mod backend;
mod build;
mod datum;
mod linear;
mod powers;
mod query;
mod script;
mod term;

#[cfg(feature = "z3")]
pub use backend::{InProcess, Worker, serve};
pub use datum::Datum;
pub use query::{Answer, GaveUp, Query, Solver};
pub use term::{Head, Node, Op, ProductFacts, Sort, Symbol, Term, Terms};

/// The version of the Z3 library that is loaded. Empty in a build without one.
pub fn version() -> &'static str {
    #[cfg(feature = "z3")]
    return z3::full_version();
    #[cfg(not(feature = "z3"))]
    ""
}
