//! Tables of Burxt source, and what becomes of it.

use std::path::Path;

use flang_lang::diagnostic::{Lang, Localize, Severity};
use flang_lang::eval::{Checks, Compiled, Limits, Machine};
use flang_lang::ir::outline::Declaration;
use flang_lang::ir::print::value_source;
use flang_lang::termination;

use crate::testing::{NoImports, function};
use crate::{Checked, link};

fn checked(source: &str) -> Checked {
    link(Path::new("test.bx"), source, &NoImports).check()
}

fn messages(checked: &Checked, severity: Severity) -> String {
    let diagnostics = checked.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity);
    diagnostics.map(|diagnostic| diagnostic.problem.localize(Lang::En)).collect::<Vec<_>>().join("\n")
}

const PRELUDE: &str = "
    const DOZEN: Int = HALF * 2; const HALF: Int = 0x6; const FEE: Decimal<2> = -$1.5;
    enum Option<T> { None, Some(T) }
    class Box { w: Int, private h: Int,
        function square(w: Int) -> Box { return Box { h: w + 0, w }; }
        function (self) area() -> Int { return self.w * self.h; } }
    function or_else<T>(option: Option<T>, other: T) -> T {
        match option { None => { return other; } Some(value) => { return value; } } }
";

/// The value of a function with this type and body, or the message of what stopped it.
fn outcome(returns: &str, body: &str) -> String {
    let checked = checked(&format!("{PRELUDE} function f() -> {returns} {{ {body} }}"));
    if let Some(diagnostic) = checked.diagnostics.first() {
        return format!("{:?}: {}", diagnostic.severity, diagnostic.problem.localize(Lang::En));
    }
    let program = checked.program.unwrap();
    let compiled = Compiled::new(&program, &termination::analyse(&program));
    match Machine::new(&compiled, Limits::default(), Checks::Meaning).call(function(&program, "f"), &[]) {
        Ok(value) => value_source(&program, &value, Lang::En),
        Err(stop) => format!("stops: {}", stop.problem.code()),
    }
}

fn assert_outcomes(table: &[(&str, &str, &str)]) {
    for (returns, body, expected) in table {
        assert_eq!(outcome(returns, body), *expected, "{body}");
    }
}

#[test]
fn integers_trap_and_divide_as_burxt_does() {
    assert_outcomes(&[
        ("[Int]", "return [1 + 2 * 3, -DOZEN, 10 - 3 - 2, 0xFFFF_FFFF_FFFF_FFFF];", "[7, -12, 5, -1]"),
        ("[Int]", "return [divide_floor(7, -2), divide_floor(-7, 2), divide_floor(-7, -2)];", "[-4, -4, 3]"),
        (
            "[Int]",
            "return [divide_floor(-6, 2), divide_toward_zero(7, -2), remainder(-7, 2)];",
            "[-3, -3, -1]",
        ),
        (
            "[Int]",
            "return [shift_right_zeros(-1, 60), shift_right_sign(-8, 1), shift_left(3, 2)];",
            "[15, -4, 12]",
        ),
        ("[Int]", "return [bit_and(6, 3), bit_or(6, 3), bit_xor(6, 3), bit_not(0)];", "[2, 7, 5, -1]"),
        ("Int", "return 9223372036854775807 + 1;", "stops: FLANG_OVERFLOW"),
        ("Int", "return -0x8000000000000000;", "stops: FLANG_OVERFLOW"),
        ("Int", "return remainder(0x8000000000000000, -1);", "stops: FLANG_OVERFLOW"),
        ("Int", "return 7 / 2;", "Error: `/` does not divide Int: call divide_floor or divide_toward_zero"),
    ]);
}

#[test]
fn decimals_round_where_the_expected_type_says() {
    let (even, up) = ("Decimal<2, RoundHalfEven>", "Decimal<2, RoundHalfUp>");
    let inexact =
        "Error: the result is not exactly a Decimal<2>: name RoundHalfEven or RoundHalfUp in the type";
    assert_outcomes(&[
        (even, "return -1.25 / 2;", "-0.62"),
        (up, "return -1.25 / 2;", "-0.63"),
        (up, "return $1 / $3;", "0.33"),
        (even, "let a = 0.05; let h = 0.50; return a*h + a*h;", "0.04"),
        (even, "let a = 0.05; let h = 0.50; return a*h*10;", "0.20"),
        (even, "let a = 0.05; let h = 0.50; return a*h*10.001;", "0.25"),
        (up, "let x = $10; return x * 7.25%;", "0.73"),
        ("Decimal<2>", "return 3 * FEE;", "-4.50"),
        ("Decimal<6>", "let x = $10; let r = 7.25%; return x * r;", "0.725000"),
        ("String", "let a: Decimal<2, RoundHalfUp>= 0.05; return to_string(a * a);", "\"0.00\""),
        ("String", "let a = 0.05; return to_string(a * a);", "\"0.0025\""),
        ("Bool", "let x = $1; return x > 0.0;", "true"),
        ("Bool", "let x = $1; return 0.0 < x;", "Error: `<` does not apply to Decimal<1> and Decimal<2>"),
        ("Bool", "let x = $1; return x > 0;", "Error: `>` does not apply to Decimal<2> and Int"),
        ("Decimal<2>", "let x = $1; return x * x;", inexact),
        (even, "let x = $1; return x / 3;", inexact),
        ("Decimal<2>", "return 0.125;", "Error: the number does not fit Decimal<2> without losing digits"),
        (
            "Decimal<2>",
            "let x: Decimal<2, RoundHalfUp> = $1; return x;",
            "Error: expected Decimal<2>, found Decimal<2, RoundHalfUp>",
        ),
    ]);
}

