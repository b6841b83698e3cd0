//! `check --proof` on a terminal, or with `--brief`, `--html`, `--sarif` or `--markdown`:
//! one report on all the files of a run.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;
use flang_frontend::ModuleSource;
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Diagnostic, Lang};

use super::arguments::Check;
use super::{Context, console, refuse, settings};
use crate::files::{self, Disk};
use crate::report::{FileReport, RunReport, Status};

#[derive(Args)]
pub struct ReportFlags {
    /// Write the report on all the files as one self-contained page
    #[arg(long, value_name = "FILE", requires = "proof")]
    html: Option<PathBuf>,
    /// Write what is wrong or unproved as SARIF 2.1.0, for code scanning
    #[arg(long, value_name = "FILE", requires = "proof")]
    sarif: Option<PathBuf>,
    /// Print the report on all the files as Markdown, for a CI summary
    #[arg(long, requires = "proof", conflicts_with = "json")]
    markdown: bool,
    /// Print only what needs attention, and one line of totals [default on a terminal]
    #[arg(long, requires = "proof", conflicts_with_all = ["json", "markdown", "explain", "mutate"])]
    brief: bool,
    /// Print the full report [default elsewhere]
    #[arg(long, requires = "proof")]
    explain: bool,
}

/// The reports of one pass over the files.
pub struct Reports<'c> {
    command: &'c Check,
    files: Vec<FileReport>,
    /// The one that was asked for, or else that of the first module.
    lang: Option<Lang>,
    /// Every file that was read as a program, whatever its extension.
    sources: BTreeSet<PathBuf>,
}

impl<'c> Reports<'c> {
    /// Refuses a bad target now, and not after the proofs.
    pub fn begin(command: &'c Check, paths: &[PathBuf], context: &Context) -> Result<Self, CallProblem> {
        let mut reports =
            Reports { command, files: Vec::new(), lang: context.lang, sources: BTreeSet::new() };
        let ReportFlags { html, sarif, .. } = &command.reports;
        if reports.are_wanted() {
            reports.sources.extend(paths.iter().map(|path| resolved(path)));
        }
        html.iter().chain(sarif).try_for_each(|target| reports.spare_sources(target))?;
        match html.as_ref().zip(sarif.as_ref()) {
            Some((html, sarif)) if resolved(html) == resolved(sarif) => {
                Err(CallProblem::ReportsShareFile { path: html.display().to_string() })
            }
            _ => Ok(reports),
        }
    }

    fn are_wanted(&self) -> bool {
        let flags = &self.command.reports;
        flags.html.is_some() || flags.sarif.is_some() || flags.markdown || self.is_brief()
    }

    /// Then the report says everything, and nothing is printed file by file.
    pub fn is_brief(&self) -> bool {
        let Check { proof, json, reports: ReportFlags { brief, explain, markdown, .. }, .. } = self.command;
        *brief || (*proof && !json && !explain && !markdown && io::stdout().is_terminal())
    }

    pub fn is_markdown(&self) -> bool {
        self.command.reports.markdown
    }

    pub fn add(&mut self, report: FileReport, lang: Lang) {
        if self.are_wanted() {
            self.lang.get_or_insert(lang);
            self.sources.extend(report.sources.files().map(|(path, _)| resolved(Path::new(path))));
            self.files.push(report);
        }
    }

    /// Reports a file that could not be checked, on the console too.
    pub fn refuse(&mut self, path: &Path, problem: CallProblem, context: &Context) -> Status {
        let diagnostic = Diagnostic::error(problem.clone(), None);
        self.files.push(FileReport::refused(&path.display().to_string(), diagnostic));
        if self.is_brief() { Status::NotJudged } else { refuse(problem, context.lang) }
    }

    /// A report that cannot be written does not hold back the others.
    pub fn deliver(&self) -> Status {
        let flags = &self.command.reports;
        let lang = self.lang.unwrap_or_else(settings::locale_language);
        let run = RunReport::new(&self.files, self.command.shard, self.command.claim.is_some());
        if flags.markdown {
            console::bytes(run.markdown(lang));
        }
        if self.is_brief() {
            console::out(run.brief(lang, console::has_color(&io::stdout())));
        }
        let html = flags.html.iter().map(|target| (target, run.html(lang)));
        let sarif = flags.sarif.iter().map(|target| {
            let top = repository_top();
            (target, format!("{:#}\n", run.sarif(lang, &|path| relative_to(&top, path))))
        });
        let write = |(target, text): (&PathBuf, String)| {
            let written = self.spare_sources(target).and_then(|()| files::write_whole(target, &text));
            written.map_or_else(|problem| refuse(problem, Some(lang)), |()| Status::Done)
        };
        html.chain(sarif).map(write).max().unwrap_or(Status::Done)
    }

    fn spare_sources(&self, target: &Path) -> Result<(), CallProblem> {
        let real = resolved(target);
        let has_extension = files::has_program_extension(target) || files::has_program_extension(&real);
        match has_extension || self.sources.contains(&real) {
            true => Err(CallProblem::ReportOverSource { path: target.display().to_string() }),
            false => Ok(()),
        }
    }
}

/// Without links and dots, even if the file and its directories are yet to be made.
fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let step = |so_far: PathBuf, part| Disk.identify(&files::without_dots(&so_far.join(part)));
    absolute.components().fold(PathBuf::new(), step)
}

/// The top of the Git work tree, or failing that the current directory.
fn repository_top() -> PathBuf {
    let here = resolved(Path::new("."));
    here.ancestors().find(|directory| directory.join(".git").exists()).unwrap_or(&here).to_owned()
}

fn relative_to(top: &Path, path: &Path) -> PathBuf {
    let real = resolved(path);
    real.strip_prefix(top).unwrap_or(&real).to_owned()
}
