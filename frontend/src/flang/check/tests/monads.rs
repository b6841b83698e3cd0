use super::{linked, outcome};

const PROGRAM: &str = "type «Maybe» of «A»
  variant «None»
  variant «Some» contains value: «A»
monad «Maybe» of «A»
  return «Wrap»
  flatten «Flat»
function «Wrap» of «T» accepts x: «T» returns «Maybe» of «T»
  variant «Some» with value equal to x
function «Flat» of «T» accepts m: «Maybe» of («Maybe» of «T») returns «Maybe» of «T»
  if m is variant «Some» then m.value else «None»
function «Use» accepts m: «Maybe» of nat returns «Maybe» of decimal 2
  in monad «Maybe»
    let n equals m
    return 0.25 times n
";

#[test]
fn one_mistake_in_a_monad_gives_one_error() {
    let edits = [
        ("", "", "ok"),
        ("    let n equals m\n    return 0.25 times n", "    return 1", "ok"),
        ("let n equals m", "let n equals 1", "TYPE(1)"),
        ("return 0.25 times n", "return m", "TYPE(m)"),
        ("    return 0.25 times n\n", "", "PARSE()"),
        ("monad «Maybe» of «A»\n  return «Wrap»\n  flatten «Flat»\n", "", "MONAD(«Maybe»)"),
        ("monad «Maybe» of «A»", "monad «Maybe» of «B»", "MONAD(monad «Maybe» of «B»)"),
        ("  flatten «Flat»\n", "", "PARSE(monad «Maybe» of «A»)"),
        ("return «Wrap»", "return «Flat»", "MONAD(«Flat»)"),
        ("flatten «Flat»", "flatten «Wrap»", "MONAD(«Wrap»)"),
        ("flatten «Flat»", "flatten «Flap»", "UNKNOWN_NAME(«Flap») ?Flat"),
    ];
    for (old, new, expected) in edits {
        assert_eq!(outcome(&linked(&[("/m.flang", &PROGRAM.replacen(old, new, 1))])), expected, "{new}");
    }
}

#[test]
fn the_parameter_of_a_monad_must_be_a_whole_field() {
    for fields in ["items: list «A»", "first: «A», second: «A»", "count: nat"] {
        let text = format!(
            "type «M» of «A»\n  variant «V» contains {fields}\nmonad «M» of «A»\n  return «R»\n  flatten «F»\n"
        );
        assert_eq!(outcome(&linked(&[("/m.flang", &text)])), "MONAD(monad «M» of «A»)", "{fields}");
    }
}

#[test]
fn a_block_may_use_an_imported_monad() {
    let (declarations, user) = PROGRAM.split_at(PROGRAM.find("function «Use»").unwrap());
    let root = format!("uses «Options» only «Maybe»\n{user}");
    let options = format!("module «Options»\n{declarations}");
    assert_eq!(outcome(&linked(&[("/m.flang", &root), ("/options.flang", &options)])), "ok");
}
