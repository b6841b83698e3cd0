//! Obligations at one place in the source: preconditions of calls, deferred numeric types, faults.

use super::Prover;
use super::encode::{Demand, Encoded, Goal, Site, Survey};
use super::lemmas::Task;
use super::logic::Term;
use super::plan::Brief;
use super::pursuit::SHORT_SEARCH;
use super::refute::{Refuter, Trial, describe_input, hunt_fault, is_fault_at, shrink};
use super::search::{Attempt, Effort};
use crate::core::print::type_source;
use crate::core::{ExprId, ExprKind, FunctionId, Owner, Value};
use crate::diagnostic::problem::{Grounds, ProofProblem};
use crate::diagnostic::{Bilingual, Diagnostic, Localize};
use crate::verdict::{Fault, FaultStatus, Obstacle};

impl Prover<'_> {
    pub(super) fn settle_sites(&mut self, owner: Owner, trial: &Trial, brief: &Brief) {
        let contracts = brief.contract_sites(self.subject.program, owner);
        let own_faults = brief.fault_sites(self.subject, owner);
        // A fault inside a callee is this function's too, if one of its inputs gets there.
        let seen = trial.faults.iter().map(|(site, _)| *site).filter(|_| brief.reports_faults);
        let faults: Vec<_> =
            own_faults.iter().copied().chain(seen.filter(|site| !own_faults.contains(site))).collect();
        if contracts.is_empty() && faults.is_empty() {
            return;
        }
        let survey = self.encoder.survey(owner);
        for site in contracts {
            let diagnostic = self.settle_contract(owner, site, trial, &survey);
            self.verdicts.diagnostics.extend(diagnostic);
        }
        if let Owner::Function(function) = owner {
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

    fn goal_at(&self, survey: &Survey, site: &Site, demanded: Term) -> Goal {
        Goal::that(&self.encoder.logic, &survey.inputs, vec![site.reached], demanded)
    }

    fn follows_by_induction(&mut self, goal: &Goal) -> bool {
        let (subject, encoder, interrupted) = (self.subject, self.encoder, self.interrupted);
        let allowance = (3.0 * SHORT_SEARCH * self.effort) as u64;
        let task = self.inducts_with.as_deref().map(|proved| Task {
            subject,
            encoder,
            proved,
            allowance,
            explains_failure: false,
            interrupted,
        });
        task.is_some_and(|task| task.proves_goal(goal, self.solver))
    }

    fn settle_contract(
        &mut self,
        owner: Owner,
        expr: ExprId,
        trial: &Trial,
        survey: &Encoded<Survey>,
    ) -> Option<Diagnostic> {
        let program = self.subject.program;
        let mut watcher = self.refuter.watching(expr);
        let mut fails = |input: &[Value]| watcher.failure(owner, input).is_some();
        let (clause, attempt) = match self.contract_goals(expr, survey) {
            Err(obstacle) => (0, Attempt::Stuck(obstacle)),
            Ok(goals) => goals.iter().enumerate().find_map(|(clause, goal)| {
                match self.attempt(goal, Effort::FULL, &[], &mut |_, input| fails(input)) {
                    Attempt::Proved { .. } => None,
                    Attempt::Stuck(_) if self.follows_by_induction(goal) => None,
                    attempt => Some((clause, attempt)),
                }
            })?,
        };
        let witness = match attempt {
            Attempt::Refuted(input) => Ok(input),
            Attempt::Stuck(obstacle) => trial
                .inputs
                .iter()
                .take_while(|_| !(self.interrupted)())
                .find(|input| fails(input))
                .cloned()
                .ok_or(obstacle),
            Attempt::Proved { .. } => return None,
        };
        let grounds = match witness {
            Ok(input) => {
                let input = describe_input(program, owner, &shrink(self.subject, owner, input, fails));
                Grounds::FailsOn { input: Bilingual::from_fn(|lang| input.localize(lang)) }
            }
            Err(obstacle) => {
                self.has_open_contract = true;
                Grounds::NotProved { reason: Bilingual::from_fn(|lang| obstacle.localize(lang)) }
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
            _ => {
                let type_params = &program.scope(owner).type_params;
                let ty =
                    Bilingual::from_fn(|lang| type_source(program, &program[expr].ty, type_params, lang));
                ProofProblem::OutsideType { ty, grounds }
            }
        };
        Some(Diagnostic::error(problem, program[expr].span))
    }

    /// One goal for a numeric type, or one for each precondition of a call.
    fn contract_goals(&self, expr: ExprId, survey: &Encoded<Survey>) -> Encoded<Vec<Goal>> {
        let survey = survey.as_ref().map_err(Obstacle::clone)?;
        let mut goals = Vec::new();
        for site in survey.sites.iter().filter(|site| site.expr == expr) {
            let demands = match &site.demand {
                Demand::Fits(fits) => vec![*fits],
                Demand::Call { function, type_args, args, .. } => {
                    self.encoder.preconditions_of_call(*function, type_args, args)?
                }
                Demand::NoFault(_) => Vec::new(),
            };
            goals.extend(demands.into_iter().map(|demanded| self.goal_at(survey, site, demanded)));
        }
        Ok(goals)
    }

    fn settle_fault(
        &mut self,
        function: FunctionId,
        expr: ExprId,
        trial: &Trial,
        survey: &Encoded<Survey>,
    ) -> FaultStatus {
        let owner = Owner::Function(function);
        let subject = self.subject;
        let mut stops_here = |refuter: &mut Refuter, input: &[Value]| {
            refuter.fault(owner, input).is_some_and(|stop| is_fault_at(subject, expr, &stop))
        };
        let goal = survey
            .iter()
            .flat_map(|survey| survey.sites.iter().map(move |site| (survey, site)))
            .find_map(|(survey, site)| {
                let logic = &self.encoder.logic;
                let demanded = match &site.demand {
                    _ if site.expr != expr => return None,
                    Demand::NoFault(demanded) => *demanded,
                    Demand::Call { function, type_args, args, .. }
                        if subject.termination.guard(expr).is_none() =>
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
        let Some(witness) = witness.or_else(|| hunt_fault(self.subject, function, expr, self.interrupted))
        else {
            return FaultStatus::Unknown;
        };
        let input = shrink(self.subject, owner, witness, |other| stops_here(&mut self.refuter, other));
        self.refuter.reachable(owner, expr, &input).unwrap_or(FaultStatus::Unknown)
    }
}
