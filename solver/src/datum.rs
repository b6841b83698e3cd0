//! Values of a model.

use dashu_int::IBig;
use dashu_ratio::RBig;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Datum {
    Bool(bool),
    /// An integer, a rational or the unsigned value of a bit vector: see [`Datum::rational`].
    Numeral(String),
    /// The bits of a binary64.
    Float(u64),
    Sequence(Vec<Datum>),
    Constructor(usize, Vec<Datum>),
    /// One of the distinct elements of an uninterpreted sort.
    Element(u32),
    /// An SMT-LIB operator or constant, by its name, in a formula.
    Application(String, Vec<Datum>),
    /// The model leaves it free, or gives it in a form that we do not read.
    Missing,
}

impl Datum {
    pub fn rational(&self) -> Option<RBig> {
        let Datum::Numeral(text) = self else { return None };
        text.parse().ok()
    }

    pub fn integer(&self) -> Option<IBig> {
        self.rational().map(|value| value.floor())
    }
}
