//! `flang baseline`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;
use flang_kernel::verdict::ProofScope;
use flang_lang::diagnostic::Localize;
use flang_lang::diagnostic::problem::CallProblem;

use super::arguments::Budget;
use super::solver::Solvers;
use super::{Context, Outcome, console, refuse};
use crate::baseline::{Baseline, Entry, Finder, Listing};
use crate::driver::{Examination, Prover};
use crate::files::{self, Disk};
use crate::report::{Criteria, Findings, Status, one_line};

#[derive(Args)]
pub struct Accept {
    /// Files, or directories to search
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    budget: Budget,
}

/// A baseline as it was, and what this run has found for it.
struct Update {
    before: Arc<Baseline>,
    found: Counts,
    /// The files that were judged in full, whose old entries are replaced. Those of other files stay.
    judged: Vec<String>,
}

type Counts = BTreeMap<Entry, usize>;

pub fn execute(command: &Accept, context: &Context) -> Outcome {
    let paths = files::expand_all(&command.paths)?;
    let mut solvers = Solvers::within(&command.budget, context).required()?;
    let mut finder = Finder::new(&Disk);
    let mut updates = BTreeMap::new();
    let mut status = Status::Done;
    for path in &paths {
        let before = finder.nearest(path)?.unwrap_or_else(|| Arc::new(new_baseline_for(path)));
        let new = Update { before, found: Counts::new(), judged: Vec::new() };
        let update = updates.entry(new.before.path()).or_insert(new);
        let outcome = update.add(path, &mut solvers, context);
        status = status.max(outcome.unwrap_or_else(|problem| refuse(problem, context.lang)));
    }
    updates.into_values().try_for_each(|update| update.write(context))?;
    Ok(status)
}

/// At the top of its project, here, or beside it.
fn new_baseline_for(file: &Path) -> Baseline {
    let beside = Baseline::empty(&file.join(".."));
    let here = Baseline::empty(Path::new("."));
    match files::project_root(&beside.directory) {
        Some(top) => Baseline::empty(top),
        None if beside.directory.starts_with(&here.directory) => here,
        None => beside,
    }
}

impl Update {
    /// Gives the status that `check` has on the file once its findings are listed.
    fn add(&mut self, path: &Path, solvers: &mut Solvers, context: &Context) -> Outcome {
        let (mut module, lang) = context.load(path)?;
        let verdicts = solvers.prove(&mut module, &ProofScope::File(Vec::new()));
        let mut listing =
            Listing::new(Arc::new(Baseline::empty(&self.before.directory)), &module.linked.sources);
        if let Some(typed) = module.typed() {
            let found = crate::baseline::findings(typed.program, &verdicts);
            Arc::make_mut(&mut listing.baseline).entries =
                found.iter().map(|finding| listing.entry(finding)).collect();
        }
        let examination = Examination::after_proving(&module, verdicts, context.limits, Some(&listing));
        let findings = Findings::new(examination, Criteria::default());
        console::diagnostics(findings.problems(), &module.linked.sources, lang);
        if !findings.is_cut_short() {
            merge(&mut self.found, &listing.baseline.entries);
        }
        self.judged.extend(findings.has_seen_all().then(|| listing.root().to_owned()));
        Ok(findings.status())
    }

    fn write(mut self, context: &Context) -> Result<(), CallProblem> {
        let mut after = Baseline::clone(&self.before);
        after.take_orphans();
        after.entries.retain(|entry| !self.judged.contains(&entry.file));
        merge(&mut self.found, &after.entries);
        after.entries = self.found.iter().flat_map(|(entry, count)| vec![entry.clone(); *count]).collect();
        let path = after.path();
        if path.exists() || !after.entries.is_empty() {
            files::write_whole(&path, &after.text())?;
        }
        let lang = context.lang_without_module();
        let added = after.entries_beyond(&self.before);
        let removed = self.before.entries_beyond(&after);
        for (sign, entries) in [('+', &added), ('-', &removed)] {
            console::lines(entries.iter().map(|entry| one_line(&format!("{sign} {}", entry.localize(lang)))));
        }
        let file = Baseline::empty(Path::new(".")).name_of(&path);
        let [total, added, removed] = [after.entries.len(), added.len(), removed.len()];
        console::out(one_line(&say!(
            lang,
            "{file}: записей {total}; добавлено {added}, убрано {removed}",
            "{file}: entries {total}; added {added}, removed {removed}"
        )));
        Ok(())
    }
}

/// Several files may reach one finding of an import, so counts are not added up.
fn merge(counts: &mut Counts, entries: &[Entry]) {
    for (entry, count) in crate::baseline::counts(entries) {
        let known = counts.entry(entry).or_default();
        *known = count.max(*known);
    }
}
