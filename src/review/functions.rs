//! Two versions of a declaration: their marks, their examples, and on request what they do.

use super::Review;
use super::contracts::{Outcome, types_differ};
use super::correspondence::Side;
use super::finding::{Bump, Change, Class, Notes};
use super::items::Item;
use super::outline::{Wording, compare_marks, outside_subset, rounding_modes};
use super::question::Answer;
use super::signature::Signature;
use crate::core::print::value_excerpt;
use crate::core::{Example, ExprId, ExprKind, FunctionId, Owner, Prim, Slot, Type};
use crate::diagnostic::Bilingual;
use crate::eval;

impl Review<'_, '_> {
    pub(super) fn compare_items(&mut self, old: &Item, new: &Item, notes: &mut Notes) -> Outcome {
        let pair = self.pair;
        if old.name != new.name {
            notes.add(Class::Silent, Bump::Major, Change::Renamed { to: new.name.to_owned() });
        }
        match (old.is_public, new.is_public) {
            (true, false) => notes.add(Class::Silent, Bump::Major, Change::LostPublic),
            (false, true) => Notes { is_public: true, name: notes.name.clone(), findings: notes.findings }
                .add(Class::Silent, Bump::Minor, Change::NowPublic),
            _ => {}
        }
        let written = old.written.zip(new.written);
        let functions = old.function.zip(new.function);
        let signature =
            functions.map(|(old, new)| Signature::of(self, Owner::Function(old), Owner::Function(new)));
        // A flang type that is only narrowed, widened or renamed is dealt with by what it admits.
        let is_comparable = |it: &Signature| {
            it.has_result
                && it.retyped.is_empty()
                && it.variables.iter().all(|it| it.old.is_some() && it.new.is_some())
        };
        if old.shape != new.shape && (written.is_some() || !signature.as_ref().is_some_and(is_comparable)) {
            notes.add(
                Class::Changed,
                Bump::Major,
                Change::Shape { old: old.shape.clone(), new: new.shape.clone() },
            );
        }
        let is_rounded_otherwise = match (written, functions) {
            (Some((old, new)), _) => is_swapped(&rounding_modes(old), &rounding_modes(new)),
            (None, Some((old, new))) => {
                is_swapped(&self.roundings(Side::Old, old), &self.roundings(Side::New, new))
            }
            (None, None) => false,
        };
        if is_rounded_otherwise {
            notes.add(Class::Weakened, Bump::Major, Change::Rounding);
        }

        let versions = written.map(|(old, new)| [(&pair.old.outline, old), (&pair.new.outline, new)]);
        let wording = Wording { versions, is_in_core: functions.is_some() };
        wording.compare(notes);
        match (written, functions) {
            (Some((old, new)), _) => compare_marks(old, new, notes),
            (None, Some((old, new))) => {
                match (pair.old[old].total, pair.new[new].total) {
                    (true, false) => notes.add(Class::Weakened, Bump::Major, Change::LostTotal),
                    (false, true) => notes.add(Class::Stricter, Bump::Minor, Change::NowTotal),
                    _ => {}
                }
                pair.old[old]
                    .examples
                    .iter()
                    .for_each(|example| self.compare_example(example, &pair.new[new].examples, notes));
            }
            (None, None) => {}
        }
        if self.options.behaviour
            && old.written.is_none_or(|it| !it.body.is_empty())
            && !old.has_same_body(new, pair)
        {
            match signature.as_ref().zip(functions).filter(|_| old.is_judged() && new.is_judged()) {
                Some((signature, (old, new))) => self.compare_behaviour(signature, [old, new], notes),
                None => notes.doubt(Change::OtherBehaviour, outside_subset()),
            }
        }
        signature.map(|signature| self.compare_contracts(&signature, &wording, notes)).unwrap_or_default()
    }

