//! A cache never changes a report, however the program is edited.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use flang_fuzz::edit::edits;
use flang_fuzz::{draw, program::programs};
use flang_solver::InProcess;
use flang_verify::testbed::{Cache, proof_report};
use proptest::collection::vec;
use proptest::strategy::ValueTree;

use crate::SEED;

const PROGRAMS: u64 = 40;
const EDITS: usize = 5;

#[test]
fn cached_and_uncached_reports_agree_after_every_edit() {
    // One cache serves all programs, whose functions have the same names.
    let (cache, solver) = (Arc::new(Cache::default()), &mut InProcess::default());
    let (mut reused_after_edit, mut changed) = (0, 0);
    for number in 0..PROGRAMS {
        let (mut source, edits) = draw(&(programs(), vec(edits(), EDITS)), SEED, number).current();
        let mut report = proof_report(&source, Some(&cache), solver);
        for edit in edits {
            let (edited, hits) = (edit.apply(&source), cache.hits.load(Ordering::Relaxed));
            let Some(fresh) = proof_report(&edited, None, solver) else { continue };
            for pass in ["after the edit", "unchanged"] {
                let cached = proof_report(&edited, Some(&cache), solver);
                assert_eq!(
                    cached.as_ref(),
                    Some(&fresh),
                    "program {number}, {pass}:\n{source}\nbecame\n{edited}"
                );
                reused_after_edit +=
                    usize::from(pass != "unchanged" && cache.hits.load(Ordering::Relaxed) > hits);
            }
            let verdicts =
                |report: &str| ["\"proved", "\"violated\""].map(|word| report.matches(word).count());
            changed += usize::from(report.as_deref().map(verdicts) != Some(verdicts(&fresh)));
            (source, report) = (edited, Some(fresh));
        }
    }
    assert!(reused_after_edit > 50, "the cache served only {reused_after_edit} edited programs");
    assert!(changed > 10, "only {changed} edits changed a verdict");
}
