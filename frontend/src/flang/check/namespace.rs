//! The one flat namespace of functions, types and variants.
//!
//! A name of the library gives way to a user's, so that the library can grow without breaking a program.
//! Each module resolves its names as it would if it were the root, so it means the same in every program.
//! It takes a name from an importer only where that would otherwise be unknown, and the library never does.

use flang_lang::diagnostic::problem::{Habit, Kind, LinkNote, LinkProblem, TypeProblem};
use flang_lang::diagnostic::{Bilingual, Diagnostic, FileId, Lang, Localize, Sources, Span};
use flang_lang::ir::{ConstructorId, DataId, FunctionId, OutOfScope, Program};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::data::OUTCOME_VARIANTS;
use super::unjudged::Judged;
use crate::flang::link::{Modules, library_exporter};
use crate::flang::syntax::tree::Name;
use crate::language::Linked;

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
    pub fn new(linked: &'a Linked, judged: &Judged<'a>) -> Self {
        let broken = linked.modules().trees.iter().flat_map(|module| &module.broken.items);
        Self {
            functions: Table::new(Kind::Function, linked, judged),
            types: Table::new(Kind::Type, linked, judged),
            variants: Table::new(Kind::Variant, linked, judged),
            broken: broken.map(|name| &**name).collect(),
        }
    }

    pub fn out_of_scope(&self, judged: &Judged) -> OutOfScope {
        OutOfScope {
            functions: self.functions.out_of_scope().collect(),
            variants: self.variants.out_of_scope().collect(),
            unjudged: judged.left_out_of_root().map(Box::from).collect(),
        }
    }

    /// For a name that could be either a variant or a function.
    pub fn is_variant_nearer(&self, name: &Name) -> bool {
        let built_in = OUTCOME_VARIANTS.as_flattened().contains(&&*name.text).then_some(Origin::Library);
        let variant = self.variants.origin(name).into_iter().chain(built_in).min();
        variant.is_some_and(|it| Some(it) < self.functions.origin(name))
    }

    /// Keeps the constructors that `from` or its imports declare, if there are any, and of those the ones
    /// from outside the library.
    pub fn prefer_reached(&self, constructors: &mut Vec<ConstructorId>, from: FileId, program: &Program) {
        let modules = self.types.modules;
        let origin = |constructor: &ConstructorId| {
            let data = program[*constructor].data;
            let mut namesakes = self.types.namesakes(program.name(program[data].name)).iter();
            match namesakes.find(|entry| matches!(entry.item, TypeItem::Data(it) if it == data)) {
                Some(entry) if !modules.reaches(from, entry.file()) => Origin::Outside,
                Some(entry) if modules.library.contains(&entry.file()) => Origin::Library,
                Some(_) => Origin::User,
                None => Origin::Outside,
            }
        };
        let nearest = constructors.iter().map(origin).min();
        constructors.retain(|constructor| Some(origin(constructor)) == nearest);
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

struct Entry<'a, T> {
    item: T,
    name: &'a Name,
    /// The type of a variant, which brings the variant with it.
    owner: Option<&'a Name>,
    /// It is the English one of two names.
    is_translation: bool,
}

impl<T> Entry<'_, T> {
    fn file(&self) -> FileId {
        self.name.span.file
    }

    fn is_seen_by(&self, from: FileId, modules: &Modules) -> bool {
        self.owner.iter().chain([&self.name]).any(|name| modules.sees(from, self.file(), &name.text))
    }
}

pub struct Table<'a, T> {
    kind: Kind,
    /// Several modules may declare one name; the root's entry comes first.
    entries: FxHashMap<&'a str, Vec<Entry<'a, T>>>,
    /// The files that have a declaration of each name that is not judged.
    left_out: FxHashMap<&'a str, Vec<FileId>>,
    modules: &'a Modules,
    sources: &'a Sources,
}

impl<'a, T: Copy> Table<'a, T> {
    fn new(kind: Kind, linked: &'a Linked, judged: &Judged<'a>) -> Self {
        let mut left_out = FxHashMap::<_, Vec<_>>::default();
        judged.left_out(kind).for_each(|(name, file)| left_out.entry(name).or_default().push(file));
        let entries = FxHashMap::default();
        Self { kind, entries, left_out, modules: linked.modules(), sources: &linked.sources }
    }

