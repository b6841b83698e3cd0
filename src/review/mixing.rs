//! A proposition with some of its functions old and the others new.
//!
//! Raising both a fee and the cap that it is said to keep leaves the words and the proof as they were.
//! Only the new fee beside the old cap shows what was lost.

use super::Review;
use super::copying::Callee;
use super::correspondence::Side;
use super::finding::{Bump, Change, Class, Notes};
use super::question::Answer;
use super::signature::Signature;
use super::statements::mentioned;
use crate::core::{ExprId, FunctionId, Slot};

impl Signature<'_> {
    /// The changed old functions that `roots` name, directly or through predicates.
    fn changed_in(&self, roots: Vec<ExprId>) -> Vec<FunctionId> {
        let old = self.pair.old;
        let mut changed = Vec::new();
        let mut pending = mentioned(old, roots);
        while let Some(function) = pending.pop() {
            if !changed.contains(&function) && self.has_changed(Side::Old, function) {
                changed.push(function);
                if self.version(Side::Old).is_plain_predicate(function) {
                    pending.extend(mentioned(old, [old[function].body]));
                }
            }
        }
        changed.reverse();
        changed
    }

    pub fn changed_functions(&self) -> Vec<FunctionId> {
        let (guards, claim) = self.parts(Side::Old);
        self.changed_in([guards, vec![claim]].concat())
    }

    /// Whether an old function is a predicate that has changed only in what it calls.
    fn is_wrapper(&self, function: FunctionId) -> bool {
        let print = |side, function: FunctionId| {
            let declared = &self.pair.side(side)[function];
            let params: Vec<_> = (0..declared.scope.arity as u32).map(|at| Some(Slot(at))).collect();
            self.pair.fingerprint(side, declared.body, &params, &|it| Some(self.versions_of(side, it)?.1))
        };
        self.version(Side::Old).is_plain_predicate(function)
            && self
                .versions_of(Side::Old, function)
                .is_some_and(|(old, new)| print(Side::Old, old) == print(Side::New, new))
    }

    /// What a call in the old proposition means when only `kept` has its old version.
    fn mixed(&self, function: FunctionId, kept: Option<FunctionId>) -> Callee {
        let leads_to = |kept| self.changed_in(vec![self.pair.old[function].body]).contains(&kept);
        match self.versions_of(Side::Old, function) {
            _ if self.version(Side::Old).is_plain_predicate(function)
                && kept.is_some_and(|kept| kept == function || leads_to(kept)) =>
            {
                Callee::Inlined
            }
            Some((_, new)) if kept != Some(function) && self.is_subject(Side::Old, function) => {
                Callee::New(new)
            }
            _ => Callee::Own,
        }
    }
}

impl Review<'_, '_> {
    /// Whether the old proposition, wherever it was true, is so with the new versions of all but `kept`.
    pub(super) fn holds_when_mixed(
        &mut self,
        signature: &Signature,
        kept: Option<FunctionId>,
        was_proved: bool,
    ) -> Answer {
        let count = signature.variables.len();
        let mut question = signature.question(count);
        let types = signature.old_types(&mut question, count, &mut true);
        question.suppose(types);
        let mut prepare = || {
            if !was_proved {
                let held = signature.formula(&mut question, Side::Old, &|_, _| Callee::Own)?;
                question.suppose(held);
            }
            signature.formula(&mut question, Side::Old, &|function, _| signature.mixed(function, kept))
        };
        let claim = prepare();
        self.ask(claim.zip(Some(question)))
    }

    /// If several of its functions changed, the proposition must hold with each one's old version in turn.
    pub(super) fn mix_versions(&mut self, signature: &Signature, was_proved: bool, notes: &mut Notes) {
        let mut changed = signature.changed_functions();
        changed.retain(|it| signature.is_subject(Side::Old, *it) && !signature.is_wrapper(*it));
        if changed.len() < 2 {
            return;
        }
        for kept in changed {
            let function = signature.pair.old.name(signature.pair.old[kept].name).to_owned();
            let answer = self.holds_when_mixed(signature, Some(kept), was_proved);
            notes.unless_yes((Class::Weakened, Bump::Major, Change::FailsWithOld { function }), answer);
        }
    }
}
