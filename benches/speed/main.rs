//! `cargo bench --bench speed` prints each figure beside its baseline from the same run.

#![allow(clippy::disallowed_methods)]

mod facts;
mod measure;

fn main() -> std::io::Result<()> {
    let scratch = tempfile::tempdir()?;
    measure::print_header();
    facts::run(scratch.path())
}
