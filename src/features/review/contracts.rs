//! The types, preconditions and postconditions of a function, compared by implication.
//!
//! Admitting more inputs is the weaker contract, since a guard is lost; so is allowing more results.

use flang_lang::diagnostic::Bilingual;
use flang_lang::ir::print::type_source;
use flang_lang::ir::{Clause, DeclarationId, ExprId, ExprKind, FunctionId, Slot};

use super::Review;
use super::copying::Callee;
use super::correspondence::Side;
use super::finding::{Bump, Change, Class, Effect, Notes};
use super::outline::Wording;
use super::question::{Answer, Question};
use super::signature::Signature;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Requires,
    Ensures,
}

impl Kind {
    /// What it means that a clause of `side` does not follow from the other side's.
    pub fn change(self, side: Side, clause: String) -> Effect {
        match (self, side) {
            (Kind::Requires, Side::Old) => (Class::Weakened, Bump::Minor, Change::LostRequires { clause }),
            (Kind::Requires, Side::New) => (Class::Stricter, Bump::Major, Change::GainedRequires { clause }),
            (Kind::Ensures, Side::Old) => (Class::Weakened, Bump::Major, Change::LostEnsures { clause }),
            (Kind::Ensures, Side::New) => (Class::Stricter, Bump::Minor, Change::GainedEnsures { clause }),
        }
    }

    /// What it means that the other side allows a value outside `ty`, a type of `side`.
    fn type_change(self, side: Side, param: String, ty: Bilingual) -> Effect {
        match (self, side) {
            (Kind::Requires, Side::Old) => {
                (Class::Weakened, Bump::Minor, Change::WiderParam { param, old: ty })
            }
            (Kind::Requires, Side::New) => {
                (Class::Stricter, Bump::Major, Change::NarrowerParam { param, new: ty })
            }
            (Kind::Ensures, Side::Old) => (Class::Weakened, Bump::Major, Change::WiderResult { old: ty }),
            (Kind::Ensures, Side::New) => (Class::Stricter, Bump::Minor, Change::NarrowerResult { new: ty }),
        }
    }
}

/// What later steps of the review need to know of the comparison.
#[derive(Default)]
pub struct Outcome {
    pub admits_less: bool,
    pub is_rounded_otherwise: bool,
    /// The positions of the old postconditions that have a finding.
    pub lost: Vec<usize>,
}

impl<'s> Signature<'s> {
    pub fn clauses(&self, side: Side, kind: Kind) -> Vec<&'s Clause> {
        match (kind, self.declaration(side)) {
            (Kind::Ensures, DeclarationId::Function(function)) => {
                self.pair.side(side)[function].ensures.iter().map(|it| &it.clause).collect()
            }
            _ => self.scope(side).requires.iter().collect(),
        }
    }

    /// How many of the variables such clauses speak of.
    fn reach(&self, kind: Kind) -> usize {
        if kind == Kind::Requires { self.params().len() } else { self.variables.len() }
    }

    /// A clause that calls its own function speaks of whatever that function is.
    fn callee(&self, side: Side, function: FunctionId) -> Callee {
        match self.functions() {
            Some((_, new)) if self.declaration(side).as_function() == Some(function) => Callee::AnyValue(new),
            _ => Callee::Own,
        }
    }

    fn copy(&self, question: &mut Question, side: Side, clause: &Clause) -> Option<ExprId> {
        self.at(side, &|function| self.callee(side, function), |place| question.copy(place, clause.condition))
    }

    /// The position of a new clause that has the very form of the old `clause`.
    pub fn twin(&self, kind: Kind, clause: &Clause) -> Option<usize> {
        let callee = |side, function| self.callee(side, function);
        let is_twin = |new: &Clause| self.have_same_form(clause.condition, new.condition, &callee);
        self.clauses(Side::New, kind).into_iter().position(is_twin)
    }

    fn suppose_new(&self, question: &mut Question, clauses: &[&Clause]) -> Option<()> {
        clauses.iter().try_for_each(|it| self.copy(question, Side::New, it).map(|it| question.suppose(it)))
    }

    /// Supposes the old types of the first `count` variables, and the old `clauses` as far as they can be said.
    fn suppose_old(&self, question: &mut Question, count: usize, kind: Kind, clauses: &[&Clause]) {
        let types = self.old_types(question, count, &mut true);
        question.suppose(types);
        for clause in clauses {
            // A copy that fails may leave a function half made.
            let mut attempt = question.clone();
            match self.copy(&mut attempt, Side::Old, clause) {
                Some(condition) => {
                    *question = attempt;
                    question.suppose(condition);
                }
                None => question.lacks_premise |= self.twin(kind, clause).is_none(),
            }
        }
    }

    /// A question about the first `count` variables, on the inputs that the new version admits.
    pub fn admitted(&self, count: usize) -> Option<Question<'s>> {
        let mut question = self.question(count);
        self.suppose_new(&mut question, &self.clauses(Side::New, Kind::Requires))?;
        Some(question)
    }

    /// A question about all the variables of a proposition, with their old types.
    pub fn within_old_types(&self) -> Question<'s> {
        let mut question = self.question(self.variables.len());
        self.suppose_old(&mut question, self.variables.len(), Kind::Requires, &[]);
        question
    }

    pub fn admitted_by_both(&self, count: usize) -> Option<Question<'s>> {
        let mut question = self.admitted(count)?;
        let requires = self.clauses(Side::Old, Kind::Requires);
        self.suppose_old(&mut question, self.params().len(), Kind::Requires, &requires);
        Some(question)
    }

    /// A question about all that the new version allows: its inputs or, on inputs that both admit, the
    /// results that meet `ensures`.
    fn allowed(&self, kind: Kind, ensures: &[&Clause]) -> Option<Question<'s>> {
        if kind == Kind::Requires {
            return self.admitted(self.reach(kind));
        }
        let mut question = self.admitted_by_both(self.reach(kind))?;
        self.suppose_new(&mut question, ensures)?;
        Some(question)
    }

    /// Whether a new clause of this kind mentions the variable in `slot`.
    fn is_constrained(&self, kind: Kind, slot: Slot) -> bool {
        let program = self.pair.new;
        let mut exprs = self.clauses(Side::New, kind).into_iter().flat_map(|it| program.walk(it.condition));
        exprs.any(|expr| program[expr].kind == ExprKind::Local(slot))
    }

    /// As [`Notes::unless_yes`]. The result in an answer is one that the contract allows, and that the
    /// function may never give, so it is kept out of the witness.
    fn note(&self, notes: &mut Notes, (class, bump, mut change): Effect, mut answer: Answer) -> bool {
        if let Answer::No(counterexample) = &mut answer
            && counterexample.input.0.len() > self.params().len()
        {
            let (_, result) = counterexample.input.0.remove(self.params().len());
            change = Change::Excludes { change: Box::new(change), result };
        }
        notes.unless_yes((class, bump, change), answer)
    }
}

