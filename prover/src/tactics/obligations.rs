//! Obligations at one place in the source: preconditions of calls, deferred types, reads of optional
//! fields, and faults.

use flang_kernel::encode::{Encoded, Goal, Obligation, ObligationKind, Survey};
use flang_kernel::logic::Term;
use flang_kernel::unknown::UnknownReason;
use flang_kernel::verdict::{Fault, FaultStatus};
use flang_lang::diagnostic::problem::{Grounds, ProofProblem};
use flang_lang::diagnostic::{Bilingual, Diagnostic, Localize, Severity};
use flang_lang::ir::print::{type_source, value_source};
use flang_lang::ir::{DeclarationId, ExprId, ExprKind, FunctionId, Value};

use super::Prover;
use super::unfolding::{Attempt, Effort};
use crate::counterexample::{
    Monitor, ObligationFailure, Refuter, TestRun, describe_input, find_fault, is_fault_at, shrink,
};
use crate::induction::lemmas::Task;
use crate::schedule::deep_search::SHORT_SEARCH;
use crate::schedule::plan::Brief;

/// On how many inputs the function values that a site makes are tried with generated arguments.
const PROBED_INPUTS: usize = 4;

impl Prover<'_> {
    pub(crate) fn settle_sites(&mut self, declaration: DeclarationId, trial: &TestRun, brief: &Brief) {
        let contracts = brief.contract_sites(self.context.program, declaration);
        let own_faults = brief.fault_sites(self.context, declaration);
        // A fault inside a callee is this function's too, if one of its inputs gets there.
        let seen = trial.faults.iter().map(|(site, _)| *site).filter(|_| brief.reports_faults);
        let seen = seen.filter(|site| !own_faults.contains(site) && !contracts.contains(site));
        let faults: Vec<_> = own_faults.iter().copied().chain(seen).collect();
        if contracts.is_empty() && faults.is_empty() {
            return;
        }
        let survey = self.encoder.survey(declaration);
        for site in contracts {
            let diagnostic = self.settle_contract(declaration, site, trial, &survey);
            self.verdicts.diagnostics.extend(diagnostic);
        }
        if let DeclarationId::Function(function) = declaration {
            for site in faults {
                let status = self.settle_fault(function, site, trial, &survey);
                let listed = if own_faults.contains(&site) {
                    &mut self.verdicts.faults
                } else {
                    &mut self.verdicts.faults_of_callers
                };
                listed.push(Fault { function, site, status });
            }
        }
    }

    fn goal_at(&self, survey: &Survey, site: &Obligation, demanded: Term) -> Goal {
        Goal::that(&self.encoder.logic, &survey.inputs, vec![site.reached], demanded)
    }

    fn follows_by_induction(&mut self, goal: &Goal) -> bool {
        let (context, encoder, interrupted) = (self.context, self.encoder, self.interrupted);
        let allowance = (3.0 * SHORT_SEARCH * self.effort) as u64;
        let task = self.inducts_with.as_deref().map(|proved| Task {
            context,
            encoder,
            proved,
            allowance,
            explains_failure: false,
            interrupted,
        });
        task.is_some_and(|task| task.proves_goal(goal, self.solver))
    }

    /// A refuted obligation rejects the program, and so does an open precondition that the author wrote.
    /// Any other open one is left to its run-time guard, as a fault that is not ruled out.
    fn settle_contract(
        &mut self,
        declaration: DeclarationId,
        expr: ExprId,
        trial: &TestRun,
        survey: &Encoded<Survey>,
    ) -> Option<Diagnostic> {
        let program = self.context.program;
        let arity = program.scope(declaration).arity;
        let mut watcher = Monitor::new(self.context, declaration, expr);
        let mut fails = |found: &[Value]| watcher.check(&found[..arity], &found[arity..]).is_some();
        let (clause, attempt) = match self.contract_goals(expr, survey) {
            Err(reason) => (0, Attempt::Stuck(reason)),
            Ok(goals) => goals.iter().enumerate().find_map(|(clause, goal)| {
                match self.attempt(goal, Effort::FULL, &[], &mut |_, found| fails(found)) {
                    Attempt::Proved { .. } => None,
                    Attempt::Stuck(_) if self.follows_by_induction(goal) => None,
                    attempt => Some((clause, attempt)),
                }
            })?,
        };
        let witness = match attempt {
            Attempt::Refuted(found) => {
                let breach = watcher.check(&found[..arity], &found[arity..]);
                Ok((found[..arity].to_vec(), breach.unwrap_or(ObligationFailure::InRun)))
            }
            Attempt::Stuck(reason) => {
                let mut inputs = trial.inputs.iter().enumerate().take_while(|_| !(self.interrupted)());
                let found = inputs.find_map(|(at, input)| {
                    let breach =
                        if at < PROBED_INPUTS { watcher.search(input) } else { watcher.check(input, &[]) };
                    Some((input.clone(), breach?))
                });
                found.ok_or(reason)
            }
            Attempt::Proved { .. } => return None,
        };
        self.has_open_contract |= witness.is_err();
        let is_written = match program[expr].kind {
            ExprKind::Call { function, .. } | ExprKind::FunctionValue { function, .. } => {
                clause + program[function].scope.implied < program[function].scope.requires.len()
            }
            _ => false,
        };
        let severity = if witness.is_ok() || is_written { Severity::Error } else { Severity::Unjudged };
        let grounds = match (witness, declaration) {
            (Ok((input, breach)), _) => self.describe_breach(declaration, input, breach, &mut watcher),
            (Err(_), DeclarationId::Function(function)) if !is_written => {
                self.verdicts.faults.push(Fault { function, site: expr, status: FaultStatus::Unknown });
                return None;
            }
            (Err(reason), _) => {
                Grounds::NotProved { reason: Bilingual::from_fn(|lang| reason.localize(lang)) }
            }
        };
        let problem = match &program[expr].kind {
            kind @ (ExprKind::Call { function, .. } | ExprKind::FunctionValue { function, .. }) => {
                let clause = program.name(program[*function].scope.requires[clause].name).to_owned();
                let function = program.name(program[*function].name).to_owned();
                match kind {
                    ExprKind::Call { .. } => ProofProblem::PreconditionOfCall { clause, function, grounds },
                    _ => ProofProblem::PreconditionOfValue { clause, function, grounds },
                }
            }
            ExprKind::Refine { .. } => {
                let type_params = &program.scope(declaration).type_params;
                let ty =
                    Bilingual::from_fn(|lang| type_source(program, &program[expr].ty, type_params, lang));
                ProofProblem::OutsideType { ty, grounds }
            }
            _ => ProofProblem::MayBeNull { grounds },
        };
        Some(Diagnostic::error(problem, program[expr].span).with_severity(severity))
    }

    fn describe_breach(
        &self,
        declaration: DeclarationId,
        input: Vec<Value>,
        breach: ObligationFailure,
        watcher: &mut Monitor,
    ) -> Grounds {
        let program = self.context.program;
        let args = if let ObligationFailure::OnArguments(args) = &breach { args.as_slice() } else { &[] };
        let input = shrink(self.context, declaration, input, |other| watcher.check(other, args).is_some());
        let input = describe_input(program, declaration, &input);
        let input = Bilingual::from_fn(|lang| input.localize(lang));
        if args.is_empty() {
            return Grounds::FailsOn { input };
        }
        let listed =
            |lang| args.iter().map(|arg| value_source(program, arg, lang)).collect::<Vec<_>>().join(", ");
        Grounds::FailsWhenApplied { input, args: Bilingual::from_fn(listed) }
    }

    /// One goal for a type or a read, or one for each precondition of a call. The arguments of function values
    /// follow the inputs.
    fn contract_goals(&self, expr: ExprId, survey: &Encoded<Survey>) -> Encoded<Vec<Goal>> {
        let survey = survey.as_ref().map_err(UnknownReason::clone)?;
        let mut goals = Vec::new();
        for site in survey.sites.iter().filter(|site| site.expr == expr) {
            match &site.demand {
                ObligationKind::Fits(refinement) => {
                    let mut goal = self.goal_at(survey, site, refinement.holds);
                    goal.inputs.extend(&refinement.arguments);
                    goals.push(goal);
                }
                ObligationKind::Call { function, type_args, args, .. } => {
                    let demands = self.encoder.preconditions_of_call(*function, type_args, args)?;
                    goals.extend(demands.into_iter().map(|demanded| self.goal_at(survey, site, demanded)));
                }
                // A call's own is its termination guard, which is settled as a fault.
                ObligationKind::NoFault(_) if self.context.termination.guard(expr).is_some() => {}
                ObligationKind::NoFault(demanded) => goals.push(self.goal_at(survey, site, *demanded)),
            }
        }
        Ok(goals)
    }

    fn settle_fault(
        &mut self,
        function: FunctionId,
        expr: ExprId,
        trial: &TestRun,
        survey: &Encoded<Survey>,
    ) -> FaultStatus {
        let declaration = DeclarationId::Function(function);
        let context = self.context;
        let mut stops_here = |refuter: &mut Refuter, input: &[Value]| {
            refuter.fault(declaration, input).is_some_and(|stop| is_fault_at(context, expr, &stop))
        };
        let goal = survey
            .iter()
            .flat_map(|survey| survey.sites.iter().map(move |site| (survey, site)))
            .find_map(|(survey, site)| {
                let logic = &self.encoder.logic;
                let demanded = match &site.demand {
                    _ if site.expr != expr => return None,
                    ObligationKind::NoFault(demanded) => *demanded,
                    ObligationKind::Call { function, type_args, args, .. }
                        if context.termination.guard(expr).is_none() =>
                    {
                        logic.call(logic.function(*function, type_args), args).returns
                    }
                    _ => return None,
                };
                Some(self.goal_at(survey, site, demanded))
            });
        let effort = if self.inducts_with.is_some() { Effort::FULL } else { Effort::LIGHT };
        let witness = match (trial.faults.iter().find(|(site, _)| *site == expr), goal) {
            (Some((_, input)), _) => Some(input.clone()),
            (None, Some(goal)) => match self.attempt(&goal, effort, &[], &mut stops_here) {
                Attempt::Proved { .. } => return FaultStatus::Impossible,
                Attempt::Stuck(_) if self.follows_by_induction(&goal) => return FaultStatus::Impossible,
                Attempt::Refuted(input) => Some(input),
                Attempt::Stuck(_) => None,
            },
            (None, None) => None,
        };
        let Some(witness) = witness.or_else(|| find_fault(self.context, function, expr, self.interrupted))
        else {
            return FaultStatus::Unknown;
        };
        let input = shrink(self.context, declaration, witness, |other| stops_here(&mut self.refuter, other));
        self.refuter.reachable(declaration, expr, &input).unwrap_or(FaultStatus::Unknown)
    }
}
