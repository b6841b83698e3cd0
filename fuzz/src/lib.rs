//! Generated programs and damaged input for testing flang-verify.

pub mod damage;
pub mod edit;
pub mod imperative;
pub mod program;
pub mod review;
pub mod trial;
pub mod whole;

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// Case `index` of the run with `seed`, ready to be shrunk. It depends on nothing else.
pub fn draw<S: Strategy>(strategy: &S, seed: u64, index: u64) -> S::Tree {
    let key = [seed, index, 0, 0].map(u64::to_le_bytes).concat();
    let random = TestRng::from_seed(RngAlgorithm::ChaCha, &key);
    let mut runner = TestRunner::new_with_rng(Config::default(), random);
    strategy.new_tree(&mut runner).expect("the strategies here reject no value")
}
