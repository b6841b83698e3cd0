//! Which declarations a module sees. That follows from its own imports, and never from its importers.

use std::sync::OnceLock;

use flang_lang::diagnostic::FileId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Modules;
use crate::flang::syntax::tree::{Module, Name};

/// What a module offers, and who takes what of it.
#[derive(Clone, Default)]
pub struct Offer {
    pub declared: FxHashSet<Box<str>>,
    /// Empty when everything is exported.
    exported: FxHashSet<Box<str>>,
    /// The files that import it without `only`.
    pub taken_whole: FxHashSet<FileId>,
    /// The files that have each name in an `only`.
    pub taken: FxHashMap<Box<str>, FxHashSet<FileId>>,
    /// The files that it imports itself.
    pub imports: Vec<FileId>,
    /// Itself and its imports, direct or not, numbered in the order in which it would load them.
    reached: OnceLock<FxHashMap<FileId, u32>>,
}

impl Offer {
    pub fn new(module: &Module) -> Self {
        let variants = module.types.iter().flat_map(|ty| ty.variants()).map(|variant| &variant.name);
        let names = (module.functions.iter().map(|function| &function.name))
            .chain(module.types.iter().map(|ty| &ty.name).chain(variants))
            .chain(module.propositions.iter().map(|proposition| &proposition.name));
        let skipped = module.broken.items.iter().chain(&module.unjudged.items);
        Self {
            declared: names.map(|name| &name.text).chain(skipped).cloned().collect(),
            exported: module.exports.iter().map(|name| name.text.clone()).collect(),
            ..Self::default()
        }
    }

    pub fn is_exported(&self, name: &str) -> bool {
        self.exported.is_empty() || self.exported.contains(name)
    }
}

impl Modules {
    /// In the order of their trees.
    pub fn files(&self) -> Vec<FileId> {
        let mut files: Vec<_> = self.offers.keys().copied().collect();
        files.sort();
        files
    }

    /// Whether `file` holds an input of `replay`, and no module.
    pub fn is_input(&self, file: FileId) -> bool {
        !self.offers.contains_key(&file)
    }

    /// Whether the root sees this declaration. What it does not see stays linked for its own module.
    pub fn is_public(&self, declared: &Name) -> bool {
        self.sees(FileId::ROOT, declared.span.file, &declared.text)
    }

    /// Whether the module `from` sees what `file` declares as `name`.
    pub fn sees(&self, from: FileId, file: FileId, name: &str) -> bool {
        let offer = &self.offers[&file];
        let is_any_reached = |takers: &FxHashSet<FileId>| {
            // Either side may have thousands of files.
            let reached = self.reached(from);
            match takers.len() < reached.len() {
                true => takers.iter().any(|taker| reached.contains_key(taker)),
                false => reached.keys().any(|it| takers.contains(it)),
            }
        };
        let mut takers = offer.taken.get(name).into_iter().chain([&offer.taken_whole]);
        from == file || offer.is_exported(name) && takers.any(is_any_reached)
    }

    /// Whether `file` is `from` or among its imports, direct or not. An input reaches what the root does.
    pub fn reaches(&self, from: FileId, file: FileId) -> bool {
        self.load_order(from, file).is_some()
    }

    /// How many files would be loaded before `file` if `from` were the root.
    pub fn load_order(&self, from: FileId, file: FileId) -> Option<u32> {
        self.reached(from).get(&file).copied()
    }

    fn reached(&self, from: FileId) -> &FxHashMap<FileId, u32> {
        let from = if self.is_input(from) { FileId::ROOT } else { from };
        self.offers[&from].reached.get_or_init(|| {
            let mut reached = FxHashMap::default();
            let mut pending = vec![from];
            while let Some(next) = pending.pop() {
                let order = reached.len() as u32;
                if *reached.entry(next).or_insert(order) == order {
                    pending.extend(self.offers[&next].imports.iter().rev());
                }
            }
            reached
        })
    }
}
