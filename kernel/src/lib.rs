//! The proof kernel: the only crate that can make a [`Theorem`].
//!
//! `logic` has the terms, `encode` turns a program into them, `axioms` lists what is asserted of them
//! without proof, and `smt` turns them into queries. The [`rules`] put those queries to a solver and make
//! theorems from its answers. The kernel searches for nothing: a caller chooses which rule to try, and a
//! wrong choice only fails. It trusts the solver that it is given.

mod axioms;
pub mod encode;
pub mod logic;
pub mod rules;
pub mod smt;
mod tables;
mod theory;
pub mod unknown;
pub mod verdict;

pub use rules::{Assertion, Theorem};
pub use theory::Theory;
