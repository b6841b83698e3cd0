//! What a program is and what it means: the typed ir, its call graph, termination, and the evaluator.
//!
//! - Nothing here parses a program, does I/O or knows of the solver.
//! - The evaluator alone defines what a program means. A program's dialect changes only how it is shown.
//! - Every stage takes a program to be well formed, as `Program::validate` defines that.
//! - `callgraph` has the only walk over callees. The order of its results is fixed, since verdicts depend on it.
//! - Recursion over user input goes through `ir::with_stack`, and the evaluator keeps its calls on the heap.

#[macro_use]
pub mod diagnostic;

pub mod callgraph;
pub mod eval;
pub mod ir;
pub mod termination;
