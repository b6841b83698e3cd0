//! The code that a declaration can lead to.

use flang_lang::ir::{DeclarationId, ExprId, ExprKind, FunctionId, Program};
use rustc_hash::FxHashSet;

/// Every expression of `declaration`, contracts first, and then of the bodies that it leads to.
pub fn reachable(program: &Program, declaration: DeclarationId) -> Vec<ExprId> {
    let requires = program.scope(declaration).requires.iter().map(|clause| clause.condition);
    let claims = program.claims_of(declaration).into_iter().map(|claim| program.claim(claim).condition);
    let body = match declaration {
        DeclarationId::Function(function) => Some(program[function].body),
        DeclarationId::Proposition(_) => None,
    };
    reachable_from(program, requires.chain(claims).chain(body).collect())
}

/// The expressions below `roots` and in the bodies of the functions that they mention, nearest first.
pub fn reachable_from(program: &Program, mut roots: Vec<ExprId>) -> Vec<ExprId> {
    let mut seen: FxHashSet<ExprId> = roots.iter().copied().collect();
    let (mut found, mut next) = (Vec::new(), 0);
    while let Some(root) = roots.get(next) {
        for expr in program.walk(*root) {
            found.push(expr);
            let body = mentioned(&program[expr].kind).map(|function| program[function].body);
            roots.extend(body.filter(|body| seen.insert(*body)));
        }
        next += 1;
    }
    found
}

pub fn mentioned(expr: &ExprKind) -> Option<FunctionId> {
    match expr {
        ExprKind::Call { function, .. } | ExprKind::FunctionValue { function, .. } => Some(*function),
        _ => None,
    }
}
