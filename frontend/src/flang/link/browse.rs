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
    /// The root's first. A program in another language has none.
    pub fn trees(&self) -> &[Module] {
        self.flang_modules().map_or(&[], |modules| &modules.trees)
    }

    /// `None` for a program in another language.
    pub fn root(&self) -> Option<&Module> {
        self.trees().first()
    }

    /// Only flang has lists of exports, so a program in another language hides nothing.
    pub fn root_exports(&self, name: &str) -> bool {
        self.flang_modules().is_none_or(|modules| modules.offers[&FileId::ROOT].is_exported(name))
    }

    /// What the files other than the root declare, hidden or not.
    pub fn imported_names(&self) -> FxHashSet<Box<str>> {
        let offers = self.flang_modules().into_iter().flat_map(|modules| &modules.offers);
        let imports = offers.filter(|(file, _)| **file != FileId::ROOT);
        imports.flat_map(|(_, offer)| offer.declared.iter().cloned()).collect()
    }

    /// The one name of a declaration, or its two.
    pub fn names_of<'l>(&'l self, declared: &'l Name) -> impl Iterator<Item = &'l Name> {
        self.flang_modules().into_iter().flat_map(move |modules| modules.spellings(declared))
    }

    pub fn root_sees(&self, declared: &Name) -> bool {
        self.flang_modules().is_some_and(|modules| modules.is_public(declared))
    }

    pub fn is_from_library(&self, file: FileId) -> bool {
        self.flang_modules().is_some_and(|modules| modules.library.contains(&file))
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
        let named = self.trees().iter().skip(1).filter_map(|module| module.name.as_ref()).filter(answers);
        // Another import may have brought in a module of the same name.
        named.map(|name| name.span.file).min_by_key(|file| (is_elsewhere(file), self.is_embedded(*file)))
    }

    pub fn has_same_files(&self, other: &Linked) -> bool {
        self.sources.files().eq(other.sources.files()) && self.diagnostics == other.diagnostics
    }
}
