//! Values on their way into and out of an imperative program, which has arrays for lists and bytes for characters.
//! Each evaluation gets arrays of its own, so no value outside a machine ever changes.

use std::borrow::Cow;

use super::machine::Machine;
use super::meter::Limits;
use super::stop::Stop;
use crate::diagnostic::problem::RuntimeProblem;
use crate::ir::{Array, Fuel, Value, from_bytes, to_bytes, with_stack};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    In,
    Out,
    /// A copy inside the program that no later write can reach.
    Aside,
}

impl Machine<'_> {
    pub(super) fn marshal_all<'v>(&self, way: Way, values: &'v [Value]) -> Result<Cow<'v, [Value]>, Stop> {
        if !self.compiled.is_imperative {
            return Ok(Cow::Borrowed(values));
        }
        // The walk is no part of the run, but an array may hold itself.
        let usual = Limits::default();
        let mut marshal = Marshal { way, fuel: Fuel(usual.steps), depth_left: usual.depth };
        marshal.all(values.iter()).map(Cow::Owned).map_err(|problem| Stop::new(problem, None))
    }

    pub(super) fn marshal(&self, way: Way, value: Value) -> Result<Value, Stop> {
        match self.marshal_all(way, std::slice::from_ref(&value))? {
            Cow::Owned(mut values) => Ok(values.remove(0)),
            Cow::Borrowed(_) => Ok(value),
        }
    }
}

struct Marshal {
    way: Way,
    fuel: Fuel,
    depth_left: usize,
}

impl Marshal {
    fn all<'v>(&mut self, values: impl Iterator<Item = &'v Value>) -> Result<Vec<Value>, RuntimeProblem> {
        let too_deep = RuntimeProblem::TooDeep { limit: Limits::default().depth };
        self.depth_left = self.depth_left.checked_sub(1).ok_or(too_deep)?;
        let values = with_stack(|| values.map(|value| self.one(value)).collect());
        self.depth_left += 1;
        values
    }

    fn one(&mut self, value: &Value) -> Result<Value, RuntimeProblem> {
        self.fuel.spend(1).map_err(|_| RuntimeProblem::OutOfSteps { limit: Limits::default().steps })?;
        Ok(match (value, self.way) {
            (Value::Text(text), _) if text.chars().iter().all(char::is_ascii) => value.clone(),
            (Value::Text(text), Way::In) => Value::text(&to_bytes(&text.to_string())),
            (Value::Text(text), Way::Out) => Value::text(&from_bytes(text.chars().iter().copied())),
            (Value::List(list), _) => Value::Array(Array::new(self.all(list.iter())?)),
            (Value::Array(array), Way::Out) => Value::list(self.all(array.items().iter())?),
            (Value::Array(array), _) => Value::Array(Array::new(self.all(array.items().iter())?)),
            (Value::Data(data), _) => Value::data(data.constructor, self.all(data.fields().iter())?),
            _ => value.clone(),
        })
    }
}
