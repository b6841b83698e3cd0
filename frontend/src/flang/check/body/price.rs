//! A literal times an integer, such as `0.25 умножить на штук`.
//!
//! By itself that is a product in the integer's own type. Where only a decimal will do, it is read again,
//! with the literal as the decimal. That reaches through a variable at its first use, or at
//! all of them if the function gives a decimal and can be read in no other way.

use flang_lang::ir::{Arithmetic, ExprId, ExprKind, Literal, Prim, with_stack};

use super::decimal::{TIMES, places_in};
use super::{Body, Cause, Expected};
use crate::flang::check::ty::Ty;
use crate::flang::syntax::tree;

#[derive(Clone, Copy, Default)]
struct Reading {
    /// The most that a literal with a fraction is written with.
    places: u8,
    has_product: bool,
}

/// The parts whose value is that of the whole.
pub(super) fn branches(kind: &mut ExprKind) -> Option<Vec<&mut ExprId>> {
    match kind {
        ExprKind::Let { body, .. } => Some(vec![body]),
        ExprKind::If { then, otherwise, .. } => Some(vec![then, otherwise]),
        ExprKind::Match { arms, .. } => Some(arms.iter_mut().map(|arm| &mut arm.body).collect()),
        _ => None,
    }
}

/// The parts that have the type of the whole.
fn terms(mut kind: ExprKind) -> Option<Vec<ExprId>> {
    match kind {
        ExprKind::Prim { op: Prim::Arithmetic(Arithmetic::Add | Arithmetic::Subtract), args } => Some(args),
        _ => Some(branches(&mut kind)?.into_iter().map(|branch| *branch).collect()),
    }
}

impl<'a> Body<'_, 'a> {
    /// The body of a function that `returns` this type.
    pub fn function_body(&mut self, root: &'a tree::Expr, returns: &Ty, cause: Cause<'a>) -> ExprId {
        let reported = self.checker.diagnostics.len();
        let mentioned = self.checker.mentions.len();
        let check = |body: &mut Self| body.check(root, &Expected::new(returns.clone(), cause));
        let is_final = |body: &Self| returns.places().is_none() || body.checker.diagnostics.len() == reported;
        if let Some(root) = self.attempt(|body| Some(check(body)).filter(|_| is_final(body))) {
            return root;
        }
        let errors = self.checker.diagnostics.split_off(reported);
        self.checker.mentions.truncate(mentioned);
        self.price_of_variables = Some(returns.clone());
        let root = check(self);
        self.price_of_variables = None;
        if !is_final(self) {
            self.checker.diagnostics.splice(reported.., errors);
        }
        root
    }

    /// The value after `пусть`, on the second reading of a [body](Self::function_body).
    pub(super) fn price_variable(&mut self, value: ExprId) {
        if let Some(ty) = self.price_of_variables.clone()
            && self.price_places(value).is_some_and(|places| places > 0)
        {
            self.price(value, &ty);
        }
    }

    /// If `value` is no decimal but can be [read as one](Self::price), the places that it is written with.
    pub(super) fn price_places(&self, value: ExprId) -> Option<u8> {
        let ty = self.head(value);
        let reading = (ty.is_numeric() && ty.places().is_none()).then(|| self.reading(value))??;
        reading.has_product.then_some(reading.places)
    }

    fn reading(&self, value: ExprId) -> Option<Reading> {
        with_stack(|| match &self.node(value).kind {
            ExprKind::Literal(Literal::Number(number)) => {
                let places = places_in(self.digits_of(value)?);
                Some(Reading { places: if number.fract() == 0.0 { 0 } else { places }, has_product: false })
            }
            ExprKind::Prim { op: Prim::Arithmetic(Arithmetic::Multiply), args } => {
                let places = args.iter().filter_map(|arg| self.places_of_factor(*arg)).max()?;
                Some(Reading { places, has_product: true })
            }
            ExprKind::Local(slot) => self.reading(self.variables.value_if_read_once(*slot)?),
            kind => terms(kind.clone())?.into_iter().try_fold(Reading::default(), |all, term| {
                let Reading { places, has_product } = self.reading(term)?;
                Some(Reading { places: places.max(all.places), has_product: has_product || all.has_product })
            }),
        })
    }

    /// A variable that only names a literal is an ordinary factor.
    fn places_of_factor(&self, factor: ExprId) -> Option<u8> {
        let is_variable = matches!(self.node(factor).kind, ExprKind::Local(_));
        self.reading(factor).filter(|it| it.has_product || !is_variable).map(|it| it.places)
    }

    /// Gives the decimal type `ty` to `value`, and to one literal in each of its products.
    pub(super) fn price(&mut self, value: ExprId, ty: &Ty) {
        // The other literals, and the rules that wait for this type, are left with numbers.
        if let own @ Ty::Numeral(..) = self.head(value) {
            self.unifier.unify(&own, &Ty::NUMBER);
        }
        let mut kind = self.node(value).kind.clone();
        with_stack(|| match &mut kind {
            ExprKind::Prim { op: Prim::Arithmetic(Arithmetic::Multiply), args } => {
                let [left, right] = [0, 1].map(|at| self.places_of_factor(args[at]));
                let (decimal, integer, cause) =
                    if left >= right { (0, 1, Cause::Right(TIMES)) } else { (1, 0, Cause::Left(TIMES)) };
                self.price(args[decimal], ty);
                self.integer_factor(&mut args[integer], cause);
            }
            ExprKind::Local(slot) => {
                self.variables.value_if_read_once(*slot).into_iter().for_each(|it| self.price(it, ty));
                self.variables.retype(*slot, ty);
            }
            kind => terms(kind.clone()).into_iter().flatten().for_each(|term| self.price(term, ty)),
        });
        let node = self.node_mut(value);
        node.kind = kind;
        node.ty = ty.clone();
    }
}
