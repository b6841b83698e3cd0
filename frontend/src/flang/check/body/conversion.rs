//! Conversions into the unbounded types. A decimal becomes a big one wherever that is wanted.

use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::Class;
use flang_lang::ir::{EachKind, ExprId, ExprKind, Literal, Prim, Rounding, with_stack};

use super::constraint::Constraint;
use super::decimal::places_in;
use super::price::branches;
use super::{Body, Cause, Expected};
use crate::flang::check::ty::Ty;
use crate::flang::syntax::tree::{self, Builtin, Expr, Operator};

/// The digits of a numeric literal, or of a string that spells an integer.
pub(super) fn written_number(operand: &Expr) -> Option<&str> {
    let is_integer = |text: &str| {
        let digits = text.strip_prefix('-').unwrap_or(text);
        !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit())
    };
    match &operand.without_parens().kind {
        tree::ExprKind::Literal(tree::Literal::Number(digits)) => Some(digits),
        tree::ExprKind::Literal(tree::Literal::Text(text)) if is_integer(text) => Some(text),
        _ => None,
    }
}

impl<'a> Body<'_, 'a> {
    pub(super) fn converted_literal(&mut self, digits: &str, ty: Ty, written: Span, span: Span) -> ExprId {
        match self.numeral_as(digits, &ty, written) {
            Some(literal) => self.add(ExprKind::Literal(literal), ty, span),
            None => self.failed(span),
        }
    }

    /// `большое целое Х` or `точное целое со знаком Х`, as `ty` says.
    pub(super) fn big_integer(&mut self, form: Builtin, ty: Ty, operand: &'a Expr, span: Span) -> ExprId {
        if let Some(digits) = written_number(operand) {
            return self.converted_literal(digits, ty, operand.span, span);
        }
        let mut value = self.infer(operand);
        if matches!(self.head(value), Ty::Numeral(..) | Ty::Var(_)) {
            self.unifier.unify(&self.ty(value), &ty);
        }
        if !self.constrain(Constraint::Operand(form, Class::Whole), value) {
            return self.failed(span);
        }
        self.integer_factor(&mut value, Cause::Operand(form, 1));
        self.prim(Prim::Widen, vec![value], ty, span)
    }

    /// `большое десятичное Х` has the scale of `Х`.
    pub(super) fn big_decimal(&mut self, operand: &'a Expr, span: Span) -> ExprId {
        if let Some(digits) = written_number(operand) {
            return self.converted_literal(digits, Ty::BigDecimal(places_in(digits)), operand.span, span);
        }
        let mut value = self.infer(operand);
        match self.factor(&mut value, Cause::Operand(Builtin::ToBigDecimal, 1)) {
            None => self.failed(span),
            Some(_) if self.has_decimal(&[value]) => self.widen(value),
            Some(_) => self.prim(Prim::Round(Rounding::HalfEven), vec![value], Ty::BigDecimal(0), span),
        }
    }

    /// Reads `value` as a `target`, if that is a decimal or a list of them. Any other value is left as it is.
    pub(super) fn as_decimal(&mut self, value: ExprId, target: &Ty) -> ExprId {
        match (self.head(value), self.unifier.head(target)) {
            (own, target) if target.widens(&own) => self.widen(value),
            (Ty::List(own), Ty::List(wanted))
                if self.unifier.head(&wanted).widens(&self.unifier.head(&own)) =>
            {
                self.widen_items(value, &own)
            }
            (_, target) if target.places().is_some() && self.price_places(value).is_some() => {
                self.price(value, &target);
                value
            }
            _ => value,
        }
    }

    /// Makes a decimal big, and with it the arithmetic that gives it, so that nothing overflows on the way.
    pub(super) fn widen(&mut self, value: ExprId) -> ExprId {
        let Ty::Decimal(scale) = self.head(value) else { return value };
        let mut kind = self.node(value).kind.clone();
        let parts = match &mut kind {
            ExprKind::Literal(Literal::Number(_)) => Some(Vec::new()),
            ExprKind::Prim { op: Prim::Arithmetic(_) | Prim::Round(_) | Prim::RoundQuotient(_), args } => {
                Some(args.iter_mut().collect())
            }
            kind => branches(kind),
        };
        let Some(parts) = parts else {
            return self.prim(Prim::Widen, vec![value], Ty::BigDecimal(scale), self.node(value).span);
        };
        parts.into_iter().for_each(|part| *part = with_stack(|| self.widen(*part)));
        let node = self.node_mut(value);
        node.kind = kind;
        node.ty = Ty::BigDecimal(scale);
        value
    }

    fn widen_items(&mut self, list: ExprId, item_type: &Ty) -> ExprId {
        let span = self.node(list).span;
        let (list, item, body) = match self.node(list).kind {
            ExprKind::Each { kind: EachKind::Map, list, item, body } => (list, item, body),
            _ => {
                let item = self.declare("x", item_type.clone());
                (list, item, self.add(ExprKind::Local(item), item_type.clone(), span))
            }
        };
        let body = self.widen(body);
        self.add(ExprKind::Each { kind: EachKind::Map, list, item, body }, Ty::list_of(self.ty(body)), span)
    }

    /// `округлить` of a big decimal gives a small one where that is wanted.
    pub(super) fn narrow_rounding(&mut self, value: ExprId, target: &Ty) {
        let target = self.unifier.head(target);
        let rounds = matches!(self.node(value).kind, ExprKind::Prim { op, .. } if op.rounds());
        if rounds && self.head(value).widens(&target) {
            self.node_mut(value).ty = target;
        }
    }

    /// Reads all of `values` as the widest decimal among them.
    pub(super) fn align_decimals(&mut self, values: &mut [ExprId]) {
        let width = |value: &ExprId| {
            let ty = self.head(*value);
            match if let Ty::List(item) = &ty { self.unifier.head(item) } else { ty } {
                Ty::Decimal(_) => Some(false),
                Ty::BigDecimal(_) => Some(true),
                _ => None,
            }
        };
        if let Some(widest) = values.iter().filter(|it| width(it).is_some()).max_by_key(|it| width(it)) {
            let target = self.ty(*widest);
            values.iter_mut().for_each(|value| *value = self.as_decimal(*value, &target));
        }
    }

    /// The operands of an operator that takes two of one type. A fold beside a big decimal sums into one.
    pub(super) fn like_operands(
        &mut self,
        operator: Operator,
        left: &'a Expr,
        right: &'a Expr,
    ) -> [ExprId; 2] {
        use tree::ExprKind::{Call, Field, Fold, Name};
        let is_fold = |operand: &Expr| matches!(operand.without_parens().kind, Fold { .. });
        let beside = |body: &mut Self, operand, other, cause| match body.head(other) {
            big @ Ty::BigDecimal(_) if is_fold(operand) => body.check(operand, &Expected::new(big, cause)),
            _ => body.infer(operand),
        };
        let mut operands =
            if is_fold(left) && matches!(right.without_parens().kind, Name(_) | Field { .. } | Call { .. }) {
                let right = self.infer(right);
                [beside(self, left, right, Cause::Left(operator)), right]
            } else {
                let left = self.infer(left);
                [left, beside(self, right, left, Cause::Right(operator))]
            };
        self.align_decimals(&mut operands);
        operands
    }
}
