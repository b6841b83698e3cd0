//! Type declarations, the types written in signatures, and two of the data types that need no declaration.

use std::rc::Rc;

use flang_lang::diagnostic::problem::{Kind, TypeProblem};
use flang_lang::diagnostic::{FileId, Lang};
use flang_lang::ir::{self, Constructor, ConstructorId, DataId, WordType, with_stack};
use rustc_hash::FxHashSet;

use super::Checker;
use super::namespace::{Origin, TypeItem};
use super::ty::{MAX_TYPE_SIZE, Ty};
use super::wildcard::WILDCARD;
use crate::emit;
use crate::flang::syntax;
use crate::flang::syntax::tree::{self, Definition, Name, TypeDeclaration, TypeKind};

pub struct Alias<'a> {
    declaration: &'a TypeDeclaration,
    aliased: &'a tree::Type,
    state: Expansion,
}

enum Expansion {
    Waiting,
    Running,
    Done(Ty),
}

/// Each is added to the program when it is first used.
#[derive(Default)]
pub struct Implicit {
    number_outcome: Option<DataId>,
    double_word: Option<DataId>,
    pub wildcard: Option<DataId>,
}

/// Each has its Russian and its English name.
const NUMBER_OUTCOME: [&str; 2] = ["Исход числа", "Number outcome"];
pub const OUTCOME_VARIANTS: [[&str; 2]; 2] = [["Разобрано", "Parsed"], ["Не разобрано", "Not parsed"]];
const DOUBLE_WORD: [&str; 2] = ["Двойное слово", "Double word"];

/// What a written type may refer to.
#[derive(Clone, Copy)]
pub struct TypeScope<'a> {
    pub params: &'a [Name],
    /// The halves of a `«Двойное слово»` that is written without an argument.
    pub word: WordType,
}

