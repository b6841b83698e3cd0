//! The forms of expression, on symbolic values.

use flang_lang::eval::apply_prim;
use flang_lang::ir::{
    Arm, Connective, EachKind, ExprId, ExprKind, Pattern, Prim, Slot, Type, Value, with_stack,
};

use super::circuit::Bit;
use super::heap::{Case, Head, HeadId, Sym};
use super::run::{Outcome, Runner};
use crate::inputs::Builder;

impl Runner<'_> {
    pub fn evaluate(&mut self, expr: ExprId) -> Outcome {
        self.tick()?;
        with_stack(|| self.evaluate_here(expr))
    }

    fn evaluate_here(&mut self, expr: ExprId) -> Outcome {
        let program = self.context.program;
        Ok(match &program[expr].kind {
            ExprKind::Literal(literal) => self.heap.lift(&literal.into()),
            ExprKind::Local(slot) => self.narrowed(self.frame.locals[slot.index()]),
            ExprKind::Let { slot, value, body } | ExprKind::Exists { slot, witness: Some(value), body } => {
                self.frame.locals[slot.index()] = self.evaluate(*value)?;
                self.evaluate(*body)?
            }
            ExprKind::Exists { witness: None, .. }
            | ExprKind::While { .. }
            | ExprKind::Prim { op: Prim::Imperative(_), .. } => self.cut(),
            ExprKind::Refine { value } => self.evaluate(*value)?,
            ExprKind::If { condition, then, otherwise } => {
                let condition = self.evaluate(*condition)?;
                self.decide(condition, |it, holds| it.evaluate(if holds { *then } else { *otherwise }))?
            }
            ExprKind::Logic { connective, left, right } => {
                let left = self.evaluate(*left)?;
                self.decide(left, |runner, holds| match (connective, holds) {
                    (Connective::And, false) => Ok(runner.heap.flag(Bit::FALSE)),
                    (Connective::Or, true) | (Connective::Implies, false) => Ok(runner.heap.flag(Bit::TRUE)),
                    _ => runner.evaluate(*right),
                })?
            }
            ExprKind::Match { scrutinee, arms } => {
                let scrutinee = self.evaluate(*scrutinee)?;
                self.take_arms(scrutinee, arms)?
            }
            ExprKind::Call { function, args, .. } => {
                let args = self.evaluate_all(args.iter().copied())?;
                self.call(*function, &args)?
            }
            ExprKind::FunctionValue { function, captures, .. } => {
                let positions = captures.iter().map(|(at, _)| *at).collect();
                let head = self.heap.built(Builder::Closure(*function, positions));
                let parts = self.evaluate_all(captures.iter().map(|(_, value)| *value))?;
                self.heap.construct(head, &parts)
            }
            ExprKind::Apply { callee, args } => {
                let callee = self.evaluate(*callee)?;
                let args = self.evaluate_all(args.iter().copied())?;
                self.split(callee, |runner, case| runner.apply(case, args.clone()))?
            }
            ExprKind::Construct { constructor, fields } => {
                let blank = vec![self.heap.lift(&Value::Absent); program[*constructor].fields.len()];
                let head = self.heap.built(Builder::Data(*constructor));
                self.with_fields(head, blank, fields)?
            }
            ExprKind::Update { record, constructor, fields } => {
                let record = self.evaluate(*record)?;
                let head = self.heap.built(Builder::Data(*constructor));
                self.split(record, |runner, case| match case.head == head {
                    true => runner.with_fields(head, case.parts.to_vec(), fields),
                    false => Ok(runner.fault()),
                })?
            }
            ExprKind::Field { record, constructor, position } => {
                let head = self.heap.built(Builder::Data(*constructor));
                let record = self.evaluate(*record)?;
                let field = self.split(record, |runner, case| {
                    Ok(if case.head == head { case.parts[*position] } else { runner.fault() })
                })?;
                self.narrowed(field)
            }
            ExprKind::Is { value, constructor } => {
                let value = self.evaluate(*value)?;
                let head = self.heap.built(Builder::Data(*constructor));
                let is = self.heap.is(head, value);
                self.heap.flag(is)
            }
            ExprKind::List(items) => {
                let items = self.evaluate_all(items.iter().copied())?;
                let nil = self.heap.construct(HeadId::NIL, &[]);
                items.into_iter().rfold(nil, |tail, head| self.heap.construct(HeadId::CONS, &[head, tail]))
            }
            ExprKind::Prim { op, args } => {
                let values = self.evaluate_all(args.iter().copied())?;
                self.primitive(*op, &program[if op.rounds() { expr } else { args[0] }].ty, &values)?
            }
            ExprKind::Each { kind, list, item, body } => {
                let list = self.evaluate(*list)?;
                self.each(*kind, list, *item, *body)?
            }
            ExprKind::Fold { list, start, accumulator, item, body } => {
                let list = self.evaluate(*list)?;
                let start = self.evaluate(*start)?;
                self.fold(list, start, [*accumulator, *item], *body)?
            }
        })
    }

    fn evaluate_all(&mut self, exprs: impl Iterator<Item = ExprId>) -> Outcome<Vec<Sym>> {
        exprs.map(|expr| self.evaluate(expr)).collect()
    }

    fn with_fields(&mut self, head: HeadId, mut parts: Vec<Sym>, fields: &[(usize, ExprId)]) -> Outcome {
        for (position, value) in fields {
            parts[*position] = self.evaluate(*value)?;
        }
        Ok(self.heap.construct(head, &parts))
    }

    pub fn decide(&mut self, condition: Sym, mut body: impl FnMut(&mut Self, bool) -> Outcome) -> Outcome {
        self.split(condition, |runner, case| match case.head {
            HeadId::TRUE | HeadId::FALSE => body(runner, case.head == HeadId::TRUE),
            _ => Ok(runner.fault()),
        })
    }

    /// `body` gets the head and the tail, or `None` for the empty list.
    pub fn uncons(
        &mut self,
        list: Sym,
        mut body: impl FnMut(&mut Self, Option<(Sym, Sym)>) -> Outcome,
    ) -> Outcome {
        self.split(list, |runner, case| match case.head {
            HeadId::NIL => body(runner, None),
            HeadId::CONS => body(runner, Some((case.parts[0], case.parts[1]))),
            _ => Ok(runner.fault()),
        })
    }

    fn apply(&mut self, closure: &Case, mut args: Vec<Sym>) -> Outcome {
        let Head::Built(Builder::Closure(function, positions)) = self.heap.head(closure.head) else {
            return Ok(self.fault());
        };
        positions.iter().zip(closure.parts.iter()).for_each(|(at, captured)| args.insert(*at, *captured));
        self.call(*function, &args)
    }

    fn take_arms(&mut self, scrutinee: Sym, arms: &[Arm]) -> Outcome {
        // The cases that take one arm with the same bindings are run together.
        let (mut guards, mut taken) = (Vec::new(), Vec::new());
        for case in self.possible(scrutinee) {
            let arm =
                arms.iter().find_map(|arm| Some((arm.body, self.bindings(&arm.pattern, scrutinee, &case)?)));
            match taken.iter().position(|other| *other == arm) {
                Some(at) => guards[at] = self.heap.circuit.or(guards[at], case.guard),
                None => {
                    guards.push(case.guard);
                    taken.push(arm);
                }
            }
        }
        self.branch(&guards, |runner, at| {
            let Some((body, bindings)) = &taken[at] else { return Ok(runner.fault()) };
            bindings.iter().for_each(|(slot, value)| runner.frame.locals[slot.index()] = *value);
            runner.evaluate(*body)
        })
    }

    /// `None` if `case` does not match.
    fn bindings(&mut self, pattern: &Pattern, whole: Sym, case: &Case) -> Option<Vec<(Slot, Sym)>> {
        match (pattern, self.heap.head(case.head)) {
            (Pattern::Any(slot), _) => Some(slot.iter().map(|slot| (*slot, whole)).collect()),
            (Pattern::Empty, Head::Nil) => Some(Vec::new()),
            (Pattern::Empty, Head::Scalar(Value::Text(text))) => text.is_empty().then(Vec::new),
            (Pattern::Literal(it), Head::Scalar(value)) => (Value::from(it) == *value).then(Vec::new),
            (Pattern::Cons { head, tail }, Head::Cons) => {
                Some(vec![(*head, case.parts[0]), (*tail, case.parts[1])])
            }
            (Pattern::Cons { head, tail }, Head::Scalar(text @ Value::Text(_))) => {
                let [first, rest] = [Prim::Head, Prim::Tail]
                    .map(|op| apply_prim(op, &[Type::Text], std::slice::from_ref(text)));
                Some(vec![(*head, self.heap.lift(&first?)), (*tail, self.heap.lift(&rest?))])
            }
            (Pattern::Variant { constructor, binds }, Head::Built(Builder::Data(it)))
                if it == constructor =>
            {
                Some(binds.iter().map(|(position, slot)| (*slot, case.parts[*position])).collect())
            }
            _ => None,
        }
    }

    fn each(&mut self, kind: EachKind, list: Sym, item: Slot, body: ExprId) -> Outcome {
        self.uncons(list, |runner, parts| {
            let Some((head, tail)) = parts else {
                let head = if kind == EachKind::ForAll { HeadId::TRUE } else { HeadId::NIL };
                return Ok(runner.heap.construct(head, &[]));
            };
            runner.frame.locals[item.index()] = head;
            let first = runner.evaluate(body)?;
            if kind == EachKind::ForAll {
                return runner.decide(first, |runner, holds| match holds {
                    true => runner.each(kind, tail, item, body),
                    false => Ok(runner.heap.flag(Bit::FALSE)),
                });
            }
            let rest = runner.each(kind, tail, item, body)?;
            match kind {
                EachKind::Map => Ok(runner.heap.construct(HeadId::CONS, &[first, rest])),
                _ => runner.decide(first, |runner, is_kept| {
                    Ok(if is_kept { runner.heap.construct(HeadId::CONS, &[head, rest]) } else { rest })
                }),
            }
        })
    }

    fn fold(&mut self, list: Sym, so_far: Sym, [accumulator, item]: [Slot; 2], body: ExprId) -> Outcome {
        self.uncons(list, |runner, parts| {
            let Some((head, tail)) = parts else { return Ok(so_far) };
            runner.frame.locals[accumulator.index()] = so_far;
            runner.frame.locals[item.index()] = head;
            let next = runner.evaluate(body)?;
            runner.fold(tail, next, [accumulator, item], body)
        })
    }
}
