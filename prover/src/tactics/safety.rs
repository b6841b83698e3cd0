//! Obligations at one place in the source: preconditions of calls, deferred types, reads of optional
//! fields, and faults.

use flang_kernel::encode::{Encoded, Execution, Goal, Property};
use flang_kernel::rules::{Valid, VerificationCondition};
use flang_kernel::verdict::{Fault, FaultStatus, Verdicts};
use flang_lang::callgraph;
use flang_lang::diagnostic::problem::{Grounds, ProofProblem};
use flang_lang::diagnostic::{Bilingual, Diagnostic, Localize, Severity};
use flang_lang::ir::print::{type_source, value_source};
use flang_lang::ir::{DeclarationId, ExprId, ExprKind, FunctionId, Type, Value};

use super::unfolding::{Attempt, Effort};
use super::{Confirm, Prover};
use crate::ProgramContext;
use crate::counterexample::{
    Monitor, ObligationFailure, Refuter, TestRun, describe_input, find_fault, shrink,
};
use crate::induction::lemmas::{SHORT_SEARCH, Task};
use crate::obligations::{Obligations, calls_that_may_not_end};
use crate::profile::{self, Method};

/// On how many inputs the function values that a site makes are tried with generated arguments.
const PROBED_INPUTS: usize = 4;
/// After this many, the other obligations of a group get none. A long function has hundreds.
const MOST_FAILED_INDUCTIONS: usize = 6;

