//! What a program is and what it means: the typed ir, its call graph, termination, and the evaluator.
//!
//! Nothing here reads source text, does I/O or knows of the solver.

#[macro_use]
pub mod diagnostic;

pub mod callgraph;
pub mod eval;
pub mod ir;
pub mod termination;
