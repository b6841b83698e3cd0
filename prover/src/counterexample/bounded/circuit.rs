//! Boolean circuits of shared "and" gates, and their satisfaction.
//!
//! A plain SAT solver does that. Z3 spends most of its time on reading and simplifying such circuits,
//! and its budget does not count that time.

use std::cell::Cell;
use std::ops::Not;
use std::rc::Rc;

use batsat::{Callbacks, Lit, Solver, SolverInterface, SolverOpts, Var, lbool};
use rustc_hash::FxHashMap;

/// In a small circuit, learning from a conflict takes far longer than reaching it.
const PROPAGATIONS_PER_CONFLICT: u64 = 400;
const MOVES_BETWEEN_POLLS: u32 = 2000;

/// The output of a gate, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Bit(u32);

impl Bit {
    pub const TRUE: Bit = Bit(0);
    pub const FALSE: Bit = Bit(1);

    fn gate(self) -> usize {
        self.0 as usize / 2
    }

    fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }
}

impl Not for Bit {
    type Output = Bit;

    fn not(self) -> Bit {
        Bit(self.0 ^ 1)
    }
}

pub struct Circuit {
    /// The inputs of each gate, which are all older than it. A variable has `None`.
    gates: Vec<Option<Rc<[Bit]>>>,
    index: FxHashMap<Rc<[Bit]>, Bit>,
}

/// The value of every gate.
pub struct Assignment(Vec<bool>);

impl Assignment {
    pub fn holds(&self, bit: Bit) -> bool {
        self.0[bit.gate()] != bit.is_negated()
    }
}

impl Circuit {
    pub fn new() -> Circuit {
        Circuit { gates: vec![Some(Rc::from([]))], index: FxHashMap::default() }
    }

    pub fn size(&self) -> usize {
        self.gates.len()
    }

    pub fn variable(&mut self) -> Bit {
        self.push(None)
    }

    fn push(&mut self, gate: Option<Rc<[Bit]>>) -> Bit {
        self.gates.push(gate);
        Bit(2 * (self.gates.len() as u32 - 1))
    }

    pub fn and(&mut self, a: Bit, b: Bit) -> Bit {
        match (a, b) {
            (Bit::TRUE, other) | (other, Bit::TRUE) => other,
            (Bit::FALSE, _) | (_, Bit::FALSE) => Bit::FALSE,
            _ => self.all([a, b]),
        }
    }

    pub fn or(&mut self, a: Bit, b: Bit) -> Bit {
        !self.and(!a, !b)
    }

    pub fn all(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        let mut bits: Vec<_> = bits.into_iter().filter(|bit| *bit != Bit::TRUE).collect();
        bits.sort_unstable();
        bits.dedup();
        match bits[..] {
            [] => Bit::TRUE,
            [only] => only,
            [Bit::FALSE, ..] => Bit::FALSE,
            _ if bits.windows(2).any(|pair| pair[0] == !pair[1]) => Bit::FALSE,
            _ => self.index.get(&bits[..]).copied().unwrap_or_else(|| {
                let inputs: Rc<[Bit]> = bits.into();
                let gate = self.push(Some(Rc::clone(&inputs)));
                self.index.insert(inputs, gate);
                gate
            }),
        }
    }

    pub fn any(&mut self, bits: impl IntoIterator<Item = Bit>) -> Bit {
        !self.all(bits.into_iter().map(Bit::not))
    }

    /// The bits that hold whenever `bit` does, one gate down.
    pub fn implied_by(&self, bit: Bit) -> &[Bit] {
        self.gates[bit.gate()].as_deref().filter(|_| !bit.is_negated()).unwrap_or_default()
    }

    /// Values that make `goal` hold, if the SAT solver finds some before it has used up `propagations`.
    pub fn satisfy(
        &self,
        goal: Bit,
        propagations: &mut u64,
        interrupted: &dyn Fn() -> bool,
    ) -> Option<Assignment> {
        let moves_left = Cell::new(0);
        let mut sat = Solver::new(SolverOpts::default(), Pause(&moves_left));
        let mut variables = vec![None; self.gates.len()];
        let literal = |sat: &mut Solver<_>, variables: &mut [Option<Var>], bit: Bit| {
            Lit::new(*variables[bit.gate()].get_or_insert_with(|| sat.new_var_default()), !bit.is_negated())
        };
        let root = literal(&mut sat, &mut variables, goal);
        sat.add_clause_reuse(&mut vec![root]);
        // Inputs are older than their gates, so one backward pass meets every gate that `goal` needs.
        for (gate, inputs) in self.gates.iter().enumerate().rev() {
            let (Some(variable), Some(inputs)) = (variables[gate], inputs) else { continue };
            let output = Lit::new(variable, true);
            let mut all_hold = vec![output];
            for input in inputs.iter() {
                let input = literal(&mut sat, &mut variables, *input);
                sat.add_clause_reuse(&mut vec![!output, input]);
                all_hold.push(!input);
            }
            sat.add_clause_reuse(&mut all_hold);
        }

        let spent =
            |sat: &Solver<_>| sat.num_propagations() + sat.num_conflicts() * PROPAGATIONS_PER_CONFLICT;
        let mut answer = lbool::UNDEF;
        while answer == lbool::UNDEF && spent(&sat) < *propagations && !interrupted() {
            moves_left.set(MOVES_BETWEEN_POLLS);
            answer = sat.solve_limited(&[]);
        }
        *propagations = propagations.saturating_sub(spent(&sat));
        let value = |gate: usize| variables[gate].is_none_or(|it| sat.value_var(it) != lbool::FALSE);
        (answer == lbool::TRUE).then(|| self.assignment(value))
    }

    fn assignment(&self, variable: impl Fn(usize) -> bool) -> Assignment {
        let mut assignment = Assignment(Vec::new());
        for (gate, inputs) in self.gates.iter().enumerate() {
            let value = match inputs {
                None => variable(gate),
                Some(inputs) => inputs.iter().all(|bit| assignment.holds(*bit)),
            };
            assignment.0.push(value);
        }
        assignment
    }
}

/// Hands control back after a number of the solver's moves. What it has learnt stays.
struct Pause<'c>(&'c Cell<u32>);

impl Callbacks for Pause<'_> {
    fn stop(&self) -> bool {
        self.0.replace(self.0.get().saturating_sub(1)) == 0
    }
}