impl Prover<'_> {
    pub fn settle_safety(&mut self, declaration: DeclarationId, run: &TestRun, obligations: &Obligations) {
        let _span = profile::span(Method::SAFETY, declaration);
        let contracts = obligations.contract_sites(self.context, declaration);
        let own_faults = obligations.fault_sites(self.context, declaration);
        // A fault inside a callee is this function's too, if one of its inputs gets there.
        let seen = run.faults.iter().map(|(site, _)| *site).filter(|_| obligations.reports_faults);
        let seen = seen.filter(|site| !own_faults.contains(site) && !contracts.contains(site));
        let faults: Vec<_> = own_faults.iter().copied().chain(seen).collect();
        if contracts.is_empty() && faults.is_empty() {
            return;
        }
        let execution = Execution::of(self.encoder, declaration);
        for site in contracts {
            let diagnostic =
                self.settle_contract(declaration, site, run, &execution, obligations.is_plan_caller);
            self.verdicts.diagnostics.extend(diagnostic);
        }
        if let DeclarationId::Function(function) = declaration {
            for site in faults {
                let status = self.settle_fault(function, site, run, &execution);
                let Verdicts { faults, faults_of_callers, .. } = &mut self.verdicts;
                let listed = if own_faults.contains(&site) { faults } else { faults_of_callers };
                listed.push(Fault { function, site, status });
            }
        }
    }

    /// Tries `goal` by unfolding and then, on a second visit, by induction.
    fn attempt_obligation(&mut self, goal: &Goal, effort: Effort, confirm: Confirm) -> Attempt {
        match self.attempt(goal, effort, &[], confirm) {
            Attempt::Stuck(reason) => self.by_induction(goal).map_or(Attempt::Stuck(reason), Attempt::Proved),
            settled => settled,
        }
    }

    fn by_induction(&mut self, goal: &Goal) -> Option<Valid> {
        let task = Task {
            encoder: self.encoder,
            proved: self
                .inducts_with
                .as_deref()
                .filter(|_| self.failed_inductions < MOST_FAILED_INDUCTIONS)?,
            allowance: (3.0 * SHORT_SEARCH * self.effort) as u64,
            interrupted: self.interrupted,
        };
        let brief = Task { allowance: task.allowance / 2, ..task };
        let proof =
            brief.prove_goal_by_invariants(goal, self.solver).or_else(|| task.prove_goal(goal, self.solver));
        self.failed_inductions += usize::from(proof.is_none());
        proof
    }

    /// A refuted obligation rejects the program, and so does an open precondition that the author wrote.
    /// Any other open one is left to its run-time guard, as a fault that is not ruled out.
    fn settle_contract(
        &mut self,
        declaration: DeclarationId,
        expr: ExprId,
        test_run: &TestRun,
        execution: &Encoded<Execution>,
        is_of_plan: bool,
    ) -> Option<Diagnostic> {
        let program = self.context.program;
        let arity = program.scope(declaration).arity;
        let mut monitor = Monitor::new(self.context, declaration, expr);
        let mut fails = |found: &[Value]| monitor.check(&found[..arity], &found[arity..]).is_some();
        let (clause, attempt) =
            match execution.as_ref().map_err(Clone::clone).and_then(|it| it.contract_goals(expr)) {
                Err(reason) => (0, Attempt::Stuck(reason)),
                Ok(goals) => goals.iter().enumerate().find_map(|(clause, goal)| {
                    match self.attempt_obligation(goal, Effort::FULL, &mut |_, found| fails(found)) {
                        Attempt::Proved(_) => None,
                        attempt => Some((clause, attempt)),
                    }
                })?,
            };
        let witness = match attempt {
            Attempt::Refuted(found) => {
                let failure = monitor.check(&found[..arity], &found[arity..]);
                Ok((found[..arity].to_vec(), failure.unwrap_or(ObligationFailure::InRun)))
            }
            Attempt::Stuck(reason) => {
                let mut inputs = test_run.inputs.iter().enumerate().take_while(|_| !(self.interrupted)());
                let found = inputs.find_map(|(at, input)| {
                    let failure =
                        if at < PROBED_INPUTS { monitor.search(input) } else { monitor.check(input, &[]) };
                    Some((input.clone(), failure?))
                });
                found.ok_or(reason)
            }
            Attempt::Proved(_) => return None,
        };
        self.has_open_contract |= witness.is_err();
        let is_written = match program[expr].kind {
            ExprKind::Call { function, .. } | ExprKind::FunctionValue { function, .. } => {
                clause + program[function].scope.implied < program[function].scope.requires.len()
            }
            _ => false,
        };
        // A precondition may call a function outside its own, but then nothing shows that the call ends.
        let is_allowed = calls_that_may_not_end(self.context, declaration).contains(&expr);
        let is_left_to_run = program.dialect.conventions().is_imperative;
        let is_rejected = (witness.is_ok() || is_written && !is_left_to_run) && !is_allowed;
        let severity = if is_rejected { Severity::Error } else { Severity::Unjudged };
        let grounds = match (witness, declaration) {
            (Ok(_), _) if is_of_plan && arity == 0 => Grounds::FailsAtStart,
            (Ok((input, failure)), _) => self.grounds(&mut monitor, input, failure),
            (Err(_), DeclarationId::Function(function)) if !is_written => {
                self.verdicts.faults.push(Fault { function, site: expr, status: FaultStatus::Unknown });
                return None;
            }
            (Err(why), _) => Grounds::NotProved { reason: Bilingual::from_fn(|lang| why.localize(lang)) },
        };
        let problem = match &program[expr].kind {
            // The plan's own functions give a state or a continuation, so this is the test of the state's type.
            ExprKind::Call { function, .. } if is_of_plan && program[*function].returns == Type::Nothing => {
                let name = program[*function].scope.requires[clause].name;
                let ty = Bilingual::from_fn(|lang| program.name_in(name, lang).to_owned());
                ProofProblem::StateOutsideType { ty, grounds }
            }
            kind @ (ExprKind::Call { function, .. } | ExprKind::FunctionValue { function, .. }) => {
                let clause = program.name(program[*function].scope.requires[clause].name).to_owned();
                let function = program.name(program[*function].name).to_owned();
                match kind {
                    _ if is_of_plan => ProofProblem::PreconditionOfPlan { clause, function, grounds },
                    ExprKind::Call { .. } => ProofProblem::PreconditionOfCall { clause, function, grounds },
                    _ => ProofProblem::PreconditionOfValue { clause, function, grounds },
                }
            }
            ExprKind::Refine { .. } => {
                let type_params = &program.scope(declaration).type_params;
                let ty =
                    Bilingual::from_fn(|lang| type_source(program, &program[expr].ty, type_params, lang));
                if is_of_plan {
                    ProofProblem::StateOutsideType { ty, grounds }
                } else {
                    ProofProblem::OutsideType { ty, grounds }
                }
            }
            _ => ProofProblem::MayBeNull { grounds },
        };
        Some(Diagnostic::error(problem, program[expr].span).with_severity(severity))
    }

    fn grounds(&self, monitor: &mut Monitor, input: Vec<Value>, failure: ObligationFailure) -> Grounds {
        let declaration = monitor.declaration;
        let program = self.context.program;
        let args = if let ObligationFailure::OnArguments(args) = &failure { args.as_slice() } else { &[] };
        let input = shrink(self.context, declaration, input, |other| monitor.check(other, args).is_some());
        let input = describe_input(program, declaration, &input);
        let input = Bilingual::from_fn(|lang| input.localize(lang));
        if args.is_empty() {
            return Grounds::FailsOn { input };
        }
        let listed =
            |lang| args.iter().map(|arg| value_source(program, arg, lang)).collect::<Vec<_>>().join(", ");
        Grounds::FailsWhenApplied { input, args: Bilingual::from_fn(listed) }
    }

    /// Whether `expr` calls the library, and through it a recursion on a counter that is not known to return. That
    /// would take the library's own invariants, which no search from a caller finds.
    fn calls_counting_library(&self, expr: ExprId) -> bool {
        let ProgramContext { program, termination, .. } = self.context;
        let callee = program[expr].kind.function();
        let callee = callee.filter(|it| program.is_from_library(DeclarationId::Function(*it)));
        callgraph::reached(program, callee.map(|it| program[it].body)).into_iter().any(|it| {
            termination.is_recursive(it)
                && !termination.descends_structurally(it)
                && self.lemmas.get(Property::Returns(it)).is_none()
        })
    }

    fn settle_fault(
        &mut self,
        function: FunctionId,
        expr: ExprId,
        test_run: &TestRun,
        execution: &Encoded<Execution>,
    ) -> FaultStatus {
        let declaration = DeclarationId::Function(function);
        let mut stops_here = |it: &mut Refuter, input: &[Value]| it.fault_at(function, expr, input).is_some();
        let condition = execution.iter().find_map(|it| VerificationCondition::of_fault(it, expr));
        let effort = if self.inducts_with.is_some() { Effort::FULL } else { Effort::LIGHT };
        let witness = match (test_run.faults.iter().find(|(site, _)| *site == expr), condition) {
            (Some((_, input)), _) => Some(input.clone()),
            (None, Some(condition)) => {
                let attempt = match self.calls_counting_library(expr) {
                    true => self.attempt(condition.goal(), Effort::LIGHT, &[], &mut stops_here),
                    false => self.attempt_obligation(condition.goal(), effort, &mut stops_here),
                };
                match attempt {
                    Attempt::Proved(proof) => {
                        let theorem = self.discharge(condition.conclude(&proof).as_slice()).pop();
                        return theorem.map_or(FaultStatus::Unknown, FaultStatus::Impossible);
                    }
                    Attempt::Refuted(input) => Some(input),
                    Attempt::Stuck(_) => None,
                }
            }
            (None, None) => None,
        };
        let witness = witness.or_else(|| find_fault(self.context, function, expr, self.interrupted));
        let Some(witness) = witness else { return FaultStatus::Unknown };
        let input = shrink(self.context, declaration, witness, |other| stops_here(&mut self.refuter, other));
        self.refuter.reachable(function, expr, &input).unwrap_or(FaultStatus::Unknown)
    }
}
