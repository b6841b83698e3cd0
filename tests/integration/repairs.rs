//! Repairs as an editor meets them: the edits of the JSON report are applied, and the file is checked again.

use serde_json::Value;

use crate::common::Project;

fn claim_in(source: &str) -> Value {
    let library =
        "module «Rates»\n\ntotal function «Double»\n  accepts x: number\n  returns number\n  x plus x\n";
    let project = Project::new(&[("a.flang", source), ("rates.flang", library)]);
    let output = project.flang(&["check", "a.flang", "--proof", "--json"]);
    let claim = output.json()["claims"][0].clone();
    assert!(claim["verdict"] == "violated" || output.code == 0, "{source}\n{output}");
    claim
}

fn applied(source: &str, repair: &Value) -> String {
    let mut text = source.to_owned();
    for edit in repair["edits"].as_array().unwrap().iter().rev() {
        let offset = |line: &str, column: &str| {
            let [line, column] = [line, column].map(|key| edit[key].as_u64().unwrap() as usize - 1);
            let start: usize = source.split_inclusive('\n').take(line).map(str::len).sum();
            start + source[start..].chars().take(column).map(char::len_utf8).sum::<usize>()
        };
        text.replace_range(
            offset("line", "column")..offset("endLine", "endColumn"),
            edit["text"].as_str().unwrap(),
        );
    }
    text
}

/// What the repairs of the first claim say, once each has been seen to work.
fn repairs(source: &str) -> Vec<String> {
    let claim = claim_in(source);
    assert_eq!(claim["verdict"], "violated", "{source}");
    let says = |repair: &Value| {
        let mended = applied(source, repair);
        assert!(claim_in(&mended)["verdict"].as_str().unwrap().starts_with("proved"), "{mended}");
        format!("{}: {}", repair["kind"].as_str().unwrap(), repair["says"].as_str().unwrap())
    };
    claim["repairs"].as_array().into_iter().flatten().map(says).collect()
}

const CHANGE: &str = "\
module «Till»

total function «Change»
  accepts paid: nat, price: nat
  returns number
  ensures «change is not negative» result is at least 0
  paid minus price
";

#[test]
fn a_relation_between_inputs_is_required_or_made_a_premise() {
    assert_eq!(
        repairs(CHANGE),
        [
            "precondition: it is proved if you add `requires «so that change is not negative» price is at most paid`",
            "claim: it is proved if you promise only `price is at most paid implies …`",
        ]
    );
}

#[test]
fn types_are_narrowed_in_the_language_of_the_file_and_imports_are_kept() {
    let source = "модуль «Рост»\n  использует «Rates» из \"rates.flang\"\n\nтотальная функция «Рост»\n  принимает ёмкость: число, запас: число\n  \
                  возвращает число\n  обеспечивает «не в минус» результат не меньше 0\n  («Double» от ёмкость) плюс запас\n";
    assert_eq!(repairs(source)[0], "type: будет доказано, если объявить `ёмкость: вес, запас: вес`");
}

#[test]
fn a_proposition_gets_a_guard() {
    let source = "module «Halves»\n\nproposition «halving rounds down»\n  for all n: big integer\n  claim ((n divided by 2) times 2) is at most n\n";
    assert_eq!(repairs(source), ["precondition: it is proved if you add `such that n is at least 0`"]);
}

#[test]
fn no_repair_shuts_out_an_example_of_the_author() {
    let source = CHANGE.replace(
        "  ensures «change is not negative» result is at least 0\n",
        "  ensures «change is not negative» result is at least 0\n  example «short»\n    given paid equals 1\n    given price equals 3\n    expected -2\n",
    );
    assert_eq!(
        repairs(&source),
        ["claim: it is proved if you promise only `price is at most paid implies …`"]
    );
}