    /// Returns the error if `name` clashes. Variants of different modules do not: see [`Self::rivals`].
    pub fn declare(&mut self, name: &'a Name, owner: Option<&'a Name>, item: T) -> Option<Diagnostic> {
        let second = self.modules.second_name(name);
        let mut declare = |name: &'a Name| {
            let is_translation = second.is_some() && Lang::of_name(&name.text) == Lang::En;
            self.add(Entry { item, name, owner, is_translation })
        };
        declare(name).or(second.and_then(declare))
    }

    fn add(&mut self, entry: Entry<'a, T>) -> Option<Diagnostic> {
        let name = entry.name;
        let entries = self.entries.entry(&name.text).or_default();
        let modules = self.modules;
        let kind = self.kind;
        let text = || name.text.to_string();
        if let Some(first) = entries.iter().find(|entry| entry.file() == name.span.file) {
            let line = self.sources.position(first.name.span).line;
            let problem = TypeProblem::DeclaredTwice { kind, name: text(), line };
            return Some(Diagnostic::error(problem, name.span));
        }
        let can_clash = |name: &Name| {
            kind != Kind::Variant && modules.is_public(name) && !modules.library.contains(&name.span.file)
        };
        let rival = entries.iter().find(|entry| can_clash(entry.name)).filter(|_| can_clash(name));
        let clash = rival.map(|rival| {
            let path = self.sources.path(name.span.file).to_owned();
            Diagnostic::error(LinkProblem::DuplicateName { kind, name: text(), path }, rival.name.span)
        });
        entries.push(entry);
        clash
    }

    /// The declaration of the module in which `name` is written, or else the nearest that it sees.
    pub fn get(&self, name: &Name) -> Option<T> {
        self.meant(name).map(|entry| entry.item)
    }

    /// Of the declaration that [`Self::get`] gives.
    pub fn origin(&self, name: &Name) -> Option<Origin> {
        self.meant(name).map(|entry| match entry.file() {
            file if !self.modules.reaches(name.span.file, file) => Origin::Outside,
            file if self.modules.library.contains(&file) => Origin::Library,
            _ => Origin::User,
        })
    }

    /// Every declaration that `name` could mean where it is written.
    pub fn rivals(&self, name: &Name) -> impl Iterator<Item = T> {
        let modules = self.modules;
        let from = name.span.file;
        let is_rival = move |entry: &&Entry<T>| match modules.reaches(from, entry.file()) {
            true => modules.is_input(from) || entry.is_seen_by(from, modules),
            false => !modules.library.contains(&from) && entry.is_seen_by(FileId::ROOT, modules),
        };
        self.namesakes(&name.text).iter().filter(is_rival).map(|entry| entry.item)
    }

    /// The declarations that their names do not mean in an input.
    pub fn shadowed(&self) -> impl Iterator<Item = T> {
        self.all_but(|name| self.in_input(name)).filter(|it| !it.is_translation).map(|it| it.item)
    }

    /// The same of English names that stand beside Russian ones.
    pub fn without_english_name(&self) -> impl Iterator<Item = T> {
        self.all_but(|name| self.in_input(name)).filter(|it| it.is_translation).map(|it| it.item)
    }

    /// The declarations that their names do not mean in the root.
    fn out_of_scope(&self) -> impl Iterator<Item = T> {
        self.all_but(|name| self.in_root(name)).filter(|it| !it.is_translation).map(|it| it.item)
    }

    fn all_but<'t>(
        &'t self,
        meant: impl Fn(&str) -> Option<&'t Entry<'a, T>>,
    ) -> impl Iterator<Item = &'t Entry<'a, T>> {
        self.entries.iter().flat_map(move |(name, entries)| {
            let file = meant(name).map(Entry::file);
            entries.iter().filter(move |entry| Some(entry.file()) != file)
        })
    }

    fn namesakes(&self, name: &str) -> &[Entry<'a, T>] {
        self.entries.get(name).map(Vec::as_slice).unwrap_or_default()
    }

    fn meant(&self, name: &Name) -> Option<&Entry<'a, T>> {
        match name.span.file {
            from if self.modules.is_input(from) => self.in_input(&name.text),
            from => self.nearest(from, &name.text).or_else(|| self.borrowed(from, &name.text)),
        }
    }

    fn nearest(&self, from: FileId, name: &str) -> Option<&Entry<'a, T>> {
        let modules = self.modules;
        let namesakes = self.namesakes(name);
        namesakes.iter().find(|entry| entry.file() == from).or_else(|| {
            let seen = namesakes.iter().filter(|entry| entry.is_seen_by(from, modules));
            seen.min_by_key(|entry| {
                (modules.library.contains(&entry.file()), modules.load_order(from, entry.file()))
            })
        })
    }

    /// Nothing if the name may mean a declaration that is not judged.
    fn in_root(&self, name: &str) -> Option<&Entry<'a, T>> {
        self.nearest(FileId::ROOT, name).filter(|it| it.file() == FileId::ROOT || !self.is_left_out(name))
    }

    /// A counterexample may hold hidden declarations, so an input can name them.
    fn in_input(&self, name: &str) -> Option<&Entry<'a, T>> {
        let hidden = self.namesakes(name).iter().filter(|_| !self.is_left_out(name));
        self.in_root(name).or_else(|| hidden.min_by_key(|entry| self.modules.library.contains(&entry.file())))
    }

    fn is_left_out(&self, name: &str) -> bool {
        self.left_out.get(name).into_iter().flatten().any(|file| self.modules.sees(FileId::ROOT, *file, name))
    }

    /// What the name means to the innermost importers that know it, if they agree. Each of them checks
    /// alone with that meaning. What `from` has left out with `only` stays out.
    fn borrowed(&self, from: FileId, name: &str) -> Option<&Entry<'a, T>> {
        let modules = self.modules;
        let is_outside = |entry: &Entry<T>| !modules.reaches(from, entry.file());
        if self.left_out.contains_key(name) || !self.namesakes(name).iter().any(is_outside) {
            return None;
        }
        let lenders: Vec<_> =
            self.importers(from).filter_map(|it| Some((it, self.nearest(it, name)?))).collect();
        let is_innermost = |lender: FileId| {
            lenders.iter().all(|(other, _)| *other == lender || !modules.reaches(lender, *other))
        };
        let mut lent = lenders.iter().filter(|(lender, _)| is_innermost(*lender)).map(|(_, entry)| *entry);
        lent.next().filter(|first| is_outside(first) && lent.all(|other| other.file() == first.file()))
    }

    /// Direct or not. The library has none that count.
    fn importers(&self, file: FileId) -> impl Iterator<Item = FileId> {
        let modules = self.modules;
        let others = modules.offers.keys().copied().filter(move |other| *other != file);
        others.filter(move |other| !modules.library.contains(&file) && modules.reaches(*other, file))
    }

    /// For "did you mean".
    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        let known = self.entries.iter().filter(|(_, entries)| entries.iter().any(|it| self.is_on_offer(it)));
        known.map(|(name, _)| *name)
    }

    /// Users cannot add to what the library exports.
    fn is_on_offer(&self, entry: &Entry<T>) -> bool {
        let is_exported = |name: &&Name| self.modules.offers[&entry.file()].is_exported(&name.text);
        !self.modules.library.contains(&entry.file())
            || entry.owner.iter().chain([&entry.name]).any(is_exported)
    }

    fn hidden(&self, name: &Name) -> Option<Span> {
        let declared = self.namesakes(&name.text).iter().find(|entry| self.is_on_offer(entry))?;
        Some(declared.name.span).filter(|_| self.get(name).is_none())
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
        if self.modules.incomplete || self.namespace.is_broken(name) {
            return None;
        }
        if let Some(declared) = self.namespace.hidden(name) {
            let path = self.linked.sources.path(declared.file).to_owned();
            return Some(Diagnostic::error(
                LinkProblem::Hidden { name: name.text.to_string(), path },
                name.span,
            ));
        }
        let kinds: &[Kind] = match problem {
            TypeProblem::UnknownType { .. } | TypeProblem::UnknownRecord { .. } => &[Kind::Type],
            TypeProblem::UnknownFunction { .. } => &[Kind::Function],
            TypeProblem::UnknownVariant { .. } => &[Kind::Variant],
            _ => &[Kind::Function, Kind::Variant],
        };
        let is_foreign_type = matches!(problem, TypeProblem::UnknownType { .. })
            && ["int", "float", "double", "str", "bool", "bigint", "array"]
                .contains(&&*name.text.to_lowercase());
        let mut error = self.unknown(problem, name, known);
        error
            .notes
            .extend(is_foreign_type.then(|| Bilingual::from_fn(|lang| Habit::BuiltinTypes.localize(lang))));
        if let Some(module) = library_exporter(&name.text, kinds) {
            let [english, russian] = module.names;
            let note =
                LinkNote::InLibrary { name: name.text.to_string(), module: Bilingual::new(russian, english) };
            error.notes.push(Bilingual::from_fn(|lang| note.localize(lang)));
        }
        Some(error)
    }
}
