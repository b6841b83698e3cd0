//! `пусть`, `если`, maps and filters, and the formulas of claims.

use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::TypeProblem;
use flang_lang::ir::{Connective, EachKind, ExprId, ExprKind, Literal, Prim};

use super::{Body, Cause, Expected};
use crate::flang::check::ty::Ty;
use crate::flang::syntax::tree::{Expr, Name};

impl<'a> Body<'_, 'a> {
    /// A postcondition or a proposition's claim, which says nothing where `guard` is false.
    pub fn claim(&mut self, claim: &'a Expr, guard: Option<&'a Expr>) -> ExprId {
        self.scoped(|body| {
            let guard = guard.map(|guard| body.assumption(guard));
            let right = body.assumption(claim);
            guard.map_or(right, |left| {
                let span = body.node(left).span.to(claim.span);
                body.add(ExprKind::Logic { connective: Connective::Implies, left, right }, Ty::Bool, span)
            })
        })
    }

    /// A formula that holds from here on, such as a precondition.
    pub fn assumption(&mut self, formula: &'a Expr) -> ExprId {
        self.in_claim = true;
        let checked = self.given(formula, true, Cause::Claim);
        self.in_claim = false;
        checked
    }

    pub fn measure(&mut self, written: &'a Expr) -> ExprId {
        let measure = self.infer(written);
        match self.head(measure) {
            Ty::ExactNatural | Ty::BigInteger | Ty::SignedExact => {}
            Ty::Word(_) => return self.prim(Prim::ToNumber, vec![measure], Ty::NUMBER, written.span),
            ty if self.unifier.unify(&ty, &Ty::NUMBER) => {}
            ty => self.report(TypeProblem::BadMeasure { found: self.print(&ty) }, written.span),
        }
        measure
    }

    pub(super) fn binding(
        &mut self,
        name: &'a Name,
        value: &'a Expr,
        rest: &'a Expr,
        expected: Option<&Expected<'a>>,
        span: Span,
    ) -> ExprId {
        let value = self.infer(value);
        self.price_variable(value);
        let (slot, body) = self.scoped(|body| {
            let slot = body.bind(name, body.ty(value));
            body.variables.define(slot, value);
            (slot, body.expr(rest, expected))
        });
        self.add(ExprKind::Let { slot, value, body }, self.ty(body), span)
    }

    /// The rest is reached only where `condition` holds, and so may rely on it.
    pub(super) fn assertion(
        &mut self,
        name: &Name,
        condition: &'a Expr,
        rest: &'a Expr,
        expected: Option<&Expected<'a>>,
        span: Span,
    ) -> ExprId {
        let (value, body) = self.scoped(|body| {
            let holds = body.given(condition, true, Cause::Condition);
            let title = body.add(ExprKind::Literal(Literal::Text(name.text.clone())), Ty::Text, name.span);
            let check = body.prim(
                Prim::Assert,
                vec![holds, title],
                Ty::Bool,
                Span { end: condition.span.end, ..span },
            );
            (check, body.expr(rest, expected))
        });
        let slot = self.declare("_", Ty::Bool);
        self.add(ExprKind::Let { slot, value, body }, self.ty(body), span)
    }

    pub(super) fn conditional(
        &mut self,
        condition: &'a Expr,
        [then, otherwise]: [&'a Expr; 2],
        expected: Option<&Expected<'a>>,
        span: Span,
    ) -> ExprId {
        let (condition, then) =
            self.scoped(|body| (body.given(condition, true, Cause::Condition), body.expr(then, expected)));
        let otherwise = self.scoped(|body| {
            body.assume(condition, false);
            body.expr(otherwise, expected)
        });
        let mut branches = [then, otherwise];
        let ty = self.join(&mut branches, Cause::Branch);
        self.add(ExprKind::If { condition, then: branches[0], otherwise: branches[1] }, ty, span)
    }

    pub(super) fn each(
        &mut self,
        kind: EachKind,
        list: &'a Expr,
        (item, step): (&'a Name, &'a Expr),
        expected: Option<&Expected<'a>>,
        span: Span,
    ) -> ExprId {
        let list = self.infer(list);
        let cause = Cause::Step(Some(kind));
        let item_type = self.item_type(list, Cause::Source(Some(kind)));
        let wanted = match kind {
            EachKind::Map => expected.and_then(|it| it.item(cause)),
            EachKind::Filter | EachKind::ForAll => Some(Expected::new(Ty::Bool, cause)),
        };
        let (item, body) = self.scoped(|body| (body.bind(item, item_type), body.expr(step, wanted.as_ref())));
        let ty = match kind {
            EachKind::Map => Ty::list_of(self.ty(body)),
            EachKind::Filter => self.ty(list),
            EachKind::ForAll => Ty::Bool,
        };
        self.add(ExprKind::Each { kind, list, item, body }, ty, span)
    }

    /// Some item meets a condition if not all fail it. The search stops at the first that does.
    pub(super) fn any_item(
        &mut self,
        list: &'a Expr,
        (item, test): (&'a Name, &'a Expr),
        span: Span,
    ) -> ExprId {
        let list = self.infer(list);
        let item_type = self.item_type(list, Cause::Searched);
        let (item, test) = self.scoped(|body| {
            (body.bind(item, item_type), body.check(test, &Expected::new(Ty::Bool, Cause::Claim)))
        });
        let body = self.prim(Prim::Not, vec![test], Ty::Bool, span);
        let none = self.add(ExprKind::Each { kind: EachKind::ForAll, list, item, body }, Ty::Bool, span);
        self.prim(Prim::Not, vec![none], Ty::Bool, span)
    }

    pub(super) fn exists(
        &mut self,
        name: &'a Name,
        witness: Option<&'a Expr>,
        formula: &'a Expr,
        span: Span,
    ) -> ExprId {
        let witness = witness.map(|witness| self.infer(witness));
        let ty = witness.map(|witness| self.ty(witness)).unwrap_or_else(|| self.unifier.never());
        let (slot, body) = self.scoped(|body| {
            (body.bind(name, ty), body.check(formula, &Expected::new(Ty::Bool, Cause::Claim)))
        });
        if !self.in_claim {
            self.report(TypeProblem::QuantifierInCode, span);
        }
        self.add(ExprKind::Exists { slot, witness, body }, Ty::Bool, span)
    }
}
