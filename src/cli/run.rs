//! `flang run`.

use super::arguments::Run;
use super::host::Streams;
use super::solver::Prover;
use super::{Context, Outcome};
use crate::commands::run::{Call, Unproven, call};
use crate::eval::json;

pub fn execute(command: &Run, context: &Context) -> Outcome {
    let args = json::with_plain_spaces(&command.args);
    let args = json::parse_object("--args", &args)?;
    let policy = match command.trust.then_some(Unproven::Allow).or(command.unproven) {
        Some(policy) => policy,
        None => context.settings.unproven()?.unwrap_or(Unproven::Refuse),
    };
    let request =
        Call { function: &command.function, args: &args, policy, limits: context.limits, cost: command.cost };
    Ok(call(context.load(&command.file)?, &request, &mut Prover::new(context), &mut Streams))
}
