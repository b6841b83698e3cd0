//! One side's type as a condition, so that `nat` can be compared with `integer` and a precondition.

use super::correspondence::{Pair, Side};
use super::question::Question;
use crate::core::{
    Arm, Comparison, Connective, DataId, EachKind, ExprId, ExprKind, Literal, Pattern, Prim, Slot, Type,
};

/// How many records and variants deep a condition looks.
const MAX_DEPTH: usize = 4;

impl Pair<'_> {
    /// Whether every value of the new type of this name is a value of the old `data`.
    fn is_no_wider(self, data: DataId, assumed: &mut Vec<DataId>) -> bool {
        if assumed.contains(&data) {
            return true;
        }
        assumed.push(data);
        let Some(new) = self.data(data) else { return false };
        let carried: Vec<_> = self.old[data]
            .constructors
            .iter()
            .filter_map(|it| Some((*it, self.constructor(Side::Old, *it)?)))
            .collect();
        carried.len() == self.new[new].constructors.len()
            && carried.into_iter().all(|(old, new)| {
                self.old[old].fields.iter().enumerate().all(|(position, field)| {
                    let at = self.field(Side::Old, old, position);
                    at.is_none_or(|at| {
                        self.holds_all(Side::Old, &field.ty, &self.new[new].fields[at].ty, assumed)
                    })
                })
            })
    }

    /// Whether `ty`, a type of `side`, plainly holds every value of `other`, a type of the new program.
    pub fn holds_all(self, side: Side, ty: &Type, other: &Type, assumed: &mut Vec<DataId>) -> bool {
        match (ty, other) {
            (Type::Number(wide), Type::Number(narrow)) => wide.bounds().is_none_or(|(low, high)| {
                narrow.bounds().is_some_and(|(least, most)| low <= least && most <= high)
                    && narrow.is_integral() >= wide.is_integral()
            }),
            (Type::List(item), Type::List(other)) => self.holds_all(side, item, other, assumed),
            (Type::Data(data, arguments), Type::Data(_, others)) => {
                arguments
                    .iter()
                    .zip(others.iter())
                    .all(|(ty, other)| self.holds_all(side, ty, other, assumed))
                    && (side == Side::New || self.is_no_wider(*data, assumed))
            }
            _ => self.ty(side, ty).as_ref() == Some(other),
        }
    }
}

impl Question<'_> {
    /// That the value in `slot`, whose type is `known`, is of the type `ty` of `side`. `is_exact` is
    /// cleared if the condition lets through more than the type does.
    pub fn fits(
        &mut self,
        side: Side,
        ty: &Type,
        (slot, known): (Slot, &Type),
        is_exact: &mut bool,
    ) -> ExprId {
        self.fits_within(side, ty, (slot, known), is_exact, MAX_DEPTH)
    }

    fn fits_within(
        &mut self,
        side: Side,
        ty: &Type,
        (slot, known): (Slot, &Type),
        is_exact: &mut bool,
        depth: usize,
    ) -> ExprId {
        let pair = self.pair;
        match (ty, known) {
            _ if pair.holds_all(side, ty, known, &mut Vec::new()) => self.truth(true),
            (Type::Number(kind), _) => {
                let mut conditions = Vec::new();
                for (low, high) in kind.bounds().into_iter() {
                    for (comparison, end) in [(Comparison::AtLeast, low), (Comparison::AtMost, high)] {
                        let args = vec![
                            self.read(slot),
                            self.add(ExprKind::Literal(Literal::Number(end)), Type::NUMBER),
                        ];
                        conditions.push(
                            self.add(ExprKind::Prim { op: Prim::Compare(comparison), args }, Type::Bool),
                        );
                    }
                }
                if kind.is_integral() {
                    let args = vec![self.read(slot)];
                    let args = vec![
                        self.add(ExprKind::Prim { op: Prim::Floor, args }, Type::NUMBER),
                        self.read(slot),
                    ];
                    conditions.push(
                        self.add(ExprKind::Prim { op: Prim::Compare(Comparison::AtLeast), args }, Type::Bool),
                    );
                }
                self.all(conditions)
            }
            (Type::List(wanted), Type::List(held)) => {
                let (list, item) = (self.read(slot), self.local("item", Type::clone(held)));
                let body = self.fits_within(side, wanted, (item, held), is_exact, depth);
                self.add(ExprKind::Each { kind: EachKind::ForAll, list, item, body }, Type::Bool)
            }
            (Type::Data(data, wanted), Type::Data(new, held)) if depth > 0 => {
                let mut arms = Vec::new();
                for own in pair.side(side)[*data].constructors.iter().copied() {
                    let Some(constructor) = pair.constructor(side, own) else { continue };
                    let (mut binds, mut conditions) = (Vec::new(), Vec::new());
                    for (position, field) in pair.side(side)[own].fields.iter().enumerate() {
                        let Some(at) = pair.field(side, own, position) else { continue };
                        let (wanted, held) = (
                            field.ty.instantiate(wanted),
                            pair.new[constructor].fields[at].ty.instantiate(held),
                        );
                        if field.optional {
                            *is_exact &= pair.holds_all(side, &wanted, &held, &mut Vec::new());
                            continue;
                        }
                        let bound = self.local("field", held.clone());
                        binds.push((at, bound));
                        conditions.push(self.fits_within(side, &wanted, (bound, &held), is_exact, depth - 1));
                    }
                    arms.push(Arm {
                        pattern: Pattern::Variant { constructor, binds },
                        body: self.all(conditions),
                    });
                }
                if arms.len() < pair.new[*new].constructors.len() {
                    arms.push(Arm { pattern: Pattern::Any(None), body: self.truth(false) });
                }
                let scrutinee = self.read(slot);
                self.add(ExprKind::Match { scrutinee, arms }, Type::Bool)
            }
            _ => {
                *is_exact = false;
                self.truth(true)
            }
        }
    }

    fn all(&mut self, conditions: Vec<ExprId>) -> ExprId {
        let both = conditions.into_iter().reduce(|left, right| {
            self.add(ExprKind::Logic { connective: Connective::And, left, right }, Type::Bool)
        });
        both.unwrap_or_else(|| self.truth(true))
    }
}
