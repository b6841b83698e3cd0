//! `flang review`.

mod baselines;
mod versions;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use clap::Args;
use flang_frontend::ModuleSource;
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Diagnostic, FileId, Lang};

use super::arguments::Budget;
use super::revision::Revision;
use super::solver::Solvers;
use super::{Context, Outcome, console};
use crate::driver::Module;
use crate::features::review::report::ReviewReport;
use crate::features::review::{self, Bump, Change, Class, Finding, Options};
use crate::files::Disk;
use crate::report::Status;
use baselines::Accepted;
use versions::Versions;

#[derive(Args)]
pub struct Review {
    /// OLD and NEW, two files or two directories; with --git, the paths to review [default: .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Compare the working files with the merge base of this git revision and HEAD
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

/// The real paths of an old file and a new one.
type FilePair = [Option<PathBuf>; 2];

/// The review of all the files. Each array has the old side and then the new.
struct Run<'r> {
    command: &'r Review,
    revision: Option<&'r Revision>,
    sources: [&'r dyn ModuleSource; 2],
    solvers: Solvers,
    /// The files that have a review of their own, or have had one as the imports of another.
    reviewed: BTreeSet<FilePair>,
    successors: BTreeMap<PathBuf, PathBuf>,
    accepted: [Accepted<'r>; 2],
    findings: Vec<Finding>,
    lang: Option<Lang>,
}

pub fn execute(command: &Review, context: &Context) -> Outcome {
    let revision = command.git.as_deref().map(Revision::open).transpose()?;
    let all = match &revision {
        Some(revision) => versions::since(revision, &command.paths)?,
        None => versions::between(&command.paths)?,
    };
    let sources = [revision.as_ref().map_or(&Disk as &dyn ModuleSource, |revision| revision), &Disk];
    let real = |it: &Versions| {
        [(&it.old, 0), (&it.new, 1)].map(|(path, side)| Some(sources[side].identify(path.as_ref()?)))
    };
    let reviewed: BTreeSet<FilePair> = all.iter().map(real).collect();
    let mut run = Run {
        command,
        revision: revision.as_ref(),
        sources,
        solvers: Solvers::within(&command.budget, context),
        successors: reviewed.iter().filter_map(|[old, new]| old.clone().zip(new.clone())).collect(),
        reviewed,
        accepted: sources.map(Accepted::new),
        findings: Vec::new(),
        lang: context.lang,
    };
    let mut lang = context.lang;
    let mut is_incomplete = false;
    for versions in &all {
        let mut old = run.load(0, versions.old.as_deref())?;
        let mut new = run.load(1, versions.new.as_deref())?;
        lang = lang.or(new.as_ref().or(old.as_ref()).map(|module| module.linked.lang));
        if let Some(broken) = [&new, &old].into_iter().flatten().find(|module| module.declared().is_none()) {
            let errors = broken.diagnostics().into_iter().filter(Diagnostic::is_error).collect::<Vec<_>>();
            console::diagnostics(&errors, &broken.linked.sources, context.lang.unwrap_or(broken.linked.lang));
            is_incomplete = true;
        } else {
            run.compare(versions, [old.as_mut(), new.as_mut()])?;
        }
    }
    // A summary of the other files alone would read as a pass.
    if is_incomplete {
        return Ok(Status::NotJudged);
    }
    run.findings.extend(baselines::compare(&run.accepted, &run.successors));
    Ok(publish(
        &ReviewReport::new(run.findings, lang.unwrap_or_else(|| context.lang_without_module())),
        command,
    ))
}

impl Run<'_> {
    fn load(&mut self, side: usize, path: Option<&Path>) -> Result<Option<Module>, CallProblem> {
        let Some(path) = path else { return Ok(None) };
        let module = Module::read(self.lang, self.sources[side], path)?;
        let files = self.files_of(side, Some(&module)).into_values();
        let exists = |path: &Path| match self.revision {
            Some(revision) => [Revision::has, Revision::has_working][side](revision, path),
            None => path.exists(),
        };
        self.accepted[side].add(&exists, path, files)?;
        Ok(Some(module))
    }

    /// The real path of each.
    fn files_of(&self, side: usize, module: Option<&Module>) -> BTreeMap<FileId, PathBuf> {
        let Some(sources) = module.map(|module| &module.linked.sources) else { return BTreeMap::new() };
        sources.ids().map(|file| (file, self.sources[side].identify(Path::new(sources.path(file))))).collect()
    }

    fn compare(&mut self, versions: &Versions, modules: [Option<&mut Module>; 2]) -> Result<(), CallProblem> {
        let [old, new] = modules;
        let files = [self.files_of(0, old.as_deref()), self.files_of(1, new.as_deref())];
        let is_elsewhere = |old: Option<FileId>, new: Option<FileId>| {
            let pair = [old.map(|file| &files[0][&file]), new.map(|file| &files[1][&file])];
            let has_it = |other: &FilePair| {
                pair.iter().zip(other).all(|(own, other)| own.is_none() || *own == other.as_ref())
            };
            ![old, new].contains(&Some(FileId::ROOT)) && self.reviewed.iter().any(has_it)
        };
        let options = Options { behaviour: self.command.behaviour, is_elsewhere: &is_elsewhere };
        let mut found = self.solvers.with_prover(|prover| review::review(old, new, options, prover))?;
        // Importers that name the file by its path must change.
        if let Versions { old: Some(from), new: Some(to), is_moved: true, .. } = versions {
            found.push(Finding {
                class: Class::Silent,
                bump: Bump::Major,
                file: None,
                name: from.display().to_string(),
                change: Change::Renamed { to: to.display().to_string() },
                witness: None,
            });
        }
        self.findings.extend(found.into_iter().map(|it| Finding { file: versions.label.clone(), ..it }));

        for import in files[0].values().skip(1) {
            let namesake = || files[1].values().skip(1).find(|it| it.file_name() == import.file_name());
            if let Some(successor) = files[1].values().find(|it| *it == import).or_else(namesake) {
                self.reviewed.insert([Some(import.clone()), Some(successor.clone())]);
                self.successors.entry(import.clone()).or_insert_with(|| successor.clone());
            }
        }
        Ok(())
    }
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
        _ if report.cut_short().is_some() => Status::Unproved,
        Some(claimed) if claimed < report.bump() => Status::Rejected,
        _ => Status::Done,
    }
}
