//! A review never ends well when an old clause fails on some input.

use std::collections::BTreeMap;

use flang_fuzz::draw;
use flang_fuzz::review::revisions;
use flang_solver::{Answer, GaveUp, InProcess, Query, Solver};
use flang_verify::testbed::review::review;
use proptest::strategy::ValueTree;

use crate::SEED;

const REVISIONS: u64 = 200;

#[test]
fn every_lost_claim_fails_the_review() {
    let solver = &mut InProcess::default();
    let mut weakened = BTreeMap::<_, usize>::new();
    for number in 0..REVISIONS {
        let Some(loss) = draw(&revisions(), SEED, number).current().loss() else { continue };
        let code =
            loss.review(solver).unwrap_or_else(|report| panic!("revision {number}: {report}\nbut {loss}"));
        *weakened.entry(loss.revision.kind).or_default() += usize::from(code == 1);
    }
    assert!(
        weakened.len() == 7 && weakened.values().all(|count| *count >= 2),
        "too few losses: {weakened:?}"
    );
}

struct Dead;

impl Solver for Dead {
    fn solve(&mut self, _: &Query, _: &dyn Fn() -> bool) -> Answer {
        Answer::Unknown(GaveUp::Failed("killed".to_owned()))
    }
}

#[test]
fn a_dead_solver_passes_no_change_and_blames_none() {
    let old = "total function «Half» accepts n: nat returns number\n  ensures «small» result is at most n\n  n divided by 2\n";
    let new = old.replace("by 2", "by 4");
    assert_eq!(review(old, &new, &mut InProcess::default()), (0, "no promise changed.".to_owned()));
    let (code, report) = review(old, &new, &mut Dead);
    assert!(code == 3 && report.contains("the solver failed (killed)"), "{report}");
}
