//! `в монаде`. A line `пусть х равно М` flattens a copy of `М` that holds the rest of the block in place of `х`.

use flang_lang::diagnostic::Span;
use flang_lang::ir::{Arm, ConstructorId, ExprId, ExprKind, Pattern, Slot, with_stack};

use super::{Body, Cause, Expected};
use crate::flang::check::monad::Monad;
use crate::flang::check::ty::Ty;
use crate::flang::syntax::tree::{self, Expr, Name};

struct Block<'b, 'a> {
    monad: &'b Monad,
    /// Of what the block returns.
    returned: Option<Expected<'a>>,
    span: Span,
}

impl<'a> Body<'_, 'a> {
    pub(super) fn monad_block(
        &mut self,
        name: &Name,
        (binds, lines): (usize, &'a Expr),
        expected: Option<&Expected<'a>>,
        span: Span,
    ) -> ExprId {
        let Some(monad) = self.checker.monad_named(name) else { return self.failed(span) };
        let returned = expected.and_then(|expected| match &expected.ty {
            Ty::Data(data, arguments) if *data == monad.data => {
                Some(Expected::inferred(arguments[monad.param].clone(), Cause::Returned))
            }
            _ => None,
        });
        self.monad_lines(&Block { monad: &monad, returned, span }, binds, lines)
    }

    fn monad_lines(&mut self, block: &Block<'_, 'a>, binds: usize, lines: &'a Expr) -> ExprId {
        let Block { monad, span, .. } = *block;
        let (tree::ExprKind::Let { name, value, body: rest }, 1..) = (&lines.kind, binds) else {
            let returned = self.expr(lines, block.returned.as_ref());
            return self.call_on(monad.unit, returned, span);
        };
        let value = self.infer(value);
        let arguments = self.monad_arguments(monad, value);
        let item = arguments.as_ref().map_or(Ty::Error, |arguments| arguments[monad.param].clone());
        let (item, rest) = self
            .scoped(|body| (body.bind(name, item), with_stack(|| body.monad_lines(block, binds - 1, rest))));
        let Some(mut arguments) = arguments else { return self.failed(span) };
        arguments[monad.param] = self.ty(rest);
        let ty = Ty::Data(monad.data, arguments.into());

        let source = self.declare("_", self.ty(value));
        let next = self.declare("_", self.ty(rest));
        let variants = self.checker.program[monad.data].constructors.clone();
        let copy =
            |body: &mut Self, variant: &ConstructorId| body.copy_of(block, *variant, [source, next], &ty);
        // The rest of the block stands once, however many variants go on to it.
        let arms = variants.iter().map(|variant| copy(self, variant)).collect();
        let scrutinee = self.read(source, span);
        let body = self.add(ExprKind::Match { scrutinee, arms }, ty.clone(), span);
        let body = self.add(ExprKind::Let { slot: next, value: rest, body }, ty.clone(), span);
        let carrier = self.read(source, span);
        let held = self.field_among(carrier, &monad.carriers, span);
        let body = self.add(ExprKind::Let { slot: item, value: held, body }, ty.clone(), span);

        let ending = variants.iter().filter(|variant| monad.carriers.iter().all(|(it, _)| it != *variant));
        let mut arms: Vec<_> = ending.map(|variant| copy(self, variant)).collect();
        arms.push(Arm { pattern: Pattern::Any(None), body });
        let scrutinee = self.read(source, span);
        let body = self.add(ExprKind::Match { scrutinee, arms }, ty.clone(), span);
        let layered = self.add(ExprKind::Let { slot: source, value, body }, ty, span);
        self.call_on(monad.flatten, layered, span)
    }

    /// The type arguments of `value`, which must be of the monad's type.
    fn monad_arguments(&mut self, monad: &Monad, value: ExprId) -> Option<Vec<Ty>> {
        let wanted = Ty::Data(monad.data, self.fresh_types(self.checker.arities[monad.data.index()]).into());
        if !self.unifier.unify(&self.ty(value), &wanted) {
            self.report(
                Cause::Bound.mismatch(self.print(&wanted), self.print(&self.ty(value))),
                self.node(value).span,
            );
            return None;
        }
        if let Ty::Data(_, arguments) = self.head(value) { Some(arguments.to_vec()) } else { None }
    }

    /// The case that builds `variant` of `source` anew as a `ty`, with `next` for the value that it holds.
    fn copy_of(&mut self, block: &Block, variant: ConstructorId, [source, next]: [Slot; 2], ty: &Ty) -> Arm {
        let mut binds = Vec::new();
        let mut fields = Vec::new();
        for position in 0..self.checker.program[variant].fields.len() {
            let mut slot = next;
            if !block.monad.carriers.contains(&(variant, position)) {
                slot = self.declare("_", self.field_type(variant, position, &self.variables.ty(source)));
                binds.push((position, slot));
            }
            fields.push((position, self.read(slot, block.span)));
        }
        let body = self.add(ExprKind::Construct { constructor: variant, fields }, ty.clone(), block.span);
        Arm { pattern: Pattern::Variant { constructor: variant, binds }, body }
    }

    fn read(&mut self, slot: Slot, span: Span) -> ExprId {
        self.add(ExprKind::Local(slot), self.variables.ty(slot), span)
    }
}
