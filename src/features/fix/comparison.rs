//! Whether an edit has made anything worse.

use flang_kernel::verdict::{ClaimStatus, Fault, FaultStatus, ProofScope, Verdict, Verdicts, ViolationClass};
use flang_lang::diagnostic::{Bilingual, Code, Diagnostic, FileId, Severity};
use flang_lang::eval::{Checks, Judgement, Limits, Machine, judge};
use flang_lang::ir::{ClaimId, DeclarationId, Program, PropositionId};
use flang_prover::Proofs;
use rustc_hash::FxHashMap;

use super::report::{Objection, title};
use super::selection::Selection;
use crate::driver::repair::has_ordinary_case;
use crate::driver::{Module, PoolProver, with_context};

/// Names a declaration before and after an edit. A new helper may change the ids of functions.
#[derive(Clone, PartialEq, Eq, Hash)]
enum DeclarationKey {
    Function(FileId, String),
    Proposition(PropositionId),
}

impl DeclarationKey {
    fn of(program: &Program, declaration: DeclarationId) -> Self {
        match declaration {
            DeclarationId::Function(id) => {
                Self::Function(program[id].span.file, program.name_of(declaration).into())
            }
            DeclarationId::Proposition(id) => Self::Proposition(id),
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ClaimKey(DeclarationKey, usize);

impl ClaimKey {
    fn of(program: &Program, claim: ClaimId) -> Self {
        ClaimKey(DeclarationKey::of(program, claim.declaration()), claim.position())
    }

    pub fn find(&self, program: &Program) -> Option<ClaimId> {
        program
            .declarations()
            .find(|it| DeclarationKey::of(program, *it) == self.0)
            .map(|it| it.claim(self.1))
    }
}

/// One text of a file, checked as by `check`.
pub struct Version {
    pub module: Module,
    pub verdicts: Verdicts,
    pub proofs: Proofs,
    /// What rejects it or is not judged, violated claims apart.
    problems: Vec<Diagnostic>,
    /// Positions in `verdicts.claims`.
    claims: FxHashMap<ClaimKey, usize>,
}

pub fn problems(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.retain(|diagnostic| diagnostic.severity != Severity::Warning);
    diagnostics
}

impl Version {
    pub fn of(mut module: Module, prover: &mut PoolProver, limits: Limits) -> Version {
        let (verdicts, proofs) = prover.prove_without_repairs(&mut module, &ProofScope::File(Vec::new()));
        let problems = problems(module.diagnostics_apart_from_claims(&verdicts, limits));
        let keys = module.typed().into_iter().flat_map(|typed| {
            verdicts.claims.iter().map(move |verdict| ClaimKey::of(typed.program, verdict.claim))
        });
        let claims = keys.zip(0..).collect();
        Version { module, verdicts, proofs, problems, claims }
    }

    pub fn program(&self) -> Result<&Program, Objection> {
        self.module.typed().map(|typed| typed.program).ok_or_else(|| self.unchecked())
    }

    /// Otherwise it may have calls that nothing has checked.
    pub fn has_no_problems(&self) -> Result<(), Objection> {
        if self.problems.is_empty() { Ok(()) } else { Err(self.unchecked()) }
    }

    fn unchecked(&self) -> Objection {
        Objection::Unchecked { file: self.module.linked.sources.path(FileId::ROOT).to_owned() }
    }

    pub fn key(&self, claim: ClaimId) -> Option<ClaimKey> {
        Some(ClaimKey::of(self.program().ok()?, claim))
    }

    fn verdict(&self, key: &ClaimKey) -> Option<&Verdict> {
        self.claims.get(key).map(|at| &self.verdicts.claims[*at])
    }

    pub fn class(&self, claim: ClaimId) -> Option<ViolationClass> {
        self.verdict(&self.key(claim)?)?.class()
    }

    /// See [`has_ordinary_case`].
    pub fn has_ordinary_case(&self, claim: ClaimId) -> bool {
        let status = self.key(claim).and_then(|key| self.verdict(&key)).map(|verdict| &verdict.status);
        let (Some(typed), Some(ClaimStatus::Violated(violation))) = (self.module.typed(), status) else {
            return false;
        };
        with_context(typed.program, typed.termination, |context| has_ordinary_case(context, claim, violation))
    }

    pub fn proves(&self, key: &ClaimKey) -> bool {
        self.verdict(key).is_some_and(Verdict::is_proved)
    }

    /// The titles of the claims that were violated `before`, and are proved here.
    pub fn newly_proved(&self, before: &Version) -> Vec<Bilingual> {
        let Ok(program) = before.program() else { return Vec::new() };
        let violated = before.verdicts.claims.iter().filter(|it| it.class().is_some()).map(|it| it.claim);
        violated.filter(|it| self.proves(&ClaimKey::of(program, *it))).map(|it| title(program, it)).collect()
    }

    /// For each function, how many of its places are not shown to be safe. A recursion that is not
    /// shown to end counts as one.
    fn doubts(&self, program: &Program) -> FxHashMap<DeclarationKey, usize> {
        let Verdicts { faults, nonterminating, .. } = &self.verdicts;
        let functions = faults.iter().filter(|it| is_possible(it)).map(|fault| &fault.function);
        let mut counts = FxHashMap::default();
        for function in functions.chain(nonterminating) {
            *counts.entry(DeclarationKey::of(program, DeclarationId::Function(*function))).or_default() += 1;
        }
        counts
    }
}

fn is_possible(fault: &Fault) -> bool {
    !matches!(fault.status, FaultStatus::Impossible(_))
}

/// What the versions on either side of one repair are held to.
pub struct Comparison<'c> {
    pub selection: &'c Selection,
    pub binds_callers: bool,
    /// It is for a claim that special numbers alone break, and so has no excuse for hiding anything else.
    pub is_special_only: bool,
}

impl Comparison<'_> {
    pub fn of(&self, before: &Version, after: &Version) -> Result<(), Objection> {
        if after.problems.iter().any(|problem| problem.code() == Code::CutShort) {
            return Err(Objection::CutShort);
        }
        let is_new = |it: &&Diagnostic| before.problems.iter().all(|known| known.problem != it.problem);
        if let Some(problem) = after.problems.iter().find(is_new) {
            return Err(Objection::rejected(&after.module, problem));
        }
        let old = before.program()?;
        let new = after.program()?;
        for verdict in &before.verdicts.claims {
            self.of_claim(old, verdict, after)?;
        }
        let doubts = [before.doubts(old), after.doubts(new)];
        let now: FxHashMap<_, _> = new.declarations().map(|it| (DeclarationKey::of(new, it), it)).collect();
        for declaration in old.declarations() {
            let key = DeclarationKey::of(old, declaration);
            let [earlier, later] = doubts.each_ref().map(|counts| counts.get(&key));
            if later > earlier {
                return Err(Objection::AddsFault { function: old.name_of(declaration).to_owned() });
            }
            let params = |program: &Program, id| {
                Vec::from_iter(program.scope(id).params().iter().map(|it| it.ty.clone()))
            };
            if self.is_special_only
                && now.get(&key).is_some_and(|it| params(new, *it) != params(old, declaration))
            {
                has_nothing_to_hide(before, old, declaration)?;
            }
        }
        Ok(())
    }

    fn of_claim(&self, old: &Program, earlier: &Verdict, after: &Version) -> Result<(), Objection> {
        let later = after.verdict(&ClaimKey::of(old, earlier.claim));
        let is_proved = later.is_some_and(Verdict::is_proved);
        let class = later.and_then(Verdict::class);
        let claim = || title(old, earlier.claim);
        let is_asked = !self.is_special_only && self.selection.is_named(old, earlier.claim);
        match earlier.class() {
            None if earlier.is_proved() && !is_proved => Err(Objection::LosesProof { claim: claim() }),
            None => Ok(()),
            Some(ViolationClass::SpecialOnly) if !is_proved && class != earlier.class() => {
                Err(Objection::NotProved)
            }
            Some(_) if !is_proved && class.is_none() => Err(Objection::Hides { claim: claim() }),
            Some(ViolationClass::Ordinary) if !is_asked && !self.is_still_broken(old, earlier, after) => {
                Err(Objection::Hides { claim: claim() })
            }
            Some(_) => Ok(()),
        }
    }

    /// Whether its ordinary counterexamples still replay. Even a premise can be shared, by the classes of an interface.
    fn is_still_broken(&self, old: &Program, earlier: &Verdict, after: &Version) -> bool {
        let (Some(typed), ClaimStatus::Violated(violation)) = (after.module.typed(), &earlier.status) else {
            return false;
        };
        // Such a repair shuts out ordinary inputs only by a type, which `has_nothing_to_hide` sees to.
        if self.is_special_only {
            return true;
        }
        let Some(claim) = ClaimKey::of(old, earlier.claim).find(typed.program) else { return false };
        let compiled = typed.compile();
        let mut machine = Machine::new(&compiled, Limits::default(), Checks::Meaning);
        let mut breaks =
            |input: Vec<_>| matches!(judge(&mut machine, claim, &input), Judgement::Violated { .. });
        let mut ordinary = violation.counterexamples.iter().filter(|it| it.special_numbers.is_empty());
        ordinary.all(|it| it.values.thaw(typed.program).is_some_and(&mut breaks))
    }
}

/// A narrower type shuts out ordinary inputs, so none of them may break a claim of `declaration` or stop it.
fn has_nothing_to_hide(
    version: &Version,
    program: &Program,
    declaration: DeclarationId,
) -> Result<(), Objection> {
    let Verdicts { claims, faults, faults_of_callers, .. } = &version.verdicts;
    let is_settled = |it: &Verdict| it.is_proved() || it.class() == Some(ViolationClass::SpecialOnly);
    if let Some(doubtful) = claims.iter().find(|it| it.claim.declaration() == declaration && !is_settled(it))
    {
        return Err(Objection::Hides { claim: title(program, doubtful.claim) });
    }
    let mut own =
        faults.iter().chain(faults_of_callers).filter(|it| Some(it.function) == declaration.as_function());
    match own.any(is_possible) {
        true => Err(Objection::HidesFault { function: program.name_of(declaration).to_owned() }),
        false => Ok(()),
    }
}
