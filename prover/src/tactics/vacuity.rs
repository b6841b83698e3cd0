//! Contracts that nothing can meet, and claims that nothing can put to the test.

use flang_kernel::encode::{Execution, Property};
use flang_kernel::unknown::UnknownReason;
use flang_lang::diagnostic::problem::ProofProblem;
use flang_lang::diagnostic::{Bilingual, Diagnostic};
use flang_lang::ir::print::type_source;
use flang_lang::ir::{Clause, DeclarationId, FunctionId, Program};

use super::Prover;
use super::unfolding::{Attempt, Effort};
use crate::counterexample::TestRun;
use crate::inputs::inhabited;
use crate::profile::{self, Method};

const MOST_PAIRS: usize = 66;

impl Prover<'_> {
    /// Why no claim of `declaration` may count as proved, if so. An input found on the way joins `test_run`.
    pub fn vacuity(&mut self, declaration: DeclarationId, test_run: &mut TestRun) -> Option<UnknownReason> {
        let _span = profile::span(Method::CONSISTENCY, declaration);
        let usual = std::mem::replace(&mut self.encoder, self.transparent);
        let reason = self.find_vacuity(declaration, test_run);
        self.encoder = usual;
        reason
    }

    fn find_vacuity(&mut self, declaration: DeclarationId, test_run: &mut TestRun) -> Option<UnknownReason> {
        if test_run.inputs.is_empty()
            && let Some(diagnostic) =
                self.empty_type(declaration).or_else(|| self.conflict(declaration, test_run))
        {
            self.verdicts.diagnostics.push(diagnostic);
            return Some(UnknownReason::Contradiction);
        }
        if let DeclarationId::Function(function) = declaration
            && test_run.returned
            && !test_run.met_together
        {
            let diagnostic = self.conflicting_postconditions(function);
            self.verdicts.diagnostics.extend(diagnostic);
        }
        if test_run.returned || test_run.claims.is_empty() || declaration.as_function().is_none() {
            return None;
        }
        let vacuous = Property::Vacuous(declaration);
        let (goal, _) = self.encoder.goal(vacuous, &[vacuous]).ok()?;
        let attempt = self.attempt(&goal, Effort::FULL, &[], &mut |it, input| it.returns(declaration, input));
        attempt.proof().map(|_| UnknownReason::NeverReturns)
    }

    fn empty_type(&self, declaration: DeclarationId) -> Option<Diagnostic> {
        let program = self.context.program;
        let scope = program.scope(declaration);
        let claim = program.claim(*program.claims_of(declaration).first()?);
        let param = scope.params().iter().find(|param| !inhabited(program, &param.ty))?;
        let problem = ProofProblem::EmptyType {
            param: program.name(param.name).to_owned(),
            ty: Bilingual::from_fn(|lang| type_source(program, &param.ty, &scope.type_params, lang)),
        };
        Some(Diagnostic::error(problem, claim.span))
    }

    /// Names a set of preconditions that nothing meets, and from which none can be dropped.
    fn conflict(&mut self, declaration: DeclarationId, test_run: &mut TestRun) -> Option<Diagnostic> {
        let program = self.context.program;
        let execution = Execution::of(self.encoder, declaration).ok()?;
        let requires = &program.scope(declaration).requires;
        let all: Vec<_> = (0..requires.len()).collect();
        let attempt = self.refute_together(&execution, &all);
        let Attempt::Proved(_) = attempt else {
            self.refuter.extend_test_run(test_run, declaration, attempt.refutation()?);
            return None;
        };
        let conflicting = minimal(all, |clauses| self.refute_together(&execution, clauses).proof().is_some());
        let clauses: Vec<_> = conflicting.iter().map(|at| &requires[*at]).collect();
        let span = clauses.first()?.span;
        let clauses = names(program, &clauses);
        let name = program.name_of(declaration).to_owned();
        let problem = match declaration {
            DeclarationId::Function(_) => ProofProblem::ConflictingPreconditions { function: name, clauses },
            DeclarationId::Proposition(_) => ProofProblem::EmptyGuard { proposition: name, clauses },
        };
        Some(Diagnostic::error(problem, span))
    }

    /// Names postconditions that no result meets together on any input, and from which none can be
    /// dropped. One that cannot be met even alone is simply violated.
    fn conflicting_postconditions(&mut self, function: FunctionId) -> Option<Diagnostic> {
        let program = self.context.program;
        program[function].ensures.get(1)?;
        let (goal, postconditions) = self.encoder.any_result(function).ok()?;
        let mut conflict = |clauses: &[usize]| {
            let mut goal = goal.clone();
            goal.assumptions.extend(clauses.iter().filter_map(|at| postconditions[*at]));
            matches!(self.attempt(&goal, Effort::GLANCE, &[], &mut |_, _| false), Attempt::Proved(_))
        };
        let mut conflicting: Vec<_> = (0..postconditions.len()).collect();
        if !conflict(&conflicting) {
            return None;
        }
        conflicting.retain(|clause| !conflict(&[*clause]));
        if conflicting.len() < postconditions.len() && !conflict(&conflicting) {
            return None;
        }
        let clauses: Vec<_> =
            minimal(conflicting, conflict).iter().map(|at| &program[function].ensures[*at].clause).collect();
        let problem = ProofProblem::ConflictingPostconditions {
            function: program.name(program[function].name).to_owned(),
            clauses: names(program, &clauses),
        };
        Some(Diagnostic::error(problem, clauses.first()?.span))
    }

    /// Shows that no input meets these preconditions, or gives an admissible one if it met any.
    fn refute_together(&mut self, execution: &Execution, clauses: &[usize]) -> Attempt {
        let declaration = execution.declaration();
        let goal = execution.conflict_goal(clauses);
        let has_all = clauses.len() == self.context.program.scope(declaration).requires.len();
        let effort = if has_all { Effort::FULL } else { Effort::LIGHT };
        self.attempt(&goal, effort, &[], &mut |refuter, input| refuter.admits(declaration, input))
    }
}

/// A part of `clauses` that is still in conflict: a pair if one is, and else a set that needs each of
/// its members.
fn minimal(mut clauses: Vec<usize>, mut conflict: impl FnMut(&[usize]) -> bool) -> Vec<usize> {
    let all = clauses.clone();
    for clause in &all {
        let others: Vec<_> = clauses.iter().copied().filter(|other| other != clause).collect();
        if conflict(&others) {
            clauses = others;
        }
    }
    let pairs = all.iter().enumerate().flat_map(|(at, a)| all[at + 1..].iter().map(|b| vec![*a, *b]));
    pairs.take(if clauses.len() > 2 { MOST_PAIRS } else { 0 }).find(|pair| conflict(pair)).unwrap_or(clauses)
}

fn names(program: &Program, clauses: &[&Clause]) -> String {
    clauses.iter().map(|clause| format!("«{}»", program.name(clause.name))).collect::<Vec<_>>().join(", ")
}
