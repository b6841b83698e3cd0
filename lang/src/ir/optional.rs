//! Where the `ничто` of an optional field may go.
//!
//! It may be compared, matched by a case that takes it, named by `пусть`, and put into another optional
//! field, also through the branches of `если` and `разбор`. Anywhere else the read must give a value, and
//! evaluation stops there if it does not. So no other expression ever leaves its base type.

use rustc_hash::FxHashSet;

use super::{ExprId, ExprKind, Literal, Pattern, Prim, Program, Slot, with_stack};

struct Walk<'p> {
    program: &'p Program,
    nullable: FxHashSet<Slot>,
    checked: Vec<ExprId>,
}

impl Program {
    /// The fields and variables below `root` that may hold `ничто`, and are read where a value is needed.
    pub fn null_checks(&self, root: ExprId) -> Vec<ExprId> {
        let mut walk = Walk { program: self, nullable: FxHashSet::default(), checked: Vec::new() };
        if self.walk(root).any(|expr| self.is_optional_field(expr)) {
            walk.may_be_null(root, false);
        }
        walk.checked
    }

    fn is_optional_field(&self, expr: ExprId) -> bool {
        matches!(self[expr].kind, ExprKind::Field { constructor, position, .. } if self[constructor].fields[position].optional)
    }
}

impl Walk<'_> {
    fn may_be_null(&mut self, expr: ExprId, is_allowed: bool) -> bool {
        let may_be_null = with_stack(|| self.visit(expr, is_allowed));
        if may_be_null && !is_allowed {
            self.checked.push(expr);
        }
        may_be_null && is_allowed
    }

    fn visit(&mut self, expr: ExprId, is_allowed: bool) -> bool {
        let program = self.program;
        match &program[expr].kind {
            ExprKind::Local(slot) => return self.nullable.contains(slot),
            ExprKind::Refine { value } => return self.may_be_null(*value, is_allowed),
            ExprKind::Let { slot, value, body } => {
                if self.may_be_null(*value, true) {
                    self.nullable.insert(*slot);
                }
                return self.may_be_null(*body, is_allowed);
            }
            ExprKind::If { condition, then, otherwise } => {
                self.may_be_null(*condition, false);
                return self.may_be_null(*then, is_allowed) | self.may_be_null(*otherwise, is_allowed);
            }
            ExprKind::Match { scrutinee, arms } => {
                let takes_null =
                    |it: &Pattern| matches!(it, Pattern::Any(_) | Pattern::Literal(Literal::Nothing));
                let taker = arms.iter().map(|arm| &arm.pattern).find(|it| takes_null(it));
                if self.may_be_null(*scrutinee, taker.is_some())
                    && let Some(Pattern::Any(Some(slot))) = taker
                {
                    self.nullable.insert(*slot);
                }
                return arms.iter().fold(false, |any, arm| self.may_be_null(arm.body, is_allowed) | any);
            }
            kind @ (ExprKind::Construct { constructor, fields }
            | ExprKind::Update { constructor, fields, .. }) => {
                if let ExprKind::Update { record, .. } = kind {
                    self.may_be_null(*record, false);
                }
                for (position, value) in fields {
                    self.may_be_null(*value, program[*constructor].fields[*position].optional);
                }
            }
            kind => {
                let compares = matches!(kind, ExprKind::Prim { op: Prim::Equal | Prim::NotEqual, .. });
                kind.children().into_iter().for_each(|child| _ = self.may_be_null(child, compares));
            }
        }
        program.is_optional_field(expr)
    }
}
