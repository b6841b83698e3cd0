//! The types, preconditions and postconditions of a function, compared by implication.
//!
//! Admitting more inputs is the weaker promise, since a guard is lost; so is allowing more results.

use super::Review;
use super::correspondence::{Pair, Side};
use super::finding::{Bump, Change, Class, Notes};
use super::outline::Wording;
use super::question::{Answer, Question};
use super::signature::Signature;
use crate::core::print::type_source;
use crate::core::{Clause, ExprId, FunctionId, Owner, Slot, Type};
use crate::diagnostic::Bilingual;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Requires,
    Ensures,
}

impl Kind {
    /// What it means that a clause of `side` does not follow from the other side's.
    pub fn change(self, side: Side, clause: String) -> (Class, Bump, Change) {
        match (self, side) {
            (Kind::Requires, Side::Old) => (Class::Weakened, Bump::Minor, Change::LostRequires { clause }),
            (Kind::Requires, Side::New) => (Class::Stricter, Bump::Major, Change::GainedRequires { clause }),
            (Kind::Ensures, Side::Old) => (Class::Weakened, Bump::Major, Change::LostEnsures { clause }),
            (Kind::Ensures, Side::New) => (Class::Stricter, Bump::Minor, Change::GainedEnsures { clause }),
        }
    }
}

/// What later steps of the review need to know of the comparison.
#[derive(Default)]
pub struct Outcome {
    pub admits_less: bool,
    /// The positions of the new postconditions that say more than the old ones.
    pub gained: Vec<usize>,
}

pub fn types_differ() -> Answer {
    Answer::Unknown(Bilingual::new(
        "изменились типы, о которых идёт речь",
        "the types that it speaks of have changed",
    ))
}

impl<'s> Signature<'s> {
    pub fn clauses(&self, side: Side, kind: Kind) -> Vec<&'s Clause> {
        match (kind, self.owner(side)) {
            (Kind::Ensures, Owner::Function(function)) => {
                self.pair.side(side)[function].ensures.iter().map(|it| &it.clause).collect()
            }
            _ => self.scope(side).requires.iter().collect(),
        }
    }

    /// A clause that calls its own function speaks of whatever that function is.
    pub fn own_name(&self, side: Side, function: FunctionId) -> Option<String> {
        (self.owner(side) == Owner::Function(function))
            .then(|| self.pair.new.name_of(self.owner(Side::New)).to_owned())
    }

    pub fn copy(&self, question: &mut Question, side: Side, clause: &Clause) -> Option<ExprId> {
        self.at(side, &|side, function| self.own_name(side, function), |place| {
            question.copy(place, clause.condition)
        })
    }

    /// The position of a clause of the other side that has the very form of `clause`.
    pub fn twin(&self, side: Side, kind: Kind, clause: &Clause) -> Option<usize> {
        let print = |side, clause: &Clause| {
            self.pair.fingerprint(side, clause.condition, &self.slots(side), &|function| {
                self.own_name(side, function)
            })
        };
        let own = print(side, clause)?;
        self.clauses(side.other(), kind).into_iter().position(|other| print(side.other(), other) == Some(own))
    }

    /// Supposes that the first `count` inputs, typed as `typed_by` has them, are of the types of `side` too.
    fn suppose_types(&self, question: &mut Question, side: Side, typed_by: Side, count: usize) {
        for (position, variable) in self.variables[..count].iter().enumerate() {
            if let Some((_, ty)) = variable.on(side) {
                let fits = question.fits(
                    side,
                    ty,
                    (Slot(position as u32), &self.input_type(position, typed_by)),
                    &mut true,
                );
                question.suppose(fits);
            }
        }
    }

    fn suppose_clauses(&self, question: &mut Question, side: Side, clauses: &[&Clause]) -> Option<()> {
        clauses.iter().try_for_each(|clause| {
            self.copy(question, side, clause).map(|condition| question.suppose(condition))
        })
    }

    /// A question about the first `count` variables, on the inputs that each of `sides` admits.
    pub fn admitted(&self, sides: &[Side], count: usize) -> Option<Question<'s>> {
        let mut question = self.question(sides[0], count);
        for side in sides.iter().copied() {
            self.suppose_types(
                &mut question,
                side,
                sides[0],
                if side == sides[0] { count } else { self.params().len() },
            );
            self.suppose_clauses(&mut question, side, &self.clauses(side, Kind::Requires))?;
        }
        Some(question)
    }

    /// A question about all that `side` allows: its inputs or, on inputs that both admit, its results.
    fn allowed(&self, side: Side, kind: Kind) -> Option<Question<'s>> {
        if kind == Kind::Requires {
            return self.admitted(&[side], self.params().len());
        }
        let mut question =
            self.admitted(&[side, side.other()], self.variables.len()).filter(|_| self.has_result)?;
        self.suppose_clauses(&mut question, side, &self.clauses(side, kind))?;
        Some(question)
    }
}

impl Review<'_, '_> {
    pub(super) fn compare_contracts(
        &mut self,
        signature: &Signature,
        wording: &Wording,
        notes: &mut Notes,
    ) -> Outcome {
        let mut outcome = Outcome::default();
        for side in [Side::Old, Side::New] {
            outcome.admits_less |= self.compare_types(signature, side, notes) && side == Side::New;
            for kind in [Kind::Requires, Kind::Ensures] {
                for (position, clause) in signature.clauses(side, kind).into_iter().enumerate() {
                    let Some(text) = wording.text(side, kind, position, || {
                        self.version(side).text(self.pair.side(side)[clause.condition].span)
                    }) else {
                        continue;
                    };
                    if signature.twin(side, kind, clause).is_some() {
                        continue;
                    }
                    let answer = wording.qualify(side, kind, self.follows(signature, side, kind, position));
                    if note(notes, kind.change(side, text), answer) && side == Side::New {
                        outcome.admits_less |= kind == Kind::Requires;
                        outcome.gained.extend((kind == Kind::Ensures).then_some(position));
                    }
                }
            }
        }
        outcome
    }

