//! `flang check --proof` on tables of a real size, and of ten times that.

use std::path::Path;
use std::{fs, io};

use crate::measure::median;
use crate::proving::cold;
use crate::table::{Baseline, Table, grouped};

const SCALE: usize = 10;
/// Halving a table at each step adds a logarithm.
const MOST_GROWTH: f64 = 15.0;

/// What is counted, how many of them are usual, and the program with so many.
type Kind = (&'static str, usize, fn(usize) -> String);

const KINDS: [Kind; 4] = [
    ("denied strings", 400, deny_list),
    ("variants", 300, variants),
    ("lookup rows", 1000, lookup),
    ("monotone tiers", 200, tiers),
];

pub fn run(scratch: &Path, table: &mut Table) -> io::Result<()> {
    let file = scratch.join("table.flang");
    for (what, count, program) in KINDS {
        let time =
            |count| fs::write(&file, program(count)).and_then(|()| median(3, |_| cold(&file, scratch)));
        let baseline = Baseline { name: &format!("{} of them", grouped(count)), time: time(count)? };
        let work = format!("A table of {} {what}, cold", grouped(SCALE * count));
        table.relative(&work, time(SCALE * count)?, &baseline, MOST_GROWTH);
    }
    Ok(())
}

fn joined(count: usize, separator: &str, row: impl Fn(usize) -> String) -> String {
    (0..count).map(row).collect::<Vec<_>>().join(separator)
}

/// Each number below `count` once, in no order.
fn scattered(at: usize, count: usize) -> usize {
    at * 7919 % count
}

fn deny_list(count: usize) -> String {
    let [blocked, trusted] = [0, 1].map(|odd| joined(count, ", ", |at| format!("\"host-{}\"", 2 * at + odd)));
    format!(
        "total function «Blocked» returns list string\n  [{blocked}]
total function «Trusted» returns list string\n  [{trusted}]
total function «May connect» accepts host: string returns boolean
  ensures «this host is blocked» host equals \"host-{count}\" implies not result
  ensures «no trusted host is blocked» («Trusted» contains host) implies result
  not («Blocked» contains host)\n"
    )
}

fn variants(count: usize) -> String {
    let variants = joined(count, "\n", |at| format!("  variant «E{at}»"));
    let arms = joined(count, "\n", |at| format!("    case variant «E{at}» then {}", scattered(at, count)));
    format!(
        "type «Error»\n{variants}
total function «Number» accepts error: «Error» returns nat
  ensures «within range» result is less than {count}
  match error\n{arms}
proposition «no number is used twice»
  for all a: «Error» and b: «Error» such that («Number» of a) equals («Number» of b)
  claim a equals b\n"
    )
}

fn lookup(count: usize) -> String {
    let row =
        |at| format!("(record «Row» with sku equal to {at} and price equal to {})", 1 + scattered(at, count));
    let rows = joined(count, ", ", row);
    let last = count - 1;
    let price = 1 + scattered(last, count);
    format!(
        "object «Row»\n  sku: big integer\n  price: nat
total function «Find» accepts rows: list «Row», sku: big integer returns nat
  match rows
    case empty then 0
    case head row and tail rest then if row.sku equals sku then row.price else «Find» of rest and sku
total function «Catalogue» returns list «Row»\n  [{rows}]
total function «Price» accepts sku: big integer returns nat
  ensures «the last row» sku equals {last} implies result equals {price}
  ensures «within range» result is at most {count}
  ensures «no gaps» (sku is at least 0 and also sku is at most {last}) implies result is greater than 0
  «Find» of «Catalogue» and sku\n"
    )
}

fn tiers(count: usize) -> String {
    let chain = joined(count, " ", |at| format!("if spent is less than {} then {at} else", 50 * at));
    format!(
        "total function «Tier» accepts spent: number returns nat\n  {chain} {count}
proposition «more never gets a lower tier»
  for all a: number and b: number such that a is at most b
  claim («Tier» of a) is at most («Tier» of b)\n"
    )
}
