//! Local variables: how their names are found, and what conditions teach about their ranges.

use std::cell::OnceCell;

use flang_lang::ir::{
    self, Arithmetic, Comparison, Connective, ExprId, ExprKind, Literal, NumberKind, Prim, Slot, with_stack,
};

use super::guard::Guard;
use super::{Body, Cause, Expected};
use crate::flang::check::range::Range;
use crate::flang::check::ty::Ty;
use crate::flang::syntax::tree::{self, Name, Operator};
use crate::flang::syntax::{stem, variable_key};

#[derive(Default)]
pub struct Variables<'a> {
    locals: Vec<Variable>,
    /// Innermost last.
    visible: Vec<Visible<'a>>,
    /// What was known before each narrowing that is in force.
    history: Vec<(Slot, Narrowed)>,
    pub guards: Vec<Guard>,
}

struct Variable {
    name: ir::Name,
    declared: Ty,
    known: Narrowed,
    /// What `пусть` gave it.
    value: Option<ExprId>,
    reads: usize,
}

struct Visible<'a> {
    key: &'a str,
    stem: OnceCell<String>,
    slot: Slot,
}

#[derive(Clone)]
struct Narrowed {
    ty: Ty,
    /// `(х остаток от 1) равен 0`, which only whole numbers from +0 up satisfy.
    whole: bool,
    /// It is at most some safe integer. With `whole`, that makes any number a `нат`.
    bounded: bool,
}

pub enum Lookup {
    Found(Slot),
    /// The name is a case form of each variable that this lists.
    Ambiguous(String),
    Missing,
}

impl<'a> Variables<'a> {
    pub fn declared(&self) -> impl Iterator<Item = (ir::Name, &Ty)> {
        self.locals.iter().map(|local| (local.name, &local.declared))
    }

    pub fn count(&self) -> usize {
        self.locals.len()
    }

    /// Forgets the latest variables, which must be out of scope.
    pub fn truncate(&mut self, count: usize) {
        self.locals.truncate(count);
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.visible.iter().map(|visible| visible.key)
    }

    pub fn name(&self, slot: Slot) -> ir::Name {
        self.locals[slot.index()].name
    }

    pub fn ty(&self, slot: Slot) -> Ty {
        self.locals[slot.index()].known.ty.clone()
    }

    pub fn define(&mut self, slot: Slot, value: ExprId) {
        self.locals[slot.index()].value = Some(value);
    }

    /// Gives its type.
    pub fn read(&mut self, slot: Slot) -> Ty {
        self.locals[slot.index()].reads += 1;
        self.ty(slot)
    }

    /// The value of a variable that only one read has seen, so that both can still [change type](Self::retype).
    pub fn value_if_read_once(&self, slot: Slot) -> Option<ExprId> {
        let variable = &self.locals[slot.index()];
        variable.value.filter(|_| variable.reads == 1)
    }

    pub fn retype(&mut self, slot: Slot, ty: &Ty) {
        let variable = &mut self.locals[slot.index()];
        variable.declared = ty.clone();
        variable.known.ty = ty.clone();
    }

    pub fn find(&self, name: &Name) -> Lookup {
        let key = variable_key(name);
        if let Some(exact) = self.visible.iter().rfind(|visible| visible.key == key) {
            return Lookup::Found(exact.slot);
        }
        if name.is_capitalised() {
            return Lookup::Missing;
        }
        let written = stem(key);
        let mut forms: Vec<&Visible> = Vec::new();
        for visible in self.visible.iter().rev().filter(|it| *it.stem.get_or_init(|| stem(it.key)) == written)
        {
            if forms.iter().all(|inner| inner.key != visible.key) {
                forms.push(visible);
            }
        }
        match forms[..] {
            [] => Lookup::Missing,
            [only] => Lookup::Found(only.slot),
            _ => {
                let names: Vec<_> = forms.iter().rev().map(|form| format!("«{}»", form.key)).collect();
                Lookup::Ambiguous(names.join(", "))
            }
        }
    }

    fn show(&mut self, key: &'a str, slot: Slot) {
        self.visible.push(Visible { key, stem: OnceCell::new(), slot });
    }

    fn learn(&mut self, slot: Slot, update: impl FnOnce(&mut Narrowed)) {
        let known = &mut self.locals[slot.index()].known;
        self.history.push((slot, known.clone()));
        update(known);
        if known.whole && known.bounded && known.ty.range().is_some_and(|range| !range.is_safe_integer()) {
            known.ty = known.ty.map_range(|_| Range::of_kind(NumberKind::Nat));
        }
    }
}