    /// Whether a clause of `side` follows from the other side's. Those before it are taken as met, as
    /// they may guard it and are asked about in their own turn.
    fn follows(&mut self, signature: &Signature, side: Side, kind: Kind, position: usize) -> Answer {
        let clauses = signature.clauses(side, kind);
        let prepared = signature.allowed(side.other(), kind).and_then(|mut question| {
            let count =
                if kind == Kind::Requires { signature.params().len() } else { signature.variables.len() };
            signature.suppose_types(&mut question, side, side.other(), count);
            signature.suppose_clauses(&mut question, side, &clauses[..position])?;
            Some((signature.copy(&mut question, side, clauses[position])?, question))
        });
        match prepared {
            Some((claim, question)) => {
                question.ask(None, claim, signature.type_params(), self.options.effort, self.crew)
            }
            None => types_differ(),
        }
    }

    /// Notes where the other side allows a value outside a type of `side`. Says whether an input does.
    fn compare_types(&mut self, signature: &Signature, side: Side, notes: &mut Notes) -> bool {
        let (pair, mut is_any_input) = (self.pair, false);
        let spell = |ty: &Type| {
            Bilingual::from_fn(|lang| {
                type_source(pair.side(side), ty, &signature.scope(side).type_params, lang)
            })
        };
        let change = |param: Option<&str>, ty: &Type| match (param.map(str::to_owned), side) {
            (Some(param), Side::Old) => {
                (Class::Weakened, Bump::Minor, Change::WiderParam { param, old: spell(ty) })
            }
            (Some(param), Side::New) => {
                (Class::Stricter, Bump::Major, Change::NarrowerParam { param, new: spell(ty) })
            }
            (None, Side::Old) => (Class::Weakened, Bump::Major, Change::WiderResult { old: spell(ty) }),
            (None, Side::New) => (Class::Stricter, Bump::Minor, Change::NarrowerResult { new: spell(ty) }),
        };
        for (position, variable) in signature.variables.iter().enumerate() {
            let Some(((_, ty), _)) = variable.on(side).zip(variable.on(side.other())) else { continue };
            let (known, is_input) =
                (signature.input_type(position, side.other()), position < signature.params().len());
            if pair.holds_all(side, ty, &known, &mut Vec::new()) {
                // A question has only the new records and sums, so it cannot hold what they have shed.
                let swapped = Pair { old: pair.new, new: pair.old };
                if side == Side::New
                    && variable
                        .old
                        .is_some_and(|(_, old)| !swapped.holds_all(Side::Old, ty, old, &mut Vec::new()))
                {
                    let (class, bump, change) = change(is_input.then_some(variable.name), ty);
                    notes.add(class, bump, change);
                    is_any_input |= is_input;
                }
                continue;
            }
            let answer = signature
                .allowed(side.other(), if is_input { Kind::Requires } else { Kind::Ensures })
                .map(|mut question| {
                    let mut is_exact = true;
                    let claim = question.fits(side, ty, (Slot(position as u32), &known), &mut is_exact);
                    match question.ask(None, claim, signature.type_params(), self.options.effort, self.crew) {
                        Answer::Yes if !is_exact => types_differ(),
                        answer => answer,
                    }
                });
            is_any_input |= note(
                notes,
                change(is_input.then_some(variable.name), ty),
                answer.unwrap_or_else(types_differ),
            ) && is_input;
        }
        for variable in &signature.retyped {
            if let Some(((_, ty), (_, other))) = variable.on(side).zip(variable.on(side.other()))
                && is_widening(ty, other)
            {
                let (class, bump, change) = change(Some(variable.name), ty);
                notes.add(class, bump, change);
                is_any_input = true;
            }
        }
        is_any_input
    }
}

/// Whether `wide` has numbers that `narrow`, of another base type, does not.
fn is_widening(narrow: &Type, wide: &Type) -> bool {
    match (narrow, wide) {
        (Type::Word(narrow), Type::Word(wide)) => {
            wide.least() < narrow.least() || wide.greatest() > narrow.greatest()
        }
        (Type::Word(_), Type::ExactNatural)
        | (Type::Word(_) | Type::ExactNatural, Type::BigInteger | Type::Fraction) => true,
        (Type::Decimal(narrow), Type::Decimal(wide)) => narrow < wide,
        (Type::List(narrow), Type::List(wide)) => is_widening(narrow, wide),
        _ => false,
    }
}

/// Notes the change unless the answer rules it out, and says whether it did.
pub fn note(notes: &mut Notes, (class, bump, change): (Class, Bump, Change), answer: Answer) -> bool {
    match answer {
        Answer::Yes => return false,
        Answer::No(counterexample) => notes.show(class, bump, change, Some(counterexample.input)),
        Answer::Unknown(reason) if class == Class::Weakened => notes.doubt(change, reason),
        // Stricter or the same, it weakens nothing.
        Answer::Unknown(reason) => {
            notes.add(Class::Changed, bump, Change::Perhaps { change: Box::new(change), reason })
        }
    }
    true
}
