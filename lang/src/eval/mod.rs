//! The evaluator: the definition of what a program means.
//!
//! A program is compiled once to the register code of `bytecode`. A [`Machine`] runs that code with
//! its calls on the heap, within [`Limits`], and with as many [`Checks`] as it is asked for.

mod bytecode;
mod calls;
mod casts;
mod checks;
mod compile;
mod constant;
mod example;
mod execute;
pub mod json;
mod judge;
mod machine;
mod marshal;
mod meter;
mod moves;
mod prim;
mod registers;
mod stop;
mod world;

pub use bytecode::Compiled;
pub use checks::Checks;
pub use compile::branches;
pub use constant::constant;
pub use example::{ExampleFailure, example_values, run_example};
pub use judge::{Judgement, arises_in, failing_part, is_fault_of_input, judge};
pub use machine::{Compared, Constants, Machine};
pub use meter::Limits;
pub use prim::apply_prim;
pub use stop::{Stop, StopKind};
pub use world::Printer;