    fn roundings(&self, side: Side, function: FunctionId) -> Vec<crate::core::Rounding> {
        let program = self.pair.side(side);
        let mode = |expr: ExprId| match program[expr].kind {
            ExprKind::Prim { op: Prim::Round(mode) | Prim::RoundQuotient(mode), .. } => Some(mode),
            _ => None,
        };
        program.walk(program[function].body).filter_map(mode).collect()
    }

    fn compare_example(&self, old: &Example, candidates: &[Example], notes: &mut Notes) {
        let pair = self.pair;
        let spell = |side, expr| {
            Bilingual::from_fn(|lang| {
                value_excerpt(pair.side(side), &eval::constant(pair.side(side), expr), lang)
            })
        };
        let print = |side, expr| pair.fingerprint(side, expr, &[], &|_| None);
        let whole = |side, expr| {
            crate::core::print::value_source(
                pair.side(side),
                &eval::constant(pair.side(side), expr),
                Default::default(),
            )
        };
        // The form survives a renaming of types, and the text a reordering of fields.
        let is_same = |old: ExprId, new: ExprId| {
            print(Side::Old, old) == print(Side::New, new) || whole(Side::Old, old) == whole(Side::New, new)
        };
        let mut alike = candidates.iter().filter(|new| {
            old.args.len() <= new.args.len()
                && old.args.iter().zip(&new.args).all(|(old, new)| is_same(*old, *new))
        });
        if !alike.clone().any(|new| is_same(old.expected, new.expected)) {
            let example = pair.old.name(old.name).to_owned();
            let change = match alike.next() {
                Some(new) => Change::ExampleChanged {
                    example,
                    old: spell(Side::Old, old.expected),
                    new: spell(Side::New, new.expected),
                },
                None => Change::ExampleGone { example },
            };
            notes.add(Class::Weakened, Bump::Patch, change);
        }
    }

    /// On the inputs that both admit, each version must return what the other does.
    fn compare_behaviour(&mut self, signature: &Signature, [old, new]: [FunctionId; 2], notes: &mut Notes) {
        for (side, own, other) in [(Side::Old, old, new), (Side::New, new, old)] {
            let count = signature.params().len();
            let prepared = signature
                .admitted(&[Side::New, Side::Old], count)
                .filter(|_| signature.has_result)
                .and_then(|mut question| {
                    let body = signature.at(side, &|_, _| None, |place| question.call(place, own))?;
                    let args = vec![
                        question.read(Slot(count as u32)),
                        signature.at(side.other(), &|_, _| None, |place| question.call(place, other))?,
                    ];
                    Some((question.add(ExprKind::Prim { op: Prim::Equal, args }, Type::Bool), body, question))
                });
            let answer = prepared.map_or_else(types_differ, |(claim, body, question)| {
                question.ask(
                    Some((body, Slot(count as u32))),
                    claim,
                    signature.type_params(),
                    self.options.effort,
                    self.crew,
                )
            });
            match answer {
                Answer::Yes => {}
                Answer::Unknown(reason) => return notes.doubt(Change::OtherBehaviour, reason),
                Answer::No(counterexample) => {
                    let value = counterexample.result.unwrap_or_default();
                    let change = if side == Side::Old {
                        Change::OtherResult { was: value }
                    } else {
                        Change::NewResult { is: value }
                    };
                    return notes.show(Class::Changed, Bump::Major, change, Some(counterexample.input));
                }
            }
        }
        notes.add(Class::Equivalent, Bump::Patch, Change::SameBehaviour);
    }
}

/// Whether one mode has given way to another, and not just been added or dropped.
fn is_swapped<T: PartialEq>(old: &[T], new: &[T]) -> bool {
    let count = |modes: &[T], mode: &T| modes.iter().filter(|it| *it == mode).count();
    let loses = |from: &[T], to: &[T]| from.iter().any(|mode| count(to, mode) < count(from, mode));
    (old.len() == new.len() && old != new) || (loses(old, new) && loses(new, old))
}
