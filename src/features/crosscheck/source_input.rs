//! Inputs that are given as source text, read as `flang replay` reads them.

use std::sync::{MutexGuard, PoisonError};

use flang_frontend::Linked;
use flang_lang::eval::{self, Checks, Compiled, Limits, Machine};
use flang_lang::ir::{ClaimId, DeclarationId, Value};
use flang_lang::termination;

use super::Target;
use super::run::is_violation;
use crate::driver::declare_helpers;

impl Target {
    fn linked(&self) -> MutexGuard<'_, Linked> {
        self.linked.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn read_input(&self, of: DeclarationId, input: &[(String, String)]) -> Option<Vec<Value>> {
        with_values(&mut self.linked(), of, input, |_, values| values)
    }

    /// The claims of `declaration` that `input` violates. `None` if it names no helper, or cannot be read.
    /// The program lacks the helpers, so such an input is judged in a copy that declares them.
    pub(super) fn violated_with_helpers(
        &self,
        declaration: DeclarationId,
        input: &[(String, String)],
    ) -> Option<Vec<ClaimId>> {
        let mut extended = declare_helpers(&self.linked(), &self.program, input)?;
        with_values(&mut extended, declaration, input, |machine, values| {
            let mut claims = self.program.claims_of(declaration);
            claims.retain(|it| is_violation(machine.program(), &eval::judge(machine, *it, &values), &values));
            claims
        })
    }
}

fn with_values<T>(
    linked: &mut Linked,
    declaration: DeclarationId,
    input: &[(String, String)],
    work: impl FnOnce(&mut Machine, Vec<Value>) -> T,
) -> Option<T> {
    let (program, constants) = linked.check_with_inputs(declaration, input).ok()?;
    let compiled = Compiled::new(&program, &termination::analyse(&program));
    let mut machine = Machine::new(&compiled, Limits::default(), Checks::Meaning);
    let values = constants.iter().map(|constant| machine.call(*constant, &[]).ok()).collect::<Option<_>>()?;
    Some(work(&mut machine, values))
}
