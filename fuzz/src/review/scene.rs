//! Small programs in which each choice is one thing that an author might edit. A scene makes the same
//! choices in the same order whatever they are, so changing one changes nothing else.

use crate::program::tape::Tape;

#[derive(Clone, Copy, Debug)]
pub struct Scene {
    pub name: &'static str,
    pub choices: usize,
    pub write: fn(&mut Tape) -> String,
}

pub const MOST_CHOICES: usize = 10;

pub static ALL: [Scene; 6] = [
    Scene { name: "parameter", choices: 6, write: parameter },
    Scene { name: "result", choices: 7, write: result },
    Scene { name: "contract", choices: 8, write: contract },
    Scene { name: "fault", choices: 5, write: fault },
    Scene { name: "proposition", choices: 9, write: proposition },
    Scene { name: "class", choices: 5, write: class },
];

/// Each with literals that are of few other types.
const NUMBERS: [(&str, &[&str]); 14] = [
    ("nat", &["7", "70000"]),
    ("integer", &["-7", "70000"]),
    ("weight", &["0.5", "1e20"]),
    ("number", &["-0.5", "1e20"]),
    ("exact integer", &["7", "100000000000000000000"]),
    ("big integer", &["-7", "100000000000000000000"]),
    ("exact fraction", &["0.5", "0.125"]),
    ("decimal 2", &["0.25", "-7"]),
    ("decimal 4", &["0.0625", "-7"]),
    ("u8", &["7", "200"]),
    ("i8", &["-7", "100"]),
    ("u16", &["7", "60000"]),
    ("i64", &["-7", "100000000000000000"]),
    ("u64", &["7", "18000000000000000000"]),
];
const BOUNDS: [u32; 4] = [10, 11, 50, 100];

/// A number inside a record or a sum, inside other types.
struct Nest {
    declarations: String,
    ty: String,
    value: String,
}

/// Six choices. The nesting itself is drawn from the last.
fn nest(tape: &mut Tape, is_second_literal: bool) -> Nest {
    let (number, literals) = tape.pick(&NUMBERS);
    let (aliased, aliased_literals) = tape.pick(&NUMBERS);
    let is_optional = tape.chance(30);
    let has_third_variant = tape.chance(30);
    let has_note = !tape.chance(30);
    let layers = tape.below(6 * 6 * 6);

    let literal = |literals: &[&str]| literals[usize::from(is_second_literal)].to_owned();
    let mut nest = Nest { declarations: String::new(), ty: number.to_owned(), value: literal(literals) };
    for (depth, layer) in [layers % 6, layers / 6 % 6, layers / 36].into_iter().enumerate() {
        let Nest { declarations, ty, value } = nest;
        let name = format!("«T{depth}»");
        let (declaration, outer, value) = match layer {
            0 => (String::new(), ty, value),
            1 => (format!("type {name} is list of {ty}\n"), name, format!("[{value}]")),
            2 => {
                let colon = if is_optional { " may be" } else { ":" };
                let given = if is_optional && is_second_literal { "null" } else { &value };
                let (note, noted) =
                    if has_note { ("  note1: string\n", " and note1 equal to \"\"") } else { ("", "") };
                let value = format!("(record {name} with part equal to {given}{noted})");
                (format!("object {name}\n  part{colon} {ty}\n{note}"), name, value)
            }
            3 => {
                let third = format!("  variant «Other{depth}»\n");
                let variants =
                    format!("  variant «Empty{depth}»\n  variant «Full{depth}» contains part: {ty}\n");
                let value = match has_third_variant && is_second_literal {
                    true => format!("(variant «Other{depth}»)"),
                    false => format!("(variant «Full{depth}» with part equal to {value})"),
                };
                (
                    format!("type {name}\n{variants}{}", if has_third_variant { &third } else { "" }),
                    name,
                    value,
                )
            }
            4 => {
                let declaration =
                    format!("object «Box{depth}» of «A»\n  part: «A»\ntype {name} is «Box{depth}» of {ty}\n");
                (declaration, name, format!("(record «Box{depth}» with part equal to {value})"))
            }
            _ => {
                let declaration = format!(
                    "type «Amount{depth}» is {aliased}\nobject {name}\n  part: {ty}\n  amount: «Amount{depth}»\n"
                );
                let value = format!(
                    "(record {name} with part equal to {value} and amount equal to {})",
                    literal(aliased_literals)
                );
                (declaration, name, value)
            }
        };
        nest = Nest { declarations: declarations + &declaration, ty: outer, value };
    }
    nest
}

fn parameter(tape: &mut Tape) -> String {
    let Nest { declarations, ty, .. } = nest(tape, false);
    format!("{declarations}total function «Take» accepts given: {ty} returns boolean\n  true\n")
}

