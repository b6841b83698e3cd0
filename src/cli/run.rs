//! `flang run`.

use std::io;
use std::path::Path;

use flang_lang::diagnostic::{Diagnostic, Lang};
use flang_lang::eval::json;

use super::arguments::Run;
use super::batch::answer_each_line;
use super::console::{self, Streams};
use super::solver::Solvers;
use super::{Context, Outcome, program};
use crate::baseline::{Finder, Listing};
use crate::driver::Module;
use crate::features::call::Runner;
use crate::features::commands::batch;
use crate::features::commands::policy::{accepted, errors, passable_functions};
use crate::features::commands::run::{Call, call};
use crate::files::Disk;
use crate::report::{Status, find_function, unquoted};

pub fn execute(command: &Run, context: &Context) -> Outcome {
    let run = if command.batch { run_batch } else { run };
    context.with_module(&command.file, |module, lang| run(command, context, module, lang))
}

fn run(command: &Run, context: &Context, module: Module, lang: Lang) -> Outcome {
    let Some(function) = &command.function else { return Ok(program::run(&module, context.limits, lang)) };
    let args = json::with_plain_spaces(&command.args);
    let args = json::parse_object("--args", &args)?;
    let policy = command.policy.chosen(&context.settings)?;
    let baseline = Listing::find(&mut Finder::new(&Disk), &module.linked.sources)?;
    let request = Call {
        function,
        args: &args,
        policy,
        baseline: baseline.as_ref(),
        limits: context.limits,
        has_strict_keys: command.strict_keys,
        cost: command.cost,
    };
    Ok(call((module, lang), &request, &mut Solvers::new(context), &mut Streams))
}

/// Proves once, whatever any line may reach, and then answers the lines.
fn run_batch(command: &Run, context: &Context, mut module: Module, lang: Lang) -> Outcome {
    let refuse = |diagnostics: &[Diagnostic], module: &Module| {
        console::diagnostics(diagnostics, &module.linked.sources, lang);
        Ok(Status::of(diagnostics))
    };
    let Some(program) = module.typed().map(|it| it.program) else {
        return refuse(&errors(module.diagnostics()), &module);
    };
    let function =
        match command.function.as_ref().map(|name| find_function(program, &unquoted(name))).transpose() {
            Ok(function) => function,
            Err(unknown) => {
                return refuse(&[module.diagnostics_without_solver(), vec![unknown]].concat(), &module);
            }
        };
    let entries = match function {
        Some(function) => [vec![function], passable_functions(program, [function])].concat(),
        None => program.functions_in_scope().collect(),
    };
    let policy = command.policy.chosen(&context.settings)?;
    let baseline = Listing::find(&mut Finder::new(&Disk), &module.linked.sources)?;
    let findings =
        policy.check(&mut module, entries, (context.limits, baseline.as_ref()), &mut Solvers::new(context));
    let typed = match accepted(&findings) {
        Ok(typed) => typed,
        Err(errors) => return refuse(&errors, findings.module),
    };
    if !policy.announce(typed, &findings, lang, &mut Streams) {
        return Ok(Status::Unproved);
    }
    let mut runner = Runner::new(typed, lang, context.limits, command.strict_keys);
    runner.trusted = findings.verdicts.proved();
    answer_each_line(io::stdin().lock(), Path::new("-"), batch::LINE, |line| {
        batch::answer(&runner, function, line)
    })
}
