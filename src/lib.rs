//! An SMT-backed verifier for flang, a small total language for rules and promises.
//!
//! The product is the `flang` command. As a library it offers decisions on JSON facts: see [`Rule`].

// WebAssembly leaves out `cli` and `serve`, and with them the callers of much else.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

// In the order of `docs/architecture.md`: a module imports only from those above it.
#[macro_use]
mod diagnostic;

mod core;

mod syntax;

mod check;

mod termination;

mod eval;

mod generate;

#[cfg(test)]
mod testing;
mod verdict;

mod files;

mod baseline;

mod facts;

mod schema;

mod prove;

mod examine;

mod crosscheck;

mod record;

mod review;

mod mutate;

mod report;

mod commands;

mod rule;

#[cfg(not(target_family = "wasm"))]
mod serve;

#[cfg(not(target_family = "wasm"))]
mod cli;

#[cfg(feature = "wasm")]
#[doc(hidden)]
pub mod wasm;

#[cfg(feature = "testbed")]
#[doc(hidden)]
pub mod testbed;

#[cfg(not(target_family = "wasm"))]
pub use cli::main;
pub use facts::{Decision, Question};
pub use rule::{Rule, RuleError};
