//! `flang recheck`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use clap::Args;
use flang_kernel::verdict::ProofScope;
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{FileId, Localize};
use indicatif::ProgressBar;

use super::pool::thread_count;
use super::record::path_in_record;
use super::second_solver::SecondSolver;
use super::solver::Solvers;
use super::{Context, Outcome, console};
use crate::driver::{Request, examine};
use crate::features::record::report::{Gap, Rechecked};
use crate::features::record::{Archive, Obligations, Reply};
use crate::files::{expand, reason};
use crate::report::{Criteria, Findings, Status, Style, render_diagnostic};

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
    let derived =
        programs.iter().zip(&modules).map(|(it, (module, _))| Obligations::derive(&archive, it, module));
    let derived = derived.collect::<Result<Vec<_>, _>>().map_err(refused)?;

    let solver = SecondSolver::find(command.solver.as_deref())?;
    let replies = ask_all(derived.iter().flat_map(Obligations::scripts).collect(), &solver, command);
    let mut files = Vec::new();
    for ((obligations, (module, lang)), recorded) in derived.iter().zip(&modules).zip(programs) {
        files.push(Rechecked {
            file: module.linked.sources.path(FileId::ROOT).to_owned(),
            lang: *lang,
            claims: Some((obligations.typed, obligations.outcomes(&|script| replies[script].clone()))),
            gaps: gaps_of(&recorded.path, &archive, command, context),
        });
    }
    let lang = context.lang_without_module();
    for path in unrecorded(&archive, &command.directory)? {
        let gaps = [vec![Gap::NotRecorded], gaps_of(&path, &archive, command, context)].concat();
        let file = command.directory.join(path).display().to_string();
        files.push(Rechecked { file, lang, claims: None, gaps });
    }
    if files.is_empty() {
        let file = command.directory.display().to_string();
        files.push(Rechecked { file, lang, claims: None, gaps: vec![Gap::EmptyRecord] });
    }
    for file in &files {
        match command.json {
            true => console::json(&file.json(), false),
            false => console::lines(file.lines()),
        }
    }
    Ok(files.iter().map(Rechecked::status).max().unwrap_or(Status::Unproved))
}

/// The files that the check found, or would find now, and that the record has no proofs of.
fn unrecorded(archive: &Archive, directory: &Path) -> Result<BTreeSet<String>, CallProblem> {
    let Some(check) = &archive.record.check else { return Ok(BTreeSet::new()) };
    let mut paths: BTreeSet<_> = check.exits.keys().cloned().collect();
    for target in &check.targets {
        paths.extend(expand(&directory.join(target))?.iter().map(|path| path_in_record(directory, path)));
    }
    archive.record.programs.iter().for_each(|program| _ = paths.remove(&program.path));
    Ok(paths)
}

/// What is wrong with a file besides its claims. Unless the record says that it passed, it is checked
/// again up to its call sites, to say why not.
fn gaps_of(path: &str, archive: &Archive, command: &Recheck, context: &Context) -> Vec<Gap> {
    let exit = archive.record.check.as_ref().and_then(|check| check.exits.get(path).copied());
    if exit == Some(Status::Done.code()) {
        return Vec::new();
    }
    let mut gaps = Vec::from_iter(exit.map(|code| Gap::CheckFailed { code: code.into() }));
    match context.load(&command.directory.join(path)) {
        Ok((mut module, lang)) => {
            let solvers = &mut Solvers::new(context).without_cache();
            let request = Request { scope: ProofScope::CallSites, limits: context.limits, baseline: None };
            let findings = Findings::new(examine(&mut module, solvers, request), Criteria::default());
            let render = |it| render_diagnostic(it, &findings.module.linked.sources, lang, Style::Line);
            if exit.is_some() || findings.status() != Status::Done {
                gaps.extend(findings.diagnostics.iter().map(|it| Gap::Problem { text: render(it) }));
            }
        }
        Err(problem) => gaps.push(Gap::Problem { text: problem.localize(context.lang_without_module()) }),
    }
    gaps
}

fn ask_all<'s>(
    scripts: BTreeSet<&'s str>,
    solver: &SecondSolver,
    command: &Recheck,
) -> BTreeMap<&'s str, Reply> {
    let progress = ProgressBar::new(scripts.len() as u64);
    let pending = Mutex::new(scripts.into_iter());
    let next = || pending.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || {
        let replies = std::iter::from_fn(next).map(|script| (script, solver.ask(script, command.timeout)));
        replies.inspect(|_| progress.inc(1)).collect::<Vec<_>>()
    };
    let replies = thread::scope(|scope| {
        let workers: Vec<_> = (0..thread_count(command.jobs)).map(|_| scope.spawn(drain)).collect();
        let replies = workers.into_iter().map(|worker| worker.join());
        replies.flat_map(|it| it.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    });
    progress.finish_and_clear();
    replies
}
