//! The random choices behind a program. Smaller ones mean simpler programs, so proptest shrinks a
//! program by shrinking its tape, and every step is still well typed.

#[derive(Default)]
pub struct Tape(std::vec::IntoIter<u32>);

impl Tape {
    pub fn new(choices: Vec<u32>) -> Self {
        Tape(choices.into_iter())
    }

    /// Grows with the choice, as a binary search needs. A spent tape gives zeros.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.0.next().unwrap_or(0)) * bound as u64) >> 32) as usize
    }

    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) + percent >= 100
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    pub fn pick_if_any<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        (!options.is_empty()).then(|| self.pick(options))
    }
}
