//! The fields of variants, which may be read where the conditions in force leave no variant without them.

use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::{Kind, TypeProblem};
use flang_lang::ir::{Arm, Connective, ConstructorId, DataId, ExprId, ExprKind, Pattern, Prim, with_stack};

use super::Body;
use crate::flang::syntax::tree::Name;

/// What is known at a point of a declaration.
#[derive(Clone, Copy)]
pub enum Guard {
    Condition { condition: ExprId, truth: bool },
    Case { scrutinee: ExprId, variant: ConstructorId, truth: bool },
}

impl Body<'_, '_> {
    /// A field of a value of the sum `data`.
    pub(super) fn guarded_field(&mut self, value: ExprId, data: DataId, field: &Name, span: Span) -> ExprId {
        let owner = self.ty(value);
        let all = &self.checker.program[data].constructors;
        let place = |variant: &ConstructorId| {
            Some((*variant, *self.checker.field_positions.get(&(*variant, &*field.text))?))
        };
        let possible: Vec<_> = all.iter().filter(|variant| self.may_be(value, **variant)).collect();
        let places: Option<Vec<_>> = match possible.len() {
            // Nothing gets here, so any variant with the field will do.
            0 => all.iter().find_map(place).map(|any| vec![any]),
            count if count == all.len() => None,
            _ => possible.into_iter().map(place).collect(),
        };
        let type_at = |&(variant, position): &_| self.field_type(variant, position, &owner);
        match places.filter(|places| places.iter().all(|it| type_at(it) == type_at(&places[0]))) {
            Some(places) => {
                let (variant, position) = places[0];
                self.checker.mention(Kind::Field, field, self.checker.program[variant].fields[position].name);
                self.field_among(value, &places, span)
            }
            None => {
                let problem =
                    TypeProblem::FieldOfSum { name: field.text.to_string(), ty: self.print(&owner) };
                self.report(problem, field.span);
                self.failed(span)
            }
        }
    }

    /// Reads the field at whichever of `places` the value has. They are of one type.
    pub(super) fn field_among(
        &mut self,
        value: ExprId,
        places: &[(ConstructorId, usize)],
        span: Span,
    ) -> ExprId {
        let owner = self.ty(value);
        let (constructor, position) = places[0];
        let ty = self.field_type(constructor, position, &owner);
        if places.len() == 1 {
            return self.add(ExprKind::Field { record: value, constructor, position }, ty, span);
        }
        let mut arms = Vec::new();
        for &(constructor, position) in &places[1..] {
            let slot = self.declare("_", ty.clone());
            let pattern = Pattern::Variant { constructor, binds: vec![(position, slot)] };
            arms.push(Arm { pattern, body: self.add(ExprKind::Local(slot), ty.clone(), span) });
        }
        let rest = self.declare("_", owner.clone());
        let record = self.add(ExprKind::Local(rest), owner, span);
        let body = self.add(ExprKind::Field { record, constructor, position }, ty.clone(), span);
        arms.push(Arm { pattern: Pattern::Any(Some(rest)), body });
        self.add(ExprKind::Match { scrutinee: value, arms }, ty, span)
    }

    /// Assumes to the end of the scope that `scrutinee` has got past the `earlier` cases to `pattern`.
    pub fn assume_case(&mut self, scrutinee: ExprId, pattern: Option<&Pattern>, earlier: &[Option<Pattern>]) {
        let guard = |pattern: &Pattern, truth| match *pattern {
            Pattern::Variant { constructor, .. } => {
                Some(Guard::Case { scrutinee, variant: constructor, truth })
            }
            _ => None,
        };
        let guards = &mut self.variables.guards;
        match pattern {
            Some(Pattern::Any(_)) => {
                guards.extend(earlier.iter().flatten().filter_map(|it| guard(it, false)))
            }
            _ => guards.extend(pattern.and_then(|it| guard(it, true))),
        }
    }

    fn may_be(&self, value: ExprId, variant: ConstructorId) -> bool {
        self.variables.guards.iter().all(|guard| match *guard {
            Guard::Condition { condition, truth } => self.may_give(condition, truth, (value, variant)),
            Guard::Case { scrutinee, variant: tested, truth } => {
                (tested == variant) == truth || !self.is_same(scrutinee, value)
            }
        })
    }

    /// Whether `condition` may have the value `truth`, supposing that a value is of some variant.
    fn may_give(&self, condition: ExprId, truth: bool, supposed: (ExprId, ConstructorId)) -> bool {
        let (value, variant) = supposed;
        let may_give = |part, truth| with_stack(|| self.may_give(part, truth, supposed));
        match self.node(condition).kind {
            ExprKind::Logic { connective, left, right } => {
                let goes_on = connective != Connective::Or;
                if truth == (connective == Connective::And) {
                    may_give(left, goes_on) && may_give(right, truth)
                } else {
                    may_give(left, !goes_on) || may_give(right, truth)
                }
            }
            ExprKind::Prim { op: Prim::Not, ref args } => may_give(args[0], !truth),
            ExprKind::Is { value: tested, constructor } => {
                (constructor == variant) == truth || !self.is_same(tested, value)
            }
            ExprKind::Prim { op: op @ (Prim::Equal | Prim::NotEqual), ref args } => {
                let are_equal = truth == (op == Prim::Equal);
                let allows = |&(tested, other): &(ExprId, ExprId)| match &self.node(other).kind {
                    ExprKind::Construct { constructor, fields } if are_equal || fields.is_empty() => {
                        (*constructor == variant) == are_equal || !self.is_same(tested, value)
                    }
                    _ => true,
                };
                [(args[0], args[1]), (args[1], args[0])].iter().all(allows)
            }
            _ => true,
        }
    }

    /// Whether two expressions are written alike over the same variables, and so have one value.
    pub(super) fn is_same(&self, one: ExprId, other: ExprId) -> bool {
        let shape = |expr| {
            let mut kind = self.node(expr).kind.clone();
            kind.children_mut().into_iter().for_each(|child| *child = ExprId(0));
            (kind, self.digits_of(expr))
        };
        // The scale of a rounding, or the target of a conversion, is only in the node's type.
        let base_type = |expr| self.unifier.resolve(&self.node(expr).ty).map(|ty| ty.to_ir().erase());
        let mut children = self.node(one).kind.children().into_iter().zip(self.node(other).kind.children());
        shape(one) == shape(other)
            && base_type(one) == base_type(other)
            && children.all(|(one, other)| with_stack(|| self.is_same(one, other)))
    }
}
