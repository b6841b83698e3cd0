//! Finds the last use of each register. A value that is moved there, rather than cloned, often has
//! one owner left, and so can be updated in place.

use super::bytecode::{Address, Op, Register};

/// A set of the first 128 registers. Later ones are rare, and are always cloned.
type Registers = u128;

fn only(register: Register) -> Registers {
    Registers::checked_shl(1, register).unwrap_or(0)
}

/// `code` is one routine, which starts at `entry`.
pub(super) fn mark_last_uses(code: &mut [Op<'_>], entry: Address) {
    let mut live_before: Vec<Registers> = vec![0; code.len() + 1];
    let mut changed = true;
    while changed {
        changed = false;
        for (at, op) in code.iter_mut().enumerate().rev() {
            let mut live = if op.falls_through() { live_before[at + 1] } else { 0 };
            live |= op.target_mut().map_or(0, |target| live_before[(*target - entry) as usize]);
            for register in op.overwritten().into_iter().flatten() {
                live &= !only(register);
            }
            for operand in op.operands_mut().into_iter().rev() {
                let register = operand.as_register().map_or(0, only);
                operand.set_last_use(register & !live != 0);
                live |= register;
            }
            changed |= std::mem::replace(&mut live_before[at], live) != live;
        }
    }
}
