use flang_frontend::testing::{function, program};

use flang_lang::diagnostic::{Lang, Localize, Problem};
use flang_lang::ir::DeclarationId;
use flang_lang::termination::*;

const DECLARATIONS: &str = "
type «Tree»
  variant «Leaf»
  variant «Node» contains children: list of «Tree»

type «Stream»
  variant «More» contains first: number, rest: (nat -> «Stream»)

total function «Use» of «A» and «B»
  accepts f: («A» -> «B»), x: «A»
  returns «B»
  f of x
";

/// The argument for «F», or else the name of each problem.
fn verdict(source: &str) -> String {
    let program = program(&format!("{DECLARATIONS}\n{source}\n"));
    let termination = analyse(&program);
    let problems = termination.diagnostics().iter().map(|diagnostic| match &diagnostic.problem {
        Problem::Termination(problem) => format!("{problem:?}").split(' ').next().unwrap().to_owned(),
        other => other.localize(Lang::En),
    });
    match termination.argument(function(&program, "F")) {
        _ if problems.len() > 0 => problems.collect::<Vec<_>>().join(" "),
        Some(Argument { termination_kind, params, guard_sites }) => {
            format!("{termination_kind:?} {params:?} {guard_sites}")
        }
        None => "not shown".to_owned(),
    }
}

fn total(name: &str, params: &str, body: &str) -> String {
    format!("total function «{name}»\n  accepts {params}\n  returns number\n  {body}\n")
}

fn check_each(rows: &[(&str, &str, &str)]) {
    for (params, body, expected) in rows {
        assert_eq!(verdict(&total("F", params, body)), *expected, "{params}: {body}");
    }
}

#[test]
fn parts_of_a_parameter_are_smaller() {
    check_each(&[
        ("xs: list of number", "length xs", "Composition [] 0"),
        (
            "n: number, xs: list of number",
            "if empty xs then n else «F» of (n plus 1) and (tail xs)",
            "Structure [1] 0",
        ),
        (
            "s: string",
            "match s\n    case empty then 0\n    case c and more then «F» of more",
            "Structure [0] 0",
        ),
        ("s: string", "match s\n    case empty then 0\n    case c and more then «F» of c", "NoDescent"),
        ("s: string", "«F» of (head s)", "NoDescent"),
        ("s: string", "«F» of (head (tail s))", "Structure [0] 0"),
        (
            "s: string",
            "let t equals if s equals \"\" then tail s else tail (tail s)\n  «F» of t",
            "Structure [0] 0",
        ),
        ("s: string", "«F» of (if s equals \"\" then s else tail s)", "NoDescent"),
        ("xs: list of number", "«F» of (prepend 1 to (tail xs))", "NoDescent"),
        (
            "t: «Tree»",
            "match t\n    case variant «Leaf» then 1\n    case variant «Node» with children as all then fold all starting with 0 as sum and c -> sum plus («F» of c)",
            "Structure [0] 0",
        ),
    ]);
}

#[test]
fn steps_need_a_bound_and_rounded_ones_a_guard() {
    check_each(&[
        ("n: nat", "if n is at most 0 then 0 else «F» of (n minus 1)", "Exact [0] 0"),
        ("n: exact integer", "if n equals 0 then 0 else «F» of (n minus 1)", "Exact [0] 0"),
        ("n: big integer", "if -5 is less than n then «F» of (n minus 1) else 0", "Step [0] 0"),
        ("n: big integer", "if n equals 0 then 0 else «F» of (n minus 1)", "NoLowerBound"),
        ("n: i8", "if n is less than 0 then 0 else «F» of (n minus 1)", "Step [0] 0"),
        ("n: integer", "if n is at most 0 then 0 else «F» of (n minus 1)", "Step [0] 0"),
        (
            "x: number",
            "if x is at most 0 then 0 else («F» of (x minus 1)) plus («F» of (x minus 0.5))",
            "Step [0] 2",
        ),
        ("x: number", "if x is at most 0 then «F» of (x minus 1) else 0", "NoLowerBound"),
        ("x: number", "if x is at most 0 then 0 else «F» of (x minus 0)", "NoDescent"),
        ("x: number", "if x is at most 0 then 0 else «F» of (x minus -1)", "NoDescent"),
        (
            "x: number, b: boolean",
            "if not (b or x is less than 1) then «F» of (x minus 1) and b else 0",
            "Step [0] 1",
        ),
        (
            "x: number, b: boolean",
            "if b and also x is less than 1 then 0 else «F» of (x minus 1) and b",
            "NoLowerBound",
        ),
        (
            "x: number, d: number",
            "if x is less than 0 or d is at most 0 then 0 else «F» of (x minus d) and d",
            "Step [0] 1",
        ),
        (
            "x: number, d: number",
            "if x is less than 0 or d is less than 0 then 0 else «F» of (x minus d) and d",
            "NoDescent",
        ),
        (
            "x: number, y: number",
            "if x is at most 0 or y is at most 0 then 0 else «F» of (x minus 1) and (y minus 1)",
            "Step [0] 1",
        ),
        (
            "x: number, s: string",
            "if x is at most 0 then 0 else «F» of (x minus 1) and (tail s)",
            "Structure [1] 0",
        ),
    ]);
}

