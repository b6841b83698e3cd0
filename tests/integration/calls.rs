//! Calls from services: the spellings of JSON, `run --batch`, the Rust library and `flang types`.

use flang_verify::{CallErrorKind, Rule};
use serde_json::{Value, json};

use crate::common::{Output, Project, flang_fed};

const SHOP: &str = "\
module «Shop»
uses «Date and time»

type «State»
  variant «Open»
  variant «Paid» contains amount: decimal 2

object «Order»
  state: «State»
  due: «Date»
  tags: list of string

total function «Same» accepts order: «Order» returns «Order»
  order

total function «Half» accepts n: nat returns number
  requires «not huge» n is at most 100
  n divided by 2

total function «Held» accepts value: any returns boolean
  value equals «Closed»

total function «Closed» returns any
  variant «Open»
";

/// Only the solver sees that this ends.
const CLIMB: &str = "\
total function «Climb» accepts low: nat, high: nat returns nat
  if low is at least high then low else «Climb» of (low plus 1) and high
";

fn shop() -> Project {
    Project::new(&[("shop.flang", SHOP), ("climb.flang", CLIMB)])
}

fn lines(output: &Output) -> Vec<Value> {
    output.stdout.lines().map(|line| line.parse().unwrap()).collect()
}

fn order() -> Value {
    json!({ "state": "Open", "due": "2024-02-29", "tags": [] })
}

fn changed(key: &str, value: Value) -> Value {
    let mut order = order();
    order[key] = value;
    json!({ "order": order })
}

#[test]
fn short_spellings_are_read_and_an_english_module_writes_an_english_tag() {
    let rule = Rule::from_source(SHOP).unwrap();
    let same = |key, value| rule.call("Same", &changed(key, value));
    let due = json!({ "variant": "Date", "year": 2024, "month": 2, "day": 29 });
    assert_eq!(
        same("tags", json!([])),
        Ok(json!({ "state": { "variant": "Open" }, "due": due, "tags": [] }))
    );
    let paid = same("state", json!({ "вариант": "Paid", "amount": "49.0000" })).unwrap();
    assert_eq!(paid["state"], json!({ "variant": "Paid", "amount": "49.00" }));
    for (key, value, cause) in [
        ("state", json!("Paid"), "order.state: variant «Paid» has fields"),
        ("state", json!("open"), "has no variant «open»"),
        ("state", json!({ "variant": "Paid", "amount": "49.001" }), "order.state.amount"),
        ("due", json!("2023-02-29"), "«2023-02-29» is not a date"),
    ] {
        let error = same(key, value).unwrap_err();
        assert!(error.kind() == CallErrorKind::Input && error.to_string().contains(cause), "{error}");
    }
    // Where any type will do, a string is a string.
    assert_eq!(rule.call("Held", &json!({ "value": "Open" })), Ok(json!(false)));
    assert_eq!(rule.call("Held", &json!({ "value": { "variant": "Open" } })), Ok(json!(true)));
}

#[test]
fn a_field_that_is_named_like_the_tag_comes_back_whole() {
    for field in ["variant", "fields", "вариант"] {
        let source = format!(
            "type «T»\n  variant «A» contains «{field}»: string\ntotal function «Same» accepts t: «T» returns «T»\n  t"
        );
        let rule = Rule::from_source(&source).unwrap().with_strict_keys();
        let value = json!({ "variant": "A", "fields": { field: "x" } });
        assert_eq!(rule.call("Same", &json!({ "t": value })), Ok(value));
    }
}

