//! Holding a value to a narrower type as the program runs. Data is checked at once. A function value
//! takes the check with it, to wherever it is applied.

use std::rc::Rc;

use super::{Cast, Fuel, OutOfFuel, Program, Type, Value, with_stack};

pub enum CastError {
    /// This part of the value is outside this type.
    Outside(Value, Type),
    OutOfFuel,
}

impl From<OutOfFuel> for CastError {
    fn from(_: OutOfFuel) -> Self {
        Self::OutOfFuel
    }
}

impl Cast {
    fn between(&self, from: &Type, to: &Type) -> Cast {
        Cast { from: from.clone(), to: to.clone(), site: self.site }
    }

    /// What a cast of a function asks of its arguments, which go the other way, and of its result.
    pub fn of_application(&self) -> (Vec<Cast>, Cast) {
        let (Type::Function(accepted, given), Type::Function(offered, wanted)) = (&self.from, &self.to)
        else {
            unreachable!("a function value takes only casts between function types")
        };
        let arguments = offered.iter().zip(&**accepted).map(|(from, to)| self.between(from, to));
        (arguments.collect(), self.between(given, wanted))
    }

    pub fn apply(&self, program: &Program, value: &Value, fuel: &mut Fuel) -> Result<Value, CastError> {
        fuel.spend(1)?;
        if program.is_subtype(&self.from, &self.to) {
            return Ok(value.clone());
        }
        let mut inside =
            |value, from: &Type, to: &Type| with_stack(|| self.between(from, to).apply(program, value, fuel));
        Ok(match (value, &self.from, &self.to) {
            (Value::Nothing | Value::Absent, ..) => value.clone(),
            (Value::List(list), Type::List(from), Type::List(to)) => {
                Value::List(list.iter().map(|item| inside(item, from, to)).collect::<Result<_, _>>()?)
            }
            (Value::Data(data), Type::Data(_, from), Type::Data(_, to)) => {
                let fields = program[data.constructor].fields.iter().zip(data.fields());
                let fields =
                    fields.map(|(it, value)| inside(value, &it.ty.instantiate(from), &it.ty.instantiate(to)));
                Value::data(data.constructor, fields.collect::<Result<_, _>>()?)
            }
            (Value::Closure(closure), Type::Function(..), Type::Function(..)) => {
                // A value that goes round a recursion needs each check once.
                let earlier = closure.casts().iter().filter(|cast| *cast != self);
                Value::Closure(Rc::new(closure.with_casts(earlier.chain([self]).cloned().collect())))
            }
            _ if value.fits_within(program, &self.to, fuel)? => value.clone(),
            _ => return Err(CastError::Outside(value.clone(), self.to.clone())),
        })
    }
}
