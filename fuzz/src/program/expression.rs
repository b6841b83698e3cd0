//! Random expressions of a given type.

use super::{Builder, Expr, Ty};

pub const ORDERS: [&str; 4] = ["is at most", "is at least", "is less than", "is greater than"];

/// How an operand is made.
#[derive(Clone)]
enum Slot {
    Any(Ty),
    /// Keeps products and quotients linear.
    Constant(Ty),
    /// In or just outside a short list or string.
    Index,
}

use Slot::{Any, Constant, Index};

type Forms = Vec<(String, Vec<Slot>)>;

fn add(forms: &mut Forms, slots: &[Slot], texts: &[&str]) {
    forms.extend(texts.iter().map(|text| (text.to_string(), slots.to_vec())));
}

impl Builder {
    pub(super) fn variable(&mut self, ty: &Ty) -> Option<Expr> {
        let fitting: Vec<_> = self.scope.iter().filter(|it| it.ty.fits(ty)).cloned().collect();
        self.tape.pick_if_any(&fitting)
    }

    pub(super) fn leaf(&mut self, ty: &Ty) -> Expr {
        let variable = if self.tape.chance(20) { None } else { self.variable(ty) };
        variable.unwrap_or_else(|| self.literal(ty))
    }

    /// Mostly the type of something in scope, so that few expressions are constant.
    fn nearby_type(&mut self) -> Ty {
        let types: Vec<_> =
            self.scope.iter().map(|it| it.ty.widened()).filter(|ty| *ty != Ty::Step).collect();
        self.tape.pick_if_any(&types).unwrap_or(Ty::Number)
    }

    pub(super) fn expression(&mut self, ty: &Ty, depth: usize) -> Expr {
        // Arithmetic would leave a declared range.
        if depth == 0 || *ty != ty.widened() || *ty == Ty::Step || !self.tape.chance(88) {
            return self.leaf(ty);
        }
        let special = match self.tape.below(20) {
            0..=12 => None,
            13 | 14 => Some(self.conditional(ty, depth - 1)),
            15..=17 => self.projection(ty, depth - 1),
            18 => self.loop_over_list(ty, depth - 1),
            _ => self.call_earlier(ty),
        };
        special.unwrap_or_else(|| {
            let forms = self.forms(ty);
            self.fill(ty, &forms, depth - 1).unwrap_or_else(|| self.leaf(ty))
        })
    }

    pub(super) fn conditional(&mut self, ty: &Ty, depth: usize) -> Expr {
        let parts = [self.condition(), self.expression(ty, depth), self.expression(ty, depth)];
        Expr::new(ty, "if $0 then $1 else $2", &parts.each_ref())
    }

    /// A simple test of a variable in scope, which some values pass and some fail.
    pub(super) fn condition(&mut self) -> Expr {
        let subject = self.tape.pick(&self.scope);
        let ty = subject.ty.clone();
        let (form, other) = match &ty {
            Ty::Bool => return subject,
            Ty::Text => {
                let forms = ["not (empty $0)", "$0 begins with $1", "$0 contains $1", "$0 equals $1"];
                (self.tape.pick(&forms).to_owned(), self.literal(&ty))
            }
            Ty::List(_) => (format!("(length $0) {} 1", self.tape.pick(&ORDERS)), subject.clone()),
            Ty::Item => (format!("$0.count {} $1", self.tape.pick(&ORDERS)), self.small(&Ty::Nat)),
            Ty::Maybe(_) => ("$0 is variant «Some»".to_owned(), subject.clone()),
            Ty::Step => ("($0 of $1) is at least $1".to_owned(), self.small(&Ty::Number)),
            _ => {
                let relation = self.tape.pick(&[&ORDERS[..], &["equals", "is not equal to"]].concat());
                let other = Some(self.leaf(&ty)).filter(|it| it.form != subject.form);
                (format!("$0 {relation} $1"), other.unwrap_or_else(|| self.literal(&ty)))
            }
        };
        Expr::test(form, &[&subject, &other])
    }

