//! `flang review`: each kind of finding, on a program and one edit of it.

mod callers;
mod files;
mod guards;
mod names;
mod propositions;
mod types;
mod verdicts;

use serde_json::{Value, json};

use crate::common::{Output, Project, flang_fed};

const FEES: &str = "\
module «Fees»

object «Parcel»
  grams: nat
  fragile: boolean

type «Zone»
  variant «Near»
  variant «Far»

total function «Limit»
  returns nat
  500

total function «Is light»
  accepts parcel: «Parcel»
  returns boolean
  parcel.grams is at most «Limit»

total function «Fee»
  accepts parcel: «Parcel», days: nat
  returns number
  requires «light» «Is light» of parcel
  requires «soon» days is at most 30
  ensures «capped» result is at most 1030
  example «a letter»
    given parcel equals (record «Parcel» with grams equal to 20 and fragile equal to false)
    given days equals 1
    expected 41
  (parcel.grams times 2) plus days

total function «Monthly»
  accepts zone: «Zone»
  returns number
  «Fee» of (record «Parcel» with grams equal to 100 and fragile equal to true) and 30

total function «Surcharge»
  accepts level: nat
  returns number
  if level is greater than 3 then 9 else 5

proposition «a surcharge is real»
  for all level: nat
  claim («Surcharge» of level) is at least 5
";

fn edited(source: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(source.to_owned(), |text, (from, to)| {
        assert!(text.contains(from), "no {from:?} to edit");
        text.replace(from, to)
    })
}

fn run(extension: &str, old: &str, new: &str, flags: &[&str]) -> Output {
    let names = ["old", "new"].map(|name| format!("{name}.{extension}"));
    Project::new(&[(&names[0], old), (&names[1], new)])
        .flang(&[&["review", &names[0], &names[1]], flags].concat())
}

/// Each expectation is a verdict, a name, and words of the rest of the line. There must be no other line.
#[track_caller]
fn expect(output: &Output, code: i32, lines: &[(&str, &str, &str)]) {
    let found: Vec<_> =
        output.stdout.lines().take_while(|line| !line.is_empty() && *line != "no promise changed.").collect();
    let matches = |(line, (verdict, name, words)): (&&str, &(&str, &str, &str))| {
        line.starts_with(&format!("{verdict:<9} {name:<34} ")) && line.contains(words)
    };
    assert!(
        output.code == code && found.len() == lines.len() && found.iter().zip(lines).all(matches),
        "{output}"
    );
}

fn fees(edits: &[(&str, &str)], flags: &[&str]) -> Output {
    run("flang", FEES, &edited(FEES, edits), flags)
}

#[test]
fn rewordings_and_renamings_give_no_finding() {
    expect(&fees(&[], &[]), 0, &[]);
    expect(
        &fees(
            &[
                ("days is at most 30", "days is less than 31"),
                ("result is at most 1030", "1030 is at least result"),
            ],
            &[],
        ),
        0,
        &[],
    );
    expect(
        &fees(
            &[("days", "wait"), ("«Is light»", "«Fits»"), ("«Parcel»", "«Box»"), ("«capped»", "«cap»")],
            &[],
        ),
        0,
        &[],
    );
    expect(&fees(&[("«light» «Is light» of parcel", "«light» parcel.grams is less than 501")], &[]), 0, &[]);
    expect(
        &fees(
            &[
                ("days: nat", "days: integer"),
                ("days is at most 30", "days is at most 30 and also days is at least 0"),
            ],
            &[],
        ),
        0,
        &[],
    );
    expect(
        &fees(
            &[
                ("«a surcharge is real»", "«real»"),
                ("(«Surcharge» of level) is at least 5", "5 is at most («Surcharge» of level)"),
            ],
            &[],
        ),
        0,
        &[],
    );
}

#[test]
fn a_precondition_that_admits_more_is_weakened_with_a_witness() {
    let now_false = ("WEAKENED", "Fee", "«capped» was proved, and is now violated");
    expect(&fees(&[("at most 30", "at most 31")], &[]), 1, &[("WEAKENED", "Fee", "days = 31"), now_false]);
    expect(&fees(&[("  500", "  501")], &[]), 1, &[("WEAKENED", "Fee", "«grams» equal to 501"), now_false]);
    let through_helper = fees(&[("at most «Limit»", "at most «Limit» or parcel.fragile")], &[]);
    expect(&through_helper, 1, &[("WEAKENED", "Fee", "lost `requires «Is light» of parcel`"), now_false]);
}

