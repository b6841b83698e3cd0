//! The proof rules with no testing of the goal in front of them. Tests refute most false claims
//! first, which would hide a wrong rule from the fuzzer.

use super::encode::Encoder;
use super::lemmas::Task;
use super::prover::Setting;
use super::pursuit::SHORT_SEARCH;
use super::related::Relations;
use super::{Bench, Knowledge, Subject};
use crate::core::ClaimId;

/// Whether the first pass or the longer search proves `claim` from `knowledge`.
pub fn proves_blindly(
    subject: Subject,
    knowledge: &Knowledge,
    claim: ClaimId,
    effort: f64,
    Bench { solver, interrupted }: Bench,
) -> bool {
    let first = Setting { subject, knowledge, effort }
        .with_prover(Bench { solver, interrupted }, |mut prover, _| prover.prove_alone(claim));
    let task = Task {
        subject,
        encoder: &Encoder::new(subject.program, subject.termination),
        proved: &knowledge.of(&Relations::of(subject.program).sources(&[claim.owner()])),
        allowance: (SHORT_SEARCH * effort) as u64,
        explains_failure: false,
        interrupted,
    };
    first.is_some() || task.prove_with(claim, false, solver).is_ok()
}
