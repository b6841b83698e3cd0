//! The schemas against an independent validator, with the evaluator as the judge of what is admitted.

use std::path::Path;

use flang_frontend::testing::NoImports;
use flang_lang::diagnostic::{Lang, Localize};
use flang_lang::eval::json::{Json as Document, from_json};
use flang_lang::eval::{Checks, Limits, Machine};
use flang_lang::ir::{Decimal, DeclarationId};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::{Union, ValueTree};
use proptest::test_runner::TestRunner;
use serde_json::{Value as Json, json};

use super::clauses::Coverage::{self, Nothing, Part, Whole};
use super::{Options, Tool, pattern, tools};
use crate::driver::Module;

const FLANG_PRELUDE: &str = "\
object «Box»
  size: integer
  tag may be string

type «Tree»
  variant «Leaf»
  variant «Bud»
  variant «Fork» contains left: «Tree», load: nat

total function «Limit»
  returns number
  2 plus 3

total function «Small»
  accepts n: number
  returns boolean
  n is less than «Limit»
";

const BURXT_PRELUDE: &str =
    "const LIMIT: Int = 2 + 3;\nconst FEE: Decimal<2> = $1.50;\nclass Box { size: Int }\n";

/// A parameter `x`, what may be said of it, and the values to try.
#[derive(Clone, Debug)]
struct Subject {
    ty: &'static str,
    /// Compared with each of `constants`.
    term: &'static str,
    constants: &'static [&'static str],
    others: &'static [&'static str],
    values: &'static str,
}

const INTEGERS: &str = "[-129, -4, -3, -1, 0, -0.0, 1, 2, 2.5, 3, 4, 5, 6, 127, 128, 9007199254740991, 9007199254740992, \
    9223372036854775807, 9223372036854775808, -9223372036854775808, true, null]";
const DECIMALS: &str = r#"["-3.01", "-3", "-2.99", "-0.00", "0", "0.0", "0.01", "1.49", "1.5", "01.50", "1.500", "1.51",
    "19.98", "19.99", "20", "19.999", "1.", ".5", "+1", "1e1", "", "92233720368547758.07", "92233720368547758.08",
    "-92233720368547758.08", "-92233720368547758.09"]"#;
const TEXTS: &str = r#"["", "a", "я", "ab", "яя", "😀😀", "abc", "abcd", 1]"#;
const LISTS: &str = "[[], [0], [1], [2], [1, 2], [2, 2], [1, 1, 7], [-1], [1, 2, 3, 4], {}]";
const BOXES: &str = r#"[{}, {"size": -1}, {"size": 0}, {"size": 3}, {"size": 5}, {"size": 6, "more": 1},
    {"size": 3, "tag": null}, {"size": 3, "tag": "a"}]"#;