impl<'a> TypeScope<'a> {
    pub fn new(params: &'a [Name]) -> Self {
        Self { params, word: WordType { signed: false, bits: 64 } }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn declare_types(&mut self) {
        let declarations = self.judged.types.clone();
        let items: Vec<TypeItem> = declarations.iter().map(|it| self.declare_type(it)).collect();
        for (declaration, item) in declarations.into_iter().zip(items) {
            self.check_type_params(&declaration.params);
            match (item, &declaration.definition) {
                (TypeItem::Alias(alias), _) => drop(self.expand(alias)),
                (TypeItem::Data(data), Definition::Record(fields)) => {
                    self.declare_fields(self.program[data].constructors[0], fields, &declaration.params);
                }
                (TypeItem::Data(data), _) => {
                    for (at, variant) in declaration.variants().iter().enumerate() {
                        let constructor = self.program[data].constructors[at];
                        self.declare_fields(constructor, &variant.fields, &declaration.params);
                    }
                }
            }
        }
    }

    fn declare_type(&mut self, declaration: &'a TypeDeclaration) -> TypeItem {
        let TypeDeclaration { name, params, definition, .. } = declaration;
        let item = if let Definition::Alias(aliased) = definition {
            self.aliases.push(Alias { declaration, aliased, state: Expansion::Waiting });
            TypeItem::Alias(self.aliases.len() - 1)
        } else {
            let variants = declaration.variants();
            let names = variants.iter().map(|variant| self.intern_declared(&variant.name)).collect();
            let interned = self.intern_declared(name);
            let data = self.add_data(interned, params.len(), names);
            for (variant, &constructor) in variants.iter().zip(&self.program[data].constructors) {
                let clash = self.namespace.variants.declare(&variant.name, Some(name), constructor);
                self.diagnostics.extend(clash);
            }
            TypeItem::Data(data)
        };
        self.diagnostics.extend(self.namespace.types.declare(name, None, item));
        item
    }

    /// `names` are those of its variants. A type with none is a record.
    fn add_data(&mut self, name: ir::Name, arity: usize, mut names: Vec<ir::Name>) -> DataId {
        let data = DataId(self.program.data.len() as u32);

        let is_record = names.is_empty();
        names.extend(is_record.then_some(name));
        let mut constructors = Vec::new();
        for name in names {
            constructors.push(ConstructorId(self.program.constructors.len() as u32));
            self.program.constructors.push(Constructor { name, data, fields: Vec::new() });
            self.field_types.push(Vec::new());
        }
        self.program.data.push(emit::data(name, is_record, constructors));
        self.arities.push(arity);
        data
    }

    fn declare_fields(&mut self, constructor: ConstructorId, fields: &'a [tree::Field], params: &[Name]) {
        let modules = self.modules;
        self.check_distinct(Kind::Field, fields.iter().flat_map(|field| modules.spellings(&field.name)));
        for field in fields {
            let ty = self.resolve_type(&field.ty, TypeScope::new(params));
            let names = [Lang::Ru, Lang::En].map(|lang| &*modules.name_in(&field.name, lang).text);
            self.add_field(constructor, names, ty, field.optional);
        }
    }

    pub(super) fn add_field(
        &mut self,
        constructor: ConstructorId,
        [russian, english]: [&'a str; 2],
        ty: Ty,
        optional: bool,
    ) {
        let field =
            ir::Field { name: self.program.names.bilingual(russian, english), ty: ty.to_ir(), optional };
        let types = &mut self.field_types[constructor.index()];
        if *self.field_positions.entry((constructor, russian)).or_insert(types.len()) == types.len() {
            self.field_positions.entry((constructor, english)).or_insert(types.len());
            types.push(ty);
            self.program.constructors[constructor.index()].fields.push(field);
        }
    }

    pub(super) fn check_distinct<'n>(&mut self, kind: Kind, names: impl Iterator<Item = &'n Name>) {
        let mut seen = FxHashSet::default();
        for name in names.filter(|name| !seen.insert(&name.text)) {
            self.report(TypeProblem::NamedTwice { kind, name: name.text.to_string() }, name.span);
        }
    }

    /// Each name comes with the position that it means, since two names may mean one field or parameter.
    pub(super) fn check_distinct_positions<'n>(
        &mut self,
        kind: Kind,
        named: impl Iterator<Item = (&'n Name, usize)>,
    ) {
        let mut seen = FxHashSet::default();
        for (name, _) in named.filter(|(_, position)| !seen.insert(*position)) {
            self.report(TypeProblem::NamedTwice { kind, name: name.text.to_string() }, name.span);
        }
    }

    pub(super) fn check_type_params(&mut self, params: &[Name]) {
        let mut seen = FxHashSet::default();
        for name in params.iter().filter(|name| !seen.insert(&name.text)) {
            self.report(TypeProblem::TypeParamTwice { name: name.text.to_string() }, name.span);
        }
    }

    fn expand(&mut self, alias: usize) -> Ty {
        let Alias { declaration, aliased, ref state } = self.aliases[alias];
        let ty = match state {
            Expansion::Done(ty) => return ty.clone(),
            Expansion::Running => {
                let name = declaration.name.text.to_string();
                self.report(TypeProblem::RecursiveAlias { name }, declaration.span);
                Ty::Error
            }
            Expansion::Waiting => {
                self.aliases[alias].state = Expansion::Running;
                self.resolve_type(aliased, TypeScope::new(&declaration.params))
            }
        };
        self.aliases[alias].state = Expansion::Done(ty.clone());
        ty
    }

    pub(super) fn resolve_type(&mut self, written: &tree::Type, scope: TypeScope) -> Ty {
        let ty = with_stack(|| match &written.kind {
            TypeKind::Scalar(scalar) => Ty::from(*scalar),
            TypeKind::List(item) => Ty::list_of(self.resolve_type(item, scope)),
            TypeKind::Function { params, result } => {
                let params = params.iter().map(|param| self.resolve_type(param, scope)).collect();
                Ty::Function(params, Rc::new(self.resolve_type(result, scope)))
            }
            TypeKind::Named { name, args } => {
                let args = args.iter().map(|arg| self.resolve_type(arg, scope)).collect();
                self.apply_type(name, args, scope)
            }
        });
        if ty.is_too_large() {
            self.report(TypeProblem::TypeTooLarge { limit: MAX_TYPE_SIZE }, written.span);
        }
        if ty.is_too_large() || ty.parts().any(|part| *part == Ty::Error) { Ty::Error } else { ty }
    }

    fn apply_type(&mut self, name: &Name, args: Vec<Ty>, scope: TypeScope) -> Ty {
        let param = scope.params.iter().position(|param| param.text == name.text);
        let param = param.map(|at| (Ty::Param(at as u32), 0));
        let Some((generic, arity)) = param.or_else(|| self.named_type(name)) else {
            let known = (self.namespace.types.names().chain(scope.params.iter().map(|param| &*param.text)))
                .chain(syntax::builtin_type_names().map(|name| -> &str { name }));
            let error =
                self.unknown_item(TypeProblem::UnknownType { name: name.text.to_string() }, name, known);
            self.diagnostics.extend(error);
            return Ty::Error;
        };
        match generic {
            _ if args.len() == arity => generic.instantiate(&args),
            Ty::Data(data, _) if args.is_empty() && Some(data) == self.implicit.double_word => {
                generic.instantiate(&[Ty::Word(scope.word)])
            }
            _ => {
                let found = args.len();
                let problem = TypeProblem::TypeArity { name: name.text.to_string(), expected: arity, found };
                self.report(problem, name.span);
                Ty::Error
            }
        }
    }

    /// The type with this name over its own parameters, and how many those are.
    pub(super) fn named_type(&mut self, name: &Name) -> Option<(Ty, usize)> {
        let is_built_in = || {
            [NUMBER_OUTCOME, DOUBLE_WORD].as_flattened().contains(&&*name.text)
                || syntax::builtin_type(&name.text).is_some()
        };
        let types = &self.namespace.types;
        let gives_way =
            || name.span.file != FileId::ROOT && is_built_in() && types.origin(name) == Some(Origin::Outside);
        let data = match (types.get(name).filter(|_| !gives_way()), &*name.text) {
            (Some(TypeItem::Alias(alias)), _) => {
                let declaration = self.aliases[alias].declaration;
                self.mention_declared(Kind::Type, name, &declaration.name);
                return Some((self.expand(alias), declaration.params.len()));
            }
            (Some(TypeItem::Data(data)), _) => data,
            (None, _) if self.namespace.is_broken(name) => return None,
            (None, text) if NUMBER_OUTCOME.contains(&text) => self.number_outcome(),
            (None, text) if DOUBLE_WORD.contains(&text) => self.double_word(),
            (None, text) if WILDCARD.contains(&text) => self.wildcard(),
            (None, text) => return syntax::builtin_type(text).map(|scalar| (scalar.into(), 0)),
        };
        self.mention(Kind::Type, name, self.program[data].name);
        Some((self.generic_type(data), self.arities[data.index()]))
    }

    pub(super) fn generic_type(&self, data: DataId) -> Ty {
        Ty::Data(data, (0..self.arities[data.index()] as u32).map(Ty::Param).collect())
    }

    /// The variant with this name. Of several from different modules, the one of type `preferred` wins.
    pub(super) fn named_variant(&mut self, name: &Name, preferred: Option<DataId>) -> Option<ConstructorId> {
        let of_preferred =
            self.namespace.variants.rivals(name).find(|&it| Some(self.program[it].data) == preferred);
        let declared = self.namespace.variants.get(name);
        let implicit = OUTCOME_VARIANTS.iter().position(|variant| variant.contains(&&*name.text));
        let prefers_implicit = preferred.is_some() && preferred == self.implicit.number_outcome;
        let variant = match implicit {
            Some(at)
                if self.namespace.variants.origin(name).is_none_or(|origin| origin == Origin::Outside)
                    || prefers_implicit =>
            {
                let outcome = self.number_outcome();
                self.program[outcome].constructors[at]
            }
            _ => of_preferred.or(declared)?,
        };
        self.mention(Kind::Variant, name, self.program[variant].name);
        Some(variant)
    }

    fn add_built_in(&mut self, name: [&str; 2], arity: usize, variants: &[[&str; 2]]) -> DataId {
        let mut intern = |[russian, english]: [&str; 2]| self.program.names.bilingual(russian, english);
        let variants = variants.iter().copied().map(&mut intern).collect();
        let name = intern(name);
        self.add_data(name, arity, variants)
    }

    /// The result of `к числу или беда`.
    pub(super) fn number_outcome(&mut self) -> DataId {
        if let Some(data) = self.implicit.number_outcome {
            return data;
        }
        let data = self.add_built_in(NUMBER_OUTCOME, 0, &OUTCOME_VARIANTS);
        let (parsed, failed) = (self.program[data].constructors[0], self.program[data].constructors[1]);
        self.add_field(parsed, ["значение", "value"], Ty::NUMBER, false);
        self.add_field(failed, ["код", "code"], Ty::Text, false);
        self.add_field(failed, ["сообщение", "message"], Ty::Text, false);
        *self.implicit.number_outcome.insert(data)
    }

    /// The result of `с двойной разрядностью`, generic over the word type.
    pub(super) fn double_word(&mut self) -> DataId {
        if let Some(data) = self.implicit.double_word {
            return data;
        }
        let data = self.add_built_in(DOUBLE_WORD, 1, &[]);
        for half in [["старшая", "high"], ["младшая", "low"]] {
            self.add_field(self.program[data].constructors[0], half, Ty::Param(0), false);
        }
        *self.implicit.double_word.insert(data)
    }
}
