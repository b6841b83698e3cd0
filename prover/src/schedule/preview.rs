//! For an observer: the violations that a few tests find, before any proof is tried.

use flang_kernel::encode::Encoder;
use flang_kernel::verdict::{ClaimStatus, Verdict};

use super::Run;
use super::plan::Plan;
use crate::counterexample::Refuter;
use crate::pool::Observer;

pub fn show_violations(run: &Run, plan: &Plan, observer: &dyn Observer, interrupted: &dyn Fn() -> bool) {
    let encoder = Encoder::of(run.theory);
    let mut refuter = Refuter::new(run.context, &encoder);
    let reported = run.context.program.declarations().filter(|it| plan.is_reported(*it));
    for declaration in reported.take_while(|_| !interrupted()) {
        for (claim, violation) in
            refuter.glance(declaration, plan.obligations(declaration).claims(declaration))
        {
            let status = ClaimStatus::Violated(violation);
            observer.settled(run.context, &Verdict { claim, status, grid: 0, generated: 0 });
        }
    }
}
