//! `check --watch`: doing something again whenever a file that it read has changed.
//!
//! The files are polled. They are few and known, and polling also sees an editor's rename, a link's
//! target and a network share, which notifications from the system may miss.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use flang_frontend::ModuleSource;
use flang_lang::diagnostic::Bilingual;

use crate::files::Disk;

const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// The disk, with a record of all that it has answered.
#[derive(Default)]
pub struct Observed {
    texts: RefCell<BTreeMap<PathBuf, Result<String, Bilingual>>>,
    listings: RefCell<BTreeMap<PathBuf, Vec<PathBuf>>>,
}

impl Observed {
    /// Returns once an answer would be different, or `is_stale` says so.
    pub fn wait_for_change(&self, is_stale: impl Fn() -> bool) {
        let (texts, listings) = (self.texts.borrow(), self.listings.borrow());
        while !is_stale()
            && texts.iter().all(|(path, text)| Disk.read(path) == *text)
            && listings.iter().all(|(directory, paths)| Disk.sources_in(directory) == *paths)
        {
            thread::sleep(POLL_INTERVAL);
        }
        // An editor may save in several steps.
        thread::sleep(POLL_INTERVAL / 4);
    }
}

impl ModuleSource for Observed {
    fn read(&self, path: &Path) -> Result<String, Bilingual> {
        self.texts.borrow_mut().entry(path.to_owned()).or_insert_with(|| Disk.read(path)).clone()
    }

    fn sources_in(&self, directory: &Path) -> Vec<PathBuf> {
        self.listings
            .borrow_mut()
            .entry(directory.to_owned())
            .or_insert_with(|| Disk.sources_in(directory))
            .clone()
    }

    fn identify(&self, path: &Path) -> PathBuf {
        Disk.identify(path)
    }

    fn extra_directories(&self) -> Vec<PathBuf> {
        Disk.extra_directories()
    }

    fn directory_in(&self, variable: &str) -> Option<PathBuf> {
        Disk.directory_in(variable)
    }
}
