//! Edits that make a violated claim true, and in `lemmas` those that give an open one its proof.
//!
//! `search` chooses them by tests and tries them out. `conditions` guesses what to ask of the inputs, `ordinary`
//! says that they hold no special number, `edit` writes either down, and `callers` passes a restriction on.

mod callers;
mod conditions;
mod cover;
mod edit;
mod imperative;
mod lemmas;
mod ordinary;
mod samples;
mod search;

pub use callers::restrict_caller;
pub use edit::edited;
pub use ordinary::{Finiteness, for_ordinary_inputs};
pub use samples::has_ordinary_case;
pub use search::{Manner, Proved};

use flang_frontend::Linked;
use flang_kernel::unknown::UnknownReason;
use flang_kernel::verdict::{ClaimStatus, Verdict, Verdicts};
use flang_lang::diagnostic::FileId;
use flang_prover::profile::{self, Method};
use flang_prover::{ProgramContext, Proofs, SolverPool, Stage, share_out};

/// Gives each violated claim of the root file the repairs that a brief search shows to work.
pub fn add_repairs(
    linked: &Linked,
    context: ProgramContext,
    (verdicts, proofs): (&mut Verdicts, &Proofs),
    effort: f64,
    pool: &mut dyn SolverPool,
) {
    let own =
        verdicts.claims.iter_mut().filter(|it| context.program.claim(it.claim).span.file == FileId::ROOT);
    let violations: Vec<_> = own
        .filter_map(|verdict| match &mut verdict.status {
            ClaimStatus::Violated(violation) => Some((verdict.claim, violation)),
            _ => None,
        })
        .collect();
    let proved = Proved { linked, context, proofs, store: pool.store() };
    let manner = Manner { effort, is_thorough: false, is_cautious: false };
    let stage = Stage { label: "repairs", total: Some(violations.len()) };
    let found = share_out(pool, stage, &violations, |(claim, violation), worker| {
        let _phase = profile::phase(Method::REPAIRS, *claim);
        proved.suggest(*claim, violation, manner, worker).working
    });
    violations.into_iter().zip(found).for_each(|((_, violation), repairs)| violation.repairs = repairs);
}

/// Says of each open claim of the root file where its proof stops, unless its reason says that already.
pub fn add_explanations(
    linked: &Linked,
    context: ProgramContext,
    (verdicts, proofs): (&mut Verdicts, &Proofs),
    effort: f64,
    pool: &mut dyn SolverPool,
) {
    use UnknownReason::{Budget, NeedsInduction, NeedsListInduction, NoReplay, Opaque};
    let is_vague = |it: &&Verdict| {
        matches!(
            it.status,
            ClaimStatus::Open(Budget | NeedsInduction { .. } | NeedsListInduction | NoReplay | Opaque { .. })
        )
    };
    let open = verdicts.claims.iter().filter(is_vague).map(|verdict| verdict.claim);
    let open: Vec<_> = open.filter(|claim| context.program.claim(*claim).span.file == FileId::ROOT).collect();
    let proved = Proved { linked, context, proofs, store: pool.store() };
    let found =
        share_out(pool, Stage { label: "explain", total: Some(open.len()) }, &open, |claim, worker| {
            let _phase = profile::phase(Method::EXPLANATION, *claim);
            Some((*claim, proved.explain(*claim, effort, worker)?))
        });
    verdicts.explanations = found.into_iter().flatten().collect();
}
