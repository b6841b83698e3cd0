//! Guards that stand inside a claim: beside an `или`, in an `если`, or as the list of a `для всех`.
//!
//! The part that they guard is made false. If the old claim then fails on some input and holds with
//! the new functions, that part is no longer said of that input.

use flang_lang::callgraph::named;
use flang_lang::ir::{Connective, EachKind, ExprId, ExprKind, FunctionId, Literal, Prim, Slot, Type};
use rustc_hash::FxHashSet;

use super::Review;
use super::copying::Callee;
use super::correspondence::Side;
use super::finding::Change;
use super::question::Answer;
use super::signature::Signature;

/// What stands in place of a guarded part.
#[derive(Clone, Copy)]
pub enum Cut {
    Truth(bool),
    /// That this item of a list is not a certain one.
    OtherItem(Slot),
}

impl Signature<'_> {
    fn is_opened(&self, function: FunctionId) -> bool {
        self.has_changed(Side::Old, function) && self.version(Side::Old).is_plain_predicate(function)
    }

    /// The guarded parts of the old claim and of the changed predicates that it calls.
    fn cuts(&self) -> Vec<(ExprId, Cut)> {
        let old = self.pair.old;
        let mut cuts = Vec::new();
        let mut opened = FxHashSet::default();
        // With each part go whether it is asserted or denied, and how many locals are binders.
        let mut pending = vec![(self.parts(Side::Old).1, true, self.scope(Side::Old).arity)];
        while let Some((expr, is_asserted, binders)) = pending.pop() {
            let is_bound =
                |it: ExprId| matches!(old[it].kind, ExprKind::Local(slot) if slot.index() >= binders);
            let is_computed = |root| old.walk(root).any(is_bound);
            let has_subject = |root| named(old, [root]).any(|it| self.is_subject(Side::Old, it));
            let mut guarded = Vec::new();
            let mut inner = Vec::new();
            match &old[expr].kind {
                &ExprKind::Logic { connective, left, right } => {
                    let is_left_asserted = is_asserted != (connective == Connective::Implies);
                    pending.push((left, is_left_asserted, binders));
                    inner.push(right);
                    match (connective, is_asserted) {
                        (Connective::Implies, true) => guarded.push(right),
                        // Either may be the guard, but one that speaks of the binders alone is not guarded.
                        (Connective::Or, true) | (Connective::And, false) => guarded.extend(
                            [left, right].into_iter().filter(|it| has_subject(*it) || is_computed(*it)),
                        ),
                        _ => {}
                    }
                }
                ExprKind::If { then, otherwise, .. } => guarded.extend([then, otherwise]),
                ExprKind::Match { arms, .. } => guarded.extend(arms.iter().map(|arm| arm.body)),
                &ExprKind::Each { kind: EachKind::ForAll, item, body, .. } if is_asserted => {
                    let is_call_on_item =
                        |it: ExprId| matches!(old[it].kind, ExprKind::Call { .. }) && is_computed(it);
                    // Otherwise the claim is about the list itself, whose items may change.
                    let is_domain = old.walk(body).any(is_call_on_item);
                    cuts.push((body, if is_domain { Cut::OtherItem(item) } else { Cut::Truth(false) }));
                    inner.push(body);
                }
                ExprKind::Let { value, body, .. } => inner.extend([value, body]),
                ExprKind::Prim { op: Prim::Not, args } => pending.push((args[0], !is_asserted, binders)),
                &ExprKind::Call { function, .. }
                    if self.is_opened(function) && opened.insert((function, is_asserted)) =>
                {
                    pending.push((old[function].body, is_asserted, 0))
                }
                _ => {}
            }
            if !matches!(old[expr].kind, ExprKind::Logic { .. }) {
                inner.extend(&guarded);
            }
            guarded.retain(|it| !matches!(old[*it].kind, ExprKind::Literal(Literal::Bool(_))));
            cuts.extend(guarded.into_iter().map(|it| (it, Cut::Truth(!is_asserted))));
            inner.retain(|it| old[*it].ty == Type::Bool);
            pending.extend(inner.into_iter().map(|it| (it, is_asserted, binders)));
        }
        cuts
    }
}

impl Review<'_, '_> {
    /// What the guards inside the old claim no longer let through, now that their functions are new.
    pub(super) fn lost_to_inner_guards(&mut self, signature: &Signature) -> Option<(Change, Answer)> {
        if signature.changed_functions().is_empty() {
            return None;
        }
        let mut answers = signature.cuts().into_iter().map(|cut| self.is_still_reached(signature, cut));
        Some((Change::NarrowerProposition, answers.find(|answer| !answer.is_yes())?))
    }

    fn is_still_reached(&mut self, signature: &Signature, cut: (ExprId, Cut)) -> Answer {
        let mut question = signature.within_old_types();
        let is_replaced =
            |old, new| signature.is_subject(Side::Old, old) && signature.pair.are_called_alike(old, new);
        let callee = |side, function, in_guard: bool| match signature.versions_of(Side::Old, function) {
            _ if in_guard => Callee::Own,
            _ if signature.is_opened(function) => Callee::Inlined,
            Some((old, new)) if side == Side::New && is_replaced(old, new) => Callee::New(new),
            _ => Callee::Own,
        };
        let held = signature.formula(&mut question, Side::Old, &|_, _| Callee::Own);
        self.ask(held.and_then(|held| {
            question.suppose(held);
            question.cut = Some(cut);
            let [new, old] = [Side::New, Side::Old].map(|side| {
                signature.formula(&mut question, Side::Old, &|it, in_guard| callee(side, it, in_guard))
            });
            question.suppose(new?);
            Some((old?, question))
        }))
    }
}
