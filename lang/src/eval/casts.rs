//! The refinements that a function value carries to where it is applied.

use super::bytecode::Operand;
use super::calls::Cursor;
use super::checks::{Watch, outside_type};
use super::machine::Machine;
use super::stop::{Halt, Stop};
use crate::ir::{Cast, CastError, Closure, ExprKind, Value};

/// How many values [`Machine::cast_values`] keeps.
const MOST_CAST_VALUES: usize = 16;

impl Machine<'_> {
    pub(super) fn cast_refined(&mut self, value: Operand, at: Cursor) -> Result<(), Halt> {
        let program = self.program();
        let site = self.site(at);
        if let ExprKind::Refine { value: inner } = program[site].kind
            && self.watch.covers_refinement(site)
        {
            let cast = Cast { from: program[inner].ty.clone(), to: program[site].ty.clone(), site };
            self.cast(&cast, value.place(at.base))?;
        }
        Ok(())
    }

    /// Replaces the value at `place` on the stack.
    pub(super) fn cast(&mut self, cast: &Cast, place: usize) -> Result<(), Stop> {
        self.stack[place] = self.cast_value(cast, &self.stack[place].clone())?;
        Ok(())
    }

    pub(super) fn cast_value(&mut self, cast: &Cast, value: &Value) -> Result<Value, Stop> {
        let program = self.program();
        let value = cast.apply(program, value, &mut self.meter.fuel).map_err(|error| match error {
            CastError::Outside(part, ty) => {
                Stop::new(outside_type(program, &part, &ty, &[]), Some(cast.site))
            }
            CastError::OutOfFuel => self.stop(Halt::OutOfSteps, cast.site),
        })?;
        if self.watch == Watch::Site(cast.site)
            && self.cast_values.len() < MOST_CAST_VALUES
            && program.holds_functions(&cast.to)
        {
            self.cast_values.push(value.clone());
        }
        Ok(value)
    }

    /// Casts the arguments that are at `args` on the stack, and gives the casts that the result must pass.
    pub(super) fn cast_arguments(&mut self, closure: &Closure, args: usize) -> Result<Vec<Cast>, Stop> {
        let mut of_result = Vec::new();
        for cast in closure.casts().iter().rev() {
            let (arguments, result) = cast.of_application();
            arguments.iter().zip(args..).try_for_each(|(cast, place)| self.cast(cast, place))?;
            of_result.insert(0, result);
        }
        Ok(of_result)
    }

    /// Applies a function value to as many `args` as it has open parameters.
    pub fn apply(&mut self, closure: &Closure, args: &[Value]) -> Result<Value, Stop> {
        self.start(self.checks.watch());
        let floor = self.floor();
        self.stack.extend_from_slice(args);
        let casts = self.cast_arguments(closure, floor)?;
        self.insert_captures(closure, floor);
        let args = self.stack.split_off(floor);
        let result = self.run_body(closure.function, &args)?;
        casts.iter().try_fold(result, |result, cast| self.cast_value(cast, &result))
    }
}