#[test]
fn strict_keys_are_refused_by_every_command() {
    let project = shop();
    let extra = changed("colour", json!(1)).to_string();
    let call = json!({ "id": 1, "method": "tools/call", "params": { "name": "Same", "arguments": changed("colour", json!(1)) } });
    for (args, input) in [
        (vec!["run", "--trust", "--function", "Same", "--args", &extra], String::new()),
        (vec!["run", "--trust", "--function", "Same", "--batch"], extra.clone()),
        (vec!["facts", "--facts=-", "--claims", r#"["«Same» of order equals fact order"]"#], extra.clone()),
        (vec!["serve", "--unproven=allow"], call.to_string()),
    ] {
        for flags in [&["shop.flang"][..], &["shop.flang", "--strict-keys"]] {
            let output = flang_fed(project.path(), &[&args, flags].concat(), &input);
            assert_eq!(
                output.to_string().contains("the key «colour» is unknown"),
                flags.len() == 2,
                "{output}"
            );
            assert!(flags.len() == 2 || output.code == 0, "{output}");
        }
    }
    let tools = project.flang(&["mcp-schema", "shop.flang", "--strict-keys"]).json();
    let validator = jsonschema::draft202012::new(&tools["tools"][0]["inputSchema"]).unwrap();
    assert!(validator.is_valid(&json!({ "order": order() })));
    assert!(
        !validator.is_valid(&changed("colour", json!(1)))
            && !validator.is_valid(&json!({ "order": order(), "x": 1 }))
    );
}

#[test]
fn a_served_tool_takes_an_object_that_was_sent_as_a_string() {
    let call = |order: String| {
        let request = json!({ "id": 1, "method": "tools/call", "params": { "name": "Same", "arguments": { "order": order } } });
        flang_fed(shop().path(), &["serve", "shop.flang", "--unproven=allow"], request.to_string()).json()
    };
    assert_eq!(call(order().to_string())["result"]["structuredContent"]["result"]["due"]["day"], 29);
    assert!(call(format!("```json\n{}\n```", order())).to_string().contains("Markdown code fence"));
}

#[test]
fn text_that_is_nearly_json_gets_its_cause() {
    let rule = Rule::from_source(SHOP).unwrap();
    for (text, cause) in [
        ("```json\n{\"n\": 1}\n```", "Markdown code fence"),
        ("Here's the call:\n```\n{\"n\": 1}\n```", "Markdown code fence"),
        ("{\"n\": 1} // it's one", "JSON has no comments"),
        ("{/* one */ \"n\": 1}", "JSON has no comments"),
        ("{\"n\": NaN}", "write the string \"NaN\""),
        ("{\"n\": [1, -Infinity]}", "write the string \"-Infinity\""),
        (r#"{"n": "\\ud83d \ud83d\ude00 \ude00"}"#, r"\ude00 is half of a surrogate pair"),
    ] {
        let error = rule.call_text("Half", text).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_batch_answers_each_line_and_goes_on_after_a_bad_one() {
    let input = [
        r#"{"id": 12345678901234567890, "function": "Half", "args": {"n": 3}}"#,
        r#"{"function": "Half", "args": {"n": 101}}"#,
        r#"{"id": "x", "function": "Halve"}"#,
        r#"{"function": "Half", "arguments": {"n": 3}}"#,
        "",
        r#"{"function": "Closed"}"#,
    ];
    let output = flang_fed(shop().path(), &["run", "shop.flang", "--batch"], input.join("\r\n"));
    assert!(
        output.stdout.starts_with("{\"id\":12345678901234567890,\"ok\":true,\"result\":1.5}\n"),
        "{output}"
    );
    let answers = lines(&output);
    let errors: Vec<_> = answers.iter().map(|it| it["error"]["code"].as_str().unwrap_or_default()).collect();
    assert_eq!(errors, ["", "FLANG_PRECONDITION", "FLANG_UNKNOWN_NAME", "FLANG_CLI", "FLANG_CLI", ""]);
    assert_eq!([&answers[1]["error"]["clause"], &answers[2]["id"]], ["not huge", "x"]);
    assert_eq!(output.code, 1);
}

#[test]
fn a_batch_of_a_refuted_program_answers_nothing() {
    let source =
        "total function «F» accepts n: nat returns nat\n  ensures «small» result is less than 9\n  n\n";
    let project = Project::new(&[("f.flang", source)]);
    let run = |flag| {
        flang_fed(
            project.path(),
            &["run", "f.flang", "--batch", "--function=F", flag],
            "{\"n\":1}\n{\"n\":9}",
        )
    };
    let (refused, trusted) = (run("--unproven=refuse"), lines(&run("--trust")));
    assert_eq!((refused.code, &*refused.stdout), (1, ""));
    assert_eq!((&trusted[0]["result"], &trusted[1]["error"]["kind"]), (&json!(1), &json!("postcondition")));
}

#[test]
fn a_recursion_that_only_the_solver_shows_to_end_can_be_called_without_it() {
    let project = shop();
    assert_eq!(project.flang(&["check", "climb.flang", "--proof"]).code, 0);
    let fast = project.flang(&["check", "climb.flang", "--fast"]);
    assert!(fast.code == 4 && fast.stdout.contains("termination is not shown"), "{fast}");
    let decide = |steps| {
        let args = [
            "facts",
            "climb.flang",
            "--facts=-",
            "--claims",
            r#"["«Climb» of a, b equals 500"]"#,
            "--steps",
            steps,
        ];
        flang_fed(project.path(), &args, r#"{"a": 1, "b": 500}"#).json()["results"][0]["status"].clone()
    };
    assert_eq!([decide("100000"), decide("100")], ["verified", "refused"]);
}

#[test]
fn rules_on_many_threads_keep_their_own_constants() {
    let rule = |n| {
        Rule::from_source(&format!("total function «F» returns list of string\n  [\"rule number {n}\"]"))
            .unwrap()
    };
    let rules: Vec<_> = (0..40).map(rule).collect();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                for n in (0..40).chain(30..40).chain(0..40) {
                    assert_eq!(rules[n].call("F", &json!({})), Ok(json!([format!("rule number {n}")])));
                }
            });
        }
    });
}

#[test]
fn wrappers_are_stale_once_a_contract_changes() {
    for target in ["python", "typescript"] {
        let project = shop();
        let printed = project.flang(&["types", "shop.flang", "--target", target]);
        assert!(printed.stdout.contains("Requires «not huge» (`n is at most 100`)."), "{printed}");
        project.write("wrappers", printed.stdout.replace('\n', "\r\n"));
        let check = |file| {
            project.flang(&["types", "./shop.flang", "--lang=ru", "--target", target, "--check", file]).code
        };
        assert_eq!([check("wrappers"), check("absent")], [0, 2]);
        project.write("shop.flang", SHOP.replace("100", "101"));
        assert_eq!(check("wrappers"), 1);
    }
}

#[test]
fn where_any_type_will_do_no_digit_is_lost() {
    let rule = Rule::from_source("total function «Same» of «A» accepts x: «A» returns «A»\n  x").unwrap();
    let same = |number: &str| rule.call_text("Same", &format!(r#"{{"x": [{number}]}}"#));
    for kept in ["0.1", "9007199254740992", "1e+300", "0.30000000000000004"] {
        assert_eq!(same(kept), Ok(format!("[{kept}]")));
    }
    assert_eq!(same("0.10000000000000001"), Ok("[0.1]".to_owned()));
    for lost in ["9007199254740993", "0.1000000000000000000001", "1e-999"] {
        assert!(same(lost).unwrap_err().to_string().contains("would lose digits"), "{lost}");
    }
}

#[test]
fn two_tags_must_agree() {
    let rule = Rule::from_source(SHOP).unwrap();
    let same = |other| rule.call("Same", &changed("state", json!({ "вариант": "Open", "variant": other })));
    assert!(same("Open").is_ok() && same("Paid").unwrap_err().to_string().contains("given twice"));
}

#[test]
fn a_guarded_promise_is_documented_with_its_guard() {
    let source = "total function «F» accepts n: nat returns nat\n  for all n such that n is at least 1 ensures «p» result is at least 1\n  n";
    let wrappers =
        Project::new(&[("f.flang", source)]).flang(&["types", "f.flang", "--target", "python"]).stdout;
    assert!(wrappers.contains("«p» (`(n is at least 1) implies (result is at least 1)`)"), "{wrappers}");
}

#[test]
fn an_empty_line_of_a_batch_is_answered_as_that() {
    let output = flang_fed(shop().path(), &["run", "shop.flang", "--batch", "--trust"], " \r\n");
    assert!(output.code == 1 && output.stdout.contains("it is empty"), "{}", output.stdout);
}