#[test]
fn strings_classes_enums_and_arrays() {
    assert_outcomes(&[
        ("Int", "return len(\"aя€🙂\");", "10"),
        ("String", r#"let n = -2; return "\{{n + 1} // {n < 0}\}" + "\n";"#, r#""\{-1 // true\}\n""#),
        ("Int", "return Box.square(3).area();", "9"),
        ("Box", "return Box.square(3);", "Box { w: 3, h: 3 }"),
        ("Bool", "return Box.square(3) == Box.square(4);", "false"),
        ("Int", "return Box.square(3).h;", "Error: «h» is private to Box"),
        ("[Option<Int>]", "return [Option.None, Option.Some(1)];", "[Option.None, Option.Some(1)]"),
        ("Int", "return or_else(Option.Some(4), 5);", "4"),
        ("Int", "let xs = [4, 5]; return xs[0] * 10 + xs[len(xs) - 1];", "45"),
        ("Int", "let xs = [4, 5]; let at = 2; return xs[at];", "stops: FLANG_BUILTIN_ARGS"),
    ]);
}

#[test]
fn a_block_that_does_not_return_goes_on_after_its_statement() {
    assert_outcomes(&[
        ("Int", "if true { let a = 1; if a > 1 { return a; } } let a = 2; return a;", "2"),
        ("Int", "if false { return 1; } else if true { return 2; } else { return 3; }", "2"),
        ("Int", "match \"b\" { \"a\" => { return 1; }, \"b\" => { } _ => { return 2; } } return 3;", "3"),
        ("Int", "if true { return 1; }", "Error: not every path ends in `return`"),
        (
            "Int",
            "return 1; return 2;",
            "Error: this statement is never reached: it follows a `return`, `break` or `continue`",
        ),
        ("Int", "let a = 1; let a = 2; return a;", "Error: the name «a» is already taken"),
        ("Int", "match 1 { 1 => { return 1; } }", "Error: the `match` has no arm for `_`"),
        (
            "Int",
            "match Option.Some(1) { Some(n) => { return n; } }",
            "Error: the `match` has no arm for `None`",
        ),
    ]);
}

#[test]
fn an_unknown_name_is_no_error() {
    let reason = "Unjudged: the body of «f» is not judged: «go» is unknown or not supported";
    assert_eq!(outcome("Int", "go(1); return 1;"), reason);
}

#[test]
fn statements_run_as_burxt_runs_them() {
    let skipping =
        "let mutable n = 0; for i in 0..9 { if i == 2 { continue; } if i == 5 { break; } n += i; }";
    let growing = "let mutable n = 0; let mutable xs: [Int] = [1, 2]; for x in xs { if n == 0 { push(xs, 3); } n += 1; }";
    assert_outcomes(&[
        ("Int", &("if true { } ".repeat(40) + "return byte_at(\"a\", 0);"), "97"),
        ("Int", &format!("{skipping} return n;"), "8"),
        ("Int", &format!("{growing} return n;"), "3"),
        ("Int", "let mutable i = 7; while i < 3 { i += 1; } return i;", "7"),
        ("Bool", "return \"a\\0b\" == \"a\\0c\";", "true"),
        ("Int", "let n = 1; n = 2; return n;", "Error: «n» cannot be changed: it is not declared `mutable`"),
    ]);
}

#[test]
fn syntax_errors_say_what_was_expected() {
    let deep =
        format!("const A: Int = {}1{};", "(".repeat(300), format!("{})", "+1".repeat(150)).repeat(300));
    let table = [
        ("fn f() {}", "Burxt has no `fn`: write `function`"),
        ("const A: Decimal<2> = $1.005;", "`$1.005` is not a number"),
        ("const A: Int = 9223372036854775808;", "`9223372036854775808` is not a number"),
        ("const A: String = \"{1\";", "a `{` in the string is not closed"),
        ("const A: Decimal<19> = 1.0;", "expected a scale from 0 to 18, found `19`"),
        ("function f() -> Int { return 1 +; }", "expected an expression, found `;`"),
        ("function f() -> Bool { return 1 < 2 < 3; }", "expected `;`, found `<`"),
        ("function f() -> Int { while true {", "the bracket '{' is not closed"),
        ("const A: Int = 1; use \"a.bx\";", "every `use` goes at the top"),
        ("just words", "expected `=`, found `words`"),
        (&deep, "deeper than 500"),
    ];
    for (source, message) in table {
        let checked = checked(source);
        assert!(
            messages(&checked, Severity::Error).contains(message),
            "{}",
            messages(&checked, Severity::Error)
        );
        assert!(checked.program.is_none() && checked.rejected.is_none() && checked.diagnostics.len() == 1);
    }
}

fn declarations(source: &str) -> Vec<Declaration> {
    let checked = checked(source);
    checked.program.or(checked.rejected).unwrap().outline.declarations
}

#[test]
fn the_outline_has_every_declaration_even_beside_a_type_error() {
    let source = "
        use \"std/missing.bx\";
        const CAP: Decimal<2> = $1.5;
        external function put(text: String, amount: Decimal<2> as scaled) -> CInt touches files;
        interface Priced<T> { function price(mutable self, of: T) -> Int function name(self) -> String }
        public class Till implements Priced<Int>, Named { private cash: Decimal<2, RoundHalfUp>,
            private pure function (self) is_empty() -> Bool { return self.cash; } }
        for i in 0..3 { print(i); }
        enum Shape { Dot, Line(Int, [Int; 2]), }
        implement Named for Till { function (mutable self) name() -> (Int, dynamic Named) { } }
        function pick<T: Ordered>(mutable xs: [T]) -> T allocates nothing touches clock, input { }";
    let line = |it: &Declaration| {
        let marks = [(it.is_public, " public"), (it.is_private, " private"), (it.is_pure, " pure")];
        let marks: String = marks.iter().filter(|mark| mark.0).map(|mark| mark.1).collect();
        format!("{:?} {}: {}{marks} {}", it.kind, it.name, it.shape, it.effects.join("+")).trim().to_owned()
    };
    assert_eq!(
        declarations(source).iter().map(line).collect::<Vec<_>>(),
        [
            "Const CAP: Decimal<2> = 150e-2",
            "External put: (String, Decimal<2>) -> CInt files",
            "Interface Priced: 2 method(s)",
            "Class Till: 1 field(s) public",
            "Field Till.cash: Decimal<2, RoundHalfUp> public private",
            "Method Till.is_empty: (Till) -> Bool public private pure",
            "Enum Shape: Dot | Line(Int, [Int; 2])",
            "Method Till.name: (mutable Till) -> (Int, dynamic Named) public",
            "Function pick: (mutable [T]) -> T clock+input",
        ]
    );
}

#[test]
fn spelling_does_not_count_in_normal_texts_but_meaning_does() {
    let all = declarations(
        "function a(w: Int [> h], h: Int [low(it)]) -> Box { return Box { w, h }; }
         function b(x: Int, y: Int) -> Box requires (x) > y requires low( y ) { return Box { w: x, h: y }; }
         function c(h: Int, w: Int) -> Box { return Box { h, w }; }
         function low(n: Int) -> Bool { while true { } }",
    );
    let normals = |at: usize| all[at].requires.iter().map(|clause| &clause.normal).collect::<Vec<_>>();
    assert_eq!(normals(0), normals(1));
    assert_eq!([&all[0].requires[0].text, &all[0].requires[1].text], ["w > h", "low(h)"]);
    assert_eq!(all[0].requires[1].mentions, ["low"]);
    assert_eq!(all[0].body, all[1].body);
    assert_ne!(all[0].body, all[2].body);
}

#[test]
fn nothing_in_the_ir_calls_a_stand_in() {
    let source = "
        function looped(n: Int) -> Int { return elsewhere(n); }
        function ping(n: Int) -> Int { return pong(n); }
        function pong(n: Int) -> Int { return ping(looped(n)); }
        function guarded(n: Int [ping(it) > 0, > 1]) -> Int { return n; }
        function caller(n: Int) -> Int { return guarded(2); }
        function promising(n: Int) -> Int [caller(it) > 0, > 0] { return n; }";
    let program = checked(source).program.unwrap();
    let all = &program.outline.declarations;
    assert_eq!(
        all.iter().map(|it| it.is_body_judged).collect::<Vec<_>>(),
        [false, false, false, false, false, true]
    );
    assert!(all.iter().all(|it| program.is_stand_in(it.function.unwrap()) != it.is_body_judged));
    for clauses in [&all[3].requires, &all[5].ensures] {
        assert_eq!(clauses.iter().map(|clause| clause.position).collect::<Vec<_>>(), [None, Some(0)]);
    }
    assert!(!program.exprs.iter().any(|expr| matches!(expr.kind, flang_lang::ir::ExprKind::Call { .. })));
}
