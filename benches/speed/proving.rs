//! `flang check --proof`: the library, a small rule, and generated modules with and without a cache.

use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{fs, io};

use crate::measure::{ROOT, flang, median, middle, require_equal, run, time, trivial_z3};
use crate::memory;
use crate::module::{self, CLAIMS_IN_A_DEPARTMENT, EDITED, FUNCTIONS_IN_A_DEPARTMENT};
use crate::table::{Baseline, Table, grouped};

const LIBRARY_LIMIT: Duration = Duration::from_secs(20);
const MEMORY_LIMIT: u64 = 1_000_000_000;
const DEPARTMENTS: usize = 5;
const SCALE: usize = 10;

pub fn library(_: &Path, table: &mut Table) -> io::Result<()> {
    let mut check = flang();
    check.args(["check", "--proof", "--no-cache"]).arg(Path::new(ROOT).join("stdlib"));
    let taken = median(3, |_| time(&mut check))?;
    let claims = proved_claims(&run(check.arg("--json"), 0)?.1)?;
    let work = format!("The library, {} claims, no cache", grouped(claims));
    table.absolute(&work, &format!("{taken:.1?}"), &format!("< {LIBRARY_LIMIT:?}"), taken < LIBRARY_LIMIT);
    Ok(())
}

pub fn rule(scratch: &Path, table: &mut Table) -> io::Result<()> {
    let rule = Path::new(ROOT).join("benches/speed/programs/rule.flang");
    let report = run(prove(&rule, scratch).arg("--json"), 0)?.1;
    require_equal("proved claims", proved_claims(&report)?, 2)?;
    let taken = median(101, |_| cold(&rule, scratch))?;
    table.relative("A rule with two claims, cold", taken, &trivial_z3(scratch)?, 1.5);
    Ok(())
}

pub fn module(scratch: &Path, table: &mut Table) -> io::Result<()> {
    let file = scratch.join("module.flang");
    let cache = tempfile::tempdir_in(scratch)?;
    write_module(&file, DEPARTMENTS, 0)?;
    let report = run(prove(&file, cache.path()).arg("--json"), 0)?.1;
    require_equal("proved claims", proved_claims(&report)?, DEPARTMENTS * CLAIMS_IN_A_DEPARTMENT)?;

    let z3 = trivial_z3(scratch)?;
    let taken = median(5, |_| cold(&file, scratch))?;
    table.relative(&format!("{}, cold", title(DEPARTMENTS)), taken, &z3, 150.0);
    let taken = median(21, |_| time(&mut prove(&file, cache.path())))?;
    table.relative("The same, unchanged", taken, &z3, 4.0);
    // Each run meets a body that the cache has never seen.
    let taken = median(11, |earlier_edits| {
        write_module(&file, DEPARTMENTS, earlier_edits as u64 + 1)?;
        time(&mut prove(&file, cache.path()))
    })?;
    table.relative(&format!("The same, after an edit of «{EDITED}»"), taken, &z3, 12.0);
    Ok(())
}

pub fn scale(scratch: &Path, table: &mut Table) -> io::Result<()> {
    let (small, large) = (scratch.join("small.flang"), scratch.join("large.flang"));
    write_module(&small, DEPARTMENTS, 0)?;
    write_module(&large, SCALE * DEPARTMENTS, 0)?;
    let (mut small_times, mut large_times) = (Vec::new(), Vec::new());
    for _ in 0..3 {
        small_times.push(cold(&small, scratch)?);
        large_times.push(cold(&large, scratch)?);
    }
    let baseline = Baseline { name: &title(DEPARTMENTS), time: middle(small_times) };
    table.relative(&format!("{}, cold", title(SCALE * DEPARTMENTS)), middle(large_times), &baseline, 12.0);

    // Watching takes processor time, so this run is not timed.
    let cache = tempfile::tempdir_in(scratch)?;
    let (bytes, report) = memory::peak(prove(&large, cache.path()).arg("--json"))?;
    require_equal("proved claims", proved_claims(&report)?, SCALE * DEPARTMENTS * CLAIMS_IN_A_DEPARTMENT)?;
    let figure = format!("{} MB", bytes / 1_000_000);
    table.absolute("Its peak memory, with the solvers", &figure, "< 1 GB", bytes < MEMORY_LIMIT);
    Ok(())
}

/// It exits 0 only if every claim is proved.
fn prove(file: &Path, cache: &Path) -> Command {
    let mut check = flang();
    check.args(["check", "--proof", "--cache-dir"]).arg(cache).arg(file);
    check
}

pub fn cold(file: &Path, scratch: &Path) -> io::Result<Duration> {
    let cache = tempfile::tempdir_in(scratch)?;
    time(&mut prove(file, cache.path()))
}

fn write_module(file: &Path, departments: usize, revision: u64) -> io::Result<()> {
    let text = module::generate(departments, revision);
    let functions = departments * FUNCTIONS_IN_A_DEPARTMENT;
    require_equal("distinct functions", module::distinct_functions(&text), functions)?;
    fs::write(file, text)
}

fn title(departments: usize) -> String {
    let functions = departments * FUNCTIONS_IN_A_DEPARTMENT;
    let claims = departments * CLAIMS_IN_A_DEPARTMENT;
    format!("{} functions, {} claims", grouped(functions), grouped(claims))
}

/// In JSON reports, one a line.
fn proved_claims(reports: &str) -> io::Result<usize> {
    let count = |line| {
        let report: serde_json::Value = serde_json::from_str(line)?;
        Ok(serde_json::from_value::<usize>(report["totals"]["claims"]["proved"].clone())?)
    };
    reports.lines().map(count).sum()
}
