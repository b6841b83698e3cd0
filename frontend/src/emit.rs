//! Parts of the ir that every language makes in the same way.

use flang_lang::diagnostic::Span;
use flang_lang::ir::{
    ConstructorId, DataType, Expr, ExprId, ExprKind, Function, Name, Program, Scope, Slot, Type, with_stack,
};

pub fn expr(program: &mut Program, kind: ExprKind, ty: Type, span: Span) -> ExprId {
    program.exprs.push(Expr { kind, ty, span });
    ExprId(program.exprs.len() as u32 - 1)
}

/// One that is not marked total, and has no postcondition, measure or example.
pub fn function(name: Name, scope: Scope, result: Slot, returns: Type, body: ExprId, span: Span) -> Function {
    let ensures = Vec::new();
    let examples = Vec::new();
    Function {
        name,
        total: false,
        opaque: false,
        scope,
        returns,
        body,
        result,
        ensures,
        measure: None,
        examples,
        span,
    }
}

/// Its variances and invariants are found later.
pub fn data(name: Name, is_record: bool, constructors: Vec<ConstructorId>) -> DataType {
    DataType {
        name,
        is_record,
        is_wildcard: false,
        constructors,
        variances: Vec::new(),
        invariants: Vec::new(),
    }
}

/// A copy of the tree at `root`, since no expression has two parents. `slot` renumbers its variables.
pub fn copy(program: &mut Program, root: ExprId, slot: fn(Slot) -> Slot) -> ExprId {
    let Expr { mut kind, ty, span } = program[root].clone();
    kind.slots_mut().into_iter().for_each(|it| *it = slot(*it));
    kind.children_mut().into_iter().for_each(|child| *child = with_stack(|| copy(program, *child, slot)));
    expr(program, kind, ty, span)
}
