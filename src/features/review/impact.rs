//! What the change does to the verdicts: proofs lost, new faults, violations silenced, callers broken.

use flang_kernel::verdict::{ClaimStatus, FaultStatus, Input, ProofScope, Verdicts};
use flang_lang::diagnostic::{Bilingual, Code, Diagnostic, Lang, Localize};
use flang_lang::eval::Limits;
use flang_lang::ir::{ClaimId, DeclarationId, ExprId, ExprKind, FunctionId, Program};

use super::Review;
use super::contracts::{Kind, Outcome};
use super::copying::Callee;
use super::correspondence::Side;
use super::finding::{Bump, Change, Class, Finding, Notes};
use super::items::Item;
use super::names::Names;
use super::outline::{opaque, outside_subset};
use super::propositions::Restatement;
use super::question::Answer;
use super::signature::Signature;
use crate::driver::verify;

/// Two versions of a declaration, and what comparing them showed.
pub struct Compared<'c> {
    pub old: &'c Item<'c>,
    pub new: &'c Item<'c>,
    pub outcome: Outcome,
}

/// What `check --proof` says of one side.
#[derive(Default)]
struct Results {
    verdicts: Verdicts,
    /// Other than violated claims.
    errors: Vec<Diagnostic>,
}

impl Results {
    fn status(&self, claim: ClaimId) -> Option<&ClaimStatus> {
        self.verdicts.claims.iter().find(|verdict| verdict.claim == claim).map(|verdict| &verdict.status)
    }

    fn is_proved(&self, claim: ClaimId) -> bool {
        matches!(self.status(claim), Some(ClaimStatus::Proved(_)))
    }

    /// Whether `function` leaves a type or a precondition to be checked as it runs. No question sees such a check.
    fn has_open_guard(&self, program: &Program, function: FunctionId) -> bool {
        let is_guard = |site: ExprId| match program[site].kind {
            ExprKind::Refine { .. } => true,
            ref kind => kind.function().is_some_and(|callee| program[callee].scope.implied > 0),
        };
        let mut open = self.verdicts.faults.iter().filter(|it| matches!(it.status, FaultStatus::Unknown));
        open.any(|fault| fault.function == function && is_guard(fault.site))
    }

    /// `Some` if the claim is violated.
    fn witness(&self, claim: ClaimId) -> Option<Input> {
        let ClaimStatus::Violated(violation) = self.status(claim)? else { return None };
        Some(violation.counterexamples.first().map(|it| it.input.clone()).unwrap_or_default())
    }
}

struct Impact {
    before: Results,
    after: Results,
    /// The new claims that need no finding of their own for being violated.
    accounted_for: Vec<ClaimId>,
}

fn name_of(program: &Program, claim: ClaimId) -> String {
    program.name(program.claim(claim).name).to_owned()
}

impl Review<'_, '_> {
    pub(super) fn assess_impact(
        &mut self,
        declarations: &[Compared],
        successors: &[(FunctionId, FunctionId)],
        propositions: &[Restatement],
        findings: &mut Vec<Finding>,
    ) {
        let pair = self.pair;
        let [before, after] = [Side::Old, Side::New].map(|side| self.examine(side));
        let mut impact = Impact { before, after, accounted_for: Vec::new() };
        let is_typed = self.new.module.is_some_and(|module| module.typed().is_some());
        let mut changed = Vec::new();
        for Compared { old, new, outcome } in declarations {
            let mut notes = Notes::public(findings, new.name);
            let has_changed = is_typed && !old.has_same_body(new, pair);
            let is_judged = old.is_judged() && new.is_judged();
            if has_changed && !is_judged && old.written.is_some_and(|it| !it.returns.is_empty()) {
                notes.doubt(Change::NowFaults, outside_subset());
            }
            let Some((old, new)) = old.function.zip(new.function) else { continue };
            let signature = self.signature(DeclarationId::Function(old), DeclarationId::Function(new));
            let is_rewritten = has_changed && is_judged;
            for at in 0..pair.old[old].ensures.len() {
                self.trace_postcondition(&signature, at, is_rewritten, outcome, &mut impact, &mut notes);
            }
            changed.extend(has_changed.then_some(DeclarationId::Function(new)));
            // Another rounding overflows at another place, and has its finding already.
            if is_rewritten && !outcome.is_rounded_otherwise {
                self.look_for_fault(&signature, new, &impact, &mut notes);
            }
        }
        for (old, new) in successors.iter().copied() {
            if is_typed
                && self.covers(Some(pair.old[old].span), None)
                && self.covers(None, Some(pair.new[new].span))
            {
                let signature = self.signature(DeclarationId::Function(old), DeclarationId::Function(new));
                let mut notes = Notes::public(findings, pair.new.name(pair.new[new].name));
                self.look_for_fault(&signature, new, &impact, &mut notes);
            }
        }
        for restatement in propositions {
            let name = pair.new.name_of(DeclarationId::Proposition(restatement.new));
            self.trace_proposition(restatement, &mut impact, &mut Notes::public(findings, name));
        }

        for claim in impact.after.verdicts.claims.iter().map(|verdict| verdict.claim) {
            if let Some(witness) = impact.after.witness(claim)
                && !impact.accounted_for.contains(&claim)
                && self.covers(None, Some(pair.new.claim(claim).span))
            {
                let mut notes = Notes::public(findings, pair.new.name_of(claim.declaration()));
                let change = Change::Violated { claim: name_of(pair.new, claim) };
                notes.show(Class::Breaks, Bump::Patch, change, Some(witness));
            }
        }
        self.note_new_errors(&impact, &changed, findings);
    }

