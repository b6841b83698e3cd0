//! The search for proofs and counterexamples. It cannot make a wrong one: only the kernel makes a theorem,
//! and only the evaluator confirms a counterexample.
//!
//! Start at [`verify`]. `schedule` splits a run into jobs, `cache` runs each on a slice of the program,
//! `tactics` and `induction` look for proofs, and `counterexample` and `inputs` for inputs that break a
//! claim. `ordinary` asks whether special numbers alone break it, and `explanation` why it is open.
//! Nothing depends on the clock, on hash order or on the number of threads.

mod cache;
pub mod counterexample;
pub mod derivation;
mod differential;
pub mod explanation;
mod induction;
pub mod inputs;
mod job;
mod lemma_store;
mod obligations;
mod ordinary;
mod patience;
mod pool;
pub mod profile;
mod retrial;
mod schedule;
mod store;
pub mod tactics;
#[cfg(feature = "testbed")]
mod untested;

pub use cache::{CachingSolver, WatchedSolver};
pub use counterexample::{describe_input, shrink};
pub use differential::DifferentialCheck;
pub use ordinary::classify_violations;
pub use patience::Patience;
pub use pool::{Observer, SolverPool, Stage, Worker, share_out};
pub use retrial::Retrial;
pub use schedule::{Proofs, derive_measures, find_measures, solve_for_violation, verify};
pub use store::{Key, MemoryStore, Store};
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
