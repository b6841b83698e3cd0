//! The one flat namespace of functions, types and variants.
//!
//! A name of the library gives way to a user's, so that the library can grow without breaking a program.
//! The library itself sees no user's names, so it means the same in every program.
//! Any other module takes a name from outside its own imports only where it would otherwise be unknown.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Checker, Linked};
use crate::core::{ConstructorId, DataId, FunctionId};
use crate::diagnostic::problem::{Kind, LinkProblem, TypeProblem};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::tree::Name;

#[derive(Clone, Copy)]
pub enum TypeItem {
    Data(DataId),
    Alias(usize),
}

pub struct Namespace<'a> {
    pub functions: Table<'a, FunctionId>,
    pub types: Table<'a, TypeItem>,
    pub variants: Table<'a, ConstructorId>,
    /// Names whose declarations did not parse.
    broken: FxHashSet<&'a str>,
}

impl<'a> Namespace<'a> {
    pub fn new(linked: &'a Linked) -> Self {
        Self {
            functions: Table::new(Kind::Function, linked),
            types: Table::new(Kind::Type, linked),
            variants: Table::new(Kind::Variant, linked),
            broken: linked
                .modules
                .iter()
                .flat_map(|module| &module.broken.items)
                .map(|name| &**name)
                .collect(),
        }
    }

    pub fn reveal_hidden(&mut self) {
        self.functions.reveals_hidden = true;
        self.types.reveals_hidden = true;
        self.variants.reveals_hidden = true;
    }

    pub fn is_broken(&self, name: &Name) -> bool {
        self.broken.contains(&*name.text)
    }

    fn hidden(&self, name: &Name) -> Option<Span> {
        self.functions.hidden(name).or_else(|| self.types.hidden(name)).or_else(|| self.variants.hidden(name))
    }
}

/// Where a declaration comes from, as seen from a use of its name. The nearest comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// The module itself or one of its imports, but for the library.
    User,
    Library,
    /// A module that it does not import, such as its importer.
    Outside,
}

struct Entry<T> {
    item: T,
    declared: Span,
    public: bool,
}

pub struct Table<'a, T> {
    kind: Kind,
    /// Several modules may declare one name; the root's entry comes first.
    entries: FxHashMap<&'a str, Vec<Entry<T>>>,
    linked: &'a Linked,
    reveals_hidden: bool,
}

impl<'a, T: Copy> Table<'a, T> {
    fn new(kind: Kind, linked: &'a Linked) -> Self {
        Self { kind, entries: FxHashMap::default(), linked, reveals_hidden: false }
    }

    /// Returns the error if `name` clashes. Variants of different modules do not: see [`Self::rivals`].
    pub fn declare(&mut self, name: &'a Name, item: T, public: bool, linked: &Linked) -> Option<Diagnostic> {
        let entries = self.entries.entry(&name.text).or_default();
        let (kind, text) = (self.kind, || name.text.to_string());
        if let Some(first) = entries.iter().find(|entry| entry.declared.file == name.span.file) {
            let line = linked.sources.position(first.declared).line;
            return Some(Diagnostic::error(
                TypeProblem::DeclaredTwice { kind, name: text(), line },
                name.span,
            ));
        }
        let can_clash = |public, declared: Span| public && !linked.library.contains(&declared.file);
        let rival = entries.iter().find(|entry| can_clash(entry.public, entry.declared));
        let rival = rival.filter(|_| can_clash(public, name.span) && kind != Kind::Variant);
        let clash = rival.map(|rival| {
            let problem = LinkProblem::DuplicateName { kind, name: text(), path: linked.path_of(name.span) };
            Diagnostic::error(problem, rival.declared)
        });
        entries.push(Entry { item, declared: name.span, public });
        clash
    }

    /// The declaration of the module in which `name` is written, or else a public one.
    pub fn get(&self, name: &Name) -> Option<T> {
        self.nearest(name).map(|entry| entry.item)
    }

    /// Of the declaration that [`Self::get`] gives.
    pub fn origin(&self, name: &Name) -> Option<Origin> {
        self.nearest(name).map(|entry| match entry.declared.file {
            file if !self.linked.reaches(name.span.file, file) => Origin::Outside,
            file if self.linked.library.contains(&file) => Origin::Library,
            _ => Origin::User,
        })
    }

    fn nearest(&self, name: &Name) -> Option<&Entry<T>> {
        let key = |entry: &Entry<T>| {
            let (from, file) = (name.span.file, entry.declared.file);
            (file != from, !self.linked.reaches(from, file), self.rank(entry))
        };
        // Only a choice needs a walk over the imports.
        self.visible(name).min_by(|a, b| key(a).cmp(&key(b)))
    }

    /// Every declaration that `name` could mean where it is written.
    pub fn rivals(&self, name: &Name) -> impl Iterator<Item = T> {
        self.visible(name).map(|entry| entry.item)
    }

    /// The declarations that their names do not mean in an input, where hidden ones are revealed.
    pub fn shadowed(&self) -> impl Iterator<Item = T> {
        self.entries.values().filter(|entries| entries.len() > 1).flat_map(|entries| {
            let mut ranked: Vec<_> = entries.iter().collect();
            ranked.sort_by_key(|entry| self.rank(entry));
            ranked.into_iter().skip(1).map(|entry| entry.item)
        })
    }

    fn rank(&self, entry: &Entry<T>) -> (bool, bool) {
        (!entry.public, self.linked.library.contains(&entry.declared.file))
    }

    fn visible(&self, name: &Name) -> impl Iterator<Item = &Entry<T>> {
        let from = name.span.file;
        self.entries.get(&*name.text).into_iter().flatten().filter(move |entry| {
            let is_offered = || {
                (entry.public || self.reveals_hidden)
                    && (!self.linked.library.contains(&from)
                        || self.linked.library.contains(&entry.declared.file))
            };
            entry.declared.file == from || is_offered()
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.entries.keys().copied()
    }

    fn hidden(&self, name: &Name) -> Option<Span> {
        Some(self.entries.get(&*name.text)?.first()?.declared).filter(|_| self.get(name).is_none())
    }
}

impl Checker<'_> {
    /// The error for a name that no declaration answers to, unless an earlier error explains that.
    pub(super) fn unknown_item<'k>(
        &self,
        problem: TypeProblem,
        name: &Name,
        known: impl IntoIterator<Item = &'k str>,
    ) -> Option<Diagnostic> {
        if self.linked.incomplete || self.namespace.is_broken(name) {
            return None;
        }
        Some(match self.namespace.hidden(name) {
            Some(declared) => {
                let problem =
                    LinkProblem::Hidden { name: name.text.to_string(), path: self.linked.path_of(declared) };
                Diagnostic::error(problem, name.span)
            }
            None => self.unknown(problem, name, known),
        })
    }
}
