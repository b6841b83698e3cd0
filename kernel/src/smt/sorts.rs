//! Sorts as SMT sorts. Each instance of a generic type is a datatype of its own.

use flang_lang::ir::Program;
use flang_solver::{self as smt, Terms};
use rustc_hash::FxHashMap;

use super::texts::TextEncoding;
use crate::axioms::numbers::NumberEncoder;
use crate::encode::{Encoded, ensure_inhabited};
use crate::logic::Sort;

pub struct Sorts<'a> {
    program: &'a Program,
    smt: &'a Terms,
    pub words_are_integers: bool,
    pub texts: TextEncoding,
    declared: FxHashMap<Sort, smt::Sort>,
}

impl<'a> Sorts<'a> {
    pub fn new(program: &'a Program, smt: &'a Terms, texts: TextEncoding) -> Self {
        Self { program, smt, words_are_integers: false, texts, declared: FxHashMap::default() }
    }

    pub fn lower(&mut self, sort: &Sort, numbers: &mut impl NumberEncoder) -> Encoded<smt::Sort> {
        if let Some(known) = self.declared.get(sort) {
            return Ok(*known);
        }
        match sort {
            Sort::Bool => return Ok(smt::Sort::Bool),
            Sort::Number => return Ok(numbers.stored_sort()),
            Sort::Integer => return Ok(smt::Sort::Int),
            Sort::Rational => return Ok(smt::Sort::Real),
            Sort::Word(_) if self.words_are_integers => return Ok(smt::Sort::Int),
            Sort::Word(word) => return Ok(smt::Sort::Bits(word.bits.into())),
            Sort::Text if self.texts == TextEncoding::Sequences => return Ok(smt::Sort::Sequence),
            _ => ensure_inhabited(self.program, sort)?,
        }
        let declared = self.smt.declare_sort();
        self.declared.insert(sort.clone(), declared);
        let mut constructors = if *sort == Sort::Nothing { vec![Vec::new()] } else { Vec::new() };
        for ctor in sort.constructors(self.program) {
            let fields = sort.fields(self.program, ctor);
            constructors.push(fields.iter().map(|field| self.lower(field, numbers)).collect::<Encoded<_>>()?);
        }
        self.smt.define_datatype(declared, constructors);
        Ok(declared)
    }
}
