//! Expressions that only spell out a value, and so need no machine.

use super::apply_prim;
use super::bytecode::Constant;
use crate::ir::{ExprId, ExprKind, Program, Value, with_stack};

pub(super) fn only_builds(kind: &ExprKind) -> bool {
    use ExprKind::{Construct, FunctionValue, List, Literal};
    matches!(kind, Literal(_) | List(_) | Construct { .. } | FunctionValue { .. })
}

pub(super) fn is_written_out(program: &Program, root: ExprId) -> bool {
    program.walk(root).all(|expr| only_builds(&program[expr].kind))
}

/// # Panics
/// If `expr` does more than spell out a value.
pub fn constant(program: &Program, expr: ExprId) -> Value {
    try_constant(program, expr).expect("a written value is closed and cannot fail")
}

/// The value of an expression made only of literals, constructors, function values and built-in
/// operations, unless one of those fails.
fn try_constant(program: &Program, expr: ExprId) -> Option<Value> {
    let value = |expr: &ExprId| with_stack(|| try_constant(program, *expr));
    let values = |exprs: &[ExprId]| exprs.iter().map(value).collect::<Option<Vec<_>>>();
    Some(match &program[expr].kind {
        ExprKind::Literal(literal) => Value::from(literal),
        ExprKind::List(items) => Value::list(values(items)?),
        ExprKind::Construct { constructor, fields: given } => {
            let mut fields = vec![Value::Absent; program[*constructor].fields.len()];
            for (position, field) in given {
                fields[*position] = value(field)?;
            }
            Value::data(*constructor, fields)
        }
        ExprKind::FunctionValue { function, captures, .. } => {
            let captures = captures.iter().map(|(position, capture)| Some((*position, value(capture)?)));
            Value::closure(*function, captures.collect::<Option<_>>()?)
        }
        ExprKind::Prim { op, args } => {
            let typed = if op.rounds() { expr } else { *args.first()? };
            apply_prim(*op, std::slice::from_ref(&program[typed].ty), &values(args)?)?
        }
        ExprKind::Refine { value: inner } => value(inner)?,
        _ => return None,
    })
}

impl Constant<'_> {
    pub(super) fn value(self, program: &Program) -> Value {
        match self {
            Constant::Written(expr) => constant(program, expr),
            Constant::Literal(literal) => Value::from(literal),
            Constant::Bool(flag) => Value::Bool(flag),
            Constant::EmptyList => Value::list([]),
            Constant::Absent => Value::Absent,
        }
    }
}
