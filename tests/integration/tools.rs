//! `flang mcp-schema` and `flang serve`, as their users run them.

use std::path::Path;

use serde_json::{Value, json};

use crate::common::{Project, ROOT, flang_fed, flang_in};

const PRICING: &str = "examples/pricing.flang";
const TILL: &str = "\
function line_total(unit: Decimal<2> [> $0.00], quantity: Int [> 0, <= 100000]) -> Decimal<2> {
    return quantity * unit;
}

function tax_on(subtotal: Decimal<2>, rate: Decimal<4>) -> Decimal<2, RoundHalfEven>
    requires subtotal >= $0.00
    requires rate >= 0.0000 && rate <= 1.0000
{
    return subtotal * rate;
}

function change(paid: Decimal<2>, due: Decimal<2> [<= paid]) -> Decimal<2> {
    return paid - due;
}
";

/// `arguments` is text, so that its numerals reach the server as they are written.
fn call(tool: &str, arguments: &str) -> String {
    format!(
        r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{{"name":"{tool}","arguments":{arguments}}}}}"#
    )
}

fn request(method: &str, params: Value) -> String {
    json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string()
}

fn exchange<const N: usize>(directory: impl AsRef<Path>, file: &str, requests: [String; N]) -> [Value; N] {
    let output = flang_fed(directory, &["serve", file], requests.join("\n"));
    assert_eq!(output.code, 0, "{output}");
    let answers: Vec<Value> = output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    answers.try_into().unwrap()
}

fn text(answer: &Value) -> &str {
    answer["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{answer}"))
}

fn refusal(answer: &Value) -> &str {
    assert_eq!(answer["error"]["code"], -32602, "{answer}");
    answer["error"]["message"].as_str().unwrap()
}

fn is_valid(schema: &Value, instance: &Value) -> bool {
    jsonschema::draft202012::new(schema).unwrap().is_valid(instance)
}

