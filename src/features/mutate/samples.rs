//! Admissible inputs on which the original ends soon.

use flang_lang::eval::Machine;
use flang_lang::ir::{DeclarationId, Value};
use flang_prover::inputs::{Grammar, Inputs, Mutator, Sampler};

use super::slice::Version;

/// The original may take this long on a generated input.
pub const STEPS_PER_INPUT: u64 = 20_000;
const STEPS_PER_DRAW: u64 = 1_000;
const SIZES: [usize; 5] = [2, 3, 5, 8, 12];

pub struct Sample {
    pub input: Vec<Value>,
    /// What the original returns. A proposition has no result.
    pub result: Option<Value>,
    pub steps: u64,
}

/// The inputs of the examples, and those of about `count` draws. `machine` runs the original, and
/// `source` is the version whose constants suggest edge values.
pub fn samples(
    machine: &mut Machine,
    source: &Version,
    declaration: DeclarationId,
    count: usize,
    seed: u64,
) -> Vec<Sample> {
    let program = machine.program();
    machine.limit_steps(STEPS_PER_INPUT);
    let mut pool = Pool { machine, declaration, kept: Vec::new(), spent: 0 };
    if program.scope(declaration).arity == 0 {
        pool.offer(Vec::new());
        return pool.kept;
    }
    for (_, input) in pool.machine.example_inputs(declaration) {
        pool.offer(input);
    }
    let examples = pool.kept.len();
    let mut mutator = Mutator::new(seed);
    let grammar = Grammar::new(&source.program, &source.termination, declaration);
    let mut sampler = grammar.as_ref().map(|grammar| Sampler::new(grammar, seed));
    let fresh =
        Inputs::new(&source.program, &source.termination, declaration, seed).with_edges(count / 5, seed);
    for (fresh, size) in fresh.take(count / 4).zip(SIZES.into_iter().cycle()) {
        // What is near an example gets past the tests that a random input fails.
        for among in [examples, pool.kept.len()] {
            if let Some(known) = pool.kept.get(mutator.below(among)) {
                pool.offer(mutator.mutate(&known.input, &fresh));
            }
        }
        pool.offer(fresh);
        if let Some(sampler) = &mut sampler {
            pool.offer(sampler.fresh(size).iter().map(|tree| tree.value.clone()).collect());
        }
        if pool.spent > STEPS_PER_DRAW * count as u64 {
            break;
        }
    }
    pool.kept
}

struct Pool<'m, 'c> {
    machine: &'m mut Machine<'c>,
    declaration: DeclarationId,
    kept: Vec<Sample>,
    spent: u64,
}

impl Pool<'_, '_> {
    fn offer(&mut self, input: Vec<Value>) {
        let outcome = match self.declaration {
            DeclarationId::Function(function) => self.machine.call_checked(function, &input).map(Some),
            DeclarationId::Proposition(_) => self.machine.admits(self.declaration, &input).map(|()| None),
        };
        let steps = self.machine.steps_used();
        self.spent += steps;
        self.kept.extend(outcome.ok().map(|result| Sample { input, result, steps }));
    }
}
