//! `flang fix`: repairs that are applied to the source.
//!
//! The claims of a file are taken one at a time, callees first. Each of their `candidates` is made in a `draft` of
//! the files. It stays only if the whole check then proves its claim, and the `comparison` finds nothing worse than
//! before, in that file or in one that imports it. Nothing here writes to the disk.

mod candidates;
mod comparison;
mod draft;
mod imports;
mod report;
mod selection;

pub use draft::Draft;
pub use imports::Imports;
pub use report::FileFix;
pub use selection::Selection;

use std::mem::discriminant;
use std::path::{Path, PathBuf};

use flang_kernel::verdict::{ProofScope, Remedy, Repair, ViolationClass};
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::eval::Limits;
use flang_lang::ir::{ClaimId, DeclarationId};

use crate::driver::PoolProver;
use crate::driver::repair::{Finiteness, for_ordinary_inputs, restrict_caller};
use candidates::{Candidate, candidates};
use comparison::{ClaimKey, Comparison, Version, problems};
use report::{Change, Objection, Refusal, Step};
use selection::is_premise;

/// Repairs the claims of one file.
pub struct Fixer<'f, 'p> {
    pub prover: &'f mut PoolProver<'p>,
    pub selection: &'f Selection,
    pub limits: Limits,
    pub draft: &'f mut Draft,
    pub path: &'f Path,
    /// Each comes after those of them that it imports.
    pub importers: &'f [PathBuf],
}

/// A draft that has passed.
struct Accepted {
    draft: Draft,
    version: Version,
    changes: Vec<Change>,
}

impl Fixer<'_, '_> {
    pub fn fix(&mut self) -> Result<FileFix, CallProblem> {
        let mut current = Version::of(self.draft.load(self.path)?, self.prover, self.limits);
        let mut steps = Vec::new();
        let mut refusals: Vec<(ClaimKey, Refusal)> = Vec::new();
        while let Some(claim) = self
            .targets(&current)
            .into_iter()
            .find(|claim| refusals.iter().all(|(refused, _)| Some(refused) != current.key(*claim).as_ref()))
        {
            match self.mend(&current, claim) {
                Ok(accepted) => steps.push(self.adopt(&mut current, accepted)),
                Err(refusal) => refusals.extend(current.key(claim).map(|key| (key, refusal))),
            }
        }
        // One that is left may be a lemma of another, whatever their order.
        let left = self.targets(&current);
        if let Some(accepted) = self.mend_together(&current, &left) {
            steps.push(self.adopt(&mut current, accepted));
        }
        Ok(FileFix::new(current, steps, refusals, self.selection, self.is_late()))
    }

    fn is_late(&mut self) -> bool {
        (self.prover.pool.worker().interrupted)()
    }

    /// Callees first, since their claims are the lemmas of their callers'.
    fn targets(&self, version: &Version) -> Vec<ClaimId> {
        let Some(typed) = version.module.typed() else { return Vec::new() };
        let wanted = version.verdicts.claims.iter().filter(|it| self.selection.wants(typed.program, it));
        let mut claims: Vec<_> = wanted.map(|verdict| verdict.claim).collect();
        let order = typed.termination.proof_order();
        claims
            .sort_by_cached_key(|claim| order.iter().position(|group| group.contains(&claim.declaration())));
        claims
    }

    fn adopt(&mut self, current: &mut Version, Accepted { draft, version, changes }: Accepted) -> Step {
        let proved = version.newly_proved(current);
        *self.draft = draft;
        *current = version;
        Step { changes, proved }
    }

    fn mend(&mut self, current: &Version, claim: ClaimId) -> Result<Accepted, Refusal> {
        let mut refusal = Refusal::from(Objection::NoRepair);
        let mut pending = candidates(current, claim, self.selection, self.prover)?;
        while let Some(candidate) = pending.pop_front().filter(|_| !self.is_late()) {
            let (repair, spreads) = match candidate {
                Candidate::Alone { repair, spreads } => (repair, spreads),
                Candidate::Together(claims) => match self.mend_together(current, &claims) {
                    Some(accepted) => return Ok(accepted),
                    None => continue,
                },
            };
            let objection = match self.attempt(current, claim, &repair, spreads) {
                Ok(accepted) => return Ok(accepted),
                Err(objection) => objection,
            };
            // Only that the inputs are ordinary can be asked of any caller.
            if matches!(objection, Objection::Rejected { .. })
                && (repair.remedy, spreads) == (Remedy::Precondition, false)
                && current.class(claim) == Some(ViolationClass::SpecialOnly)
            {
                pending.push_back(Candidate::Alone { repair: repair.clone(), spreads: true });
            }
            // Of the repairs that meet one objection, the first is the shortest.
            if discriminant(&objection) != discriminant(&refusal.objection) {
                refusal = Refusal { repair: Some(repair.source), objection };
            }
        }
        Err(if self.is_late() { Objection::CutShort.into() } else { refusal })
    }

