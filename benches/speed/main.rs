//! `cargo bench --bench speed [-- GROUP…]` prints each figure beside its baseline from the same run, and
//! its target. `FLANG_BIN` names another binary to time. The method is in `docs/performance.md`.

#![allow(clippy::disallowed_methods)]

mod evaluator;
mod facts;
mod front_end;
mod measure;
mod memory;
mod module;
mod projects;
mod proving;
mod table;
mod tables;

use std::io;
use std::path::Path;
use std::process::ExitCode;

use table::Table;

/// It gets an empty directory of its own.
type Group = fn(&Path, &mut Table) -> io::Result<()>;

const GROUPS: [(&str, Group); 10] = [
    ("library", proving::library),
    ("rule", proving::rule),
    ("module", proving::module),
    ("scale", proving::scale),
    ("depot", projects::depot),
    ("files", projects::files),
    ("tables", tables::run),
    ("front-end", front_end::run),
    ("evaluator", evaluator::run),
    ("facts", facts::run),
];

fn main() -> ExitCode {
    // Cargo adds `--bench`.
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let names = GROUPS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("there is no group {unknown:?}; the groups are {}", names.join(", "));
        return ExitCode::from(2);
    }
    let mut table = Table::start();
    let mut failed = false;
    for (name, group) in GROUPS {
        if (wanted.is_empty() || wanted.iter().any(|it| it == name))
            && let Err(error) = tempfile::tempdir().and_then(|scratch| group(scratch.path(), &mut table))
        {
            eprintln!("the group {name} could not be measured: {error}");
            failed = true;
        }
    }
    if failed || table.has_missed_a_target() { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
