//! Damaged input gets an answer, never a panic.

use std::panic::catch_unwind;

use flang_fuzz::damage::{apply, edits};
use flang_fuzz::draw;
use flang_verify::testbed::{exercise_facts, exercise_source};
use proptest::strategy::ValueTree;

/// Feeds `read` damaged copies of `originals`, and reports the least damage that makes it panic.
fn assert_no_panic(originals: &[String], cases: u64, read: fn(&[u8])) {
    for (number, original) in (0..cases).zip(originals.iter().cycle()) {
        let mut damage = draw(&edits(), crate::SEED, number);
        let mut failing = None;
        loop {
            let input = apply(&damage.current(), original.as_bytes());
            let has_moved = if catch_unwind(|| read(&input)).is_err() {
                failing = Some(input);
                damage.simplify()
            } else {
                failing.is_some() && damage.complicate()
            };
            if !has_moved {
                break;
            }
        }
        if let Some(input) = failing {
            panic!("case {number} panics:\n{}", String::from_utf8_lossy(&input));
        }
    }
}

#[test]
fn damaged_written_programs_never_panic() {
    assert_no_panic(&crate::written(), 3000, exercise_source);
}

#[test]
fn damaged_generated_programs_never_panic() {
    assert_no_panic(&crate::generated(500).collect::<Vec<_>>(), 3000, exercise_source);
}

const RULE: &str = "module «Orders»

type «Payment»
  variant «Cash»
  variant «Card» contains digits: u16

object «Order»
  name: string
  count: nat
  mass: weight
  serial: big integer
  packed: boolean
  payment: «Payment»
  rebate may be integer

total function «Packed»
  accepts orders: list of «Order», least: number
  returns boolean
  (length (filter orders where order -> order.packed)) is at least least
";

const CLAIM: &str = "«Packed» of orders, least equals true";

const SNAPSHOT: &str = r#"{"least": 1.5e0, "extra": [[], {"a": null}], "orders": [
{"name": "чай \"\u00e9\ud834\udd1e", "count": 9007199254740991, "mass": 0.1, "serial": "-18446744073709551616",
 "packed": true, "payment": {"variant": "Card", "fields": {"digits": 65535}}, "rebate": -3},
{"name": "", "count": 0, "mass": 1e308, "serial": 7,
 "packed": true, "payment": {"variant": "Cash", "fields": {}}, "rebate": null}
]}"#;

#[test]
fn the_undamaged_snapshot_is_decided_on_its_merits() {
    let answer = exercise_facts(RULE, CLAIM, SNAPSHOT.as_bytes());
    assert!(answer.contains(r#""ok":true"#), "{answer}");
}

#[test]
fn damaged_snapshots_never_panic() {
    assert_no_panic(&[SNAPSHOT.to_owned()], 4000, |snapshot| _ = exercise_facts(RULE, CLAIM, snapshot));
}

#[test]
fn damaged_claims_never_panic() {
    assert_no_panic(&[CLAIM.to_owned()], 1000, |claim| {
        exercise_facts(RULE, &String::from_utf8_lossy(claim), SNAPSHOT.as_bytes());
    });
}
