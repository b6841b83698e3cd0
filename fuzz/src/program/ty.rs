//! The types that generated programs use.

use std::fmt;

use super::tape::Tape;

#[derive(Clone, Debug, PartialEq)]
pub enum Ty {
    Nat,
    Integer,
    Weight,
    Number,
    Big,
    Signed,
    Exact,
    Fraction,
    Decimal(usize),
    BigDecimal(usize),
    Word {
        signed: bool,
        bits: u32,
    },
    Text,
    Bool,
    List(Box<Ty>),
    /// The record `«Item»`.
    Item,
    Maybe(Box<Ty>),
    /// From a number to a number.
    Step,
}

impl Ty {
    pub fn list(&self) -> Ty {
        Ty::List(Box::new(self.clone()))
    }

    pub fn maybe(&self) -> Ty {
        Ty::Maybe(Box::new(self.clone()))
    }

    pub fn is_double(&self) -> bool {
        matches!(self, Ty::Nat | Ty::Integer | Ty::Weight | Ty::Number)
    }

    pub fn is_numeric(&self) -> bool {
        self.is_double()
            || matches!(self, Ty::Big | Ty::Signed | Ty::Exact | Ty::Fraction | Ty::Word { .. })
            || self.is_decimal()
    }

    pub fn is_decimal(&self) -> bool {
        matches!(self, Ty::Decimal(_) | Ty::BigDecimal(_))
    }

    /// Without the ranges, so that any computed value fits.
    pub fn widened(&self) -> Ty {
        match self {
            Ty::List(item) => item.widened().list(),
            Ty::Maybe(value) => value.widened().maybe(),
            _ if self.is_double() => Ty::Number,
            _ => self.clone(),
        }
    }

    pub fn fits(&self, wanted: &Ty) -> bool {
        self == wanted
            || self.widened() == *wanted
            || matches!((self, wanted), (Ty::Nat, Ty::Integer | Ty::Weight))
    }

    pub fn any_word(tape: &mut Tape) -> Ty {
        Ty::Word { signed: tape.chance(50), bits: tape.pick(&[8, 8, 8, 16, 32, 64]) }
    }

    pub fn any_decimal(tape: &mut Tape) -> Ty {
        let scale = tape.pick(&[2, 2, 0, 1, 4]);
        if tape.chance(40) { Ty::BigDecimal(scale) } else { Ty::Decimal(scale) }
    }

    /// One that has all of arithmetic, which decimals do not.
    pub fn any_numeric(tape: &mut Tape) -> Ty {
        use Ty::*;
        if tape.chance(18) {
            return Ty::any_word(tape);
        }
        tape.pick(&[
            Nat, Nat, Integer, Integer, Integer, Weight, Number, Number, Big, Big, Signed, Exact, Fraction,
        ])
    }

    pub fn any_scalar(tape: &mut Tape) -> Ty {
        match tape.below(12) {
            0..=8 => Ty::any_numeric(tape),
            9 | 10 => Ty::Text,
            _ => Ty::Bool,
        }
    }

    /// Any type whose values can be compared.
    pub fn any(tape: &mut Tape) -> Ty {
        match tape.below(23) {
            0..=12 => Ty::any_scalar(tape),
            13 => Ty::Text,
            14..=16 => Ty::any_scalar(tape).list(),
            17 => Ty::Item,
            18 => Ty::any_scalar(tape).maybe(),
            20 | 21 => Ty::any_decimal(tape),
            22 => Ty::any_decimal(tape).list(),
            _ => tape.pick(&[Ty::Item, Ty::Integer.list(), Ty::Number.maybe()]).list(),
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Ty::Nat => "nat",
            Ty::Integer => "integer",
            Ty::Weight => "weight",
            Ty::Number => "number",
            Ty::Big => "big integer",
            Ty::Signed => "signed exact integer",
            Ty::Exact => "exact integer",
            Ty::Fraction => "exact fraction",
            Ty::Text => "string",
            Ty::Bool => "boolean",
            Ty::Item => "«Item»",
            Ty::Step => "(number -> number)",
            Ty::Word { signed, bits } => return write!(out, "{}{bits}", if *signed { 'i' } else { 'u' }),
            Ty::Decimal(scale) => return write!(out, "decimal {scale}"),
            Ty::BigDecimal(scale) => return write!(out, "big decimal {scale}"),
            Ty::List(item) => return write!(out, "(list of {item})"),
            Ty::Maybe(value) => return write!(out, "(«Maybe» of {value})"),
        })
    }
}
