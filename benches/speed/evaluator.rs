//! `flang run --trust` against CPython, on the algorithms in `programs/`.

use std::io;
use std::path::Path;

use serde_json::{Value, json};

use crate::measure::{self, ROOT, flang, middle, python, require_equal};
use crate::table::{Baseline, Table};

const RUNS: usize = 7;

/// The function that both languages have, its argument, and what it does.
const WORKLOADS: [(&str, u32, &str); 5] = [
    ("recursion", 32, "recursion: Fibonacci of 32"),
    ("folds", 3000, "folds: map, filter and sum, 3,000 × 1,000 numbers"),
    ("records", 1000, "records: 1,000,000 updates of an account"),
    ("strings", 300, "strings: 300 × 1,000 words built, split and scanned"),
    ("sorting", 4000, "insertion sort: 4,000 numbers"),
];

pub fn run(_: &Path, table: &mut Table) -> io::Result<()> {
    for (function, size, title) in WORKLOADS {
        let mut evaluate = flang();
        evaluate.args(["run", "--trust", "--step-limit", "1000000000", "--function", function]);
        evaluate.args(["--args", &json!({ "size": size }).to_string()]);
        evaluate.arg(Path::new(ROOT).join("benches/speed/programs/workloads.flang"));

        let (mut own_times, mut python_times) = (Vec::new(), Vec::new());
        for _ in 0..RUNS {
            let (own_time, answer) = measure::run(&mut evaluate, 0)?;
            let (python_time, expected) = python(function, &size.to_string())?;
            require_equal(
                function,
                serde_json::from_str::<Value>(&answer)?,
                serde_json::from_str(&expected)?,
            )?;
            own_times.push(own_time);
            python_times.push(python_time);
        }
        let baseline = Baseline { name: "CPython", time: middle(python_times) };
        table.relative(&format!("`run`, {title}"), middle(own_times), &baseline, 1.0);
    }
    Ok(())
}
