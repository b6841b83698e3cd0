//! Promises that would hold only because nothing can put them to the test.

use super::Prover;
use super::encode::{Goal, Property, Survey};
use super::refute::Trial;
use super::search::{Attempt, Effort};
use crate::core::print::type_source;
use crate::core::{Owner, Value};
use crate::diagnostic::problem::ProofProblem;
use crate::diagnostic::{Bilingual, Diagnostic};
use crate::generate::inhabited;
use crate::verdict::Obstacle;

impl Prover<'_> {
    /// Why no claim of `owner` may count as proved, if so. An input found on the way joins `trial`.
    pub(super) fn vacuity(&mut self, owner: Owner, trial: &mut Trial) -> Option<Obstacle> {
        if trial.inputs.is_empty()
            && let Some(diagnostic) = self.empty_type(owner).or_else(|| self.conflict(owner, trial))
        {
            self.verdicts.diagnostics.push(diagnostic);
            return Some(Obstacle::Contradiction);
        }
        if trial.returned || trial.claims.is_empty() || matches!(owner, Owner::Statement(_)) {
            return None;
        }
        let vacuous = Property::Vacuous(owner);
        let (goal, _) = self.encoder.goal(vacuous, &[vacuous]).ok()?;
        let attempt =
            self.attempt(&goal, Effort::FULL, &[], &mut |refuter, input| refuter.returns(owner, input));
        matches!(attempt, Attempt::Proved { .. }).then_some(Obstacle::NeverReturns)
    }

    fn empty_type(&self, owner: Owner) -> Option<Diagnostic> {
        let (program, scope) = (self.subject.program, self.subject.program.scope(owner));
        let promise = program.claim(*program.claims_of(owner).first()?);
        let param = scope.params().iter().find(|param| !inhabited(program, &param.ty))?;
        let problem = ProofProblem::EmptyType {
            param: program.name(param.name).to_owned(),
            ty: Bilingual::from_fn(|lang| type_source(program, &param.ty, &scope.type_params, lang)),
        };
        Some(Diagnostic::error(problem, promise.span))
    }

    /// Names a set of preconditions that nothing meets, and from which none can be dropped.
    fn conflict(&mut self, owner: Owner, trial: &mut Trial) -> Option<Diagnostic> {
        let (program, survey) = (self.subject.program, self.encoder.survey(owner).ok()?);
        let mut conflicting: Vec<_> = (0..survey.preconditions.len()).collect();
        match self.refute_together(owner, &survey, &conflicting) {
            Ok(()) => {}
            Err(witness) => {
                witness.into_iter().for_each(|input| self.refuter.extend_trial(trial, owner, input));
                return None;
            }
        }
        for clause in conflicting.clone() {
            let others: Vec<_> = conflicting.iter().copied().filter(|other| *other != clause).collect();
            if self.refute_together(owner, &survey, &others).is_ok() {
                conflicting = others;
            }
        }
        let clauses: Vec<_> = conflicting.iter().map(|at| &program.scope(owner).requires[*at]).collect();
        let names = clauses
            .iter()
            .map(|clause| format!("«{}»", program.name(clause.name)))
            .collect::<Vec<_>>()
            .join(", ");
        let problem = match owner {
            Owner::Function(function) => ProofProblem::ConflictingPreconditions {
                function: program.name(program[function].name).to_owned(),
                clauses: names,
            },
            Owner::Statement(statement) => ProofProblem::EmptyGuard {
                statement: program.name(program[statement].claim.name).to_owned(),
                clauses: names,
            },
        };
        Some(Diagnostic::error(problem, clauses.first()?.span))
    }

    /// Shows that no input meets these preconditions, or gives an admissible one if it met any.
    fn refute_together(
        &mut self,
        owner: Owner,
        survey: &Survey,
        clauses: &[usize],
    ) -> Result<(), Option<Vec<Value>>> {
        let logic = &self.encoder.logic;
        let assumptions =
            std::iter::once(survey.typed).chain(clauses.iter().map(|at| survey.preconditions[*at]));
        let goal = Goal::that(logic, &survey.inputs, assumptions.collect(), logic.bool(false));
        let effort = if clauses.len() == survey.preconditions.len() { Effort::FULL } else { Effort::LIGHT };
        match self.attempt(&goal, effort, &[], &mut |refuter, input| refuter.admits(owner, input)) {
            Attempt::Proved { .. } => Ok(()),
            Attempt::Refuted(input) => Err(Some(input)),
            Attempt::Stuck(_) => Err(None),
        }
    }
}