#[test]
fn money_is_exact_and_neither_a_refusal_nor_an_overflow_ends_the_server() {
    let project = Project::new(&[("till.bx", TILL)]);
    let [total, tax, free, too_fine, overflow, hidden_digit, large, related, missing, repeated, unknown] =
        exchange(
            project.path(),
            "till.bx",
            [
                call("line_total", r#"{"unit":"19.99","quantity":3}"#),
                call("tax_on", r#"{"subtotal":"59.97","rate":"0.0825"}"#),
                call("line_total", r#"{"unit":"0.00","quantity":3}"#),
                call("line_total", r#"{"unit":"19.999","quantity":1}"#),
                call("line_total", r#"{"unit":"92233720368547758.07","quantity":2}"#),
                call("line_total", r#"{"unit":19.99000000000000000001,"quantity":1}"#),
                call("line_total", r#"{"unit":12345678901234567.89,"quantity":1}"#),
                call("change", r#"{"paid":"1","due":"2"}"#),
                call("change", r#"{"paid":"1"}"#),
                call("change", r#"{"paid":"1","due":"2","due":"1"}"#),
                call("refund", "{}"),
            ],
        );
    assert_eq!([&total, &tax, &large].map(text), ["59.97", "4.95", "12345678901234567.89"]);
    assert_eq!(refusal(&free), "unit: the precondition `unit > $0.00` is not met");
    assert_eq!(refusal(&related), "paid, due: the precondition `due <= paid` is not met");
    assert_eq!(overflow["result"]["isError"], true, "{overflow}");
    for (answer, named) in
        [(too_fine, "unit"), (hidden_digit, "unit"), (missing, "due"), (repeated, "due"), (unknown, "refund")]
    {
        assert!(refusal(&answer).contains(named), "{answer}");
    }
}

#[test]
fn tightening_a_clause_moves_the_schema_and_the_server_together() {
    let arguments = json!({ "unit": "4.99", "quantity": 600 });
    let admits = |source: &str| {
        let project = Project::new(&[("till.bx", source)]);
        let schema = &project.flang(&["mcp-schema", "till.bx"]).json()["tools"][0]["inputSchema"];
        let [answer] = exchange(project.path(), "till.bx", [call("line_total", &arguments.to_string())]);
        (is_valid(schema, &arguments), answer["error"].is_null())
    };
    assert_eq!(admits(TILL), (true, true));
    assert_eq!(admits(&TILL.replace("<= 100000", "<= 500")), (false, false));
    assert_eq!(admits(&TILL.replace("[> $0.00]", "[> $4.99]")), (false, false));
}

#[test]
fn the_note_names_what_is_left_out_and_bounds_can_be_quoted() {
    let output = Project::new(&[("till.bx", TILL)]).flang(&["mcp-schema", "till.bx", "--quoted-bounds"]);
    let tools = &output.json()["tools"];
    assert_eq!(tools[1]["description"], "tax_on -> Decimal<2, RoundHalfEven>");
    let properties = &tools[0]["inputSchema"]["properties"];
    assert_eq!(properties["unit"]["exclusiveMinimum"], "0.00");
    assert_eq!(
        properties["quantity"],
        json!({ "type": "integer", "description": "Int", "exclusiveMinimum": "0", "maximum": "100000" })
    );
    assert!(output.stderr.starts_with("note: 1 precondition(s) could not be expressed"), "{output}");
    assert!(output.code == 0 && output.stderr.ends_with("change: `due <= paid`\n"), "{output}");
}

#[test]
fn every_burxt_function_is_described_and_only_one_that_can_be_run_is_served() {
    let source = "\
class Port { number: Int, handle: CPointer }
function open(port: Port, tries: [Int; 2]) -> Bool { return true; }
function shout(n: Int [> 0]) -> Int { print(n); return n; }
function relay(n: Int [> 0]) -> Int { return shout(n); }
function same<T>(it: T) -> T { return it; }
function twice(pair: [Int; 2]) -> Int { return pair[0] * 2; }
";
    let importing = format!(
        "use \"absent.bx\";\n{source}function far(thing: Thing) -> Int {{ return 0; }}\nfunction wrong() -> Int {{ return true; }}\n"
    );
    let project = Project::new(&[("ports.bx", source), ("importing.bx", &importing)]);
    let names =
        |tools: &Value| tools.as_array().unwrap().iter().map(|tool| tool["name"].clone()).collect::<Vec<_>>();
    let tools = &project.flang(&["mcp-schema", "importing.bx"]).json()["tools"];
    assert_eq!(names(tools), ["open", "shout", "relay", "twice", "far", "wrong"]);
    let open = |number: Value, tries: Value| {
        is_valid(
            &tools[0]["inputSchema"],
            &json!({ "port": { "number": number, "handle": 0 }, "tries": tries }),
        )
    };
    assert!(open(json!(1), json!([1, 2])) && !open(json!("a"), json!([1, 2])) && !open(json!(1), json!([1])));
    assert_eq!(tools[1]["inputSchema"]["properties"]["n"]["minimum"], 1);

    let [listed, shouted] =
        exchange(project.path(), "ports.bx", [request("tools/list", json!({})), call("relay", r#"{"n":1}"#)]);
    assert_eq!(names(&listed["result"]["tools"]), ["shout", "relay", "twice"]);
    assert_eq!(listed["result"]["tools"][2]["inputSchema"]["properties"]["pair"]["maxItems"], 2);
    // What it prints stays out of the protocol.
    assert_eq!(text(&shouted), "1");
}

#[test]
fn the_pricing_server_is_proved_and_lists_the_schema_that_is_printed() {
    let checked = flang_in(ROOT, &["check", PRICING, "--proof", "--strict", "--deny-faults"]);
    assert_eq!(checked.code, 0, "{checked}");
    let quote = call("Quote", r#"{"line":{"unit":"19.99","quantity":3},"region":"north"}"#);
    let [listed, quoted, helper] =
        exchange(ROOT, PRICING, [request("tools/list", json!({})), quote, call("Highest_price", "{}")]);
    assert_eq!(listed["result"], flang_in(ROOT, &["mcp-schema", PRICING]).json());
    let bill = &quoted["result"]["structuredContent"];
    assert_eq!(bill["result"], json!({ "net": "59.97", "tax": "4.95", "total": "64.92" }));
    assert!(is_valid(&listed["result"]["tools"][3]["outputSchema"], bill));
    assert!(refusal(&helper).contains("Highest_price"));
}

#[test]
fn the_revision_decides_how_a_bad_argument_is_told() {
    let bad = || call("Discounted", r#"{"price":"1","coupon":"2"}"#);
    let agree = |revision| request("initialize", json!({ "protocolVersion": revision }));
    let meta = json!({ "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {} });
    let stateless = request("tools/call", json!({ "name": "Discounted", "_meta": meta }));
    let [stateless, _, older, _, newer, unknown] = exchange(
        ROOT,
        PRICING,
        [stateless, agree("2025-06-18"), bad(), agree("2025-11-25"), bad(), call("No", "{}")],
    );
    assert!(refusal(&older).contains("the coupon does not exceed the price"));
    assert_eq!(text(&newer), refusal(&older));
    assert_eq!([&newer, &stateless].map(|answer| &answer["result"]["isError"]), [true, true]);
    refusal(&unknown);
}

#[test]
fn russian_names_are_spelt_in_latin() {
    let [listed, fee, refused] = exchange(
        ROOT,
        "examples/parking.flang",
        [
            request("tools/list", json!({})),
            call("Plata_za_stoyanku", r#"{"vezd":600,"vyezd":660}"#),
            call("Plata_za_stoyanku", r#"{"vezd":2,"vyezd":1}"#),
        ],
    );
    let tool = &listed["result"]["tools"][0];
    assert_eq!(
        [&tool["title"], &tool["inputSchema"]["properties"]["vezd"]["title"]],
        ["Плата за стоянку", "въезд"]
    );
    assert_eq!(text(&fee), "90");
    assert!(refusal(&refused).starts_with("vezd, vyezd: не выполнено предусловие «выезд не раньше въезда»"));
}

#[test]
fn an_argument_under_two_of_its_names_is_refused() {
    let source = "object «Box»\n  size / размер: nat
total function «Size» accepts box / ящик: «Box» returns nat\n  1\n";
    let project = Project::new(&[("m.flang", source)]);
    let calls = [
        r#"{"ящик": {"size": 1}}"#,
        r#"{"box": {"size": 1, "размер": 2}}"#,
        r#"{"box": {"size": 1}, "ящик": {"size": 2}}"#,
        r#"{"box": {"size": 1}, "yashchik": {"size": 2}}"#,
    ];
    let [once, twice @ ..] = exchange(project.path(), "m.flang", calls.map(|it| call("Size", it)));
    assert_eq!(text(&once), "1");
    twice.iter().for_each(|answer| assert!(refusal(answer).contains("is given twice"), "{answer}"));
}

#[test]
fn a_value_of_every_type_meets_both_schemas() {
    let source = "\
type «Chain» of «A»
  variant «End»
  variant «Link» contains вариант: «A», rest: «Chain» of «A»

object «All»
  ratio: number
  count: exact integer
  share: exact fraction
  large: big integer
  word: u64
  price: decimal 0
  remark may be string
  chain: «Chain» of boolean

total function «Same»
  accepts everything: «All»
  returns «All»
  everything
";
    let chain = json!({ "variant": "Link", "fields": { "вариант": true, "rest": { "variant": "End" } } });
    let arguments = json!({ "everything": {
        "ratio": "NaN", "count": 5_000_000, "share": 0.5, "large": "-123456789012345678901234567890",
        "word": u64::MAX, "price": "7", "remark": null, "chain": chain,
    } });
    let project = Project::new(&[("all.flang", source)]);
    let [listed, answer] = exchange(
        project.path(),
        "all.flang",
        [request("tools/list", json!({})), call("Same", &arguments.to_string())],
    );
    let (tool, mut result) = (&listed["result"]["tools"][0], answer["result"]["structuredContent"].clone());
    assert!(is_valid(&tool["inputSchema"], &arguments), "{tool}");
    assert!(is_valid(&tool["outputSchema"], &result), "{tool}\n{answer}");
    result["result"]["chain"]["fields"]["rest"]["variant"] = "Loop".into();
    assert!(!is_valid(&tool["outputSchema"], &result));
}

#[test]
fn a_rejected_program_ends_the_service() {
    let output = flang_fed(ROOT, &["serve", "examples/thermostat.flang"], request("ping", json!({})));
    assert!(output.code == 1 && output.stderr.contains("FLANG_"), "{output}");
    let arguments = ["serve", "examples/thermostat.flang", "--unproven", "refuse"];
    let output = flang_fed(ROOT, &arguments, call("Setting", r#"{"requested":20}"#));
    assert!(output.code == 1 && output.stdout.is_empty(), "{output}");
}

#[test]
fn on_trust_a_call_is_checked_as_it_runs_and_not_before() {
    let source = "\
total function «Half» accepts n: big integer returns big integer
  requires «not negative» n is at least 0
  if n is at most 1 then 0 else 1 plus («Half» of (n minus 2))

total function «Any half» accepts n: big integer returns big integer
  «Half» of n
";
    let project = Project::new(&[("a.flang", source)]);
    let run = |args| project.flang(&["run", "a.flang", "--function", "Any half", "--args", args, "--trust"]);
    assert_eq!(project.flang(&["check", "a.flang"]).code, 1);
    assert_eq!(run(r#"{"n":7}"#).stdout, "3\n");
    let refused = run(r#"{"n":-7}"#);
    assert!(
        refused.code == 1 && refused.stdout.is_empty() && refused.stderr.contains("not negative"),
        "{refused}"
    );
}

const SHORT: &str = "\
total function «Rest» accepts stock: nat, sold: nat returns integer
  ensures «never short» result is at least 0
  example «oversold»
    given stock equals 1
    given sold equals 2
    expected -1
  stock minus sold

total function «Spare» accepts sold: nat returns boolean
  («Rest» of 5 and sold) is greater than 1
";

#[test]
fn a_violated_claim_is_enforced_on_each_call_if_it_only_warns() {
    let project =
        Project::new(&[("a.flang", SHORT), ("b.flang", &SHORT.replace("expected -1", "expected 7"))]);
    let calls = [call("Spare", r#"{"sold":2}"#), call("Spare", r#"{"sold":9}"#)].join("\n");
    let serve = |args: &[&str]| flang_fed(project.path(), &[&["serve"], args].concat(), &calls);
    let run = |file, args| {
        project.flang(&["run", file, "--function", "Spare", "--args", args, "--unproven", "warn"])
    };
    for refused in
        [serve(&["a.flang"]), serve(&["b.flang", "--unproven", "warn"]), run("b.flang", r#"{"sold":2}"#)]
    {
        assert_eq!((refused.code, refused.stdout.as_str()), (1, ""), "{refused}");
    }

    let served = serve(&["a.flang", "--unproven", "warn"]);
    let answers: Vec<Value> = served.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((text(&answers[0]), &answers[1]["result"]["isError"]), ("true", &json!(true)), "{served}");
    assert!(text(&answers[1]).contains("never short"), "{served}");
    let kept = run("a.flang", r#"{"sold":2}"#);
    assert_eq!((kept.code, kept.stdout.as_str()), (0, "true\n"), "{kept}");
    for output in [&served, &kept] {
        assert!(
            output.stderr.contains("of those, violated 1") && output.stderr.contains("warning"),
            "{output}"
        );
    }
    let broken = run("a.flang", r#"{"sold":9}"#);
    assert_eq!((broken.code, broken.stdout.as_str()), (1, ""), "{broken}");
    assert!(broken.stderr.lines().last().unwrap().starts_with("FLANG_PROPERTY"), "{broken}");
}

#[test]
fn an_open_claim_stops_the_service_only_if_that_is_asked_for() {
    let source = "total function «Digest» accepts s: string returns string\n  ensures «moves» result is not equal to s\n  hash256 s\n";
    let project = Project::new(&[("a.flang", source)]);
    let code = |flags: &[&str]| flang_fed(project.path(), &[&["serve", "a.flang"], flags].concat(), "").code;
    assert_eq!([code(&[]), code(&["--unproven", "allow"]), code(&["--unproven", "refuse"])], [0, 0, 3]);
}
