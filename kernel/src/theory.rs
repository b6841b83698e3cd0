//! The program that theorems are about.

use std::sync::atomic::{AtomicU64, Ordering};

use flang_lang::ir::{FunctionId, Program};
use flang_lang::termination::Termination;

/// An identity that no other theory or arena of terms has. Ids and terms are plain numbers, so this is
/// what keeps a proof about one program from counting for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp(u64);

impl Stamp {
    pub fn fresh() -> Stamp {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Stamp(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A program, which cannot change while this borrows it, and what is known of its termination.
#[derive(Clone, Copy)]
pub struct Theory<'p> {
    pub(crate) stamp: Stamp,
    pub(crate) program: &'p Program,
    pub(crate) termination: &'p Termination,
    /// The first members of the cycles that `termination` only supposes to end.
    pub(crate) supposed: &'p [FunctionId],
}

impl<'p> Theory<'p> {
    /// Each call makes a theory of its own, which accepts no theorem of another.
    pub fn new(program: &'p Program, termination: &'p Termination) -> Self {
        Self { stamp: Stamp::fresh(), program, termination, supposed: &[] }
    }

    pub fn termination(self) -> &'p Termination {
        self.termination
    }

    pub fn program(self) -> &'p Program {
        self.program
    }
}
