//! Counterexamples by running a claim on many inputs.

use std::ops::ControlFlow;

use flang_lang::ir::Value;
use rustc_hash::FxHashMap;

use super::oracle::Oracle;
use super::{rows, steering, table_steps};
use crate::inputs::{self, Grammar, Inputs, Mutator, Progressions, Sample, Sampler};
use crate::profile::{self, Method};

/// Not the seed of the first test run, whose inputs have passed already.
const SEED: u64 = 2;
const SIZES: [usize; 8] = [3, 4, 6, 8, 10, 14, 20, 40];
const LENGTHS: [usize; 12] = [3, 5, 7, 4, 9, 6, 12, 8, 18, 7, 11, 34];
const MOST_NODES: usize = 400;
const MOST_KEPT: usize = 512;
/// What making an input costs, in evaluator steps.
const STEPS_PER_NODE: u64 = 12;
const STEPS_PER_STRATEGY: u64 = 600;
/// There are few kinds of progression, so cheap runs would soon repeat.
const STEPS_PER_PROGRESSION: u64 = 2000;

/// Gives each way of testing about `steps`.
pub fn search(oracle: &mut Oracle, grammar: &Grammar, steps: u64) -> Option<Vec<Value>> {
    profile::attempt(Method::ENUMERATION, || exhaustive(oracle.allow(steps), grammar))
        .or_else(|| profile::attempt(Method::GUIDED, || feedback_guided(oracle.allow(steps), grammar)))
        .or_else(|| profile::attempt(Method::RANDOM, || random(oracle.allow(steps / 3))))
        .or_else(|| profile::attempt(Method::STEERING, || steering::search(oracle.allow(steps))))
        .or_else(|| profile::attempt(Method::PROGRESSIONS, || progressions(oracle.allow(steps), grammar)))
        .or_else(|| {
            profile::attempt(Method::ROWS, || {
                rows::search(oracle.allow(steps + table_steps(oracle.context, 4000)))
            })
        })
}

/// All the smallest inputs.
fn exhaustive(oracle: &mut Oracle, grammar: &Grammar) -> Option<Vec<Value>> {
    let mut found = None;
    inputs::enumerate(grammar, oracle.steps_left / 24, &mut |input| {
        found = oracle.run(input, 0).is_hit.then(|| input.to_vec());
        if found.is_some() || oracle.is_spent() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    found
}

/// Random inputs of rising sizes, and mutants of those that took a run somewhere new.
///
/// The number of steps stands in for the path: an input that gets past one more premise takes a
/// number that no input of its size took before.
fn feedback_guided(oracle: &mut Oracle, grammar: &Grammar) -> Option<Vec<Value>> {
    let mut sampler = Sampler::new(grammar, SEED);
    let mut kept = Vec::<Sample>::new();
    let mut least_nodes = FxHashMap::default();
    for size in SIZES.into_iter().cycle() {
        if oracle.is_spent() {
            break;
        }
        let sample = match sampler.below(2 * kept.len()) {
            at if at < kept.len() => sampler.mutated(&kept[at]),
            _ => sampler.fresh(size),
        };
        let input: Vec<_> = sample.iter().map(|tree| tree.value.clone()).collect();
        let nodes: usize = sample.iter().map(|tree| tree.nodes).sum();
        let run = oracle.run(&input, nodes as u64 * STEPS_PER_NODE);
        if run.is_hit {
            return Some(input);
        }
        let least = least_nodes.entry((run.is_admissible, run.steps)).or_insert(MOST_NODES);
        if run.has_ended && nodes < *least {
            *least = nodes;
            if kept.len() < MOST_KEPT {
                kept.push(sample);
            } else if run.is_admissible {
                kept[sampler.below(MOST_KEPT)] = sample;
            }
        }
    }
    None
}

/// Scalars of every magnitude, and small changes to admissible inputs.
fn random(oracle: &mut Oracle) -> Option<Vec<Value>> {
    let inputs = Inputs::new(oracle.context.program, oracle.context.termination, oracle.declaration(), SEED);
    let mut mutator = Mutator::new(SEED);
    let mut admissible: Vec<Vec<Value>> = Vec::new();
    for fresh in inputs.with_edges(1, 0) {
        let mutant = admissible.get(mutator.below(admissible.len())).map(|it| mutator.mutate(it, &fresh));
        for input in [fresh].into_iter().chain(mutant) {
            let run = oracle.run(&input, STEPS_PER_STRATEGY);
            if run.is_hit {
                return Some(input);
            }
            if run.is_admissible && Value::leaves(&input).len() < MOST_NODES {
                admissible.push(input);
            }
            if admissible.len() > MOST_KEPT {
                admissible.swap_remove(mutator.below(MOST_KEPT));
            }
        }
        if oracle.is_spent() {
            break;
        }
    }
    None
}

/// Chains, for what goes wrong only past some depth.
fn progressions(oracle: &mut Oracle, grammar: &Grammar) -> Option<Vec<Value>> {
    let mut progressions = Progressions::new(grammar, SEED)?;
    let mut lengths = LENGTHS.into_iter().cycle().take((oracle.steps_left / STEPS_PER_PROGRESSION) as usize);
    while let Some(length) = lengths.next().filter(|_| !oracle.is_spent()) {
        let input = progressions.input(length);
        if oracle.run_patiently(&input, STEPS_PER_STRATEGY).is_hit {
            return Some(input);
        }
    }
    None
}
