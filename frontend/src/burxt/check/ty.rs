//! Burxt's types. They know rounding modes and the lengths of arrays, which the ir's do not.

use crate::burxt::syntax::rounding_name;
use flang_lang::ir::{DataId, Program, Rounding, Type, WordType};

pub const INT: WordType = WordType { signed: true, bits: 64 };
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
    Param(usize),
}

impl Ty {
    pub fn to_ir(&self) -> Type {
        match self {
            Ty::Int => Type::Word(INT),
            Ty::Bool => Type::Bool,
            Ty::Text => Type::Text,
            Ty::Decimal(scale, _) => Type::Decimal(*scale),
            Ty::Array(item, _) => Type::list_of(item.to_ir()),
            Ty::Data(data, args) => Type::Data(*data, args.iter().map(Ty::to_ir).collect()),
            Ty::Param(position) => Type::Param(*position as u32),
        }
    }

    fn parts(&self) -> &[Ty] {
        match self {
            Ty::Array(item, _) => std::slice::from_ref(item),
            Ty::Data(_, args) => args,
            _ => &[],
        }
    }

    pub fn size(&self) -> usize {
        1 + self.parts().iter().map(Ty::size).sum::<usize>()
    }

    /// A mode may be gained, but never dropped or swapped.
    pub fn can_be_stored_as(&self, wanted: &Ty) -> bool {
        match (self, wanted) {
            (Ty::Decimal(scale, None), Ty::Decimal(wanted, _)) => scale == wanted,
            (Ty::Array(item, length), Ty::Array(wanted, fixed)) => {
                item.can_be_stored_as(wanted) && (fixed.is_none() || length == fixed)
            }
            _ => self == wanted,
        }
    }

    /// `None` if it has a parameter whose argument is not known.
    pub fn instantiate(&self, args: &[Option<Ty>]) -> Option<Ty> {
        Some(match self {
            Ty::Param(position) => args.get(*position)?.clone()?,
            Ty::Array(item, length) => Ty::Array(Box::new(item.instantiate(args)?), *length),
            Ty::Data(data, own) => {
                Ty::Data(*data, own.iter().map(|ty| ty.instantiate(args)).collect::<Option<_>>()?)
            }
            _ => self.clone(),
        })
    }

    /// Gives each parameter that has no argument yet what stands at its place in `actual`.
    pub fn infer(&self, actual: &Ty, args: &mut [Option<Ty>]) {
        match (self, actual) {
            (Ty::Param(position), _) => _ = args[*position].get_or_insert_with(|| actual.clone()),
            (Ty::Data(data, _), Ty::Data(other, _)) if data != other => {}
            (Ty::Data(..), Ty::Data(..)) | (Ty::Array(..), Ty::Array(..)) => {
                self.parts().iter().zip(actual.parts()).for_each(|(part, actual)| part.infer(actual, args));
            }
            _ => {}
        }
    }

    pub fn print(&self, program: &Program, generics: &[String]) -> String {
        let parts: Vec<_> = self.parts().iter().map(|part| part.print(program, generics)).collect();
        let parts = parts.join(", ");
        match self {
            Ty::Int => "Int".to_owned(),
            Ty::Bool => "Bool".to_owned(),
            Ty::Text => "String".to_owned(),
            Ty::Decimal(scale, None) => format!("Decimal<{scale}>"),
            Ty::Decimal(scale, Some(mode)) => format!("Decimal<{scale}, {}>", rounding_name(*mode)),
            Ty::Array(_, None) => format!("[{parts}]"),
            Ty::Array(_, Some(length)) => format!("[{parts}; {length}]"),
            Ty::Data(data, args) if args.is_empty() => program.name(program[*data].name).to_owned(),
            Ty::Data(data, _) => format!("{}<{parts}>", program.name(program[*data].name)),
            Ty::Param(position) => generics.get(*position).map_or("_", String::as_str).to_owned(),
        }
    }
}

/// The same amount as a count at another scale, unless a digit is lost or it does not fit.
pub fn rescale(count: i64, from: u8, to: u8) -> Option<i64> {
    let factor = 10_i64.checked_pow(from.abs_diff(to).into())?;
    if to >= from { count.checked_mul(factor) } else { (count % factor == 0).then_some(count / factor) }
}
