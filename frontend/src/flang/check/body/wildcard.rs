//! Values on their way into and out of `любое`. What comes out is tested as the program runs.

use flang_lang::diagnostic::problem::PlanProblem;
use flang_lang::ir::{ConstructorId, ExprId, ExprKind, Prim};

use super::Body;
use crate::flang::check::ty::Ty;
use crate::flang::syntax::tree::Name;

/// Stands for the variant until the type that it holds is known.
const UNSETTLED: ConstructorId = ConstructorId(u32::MAX);

impl Body<'_, '_> {
    pub(super) fn is_wildcard(&self, ty: &Ty) -> bool {
        let wildcard = self.checker.implicit.wildcard;
        wildcard.is_some_and(|data| matches!(self.unifier.head(ty), Ty::Data(it, _) if it == data))
    }

    /// Wraps or unwraps `value`, if either it or `target` is `любое`, and the other is known not to be.
    pub(super) fn across_wildcard(&mut self, value: ExprId, target: &Ty) -> ExprId {
        let own = &self.node(value).ty;
        let is_open = |ty| matches!(self.unifier.head(ty), Ty::Var(_) | Ty::Error);
        match (self.is_wildcard(own), self.is_wildcard(target)) {
            (false, true) if !is_open(own) => self.wrapped(value),
            (true, false) if !is_open(target) => self.unwrapped_as(value, self.unifier.widest(target)),
            _ => value,
        }
    }

    pub(super) fn wrapped(&mut self, value: ExprId) -> ExprId {
        if self.is_wildcard(&self.ty(value)) {
            return value;
        }
        let ty = Ty::Data(self.checker.wildcard(), [].into());
        self.add(
            ExprKind::Construct { constructor: UNSETTLED, fields: vec![(0, value)] },
            ty,
            self.node(value).span,
        )
    }

    /// What `value` holds, if it is `любое`. The type of that is inferred from its use.
    pub(super) fn unwrapped(&mut self, value: ExprId) -> ExprId {
        if !self.is_wildcard(&self.ty(value)) {
            return value;
        }
        let ty = self.unifier.fresh();
        self.unwrapped_as(value, ty)
    }

    /// The same for reading a field, which says too little of the type: it is what `value` was last taken for.
    pub(super) fn unwrapped_as_before(&mut self, value: ExprId) -> ExprId {
        let is_earlier = |kind: &ExprKind| matches!(*kind, ExprKind::Field { record, constructor: UNSETTLED, .. } if self.is_same(record, value));
        let earlier =
            self.is_wildcard(&self.ty(value)).then(|| self.nodes.iter().rfind(|it| is_earlier(&it.kind)));
        match earlier.flatten() {
            Some(node) => self.unwrapped_as(value, node.ty.clone()),
            None => self.unwrapped(value),
        }
    }

    fn unwrapped_as(&mut self, record: ExprId, ty: Ty) -> ExprId {
        self.add(ExprKind::Field { record, constructor: UNSETTLED, position: 0 }, ty, self.node(record).span)
    }

    /// An input may name a variant of `любое`, as a counterexample does where a value would not show its type.
    pub(super) fn wrapper_named(&self, name: &Name) -> Option<ConstructorId> {
        let program = &self.checker.program;
        let data =
            self.checker.implicit.wildcard.filter(|_| self.checker.modules.is_input(name.span.file))?;
        program[data].constructors.iter().copied().find(|it| program.is_called(program[*it].name, &name.text))
    }

    /// Notes the comparisons that put a value into `любое`, which are settled once all its types are known.
    pub(super) fn note_comparisons(&mut self) {
        if self.checker.implicit.wildcard.is_none() {
            return;
        }
        // Arithmetic has taken these for numbers, and so what it gives is one.
        for node in &self.nodes {
            if matches!(node.kind, ExprKind::Field { constructor: UNSETTLED, .. })
                && matches!(self.unifier.head(&node.ty), Ty::Numeral(..))
            {
                self.unifier.unify(&node.ty, &Ty::NUMBER);
            }
        }
        for at in 0..self.nodes.len() {
            if let ExprKind::Prim { op: Prim::Equal | Prim::NotEqual | Prim::Contains, args } =
                &self.nodes[at].kind
                && self.note_operands(args.clone())
            {
                let comparison = ExprId((self.checker.program.exprs.len() + at) as u32);
                self.checker.comparisons.sites.push(comparison);
            }
        }
    }

    /// Says whether they put a value into `любое`. Only a literal may leave the type of that open.
    fn note_operands(&mut self, operands: Vec<ExprId>) -> bool {
        let mut pending: Vec<_> = operands.into_iter().map(|operand| (operand, false)).collect();
        let mut wraps = false;
        while let Some((part, is_held)) = pending.pop() {
            let node = self.node(part);
            if let ExprKind::List(_) | ExprKind::Construct { .. } = node.kind {
                let is_held =
                    is_held || matches!(node.kind, ExprKind::Construct { constructor: UNSETTLED, .. });
                wraps |= is_held;
                pending.extend(node.kind.children().into_iter().map(|child| (child, is_held)));
            } else if is_held && self.is_open(&node.ty) {
                match self.digits_of(part) {
                    Some(digits) => _ = self.checker.comparisons.numerals.insert(part, digits),
                    None => self.checker.report(PlanProblem::UntypedOperand, self.node(part).span),
                }
            }
        }
        wraps
    }

    fn is_open(&self, ty: &Ty) -> bool {
        self.unifier
            .resolve(ty)
            .is_some_and(|ty| ty.contains(&|part| matches!(part, Ty::Var(_) | Ty::Numeral(..))))
    }

    pub(super) fn settle_wrappers(&mut self) {
        for at in 0..self.nodes.len() {
            let node = &self.nodes[at];
            let held = match &node.kind {
                ExprKind::Construct { constructor: UNSETTLED, fields } => self.ty(fields[0].1),
                ExprKind::Field { constructor: UNSETTLED, .. } => node.ty.clone(),
                _ => continue,
            };
            let mut held = self.unifier.widest(&self.unifier.resolve(&held).unwrap_or(Ty::Error));
            if held.contains(&|part| matches!(part, Ty::Param(_))) {
                self.checker.report(PlanProblem::GenericWildcard { ty: self.print(&held) }, node.span);
                held = Ty::Error;
            }
            let wrapper = self.checker.wrapper(without_unknowns(&held));
            if let ExprKind::Construct { constructor, .. } | ExprKind::Field { constructor, .. } =
                &mut self.nodes[at].kind
            {
                *constructor = wrapper;
            }
        }
    }
}

/// As the ir will have it. The type outlives the body, and so must not mention that body's unknowns.
fn without_unknowns(ty: &Ty) -> Ty {
    match ty {
        Ty::Numeral(_, range) => Ty::Number(*range),
        Ty::Var(_) | Ty::Never(_) | Ty::Error => Ty::Nothing,
        _ => ty.map_parts(without_unknowns),
    }
}
