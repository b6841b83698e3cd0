//! How flang writes operations. Its values and types are written as the ir's own.

use flang_lang::diagnostic::{Lang, Localize};
use flang_lang::ir::{Connective, Dialect, Prim, Rounding};
use flang_lang::say;

use super::syntax::tree::{Modifier, Operator};

#[derive(Debug)]
pub struct Flang;

impl Dialect for Flang {
    fn name(&self) -> &'static str {
        "flang"
    }

    fn operation(&self, op: Prim, operands: &[String], lang: Lang) -> Option<String> {
        let operator = match (op, operands) {
            (Prim::Not, [operand]) => return Some(say!(lang, "не {operand}", "not {operand}")),
            (Prim::Append, [item, list]) => {
                return Some(say!(lang, "добавить {item} к {list}", "add {item} to {list}"));
            }
            (Prim::Prepend, [item, list]) => {
                return Some(say!(lang, "приписать {item} к {list}", "prepend {item} to {list}"));
            }
            (Prim::Wrapping(op), _) => {
                let plain = self.operation(Prim::Arithmetic(op), operands, lang)?;
                return Some(format!("{plain} {}", Modifier::Wrapping.localize(lang)));
            }
            (Prim::Arithmetic(op), _) => Operator::Arithmetic(op),
            (Prim::Compare(op), _) => Operator::Compare(op),
            (Prim::Bitwise(op), _) => Operator::Bitwise(op),
            (Prim::Shift(op), _) => Operator::Shift(op),
            (Prim::Equal, _) => Operator::Equal,
            (Prim::NotEqual, _) => Operator::NotEqual,
            (Prim::Contains, _) => Operator::Contains,
            _ => return None,
        };
        let [left, right] = operands else { return None };
        Some(format!("{left} {} {right}", operator.localize(lang)))
    }

    fn connective(&self, connective: Connective, lang: Lang) -> Option<String> {
        Some(Operator::Logic(connective).localize(lang))
    }

    fn rounding(&self, mode: Rounding, lang: Lang) -> Option<&'static str> {
        Some(match mode {
            Rounding::HalfEven => lang.pick("к чётному", "half even"),
            Rounding::HalfUp => lang.pick("от нуля", "half up"),
        })
    }
}
