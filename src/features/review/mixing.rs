//! A proposition with some of its functions old and the others new.
//!
//! Raising both a fee and the cap that it is said to keep leaves the words and the proof as they were.
//! Only the new fee beside the old cap shows what was lost.

use flang_lang::callgraph::{named, reached};
use flang_lang::ir::{ExprId, FunctionId, Program, Slot};
use rustc_hash::FxHashMap;

use super::Review;
use super::copying::{Callee, Callees};
use super::correspondence::Side;
use super::finding::{Change, Notes};
use super::question::Answer;
use super::signature::Signature;

/// The new functions, with the old body of one of them wherever it is called.
#[derive(Clone)]
pub struct Mixture {
    /// Its old and its new version.
    kept: (FunctionId, FunctionId),
    /// The new version of each old function whose calls can go to it.
    newer: FxHashMap<FunctionId, FunctionId>,
}

impl Mixture {
    pub fn version(&self, side: Side, function: FunctionId) -> (Side, FunctionId) {
        match if side == Side::New { Some(&function) } else { self.newer.get(&function) } {
            Some(new) if *new == self.kept.1 => (Side::Old, self.kept.0),
            Some(new) => (Side::New, *new),
            None => (side, function),
        }
    }

    pub fn leads_to_kept(&self, new: &Program, function: FunctionId) -> bool {
        reached(new, [new[function].body]).contains(&self.kept.1)
    }
}

impl Signature<'_> {
    /// The changed old functions that `roots` name, directly or through predicates.
    fn changed_in(&self, roots: Vec<ExprId>) -> Vec<FunctionId> {
        let old = self.pair.old;
        let mut changed = Vec::new();
        let mut pending = Vec::from_iter(named(old, roots));
        while let Some(function) = pending.pop() {
            if !changed.contains(&function) && self.has_changed(Side::Old, function) {
                changed.push(function);
                if self.version(Side::Old).is_plain_predicate(function) {
                    pending.extend(named(old, [old[function].body]));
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

    /// Whether an old function has changed only in what it calls.
    fn is_wrapper(&self, function: FunctionId) -> bool {
        let print = |side, function: FunctionId| {
            let declared = &self.pair.side(side)[function];
            let params: Vec<_> = (0..declared.scope.arity as u32).map(|at| Some(Slot(at))).collect();
            self.pair.fingerprint(side, declared.body, &params, &|it| Some(self.versions_of(side, it)?.1))
        };
        self.versions_of(Side::Old, function)
            .is_some_and(|(old, new)| print(Side::Old, old) == print(Side::New, new))
    }

    /// A mixture for each function whose own body changed, if one of them is hidden behind a helper.
    fn mixtures(&self) -> Vec<Mixture> {
        let old = self.pair.old;
        let (guards, claim) = self.parts(Side::Old);
        let mut changed = reached(old, guards.into_iter().chain([claim]));
        changed.retain(|it| self.has_changed(Side::Old, *it) && !self.is_wrapper(*it));
        let mut helpers = self.changed_functions();
        helpers.retain(|it| !self.version(Side::Old).is_plain_predicate(*it));
        if changed.len() < 2 || reached(old, helpers.iter().map(|it| old[*it].body)).is_disjoint(&changed) {
            return Vec::new();
        }
        let mut newer = self.version(Side::Old).counterparts.clone();
        newer.retain(|old, new| self.pair.are_called_alike(*old, *new));
        let mixture = |kept| Some(Mixture { kept: (kept, *newer.get(&kept)?), newer: newer.clone() });
        changed.into_iter().filter_map(mixture).collect()
    }

    /// What a call in the old proposition means in `mixture`.
    fn mixed_deeply(&self, function: FunctionId, mixture: &Mixture) -> Callee {
        let old = self.pair.old;
        let leads_to_kept = || reached(old, [old[function].body]).contains(&mixture.kept.0);
        if self.version(Side::Old).is_plain_predicate(function) && leads_to_kept() {
            Callee::Inlined
        } else if self.is_subject(Side::Old, function) {
            Callee::Mixed
        } else {
            Callee::Own
        }
    }

    /// What a call in the old proposition means when only `kept` has its old version.
    pub fn mixed(&self, function: FunctionId, kept: Option<FunctionId>) -> Callee {
        let leads_to = |kept| self.changed_in(vec![self.pair.old[function].body]).contains(&kept);
        let is_predicate = self.version(Side::Old).is_plain_predicate(function);
        match self.versions_of(Side::Old, function) {
            _ if is_predicate && kept.is_some_and(|it| it == function || leads_to(it)) => Callee::Inlined,
            Some((_, new)) if kept != Some(function) && self.is_subject(Side::Old, function) => {
                Callee::New(new)
            }
            _ => Callee::Own,
        }
    }
}

impl Review<'_, '_> {
    /// Whether the old proposition, wherever it was true, is so with its calls taken as `callee` says.
    pub(super) fn holds_with(
        &mut self,
        signature: &Signature,
        mixture: Option<&Mixture>,
        callee: Callees,
        was_proved: bool,
    ) -> Answer {
        let mut question = signature.within_old_types();
        question.mixture = mixture.cloned();
        if !was_proved {
            let held = signature.formula(&mut question, Side::Old, &|_, _| Callee::Own);
            let Some(held) = held else { return Answer::types_differ() };
            question.suppose(held);
        }
        let claim = signature.formula(&mut question, Side::Old, &|function, _| callee(function));
        self.ask(claim.zip(Some(question)))
    }

    /// If several of its functions changed, the proposition must hold with each one's old version in turn.
    pub(super) fn mix_versions(&mut self, signature: &Signature, was_proved: bool, notes: &mut Notes) {
        let old = signature.pair.old;
        let mut note = |kept: FunctionId, answer| {
            let function = old.name(old[kept].name).to_owned();
            notes.weakened_unless(Change::FailsWithOld { function }, answer)
        };
        let is_mere_wording =
            |it| signature.version(Side::Old).is_plain_predicate(it) && signature.is_wrapper(it);
        let mut changed = signature.changed_functions();
        changed.retain(|it| signature.is_subject(Side::Old, *it) && !is_mere_wording(*it));
        let mut is_noted = false;
        for kept in changed.iter().filter(|_| changed.len() > 1) {
            let callee = |function| signature.mixed(function, Some(*kept));
            is_noted |= note(*kept, self.holds_with(signature, None, &callee, was_proved));
        }
        if is_noted {
            return;
        }
        for mixture in &signature.mixtures() {
            let callee = |function| signature.mixed_deeply(function, mixture);
            note(mixture.kept.0, self.holds_with(signature, Some(mixture), &callee, was_proved));
        }
    }
}
