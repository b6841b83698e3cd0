//! An SMT-backed verifier for flang, a small total language for rules and promises.
//!
//! The product is the `flang` command. As a library it offers decisions on JSON facts: see [`Rule`].

// WebAssembly leaves out `cli` and `serve`, and with them the callers of much else.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

#[macro_use(say)]
extern crate flang_lang;

mod baseline;
mod commands;
mod examine;
mod features;
mod files;
mod report;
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
pub use features::facts::{Decision, Question};
pub use rule::{Rule, RuleError};

/// Our version, and a digest of the sources that can change a verdict.
const BUILD: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("FLANG_SOURCE_DIGEST"));
