//! Bounded search: the claim is run once on all inputs up to a size, which gives a boolean circuit,
//! and the solver looks for an input that makes it fail. This finds what testing cannot stumble on,
//! such as a long run of a protocol or the solution to a puzzle.
//!
//! Nothing here is trusted: an input is only a suggestion, and finding none proves nothing.

mod circuit;
mod expression;
mod form;
mod heap;
mod input;
mod run;

use flang_solver::{Answer, GaveUp, Solver};

use super::hunt::Quarry;
use crate::core::{ClaimId, Value};
use crate::generate::Grammar;
use circuit::Bit;
use heap::{HeadId, Heap, Sym};
use input::Bounds;
use run::{Outcome, Runner};

const DEPTHS: [usize; 12] = [2, 3, 4, 5, 6, 7, 9, 13, 22, 32, 48, 72];
/// For building circuits.
const WORK: u64 = 3_000_000;
/// In Z3 resource units.
const SOLVING: u64 = 7_000_000;
/// Reading a query is work that Z3 does not count.
const UNITS_PER_GATE: u64 = 30;
const UNITS_PER_QUERY: u64 = 40_000;

struct Allowance {
    work: u64,
    solving: u64,
}

enum Round {
    Found(Vec<Value>),
    /// Larger bounds may do better.
    Cramped,
    Hopeless,
}

pub fn search(quarry: &mut Quarry, grammar: &Grammar, solver: &mut dyn Solver) -> Option<Vec<Value>> {
    let counting = DEPTHS.map(|depth| Bounds { depth, greatest: Some(depth) });
    let edges = [2, 4, 6].map(|depth| Bounds { depth, greatest: None });
    for (series, share) in [(&counting[..], 1), (&edges[..], 6)] {
        let mut allowance =
            Allowance { work: quarry.scaled(WORK) / share, solving: quarry.scaled(SOLVING) / share };
        for bounds in series {
            match round(quarry, grammar, *bounds, &mut allowance, solver) {
                Round::Found(input) => return Some(input),
                Round::Cramped => {}
                Round::Hopeless => break,
            }
        }
    }
    None
}

fn round(
    quarry: &mut Quarry,
    grammar: &Grammar,
    bounds: Bounds,
    allowance: &mut Allowance,
    solver: &mut dyn Solver,
) -> Round {
    let mut heap = Heap::new(grammar, bounds);
    let inputs: Vec<_> = grammar.inputs.iter().map(|kind| heap.input(*kind)).collect();
    let mut runner = Runner::new(quarry.subject, heap, allowance.work, quarry.interrupted);
    let Ok(goal) = violation(&mut runner, quarry.claim, &inputs) else { return Round::Hopeless };
    let heap = runner.heap;
    allowance.work = allowance.work.saturating_sub(heap.work + heap.circuit.size() as u64);
    let not_here = if heap.is_cramped { Round::Cramped } else { Round::Hopeless };
    if goal == Bit::FALSE {
        return not_here;
    }
    let (query, gates) = heap.circuit.query(goal, u32::MAX);
    let Some(left) = allowance.solving.checked_sub(UNITS_PER_QUERY + gates as u64 * UNITS_PER_GATE) else {
        return Round::Hopeless;
    };
    // Showing that small bounds hold nothing can be harder than finding something in larger ones.
    let (before, budget) = (solver.spent(), u32::try_from(left - left / 5).unwrap_or(u32::MAX));
    let answer = solver.solve(&query.capped(budget), quarry.interrupted);
    allowance.solving = left.saturating_sub(solver.spent() - before);
    match answer {
        Answer::Satisfiable(model) => {
            let assignment = heap.circuit.assignment(&model);
            let input: Option<Vec<_>> = inputs.iter().map(|input| heap.read(*input, &assignment)).collect();
            input.filter(|input| quarry.confirms(input)).map_or(not_here, Round::Found)
        }
        Answer::Unsatisfiable | Answer::Unknown(GaveUp::Budget) => not_here,
        Answer::Unknown(_) => Round::Hopeless,
    }
}

/// The condition under which `inputs` are admissible, the body returns, and the claim does not hold.
fn violation(runner: &mut Runner, claim: ClaimId, inputs: &[Sym]) -> Outcome<Bit> {
    let (program, mut conditions) = (runner.subject.program, Vec::new());
    runner.bind(claim.owner(), inputs);
    for clause in &program.scope(claim.owner()).requires {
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
