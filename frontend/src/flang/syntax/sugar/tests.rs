use std::path::Path;

use flang_lang::diagnostic::{Diagnostic, Lang, Localize};
use flang_lang::eval::{Checks, Compiled, Limits, Machine};
use flang_lang::ir::print::value_source;
use flang_lang::termination::analyse;

use crate::link;
use crate::testing::{NoImports, function, program};

/// The value of the function `Main`, or the code of its error.
fn run(source: &str) -> String {
    let program = program(source);
    let compiled = Compiled::new(&program, &analyse(&program));
    let mut machine =
        Machine::new(&compiled, Limits::default(), Checks::Contracts { skip: Default::default() });
    match machine.call(function(&program, "Main"), &[]) {
        Ok(value) => value_source(&program, &value, Lang::En),
        Err(stop) => stop.problem.code().to_string(),
    }
}

/// Each diagnostic as its code and the first line of the text that it points at.
fn problems(source: &str) -> String {
    let linked = link(Path::new("m.flang"), source, &NoImports);
    let show = |diagnostic: &Diagnostic| {
        let text = linked.sources.snippet(diagnostic.span.unwrap()).lines().next().unwrap_or_default();
        format!("{}({text})", diagnostic.code()).replace("FLANG_", "")
    };
    linked.check().diagnostics.iter().map(show).collect::<Vec<_>>().join(" ")
}

/// `Main` calls a function with this body on `xs = [3, 1, 4]` and `n = 10`. `; ` stands for a line break.
fn with_body(body: &str) -> String {
    let body = body.replace("; ", "\n").replace('\n', "\n  ");
    format!(
        "total function «F» accepts xs: list number, n: number returns number\n  {body}\n\
         total function «Main» returns number\n  «F» of [3, 1, 4] and 10\n"
    )
}

fn with_loop(lines: &str) -> String {
    with_body(&format!("loop «L»\n  {}", lines.replace("; ", "\n  ")))
}

const SUM: &str = "keep s: number equal to 0; at the end s";

#[test]
fn a_loop_computes_what_its_lines_say() {
    let cases = [
        ("for each x in xs; SUM; continue: s becomes s plus x", "8"),
        ("for each x: number in xs; SUM; continue: s becomes s plus x times n", "80"),
        ("for each x in xs; SUM; if x equals 1 then continue else continue: s becomes s plus x", "7"),
        ("for each x in []; SUM; continue: s becomes 1", "0"),
        ("for each x in xs; at the end n; continue", "10"),
        ("continue: s becomes s plus x; SUM; for each x in xs", "8"),
        ("for each x in xs; SUM; let s equals s plus x; continue", "8"),
        ("for each x in xs; SUM; (continue: s becomes x)", "4"),
        (
            "for each x: number in xs; SUM; if x is less than 2 then s times n else continue: s becomes x",
            "30",
        ),
        ("for each x: number in xs; while x is not equal to 4; SUM; continue: s becomes s plus x", "4"),
        (
            "for each x: number in xs; steps at most 2, else s times x; SUM; continue: s becomes s plus x",
            "16",
        ),
        ("for each x: number in xs; steps at most 3, else -1; SUM; continue: s becomes s plus x", "8"),
        (
            "for each x: number in xs; SUM; match x;   case 1 then s;   case any then continue: s becomes x",
            "3",
        ),
        ("while s is less than n; decreases n minus s; SUM; continue: s becomes s plus 5", "10"),
        ("while s is less than n; decreases n; SUM; continue: s becomes s plus 5", "FLANG_MEASURE"),
        ("while s is less than n; steps at most 3, else -1; SUM; continue: s becomes s plus 5", "10"),
        ("while s is less than n; steps at most 2, else -1; SUM; continue: s becomes s plus 5", "-1"),
        ("while true; steps at most 0, else -1; SUM; continue", "-1"),
        (
            "for each x in xs; keep a: number equal to 1, b: number equal to 2; at the end a times 10 plus b; \
             continue: a becomes b, b becomes a",
            "21",
        ),
        (
            "while true; steps at most 2, else n plus m; keep n: number equal to 1; keep m: number equal to n; \
             at the end 0; continue: n becomes n plus 1",
            "13",
        ),
        (
            "for each x: number in xs; SUM; always «small» s is less than 4; continue: s becomes s plus x",
            "FLANG_PRECONDITION",
        ),
        (
            "for each x: number in xs; SUM; ensures «small» result is less than 4; continue: s becomes x",
            "FLANG_PROPERTY",
        ),
    ];
    for (lines, expected) in cases {
        assert_eq!(run(&with_loop(&lines.replace("SUM", SUM))), expected, "{lines}");
    }
}

