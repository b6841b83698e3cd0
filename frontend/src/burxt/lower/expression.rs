//! Expressions. What one does to variables is written into the flow, and what is left is its value.

use flang_lang::diagnostic::Span;
use flang_lang::ir::{
    Arithmetic, Bitwise, Comparison, Connective, ExprId, ExprKind, INT, Imperative, Literal, Prim, Shift,
    Slot, Type, with_stack,
};

use super::flow::arm;
use super::{Body, made_up};
use crate::burxt::typed::{Expr, Operation, Staleness, Var};

const INT_TYPE: Type = Type::Word(INT);

impl Body<'_, '_> {
    pub(super) fn value(&mut self, expr: &Expr) -> ExprId {
        let value = self.exact_value(expr);
        self.blurred(value, expr.staleness.get())
    }

    pub(super) fn bound_value(&mut self, expr: &Expr) -> Slot {
        let value = self.value(expr);
        self.bind("_", value)
    }

    /// `value`, of which the logic is told only what `staleness` leaves.
    pub(super) fn blurred(&mut self, value: ExprId, staleness: Staleness) -> ExprId {
        let op = match staleness {
            Staleness::Nothing => return value,
            Staleness::Items => Imperative::Shared,
            Staleness::Everything => Imperative::Unknown,
        };
        let span = self.out.program[value].span;
        let slot = self.bind("_", value);
        let value = self.local(slot, span);
        self.ticked(op, value)
    }

    pub(super) fn ticked(&mut self, op: Imperative, value: ExprId) -> ExprId {
        let span = self.out.program[value].span;
        let tick = self.next_tick(span);
        self.prim(op, [tick, value], self.type_of(value), span)
    }

    pub(super) fn next_tick(&mut self, span: Span) -> ExprId {
        let span = made_up(span);
        let tick = self.slot_of(self.tick);
        let sum = [
            self.local(tick, span),
            self.node(ExprKind::Literal(Literal::Integer(1.into())), Type::BigInteger, span),
        ];
        let next = self.prim(Prim::Arithmetic(Arithmetic::Add), sum, Type::BigInteger, span);
        self.rebind(self.tick, next);
        self.local(tick, span)
    }

    pub(super) fn variable(&mut self, variable: Var, span: Span) -> ExprId {
        if let Some((outcome, returned)) = self.frame.outcome.clone().filter(|(_, it)| !it.is_empty()) {
            let is_result = self.frame.function.is_some_and(|(_, it)| it.arity == variable.0);
            if let Some(position) = if is_result {
                Some(0)
            } else {
                returned.iter().position(|it| *it == variable).map(|at| at + 1)
            } {
                let outcome = self.local(outcome, span);
                return self.field(outcome, position, span);
            }
        }
        let value = self.local(self.slot_of(variable), span);
        if self.is_cell(variable) { self.content(value) } else { value }
    }

    /// What is in `cell` at this point.
    pub(super) fn content(&mut self, cell: ExprId) -> ExprId {
        let span = self.out.program[cell].span;
        let ty = self.type_of(cell).parts().next().cloned().expect("a cell is a list");
        let read = self.prim(Imperative::Get, [cell], ty, span);
        let read = self.ticked(Imperative::Unknown, read);
        let slot = self.bind("_", read);
        self.local(slot, span)
    }