    fn attempt(
        &mut self,
        current: &Version,
        claim: ClaimId,
        repair: &Repair,
        spreads: bool,
    ) -> Result<Accepted, Objection> {
        let program = current.program()?;
        let binds_callers =
            claim.declaration().as_function().is_some() && repair.remedy != Remedy::Qualification;
        let is_special_only = current.class(claim) == Some(ViolationClass::SpecialOnly);
        let comparison = Comparison { selection: self.selection, binds_callers, is_special_only };
        let mut draft = self.draft.clone();
        draft.edit(self.path, &repair.edits);
        let mut changes = vec![Change::new(self.path, program, claim.declaration(), repair)];
        if binds_callers {
            current.has_no_problems()?;
            let reason = program.name_in(program.claim(claim).name, current.module.linked.lang);
            let is_cautious = self.selection.is_cautious(is_special_only);
            changes.extend(self.settle_calls(
                &mut draft,
                spreads.then_some((repair.remedy, reason)),
                is_cautious,
            )?);
        }
        let version = self.version(&draft, self.path)?;
        comparison.of(current, &version)?;
        if !current.key(claim).is_some_and(|key| version.proves(&key)) {
            return Err(Objection::NotProved);
        }
        self.compare_importers(&draft, &comparison)?;
        Ok(Accepted { draft, version, changes })
    }

    /// Has every call in `draft` accepted. If need be, callers get the remedy to `spread`, for the claim that it names.
    fn settle_calls(
        &mut self,
        draft: &mut Draft,
        spread: Option<(Remedy, &str)>,
        is_cautious: bool,
    ) -> Result<Vec<Change>, Objection> {
        let mut changes = Vec::new();
        for path in [self.path].into_iter().chain(self.importers.iter().map(PathBuf::as_path)) {
            loop {
                let mut module = draft.load(path)?;
                let (verdicts, _) = self.prover.prove_without_repairs(&mut module, &ProofScope::CallSites);
                let errors = problems([module.diagnostics(), verdicts.diagnostics].concat());
                let Some(first) = errors.first() else { break };
                let objection = || Objection::rejected(&module, first);
                let (typed, spread) =
                    module.typed().zip(spread).filter(|_| draft.may_edit(path)).ok_or_else(objection)?;
                let unmet: Vec<_> = errors.iter().filter_map(|error| error.span).collect();
                let (caller, next) =
                    restrict_caller(&module.linked, typed.program, &unmet, spread, is_cautious)
                        .ok_or_else(objection)?;
                let change = Change::new(path, typed.program, DeclarationId::Function(caller), &next);
                if changes.contains(&change) {
                    return Err(objection());
                }
                draft.edit(path, &next.edits);
                changes.push(change);
            }
        }
        Ok(changes)
    }

    fn version(&mut self, draft: &Draft, path: &Path) -> Result<Version, Objection> {
        Ok(Version::of(draft.load(path)?, self.prover, self.limits))
    }

    fn compare_importers(&mut self, draft: &Draft, comparison: &Comparison) -> Result<(), Objection> {
        for path in self.importers {
            let before = self.draft.load(path)?;
            if comparison.binds_callers {
                let before = Version::of(before, self.prover, self.limits);
                before.has_no_problems()?;
                comparison.of(&before, &self.version(draft, path)?)?;
            } else {
                // A violated claim was no lemma of theirs, but a theorem may repeat it and a helper may clash.
                let after = draft.load(path)?;
                let [known, found] = [&before, &after].map(|module| problems(module.diagnostics()));
                found.get(known.len()).map_or(Ok(()), |new| Err(Objection::rejected(&after, new)))?;
            }
        }
        Ok(())
    }

    /// Gives a premise to as many of `claims` as are then proved.
    fn mend_together(&mut self, current: &Version, claims: &[ClaimId]) -> Option<Accepted> {
        let mut chosen = self.targets(current);
        chosen.retain(|claim| {
            claims.contains(claim)
                && current.class(*claim) == Some(ViolationClass::SpecialOnly)
                && current.has_ordinary_case(*claim)
        });
        let keys: Vec<_> = chosen.into_iter().filter_map(|claim| current.key(claim)).collect();
        let comparison =
            Comparison { selection: self.selection, binds_callers: false, is_special_only: true };
        [Finiteness::ByDifference, Finiteness::ByBounds].into_iter().find_map(|finiteness| {
            let mut keys = keys.clone();
            while !keys.is_empty() && !self.is_late() {
                let (draft, changes) = self.with_premises(&keys, finiteness)?;
                let version = self.version(&draft, self.path).ok()?;
                if changes.len() == keys.iter().filter(|key| version.proves(key)).count() {
                    comparison.of(current, &version).ok()?;
                    self.compare_importers(&draft, &comparison).ok()?;
                    return Some(Accepted { draft, version, changes });
                }
                keys.retain(|key| version.proves(key));
            }
            None
        })
    }

    /// The draft in which those of `claims` that can take a premise speak of ordinary inputs alone, if there are any.
    fn with_premises(&self, claims: &[ClaimKey], finiteness: Finiteness) -> Option<(Draft, Vec<Change>)> {
        let mut draft = self.draft.clone();
        let mut changes = Vec::new();
        for key in claims {
            let module = draft.load(self.path).ok()?;
            let program = module.typed()?.program;
            let claim = key.find(program)?;
            let mut repairs = for_ordinary_inputs(&module.linked, program, claim, finiteness);
            repairs.retain(|repair| is_premise(repair, claim) && self.selection.allows(repair, claim));
            let Some(repair) = repairs.first() else { continue };
            let mut next = draft.clone();
            next.edit(self.path, &repair.edits);
            if next.load(self.path).ok()?.typed().is_some() {
                draft = next;
                changes.push(Change::new(self.path, program, claim.declaration(), repair));
            }
        }
        (!changes.is_empty()).then_some((draft, changes))
    }
}
