//! What the change does to the verdicts: proofs lost, violations silenced, callers broken.

use rustc_hash::FxHashMap;

use super::Review;
use super::contracts::{Kind, Outcome, note, types_differ};
use super::correspondence::Side;
use super::finding::{Bump, Change, Class, Finding, Notes};
use super::signature::Signature;
use crate::core::{ClaimId, FunctionId, Owner, Slot, StatementId};
use crate::diagnostic::{Bilingual, Diagnostic, Lang, Localize};
use crate::eval::{Compiled, Limits};
use crate::prove::{self, Extent, Subject};
use crate::verdict::{Standing, Verdicts};

fn standing(verdicts: &Verdicts, claim: ClaimId) -> Option<&Standing> {
    verdicts.claims.iter().find(|verdict| verdict.claim == claim).map(|verdict| &verdict.standing)
}

impl Review<'_, '_> {
    /// `outcomes` are by new function.
    pub(super) fn assess_impact(
        &mut self,
        outcomes: &FxHashMap<FunctionId, Outcome>,
        statements: &[(StatementId, StatementId)],
        findings: &mut Vec<Finding>,
    ) {
        let pair = self.pair;
        let [(before, old_errors), (after, new_errors)] =
            [Side::Old, Side::New].map(|side| self.examine(side));
        for verdict in after
            .claims
            .iter()
            .filter(|verdict| self.covers(pair.new.claim(verdict.claim).span))
            .collect::<Vec<_>>()
        {
            let (owner, claim) =
                (verdict.claim.owner(), pair.new.name(pair.new.claim(verdict.claim).name).to_owned());
            let earlier = self.earlier_claims(verdict.claim, outcomes, statements);
            let standings: Vec<_> = earlier.iter().filter_map(|claim| standing(&before, *claim)).collect();
            let was_proved =
                !standings.is_empty() && standings.iter().all(|it| matches!(it, Standing::Proved(_)));
            let was_violated = standings.iter().any(|it| matches!(it, Standing::Violated(_)));
            let mut notes = Notes { findings, name: pair.new.name_of(owner).to_owned(), is_public: true };
            match &verdict.standing {
                Standing::Violated(violation) if !was_violated => {
                    let witness = violation.counterexamples.last().map(|it| it.input.clone());
                    match was_proved {
                        true => {
                            notes.show(Class::Weakened, Bump::Major, Change::NowViolated { claim }, witness)
                        }
                        false => notes.show(Class::Breaks, Bump::Patch, Change::Violated { claim }, witness),
                    }
                }
                Standing::Violated(_) => {}
                Standing::Open(_) | Standing::Conditional { .. } if was_proved => {
                    notes.add(Class::Weakened, Bump::Patch, Change::NowUnproved { claim });
                }
                _ if was_violated => self.look_for_silencing(verdict.claim, outcomes, &mut notes),
                _ => {}
            }
        }

        // A program that does not type-check has no verdicts, so every proof that the old one had is lost.
        if self.new.module.is_some_and(|module| module.typed().is_none()) {
            for verdict in
                before.claims.iter().filter(|it| it.is_proved() && self.covers(pair.old.claim(it.claim).span))
            {
                let (name, claim) = (
                    pair.old.name_of(verdict.claim.owner()),
                    pair.old.name(pair.old.claim(verdict.claim).name),
                );
                let mut notes = Notes { findings, name: name.to_owned(), is_public: true };
                notes.add(Class::Weakened, Bump::Patch, Change::NowUnproved { claim: claim.to_owned() });
            }
        }

        let words = |error: &Diagnostic| error.problem.localize(Lang::En);
        for error in
            new_errors.iter().filter(|error| !old_errors.iter().any(|old| words(old) == words(error)))
        {
            let Some(span) = error.span.filter(|span| self.covers(*span)) else { continue };
            let starts = pair.new.owners().map(|owner| (pair.new.span_of(owner), owner));
            let enclosing =
                starts.filter(|(start, _)| start.file == span.file && start.start <= span.start).max();
            let name = enclosing.map_or("", |(_, owner)| pair.new.name_of(owner)).to_owned();
            let error = Bilingual::from_fn(|lang| error.problem.localize(lang));
            Notes { findings, name, is_public: false }.add(
                Class::Breaks,
                Bump::Patch,
                Change::Rejected { error },
            );
        }
    }