#[test]
fn descent_may_be_lexicographic_permuted_or_mutual() {
    check_each(&[
        (
            "a: string, b: string",
            "(«F» of (tail a) and \"again\") plus («F» of a and (tail b))",
            "Structure [0, 1] 0",
        ),
        ("a: string, b: string", "«F» of b and (tail a)", "Structure [0, 1] 0"),
        (
            "a: string, b: string",
            "(«F» of (tail a) and \"again\") plus («F» of \"again\" and (tail b))",
            "NoDescent",
        ),
        ("a: string, b: string", "«F» of \"again\" and (tail a)", "NoDescent"),
    ]);
    let f = total("F", "n: number, s: string", "«G» of s");
    assert_eq!(verdict(&(f.clone() + &total("G", "s: string", "«F» of 0 and (tail s)"))), "Structure [1] 0");
    assert_eq!(verdict(&(f + &total("G", "s: string", "«F» of 0 and s"))), "NoDescent");
}

#[test]
fn a_long_ring_of_functions_is_within_the_budget() {
    let link =
        |at: usize| total(&format!("G{at}"), "a: string, b: string", &format!("«G{}» of b and a", at + 1));
    let ends = total("F", "s: string", "«G0» of s and s")
        + &total("G500", "a: string, b: string", "«F» of (tail b)");
    assert_eq!(verdict(&(ends + &(0..500).map(link).collect::<String>())), "Structure [0] 0");
}

#[test]
fn a_declared_measure_is_the_last_resort() {
    check_each(&[
        (
            "x: number",
            "decreases 9 minus x\n  if x is at least 9 then x else «F» of (x plus 1)",
            "Measure [] 1",
        ),
        ("s: string", "decreases «F» of s\n  «F» of (tail s)", "Structure [0] 0"),
        ("x: number", "decreases «F» of x\n  «F» of (x plus 1)", "MeasureRecurses"),
    ]);
    let cycle = total("F", "x: number", "decreases x\n  «G» of x") + &total("G", "x: number", "«F» of x");
    assert_eq!(verdict(&cycle), "MeasureMissing");
}

#[test]
fn an_unmarked_function_gets_no_guards() {
    let unmarked =
        |params| total("F", params, "if n is at most 0 then 0 else «F» of (n minus 1)").replace("total ", "");
    assert_eq!(verdict(&unmarked("n: nat")), "Exact [0] 0");
    assert_eq!(verdict(&unmarked("n: number")), "not shown");
}

#[test]
fn one_cause_gives_one_diagnostic() {
    let looping = total("G", "x: number", "«G» of x");
    let caller = total("F", "x: number", "(«G» of x) plus («G» of x)");
    assert_eq!(verdict(&format!("{caller}{looping}")), "NoDescent");
    assert_eq!(verdict(&format!("{caller}{}", looping.replace("total ", ""))), "CallsOrdinary");
    assert_eq!(verdict(&format!("{caller}{looping}").replace("total ", "")), "not shown");
}

#[test]
fn a_function_value_counts_against_whoever_passes_it() {
    let f = total("F", "x: number", "«Use» of (function «G») and x");
    let nested = total("G", "x: number", "«Use» of (function «H») and x") + &total("H", "x: number", "x");
    assert_eq!(verdict(&format!("{f}{nested}")), "Composition [] 0");
    assert_eq!(verdict(&(f.clone() + &total("G", "x: number", "«F» of x"))), "CycleThroughValue");
    assert_eq!(verdict(&(f + &total("G", "x: number", "x").replace("total ", ""))), "MayApplyOrdinary");

    let maker = "total function «Make»\n  returns (number -> number)\n  function «F»\n";
    assert_eq!(verdict(&(total("F", "x: number", "«Use» of «Make» and x") + maker)), "CycleThroughValue");
}

#[test]
fn a_lazy_stream_may_mention_itself_until_it_forces_itself() {
    let from = "total function «From»\n  accepts n: nat\n  returns «Stream»\n  variant «More» with first equal to n and rest equal to ";
    let f = total("F", "n: nat", "((«From» of n).rest of 1).first");
    assert_eq!(verdict(&format!("{f}{from}(function «From»)")), "Composition [] 0");

    let skip = "total function «Skip»\n  accepts make: (nat -> «Stream»), n: nat\n  returns «Stream»\n  (make of n).rest of n\n";
    assert_eq!(
        verdict(&format!("{f}{skip}{from}(function «Skip» with make equal to (function «From»))")),
        "CycleThroughValue"
    );
}

#[test]
fn a_function_over_its_own_container_can_loop() {
    let knot = "
record «Holder» of «A»
  judge: («A» -> number)

type «Knot»
  variant «Tie» contains holder: («Holder» of «Knot»)
";
    let pull = total("Pull", "k: «Knot»", "«Use» of k.holder.judge and k");
    let tie = "«Pull» of (variant «Tie» with holder equal to (record «Holder» with judge equal to (function «Pull»)))";
    assert_eq!(verdict(&format!("{knot}{pull}{}", total("F", "x: number", tie))), "CycleThroughValue");
}

#[test]
fn contracts_order_the_proofs_without_making_recursion() {
    let source = [
        total("F", "x: number", "ensures «same» result equals («G» of x)\n  «H» of x"),
        total("G", "x: number", "«F» of x"),
        total("H", "x: number", "x"),
        total("Unrelated", "x: number", "x"),
        "proposition «last»\n  claim («G» of 1) equals 1\n".to_owned(),
    ];
    let program = program(&source.concat());
    let termination = analyse(&program);
    let [f, g, h, unrelated] = ["F", "G", "H", "Unrelated"].map(|name| function(&program, name));
    assert!(!termination.is_recursive(f) && termination.descends_structurally(f));
    assert_eq!(termination.component(f), [f]);

    let functions = [vec![h], vec![f, g], vec![unrelated]]
        .map(|group| Vec::from_iter(group.into_iter().map(DeclarationId::Function)));
    assert_eq!(termination.proof_order()[..3], functions);
    assert!(matches!(termination.proof_order()[3][..], [DeclarationId::Proposition(_)]));
}
