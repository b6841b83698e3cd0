//! What the later stages may ask of the language that a program was written in.

use std::fmt;

use super::print::Printer;
use super::{Connective, Name, Prim, Rounding, Type, Value};
use crate::diagnostic::Lang;

/// It decides how things are shown, declared and passed in, and never what an expression means.
pub trait Dialect: fmt::Debug + Sync {
    /// As prose has it. No two languages share one.
    fn name(&self) -> &'static str;

    fn conventions(&self) -> Conventions {
        Conventions {
            infers_totality: false,
            has_examples: true,
            has_named_clauses: true,
            has_outline: false,
            has_plain_json_integers: false,
            is_imperative: false,
        }
    }

    /// `None` leaves the value to the printer, which writes it as flang does.
    fn print_value(&self, _: &mut Printer, _: &Value) -> Option<fmt::Result> {
        None
    }

    /// Likewise. `params` are the type parameters in scope.
    fn print_type(&self, _: &mut Printer, _: &Type, _params: &[Name]) -> Option<fmt::Result> {
        None
    }

    /// The source of `op` on `operands`, which are in parentheses where they need them. `None`, here and
    /// below, is for what the language cannot write.
    fn operation(&self, _op: Prim, _operands: &[String], _: Lang) -> Option<String> {
        None
    }

    /// The word between the operands.
    fn connective(&self, _: Connective, _: Lang) -> Option<String> {
        None
    }

    fn rounding(&self, _: Rounding, _: Lang) -> Option<&'static str> {
        None
    }
}

#[derive(Clone, Copy)]
pub struct Conventions {
    /// No function is marked total: each is total once it is shown to end, and need not be.
    pub infers_totality: bool,
    pub has_examples: bool,
    /// Otherwise the name of a clause is its text.
    pub has_named_clauses: bool,
    /// [`Program::outline`](super::Program::outline) lists every declaration, judged or not.
    pub has_outline: bool,
    /// A schema announces an integer argument as `integer` alone, however large.
    pub has_plain_json_integers: bool,
    /// Its lists and strings are the arrays and bytes of [`Imperative`](super::Imperative), and its own compiler
    /// leaves preconditions to the run.
    pub is_imperative: bool,
}

/// That of a program which no front end has read.
#[derive(Debug)]
struct Plain;

impl Dialect for Plain {
    fn name(&self) -> &'static str {
        "ir"
    }
}

impl Default for &dyn Dialect {
    fn default() -> Self {
        &Plain
    }
}
