//! What the tests of every stage after the checker start from.

use std::path::{Path, PathBuf};

use flang_lang::diagnostic::{Bilingual, Lang, Localize};
use flang_lang::ir::{FunctionId, Program};

use crate::{ModuleSource, link};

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

pub struct NoImports;

impl ModuleSource for NoImports {
    fn read(&self, _: &Path) -> Result<String, Bilingual> {
        Err(Bilingual::default())
    }

    fn sources_in(&self, _: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    fn identify(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    fn extra_directories(&self) -> Vec<PathBuf> {
        Vec::new()
    }
}
