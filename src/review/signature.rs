//! Two versions of one declaration over the same inputs.

use super::correspondence::{Pair, Side};
use super::question::{Place, Question};
use super::{Review, Version};
use crate::core::{FunctionId, Local, Owner, Scope, Slot, Type};

/// An input, and what each side calls it and declares it to be.
pub struct Variable<'s> {
    pub name: &'s str,
    pub old: Option<(Slot, &'s Type)>,
    pub new: Option<(Slot, &'s Type)>,
}

impl<'s> Variable<'s> {
    pub fn on(&self, side: Side) -> Option<(Slot, &'s Type)> {
        if side == Side::Old { self.old } else { self.new }
    }
}

pub struct Signature<'s> {
    pub pair: Pair<'s>,
    versions: [Version<'s>; 2],
    owners: [Owner; 2],
    /// The parameters, and then the result if the two sides agree on its base type.
    pub variables: Vec<Variable<'s>>,
    pub has_result: bool,
    /// The parameters whose base type changed. No question can speak of them.
    pub retyped: Vec<Variable<'s>>,
}

impl<'s> Signature<'s> {
    /// Parameters go by position, as callers pass them; by name if their number changed.
    pub fn of(review: &Review<'s, '_>, old: Owner, new: Owner) -> Self {
        let pair = review.pair;
        let (old_params, new_params) = (pair.old.scope(old).params(), pair.new.scope(new).params());
        let slot = |position: usize, local: &'s Local| (Slot(position as u32), &local.ty);
        let same_names = |param: &Local| {
            old_params.iter().position(|it| pair.old.name(it.name) == pair.new.name(param.name))
        };
        // Nobody calls a proposition, so its variables may change places.
        let is_permuted =
            matches!(new, Owner::Statement(_)) && new_params.iter().all(|param| same_names(param).is_some());
        let mut variables = Vec::new();
        for (position, param) in new_params.iter().enumerate() {
            let earlier = if old_params.len() == new_params.len() && !is_permuted {
                Some(position)
            } else {
                same_names(param)
            };
            let old = earlier.map(|at| slot(at, &old_params[at]));
            variables.push(Variable {
                name: pair.new.name(param.name),
                old,
                new: Some(slot(position, param)),
            });
        }
        for (position, param) in old_params.iter().enumerate() {
            if !variables.iter().any(|it| it.old.is_some_and(|(slot, _)| slot.index() == position)) {
                variables.push(Variable {
                    name: pair.old.name(param.name),
                    old: Some(slot(position, param)),
                    new: None,
                });
            }
        }
        let is_shared = |variable: &Variable| {
            variable.old.is_none_or(|(_, old)| {
                pair.ty(Side::Old, old)
                    .is_some_and(|old| variable.new.is_none_or(|(_, new)| old.erase() == new.erase()))
            })
        };
        let (mut variables, retyped): (Vec<_>, Vec<_>) = variables.into_iter().partition(is_shared);
        let count = variables.len();
        if let (Owner::Function(old), Owner::Function(new)) = (old, new) {
            let (old, new) = (&pair.old[old], &pair.new[new]);
            let name = pair.new.name(new.scope.locals[new.result.index()].name);
            variables.extend(
                Some(Variable {
                    name,
                    old: Some((old.result, &old.returns)),
                    new: Some((new.result, &new.returns)),
                })
                .filter(is_shared),
            );
        }
        Self {
            pair,
            versions: [review.old, review.new],
            owners: [old, new],
            has_result: variables.len() > count,
            variables,
            retyped,
        }
    }

    pub fn owner(&self, side: Side) -> Owner {
        self.owners[usize::from(side == Side::New)]
    }

    pub fn scope(&self, side: Side) -> &'s Scope {
        self.pair.side(side).scope(self.owner(side))
    }

    pub fn params(&self) -> &[Variable<'s>] {
        &self.variables[..self.variables.len() - usize::from(self.has_result)]
    }

    pub fn slots(&self, side: Side) -> Vec<Option<Slot>> {
        self.variables.iter().map(|variable| Some(variable.on(side)?.0)).collect()
    }

    pub fn type_params(&self) -> usize {
        self.scope(Side::Old).type_params.len().max(self.scope(Side::New).type_params.len())
    }

    /// The type that the input at `position` has in a question about what `side` allows.
    pub fn input_type(&self, position: usize, side: Side) -> Type {
        let variable = &self.variables[position];
        let declared =
            [side, side.other()].into_iter().find_map(|side| self.pair.ty(side, variable.on(side)?.1));
        declared.unwrap_or(Type::Nothing)
    }

    /// A question over the first `count` variables, which have the types that `side` gives them.
    pub fn question(&self, side: Side, count: usize) -> Question<'s> {
        let mut question = Question::new(self.pair, self.pair.new.span_of(self.owner(Side::New)));
        for (position, variable) in self.variables.iter().enumerate() {
            let declare = if position < count { Question::input } else { Question::local };
            declare(&mut question, variable.name, self.input_type(position, side));
        }
        question
    }

    /// Runs `work` with the place of `side`. Calls of the functions that `subject` names stand for any value.
    pub fn at<T>(
        &self,
        side: Side,
        subject: &dyn Fn(Side, FunctionId) -> Option<String>,
        work: impl FnOnce(Place) -> T,
    ) -> T {
        let version = self.versions[usize::from(side == Side::New)];
        let (subject, spell) = (&|function| subject(side, function), &|span| version.text(span));
        work(Place { side, scope: self.scope(side), inputs: &self.slots(side), subject, spell })
    }
}
