//! Steps and memory, counted the same way on every machine.
//!
//! An instruction costs a step, and bulk work a step for every 32 bytes, so steps also bound what is
//! allocated. Memory is therefore not tracked as it comes and goes: what is alive is measured now
//! and then, when enough steps have passed for it to have reached the limit.

use super::stop::Halt;
use crate::diagnostic::problem::RuntimeProblem;
use crate::ir::{Fuel, Value, footprint};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub steps: u64,
    /// Of calls in progress. A tail call adds none, unless a postcondition awaits its result.
    pub depth: usize,
    /// In bytes kept alive; `usize::MAX` for no limit.
    pub memory: usize,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { steps: 40_000_000, depth: 20_000, memory: 1 << 30 }
    }
}

/// About the most that one step allocates.
const BYTES_PER_STEP: usize = 128;

/// Keeps the length of any string or list within the 32 bits that hold it.
const LARGEST_ALLOCATION: usize = u32::MAX as usize;

/// From this size on, the system is asked first.
const LARGE_ALLOCATION: usize = 16 << 20;

/// An allocation that fails aborts the process, and a cap such as `ulimit -v` may be below our limit.
#[cold]
fn system_has_room(bytes: usize) -> bool {
    // A string takes up to half as much again, to grow into.
    let mut probe = Vec::<u8>::new();
    let has_room = probe.try_reserve_exact(bytes.saturating_add(bytes / 2)).is_ok();
    std::hint::black_box(probe);
    has_room
}

pub(super) struct Meter {
    pub limits: Limits,
    /// The steps that are left.
    pub fuel: Fuel,
    /// A checkpoint is due when no more steps than this are left.
    next_checkpoint: u64,
}

impl Meter {
    pub fn new(limits: Limits) -> Meter {
        let mut meter = Meter { limits, fuel: Fuel(limits.steps), next_checkpoint: 0 };
        meter.schedule(0);
        meter
    }

    pub fn steps_used(&self) -> u64 {
        self.limits.steps - self.fuel.0
    }

    /// Pays for one instruction. `roots` hold all that is alive.
    #[inline(always)]
    pub fn tick(&mut self, roots: &[Value]) -> Result<(), Halt> {
        if self.fuel.0 <= self.next_checkpoint {
            self.checkpoint(roots)?;
        }
        self.fuel.0 -= 1;
        Ok(())
    }

    /// Pays for bytes that have been copied. If that was too much, the next instruction fails.
    #[inline(always)]
    pub fn copied(&mut self, bytes: usize) {
        _ = self.fuel.spend_on_bytes(bytes);
    }

    /// Pays in advance for making a value of this size.
    pub fn allocate(&mut self, bytes: usize) -> Result<(), Halt> {
        self.admit(bytes)?;
        Ok(self.fuel.spend_on_bytes(bytes)?)
    }

    /// Refuses a single value that would fill the memory.
    pub fn admit(&self, bytes: usize) -> Result<(), Halt> {
        let limit = self.limits.memory.min(LARGEST_ALLOCATION);
        match bytes {
            _ if bytes >= limit => Err(RuntimeProblem::OutOfMemory { limit }.into()),
            LARGE_ALLOCATION.. if !system_has_room(bytes) => {
                Err(RuntimeProblem::MemoryDenied { bytes }.into())
            }
            _ => Ok(()),
        }
    }

    /// A copy of `value`, paid for.
    #[inline(always)]
    pub fn copy(&mut self, value: &Value) -> Value {
        if let Value::Number(number) = value {
            return Value::Number(*number);
        }
        self.copied(value.unshared_bytes());
        value.clone()
    }

    #[cold]
    fn checkpoint(&mut self, roots: &[Value]) -> Result<(), Halt> {
        if self.fuel.0 == 0 {
            return Err(Halt::OutOfSteps);
        }
        let alive = size_of_val(roots) + footprint(roots);
        if alive > self.limits.memory {
            return Err(RuntimeProblem::OutOfMemory { limit: self.limits.memory }.into());
        }
        self.schedule(alive);
        Ok(())
    }

    fn schedule(&mut self, alive: usize) {
        // Measuring walks all that is alive, so a run that hovers at the limit gets some slack.
        let headroom = (self.limits.memory - alive).max(self.limits.memory / 8);
        self.next_checkpoint = self.fuel.0.saturating_sub((headroom / BYTES_PER_STEP) as u64);
    }
}
