//! What a formula says outright about its own terms.
//!
//! Whatever is found here holds wherever the formula does, so the encodings may build on it: under
//! `price ≤ 10^9` and `rate ≤ 100`, `price · rate` is a plain product of integers.

use std::rc::Rc;

use flang_lang::ir::Arithmetic::{Add, Divide, Multiply, Remainder, Subtract};
use rustc_hash::FxHashMap;

use crate::axioms::numbers::{AbstractNumber, Range};
use crate::logic::{Callee, Constant, Head, ListFunction, Logic, Node, Op, Sort, Term};

/// Each round carries a truth through one more implication, or a bound through one more comparison.
const MAX_ROUNDS: usize = 8;
const NATURALS: Range = Range { low: 0.0, high: f64::INFINITY };

#[derive(Default)]
pub struct Analysis {
    truths: FxHashMap<Term, bool>,
    /// Of numbers and integers, and for a text of its length.
    abstractions: FxHashMap<Term, AbstractNumber>,
    has_changed: bool,
}

impl Analysis {
    /// `terms` are the subterms of `formula`, arguments first.
    pub fn new(logic: &Logic, formula: &[Term], terms: &[Term]) -> Self {
        let nodes: Vec<(Term, Rc<Node>)> = terms.iter().map(|term| (*term, logic.node(*term))).collect();
        let mut analysis = Self::default();
        let needs_abstractions = |node: &Node| {
            node.sort == Sort::Number
                || matches!(node.head, Head::Op(Op::Arithmetic(Multiply | Divide | Remainder)))
        };
        if !nodes.iter().any(|(_, node)| needs_abstractions(node)) {
            return analysis;
        }
        analysis.truths.extend(formula.iter().map(|term| (*term, true)));
        for _ in 0..MAX_ROUNDS {
            analysis.has_changed = false;
            nodes.iter().for_each(|(term, node)| analysis.propagate_up(logic, *term, node));
            nodes.iter().rev().for_each(|(term, node)| analysis.propagate_down(logic, *term, node));
            if !analysis.has_changed {
                break;
            }
        }
        analysis
    }

    pub fn abstraction(&self, term: Term) -> AbstractNumber {
        self.abstractions.get(&term).copied().unwrap_or(AbstractNumber::ANY)
    }

    pub fn truth(&self, term: Term) -> Option<bool> {
        self.truths.get(&term).copied()
    }

    /// Whether `node` is a product of two integers that are not known.
    pub fn multiplies_unknowns(&self, node: &Node) -> bool {
        let mut ranges = node.args.iter().map(|arg| self.abstraction(*arg).range);
        let is_product = node.head == Head::Op(Op::Arithmetic(Multiply)) && node.sort == Sort::Integer;
        is_product && ranges.all(|range| range.low < range.high)
    }

    /// If `node` is `x − x mod m`, which cuts a number down to a multiple of an integer, then `m`.
    pub fn whole_step(&self, logic: &Logic, node: &Node) -> Option<Term> {
        let is_difference = node.head == Head::Op(Op::Arithmetic(Subtract)) && node.sort == Sort::Number;
        let operands =
            logic.operands(Op::Arithmetic(Remainder), *node.args.get(1).filter(|_| is_difference)?)?;
        (operands[0] == node.args[0] && !self.abstraction(operands[1]).may_be_fraction).then_some(operands[1])
    }

    fn settle(&mut self, term: Term, truth: bool) {
        if self.truth(term).is_none() {
            self.truths.insert(term, truth);
            self.has_changed = true;
        }
    }

    fn narrow(&mut self, term: Term, sort: &Sort, abstraction: AbstractNumber) {
        let narrowed = self.abstraction(term).both(abstraction);
        let narrowed = if *sort == Sort::Number { narrowed } else { narrowed.loosened() };
        self.has_changed |= self.abstractions.insert(term, narrowed) != Some(narrowed);
    }

