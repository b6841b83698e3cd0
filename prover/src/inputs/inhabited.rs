//! Whether a type has any value at all.

use flang_lang::ir::{Fuel, Program, Type, with_stack};

/// `false` only if `ty` certainly has no finite value. A function type has one if its result does,
/// or one of its parameters does not.
pub fn inhabited(program: &Program, ty: &Type) -> bool {
    Search { program, open: Vec::new(), fuel: Fuel(100_000) }.has_value(ty, 0) != Answer::No
}

/// Ordered so that "all of" is the least, and "any of" the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Answer {
    No,
    Unsure,
    Yes,
}

/// Polymorphic recursion meets a type with new arguments each time, and is given up after this many.
const MOST_INSTANCES: usize = 6;

struct Search<'p> {
    program: &'p Program,
    /// The records and sums whose values are being sought, outermost first.
    open: Vec<Type>,
    fuel: Fuel,
}

impl Search<'_> {
    /// The first `deferred` of the open types are behind a function, which may build them on demand.
    fn has_value(&mut self, ty: &Type, deferred: usize) -> Answer {
        if self.fuel.spend(1).is_err() {
            return Answer::Unsure;
        }
        match ty {
            Type::Function(params, result) => {
                let deferred = self.open.len();
                let gives = self.has_value(result, deferred);
                let is_never_called = params.iter().map(|param| match self.has_value(param, deferred) {
                    Answer::No => Answer::Yes,
                    Answer::Unsure => Answer::Unsure,
                    Answer::Yes => Answer::No,
                });
                is_never_called.fold(gives, Answer::max)
            }
            Type::Data(data, arguments) => {
                let instances =
                    self.open.iter().filter(|open| matches!(open, Type::Data(other, _) if other == data));
                match self.open.iter().position(|open| open == ty) {
                    // A smallest value holds no other of its own type.
                    Some(at) if at >= deferred => return Answer::No,
                    None if instances.count() < MOST_INSTANCES => {}
                    _ => return Answer::Unsure,
                }
                self.open.push(ty.clone());
                let program = self.program;
                let mut best = Answer::No;
                for constructor in &program[*data].constructors {
                    let required = program[*constructor].fields.iter().filter(|field| !field.optional);
                    let types = required.map(|field| field.ty.instantiate(arguments));
                    let answers = types.map(|ty| with_stack(|| self.has_value(&ty, deferred)));
                    best = best.max(answers.min().unwrap_or(Answer::Yes));
                    if best == Answer::Yes {
                        break;
                    }
                }
                self.open.pop();
                best
            }
            _ => Answer::Yes,
        }
    }
}
