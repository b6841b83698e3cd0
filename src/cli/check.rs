//! `flang check`.

use std::path::{Path, PathBuf};

use super::arguments::Check;
use super::record::Recording;
use super::reports::Reports;
use super::solver::Prover;
use super::watch::Observed;
use super::{Context, Outcome, console, refuse, settings};
use crate::check::ModuleSource;
use crate::diagnostic::problem::CallProblem;
use crate::files::{self, Disk};
use crate::prove::Extent;
use crate::report::{Findings, Promise, Status, unquoted};

pub fn execute(command: &Check, context: &Context) -> Outcome {
    let find_files = || -> Result<Vec<PathBuf>, CallProblem> {
        Ok(command.paths.iter().map(|path| files::expand(path)).collect::<Result<Vec<_>, _>>()?.concat())
    };
    let mut paths = find_files()?;
    if command.mutate {
        return super::mutate::execute(&paths, command, context);
    }
    if !command.watch {
        return check_all(&paths, &Disk, command, context);
    }
    let lang = context.lang.unwrap_or_else(settings::locale_language);
    while console::has_reader() {
        let observed = Observed::default();
        let code = check_all(&paths, &observed, command, context)?.code();
        console::err(say!(
            lang,
            "── код возврата {code}; жду изменений, Ctrl-C — выход ──",
            "── exit code {code}; waiting for changes, Ctrl-C to stop ──"
        ));
        observed.wait_for_change(|| !console::has_reader() || find_files().unwrap_or_default() != paths);
        paths = find_files().map_err(|problem| refuse(problem, context.lang)).unwrap_or_default();
    }
    Ok(Status::Done)
}

/// Goes on after a file that fails, and exits as the worst one does.
fn check_all(paths: &[PathBuf], source: &dyn ModuleSource, command: &Check, context: &Context) -> Outcome {
    let mut prover = Prover::within(&command.budget, context);
    if (command.proof || command.deny_faults) && !prover.is_available() {
        return Err(CallProblem::NoSolver);
    }
    let mut reports = Reports::begin(command, paths, context)?;
    if !command.fast {
        prover.warm_up();
    }
    let mut recording = command.record.as_deref().map(Recording::start).transpose()?;
    // The cache keeps verdicts, and not how they were reached.
    recording.iter().for_each(|_| prover.forget_cache());
    let check = |(position, path): (usize, &PathBuf)| {
        check_file((position, path), source, command, context, &mut prover, &mut recording, &mut reports)
            .unwrap_or_else(|problem| reports.refuse(path, problem, context))
    };
    let status = paths.iter().enumerate().map(check).max().unwrap_or(Status::Done);
    let status = status.max(reports.deliver());
    recording.map(Recording::finish).transpose()?;
    Ok(status)
}

fn check_file(
    (position, path): (usize, &Path),
    source: &dyn ModuleSource,
    command: &Check,
    context: &Context,
    prover: &mut Prover,
    recording: &mut Option<Recording>,
    reports: &mut Reports,
) -> Outcome {
    let (mut module, lang) = context.load_from(source, path)?;
    if !command.fast {
        prover.find_measures(&mut module);
    }
    let promise = command
        .claim
        .as_deref()
        .map(|name| Promise::find(&module, unquoted(name), command.of.as_deref().map(unquoted).as_deref()));
    let share =
        command.shard.zip(module.typed()).map(|(shard, typed)| (shard, shard.share(typed.program, position)));
    let extent = match (&promise, &share) {
        (Some(promise), _) => promise.extent(),
        (None, Some((_, owners))) => Extent::Declarations(owners.clone()),
        (None, None) => Extent::Everything,
    };
    let mut findings = match command.fast {
        true => Findings::unexamined(&module),
        false => {
            let verdicts = match recording {
                Some(recording) => recording.prove(path, &module, prover, lang),
                None => prover.prove(&module, extent),
            };
            Findings::new(&module, verdicts, context.limits, command.deny_faults)
        }
    };
    promise.iter().for_each(|promise| findings.narrow_to(promise));
    share.iter().for_each(|(shard, owners)| findings.narrow_to_shard(*shard, owners));
    let print_diagnostics = || console::diagnostics(&findings.diagnostics, &module.linked.sources, lang);
    if !command.proof {
        findings.opening_lines(lang).into_iter().for_each(console::out);
        print_diagnostics();
        console::out(findings.closing_line(lang, !command.fast));
        return Ok(findings.status().max(if command.fast { Status::Unexamined } else { Status::Done }));
    }
    reports.add(&findings, lang);
    if command.json {
        console::json(&findings.json(lang), command.pretty);
    } else if findings.has_ledger() && !command.reports.markdown {
        console::out(findings.ledger(lang));
    }
    print_diagnostics();
    match findings.proof_closing_line(lang, command.strict) {
        line if command.json || command.reports.markdown || findings.has_ledger() => console::err(line),
        line => console::out(line),
    }
    Ok(findings.proof_status(command.strict))
}
