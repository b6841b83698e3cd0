//! What an editor and other tools ask of the modules of a linked program.

use std::path::Path;

use flang_lang::diagnostic::{FileId, Lang};
use flang_stdlib::{LIBRARY, LibraryModule};
use rustc_hash::FxHashSet;

use crate::flang::syntax::tree::{Import, Module, Name};
use crate::language::Linked;

pub fn library_names(lang: Lang) -> impl Iterator<Item = &'static str> {
    LIBRARY.iter().map(move |module| lang.pick(module.names[1], module.names[0]))
}

impl Linked {
    /// The root's first.
    pub fn trees(&self) -> &[Module] {
        &self.modules().trees
    }

    pub fn root(&self) -> &Module {
        &self.trees()[0]
    }

    pub fn root_exports(&self, name: &str) -> bool {
        self.modules().offers.get(&FileId::ROOT).is_none_or(|offer| offer.is_exported(name))
    }

    /// What the files other than the root declare, hidden or not.
    pub fn imported_names(&self) -> FxHashSet<Box<str>> {
        let imports = self.modules().offers.iter().filter(|(file, _)| **file != FileId::ROOT);
        imports.flat_map(|(_, offer)| offer.declared.iter().cloned()).collect()
    }

    pub fn root_sees(&self, declared: &Name) -> bool {
        self.modules().is_public(declared)
    }

    pub fn is_from_library(&self, file: FileId) -> bool {
        self.modules().library.contains(&file)
    }

    /// Whether its path names no file on disk.
    pub fn is_embedded(&self, file: FileId) -> bool {
        LibraryModule::shown_as(self.sources.path(file)).is_some()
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
        let named = self.trees()[1..].iter().filter_map(|module| module.name.as_ref()).filter(answers);
        // Another import may have brought in a module of the same name.
        named.map(|name| name.span.file).min_by_key(|file| (is_elsewhere(file), self.is_embedded(*file)))
    }

    pub fn has_same_files(&self, other: &Linked) -> bool {
        self.sources.files().eq(other.sources.files()) && self.diagnostics == other.diagnostics
    }
}
