//! Inputs that meet the preconditions, where random ones seldom do.
//!
//! An input that is refused is moved toward the other side of one of the last comparisons that were made, until it is
//! admitted. Once a few are known, most new ones are small changes of those.

use flang_lang::eval::{Checks, Compiled, Limits, Machine};
use flang_lang::ir::{DeclarationId, Value};
use flang_lang::termination::Termination;

use super::Editor;

const STEPS_PER_TRY: u64 = 20_000;
/// What making an input costs, in evaluator steps.
const STEPS_PER_EDIT: u64 = 100;
/// How often a new input is moved before it is dropped, and how often a change of a known one is.
const TRIES: [usize; 2] = [80, 4];
/// One step in so many goes to inputs that start afresh, so that not all descend from the first.
const STEPS_PER_FRESH_STEP: u64 = 4;

pub struct Admitter<'c> {
    declaration: DeclarationId,
    editor: Editor<'c>,
    machine: Machine<'c>,
    /// In evaluator steps, so far.
    pub spent: u64,
    spent_afresh: u64,
}

impl<'c> Admitter<'c> {
    /// `compiled` must be [observing](Compiled::observing).
    pub fn new(
        compiled: &'c Compiled<'c>,
        termination: &'c Termination,
        declaration: DeclarationId,
        seed: u64,
    ) -> Self {
        let machine =
            Machine::new(compiled, Limits { steps: STEPS_PER_TRY, ..Limits::default() }, Checks::Meaning);
        Self {
            declaration,
            editor: Editor::new(machine.program(), termination, declaration, seed),
            machine,
            spent: 0,
            spent_afresh: 0,
        }
    }

    /// One attempt at an admissible input that is not among those `known`.
    pub fn draw(&mut self, known: &[Vec<Value>]) -> Option<Vec<Value>> {
        self.attempt(known).filter(|input| !known.contains(input))
    }

    fn attempt(&mut self, known: &[Vec<Value>]) -> Option<Vec<Value>> {
        self.spent += STEPS_PER_EDIT;
        let base = known
            .get(self.editor.below(known.len()))
            .filter(|_| self.spent_afresh * STEPS_PER_FRESH_STEP > self.spent);
        let Some(base) = base else {
            let fresh = self.editor.fresh_input()?;
            let before = self.spent;
            let repaired = self.repaired(fresh, TRIES[0]);
            self.spent_afresh += self.spent - before;
            return repaired;
        };
        let mut changed = self.editor.mutated(base)?;
        if self.editor.below(2) == 0 {
            changed = self.editor.mutated(&changed)?;
        }
        self.repaired(changed, TRIES[1])
    }

    fn repaired(&mut self, mut input: Vec<Value>, tries: usize) -> Option<Vec<Value>> {
        let mut candidate = Some(input.clone());
        let mut compared = Vec::new();
        for _ in 0..tries {
            self.spent += STEPS_PER_EDIT;
            if let Some(candidate) = candidate {
                let outcome = self.machine.admits(self.declaration, &candidate);
                self.spent += self.machine.steps_used();
                if outcome.is_ok() {
                    return Some(candidate);
                }
                // More comparisons mean that more tests were passed. A step back now and then leaves a dead end.
                if self.machine.compared.len() >= compared.len() || self.editor.below(12) == 0 {
                    input = candidate;
                    std::mem::swap(&mut compared, &mut self.machine.compared);
                }
            }
            let last = compared.get(self.editor.late(compared.len())).filter(|_| self.editor.below(5) > 0);
            candidate =
                last.and_then(|it| self.editor.toward(&input, it)).or_else(|| self.editor.mutated(&input));
        }
        None
    }
}
