//! The parts of expressions and types, as far as lowering must know them.

use std::iter::once;

use crate::flang::syntax::tree::{Expr, ExprKind, Name, PatternKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// Its value is that of the whole.
    Result,
    Callee,
    Operand,
}

pub struct Part<'e> {
    pub expr: &'e mut Expr,
    /// The variables that the whole binds for it.
    pub binds: Vec<&'e Name>,
    pub place: Place,
}

pub fn parts(kind: &mut ExprKind) -> Vec<Part<'_>> {
    let part = |expr, binds, place| Part { expr, binds, place };
    let operand = |expr| part(expr, Vec::new(), Place::Operand);
    let result = |expr, binds| part(expr, binds, Place::Result);
    match kind {
        ExprKind::Literal(_) | ExprKind::Name(_) => Vec::new(),
        ExprKind::Parens(inner) => vec![result(inner, Vec::new())],
        ExprKind::Let { name, value, body } => vec![operand(value), result(body, vec![name])],
        ExprKind::Assert { condition, body, .. } => vec![operand(condition), result(body, Vec::new())],
        ExprKind::If { condition, then, otherwise } => {
            vec![operand(condition), result(then, Vec::new()), result(otherwise, Vec::new())]
        }
        ExprKind::Match { scrutinee, cases } => {
            let cases = cases.iter_mut().map(|case| result(&mut case.body, bound_by(&case.pattern.kind)));
            once(operand(scrutinee)).chain(cases).collect()
        }
        ExprKind::Each { list, item, body, .. } | ExprKind::AnyItem { list, item, body } => {
            vec![operand(list), part(body, vec![item], Place::Operand)]
        }
        ExprKind::Fold { list, start, accumulator, item, body } => {
            vec![operand(list), operand(start), part(body, vec![accumulator, item], Place::Operand)]
        }
        ExprKind::Exists { name, witness, body } => {
            let body = part(body, vec![name], Place::Operand);
            witness.as_deref_mut().map(operand).into_iter().chain([body]).collect()
        }
        ExprKind::Call { callee, args } => {
            once(part(callee, Vec::new(), Place::Callee)).chain(args.iter_mut().map(operand)).collect()
        }
        ExprKind::List(items) | ExprKind::Builtin { args: items, .. } => {
            items.iter_mut().map(operand).collect()
        }
        ExprKind::Build { inits, .. } => inits.iter_mut().map(|init| operand(&mut init.value)).collect(),
        ExprKind::Update { record, inits } => {
            once(operand(record)).chain(inits.iter_mut().map(|init| operand(&mut init.value))).collect()
        }
        ExprKind::Round { value: only, .. }
        | ExprKind::InMonad { body: only, .. }
        | ExprKind::Field { record: only, .. }
        | ExprKind::Is { value: only, .. } => vec![operand(only)],
        ExprKind::Binary { left, right, .. } => vec![operand(left), operand(right)],
    }
}

fn bound_by(pattern: &PatternKind) -> Vec<&Name> {
    match pattern {
        PatternKind::Empty | PatternKind::Literal(_) => Vec::new(),
        PatternKind::Cons { head, tail } => vec![head, tail],
        PatternKind::Variant { binds, .. } => binds.iter().map(|(_, variable)| variable).collect(),
        PatternKind::Any(name) => name.iter().collect(),
    }
}

/// The expressions in which the branches of `root` end.
pub fn results(root: &Expr) -> Vec<&Expr> {
    let mut pending = vec![root];
    let mut found = Vec::new();
    while let Some(expr) = pending.pop() {
        match &expr.kind {
            ExprKind::Parens(body) | ExprKind::Let { body, .. } | ExprKind::Assert { body, .. } => {
                pending.push(body)
            }
            ExprKind::If { then, otherwise, .. } => pending.extend([&**then, otherwise]),
            ExprKind::Match { cases, .. } => pending.extend(cases.iter().map(|case| &case.body)),
            _ => found.push(expr),
        }
    }
    found
}
