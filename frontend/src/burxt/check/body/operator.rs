//! Operators, and the scales and rounding modes of their results.

use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::BurxtProblem;
use flang_lang::ir::{Arithmetic, Decimal, Imperative, Literal, Prim, Rounding, with_stack};

use super::{Body, Hint, int, literal};
use crate::burxt::declared::failure::{Failure, Lowered};
use crate::burxt::declared::ty::Ty;
use crate::burxt::syntax::tree::{self, Operator};
use crate::burxt::typed::{Expr, Operation};

const MULTIPLY: Prim = Prim::Arithmetic(Arithmetic::Multiply);
/// The most fields, at any depth, of a class that is compared.
const MOST_COMPARED: usize = 10_000;

impl Body<'_> {
    pub(super) fn negation(&mut self, operand: &tree::Expr, hint: Hint, span: Span) -> Lowered<Expr> {
        let mut value = self.expr(operand, hint)?;
        let ty = value.ty.clone();
        // A negated constant stays a literal, which is what a schema can read as a bound.
        match &mut value.operation {
            Operation::Literal(Literal::Word(word, value)) if *value != word.least() => *value = -*value,
            Operation::Literal(Literal::Decimal { count, .. }) if *count != i64::MIN => *count = -*count,
            _ => {
                let zero = match ty {
                    Ty::Int => int(0, span),
                    Ty::Decimal(..) => self.decimal(0, 0, Some(&ty), span)?,
                    _ => return Err(self.bad_operand("-", &value)),
                };
                return Ok(Expr::prim(Prim::Arithmetic(Arithmetic::Subtract), [zero, value], ty, span));
            }
        }
        Ok(value)
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        [left, right]: [&tree::Expr; 2],
        hint: Hint,
        span: Span,
    ) -> Lowered<Expr> {
        let comparison = match operator {
            Operator::Logic(connective) => {
                let sides = [self.stored(left, &Ty::Bool)?, self.stored(right, &Ty::Bool)?];
                return Ok(Expr::new(Operation::Logic(connective), sides, Ty::Bool, span));
            }
            Operator::Arithmetic(op) => return self.arithmetic(op, [left, right], hint, span),
            Operator::Equal => Prim::Equal,
            Operator::NotEqual => Prim::NotEqual,
            Operator::Compare(comparison) => Prim::Compare(comparison),
        };
        let left = self.expr(left, None)?;
        let right = self.expr(right, Some(&left.ty))?;
        let is_order = matches!(operator, Operator::Compare(_));
        let ty = common_type(&left.ty, &right.ty).filter(|ty| match is_order {
            true => self.is_bounded_by(ty, "Ordered"),
            false => self.has_equality(ty, &mut { MOST_COMPARED }),
        });
        let ty = ty.ok_or_else(|| self.bad_operands(operator, &left.ty, &right.ty, span))?;
        let mut sides = [left, right].map(|side| self.key(side));
        if is_order && matches!(ty, Ty::Text | Ty::Param(_)) {
            sides = [Expr::prim(Imperative::Order, sides, Ty::Int, span), int(0, span)];
        }
        Ok(Expr::prim(comparison, sides, Ty::Bool, span))
    }

    /// Scalars, and classes and tuples that hold nothing else.
    fn has_equality(&self, ty: &Ty, parts_left: &mut usize) -> bool {
        *parts_left = parts_left.saturating_sub(1);
        match ty {
            Ty::Data(data, _) if !self.declarations.data[data.index()].is_class => false,
            Ty::Data(..) | Ty::Tuple(_) if *parts_left > 0 => self
                .declarations
                .fields_of(ty)
                .iter()
                .all(|field| with_stack(|| self.has_equality(field, parts_left))),
            _ => self.is_bounded_by(ty, "Equatable") || self.is_bounded_by(ty, "Ordered"),
        }
    }

    /// What a comparison sees of `value`: Burxt's stops at a zero byte.
    pub(super) fn key(&self, value: Expr) -> Expr {
        let (ty, span) = (value.ty.clone(), value.span);
        match &value.operation {
            Operation::Literal(Literal::Text(text)) => {
                literal(Literal::Text(text.split('\0').next().unwrap_or_default().into()), ty, span)
            }
            _ if self.declarations.holds(&ty, &|it| matches!(it, Ty::Text | Ty::Param(_))) => {
                Expr::prim(Imperative::Key, [value], ty, span)
            }
            _ => value,
        }
    }

    fn bad_operands(&self, operator: Operator, left: &Ty, right: &Ty, span: Span) -> Failure {
        let (left, right) = (self.print(left), self.print(right));
        Failure::IllTyped(BurxtProblem::BadOperands { sign: operator.sign(), left, right }, span)
    }

    fn arithmetic(
        &mut self,
        op: Arithmetic,
        [left, right]: [&tree::Expr; 2],
        hint: Hint,
        span: Span,
    ) -> Lowered<Expr> {
        let operands = |body: &mut Self, hint| Ok((body.expr(left, hint)?, body.expr(right, hint)?));
        let (left, right) = match operands(self, hint) {
            // This is how the rate in `amount * 7.25%` keeps its four places.
            Err(Failure::IllTyped(..)) if op == Arithmetic::Multiply && hint.is_some() => {
                operands(self, None)?
            }
            first_try => first_try?,
        };
        let refusal = |problem| Failure::IllTyped(problem, span);
        let common = common_type(&left.ty, &right.ty);
        let (prim, ty) = match (op, &left.ty, &right.ty, common) {
            (Arithmetic::Divide, Ty::Int, Ty::Int, _) => return Err(refusal(BurxtProblem::IntDivision)),
            (Arithmetic::Add, _, _, Some(Ty::Text)) => (Prim::Concat, Ty::Text),
            (_, _, _, Some(Ty::Int)) => (Prim::Arithmetic(op), Ty::Int),
            (Arithmetic::Add | Arithmetic::Subtract, _, _, Some(ty @ Ty::Decimal(..))) => {
                (Prim::Arithmetic(op), ty)
            }
            (Arithmetic::Multiply, ty @ Ty::Decimal(..), Ty::Int, _)
            | (Arithmetic::Multiply, Ty::Int, ty @ Ty::Decimal(..), _) => (MULTIPLY, ty.clone()),
            (Arithmetic::Multiply, &Ty::Decimal(p, left_mode), &Ty::Decimal(q, _), _) => {
                let shared = left_mode.filter(|_| left.ty == right.ty).map(|mode| (p, mode));
                product(p + q, shared, hint).map_err(|ty| refusal(self.needs_rounding(&ty)))?
            }
            (Arithmetic::Divide, ty @ Ty::Decimal(..), Ty::Int, _) => self.quotient(ty).map_err(refusal)?,
            (Arithmetic::Divide, _, _, Some(ty @ Ty::Decimal(..))) => self.quotient(&ty).map_err(refusal)?,
            _ => return Err(self.bad_operands(Operator::Arithmetic(op), &left.ty, &right.ty, span)),
        };
        Ok(Expr::prim(prim, [left, right], ty, span))
    }

    fn quotient(&self, ty: &Ty) -> Result<(Prim, Ty), BurxtProblem> {
        match ty {
            Ty::Decimal(_, Some(mode)) => Ok((Prim::RoundQuotient(*mode), ty.clone())),
            _ => Err(self.needs_rounding(ty)),
        }
    }

    fn needs_rounding(&self, ty: &Ty) -> BurxtProblem {
        BurxtProblem::NeedsRounding { ty: self.print(ty) }
    }
}

/// Of two decimals whose scales add up to `exact`. `shared` is their type, if it is one and has a
/// mode. The error is the type that the product would have to be rounded to.
fn product(exact: u8, shared: Option<(u8, Rounding)>, hint: Hint) -> Result<(Prim, Ty), Ty> {
    let (scale, mode) = match (hint, shared) {
        (Some(Ty::Decimal(scale, mode)), _) => (*scale, *mode),
        (_, Some((scale, mode))) => (scale, Some(mode)),
        _ => (exact.min(Decimal::MAX_SCALE), None),
    };
    let ty = Ty::Decimal(scale, mode);
    match mode {
        _ if scale == exact => Ok((MULTIPLY, ty)),
        Some(mode) => Ok((Prim::Round(mode), ty)),
        None => Err(ty),
    }
}

/// The type of both, in which a decimal without a mode takes the other's.
fn common_type(left: &Ty, right: &Ty) -> Option<Ty> {
    let mut orders = [(left, right), (right, left)].into_iter();
    orders.find(|(one, other)| one.can_be_stored_as(other)).map(|(_, other)| other.clone())
}
