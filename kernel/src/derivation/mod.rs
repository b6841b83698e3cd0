//! Proofs as data: what the search found, in a form that the trusted rules can follow with no search.
//!
//! `write` sets a proof down and is not trusted. `read` and `check` are: they take it from anyone, and
//! accept it only if the solver refutes every query that the rules derive from it and from the program.
//! The serialised names here are those of the record format.

mod check;
mod notation;
mod order;
mod read;
mod write;

use flang_lang::ir::{DataId, FunctionId, Program};
pub use order::Dependencies;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::encode::{Inlining, Property};

#[derive(Clone, Debug)]
pub struct Derivation {
    pub aim: Aim,
    /// Assumed only of the calls that the body makes, so these may in turn rest on the aim.
    pub hypotheses: Vec<Property>,
    /// Assumed outright.
    pub lemmas: Vec<Property>,
    /// What the numbers of functions and types in `method` stand for.
    pub functions: Vec<FunctionId>,
    pub data: Vec<DataId>,
    pub method: Method,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aim {
    Property(Property),
    /// The cycle of calls whose first member this is ends.
    Termination(FunctionId),
}

impl Aim {
    /// Whether it is a claim of the library, of which no derivation is made.
    pub fn is_of_library(self, program: &Program) -> bool {
        matches!(self, Aim::Property(Property::Claim(claim)) if program.is_from_library(claim.declaration()))
    }
}

/// Each is an operator and the positions of its operands, which come before it.
pub type Terms = Vec<Value>;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Method {
    Unfolding {
        trace: UnfoldingTrace<usize>,
        terms: Terms,
    },
    /// Each may cite those before it, and the last is the aim.
    Induction(Vec<Lemma>),
    /// For each comparison of a quantity across a call, in a fixed order: its proof, if it holds.
    Descent(Vec<Option<UnfoldingTrace<usize>>>),
}

/// The way from a goal to one formula.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UnfoldingTrace<T> {
    pub inlining: Inlining,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    pub folds: Vec<Invariants<T>>,
    pub unfoldings: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Invariants<T> {
    pub fold: T,
    /// Parameter 0 is the accumulator, and parameter 1 the number of rounds done.
    pub invariants: Vec<T>,
    /// That each holds at the start; that a round keeps each; perhaps that a round returns.
    pub traces: Vec<UnfoldingTrace<T>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Lemma {
    /// One of the derivation's lemmas, at these types.
    Given {
        lemma: usize,
        types: Vec<Value>,
    },
    Argued(Box<Argued>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Argued {
    /// For the reader only.
    pub says: String,
    pub params: Vec<Value>,
    pub premises: Vec<usize>,
    pub conclusion: usize,
    pub order: Order,
    pub cases: Vec<Case>,
    pub facts: Vec<Fact>,
    pub terms: Terms,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    Descending(Vec<Measure>),
    FromEnd(usize),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    Part(usize),
    Falling(usize),
    Rising(usize),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub conditions: Vec<usize>,
    pub facts: Vec<Fact>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Fact {
    /// Of this call.
    Equation(usize),
    Membership {
        call: usize,
        item: Option<usize>,
    },
    Instance {
        lemma: usize,
        args: Vec<usize>,
    },
    Hypothesis(Vec<usize>),
}

impl<T: Copy> UnfoldingTrace<T> {
    pub fn try_map<U>(&self, change: &mut dyn FnMut(T) -> Option<U>) -> Option<UnfoldingTrace<U>> {
        let mut folds = Vec::new();
        for Invariants { fold, invariants, traces } in &self.folds {
            folds.push(Invariants {
                fold: change(*fold)?,
                invariants: invariants.iter().map(|it| change(*it)).collect::<Option<_>>()?,
                traces: traces.iter().map(|trace| trace.try_map(change)).collect::<Option<_>>()?,
            });
        }
        Some(UnfoldingTrace { inlining: self.inlining, folds, unfoldings: self.unfoldings })
    }
}
