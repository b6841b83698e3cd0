//! Literals. A number takes its type from its context; an exact number may also be a list of digits.

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::TypeProblem;
use flang_lang::ir::{BigDecimal, Decimal, ExprId, ExprKind, Literal, Prim, Type};

use super::flow::is_refined;
use super::{Body, Cause, Expected};
use crate::flang::check::range::Range;
use crate::flang::check::ty::Ty;
use crate::flang::syntax::tree::{self, Expr};

const DIGIT_BITS: usize = 22;
/// A few characters must not stand for a number that fills the memory.
const MAX_EXPONENT: u32 = 10_000;

impl<'a> Body<'_, 'a> {
    pub(super) fn literal(&mut self, written: &'a tree::Literal, span: Span) -> ExprId {
        let (literal, ty) = self.provisional(written);
        let id = self.add(ExprKind::Literal(literal), ty, span);
        if let tree::Literal::Number(digits) = written {
            self.numerals.push((id, digits));
        }
        id
    }

    /// A numeric literal is read as a binary64 until its type is known.
    pub(super) fn provisional(&mut self, written: &tree::Literal) -> (Literal, Ty) {
        match written {
            tree::Literal::Number(digits) => {
                let number = digits.parse().unwrap_or(f64::NAN);
                (Literal::Number(number), self.unifier.numeral(Range::of_literal(number)))
            }
            tree::Literal::NonFinite(number) => (Literal::Number(*number), Ty::NUMBER),
            tree::Literal::Text(text) => (Literal::Text(text.clone()), Ty::Text),
            tree::Literal::Bool(flag) => (Literal::Bool(*flag), Ty::Bool),
            tree::Literal::Nothing => (Literal::Nothing, Ty::Nothing),
        }
    }

    /// Of a numeric literal that waits for its type.
    pub(super) fn digits_of(&self, literal: ExprId) -> Option<&'a str> {
        let at = self.numerals.binary_search_by_key(&literal.index(), |(id, _)| id.index()).ok()?;
        Some(self.numerals[at].1)
    }

    pub(super) fn settle_numerals(&mut self) {
        for (id, digits) in std::mem::take(&mut self.numerals) {
            if let Some(literal) = self.numeral_as(digits, &self.head(id), self.node(id).span) {
                self.node_mut(id).kind = ExprKind::Literal(literal);
            }
        }
    }

    /// The value of `digits` in a type that must hold it without losing a digit.
    pub(super) fn numeral_as(&mut self, digits: &str, ty: &Ty, span: Span) -> Option<Literal> {
        let literal = if *ty == Ty::Error { None } else { numeral(digits, &ty.to_ir()) };
        let value = digits.to_owned();
        match ty {
            _ if literal.is_some() => {}
            Ty::Error => {}
            Ty::Word(word) if decimal(digits).is_some_and(|it| it.is_int()) => {
                let [least, greatest] = [word.least(), word.greatest()].map(|it| it.to_string());
                self.report(TypeProblem::WordOverflow { value, ty: word.to_string(), least, greatest }, span);
            }
            _ => {
                let ty = self.print(&ty.map_range(|_| Range::Any));
                self.report(TypeProblem::Unrepresentable { value, ty }, span);
            }
        }
        literal
    }

    pub(super) fn list(&mut self, items: &'a [Expr], expected: Option<&Expected<'a>>, span: Span) -> ExprId {
        let each = expected.and_then(|expected| match &expected.ty {
            Ty::List(item) => Some(expected.part(Ty::clone(item), Cause::Item)),
            Ty::Error => Some(expected.part(Ty::Error, Cause::Item)),
            _ => None,
        });
        let mut items: Vec<ExprId> = items.iter().map(|item| self.expr(item, each.as_ref())).collect();
        let item = match each {
            Some(each) if items.is_empty() && (each.ty == Ty::Error || is_refined(&each.ty)) => each.ty,
            _ => self.join(&mut items, Cause::Item),
        };
        self.add(ExprKind::List(items), Ty::list_of(item), span)
    }

    /// Reads lists as digits wherever `target` has an exact type. Any other value is left as it is.
    pub(super) fn as_exact(&mut self, value: ExprId, target: &Ty) -> ExprId {
        if !matches!(self.head(value), Ty::List(_)) {
            return value;
        }
        match (self.unifier.head(target), &self.node(value).kind) {
            (exact @ (Ty::ExactNatural | Ty::Fraction), _) => self.digits_as(value, exact),
            (Ty::List(item), ExprKind::List(items)) if item.contains(&Ty::has_digit_lists) => {
                let mut items: Vec<ExprId> = items.clone();
                items.iter_mut().for_each(|each| *each = self.as_exact(*each, &item));
                let ty = Ty::list_of(self.join(&mut items, Cause::Item));
                let node = self.node_mut(value);
                (node.kind, node.ty) = (ExprKind::List(items), ty);
                value
            }
            _ => value,
        }
    }

    fn digits_as(&mut self, list: ExprId, exact: Ty) -> ExprId {
        let digits = Ty::list_of(Ty::NUMBER);
        let shape = if exact == Ty::Fraction { Ty::list_of(digits) } else { digits };
        if !self.unifier.unify(&self.ty(list), &shape) {
            return list;
        }
        let span = self.node(list).span;
        let (canonical, problem) = if exact == Ty::Fraction {
            let parts = self.listed(list, Self::digits);
            (parts.map(|parts| fraction(&parts).map(Literal::Fraction)), TypeProblem::BadFraction)
        } else {
            let value = self.digits(list).map(|digits| natural(&digits));
            (value.map(|value| value.map(|it| Literal::Integer(it.into()))), TypeProblem::BadDigits)
        };
        match canonical {
            None => self.add(ExprKind::Prim { op: Prim::FromDigits, args: vec![list] }, exact, span),
            Some(Some(literal)) => self.add(ExprKind::Literal(literal), exact, span),
            Some(None) => {
                self.report(problem, span);
                self.failed(span)
            }
        }
    }

    fn digits(&self, list: ExprId) -> Option<Vec<f64>> {
        self.listed(list, Self::number)
    }

    /// The items of a list literal, if `read` can read them all.
    fn listed<T>(&self, list: ExprId, read: fn(&Self, ExprId) -> Option<T>) -> Option<Vec<T>> {
        let ExprKind::List(items) = &self.node(list).kind else { return None };
        items.iter().map(|&item| read(self, item)).collect()
    }
}

