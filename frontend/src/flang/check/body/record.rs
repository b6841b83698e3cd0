//! Building, updating and reading records and variants.

use flang_lang::diagnostic::problem::{Habit, Kind, LinkNote, TypeProblem};
use flang_lang::diagnostic::{Bilingual, Diagnostic, Localize, Span};
use flang_lang::ir::{ConstructorId, DataId, ExprId, ExprKind, Variance};

use super::generic::{Argument, Bounds, Generic};
use super::{Body, Cause, Expected, Hint, Mode};
use crate::flang::check::namespace::Namespace;
use crate::flang::check::ty::Ty;
use crate::flang::syntax::tree::{self, BuildKind, Expr, Init, Name};

/// Of the library's `«Date»`. Without its import that name is the built-in `date`, a string.
const DATE_FIELDS: [&str; 6] = ["year", "month", "day", "год", "месяц", "сутки"];

impl<'a> Body<'_, 'a> {
    /// The variant with this name, of the type `hint` if there is a choice.
    pub(super) fn variant(&mut self, name: &Name, hint: Hint) -> Option<ConstructorId> {
        let preferred = match hint.map(|hint| self.unifier.head(hint)) {
            Some(Ty::Data(data, _)) => Some(data),
            _ => None,
        };
        let wrapper = hint.filter(|hint| self.is_wildcard(hint)).and_then(|_| self.wrapper_named(name));
        wrapper.or_else(|| self.checker.named_variant(name, preferred))
    }

    /// An input may hold records of several modules under one name, so there `hint` decides.
    fn record(&mut self, name: &Name, hint: Hint) -> Option<ConstructorId> {
        let program = &self.checker.program;
        let is_meant =
            |ty: &Ty| matches!(ty, Ty::Data(it, _) if program.is_called(program[*it].name, &name.text));
        let hinted = hint.filter(|_| self.mode == Mode::BaseTypes).map(|hint| self.unifier.head(hint));
        match hinted.filter(is_meant).or_else(|| self.checker.named_type(name).map(|(ty, _)| ty))? {
            Ty::Data(data, _) if self.checker.program[data].is_record => {
                Some(self.checker.program[data].constructors[0])
            }
            _ => None,
        }
    }

    fn report_unknown_constructor(&mut self, kind: BuildKind, name: &Name) {
        let Namespace { types, variants, .. } = &self.checker.namespace;
        let text = name.text.to_string();
        let error = if kind == BuildKind::Record {
            self.checker.unknown_item(TypeProblem::UnknownRecord { name: text }, name, types.names())
        } else {
            self.checker.unknown_item(TypeProblem::UnknownVariant { name: text }, name, variants.names())
        };
        self.checker.diagnostics.extend(error);
    }

    pub(super) fn build(
        &mut self,
        kind: BuildKind,
        name: &Name,
        inits: &'a [Init],
        hint: Hint,
        span: Span,
    ) -> ExprId {
        let constructor = match kind {
            BuildKind::Record => self.record(name, hint),
            _ => self.variant(name, hint),
        };
        let Some(constructor) = constructor else {
            self.report_unknown_constructor(kind, name);
            return self.failed_with(inits.iter().map(|init| &init.value), span);
        };
        self.construct(constructor, name, inits, hint, span)
    }

    pub(super) fn construct(
        &mut self,
        constructor: ConstructorId,
        name: &Name,
        inits: &'a [Init],
        hint: Hint,
        span: Span,
    ) -> ExprId {
        let Some(positions) = self.field_positions(constructor, inits) else {
            return self.failed_with(inits.iter().map(|init| &init.value), span);
        };
        let program = &self.checker.program;
        let data = self.checker.program[constructor].data;
        let mut given = vec![false; program[constructor].fields.len()];
        positions.iter().for_each(|&position| given[position] = true);
        let missing: Vec<String> = (program[constructor].fields.iter().zip(given))
            .filter(|(field, given)| !given && !field.optional)
            .map(|(field, _)| format!("«{}»", program.name(field.name)))
            .collect();
        if !missing.is_empty() {
            let fields = missing.join(", ");
            self.report(TypeProblem::MissingFields { name: name.text.to_string(), fields }, span);
        }
        let generic = self.checker.generic_type(data);
        let argument = |(&at, init)| self.field_argument(constructor, at, init);
        let arguments = positions.iter().zip(inits).map(argument).collect();
        let count = self.checker.arities[data.index()];
        let (values, type_args) =
            self.arguments(arguments, Generic { count, result: &generic, builds: true }, hint);
        let mut fields: Vec<_> = positions.into_iter().zip(values).collect();
        for (position, value) in &mut fields {
            if self.checker.is_next_state(constructor, *position) {
                *value = self.wrapped(*value);
            }
        }
        self.add(ExprKind::Construct { constructor, fields }, generic.instantiate(&type_args), span)
    }

    fn field_argument(&self, constructor: ConstructorId, position: usize, init: &'a Init) -> Argument<'a> {
        let is_cleared = self.checker.program[constructor].fields[position].optional
            && matches!(init.value.without_parens().kind, tree::ExprKind::Literal(tree::Literal::Nothing));
        let field_type = &self.checker.field_types[constructor.index()][position];
        let is_state = self.checker.is_next_state(constructor, position);
        let state = is_state.then(|| self.checker.state_in(init.name.span.file, self.function)).flatten();
        let declared = if is_cleared { Ty::Nothing } else { state.unwrap_or(field_type).clone() };
        Argument { value: &init.value, declared, cause: Cause::Field(&init.name.text) }
    }

    fn field_positions(&mut self, constructor: ConstructorId, inits: &[Init]) -> Option<Vec<usize>> {
        let names = inits.iter().map(|init| &init.name);
        let positions: Vec<_> =
            names.clone().map(|name| self.field_position(constructor, name)).collect::<Option<_>>()?;
        self.checker.check_distinct_positions(Kind::Field, names.zip(positions.iter().copied()));
        Some(positions)
    }

    /// Reports the field if the constructor has none of this name.
    pub(super) fn field_position(&mut self, constructor: ConstructorId, field: &Name) -> Option<usize> {
        let position = self.checker.field_positions.get(&(constructor, &*field.text)).copied();
        if let Some(at) = position {
            self.checker.mention(Kind::Field, field, self.checker.program[constructor].fields[at].name);
        } else {
            let program = &self.checker.program;
            let owner = program.name(program[constructor].name).to_owned();
            let known = program[constructor].fields.iter().flat_map(|field| program.spellings(field.name));
            let problem = TypeProblem::UnknownField { owner, name: field.text.to_string() };
            let error = self.checker.unknown(problem, field, known);
            self.checker.diagnostics.push(error);
        }
        position
    }

    pub(super) fn update(&mut self, record: &'a Expr, inits: &'a [Init], span: Span) -> ExprId {
        let record = self.infer(record);
        let constructor = self.only_constructor(record, &inits[0].name);
        let resolved = constructor.and_then(|it| Some((it, self.field_positions(it, inits)?)));
        let Some((constructor, positions)) = resolved else {
            return self.failed_with(inits.iter().map(|init| &init.value), span);
        };
        // The new values may lie outside the ranges that the old ones gave to the type arguments.
        let old = self.head(record);
        let widest: Vec<Ty> = self.unifier.widest(&old).parts().cloned().collect();
        let mut fields = Vec::new();
        let mut offered = vec![Bounds::default(); widest.len()];
        for (position, init) in positions.into_iter().zip(inits) {
            let Argument { value, declared, cause } = self.field_argument(constructor, position, init);
            let value = self.check(value, &Expected::new(declared.instantiate(&widest), cause));
            self.offer(&declared, &self.ty(value), &mut offered, Variance::COVARIANT);
            fields.push((position, value));
        }
        let mut offered = offered.into_iter();
        let new =
            old.map_parts(|part| offered.next().and_then(|it| it.lower).unwrap_or_else(|| part.clone()));
        let ty = self.unifier.join(&old, &new).unwrap_or(Ty::Error);
        self.add(ExprKind::Update { record, constructor, fields }, ty, span)
    }

    pub(super) fn field(&mut self, record: &'a Expr, field: &Name, span: Span) -> ExprId {
        let record = self.infer(record);
        let record = self.unwrapped_as_before(record);
        if let Ty::Data(data, _) = self.head(record)
            && self.checker.program[data].constructors.len() > 1
        {
            return self.guarded_field(record, data, field, span);
        }
        let Some(constructor) = self.only_constructor(record, field) else { return self.failed(span) };
        let Some(position) = self.field_position(constructor, field) else { return self.failed(span) };
        let ty = self.field_type(constructor, position, &self.ty(record));
        self.add(ExprKind::Field { record, constructor, position }, ty, span)
    }

    /// The type of a field in a value of type `owner`.
    pub(super) fn field_type(&self, constructor: ConstructorId, position: usize, owner: &Ty) -> Ty {
        match self.unifier.head(owner) {
            Ty::Data(_, args) => self.checker.field_types[constructor.index()][position].instantiate(&args),
            _ => Ty::Error,
        }
    }

    /// The constructor of a value whose `field` is wanted.
    fn only_constructor(&mut self, record: ExprId, field: &Name) -> Option<ConstructorId> {
        let program = &self.checker.program;
        let name = field.text.to_string();
        let only = |data: DataId| {
            <[ConstructorId; 1]>::try_from(&*program[data].constructors).ok().map(|[only]| only)
        };
        let problem = match self.head(record) {
            Ty::Error => return None,
            Ty::Data(data, _) => match only(data) {
                Some(constructor) => return Some(constructor),
                None => TypeProblem::FieldOfNonRecord { name, ty: self.print(&self.ty(record)) },
            },
            // An item of `[]` has no type yet, but the field may belong to just one.
            unknown @ Ty::Var(_) => {
                let has_field =
                    |it: &ConstructorId| self.checker.field_positions.contains_key(&(*it, &*field.text));
                let mut owners: Vec<ConstructorId> =
                    (0..program.data.len() as u32).map(DataId).filter_map(only).filter(has_field).collect();
                self.checker.namespace.prefer_reached(&mut owners, field.span.file, program);
                if let [constructor] = owners[..] {
                    return self.is_of(&unknown, constructor).then_some(constructor);
                }
                TypeProblem::FieldOfUnknown { name }
            }
            other => {
                let length =
                    Habit::Operator { written: ".length", form: Bilingual::new("длина х", "length x") };
                let note = match &*field.text {
                    "length" => Some(Bilingual::from_fn(|lang| length.localize(lang))),
                    name if other == Ty::Text && DATE_FIELDS.contains(&name) => {
                        Some(Bilingual::from_fn(|lang| LinkNote::DateIsText.localize(lang)))
                    }
                    _ => None,
                };
                let problem = TypeProblem::FieldOfNonRecord { name, ty: self.print(&other) };
                self.checker
                    .diagnostics
                    .push(Diagnostic::error(problem, field.span).with_notes(Vec::from_iter(note)));
                return None;
            }
        };
        self.report(problem, field.span);
        None
    }

    /// Whether `ty` is, or can become, the type that `constructor` builds.
    fn is_of(&mut self, ty: &Ty, constructor: ConstructorId) -> bool {
        let data = self.checker.program[constructor].data;
        match self.unifier.head(ty) {
            Ty::Data(found, _) => found == data,
            _ => {
                let built = Ty::Data(data, self.fresh_types(self.checker.arities[data.index()]).into());
                self.unifier.unify(ty, &built)
            }
        }
    }

    /// The variant with this name, which must belong to `ty`.
    pub(super) fn variant_of(&mut self, ty: &Ty, name: &Name) -> Option<ConstructorId> {
        let Some(variant) = self.variant(name, Some(ty)) else {
            self.report_unknown_constructor(BuildKind::Variant, name);
            return None;
        };
        if !self.is_of(ty, variant) {
            let problem = TypeProblem::ForeignVariant { name: name.text.to_string(), ty: self.print(ty) };
            self.report(problem, name.span);
            return None;
        }
        Some(variant)
    }

    pub(super) fn variant_test(&mut self, value: &'a Expr, variant: &Name, span: Span) -> ExprId {
        let value = self.infer(value);
        let value = self.unwrapped(value);
        let Some(constructor) = self.variant_of(&self.ty(value), variant) else { return self.failed(span) };
        self.add(ExprKind::Is { value, constructor }, Ty::Bool, span)
    }
}
