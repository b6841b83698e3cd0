//! The verdicts of a run, put together from the results of its jobs.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Subject;
use super::desk::JobLog;
use super::plan::Plan;
use super::related::Relations;
use super::survey::Group;
use crate::core::{ClaimId, FunctionId, Owner, Program};
use crate::diagnostic::problem::{Grounds, ProofProblem};
use crate::diagnostic::{Problem, Severity};
use crate::verdict::{FaultStatus, Obstacle, Proof, Standing, Verdict, Verdicts};

/// `standings` are those of the longer search.
pub fn verdicts(
    subject: Subject,
    plan: &Plan,
    relations: &Relations,
    groups: Vec<Group>,
    standings: &FxHashMap<ClaimId, Standing>,
    log: JobLog,
) -> Verdicts {
    let program = subject.program;
    let of_library = program.library.iter().flat_map(|owner| program.claims_of(*owner));
    let as_proved =
        |claim| Verdict { claim, standing: Standing::Proved(Proof::default()), grid: 0, generated: 0 };
    let mut verdicts = Verdicts { claims: of_library.map(as_proved).collect(), ..Verdicts::default() };
    // A run stops where a precondition or a type is not met.
    let unmet = groups.iter().filter(|group| !group.finding.sites.verdicts.diagnostics.is_empty());
    verdicts.partial = unmet.flat_map(|group| group.owners).filter_map(|owner| owner.as_function()).collect();
    let reported = groups.into_iter().filter(|group| plan.is_reported(group.owners[0]));
    for part in reported.flat_map(|group| [group.finding.claims, group.finding.sites.verdicts]) {
        verdicts.claims.extend(part.claims);
        verdicts.faults.extend(part.faults);
        verdicts.faults_of_callers.extend(part.faults_of_callers);
        verdicts.diagnostics.extend(part.diagnostics);
    }
    for verdict in &mut verdicts.claims {
        if let Some(standing) = standings.get(&verdict.claim) {
            verdict.standing = standing.clone();
        }
    }
    verdicts.claims.sort_by_key(|verdict| (program.claim(verdict.claim).span, verdict.claim));
    verdicts.faults.sort_by_key(|fault| program[fault.site].span);
    verdicts.diagnostics.sort_by_key(|diagnostic| diagnostic.span);

    let (reported, passed_over): (Vec<_>, Vec<_>) =
        program.function_ids().partition(|function| plan.is_reported(Owner::Function(*function)));
    verdicts.passed_over = passed_over.into_iter().collect();
    verdicts.nonterminating =
        reported.into_iter().filter(|it| subject.termination.has_open_cycle(*it)).collect();
    verdicts.partial = partial(subject, plan, relations, &verdicts);
    verdicts.assumed = assumed(program, plan, relations, &verdicts);
    verdicts.add_cached(program, log.cached);

    // The loser of a race is interrupted on purpose, and leaves nothing undone.
    let is_settled =
        |claim: &ClaimId| matches!(standings.get(claim), Some(Standing::Proved(_) | Standing::Violated(_)));
    let unfinished: Vec<_> =
        log.cut_short.into_iter().filter(|(claim, _)| !claim.as_ref().is_some_and(is_settled)).collect();
    note_unfinished(&mut verdicts, &unfinished);
    verdicts
}

fn partial(
    subject: Subject,
    plan: &Plan,
    relations: &Relations,
    verdicts: &Verdicts,
) -> FxHashSet<FunctionId> {
    let faults = verdicts.faults.iter().filter(|fault| !matches!(fault.status, FaultStatus::Impossible));
    let mut partial: FxHashSet<_> = faults.map(|fault| fault.function).collect();
    partial.extend(verdicts.partial.iter().chain(&verdicts.nonterminating));
    partial.extend(subject.program.function_ids().filter(|function| subject.program.is_stand_in(*function)));
    for group in subject.termination.proof_order() {
        let mentioned = group.iter().flat_map(|owner| relations.mentions(*owner));
        if mentioned.filter_map(|owner| owner.as_function()).any(|callee| partial.contains(&callee)) {
            partial.extend(group.iter().filter_map(|owner| owner.as_function()));
        }
    }
    // Last, since each call of these is a site of its own, and may be proved safe.
    partial.extend(&plan.fallible);
    partial
}

/// Those given to a proof, and those of the functions that are reached, which no run checks.
fn assumed(program: &Program, plan: &Plan, relations: &Relations, verdicts: &Verdicts) -> Vec<ClaimId> {
    let reported: Vec<_> = program.owners().filter(|owner| plan.is_reported(*owner)).collect();
    let mut claims: Vec<_> =
        relations.reach(&reported).into_iter().flat_map(|owner| program.claims_of(owner)).collect();
    for verdict in &verdicts.claims {
        if let Standing::Proved(proof) = &verdict.standing {
            claims.extend(&proof.lemmas);
        }
    }
    claims.retain(|claim| program.is_from_library(claim.owner()));
    claims.sort_by_key(|claim| (program.claim(*claim).span, *claim));
    claims.dedup();
    claims
}

/// What is open after a job was cut short may be so for that reason alone, and rejects nothing.
fn note_unfinished(verdicts: &mut Verdicts, unfinished: &[(Option<ClaimId>, Obstacle)]) {
    let Some((_, first)) = unfinished.first() else { return };
    let reasons: FxHashMap<_, _> =
        unfinished.iter().filter_map(|(claim, reason)| Some(((*claim)?, reason))).collect();
    for verdict in &mut verdicts.claims {
        if let (Standing::Open(obstacle), Some(reason)) = (&mut verdict.standing, reasons.get(&verdict.claim))
        {
            *obstacle = (*reason).clone();
        }
    }
    for diagnostic in &mut verdicts.diagnostics {
        if let Problem::Proof(problem) = &diagnostic.problem
            && let ProofProblem::PreconditionOfCall { grounds, .. }
            | ProofProblem::PreconditionOfValue { grounds, .. }
            | ProofProblem::OutsideType { grounds, .. }
            | ProofProblem::MayBeNull { grounds } = &**problem
            && matches!(grounds, Grounds::NotProved { .. })
        {
            diagnostic.severity = Severity::Warning;
        }
    }
    verdicts.diagnostics.push(first.cut_short());
}
