//! Fields that hold a function over their own type. Such a function can be applied to the value that
//! holds it, which loops with no recursion in sight.

use rustc_hash::FxHashSet;

use super::search::strong_components;
use crate::ir::{ConstructorId, DataId, ExprKind, Pattern, Program, Type, with_stack};

pub struct NegativeOccurrences {
    fields: FxHashSet<(ConstructorId, usize)>,
}

pub fn has_negative_occurrences(program: &Program) -> bool {
    !NegativeOccurrences::new(program).fields.is_empty()
}

impl NegativeOccurrences {
    pub fn new(program: &Program) -> NegativeOccurrences {
        let fields_of = |data: usize| {
            program.data[data].constructors.iter().flat_map(|constructor| {
                let fields = program[*constructor].fields.iter().enumerate();
                fields.map(|(at, field)| ((*constructor, at), &field.ty))
            })
        };
        let mut mentions = Vec::new();
        for data in 0..program.data.len() {
            for (_, ty) in fields_of(data) {
                each_part(ty, false, &|_| false, &mut |part, _| {
                    if let Type::Data(other, _) = part {
                        mentions.push((data, other.index()));
                    }
                });
            }
        }

        let mut holds_function = vec![false; program.data.len()];
        let mut fields = FxHashSet::default();
        for group in strong_components(program.data.len(), mentions) {
            let own_fields = || group.iter().flat_map(|data| fields_of(*data));
            let mut holds = false;
            for (_, ty) in own_fields() {
                each_part(ty, false, &|_| false, &mut |part, _| match part {
                    Type::Function(..) => holds = true,
                    Type::Data(other, _) => holds |= holds_function[other.index()],
                    _ => {}
                });
            }
            group.iter().for_each(|data| holds_function[*data] = holds);

            for (field, ty) in own_fields() {
                each_part(ty, false, &|data| holds_function[data.index()], &mut |part, is_input| {
                    if is_input && matches!(part, Type::Data(data, _) if group.contains(&data.index())) {
                        fields.insert(field);
                    }
                });
            }
        }
        NegativeOccurrences { fields }
    }

    pub fn is_opened_by(&self, expr: &ExprKind) -> bool {
        match expr {
            ExprKind::Field { constructor, position, .. } => self.fields.contains(&(*constructor, *position)),
            ExprKind::Match { arms, .. } => arms.iter().any(|arm| match &arm.pattern {
                Pattern::Variant { constructor, binds } => {
                    binds.iter().any(|(position, _)| self.fields.contains(&(*constructor, *position)))
                }
                _ => false,
            }),
            _ => false,
        }
    }
}

/// Visits `ty` and every type within it, saying whether it may be the input of a function. A type
/// argument may be, if `holds_function` is true of the type that it is given to.
fn each_part(
    ty: &Type,
    is_input: bool,
    holds_function: &impl Fn(DataId) -> bool,
    visit: &mut impl FnMut(&Type, bool),
) {
    visit(ty, is_input);
    let mut descend = |part, is_input| with_stack(|| each_part(part, is_input, holds_function, visit));
    match ty {
        Type::List(item) => descend(item, is_input),
        Type::Data(data, arguments) => {
            arguments.iter().for_each(|argument| descend(argument, is_input || holds_function(*data)));
        }
        Type::Function(params, result) => {
            params.iter().for_each(|param| descend(param, true));
            descend(result, is_input);
        }
        _ => {}
    }
}
