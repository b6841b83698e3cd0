//! Writing an expression from the outside in, as statements come, and joining the paths that part in it.
//!
//! The expression has a hole where the next statement goes. A binding fills it with a `Let` whose body is the new hole.

use flang_lang::diagnostic::Span;
use flang_lang::ir::{Arm, Expr, ExprId, ExprKind, Literal, Pattern, Slot, Type};

use super::{Body, made_up};
use crate::burxt::typed::Var;

/// The expression that is being written: a body, a round of a loop, or a part of either with no way out but its end.
pub struct Flow {
    /// There is none after a statement that leaves.
    hole: Option<ExprId>,
    ty: Type,
    /// The nodes on the way to the holes, which all have the type of the whole.
    spine: Vec<ExprId>,
    /// The holes that have been filled with a value of the whole.
    exits: Vec<ExprId>,
}

impl Flow {
    pub fn none() -> Flow {
        Flow { hole: None, ty: Type::Nothing, spine: Vec::new(), exits: Vec::new() }
    }
}

/// Where paths part, and those of them that have gone on to its end.
pub struct Fork {
    at: ExprId,
    span: Span,
    slots: Vec<Option<Slot>>,
    spine: usize,
    exits: usize,
    ends: Vec<(ExprId, Vec<Option<Slot>>)>,
}

impl Body<'_, '_> {
    pub(super) fn hole(&mut self, span: Span) -> ExprId {
        self.node(ExprKind::Literal(Literal::Nothing), Type::Nothing, span)
    }

    /// Where the next statement goes.
    pub(super) fn here(&self) -> ExprId {
        self.flow.hole.expect("no statement follows one that leaves")
    }

    pub(super) fn is_reached(&self) -> bool {
        self.flow.hole.is_some()
    }

    /// The expression of type `ty` that `write` makes. Each of its paths must end in [`leave`](Self::leave).
    pub(super) fn enclosed(&mut self, ty: Type, span: Span, write: impl FnOnce(&mut Self)) -> ExprId {
        let root = self.hole(span);
        let outer = std::mem::replace(&mut self.flow, Flow { hole: Some(root), ty, ..Flow::none() });
        let slots = self.frame.slots.clone();
        write(self);
        (self.flow, self.frame.slots) = (outer, slots);
        root
    }

    /// The same with one path, whose value `write` gives.
    pub(super) fn enclosed_value(
        &mut self,
        ty: Type,
        span: Span,
        write: impl FnOnce(&mut Self) -> ExprId,
    ) -> ExprId {
        let root = self.enclosed(ty, span, |body| {
            let value = write(body);
            body.leave(value);
        });
        self.out.program.exprs[root.index()].span = span;
        root
    }

    fn fill(&mut self, hole: ExprId, kind: ExprKind, span: Span) {
        self.out.program.exprs[hole.index()] = Expr { kind, ty: self.flow.ty.clone(), span };
        self.flow.spine.push(hole);
    }

    /// Moves the node at `from` to a new place.
    fn displace(&mut self, from: ExprId) -> ExprId {
        let Expr { kind, ty, span } = self.out.program[from].clone();
        self.node(kind, ty, span)
    }

    /// Puts `value`, which has no parent, into `hole`.
    fn put(&mut self, hole: ExprId, value: ExprId) {
        self.out.program.exprs.swap(hole.index(), value.index());
    }

    /// Ends this path with `value` as that of the whole.
    pub(super) fn leave(&mut self, value: ExprId) {
        let hole = self.here();
        self.put(hole, value);
        self.flow.exits.push(hole);
        self.flow.hole = None;
    }

    /// Evaluates `value` here.
    pub(super) fn bind(&mut self, name: &str, value: ExprId) -> Slot {
        let Expr { kind, ty, span } = self.out.program[value].clone();
        if let (ExprKind::Local(slot), "_") = (kind, name) {
            return slot;
        }
        let slot = self.slot(name, ty);
        let body = self.hole(span);
        self.fill(self.here(), ExprKind::Let { slot, value, body }, span);
        self.flow.hole = Some(body);
        slot
    }

    /// `value` as something that may be used here, though it is evaluated at `earlier`, where the hole once was.
    pub(super) fn evaluated_at(&mut self, earlier: ExprId, value: ExprId) -> ExprId {
        let Expr { kind, ty, span } = self.out.program[value].clone();
        if earlier == self.here() || matches!(kind, ExprKind::Local(_) | ExprKind::Literal(_)) {
            return value;
        }
        let slot = self.slot("_", ty);
        let body = self.displace(earlier);
        self.flow.spine.push(body);
        self.fill(earlier, ExprKind::Let { slot, value, body }, span);
        self.local(slot, made_up(span))
    }