impl Review<'_, '_> {
    pub fn compare_contracts(
        &mut self,
        signature: &Signature,
        wording: &Wording,
        notes: &mut Notes,
    ) -> Outcome {
        let mut outcome = Outcome::default();
        for side in [Side::Old, Side::New] {
            let signature = &signature.from(side);
            outcome.admits_less |= self.compare_types(signature, side, notes) && side == Side::New;
            let ensures = signature.clauses(Side::New, Kind::Ensures);
            for kind in [Kind::Requires, Kind::Ensures] {
                for (position, clause) in signature.clauses(Side::Old, kind).into_iter().enumerate() {
                    let source = || signature.version(Side::Old).text_of(clause);
                    let Some(text) = wording.text(side, kind, position, source) else { continue };
                    if signature.twin(kind, clause).is_some() {
                        continue;
                    }
                    let answer =
                        wording.qualify(side, kind, self.follows(signature, kind, position, &ensures));
                    match (signature.note(notes, kind.change(side, text), answer), side, kind) {
                        (true, Side::Old, Kind::Ensures) => outcome.lost.push(position),
                        (true, Side::New, Kind::Requires) => outcome.admits_less = true,
                        _ => {}
                    }
                }
            }
        }
        outcome
    }

    /// Whether an old clause follows from the new preconditions and, if it is a postcondition, from
    /// `ensures`. Those before it are taken as met, as they may guard it and are asked about in their own turn.
    pub fn follows(&mut self, signature: &Signature, kind: Kind, at: usize, ensures: &[&Clause]) -> Answer {
        let clauses = signature.clauses(Side::Old, kind);
        self.ask(signature.allowed(kind, ensures).and_then(|mut question| {
            signature.suppose_old(&mut question, signature.reach(kind), kind, &clauses[..at]);
            Some((signature.copy(&mut question, Side::Old, clauses[at])?, question))
        }))
    }

    /// Notes where the new version of `signature` allows a value outside an old type, which is one of
    /// `side`. Says whether an input does.
    fn compare_types(&mut self, signature: &Signature, side: Side, notes: &mut Notes) -> bool {
        let pair = signature.pair;
        let mut is_any_input = false;
        for (position, variable) in signature.variables.iter().enumerate() {
            let Some(((_, wanted), (slot, known))) = variable.old.zip(variable.new) else { continue };
            if pair.holds_all(wanted, known) {
                continue;
            }
            let kind = if position < signature.params().len() { Kind::Requires } else { Kind::Ensures };
            let mut is_exact = true;
            let question = signature.allowed(kind, &signature.clauses(Side::New, Kind::Ensures));
            let prepared = question.map(|mut it| (it.fits(wanted, Slot(position as u32), &mut is_exact), it));
            let type_params = &signature.scope(Side::Old).type_params;
            let ty = Bilingual::from_fn(|lang| type_source(pair.old, wanted, type_params, lang));
            let (class, bump, change) = kind.type_change(side, variable.name.to_owned(), ty);
            match self.ask(prepared) {
                Answer::Yes if is_exact => continue,
                // The type has more values, and no clause could shut them out.
                Answer::Yes | Answer::Unknown(_) if !signature.is_constrained(kind, slot) => {
                    notes.add(class, bump, change)
                }
                Answer::Yes => _ = notes.unless_yes((class, bump, change), Answer::types_differ()),
                answer => _ = signature.note(notes, (class, bump, change), answer),
            }
            is_any_input |= kind == Kind::Requires;
        }
        is_any_input
    }
}
