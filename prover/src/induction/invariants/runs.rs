//! Samples of the states that an iteration really reaches.

use std::hash::BuildHasher;
use std::rc::Rc;

use flang_kernel::logic::{Constant, Head, Sort, Term};
use rustc_hash::FxBuildHasher;

use super::engine::Engine;
use super::iteration::Iteration;
use super::shapes::mentions;
use crate::induction::lemmas::{Mask, SAMPLES, UNKNOWN, ValueId};
use crate::inputs::Distribution;

/// How often the inputs that miss a premise are drawn again.
const REDRAWS: usize = 8;
const MAX_ROUNDS: usize = 8;

type Columns = Vec<(Term, Rc<[ValueId]>)>;

impl Engine<'_, '_, '_> {
    /// Makes each sample a state after some rounds. Gives those samples whose inputs meet the premises.
    pub fn sample_states(&mut self, iteration: &Iteration) -> Mask {
        let logic = self.logic;
        let letters = self.letters();
        let mut columns: Columns = Vec::new();
        for param in logic.params(iteration.goal_sorts()) {
            columns.push((param, (0..SAMPLES).map(|row| self.draw(param, &letters, row, 0)).collect()));
        }
        for attempt in 1..=REDRAWS {
            self.samples.assign(&columns);
            let met: Vec<_> = iteration.context.iter().map(|it| (*it, self.samples.mask(*it))).collect();
            for (param, column) in &mut columns {
                let own = met.iter().filter(|(premise, _)| mentions(logic, *premise, &[*param]));
                let good = own.fold(Mask::ALL, |all, (_, mask)| all & *mask);
                let redrawn =
                    |row| if good.has(row) { column[row] } else { self.draw(*param, &letters, row, attempt) };
                *column = (0..SAMPLES).map(redrawn).collect();
            }
        }
        self.samples.assign(&columns);
        let admissible = self.samples.mask_of_all(&iteration.context);
        let inputs = columns.len();
        let start: Vec<_> = iteration.start.iter().map(|it| self.samples.column(*it)).collect();
        columns.extend(iteration.state.iter().copied().zip(start));
        for round in 0..MAX_ROUNDS {
            self.samples.assign(&columns);
            let moves = self.samples.mask_of_all(&[iteration.goes_on, iteration.round_returns]);
            let next: Vec<_> = iteration.next.iter().map(|it| self.samples.column(*it)).collect();
            let moves = |row: usize| {
                moves.has(row)
                    && round < row / 4 % (MAX_ROUNDS + 3)
                    && next.iter().all(|it| it[row] != UNKNOWN)
            };
            for ((_, column), next) in columns[inputs..].iter_mut().zip(&next) {
                *column = (0..SAMPLES).map(|row| if moves(row) { next[row] } else { column[row] }).collect();
            }
        }
        self.samples.assign(&columns);
        admissible
    }

    fn draw(&mut self, param: Term, letters: &[char], row: usize, attempt: usize) -> ValueId {
        let node = self.logic.node(param);
        let seed = FxBuildHasher.hash_one((&node.head, row, attempt));
        let scale = [2, 4, 6, 8, 8][row % 5];
        if node.sort == Sort::Text && !row.is_multiple_of(3) {
            let letter = |at| letters[(FxBuildHasher.hash_one((seed, at)) >> 8) as usize % letters.len()];
            let text: String = (0..(seed >> 8) as usize % (scale + 1)).map(letter).collect();
            return self.samples.interpreter.apply(
                &Head::Constant(Constant::Text(text.into())),
                &node.sort,
                &[],
            );
        }
        let has_edges = row % 2 == 1 && attempt < REDRAWS / 2;
        let distribution = Distribution { scale, inner_scale: 1 + row % 7, has_edges, ..Distribution::SMALL };
        self.samples.interpreter.sample(&node.sort, distribution, seed)
    }

    /// The characters that the program may treat specially, and one that it may not.
    fn letters(&self) -> Vec<char> {
        let of_literal = |literal: &Term| match self.logic.as_constant(*literal) {
            Some(Constant::Text(text)) => text.chars().next(),
            Some(Constant::Number(bits)) => {
                Some(f64::from_bits(bits) as u8).filter(|it| (9..127).contains(it)).map(char::from)
            }
            _ => None,
        };
        self.literals.iter().filter_map(of_literal).take(12).chain(['a']).collect()
    }
}
