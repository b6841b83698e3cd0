//! Types during inference: ir types with ranges on their numbers, and with unknowns.

use std::rc::Rc;

use flang_lang::diagnostic::{Lang, Localize};
use flang_lang::ir::{DataId, NumberKind, Program, Type, WordType};

use super::range::Range;
use crate::flang::syntax::tree::{Name, Scalar};

/// No type has more parts. A few lines can double a type again and again, so every walk over a type
/// is bounded by this, which also bounds its depth.
pub use flang_lang::ir::MAX_TYPE_SIZE;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Var(pub u32);

#[derive(Clone, Debug, PartialEq)]
pub enum Ty {
    Number(Range),
    /// Made of numeric literals alone: a number in this range, unless its context binds the variable
    /// to an exact, decimal or word type.
    Numeral(Var, Range),
    ExactNatural,
    BigInteger,
    SignedExact,
    Fraction,
    Decimal(u8),
    BigDecimal(u8),
    Word(WordType),
    Text,
    Bool,
    Nothing,
    List(Rc<Ty>),
    Data(DataId, Rc<[Ty]>),
    Function(Rc<[Ty]>, Rc<Ty>),
    Param(u32),
    /// Its base type is inferred, and it holds every value of that.
    Var(Var),
    /// The same, but it holds no value and so fits every range, as the item of `[]` does. It never stands
    /// where values go in.
    Never(Var),
    /// Already reported.
    Error,
}

impl From<Scalar> for Ty {
    fn from(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Number(kind) => Self::Number(Range::of_kind(kind)),
            Scalar::ExactNatural => Self::ExactNatural,
            Scalar::BigInteger => Self::BigInteger,
            Scalar::Fraction => Self::Fraction,
            Scalar::SignedExact => Self::SignedExact,
            Scalar::BigDecimal(scale) => Self::BigDecimal(scale),
            Scalar::Decimal(scale) => Self::Decimal(scale),
            Scalar::Word(word) => Self::Word(word),
            Scalar::Text => Self::Text,
            Scalar::Bool => Self::Bool,
            Scalar::Nothing => Self::Nothing,
        }
    }
}

impl Ty {
    pub const NUMBER: Self = Self::Number(Range::Any);

    pub fn list_of(item: Self) -> Self {
        Self::List(Rc::new(item))
    }

    pub fn range(&self) -> Option<Range> {
        match self {
            Self::Number(range) | Self::Numeral(_, range) => Some(*range),
            _ => None,
        }
    }

    pub fn map_range(&self, map: impl FnOnce(Range) -> Range) -> Self {
        match self {
            Self::Number(range) => Self::Number(map(*range)),
            Self::Numeral(var, range) => Self::Numeral(*var, map(*range)),
            other => other.clone(),
        }
    }

    pub fn is_numeric(&self) -> bool {
        let is_exact = self.has_digit_lists()
            || self.places().is_some()
            || matches!(self, Self::BigInteger | Self::SignedExact);
        is_exact || matches!(self, Self::Number(_) | Self::Numeral(..) | Self::Word(_))
    }

    /// The scale of a decimal of either size.
    pub fn places(&self) -> Option<u8> {
        if let Self::Decimal(scale) | Self::BigDecimal(scale) = self { Some(*scale) } else { None }
    }

    /// Whether it is the big decimal that holds every value of `other`.
    pub fn widens(&self, other: &Self) -> bool {
        matches!((self, other), (Self::BigDecimal(scale), Self::Decimal(own)) if own == scale)
    }

