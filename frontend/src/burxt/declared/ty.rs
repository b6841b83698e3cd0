//! Burxt's types. They know rounding modes and the lengths of arrays, which the ir's do not.

use flang_lang::ir::{DataId, Rounding};

use super::declarations::Declarations;
use crate::burxt::syntax::rounding_name;
use crate::burxt::syntax::tree::Generic;

/// No type has more parts than this, which also bounds every recursion over one.
pub const MAX_TYPE_SIZE: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub enum Ty {
    Int,
    Bool,
    Text,
    Decimal(u8, Option<Rounding>),
    Array(Box<Ty>, Option<i64>),
    Data(DataId, Vec<Ty>),
    Tuple(Vec<Ty>),
    /// By the position of its interface.
    Dynamic(usize, Vec<Ty>),
    Handle(Box<Ty>),
    Pointer,
    Param(usize),
}

impl Ty {
    pub fn array_of(item: Ty) -> Ty {
        Ty::Array(Box::new(item), None)
    }

    pub fn parts(&self) -> &[Ty] {
        match self {
            Ty::Array(item, _) | Ty::Handle(item) => std::slice::from_ref(item),
            Ty::Data(_, parts) | Ty::Tuple(parts) | Ty::Dynamic(_, parts) => parts,
            _ => &[],
        }
    }

    fn parts_mut(&mut self) -> &mut [Ty] {
        match self {
            Ty::Array(item, _) | Ty::Handle(item) => std::slice::from_mut(item),
            Ty::Data(_, parts) | Ty::Tuple(parts) | Ty::Dynamic(_, parts) => parts,
            _ => &mut [],
        }
    }

    pub fn size(&self) -> usize {
        1 + self.parts().iter().map(Ty::size).sum::<usize>()
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Ty::Int | Ty::Bool | Ty::Text | Ty::Decimal(..))
    }

    /// Whether the two are of one kind, whatever their parts and modes.
    pub fn is_built_like(&self, other: &Ty) -> bool {
        match (self, other) {
            (Ty::Decimal(scale, _), Ty::Decimal(other, _)) => scale == other,
            (Ty::Array(_, length), Ty::Array(_, other)) => length == other,
            (Ty::Data(data, _), Ty::Data(other, _)) => data == other,
            (Ty::Dynamic(interface, _), Ty::Dynamic(other, _)) => interface == other,
            (Ty::Tuple(parts), Ty::Tuple(others)) => parts.len() == others.len(),
            (Ty::Handle(_), Ty::Handle(_)) => true,
            _ => self == other,
        }
    }

    /// Whether `is_alike` says so of the two, or else they are built alike of parts of which this is true.
    pub fn agrees_with(&self, other: &Ty, is_alike: fn(&Ty, &Ty) -> bool) -> bool {
        is_alike(self, other)
            || self.is_built_like(other)
                && self
                    .parts()
                    .iter()
                    .zip(other.parts())
                    .all(|(part, other)| part.agrees_with(other, is_alike))
    }

    /// A mode may be gained, but never dropped or swapped.
    pub fn can_be_stored_as(&self, wanted: &Ty) -> bool {
        match self {
            Ty::Decimal(_, None) => self.is_built_like(wanted),
            Ty::Array(..) | Ty::Tuple(_) => {
                let mut parts = self.parts().iter().zip(wanted.parts());
                self.is_built_like(wanted) && parts.all(|(part, wanted)| part.can_be_stored_as(wanted))
            }
            _ => self == wanted,
        }
    }

    /// `None` if it has a parameter whose argument is not known.
    pub fn try_instantiate(&self, args: &[Option<Ty>]) -> Option<Ty> {
        if let Ty::Param(position) = self {
            return args.get(*position)?.clone();
        }
        let mut instance = self.clone();
        for part in instance.parts_mut() {
            *part = part.try_instantiate(args)?;
        }
        Some(instance)
    }

    /// With no `args`, it stays as it is.
    pub fn instantiate(&self, args: &[Ty]) -> Ty {
        self.try_instantiate(&args.iter().cloned().map(Some).collect::<Vec<_>>())
            .unwrap_or_else(|| self.clone())
    }

    /// Gives each parameter that has no argument yet what stands at its place in `actual`.
    pub fn infer(&self, actual: &Ty, args: &mut [Option<Ty>]) {
        if let Ty::Param(position) = self {
            args[*position].get_or_insert_with(|| actual.clone());
        } else if self.is_built_like(actual) {
            self.parts().iter().zip(actual.parts()).for_each(|(part, actual)| part.infer(actual, args));
        }
    }

    pub fn print(&self, declarations: &Declarations, generics: &[Generic]) -> String {
        let parts: Vec<_> = self.parts().iter().map(|part| part.print(declarations, generics)).collect();
        let parts = parts.join(", ");
        let applied =
            |name: &str| if parts.is_empty() { name.to_owned() } else { format!("{name}<{parts}>") };
        match self {
            Ty::Int => "Int".to_owned(),
            Ty::Bool => "Bool".to_owned(),
            Ty::Text => "String".to_owned(),
            Ty::Decimal(scale, None) => format!("Decimal<{scale}>"),
            Ty::Decimal(scale, Some(mode)) => format!("Decimal<{scale}, {}>", rounding_name(*mode)),
            Ty::Array(_, None) => format!("[{parts}]"),
            Ty::Array(_, Some(length)) => format!("[{parts}; {length}]"),
            Ty::Data(data, _) => applied(&declarations.data[data.index()].name.text),
            Ty::Tuple(_) => format!("({parts})"),
            Ty::Dynamic(at, _) => format!("dynamic {}", applied(&declarations.interfaces[*at].name.text)),
            Ty::Handle(_) => applied("Handle"),
            Ty::Pointer => "CPointer".to_owned(),
            Ty::Param(position) => generics.get(*position).map_or("_", |it| &it.name).to_owned(),
        }
    }
}

/// The same amount as a count at another scale, unless a digit is lost or it does not fit.
pub fn rescale(count: i64, from: u8, to: u8) -> Option<i64> {
    let factor = 10_i64.checked_pow(from.abs_diff(to).into())?;
    if to >= from { count.checked_mul(factor) } else { (count % factor == 0).then_some(count / factor) }
}
