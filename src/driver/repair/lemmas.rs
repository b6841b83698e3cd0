//! The missing fact of an open claim.
//!
//! A conjecture is offered once the edited source has been parsed and checked, no test has refuted the new claim,
//! and the open one has been proved from it.

use flang_kernel::verdict::{Explanation, Repair};
use flang_lang::diagnostic::{FileId, Localize};
use flang_lang::eval::Compiled;
use flang_lang::ir::{ClaimId, DeclarationId, Program};
use flang_lang::termination;
use flang_prover::explanation::{Conjecture, Home, explain};
use flang_prover::tactics::unfolding::Effort;
use flang_prover::{CachingSolver, Patience, ProgramContext, Retrial, SolverPool, Worker};

use super::edit::Editor;
use super::search::Proved;

/// In Z3 resource units: what the queries that get no answer may cost, for all the conjectures of one claim.
const PATIENCE: u64 = 500_000;

/// What an edit makes of the open claim.
enum Outcome {
    Proved,
    /// The new claim is not proved at once.
    Conditional,
}

impl Proved<'_> {
    pub fn explain(&self, claim: ClaimId, effort: f64, worker: Worker) -> Option<Explanation> {
        let solver = &mut CachingSolver::new(worker.solver, self.store.as_deref());
        let mut worker = Worker { solver, interrupted: worker.interrupted };
        let (mut explanation, conjectures) =
            explain(self.context, self.proofs, claim, effort, worker.worker())?;
        let working = Patience::new(PATIENCE).watch(worker, |mut worker| {
            let mut second_best = None;
            for repair in conjectures.iter().filter_map(|conjecture| self.write(claim, conjecture)) {
                match self.try_out(claim, &repair, effort, worker.worker()) {
                    Some(Outcome::Proved) => return Some(repair),
                    Some(Outcome::Conditional) => second_best = second_best.or(Some(repair)),
                    None => {}
                }
            }
            second_best
        });
        explanation.repairs.extend(working);
        Some(explanation)
    }

    fn write(&self, claim: ClaimId, Conjecture { home, condition }: &Conjecture) -> Option<Repair> {
        let program = self.context.program;
        let editor = Editor::new(self.linked, program, claim.declaration())?;
        let condition = condition.localize(editor.lang());
        // It has been taken already, and is open itself.
        if editor.text_of(FileId::ROOT).contains(&format!("» {condition}\n")) {
            return None;
        }
        let name = editor.name(program.claim(claim).name);
        match home {
            Home::Postcondition(function) => {
                Editor::new(self.linked, program, DeclarationId::Function(*function))?
                    .promise(name, &condition)
            }
            Home::Proposition(binders) => Some(editor.propose(name, binders, &condition)),
            Home::Claim => editor.strengthen(claim, &condition),
        }
    }

    fn try_out(&self, claim: ClaimId, repair: &Repair, effort: f64, mut worker: Worker) -> Option<Outcome> {
        let old = self.context.program;
        let editor =
            Editor::new(self.linked, old, claim.declaration()).filter(|_| !(worker.interrupted)())?;
        let program = editor.apply(&repair.edits).check().program?;
        let added = added_claims(old, &program)?;
        let termination = termination::analyse(&program);
        let compiled = Compiled::new(&program, &termination);
        let context = ProgramContext { program: &program, termination: &termination, compiled: &compiled };
        let retrial = Retrial { context, earlier: self.proofs, claim, assumed: &added };
        let passes = added.iter().chain([&claim]).all(|it| retrial.passes_tests(*it, worker.interrupted));
        (passes && retrial.by_any_means(effort, worker.worker())).then_some(())?;
        let is_plain = |claim: &ClaimId| {
            let attempt = Retrial { claim: *claim, assumed: &[], ..retrial }
                .by_unfolding(Effort::LIGHT, worker.worker());
            attempt.proof().is_some()
        };
        Some(if added.iter().all(is_plain) { Outcome::Proved } else { Outcome::Conditional })
    }
}

/// `None` if another claim has moved, so that what is proved of `old` does not carry over.
fn added_claims(old: &Program, new: &Program) -> Option<Vec<ClaimId>> {
    let claims = |program: &Program| -> Vec<_> {
        let all = program.declarations().flat_map(|declaration| program.claims_of(declaration));
        all.map(|it| {
            (
                it,
                program.name_of(it.declaration()).to_owned(),
                program.name(program.claim(it).name).to_owned(),
            )
        })
        .collect()
    };
    let (before, after) = (claims(old), claims(new));
    let added: Vec<_> = after.iter().filter(|it| !before.contains(it)).map(|(claim, ..)| *claim).collect();
    (old.functions.len() == new.functions.len() && before.len() + added.len() == after.len()).then_some(added)
}
