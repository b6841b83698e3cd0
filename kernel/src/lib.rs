//! The proof kernel.

pub mod derivation;
pub mod encode;
pub mod logic;
pub mod rules;
pub mod smt;
pub mod unknown;
pub mod verdict;
