//! Classes, enums, tuples and arrays: building them and reading their parts.

use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::{BurxtProblem, Unsupported};
use flang_lang::ir::{ConstructorId, DataId, Imperative};

use super::call::ensure_count;
use super::{Body, Hint, Place, ensure_within, unknown};
use crate::burxt::declared::failure::{Failure, Lowered};
use crate::burxt::declared::ty::Ty;
use crate::burxt::syntax::tree::{self, ExprKind, Name};
use crate::burxt::typed::{Expr, Operation};

impl Body<'_> {
    /// The type that stands before the dot of `Enum.Variant` or `Class.constructor`.
    pub(super) fn type_named_by(&self, expr: &tree::Expr) -> Option<DataId> {
        let ExprKind::Name(name) = &expr.kind else { return None };
        self.declarations.data_named.get(&**name).copied().filter(|_| self.variable(name).is_none())
    }

    pub(super) fn variant_named(&self, data: DataId, name: &str) -> Option<ConstructorId> {
        let declarations = self.declarations;
        let mut variants =
            declarations.constructors_of(data).filter(|_| !declarations.data[data.index()].is_class);
        variants.find(|it| declarations.constructors[it.index()].written.name.text == name)
    }

    pub(super) fn no_member(&self, ty: &Ty, name: &str, span: Span) -> Failure {
        Failure::IllTyped(BurxtProblem::NoMember { ty: self.print(ty), name: name.to_owned() }, span)
    }

    pub(super) fn ensure_inside(&self, class: &str, member: &str, span: Span) -> Lowered<()> {
        if self.signature.is_none_or(|it| it.written.owner.as_deref() == Some(class)) {
            return Ok(());
        }
        Err(Failure::IllTyped(BurxtProblem::Private { ty: class.to_owned(), name: member.to_owned() }, span))
    }

    fn position_of(&self, ty: &Ty, name: &str, span: Span) -> Lowered<usize> {
        let missing = || self.no_member(ty, name, span);
        match ty {
            Ty::Tuple(items) => {
                name.parse().ok().filter(|position| *position < items.len()).ok_or_else(missing)
            }
            Ty::Data(data, _) => {
                let class = self.declarations.data[data.index()];
                let fields = &class.variants[0].fields;
                let position = fields
                    .iter()
                    .position(|it| class.is_class && it.name.text == name)
                    .ok_or_else(missing)?;
                if fields[position].is_private {
                    self.ensure_inside(&class.name.text, name, span)?;
                }
                Ok(position)
            }
            _ => Err(missing()),
        }
    }

    pub(super) fn field(&mut self, record: &tree::Expr, name: &str, hint: Hint, span: Span) -> Lowered<Expr> {
        if let Some(data) = self.type_named_by(record) {
            let missing = || self.no_member(&Ty::Data(data, Vec::new()), name, span);
            return self.variant(self.variant_named(data, name).ok_or_else(missing)?, &[], hint, span);
        }
        let record = self.expr(record, None)?;
        let position = self.position_of(&record.ty, name, span)?;
        let ty = self.declarations.fields_of(&record.ty).swap_remove(position);
        Ok(Expr::new(Operation::Field(position), [record], ty, span))
    }

    pub(super) fn item(&mut self, array: &tree::Expr, index: &tree::Expr, span: Span) -> Lowered<Expr> {
        let array = self.expr(array, None)?;
        let Ty::Array(item, length) = array.ty.clone() else { return Err(self.bad_operand("[…]", &array)) };
        let index = self.stored(index, &Ty::Int)?;
        length.map_or(Ok(()), |length| ensure_within(&index, 0, length - 1))?;
        Ok(Expr::prim(Imperative::Item, [array, index], *item, span))
    }

    pub(super) fn variant(
        &mut self,
        variant: ConstructorId,
        payloads: &[tree::Expr],
        hint: Hint,
        span: Span,
    ) -> Lowered<Expr> {
        let declared = &self.declarations.constructors[variant.index()];
        ensure_count(&declared.written.name.text, declared.fields.len(), payloads.len(), span)?;
        self.construct(variant, &Vec::from_iter(payloads), hint, span)
    }

    pub(super) fn class_literal(
        &mut self,
        name: &str,
        fields: &[(Name, tree::Expr)],
        hint: Hint,
        span: Span,
    ) -> Lowered<Expr> {
        let declarations = self.declarations;
        if let Some(ty @ (Ty::Dynamic(..) | Ty::Handle(_) | Ty::Pointer)) =
            hint.filter(|_| self.place == Place::Input)
        {
            return Ok(Expr::new(Operation::Construct(None), [], ty.clone(), span));
        }
        let data =
            declarations.data_named.get(name).copied().filter(|id| declarations.data[id.index()].is_class);
        let data = data.ok_or_else(|| unknown(name, span))?;
        let declared = &declarations.data[data.index()].variants[0].fields;
        let mut given = vec![None; declared.len()];
        for (field, value) in fields {
            if given[self.position_of(&Ty::Data(data, Vec::new()), &field.text, field.span)?]
                .replace(value)
                .is_some()
            {
                return Err(Failure::IllTyped(
                    BurxtProblem::Duplicate { name: field.text.clone() },
                    field.span,
                ));
            }
        }
        if let Some(missing) = given.iter().position(Option::is_none) {
            let problem =
                BurxtProblem::MissingField { ty: name.to_owned(), name: declared[missing].name.text.clone() };
            return Err(Failure::IllTyped(problem, span));
        }
        self.construct(
            declarations.class_constructor(data),
            &Vec::from_iter(given.into_iter().flatten()),
            hint,
            span,
        )
    }

    /// `values` are in the order of the declaration, which is that of evaluation.
    fn construct(
        &mut self,
        constructor: ConstructorId,
        values: &[&tree::Expr],
        hint: Hint,
        span: Span,
    ) -> Lowered<Expr> {
        let declared = &self.declarations.constructors[constructor.index()];
        let written = self.declarations.data[declared.data.index()];
        let mut type_args = match hint {
            Some(Ty::Data(same, args)) if *same == declared.data => args.iter().cloned().map(Some).collect(),
            _ => vec![None; written.generics.len()],
        };
        let fields = self.arguments(values, &declared.fields, &mut type_args, |_| ())?;
        let type_args = self.settled(&written.name.text, &written.generics, &type_args, span)?;
        Ok(Expr::new(
            Operation::Construct(Some(constructor)),
            fields,
            Ty::Data(declared.data, type_args),
            span,
        ))
    }

    pub(super) fn tuple(&mut self, items: &[tree::Expr], hint: Hint, span: Span) -> Lowered<Expr> {
        let hints = if let Some(Ty::Tuple(hints)) = hint { &hints[..] } else { &[] };
        let mut values = Vec::new();
        for (at, item) in items.iter().enumerate() {
            values.push(self.expr(item, hints.get(at))?);
        }
        let ty = Ty::Tuple(values.iter().map(|it| it.ty.clone()).collect());
        Ok(Expr::new(Operation::Construct(None), values, ty, span))
    }

    /// `expected` is a type, and the arguments of the type parameters in it that are being inferred.
    pub(super) fn array(
        &mut self,
        items: &[tree::Expr],
        expected: Option<(&Ty, &mut [Option<Ty>])>,
        span: Span,
    ) -> Lowered<Expr> {
        let own_length = Some(items.len() as i64);
        let (item, length) = match expected {
            // A wrong length in an input is for the precondition to refuse.
            Some((Ty::Array(item, length), args)) => (
                if args.is_empty() { Some((**item).clone()) } else { item.try_instantiate(args) },
                if self.place == Place::Input { *length } else { length.and(own_length) },
            ),
            _ => (None, own_length),
        };
        let mut item = [item];
        let values =
            self.arguments(&Vec::from_iter(items), &vec![Ty::Param(0); items.len()], &mut item, |_| ())?;
        let [Some(item)] = item else {
            return Err(Failure::Unsupported(Unsupported::TypeArguments { name: "[]".to_owned() }, span));
        };
        Ok(Expr::new(Operation::Array, values, Ty::Array(Box::new(item), length), span))
    }

    /// `operand?`
    pub(super) fn attempted(&mut self, operand: &tree::Expr, span: Span) -> Lowered<Expr> {
        let operand = self.expr(operand, None)?;
        let returns = self.returns("?", span)?;
        let payloads = |variant, ty: &Ty| self.declarations.field_types(variant, ty.parts());
        let typed = || {
            let (Ty::Data(data, _), Ty::Data(result, _)) = (&operand.ty, &returns) else { return None };
            let (name, failure) =
                ["None", "Error"].into_iter().find_map(|it| Some((it, self.variant_named(*data, it)?)))?;
            let others: Vec<_> =
                self.declarations.constructors_of(*data).filter(|it| *it != failure).collect();
            let [success] = others[..] else { return None };
            let returned = self.variant_named(*result, name)?;
            let [value] = <[Ty; 1]>::try_from(payloads(success, &operand.ty)).ok()?;
            (payloads(failure, &operand.ty) == payloads(returned, &returns))
                .then_some((Operation::Try { success, failure, returned }, value))
        };
        let (operation, ty) = typed().ok_or_else(|| self.bad_operand("?", &operand))?;
        Ok(Expr::new(operation, [operand], ty, span))
    }

    /// `value`, which is of a class, as the `dynamic` type `wanted`.
    pub(super) fn borrow(&mut self, value: Expr, wanted: &Ty) -> Lowered<Expr> {
        let span = value.span;
        if !self.declarations.interfaces_of(&value.ty).any(|own| own == *wanted) {
            let problem = BurxtProblem::Unbounded { ty: self.print(&value.ty), bound: self.print(wanted) };
            return Err(Failure::IllTyped(problem, span));
        }
        let Operation::Variable(variable) = value.operation else {
            return Err(Failure::IllTyped(BurxtProblem::NotAVariable, span));
        };
        let variable = &mut self.variables[variable.0];
        variable.is_cell |= variable.is_mutable;
        Ok(Expr::new(Operation::Borrow, [value], wanted.clone(), span))
    }
}
