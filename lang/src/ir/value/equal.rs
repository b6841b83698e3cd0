//! `равен`: structural equality, with SameValue at the numbers.

use std::rc::Rc;

use super::{Fuel, Metered, SHALLOW, Value, digit_bytes, fraction_bytes};
use crate::ir::with_stack;

impl Value {
    #[inline]
    pub fn equals(&self, other: &Value, fuel: &mut Fuel) -> Metered<bool> {
        match (self, other) {
            (Value::Number(a), Value::Number(b)) => {
                Ok(a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan())
            }
            _ if self.height() > SHALLOW => with_stack(|| self.equals_in_parts(other, fuel)),
            _ => self.equals_in_parts(other, fuel),
        }
    }

    fn equals_in_parts(&self, other: &Value, fuel: &mut Fuel) -> Metered<bool> {
        Ok(match (self, other) {
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Decimal(a), Value::Decimal(b)) => a == b,
            (Value::Word(a), Value::Word(b)) => a == b,
            (Value::Nothing | Value::Absent, Value::Nothing | Value::Absent) => true,
            (Value::Integer(a), Value::Integer(b)) => {
                fuel.spend_on_bytes(digit_bytes(a).min(digit_bytes(b)))?;
                a == b
            }
            (Value::BigDecimal(a), Value::BigDecimal(b)) => {
                fuel.spend_on_bytes(digit_bytes(&a.count).min(digit_bytes(&b.count)))?;
                a == b
            }
            (Value::Fraction(a), Value::Fraction(b)) => {
                fuel.spend_on_bytes(fraction_bytes(a).min(fraction_bytes(b)))?;
                a == b
            }
            (Value::Text(a), Value::Text(b)) if a.len() == b.len() => {
                fuel.spend_on_bytes(a.bytes())?;
                a == b
            }
            (Value::List(a), Value::List(b)) if a.len() == b.len() => {
                a.is_identical(b) || all_equal(a.iter().zip(b.iter()), fuel)?
            }
            // An array may hold itself, and its height does not say so.
            (Value::Array(a), Value::Array(b)) if a.items().len() == b.items().len() => {
                with_stack(|| all_equal(a.items().iter().zip(b.items().iter()), fuel))?
            }
            (Value::Data(a), Value::Data(b)) if a.constructor == b.constructor => {
                Rc::ptr_eq(a, b) || all_equal(a.fields.iter().zip(&b.fields), fuel)?
            }
            (Value::Closure(a), Value::Closure(b)) if a.function == b.function => {
                let (left, right) = (a.captures.iter(), b.captures.iter());
                Rc::ptr_eq(a, b)
                    || left.clone().map(|(at, _)| at).eq(right.clone().map(|(at, _)| at))
                        && all_equal(left.zip(right).map(|((_, a), (_, b))| (a, b)), fuel)?
            }
            _ => false,
        })
    }
}

fn all_equal<'v>(pairs: impl Iterator<Item = (&'v Value, &'v Value)>, fuel: &mut Fuel) -> Metered<bool> {
    for (a, b) in pairs {
        fuel.spend(1)?;
        if !a.equals(b, fuel)? {
            return Ok(false);
        }
    }
    Ok(true)
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        self.equals(other, &mut { Fuel::UNLIMITED }) == Ok(true)
    }
}
