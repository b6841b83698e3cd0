//! Types and invariants as a program runs: the guards of what was not proved, and what comes in as JSON.

use serde_json::{Value, json};

use crate::common::{Output, Project, flang_fed};

/// The one number on which «Dip» is negative. Neither the solver nor a test can find it from its hash.
const RARE: u32 = 918_273;

const GUARDED: &str = r#"
object «Crate» of «T»
  load: «T»
object «Form»
  count may be nat
total function «Dip» accepts n: nat returns integer
  if (hash256 (to text n)) equals "f263766e88cba0bf9dfeb6d8f7228a554058f71ac1cb1ca9b0bbfb322b2b7552" then -1 else 1
total function «Each» of «A» and «B» accepts items: list «A», f: «A» -> «B» returns list «B»
  map items as it -> f of it
total function «Pack» of «T» accepts it: «T» returns «Crate» of «T»
  record «Crate» with load equal to it
total function «Dips» returns list (nat -> nat)
  let steps equals [function «Dip»]
  steps
total function «Crated» accepts n: nat returns «Crate» of nat
  «Pack» of («Dip» of n)
total function «In a record» accepts n: nat returns number
  («Crated» of n).load
total function «In a fold» accepts n: nat returns list nat
  fold [n] starting with [] as kept and it -> add («Dip» of it) to kept
total function «Through generic code» accepts n: nat returns list (list nat)
  map «Dips» as step -> «Each» of [n] and step
total function «Null» accepts n: nat returns boolean
  let form equals if («Dip» of n) equals 1 then record «Form» with count equal to 1 else record «Form»
  («Pack» of form.count).load equals 1
"#;

fn run(project: &Project, function: &str, args: &Value) -> Output {
    project.flang(&[
        "run",
        "m.flang",
        "--function",
        function,
        "--args",
        &args.to_string(),
        "--unproven",
        "allow",
    ])
}

#[test]
fn a_type_that_is_not_decided_is_no_error_and_is_not_green() {
    let project = Project::new(&[("m.flang", GUARDED)]);
    assert_eq!(project.flang(&["check", "m.flang"]).code, 0);
    let output = project.flang(&["check", "m.flang", "--proof", "--json"]);
    let faults = output.json()["faults"].as_array().unwrap().clone();
    let statuses: Vec<_> = faults.iter().map(|fault| &fault["status"]).collect();
    assert_eq!((output.code, statuses), (3, vec![&json!("unknown"); 4]), "{output}");
}

