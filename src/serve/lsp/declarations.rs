//! The declarations that a document sees, and the one that a name means.

use flang_frontend::Linked;
use flang_frontend::flang::syntax::tree::{
    Clause, Definition, Field, Function, Module, Name, Proposition, TypeDeclaration, Variant,
};
use flang_lang::diagnostic::{FileId, Span};
use gen_lsp_types::Position;
use serde_json::{Value, json};

use super::mentions::{Meaning, Mention, Mentions};
use super::typing;
use super::workspace::View;

#[derive(Clone, Copy)]
pub enum Declaration<'m> {
    Function(&'m Function),
    Type(&'m TypeDeclaration),
    Variant(&'m TypeDeclaration, &'m Variant),
    Field(&'m TypeDeclaration, &'m Field),
    Proposition(&'m Proposition),
    Postcondition(&'m Clause),
}

impl<'m> Declaration<'m> {
    pub fn name(self) -> &'m Name {
        match self {
            Self::Function(function) => &function.name,
            Self::Type(ty) => &ty.name,
            Self::Variant(_, variant) => &variant.name,
            Self::Field(_, field) => &field.name,
            Self::Proposition(proposition) => &proposition.name,
            Self::Postcondition(clause) => &clause.name,
        }
    }

    fn is_part_of(self, type_name: &str, linked: &Linked) -> bool {
        matches!(self, Self::Variant(ty, _) | Self::Field(ty, _) if linked.names_of(&ty.name).any(|it| *it.text == *type_name))
    }

    pub fn can_be(self, meaning: Meaning) -> bool {
        match self {
            Self::Function(_) => matches!(meaning, Meaning::Function | Meaning::Value | Meaning::Item),
            Self::Type(_) => matches!(meaning, Meaning::Type | Meaning::Item),
            Self::Variant(..) => matches!(meaning, Meaning::Variant | Meaning::Value | Meaning::Item),
            Self::Field(..) => matches!(meaning, Meaning::Field),
            Self::Proposition(_) => matches!(meaning, Meaning::Claim | Meaning::Item),
            Self::Postcondition(_) => matches!(meaning, Meaning::Claim),
        }
    }
}

pub fn declared_in(module: &Module) -> Vec<Declaration<'_>> {
    let mut all: Vec<_> = module.functions.iter().map(Declaration::Function).collect();
    for ty in &module.types {
        let own = if let Definition::Record(fields) = &ty.definition { &fields[..] } else { &[] };
        let fields = own.iter().chain(ty.variants().iter().flat_map(|variant| &variant.fields));
        all.push(Declaration::Type(ty));
        all.extend(ty.variants().iter().map(|variant| Declaration::Variant(ty, variant)));
        all.extend(fields.map(|field| Declaration::Field(ty, field)));
    }
    let claims = module.functions.iter().flat_map(|function| &function.ensures);
    all.extend(module.propositions.iter().map(Declaration::Proposition));
    all.extend(claims.map(|claim| Declaration::Postcondition(&claim.clause)));
    all
}

/// The document's own, then its imports', then the library's: an earlier one hides a later.
pub fn visible(linked: &Linked) -> Vec<Declaration<'_>> {
    let is_visible = |declaration: &Declaration| match declaration {
        Declaration::Field(..) | Declaration::Postcondition(_) => true,
        Declaration::Variant(ty, _) if linked.root_sees(&ty.name) => true,
        _ => linked.root_sees(declaration.name()),
    };
    let mut all: Vec<_> = linked.trees().iter().flat_map(declared_in).filter(is_visible).collect();
    all.sort_by_key(|declaration| linked.is_from_library(declaration.name().span.file));
    all
}

/// Of a mention that is no variable. A field's name means nothing without its type, unless it is the only one.
pub fn meant<'w>(view: &View<'w>, mention: &Mention) -> Option<Declaration<'w>> {
    let mut named = visible(view.linked);
    named.retain(|it| {
        view.linked.names_of(it.name()).any(|name| name.text == mention.name.text)
            && it.can_be(mention.meaning)
    });
    let itself = named.iter().find(|it| it.name().span == mention.name.span);
    let by_type = || {
        let owner = typing::type_with_part(view.analysis.module.declared()?, mention.name)?;
        named.iter().find(|it| it.is_part_of(owner, view.linked))
    };
    let is_sure = named.len() == 1 || !matches!(mention.meaning, Meaning::Field);
    itself.or_else(by_type).or(named.first().filter(|_| is_sure)).copied()
}

/// The `module` line of a file, or its start.
pub fn head_of(linked: &Linked, file: FileId) -> Span {
    let mut names = linked.trees().iter().filter_map(|module| module.name.as_ref());
    names.find(|name| name.span.file == file).map_or(Span { file, start: 0, end: 0 }, |name| name.span)
}

pub fn definition(view: &View, position: Position) -> Option<Value> {
    if let Some(meaning) = view.linked.language.meaning_at(view.linked, view.cursor(position)) {
        return Some(json!(view.location(meaning.definition)?));
    }
    let mentions = Mentions::of(view.linked.root()?, view.sources, view.cursor(position));
    Some(json!(view.location(defined_at(view, &mentions.at_cursor()?)?)?))
}

/// The name that `mention` stands for. Of two names, the one that it spells.
pub fn defined_at(view: &View, mention: &Mention) -> Option<Span> {
    Some(match mention.meaning {
        Meaning::Variable(variable) => variable.name.span,
        Meaning::Result(function) => function.returns.span,
        Meaning::TypeParameter(name) => name.span,
        Meaning::Module(import) => head_of(view.linked, view.linked.file_of(import)?),
        _ => {
            let declared = meant(view, mention)?;
            // The variants of a sum share a field that has one name in all of them.
            let shared = if let Declaration::Field(ty, _) = declared { ty.variants() } else { &[] };
            let mut shared = shared.iter().flat_map(|variant| &variant.fields).map(|field| &field.name);
            let name = shared.find(|it| it.text == declared.name().text).unwrap_or(declared.name());
            view.linked.names_of(name).find(|it| it.text == mention.name.text)?.span
        }
    })
}
