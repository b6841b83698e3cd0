//! `flang facts` with the rule of the shipment guard.

use std::path::Path;
use std::{fs, io};

use serde_json::json;

use crate::measure::{flang, median, python, time, trivial_z3};
use crate::table::{Baseline, Table};

const RULE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shipment-guard/rule.flang");
const CLAIMS: &str = r#"["«Отгрузка разрешена» от заказы, номер равно да"]"#;
const DECISIONS: usize = 100_000;
const TARGET_DECISIONS_A_SECOND: u32 = 20_000;

/// `count` orders, and the number of the last.
fn snapshot(count: usize) -> String {
    let number = |n| format!("ЗК-{n:06}");
    let order = |n| json!({ "номер": number(n), "к оплате": 100 + n, "внесено": 100 + n, "собран": true, "удержан": false });
    json!({ "номер": number(count), "заказы": (1..=count).map(order).collect::<Vec<_>>() }).to_string()
}

pub fn run(scratch: &Path, table: &mut Table) -> io::Result<()> {
    let file = scratch.join("facts.json");
    let decide = |runs, text: String, flags: &[&str]| {
        fs::write(&file, text)?;
        median(runs, |_| {
            time(flang().args(["facts", RULE, "--claims", CLAIMS, "--facts"]).arg(&file).args(flags))
        })
    };

    table.relative("`facts`, one order", decide(101, snapshot(1), &[])?, &trivial_z3(scratch)?, 1.0);

    let large = decide(15, snapshot(100_000), &[])?;
    let loading = median(15, |_| Ok(python("load", &file.to_string_lossy())?.0))?;
    let baseline = Baseline { name: "Python's `json.load` alone", time: loading };
    table.relative("`facts`, 100,000 orders", large, &baseline, 1.0);

    let batch = decide(5, (snapshot(1) + "\n").repeat(DECISIONS), &["--batch"])?;
    table.rate("`facts --batch`, 100,000 decisions", DECISIONS, batch, TARGET_DECISIONS_A_SECOND);
    Ok(())
}