#[test]
fn a_loop_sees_what_encloses_it() {
    let cases = [
        ("let k equals 2; loop «L»;   for each x in xs;   SUM;   continue: s becomes s plus x times k", "16"),
        (
            "let n equals 2; loop «L»;   for each x: number in xs;   while true;   at the end n;   continue",
            "2",
        ),
        ("let t equals loop «L»;   for each x in xs;   SUM;   continue: s becomes s plus x; t plus n", "18"),
        (
            "let found equals loop «L» returns boolean;   for each x: number in xs;   at the end false;   \
             if x equals 4 then true else continue; if found then 1 else 0",
            "1",
        ),
        // The end of an inner fold goes on with the outer loop.
        (
            "loop «Outer»;   for each x in xs;   SUM;   loop «Inner»;     for each y in xs;     \
             keep t: number equal to 0;     at the end continue: s becomes s plus t;     \
             continue: t becomes t plus x times y",
            "64",
        ),
        // What only the inner loop mentions passes through the outer one.
        (
            "loop «Outer»;   for each x: number in xs;   while true;   SUM;   let t equals loop «Inner»;     \
             while true;     steps at most 1, else x times n plus s;     at the end 0;     continue;   \
             continue: s becomes t",
            "80",
        ),
    ];
    for (body, expected) in cases {
        assert_eq!(run(&with_body(&body.replace("SUM", &SUM.replace("; ", ";   ")))), expected, "{body}");
    }
}