const fn numeric(ty: &'static str, constants: &'static [&'static str], values: &'static str) -> Subject {
    Subject { ty, term: "x", constants, others: &[], values }
}

const FLANG_SUBJECTS: &[Subject] = &[
    Subject {
        others: &[
            "«Small» of x",
            "x is at most y",
            "[1, 3] contains x",
            "x is not equal to (0 divided by 0)",
        ],
        ..numeric(
            "number",
            &["0", "2.5", "-3", "«Limit»", "(1 divided by 0)"],
            r#"[-4, -3, 0, -0.0, 1, 2.4, 2.5, 3, 5, 1e300, "NaN", "Infinity", "-Infinity", "none"]"#,
        )
    },
    numeric("weight", &["0", "2.5"], r#"[-1, 0, 2.5, 3, "NaN", "Infinity", "-Infinity"]"#),
    numeric("nat", &["0", "1", "2.5", "«Limit»"], INTEGERS),
    numeric("i8", &["0", "-3", "127"], INTEGERS),
    numeric("i64", &["0", "-3", "5"], INTEGERS),
    numeric("big integer", &["0", "-3", "9007199254740992"], INTEGERS),
    numeric("decimal 2", &["0", "-3", "1.5", "19.99"], DECIMALS),
    numeric("big decimal 2", &["0", "-3", "1.5", "19.99"], DECIMALS),
    Subject {
        ty: "string",
        term: "(length x)",
        constants: &["0", "2", "2.5", "-1"],
        others: &["empty x", "x equals \"a\"", "\"яя\" equals x", "x begins with \"a\""],
        values: TEXTS,
    },
    Subject {
        ty: "list of nat",
        term: "(length x)",
        constants: &["0", "2"],
        others: &[
            "x equals []",
            "for all n from x: n equals 1",
            "for all n from x: n equals 2",
            "for all n from x: «Small» of n",
            "for all n from x: y is greater than 3",
            "for all n from x: (for all m from x: n equals 1 or m equals 2)",
        ],
        values: LISTS,
    },
    Subject {
        ty: "«Box»",
        term: "x.size",
        constants: &["0", "3"],
        others: &["x.tag equals \"a\""],
        values: BOXES,
    },
    Subject {
        ty: "«Tree»",
        term: "y",
        constants: &["1"],
        others: &["x is variant «Leaf»", "x is variant «Fork»", "x equals (variant «Bud»)"],
        values: r#"["Leaf", "Bud", "Fork", {"variant": "Leaf"}, {"variant": "Bud"}, {"variant": "Root"}, {"variant": "Fork"}, {},
            {"variant": "Fork", "left": {"variant": "Leaf"}, "load": 1},
            {"variant": "Fork", "left": {"variant": "Fork", "left": {"variant": "Bud"}, "load": -1}, "load": 1}]"#,
    },
    Subject {
        ty: "boolean",
        term: "y",
        constants: &["1"],
        others: &["x", "x equals false"],
        values: "[true, false, 0]",
    },
];

const BURXT_SUBJECTS: &[Subject] = &[
    Subject { others: &["x <= y"], ..numeric("Int", &["0", "-3", "LIMIT", "0x80"], INTEGERS) },
    numeric("Decimal<2>", &["$0.00", "-3.00", "FEE", "19.99"], DECIMALS),
    Subject {
        ty: "String",
        term: "len(x)",
        constants: &["0", "1", "2"],
        others: &["x == \"a\""],
        values: TEXTS,
    },
    Subject { ty: "[Int]", term: "len(x)", constants: &["0", "2"], others: &[], values: LISTS },
    Subject { ty: "Box", term: "x.size", constants: &["0", "LIMIT"], others: &[], values: BOXES },
];

struct Language {
    file: &'static str,
    subjects: &'static [Subject],
    comparisons: [&'static str; 6],
    connectives: &'static [&'static str],
    not: &'static str,
    source: fn(&str, &[String]) -> String,
}

const FLANG: Language = Language {
    file: "test.flang",
    subjects: FLANG_SUBJECTS,
    comparisons: [
        "is less than",
        "is at most",
        "is greater than",
        "is at least",
        "equals",
        "is not equal to",
    ],
    connectives: &["and also", "or", "implies"],
    not: "not ",
    source: |ty, clauses| {
        let clause = |(at, clause)| format!("  requires «{at}» {clause}\n");
        let requires: String = clauses.iter().enumerate().map(clause).collect();
        format!(
            "{FLANG_PRELUDE}\ntotal function «f»\n  accepts x: {ty}, y: number\n  returns number\n{requires}  0\n"
        )
    },
};

const BURXT: Language = Language {
    file: "test.bx",
    subjects: BURXT_SUBJECTS,
    comparisons: ["<", "<=", ">", ">=", "==", "!="],
    connectives: &["&&", "||"],
    not: "!",
    source: |ty, clauses| {
        let requires: String = clauses.iter().map(|clause| format!("  requires {clause}\n")).collect();
        format!("{BURXT_PRELUDE}function f(x: {ty}, y: Int) -> Int\n{requires}{{ return 0; }}\n")
    },
};

impl Language {
    fn clause(&'static self, subject: &Subject) -> impl Strategy<Value = String> + use<> {
        let term = subject.term;
        let comparison = (select(&self.comparisons[..]), select(subject.constants), any::<bool>()).prop_map(
            move |(operator, constant, is_swapped)| match is_swapped {
                true => format!("{constant} {operator} {term}"),
                false => format!("{term} {operator} {constant}"),
            },
        );
        let others = subject.others.iter().map(|other| (1, Just((*other).to_owned()).boxed()));
        Union::new_weighted(others.chain([(3, comparison.boxed())]).collect()).prop_recursive(
            2,
            4,
            2,
            |inner| {
                prop_oneof![
                    1 => inner.clone().prop_map(|clause| format!("{}({clause})", self.not)),
                    3 => (inner.clone(), select(self.connectives), inner)
                        .prop_map(|(left, connective, right)| format!("({left}) {connective} ({right})")),
                ]
            },
        )
    }

    fn load(&self, ty: &str, clauses: &[String]) -> (Module, Tool) {
        let source = (self.source)(ty, clauses);
        let module = Module::load(Path::new(self.file), &source, &NoImports);
        let Some(typed) = module.typed() else {
            let messages: Vec<_> =
                module.diagnostics().iter().map(|it| it.problem.localize(Lang::En)).collect();
            panic!("{source}\n{messages:?}")
        };
        let options = Options { lang: Lang::En, ..Options::default() };
        let tool = tools(typed.program, typed.sources, &|_| true, &options).pop().unwrap();
        (module, tool)
    }

    /// Returns how many inputs were admitted, and how many the schema had to reject.
    fn compare(&self, subject: &Subject, clauses: &[String]) -> (usize, usize) {
        let (module, tool) = self.load(subject.ty, clauses);
        let (typed, function) = (module.typed().unwrap(), tool.signature.function.unwrap());
        let (program, compiled) = (typed.program, typed.compile());
        let mut machine =
            Machine::new(&compiled, Limits::default(), Checks::Contracts { skip: Default::default() });
        let schema = &tool.entry["inputSchema"];
        let validator =
            jsonschema::draft202012::new(schema).unwrap_or_else(|error| panic!("{error}: {schema}"));
        let mut portable = schema.clone();
        super::profile::make_portable(&mut portable, Lang::En);
        let portable = jsonschema::draft202012::new(&portable).unwrap();
        let (mut admitted, mut rejected) = (0, 0);
        for x in serde_json::from_str::<Vec<Json>>(subject.values).unwrap() {
            for y in [json!(1), json!(4)] {
                let read = |(given, param): (&Json, &flang_lang::ir::Local)| {
                    from_json(program, &Document::parse(&given.to_string()).unwrap(), &param.ty).ok()
                };
                let args: Option<Vec<_>> =
                    [&x, &y].into_iter().zip(program[function].scope.params()).map(read).collect();
                let unmet = |args: Vec<_>| {
                    let mut holds = |condition| {
                        machine.condition(DeclarationId::Function(function), condition, &args, None)
                            == Ok(flang_lang::ir::Value::Bool(true))
                    };
                    let clauses = tool.signature.requires.iter().zip(&tool.coverage);
                    clauses
                        .filter(|(clause, _)| !holds(clause.condition.unwrap()))
                        .map(|(_, it)| *it)
                        .collect()
                };
                // A value outside its type must be rejected as surely as one that fails an expressed clause.
                let unmet: Vec<Coverage> = args.map_or(vec![Whole], unmet);
                let is_valid = validator.is_valid(&json!({ "x": x, "y": y }));
                let case = || format!("x = {x}, y = {y}\n{}: {clauses:?}\n{schema}", subject.ty);
                assert!(is_valid || !unmet.is_empty(), "admitted, yet rejected: {}", case());
                assert!(!is_valid || !unmet.contains(&Whole), "refused, yet valid: {}", case());
                assert!(
                    !is_valid || portable.is_valid(&json!({ "x": x, "y": y })),
                    "not portably: {}",
                    case()
                );
                admitted += usize::from(unmet.is_empty());
                rejected += usize::from(unmet.contains(&Whole));
            }
        }
        (admitted, rejected)
    }

    fn agrees_with_the_evaluator(&'static self) {
        let mut runner = TestRunner::deterministic();
        for subject in self.subjects {
            let clauses = proptest::collection::vec(self.clause(subject), 1..=2);
            let (_, by_type) = self.compare(subject, &[]);
            let counts: Vec<_> = (0..120)
                .map(|_| self.compare(subject, &clauses.new_tree(&mut runner).unwrap().current()))
                .collect();
            let telling =
                counts.iter().filter(|(admitted, rejected)| *admitted > 0 && *rejected > by_type).count();
            assert!(telling >= 5, "{}: the clauses were hardly ever expressed", subject.ty);
        }
    }

    fn reads(&self, cases: &[(&str, &str, Coverage, Json)]) {
        for (ty, clause, coverage, keywords) in cases {
            let (_, tool) = self.load(ty, &[(*clause).to_owned()]);
            let schema = &tool.entry["inputSchema"]["properties"]["x"];
            assert_eq!(tool.coverage, [*coverage], "{clause}");
            for (pointer, expected) in keywords.as_object().unwrap() {
                let found = schema.pointer(&format!("/{pointer}")).unwrap_or(&Json::Null);
                assert_eq!(found, expected, "{pointer} of {clause}: {schema}");
            }
        }
    }
}

#[test]
fn a_flang_schema_admits_what_the_function_does_and_rejects_what_it_claims_to() {
    FLANG.agrees_with_the_evaluator();
}

#[test]
fn a_burxt_schema_admits_what_the_function_does_and_rejects_what_it_claims_to() {
    BURXT.agrees_with_the_evaluator();
}

#[test]
fn flang_clauses_become_keywords() {
    FLANG.reads(&[
        ("nat", "«Limit» is at least x", Whole, json!({ "minimum": 0, "maximum": 5 })),
        (
            "nat",
            "x is greater than 0 and also «Small» of x",
            Whole,
            json!({ "exclusiveMinimum": null, "minimum": 1, "maximum": 4 }),
        ),
        ("i32", "x equals 3 or x equals 2", Whole, json!({ "enum": null, "minimum": 2, "maximum": 3 })),
        ("nat", "x is at least 2 and also x is at most y", Part, json!({ "minimum": 2 })),
        ("nat", "x is less than 2 or x is greater than 7", Nothing, json!({ "minimum": 0 })),
        ("integer", "x is not equal to 0", Nothing, json!({ "not": null })),
        ("string", "x equals \"a\" or \"b\" equals x", Whole, json!({ "enum": ["a", "b"] })),
        ("string", "(length x) is less than 4", Whole, json!({ "maxLength": 3 })),
        ("list of nat", "not (empty x)", Whole, json!({ "minItems": 1 })),
        (
            "list of «Box»",
            "for all b from x: b.size is at most 9",
            Whole,
            json!({ "items/properties/size/maximum": 9 }),
        ),
        (
            "decimal 2",
            "x is at least 0.5 and also x is less than 1",
            Whole,
            json!({ "minimum": 0.5, "pattern": r"^0*0\.[5-9][0-9]?0*$" }),
        ),
    ]);
}

#[test]
fn burxt_clauses_become_keywords() {
    BURXT.reads(&[
        ("Int", "0 < x && x <= LIMIT", Whole, json!({ "type": "integer", "minimum": 1, "maximum": 5 })),
        ("Int", "x != 0", Whole, json!({ "not/enum": [0] })),
        ("Decimal<2>", "x >= FEE", Whole, json!({ "type": "string", "minimum": 1.5 })),
        ("Decimal<4>", "x < 12.5%", Whole, json!({ "maximum": 0.1249 })),
        ("[Int]", "len(x) <= 3", Whole, json!({ "maxItems": 3 })),
        ("String", "len(x) > 0", Whole, json!({ "minLength": 1 })),
        ("String", "len(x) <= 3", Nothing, json!({ "maxLength": null })),
        ("Box", "x.size >= 1", Whole, json!({ "properties/size/minimum": 1 })),
    ]);
}

#[test]
fn a_pattern_matches_exactly_the_numerals_in_its_range() {
    let end = || {
        let round =
            (0..18u32, -9..=9i64, -1..=1i64).prop_map(|(power, digit, off)| digit * 10i64.pow(power) + off);
        proptest::option::weighted(0.9, prop_oneof![-1200..1200i64, any::<i64>(), round])
    };
    let cases = (end(), end(), select(vec![0u8, 1, 2, 4, 18]), proptest::collection::vec(end(), 20));
    let mut runner = TestRunner::deterministic();
    for _ in 0..300 {
        let (least, greatest, scale, others) = cases.new_tree(&mut runner).unwrap().current();
        let (least, greatest) =
            if greatest.is_some() && least > greatest { (greatest, least) } else { (least, greatest) };
        let pattern = pattern::numerals(&[(least.map(i128::from), greatest.map(i128::from))], Some(scale));
        let validator = jsonschema::draft202012::new(&json!({ "pattern": pattern })).unwrap();
        let steps = (0..18).flat_map(|power| [10i64.pow(power), -10i64.pow(power)]).chain([0]);
        let centres = || [least, greatest, Some(0)].into_iter().flatten();
        let near = steps.flat_map(|step| centres().map(move |centre| centre.saturating_add(step)));
        for count in near.chain(others.into_iter().flatten()) {
            let is_inside = least <= Some(count) && greatest.is_none_or(|end| count <= end);
            let full = Decimal { count, scale }.to_string();
            let short = if scale == 0 { &full } else { full.trim_end_matches('0').trim_end_matches('.') };
            let point = if scale == 0 { "." } else { "" };
            let [padded, finer] = ["00", "01"].map(|digits| format!("{full}{point}{digits}"));
            for (text, expected) in
                [(&*full, is_inside), (short, is_inside), (&padded, is_inside), (&finer, false)]
            {
                assert_eq!(validator.is_valid(&json!(text)), expected, "{text} against {pattern}");
            }
        }
    }
}

#[test]
fn the_pattern_of_dates_matches_exactly_those_that_are_read() {
    let source = "uses «Date and time»\ntotal function «f» accepts x: «Date» returns number\n  0\n";
    let module = Module::from_text(source);
    let typed = module.typed().unwrap();
    let tool = tools(typed.program, typed.sources, &|_| true, &Options::default()).pop().unwrap();
    let validator = jsonschema::draft202012::new(&tool.entry["inputSchema"]).unwrap();
    let ty = &typed.program[tool.signature.function.unwrap()].scope.params()[0].ty;
    let days = [0, 1, 10, 100, 400, 1900, 2000, 2023, 2024, 9999].into_iter().flat_map(|year| {
        (0..14).flat_map(move |month| (0..33).map(move |day| format!("{year:04}-{month:02}-{day:02}")))
    });
    let odd =
        ["2026-1-31", "2026/01/31", "2026-01-31T00:00", "+026-01-31", "2e03-01-31", ""].map(str::to_owned);
    let mut read = 0;
    for text in days.chain(odd) {
        let is_read = from_json(typed.program, &Document::String(text.as_str().into()), ty).is_ok();
        assert_eq!(validator.is_valid(&json!({ "x": text })), is_read, "{text}");
        read += usize::from(is_read);
    }
    assert_eq!(read, 9 * 365 + 3);
}