    fn look_for_fault(&mut self, signature: &Signature, new: FunctionId, impact: &Impact, notes: &mut Notes) {
        if !impact.after.verdicts.partial.contains(&new) && self.cut_short.is_none() {
            return;
        }
        let mut answer = self.still_meets(signature, None);
        if answer.is_yes() && impact.after.has_open_guard(self.pair.new, new) {
            answer = Answer::Unknown(Bilingual::new(
                "не доказано, что пройдёт проверка типа или инварианта",
                "a check of a type or an invariant is not proved to pass",
            ));
        }
        // One question cannot tell the unknown values of one version from those of the other.
        let declared = self.pair.new.outline.declarations.iter().find(|it| it.function == Some(new));
        if answer.is_yes() && declared.is_some_and(|it| it.has_unknowns) {
            answer = Answer::Unknown(opaque());
        }
        notes.weakened_unless(Change::NowFaults, answer);
    }

    fn examine(&mut self, side: Side) -> Results {
        let Some(module) = self.version(side).module else { return Results::default() };
        let verdicts = module.typed().map_or_else(Verdicts::default, |typed| {
            verify(typed.program, typed.termination, &ProofScope::Everything, self.effort, self.pool).0
        });
        let mut errors = module.diagnostics_apart_from_claims(&verdicts, Limits::default());
        self.note_if_cut_short(&errors);
        errors.retain(|it| it.is_error() && it.code() != Code::CutShort);
        Results { verdicts, errors }
    }

    /// An error in one of the `changed` functions is a contract that its new code does not keep.
    fn note_new_errors(&self, impact: &Impact, changed: &[DeclarationId], findings: &mut Vec<Finding>) {
        let program = self.pair.new;
        let words = |error: &Diagnostic| error.problem.localize(Lang::En);
        let is_new = |error: &&Diagnostic| !impact.before.errors.iter().any(|old| words(old) == words(error));
        for error in impact.after.errors.iter().filter(is_new) {
            let Some(span) = error.span else { continue };
            let starts = program.declarations().map(|it| (program.span_of(it), it));
            let earlier = starts.filter(|(start, _)| start.file == span.file && start.start <= span.start);
            let enclosing = earlier.max().map(|(_, declaration)| declaration);
            let class = match enclosing.is_some_and(|declaration| changed.contains(&declaration)) {
                true => Class::Weakened,
                false if self.covers(None, Some(span)) => Class::Breaks,
                false => continue,
            };
            let name = enclosing.map_or("", |declaration| program.name_of(declaration)).to_owned();
            let error = Bilingual::from_fn(|lang| error.problem.localize(lang));
            Notes { findings, name, is_public: false }.add(class, Bump::Patch, Change::Rejected { error });
        }
    }

    /// Notes that `new`, which restates a proved claim, is not proved.
    fn note_lost_proof(&self, new: ClaimId, impact: &mut Impact, notes: &mut Notes) {
        let claim = name_of(self.pair.new, new);
        impact.accounted_for.push(new);
        match impact.after.witness(new) {
            None => self.note_unproved(Change::NowUnproved { claim }, notes),
            witness => notes.show(Class::Weakened, Bump::Major, Change::NowViolated { claim }, witness),
        }
    }

    /// A proof that the prover had no time for is not known to be lost.
    fn note_unproved(&self, change: Change, notes: &mut Notes) {
        match &self.cut_short {
            Some(reason) => notes.doubt(change, reason.clone()),
            None => notes.add(Class::Weakened, Bump::Patch, change),
        }
    }

