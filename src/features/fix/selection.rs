//! What a run of `fix` was asked to do.

use flang_kernel::verdict::{Remedy, Repair, Verdict, ViolationClass};
use flang_lang::diagnostic::FileId;
use flang_lang::ir::{ClaimId, Program};

/// Which claims to repair, and how.
pub struct Selection {
    /// If there are none, the claims that special numbers alone break.
    pub names: Vec<String>,
    pub of: Option<String>,
    pub kind: Option<Remedy>,
}

impl Selection {
    /// Only a claim of the root file can be named.
    pub fn is_named(&self, program: &Program, claim: ClaimId) -> bool {
        let clause = program.claim(claim);
        let function = claim.declaration().as_function();
        clause.span.file == FileId::ROOT
            && self.names.iter().any(|name| program.is_called(clause.name, name))
            && self
                .of
                .as_deref()
                .is_none_or(|of| function.is_some_and(|it| program.is_called(program[it].name, of)))
    }

    pub(super) fn wants(&self, program: &Program, verdict: &Verdict) -> bool {
        match verdict.class() {
            None => false,
            Some(_) if !self.names.is_empty() => self.is_named(program, verdict.claim),
            Some(class) => {
                class == ViolationClass::SpecialOnly && program.claim(verdict.claim).span.file == FileId::ROOT
            }
        }
    }

    /// Whether a narrower type would be our idea, and not the user's.
    pub(super) fn is_cautious(&self, is_special_only: bool) -> bool {
        is_special_only && self.kind.is_none()
    }

    pub(super) fn allows(&self, repair: &Repair, claim: ClaimId) -> bool {
        self.kind.is_none_or(|kind| {
            kind == repair.remedy || (kind == Remedy::Qualification && is_premise(repair, claim))
        })
    }
}

/// Whether it changes the claim alone, as a guard on a proposition does too.
pub fn is_premise(repair: &Repair, claim: ClaimId) -> bool {
    match claim {
        ClaimId::Postcondition(..) => repair.remedy == Remedy::Qualification,
        ClaimId::Proposition(_) => repair.remedy == Remedy::Precondition,
    }
}
