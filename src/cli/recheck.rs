//! `flang recheck`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use clap::Args;
use indicatif::ProgressBar;

use super::second_solver::SecondSolver;
use super::{Context, Outcome, console};
use crate::diagnostic::problem::CallProblem;
use crate::files::reason;
use crate::record::{Archive, Obligations, Reply};
use crate::report::{Rechecked, Status};

#[derive(Args)]
pub struct Recheck {
    /// What check --proof --record wrote
    directory: PathBuf,
    /// A shell command that answers the SMT-LIB file given as its last argument [default: cvc5]
    #[arg(long, value_name = "COMMAND")]
    solver: Option<String>,
    /// The time for each query
    #[arg(long, value_name = "SECONDS", value_parser = super::arguments::seconds, default_value = "30")]
    timeout: Duration,
    /// Solvers at a time [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Print JSON, one line a file
    #[arg(long)]
    json: bool,
}

pub fn execute(command: &Recheck, context: &Context) -> Outcome {
    let refused = |flaw| CallProblem::BadRecord { path: command.directory.display().to_string(), flaw };
    let read =
        |file: &str| std::fs::read_to_string(command.directory.join(file)).map_err(|error| reason(&error));
    let archive = Archive::open(&read).map_err(refused)?;
    let programs = &archive.record.programs;
    let modules = programs.iter().map(|it| context.load(&command.directory.join(&it.path)));
    let modules = modules.collect::<Result<Vec<_>, _>>()?;
    let derived = programs
        .iter()
        .zip(&modules)
        .map(|(recorded, (module, _))| Obligations::derive(&archive, recorded, module));
    let derived = derived.collect::<Result<Vec<_>, _>>().map_err(refused)?;

    let solver = SecondSolver::find(command.solver.as_deref())?;
    let replies = ask_all(derived.iter().flat_map(Obligations::scripts).collect(), &solver, command);
    let mut status = if derived.is_empty() { Status::Unproved } else { Status::Done };
    for (obligations, (_, lang)) in derived.iter().zip(&modules) {
        let outcomes = obligations.outcomes(&|script| replies[script].clone());
        let rechecked = Rechecked { typed: obligations.typed, outcomes };
        match command.json {
            true => console::json(&rechecked.json(*lang), false),
            false => console::lines(rechecked.lines(*lang)),
        }
        status = status.max(rechecked.status());
    }
    Ok(status)
}

fn ask_all<'s>(
    scripts: BTreeSet<&'s str>,
    solver: &SecondSolver,
    command: &Recheck,
) -> BTreeMap<&'s str, Reply> {
    let jobs =
        command.jobs.map_or_else(|| thread::available_parallelism().map_or(1, usize::from), usize::from);
    let (progress, pending) = (ProgressBar::new(scripts.len() as u64), Mutex::new(scripts.into_iter()));
    let next = || pending.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || {
        let replies = std::iter::from_fn(next).map(|script| (script, solver.ask(script, command.timeout)));
        replies.inspect(|_| progress.inc(1)).collect::<Vec<_>>()
    };
    let replies = thread::scope(|scope| {
        let workers: Vec<_> = (0..jobs).map(|_| scope.spawn(drain)).collect();
        workers
            .into_iter()
            .flat_map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .collect()
    });
    progress.finish_and_clear();
    replies
}
