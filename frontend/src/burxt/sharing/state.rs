//! What may be shared, and what may be stale, at one point of a body.

use std::collections::{BTreeMap, BTreeSet};

use flang_lang::ir::with_stack;

use crate::burxt::declared::{Declarations, Ty};
use crate::burxt::typed::{Staleness, Var};

pub type Names = BTreeSet<Var>;

/// One that a variable may have missed.
#[derive(Clone, PartialEq)]
pub enum Write {
    /// To a buffer of such items, anywhere in the variable but below the fields `except`.
    Items {
        item: Ty,
        except: Option<Vec<usize>>,
    },
    Whole,
}

#[derive(Clone, Default, PartialEq)]
pub struct State {
    /// It is symmetric.
    shared: BTreeMap<Var, Names>,
    missed: BTreeMap<Var, Vec<Write>>,
}

impl State {
    /// With `variable` itself.
    pub fn names_of(&self, variable: Var) -> Names {
        self.shared.get(&variable).into_iter().flatten().copied().chain([variable]).collect()
    }

    /// `variable` gets a new value, which shares with `names`.
    pub fn bind(&mut self, variable: Var, names: Names) {
        self.missed.remove(&variable);
        for other in self.shared.remove(&variable).unwrap_or_default() {
            self.shared.entry(other).or_default().remove(&variable);
        }
        for other in names.into_iter().filter(|it| *it != variable) {
            self.shared.entry(other).or_default().insert(variable);
            self.shared.entry(variable).or_default().insert(other);
        }
    }

    /// Each of `names` may share with each other.
    pub fn link(&mut self, names: &Names) {
        for name in names.iter().filter(|_| names.len() > 1) {
            self.shared.entry(*name).or_default().extend(names.iter().filter(|other| *other != name));
        }
    }

    pub fn add(&mut self, variable: Var, write: Write) {
        let missed = self.missed.entry(variable).or_default();
        if !missed.contains(&write) {
            missed.push(write);
        }
    }

    /// Makes `other`, where several paths meet, true of this one too.
    pub fn add_to(&self, other: &mut Option<State>) {
        let other = other.get_or_insert_default();
        for (variable, names) in &self.shared {
            other.shared.entry(*variable).or_default().extend(names);
        }
        for (variable, writes) in &self.missed {
            writes.iter().for_each(|write| other.add(*variable, write.clone()));
        }
    }

    /// Of the value of type `ty` at the fields `path` of `root`.
    pub fn staleness(&self, declarations: &Declarations, root: Var, path: &[usize], ty: &Ty) -> Staleness {
        let of_write = |write: &Write| match write {
            Write::Whole => Staleness::Everything,
            Write::Items { item, except } => {
                let is_reached = match except.as_deref() {
                    Some(except) if path.starts_with(except) => false,
                    Some(except) if except.starts_with(path) => {
                        holds_buffer_beside(declarations, ty, &except[path.len()..], item)
                    }
                    _ => holds_buffer(declarations, ty, item),
                };
                if is_reached { Staleness::Items } else { Staleness::Nothing }
            }
        };
        self.missed.get(&root).into_iter().flatten().map(of_write).max().unwrap_or_default()
    }
}

/// A type parameter may be any type.
fn may_be_same(one: &Ty, other: &Ty) -> bool {
    one.agrees_with(other, |one, other| matches!(one, Ty::Param(_)) || matches!(other, Ty::Param(_)))
}

/// Whether a value of type `ty` may have a buffer of such `item`s in it, outside the values of type parameters.
pub fn holds_buffer(declarations: &Declarations, ty: &Ty, item: &Ty) -> bool {
    declarations.holds(ty, &|part| matches!(part, Ty::Array(own, None) if may_be_same(own, item)))
}

/// The same, anywhere but below the fields `path`.
fn holds_buffer_beside(declarations: &Declarations, ty: &Ty, path: &[usize], item: &Ty) -> bool {
    let Some((first, rest)) = path.split_first() else { return false };
    declarations.fields_of(ty).iter().enumerate().any(|(at, field)| match at == *first {
        true => with_stack(|| holds_buffer_beside(declarations, field, rest, item)),
        false => holds_buffer(declarations, field, item),
    })
}

/// Whether a variable of type `whole`, or something in it, may be of type `part`.
pub fn is_part(declarations: &Declarations, part: &Ty, whole: &Ty) -> bool {
    may_be_same(part, whole)
        || declarations
            .fields_of(whole)
            .iter()
            .any(|field| declarations.holds(field, &|it| may_be_same(it, part)))
}
