//! What the baselines of the reviewed files accept, before and after.

use std::collections::{BTreeMap, BTreeSet, btree_map};
use std::path::{Path, PathBuf};

use flang_frontend::ModuleSource;
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Bilingual, Localize};

use crate::baseline::{Baseline, Entry, FILE_NAME};
use crate::features::review::{Bump, Change, Class, Finding};
use crate::files::{self, Disk};

/// The entries of one side that bear on the review.
#[derive(Default)]
pub struct Accepted {
    /// By directory, each with the real paths of the files that it was found to serve.
    baselines: BTreeMap<PathBuf, (Baseline, BTreeSet<PathBuf>)>,
}

impl Accepted {
    /// Adds the nearest baseline above `root` that `exists`. `files` are the real paths of `root` and its imports.
    pub fn add(
        &mut self,
        source: &dyn ModuleSource,
        exists: &dyn Fn(&Path) -> bool,
        root: &Path,
        files: impl Iterator<Item = PathBuf>,
    ) -> Result<(), CallProblem> {
        let root = files::without_dots(&Disk.identify(Path::new(".")).join(root));
        let Some(directory) = root.ancestors().skip(1).find(|it| exists(&it.join(FILE_NAME))) else {
            return Ok(());
        };
        let known = match self.baselines.entry(source.identify(directory)) {
            btree_map::Entry::Occupied(known) => known.into_mut(),
            btree_map::Entry::Vacant(place) => {
                let text = super::read(source, &directory.join(FILE_NAME))?;
                place.insert((Baseline::parse(directory, &text)?, BTreeSet::new()))
            }
        };
        known.1.extend(files);
        Ok(())
    }

    /// Each with the real path of its file.
    fn entries(&self, source: &dyn ModuleSource) -> Vec<(PathBuf, &Entry)> {
        let mut entries = Vec::new();
        for (baseline, files) in self.baselines.values() {
            let file_of =
                |entry: &Entry| source.identify(&files::without_dots(&baseline.directory.join(&entry.file)));
            let placed = baseline.entries.iter().map(|entry| (file_of(entry), entry));
            entries.extend(placed.filter(|(file, _)| files.contains(file)));
        }
        entries
    }
}

/// `successors` has the real path of each old file's new version.
pub fn compare(
    [old, new]: &[Accepted; 2],
    sources: [&dyn ModuleSource; 2],
    successors: &BTreeMap<PathBuf, PathBuf>,
) -> Vec<Finding> {
    let mut removed = old.entries(sources[0]);
    let mut added = new.entries(sources[1]);
    let place = |removed: &[(PathBuf, &Entry)], file: &PathBuf, new: &Entry, kind| {
        removed.iter().position(|(old_file, old)| {
            successors.get(old_file) == Some(file)
                && (&old.of, &old.name, old.kind) == (&new.of, &new.name, kind)
        })
    };
    added.retain(|(file, entry)| {
        place(&removed, file, entry, entry.kind).map(|at| removed.remove(at)).is_none()
    });
    // An entry that takes the place of a graver one accepts nothing new.
    let mut graver = removed.clone();
    added.retain(|(file, entry)| {
        place(&graver, file, entry, entry.kind.graver()).map(|at| graver.remove(at)).is_none()
    });

    let finding = |class, entry: &Entry, change: fn(Bilingual) -> Change| Finding {
        class,
        bump: Bump::Patch,
        file: None,
        name: FILE_NAME.to_owned(),
        change: change(Bilingual::from_fn(|lang| entry.localize(lang))),
        witness: None,
    };
    let added =
        added.into_iter().map(|(_, it)| finding(Class::Weakened, it, |entry| Change::NowAccepted { entry }));
    let removed = removed
        .into_iter()
        .map(|(_, it)| finding(Class::Stricter, it, |entry| Change::NoLongerAccepted { entry }));
    added.chain(removed).collect()
}