    /// From the arguments to the term.
    fn propagate_up(&mut self, logic: &Logic, term: Term, node: &Node) {
        match node.sort {
            Sort::Bool => self.truth_of(node).into_iter().for_each(|truth| self.settle(term, truth)),
            Sort::Number | Sort::Integer | Sort::Text => {
                self.narrow(term, &node.sort, self.abstraction_of(logic, node))
            }
            _ => {}
        }
    }

    fn truth_of(&self, node: &Node) -> Option<bool> {
        let mut truths = node.args.iter().map(|arg| self.truth(*arg));
        match node.head {
            Head::Op(op @ (Op::Less | Op::AtMost)) => {
                let [a, b] = [0, 1].map(|at| self.abstraction(node.args[at]));
                let holds = |a: f64, b: f64| if op == Op::Less { a < b } else { a <= b };
                match holds(a.range.high, b.range.low) {
                    true => (!a.may_be_nan && !b.may_be_nan).then_some(true),
                    false => (!holds(a.range.low, b.range.high)).then_some(false),
                }
            }
            Head::Op(Op::Equal) => Some(truths.next()?? == truths.next()??),
            Head::Op(Op::Not) => truths.next()?.map(|truth| !truth),
            Head::Op(op @ (Op::And | Op::Or)) => {
                let neutral = op == Op::And;
                match truths.clone().any(|truth| truth == Some(!neutral)) {
                    true => Some(!neutral),
                    false => truths.all(|truth| truth.is_some()).then_some(neutral),
                }
            }
            _ => None,
        }
    }

    fn abstraction_of(&self, logic: &Logic, node: &Node) -> AbstractNumber {
        let arg = |position: usize| self.abstraction(node.args[position]);
        let exactly = AbstractNumber::of_constant;
        let up_to = |high| AbstractNumber::whole(Range { low: 0.0, high });
        match (&node.head, &node.sort) {
            (Head::Constant(Constant::Number(bits)), _) => exactly(f64::from_bits(*bits)),
            (Head::Constant(Constant::Integer(value)), _) => exactly(value.to_f64().value()),
            (Head::Constant(Constant::Text(text)), _) => exactly(text.chars().count() as f64),
            (Head::Variable { kind, .. }, Sort::Number) => AbstractNumber::of_kind(*kind),
            (Head::Op(Op::Ite), _) => match self.truth(node.args[0]) {
                Some(truth) => arg(if truth { 1 } else { 2 }),
                None => arg(1).either(arg(2)),
            },
            (Head::Op(Op::Arithmetic(op)), Sort::Number) => {
                let abstraction = arg(0).arithmetic(*op, arg(1));
                let may_be_fraction = abstraction.may_be_fraction && self.whole_step(logic, node).is_none();
                AbstractNumber { may_be_fraction, ..abstraction }
            }
            // Division by zero gives any integer.
            (Head::Op(Op::Arithmetic(Divide | Remainder)), _) if arg(1).range.contains(0.0) => {
                AbstractNumber::ANY
            }
            (Head::Op(Op::Arithmetic(Divide)), _) => {
                match arg(0).range.low >= 0.0 && arg(1).range.low > 0.0 {
                    true => up_to(arg(0).range.high),
                    false => AbstractNumber::ANY,
                }
            }
            (Head::Op(Op::Arithmetic(op)), _) => arg(0).arithmetic(*op, arg(1)),
            (Head::Op(Op::Floor), Sort::Number) => arg(0).floor(),
            (Head::Op(Op::NumberOf), _) => {
                let capped = |end: f64| end.clamp(Range::SAFE.low, Range::SAFE.high);
                let Range { low, high } = arg(0).range;
                AbstractNumber::whole(Range { low: capped(low), high: capped(high) })
            }
            (Head::Op(Op::IntegerOf), _) => match logic.sort(node.args[0]) {
                Sort::Word(word) => AbstractNumber::between(word.least() as f64, word.greatest() as f64),
                _ if arg(0).is_finite() => arg(0).floor(),
                _ => AbstractNumber::ANY,
            },
            (Head::Op(Op::TextLength), _) => arg(0),
            (Head::Op(Op::Concat), _) => arg(0).arithmetic(Add, arg(1)),
            (Head::Op(Op::Slice), _) => up_to(arg(0).range.high),
            (_, Sort::Text) => AbstractNumber::whole(NATURALS),
            (Head::Call(def), Sort::Integer)
                if matches!(logic.callee(*def), Callee::List(ListFunction::Length, _)) =>
            {
                AbstractNumber::whole(NATURALS)
            }
            _ => AbstractNumber::ANY,
        }
    }

