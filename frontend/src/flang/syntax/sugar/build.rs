//! Makers of nodes. Each fails if the tree gets too deep.

use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::SyntaxProblem;

use super::{Lowered, fail};
use crate::flang::syntax::tree::{
    BuildKind, Case, Expr, ExprKind, Init, Literal, MAX_DEPTH, Name, Operator, Pattern, PatternKind, Type,
    TypeKind,
};

pub fn node(kind: ExprKind, span: Span) -> Lowered<Expr> {
    Expr::new(kind, span).map_or_else(|| fail(SyntaxProblem::TooDeep { limit: MAX_DEPTH }, span), Ok)
}

/// Takes the node apart, so that it must be made again with [`node`].
pub fn take(expr: &mut Expr) -> ExprKind {
    std::mem::replace(&mut expr.kind, ExprKind::Literal(Literal::Nothing))
}

pub fn at(name: &Name, span: Span) -> Name {
    Name { span, ..name.clone() }
}

pub fn variable(name: &Name, span: Span) -> Lowered<Expr> {
    node(ExprKind::Name(at(name, span)), span)
}

pub fn field(record: Expr, field: &Name) -> Lowered<Expr> {
    let span = record.span;
    node(ExprKind::Field { record: Box::new(record), field: at(field, span) }, span)
}

/// `declared` is the name in the function's own header. It keeps that span, so no variable can hide it.
pub fn call(declared: &Name, args: Vec<Expr>, span: Span) -> Lowered<Expr> {
    node(ExprKind::Call { callee: Box::new(node(ExprKind::Name(declared.clone()), span)?), args }, span)
}

pub fn record(name: &Name, inits: Vec<Init>, span: Span) -> Lowered<Expr> {
    node(ExprKind::Build { kind: BuildKind::Record, name: name.clone(), inits }, span)
}

pub fn binding(name: &Name, value: Expr, body: Expr) -> Lowered<Expr> {
    let span = body.span;
    node(ExprKind::Let { name: name.clone(), value: Box::new(value), body: Box::new(body) }, span)
}

pub fn conditional(condition: Expr, then: Expr, otherwise: Expr, span: Span) -> Lowered<Expr> {
    let [condition, then, otherwise] = [condition, then, otherwise].map(Box::new);
    node(ExprKind::If { condition, then, otherwise }, span)
}

pub fn matching(subject: &Name, cases: Vec<(PatternKind, Expr)>, span: Span) -> Lowered<Expr> {
    let cases =
        cases.into_iter().map(|(kind, body)| Case { pattern: Pattern { kind, span }, body }).collect();
    node(ExprKind::Match { scrutinee: Box::new(variable(subject, span)?), cases }, span)
}

/// `name operator digits`.
pub fn with_number(name: &Name, operator: Operator, digits: &str) -> Lowered<Expr> {
    let left = Box::new(variable(name, name.span)?);
    let right = Box::new(node(ExprKind::Literal(Literal::Number(digits.into())), name.span)?);
    node(ExprKind::Binary { operator, modifier: None, left, right }, name.span)
}

/// The declared type `name`, over its own parameters.
pub fn named_type(name: &Name, params: &[Name], span: Span) -> Type {
    let args = params.iter().map(|param| named_type(param, &[], span)).collect();
    Type { kind: TypeKind::Named { name: at(name, span), args }, span }
}
