//! The solver knows a decimal only as its count. The declared type gives it back its scale.

use flang_lang::ir::{Decimal, Program, Type, Value, with_stack};

/// `value`, with a decimal for each integer that stands where `ty` has one.
pub fn as_decimals(program: &Program, value: &Value, ty: &Type) -> Value {
    with_stack(|| match (value, ty) {
        (Value::Integer(count), Type::Decimal(scale)) => {
            // A count that the query says nothing about may be anything.
            Value::Decimal(Decimal { count: count.try_into().unwrap_or(0), scale: *scale })
        }
        (Value::List(list), Type::List(item)) => {
            Value::list(list.iter().map(|each| as_decimals(program, each, item)))
        }
        (Value::Data(data), Type::Data(_, arguments)) => {
            let fields = data.fields().iter().zip(&program[data.constructor].fields);
            let fields =
                fields.map(|(held, field)| as_decimals(program, held, &field.ty.instantiate(arguments)));
            Value::data(data.constructor, fields.collect())
        }
        _ => value.clone(),
    })
}
