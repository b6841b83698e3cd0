//! The one pipeline, from a source text to everything that is known about it.
//!
//! [`Module::load`] links and checks. Then [`examine`] has a [`Prover`] find measures, proofs and repairs, matches
//! what is left against the baseline, and runs the examples.

mod examination;
#[cfg(not(target_family = "wasm"))]
mod input;
mod module;
#[cfg(not(target_family = "wasm"))]
mod proving;
#[cfg(not(target_family = "wasm"))]
pub mod repair;

#[cfg(any(feature = "wasm", feature = "testbed"))]
pub use examination::NoSolver;
pub use examination::{Examination, Prover, Request, examine};
#[cfg(not(target_family = "wasm"))]
pub use input::declare_helpers;
pub use module::{ExampleRun, Module, SOURCE_NAME, Typed};
#[cfg(not(target_family = "wasm"))]
pub use proving::{PoolProver, analyse_termination, verify, with_context};
