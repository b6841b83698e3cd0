use flang_frontend::testing;
use flang_kernel::encode::Encoder;
use flang_lang::diagnostic::{Lang, Localize};
use flang_lang::eval::Compiled;
use flang_lang::ir::print::value_source;
use flang_lang::ir::{Arithmetic, ClaimId, ExprId, ExprKind, Prim, PropositionId, Value};
use flang_lang::termination;
use flang_solver::InProcess;
use rustc_hash::FxHashSet;

use super::oracle::{Oracle, Target};
use super::{Depth, Refuter, bounded, describe_input, falsify, find_fault};
use crate::ProgramContext;
use crate::inputs::Grammar;

const CLAIM: ClaimId = ClaimId::Proposition(PropositionId(0));

const DECLARATIONS: &str = "
object «Seat»
  row: nat
  guest may be string

type «Move»
  variant «Stay»
  variant «Hop» contains span: nat

function «Add»
  accepts a: number, b: number
  returns number
  a plus b

function «Span»
  accepts move: «Move»
  returns nat
  match move
    case variant «Hop» with span as s
      then s
    case any
      then 0

function «Triangle»
  accepts n: big integer
  returns big integer
  if n equals 0 then 0 else n plus («Triangle» of (n minus 1))

function «Counts from»
  accepts n: number, xs: list of nat
  returns boolean
  match xs
    case empty
      then true
    case head x and tail rest
      then x equals n and also («Counts from» of (n plus 1) and rest)
";

fn with_context<R>(source: &str, work: impl FnOnce(ProgramContext) -> R) -> R {
    let program = testing::program(&format!("{source}\n{DECLARATIONS}"));
    let termination = termination::analyse(&program);
    let compiled = Compiled::new(&program, &termination);
    work(ProgramContext { program: &program, termination: &termination, compiled: &compiled })
}

fn proposition(binders: &str, claim: &str) -> String {
    format!("proposition «p»\n  for all {binders}\n  claim {claim}\n")
}

/// Each claim fails on one input only, so a circuit that differs from the evaluator finds none.
#[test]
fn circuits_follow_every_form() {
    let list = "xs: list of nat";
    for (binders, claim, expected) in [
        (list, "not ((map xs as x → x plus 1) equals [3, 1, 2])", "[2, 0, 1]"),
        (
            list,
            "not ((length xs) equals 3 and also (filter xs where x → x is at least 2) equals [2, 3] and also (item 2 in xs) equals 1)",
            "[2, 1, 3]",
        ),
        (
            list,
            "not ((length xs) equals 3 and also (fold xs starting with 0 as n and x → (n times 100) plus x) equals 30201)",
            "[3, 2, 1]",
        ),
        (list, "not ((add 3 to (prepend 1 to xs)) equals [1, 2, 2, 3])", "[2, 2]"),
        (
            list,
            "not ((length xs) equals 2 and also (xs is nondecreasing) and also (xs contains 3) and also (xs contains 1))",
            "[1, 3]",
        ),
        (list, "not ((length xs) equals 4 and also (for all x from xs: x equals 2))", "[2, 2, 2, 2]"),
        (list, "(head xs) is at least 0", "[]"),
        (
            list,
            "not ((length xs) equals 12 and also («Counts from» of 0 and xs))",
            "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]",
        ),
        ("n: big integer", "(«Triangle» of n) is not equal to 45", "9"),
        ("n: nat", "((function «Add» with b equal to 4) of n) is not equal to 6", "2"),
        ("w: u8", "(w plus 1) is greater than 0", "u8 255"),
        (
            "ts: list of string",
            "not ((length ts) equals 2 and also (join ts by \"-\") equals \"b-ab\")",
            "[\"b\", \"ab\"]",
        ),
        (
            "ms: list of «Move»",
            "not ((map ms as m → «Span» of m) equals [2, 0] and also ((item 2 in ms) is variant «Stay»))",
            "[(variant «Hop» with «span» equal to 2), (variant «Stay»)]",
        ),
        (
            "s: «Seat»",
            "(update s with row equal to (s.row plus 1)) is not equal to (record «Seat» with row equal to 3)",
            "record «Seat» with «row» equal to 2",
        ),
        (
            "s: «Seat»",
            "s.row is not equal to 1 or s.guest is not equal to null",
            "record «Seat» with «row» equal to 1 and «guest» equal to null",
        ),
    ] {
        let found = with_context(&proposition(binders, claim), |context| {
            let grammar = Grammar::new(context.program, context.termination, CLAIM.declaration())?;
            let encoder = Encoder::new(context.program, context.termination);
            let mut oracle = Oracle::new(context, &encoder, Target::Claim(CLAIM), 1.0, &|| false);
            Some(value_source(
                context.program,
                &bounded::search(&mut oracle, CLAIM, &grammar, true)?[0],
                Lang::En,
            ))
        });
        assert_eq!(found.as_deref(), Some(expected), "{claim}");
    }
}

