//! Whether a value belongs to a type.

use dashu_int::IBig;

use super::{Closure, Data, Fuel, Metered, OutOfFuel, Program, Scope, Type, Value, Variance, with_stack};

impl Value {
    /// Looks all the way down, numeric refinements included. A type parameter admits anything.
    pub fn fits(&self, program: &Program, ty: &Type) -> bool {
        self.fits_within(program, ty, &mut { Fuel::UNLIMITED }) == Ok(true)
    }

    pub fn fits_within(&self, program: &Program, ty: &Type, fuel: &mut Fuel) -> Metered<bool> {
        fuel.spend(1)?;
        Ok(match (self, ty) {
            (Value::Absent, _) => false,
            (Value::Number(number), Type::Number(kind)) => kind.admits(*number),
            (Value::Integer(integer), Type::ExactNatural) => *integer >= IBig::ZERO,
            (Value::Fraction(fraction), Type::Fraction) => *fraction.numerator() >= IBig::ZERO,
            (Value::Decimal(decimal), Type::Decimal(scale)) => decimal.scale == *scale,
            (Value::BigDecimal(decimal), Type::BigDecimal(scale)) => decimal.scale == *scale,
            (Value::Word(word), Type::Word(ty)) => word.ty() == *ty,
            (Value::Integer(_), Type::BigInteger | Type::SignedExact)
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
            (Value::Closure(_), Type::Function(..)) if ty.is_overgrown() => return Err(OutOfFuel),
            (Value::Closure(closure), Type::Function(..)) => closure_fits(program, closure, ty, fuel)?,
            _ => false,
        })
    }

    /// `declared` with each type parameter that the function values among `values` decide filled in.
    pub fn types_for(program: &Program, values: &[Value], declared: &Scope) -> Vec<Type> {
        let mut choice = Choice::new(program, declared);
        values.iter().zip(declared.params()).for_each(|(value, param)| choice.look_into(value, &param.ty));
        let arguments = choice.arguments();
        declared.params().iter().map(|param| param.ty.instantiate(&arguments)).collect()
    }
}

fn fields_fit(program: &Program, data: &Data, arguments: &[Type], fuel: &mut Fuel) -> Metered<bool> {
    let declared = &program[data.constructor].fields;
    Ok(declared.len() == data.fields().len()
        && all(declared.iter().zip(data.fields()), |(field, value)| match value {
            Value::Absent | Value::Nothing if field.optional => Ok(true),
            _ if arguments.is_empty() => value.fits_within(program, &field.ty, fuel),
            _ => value.fits_within(program, &field.ty.instantiate(arguments), fuel),
        })?)
}

/// The type that a function value is declared with, or was last cast to.
fn signature(program: &Program, closure: &Closure) -> Type {
    if let Some(cast) = closure.casts().last() {
        return cast.to.clone();
    }
    let function = &program[closure.function];
    let is_open = |at: &usize| closure.captures().iter().all(|(captured, _)| captured != at);
    let open = (0..function.scope.arity).filter(is_open).map(|at| function.scope.locals[at].ty.clone());
    Type::Function(open.collect(), function.returns.clone().into())
}

fn closure_fits(program: &Program, closure: &Closure, ty: &Type, fuel: &mut Fuel) -> Metered<bool> {
    let scope = &program[closure.function].scope;
    let signature = signature(program, closure);
    if !closure.casts().is_empty() {
        return Ok(program.is_subtype(&signature, ty));
    }
    let mut choice = Choice::new(program, scope);
    choice.note(&signature, ty, Variance::CONTRAVARIANT);
    closure.captures().iter().for_each(|(at, value)| choice.look_into(value, &scope.locals[*at].ty));
    let arguments = choice.arguments();
    Ok(program.is_subtype(&signature.instantiate(&arguments), ty)
        && all(closure.captures(), |(at, value)| {
            value.fits_within(program, &scope.locals[*at].ty.instantiate(&arguments), fuel)
        })?)
}

/// A choice of type arguments, which a value does not record. Each is as wide as it may be.
struct Choice<'p> {
    program: &'p Program,
    chosen: Vec<Option<Type>>,
}

impl<'p> Choice<'p> {
    fn new(program: &'p Program, scope: &Scope) -> Self {
        Self { program, chosen: vec![None; scope.type_params.len()] }
    }

    fn arguments(self) -> Vec<Type> {
        self.chosen.into_iter().zip(0..).map(|(ty, at)| ty.unwrap_or(Type::Param(at))).collect()
    }

    /// Notes what the function values in `value` ask of the type parameters in `generic`.
    fn look_into(&mut self, value: &Value, generic: &Type) {
        let program = self.program;
        if self.chosen.is_empty() || !program.holds_functions(generic) {
            return;
        }
        with_stack(|| match (value, generic) {
            (Value::Closure(closure), _) => {
                self.note(generic, &signature(program, closure), Variance::COVARIANT)
            }
            (Value::List(list), Type::List(ty)) => list.iter().for_each(|item| self.look_into(item, ty)),
            (Value::Data(data), Type::Data(_, arguments)) => {
                for (field, value) in program[data.constructor].fields.iter().zip(data.fields()) {
                    self.look_into(value, &field.ty.instantiate(arguments));
                }
            }
            _ => {}
        });
    }

    /// `actual` is to be a subtype of `generic` at this variance.
    fn note(&mut self, generic: &Type, actual: &Type, variance: Variance) {
        let program = self.program;
        let Type::Param(position) = generic else {
            for (at, (part, actual)) in generic.parts().zip(actual.parts()).enumerate() {
                self.note(part, actual, variance.then(program.variance(generic, at)));
            }
            return;
        };
        let is_limit = variance.negative || program.holds_functions(actual);
        let widest = if is_limit { actual.clone() } else { actual.erase() };
        if let Some(chosen) = self.chosen.get_mut(*position as usize)
            && !matches!(actual, Type::Param(_))
            && chosen.as_ref().is_none_or(|earlier| program.is_subtype(&widest, earlier))
        {
            *chosen = Some(widest);
        }
    }
}

fn all<T>(parts: impl IntoIterator<Item = T>, fits: impl FnMut(T) -> Metered<bool>) -> Metered<bool> {
    with_stack(|| parts.into_iter().map(fits).find(|outcome| *outcome != Ok(true)).unwrap_or(Ok(true)))
}
