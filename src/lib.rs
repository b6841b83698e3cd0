//! An SMT-backed verifier for flang, a small total language for rules and claims about them.
//!
//! The product is the `flang` command. As a library it calls functions and decides on JSON facts: see [`Rule`].
//!
//! Each module imports only from those before it in this list: `files`, `baseline`, `driver`, `report`, `features`,
//! `serve`, `cli`. Only `driver` puts the stages of a check in order. Only `files`, `serve` and `cli` do I/O.

// WebAssembly leaves out proving, `serve` and `cli`, and with them the callers of much else.
#![cfg_attr(target_family = "wasm", allow(dead_code, unused_imports))]

#[macro_use(say)]
extern crate flang_lang;

mod baseline;
mod driver;
mod features;
mod files;
mod report;
mod rule;

#[cfg(not(target_family = "wasm"))]
mod serve;

#[cfg(not(target_family = "wasm"))]
mod cli;

#[doc(hidden)]
pub mod bindings;

#[cfg(feature = "wasm")]
#[doc(hidden)]
pub mod wasm;

#[cfg(feature = "testbed")]
#[doc(hidden)]
pub mod testbed;

#[cfg(not(target_family = "wasm"))]
pub use cli::main;
pub use features::call::{CallError, CallErrorKind};
pub use features::facts::{Decision, Question};
pub use rule::{Rule, RuleError};

/// Our version, and a digest of the sources that can change a verdict.
const BUILD: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("FLANG_SOURCE_DIGEST"));