    /// What has become of the old postcondition at `position`.
    fn trace_postcondition(
        &mut self,
        signature: &Signature,
        position: usize,
        has_changed: bool,
        outcome: &Outcome,
        impact: &mut Impact,
        notes: &mut Notes,
    ) {
        let pair = self.pair;
        let old = signature.declaration(Side::Old).claim(position);
        let claim = name_of(pair.old, old);
        let new_ones = pair.new.claims_of(signature.declaration(Side::New));
        let twin = signature.twin(Kind::Ensures, pair.old.claim(old)).map(|at| new_ones[at]);
        let names = Names::of(pair.old, pair.old.claim(old).name);
        let is_namesake = |new: &ClaimId| names.overlaps(Names::of(pair.new, pair.new.claim(*new).name));
        let successor = twin.or_else(|| new_ones.iter().copied().find(is_namesake));
        let (proved, unproved): (Vec<_>, Vec<_>) =
            new_ones.iter().partition(|new| impact.after.is_proved(**new));
        let is_lost = outcome.lost.contains(&position);
        let is_kept = twin.map_or(unproved.is_empty(), |twin| proved.contains(&twin));

        if impact.before.is_proved(old) {
            let premises: Vec<_> = proved.iter().map(|it| pair.new.claim(*it)).collect();
            let mut is_implied = || self.follows(signature, Kind::Ensures, position, &premises).is_yes();
            if is_kept || (twin.is_none() && !is_lost && is_implied()) {
                return;
            }
            let reversed = signature.from(Side::New);
            let is_new = |it: &&ClaimId| reversed.twin(Kind::Ensures, pair.new.claim(**it)).is_none();
            match (successor.filter(|it| unproved.contains(it)), unproved.iter().find(is_new)) {
                (Some(successor), _) => self.note_lost_proof(successor, impact, notes),
                _ if is_lost => {}
                (None, Some(new)) => {
                    self.note_unproved(Change::Restated { claim, successor: name_of(pair.new, *new) }, notes)
                }
                (None, None) => self.note_unproved(Change::NowUnproved { claim }, notes),
            }
            return;
        }

        let was_violated = impact.before.witness(old).is_some();
        let is_violated = successor.is_some_and(|it| impact.after.witness(it).is_some());
        let fails_anew = has_changed && !is_kept && !is_lost && {
            let answer = self.still_meets(signature, Some((old, twin)));
            let is_refuted = matches!(answer, Answer::No(_));
            notes.weakened_unless(Change::NowFails { claim: claim.clone() }, answer) && is_refuted
        };
        impact.accounted_for.extend(successor.filter(|_| was_violated || fails_anew));
        if was_violated && !is_violated && !is_lost && outcome.admits_less {
            let answer = self.is_mended(&signature.from(Side::New), old);
            notes.weakened_unless(Change::Silenced { claim }, answer);
        }
    }

    fn trace_proposition(&mut self, restatement: &Restatement, impact: &mut Impact, notes: &mut Notes) {
        let old = ClaimId::Proposition(restatement.old);
        let new = ClaimId::Proposition(restatement.new);
        let signature = self.signature(old.declaration(), new.declaration());
        let was_proved = impact.before.is_proved(old);
        let is_proved = impact.after.is_proved(new);
        if was_proved && !is_proved {
            return self.note_lost_proof(new, impact, notes);
        }
        impact.accounted_for.extend(impact.before.witness(old).map(|_| new));
        if restatement.is_weaker {
            return;
        }
        if !is_proved && !signature.changed_functions().is_empty() {
            let change = Change::NowFails { claim: name_of(self.pair.old, old) };
            let answer = self.holds_with(&signature, None, &|it| signature.mixed(it, None), false);
            if notes.weakened_unless(change, answer) {
                return;
            }
        }
        self.mix_versions(&signature, was_proved, notes);
    }

    /// Whether, on the inputs that both admit, the new body returns wherever the old one did. Given an old
    /// claim and its twin, whether the new body's result meets it wherever the old one's did.
    fn still_meets(&mut self, signature: &Signature, claims: Option<(ClaimId, Option<ClaimId>)>) -> Answer {
        let pair = signature.pair;
        let own = &|_| Callee::Own;
        self.ask(signature.functions().and_then(|(old, new)| {
            let mut question = signature.admitted_by_both(signature.params().len())?;
            let condition = claims.map(|(claim, _)| pair.old.claim(claim).condition);
            let met = signature.at(Side::Old, own, |place| question.call_meets(place, old, condition))?;
            question.suppose(met);
            let Some((claim, twin)) = claims else {
                let returns = signature.at(Side::New, own, |place| question.call_meets(place, new, None))?;
                return Some((returns, question));
            };
            let body = signature.call(&mut question, Side::New)?;
            question.suppose_returns(body, signature.result()?);
            let (side, claim) = twin.map_or((Side::Old, claim), |twin| (Side::New, twin));
            let condition = pair.side(side).claim(claim).condition;
            Some((signature.own_copy(&mut question, side, condition)?, question))
        }))
    }

    /// Whether the new body meets `claim` on every input that the old version admitted. Those may be
    /// outside the new types, so the question is put to the `reversed` signature.
    fn is_mended(&mut self, reversed: &Signature, claim: ClaimId) -> Answer {
        self.ask(reversed.result().and_then(|result| {
            let mut question = reversed.admitted(reversed.params().len())?;
            let body = reversed.call(&mut question, Side::Old)?;
            question.suppose_returns(body, result);
            let condition = reversed.pair.new.claim(claim).condition;
            Some((reversed.own_copy(&mut question, Side::New, condition)?, question))
        }))
    }
}
