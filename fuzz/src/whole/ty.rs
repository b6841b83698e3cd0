//! The types of generated modules.

use std::fmt;

use crate::program::tape::Tape;

/// Each holds the one before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Range {
    Nat,
    Integer,
    Number,
}

#[derive(Clone, PartialEq)]
pub enum Ty {
    Number(Range),
    Bool,
    Holder(Holder, Box<Ty>),
    Function(Range, Range),
    /// The record with optional fields.
    Form,
    /// The class, and its interface.
    Meter,
    Device,
}

/// A list, a generic record or a generic sum.
#[derive(Clone, Copy, PartialEq)]
pub enum Holder {
    List,
    Crate,
    Maybe,
}

pub const NAT: Ty = Ty::Number(Range::Nat);
pub const INTEGER: Ty = Ty::Number(Range::Integer);

impl Ty {
    pub fn random(tape: &mut Tape, depth: usize) -> Ty {
        let range = |tape: &mut Tape| tape.pick(&[Range::Nat, Range::Nat, Range::Integer]);
        match tape.below(if depth == 0 { 11 } else { 18 }) {
            0..4 => NAT,
            4 => INTEGER,
            5 => tape.pick(&[Ty::Bool, Ty::Number(Range::Number)]),
            6 | 7 => Ty::Function(range(tape), range(tape)),
            8 => Ty::Form,
            9 => Ty::Meter,
            10 => tape.pick(&[Ty::Meter, Ty::Device]),
            _ => {
                Ty::random(tape, depth - 1).held_by(tape.pick(&[Holder::List, Holder::Crate, Holder::Maybe]))
            }
        }
    }

    pub fn held_by(&self, holder: Holder) -> Ty {
        Ty::Holder(holder, Box::new(self.clone()))
    }

    pub fn fits(&self, wanted: &Ty) -> bool {
        match (self, wanted) {
            (Ty::Number(own), Ty::Number(wanted)) => own <= wanted,
            (Ty::Holder(own, held), Ty::Holder(other, wanted)) => own == other && held.fits(wanted),
            (Ty::Function(takes, gives), Ty::Function(offered, wanted)) => {
                offered <= takes && gives <= wanted
            }
            _ => self == wanted,
        }
    }

    /// Whether it may be what [`Ty::wider`] gives.
    pub fn has_room(&self) -> bool {
        match self {
            Ty::Holder(_, held) => held.has_room(),
            _ => matches!(self, Ty::Number(Range::Integer) | Ty::Function(..)),
        }
    }

    /// The next type up, which has the same base type.
    pub fn wider(&self) -> Option<Ty> {
        match self {
            Ty::Number(Range::Nat) => Some(INTEGER),
            Ty::Holder(holder, held) => Some(held.wider()?.held_by(*holder)),
            Ty::Function(Range::Integer, gives) => Some(Ty::Function(Range::Nat, *gives)),
            Ty::Function(takes, Range::Nat) => Some(Ty::Function(*takes, Range::Integer)),
            _ => None,
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Ty::Number(Range::Nat) => write!(out, "nat"),
            Ty::Number(Range::Integer) => write!(out, "integer"),
            Ty::Number(Range::Number) => write!(out, "number"),
            Ty::Bool => write!(out, "boolean"),
            Ty::Holder(Holder::List, held) => write!(out, "(list {held})"),
            Ty::Holder(Holder::Crate, held) => write!(out, "(«Crate» of {held})"),
            Ty::Holder(Holder::Maybe, held) => write!(out, "(«Maybe» of {held})"),
            Ty::Function(takes, gives) => write!(out, "({} -> {})", Ty::Number(*takes), Ty::Number(*gives)),
            Ty::Form => write!(out, "«Form»"),
            Ty::Meter => write!(out, "«Meter»"),
            Ty::Device => write!(out, "«Device»"),
        }
    }
}
