//! `flang check --proof` of several files: a small project with open and violated claims, and many files.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use crate::measure::{ROOT, flang, median, require_equal, run, trivial_z3};
use crate::table::{Baseline, Table};

const FILES: usize = 10;
const SCALE: usize = 10;

pub fn depot(scratch: &Path, table: &mut Table) -> io::Result<()> {
    let mut check = flang();
    check.args(["check", "--proof", "--no-cache"]).arg(Path::new(ROOT).join("benches/speed/programs/depot"));
    let taken = median(3, |_| Ok(run(&mut check, 1)?.0))?;
    let reports = run(check.arg("--json"), 1)?.1;
    let reports = reports.lines().map(serde_json::from_str).collect::<Result<Vec<serde_json::Value>, _>>()?;
    let count =
        |verdict: &str| reports.iter().filter_map(|it| it["totals"]["claims"][verdict].as_u64()).sum::<u64>();
    require_equal("proved and violated claims", (count("proved"), count("violated")), (12, 2))?;
    table.relative("Three files, 15 claims: one open, two violated", taken, &trivial_z3(scratch)?, 300.0);
    Ok(())
}

pub fn files(scratch: &Path, table: &mut Table) -> io::Result<()> {
    let baseline = Baseline { name: &format!("{FILES} files"), time: time_files(scratch, FILES)? };
    let title = format!("{} files that import each other, no cache", SCALE * FILES);
    table.relative(&title, time_files(scratch, SCALE * FILES)?, &baseline, 12.0);
    Ok(())
}

/// Each file calls the one whose number is half its own.
fn time_files(scratch: &Path, count: usize) -> io::Result<Duration> {
    let directory = tempfile::tempdir_in(scratch)?;
    for number in 1..=count {
        let parent = number / 2;
        let (import, base) = match parent {
            0 => (String::new(), "amount".to_owned()),
            _ => (format!("uses «M{parent}»\n"), format!("(«Fee {parent}» of amount)")),
        };
        let text = format!(
            "module «M{number}»\n{import}
total function «Fee {number}»
  accepts amount: big integer
  returns big integer
  requires «not negative» amount is at least 0
  ensures «not negative» result is at least 0
  ensures «at most the amount» result is at most amount
  if amount is greater than {number} then {base} else 0
"
        );
        fs::write(directory.path().join(format!("m{number}.flang")), text)?;
    }
    median(3, |_| Ok(run(flang().args(["check", "--proof", "--no-cache"]).arg(directory.path()), 0)?.0))
}
