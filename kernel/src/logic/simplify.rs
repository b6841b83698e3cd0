//! The one constructor of compound terms. Each rule here is an identity for all values; in
//! particular none assumes that the order of numbers is total or reflexive.

use flang_lang::ir::{ConstructorId, NumberKind, with_stack};
use rustc_hash::FxHashSet;

use super::constant::fold;
use super::{Ctor, Head, Logic, Node, Op, Sort, Term};

/// A junction with more operands stays one operand of the next, and no test of one of more variants is taken into
/// the branches of a conditional. Either would cost time quadratic in the length of a table.
const MOST_SPREAD: usize = 64;

impl Logic<'_> {
    /// `None` if the term would be ill sorted. Only a parameter, a constructor and an uninterpreted form need
    /// their `sort` given.
    pub fn try_make(&self, head: Head, args: Vec<Term>, sort: Option<&Sort>) -> Option<Term> {
        let sort = self.sort_of(&head, &args, sort)?;
        Some(self.make(head, args, sort))
    }

    pub fn make(&self, head: Head, args: Vec<Term>, sort: Sort) -> Term {
        let node = Node { head, args, sort };
        // A node that exists has been checked and simplified.
        if let Some(known) = self.index.borrow().get(&node) {
            return *known;
        }
        let Node { head, args, sort } = node;
        // Simplification may drop an operand, so the check comes first.
        assert!(
            self.sort_of(&head, &args, Some(&sort)).is_some(),
            "ill-sorted term: {head:?} from {:?} to {sort:?}",
            args.iter().map(|arg| self.sort(*arg)).collect::<Vec<_>>()
        );
        let simpler = with_stack(|| match head {
            Head::Op(op) => self.simplify_op(op, &args, &sort),
            Head::Is(ctor) => self.simplify_test(ctor, args[0]),
            Head::Select(ctor, position) => match self.as_construction(args[0]) {
                Some((built, fields)) if built == ctor => Some(fields[position]),
                _ => self.lift(&head, &args, &sort),
            },
            _ => None,
        });
        simpler.unwrap_or_else(|| self.intern(head, args, sort))
    }

    pub fn as_construction(&self, term: Term) -> Option<(Ctor, Vec<Term>)> {
        let node = self.node(term);
        if let Head::Construct(ctor) = node.head { Some((ctor, node.args.clone())) } else { None }
    }

    /// The operands of `term` if it applies `op`.
    pub fn operands(&self, op: Op, term: Term) -> Option<Vec<Term>> {
        let node = self.node(term);
        (node.head == Head::Op(op)).then(|| node.args.clone())
    }

    pub fn conjuncts(&self, term: Term) -> Vec<Term> {
        self.operands(Op::And, term).unwrap_or_else(|| vec![term])
    }

    fn simplify_test(&self, ctor: Ctor, value: Term) -> Option<Term> {
        if let Some((built, _)) = self.as_construction(value) {
            return Some(self.bool(built == ctor));
        }
        let variants = |id: ConstructorId| self.program[self.program[id].data].constructors.len();
        match ctor {
            Ctor::Cons => Some(self.not(self.is(Ctor::Nil, value))),
            Ctor::Declared(id) if variants(id) == 1 => Some(self.bool(true)),
            Ctor::Declared(id) if variants(id) > MOST_SPREAD => None,
            _ => self.lift(&Head::Is(ctor), &[value], &Sort::Bool),
        }
    }

    /// Applies `head` inside the branches of its first argument, if that is a conditional.
    fn lift(&self, head: &Head, args: &[Term], sort: &Sort) -> Option<Term> {
        let branches = self.operands(Op::Ite, args[0])?;
        let key = (head.clone(), args.to_vec());
        if let Some(known) = self.simplified.borrow().get(&key) {
            return Some(*known);
        }
        let inside = |branch| self.make(head.clone(), [&[branch], &args[1..]].concat(), sort.clone());
        let lifted = self.ite(branches[0], inside(branches[1]), inside(branches[2]));
        self.simplified.borrow_mut().insert(key, lifted);
        Some(lifted)
    }

    fn simplify_op(&self, op: Op, args: &[Term], sort: &Sort) -> Option<Term> {
        let constants = args.iter().map(|arg| self.as_constant(*arg)).collect::<Option<Vec<_>>>();
        if let Some(value) = constants.and_then(|constants| fold(op, &constants)) {
            return Some(self.constant(value));
        }
        match op {
            Op::Not => match self.as_bool(args[0]) {
                Some(value) => Some(self.bool(!value)),
                None => Some(self.operands(Op::Not, args[0])?[0]),
            },
            Op::And | Op::Or => Some(self.junction(op, args)),
            Op::Ite => self.simplify_ite(args[0], args[1], args[2]),
            Op::Equal => self.simplify_equal(args[0], args[1]),
            Op::FitsKind(NumberKind::Any) => Some(self.bool(true)),
            Op::FitsKind(wanted) => {
                matches!(self.node(args[0]).head, Head::Variable { kind, .. } if kind == wanted)
                    .then(|| self.bool(true))
            }
            Op::Concat if args[0] == self.text("") => Some(args[1]),
            Op::Concat if args[1] == self.text("") => Some(args[0]),
            Op::Apply | Op::ApplyReturns => self.simplify_application(op, args, sort),
            _ => None,
        }
    }

    fn junction(&self, op: Op, args: &[Term]) -> Term {
        let neutral = op == Op::And;
        let mut kept = Vec::new();
        let mut seen = FxHashSet::default();
        let spread = |arg: &Term| {
            self.operands(op, *arg).filter(|it| it.len() <= MOST_SPREAD).unwrap_or_else(|| vec![*arg])
        };
        for term in args.iter().flat_map(spread) {
            match self.as_bool(term) {
                Some(value) if value == neutral => {}
                Some(_) => return term,
                None => kept.extend(seen.insert(term).then_some(term)),
            }
        }
        if kept.iter().any(|term| self.operands(Op::Not, *term).is_some_and(|inner| seen.contains(&inner[0])))
        {
            return self.bool(!neutral);
        }
        match kept[..] {
            [] => self.bool(neutral),
            [only] => only,
            _ => self.intern(Head::Op(op), kept, Sort::Bool),
        }
    }

    fn simplify_ite(&self, condition: Term, then: Term, otherwise: Term) -> Option<Term> {
        if let Some(value) = self.as_bool(condition) {
            return Some(if value { then } else { otherwise });
        }
        if then == otherwise {
            return Some(then);
        }
        match (self.as_bool(then), self.as_bool(otherwise)) {
            (Some(true), _) => Some(self.or([condition, otherwise])),
            (Some(false), _) => Some(self.and([self.not(condition), otherwise])),
            (_, Some(true)) => Some(self.or([self.not(condition), then])),
            (_, Some(false)) => Some(self.and([condition, then])),
            _ => Some(self.ite(self.operands(Op::Not, condition)?[0], otherwise, then)),
        }
    }

    fn simplify_equal(&self, left: Term, right: Term) -> Option<Term> {
        if left == right || self.sort(left) == Sort::Nothing {
            return Some(self.bool(true));
        }
        for (known, other) in [(left, right), (right, left)] {
            if let Some(value) = self.as_bool(known) {
                return Some(if value { other } else { self.not(other) });
            }
            if let Some((ctor, fields)) = self.as_construction(known)
                && fields.is_empty()
            {
                return Some(self.is(ctor, other));
            }
        }
        let (left_ctor, lefts) = self.as_construction(left)?;
        let (right_ctor, rights) = self.as_construction(right)?;
        if left_ctor != right_ctor {
            return Some(self.bool(false));
        }
        // Two values built by repeated doubling are small terms but huge trees.
        let key = (Head::Op(Op::Equal), vec![left, right]);
        if let Some(known) = self.simplified.borrow().get(&key) {
            return Some(*known);
        }
        let fieldwise = self.and(lefts.into_iter().zip(rights).map(|(a, b)| self.equal(a, b)));
        self.simplified.borrow_mut().insert(key, fieldwise);
        Some(fieldwise)
    }

    /// Applying a known function value is a call.
    fn simplify_application(&self, op: Op, args: &[Term], sort: &Sort) -> Option<Term> {
        let callee = self.node(args[0]);
        let Head::Closure(def, positions) = &callee.head else {
            return self.lift(&Head::Op(op), args, sort);
        };
        let mut all = args[1..].to_vec();
        for (position, captured) in positions.iter().zip(&callee.args) {
            all.insert(*position, *captured);
        }
        let outcome = self.call(*def, &all);
        Some(if op == Op::Apply { outcome.value } else { outcome.returns })
    }
}
