//! The generator of values: every input that a test runs on is made here.
//!
//! Start with `domain`, which knows the ways to build a value of each type, with `scalars`, `functions`
//! and `helpers` for its leaves. Two sources draw on it. [`Inputs`] gives the `edges` of each type and
//! then `random` values of every magnitude. A `grammar` tabulates the domain, so that `enumerate` can
//! list inputs by size, `sample` can draw and change trees, and `progression` can draw chains. `small` draws
//! values of the logic's sorts. `mutate`, `edit` and `shrink` change a value wherever it came from, and `admit`
//! edits inputs until they meet the preconditions. Every source is seeded.

mod admit;
mod amounts;
mod domain;
mod edges;
mod edit;
mod enumerate;
mod functions;
mod grammar;
mod helpers;
mod inhabited;
mod mutate;
mod progression;
mod random;
mod sample;
mod scalars;
mod shrink;
mod small;

use proptest::strategy::{BoxedStrategy, Strategy};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

pub use admit::Admitter;
pub(crate) use amounts::{amount, shifted, unit};
pub use domain::is_recursive;
pub(crate) use domain::{Builder, cons, types_within};
pub(crate) use edit::{Editor, replaced};
pub(crate) use enumerate::enumerate;
pub(crate) use functions::function_inputs;
pub use grammar::Grammar;
pub(crate) use grammar::{Maker, NonterminalId};
pub use helpers::{helpers_in, with_helpers};
pub(crate) use inhabited::inhabited;
pub use mutate::Mutator;
pub(crate) use progression::Progressions;
pub(crate) use sample::Sample;
pub use sample::Sampler;
pub(crate) use scalars::MOST_LITERALS;
pub use shrink::shrink;
pub(crate) use small::{Distribution, Shape, SmallSampler};

use flang_lang::ir::{DeclarationId, Program, Type, Value};
use flang_lang::termination::Termination;

use domain::{Domain, Part, Size};

/// The size of the edge values, unless a type has none so small.
const EDGE_SIZE: Size = 3;
const LARGEST_SIZE: Size = 8;
const EDGE_INPUTS: usize = 400;
/// How many random inputs are drawn before the size changes.
const INPUTS_PER_SIZE: usize = 16;

/// Values for the parameters or binders of a declaration; they fit the types, though not always the
/// preconditions. The smallest come first, then combinations of edge values, and then random ones
/// without end. There are none if no value can be made for some type.
pub struct Inputs {
    edges: std::vec::IntoIter<Vec<Value>>,
    /// By rising size.
    strategies: Vec<BoxedStrategy<Vec<Value>>>,
    runner: TestRunner,
    drawn: usize,
}

impl Inputs {
    /// Passes over all but about `count` of the edge combinations, evenly, so that a short run also
    /// gets to random inputs.
    pub fn with_edges(mut self, count: usize, offset: u64) -> Inputs {
        let stride = self.edges.len().div_ceil(count.max(1)).max(1);
        self.edges = Vec::from_iter(self.edges.skip(offset as usize % stride).step_by(stride)).into_iter();
        self
    }

    pub fn new(program: &Program, termination: &Termination, declaration: DeclarationId, seed: u64) -> Self {
        Self::of_types(program, termination, declaration, &param_types(program, declaration), seed)
    }

    /// Rows of these `types`, with the literals that `declaration` reaches.
    pub fn of_types(
        program: &Program,
        termination: &Termination,
        declaration: DeclarationId,
        types: &[Type],
        seed: u64,
    ) -> Inputs {
        let mut domain = Domain::new(program, termination, declaration);
        let parts = |size| types.iter().map(|ty| Part::required(ty.clone(), size)).collect::<Vec<_>>();
        let edges = (EDGE_SIZE..=LARGEST_SIZE)
            .map(|size| domain.edge_rows(&parts(size), EDGE_INPUTS))
            .find(|rows| !rows.is_empty());
        let strategies = (1..=LARGEST_SIZE).filter_map(|size| domain.random_row(&parts(size))).collect();

        Inputs { edges: edges.unwrap_or_default().into_iter(), strategies, runner: runner(seed), drawn: 0 }
    }
}

pub(crate) fn param_types(program: &Program, declaration: DeclarationId) -> Vec<Type> {
    program.scope(declaration).params().iter().map(|param| param.ty.clone()).collect()
}

fn runner(seed: u64) -> TestRunner {
    let seed = [seed.to_le_bytes(), seed.wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(1).to_le_bytes()];
    let config = Config { failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::from_seed(RngAlgorithm::XorShift, seed.as_flattened()))
}

impl Iterator for Inputs {
    type Item = Vec<Value>;

    fn next(&mut self) -> Option<Vec<Value>> {
        self.edges.next().or_else(|| {
            let size = (self.drawn / INPUTS_PER_SIZE).checked_rem(self.strategies.len())?;
            self.drawn += 1;
            // No strategy here filters, so none can fail.
            Some(self.strategies[size].new_tree(&mut self.runner).ok()?.current())
        })
    }
}

#[cfg(test)]
mod tests;