fn result(tape: &mut Tape) -> String {
    let is_second_literal = tape.chance(50);
    let Nest { declarations, ty, value } = nest(tape, is_second_literal);
    format!("{declarations}total function «Give» returns {ty}\n  {value}\n")
}

fn contract(tape: &mut Tape) -> String {
    let ty = tape.pick(&["nat", "integer", "big integer", "u8"]);
    let [first, second] = tape.pick(&[["held", "asked"], ["asked", "held"]]);
    let is_by_position = tape.chance(70);
    let most = tape.pick(&BOUNDS);
    let claim = tape.pick(&["bounded", "limited"]);
    let promised = tape.pick(&BOUNDS);
    let kept = tape.pick(&BOUNDS);
    let guard = tape.pick(&["is at most", "is less than", "is not equal to"]);
    let [held, asked] = if is_by_position { [first, second] } else { ["held", "asked"] };
    format!(
        "total function «Most» returns {ty}\n  {most}\n\
         total function «Grant» accepts {first}: {ty}, {second}: {ty} returns {ty}\n  \
           requires «covered» {asked} {guard} {held}\n  \
           requires «small» {held} is at most «Most»\n  \
           ensures «{claim}» result is at most {promised}\n  \
           if {asked} is greater than {kept} then {kept} else {asked}\n"
    )
}

fn fault(tape: &mut Tape) -> String {
    let table = tape.pick(&["[4, 5, 6]", "[4, 5]", "[4, 5, 6, 7]"]);
    let last = tape.pick(&[2, 3, 4]);
    let first = tape.pick(&[1, 0, 2]);
    let lookup = tape.pick(&["item place in «Table»", "«Look up» of place", "head «Table»"]);
    let claim = tape.pick(&["", "  ensures «small» result is at most 7\n"]);
    format!(
        "total function «Table» returns list of nat\n  {table}\n\
         total function «Look up» accepts place: nat returns nat\n  item place in «Table»\n\
         total function «Rate» accepts place: nat returns nat\n{claim}  \
           if place is at least {first} and also place is at most {last} then {lookup} else 0\n"
    )
}

fn proposition(tape: &mut Tape) -> String {
    let binder = tape.pick(&["nat", "integer", "number"]);
    let charged = tape.pick(&BOUNDS);
    let cap = tape.pick(&BOUNDS);
    // Changing this one choice moves the fee and its cap together.
    let raise = tape.pick(&[0, 1, 1000]);
    let limit = tape.pick(&BOUNDS);
    let guard =
        tape.pick(&["", " such that x is at most («Limit» of tier)", " such that «Is open» of tier and x"]);
    let slack = tape.pick(&[0, 1]);
    let name = tape.pick(&["capped", "bounded"]);
    let claim = tape.pick(&[
        "(«Charge» of x) is at most ((«Cap» of tier) plus SLACK)",
        "«Is within» of tier and x",
        "for all y from [x, 200]: («Charge» of y) is at most ((«Cap» of tier) plus SLACK)",
    ]);
    let [charged, cap] = [charged.min(cap) + raise, cap + raise];
    let source = format!(
        "total function «Charge» accepts x: number returns number\n  if x is at most {charged} then x else {charged}\n\
         total function «Cap» accepts tier: nat returns number\n  {cap}\n\
         total function «Limit» accepts tier: nat returns number\n  {limit}\n\
         total function «Is open» accepts tier: nat, x: number returns boolean\n  x is at most («Limit» of tier)\n\
         total function «Is within» accepts tier: nat, x: number returns boolean\n  \
           («Charge» of x) is at most ((«Cap» of tier) plus SLACK)\n\
         proposition «{name}»\n  for all tier: nat and x: {binder}{guard}\n  claim {claim}\n"
    );
    source.replace("SLACK", &slack.to_string())
}

fn class(tape: &mut Tape) -> String {
    let ty = tape.pick(&["big integer", "integer"]);
    let floor = tape.pick(&[0, -1, 10, -100]);
    let is_stated = !tape.chance(20);
    let is_clamped = !tape.chance(20);
    let method = tape.pick(&["", "", "  method «Level» returns boolean\n    level is at most 1000\n"]);
    let invariant = if is_stated {
        format!("  always «above the floor» level is at least {floor}\n")
    } else {
        String::new()
    };
    let level =
        if is_clamped { format!("(if n is less than {floor} then {floor} else n)") } else { "n".to_owned() };
    format!(
        "class «Tank»\n  level: {ty}\n{invariant}{method}\
         total function «Fill» accepts n: {ty} returns «Tank»\n  record «Tank» with level equal to {level}\n"
    )
}
