//! Expressions of a wanted type. Each is an atom or stands in brackets.

use super::Builder;
use super::ty::{Holder, INTEGER, NAT, Range, Ty};

impl Builder {
    pub(super) fn expr(&mut self, ty: &Ty, depth: usize) -> String {
        // Bare numbers are by far the most common, and would take all the defects.
        let percent = if matches!(ty, Ty::Number(_)) { 5 } else { 40 };
        if let Some(wider) = ty.wider().filter(|_| self.adds_defect(percent)) {
            return self.outside(&wider, depth);
        }
        if self.goes_outside && ty.has_room() {
            return if depth > 0 && self.tape.chance(30) {
                self.passed_through(ty, depth - 1)
            } else {
                self.built(ty, depth)
            };
        }
        let found = match self.tape.below(10) {
            0..3 => self.variable(ty),
            _ if depth == 0 => self.variable(ty),
            3 | 4 => self.call(ty, depth - 1),
            5 | 6 => Some(self.passed_through(ty, depth - 1)),
            _ => None,
        };
        found.unwrap_or_else(|| self.built(ty, depth))
    }

    /// A value of `wider` that is likely to be outside the type before it.
    fn outside(&mut self, wider: &Ty, depth: usize) -> String {
        self.goes_outside = self.tape.chance(85);
        let value = self.expr(wider, depth);
        self.goes_outside = false;
        value
    }

    fn variable(&mut self, ty: &Ty) -> Option<String> {
        let fitting: Vec<_> =
            self.variables.iter().filter(|it| it.1.fits(ty)).map(|it| it.0.clone()).collect();
        self.tape.pick_if_any(&fitting)
    }

    pub(super) fn call(&mut self, ty: &Ty, depth: usize) -> Option<String> {
        let fitting: Vec<_> = self.functions.iter().filter(|it| it.returns.fits(ty)).cloned().collect();
        let callee = self.tape.pick_if_any(&fitting)?;
        let mut args: Vec<_> = callee.params.iter().map(|(_, ty)| self.expr(ty, depth)).collect();
        if callee.is_bounded && !self.adds_defect(30) {
            args[0] = format!("({} modulo 100)", args[0]);
        }
        let of = if args.is_empty() { "" } else { " of " };
        Some(format!("(«{}»{of}{})", callee.name, args.join(" and ")))
    }

    /// The forms that serve for any type.
    fn passed_through(&mut self, ty: &Ty, depth: usize) -> String {
        let choice = self.tape.below(6);
        if choice == 2 {
            return format!("({}.load)", self.expr(&ty.held_by(Holder::Crate), depth));
        }
        let value = self.expr(ty, depth);
        match choice {
            0 => format!("(«Same» of {value})"),
            1 => format!("(if {} then {value} else {})", self.expr(&Ty::Bool, depth), self.expr(ty, depth)),
            3 => format!("(«Or else» of {} and {value})", self.expr(&ty.held_by(Holder::Maybe), depth)),
            4 => {
                let list = self.expr(&ty.held_by(Holder::List), depth);
                if self.adds_defect(20) {
                    format!("(head {list})")
                } else {
                    format!("(«First» of {list} and {value})")
                }
            }
            _ => {
                let list = self.expr(&NAT.held_by(Holder::List), depth);
                let (kept, (item, step)) = self.with(ty, |it, _| it.with(&NAT, |it, _| it.expr(ty, depth)));
                format!("(fold {list} starting with {value} as {kept} and {item} -> {step})")
            }
        }
    }

    fn built(&mut self, ty: &Ty, depth: usize) -> String {
        let inner = depth.saturating_sub(1);
        match ty {
            Ty::Number(range) => self.number(*range, depth),
            Ty::Bool => match (self.tape.below(3), self.variable(&Ty::Form)) {
                (0, Some(form)) if self.adds_defect(60) => format!("{form}.urgent"),
                (0 | 1, Some(form)) => format!("({form}.urgent equals true)"),
                _ => format!("({} is at most {})", self.expr(&INTEGER, inner), self.expr(&INTEGER, 0)),
            },
            Ty::Holder(Holder::List, item) => self.list(item, depth),
            Ty::Holder(Holder::Crate, load) => match (self.tape.below(3), self.expr(load, inner)) {
                (0, load) => format!("(«Pack» of {load})"),
                (1, load) if depth > 0 => {
                    format!("(update {} with load equal to {load})", self.expr(ty, inner))
                }
                (_, load) => format!("(record «Crate» with load equal to {load})"),
            },
            Ty::Holder(Holder::Maybe, _) if self.tape.chance(20) => "«None»".to_owned(),
            Ty::Holder(Holder::Maybe, held) => {
                format!("(variant «Some» with held equal to {})", self.expr(held, inner))
            }
            Ty::Function(takes, gives) => self.function_value(*takes, *gives),
            Ty::Form => match (self.tape.below(4), self.variable(&Ty::Form)) {
                (0, _) => "(record «Form»)".to_owned(),
                (1, Some(form)) => format!("(record «Form» with count equal to {form}.count)"),
                (2, Some(form)) => format!("(update {form} with count equal to null)"),
                _ => format!("(record «Form» with count equal to {})", self.expr(&NAT, inner)),
            },
            Ty::Meter => {
                let level =
                    if self.adds_defect(50) { self.outside(&INTEGER, inner) } else { self.expr(&NAT, inner) };
                match (self.tape.below(4), level) {
                    (0, level) if depth > 0 => {
                        format!("(«Meter: Set» of {} and {level})", self.expr(ty, inner))
                    }
                    (1, level) if depth > 0 => {
                        format!("(update {} with level equal to {level})", self.expr(ty, inner))
                    }
                    (_, level) => format!("(record «Meter» with level equal to {level})"),
                }
            }
            Ty::Device => format!("(variant «Meter» with value equal to {})", self.expr(&Ty::Meter, inner)),
        }
    }

