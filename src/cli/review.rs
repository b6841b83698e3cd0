//! `flang review`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::Args;

use super::arguments::Budget;
use super::revision::Revision;
use super::solver::Prover;
use super::{Context, Outcome, console};
use crate::check::ModuleSource;
use crate::diagnostic::problem::CallProblem;
use crate::diagnostic::{Bilingual, Diagnostic};
use crate::examine::Module;
use crate::files::{self, Disk};
use crate::report::{ReviewReport, Status};
use crate::review::{self, Bump, Options};

#[derive(Args)]
pub struct Review {
    /// OLD and NEW, two files or two directories; with --git, the paths to review [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Compare the working files with this git revision
    #[arg(long, value_name = "REV")]
    git: Option<String>,
    /// Also prove each changed body equivalent, or find an input on which it differs
    #[arg(long, alias = "behavior")]
    behaviour: bool,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// Print the findings as a Markdown table
    #[arg(long, conflicts_with_all = ["json", "semver"])]
    markdown: bool,
    /// Print the least version bump that callers need
    #[arg(long)]
    semver: bool,
    /// Exit 1 if the change needs more than this bump: patch, minor or major
    #[arg(long, value_name = "LEVEL", requires = "semver", value_parser = bump)]
    require: Option<Bump>,
    #[command(flatten)]
    budget: Budget,
}

fn bump(text: &str) -> Result<Bump, &'static str> {
    let levels = [("patch", Bump::Patch), ("minor", Bump::Minor), ("major", Bump::Major)];
    levels.into_iter().find(|(name, _)| *name == text).map(|(_, level)| level).ok_or("patch, minor, major")
}

/// Two versions of one file, either of which may not exist.
struct Change {
    /// `None` if this is the one file that was asked about.
    label: Option<String>,
    old: Option<PathBuf>,
    new: Option<PathBuf>,
}

pub fn execute(command: &Review, context: &Context) -> Outcome {
    let revision = command.git.as_deref().map(Revision::open).transpose()?;
    let changes = match &revision {
        Some(revision) => since(revision, &command.paths)?,
        None => between(&command.paths)?,
    };
    let history = revision.as_ref().map_or(&Disk as &dyn ModuleSource, |revision| revision);
    let mut prover = Prover::within(&command.budget, context);
    let (mut findings, mut lang, mut is_incomplete) = (Vec::new(), context.lang, false);
    for change in &changes {
        let mut load = |path: &Option<PathBuf>, source: &dyn ModuleSource| -> Result<_, CallProblem> {
            let Some(path) = path else { return Ok(None) };
            let text = source
                .read(path)
                .map_err(|reason| CallProblem::Unreadable { path: path.display().to_string(), reason })?;
            let mut module = Module::load(path, &text, source);
            prover.find_measures(&mut module);
            Ok(Some(module))
        };
        let (old, new) = (load(&change.old, history)?, load(&change.new, &Disk)?);
        lang = lang.or(new.as_ref().or(old.as_ref()).map(|module| module.linked.lang));
        if let Some(broken) = [&new, &old].into_iter().flatten().find(|module| module.declared().is_none()) {
            let errors = broken.diagnostics().into_iter().filter(Diagnostic::is_error).collect::<Vec<_>>();
            console::diagnostics(&errors, &broken.linked.sources, context.lang.unwrap_or(broken.linked.lang));
            is_incomplete = true;
            continue;
        }
        let found = prover.with_crew(|effort, crew| {
            let options = Options { behaviour: command.behaviour, root_only: change.label.is_some(), effort };
            review::review(old.as_ref(), new.as_ref(), options, crew)
        });
        let found = found.ok_or(CallProblem::NoSolver)?.into_iter();
        findings.extend(found.map(|finding| review::Finding { file: change.label.clone(), ..finding }));
    }
    // A summary of the other files alone would read as a pass.
    if is_incomplete {
        return Ok(Status::NotJudged);
    }
    Ok(publish(&ReviewReport::new(findings, lang.unwrap_or_default()), command))
}

fn publish(report: &ReviewReport, command: &Review) -> Status {
    match command {
        Review { json: true, semver, .. } => console::json(&report.json(*semver), false),
        Review { markdown: true, .. } => console::out(report.markdown()),
        Review { semver: true, require, .. } => console::out(report.semver(*require)),
        _ => console::out(report.text()),
    }
    match command.require {
        _ if !command.semver => report.status(),
        Some(claimed) if claimed < report.bump() => Status::Rejected,
        _ => Status::Done,
    }
}

/// The programs at or under `target`. A directory may have none.
fn programs(target: &Path) -> Result<Vec<PathBuf>, CallProblem> {
    match files::expand(target) {
        Err(CallProblem::NoSources { .. }) => Ok(Vec::new()),
        found => found,
    }
}

fn between(paths: &[PathBuf]) -> Result<Vec<Change>, CallProblem> {
    let usage = |russian, english| CallProblem::Usage { detail: Bilingual::new(russian, english) };
    let [old, new] = paths else {
        return Err(usage(
            "нужны два пути, старый и новый, или --git",
            "review needs two paths, OLD and NEW, or --git",
        ));
    };
    if !old.is_dir() || !new.is_dir() {
        return Ok(vec![Change { label: None, old: Some(old.clone()), new: Some(new.clone()) }]);
    }
    let mut names = BTreeSet::new();
    for root in [old, new] {
        names.extend(
            programs(root)?.iter().filter_map(|path| path.strip_prefix(root).ok().map(Path::to_owned)),
        );
    }
    if names.is_empty() {
        return Err(CallProblem::NoSources { pattern: new.display().to_string() });
    }
    let under = |root: &Path, name: &Path| Some(root.join(name)).filter(|path| path.is_file());
    Ok(names
        .iter()
        .map(|name| Change {
            label: Some(name.display().to_string()),
            old: under(old, name),
            new: under(new, name),
        })
        .collect())
}

fn since(revision: &Revision, paths: &[PathBuf]) -> Result<Vec<Change>, CallProblem> {
    let here = [PathBuf::from(".")];
    let mut files = BTreeSet::new();
    for target in if paths.is_empty() { &here } else { paths } {
        let mut found: Vec<_> = revision
            .files_under(target)
            .into_iter()
            .filter(|path| files::has_program_extension(path))
            .collect();
        found.extend(if target.exists() { programs(target)? } else { Vec::new() });
        if found.is_empty() {
            return Err(CallProblem::NoSources { pattern: target.display().to_string() });
        }
        files.extend(
            found.into_iter().map(|path| path.strip_prefix(".").map_or(path.clone(), Path::to_owned)),
        );
    }
    let is_alone = matches!(paths, [only] if only.is_file());
    let change = |path: PathBuf| Change {
        label: (!is_alone).then(|| path.display().to_string()),
        old: revision.has(&path).then(|| path.clone()),
        new: path.is_file().then_some(path),
    };
    Ok(files.into_iter().map(change).collect())
}
