//! The one flat namespace of functions, types and variants.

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
            functions: Table::new(Kind::Function),
            types: Table::new(Kind::Type),
            variants: Table::new(Kind::Variant),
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

struct Entry<T> {
    item: T,
    declared: Span,
    public: bool,
}

pub struct Table<'a, T> {
    kind: Kind,
    /// Several modules may declare one name; the root's entry comes first.
    entries: FxHashMap<&'a str, Vec<Entry<T>>>,
    reveals_hidden: bool,
}

impl<'a, T: Copy> Table<'a, T> {
    fn new(kind: Kind) -> Self {
        Self { kind, entries: FxHashMap::default(), reveals_hidden: false }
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
        let rival = entries.iter().find(|entry| entry.public && public && kind != Kind::Variant);
        let clash = rival.map(|rival| {
            let problem = LinkProblem::DuplicateName { kind, name: text(), path: linked.path_of(name.span) };
            Diagnostic::error(problem, rival.declared)
        });
        entries.push(Entry { item, declared: name.span, public });
        clash
    }

    /// The declaration of the module in which `name` is written, or else a public one.
    pub fn get(&self, name: &Name) -> Option<T> {
        let entries = self.entries.get(&*name.text)?;
        let own = entries.iter().find(|entry| entry.declared.file == name.span.file);
        let public = || entries.iter().find(|entry| entry.public);
        own.or_else(public).or(entries.first().filter(|_| self.reveals_hidden)).map(|entry| entry.item)
    }

    /// Every declaration that `name` could mean where it is written.
    pub fn rivals(&self, name: &Name) -> impl Iterator<Item = T> {
        let visible =
            |entry: &&Entry<T>| entry.public || entry.declared.file == name.span.file || self.reveals_hidden;
        self.entries.get(&*name.text).into_iter().flatten().filter(visible).map(|entry| entry.item)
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
