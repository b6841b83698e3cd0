//! The files at one moment: the disk, under an editor's open buffers if there are any.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use flang_frontend::ModuleSource;
use flang_lang::diagnostic::Bilingual;

use super::disk::{Disk, is_source_in, listing};

/// By [`identity`].
pub type Buffers = BTreeMap<PathBuf, Arc<str>>;

/// Gives each answer again as it first gave it, so that a proof reads what the check before it read.
#[derive(Default)]
pub struct Snapshot {
    buffers: Arc<Buffers>,
    texts: Mutex<BTreeMap<PathBuf, Result<String, Bilingual>>>,
    listings: Mutex<BTreeMap<PathBuf, Vec<PathBuf>>>,
}

/// Also of a file that has not been saved yet.
pub fn identity(path: &Path) -> PathBuf {
    let resolved = path.parent().zip(path.file_name()).map(|(parent, name)| Disk.identify(parent).join(name));
    Disk.identify(resolved.as_deref().unwrap_or(path))
}

fn locked<T>(record: &Mutex<T>) -> MutexGuard<'_, T> {
    record.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Snapshot {
    pub fn new(buffers: Arc<Buffers>) -> Self {
        Self { buffers, ..Self::default() }
    }

    /// Whether `later` gives every answer that this one has given.
    pub fn agrees_with(&self, later: &Snapshot) -> bool {
        locked(&self.texts).iter().all(|(path, text)| later.read(path) == *text)
            && locked(&self.listings).iter().all(|(directory, paths)| later.programs_in(directory) == *paths)
    }

    fn list(&self, directory: &Path) -> Vec<PathBuf> {
        let identified = self.identify(directory);
        let open = self.buffers.keys().filter(|path| is_source_in(path, &identified));
        listing(directory, open.chain(&Disk.programs_in(directory)))
    }
}

impl ModuleSource for Snapshot {
    fn read(&self, path: &Path) -> Result<String, Bilingual> {
        let read = || match self.buffers.get(&self.identify(path)) {
            Some(text) => Ok(text.to_string()),
            None => Disk.read(path),
        };
        locked(&self.texts).entry(path.to_owned()).or_insert_with(read).clone()
    }

    fn programs_in(&self, directory: &Path) -> Vec<PathBuf> {
        locked(&self.listings).entry(directory.to_owned()).or_insert_with(|| self.list(directory)).clone()
    }

    fn identify(&self, path: &Path) -> PathBuf {
        identity(path)
    }

    fn extra_directories(&self) -> Vec<PathBuf> {
        Disk.extra_directories()
    }

    fn directory_in(&self, variable: &str) -> Option<PathBuf> {
        Disk.directory_in(variable)
    }
}
