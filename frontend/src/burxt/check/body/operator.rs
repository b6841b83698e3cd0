//! Operators, and the scales and rounding modes of their results.

use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::BurxtProblem;
use flang_lang::ir::{Arithmetic, DataId, Decimal, ExprKind as Ir, Literal, Prim, Rounding, with_stack};

use super::{Body, Hint, Typed};
use crate::burxt::check::failure::{Failure, Lowered};
use crate::burxt::check::ty::Ty;
use crate::burxt::syntax::tree::{Expr, Operator};

const MULTIPLY: Prim = Prim::Arithmetic(Arithmetic::Multiply);

impl<'a> Body<'_, 'a> {
    pub(super) fn negation(&mut self, operand: &'a Expr, hint: Hint, span: Span) -> Lowered<Typed> {
        let Typed { id, ty } = self.expr(operand, hint)?;
        // A negated constant stays a literal, which is what a schema can read as a bound.
        match &mut self.program.exprs[id.index()].kind {
            Ir::Literal(Literal::Word(word, value)) if *value != word.least() => *value = -*value,
            Ir::Literal(Literal::Decimal { count, .. }) if *count != i64::MIN => *count = -*count,
            _ => {
                let zero = match ty {
                    Ty::Int => self.int(0, span),
                    Ty::Decimal(..) => self.decimal(0, 0, Some(&ty), span)?,
                    _ => return Err(self.unsupported_on("-", &ty, span)),
                };
                return Ok(self.prim(Prim::Arithmetic(Arithmetic::Subtract), [zero.id, id], ty, span));
            }
        }
        Ok(Typed { id, ty })
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        [left, right]: [&'a Expr; 2],
        hint: Hint,
        span: Span,
    ) -> Lowered<Typed> {
        let comparison = match operator {
            Operator::Logic(connective) => {
                let (left, right) = (self.stored(left, &Ty::Bool)?, self.stored(right, &Ty::Bool)?);
                return Ok(self.node(Ir::Logic { connective, left, right }, Ty::Bool, span));
            }
            Operator::Arithmetic(op) => return self.arithmetic(op, [left, right], hint, span),
            Operator::Equal => Prim::Equal,
            Operator::NotEqual => Prim::NotEqual,
            Operator::Compare(comparison) => Prim::Compare(comparison),
        };
        let left = self.expr(left, None)?;
        let right = self.expr(right, Some(&left.ty))?;
        let is_supported = match (common_type(&left.ty, &right.ty), operator) {
            (Some(ty), Operator::Compare(_)) => matches!(ty, Ty::Int | Ty::Decimal(..)),
            (Some(ty), _) => self.has_equality(&ty, &mut Vec::new()),
            (None, _) if matches!(left.ty, Ty::Array(..) | Ty::Data(..)) => false,
            (None, _) => return Err(self.bad_operands(operator, &left.ty, &right.ty, span)),
        };
        if !is_supported {
            return Err(self.unsupported_on(operator.sign(), &left.ty, span));
        }
        Ok(self.prim(comparison, [left.id, right.id], Ty::Bool, span))
    }

    /// Scalars, and classes that hold nothing else.
    fn has_equality(&self, ty: &Ty, seen: &mut Vec<DataId>) -> bool {
        match ty {
            Ty::Int | Ty::Bool | Ty::Text | Ty::Decimal(..) => true,
            Ty::Data(data, _) if seen.contains(data) => true,
            Ty::Data(data, args) if args.is_empty() && self.program[*data].is_record => {
                seen.push(*data);
                let fields = &self.declarations.field_types[self.program[*data].constructors[0].index()];
                fields.iter().all(|field| with_stack(|| self.has_equality(field, seen)))
            }
            _ => false,
        }
    }

    fn bad_operands(&self, operator: Operator, left: &Ty, right: &Ty, span: Span) -> Failure {
        let (left, right) = (self.print(left), self.print(right));
        Failure::IllTyped(BurxtProblem::BadOperands { sign: operator.sign(), left, right }, span)
    }

    fn arithmetic(
        &mut self,
        op: Arithmetic,
        [left, right]: [&'a Expr; 2],
        hint: Hint,
        span: Span,
    ) -> Lowered<Typed> {
        let operands = |body: &mut Self, hint| Ok((body.expr(left, hint)?, body.expr(right, hint)?));
        let (left, right) = match self.attempt(|body| operands(body, hint)) {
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
            (_, ty @ (Ty::Param(_) | Ty::Array(..)), ..) => {
                return Err(self.unsupported_on(Operator::Arithmetic(op).sign(), ty, span));
            }
            _ => return Err(self.bad_operands(Operator::Arithmetic(op), &left.ty, &right.ty, span)),
        };
        Ok(self.prim(prim, [left.id, right.id], ty, span))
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