#[test]
fn a_type_that_admits_more_is_weakened() {
    expect(&fees(&[("days: nat", "days: integer")], &[]), 1, &[("WEAKENED", "Fee", "days = -1")]);
    expect(
        &fees(&[("variant «Far»", "variant «Far»\n  variant «Abroad»")], &[]),
        1,
        &[("WEAKENED", "Monthly", "zone = variant «Abroad»")],
    );
    expect(
        &fees(&[("grams: nat", "grams: integer")], &[]),
        1,
        &[("WEAKENED", "Fee", "equal to -1"), ("WEAKENED", "Is light", "equal to -1")],
    );
    expect(
        &fees(&[("returns nat", "returns integer")], &[]),
        1,
        &[("WEAKENED", "Limit", "excludes the result -1")],
    );
    expect(
        &fees(&[("  variant «Far»\n", "")], &[]),
        0,
        &[("STRICTER", "Monthly", "parameter zone is narrowed")],
    );
}

#[test]
fn a_postcondition_or_a_proposition_that_says_less_is_weakened() {
    expect(&fees(&[("1030", "1031")], &[]), 1, &[("WEAKENED", "Fee", "excludes the result 1031")]);
    expect(
        &fees(&[("  ensures «capped» result is at most 1030\n", "")], &[]),
        1,
        &[("WEAKENED", "Fee", "lost `ensures")],
    );
    expect(
        &fees(&[("at least 5", "at least 4")], &[]),
        1,
        &[("WEAKENED", "a surcharge is real", "no longer says `(«Surcharge» of level) is at least 5`")],
    );
    expect(
        &fees(&[("for all level: nat", "for all level: nat such that level is at most 9")], &[]),
        1,
        &[("WEAKENED", "a surcharge is real", "level = 10")],
    );
    let without = FEES.split("proposition").next().unwrap();
    expect(&run("flang", FEES, without, &[]), 1, &[("WEAKENED", "a surcharge is real", "is gone")]);
}

#[test]
fn saying_more_is_stricter_and_names_the_callers_that_break() {
    let stronger = [("at most 1030", "at most 1030 and also result is at least 0")];
    expect(&fees(&stronger, &[]), 0, &[("STRICTER", "Fee", "gained `ensures")]);
    let tighter = fees(&[("at most 30", "at most 14")], &[]);
    expect(&tighter, 0, &[("BREAKS", "Monthly", "precondition «soon»"), ("STRICTER", "Fee", "days = 15")]);
}

#[test]
fn what_is_lost_without_a_clause_changing_is_weakened_too() {
    expect(
        &fees(&[("total function «Monthly»", "function «Monthly»")], &[]),
        1,
        &[("WEAKENED", "Monthly", "no longer `total`")],
    );
    expect(
        &fees(&[("given days equals 1", "given days equals 2"), ("41", "42")], &[]),
        1,
        &[("WEAKENED", "Fee", "example «a letter» is gone")],
    );
    expect(
        &fees(&[("plus days", "minus days"), ("41", "39")], &[]),
        1,
        &[("WEAKENED", "Fee", "expected 41, and now expects 39")],
    );
    expect(
        &fees(&[("9 else 5", "9 else 4")], &[]),
        1,
        &[("WEAKENED", "a surcharge is real", "was proved, and is now violated")],
    );

    let kept: Vec<_> = FEES.split("\n\n").filter(|it| !it.contains("«Fee»")).collect();
    expect(
        &run("flang", FEES, &kept.join("\n\n"), &[]),
        1,
        &[("WEAKENED", "Fee", "its promises"), ("REMOVED", "Monthly", "is gone")],
    );
}

#[test]
fn a_changed_rounding_mode_is_weakened() {
    let old = "total function «Tax»\n  accepts net: decimal 2, rate: decimal 4\n  returns decimal 2\n  round (net times rate) to 2 half even\n";
    expect(
        &run("flang", old, &edited(old, &[("even", "up")]), &[]),
        1,
        &[("WEAKENED", "Tax", "a rounding mode changed")],
    );
}

const CHANGE: &str = "\
total function «Change»
  accepts paid: nat, price: nat
  returns number
  ensures «not negative» result is at least 0
  paid minus price
";

#[test]
fn a_false_promise_may_be_mended_but_not_silenced() {
    let guard = ("  ensures", "  requires «enough» paid is at least price\n  ensures");
    let mend = ("paid minus price", "if paid is less than price then 0 else paid minus price");
    let gained = ("STRICTER", "Change", "gained `requires");
    expect(
        &run("flang", CHANGE, &edited(CHANGE, &[guard]), &[]),
        1,
        &[("WEAKENED", "Change", "the body is not mended"), gained],
    );
    expect(&run("flang", CHANGE, &edited(CHANGE, &[guard, mend]), &[]), 0, &[gained]);
}

