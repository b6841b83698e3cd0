//! The search for proofs and counterexamples.

mod cache;
pub mod counterexample;
mod differential;
mod induction;
pub mod inputs;
mod job;
mod pool;
mod schedule;
pub mod tactics;
#[cfg(feature = "testbed")]
mod untested;

pub use cache::{CachingSolver, Key, Store, Watched};
pub use counterexample::{describe_input, shrink};
pub use differential::DifferentialCheck;
pub use pool::{SolverPool, Stage, Worker, share_out};
pub use schedule::{derive_measures, find_measures, solve_for_violation, verify};
pub use tactics::LemmaStore;
#[cfg(feature = "testbed")]
pub use untested::proves_blindly;

use flang_lang::eval::Compiled;
use flang_lang::ir::Program;
use flang_lang::termination::Termination;

/// The effort of a run that was not asked for more or less.
pub const USUAL_EFFORT: f64 = 1.0;

#[derive(Clone, Copy)]
pub struct ProgramContext<'a> {
    pub program: &'a Program,
    pub termination: &'a Termination,
    pub compiled: &'a Compiled<'a>,
}
