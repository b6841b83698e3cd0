//! The verdicts of a run, put together from the results of its jobs.

use flang_kernel::unknown::UnknownReason;
use flang_kernel::verdict::{ClaimStatus, FaultStatus, Proof, Verdict, Verdicts};
use flang_kernel::{Assertion, rules};
use flang_lang::diagnostic::problem::{Grounds, ProofProblem};
use flang_lang::diagnostic::{Problem, Severity};
use flang_lang::ir::{ClaimId, DeclarationId, FunctionId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Run;
use super::deep_search::is_final;
use super::first_pass::Group;
use super::plan::Plan;
use crate::cache::JobLog;

/// `statuses` are those of the deep search.
pub fn verdicts(
    run: &Run,
    plan: &Plan,
    groups: Vec<Group>,
    statuses: &FxHashMap<ClaimId, ClaimStatus>,
    log: JobLog,
) -> Verdicts {
    let program = run.context.program;
    let of_library = program.library.iter().flat_map(|declaration| program.claims_of(*declaration));
    let as_proved = |claim| {
        let theorem = rules::assume_library(run.theory, claim)?;
        let proof =
            Proof { theorem, by_solver: false, induction: None, lemmas: Vec::new(), discovered: Vec::new() };
        Some(Verdict { claim, status: ClaimStatus::Proved(proof), grid: 0, generated: 0 })
    };
    let mut verdicts = Verdicts { claims: of_library.filter_map(as_proved).collect(), ..Verdicts::default() };
    // A run stops where a precondition or a type is not met.
    let unmet = groups.iter().filter(|group| !group.result.safety.verdicts.diagnostics.is_empty());
    verdicts.partial = unmet.flat_map(|group| group.declarations).filter_map(|it| it.as_function()).collect();
    let reported = groups.into_iter().filter(|group| plan.is_reported(group.declarations[0]));
    for part in reported.flat_map(|group| [group.result.claims, group.result.safety.verdicts]) {
        verdicts.claims.extend(part.claims);
        verdicts.faults.extend(part.faults);
        verdicts.faults_of_callers.extend(part.faults_of_callers);
        verdicts.diagnostics.extend(part.diagnostics);
    }
    for verdict in &mut verdicts.claims {
        if let Some(status) = statuses.get(&verdict.claim) {
            verdict.status = status.clone();
        }
    }
    assert!(has_its_own_theorems(run, &verdicts), "a verdict holds the theorem of something else");
    verdicts.claims.sort_by_key(|verdict| (program.claim(verdict.claim).span, verdict.claim));
    verdicts.faults.sort_by_key(|fault| program[fault.site].span);
    verdicts.diagnostics.sort_by_key(|diagnostic| diagnostic.span);

    let (reported, passed_over): (Vec<_>, Vec<_>) =
        program.function_ids().partition(|function| plan.is_reported(DeclarationId::Function(*function)));
    verdicts.passed_over = passed_over.into_iter().collect();
    verdicts.nonterminating =
        reported.into_iter().filter(|it| run.context.termination.has_open_cycle(*it)).collect();
    verdicts.partial = partial(run, plan, &verdicts);
    verdicts.assumed = assumed(run, plan, &verdicts);
    verdicts.add_cached(program, log.cached);

    // The loser of a race is interrupted on purpose, and leaves nothing undone.
    let is_settled = |claim: ClaimId| statuses.get(&claim).is_some_and(is_final);
    let unfinished: Vec<_> =
        log.cut_short.into_iter().filter(|(it, _)| !it.is_some_and(is_settled)).collect();
    note_unfinished(&mut verdicts, &unfinished);
    verdicts
}

fn has_its_own_theorems(run: &Run, verdicts: &Verdicts) -> bool {
    let of_claims = verdicts.claims.iter().all(|verdict| match &verdict.status {
        ClaimStatus::Proved(proof) => {
            Assertion::forms_of(verdict.claim).into_iter().any(|it| proof.theorem.proves(run.theory, it))
        }
        _ => true,
    });
    let of_faults = verdicts.faults.iter().all(|fault| match &fault.status {
        FaultStatus::Impossible(it) => it.proves(run.theory, Assertion::NoFault(fault.function, fault.site)),
        _ => true,
    });
    of_claims && of_faults
}

fn partial(run: &Run, plan: &Plan, verdicts: &Verdicts) -> FxHashSet<FunctionId> {
    let faults = verdicts.faults.iter().filter(|fault| !matches!(fault.status, FaultStatus::Impossible(_)));
    let mut partial: FxHashSet<_> = faults.map(|fault| fault.function).collect();
    partial.extend(verdicts.partial.iter().chain(&verdicts.nonterminating));
    let program = run.context.program;
    partial.extend(program.function_ids().filter(|function| program.is_stand_in(*function)));
    for group in run.context.termination.proof_order() {
        let mentioned = group.iter().flat_map(|declaration| run.call_graph.callees(*declaration));
        if mentioned.filter_map(DeclarationId::as_function).any(|callee| partial.contains(&callee)) {
            partial.extend(group.iter().filter_map(|declaration| declaration.as_function()));
        }
    }
    // Last, since each call of these is a site of its own, and may be proved safe.
    partial.extend(&plan.fallible);
    partial
}

/// Those given to a proof, and those of the functions that are reached, which no run checks.
fn assumed(run: &Run, plan: &Plan, verdicts: &Verdicts) -> Vec<ClaimId> {
    let program = run.context.program;
    let reported: Vec<_> = program.declarations().filter(|it| plan.is_reported(*it)).collect();
    let reached = run.call_graph.reach(&reported);
    let mut claims: Vec<_> = reached.into_iter().flat_map(|it| program.claims_of(it)).collect();
    for verdict in &verdicts.claims {
        if let ClaimStatus::Proved(proof) = &verdict.status {
            claims.extend(&proof.lemmas);
        }
    }
    claims.retain(|claim| program.is_from_library(claim.declaration()));
    claims.sort_by_key(|claim| (program.claim(*claim).span, *claim));
    claims.dedup();
    claims
}

/// What is open after a job was cut short may be so for that reason alone, and rejects nothing.
fn note_unfinished(verdicts: &mut Verdicts, unfinished: &[(Option<ClaimId>, UnknownReason)]) {
    let Some((_, first)) = unfinished.first() else { return };
    let reasons: FxHashMap<_, _> =
        unfinished.iter().filter_map(|(claim, reason)| Some(((*claim)?, reason))).collect();
    for verdict in &mut verdicts.claims {
        if let (ClaimStatus::Open(given), Some(reason)) = (&mut verdict.status, reasons.get(&verdict.claim)) {
            *given = (*reason).clone();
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