    fn number(&mut self, range: Range, depth: usize) -> String {
        if self.goes_outside && range > Range::Nat {
            return format!("({} minus 9)", self.variable(&NAT).unwrap_or_else(|| "1".to_owned()));
        }
        if let Some(form) = self.variable(&Ty::Form).filter(|_| self.tape.chance(50)) {
            return match self.adds_defect(40) {
                true => format!("(«Same» of {form}.count)"),
                false => format!("(if {form}.count equals null then 0 else {form}.count)"),
            };
        }
        let literal = self.tape.pick(&[0, 1, 2, 7, 100]).to_string();
        let mut operand = || self.variable(&NAT).unwrap_or_else(|| literal.clone());
        let (a, b) = (operand(), operand());
        match self.tape.below(if depth == 0 { 3 } else { 7 }) {
            0 => literal,
            1 | 2 if range > Range::Nat => format!("({a} minus {})", self.tape.pick(&[b.as_str(), "3", "9"])),
            1 => a,
            2 => format!("(if {b} is at most {a} then {a} minus {b} else 0)"),
            3 => format!("(length {})", self.expr(&INTEGER.held_by(Holder::List), depth - 1)),
            4 if range > Range::Nat => format!("(«Device: Read» of {})", self.expr(&Ty::Device, 0)),
            _ => {
                let takes = self.tape.pick(&[Range::Nat, Range::Integer]);
                let function = Ty::Function(takes, range);
                let arg = self.expr(&Ty::Number(takes), depth - 1);
                match self.variable(&function) {
                    Some(function) => format!("({function} of {arg})"),
                    None => format!("(«Call» of {} and {arg})", self.expr(&function, depth - 1)),
                }
            }
        }
    }

    fn list(&mut self, item: &Ty, depth: usize) -> String {
        let ty = item.held_by(Holder::List);
        let source = NAT.held_by(Holder::List);
        match (self.tape.below(if depth == 0 { 1 } else { 6 }), item) {
            (1, _) => format!("(add {} to {})", self.expr(item, depth - 1), self.expr(&ty, depth - 1)),
            (2, _) => {
                let list = self.expr(&source, depth - 1);
                let (each, image) = self.with(&NAT, |it, _| it.expr(item, depth - 1));
                format!("(map {list} as {each} -> {image})")
            }
            (3, Ty::Number(range)) => {
                let function = self.expr(&Ty::Function(Range::Nat, *range), depth - 1);
                format!("(«Each» of {} and {function})", self.expr(&source, depth - 1))
            }
            (3..6, _) => {
                let list = self.expr(&source, depth - 1);
                let wider = item.wider().filter(|_| self.adds_defect(50));
                let new = |it: &mut Self, _: &str| match &wider {
                    Some(wider) => it.outside(wider, depth - 1),
                    None => it.expr(item, depth - 1),
                };
                let (kept, (each, new)) = self.with(&ty, |it, _| it.with(&NAT, new));
                format!("(fold {list} starting with [] as {kept} and {each} -> prepend {new} to {kept})")
            }
            _ => {
                let items: Vec<_> = (0..self.tape.pick(&[1, 0, 2]))
                    .map(|_| self.expr(item, depth.saturating_sub(1)))
                    .collect();
                format!("[{}]", items.join(", "))
            }
        }
    }

    fn function_value(&mut self, takes: Range, gives: Range) -> String {
        if self.goes_outside && takes == Range::Nat {
            let function = if gives == Range::Nat { "«Keep»" } else { "«Less» with cut equal to 9" };
            return format!("(function {function})");
        }
        let (argument, result) = (Ty::Number(takes), Ty::Number(gives));
        let mut own = self.functions.clone();
        own.retain(|it| {
            !it.is_bounded
                && it.returns.fits(&result)
                && it.params.last().is_some_and(|it| argument.fits(&it.1))
        });
        if let Some(callee) = self.tape.pick_if_any(&own).filter(|_| self.tape.chance(40)) {
            let captured = &callee.params[..callee.params.len() - 1];
            let captures: Vec<_> =
                captured.iter().map(|(name, ty)| format!("{name} equal to {}", self.expr(ty, 0))).collect();
            let with = if captures.is_empty() { "" } else { " with " };
            return format!("(function «{}»{with}{})", callee.name, captures.join(" and "));
        }
        match self.tape.below(4) {
            0 if takes <= gives => "(function «Same»)".to_owned(),
            1 => format!("(function «Always» with answer equal to {})", self.expr(&result, 0)),
            _ if takes == Range::Nat && gives > Range::Nat => {
                format!("(function «Less» with cut equal to {})", self.expr(&NAT, 0))
            }
            2 if takes == Range::Nat => "(function «Keep»)".to_owned(),
            // It is declared to give any integer, and gives none below zero.
            _ => "(function «Size»)".to_owned(),
        }
    }
}
