//! `flang types`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::{Context, Outcome, console};
use crate::driver::Module;
use crate::features::wrappers::{self, Python, TypeScript};
use crate::files::{Disk, read_source};
use crate::report::{Status, one_line};

#[derive(Args)]
pub struct Types {
    file: PathBuf,
    /// The language of the wrappers
    #[arg(long, value_name = "LANGUAGE")]
    target: Target,
    /// Print nothing, and exit 1 unless this file holds what would be printed
    #[arg(long, value_name = "FILE")]
    check: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    Python,
    Typescript,
}

pub fn execute(command: &Types, context: &Context) -> Outcome {
    // The text must not depend on who asks for it, so the library is named in the module's own language.
    let module = Module::read(None, &Disk, &command.file)?;
    let lang = context.lang.unwrap_or(module.linked.lang);
    let diagnostics = module.diagnostics_without_solver();
    let status = Status::of(&diagnostics);
    if status != Status::Done {
        console::diagnostics(&diagnostics, &module.linked.sources, lang);
    }
    let Some(typed) = module.typed().filter(|_| status != Status::Rejected) else { return Ok(status) };
    let text = match command.target {
        Target::Python => wrappers::generate(&module, typed, &Python),
        Target::Typescript => wrappers::generate(&module, typed, &TypeScript),
    };
    let Some(path) = &command.check else {
        console::bytes(text);
        return Ok(status);
    };
    if read_source(path)?.lines().eq(text.lines()) {
        return Ok(status);
    }
    let path = one_line(&path.display().to_string());
    console::err(say!(
        lang,
        "{path} устарел: запишите в него вывод этой команды без --check",
        "{path} is stale: write to it what this command prints without --check"
    ));
    Ok(Status::Rejected)
}
