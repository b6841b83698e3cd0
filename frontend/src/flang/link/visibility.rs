//! Which declarations a module sees. That follows from its own imports, and never from its importers.

use std::sync::OnceLock;

use flang_lang::diagnostic::{FileId, Lang};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Modules;
use crate::flang::syntax::tree::{Module, Name};

/// What a module offers, and who takes what of it.
#[derive(Clone, Default)]
pub struct Offer {
    pub declared: FxHashSet<Box<str>>,
    /// Each name of a declaration that has two, with the other one.
    other_names: Vec<(Box<str>, Box<str>)>,
    /// Empty when everything is exported.
    exported: FxHashSet<Box<str>>,
    /// The files that import it without `only`.
    pub taken_whole: FxHashSet<FileId>,
    /// The files that have each name in an `only`.
    taken: FxHashMap<Box<str>, FxHashSet<FileId>>,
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
        let mut offer = Self { declared: skipped.cloned().collect(), ..Self::default() };
        for first in names {
            offer.declared.insert(first.text.clone());
            if let Some(second) = module.second_name(first) {
                offer.declared.insert(second.text.clone());
                offer.other_names.push((first.text.clone(), second.text.clone()));
                offer.other_names.push((second.text.clone(), first.text.clone()));
            }
        }
        offer.other_names.sort();
        offer.exported = module.exports.iter().flat_map(|name| offer.with_other_names(&name.text)).collect();
        offer
    }

    pub fn other_names(&self, name: &str) -> impl Iterator<Item = &str> {
        let from = self.other_names.partition_point(|(it, _)| **it < *name);
        self.other_names[from..].iter().take_while(move |(it, _)| **it == *name).map(|(_, other)| &**other)
    }

    fn with_other_names(&self, name: &str) -> Vec<Box<str>> {
        self.other_names(name).chain([name]).map(Box::from).collect()
    }

    /// Either name in an `only` brings both.
    pub fn take(&mut self, name: &str, importer: FileId) {
        for name in self.with_other_names(name) {
            self.taken.entry(name).or_default().insert(importer);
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

    pub fn second_name(&self, declared: &Name) -> Option<&Name> {
        self.trees.get(declared.span.file.index())?.second_name(declared)
    }

    /// `declared`, and then its second name if it has one.
    pub fn spellings<'m>(&'m self, declared: &'m Name) -> impl Iterator<Item = &'m Name> {
        [declared].into_iter().chain(self.second_name(declared))
    }

    /// That of the two which is in `lang`, or else the only one.
    pub fn name_in<'m>(&'m self, declared: &'m Name, lang: Lang) -> &'m Name {
        self.second_name(declared).filter(|second| Lang::of_name(&second.text) == lang).unwrap_or(declared)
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
