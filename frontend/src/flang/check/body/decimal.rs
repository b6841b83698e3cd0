//! Products of decimals, whose scales add up, and rounding, the only way to lose digits.

use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::TypeProblem;
use flang_lang::ir::{Arithmetic, Decimal, ExprId, ExprKind, NumberKind, Prim, Rounding};

use super::{Body, Cause, Expected};
use crate::flang::check::range::Range;
use crate::flang::check::ty::{Ty, Var};
use crate::flang::syntax::tree::{self, Expr, Operator};

pub(super) const TIMES: Operator = Operator::Arithmetic(Arithmetic::Multiply);
const DIVIDED_BY: Operator = Operator::Arithmetic(Arithmetic::Divide);

impl<'a> Body<'_, 'a> {
    pub(super) fn has_decimal(&self, operands: &[ExprId]) -> bool {
        operands.iter().any(|operand| self.head(*operand).places().is_some())
    }

    /// The type of what is computed from `operands`. It is big if one of them is, and then they all become so.
    fn sized(&mut self, operands: &mut [ExprId], scale: u8) -> Ty {
        if !operands.iter().any(|operand| matches!(self.head(*operand), Ty::BigDecimal(_))) {
            return Ty::Decimal(scale);
        }
        operands.iter_mut().for_each(|operand| *operand = self.widen(*operand));
        Ty::BigDecimal(scale)
    }

    /// The type of a product in which one factor is a decimal.
    pub(super) fn decimal_product(&mut self, factors: &mut [ExprId; 2]) -> Ty {
        let [left, right] = factors;
        let scales = self.factor(left, Cause::Left(TIMES)).zip(self.factor(right, Cause::Right(TIMES)));
        match scales.map(|(left, right)| left + right) {
            Some(scale) if scale <= Decimal::MAX_SCALE => self.sized(factors, scale),
            Some(scale) => {
                let problem =
                    TypeProblem::TooManyPlaces { places: scale.into(), limit: Decimal::MAX_SCALE.into() };
                self.report(problem, self.node(*left).span.to(self.node(*right).span));
                Ty::Error
            }
            None => Ty::Error,
        }
    }

    /// The products and the last division in `value` become one operation, so that nothing is
    /// rounded or has to fit 64 bits on the way.
    pub(super) fn round(&mut self, value: &'a Expr, scale: u8, rounding: Rounding, span: Span) -> ExprId {
        let (op, dividend, divisor) = match operands_of(DIVIDED_BY, value) {
            Some([dividend, divisor]) => (Prim::RoundQuotient(rounding), dividend, Some(divisor)),
            None => (Prim::Round(rounding), value, None),
        };
        let mut args = Vec::new();
        let mut pending = vec![dividend];
        while let Some(next) = pending.pop() {
            match operands_of(TIMES, next) {
                Some([left, right]) => pending.extend([right, left]),
                None => args.push(self.infer(next)),
            }
        }
        args.extend(divisor.map(|divisor| self.infer(divisor)));
        for arg in &mut args {
            self.factor(arg, Cause::Rounded);
        }
        let ty = self.sized(&mut args, scale);
        self.prim(op, args, ty, span)
    }

    /// Makes `value` a decimal or an integer and gives its scale, or reports that it is neither.
    pub(super) fn factor(&mut self, value: &mut ExprId, cause: Cause) -> Option<u8> {
        if let Some(places @ 1..) = self.price_places(*value) {
            self.price(*value, &Ty::Decimal(places));
        }
        if let Ty::Numeral(var, _) = self.head(*value) {
            let is_literal = matches!(self.node(*value).kind, ExprKind::Literal(_));
            // A literal is still alone in its type, and was read last: no need to go through them all.
            let most = if is_literal { 1 } else { usize::MAX };
            let ty = match self.written_places(var).take(most).max().unwrap_or(0) {
                0 if is_literal => Ty::BigInteger,
                // As big integers, `7 делить на 2` would silently be 3.
                0 => Ty::NUMBER,
                places => Ty::Decimal(places),
            };
            self.unifier.unify(&self.ty(*value), &ty);
        }
        match self.head(*value) {
            Ty::Decimal(scale) | Ty::BigDecimal(scale) => Some(scale),
            _ => self.integer_factor(value, cause),
        }
    }

    /// Makes `value` an integer, whose scale is 0, or reports that it is none.
    pub(super) fn integer_factor(&mut self, value: &mut ExprId, cause: Cause) -> Option<u8> {
        match self.head(*value) {
            Ty::BigInteger | Ty::SignedExact | Ty::ExactNatural | Ty::Word(_) => Some(0),
            Ty::Number(_) | Ty::Var(_) => {
                let integer = Ty::Number(Range::of_kind(NumberKind::Integer));
                *value = self.coerce(*value, &Expected::new(integer, cause));
                (self.ty(*value) != Ty::Error).then_some(0)
            }
            Ty::Error => None,
            other => {
                self.report(TypeProblem::BadFactor { found: self.print(&other) }, self.node(*value).span);
                None
            }
        }
    }

    /// The places after the point in each literal whose type is `var`, the latest first.
    fn written_places(&self, var: Var) -> impl Iterator<Item = u8> {
        let shares_type = move |id: ExprId| matches!(self.head(id), Ty::Numeral(own, _) if own == var);
        let literals = self.numerals.iter().rev().filter(move |(id, _)| shares_type(*id));
        literals.map(|(_, digits)| places_in(digits))
    }
}

/// The places after the point with which a literal is written.
pub(super) fn places_in(digits: &str) -> u8 {
    let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
    let written = mantissa.split_once('.').map_or(0, |(_, places)| places.len()) as i64;
    written.saturating_sub(exponent.parse().unwrap_or(0)).clamp(0, Decimal::MAX_SCALE.into()) as u8
}

fn operands_of(wanted: Operator, expr: &Expr) -> Option<[&Expr; 2]> {
    match &expr.without_parens().kind {
        tree::ExprKind::Binary { operator, modifier: None, left, right } if *operator == wanted => {
            Some([left, right])
        }
        _ => None,
    }
}
