use super::{checked, linked, outcome};

const PLAN: &str = "plan «P»\n  state nat\n  starts with «Start»\n  handles «Step»\n";
const START: &str = "function «Start» returns nat\n  0\n";
const STEP: &str = "function «Step» accepts n: nat, a: «Answer» returns «Continuation»
  variant «Do» with order equal to «Current time» and state equal to n\n";

fn outcome_of(text: &str) -> String {
    outcome(&linked(&[("/m.flang", text)]))
}

#[test]
fn a_plan_must_agree_with_its_functions() {
    let whole = format!("{PLAN}{START}{STEP}");
    let edits = [
        ("", "", "ok"),
        ("n: nat, a", "n: integer, a", "prove(n)"),
        ("state nat", "state «Nat»", "PLAN(«Nat») ?nat"),
        ("starts with «Start»", "starts with «Stat»", "PLAN(«Stat») ?Start"),
        ("handles «Step»", "handles «Start»", "PLAN(«Start»)"),
        ("«Start» returns nat", "«Start» returns integer", "PLAN(«Start»)"),
        ("«Start» returns", "«Start» accepts n: nat returns", "PLAN(«Start»)"),
        ("«Step» accepts", "«Step» of «A» accepts", "PLAN(«Step»)"),
        ("a: «Answer»", "a: «Order»", "PLAN(«Step»)"),
        ("state equal to n", "state equal to a", "TYPE(a)"),
        ("  handles «Step»\n", "", "PARSE(plan «P»)"),
        ("  state nat\n", "  state nat\n  state nat\n", "PARSE(state)"),
        (PLAN, &PLAN.repeat(2), "PLAN(plan «P»)"),
        (START, &format!("{START}object «Поручение»\n  n: nat\n"), "PLAN(plan «P»)"),
        (START, &format!("{START}object «Order»\n  n: nat\n"), "ok"),
        (START, "process «Start»\n", "UNSUPPORTED(plan «P») UNSUPPORTED(process «Start»)"),
    ];
    for (old, new, expected) in edits {
        assert_eq!(outcome_of(&whole.replacen(old, new, 1)), expected, "{new}");
    }
}

#[test]
fn a_plan_is_left_to_the_prover_only_where_types_do_not_settle_it() {
    let root = format!("uses «Steps»\n{PLAN}{START}");
    let cases = [
        ("to n", "to n", 0),
        ("to n", "to \"n\"", 2),
        ("to n", "to n minus 1", 2),
        ("»\n", "»\n  requires «r» n equals 0\n", 2),
    ];
    for (old, new, callers) in cases {
        let steps = format!("module «Steps»\n{}", STEP.replace(old, new));
        let program = linked(&[("/m.flang", &root), ("/steps.fscript", &steps)]).check().program.unwrap();
        assert_eq!(program.plans[0].callers.len(), callers, "{new}");
    }
}

#[test]
fn the_vocabulary_comes_only_to_a_program_that_needs_it() {
    let cases = [
        ("function «F» returns «Отклик»\n  «Показано»\n", 5),
        ("function «F» returns boolean\n  «Показано» is variant «Shown»\n", 5),
        ("type «Answer»\n  variant «Сбой»\nfunction «F» returns «Answer»\n  «Сбой»\n", 1),
        ("function «Read» of «Order» accepts x: «Order» returns «Order»\n  «Read» of x\n", 0),
        // Its own variant wins, but where the built-in type is expected.
        (
            "type «Own»\n  variant «Shown»\nfunction «F» returns «Отклик»\n  let own equals «Shown»\n  «Shown»\n",
            6,
        ),
    ];
    for (text, types) in cases {
        let (linked, checked) = checked(text);
        assert_eq!(
            (outcome(&linked).as_str(), checked.type_count, linked.file_count),
            ("ok", types, 1),
            "{text}"
        );
    }
    let root = "uses «Part»\nobject «Order»\n  n: nat\n";
    let part = "module «Part»\nfunction «F» accepts order: «Order» returns nat\n  order.n\n";
    assert_eq!(outcome(&linked(&[("/m.flang", root), ("/part.flang", part)])), "ok");
}

#[test]
fn an_english_name_of_the_vocabulary_needs_a_plan_or_an_import() {
    for (rest, name) in [
        ("accepts o: «Order» returns nat\n  1", "«Order»"),
        ("returns any\n  «Shown»", "«Shown»"),
        ("returns any\n  variant «Read» with content equal to \"\"", "«Read»"),
    ] {
        let text = format!("function «F» {rest}\n");
        let alone = outcome_of(&text);
        assert!(alone.starts_with(&format!("UNKNOWN_NAME({name})")), "{alone}");
        for start in ["uses «Plans»\n".to_owned(), format!("{PLAN}{START}{STEP}")] {
            assert_eq!(outcome_of(&(start + &text)), "ok", "{rest}");
        }
    }
}

#[test]
fn the_wildcard_takes_any_type_that_is_known() {
    let cases = [
        ("accepts x: list nat returns any\n  x", "ok"),
        ("accepts x: any returns list any\n  [x, 1, \"a\", []]", "ok"),
        ("accepts x: any returns nat\n  x", "prove(x)"),
        ("accepts x: any returns boolean\n  x plus 1 is greater than 0", "ok"),
        ("of «A» accepts x: «A» returns any\n  [x]", "TYPE([x])"),
        ("of «A» accepts x: any returns «A»\n  x", "TYPE(x)"),
        ("accepts x: any returns boolean\n  x equals (tail [])", "TYPE(tail [])"),
        ("accepts x: any returns boolean\n  let zero equals 0.00\n  x equals [zero]", "TYPE(zero)"),
        ("accepts x: any, y: any returns boolean\n  x equals y plus 1", "ok"),
        ("accepts x: any returns boolean\n  x is variant «string»", "UNKNOWN_NAME(«string»)"),
    ];
    for (rest, expected) in cases {
        assert_eq!(outcome_of(&format!("function «F» {rest}\n")), expected, "{rest}");
    }
}

#[test]
fn a_comparison_may_not_have_too_many_readings() {
    let with_items = |count: usize| {
        let items = vec!["1"; count].join(", ");
        let amount = "function «A» accepts x: decimal 2 returns any\n  x\n";
        let list = "function «L» accepts x: list any returns any\n  x\n";
        outcome_of(&format!(
            "{amount}{list}function «F» accepts x: any returns boolean\n  x equals [{items}]\n"
        ))
    };
    assert_eq!(with_items(3), "ok");
    assert!(with_items(9).starts_with("TYPE(x equals"));
}