#[test]
fn a_type_that_is_not_decided_is_guarded() {
    let project = Project::new(&[("m.flang", GUARDED)]);
    for function in ["In a record", "In a fold", "Through generic code", "Null"] {
        assert_eq!(run(&project, function, &json!({ "n": 5 })).code, 0, "{function}");
        let output = run(&project, function, &json!({ "n": RARE }));
        assert!(output.code == 1 && output.stderr.contains("FLANG_TYPE"), "{function}: {output}");
    }
    let admits = |n: u32| {
        let args = ["facts", "m.flang", "--facts", "-", "--claims", r#"["«In a record» of n is at most 1"]"#];
        flang_fed(project.path(), &args, json!({ "n": n }).to_string()).code == 0
    };
    assert!(admits(5) && !admits(RARE));
}

#[test]
fn a_function_from_json_must_fit_by_its_declaration() {
    let source = "
total function «Call» accepts f: integer -> nat, n: integer returns nat
  f of n
total function «Twice» of «T» accepts f: «T» -> «T», it: «T» returns «T»
  f of (f of it)
total function «One» accepts n: number returns nat
  1
total function «Keep» accepts n: nat returns nat
  n
total function «Any» accepts n: integer returns integer
  n
total function «Always» of «T» accepts answer: «T», n: integer returns «T»
  answer
total function «Built» returns list (nat -> integer)
  [function «One», function «Keep», function «Any», (function «Always» with answer equal to 1)]
";
    let project = Project::new(&[("m.flang", source)]);
    let always = |answer: Value| json!({ "variant": "Always", "fields": { "answer": answer } });
    let cases = [
        ("Call", json!({ "f": { "variant": "One" }, "n": 1 }), true),
        ("Call", json!({ "f": { "variant": "Keep" }, "n": 1 }), false),
        ("Call", json!({ "f": { "variant": "Any" }, "n": 1 }), false),
        ("Call", json!({ "f": always(json!(2)), "n": 1 }), true),
        ("Call", json!({ "f": always(json!(-2)), "n": 1 }), false),
        ("Call", json!({ "f": always(json!("two")), "n": 1 }), false),
        ("Twice", json!({ "f": { "variant": "Keep" }, "it": 1 }), true),
        ("Twice", json!({ "f": { "variant": "Keep" }, "it": -1 }), false),
    ];
    for (function, args, is_taken) in cases {
        let output = run(&project, function, &args);
        assert_eq!(output.code == 0, is_taken, "{args}: {output}");
    }
}

#[test]
fn output_leaves_out_the_optional_fields_that_the_input_did() {
    let source = "object «Form»\n  count may be nat\ntotal function «Same» accepts form: «Form» returns «Form»\n  form";
    let project = Project::new(&[("m.flang", source)]);
    for form in [json!({}), json!({ "count": null }), json!({ "count": 2 })] {
        assert_eq!(run(&project, "Same", &json!({ "form": form })).json(), form);
    }
}

const GAUGES: &str = "
module «Gauges»
class «Gauge»
  level: big integer
  always «not negative» level is at least 0
type «Dial» is «Gauge»
type «Rack»
  variant «Floor»
  variant «Shelf» contains gauge: «Gauge», below: «Rack»
total function «Same rack» accepts rack: «Rack» returns «Rack»
  rack
";

#[test]
fn an_invariant_that_a_function_assumes_is_required_of_json() {
    let project = Project::new(&[("m.flang", GAUGES)]);
    let shelf = |level: i32, below: Value| json!({ "variant": "Shelf", "fields": { "gauge": { "level": level }, "below": below } });
    let rack = |level| json!({ "rack": shelf(1, shelf(level, json!({ "variant": "Floor" }))) });
    assert_eq!(run(&project, "Same rack", &rack(0)).code, 0);
    let output = run(&project, "Same rack", &rack(-1));
    assert!(output.code != 0 && output.stderr.contains("«not negative — rack»"), "{output}");

    // What says the invariant of a whole rack is no function of the module.
    let report = project.flang(&["check", "m.flang", "--proof", "--json"]);
    assert_eq!((report.code, report.json()["functions"].as_array().unwrap().len()), (0, 1), "{report}");
}

const NESTS: &str = "
class «Gauge»
  level: big integer
  always «not negative» level is at least 0
object «Two» of «A»
  left: «A»
  right: «A»
type «Nest» of «A»
  variant «End» contains last: list «A»
  variant «More» contains rest: «Nest» of («Two» of «A»)
type «Bush» of «A»
  variant «Bare»
  variant «Twig» contains leaf: «A», rest: «Bush» of («Bush» of «A»)
total function «Same nest» accepts nest: «Nest» of «Gauge» returns «Nest» of «Gauge»
  nest
total function «Same bush» accepts bush: «Bush» of «Gauge» returns «Bush» of «Gauge»
  bush
";

/// The claims about these types stay open, and a search for their proofs would only take time.
fn run_unproved(project: &Project, function: &str, args: &Value) -> Output {
    project.flang(&["run", "m.flang", "--trust", "--function", function, "--args", &args.to_string()])
}

#[test]
fn an_invariant_is_required_at_every_level_of_a_type_that_grows() {
    let project = Project::new(&[("m.flang", NESTS)]);
    assert_eq!(project.flang(&["check", "m.flang", "--effort", "0"]).code, 0);
    let two = |left: Value, right: Value| json!({ "left": left, "right": right });
    let more = |rest: Value| json!({ "variant": "More", "rest": rest });
    let twig = |leaf: Value, rest: Value| json!({ "variant": "Twig", "leaf": leaf, "rest": rest });
    let gauge = |level: i32| json!({ "level": level });
    let bare = || json!({ "variant": "Bare" });
    for level in [0, -1] {
        let last = two(two(gauge(1), gauge(2)), two(gauge(level), gauge(3)));
        let nest = more(more(json!({ "variant": "End", "last": [last] })));
        let bush = twig(gauge(1), twig(bare(), twig(twig(twig(gauge(level), bare()), bare()), bare())));
        for (param, value) in [("nest", nest), ("bush", bush)] {
            let output = run_unproved(&project, &format!("Same {param}"), &json!({ param: value }));
            let is_refused = output.stderr.contains(&format!("«not negative — {param}»"));
            assert_eq!((output.code == 0, is_refused), (level == 0, level < 0), "{output}");
        }
    }
}

#[test]
fn an_invariant_is_claimed_of_a_result_whose_type_grows() {
    let source = format!(
        "{NESTS}total function «Make» accepts n: big integer returns «Nest» of «Gauge»\n  \
         let pair equals record «Two» with left equal to (record «Gauge» with level equal to 0) \
         and right equal to (record «Gauge» with level equal to n)\n  \
         variant «More» with rest equal to (variant «End» with last equal to [pair])"
    );
    let project = Project::new(&[("m.flang", &source)]);
    let output = project.flang(&["check", "m.flang", "--proof", "--effort", "0"]);
    assert!(output.code == 1 && output.stderr.contains("is violated on input n = -1"), "{output}");
    assert_eq!(run_unproved(&project, "Make", &json!({ "n": 1 })).code, 0);
    let output = run_unproved(&project, "Make", &json!({ "n": -1 }));
    assert!(output.code != 0 && output.stderr.contains("«not negative after»"), "{output}");
}

#[test]
fn an_invariant_binds_an_importer_that_returns_an_alias() {
    let importer = "uses «Gauges» from \"gauges.flang\"\n\
        total function «Make» accepts n: big integer returns «Dial»\n  record «Gauge» with level equal to n";
    let project = Project::new(&[("m.flang", importer), ("gauges.flang", GAUGES)]);
    let output = project.flang(&["check", "m.flang", "--proof", "--json"]);
    let claim = &output.json()["claims"][0];
    assert_eq!(
        (output.code, &claim["name"], &claim["verdict"]),
        (1, &json!("not negative after"), &json!("violated"))
    );
}
