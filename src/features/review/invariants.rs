//! The invariants of classes, compared by implication.

use flang_lang::diagnostic::{Bilingual, Span};
use flang_lang::ir::{DataId, ExprId, Invariant, Slot, Type};

use super::Review;
use super::copying::{Callee, Place};
use super::correspondence::{Pair, Side};
use super::finding::{Bump, Change, Class, Finding, Notes};
use super::question::{Answer, Question};

const OBJECT: [Option<Slot>; 1] = [Some(Slot(0))];

fn copy(question: &mut Question, side: Side, invariant: &Invariant) -> Option<ExprId> {
    let place = Place { side, scope: &invariant.scope, inputs: &OBJECT, callee: &|_| Callee::Own };
    question.copy(place, invariant.clause.condition)
}

impl Review<'_, '_> {
    pub(super) fn compare_invariants(&mut self, findings: &mut Vec<Finding>) {
        for (side, pair) in [(Side::Old, self.pair), (Side::New, self.pair.reversed())] {
            for (id, class) in (0..).map(DataId).zip(&pair.old.data) {
                let Some(first) = class.invariants.first() else { continue };
                let other = pair.data(id);
                let other_span = other.and_then(|it| Some(pair.new[it].invariants.first()?.clause.span));
                let is_covered = match side {
                    Side::Old => self.covers(Some(first.clause.span), other_span),
                    Side::New => self.covers(other_span, Some(first.clause.span)),
                };
                let mut notes = Notes::public(findings, pair.old.name(class.name));
                match other {
                    _ if !is_covered => {}
                    Some(other) => self.compare_class(pair, side, [id, other], &mut notes),
                    None if side == Side::Old => {
                        let kind = Bilingual::new("класс", "class");
                        notes.add(Class::Weakened, Bump::Major, Change::GoneWithContracts { kind });
                    }
                    None => {}
                }
            }
        }
    }

    /// The old program of `pair` is that of `side`.
    fn compare_class(&mut self, pair: Pair, side: Side, classes: [DataId; 2], notes: &mut Notes) {
        for (position, invariant) in pair.old[classes[0]].invariants.iter().enumerate() {
            let clause = self.version(side).text_of(&invariant.clause);
            // Callers both give and get objects, so either change may break them.
            let change = match side {
                Side::Old => (Class::Weakened, Bump::Major, Change::LostInvariant { clause }),
                Side::New => (Class::Stricter, Bump::Major, Change::GainedInvariant { clause }),
            };
            notes.unless_yes(change, self.invariant_follows(pair, classes, position));
        }
    }

    /// Whether an old invariant follows from the new ones, and the old ones before it.
    fn invariant_follows(&mut self, pair: Pair, [old, new]: [DataId; 2], position: usize) -> Answer {
        let invariants = &pair.old[old].invariants;
        let asked = &invariants[position];
        let print = |side, it: &Invariant| {
            Pair { on_common_values: true, ..pair }.fingerprint(side, it.clause.condition, &OBJECT, &|_| None)
        };
        let own = print(Side::Old, asked);
        if own.is_some() && pair.new[new].invariants.iter().any(|other| print(Side::New, other) == own) {
            return Answer::Yes;
        }
        let fields = pair.new[new].constructors.iter().flat_map(|it| &pair.new[*it].fields);
        let type_params =
            fields.map(|it| params_needed(&it.ty)).fold(asked.scope.type_params.len(), usize::max);
        let mut question = Question::new(pair, Span::default(), type_params);
        let object = &asked.scope.locals[0];
        let ty = Type::Data(new, (0..type_params as u32).map(Type::Param).collect());
        let slot = question.input(pair.old.name(object.name), ty);
        let new_ones = pair.new[new].invariants.iter().map(|it| (Side::New, it));
        let mut premises = new_ones.chain(invariants[..position].iter().map(|it| (Side::Old, it)));
        let fits = question.fits(&object.ty, slot, &mut true);
        question.suppose(fits);
        let stated =
            premises.try_for_each(|(side, it)| copy(&mut question, side, it).map(|it| question.suppose(it)));
        self.ask(stated.and_then(|()| Some((copy(&mut question, Side::Old, asked)?, question))))
    }
}

/// How many type parameters `ty` takes for granted.
fn params_needed(ty: &Type) -> usize {
    match ty {
        Type::Param(position) => *position as usize + 1,
        _ => ty.parts().map(params_needed).max().unwrap_or(0),
    }
}
