//! `flang check`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use flang_frontend::ModuleSource;
use flang_kernel::verdict::ProofScope;
use flang_lang::diagnostic::Lang;
use flang_prover::profile::{Method, Profiler, QueryLog};

use super::arguments::Check;
use super::pool::ThreadPool;
use super::progress::Progress;
use super::query_log::QueryDirectory;
use super::record::Recording;
use super::reports::Reports;
use super::solver::Solvers;
use super::{Context, Outcome, console, refuse};
use crate::baseline::{Baseline, Finder, Listing};
use crate::driver::{Examination, Prover};
use crate::files::{self, Disk, Snapshot};
use crate::report::{Criteria, Findings, NamedClaims, Profile, Selection, Status, one_line, unquoted};

/// `--watch` polls. The files are few and known, and polling also sees an editor's rename, a link's target and a
/// network share, which notifications from the system may miss.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

pub fn execute(command: &Check, context: &Context) -> Outcome {
    let find_files = || files::expand_all(&command.paths);
    let mut paths = find_files()?;
    if command.mutate {
        return super::mutate::execute(&paths, command, context);
    }
    if !command.watch {
        return check_all(&paths, &Disk, command, context);
    }
    let lang = context.lang_without_module();
    while console::has_reader() {
        let snapshot = Snapshot::default();
        let code = check_all(&paths, &snapshot, command, context)?.code();
        console::err(say!(
            lang,
            "── код возврата {code}; жду изменений, Ctrl-C — выход ──",
            "── exit code {code}; waiting for changes, Ctrl-C to stop ──"
        ));
        while console::has_reader()
            && find_files().unwrap_or_default() == paths
            && snapshot.agrees_with(&Snapshot::default())
        {
            thread::sleep(POLL_INTERVAL);
        }
        // An editor may save in several steps.
        thread::sleep(POLL_INTERVAL / 4);
        paths = find_files().map_err(|problem| refuse(problem, context.lang)).unwrap_or_default();
    }
    Ok(Status::Done)
}

/// Goes on after a file that fails, and exits as the worst one does.
fn check_all(paths: &[PathBuf], source: &dyn ModuleSource, command: &Check, context: &Context) -> Outcome {
    let mut solvers = Solvers::within(&command.budget, context);
    if command.proof || command.deny_faults {
        solvers = solvers.required()?;
    }
    let reports = Reports::begin(command, paths, context)?;
    let recording = command.record.as_deref().map(|it| Recording::start(it, command, context)).transpose()?;
    let log = command.log_queries.as_deref().map(QueryDirectory::start).transpose()?.map(Arc::new);
    if log.is_some() {
        solvers = solvers.without_cache();
    }
    if !command.fast && recording.is_none() {
        solvers.pool.iter_mut().for_each(ThreadPool::warm_up);
    }
    let progress =
        solvers.pool.as_ref().filter(|_| !command.fast).and_then(|pool| Progress::start(pool.bars.clone()));
    if let Some(progress) = &progress {
        solvers = solvers.observed_by(progress.newsroom.clone());
    }
    let finder = Finder::new(source);
    let mut run = Run {
        source,
        command,
        context,
        solvers,
        progress,
        recording,
        log,
        reports,
        finder,
        baselines: Vec::new(),
    };
    let check = |(position, path): (usize, &PathBuf)| {
        let outcome = run.check_file(position, path);
        let status = outcome.unwrap_or_else(|problem| run.reports.refuse(path, problem, context));
        run.recording.iter_mut().for_each(|recording| recording.note(path, status));
        status
    };
    let status = paths.iter().enumerate().map(check).max().unwrap_or(Status::Done);
    let status = status.max(run.reports.deliver());
    run.recording.map(Recording::finish).transpose()?;
    run.log.map(|log| log.finish()).transpose()?;
    Ok(status)
}

/// One pass over the files.
struct Run<'r> {
    source: &'r dyn ModuleSource,
    command: &'r Check,
    context: &'r Context,
    solvers: Solvers,
    progress: Option<Progress>,
    recording: Option<Recording>,
    log: Option<Arc<QueryDirectory>>,
    reports: Reports<'r>,
    finder: Finder<'r>,
    /// Those that an earlier file has used.
    baselines: Vec<PathBuf>,
}

