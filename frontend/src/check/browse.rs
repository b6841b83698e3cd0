//! What an editor asks of a linked program.

use std::path::Path;

use flang_lang::diagnostic::{FileId, Lang};
use flang_stdlib::{LIBRARY, LibraryModule};

use super::Linked;
use crate::syntax::tree::{Import, Module, Name};

pub fn library_names(lang: Lang) -> impl Iterator<Item = &'static str> {
    LIBRARY.iter().map(move |module| lang.pick(module.names[1], module.names[0]))
}

impl Linked {
    /// The root's first.
    pub fn trees(&self) -> &[Module] {
        &self.modules
    }

    pub fn root_sees(&self, declared: &Name) -> bool {
        self.is_public(declared)
    }

    pub fn is_from_library(&self, file: FileId) -> bool {
        self.library.contains(&file)
    }

    /// Whether its path names no file on disk.
    pub fn is_embedded(&self, file: FileId) -> bool {
        LIBRARY.iter().any(|module| module.path() == Path::new(self.sources.path(file)))
    }

    /// The file that an import of the root was linked to.
    pub fn file_of(&self, import: &Import) -> Option<FileId> {
        let wanted = &*import.module.text;
        let answers = |name: &&Name| {
            let library = LibraryModule::with_text(self.sources.text(name.span.file));
            *name.text == *wanted || library.is_some_and(|module| module.names.contains(&wanted))
        };
        let file_name = import.path.as_deref().and_then(|path| Path::new(path).file_name());
        let is_elsewhere = |file: &FileId| Path::new(self.sources.path(*file)).file_name() != file_name;
        let named = self.modules[1..].iter().filter_map(|module| module.name.as_ref()).filter(answers);
        // Another import may have brought in a module of the same name.
        named.map(|name| name.span.file).min_by_key(|file| (is_elsewhere(file), self.is_embedded(*file)))
    }

    pub fn has_same_files(&self, other: &Linked) -> bool {
        self.sources.files().eq(other.sources.files()) && self.diagnostics == other.diagnostics
    }
}