    fn fill(&mut self, ty: &Ty, forms: &Forms, depth: usize) -> Option<Expr> {
        let (form, slots) = self.tape.pick_if_any(forms)?;
        let operands = slots.iter().map(|slot| match slot {
            Any(ty) => self.expression(ty, depth),
            Constant(ty) => self.literal(ty),
            Index if self.tape.chance(35) => self.leaf(&Ty::Number),
            Index => Expr::atom(&Ty::Number, self.tape.pick(&["1", "1", "2", "2", "3", "0"])),
        });
        Some(Expr { ty: ty.clone(), form, operands: operands.collect() })
    }

    /// The operators and built-in forms that give `ty`.
    fn forms(&mut self, ty: &Ty) -> Forms {
        let mut all = Forms::new();
        let forms = &mut all;
        let same = || Any(ty.clone());
        let text = || Any(Ty::Text);
        if ty.is_numeric() && !ty.is_decimal() {
            add(forms, &[same(), same()], &["$0 plus $1", "$0 minus $1", "$0 plus $1"]);
            let scaling: &[&str] = match ty {
                Ty::Exact => &["$0 times $1", "$0 modulo $1"],
                Ty::Fraction => &["$0 times $1", "$0 divided by $1"],
                _ => &["$0 times $1", "$0 divided by $1", "$0 modulo $1"],
            };
            add(forms, &[same(), if self.tape.chance(10) { same() } else { Constant(ty.clone()) }], scaling);
        }
        match ty {
            Ty::Number => {
                add(forms, &[Constant(Ty::Number), same()], &["$0 percent of $1"]);
                add(forms, &[same()], &["integer part $0", "0 minus $0"]);
                if self.tape.chance(15) {
                    add(forms, &[Any(Ty::Step), same()], &["$0 of $1", "«Twice» of $0 and $1"]);
                }
            }
            Ty::Decimal(scale) | Ty::BigDecimal(scale) => {
                add(forms, &[same(), same()], &["$0 plus $1", "$0 minus $1"]);
                let small = || Any(Ty::Decimal(*scale));
                if *ty == Ty::BigDecimal(*scale) {
                    add(
                        forms,
                        &[same(), small(), small()],
                        &["$0 plus $1", "$1 minus $0", "big decimal ($1 plus $2)"],
                    );
                }
                add(
                    forms,
                    &[same(), Constant(Ty::Big)],
                    &[&format!("$0 plus 25e-{scale} times (big integer $1)")],
                );
                let integer = match self.tape.below(3) {
                    0 => Constant(Ty::Big),
                    1 => Any(Ty::Word { signed: true, bits: 64 }),
                    _ => Any(Ty::any_word(&mut self.tape)),
                };
                add(forms, &[same(), integer.clone()], &["$0 times $1", "$1 times $0"]);
                let mode = self.tape.pick(&["half even", "half up"]);
                let other = Ty::any_decimal(&mut self.tape);
                // One big operand makes the result big.
                let other = match (ty, other) {
                    (Ty::Decimal(_), Ty::BigDecimal(places)) => Ty::Decimal(places),
                    (_, other) => other,
                };
                let size = if *ty == Ty::Decimal(*scale) { "" } else { "big decimal " };
                let rounded = ["$0 times $1", "$0 divided by $1", "$0 times $1 divided by $2", "$1"]
                    .map(|exact| format!("{size}round {exact} to {scale} {mode}"));
                let second = if self.tape.chance(20) { Any(other) } else { Constant(other) };
                add(forms, &[same(), second, integer], &rounded.each_ref().map(String::as_str));
            }
            Ty::Word { signed, .. } => {
                let wrapping = ["$0 plus $1 with wrapping", "$0 minus $1 with wrapping"];
                add(forms, &[same(), same()], &wrapping);
                add(
                    forms,
                    &[same(), same()],
                    &["$0 bitwise and $1", "$0 bitwise or $1", "$0 exclusive or $1"],
                );
                add(forms, &[same(), Constant(ty.clone())], &["$0 times $1 with wrapping"]);
                add(forms, &[same()], &["bitwise not $0"]);
                let shift =
                    self.tape.pick(&["shifted left", "shifted right", "rotated left", "rotated right"]);
                let shift = format!("$0 {shift} by $1");
                add(forms, &[same(), same()], &[&shift]);
                add(forms, &[same(), Index], &[&shift]);
                add(forms, &[Any(Ty::any_word(&mut self.tape))], &[&format!("{ty} $0")]);
                if !signed {
                    let half = self.tape.pick(&["старшая", "младшая"]);
                    let product = format!("($0 times $1 with double width).{half}");
                    add(forms, &[same(), Constant(ty.clone())], &[&product]);
                }
            }
            Ty::Text => {
                add(forms, &[text(), text()], &["join $0 with $1", "join $0 with $1"]);
                add(forms, &[text()], &["head $0", "tail $0", "hash256 $0"]);
                add(forms, &[Index, text()], &["char $0 in $1"]);
                add(forms, &[text(), Index, Index], &["substring $0 from $1 to $2"]);
                add(forms, &[Any(Ty::Text.list()), text()], &["join $0 by $1"]);
                add(forms, &[Any(Ty::Number)], &["character by code $0"]);
                let scalar =
                    self.tape.pick(&[Ty::Number, Ty::Bool, Ty::Text, Ty::Word { signed: true, bits: 8 }]);
                add(forms, &[Any(scalar)], &["to text $0"]);
            }
            Ty::Bool => {
                let other = self.nearby_type();
                let pair = [Any(other.clone()), Any(other.clone())];
                add(forms, &pair, &["$0 equals $1", "$0 is not equal to $1"]);
                if other.is_numeric() {
                    ORDERS.iter().for_each(|order| add(forms, &pair, &[&format!("$0 {order} $1")]));
                }
                add(forms, &[same(), same()], &["$0 and also $1", "$0 or $1", "$0 implies $1"]);
                add(forms, &[same()], &["not $0"]);
            }
            Ty::List(item) => {
                add(forms, &[Any(Ty::clone(item)), same()], &["prepend $0 to $1", "add $0 to $1"]);
                add(forms, &[same()], &["tail $0"]);
                if **item == Ty::Text {
                    add(forms, &[text(), Constant(Ty::Text)], &["split $0 by $1"]);
                    add(forms, &[text()], &["decompose $0 into characters"]);
                }
            }
            Ty::Item => {
                add(forms, &[same(), Any(Ty::Nat)], &["update $0 with count equal to $1"]);
                add(forms, &[same(), text()], &["update $0 with label equal to $1"]);
                add(forms, &[same(), Any(Ty::Integer)], &["update $0 with bonus equal to $1"]);
            }
            Ty::Maybe(value) => {
                add(forms, &[Any(Ty::clone(value))], &["variant «Some» with value equal to $0"]);
                add(forms, &[Any(value.list())], &["«First» of $0"]);
            }
            _ => {}
        }
        all
    }

