//! The repairs that are worth a whole check.

use std::collections::VecDeque;

use flang_kernel::verdict::{ClaimStatus, Remedy, Repair, ViolationClass};
use flang_lang::ir::ClaimId;

use super::comparison::Version;
use super::report::Objection;
use super::selection::Selection;
use crate::driver::repair::{Finiteness, Manner, Proved, for_ordinary_inputs};
use crate::driver::{PoolProver, with_context};

/// Of the repairs that the search has neither proved nor refuted, how many of each kind get the whole check.
const UNDECIDED_TRIES: usize = 2;

pub enum Candidate {
    /// If it `spreads`, callers that cannot meet it are restricted in their turn.
    Alone { repair: Repair, spreads: bool },
    /// The claims of a recursion speak of ordinary inputs all at once, since each may need the others' induction.
    Together(Vec<ClaimId>),
}

/// In the order in which they are tried.
pub fn candidates(
    current: &Version,
    claim: ClaimId,
    selection: &Selection,
    prover: &mut PoolProver,
) -> Result<VecDeque<Candidate>, Objection> {
    let linked = &current.module.linked;
    let verdict = current.verdicts.claims.iter().find(|verdict| verdict.claim == claim);
    let (Some(typed), Some(ClaimStatus::Violated(violation))) =
        (current.module.typed(), verdict.map(|verdict| &verdict.status))
    else {
        return Err(Objection::NoRepair);
    };
    let is_special_only = violation.class() == ViolationClass::SpecialOnly;
    let manner = Manner {
        effort: prover.effort,
        is_thorough: true,
        is_cautious: selection.is_cautious(is_special_only),
    };
    let mut found = with_context(typed.program, typed.termination, |context| {
        let proved = Proved { linked, context, proofs: &current.proofs, store: prover.pool.store() };
        proved.suggest(claim, violation, manner, prover.pool.worker())
    });
    if found.lacks_evidence {
        return Err(Objection::NothingLeft);
    }

    // A premise breaks no call, so it is the likeliest to repay a long search.
    found.undecided.sort_by_key(|repair| {
        (repair.remedy != Remedy::Qualification, repair.remedy == Remedy::NarrowerType)
    });
    let alike = found.undecided.chunk_by(|one, other| one.remedy == other.remedy);
    let mut doubtful: Vec<_> = alike.flat_map(|it| it.iter().take(UNDECIDED_TRIES)).cloned().collect();
    let mut together = Vec::new();
    // The whole check searches longer than the one that classed it, so it may yet prove a claim that is `Special`.
    if violation.class() != ViolationClass::Ordinary {
        let spellings = [Finiteness::ByDifference, Finiteness::ByBounds];
        doubtful.extend(
            spellings.into_iter().flat_map(|it| for_ordinary_inputs(linked, typed.program, claim, it)),
        );
        let mut groups = typed.termination.proof_order().iter();
        let group = groups.find(|group| group.contains(&claim.declaration())).into_iter().flatten();
        together.extend(group.flat_map(|declaration| typed.program.claims_of(*declaration)));
    }
    let is_recursive = claim.declaration().as_function().is_some_and(|it| typed.termination.is_recursive(it));
    let together =
        (is_special_only && is_recursive && together.len() > 1).then_some(Candidate::Together(together));

    let mut seen = Vec::new();
    let mut alone = |mut repairs: Vec<Repair>| {
        repairs.retain(|repair| {
            let is_new = !seen.contains(&repair.source);
            seen.push(repair.source.clone());
            is_new && selection.allows(repair, claim)
        });
        repairs
            .into_iter()
            .map(|repair| Candidate::Alone { spreads: repair.remedy == Remedy::NarrowerType, repair })
    };
    Ok(alone(found.working).chain(together).chain(alone(doubtful)).collect())
}