    /// The variables that `exprs` themselves change, the tick among them.
    pub(super) fn changed_by<'e>(&self, exprs: impl Iterator<Item = &'e Expr>) -> Vec<Var> {
        let mut changed = Vec::new();
        for expr in exprs {
            let roots =
                expr.changed_operands(self.out.functions).filter_map(Expr::place).map(|(root, _)| root);
            changed.extend(roots.filter(|root| !self.is_cell(*root)));
            let ticks = match expr.operation {
                Operation::Variable(variable) => self.is_cell(variable),
                Operation::Call(callee, _) => self.out.stubs.contains_key(&callee),
                Operation::Borrow | Operation::Dispatch { .. } | Operation::External { .. } => true,
                _ => expr.is(Imperative::NewHandle) || expr.is(Imperative::ReadHandle),
            };
            changed.extend((ticks || expr.staleness.get() > Staleness::Nothing).then_some(self.tick));
        }
        changed
    }

    /// Whether it changes no variable, and has no `?`.
    pub(super) fn is_plain(&self, expr: &Expr) -> bool {
        self.changed_by(expr.walk()).is_empty()
            && !expr.walk().any(|it| matches!(it.operation, Operation::Try { .. }))
    }

    /// In order, even where a later one writes statements.
    pub(super) fn values<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<ExprId> {
        let values: Vec<_> = exprs.into_iter().map(|expr| (self.value(expr), self.here())).collect();
        let mut values: Vec<_> =
            values.into_iter().rev().map(|(value, at)| self.evaluated_at(at, value)).collect();
        values.reverse();
        values
    }

    /// The value as the evaluator has it, however stale.
    pub(super) fn exact_value(&mut self, expr: &Expr) -> ExprId {
        with_stack(|| self.operation(expr))
    }

    fn operation(&mut self, expr: &Expr) -> ExprId {
        let Expr { operands, span, .. } = expr;
        let span = *span;
        let ty = self.ty(&expr.ty);
        match &expr.operation {
            Operation::Literal(literal) => self.node(ExprKind::Literal(literal.clone()), ty, span),
            Operation::Variable(variable) => self.variable(*variable, span),
            Operation::Field(position) => {
                let record = self.value(&operands[0]);
                self.field(record, *position, span)
            }
            Operation::Prim(op @ Prim::Imperative(Imperative::NewHandle | Imperative::ReadHandle)) => {
                let operand = self.bound_value(&operands[0]);
                let operand = self.local(operand, span);
                let value = self.prim(*op, [operand], ty, span);
                self.ticked(Imperative::Unknown, value)
            }
            Operation::Prim(op) => {
                let args = self.values(operands);
                self.prim(*op, args, ty, span)
            }
            Operation::Logic(connective) => self.logic(*connective, operands, span),
            Operation::Choice => {
                let values = self.values(operands);
                self.choice([values[0], values[1], values[2]], span)
            }
            Operation::FloorQuotient => self.on_integers(operands, span, Self::floor_quotient),
            Operation::Remainder => self.on_integers(operands, span, Self::remainder),
            Operation::ShiftInZeros => self.on_integers(operands, span, Self::shift_in_zeros),
            Operation::Construct(constructor) => {
                let values = self.values(operands);
                self.construct(constructor.unwrap_or_else(|| self.constructor(&ty, 0)), values, ty, span)
            }
            Operation::Array => {
                let items = self.values(operands);
                let list = self.node(ExprKind::List(items), ty.clone(), span);
                self.prim(Imperative::NewArray, [list], ty, span)
            }
            Operation::Push => self.resize(Imperative::Push, operands, span),
            Operation::Truncate => self.resize(Imperative::Truncate, operands, span),
            &Operation::Try { success, failure, returned } => {
                self.attempted(&operands[0], [success, failure, returned], span)
            }
            Operation::Old => match self.frame.olds.get(&std::ptr::from_ref(expr)) {
                Some(slot) => self.local(*slot, span),
                // In the ir, a postcondition has the parameters as they came.
                None => {
                    let outcome = self.frame.outcome.take();
                    let value = self.value(&operands[0]);
                    self.frame.outcome = outcome;
                    value
                }
            },
            Operation::Borrow => self.borrow(&operands[0], ty),
            Operation::Call(callee, type_args) => self.call(*callee, type_args, operands, span),
            Operation::Dispatch { methods, is_mutating } => {
                self.dispatch(methods, *is_mutating, operands, ty, span)
            }
            Operation::External { name, ranges } => self.external(name, ranges, operands, ty, span),
        }
    }

    fn logic(&mut self, connective: Connective, operands: &[Expr], span: Span) -> ExprId {
        let left = self.value(&operands[0]);
        if self.is_plain(&operands[1]) {
            let right = self.enclosed_value(Type::Bool, operands[1].span, |body| body.value(&operands[1]));
            return self.node(ExprKind::Logic { connective, left, right }, Type::Bool, span);
        }
        // It becomes an `if` that sets a variable of its own.
        let outcome = Var(self.frame.slots.len());
        self.frame.slots.push(None);
        self.rebind(outcome, left);
        let left = self.local(self.slot_of(outcome), made_up(span));
        self.branch(left, made_up(span), |body, holds| {
            if holds == (connective == Connective::And) {
                let right = body.value(&operands[1]);
                body.rebind(outcome, right);
            }
        });
        let value = self.local(self.slot_of(outcome), made_up(span));
        self.frame.slots.pop();
        value
    }

    fn resize(&mut self, op: Imperative, operands: &[Expr], span: Span) -> ExprId {
        let argument = self.bound_value(&operands[1]);
        let args = [self.value(&operands[0]), self.local(argument, span)];
        let resized = self.prim(op, args, self.type_of(args[0]), span);
        let resized = self.bind("_", resized);
        let [stored, measured] = [(); 2].map(|()| self.local(resized, made_up(span)));
        self.assign(&operands[0], stored);
        self.prim(Imperative::Length, [measured], INT_TYPE, made_up(span))
    }

    fn attempted(
        &mut self,
        operand: &Expr,
        [success, failure, returned]: [flang_lang::ir::ConstructorId; 3],
        span: Span,
    ) -> ExprId {
        let scrutinee = self.value(operand);
        let ty = self.type_of(scrutinee);
        let [value, reasons] = [success, failure].map(|variant| -> Vec<_> {
            (0..self.out.program[variant].fields.len())
                .map(|at| self.slot("_", self.field_type(variant, at, &ty)))
                .collect()
        });
        let span = made_up(span);
        let [goes_on, fails] = [(); 2].map(|()| self.hole(span));
        let arms = vec![arm(success, value.clone(), goes_on), arm(failure, reasons.clone(), fails)];
        let mut fork = self.fork(ExprKind::Match { scrutinee, arms }, span);
        self.path(&mut fork, fails, |body| {
            let Some((_, function)) = body.frame.function else { unreachable!("only a function returns") };
            let ty = body.ty(&function.variables[function.arity].ty);
            let reasons = reasons.iter().map(|it| body.local(*it, span)).collect();
            let failed = body.construct(returned, reasons, ty, span);
            body.give(failed);
        });
        self.path(&mut fork, goes_on, |_| {});
        self.join(fork);
        self.local(value[0], span)
    }

    /// `write` gets the slots of the two operands, and the second's value if it is a literal.
    fn on_integers(
        &mut self,
        operands: &[Expr],
        span: Span,
        write: fn(&mut Self, [Slot; 2], Option<i128>, Span) -> ExprId,
    ) -> ExprId {
        let values = self.values(operands);
        let known = if let Operation::Literal(Literal::Word(_, value)) = operands[1].operation {
            Some(value)
        } else {
            None
        };
        self.enclosed_value(INT_TYPE, span, |body| {
            let slots = [0, 1].map(|at| body.bind("_", values[at]));
            write(body, slots, known, span)
        })
    }

    fn on_slots(&mut self, op: Prim, slots: [Slot; 2], span: Span) -> ExprId {
        let args = slots.map(|slot| self.local(slot, span));
        self.prim(op, args, INT_TYPE, span)
    }

    pub(super) fn compared(&mut self, slot: Slot, comparison: Comparison, limit: i64, span: Span) -> ExprId {
        let sides = [self.local(slot, span), self.int(limit, span)];
        self.prim(Prim::Compare(comparison), sides, Type::Bool, span)
    }

    /// One less than the truncated quotient, where that left a remainder against the divisor's sign.
    fn floor_quotient(&mut self, slots: [Slot; 2], divisor: Option<i128>, span: Span) -> ExprId {
        let [quotient, rest] = [Arithmetic::Divide, Arithmetic::Remainder].map(|op| {
            let value = self.on_slots(Prim::Arithmetic(op), slots, span);
            self.bind("_", value)
        });
        let mut is_too_high = self.compared(rest, Comparison::Less, 0, span);
        if divisor.is_none_or(|divisor| divisor < 0) {
            let [is_positive, has_rest] =
                [slots[1], rest].map(|it| self.compared(it, Comparison::Greater, 0, span));
            is_too_high = self.choice([is_positive, is_too_high, has_rest], span);
        }
        let difference = [self.local(quotient, span), self.int(1, span)];
        let lower = self.prim(Prim::Arithmetic(Arithmetic::Subtract), difference, INT_TYPE, span);
        let quotient = self.local(quotient, span);
        self.choice([is_too_high, lower, quotient], span)
    }

    /// Burxt stops on the least `Int` and -1, where only the ir's quotient does.
    fn remainder(&mut self, slots: [Slot; 2], divisor: Option<i128>, span: Span) -> ExprId {
        if divisor.is_none_or(|divisor| divisor == -1) {
            let quotient = self.on_slots(Prim::Arithmetic(Arithmetic::Divide), slots, span);
            self.bind("_", quotient);
        }
        self.on_slots(Prim::Arithmetic(Arithmetic::Remainder), slots, span)
    }

    /// The ir shifts the sign in, and a mask takes it out again.
    fn shift_in_zeros(&mut self, slots: [Slot; 2], count: Option<i128>, span: Span) -> ExprId {
        let shifted = self.on_slots(Prim::Shift(Shift::Right), slots, span);
        let mask = match count {
            Some(count) => self.int((u64::MAX >> count) as i64, span),
            None => {
                let sign = [self.int(i64::MIN, span), self.local(slots[1], span)];
                let spread = [self.prim(Prim::Shift(Shift::Right), sign, INT_TYPE, span), self.int(1, span)];
                let filled = self.prim(Prim::Shift(Shift::Left), spread, INT_TYPE, span);
                self.prim(Prim::BitNot, [filled], INT_TYPE, span)
            }
        };
        self.prim(Prim::Bitwise(Bitwise::And), [shifted, mask], INT_TYPE, span)
    }
}
