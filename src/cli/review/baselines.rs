//! What the baselines of the reviewed files accept, before and after.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flang_frontend::ModuleSource;
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Bilingual, Localize};

use crate::baseline::{Baseline, Entry, FILE_NAME, Finder};
use crate::features::review::{Bump, Change, Class, Finding};
use crate::files;

/// The entries of one side that bear on the review.
pub struct Accepted<'s> {
    source: &'s dyn ModuleSource,
    finder: Finder<'s>,
    /// By real directory, each with the real paths of the files that it was found to serve.
    baselines: BTreeMap<PathBuf, (Arc<Baseline>, BTreeSet<PathBuf>)>,
}

impl<'s> Accepted<'s> {
    pub fn new(source: &'s dyn ModuleSource) -> Self {
        Accepted { source, finder: Finder::new(source), baselines: BTreeMap::new() }
    }

    /// Adds the nearest baseline above `root` that `exists`. `files` are the real paths of `root` and its imports.
    pub fn add(
        &mut self,
        exists: &dyn Fn(&Path) -> bool,
        root: &Path,
        files: impl Iterator<Item = PathBuf>,
    ) -> Result<(), CallProblem> {
        if let Some(baseline) = self.finder.nearest_where(root, exists)? {
            let directory = self.source.identify(&baseline.directory);
            self.baselines.entry(directory).or_insert((baseline, BTreeSet::new())).1.extend(files);
        }
        Ok(())
    }

    /// Each with the real path of its file.
    fn entries(&self) -> Vec<(PathBuf, &Entry)> {
        let mut entries = Vec::new();
        for (baseline, files) in self.baselines.values() {
            let file_of = |entry: &Entry| {
                self.source.identify(&files::without_dots(&baseline.directory.join(&entry.file)))
            };
            let placed = baseline.entries.iter().map(|entry| (file_of(entry), entry));
            entries.extend(placed.filter(|(file, _)| files.contains(file)));
        }
        entries
    }
}

/// `successors` has the real path of each old file's new version.
pub fn compare([old, new]: &[Accepted; 2], successors: &BTreeMap<PathBuf, PathBuf>) -> Vec<Finding> {
    let mut removed = old.entries();
    let mut added = new.entries();
    let take = |removed: &mut Vec<(PathBuf, &Entry)>, file: &PathBuf, new: &Entry, kind| {
        let place = removed.iter().position(|(old_file, old)| {
            successors.get(old_file) == Some(file)
                && (&old.of, &old.name, old.kind) == (&new.of, &new.name, kind)
        });
        place.map(|at| removed.remove(at)).is_some()
    };
    added.retain(|(file, entry)| !take(&mut removed, file, entry, entry.kind));
    // An entry that takes the place of a graver one accepts nothing new.
    let mut graver = removed.clone();
    added.retain(|(file, entry)| !take(&mut graver, file, entry, entry.kind.graver()));

    let finding = |class, entry: &Entry, change: fn(Bilingual) -> Change| Finding {
        class,
        bump: Bump::Patch,
        file: None,
        name: FILE_NAME.to_owned(),
        change: change(Bilingual::from_fn(|lang| entry.localize(lang))),
        witness: None,
    };
    let added =
        added.iter().map(|(_, it)| finding(Class::Weakened, it, |entry| Change::NowAccepted { entry }));
    let removed = removed
        .iter()
        .map(|(_, it)| finding(Class::Stricter, it, |entry| Change::NoLongerAccepted { entry }));
    added.chain(removed).collect()
}
