//! Where new inputs come from: the generator, and where that rarely meets the preconditions,
//! inputs that are steered until they do.

use flang_lang::eval::Compiled;
use flang_lang::ir::{DeclarationId, Value};
use flang_prover::inputs::{Admitter, Inputs, Mutator};

use super::Target;

/// Mutation works on this many recent admissible inputs.
const POOL_SIZE: usize = 256;

pub struct Generator<'c> {
    admitter: Admitter<'c>,
    generated: Inputs,
    mutator: Mutator,
    pool: Vec<Vec<Value>>,
    /// Of the inputs drawn, how many were admissible and how many not.
    admitted: usize,
    rejected: usize,
}

impl<'c> Generator<'c> {
    pub fn new(
        target: &'c Target,
        observing: &'c Compiled<'c>,
        declaration: DeclarationId,
        seed: u64,
        cases: usize,
    ) -> Self {
        let generated =
            Inputs::new(&target.program, &target.termination, declaration, seed).with_edges(cases / 2, seed);
        let admitter = Admitter::new(observing, &target.termination, declaration, seed);
        Self { admitter, generated, mutator: Mutator::new(seed), pool: Vec::new(), admitted: 0, rejected: 0 }
    }

    pub fn note(&mut self, input: &[Value], is_admissible: bool) {
        if !is_admissible {
            self.rejected += 1;
        } else if self.pool.len() < POOL_SIZE {
            self.pool.push(input.to_vec());
        } else {
            self.pool[self.admitted % POOL_SIZE] = input.to_vec();
        }
        self.admitted += usize::from(is_admissible);
    }

    pub fn admissible(&self) -> &[Vec<Value>] {
        &self.pool
    }

    /// Whether admissible inputs have proved hard to come by.
    pub fn is_starved(&self) -> bool {
        self.rejected > 16 + 3 * self.admitted
    }

    pub fn draw(&mut self) -> Option<Vec<Value>> {
        let fresh = self.generated.next()?;
        if self.rejected > self.admitted / 2
            && let Some(steered) = self.admitter.draw(&self.pool)
        {
            return Some(steered);
        }
        if self.pool.is_empty() || self.mutator.below(8) > 0 {
            return Some(fresh);
        }
        let base = &self.pool[self.mutator.below(self.pool.len())];
        Some(self.mutator.mutate(base, &fresh))
    }
}