impl Run<'_> {
    fn check_file(&mut self, position: usize, path: &Path) -> Outcome {
        let command = self.command;
        let start = Instant::now();
        let log = self.log.clone().map(|log| -> QueryLog {
            Arc::new(move |query, answer, cost| log.write_query(query, answer, cost))
        });
        let profiler = (command.profile || log.is_some()).then(|| Profiler::new(log));
        let (mut module, lang) =
            profiled(&profiler, Method::LOADING, || self.context.load_from(self.source, path))?;
        if command.fast {
            return Ok(self.print(&Findings::unexamined(&module), None, lang).max(Status::Unexamined));
        }
        let baseline =
            if command.strict { None } else { Listing::find(&mut self.finder, &module.linked.sources)? };
        let of = command.of.as_deref().map(unquoted);
        let named =
            command.claim.as_deref().map(|name| NamedClaims::find(&module, unquoted(name), of.as_deref()));
        let sharded = command.shard.zip(module.typed());
        let share = sharded.map(|(shard, typed)| (shard, shard.share(typed.program, position)));
        let (selection, scope) = match (&named, &share) {
            (Some(named), _) => (Selection::Named(named), named.scope()),
            (None, Some((shard, declarations))) => {
                (Selection::Shard(*shard, declarations), ProofScope::Declarations(declarations.clone()))
            }
            (None, None) => (Selection::Whole, ProofScope::File(Vec::new())),
        };
        let prover: &mut dyn Prover = match &mut self.recording {
            Some(recording) => recording,
            None => &mut self.solvers,
        };
        self.progress.iter().for_each(|it| it.begin_file(path.display().to_string(), lang));
        let verdicts = profiled(&profiler, Method::OTHER, || prover.prove(&mut module, &scope));
        self.progress.iter().for_each(Progress::end_file);
        let examination = profiled(&profiler, Method::EXAMPLES, || {
            Examination::after_proving(&module, verdicts, self.context.limits, baseline.as_ref())
        });
        let deny_faults = command.deny_faults;
        let criteria = Criteria { deny_faults, warns_of_doubts: command.proof || deny_faults, selection };
        let mut findings = Findings::new(examination, criteria);
        // No file is left to name these, so the first that uses their baseline does.
        let in_use = baseline.as_ref().map(|listing| &listing.baseline);
        if let Some(baseline) = in_use.filter(|it| !self.baselines.contains(&it.path())) {
            findings.add_stale(Baseline::clone(baseline).take_orphans());
            self.baselines.push(baseline.path());
        }
        let profile = profiler.map(|it| {
            Profile::new(&findings, path.display().to_string(), start.elapsed(), it.take_entries())
        });
        self.log.iter().zip(&profile).for_each(|(log, profile)| log.extend_index(profile));
        let profile = profile.filter(|_| command.profile);
        let status = self.print(&findings, profile.as_ref(), lang);
        profile.iter().filter(|_| !command.json).for_each(|profile| console::err(profile.text(lang)));
        Ok(status)
    }

    fn print(&mut self, findings: &Findings, profile: Option<&Profile>, lang: Lang) -> Status {
        let command = self.command;
        let print_diagnostics =
            || console::diagnostics(&findings.diagnostics, &findings.module.linked.sources, lang);
        if !command.proof {
            console::lines(findings.opening_lines(lang));
            if command.claim.is_some() {
                let answer = findings.report(command.strict).answer_lines(lang);
                console::lines(answer.iter().map(|line| one_line(line)));
            }
            print_diagnostics();
            console::out(findings.closing_line(lang, !command.fast));
            return findings.status();
        }
        let report = findings.report(command.strict);
        if !self.reports.is_brief() {
            let is_markdown = self.reports.is_markdown();
            if command.json {
                let mut json = report.json(lang);
                profile.into_iter().for_each(|profile| json["profile"] = profile.json());
                console::json(&json, command.pretty);
            } else if report.is_typed && !is_markdown {
                console::out(report.text(lang));
            }
            print_diagnostics();
            match report.closing_line(lang) {
                line if command.json || is_markdown || report.is_typed => console::err(line),
                line => console::out(line),
            }
        }
        let status = report.status;
        self.reports.add(report, lang);
        status
    }
}

fn profiled<T>(profiler: &Option<Profiler>, method: Method, work: impl FnOnce() -> T) -> T {
    let Some(profiler) = profiler else { return work() };
    profiler.record(method, work)
}
