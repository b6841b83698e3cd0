//! `flang check --fast`: lexing, parsing, types and termination.

use std::path::Path;
use std::{fs, io};

use crate::measure::{self, flang, median};
use crate::module::{self, russian};
use crate::table::{Table, grouped};

/// About as many as fit in one source file in Russian.
const DEPARTMENTS: usize = 600;
const LINES_A_SECOND: u32 = 200_000;
/// The exit code of a `check --fast` that passed.
const PASSED: i32 = 4;

pub fn run(scratch: &Path, table: &mut Table) -> io::Result<()> {
    let file = scratch.join("module.flang");
    let english = module::generate(DEPARTMENTS, 0);
    for (language, text) in [("Russian", russian::translate(&english)), ("English", english)] {
        fs::write(&file, &text)?;
        let taken =
            median(11, |_| Ok(measure::run(flang().args(["check", "--fast"]).arg(&file), PASSED)?.0))?;
        let lines = text.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with("//")).count();
        let work = format!("`check --fast`, {} lines of code in {language}", grouped(lines));
        table.rate(&work, lines, taken, LINES_A_SECOND);
    }
    Ok(())
}
