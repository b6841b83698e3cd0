//! Two versions of a declaration: their marks, their examples, and on request what they do.

use flang_lang::callgraph::reached;
use flang_lang::ir::{DeclarationId, ExprId, ExprKind, FunctionId, Prim, Program, Rounding};

use super::Review;
use super::contracts::Outcome;
use super::correspondence::Side;
use super::examples::compare_examples;
use super::finding::{Bump, Change, Class, Notes};
use super::items::Item;
use super::outline::opaque;
use super::outline::{Wording, compare_marks, outside_subset, rounding_modes};
use super::question::Answer;
use super::signature::Signature;

impl Review<'_, '_> {
    pub(super) fn compare_items(&mut self, old: &Item, new: &Item, notes: &mut Notes) -> Outcome {
        let pair = self.pair;
        if let Some(lost) = old.names.lost_in(new.names) {
            let change = match old.names.overlaps(new.names) {
                true => Change::LostName { name: lost.to_owned() },
                false => Change::Renamed { to: new.name.to_owned() },
            };
            notes.add(Class::Silent, Bump::Major, change);
        }
        match (old.is_public, new.is_public) {
            (true, false) => notes.add(Class::Silent, Bump::Major, Change::LostPublic),
            (false, true) => {
                Notes::public(notes.findings, &notes.name).add(Class::Silent, Bump::Minor, Change::NowPublic)
            }
            _ => {}
        }
        let written = old.written.zip(new.written);
        let functions = old.function.zip(new.function);
        let pairings = functions
            .map(|(old, new)| self.pairings(DeclarationId::Function(old), DeclarationId::Function(new)));
        let pairings = pairings.unwrap_or_default();
        let signature = pairings.first();
        // A flang type that is only narrowed, widened or renamed is dealt with by what it admits.
        if old.shape != new.shape && (written.is_some() || !signature.is_some_and(Signature::is_called_alike))
        {
            let change = Change::Shape { old: old.shape.clone(), new: new.shape.clone() };
            notes.add(Class::Changed, Bump::Major, change);
        }
        let is_rounded_otherwise = match (written, functions) {
            (Some((old, new)), _) => is_swapped(&rounding_modes(old), &rounding_modes(new)),
            (None, Some((old, new))) => is_swapped(&roundings(pair.old, old), &roundings(pair.new, new)),
            (None, None) => false,
        };
        if is_rounded_otherwise {
            notes.add(Class::Weakened, Bump::Major, Change::Rounding);
        }

        let versions = written.map(|(old, new)| [(&pair.old.outline, old), (&pair.new.outline, new)]);
        let wording = Wording { versions, is_in_core: functions.is_some() };
        wording.compare_types(notes);
        wording.compare_clauses(notes);
        match (written, functions) {
            (Some((old, new)), _) => compare_marks(old, new, notes),
            (None, Some((old, new))) => {
                match (pair.old[old].total, pair.new[new].total) {
                    (true, false) => notes.add(Class::Weakened, Bump::Major, Change::LostTotal),
                    (false, true) => notes.add(Class::Stricter, Bump::Minor, Change::NowTotal),
                    _ => {}
                }
                if let Some(signature) = signature {
                    compare_examples(pair, signature, [old, new], notes);
                }
            }
            (None, None) => {}
        }
        if self.options.behaviour
            && old.written.is_none_or(|it| !it.body.is_empty())
            && !old.has_same_body(new, pair)
        {
            match signature.filter(|_| old.is_judged() && new.is_judged()) {
                Some(signature) => {
                    let is_opaque = [old, new]
                        .iter()
                        .flat_map(|it| it.written)
                        .any(|it| it.has_unknowns || it.has_effects);
                    self.compare_behaviour(signature, is_opaque, notes);
                }
                None => notes.doubt(Change::OtherBehaviour, outside_subset()),
            }
        }
        let Some((signature, others)) = pairings.split_first() else { return Outcome::default() };
        signature.compare_interface(notes);
        if signature.unwitnessed(Side::New) > signature.unwitnessed(Side::Old) {
            notes.add(Class::Weakened, Bump::Major, Change::UnwitnessedRequires);
        }
        if !others.is_empty() && !self.look_for_swap(&pairings, notes) {
            others.iter().for_each(|other| _ = self.compare_contracts(other, &wording, notes));
        }
        Outcome { is_rounded_otherwise, ..self.compare_contracts(signature, &wording, notes) }
    }

