//! An SMT-backed verifier for flang. `docs/architecture.md` describes the stages.

// In the order of the pipeline: a module imports only from those above it.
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

mod prove;

mod examine;

mod report;

mod cli;

pub use cli::main;
