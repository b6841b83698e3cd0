//! What an imperative program has besides its registers: its output and its handles.

use super::stop::Halt;
use crate::diagnostic::problem::RuntimeProblem;
use crate::ir::{INT, Imperative, Stream, Value, Word};

/// A handle's place is given to another after this many.
const HANDLES: usize = 1024;

/// Is given the bytes that a program prints, and says whether anyone still reads them.
pub type Printer<'c> = &'c mut dyn FnMut(Stream, &[u8]) -> bool;

#[derive(Default)]
pub(super) struct World<'c> {
    /// With none, the output is dropped.
    pub printer: Option<Printer<'c>>,
    /// A ring.
    handles: Vec<Value>,
    issued: usize,
}

impl World<'_> {
    pub fn is_needed_by(op: Imperative) -> bool {
        matches!(op, Imperative::Print(_) | Imperative::NewHandle | Imperative::ReadHandle)
    }

    pub fn forget(&mut self) {
        self.handles.clear();
        self.issued = 0;
    }

    pub fn apply(&mut self, op: Imperative, operand: &Value) -> Result<Value, Halt> {
        match (op, operand) {
            (Imperative::Print(stream), Value::Text(text)) => {
                let bytes = || -> Vec<_> { text.chars().iter().map(|byte| *byte as u8).collect() };
                match self.printer.as_mut().is_none_or(|print| print(stream, &bytes())) {
                    true => Ok(Value::Bool(true)),
                    false => Err(RuntimeProblem::Exited { status: 0 }.into()),
                }
            }
            (Imperative::NewHandle, _) => {
                self.handles.resize(HANDLES, Value::Nothing);
                self.handles[self.issued % HANDLES] = operand.clone();
                self.issued += 1;
                Ok(Value::Word(Word::new(INT, self.issued as i128 - 1)))
            }
            (Imperative::ReadHandle, Value::Word(handle)) => match handle.value() as usize {
                handle if self.issued - handle <= HANDLES => Ok(self.handles[handle % HANDLES].clone()),
                _ => Err(RuntimeProblem::HandleReplaced.into()),
            },
            (Imperative::ReadHandle, _) => Err(RuntimeProblem::NoReferent.into()),
            _ => Err(Halt::wrong_operand()),
        }
    }
}
