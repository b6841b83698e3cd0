//! Verdicts for a checked program.
//!
//! Only `logic`, `encode`, `lower`, `induction` and `desk` can make a proof wrong, and each says so. The rest
//! decides what to try. Only `refute` can say "violated", and only by running the evaluator.

mod assemble;
mod audit;
#[cfg(feature = "testbed")]
mod blind;
mod cases;
mod claims;
mod crew;
pub mod derivation;
mod desk;
mod encode;
mod induction;
mod job;
mod lemmas;
mod logic;
mod lower;
mod measures;
mod plan;
mod prover;
mod pursuit;
mod refute;
mod related;
mod repair;
mod search;
mod sites;
mod survey;
mod vacuity;

pub use audit::Audit;
#[cfg(feature = "testbed")]
pub use blind::proves_blindly;
pub use crew::{Bench, Crew, Stage, share_out};
pub use desk::{BUILD, Key, Remembering, Store, Watched};
pub use encode::Property;
pub use measures::{derive_measures, find_measures};
pub use plan::Extent;
pub use prover::Knowledge;
pub use refute::{describe_input, shrink};
pub use related::Relations;
pub use repair::add_repairs;

use crate::core::{ClaimId, Program, Value};
use crate::eval::Compiled;
use crate::termination::Termination;
use crate::verdict::Verdicts;
use desk::Desk;
use plan::Plan;
use prover::{Prover, Setting};
use survey::{Group, Survey};

/// The effort of a run that was not asked for more or less.
pub const USUAL_EFFORT: f64 = 1.0;

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub program: &'a Program,
    pub termination: &'a Termination,
    pub compiled: &'a Compiled<'a>,
}

/// `effort` multiplies the budgets of the longer search, and from 1 up those of the first pass too.
pub fn verify(subject: Subject, extent: &Extent, effort: f64, crew: &mut dyn Crew) -> (Verdicts, Knowledge) {
    let relations = Relations::of(subject.program);
    let plan = Plan::new(subject, extent, &relations);
    let desk = Desk::new(subject, effort, crew.store());
    let mut survey = Survey::of(subject, &plan, &relations, &desk, crew);
    let is_open = |Group { owners, finding }: &&Group| {
        let has_open_claim = *extent != Extent::CallSites && !finding.stuck.is_empty();
        plan.is_reported(owners[0]) && (has_open_claim || finding.sites.are_open())
    };
    let open: Vec<_> = survey.groups.iter().filter(is_open).flat_map(|group| group.owners).copied().collect();

    let mut standings = Default::default();
    if !open.is_empty() {
        // However little was asked about, an open claim gets all the lemmas that a full run would give it.
        let behind = relations.all_claims_behind(&open);
        let wider = (!behind.iter().all(|claim| plan.covers(*claim))).then(|| {
            let behind = Extent::Claims(behind);
            Survey::of(subject, &Plan::new(subject, &behind, &relations), &relations, &desk, crew)
        });
        let mut knowledge;
        (standings, knowledge) = pursuit::pursue(wider.as_ref().unwrap_or(&survey), &relations, &desk, crew);
        knowledge.absorb(&survey.knowledge);
        survey.groups.retain(|group| plan.is_reported(group.owners[0]));
        survey.revisit_sites(&knowledge, &plan, &relations, &desk, crew);
        survey.knowledge = knowledge;
    }

    let mut log = std::mem::take(&mut *desk.log());
    survey.knowledge.derivations = std::mem::take(&mut log.derivations);
    (assemble::verdicts(subject, &plan, &relations, survey.groups, &standings, log), survey.knowledge)
}

/// An input that the solver suggests and the evaluator finds to violate `claim`. It uses no lemmas.
pub fn solve_for_violation(subject: Subject, claim: ClaimId, bench: Bench) -> Option<Vec<Value>> {
    let setting = Setting { subject, knowledge: &Knowledge::default(), effort: USUAL_EFFORT };
    setting.with_prover(bench, |mut prover, _| prover.refute_alone(claim))
}
