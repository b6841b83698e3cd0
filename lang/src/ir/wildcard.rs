//! The values of `любое`, which keep the type that they came with.

use super::{ConstructorId, Program, Type, Value};

impl Program {
    /// The type that `constructor` holds, if it is a variant of `любое`.
    pub fn wrapped_type(&self, constructor: ConstructorId) -> Option<&Type> {
        let constructor = &self[constructor];
        self[constructor.data].is_wildcard.then(|| &constructor.fields[0].ty)
    }

    /// What a value of `любое` holds, with its type.
    pub fn unwrapped<'v>(&self, value: &'v Value) -> Option<(&'v Value, &Type)> {
        let Value::Data(data) = value else { return None };
        self.wrapped_type(data.constructor).map(|ty| (&data.fields()[0], ty))
    }
}