    /// Parameters may change places only if no caller can tell. Says whether it noted that one may.
    fn look_for_swap(&mut self, pairings: &[Signature], notes: &mut Notes) -> bool {
        let [old, new] = [Side::Old, Side::New].map(|side| pairings[0].params_text(side));
        pairings.iter().any(|signature| {
            let change = Change::Swapped { old: old.clone(), new: new.clone() };
            notes.weakened_unless(change, self.returns_the_same(signature))
        })
    }

    /// Whether the new version returns what the old one does, on the inputs that both admit.
    fn returns_the_same(&mut self, signature: &Signature) -> Answer {
        self.ask(signature.result().and_then(|result| {
            let mut question = signature.admitted_by_both(signature.params().len())?;
            let body = signature.call(&mut question, Side::Old)?;
            question.suppose_returns(body, result);
            let call = signature.call(&mut question, Side::New)?;
            let args = vec![question.read(result), call];
            Some((question.test(Prim::Equal, args), question))
        }))
    }

    /// Equal results prove nothing where a body `is_opaque`.
    fn compare_behaviour(&mut self, signature: &Signature, is_opaque: bool, notes: &mut Notes) {
        for side in [Side::Old, Side::New] {
            match self.returns_the_same(&signature.from(side)) {
                Answer::Yes => {}
                Answer::Unknown(reason) => return notes.doubt(Change::OtherBehaviour, reason),
                Answer::No(counterexample) => {
                    let value = counterexample.result.unwrap_or_default();
                    let change = match side {
                        Side::Old => Change::OtherResult { was: value },
                        Side::New => Change::NewResult { is: value },
                    };
                    return notes.show(Class::Changed, Bump::Major, change, Some(counterexample.input));
                }
            }
        }
        match is_opaque {
            true => notes.doubt(Change::OtherBehaviour, opaque()),
            false => notes.add(Class::Equivalent, Bump::Patch, Change::SameBehaviour),
        }
    }
}

impl Signature<'_> {
    /// How many `существует` in the preconditions cannot be run. The prover may still find them true.
    fn unwitnessed(&self, side: Side) -> usize {
        let program = self.pair.side(side);
        let clauses = self.scope(side).requires.iter().map(|it| it.condition);
        let bodies = reached(program, clauses.clone()).into_iter().map(|it| program[it].body);
        let exprs = clauses.chain(bodies).flat_map(|root| program.walk(root));
        exprs.filter(|it| matches!(program[*it].kind, ExprKind::Exists { witness: None, .. })).count()
    }
}

fn roundings(program: &Program, function: FunctionId) -> Vec<Rounding> {
    let mode = |expr: ExprId| match program[expr].kind {
        ExprKind::Prim { op: Prim::Round(mode) | Prim::RoundQuotient(mode), .. } => Some(mode),
        _ => None,
    };
    program.walk(program[function].body).filter_map(mode).collect()
}

/// Whether one mode has given way to another, and not just been added or dropped.
fn is_swapped<T: PartialEq>(old: &[T], new: &[T]) -> bool {
    let count = |modes: &[T], mode: &T| modes.iter().filter(|it| *it == mode).count();
    let loses = |from: &[T], to: &[T]| from.iter().any(|mode| count(to, mode) < count(from, mode));
    (old.len() == new.len() && old != new) || (loses(old, new) && loses(new, old))
}