    /// The verdicts of one side, and its errors other than violated claims.
    fn examine(&mut self, side: Side) -> (Verdicts, Vec<Diagnostic>) {
        let Some(module) = self.version(side).module else { return Default::default() };
        let Some(typed) = module.typed() else {
            return (
                Verdicts::default(),
                module.diagnostics().into_iter().filter(Diagnostic::is_error).collect(),
            );
        };
        let compiled = Compiled::new(typed.program, typed.termination);
        let subject = Subject { program: typed.program, termination: typed.termination, compiled: &compiled };
        let (verdicts, _) = prove::verify(subject, &Extent::Everything, self.options.effort, self.crew);
        let examples = typed.example_diagnostics(Limits::default(), typed.claims().collect(), &|_| true);
        let errors =
            typed.termination.diagnostics().iter().chain(&verdicts.diagnostics).cloned().chain(examples);
        let errors = errors.filter(Diagnostic::is_error).collect();
        (verdicts, errors)
    }

    fn signature_of(&self, new: FunctionId) -> Option<(FunctionId, Signature<'_>)> {
        let (old, _) = self.functions.iter().find(|(_, it)| *it == new)?;
        Some((*old, Signature::of(self, Owner::Function(*old), Owner::Function(new))))
    }

    /// The old claims that `claim` restates: the one of its name or form, or if it is only a
    /// rewording, all of its function's.
    fn earlier_claims(
        &self,
        claim: ClaimId,
        outcomes: &FxHashMap<FunctionId, Outcome>,
        statements: &[(StatementId, StatementId)],
    ) -> Vec<ClaimId> {
        let (pair, clause) = (self.pair, self.pair.new.claim(claim));
        let (function, position) = match claim {
            ClaimId::Postcondition(function, position) => (function, position),
            ClaimId::Statement(new) => {
                return statements
                    .iter()
                    .filter(|(_, it)| *it == new)
                    .map(|(old, _)| ClaimId::Statement(*old))
                    .collect();
            }
        };
        let Some((old, signature)) = self.signature_of(function) else { return Vec::new() };
        let named = pair.old[old]
            .ensures
            .iter()
            .position(|it| pair.old.name(it.clause.name) == pair.new.name(clause.name));
        match signature.twin(Side::New, Kind::Ensures, clause).or(named) {
            Some(same) => vec![ClaimId::Postcondition(old, same)],
            None if outcomes.get(&function).is_some_and(|it| it.gained.contains(&position)) => Vec::new(),
            None => pair.old.claims_of(Owner::Function(old)),
        }
    }

    /// Asks whether the new body still breaks `claim` on an input that the old version admitted.
    fn look_for_silencing(
        &mut self,
        claim: ClaimId,
        outcomes: &FxHashMap<FunctionId, Outcome>,
        notes: &mut Notes,
    ) {
        let ClaimId::Postcondition(function, _) = claim else { return };
        let versions = self.functions.iter().find(|(_, it)| *it == function);
        let Some((old, _)) = versions.filter(|_| outcomes.get(&function).is_some_and(|it| it.admits_less))
        else {
            return;
        };
        let (signature, clause) = (
            Signature::of(self, Owner::Function(*old), Owner::Function(function)),
            self.pair.new.claim(claim),
        );
        let count = signature.params().len();
        let prepared = signature.admitted(&[Side::Old], count).filter(|_| signature.has_result).and_then(
            |mut question| {
                let parts = signature.at(Side::New, &|_, _| None, |place| {
                    question.call(place, function).zip(question.copy(place, clause.condition))
                });
                Some((parts?, question))
            },
        );
        let answer = prepared.map_or_else(types_differ, |((body, claim), question)| {
            question.ask(
                Some((body, Slot(count as u32))),
                claim,
                signature.type_params(),
                self.options.effort,
                self.crew,
            )
        });
        let claim = self.pair.new.name(clause.name).to_owned();
        note(notes, (Class::Weakened, Bump::Major, Change::Silenced { claim }), answer);
    }
}