    /// Takes a `ty` out of a variable of another type.
    pub(super) fn projection(&mut self, ty: &Ty, depth: usize) -> Option<Expr> {
        let mut all = Forms::new();
        for variable in &self.scope {
            let mut offer = |slots: &[Slot], texts: &[&str]| {
                texts.iter().for_each(|text| add(&mut all, slots, &[&text.replace('@', &variable.form)]));
            };
            match (&variable.ty, ty) {
                (Ty::Text, Ty::Number) => offer(&[], &["(length @)", "(character code @)", "(to number @)"]),
                (Ty::Text, Ty::Bool) => {
                    offer(&[Any(Ty::Text)], &["@ contains $0", "@ begins with $0"]);
                    offer(&[], &["(empty @)", "((to number or failure @) is variant «Разобрано»)"]);
                }
                (Ty::List(_), Ty::Number) => offer(&[], &["(length @)"]),
                (Ty::List(item), Ty::Bool) => {
                    offer(&[Any(item.widened())], &["@ contains $0"]);
                    offer(&[], &[if item.is_double() { "(@ is nondecreasing)" } else { "(empty @)" }]);
                }
                (Ty::Item, Ty::Number) => {
                    offer(&[], &["@.count", "(if @.bonus equals null then 0 else @.bonus)"])
                }
                (Ty::Item, Ty::Text) => offer(&[], &["@.label"]),
                (Ty::Item, Ty::Bool) => offer(&[], &["(@.bonus equals null)", "(@.void equals null)"]),
                (Ty::Nat | Ty::Integer | Ty::Big | Ty::Exact | Ty::Word { .. }, Ty::Signed)
                | (Ty::Signed, Ty::Big) => offer(&[], &[&format!("({ty} @)")]),
                (Ty::Word { .. }, Ty::Number) => offer(&[], &["(to number @)"]),
                (Ty::Nat | Ty::Integer | Ty::Number | Ty::Text | Ty::Word { .. }, Ty::Word { .. }) => {
                    offer(&[], &[&format!("({ty} @)")]);
                }
                (Ty::Decimal(_) | Ty::BigDecimal(_), Ty::Text) => offer(&[], &["(to text @)"]),
                (
                    Ty::Nat | Ty::Integer | Ty::Big | Ty::Exact | Ty::Word { .. } | Ty::Decimal(_),
                    Ty::Decimal(scale) | Ty::BigDecimal(scale),
                ) => {
                    let quotient = format!("round $0 divided by @ to {scale} half even");
                    offer(&[Any(ty.clone())], &[&quotient, &format!("round $0 times @ to {scale} half up")]);
                }
                (Ty::Fraction, Ty::Exact) => offer(&[], &["(integer part @)"]),
                (Ty::Step, Ty::Number) => offer(&[Any(Ty::Number)], &["@ of $0", "«Twice» of @ and $0"]),
                _ => {}
            }
            match &variable.ty {
                Ty::List(item) if item.fits(ty) => {
                    offer(&[], &["(head @)"]);
                    offer(&[Index], &["item $0 in @", "item $0 in @"]);
                }
                Ty::Maybe(value) if value.fits(ty) => offer(
                    &[Any(Ty::clone(value))],
                    &[
                        "«Or else» of @ and $0",
                        "if @ is variant «Some» then @.value else $0",
                        "if @ is variant «None» then $0 else @.value",
                    ],
                ),
                _ => {}
            }
        }
        self.fill(ty, &all, depth)
    }