    /// Whether its values can be written as lists of digits.
    pub fn has_digit_lists(&self) -> bool {
        matches!(self, Self::ExactNatural | Self::Fraction)
    }

    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let (several, last): (&[Self], _) = match self {
            Self::List(item) => (&[], Some(&**item)),
            Self::Data(_, args) => (args, None),
            Self::Function(params, result) => (params, Some(&**result)),
            _ => (&[], None),
        };
        several.iter().chain(last)
    }

    /// Whether `test` holds of this type or of any part of it, without following variables.
    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().any(|part| part.contains(test))
    }

    pub fn is_too_large(&self) -> bool {
        fn exceeds(ty: &Ty, size: &mut usize) -> bool {
            *size += 1;
            *size > MAX_TYPE_SIZE || ty.parts().any(|part| exceeds(part, size))
        }
        exceeds(self, &mut 0)
    }

    pub fn map_parts(&self, mut map: impl FnMut(&Self) -> Self) -> Self {
        match self {
            Self::List(item) => Self::list_of(map(item)),
            Self::Data(data, args) if !args.is_empty() => Self::Data(*data, args.iter().map(map).collect()),
            Self::Function(params, result) => {
                Self::Function(params.iter().map(&mut map).collect(), Rc::new(map(result)))
            }
            leaf => leaf.clone(),
        }
    }

    /// Replaces each type parameter with its argument.
    pub fn instantiate(&self, args: &[Self]) -> Self {
        match self {
            _ if args.is_empty() => self.clone(),
            Self::Param(position) => args[*position as usize].clone(),
            _ => self.map_parts(|part| part.instantiate(args)),
        }
    }

    /// The ir type of a resolved type. No value has a type that is still unknown, so any will do.
    pub fn to_ir(&self) -> Type {
        let each = |types: &[Self]| types.iter().map(Self::to_ir).collect();
        match self {
            Self::Number(range) | Self::Numeral(_, range) => Type::Number(range.kind()),
            Self::ExactNatural => Type::ExactNatural,
            Self::BigInteger => Type::BigInteger,
            Self::Fraction => Type::Fraction,
            Self::SignedExact => Type::SignedExact,
            Self::BigDecimal(scale) => Type::BigDecimal(*scale),
            Self::Decimal(scale) => Type::Decimal(*scale),
            Self::Word(word) => Type::Word(*word),
            Self::Text => Type::Text,
            Self::Bool => Type::Bool,
            Self::Nothing | Self::Var(_) | Self::Never(_) | Self::Error => Type::Nothing,
            Self::List(item) => Type::list_of(item.to_ir()),
            Self::Data(data, args) => Type::Data(*data, each(args)),
            Self::Function(params, result) => Type::Function(each(params), result.to_ir().into()),
            Self::Param(position) => Type::Param(*position),
        }
    }

    /// A resolved type as an author would write it, with `…` for what is unknown.
    pub fn print(&self, lang: Lang, program: &Program, type_params: &[Name]) -> String {
        let inner = |ty: &Self| match ty.parts().next() {
            Some(_) => format!("({})", ty.print(lang, program, type_params)),
            None => ty.print(lang, program, type_params),
        };
        let several =
            |types: &[Self]| types.iter().map(inner).collect::<Vec<_>>().join(lang.pick(" и ", " and "));
        let scalar = match self {
            // An integer literal is plainly a number, and so is a sum that has outgrown `нат`.
            Self::Numeral(..) => Scalar::Number(NumberKind::Any),
            Self::Number(range @ Range::Whole(_)) if !range.is_safe_integer() => {
                Scalar::Number(NumberKind::Any)
            }
            Self::Number(range) => Scalar::Number(range.kind()),
            Self::ExactNatural => Scalar::ExactNatural,
            Self::BigInteger => Scalar::BigInteger,
            Self::Fraction => Scalar::Fraction,
            Self::SignedExact => Scalar::SignedExact,
            Self::BigDecimal(scale) => Scalar::BigDecimal(*scale),
            Self::Decimal(scale) => Scalar::Decimal(*scale),
            Self::Word(word) => Scalar::Word(*word),
            Self::Text => Scalar::Text,
            Self::Bool => Scalar::Bool,
            Self::Nothing => Scalar::Nothing,
            Self::List(item) => return format!("{} {}", lang.pick("список", "list"), inner(item)),
            Self::Data(data, _) if program[*data].is_wildcard => return lang.pick("любое", "any").to_owned(),
            Self::Data(data, args) => {
                let name = program.name_in(program[*data].name, lang);
                return match &**args {
                    [] => format!("«{name}»"),
                    _ => format!("«{name}» {} {}", lang.pick("от", "of"), several(args)),
                };
            }
            Self::Function(params, result) => {
                let (function, from, to) = lang.pick(("функция", "из", "в"), ("function", "from", "to"));
                return match &**params {
                    [] => format!("{function} {to} {}", inner(result)),
                    _ => format!("{function} {from} {} {to} {}", several(params), inner(result)),
                };
            }
            Self::Param(position) if (*position as usize) < type_params.len() => {
                return format!("«{}»", type_params[*position as usize].text);
            }
            Self::Param(_) | Self::Var(_) | Self::Never(_) | Self::Error => return "…".to_owned(),
        };
        scalar.localize(lang)
    }
}
