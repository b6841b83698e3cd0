//! Proofs as data: what the search found, in a form that can be followed again with no search.
//!
//! `write` sets a proof down. `read` and `follow` take one from anyone and apply the kernel's rules as it
//! says, so a forged one can only fail. The serialised names here are those of the record format.

mod follow;
mod notation;
mod order;
mod read;
mod write;

use flang_lang::ir::{DataId, FunctionId};
pub use order::Dependencies;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use flang_kernel::Assertion;
use flang_kernel::encode::{Inlining, Property};
use flang_kernel::rules::{Measure, Order, UnfoldingTrace};

#[derive(Clone, Debug)]
pub struct Derivation {
    pub assertion: Assertion,
    /// Assumed only of the calls that the body makes, so these may in turn rest on the aim.
    pub hypotheses: Vec<Property>,
    /// Assumed outright.
    pub lemmas: Vec<Property>,
    /// What the numbers of functions and types in `method` stand for.
    pub functions: Vec<FunctionId>,
    pub data: Vec<DataId>,
    pub method: Method,
}

/// Each is an operator and the positions of its operands, which come before it.
pub type Terms = Vec<Value>;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Method {
    Unfolding {
        #[serde(rename = "route")]
        trace: UnfoldingTrace<usize>,
        terms: Terms,
    },
    /// Each may cite those before it, and the last is the aim. For a cycle of calls, the last ones say that
    /// its members return.
    Induction(Vec<Lemma>),
    /// For each comparison of a quantity across a call, in a fixed order: its proof, if it holds.
    Descent(Vec<Option<UnfoldingTrace<usize>>>),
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
    #[serde(rename = "says")]
    pub message: String,
    pub params: Vec<Value>,
    pub premises: Vec<usize>,
    pub conclusion: usize,
    pub order: Order<usize>,
    pub cases: Vec<Case>,
    pub facts: Vec<Fact>,
    pub terms: Terms,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub conditions: Vec<usize>,
    pub facts: Vec<Fact>,
}

/// The kernel's facts, with each call as one term.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
pub enum Fact {
    Equation(usize),
    Membership { call: usize, item: Option<usize> },
    Instance { lemma: usize, args: Vec<usize> },
    Hypothesis(Vec<usize>),
    NothingElse(Inlining),
    Opaque(usize),
}

fn map_terms<T: Copy, U>(order: &Order<T>, mut change: impl FnMut(T) -> Option<U>) -> Option<Order<U>> {
    let measure = |measure: &Measure<T>| match *measure {
        Measure::Part(position) => Some(Measure::Part(position)),
        Measure::Falling(term) => change(term).map(Measure::Falling),
        Measure::Rising(term) => change(term).map(Measure::Rising),
    };
    match order {
        Order::Descending(all) => all.iter().map(measure).collect::<Option<_>>().map(Order::Descending),
        Order::FromEnd(position) => Some(Order::FromEnd(*position)),
    }
}
