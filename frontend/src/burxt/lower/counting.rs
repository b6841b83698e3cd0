//! A `while` loop that only counts up to a fixed bound is a loop over a range, which ends by its form.

use flang_lang::ir::{Arithmetic, Comparison, Imperative, Literal, Prim};

use super::Body;
use crate::burxt::typed::{self, Expr, Operation, Statement, StatementKind, Var};

type Place = (Var, Vec<usize>);

impl Body<'_, '_> {
    /// The counter and the bound of `while i < bound { …; i += 1; }`, if nothing else changes either.
    pub(super) fn counting<'s>(&self, statement: &'s Statement) -> Option<(Var, &'s Expr)> {
        let StatementKind::While { condition, body } = &statement.kind else { return None };
        let (Statement { kind: StatementKind::Assign { target, value }, .. }, rest) = body.split_last()?
        else {
            return None;
        };
        let Operation::Variable(counter) = target.operation else { return None };
        let is_counter = |it: &Expr| matches!(it.operation, Operation::Variable(own) if own == counter);
        let is_one = |it: &Expr| matches!(it.operation, Operation::Literal(Literal::Word(_, 1)));
        let counts = condition.is(Prim::Compare(Comparison::Less))
            && is_counter(&condition.operands[0])
            && value.is(Prim::Arithmetic(Arithmetic::Add))
            && is_counter(&value.operands[0])
            && is_one(&value.operands[1]);
        let skips =
            typed::statements(rest, |it| !it.is_loop()).any(|it| matches!(it.kind, StatementKind::Continue));
        (counts && !skips && self.is_plain(condition)).then_some(())?;

        let bound = &condition.operands[1];
        let mut read = Vec::new();
        places_in(bound, &mut read)?;
        read.iter().all(|(root, _)| *root != counter).then_some(())?;
        read.push((counter, Vec::new()));
        // Storing an item leaves a length as it is, and a bound reads no item.
        let assigned = typed::statements(rest, |_| true).filter_map(|it| match &it.kind {
            StatementKind::Assign { target, .. } => Some(target),
            _ => None,
        });
        let changed = typed::exprs(rest).flat_map(|it| it.changed_operands(self.out.functions));
        let mut written = assigned.chain(changed).filter_map(Expr::place);
        (!written.any(|it| read.iter().any(|other| overlap(&it, other)))).then_some((counter, bound))
    }
}

/// `None` unless `expr` is made of literals, places, lengths and arithmetic.
fn places_in(expr: &Expr, found: &mut Vec<Place>) -> Option<()> {
    let mut pending = vec![expr];
    while let Some(expr) = pending.pop() {
        match (expr.place(), &expr.operation) {
            (Some(place), _) => found.push(place),
            (
                _,
                Operation::Literal(_)
                | Operation::Prim(Prim::Arithmetic(_) | Prim::Imperative(Imperative::Length)),
            ) => {
                pending.extend(&expr.operands);
            }
            _ => return None,
        }
    }
    Some(())
}

fn overlap((root, path): &Place, (other_root, other_path): &Place) -> bool {
    root == other_root && path.iter().zip(other_path).all(|(one, other)| one == other)
}
