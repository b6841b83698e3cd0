//! Terms evaluated on a fixed table of values for their parameters.

use std::ops::{BitAnd, Not};
use std::rc::Rc;

use flang_kernel::encode::Statement;
use flang_kernel::logic::{Head, Term};
use flang_lang::ir::with_stack;
use rustc_hash::FxHashMap;

use super::interpreter::{Interpreter, ValueId, YES};
use crate::inputs::Distribution;

pub const SAMPLES: usize = 256;
/// The first samples are small, and have only ordinary numbers. They tell most terms apart.
pub const FINGERPRINT: usize = 24;

/// A set of samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask([u128; 2]);

impl Mask {
    pub const ALL: Mask = Mask([u128::MAX; 2]);

    pub fn count(self) -> u32 {
        self.0[0].count_ones() + self.0[1].count_ones()
    }

    pub fn has(self, sample: usize) -> bool {
        self.0[sample / 128] >> (sample % 128) & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == [0; 2]
    }
}

impl BitAnd for Mask {
    type Output = Mask;

    fn bitand(self, other: Mask) -> Mask {
        Mask([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }
}

impl Not for Mask {
    type Output = Mask;

    fn not(self) -> Mask {
        Mask(self.0.map(Not::not))
    }
}

pub struct Samples<'m, 'p> {
    pub interpreter: Interpreter<'m, 'p>,
    columns: FxHashMap<Term, Rc<[ValueId]>>,
}

impl<'m, 'p> Samples<'m, 'p> {
    pub fn new(interpreter: Interpreter<'m, 'p>) -> Self {
        Self { interpreter, columns: FxHashMap::default() }
    }

    /// From now on these parameters have these values, and the others are drawn as usual.
    pub fn assign(&mut self, columns: &[(Term, Rc<[ValueId]>)]) {
        self.columns = columns.iter().cloned().collect();
    }

    pub fn column(&mut self, term: Term) -> Rc<[ValueId]> {
        if let Some(known) = self.columns.get(&term) {
            return known.clone();
        }
        let node = self.interpreter.view.logic.node(term);
        let args: Vec<_> = node.args.iter().map(|arg| with_stack(|| self.column(*arg))).collect();
        let mut row = vec![0; args.len()];
        let value = |sample: usize| match node.head {
            Head::Param(position) => {
                let seed = (sample as u64) << 32 | position as u64;
                self.interpreter.sample(&node.sort, distribution(sample), seed)
            }
            _ => {
                row.iter_mut().zip(&args).for_each(|(cell, column)| *cell = column[sample]);
                self.interpreter.apply(&node.head, &node.sort, &row)
            }
        };
        let column: Rc<[ValueId]> = (0..SAMPLES).map(value).collect();
        self.columns.insert(term, column.clone());
        column
    }

    /// Where `condition` is known to be true.
    pub fn mask(&mut self, condition: Term) -> Mask {
        let mut mask = Mask([0; 2]);
        self.interpreter.view.charge(10);
        for (sample, value) in self.column(condition).iter().enumerate() {
            mask.0[sample / 128] |= u128::from(*value == YES) << (sample % 128);
        }
        mask
    }

    pub fn mask_of_all(&mut self, conditions: &[Term]) -> Mask {
        conditions.iter().fold(Mask::ALL, |all, condition| all & self.mask(*condition))
    }

    pub fn refute(&mut self, statement: &Statement) -> bool {
        let failure = self.interpreter.view.logic.not(statement.conclusion);
        !(self.mask_of_all(&statement.premises) & self.mask(failure)).is_empty()
    }
}

fn distribution(sample: usize) -> Distribution {
    if sample < FINGERPRINT {
        return Distribution { scale: 2 + sample % 3, ..Distribution::SMALL };
    }
    let scale = [1, 2, 2, 3, 3, 4, 5][sample % 7];
    Distribution { scale, inner_scale: 1 + sample % 3, has_edges: sample % 4 == 3, ..Distribution::SMALL }
}