impl<'a> Body<'_, 'a> {
    /// Gives out a slot without making its name visible.
    pub fn declare(&mut self, name: &str, ty: Ty) -> Slot {
        let known = Narrowed { ty: ty.clone(), whole: false, bounded: false };
        self.variables.locals.push(Variable {
            name: self.checker.intern(name),
            declared: ty,
            known,
            value: None,
            reads: 0,
        });
        Slot(self.variables.locals.len() as u32 - 1)
    }

    /// Declares a variable that is visible to the end of the enclosing [`Self::scoped`].
    pub(super) fn bind(&mut self, name: &'a Name, ty: Ty) -> Slot {
        let slot = self.declare(&name.text, ty);
        self.variables.show(variable_key(name), slot);
        if let Some(second) = self.checker.modules.second_name(name) {
            self.variables.locals[slot.index()].name = self.checker.intern_declared(name);
            self.variables.show(variable_key(second), slot);
        }
        slot
    }

    /// Forgets afterwards the variables that `check` binds and the conditions that it assumes.
    pub fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let visible = self.variables.visible.len();
        let history = self.variables.history.len();
        let guards = self.variables.guards.len();
        let checked = check(self);
        self.variables.guards.truncate(guards);
        self.variables.visible.truncate(visible);
        for (slot, known) in self.variables.history.drain(history..).rev() {
            self.variables.locals[slot.index()].known = known;
        }
        checked
    }

    pub fn with_result<T>(&mut self, result: Slot, check: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|body| {
            body.variables.show("результат", result);
            check(body)
        })
    }

    /// What is checked from here on is closed.
    pub fn leave_params(&mut self) {
        self.variables.visible.clear();
        self.variables.guards.clear();
    }

    pub fn variable_type(&self, name: &Name) -> Option<Ty> {
        let Lookup::Found(slot) = self.variables.find(name) else { return None };
        Some(self.variables.ty(slot))
    }

    /// Checks a condition, and assumes that it has the value `truth` to the end of the scope.
    pub(super) fn given(&mut self, condition: &'a tree::Expr, truth: bool, cause: Cause<'a>) -> ExprId {
        let condition = condition.without_parens();
        match &condition.kind {
            // A chain keeps what it has learnt so far, rather than walking its left side anew at each link.
            tree::ExprKind::Binary {
                operator: operator @ Operator::Logic(connective), left, right, ..
            } if (*connective, truth) == (Connective::And, true)
                || (*connective, truth) == (Connective::Or, false) =>
            {
                let left = with_stack(|| self.given(left, truth, Cause::Left(*operator)));
                let right = with_stack(|| self.given(right, truth, Cause::Right(*operator)));
                self.add(ExprKind::Logic { connective: *connective, left, right }, Ty::Bool, condition.span)
            }
            _ => {
                let checked = self.check(condition, &Expected::new(Ty::Bool, cause));
                self.assume(checked, truth);
                checked
            }
        }
    }

    pub(super) fn assume(&mut self, condition: ExprId, truth: bool) {
        self.variables.guards.push(Guard::Condition { condition, truth });
        let mut pending = vec![(condition, truth)];
        while let Some((condition, truth)) = pending.pop() {
            match self.node(condition).kind {
                ExprKind::Logic { connective, left, right } if truth == (connective == Connective::And) => {
                    pending.extend([(right, truth), (left, connective != Connective::Or)]);
                }
                ExprKind::Prim { op: Prim::Not, ref args } => pending.push((args[0], !truth)),
                ExprKind::Prim { op, ref args } if args.len() == 2 => {
                    let (left, right) = (args[0], args[1]);
                    match op {
                        Prim::Compare(comparison) => {
                            self.assume_order(left, comparison, right, truth);
                            self.assume_order(right, mirrored(comparison), left, truth);
                        }
                        Prim::Equal | Prim::NotEqual => {
                            self.assume_equality(left, right, truth == (op == Prim::Equal));
                            self.assume_equality(right, left, truth == (op == Prim::Equal));
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
    }

    fn assume_order(&mut self, subject: ExprId, comparison: Comparison, other: ExprId, truth: bool) {
        let ExprKind::Local(slot) = self.node(subject).kind else { return };
        let is_upper_bound = truth && matches!(comparison, Comparison::Less | Comparison::AtMost);
        let bounded = is_upper_bound && self.head(other).range().is_some_and(Range::is_safe_integer);
        let bound = self.number(other);
        // Only intervals narrow, and they hold no NaN, so a false comparison makes the opposite one true.
        let comparison = if truth { comparison } else { opposite(comparison) };
        self.variables.learn(slot, |known| {
            known.bounded |= bounded;
            known.ty =
                known.ty.map_range(|range| bound.map_or(range, |bound| range.narrowed(comparison, bound)));
        });
    }

    fn assume_equality(&mut self, subject: ExprId, other: ExprId, equal: bool) {
        if self.number(other).is_none_or(|number| number.to_bits() != 0) {
            return;
        }
        match &self.node(subject).kind {
            &ExprKind::Local(slot) if !equal => {
                self.variables.learn(slot, |known| known.ty = known.ty.map_range(Range::without_zero));
            }
            ExprKind::Prim { op: Prim::Arithmetic(Arithmetic::Remainder), args } if equal => {
                if let (&ExprKind::Local(slot), Some(1.0)) = (&self.node(args[0]).kind, self.number(args[1]))
                {
                    self.variables.learn(slot, |known| known.whole = true);
                }
            }
            _ => {}
        }
    }

    /// The value of a numeric literal, read as a binary64.
    pub(super) fn number(&self, id: ExprId) -> Option<f64> {
        if let ExprKind::Literal(Literal::Number(number)) = self.node(id).kind { Some(number) } else { None }
    }
}

/// The comparison with its operands swapped.
fn mirrored(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::Greater,
        Comparison::AtMost => Comparison::AtLeast,
        Comparison::Greater => Comparison::Less,
        Comparison::AtLeast => Comparison::AtMost,
    }
}

fn opposite(comparison: Comparison) -> Comparison {
    match comparison {
        Comparison::Less => Comparison::AtLeast,
        Comparison::AtMost => Comparison::Greater,
        Comparison::Greater => Comparison::AtMost,
        Comparison::AtLeast => Comparison::Less,
    }
}