const DIGEST: &str = "\
total function «Open»
  accepts key: string
  returns boolean
  requires «known» (hash256 key) is not equal to (hash256 (hash256 key))
  true
";

#[test]
fn what_the_solver_cannot_tell_is_undecided() {
    let new = edited(DIGEST, &[("(hash256 key) is not equal to (hash256 (hash256 key))", "true")]);
    expect(
        &run("flang", DIGEST, &new, &["--effort", "0.05"]),
        3,
        &[("UNDECIDED", "Open", "cannot tell whether: lost `requires")],
    );

    let old = edited(
        DIGEST,
        &[("  requires", "  ensures"), ("(hash256 key) is not equal to (hash256 (hash256 key))", "result")],
    );
    let new = edited(&old, &[("\n  true", "\n  (hash256 key) is not equal to (hash256 (hash256 key))")]);
    expect(
        &run("flang", &old, &new, &["--effort", "0.05"]),
        1,
        &[("WEAKENED", "Open", "was proved, and no longer is")],
    );
}

#[test]
fn a_changed_body_is_proved_the_same_or_gets_an_input() {
    let same = [("level is greater than 3 then 9 else 5", "level is at most 3 then 5 else 9")];
    expect(&fees(&same, &[]), 0, &[]);
    expect(&fees(&same, &["--behaviour"]), 0, &[("SAME", "Surcharge", "proved to do the same")]);
    expect(
        &fees(&[("greater than 3", "greater than 4")], &["--behaviour"]),
        0,
        &[("CHANGED", "Surcharge", "used to give 9; for example at level = 4")],
    );

    let folded = "total function «Sum»\n  accepts xs: list of big integer\n  returns big integer\n  fold xs starting with 0 as sum and x -> sum plus x\n";
    let recursive = edited(
        folded,
        &[(
            "fold xs starting with 0 as sum and x -> sum plus x",
            "match xs\n    case empty then 0\n    case head x and tail rest then x plus («Sum» of rest)",
        )],
    );
    expect(&run("flang", folded, &recursive, &["--behaviour"]), 0, &[("SAME", "Sum", "")]);
}

#[test]
fn semver_takes_the_callers_view() {
    let bump = |edits: &[(&str, &str)]| fees(edits, &["--semver", "--json"]).json()["bump"].clone();
    assert_eq!(bump(&[("days", "wait")]), "patch");
    assert_eq!(bump(&[("days: nat", "days: integer")]), "minor");
    assert_eq!(bump(&[("«Monthly»", "«Per month»")]), "major");
    let refused = fees(&[("at most 30", "at most 14")], &["--semver", "--require", "minor"]);
    assert!(
        refused.code == 1
            && refused.stdout.contains("REFUSED: you claimed `minor` and the interface demands `major`."),
        "{refused}"
    );
    assert_eq!(fees(&[("at most 30", "at most 14")], &["--semver", "--require", "major"]).code, 0);
}

#[test]
fn json_and_markdown_keep_names_as_text() {
    let old = edited(CHANGE, &[("«Change»", "«a|b <i> @c [d](e)»")]);
    let new = edited(&old, &[("at least 0", "at least -1")]);
    let finding = &run("flang", &old, &new, &["--json"]).json()["findings"][0];
    assert_eq!(
        (&finding["verdict"], &finding["name"], &finding["witness"]),
        (&json!("WEAKENED"), &json!("a|b <i> @c [d](e)"), &json!({ "paid": "0", "price": "0" }))
    );
    let last_row = |output: Output| output.stdout.lines().last().unwrap().to_owned();
    assert_eq!(
        last_row(run("flang", &old, &new, &["--markdown"])),
        "| WEAKENED | `a\\|b <i> @c [d](e)` | lost `ensures result is at least 0`, which excludes the result `-1`; \
         for example at `paid = 0, price = 0` |"
    );

    let old = "function f(n: Int) -> Int requires n < 0 || n > 9 { return n; }";
    let table = last_row(run("bx", old, &edited(old, &[("9", "8")]), &["--markdown"]));
    assert_eq!(table, "| WEAKENED | `f` | lost `requires n < 0 \\|\\| n > 9`; for example at `n = 9` |");

    let old = "total function «F» accepts s: string returns string\n  ensures «#1 @all» result is not equal to \"`<b>\"\n  \"\"\n";
    let lost = run("flang", old, &edited(old, &[("\"`<b>\"", "\"-\"")]), &["--markdown"]).stdout;
    assert!(lost.contains("| `` lost `ensures result is not equal to \"`<b>\"`, which excludes"), "{lost}");
    let broken = last_row(run("flang", old, &edited(old, &[("  \"\"\n", "  s\n")]), &["--markdown"]));
    assert!(
        broken.contains("| `«#1 @all»` was proved, and is now violated; for example at `` s = "),
        "{broken}"
    );
}

