//! Claims read off a body, and the small changes that make a true claim nearly true.

use super::expression::ORDERS;
use super::{Builder, Expr, Ty};

/// Each keeps the types, and most change the meaning only at an edge.
const MUTATIONS: [(&str, &str); 11] = [
    ("is at most", "is less than"),
    ("is at least", "is greater than"),
    ("is less than", "is at most"),
    ("is greater than", "is at least"),
    ("is less than", "is greater than"),
    (" plus ", " minus "),
    (" minus ", " plus "),
    (" and also ", " or "),
    (" equals ", " is not equal to "),
    ("half even", "half up"),
    ("bitwise and", "bitwise or"),
];

impl Builder {
    /// Changes one operator, if there is one to change.
    pub(super) fn mutate(&mut self, expr: &Expr) -> Expr {
        let mut changed = expr.clone();
        let inner: Vec<_> = (0..expr.operands.len())
            .filter(|&at| !expr.operands[at].operands.is_empty() && expr.form.contains(&format!("${at}")))
            .collect();
        let sites: Vec<_> = MUTATIONS
            .iter()
            .flat_map(|&(old, new)| {
                expr.form.match_indices(old).map(move |(at, _)| (at..at + old.len(), new))
            })
            .collect();
        if !inner.is_empty() && (sites.is_empty() || self.tape.chance(40)) {
            let at = self.tape.pick(&inner);
            changed.operands[at] = self.mutate(&expr.operands[at]);
        } else if let Some((range, new)) = self.tape.pick_if_any(&sites) {
            changed.form.replace_range(range, new);
        }
        changed
    }

    /// Leaves a claim alone, or spoils it by a mutation or on one input that only a solver finds.
    pub(super) fn endanger(&mut self, claim: Expr) -> Expr {
        match self.tape.below(20) {
            0..=14 => claim,
            15..=18 => self.mutate(&claim),
            _ => match self.needle() {
                Some(needle) => Expr::test("$0 and also (not $1)", &[&claim, &needle]),
                None => claim,
            },
        }
    }

    /// True of one value, which is not among the program's literals.
    fn needle(&mut self) -> Option<Expr> {
        let subject = self.tape.pick_if_any(&self.scope)?;
        let secret = 1000 + self.tape.below(1_000_000);
        let form = match subject.ty {
            Ty::Nat | Ty::Integer | Ty::Big | Ty::Signed | Ty::Exact => {
                format!("($0 times 3) equals {}", secret * 3)
            }
            Ty::Decimal(scale) | Ty::BigDecimal(scale) => {
                format!("($0 times 3) equals {}e-{scale}", secret * 3)
            }
            Ty::Word { .. } => format!("($0 exclusive or 85) equals {}", secret % 128),
            Ty::Text => format!("(join $0 with \"!\") equals \"{secret}!\""),
            Ty::Item => format!("($0.count plus 77) equals {secret}"),
            _ => return None,
        };
        Some(Expr::test(form, &[&subject]))
    }

    /// The same value by the laws of school arithmetic, which doubles and words obey only mostly.
    pub(super) fn rewrite(&mut self, expr: &Expr) -> Expr {
        let is_flipped = self.tape.chance(50);
        let restated = match expr.form.as_str() {
            "$0 plus $1" if is_flipped => Some("$1 plus $0"),
            "$0 minus $1" if is_flipped && expr.ty == Ty::Number => Some("0 minus ($1 minus $0)"),
            "$0 percent of $1" if is_flipped => Some("($0 divided by 100) times $1"),
            "$0 bitwise and $1" => Some("bitwise not ((bitwise not $0) bitwise or (bitwise not $1))"),
            "$0 exclusive or $1" => Some("($0 bitwise or $1) minus ($0 bitwise and $1)"),
            "$0 is at most $1" => Some("not ($0 is greater than $1)"),
            "$0 is less than $1" => Some("not ($0 is at least $1)"),
            "$0 implies $1" => Some("$1 or (not $0)"),
            "if $0 then $1 else $2" if is_flipped => Some("if (not $0) then $2 else $1"),
            "char $0 in $1" => Some("substring $1 from $0 to $0"),
            _ => None,
        };
        if let Some(form) = restated {
            return Expr { form: form.to_owned(), ..expr.clone() };
        }
        let forms: &[&str] = match expr.ty {
            Ty::Word { .. } => {
                &["($0 plus 9 with wrapping) minus 9 with wrapping", "($0 exclusive or 5) exclusive or 5"]
            }
            Ty::Exact => &["($0 plus 3) minus 3", "($0 minus 1) plus 1"],
            Ty::Big | Ty::Signed | Ty::Fraction => &["($0 plus 3) minus 3", "($0 times 2) divided by 2"],
            Ty::Text => &[
                "tail (join \"a\" with $0)",
                "substring $0 from 1 to (length $0)",
                "join (head $0) with (tail $0)",
            ],
            Ty::List(_) => &[
                "if (empty $0) then $0 else (prepend (head $0) to (tail $0))",
                "prepend (item 1 in $0) to (tail $0)",
            ],
            Ty::Item => &["update $0 with count equal to $0.count", "update $0 with bonus equal to null"],
            Ty::Bool => &["if $0 then true else false"],
            Ty::Maybe(_) | Ty::Step => &["item 2 in [$0, $0]"],
            _ => {
                &["$0 times 1", "$0 minus 0", "$0 plus 0", "if ($0 is less than 0) then $0 else ($0 plus 0)"]
            }
        };
        Expr::new(&expr.ty, self.tape.pick(forms), &[expr])
    }

    /// A postcondition for a function whose `result` is `body`.
    pub(super) fn claim_about(&mut self, result: &Expr, body: &Expr) -> Expr {
        let claim = match (self.tape.below(10), body.operands.as_slice()) {
            (0..=4, [condition, yes, no]) if body.form.starts_with("if ") => {
                let form = self.tape.pick(&[
                    "$1 implies ($0 equals $2)",
                    "($0 is not equal to $3) implies $1",
                    "($0 equals $2) or ($0 equals $3)",
                ]);
                Expr::test(form, &[result, condition, yes, no])
            }
            (0..=5, _) if result.ty.is_numeric() => self.bound(result, body),
            (9, _) => self.scoped(|this| {
                this.scope.push(result.clone());
                this.expression(&Ty::Bool, 2)
            }),
            _ => Expr::test("$0 equals $1", &[result, &self.rewrite(body)]),
        };
        self.endanger(claim)
    }

    /// A bound on the body that implies a bound on the result, or one taken from an operand.
    fn bound(&mut self, result: &Expr, body: &Expr) -> Expr {
        let form = match body.form.as_str() {
            "$0 plus $1" => "($2 is at least 0) implies ($0 is at least $1)",
            "$0 minus $1" => "($1 is greater than $2) implies ($0 is greater than 0)",
            "$0 modulo $1" => "($2 is greater than 0) implies ($0 is less than $2)",
            "$0 bitwise and $1" => "$0 is at most $1",
            "$0 bitwise or $1" => "$0 is at least $2",
            _ => {
                let strictness = self.tape.below(2);
                let form =
                    format!("($1 {} $2) implies ($0 {} $2)", ORDERS[2 + strictness], ORDERS[strictness]);
                return Expr::test(form, &[result, body, &self.leaf(&result.ty)]);
            }
        };
        Expr::test(form, &[result, &body.operands[0], &body.operands[1]])
    }
}
