use flang_lang::diagnostic::{FileId, Lang, Sources};

use crate::flang::syntax::tree::{MAX_DEPTH, Module};
use crate::flang::syntax::{outline, parse, print};

fn parsed(text: &str) -> Module {
    let mut sources = Sources::default();
    sources.add("m.flang", text);
    let (module, diagnostics) = parse(&sources, FileId::ROOT);
    assert!(diagnostics.is_empty(), "{text}\n{diagnostics:?}");
    module
}

fn function_with(body: &str) -> String {
    format!("function «F» returns number\n  {}\n", body.replace('\n', "\n  "))
}

fn assert_round_trip(source: &str) {
    let module = parsed(source);
    for lang in [Lang::Ru, Lang::En] {
        let printed = print(&module, lang);
        let again = parsed(&printed);
        assert_eq!(outline(&again), outline(&module), "{source}\n{printed}");
        assert_eq!(print(&again, lang), printed);
    }
}

#[test]
fn expressions_survive() {
    let bodies = [
        "a minus (b minus c) times -1.50e+3",
        "a plus b times c with wrapping minus d with wrapping",
        "a times b divided by c with double width plus 5 percent d",
        "not a implies b or c and also bitwise not d shifted left by 2 equals u8 3",
        "field x at «G» of a and b",
        "field x at field y at head rows",
        "field type plus a.type.«b c»",
        "«G» of голова and хвост and list of 1, 2",
        "[empty list, empty [], «G» of a, b]",
        r#"['"', "\\ \n\t\r\u0000\u2028 😀", «a\»b», ""]"#,
        "\"e\\u0301\" of 1",
        "(let a = 1 let b = a b) plus 1",
        "[let a = head\n(a)]",
        "let a =\n  match b\n    case 1 then 2\n    case other then 3\na",
        "if match a\n  case yes then no\nthen 1 else 2",
        "1 plus match a\n  case head any and tail b then 1\n  case Some with x as y, z as w then 2",
        "if a then if b then 1 else 2 else if c then let d = 1 d else 3",
        "fold map xs as x -> x starting with 0 as head and tail -> let y = tail.a y",
        "for all x in filter xs where y: y: there is z namely x that z is variant Big",
        "update Base with a equals Some with b equals 1",
        "add to text 1 to substring text with 1 by char 2 in split a with b",
        "join join a by b to decompose c into characters",
        "function «G» with a equals record R",
    ];
    bodies.iter().for_each(|body| assert_round_trip(&function_with(body)));
}

#[test]
fn declarations_survive() {
    let sources = [
        "",
        "exports A, B\nuses M from 'a/b.flang' only C, D\nuses N",
        "object Unit\nobject Box of T\n  a may be list T\n  nested object Unit\n  b is null",
        "type F = (number -> string) -> function to Pair of (Box of A) and list (A -> B)",
        "type G = function from (list Box of A) and big integer to exact fraction",
        "function F accepts Order, number returns u8\n  requires small let a = yes a\n  decreases 1\n  \
         for all n such that n less than 1 ensures «e» yes\n  example e\n    \
         given a equals [nan, infinity, minus infinity]\n    expected u8 1\n  1",
        "proposition P of T\n  for all a: T and b: nat such that yes\n  such that no\n  claim a equals a",
        "follows T\n  given xs: list nat\n  given xs не убывает\n  claim yes\n  \
         induction on xs decreases length xs\n    case empty then by example E\n    case a and b\n      \
         next a equals a under law L from 1, string 2\n      next yes\n      by hypothesis\n  by property P",
    ];
    sources.into_iter().for_each(assert_round_trip);
}

#[test]
fn the_deepest_trees_survive() {
    let depth = MAX_DEPTH as usize - 1;
    assert_round_trip(&function_with(&format!("{}1{}", "[".repeat(depth), "]".repeat(depth))));
    assert_round_trip(&function_with(&format!("1{}", " plus 1".repeat(depth))));
}

#[test]
fn outlines_differ_with_the_tree_only() {
    let of = |body| outline(&parsed(&function_with(body)));
    assert_eq!(of("a plus 1"), outline(&parsed("функция «F»\n    возвращает число\n    a  плюс 1")));
    for (one, other) in [("1", "1.0"), ("a", "(a)"), ("a", "«a»"), (r#"'"Span { 1 }'"#, r#"'"Span { 2 }'"#)]
    {
        assert_ne!(of(one), of(other));
    }
}

const RUSSIAN: &str = "\
модуль «Till»
  экспортирует «Sum»

тотальная функция «Sum»
  принимает prices: список числа, cap: число
  возвращает число
  обеспечивает «capped» result не больше cap
  пример «nothing bought»
    дано prices равно []
    дано cap равно 1.50
    ожидается 0
  разбор prices
    случай пусто то 0
    случай price и rest то
      пусть sum равно price плюс («Sum» от rest и cap)
      если sum больше cap то cap иначе sum
";

const ENGLISH: &str = "\
module «Till»
  exports «Sum»

total function «Sum»
  accepts prices: list of number, cap: number
  returns number
  ensures «capped» result is at most cap
  example «nothing bought»
    given prices equals []
    given cap equals 1.50
    expected 0
  match prices
    case empty then 0
    case price and rest then
      let sum equals price plus («Sum» of rest and cap)
      if sum is greater than cap then cap else sum
";

#[test]
fn each_language_prints_as_the_other() {
    assert_eq!(print(&parsed(ENGLISH), Lang::Ru), RUSSIAN);
    assert_eq!(print(&parsed(RUSSIAN), Lang::En), ENGLISH);
}
