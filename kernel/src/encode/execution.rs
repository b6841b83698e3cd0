//! A declaration evaluated on arbitrary inputs, and the goals of the obligations met on the way.

use flang_lang::ir::{DeclarationId, ExprId, ExprKind};

use super::{Encoded, Encoder, Goal, Obligation, ObligationKind, Translation};
use crate::logic::Term;
use crate::unknown::UnknownReason;

pub struct Execution<'e, 'p> {
    encoder: &'e Encoder<'p>,
    declaration: DeclarationId,
    inputs: Vec<Term>,
    /// The inputs fit their types.
    typed: Term,
    preconditions: Vec<Term>,
    obligations: Vec<Obligation>,
}

impl<'e, 'p> Execution<'e, 'p> {
    pub fn of(encoder: &'e Encoder<'p>, declaration: DeclarationId) -> Encoded<Self> {
        let program = encoder.logic.program;
        let type_args = encoder.generic_types(declaration);
        let inputs = encoder.arbitrary_inputs(declaration);
        let mut translation = Translation::new(encoder, declaration, &type_args, &inputs);
        let typed = encoder.typed(declaration, &type_args, &inputs, true);
        translation.assume(typed);
        translation.obligations = Some(Vec::new());
        let preconditions = translation.preconditions()?;

        if let DeclarationId::Function(function) = declaration {
            let function = &program[function];
            function.measure.map(|measure| translation.outcome(measure)).transpose()?;
            let body = translation.outcome(function.body)?;
            translation.assume(body.returns);
            translation.bind(function.result, body.value);
        }
        for claim in program.claims_of(declaration) {
            let condition = program.claim(claim).condition;
            if program.walk(condition).any(|expr| matches!(program[expr].kind, ExprKind::Refine { .. })) {
                translation.outcome(condition)?;
            }
        }
        let obligations = translation.obligations.take().unwrap_or_default();
        Ok(Self { encoder, declaration, inputs, typed, preconditions, obligations })
    }

    pub fn encoder(&self) -> &'e Encoder<'p> {
        self.encoder
    }

    pub fn declaration(&self) -> DeclarationId {
        self.declaration
    }

    /// The goal that no input meets all the preconditions at these positions.
    pub fn conflict_goal(&self, clauses: &[usize]) -> Goal {
        let logic = &self.encoder.logic;
        let assumptions = [self.typed].into_iter().chain(clauses.iter().map(|at| self.preconditions[*at]));
        Goal::that(logic, &self.inputs, assumptions.collect(), logic.bool(false))
    }

    /// One goal for a type or a read, or one for each precondition of a call. The arguments of function
    /// values follow the inputs.
    pub fn contract_goals(&self, site: ExprId) -> Encoded<Vec<Goal>> {
        // A call that the logic does not look into has no obligation, and so nothing shows that it is met.
        if self.at(site).next().is_none()
            && matches!(self.encoder.logic.program[site].kind, ExprKind::Call { .. })
        {
            return Err(UnknownReason::Dispatch);
        }
        let mut goals = Vec::new();
        for obligation in self.at(site) {
            match &obligation.kind {
                ObligationKind::Fits(refinement) => {
                    let mut goal = self.goal(obligation, refinement.holds);
                    goal.inputs.extend(&refinement.arguments);
                    goals.push(goal);
                }
                ObligationKind::Call { function, type_args, args, .. } => {
                    let callee = DeclarationId::Function(*function);
                    let conditions =
                        Translation::new(self.encoder, callee, type_args, args).preconditions()?;
                    goals.extend(conditions.into_iter().map(|condition| self.goal(obligation, condition)));
                }
                // A call's own is its termination guard, which is settled as a fault.
                ObligationKind::NoFault(_) if self.is_guarded(site) => {}
                ObligationKind::NoFault(condition) => goals.push(self.goal(obligation, *condition)),
            }
        }
        Ok(goals)
    }

    /// The goal that evaluation does not stop at `site`: in an operation, at a guard, or inside a callee.
    pub fn fault_goal(&self, site: ExprId) -> Option<Goal> {
        let logic = &self.encoder.logic;
        self.at(site).find_map(|obligation| match &obligation.kind {
            ObligationKind::NoFault(condition) => Some(self.goal(obligation, *condition)),
            ObligationKind::Call { function, type_args, args, .. } if !self.is_guarded(site) => {
                Some(self.goal(obligation, logic.call(logic.function(*function, type_args), args).returns))
            }
            _ => None,
        })
    }

    fn at(&self, site: ExprId) -> impl Iterator<Item = &Obligation> {
        self.obligations.iter().filter(move |obligation| obligation.expr == site)
    }

    fn is_guarded(&self, site: ExprId) -> bool {
        self.encoder.termination.guard(site).is_some()
    }

    fn goal(&self, obligation: &Obligation, condition: Term) -> Goal {
        Goal::that(&self.encoder.logic, &self.inputs, vec![obligation.reached], condition)
    }
}
