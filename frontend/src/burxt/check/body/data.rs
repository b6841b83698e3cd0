//! Classes, enums and arrays: building them and reading their parts.

use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::{BurxtProblem, Unsupported};
use flang_lang::ir::{ConstructorId, DataId, ExprKind as Ir};

use super::call::{all_inferred, ensure_count};
use super::{Body, Hint, Place, Typed, unknown};
use crate::burxt::check::failure::{Failure, Lowered};
use crate::burxt::check::ty::Ty;
use crate::burxt::syntax::tree::{Expr, ExprKind, Name};

impl<'a> Body<'_, 'a> {
    /// The type that stands before the dot of `Enum.Variant` or `Class.constructor`.
    pub(super) fn type_named_by(&self, expr: &Expr) -> Option<DataId> {
        let ExprKind::Name(name) = &expr.kind else { return None };
        self.declarations.data_named.get(&**name).copied().filter(|_| self.variable(name).is_none())
    }

    pub(super) fn variant_named(&self, data: DataId, name: &str) -> Option<ConstructorId> {
        let program = &*self.program;
        let mut constructors = program[data].constructors.iter().copied();
        constructors.find(|it| !program[data].is_record && program.name(program[*it].name) == name)
    }

    pub(super) fn no_member(&self, data: DataId, name: &str, span: Span) -> Failure {
        let ty = self.declarations.data[data.index()].name.text.clone();
        Failure::IllTyped(BurxtProblem::NoMember { ty, name: name.to_owned() }, span)
    }

    pub(super) fn ensure_inside(&self, class: &str, member: &str, span: Span) -> Lowered<()> {
        if self.owner == Some(class) || self.place == Place::Input {
            return Ok(());
        }
        Err(Failure::IllTyped(BurxtProblem::Private { ty: class.to_owned(), name: member.to_owned() }, span))
    }

    /// The types of the fields of a value whose type has these arguments.
    pub(super) fn field_types(&self, constructor: ConstructorId, type_args: &[Ty]) -> Vec<Ty> {
        let type_args: Vec<_> = type_args.iter().cloned().map(Some).collect();
        let declared = &self.declarations.field_types[constructor.index()];
        declared.iter().filter_map(|ty| ty.instantiate(&type_args)).collect()
    }

    fn position_of(&self, data: DataId, name: &str, span: Span) -> Lowered<usize> {
        let class = self.declarations.data[data.index()];
        let fields = &class.variants[0].fields;
        let position = fields.iter().position(|field| class.is_class && field.name.text == name);
        let position = position.ok_or_else(|| self.no_member(data, name, span))?;
        if fields[position].is_private {
            self.ensure_inside(&class.name.text, name, span)?;
        }
        Ok(position)
    }

    pub(super) fn field(&mut self, record: &'a Expr, name: &str, hint: Hint, span: Span) -> Lowered<Typed> {
        if let Some(data) = self.type_named_by(record) {
            let variant = self.variant_named(data, name).ok_or_else(|| self.no_member(data, name, span))?;
            return self.variant(variant, &[], hint, span);
        }
        let record = self.expr(record, None)?;
        let Ty::Data(data, type_args) = &record.ty else {
            return Err(self.unsupported_on(&format!(".{name}"), &record.ty, span));
        };
        let position = self.position_of(*data, name, span)?;
        let constructor = self.program[*data].constructors[0];
        let ty = self.field_types(constructor, type_args).swap_remove(position);
        Ok(self.node(Ir::Field { record: record.id, constructor, position }, ty, span))
    }

    pub(super) fn variant(
        &mut self,
        variant: ConstructorId,
        payloads: &'a [Expr],
        hint: Hint,
        span: Span,
    ) -> Lowered<Typed> {
        let declared = &self.program[variant];
        ensure_count(self.program.name(declared.name), declared.fields.len(), payloads.len(), span)?;
        self.construct(variant, payloads.iter().enumerate().collect(), hint, span)
    }

    pub(super) fn class_literal(
        &mut self,
        name: &str,
        fields: &'a [(Name, Expr)],
        hint: Hint,
        span: Span,
    ) -> Lowered<Typed> {
        let data = self.declarations.data_named.get(name).copied().filter(|id| self.program[*id].is_record);
        let data = data.ok_or_else(|| unknown(name, span))?;
        let declared = &self.declarations.data[data.index()].variants[0].fields;
        let mut given = Vec::new();
        let mut is_given = vec![false; declared.len()];
        for (field, value) in fields {
            let position = self.position_of(data, &field.text, field.span)?;
            if std::mem::replace(&mut is_given[position], true) {
                let problem = BurxtProblem::Duplicate { name: field.text.clone() };
                return Err(Failure::IllTyped(problem, field.span));
            }
            given.push((position, value));
        }
        if let Some(missing) = is_given.iter().position(|is_given| !is_given) {
            let problem =
                BurxtProblem::MissingField { ty: name.to_owned(), name: declared[missing].name.text.clone() };
            return Err(Failure::IllTyped(problem, span));
        }
        self.construct(self.program[data].constructors[0], given, hint, span)
    }

    fn construct(
        &mut self,
        constructor: ConstructorId,
        given: Vec<(usize, &'a Expr)>,
        hint: Hint,
        span: Span,
    ) -> Lowered<Typed> {
        let declarations = self.declarations;
        let data = self.program[constructor].data;
        let written = declarations.data[data.index()];
        let mut type_args = match hint {
            Some(Ty::Data(same, args)) if *same == data => args.iter().cloned().map(Some).collect(),
            _ => vec![None; written.generics.len()],
        };
        let mut fields = Vec::new();
        for (position, value) in given {
            let declared = &declarations.field_types[constructor.index()][position];
            fields.push((position, self.argument(value, declared, &mut type_args)?));
        }
        let ty = Ty::Data(data, all_inferred(&written.name.text, &type_args, span)?);
        Ok(self.node(Ir::Construct { constructor, fields }, ty, span))
    }

    pub(super) fn array(&mut self, items: &'a [Expr], hint: Hint, span: Span) -> Lowered<Typed> {
        let mut item_type = [if let Some(Ty::Array(item, _)) = hint { Some((**item).clone()) } else { None }];
        let values = items.iter().map(|item| self.argument(item, &Ty::Param(0), &mut item_type));
        let values = values.collect::<Lowered<_>>()?;
        let [Some(item)] = item_type else {
            return Err(Failure::Unsupported(Unsupported::TypeArguments { name: "[]".to_owned() }, span));
        };
        Ok(self.node(Ir::List(values), Ty::Array(Box::new(item), Some(items.len() as i64)), span))
    }
}
