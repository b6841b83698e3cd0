//! Types, with aliases expanded.

use std::sync::Arc;

use super::DataId;

/// 2^53 − 1: the end of the ranges of `нат` and `целое`.
pub const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// The parts of a type that is written or inferred, with aliases expanded.
pub const MAX_TYPE_SIZE: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Type {
    /// A binary64, whatever the kind.
    Number(NumberKind),
    /// `точное целое`: unbounded and never negative.
    ExactNatural,
    /// `большое целое`: unbounded and signed.
    BigInteger,
    /// `точное целое со знаком`: the same values, but a quotient is rounded down.
    SignedExact,
    /// `точное дробное`: a rational that is never negative.
    Fraction,
    /// `десятичное N`: a signed 64-bit count of 10^-N, for N up to 18.
    Decimal(u8),
    /// `большое десятичное N`: an unbounded count of 10^-N.
    BigDecimal(u8),
    Word(WordType),
    Text,
    Bool,
    Nothing,
    List(Arc<Type>),
    /// A record or a sum, with its type arguments.
    Data(DataId, Arc<[Type]>),
    Function(Arc<[Type]>, Arc<Type>),
    /// A type parameter of the enclosing declaration, by position.
    Param(u32),
}

impl Type {
    pub const NUMBER: Type = Type::Number(NumberKind::Any);

    pub fn list_of(item: Type) -> Type {
        Type::List(Arc::new(item))
    }

    /// The scale of a decimal of either size.
    pub fn places(&self) -> Option<u8> {
        if let Type::Decimal(scale) | Type::BigDecimal(scale) = self { Some(*scale) } else { None }
    }

    /// The item, the type arguments, or the parameters and then the result.
    pub fn parts(&self) -> impl Iterator<Item = &Type> {
        let (several, last): (&[Type], _) = match self {
            Type::List(item) => (&[], Some(&**item)),
            Type::Data(_, arguments) => (arguments, None),
            Type::Function(params, result) => (params, Some(&**result)),
            _ => (&[], None),
        };
        several.iter().chain(last)
    }

    /// Replaces each type parameter with its argument.
    pub fn instantiate(&self, arguments: &[Type]) -> Type {
        self.map_leaves(&|leaf| match leaf {
            Type::Param(position) => arguments.get(*position as usize).unwrap_or(leaf).clone(),
            _ => leaf.clone(),
        })
    }

    /// The base type: every kind of number becomes `число`.
    pub fn erase(&self) -> Type {
        self.map_leaves(&|leaf| match leaf {
            Type::Number(_) => Type::NUMBER,
            _ => leaf.clone(),
        })
    }

    /// Looks at no more than `limit` parts. A type that holds itself at larger arguments can double
    /// with each [instantiation](Self::instantiate), so ask this before any walk over the whole of one.
    pub fn is_larger_than(&self, limit: usize) -> bool {
        let mut pending = vec![self];
        for _ in 0..limit {
            let Some(next) = pending.pop() else { break };
            pending.extend(next.parts());
        }
        !pending.is_empty()
    }

    /// Whether it has outgrown any type that a program can write.
    pub fn is_overgrown(&self) -> bool {
        self.is_larger_than(MAX_TYPE_SIZE)
    }

    fn map_leaves(&self, map: &impl Fn(&Type) -> Type) -> Type {
        let each = |types: &[Type]| types.iter().map(|ty| ty.map_leaves(map)).collect();
        match self {
            Type::List(item) => Type::list_of(item.map_leaves(map)),
            Type::Data(data, arguments) => Type::Data(*data, each(arguments)),
            Type::Function(params, result) => Type::Function(each(params), Arc::new(result.map_leaves(map))),
            leaf => map(leaf),
        }
    }
}

/// Which binary64 values a numeric type admits. All admit −0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum NumberKind {
    Any,
    Weight,
    Integer,
    Nat,
    Hundredths,
    Thousandths,
}

impl NumberKind {
    /// The least and the greatest value, for the kinds that exclude NaN.
    pub fn bounds(self) -> Option<(f64, f64)> {
        match self {
            Self::Any => None,
            Self::Weight => Some((0.0, f64::INFINITY)),
            Self::Integer => Some((-MAX_SAFE_INTEGER, MAX_SAFE_INTEGER)),
            Self::Nat | Self::Hundredths | Self::Thousandths => Some((0.0, MAX_SAFE_INTEGER)),
        }
    }

    pub fn is_integral(self) -> bool {
        !matches!(self, Self::Any | Self::Weight)
    }

    pub fn admits(self, number: f64) -> bool {
        self.bounds().is_none_or(|(low, high)| {
            low <= number && number <= high && (!self.is_integral() || number.fract() == 0.0)
        })
    }
}

/// A two's complement machine word of 8, 16, 32 or 64 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct WordType {
    pub signed: bool,
    pub bits: u8,
}

impl WordType {
    pub fn least(self) -> i128 {
        if self.signed { -(1 << (self.bits - 1)) } else { 0 }
    }

    pub fn greatest(self) -> i128 {
        (1 << (self.bits - u8::from(self.signed))) - 1
    }

    pub fn admits(self, value: i128) -> bool {
        (self.least()..=self.greatest()).contains(&value)
    }

    /// The value of this type with the same low bits.
    pub fn wrap(self, value: i128) -> i128 {
        (value.wrapping_sub(self.least()) & ((1 << self.bits) - 1)) + self.least()
    }
}

impl std::fmt::Display for WordType {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", if self.signed { 'i' } else { 'u' }, self.bits)
    }
}
