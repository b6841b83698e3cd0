//! The values of `const` declarations. Each use of one becomes its literal.

use flang_lang::diagnostic::Diagnostic;
use flang_lang::diagnostic::problem::{BurxtProblem, Unsupported};
use flang_lang::ir::{Arithmetic, INT, Literal, to_bytes, with_stack};
use rustc_hash::FxHashMap;

use super::declarations::Declarations;
use super::failure::unjudged;
use super::ty::{Ty, rescale};
use crate::burxt::syntax::tree::{Const, Expr, ExprKind, Operator};

type Constants<'a> = FxHashMap<&'a str, (Literal, Ty)>;

pub fn evaluate_all<'a>(
    constants: &[&'a Const],
    declarations: &Declarations,
    diagnostics: &mut Vec<Diagnostic>,
) -> Constants<'a> {
    let mut known = Constants::default();
    let mut open = constants.to_vec();
    // A file's constants may use those of a file that was read after it.
    loop {
        let before = open.len();
        open.retain(|constant| {
            let ty = declarations.resolve(&constant.ty, &[]);
            let value = ty.and_then(|ty| Some((evaluate(&constant.value, &ty, &known)?, ty)));
            value.map(|value| known.insert(&constant.name.text, value)).is_none()
        });
        if open.len() == before {
            break;
        }
    }
    for Const { name, .. } in open {
        let problem = BurxtProblem::NotJudged { name: name.text.clone(), reason: Unsupported::NotConstant };
        diagnostics.extend(unjudged(problem, name.span));
    }
    known
}

fn evaluate(expr: &Expr, ty: &Ty, known: &Constants) -> Option<Literal> {
    let operand = |expr: &Expr| with_stack(|| evaluate(expr, ty, known));
    let int = |value: i128| INT.admits(value).then_some(Literal::Word(INT, value));
    match (&expr.kind, ty) {
        (ExprKind::Int(value), Ty::Int) => int((*value).into()),
        (ExprKind::Bool(value), Ty::Bool) => Some(Literal::Bool(*value)),
        (ExprKind::Text(text), Ty::Text) => Some(Literal::Text(to_bytes(text).into())),
        (ExprKind::Decimal { count, scale: written }, &Ty::Decimal(scale, _)) => {
            Some(Literal::Decimal { count: rescale(*count, *written, scale)?, scale })
        }
        (ExprKind::Name(name), _) => {
            known.get(&**name).filter(|(_, own)| own.can_be_stored_as(ty)).map(|(value, _)| value.clone())
        }
        (ExprKind::Not(inner), Ty::Bool) => Some(Literal::Bool(operand(inner)? == Literal::Bool(false))),
        (ExprKind::Negate(inner), _) => match operand(inner)? {
            Literal::Word(_, value) => int(-value),
            Literal::Decimal { count, scale } => {
                Some(Literal::Decimal { count: count.checked_neg()?, scale })
            }
            _ => None,
        },
        (ExprKind::Binary(Operator::Arithmetic(op), left, right), _) => {
            match (op, operand(left)?, operand(right)?) {
                (Arithmetic::Add, Literal::Word(_, a), Literal::Word(_, b)) => int(a + b),
                (Arithmetic::Subtract, Literal::Word(_, a), Literal::Word(_, b)) => int(a - b),
                (Arithmetic::Multiply, Literal::Word(_, a), Literal::Word(_, b)) => int(a * b),
                _ => None,
            }
        }
        _ => None,
    }
}
