//! The files that may be edited, as they would be with the repairs so far.

use std::path::Path;
use std::sync::Arc;

use flang_kernel::verdict::Edit;
use flang_lang::diagnostic::Lang;
use flang_lang::diagnostic::problem::CallProblem;

use crate::driver::Module;
use crate::driver::repair::edited;
use crate::files::{Buffers, Snapshot, identity};

/// Any other file is read from the disk.
#[derive(Clone)]
pub struct Draft {
    texts: Arc<Buffers>,
    reader: Option<Lang>,
}

impl Draft {
    /// With no files yet. See [`Module::load_for`] for `reader`.
    pub fn new(reader: Option<Lang>) -> Self {
        Draft { texts: Arc::default(), reader }
    }

    pub fn insert(&mut self, path: &Path, text: &str) {
        Arc::make_mut(&mut self.texts).insert(identity(path), text.into());
    }

    /// With the line ends that it was written with.
    pub fn text(&self, path: &Path) -> Option<&str> {
        self.texts.get(&identity(path)).map(|text| &**text)
    }

    pub fn load(&self, path: &Path) -> Result<Module, CallProblem> {
        Module::read(self.reader, &self.files(), path)
    }

    pub fn files(&self) -> Snapshot {
        Snapshot::new(Arc::clone(&self.texts))
    }

    pub(super) fn may_edit(&self, path: &Path) -> bool {
        self.text(path).is_some()
    }

    pub(super) fn edit(&mut self, path: &Path, edits: &[Edit]) {
        if let Some(text) = self.text(path).map(|text| edited(text, edits)) {
            self.insert(path, &text);
        }
    }
}