fn falsified(source: &str, depth: Depth, effort: f64, is_interrupted: bool) -> Option<String> {
    with_context(source, |context| {
        let violation =
            falsify(context, CLAIM, depth, effort, &mut InProcess::default(), &|| is_interrupted)?;
        Some(violation.counterexamples[0].input.localize(Lang::En))
    })
}

#[test]
fn depth_effort_and_interruption_bound_the_search() {
    let source =
        proposition("xs: list of nat", "(«Counts from» of 5 and xs) implies (length xs) is less than 15");
    let expected = format!("xs = {:?}", Vec::from_iter(5..20));
    assert_eq!(falsified(&source, Depth::Deep, 1.0, false), Some(expected));
    assert_eq!(falsified(&source, Depth::Quick, 1.0, false), None);
    assert_eq!(falsified(&source, Depth::Deep, 0.001, false), None);
    assert_eq!(falsified(&source, Depth::Deep, 1.0, true), None);
}

#[test]
fn running_out_of_steps_refutes_nothing() {
    let source = proposition("n: big integer", "(«Triangle» of n) is at least 0");
    assert_eq!(falsified(&source, Depth::Deep, 0.2, false), None);
}

#[test]
fn a_function_of_the_program_is_preferred_to_a_helper() {
    let helpers = |binders| {
        with_context(&proposition(binders, "(f of a) equals (f of b)"), |context| {
            let violation = falsify(context, CLAIM, Depth::Quick, 1.0, &mut InProcess::default(), &|| false);
            violation.unwrap().helpers.len()
        })
    };
    assert_eq!(helpers("f: (number -> number) and a: number and b: number"), 0);
    assert_eq!(helpers("f: (string -> string) and a: string and b: string"), 2);
}

#[test]
fn a_fault_is_sought_among_admissible_inputs_only() {
    let reaches = |requires: &str| {
        let source = format!(
            "function «Share»\n  accepts xs: list of big integer\n  returns big integer\n  requires «r» {requires}\n  \
             if xs equals [2, 0, 1] then 1 divided by (item 2 in xs) else 0\n"
        );
        with_context(&source, |context| {
            let program = context.program;
            let function = testing::function(context.program, "Share");
            let is_division = |expr: &ExprId| {
                matches!(program[*expr].kind, ExprKind::Prim { op: Prim::Arithmetic(Arithmetic::Divide), .. })
            };
            let site = program.walk(program[function].body).find(is_division).unwrap();
            find_fault(context, function, site, &|| false).is_some()
        })
    };
    assert!(reaches("xs contains 0"));
    assert!(!reaches("not (xs contains 0)"));
}

#[test]
fn narrow_preconditions_get_the_full_count_of_inputs() {
    for (binders, guard) in [
        (
            "y: number and m: number",
            "y is at least 1987 and also y is at most 2150 and also (y modulo 4) equals 0 and also m is at least 7 and also m is at most 12",
        ),
        ("s: string", "(length s) equals 14 and also s begins with \"NL\" and also s contains \"--\""),
        (
            "xs: list of nat",
            "(length xs) is at least 5 and also (item 2 in xs) equals (length xs) and also (head xs) equals 170",
        ),
        ("a: «Seat» and b: «Seat»", "b.row equals (a.row plus 317) and also a.guest is not equal to null"),
    ] {
        with_context(&proposition(&format!("{binders} such that {guard}"), "true"), |context| {
            let encoder = Encoder::new(context.program, context.termination);
            let run = Refuter::new(context, &encoder).test_run(CLAIM.declaration(), vec![CLAIM], &|| false);
            assert_eq!(run.claims[0].generated, 600, "{guard}");
            let shown = |input: &Vec<Value>| {
                describe_input(context.program, CLAIM.declaration(), input).localize(Lang::En)
            };
            let distinct: FxHashSet<_> = run.inputs.iter().map(shown).collect();
            assert!(distinct.len() > 550, "{guard}: {}", distinct.len());
        });
    }
}
