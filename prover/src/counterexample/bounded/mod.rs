//! Bounded model checking: the claim is run once on all inputs up to a size, which gives a boolean
//! circuit, and a SAT solver looks for an input that makes it fail. This finds what testing cannot
//! stumble on, such as a long run of a protocol or the solution to a puzzle. Finding none proves nothing.
//!
//! Read `circuit`, then `heap` and `input` for symbolic values, then `run`, `expression` and
//! `primitives`, which execute the program on them. This file chooses the bounds.

mod circuit;
mod expression;
mod heap;
mod input;
mod primitives;
mod run;

use flang_lang::ir::{ClaimId, Value};

use super::oracle::Oracle;
use crate::inputs::Grammar;
use circuit::Bit;
use heap::{HeadId, Heap, Sym};
use input::Bounds;
use run::{Outcome, Runner};

const DEPTHS: [usize; 13] = [2, 3, 4, 5, 6, 7, 8, 10, 14, 22, 32, 48, 72];
/// The greatest number in the inputs of the narrow series.
const NARROW: usize = 3;
/// In propagations of the SAT solver, for all series together.
const BUDGET: u64 = 26_000_000;
/// What a unit of work on building a circuit costs.
const PROPAGATIONS_PER_WORK: u64 = 3;

/// Bounds that rise. Series take turns, since one cannot tell which holds a counterexample.
struct Series {
    bounds: std::vec::IntoIter<Bounds>,
    /// How much its turns count against it.
    weight: u64,
    spent: u64,
}

enum Round {
    Found(Vec<Value>),
    /// Larger bounds may do better.
    BoundReached {
        /// Otherwise the other series would only repeat this round.
        has_scalars: bool,
    },
    GaveUp,
}

pub fn search(
    oracle: &mut Oracle,
    claim: ClaimId,
    grammar: &Grammar,
    is_thorough: bool,
) -> Option<Vec<Value>> {
    let series = |depths: &[usize], greatest: fn(usize) -> Option<usize>, weight| {
        let bounds = depths.iter().map(|depth| Bounds { depth: *depth, greatest: greatest(*depth) });
        Series { bounds: Vec::from_iter(bounds).into_iter(), weight, spent: 0 }
    };
    let mut open = vec![
        series(&DEPTHS[2..], |_| Some(NARROW), 1),
        series(&DEPTHS, Some, 8),
        series(&[2, 4, 6], |_| None, 16),
    ];
    let mut left = oracle.scaled(if is_thorough { BUDGET } else { BUDGET / 5 });
    let mut covered = 0;
    while let Some(next) = (0..open.len()).min_by_key(|at| open[*at].spent * open[*at].weight) {
        let Some(bounds) = open[next].bounds.find(|bounds| bounds.depth > covered) else {
            open.remove(next);
            continue;
        };
        // Showing that some bounds hold nothing can be harder than finding something in others.
        let share = if bounds.greatest.is_some() { left - left / 4 } else { left / 6 };
        let mut unspent = share;
        let round = round(oracle, claim, Heap::new(grammar, bounds), &mut unspent);
        left -= share - unspent;
        open[next].spent += share - unspent;
        match round {
            Round::Found(input) => return Some(input),
            Round::BoundReached { has_scalars: true } if unspent > 0 => {}
            Round::BoundReached { has_scalars: false } => covered = bounds.depth,
            Round::BoundReached { .. } | Round::GaveUp => _ = open.remove(next),
        }
    }
    None
}

fn round(oracle: &mut Oracle, claim: ClaimId, mut heap: Heap, allowance: &mut u64) -> Round {
    let inputs: Vec<_> = heap.grammar.inputs.iter().map(|kind| heap.input(*kind)).collect();
    // A circuit that takes more than half to build would not be solved with the rest.
    let most_work = *allowance / PROPAGATIONS_PER_WORK / 2;
    let mut runner = Runner::new(oracle, heap, most_work);
    let goal = violation(&mut runner, claim, &inputs);
    let heap = runner.heap;
    *allowance = allowance.saturating_sub((heap.work + heap.circuit.size() as u64) * PROPAGATIONS_PER_WORK);
    let Ok(goal) = goal else { return Round::GaveUp };
    let input: Option<Vec<_>> = (heap.circuit.satisfy(goal, allowance, oracle.interrupted))
        .and_then(|assignment| inputs.iter().map(|input| heap.read(*input, &assignment)).collect());
    match input.filter(|input| oracle.confirms(input)) {
        Some(input) => Round::Found(input),
        None if heap.is_bound_reached => Round::BoundReached { has_scalars: heap.has_scalars },
        None => Round::GaveUp,
    }
}

/// The condition under which `inputs` are admissible, the body returns, and the claim does not hold.
fn violation(runner: &mut Runner, claim: ClaimId, inputs: &[Sym]) -> Outcome<Bit> {
    let program = runner.context.program;
    let mut conditions = Vec::new();
    runner.bind(claim.declaration(), inputs);
    for clause in &program.scope(claim.declaration()).requires {
        let value = runner.evaluate(clause.condition)?;
        conditions.push(runner.heap.is(HeadId::TRUE, value));
    }
    if let ClaimId::Postcondition(function, _) = claim {
        runner.frame.locals[program[function].result.index()] = runner.call(function, inputs)?;
    }
    let (value, failure) = runner.apart(|runner| runner.evaluate(program.claim(claim).condition))?;
    let is_false = runner.heap.is(HeadId::FALSE, value);
    let fails = runner.heap.circuit.or(is_false, failure.fault);
    conditions.extend([!runner.failure.fault, !runner.failure.cut, !failure.cut, fails]);
    Ok(runner.heap.circuit.all(conditions))
}