#[test]
fn a_russian_loop_finds_case_forms_and_type_parameters() {
    let source = "\
тотальная функция «После» от «Т» принимает заказы: список «Т», метка: «Т» возвращает «Т»
  цикл «Обход»
    для каждого очередной: «Т» из заказов
    храним нашли: признак равным нет
    в конце метку
    если нашли
      то очередной
      иначе дальше: нашли станет очередной равен метке
функция «Main» возвращает строка
  «После» от [\"а\", \"б\", \"в\"] и \"б\"
";
    assert_eq!(run(source), "\"в\"");
}

#[test]
fn the_words_remain_names() {
    let words = "loop while keep continue becomes class implements interface method always this \
                 цикл пока храним дальше станет класс есть интерфейс метод всегда этот";
    for word in words.split(' ') {
        let plain = format!("let {word} equals n; if {word} equals 0 then {word} else;   {word}");
        assert_eq!(run(&with_body(&plain)), "10", "{word}");
        let in_loop = format!("for each {word} in xs; {SUM}; continue: s becomes s plus {word}");
        assert_eq!(run(&with_loop(&in_loop)), "8", "{word}");
    }
    let class = "class «C»\n  method: number\n  always: number\n  method «M» returns number\n    method plus always\n";
    assert_eq!(problems(class), "");
}

#[test]
fn a_malformed_loop_is_one_error_at_its_cause() {
    let cases = [
        ("for each x in xs; continue", "SUGAR_LOOP(loop «L»)"),
        ("SUM; continue", "SUGAR_LOOP(loop «L»)"),
        ("while true; SUM; continue", "SUGAR_LOOP(loop «L»)"),
        ("for each x in xs; SUM", "SUGAR_LOOP(loop «L»)"),
        ("for each x: number in xs; SUM; x", "SUGAR_LOOP(loop «L»)"),
        ("while true; steps at most 3; SUM; continue", "SUGAR_LOOP(steps at most 3)"),
        ("for each x in xs; keep s equal to 0; at the end s; continue", "SUGAR_LOOP(s)"),
        ("for each x in xs; keep s: number; at the end s; continue", "SUGAR_LOOP(s: number)"),
        ("for each x in xs; SUM; at the end 1; continue", "SUGAR_LOOP(at)"),
        ("for each s in xs; SUM; continue", "SUGAR_LOOP(s)"),
        ("for each x in xs; SUM; if x equals 1 then s else continue", "SUGAR_LOOP(x)"),
        ("for each x in xs; SUM; continue: n becomes 1", "SUGAR_LOOP(n)"),
        ("for each x in xs; SUM; continue: s becomes 1, s becomes 2", "SUGAR_LOOP(s)"),
        ("for each x in xs; SUM; let y equals (continue); continue", "SUGAR_LOOP(continue)"),
        ("for each x in xs; at the end (continue); continue", "SUGAR_LOOP(continue)"),
        ("for each x: number in xs; while true; at the end n; let n equals 1; continue", "SUGAR_LOOP(n)"),
        ("for each n: number in xs; while true; at the end n; continue", "SUGAR_LOOP(n)"),
        (
            "for each x: number in xs; while true; SUM; let «L — tail» equals xs; continue",
            "SUGAR_LOOP(«L — tail»)",
        ),
        ("for each «L — step» in xs; SUM; continue", "SUGAR_LOOP(«L — step»)"),
        ("for each x in xs; kep s: number equal to 0", "PARSE(kep)"),
        ("for each x in xs; SUM; continue; continue", "PARSE(continue)"),
        ("for each x in n; SUM; continue", "TYPE(n)"),
        ("for each x: string in xs; SUM; continue", "TYPE(x)"),
        ("for each x in xs; SUM; continue: s becomes \"a\"", "TYPE(\"a\")"),
        ("for each x in xs; keep s: string equal to 7; at the end 0; continue", "TYPE(7)"),
        ("for each x: number in xs; while 7; SUM; continue", "TYPE(7)"),
        ("for each x: number in xs; while true; at the end absent; continue", "UNKNOWN_NAME(absent)"),
    ];
    for (lines, expected) in cases {
        assert_eq!(problems(&with_loop(&lines.replace("SUM", SUM))), expected, "{lines}");
    }
    let untyped = "let k equals 2; loop «L»;   for each x: number in xs;   while x equals k;   at the end 0;   continue";
    assert_eq!(problems(&with_body(untyped)), "SUGAR_LOOP(k)");
    let in_claim = "ensures «e» loop «L»;   for each x in xs;   at the end true;   continue; 1";
    assert_eq!(problems(&with_body(in_claim)), "SUGAR_LOOP(loop «L»)");
}

/// `Main` gives the fields of what `«C: M»` returns for `a = 1`, `b = 2` and the argument 5.
fn with_method(lines: &str) -> String {
    format!(
        "class «C»\n  a: number\n  b: number\n  always «ordered» a is at most b\n  \
         method «M» accepts n: number\n    {}\n\
         function «Main» returns list number\n  \
         let c equals «C: M» of (record «C» with a equal to 1 and b equal to 2) and 5\n  [c.a, c.b]\n",
        lines.replace("; ", "\n    ")
    )
}

#[test]
fn a_method_changes_a_copy() {
    let cases = [
        ("b becomes b plus n", "[1, 7]"),
        ("a becomes b; b becomes a plus n", "[2, 6]"),
        ("a becomes b, b becomes a plus n", "[2, 6]"),
        ("let k equals n times 2; b becomes k plus this.a plus этот.b", "[1, 13]"),
        ("let a equals n; b becomes a", "[1, 5]"),
        ("if n is less than 0 then this else b becomes n", "[1, 5]"),
        ("ensures «grows» result.b equals b plus n; b becomes b plus n", "[1, 7]"),
        ("a becomes n", "FLANG_PROPERTY"),
        ("requires «room» n is at most b; a becomes n", "FLANG_PRECONDITION"),
        (
            "loop «L»;   while k is less than n;   steps at most 9, else this;   keep k: number equal to a;   \
             at the end;     b becomes k;   continue: k becomes k plus b",
            "[1, 5]",
        ),
    ];
    for (lines, expected) in cases {
        assert_eq!(run(&with_method(lines)), expected, "{lines}");
    }
    let unordered = with_method("b becomes n").replace("a equal to 1", "a equal to 3");
    assert_eq!(run(&unordered), "FLANG_PRECONDITION");
}

#[test]
fn a_field_may_be_a_keyword_a_case_form_or_of_a_type_parameter() {
    let source = "\
класс «Стопка» от «Т»
  метод «Положить» принимает новое: «Т»
    список станет приписать новое к список
  метод «Оценка» возвращает число
    (длина список) умножить на процентов плюс надбавку
  список: список «Т»
  процентов: число
  надбавка: число
функция «Main» возвращает число
  пусть стопка равно запись «Стопка» с список равным [да] и процентов равным 10 и надбавка равным 3
  «Стопка: Оценка» от («Стопка: Положить» от стопки и нет)
";
    assert_eq!(run(source), "23");
}

#[test]
fn a_malformed_class_is_one_error_at_its_cause() {
    let cases = [
        ("c becomes 1", "SUGAR_CLASS(c)"),
        ("n", "SUGAR_CLASS(method «M» accepts n: number)"),
        ("accepts a: number; b becomes a", "SUGAR_CLASS(a)"),
        ("b becomes \"x\"", "TYPE(\"x\")"),
        ("if true then this else a becomes 1; b becomes 2", "PARSE(b becomes 2)"),
    ];
    for (lines, expected) in cases {
        assert_eq!(problems(&with_method(lines)), expected, "{lines}");
    }
    let sound = with_method("b becomes n");
    let edits = [
        ("a is at most b", "a is at most n", "SUGAR_CLASS(n)"),
        ("a is at most b", "a is at most absent", "UNKNOWN_NAME(absent)"),
        ("a is at most b", "for all result from [1]: a equals 1", "SUGAR_CLASS(result)"),
        ("always", "allways", "SUGAR_CLASS(allways)"),
    ];
    for (old, new, expected) in edits {
        assert_eq!(problems(&sound.replace(old, new)), expected, "{new}");
    }
}

#[test]
fn no_variable_takes_over_a_name_that_lowering_moves() {
    let valid = "function valid accepts n: number returns boolean\n  true\n";
    let class = with_method("b becomes 2").replace("a is at most b", "valid of a");
    let with_param = |ty| {
        format!("{valid}{}", class.replace("«M» accepts n: number", &format!("«M» accepts valid: {ty}")))
    };
    assert!(problems(&with_param("number -> boolean")).starts_with("SUGAR_CLASS(valid)"));
    assert_eq!(run(&with_param("number")), "[1, 2]");
    let under_built_in_name = with_param("«weight»") + "type «weight» is number -> boolean\n";
    assert!(problems(&under_built_in_name).starts_with("SUGAR_CLASS(valid)"));

    let limit = "function limit returns number\n  100\n";
    let ends_in_limit = |condition| {
        with_loop(&format!("for each limit: number in xs; {condition}; at the end limit; continue")) + limit
    };
    assert_eq!(problems(&ends_in_limit("while false")), "SUGAR_LOOP(limit)");
    assert_eq!(run(&ends_in_limit("ensures «any» true")), "100");
    let case_form = "let заказы equals 1; loop «L»;   for each заказа: number in xs;   while true;   \
                     at the end заказа;   continue";
    assert_eq!(problems(&with_body(case_form)), "SUGAR_LOOP(заказа)");
}

#[test]
fn no_variable_takes_over_a_call_that_lowering_makes() {
    let zero = "function «Zero» accepts xs: list number, s: number returns number\n  0\n";
    let body = format!(
        "let go equals function «Zero»; loop go;   for each x: number in xs;   while true;   {};   \
         let go equals function «Zero»;   continue: s becomes s plus x",
        SUM.replace("; ", ";   ")
    );
    assert_eq!(run(&(with_body(&body) + zero)), "8");

    let source = "\
interface «I»
  method «M» accepts «C: M»: (number -> boolean) returns number
class «C» implements «I»
  method «M» accepts «C: M»: (number -> boolean) returns number
    1
";
    assert_eq!(problems(source), "");
}

const SHAPES: &str = "\
class «Square» implements «Shape»
  side: number
  always «real» side is greater than 0
  method «Area» accepts value: number returns number
    side times side times value
interface «Shape»
  method «Area» accepts value: number returns number
    requires «a scale» value is at least 1
    ensures «some» result is at least 0
  method «Double» returns number
    ensures «twice» result equals («Shape: Area» of this and 2)
    «Shape: Area» of this and 2
class «Dot» implements «Shape»
  method «Area» accepts value: number returns number
    0
  method «Double» returns number
    0
";

#[test]
fn an_interface_calls_the_class_or_its_default() {
    let square =
        |side| format!("(variant «Square» with value equal to (record «Square» with side equal to {side}))");
    let cases = [
        (format!("«Shape: Area» of {} and 5", square(3)), "45"),
        (format!("«Shape: Double» of {}", square(3)), "18"),
        ("«Shape: Double» of (variant «Dot» with value equal to record «Dot»)".to_owned(), "0"),
        (format!("«Shape: Area» of {} and 5", square(0)), "FLANG_PRECONDITION"),
        ("«Dot: Area» of (record «Dot») and 0".to_owned(), "FLANG_PRECONDITION"),
    ];
    for (call, expected) in cases {
        assert_eq!(run(&format!("{SHAPES}function «Main» returns number\n  {call}\n")), expected, "{call}");
    }
}

#[test]
fn claims_are_named_after_their_source() {
    let claims = |source: &str, name: &str| {
        let program = program(source);
        let ensures = &program[function(&program, name)].ensures;
        ensures.iter().map(|it| program.name(it.clause.name).to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(claims(SHAPES, "Dot: Double"), ["twice — Dot"]);
    assert_eq!(claims(SHAPES, "Shape: Area"), ["some"]);
    let class = with_method("b becomes n");
    assert_eq!(claims(&class, "C: M"), ["ordered after"]);
    let under_alias = class.replace("n: number", "n: number returns «Same» of «C»")
        + "type «T» is number\ntype «Same» of «T» is «T»\n";
    assert_eq!(claims(&under_alias, "C: M"), ["ordered after"]);
    assert_eq!(claims(&class.replace("class", "класс"), "C: M"), ["ordered после"]);
}

#[test]
fn a_malformed_interface_is_one_error_at_its_cause() {
    let user = "function «Main» returns number\n  «Shape: Double» of (variant «Dot» with value equal to record «Dot»)\n";
    let area = "  method «Area» accepts value: number returns number\n    0\n";
    let cases = [
        (area, "", "SUGAR_INTERFACE(class «Dot» implements «Shape»)"),
        (
            area,
            "  method «Area» accepts value: nat returns number\n    0\n",
            "SUGAR_INTERFACE(method «Area» accepts value: nat returns number)",
        ),
        ("«Dot» implements «Shape»", "«Dot» implements «Shap»", "SUGAR_INTERFACE(«Shap»)"),
        ("interface «Shape»\n", "interface «Shape»\n  size: number\n", "SUGAR_INTERFACE(size)"),
        ("«Double» returns number\n    ensures", "«Double»\n    ensures", "SUGAR_INTERFACE(method «Double»)"),
        ("side times side times value", "side times )", "PARSE())"),
    ];
    for (old, new, expected) in cases {
        assert_eq!(problems(&(SHAPES.replace(old, new) + user)), expected, "{new}");
    }
    assert_eq!(problems("interface «I»\n  method «M» returns number\n"), "SUGAR_INTERFACE(interface «I»)");
}

#[test]
fn an_interface_is_not_judged_without_one_of_its_classes() {
    let claim = "proposition «Flat»\n  for all s: «Shape»\n  claim («Shape: Double» of s) equals 0\n";
    let source = SHAPES.replace("side: number", "side: «Length»") + claim + "category «Length»\n";
    let checked = link(Path::new("m.flang"), &source, &NoImports).check();
    let program = checked.program.unwrap();
    assert!(program.propositions.is_empty() && program.data.iter().all(|data| data.is_record));
    assert!(program.function_named("Shape: Double").is_none());
}

#[test]
fn expansion_is_bounded() {
    let invariant = format!("  always «big» [{}] contains a\n", "1, ".repeat(10_000));
    let methods: String = (0..120).map(|at| format!("  method «M{at}» returns number\n    a\n")).collect();
    assert!(
        problems(&format!("class «C»\n  a: number\n{invariant}{methods}")).starts_with("PARSE(method «M99»")
    );
}

#[test]
fn no_lost_line_leaves_a_form_unlowered() {
    let source = include_str!("../../../../../examples/ticket-office.flang");
    let lines: Vec<&str> = source.lines().collect();
    for lost in 0..lines.len() {
        let damaged = [&lines[..lost], &lines[lost + 1..]].concat().join("\n");
        for diagnostic in link(Path::new("m.flang"), &damaged, &NoImports).check().diagnostics {
            let message = diagnostic.problem.localize(Lang::En);
            assert!(!message.contains("«»"), "line {lost}: {message}");
        }
    }
}
