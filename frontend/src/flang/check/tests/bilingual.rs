//! Declarations with two names.

use flang_lang::diagnostic::Lang;

use super::{linked, outcome};

const SHAPES: &str = "module «Shapes»
exports «Shape», «Площадь», «Size»
type «Shape» / «Фигура»
  variant «Square» / «Квадрат» contains side / сторона: nat
object «Размер» / «Size»
  wide / ширина: nat
total function «Area» / «Площадь»
  accepts shape / фигура: «Фигура», scale / масштаб: nat
  returns number
  requires «scaled» / «в масштабе» масштаба is at least 0
  ensures «never negative» / «не отрицательна» result is at least 0
  example «unit» / «единичный»
    given фигура equals variant «Square» with сторона equal to 1
    given scale equals 1
    expected 1
  shape.side times фигура.сторона times scale
total function «Secret» / «Тайна» returns nat
  1
";

fn with_shapes(only: &str, text: &str) -> crate::Linked {
    linked(&[("/m.flang", &format!("uses «Shapes» {only}\n{text}")), ("/shapes.flang", SHAPES)])
}

#[test]
fn either_name_means_the_one_declaration() {
    let body = |body: &str| format!("function «F» accepts s: «Фигура» returns number\n  {body}");
    for (only, text, expected) in [
        ("", body("(«Area» of s and 1) plus («Площадь» of s and s.сторона)"), "ok"),
        ("only «Area», «Фигура»", body("«Площадь» of (variant «Квадрат» with side equal to 1) and 1"), "ok"),
        ("only «Shape»", body("«Площадь» of s and 1"), "UNKNOWN_NAME(«Площадь»)"),
        ("", body("«Тайна»"), "UNKNOWN_NAME(«Тайна»)"),
        ("", body("(function «Area» with масштаб equal to 2) of s"), "ok"),
        ("", body("(record «Size» with wide equal to 1 and ширина equal to 2).wide"), "TYPE(ширина)"),
        (
            "",
            body("match s\n    case variant «Square» with side as a and сторона as b then a"),
            "TYPE(сторона)",
        ),
        ("", "function «Площадь» returns nat\n  1".to_owned(), "DUPLICATE_NAME(«Площадь»)"),
        ("", "function «F» accepts a / б: nat, б: nat returns nat\n  1".to_owned(), "TYPE(б)"),
        ("", "function «F» / «G» returns nat\n  1".to_owned(), "PARSE(«G»)"),
        ("", body("4 / 2"), "PARSE(/) ?divided by"),
    ] {
        assert_eq!(outcome(&with_shapes(only, &text)), expected, "{text}");
    }
}

#[test]
fn messages_follow_the_reader_and_json_follows_the_types_in_the_source() {
    for (text, json) in [
        ("", Lang::Ru),
        ("function «F» accepts s: «Shape» returns number\n  «Площадь» of s and 1", Lang::En),
        ("function «F» accepts s: «Фигура», z: «Size» returns number\n  «Area» of s and 1", Lang::Ru),
    ] {
        let (types, _) = SHAPES.split_once("total function").unwrap();
        let shapes =
            format!("{types}function «Area» / «Площадь» of «A» accepts s: «A», n: nat returns nat\n  1");
        let mut linked =
            linked(&[("/m.flang", &format!("uses «Shapes»\n{text}")), ("/shapes.flang", &shapes)]);
        for (reader, shown) in [(Lang::En, "Area"), (Lang::Ru, "Площадь")] {
            linked.reader = reader;
            let program = linked.check().program.unwrap();
            let area = program.function_in_scope("Area").unwrap();
            assert_eq!(program.function_in_scope("Площадь"), Some(area));
            assert_eq!((program.name(program[area].name), program.names.json), (shown, json), "{text}");
        }
    }
}