    fn loop_over_list(&mut self, ty: &Ty, depth: usize) -> Option<Expr> {
        let item = self.nearby_type();
        let item = if let Ty::List(inner) = item { *inner } else { item };
        let list = self.leaf(&item.list());
        let start = self.leaf(ty);
        Some(self.scoped(|this| {
            let each = this.bind(&item);
            match ty {
                Ty::List(kept) if **kept == item && this.tape.chance(50) => {
                    Expr::new(ty, "filter $0 where $1 -> $2", &[&list, &each, &this.condition()])
                }
                Ty::List(image) => {
                    Expr::new(ty, "map $0 as $1 -> $2", &[&list, &each, &this.expression(image, depth)])
                }
                Ty::Bool if this.tape.chance(60) => {
                    let form = this.tape.pick(&["for all $1 from $0: $2", "there is $1 from $0: $2"]);
                    Expr::new(ty, form, &[&list, &each, &this.expression(ty, depth)])
                }
                _ => {
                    let so_far = this.bind(ty);
                    let round = this.expression(ty, 1);
                    Expr::new(ty, FOLD, &[&list, &start, &so_far, &each, &round])
                }
            }
        }))
    }

    fn call_earlier(&mut self, ty: &Ty) -> Option<Expr> {
        let fitting: Vec<_> =
            self.program.functions.iter().filter(|it| it.total && it.returns.fits(ty)).collect();
        let callee = self.tape.pick_if_any(&fitting)?.clone();
        let args: Vec<_> = callee.params.iter().map(|param| self.leaf(&param.ty)).collect();
        Some(callee.call(&args.iter().collect::<Vec<_>>()))
    }
}

pub const FOLD: &str = "fold $0 starting with $1 as $2 and $3 -> $4";
