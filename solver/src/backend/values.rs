//! Reading the values of a Z3 model.

use dashu_ratio::RBig;
use z3::ast::{Ast, Bool, Dynamic, Int};
use z3::{Model, SortKind};

use crate::Datum;

/// Deeper or larger values are cut off as [`Datum::Missing`]; they would make no readable example.
const MAX_DEPTH: usize = 36;
const MAX_NODES: usize = 4096;

pub fn datum(value: &Dynamic) -> Datum {
    read(value, MAX_DEPTH, &mut { MAX_NODES }).unwrap_or(Datum::Missing)
}

fn read(value: &Dynamic, depth: usize, nodes_left: &mut usize) -> Option<Datum> {
    *nodes_left = nodes_left.checked_sub(1)?;
    let depth = depth.checked_sub(1)?;
    Some(match value.sort_kind() {
        SortKind::Bool => Datum::Bool(value.as_bool()?.as_bool()?),
        SortKind::Int | SortKind::Real => Datum::Numeral(rational(value)?.to_string()),
        SortKind::Bv => Datum::Numeral(value.as_bv()?.as_u64()?.to_string()),
        SortKind::FloatingPoint => Datum::Float(float_bits(&value.to_string())?),
        SortKind::Seq => {
            let (mut items, mut pending) = (Vec::new(), vec![value.clone()]);
            while let Some(part) = pending.pop() {
                if part.sort_kind() == SortKind::Seq {
                    pending.extend(part.children().into_iter().rev());
                } else {
                    items.push(read(&part, depth, nodes_left)?);
                }
            }
            Datum::Sequence(items)
        }
        SortKind::Datatype => {
            let constructor = value.safe_decl().ok()?.name().rsplit_once('_')?.1.parse().ok()?;
            let field = |child| read(child, depth, nodes_left).unwrap_or(Datum::Missing);
            Datum::Constructor(constructor, value.children().iter().map(field).collect())
        }
        _ => Datum::Element(value.to_string().rsplit_once('!')?.1.parse().ok()?),
    })
}

/// What `model` makes of the relation `inv`.
pub fn relation(model: Model) -> Option<Datum> {
    let relation = model.iter().find(|declaration| declaration.name() == "inv")?;
    let argument = |at: usize| match relation.domain(at) {
        Some(SortKind::Bool) => Dynamic::from(Bool::new_const(format!("x{at}"))),
        _ => Dynamic::from(Int::new_const(format!("x{at}"))),
    };
    let arguments: Vec<_> = (0..relation.arity()).map(argument).collect();
    let applied = relation.apply(&arguments.iter().map(|it| it as &dyn Ast).collect::<Vec<_>>());
    formula(&model.eval(&applied, false)?, MAX_DEPTH, &mut { MAX_NODES })
}

fn formula(term: &Dynamic, depth: usize, nodes_left: &mut usize) -> Option<Datum> {
    *nodes_left = nodes_left.checked_sub(1)?;
    let depth = depth.checked_sub(1)?;
    if term.kind() == z3::AstKind::Numeral {
        return Some(Datum::Numeral(rational(term)?.to_string()));
    }
    let name = term.safe_decl().ok()?.name();
    let operands = term.children().iter().map(|it| formula(it, depth, nodes_left)).collect::<Option<_>>()?;
    Some(Datum::Application(name, operands))
}

/// Reads `5`, `(- 5.0)`, `(- (/ 1.0 3.0))` and the like; an irrational is approximated.
fn rational(value: &Dynamic) -> Option<RBig> {
    let text = value.to_string();
    if text.contains("root-obj") {
        return RBig::try_from(value.as_real()?.approx_f64()).ok();
    }
    let numerals = text.split(|c: char| !c.is_ascii_digit() && c != '.').filter(|part| !part.is_empty());
    let parts: Vec<_> = numerals.map(|part| part.strip_suffix(".0").unwrap_or(part)).collect();
    let magnitude: RBig = parts.join("/").parse().ok()?;
    Some(if text.contains('-') { -magnitude } else { magnitude })
}

fn float_bits(text: &str) -> Option<u64> {
    let words: Vec<_> = text.trim_matches(['(', ')']).split_whitespace().collect();
    let field = |word: &str| match word.split_at_checked(2)? {
        ("#b", digits) => u64::from_str_radix(digits, 2).ok(),
        ("#x", digits) => u64::from_str_radix(digits, 16).ok(),
        _ => None,
    };
    Some(match words[..] {
        ["fp", sign, exponent, fraction] => field(sign)? << 63 | field(exponent)? << 52 | field(fraction)?,
        ["_", "+zero", ..] => 0,
        ["_", "-zero", ..] => (-0.0f64).to_bits(),
        ["_", "+oo", ..] => f64::INFINITY.to_bits(),
        ["_", "-oo", ..] => f64::NEG_INFINITY.to_bits(),
        ["_", "NaN", ..] => f64::NAN.to_bits(),
        _ => return None,
    })
}
