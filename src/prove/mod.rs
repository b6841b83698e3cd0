//! Verdicts for a checked program.
//!
//! Only `logic`, `encode`, `lower`, `induction` and `desk` can make a proof wrong, and each says so. The rest
//! decides what to try. Only `refute` can say "violated", and only by running the evaluator.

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
pub use desk::{BUILD, Key, Remembering, Store};
pub use encode::Property;
pub use measures::{derive_measures, find_measures};
pub use plan::Extent;
pub use prover::Knowledge;
pub use refute::{describe_input, shrink};
pub use repair::add_repairs;

use crate::core::{ClaimId, Owner, Program, Value};
use crate::eval::Compiled;
use crate::termination::Termination;
use crate::verdict::{Proof, Standing, Verdict, Verdicts};
use desk::Desk;
use plan::Plan;
use prover::{Prover, Setting};
use related::Relations;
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
    let (program, plan) = (subject.program, Plan::new(subject, extent));
    let (relations, desk) = (Relations::of(program), Desk::new(subject, effort, crew.store()));
    let mut survey = Survey::of(subject, &plan, &relations, &desk, crew);
    let is_open = |Group { finding, .. }: &&Group| {
        finding.sites.has_open_contract || (*extent != Extent::CallSites && !finding.stuck.is_empty())
    };
    let open: Vec<_> = survey.groups.iter().filter(is_open).flat_map(|group| group.owners).copied().collect();

    let mut standings = Default::default();
    if !open.is_empty() {
        // However little was asked about, an open claim gets all the lemmas that a full run would give it.
        let wider = (*extent != Extent::Everything).then(|| {
            let behind = Extent::Claims(relations.all_claims_behind(&open));
            Survey::of(subject, &Plan::new(subject, &behind), &relations, &desk, crew)
        });
        let mut knowledge;
        (standings, knowledge) = pursuit::pursue(wider.as_ref().unwrap_or(&survey), &relations, &desk, crew);
        knowledge.absorb(&survey.knowledge);
        survey.revisit_sites(&knowledge, &plan, &relations, &desk, crew);
        survey.knowledge = knowledge;
    }

    let of_library = program.library.iter().flat_map(|owner| program.claims_of(*owner));
    let as_proved =
        |claim| Verdict { claim, standing: Standing::Proved(Proof::default()), grid: 0, generated: 0 };
    let mut verdicts = Verdicts { claims: of_library.map(as_proved).collect(), ..Verdicts::default() };
    for part in
        survey.groups.into_iter().flat_map(|group| [group.finding.claims, group.finding.sites.verdicts])
    {
        verdicts.claims.extend(part.claims);
        verdicts.faults.extend(part.faults);
        verdicts.faults_of_callers.extend(part.faults_of_callers);
        verdicts.diagnostics.extend(part.diagnostics);
    }
    for verdict in &mut verdicts.claims {
        if let Some(standing) = standings.remove(&verdict.claim) {
            verdict.standing = standing;
        }
    }
    verdicts.passed_over =
        program.function_ids().filter(|function| !plan.is_examined(Owner::Function(*function))).collect();
    verdicts.claims.sort_by_key(|verdict| (program.claim(verdict.claim).span, verdict.claim));
    verdicts.faults.sort_by_key(|fault| program[fault.site].span);
    verdicts.diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    survey.knowledge.derivations = desk.into_derivations();
    (verdicts, survey.knowledge)
}

/// An input that the solver suggests and the evaluator finds to violate `claim`. It uses no lemmas.
pub fn solve_for_violation(subject: Subject, claim: ClaimId, bench: Bench) -> Option<Vec<Value>> {
    let setting = Setting { subject, knowledge: &Knowledge::default(), effort: USUAL_EFFORT };
    setting.with_prover(bench, |mut prover, _| prover.refute_alone(claim))
}
