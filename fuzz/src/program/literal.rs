//! Constants, the plain ones first and then those at the edges of each type.

use super::{Builder, Expr, Ty};

const SMALL: [&str; 7] = ["1", "2", "3", "5", "7", "10", "100"];
const NATS: [&str; 5] = ["0", "-0", "365", "4503599627370496", "9007199254740991"];
const NEGATIVES: [&str; 4] = ["-1", "-3", "-7", "-9007199254740991"];
const WEIGHTS: [&str; 7] = ["0", "-0", "0.5", "0.1", "9007199254740992", "1e308", "5e-324"];
const ODDITIES: [&str; 6] = ["-1", "-2.5", "-0.1", "-1e308", "(0 divided by 0)", "(1 divided by 0)"];
const EXACTS: [&str; 4] = ["0", "4194304", "9007199254740993", "18446744073709551616"];
const FRACTIONS: [&str; 4] = ["0", "0.5", "0.1", "2.75"];
const COUNTS: [i64; 9] = [0, 1, 5, -5, 15, 25, -125, i64::MAX, i64::MIN];
const TEXTS: [&str; 12] =
    ["a", "", "ab", ",", "a,b", "12", "-0", " 1e3", "й", "𝄞", r#"\"\\u{41}"#, r"\u0000\n"];

impl Builder {
    /// A positive whole constant that every numeric type holds.
    pub(super) fn small(&mut self, ty: &Ty) -> Expr {
        let digits = self.tape.pick(&SMALL);
        numeral(ty, digits)
    }

    pub(super) fn literal(&mut self, ty: &Ty) -> Expr {
        if ty.is_numeric() && !self.tape.chance(50) {
            return self.small(ty);
        }
        let edges = match ty {
            Ty::Nat => NATS.to_vec(),
            Ty::Integer => [&NATS[..], &NEGATIVES].concat(),
            Ty::Weight => WEIGHTS.to_vec(),
            Ty::Number => [&NATS[..], &NEGATIVES, &WEIGHTS, &ODDITIES].concat(),
            Ty::Big | Ty::Signed => [&EXACTS[..], &NEGATIVES].concat(),
            Ty::Exact => EXACTS.to_vec(),
            Ty::Fraction => FRACTIONS.to_vec(),
            Ty::Decimal(scale) | Ty::BigDecimal(scale) => {
                return numeral(ty, format!("{}e-{scale}", self.tape.pick(&COUNTS)));
            }
            Ty::Bool => vec!["false", "true"],
            Ty::Text => return Expr::atom(ty, format!("\"{}\"", self.tape.pick(&TEXTS))),
            Ty::Word { signed, bits } => {
                let greatest = (1_i128 << (bits - u32::from(*signed))) - 1;
                let others = if *signed { [-1, -greatest - 1] } else { [greatest - 1, greatest / 2 + 1] };
                return numeral(ty, self.tape.pick(&[0, greatest, others[0], others[1]]));
            }
            // Nothing else might say what the items of `[]` are, so an empty list is made from a full one.
            Ty::List(item) => {
                let form = self.tape.pick(&["[$0]", "[$0, $1]", "[$1, $0, $1]", "tail [$0]"]);
                return Expr::new(ty, form, &[&self.leaf(item), &self.leaf(item)]);
            }
            Ty::Maybe(value) => {
                let form =
                    self.tape.pick(&["variant «Some» with value equal to $0", "«First» of (tail [$0])"]);
                return Expr::new(ty, form, &[&self.leaf(value)]);
            }
            Ty::Item => {
                let bonus = self.tape.pick(&[
                    "",
                    " and bonus equal to $2",
                    " and bonus equal to null",
                    " and void equal to null",
                ]);
                let form = format!("record «Item» with count equal to $0 and label equal to $1{bonus}");
                let fields = [Ty::Nat, Ty::Text, Ty::Integer].map(|field| self.leaf(&field));
                return Expr::new(ty, form, &fields.each_ref());
            }
            Ty::Step => {
                let form = self.tape.pick(&["function «Negate»", "function «Shift» with offset equal to $0"]);
                return Expr::new(ty, form, &[&self.leaf(&Ty::Number)]);
            }
        };
        Expr::atom(ty, self.tape.pick(&edges))
    }
}

pub fn numeral(ty: &Ty, digits: impl std::fmt::Display) -> Expr {
    let text = match ty {
        Ty::Word { .. } => format!("({ty} {digits})"),
        // As a factor, a bare literal would have the scale that it is written with.
        Ty::Decimal(scale) => format!("(round {digits} to {scale} half even)"),
        Ty::BigDecimal(scale) => format!("(big decimal (round {digits} to {scale} half even))"),
        Ty::Signed => format!("({ty} {digits})"),
        _ => digits.to_string(),
    };
    Expr::atom(ty, text)
}
