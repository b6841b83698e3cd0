//! Choices that are the same in every run and with every version of every dependency.

use std::ops::RangeInclusive;

pub struct Dice(u64);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(seed)
    }

    pub fn roll(&mut self, range: RangeInclusive<u64>) -> u64 {
        // Knuth's linear congruential generator, whose high bits are the good ones.
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        range.start() + (self.0 >> 33) % (range.end() - range.start() + 1)
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.roll(0..=choices.len() as u64 - 1) as usize].clone()
    }

    /// At least `least` of the choices, in their order.
    pub fn some<T: Clone>(&mut self, least: usize, choices: &[T]) -> Vec<T> {
        let mut kept = choices.to_vec();
        for _ in 0..self.roll(0..=(choices.len() - least) as u64) {
            kept.remove(self.roll(0..=kept.len() as u64 - 1) as usize);
        }
        kept
    }
}