    /// Fills the hole with `kind`, whose own holes are the starts of its paths.
    pub(super) fn fork(&mut self, kind: ExprKind, span: Span) -> Fork {
        let (spine, exits) = (self.flow.spine.len(), self.flow.exits.len());
        let at = self.here();
        self.fill(at, kind, span);
        Fork { at, span, slots: self.frame.slots.clone(), spine, exits, ends: Vec::new() }
    }

    pub(super) fn path(&mut self, fork: &mut Fork, start: ExprId, write: impl FnOnce(&mut Self)) {
        self.flow.hole = Some(start);
        self.frame.slots.clone_from(&fork.slots);
        write(self);
        fork.ends.extend(self.flow.hole.take().map(|end| (end, std::mem::take(&mut self.frame.slots))));
    }

    pub(super) fn branch(&mut self, condition: ExprId, span: Span, mut write: impl FnMut(&mut Self, bool)) {
        let [then, otherwise] = [(); 2].map(|()| self.hole(span));
        let mut fork = self.fork(ExprKind::If { condition, then, otherwise }, span);
        self.path(&mut fork, then, |body| write(body, true));
        self.path(&mut fork, otherwise, |body| write(body, false));
        self.join(fork);
    }

    /// If several paths go on, the fork becomes an expression for the variables that they change, or for the value
    /// of the whole where a path has left. What follows is then written once, after it.
    pub(super) fn join(&mut self, Fork { at, span, slots, spine, exits, mut ends }: Fork) {
        if ends.len() < 2 {
            (self.flow.hole, self.frame.slots) =
                ends.pop().map_or((None, slots), |(end, slots)| (Some(end), slots));
            return;
        }
        let span = made_up(span);
        let is_changed =
            |it: &Var| slots[it.0].is_some() && ends.iter().any(|(_, own)| own[it.0] != slots[it.0]);
        let changed: Vec<_> = (0..slots.len()).map(Var).filter(is_changed).collect();
        self.frame.slots = slots;
        let fields = self.fields_for(&changed);
        let exits = self.flow.exits.split_off(exits);
        let is_bare = exits.is_empty() && changed.len() == 1;
        let ty = match exits.is_empty() {
            _ if is_bare => fields[0].1.clone(),
            true => self.record_type(fields.clone()),
            false => self.sum_type(vec![
                ("Next", fields.clone()),
                ("Left", vec![("0".to_owned(), self.flow.ty.clone())]),
            ]),
        };
        for node in self.flow.spine.split_off(spine) {
            self.out.program.exprs[node.index()].ty = ty.clone();
        }
        for (end, own) in ends {
            let values: Vec<_> =
                changed.iter().filter_map(|it| own[it.0]).map(|it| self.local(it, span)).collect();
            let value = if is_bare {
                values[0]
            } else {
                self.construct(self.constructor(&ty, 0), values, ty.clone(), span)
            };
            self.put(end, value);
        }
        for exit in &exits {
            let value = self.displace(*exit);
            let left = self.construct(self.constructor(&ty, 1), vec![value], ty.clone(), span);
            self.put(*exit, left);
        }

        let value = self.displace(at);
        let bound: Vec<_> = fields.into_iter().map(|(name, ty)| self.slot(&name, ty)).collect();
        changed.iter().zip(&bound).for_each(|(variable, slot)| self.frame.slots[variable.0] = Some(*slot));
        let body = self.hole(span);
        if is_bare {
            self.fill(at, ExprKind::Let { slot: bound[0], value, body }, span);
        } else {
            let mut arms = vec![arm(self.constructor(&ty, 0), bound, body)];
            if !exits.is_empty() {
                let left = self.slot("_", self.flow.ty.clone());
                arms.push(arm(self.constructor(&ty, 1), vec![left], self.local(left, span)));
                self.flow.exits.push(arms[1].body);
            }
            self.fill(at, ExprKind::Match { scrutinee: value, arms }, span);
        }
        self.flow.hole = Some(body);
    }

    /// A name of its own and the type for each of `variables`.
    pub(super) fn fields_for(&self, variables: &[Var]) -> Vec<(String, Type)> {
        let field = |(at, variable): (usize, &Var)| {
            let name = self.name_of(*variable);
            let ty = self.locals[self.slot_of(*variable).index()].ty.clone();
            (if name == "_" { format!("_{at}") } else { name }, ty)
        };
        variables.iter().enumerate().map(field).collect()
    }

    pub(super) fn slot_of(&self, variable: Var) -> Slot {
        self.frame.slots[variable.0].expect("a variable is declared before it is used")
    }
}

pub fn arm(constructor: flang_lang::ir::ConstructorId, slots: Vec<Slot>, body: ExprId) -> Arm {
    Arm { pattern: Pattern::Variant { constructor, binds: slots.into_iter().enumerate().collect() }, body }
}
