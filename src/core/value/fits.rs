//! Whether a value belongs to a type.

use dashu_int::IBig;

use super::{Closure, Data, Fuel, OutOfFuel, Value};
use crate::core::{Program, Type, with_stack};

impl Value {
    /// Looks all the way down, numeric refinements included. A type parameter admits anything.
    pub fn fits(&self, program: &Program, ty: &Type) -> bool {
        self.fits_within(program, ty, &mut { Fuel::UNLIMITED }) == Ok(true)
    }

    pub fn fits_within(&self, program: &Program, ty: &Type, fuel: &mut Fuel) -> Result<bool, OutOfFuel> {
        fuel.spend(1)?;
        Ok(match (self, ty) {
            (Value::Absent, _) => false,
            (Value::Number(number), Type::Number(kind)) => kind.admits(*number),
            (Value::Integer(integer), Type::ExactNatural) => *integer >= IBig::ZERO,
            (Value::Fraction(fraction), Type::Fraction) => *fraction.numerator() >= IBig::ZERO,
            (Value::Decimal(decimal), Type::Decimal(scale)) => decimal.scale == *scale,
            (Value::Word(word), Type::Word(ty)) => word.ty() == *ty,
            (Value::Integer(_), Type::BigInteger)
            | (Value::Text(_), Type::Text)
            | (Value::Bool(_), Type::Bool)
            | (Value::Nothing, Type::Nothing)
            | (_, Type::Param(_)) => true,
            (Value::List(list), Type::List(ty)) => {
                all(list.iter(), |item| item.fits_within(program, ty, fuel))?
            }
            (Value::Data(data), Type::Data(id, arguments)) => {
                program[data.constructor].data == *id && fields_fit(program, data, arguments, fuel)?
            }
            (Value::Closure(closure), Type::Function(params, result)) => {
                let declared = program[closure.function].scope.params();
                has_signature(program, closure, params, result)
                    && all(closure.captures(), |(at, value)| {
                        value.fits_within(program, &declared[*at].ty, fuel)
                    })?
            }
            _ => false,
        })
    }
}

fn fields_fit(
    program: &Program,
    data: &Data,
    arguments: &[Type],
    fuel: &mut Fuel,
) -> Result<bool, OutOfFuel> {
    let declared = &program[data.constructor].fields;
    Ok(declared.len() == data.fields().len()
        && all(declared.iter().zip(data.fields()), |(field, value)| match value {
            Value::Absent | Value::Nothing if field.optional => Ok(true),
            _ if arguments.is_empty() => value.fits_within(program, &field.ty, fuel),
            _ => value.fits_within(program, &field.ty.instantiate(arguments), fuel),
        })?)
}

fn has_signature(program: &Program, closure: &Closure, params: &[Type], result: &Type) -> bool {
    let function = &program[closure.function];
    let is_open = |at: &usize| closure.captures().iter().all(|(captured, _)| captured != at);
    let open: Vec<Type> =
        (0..function.scope.arity).filter(is_open).map(|at| function.scope.locals[at].ty.clone()).collect();
    all_agree(&open, params) && agree(&function.returns, result)
}

/// Inside a function type the language tells no kinds of number apart.
fn agree(a: &Type, b: &Type) -> bool {
    match (a, b) {
        (Type::Param(_), _) | (_, Type::Param(_)) | (Type::Number(_), Type::Number(_)) => true,
        (Type::List(a), Type::List(b)) => agree(a, b),
        (Type::Data(a, a_arguments), Type::Data(b, b_arguments)) => {
            a == b && all_agree(a_arguments, b_arguments)
        }
        (Type::Function(a_params, a), Type::Function(b_params, b)) => {
            all_agree(a_params, b_params) && agree(a, b)
        }
        _ => a == b,
    }
}

fn all_agree(a: &[Type], b: &[Type]) -> bool {
    a.len() == b.len() && with_stack(|| a.iter().zip(b).all(|(a, b)| agree(a, b)))
}

fn all<T>(
    parts: impl IntoIterator<Item = T>,
    fits: impl FnMut(T) -> Result<bool, OutOfFuel>,
) -> Result<bool, OutOfFuel> {
    with_stack(|| parts.into_iter().map(fits).find(|outcome| *outcome != Ok(true)).unwrap_or(Ok(true)))
}
