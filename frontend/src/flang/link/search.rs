//! Finding a module by its name.

use std::path::{Path, PathBuf};

use flang_lang::diagnostic::Bilingual;
use flang_stdlib::LibraryModule;
use rustc_hash::FxHashMap;

use crate::flang::{Flang, syntax};
use crate::language::ModuleSource;

/// Where `Nothing` is found, the module may be in one of the files that are `unreadable`.
pub enum Found {
    One(PathBuf),
    Several(Vec<PathBuf>),
    Embedded(&'static LibraryModule),
    Nothing { searched: Vec<PathBuf>, modules: Vec<Box<str>>, unreadable: Vec<(PathBuf, Bilingual)> },
}

const MOST_UNREADABLE_NAMED: usize = 3;

/// A source file, after the name of its module if it has one, or why it cannot be read.
type Listed = (Result<Option<Box<str>>, Bilingual>, PathBuf);

/// Remembers the module name of each file, so that a directory is read once.
pub struct Search<'a> {
    source: &'a dyn ModuleSource,
    listings: FxHashMap<PathBuf, Vec<Listed>>,
}

impl<'a> Search<'a> {
    pub fn new(source: &'a dyn ModuleSource) -> Self {
        Self { source, listings: FxHashMap::default() }
    }

    /// A nearer directory hides a farther one, and any hides the embedded library. `importer` is never found, so that a module may
    /// import a library that has its own name.
    pub fn find(&mut self, name: &str, importer: &Path) -> Found {
        let source = self.source;
        let itself = self.source.identify(importer);
        let home = match importer.parent() {
            Some(directory) if directory != Path::new("") => directory.to_owned(),
            _ => PathBuf::from("."),
        };
        let identified = source.identify(&home);
        let parents =
            identified.ancestors().skip(1).take_while(|it| !source.sources_in(it, &Flang).is_empty());
        let mut searched = Vec::new();
        let nearby = [home].into_iter().chain(parents.map(Path::to_owned));
        for directory in nearby.chain(source.extra_directories()) {
            let listing = self.listing(&directory).iter();
            let named = listing.filter(|(module, _)| matches!(module, Ok(Some(it)) if **it == *name));
            let mut paths: Vec<PathBuf> =
                named.map(|(_, path)| path.clone()).filter(|path| source.identify(path) != itself).collect();
            match paths.len() {
                0 => searched.push(directory),
                1 => return Found::One(paths.remove(0)),
                _ => return Found::Several(paths),
            }
        }
        if let Some(module) = LibraryModule::named(name) {
            return Found::Embedded(module);
        }
        let listed = searched.iter().flat_map(|directory| &self.listings[directory]);
        let unreadable =
            listed.clone().filter_map(|(module, path)| Some((path.clone(), module.clone().err()?)));
        let unreadable = unreadable.take(MOST_UNREADABLE_NAMED).collect();
        let modules = listed.filter_map(|(module, _)| module.clone().ok()?).collect();
        Found::Nothing { modules, searched, unreadable }
    }

    fn listing(&mut self, directory: &Path) -> &[Listed] {
        let source = self.source;
        self.listings.entry(directory.to_owned()).or_insert_with(|| {
            let named = |path: PathBuf| (source.read(&path).map(|text| syntax::module_name(&text)), path);
            source.sources_in(directory, &Flang).into_iter().map(named).collect()
        })
    }
}
