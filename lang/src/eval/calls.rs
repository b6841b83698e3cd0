//! Entering and leaving routines.

use super::bytecode::{Address, CallSite, Operand, Register, Routine};
use super::registers::Registers;
use super::stop::Halt;
use crate::diagnostic::problem::RuntimeProblem;

/// A point in a running routine, whose registers are `stack[base..top]`.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    /// The next instruction.
    pub pc: usize,
    pub base: usize,
    pub top: usize,
}

/// What happens when a call returns.
pub(super) struct Frame {
    pub caller: Cursor,
    /// The place on the stack for the result.
    pub to: usize,
    /// Postconditions are to be checked.
    pub is_checked: bool,
}

impl Cursor {
    #[inline(always)]
    pub fn enter(routine: Routine, base: usize) -> Cursor {
        Cursor { pc: routine.entry as usize, base, top: base + routine.registers as usize }
    }

    #[inline(always)]
    pub fn place(self, register: Register) -> usize {
        self.base + register as usize
    }

    #[inline(always)]
    pub fn jump_if(&mut self, taken: bool, target: Address) {
        if taken {
            // A real branch is predicted, whereas after a conditional move all else waits for the test.
            std::hint::black_box(());
            self.pc = target as usize;
        }
    }
}

impl Registers<'_> {
    /// The stack may be too short for the registers of the cursor that this gives.
    #[inline(always)]
    pub fn enter(
        &mut self,
        frames: &mut Vec<Frame>,
        routine: Routine,
        call: CallSite,
        is_checked: bool,
        at: Cursor,
    ) -> Result<Cursor, Halt> {
        let args = at.place(call.args);
        if call.is_tail
            && let Some(frame) = frames.last_mut().filter(|frame| !frame.is_checked)
        {
            frame.is_checked = is_checked;
            let arity = routine.arity as usize;
            for offset in 0..arity {
                self.shift(args + offset, at.base + offset);
            }
            self.clear(at.base + arity, at.top);
            return Ok(Cursor::enter(routine, at.base));
        }
        if frames.len() >= self.meter.limits.depth {
            return Err(RuntimeProblem::TooDeep { limit: self.meter.limits.depth }.into());
        }
        frames.push(Frame { caller: at, to: at.place(call.to), is_checked });
        Ok(Cursor::enter(routine, args))
    }

    #[inline(always)]
    pub fn leave(&mut self, frame: Frame, value: Operand, at: Cursor) -> Cursor {
        // The result's place is below the frame, except that the outermost routine returns in its own.
        self.transfer(value, at.base, frame.to);
        self.clear(at.base.max(frame.to + 1), at.top);
        frame.caller
    }
}
