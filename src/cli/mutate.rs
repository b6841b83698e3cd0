//! `flang check --mutate`.

use std::path::{Path, PathBuf};

use flang_lang::diagnostic::Lang;

use super::arguments::Check;
use super::pool::ThreadPool;
use super::solver::Solvers;
use super::{Context, Outcome, console, refuse, settings};
use crate::driver::{Request, examine};
use crate::features::mutate::mutate;
use crate::features::mutate::report::{MutantReport, MutantTotals};
use crate::report::{Criteria, Findings, Status};

/// Goes on after a file that fails, and exits as the worst one does.
pub fn execute(paths: &[PathBuf], command: &Check, context: &Context) -> Outcome {
    let solvers = Solvers::within(&command.budget, context).required()?;
    let mut run = Run { command, context, solvers, totals: MutantTotals::default(), lang: context.lang };
    let each = |path: &PathBuf| run.file(path).unwrap_or_else(|problem| refuse(problem, context.lang));
    let status = paths.iter().map(each).max().unwrap_or(Status::Done);
    if paths.len() > 1 {
        let lang = run.lang.unwrap_or_else(settings::locale_language);
        let line = run.totals.line(lang.pick("всего", "in all"), lang);
        if command.json { console::err(line) } else { console::out(line) }
    }
    Ok(status.max(run.totals.status()))
}

struct Run<'a> {
    command: &'a Check,
    context: &'a Context,
    solvers: Solvers,
    totals: MutantTotals,
    /// Of the latest file.
    lang: Option<Lang>,
}

impl Run<'_> {
    fn file(&mut self, path: &Path) -> Outcome {
        let (mut module, lang) = self.context.load(path)?;
        self.lang = Some(lang);
        let examination = examine(&mut module, &mut self.solvers, Request::whole_file(self.context.limits));
        let findings = Findings::new(examination, Criteria::default());
        let module = findings.module;
        console::diagnostics(findings.problems(), &module.linked.sources, lang);
        // What fails already would seem to notice every mutant.
        let has_passed = findings.status() <= Status::NotJudged && !findings.is_cut_short();
        let Some(typed) = module.typed().filter(|_| has_passed) else {
            console::err(findings.closing_line(lang, true));
            return Ok(findings.status());
        };
        let proved = findings.verdicts.proved();
        let mutants =
            &self.solvers.with_prover(|prover| mutate(typed, &proved, module.linked.lang, prover.pool))?;
        self.totals.add(mutants);
        let report = MutantReport { typed, mutants, lang };
        match self.command.json {
            true => console::json(&report.json(), self.command.pretty),
            false => console::lines(report.lines()),
        }
        let failure = self.solvers.pool.as_ref().and_then(ThreadPool::solver_failure);
        console::diagnostics(&failure, &module.linked.sources, lang);
        Ok(findings.status().max(Status::of(failure.as_slice())))
    }
}
