//! Binary operators.

use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::{Class, TypeProblem};
use flang_lang::ir::{Arithmetic, Connective, ExprId, ExprKind, Prim, Shift};

use super::constraint::Constraint;
use super::flow::worded;
use super::{Body, Cause, Expected};
use crate::flang::check::range::Range;
use crate::flang::check::ty::Ty;
use crate::flang::syntax::tree::{Expr, Modifier, Operator};

impl<'a> Body<'_, 'a> {
    pub(super) fn prim(&mut self, op: Prim, args: Vec<ExprId>, ty: Ty, span: Span) -> ExprId {
        self.add(ExprKind::Prim { op, args }, ty, span)
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        modifier: Option<Modifier>,
        [left, right]: [&'a Expr; 2],
        span: Span,
    ) -> ExprId {
        if let Operator::Logic(connective) = operator {
            return self.logic(connective, left, right, span);
        }
        let has_one_type = matches!(
            operator,
            Operator::Equal
                | Operator::NotEqual
                | Operator::Compare(_)
                | Operator::Arithmetic(Arithmetic::Add | Arithmetic::Subtract)
        );
        let mut args = if has_one_type {
            self.like_operands(operator, left, right)
        } else {
            [self.infer(left), self.infer(right)]
        };
        let (op, ty) = match operator {
            Operator::Logic(_) => unreachable!("connectives are not strict, and are handled above"),
            Operator::Equal => (Prim::Equal, self.equality(operator, &mut args)),
            Operator::NotEqual => (Prim::NotEqual, self.equality(operator, &mut args)),
            Operator::Contains => (Prim::Contains, self.containment(&mut args)),
            Operator::StartsWith => {
                args = self.coerce_both(args, operator, &Ty::Text);
                (Prim::StartsWith, Ty::Bool)
            }
            Operator::Compare(comparison) => {
                self.numeric(operator, None, &mut args);
                (Prim::Compare(comparison), Ty::Bool)
            }
            Operator::Percent => {
                args = self.coerce_both(args, operator, &Ty::NUMBER);
                self.constrain(Constraint::Operator(operator, modifier), args[0]);
                (Prim::Percent, Ty::NUMBER)
            }
            Operator::Bitwise(bitwise) => (Prim::Bitwise(bitwise), self.numeric(operator, None, &mut args)),
            Operator::Shift(shift) => (Prim::Shift(shift), self.shift(shift, args)),
            Operator::Arithmetic(operation) => self.arithmetic(operation, modifier, &mut args),
        };
        self.prim(op, args.into(), ty, span)
    }

    /// The right operand runs only if the left one did not decide, and may rely on that.
    fn logic(&mut self, connective: Connective, left: &'a Expr, right: &'a Expr, span: Span) -> ExprId {
        let operator = Operator::Logic(connective);
        let (left, right) = self.scoped(|body| {
            let left = body.given(left, connective != Connective::Or, Cause::Left(operator));
            (left, body.check(right, &Expected::new(Ty::Bool, Cause::Right(operator))))
        });
        self.add(ExprKind::Logic { connective, left, right }, Ty::Bool, span)
    }

    fn coerce_both(&mut self, [left, right]: [ExprId; 2], operator: Operator, ty: &Ty) -> [ExprId; 2] {
        [(left, Cause::Left(operator)), (right, Cause::Right(operator))]
            .map(|(operand, cause)| self.coerce(operand, &Expected::new(ty.clone(), cause)))
    }

    fn arithmetic(
        &mut self,
        op: Arithmetic,
        modifier: Option<Modifier>,
        args: &mut [ExprId; 2],
    ) -> (Prim, Ty) {
        if op == Arithmetic::Multiply && modifier.is_none() && self.has_decimal(args) {
            return (Prim::Arithmetic(op), self.decimal_product(args));
        }
        if op == Arithmetic::Divide && self.has_decimal(args) {
            self.report(TypeProblem::UnroundedQuotient, self.node(args[0]).span.to(self.node(args[1]).span));
            return (Prim::Arithmetic(op), Ty::Error);
        }
        let ty = self.numeric(Operator::Arithmetic(op), modifier, args);
        match (modifier, op) {
            (Some(Modifier::DoubleWidth), _) if ty != Ty::Error => {
                let data = self.checker.double_word();
                (Prim::WideMultiply(self.checker.program[data].constructors[0]), Ty::Data(data, [ty].into()))
            }
            (Some(Modifier::Wrapping), Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply) => {
                (Prim::Wrapping(op), ty)
            }
            _ => {
                let right = self.head(args[1]).range().unwrap_or(Range::Any);
                (Prim::Arithmetic(op), ty.map_range(|left| left.apply(op, right)))
            }
        }
    }

    /// Gives two operands one numeric type that has `operator`, and returns the left one's.
    fn numeric(&mut self, operator: Operator, modifier: Option<Modifier>, args: &mut [ExprId; 2]) -> Ty {
        *args = args.map(|arg| self.unwrapped(arg));
        let [left, right] = args.map(|arg| self.head(arg));
        let exact = match (&left, &right) {
            (exact, _) | (_, exact) if exact.has_digit_lists() => Some(exact.clone()),
            // Lists have no arithmetic, so two list literals can only be digits.
            (Ty::List(item), Ty::List(_)) if args.iter().all(|&arg| self.is_list_literal(arg)) => {
                let is_nested = matches!(self.unifier.head(item), Ty::List(_));
                Some(if is_nested { Ty::Fraction } else { Ty::ExactNatural })
            }
            _ => None,
        };
        if let Some(exact) = exact {
            *args = args.map(|arg| self.as_exact(arg, &exact));
        }
        for (arg, cause) in args.iter().zip([Cause::Left(operator), Cause::Right(operator)]) {
            let ty = self.head(*arg);
            if ty.is_numeric() {
                continue;
            }
            let number = self.unifier.numeral(Range::Any);
            if !self.unifier.unify(&ty, &number) {
                self.report(cause.mismatch(self.print(&number), self.print(&ty)), self.node(*arg).span);
                return Ty::Error;
            }
        }
        let is_valid = self.same_type(operator, *args)
            && self.head(args[1]) != Ty::Error
            && self.constrain(Constraint::Operator(operator, modifier), args[0]);
        if is_valid { self.head(args[0]) } else { Ty::Error }
    }

    fn same_type(&mut self, operator: Operator, args: [ExprId; 2]) -> bool {
        let [left, right] = args.map(|arg| self.ty(arg));
        let unified = self.unifier.unify(&left, &right);
        if !unified {
            let (left, right) = (self.print(&left), self.print(&right));
            let problem = TypeProblem::OperandsDiffer { operator: worded(operator), left, right };
            self.report(problem, self.node(args[0]).span);
        }
        unified
    }

    fn is_list_literal(&self, value: ExprId) -> bool {
        matches!(self.node(value).kind, ExprKind::List(_))
    }

    fn equality(&mut self, operator: Operator, args: &mut [ExprId; 2]) -> Ty {
        if args.iter().any(|arg| self.is_wildcard(&self.ty(*arg))) {
            *args = args.map(|arg| self.wrapped(arg));
        }
        for (this, other) in [(0, 1), (1, 0)] {
            if self.is_list_literal(args[this]) {
                args[this] = self.as_exact(args[this], &self.ty(args[other]));
            }
        }
        // Any value may have come from an optional field, and so may be `ничто`.
        if args.iter().all(|&arg| self.head(arg) != Ty::Nothing) && self.same_type(operator, *args) {
            self.comparable(args[0]);
        }
        Ty::Bool
    }

    fn comparable(&mut self, value: ExprId) {
        if !self.in_claim {
            self.constrain(Constraint::Comparable, value);
        }
    }

    fn containment(&mut self, [whole, part]: &mut [ExprId; 2]) -> Ty {
        let (left, right) = (Cause::Left(Operator::Contains), Cause::Right(Operator::Contains));
        match (self.head(*whole), self.head(*part)) {
            (Ty::Text, _) | (Ty::Var(_), Ty::Text) => {
                [*whole, *part] = self.coerce_both([*whole, *part], Operator::Contains, &Ty::Text);
            }
            (Ty::List(_) | Ty::Var(_) | Ty::Error, _) => {
                let item = self.item_type(*whole, left);
                *part = self.coerce_base(*part, &Expected::new(item, right));
                self.comparable(*part);
            }
            (other, _) => self
                .report(left.mismatch(worded(Class::Sequence), self.print(&other)), self.node(*whole).span),
        }
        Ty::Bool
    }

    fn shift(&mut self, shift: Shift, [word, count]: [ExprId; 2]) -> Ty {
        let operator = Operator::Shift(shift);
        match self.head(count) {
            ty @ Ty::Word(_) if matches!(self.head(word), Ty::Numeral(..)) => {
                _ = self.unifier.unify(&self.ty(word), &ty)
            }
            Ty::Word(_) => {}
            ty if self.unifier.unify(&ty, &Ty::NUMBER) => {}
            ty => {
                let problem = Cause::Right(operator).mismatch(worded(Class::Count), self.print(&ty));
                self.report(problem, self.node(count).span);
            }
        }
        if self.constrain(Constraint::Operator(operator, None), word) { self.head(word) } else { Ty::Error }
    }
}