#[test]
fn a_precondition_warns_of_the_callers() {
    let source = format!("{CHANGE}\ntotal function «Sample»\n  returns number\n  «Change» of 5 and 3\n");
    let claim = claim_in(&source);
    let binds: Vec<_> =
        claim["repairs"].as_array().unwrap().iter().map(|it| it["bindsCallers"].as_bool().unwrap()).collect();
    assert_eq!(binds, [true, false]);
}

#[test]
fn nothing_is_offered_that_leaves_no_input_or_is_only_tested() {
    assert_eq!(repairs(&CHANGE.replace("result is at least 0", "result is greater than paid")), [""; 0]);
    // Every test passes under `n is at least 0`, and the claim is false there all the same.
    let rare = "module «Rare»\n\nproposition «p»\n  for all n: big integer\n  claim (n plus 1) is greater than 0 and also ((n times n) times 3) is not equal to 1656750000\n";
    assert!(repairs(rare).iter().all(|repair| !repair.ends_with("`such that n is at least 0`")));
}

#[test]
fn the_service_passes_repairs_on() {
    let arguments = serde_json::json!({ "source": CHANGE, "claim": "change is not negative" });
    let params = serde_json::json!({ "name": "flang_prove", "arguments": arguments });
    let request = serde_json::json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
    let reply =
        crate::common::flang_fed(Project::new(&[]).path(), &["--mcp-mode"], format!("{request}\n")).json();
    let text = reply["result"]["content"][0]["text"].as_str().unwrap();
    assert!(text.contains("it is proved if you promise only `price is at most paid implies …`"), "{text}");
}

#[test]
fn an_invariant_is_repaired_in_the_method_that_breaks_it_and_is_never_weakened() {
    let source = "\
class «Meter»
  reading: big integer
  always «not negative» reading is at least 0

  method «Advance» accepts units: big integer
    reading becomes reading plus units
";
    let offered = repairs(source);
    assert_eq!(offered.len(), 1, "{offered:?}");
    assert!(offered[0].contains("requires «so that not negative after» units is at least 0"), "{offered:?}");
}

#[test]
fn a_function_with_a_loop_is_repaired_like_any_other() {
    let source = "\
total function «Topped up» accepts start: big integer, gifts: list string returns big integer
  ensures «not in debt» result is at least 0
  loop «Adding»
    for each gift in gifts
    keep sum: big integer equal to start
    at the end sum
    continue: sum becomes sum plus 1
";
    let offered = repairs(source);
    assert!(offered.iter().any(|it| it.ends_with("» start is at least 0`")), "{offered:?}");
}

#[test]
fn decimals_get_bounds_and_relations() {
    let source = "\
total function «Share» accepts price: decimal 2, rate: decimal 4 returns decimal 2
  requires «a price» price is at least 0 and also price is at most 100000
  requires «a rate» rate is at least 0 and also rate is at most 100
  ensures «within the price» result is at most price
  round price times rate to 2 half even
";
    let offered = repairs(source);
    assert!(offered[0].ends_with("» rate is at most 1`"), "{offered:?}");
    let offered =
        repairs(&CHANGE.replace("nat", "big decimal 2").replace("returns number", "returns big decimal 2"));
    assert!(offered[0].ends_with("» price is at most paid`"), "{offered:?}");
}

#[test]
fn a_repair_may_need_an_induction_unless_the_effort_is_zero() {
    let source = "\
total function «Added» accepts items: list big integer, sum: big integer returns big integer
  match items
    case empty then sum
    case head h and tail t then «Added» of t and (sum plus h)

proposition «a total is not negative»
  for all items: list big integer
  claim («Added» of items and 0) is at least 0
";
    assert_eq!(
        repairs(source),
        ["precondition: it is proved if you add `such that for all x from items: x is at least 0`"]
    );
    let output = Project::new(&[("a.flang", source)]).flang(&["check", "a.flang", "--effort", "0"]);
    assert!(output.code == 1 && !output.stderr.contains("for all x from"), "{output}");
}
