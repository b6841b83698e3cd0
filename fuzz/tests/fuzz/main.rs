//! The seeded part of fuzzing: the same cases on every run.

#![cfg(test)]
#![allow(clippy::disallowed_methods)]

mod cached;
mod damaged;
mod formatting;
mod monotone;
mod printing;
mod reviewed;
mod slice;
mod whole;

use std::fs;
use std::path::Path;

use flang_fuzz::{draw, program::programs};
use proptest::strategy::ValueTree;

const SEED: u64 = 1;

fn generated(count: u64) -> impl Iterator<Item = String> {
    (0..count).map(|number| draw(&programs(), SEED, number).current())
}

/// The examples and the prover's test programs.
fn written() -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut pending = vec![root.join("examples"), root.join("tests/programs")];
    let mut sources = Vec::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() && !path.ends_with("node_modules") {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|it| it == "flang") {
            sources.push(fs::read_to_string(path).unwrap());
        }
    }
    assert!(sources.len() >= 10, "the example programs have moved");
    sources.sort();
    sources
}