/// The value of `digits` in `ty`, if that holds it without losing a digit. Any type but a numeric one reads a binary64.
pub fn numeral(digits: &str, ty: &Type) -> Option<Literal> {
    let exact = || decimal(digits);
    let integer = || exact().filter(RBig::is_int).map(|value| value.into_parts().0);
    match ty {
        Type::Fraction => exact().filter(|value| *value >= RBig::ZERO).map(Literal::Fraction),
        Type::BigInteger | Type::SignedExact => integer().map(Literal::Integer),
        Type::ExactNatural => integer().filter(|value| *value >= IBig::ZERO).map(Literal::Integer),
        Type::BigDecimal(scale) => BigDecimal::exactly(&exact()?, *scale).map(Literal::BigDecimal),
        Type::Decimal(scale) => (BigDecimal::exactly(&exact()?, *scale)?.narrowed())
            .map(|Decimal { count, scale }| Literal::Decimal { count, scale }),
        Type::Word(word) => {
            i128::try_from(integer()?).ok().filter(|&it| word.admits(it)).map(|it| Literal::Word(*word, it))
        }
        _ => digits.parse().ok().filter(|number: &f64| number.is_finite()).map(Literal::Number),
    }
}

/// The exact value of a numeric literal.
fn decimal(digits: &str) -> Option<RBig> {
    let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = exponent.parse::<i32>().ok().filter(|exponent| exponent.unsigned_abs() <= MAX_EXPONENT)?;
    let power = |exponent: usize| UBig::from(10u8).pow(exponent);
    let numerator = format!("{whole}{decimals}").parse::<IBig>().ok()? * power(exponent.max(0) as usize);
    Some(RBig::from_parts(numerator, power(decimals.len() + (-exponent).max(0) as usize)))
}

/// Digits in base 2^22, least significant first, with no zero at the end.
fn natural(digits: &[f64]) -> Option<UBig> {
    let mut value = UBig::ZERO;
    for (position, &digit) in digits.iter().enumerate().rev() {
        let bits = Some(digit as u32).filter(|&bits| f64::from(bits) == digit && bits >> DIGIT_BITS == 0)?;
        let ones = (0..DIGIT_BITS).filter(|&bit| bits >> bit & 1 == 1);
        ones.for_each(|bit| value.set_bit(position * DIGIT_BITS + bit));
    }
    (digits.last() != Some(&0.0)).then_some(value)
}

/// A numerator and a denominator in lowest terms.
fn fraction(parts: &[Vec<f64>]) -> Option<RBig> {
    let [numerator, denominator] = parts else { return None };
    let (numerator, denominator) = (natural(numerator)?, natural(denominator).filter(|it| !it.is_zero())?);
    let value = RBig::from_parts(numerator.into(), denominator.clone());
    (*value.denominator() == denominator).then_some(value)
}
