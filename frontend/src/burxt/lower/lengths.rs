//! A list of the ir has any length, so each fixed array in a parameter becomes a precondition.

use flang_lang::diagnostic::Span;
use flang_lang::ir::{
    Clause, Connective, DataId, EachKind, ExprId, ExprKind, INT, Imperative, Prim, Slot, Type, with_stack,
};

use super::Body;
use super::flow::arm;
use crate::burxt::declared::Ty;
use crate::burxt::syntax::tree::Param;

impl Body<'_, '_> {
    pub(super) fn fixed_lengths(&mut self, param: &Param, ty: &Ty, slot: Slot) -> Option<Clause> {
        let span = param.name.span;
        let condition = self.has_lengths(slot, ty, &mut Vec::new(), span)?;
        let text = match ty {
            Ty::Array(_, Some(length)) => format!("len({}) == {length}", param.name.text),
            _ => format!("{}: {}", param.name.text, param.ty),
        };
        Some(self.clause(&text, condition, span))
    }

    /// `None` if `ty` has no fixed array, or only inside a type that is `open` already.
    fn has_lengths(&mut self, value: Slot, ty: &Ty, open: &mut Vec<DataId>, span: Span) -> Option<ExprId> {
        let declarations = self.out.declarations;
        declarations.holds(ty, &|it| matches!(it, Ty::Array(_, Some(_)))).then_some(())?;
        let whole = self.local(value, span);
        let owner = self.type_of(whole);
        let variants: Vec<_> = match ty {
            Ty::Array(item_type, length) => {
                let of_whole = length.map(|length| {
                    let array = self.local(value, span);
                    let sides = [
                        self.prim(Imperative::Length, [array], Type::Word(INT), span),
                        self.int(length, span),
                    ];
                    self.prim(Prim::Equal, sides, Type::Bool, span)
                });
                let item = self.ty(item_type);
                let item = self.slot("_", item);
                let of_items = self.has_lengths(item, item_type, open, span);
                let of_items = of_items.map(|body| {
                    self.node(
                        ExprKind::Each { kind: EachKind::ForAll, list: whole, item, body },
                        Type::Bool,
                        span,
                    )
                });
                return self.all(of_whole.into_iter().chain(of_items).collect(), span);
            }
            Ty::Tuple(items) => vec![(self.constructor(&owner, 0), items.clone())],
            Ty::Data(data, args) if !open.contains(data) => {
                open.push(*data);
                declarations
                    .constructors_of(*data)
                    .map(|it| (it, declarations.field_types(it, args)))
                    .collect()
            }
            _ => return None,
        };
        let mut arms = Vec::new();
        for (constructor, fields) in variants {
            let slots: Vec<_> = (0..fields.len())
                .map(|at| self.slot("_", self.field_type(constructor, at, &owner)))
                .collect();
            let parts = slots
                .iter()
                .zip(&fields)
                .filter_map(|(slot, ty)| with_stack(|| self.has_lengths(*slot, ty, open, span)))
                .collect();
            let body = self.all(parts, span).unwrap_or_else(|| self.flag(true, span));
            arms.push(arm(constructor, slots, body));
        }
        open.retain(|it| !matches!(ty, Ty::Data(own, _) if own == it));
        Some(self.node(ExprKind::Match { scrutinee: whole, arms }, Type::Bool, span))
    }

    fn all(&mut self, conditions: Vec<ExprId>, span: Span) -> Option<ExprId> {
        conditions.into_iter().reduce(|left, right| {
            self.node(ExprKind::Logic { connective: Connective::And, left, right }, Type::Bool, span)
        })
    }
}
