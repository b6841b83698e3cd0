//! **Verification conditions.** An assertion holds if the goal that the encoder derives for it from the
//! program is valid. The caller never supplies that goal.

use flang_lang::ir::ExprId;

use super::{Assertion, Conditional, Valid};
use crate::encode::{Encoded, Encoder, Execution, Goal, Property};

pub struct VerificationCondition<'e, 'p> {
    encoder: &'e Encoder<'p>,
    assertion: Assertion,
    goal: Goal,
    /// Empty if the body makes no call that one of them speaks of.
    hypotheses: Vec<Property>,
}

impl<'e, 'p> VerificationCondition<'e, 'p> {
    /// With `hypotheses` assumed of the calls that the body makes; see [`Encoder::goal`].
    pub fn of_property(
        encoder: &'e Encoder<'p>,
        property: Property,
        hypotheses: &[Property],
    ) -> Encoded<Self> {
        let (goal, is_inductive) = encoder.goal(property, hypotheses)?;
        let hypotheses = if is_inductive { hypotheses.to_vec() } else { Vec::new() };
        Ok(Self { encoder, assertion: Assertion::Property(property), goal, hypotheses })
    }

    /// `None` unless `site` is a place in the executed function that can fail.
    pub fn of_fault(execution: &Execution<'e, 'p>, site: ExprId) -> Option<Self> {
        let assertion = Assertion::NoFault(execution.declaration().as_function()?, site);
        let goal = execution.fault_goal(site)?;
        Some(Self { encoder: execution.encoder(), assertion, goal, hypotheses: Vec::new() })
    }

    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    pub fn hypotheses(&self) -> &[Property] {
        &self.hypotheses
    }

    pub fn conclude(&self, proof: &Valid) -> Option<Conditional> {
        let is_exact = !self.encoder.is_lenient() || matches!(self.assertion, Assertion::NoFault(..));
        (is_exact && proof.proves(self.encoder, &self.goal))
            .then(|| Conditional::new(self.encoder, self.assertion, proof.lemmas(), &self.hypotheses))
    }
}
