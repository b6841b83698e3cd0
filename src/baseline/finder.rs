//! Which baseline applies to a file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flang_frontend::ModuleSource;
use flang_lang::diagnostic::problem::CallProblem;

use super::file::{Baseline, FILE_NAME, absolute};
use crate::files;

/// Parses each baseline once, however many files it serves.
pub struct Finder<'s> {
    source: &'s dyn ModuleSource,
    /// By directory.
    parsed: BTreeMap<PathBuf, Arc<Baseline>>,
}

impl<'s> Finder<'s> {
    pub fn new(source: &'s dyn ModuleSource) -> Self {
        Finder { source, parsed: BTreeMap::new() }
    }

    /// The nearest one at or above `file`.
    pub fn nearest(&mut self, file: &Path) -> Result<Option<Arc<Baseline>>, CallProblem> {
        let source = self.source;
        // An editor may hold one that is not saved, and `--watch` waits only for files that it was asked for.
        self.nearest_where(file, &|path| path.exists() || source.read(path).is_ok())
    }

    /// The same, for a source whose files are not those of the disk.
    pub fn nearest_where(
        &mut self,
        file: &Path,
        exists: &dyn Fn(&Path) -> bool,
    ) -> Result<Option<Arc<Baseline>>, CallProblem> {
        let file = absolute(file);
        let Some(directory) = file.ancestors().skip(1).find(|it| exists(&it.join(FILE_NAME))) else {
            return Ok(None);
        };
        if !self.parsed.contains_key(directory) {
            let text = files::read_from(self.source, &directory.join(FILE_NAME))?;
            self.parsed.insert(directory.to_owned(), Arc::new(Baseline::parse(directory, &text)?));
        }
        Ok(self.parsed.get(directory).cloned())
    }
}