    /// From the term to its arguments.
    fn propagate_down(&mut self, logic: &Logic, term: Term, node: &Node) {
        let Head::Op(op) = node.head else { return };
        if op == Op::TextLength {
            return self.narrow(node.args[0], &Sort::Text, self.abstraction(term));
        }
        let Some(truth) = self.truth(term) else { return };
        let operand = node.args.first().map_or(Sort::Nothing, |arg| logic.sort(*arg));
        match (op, &node.args[..], &operand) {
            (Op::Not, &[inner], _) => self.settle(inner, !truth),
            (Op::And | Op::Or, args, _) if truth == (op == Op::And) => {
                args.iter().for_each(|arg| self.settle(*arg, truth));
            }
            (Op::And | Op::Or, args, _) => {
                let mut possible = args.iter().filter(|arg| self.truth(**arg) != Some(!truth));
                if let (Some(only), None) = (possible.next(), possible.next()) {
                    self.settle(*only, truth);
                }
            }
            (Op::Ite, &[condition, then, otherwise], _) => {
                if let Some(taken) = self.truth(condition) {
                    self.settle(if taken { then } else { otherwise }, truth);
                }
            }
            (Op::Equal, &[a, b], Sort::Bool) => {
                for (known, other) in [(a, b), (b, a)] {
                    self.truth(known).into_iter().for_each(|side| self.settle(other, side == truth));
                }
            }
            (Op::Equal, &[a, b], Sort::Number | Sort::Integer) if truth => {
                self.narrow(a, &operand, self.abstraction(b));
                self.narrow(b, &operand, self.abstraction(a));
            }
            // Among numbers this would miss −0.
            (Op::Equal, &[a, b], Sort::Integer) => {
                for (low, high) in [(a, b), (b, a)] {
                    if self.abstraction(low).range.high <= self.abstraction(high).range.low {
                        self.order(low, high, &operand, true);
                    }
                }
            }
            (Op::Less | Op::AtMost, &[a, b], Sort::Number | Sort::Integer) => match truth {
                true => self.order(a, b, &operand, op == Op::Less),
                false if self.abstraction(a).may_be_nan || self.abstraction(b).may_be_nan => {}
                false => self.order(b, a, &operand, op == Op::AtMost),
            },
            (Op::FitsKind(kind), &[number], _) if truth => {
                self.narrow(number, &operand, AbstractNumber::of_kind(kind))
            }
            (Op::IsWhole, &[number], _) if truth => {
                self.narrow(number, &operand, AbstractNumber::whole(Range { low: f64::MIN, high: f64::MAX }));
            }
            _ => {}
        }
    }

    fn order(&mut self, low: Term, high: Term, sort: &Sort, is_strict: bool) {
        // The neighbour of a fraction's bound would be a numeral of hundreds of digits, for no gain.
        let steps = |it: AbstractNumber, end: f64| is_strict && !it.may_be_fraction && end.is_finite();
        let (below, above) = (self.abstraction(low), self.abstraction(high));
        let (least, greatest) = (below.range.low, above.range.high);
        let greatest = if steps(below, greatest) { greatest.next_down() } else { greatest };
        let least = if steps(above, least) { least.next_up() } else { least };
        self.narrow(low, sort, AbstractNumber::between(f64::NEG_INFINITY, greatest));
        self.narrow(high, sort, AbstractNumber::between(least, f64::INFINITY));
    }
}
