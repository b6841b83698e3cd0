//! The code that a declaration can lead to.

use rustc_hash::FxHashSet;

use crate::core::{ExprId, ExprKind, FunctionId, Owner, Program};

/// Every expression of `owner`, contracts first, and then of the bodies that it leads to.
pub fn reachable(program: &Program, owner: Owner) -> Vec<ExprId> {
    let requires = program.scope(owner).requires.iter().map(|clause| clause.condition);
    let claims = program.claims_of(owner).into_iter().map(|claim| program.claim(claim).condition);
    let body = match owner {
        Owner::Function(function) => Some(program[function].body),
        Owner::Statement(_) => None,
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
