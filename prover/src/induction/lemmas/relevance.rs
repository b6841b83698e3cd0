//! The proved properties that bear on a goal, at the types at which it uses them.

use flang_kernel::encode::{Encoder, Property};
use flang_kernel::logic::{Callee, Def};
use flang_lang::ir::{DeclarationId, Type};

const MAX_GIVEN: usize = 48;

/// `reached` is all that the goal can call, nearest first, and the result keeps that order.
pub fn relevant(encoder: &Encoder, proved: &[Property], reached: &[Def]) -> Vec<(Property, Vec<Type>)> {
    let logic = encoder.logic();
    let mut statements = Vec::new();
    for property in proved.iter().filter(|it| matches!(it.declaration(), DeclarationId::Proposition(_))) {
        let generic = encoder.generic_types(property.declaration());
        if let Ok(statement) = encoder.statement(*property, &generic) {
            statements.push((*property, generic.len(), encoder.mentioned(&[statement.conclusion])));
        }
    }

    let mut given = Vec::new();
    for def in reached {
        let callee = logic.callee(*def);
        if let Callee::Function(function, type_args) = &callee {
            let own = proved.iter().filter(|it| it.declaration() == DeclarationId::Function(*function));
            given.extend(own.map(|property| (*property, type_args.clone())));
        }
        for (property, arity, mentioned) in &statements {
            for other in mentioned {
                let type_args = match (logic.callee(*other), &callee) {
                    (Callee::Function(one, patterns), Callee::Function(id, types)) if one == *id => {
                        let mut bound = vec![None; *arity];
                        patterns.iter().zip(types).for_each(|(pattern, ty)| bind(pattern, ty, &mut bound));
                        bound.into_iter().collect()
                    }
                    _ => (*arity == 0 && other == def).then(Vec::new),
                };
                given.extend(type_args.map(|types| (*property, types)).filter(|it| !given.contains(it)));
            }
        }
    }
    given.truncate(MAX_GIVEN);
    given
}

/// A property holds at all types, so a loose match does no harm.
pub fn bind(pattern: &Type, ty: &Type, bound: &mut [Option<Type>]) {
    match (pattern, ty) {
        (Type::Param(position), _) => bound[*position as usize] = Some(ty.clone()),
        (Type::List(pattern), Type::List(item)) => bind(pattern, item, bound),
        (Type::Data(_, patterns), Type::Data(_, types)) => {
            patterns.iter().zip(types.iter()).for_each(|(pattern, ty)| bind(pattern, ty, bound));
        }
        _ => {}
    }
}
