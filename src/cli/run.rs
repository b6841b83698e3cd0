//! `flang run`.

use flang_lang::diagnostic::Lang;
use flang_lang::eval::json;

use super::arguments::Run;
use super::console::Streams;
use super::solver::Solvers;
use super::{Context, Outcome, program};
use crate::baseline::{Finder, Listing};
use crate::driver::Module;
use crate::features::commands::policy::Unproven;
use crate::features::commands::run::{Call, call};
use crate::files::Disk;

pub fn execute(command: &Run, context: &Context) -> Outcome {
    context.with_module(&command.file, |module, lang| run(command, context, module, lang))
}

fn run(command: &Run, context: &Context, module: Module, lang: Lang) -> Outcome {
    let Some(function) = &command.function else { return Ok(program::run(&module, context.limits, lang)) };
    let args = json::with_plain_spaces(&command.args);
    let args = json::parse_object("--args", &args)?;
    let policy = match command.trust.then_some(Unproven::Allow).or(command.unproven) {
        Some(policy) => policy,
        None => context.settings.unproven()?.unwrap_or(Unproven::Refuse),
    };
    let baseline = Listing::find(&mut Finder::new(&Disk), &module.linked.sources)?;
    let baseline = baseline.as_ref();
    let request =
        Call { function, args: &args, policy, baseline, limits: context.limits, cost: command.cost };
    Ok(call((module, lang), &request, &mut Solvers::new(context), &mut Streams))
}