#[test]
fn a_version_that_does_not_check_is_no_pass() {
    let output = fees(&[("plus days", "plus dais")], &[]);
    assert!(output.code == 2 && output.stdout.is_empty() && output.stderr.contains("dais"), "{output}");
}

#[test]
fn the_service_offers_a_review_only_when_asked_to() {
    let arguments = json!({ "old": CHANGE, "new": edited(CHANGE, &[("at least 0", "at least -1")]) });
    let requests = format!(
        "{}\n{}\n",
        json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" }),
        json!({ "jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": { "name": "flang_review", "arguments": arguments } })
    );
    let answers = |flags: &[&str]| {
        let output = flang_fed(crate::common::ROOT, &[&["--mcp-mode"], flags].concat(), &requests);
        let mut answers: Vec<Value> =
            output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        answers.sort_by_key(|answer| answer["id"].as_u64());
        answers
    };
    let (with, without) = (answers(&["--with-review"]), answers(&[]));
    assert_eq!(with[0]["result"]["tools"][2]["name"], "flang_review");
    assert!(with[1]["result"]["content"][0]["text"].as_str().unwrap().starts_with("WEAKENED  Change"));
    assert_eq!(
        (without[0]["result"]["tools"].as_array().unwrap().len(), &without[1]["error"]["code"]),
        (2, &json!(-32602))
    );
}

const METER: &str = r#"
const CAP: Int = 90;

class Meter {
    private reading: Int,
}

pure function plausible(units: Int) -> Bool {
    let mutable left: Int = units;
    left -= 1000 * turns(units);
    return left > 0;
}

pure function bill(units: Int [> 0, <= CAP], rate: Decimal<4> [>= 0.0000, <= 1.0000]) -> Decimal<2, RoundHalfEven> [>= $0.00] {
    return rate * $3.00 * units;
}

function log_reading(units: Int) -> Int requires plausible(units) {
    return units;
}
"#;

#[test]
fn burxt_marks_and_clauses_are_compared() {
    let meter = |edits: &[(&str, &str)], flags: &[&str]| run("bx", METER, &edited(METER, edits), flags);
    expect(&meter(&[("[> 0, <= CAP]", "[it >= 1 && CAP >= it]")], &[]), 0, &[]);
    expect(
        &meter(&[("90", "91")], &[]),
        1,
        &[("WEAKENED", "bill", "91"), ("CHANGED", "CAP", "Int = 90 -> Int = 91")],
    );
    expect(&meter(&[("private ", "")], &[]), 1, &[("WEAKENED", "Meter.reading", "no longer `private`")]);
    expect(
        &meter(&[("pure function bill", "function bill")], &[]),
        1,
        &[("WEAKENED", "bill", "no longer `pure`")],
    );
    expect(
        &meter(&[("Int requires", "Int touches network requires")], &[]),
        1,
        &[("WEAKENED", "log_reading", "now touches network")],
    );
    expect(
        &meter(&[("HalfEven", "HalfUp")], &[]),
        1,
        &[("WEAKENED", "bill", "rounding"), ("CHANGED", "bill", "RoundHalfUp")],
    );
    expect(
        &meter(&[(" requires plausible(units)", "")], &[]),
        1,
        &[("WEAKENED", "log_reading", "lost `requires plausible(units)`")],
    );
}

#[test]
fn a_burxt_body_outside_the_subset_is_never_taken_to_be_unchanged() {
    let output = run("bx", METER, &edited(METER, &[("left > 0", "left >= 0")]), &[]);
    assert!(output.code == 3 && output.stdout.starts_with("UNDECIDED log_reading"), "{output}");
    let behaviour = run("bx", METER, &edited(METER, &[("left -= 1000", "left -= 999")]), &["--behaviour"]);
    assert!(behaviour.stdout.contains("UNDECIDED plausible"), "{behaviour}");
}

#[test]
fn a_burxt_type_error_is_named_and_costs_the_proofs() {
    let output = run("bx", METER, &edited(METER, &[("return units;", "return true;")]), &[]);
    expect(
        &output,
        1,
        &[("WEAKENED", "bill", "was proved, and no longer is"), ("BREAKS", "log_reading", "")],
    );
}
