//! `flang run`.

use flang_lang::eval::json;

use super::arguments::Run;
use super::host::Streams;
use super::solver::Prover;
use super::{Context, Outcome};
use crate::baseline::Listing;
use crate::commands::run::{Call, Unproven, call};
use crate::files::Disk;

pub fn execute(command: &Run, context: &Context) -> Outcome {
    let args = json::with_plain_spaces(&command.args);
    let args = json::parse_object("--args", &args)?;
    let policy = match command.trust.then_some(Unproven::Allow).or(command.unproven) {
        Some(policy) => policy,
        None => context.settings.unproven()?.unwrap_or(Unproven::Refuse),
    };
    let (module, lang) = context.load(&command.file)?;
    let baseline = Listing::find(&Disk, &module.linked.sources)?;
    let request = Call {
        function: &command.function,
        args: &args,
        policy,
        baseline: baseline.as_ref(),
        limits: context.limits,
        cost: command.cost,
    };
    Ok(call((module, lang), &request, &mut Prover::new(context), &mut Streams))
}
