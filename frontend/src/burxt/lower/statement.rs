//! Statements other than loops, and writes to variables.

use flang_lang::diagnostic::Span;
use flang_lang::ir::{self, Arm, ExprId, ExprKind, Imperative, Type, with_stack};

use super::flow::arm;
use super::{Body, made_up};
use crate::burxt::declared::Ty;
use crate::burxt::typed::{Block, Expr, Pattern, Statement, StatementKind, Var};

impl Body<'_, '_> {
    pub(super) fn block(&mut self, block: &[Statement]) {
        block.iter().for_each(|statement| with_stack(|| self.statement(statement)));
    }

    fn statement(&mut self, statement: &Statement) {
        let span = statement.span;
        match &statement.kind {
            StatementKind::Let(variable, value) => {
                let value = self.value(value);
                self.declare(*variable, value);
            }
            StatementKind::Assign { target, value } if target.is(Imperative::Item) => {
                self.store(target, value)
            }
            StatementKind::Assign { target, value } => {
                let value = self.value(value);
                self.assign(target, value);
            }
            StatementKind::Evaluate(value) => {
                let value = self.value(value);
                self.bind("_", value);
            }
            StatementKind::Return(value) => {
                let value = self.value(value);
                self.give(value);
            }
            StatementKind::If { condition, then, otherwise } => {
                let condition = self.value(condition);
                self.branch(condition, span, |body, holds| body.block(if holds { then } else { otherwise }));
            }
            StatementKind::Match { scrutinee, arms } => self.matching(scrutinee, arms, span),
            StatementKind::While { .. } | StatementKind::For { .. } => self.repeat(statement),
            StatementKind::Break => self.end_round(false, span),
            StatementKind::Continue => self.end_round(true, span),
        }
    }

    fn matching(&mut self, scrutinee: &Expr, written: &[(Pattern, Block)], span: Span) {
        let scrutinee = self.value(scrutinee);
        let ty = self.type_of(scrutinee);
        let mut arms = Vec::new();
        for (pattern, _) in written {
            let body = self.hole(span);
            arms.push(match pattern {
                Pattern::Any => Arm { pattern: ir::Pattern::Any(None), body },
                Pattern::Literal(literal) => Arm { pattern: ir::Pattern::Literal(literal.clone()), body },
                Pattern::Variant(constructor, variables) => {
                    let slot = |(at, it): (usize, &Var)| {
                        self.slot(&self.name_of(*it), self.field_type(*constructor, at, &ty))
                    };
                    arm(*constructor, variables.iter().enumerate().map(slot).collect(), body)
                }
            });
        }
        let mut fork = self.fork(ExprKind::Match { scrutinee, arms: arms.clone() }, span);
        for (arm, (pattern, block)) in arms.iter().zip(written) {
            self.path(&mut fork, arm.body, |body| {
                if let (ir::Pattern::Variant { binds, .. }, Pattern::Variant(_, variables)) =
                    (&arm.pattern, pattern)
                {
                    variables
                        .iter()
                        .zip(binds)
                        .for_each(|(it, (_, slot))| body.frame.slots[it.0] = Some(*slot));
                }
                body.block(block)
            });
        }
        self.join(fork);
    }

    pub(super) fn is_cell(&self, variable: Var) -> bool {
        !self.frame.is_clause && self.frame.function.is_some_and(|(_, it)| it.variables[variable.0].is_cell)
    }

    pub(super) fn new_cell(&mut self, value: ExprId) -> ExprId {
        let span = made_up(self.out.program[value].span);
        let ty = Type::list_of(self.type_of(value));
        let alone = self.node(ExprKind::List(vec![value]), ty.clone(), span);
        self.prim(Imperative::NewArray, [alone], ty, span)
    }

    pub(super) fn declare(&mut self, variable: Var, value: ExprId) {
        let value = if self.is_cell(variable) { self.new_cell(value) } else { value };
        self.rebind(variable, value);
    }

    pub(super) fn rebind(&mut self, variable: Var, value: ExprId) {
        self.frame.slots[variable.0] = Some(self.bind(&self.name_of(variable), value));
    }

    /// What is not a place is a temporary copy, and a write to that is lost.
    pub(super) fn assign(&mut self, target: &Expr, mut value: ExprId) {
        let span = made_up(target.span);
        let Some((root, path)) = target.place() else {
            self.bind("_", value);
            return;
        };
        if !path.is_empty() || self.is_cell(root) {
            let slot = self.bind("_", value);
            value = self.local(slot, span);
        }
        for (depth, position) in path.iter().enumerate().rev() {
            let whole = self.variable(root, span);
            let record =
                path[..depth].iter().fold(whole, |record, position| self.field(record, *position, span));
            let ty = self.type_of(record);
            let constructor = self.constructor(&ty, 0);
            value = self.node(
                ExprKind::Update { record, constructor, fields: vec![(*position, value)] },
                ty,
                span,
            );
        }
        if self.is_cell(root) {
            let cell = self.local(self.slot_of(root), span);
            let write = self.prim(Imperative::Put, [cell, value], Type::Bool, span);
            self.bind("_", write);
        } else {
            self.rebind(root, value);
        }
    }

    /// The value comes first, then the index, and the array is read last.
    fn store(&mut self, target: &Expr, value: &Expr) {
        let place = &target.operands[0];
        let [item, index] = [value, &target.operands[1]].map(|it| self.bound_value(it));
        let mut array = self.value(place);
        let ty = self.type_of(array);
        // No copy shares the items of a fixed array.
        if matches!(place.ty, Ty::Array(_, Some(_))) {
            array = self.prim(Imperative::NewArray, [array], ty.clone(), made_up(place.span));
        }
        let [index, item] = [index, item].map(|slot| self.local(slot, target.span));
        let stored = self.prim(Imperative::Store, [array, index, item], ty, target.span);
        self.assign(place, stored);
    }

    /// Returns `value` from the function.
    pub(super) fn give(&mut self, value: ExprId) {
        if self.within.is_some() {
            return self.end_loop_with(value);
        }
        let Some((id, _)) = self.frame.function else { unreachable!("only a function returns") };
        let returned = self.out.returned(id);
        if returned.is_empty() {
            return self.leave(value);
        }
        let span = made_up(self.out.program[value].span);
        let result = self.bind("_", value);
        let mut values = vec![self.local(result, span)];
        for param in returned {
            let value = self.variable(param, span);
            values.push(self.blurred(value, self.out.summaries[id.index()].staleness[param.0]));
        }
        let ty = self.result_type(id);
        let outcome = self.construct(self.constructor(&ty, 0), values, ty, span);
        self.leave(outcome);
    }
}
