//! What the tests of every stage after the checker start from.

use std::path::Path;

use flang_lang::diagnostic::{Lang, Localize};
use flang_lang::ir::{FunctionId, Program};

pub use crate::language::NoImports;
use crate::link;

/// Panics, with the diagnostics, unless `source` type-checks.
pub fn program(source: &str) -> Program {
    let checked = link(Path::new("test.flang"), source, &NoImports).check();
    checked.program.unwrap_or_else(|| {
        let messages = checked.diagnostics.iter().map(|diagnostic| diagnostic.problem.localize(Lang::En));
        panic!("{source}\n\n{}", messages.collect::<Vec<_>>().join("\n"))
    })
}

pub fn function(program: &Program, name: &str) -> FunctionId {
    program.function_named(name).expect("the program declares it")
}
