//! Boolean circuits of shared "and" gates, and their way to the solver and back.

use std::ops::Not;
use std::rc::Rc;

use flang_solver::{Datum, Query, Sort, Terms};
use rustc_hash::FxHashMap;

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

    /// Asks for variables that make `goal` hold. Also gives the number of gates that it takes.
    pub fn query(&self, goal: Bit, budget: u32) -> (Query, usize) {
        let mut is_needed = vec![false; self.gates.len()];
        is_needed[goal.gate()] = true;
        for (gate, inputs) in self.gates.iter().enumerate().rev() {
            if is_needed[gate] {
                inputs.iter().flat_map(|inputs| inputs.iter()).for_each(|bit| is_needed[bit.gate()] = true);
            }
        }
        let smt = Terms::default();
        let (mut terms, mut variables) = (Vec::with_capacity(self.gates.len()), Vec::new());
        let term_of = |terms: &[_], bit: Bit| match bit.is_negated() {
            true => smt.not(terms[bit.gate()]),
            false => terms[bit.gate()],
        };
        for (inputs, is_needed) in self.gates.iter().zip(&is_needed) {
            let term = match inputs {
                _ if !is_needed => smt.bool(true),
                None => smt.fresh(Sort::Bool),
                Some(inputs) => smt.and(inputs.iter().map(|bit| term_of(&terms, *bit))),
            };
            variables.extend(inputs.is_none().then_some(term));
            terms.push(term);
        }
        let gates = is_needed.iter().filter(|is_needed| **is_needed).count();
        (smt.query(&[term_of(&terms, goal)], &variables, budget), gates)
    }

    /// `model` answers a [`query`](Self::query).
    pub fn assignment(&self, model: &[Datum]) -> Assignment {
        let (mut assignment, mut model) = (Assignment(Vec::new()), model.iter());
        for inputs in &self.gates {
            let value = match inputs {
                None => model.next() != Some(&Datum::Bool(false)),
                Some(inputs) => inputs.iter().all(|bit| assignment.holds(*bit)),
            };
            assignment.0.push(value);
        }
        assignment
    }
}
