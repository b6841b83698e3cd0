//! Inputs that hold helper functions. The program lacks those, so such an input is judged in a copy
//! that declares them, as `flang replay` does.

use std::sync::PoisonError;

use flang_lang::diagnostic::{FileId, Localize};
use flang_lang::eval::{self, Checks, Compiled, Limits, Machine};
use flang_lang::ir::{ClaimId, DeclarationId};
use flang_lang::termination;
use flang_prover::inputs;

use super::Target;
use super::run::is_violation;

impl Target {
    /// The claims of `declaration` that `input` violates. `None` if it names no helper, or cannot be read.
    pub(super) fn violated_with_helpers(
        &self,
        declaration: DeclarationId,
        input: &[(String, String)],
    ) -> Option<Vec<ClaimId>> {
        let helpers = inputs::helpers_in(&self.program, input.iter().map(|(_, source)| source.as_str()));
        if helpers.is_empty() {
            return None;
        }
        let mut extended = {
            let linked = self.linked.lock().unwrap_or_else(PoisonError::into_inner);
            let text = helpers.iter().fold(self.sources.text(FileId::ROOT).to_owned(), |text, helper| {
                format!("{text}\n\n{}", helper.localize(linked.lang))
            });
            linked.with_root_text(&text)
        };
        let (program, constants) = extended.check_with_inputs(declaration, input).ok()?;
        let compiled = Compiled::new(&program, &termination::analyse(&program));
        let mut machine = Machine::new(&compiled, Limits::default(), Checks::Meaning);
        let values: Vec<_> =
            constants.iter().map(|constant| machine.call(*constant, &[]).ok()).collect::<Option<_>>()?;
        let mut claims = self.program.claims_of(declaration);
        claims.retain(|claim| is_violation(&program, &eval::judge(&mut machine, *claim, &values), &values));
        Some(claims)
    }
}
