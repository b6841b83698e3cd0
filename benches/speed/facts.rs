//! `flang facts` with the rule of the shipment guard.

use std::path::Path;
use std::process::Command;
use std::time::Duration;
use std::{fs, io};

use serde_json::json;

use crate::measure::{flang, median, print_row, trivial_z3};

const RULE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shipment-guard/rule.flang");
const CLAIMS: &str = r#"["«Отгрузка разрешена» от заказы, номер равно да"]"#;
const DECISIONS: u32 = 100_000;
const TARGET_DECISIONS_A_SECOND: u32 = 20_000;

/// `count` orders, and the number of the last.
fn snapshot(count: usize) -> String {
    let number = |n| format!("ЗК-{n:06}");
    let order = |n| json!({ "номер": number(n), "к оплате": 100 + n, "внесено": 100 + n, "собран": true, "удержан": false });
    json!({ "номер": number(count), "заказы": (1..=count).map(order).collect::<Vec<_>>() }).to_string()
}

pub fn run(scratch: &Path) -> io::Result<()> {
    let file = scratch.join("facts.json");
    let decide = |runs, text: String, flags: &[&str]| {
        fs::write(&file, text)?;
        median(runs, flang().args(["facts", RULE, "--claims", CLAIMS, "--facts"]).arg(&file).args(flags))
    };

    print_row(
        "`facts`, one order",
        decide(101, snapshot(1), &[])?,
        "`z3`, a trivial query",
        median(101, &mut trivial_z3(scratch)?)?,
    );
    let large = decide(15, snapshot(100_000), &[])?;
    print_row("`facts`, 100,000 orders", large, "Python's `json.load` alone", python_load(&file)?);
    let batch = decide(5, (snapshot(1) + "\n").repeat(DECISIONS as usize), &["--batch"])?;
    let allowed = Duration::from_secs(1) * DECISIONS / TARGET_DECISIONS_A_SECOND;
    print_row("`facts --batch`, 100,000 decisions", batch, "20,000 a second", allowed);
    Ok(())
}

/// The median of 15 calls, timed inside the interpreter so that starting it does not count.
fn python_load(file: &Path) -> io::Result<Duration> {
    let script = "import json, sys, time\nstart = time.perf_counter()\n\
                  facts = json.load(open(sys.argv[1], encoding='utf-8'))\nprint(time.perf_counter() - start)";
    let once = |_| {
        let output = Command::new("python3").args(["-c", script]).arg(file).output()?;
        String::from_utf8_lossy(&output.stdout)
            .trim()
            .parse()
            .map(Duration::from_secs_f64)
            .map_err(io::Error::other)
    };
    let mut times = (0..15).map(once).collect::<io::Result<Vec<_>>>()?;
    times.sort();
    Ok(times[times.len() / 2])
}
