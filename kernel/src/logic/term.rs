//! Terms and the arena that owns them.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use flang_lang::ir::{Arithmetic, Bitwise, NumberKind, Prim, Program, Shift, Type, WordType};
use rustc_hash::FxHashMap;

use super::definition::Signature;
use super::{Callee, Constant, Ctor, Def, Outcome, Sort};
use crate::theory::Stamp;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Term(pub(super) u32);

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub head: Head,
    pub args: Vec<Term>,
    pub sort: Sort,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    Constant(Constant),
    /// Any value of its sort; for a number, any value of `kind`.
    Variable {
        id: u32,
        kind: NumberKind,
    },
    /// A hole in a definition or a lemma, filled by [`Logic::instantiate`].
    Param(usize),
    Op(Op),
    Construct(Ctor),
    Is(Ctor),
    Select(Ctor, usize),
    /// The result of a call, if it returns.
    Call(Def),
    /// Whether a call ends, and without an error.
    Returns(Def),
    /// A function value. The arguments are captured for the parameters at these positions.
    Closure(Def, Rc<[usize]>),
    /// Whether a function value maps all arguments of this type's parameters to its result type.
    FitsFunction(Type),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Not,
    And,
    Or,
    Ite,
    /// The language's `равен`, which is identity of values.
    Equal,
    /// IEEE on numbers; the usual order on integers, rationals and words.
    Less,
    AtMost,
    /// IEEE on numbers, exact on integers and rationals, wrapping on words. Division of integers
    /// and words truncates. For a zero divisor it is unspecified, but on words it is as in SMT-LIB.
    Arithmetic(Arithmetic),
    /// Of a number, giving a number, or of a rational, giving an integer.
    Floor,
    FitsKind(NumberKind),
    /// Whether a number is finite and integral.
    IsWhole,
    /// The value of a word, or the floor of a finite number; 0 for any other.
    IntegerOf,
    /// The number nearest to an integer within ±(2^53 − 1).
    NumberOf,
    /// The word with the same low bits as an integer or another word.
    WordOf(WordType),
    /// Whether adding, subtracting or multiplying two words leaves their type.
    Overflows(Arithmetic),
    /// The high half of the product of two unsigned words.
    MultiplyHigh,
    Bitwise(Bitwise),
    BitNot,
    /// By a count of the same type, taken modulo the width.
    Shift(Shift),
    TextLength,
    Concat,
    /// Text, offset from 0, length. Cut to what the text has; empty for a negative offset.
    Slice,
    TextContains,
    StartsWith,
    /// Text, part: the offset of the first occurrence, or −1.
    IndexOf,
    /// The first code point.
    Code,
    /// Text, offset from 0: the code point there. Only facts speak of it, and it is never folded.
    CodeAt,
    /// How many characters two texts have in common at their start.
    Mismatch,
    /// The text of one code point; empty if the integer is none.
    FromCode,
    /// A function value and its arguments.
    Apply,
    ApplyReturns,
    /// A built-in form of which we know only that equal operands give equal results.
    Uninterpreted(Prim),
    UninterpretedReturns(Prim),
    /// `есть такой` without a witness, on what its body captures.
    Exists(Outcome),
    /// A witness of that statement, if it has one.
    Chosen(Outcome),
    /// An item chosen to witness a statement about a call of this definition.
    Witness(Def),
    /// From, to: the list of the words between, without the last.
    Range,
    /// For the other arguments of this fold, a list that is long enough for the `while` loop that it stands for.
    Rounds(Def),
}

pub struct Logic<'p> {
    pub program: &'p Program,
    pub(crate) stamp: Stamp,
    pub(super) nodes: RefCell<Vec<Rc<Node>>>,
    /// One for each term, and all false between walks. A set of its own for each walk took a sixth of the time.
    pub(super) marks: RefCell<Vec<bool>>,
    pub(super) index: RefCell<FxHashMap<Rc<Node>, Term>>,
    pub(super) callees: RefCell<Vec<Rc<Signature>>>,
    pub(super) callee_index: RefCell<FxHashMap<Callee, Def>>,
    /// Results of the rules that recurse, which would otherwise unshare terms.
    pub(super) simplified: RefCell<FxHashMap<(Head, Vec<Term>), Term>>,
    /// The declared types of the terms that stand for inputs, by which a model is read.
    pub input_types: RefCell<FxHashMap<Term, Type>>,
    variables: Cell<u32>,
}

impl<'p> Logic<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self {
            program,
            stamp: Stamp::fresh(),
            nodes: RefCell::default(),
            marks: RefCell::default(),
            index: RefCell::default(),
            callees: RefCell::default(),
            callee_index: RefCell::default(),
            simplified: RefCell::default(),
            input_types: RefCell::default(),
            variables: Cell::new(0),
        }
    }

    /// The node must be well sorted, and as simple as it can be made.
    pub(super) fn intern(&self, head: Head, args: Vec<Term>, sort: Sort) -> Term {
        let node = Node { head, args, sort };
        let mut index = self.index.borrow_mut();
        if let Some(term) = index.get(&node) {
            return *term;
        }
        let node = Rc::new(node);
        let mut nodes = self.nodes.borrow_mut();
        let term = Term(nodes.len() as u32);
        nodes.push(node.clone());
        index.insert(node, term);
        term
    }

    pub fn node(&self, term: Term) -> Rc<Node> {
        self.nodes.borrow()[term.0 as usize].clone()
    }

    pub fn sort(&self, term: Term) -> Sort {
        self.node(term).sort.clone()
    }

    pub fn variable(&self, sort: Sort) -> Term {
        self.new_variable(sort, NumberKind::Any)
    }

    pub fn number_variable(&self, kind: NumberKind) -> Term {
        self.new_variable(Sort::Number, kind)
    }

    fn new_variable(&self, sort: Sort, kind: NumberKind) -> Term {
        let id = self.variables.replace(self.variables.get() + 1);
        self.intern(Head::Variable { id, kind }, Vec::new(), sort)
    }

    pub fn param(&self, position: usize, sort: Sort) -> Term {
        self.intern(Head::Param(position), Vec::new(), sort)
    }

    pub fn params(&self, sorts: impl IntoIterator<Item = Sort>) -> Vec<Term> {
        sorts.into_iter().enumerate().map(|(position, sort)| self.param(position, sort)).collect()
    }

    /// An operator with a result of `sort`.
    pub fn op(&self, op: Op, args: &[Term], sort: Sort) -> Term {
        self.make(Head::Op(op), args.to_vec(), sort)
    }

    pub fn test(&self, op: Op, args: &[Term]) -> Term {
        self.op(op, args, Sort::Bool)
    }

    pub fn not(&self, term: Term) -> Term {
        self.test(Op::Not, &[term])
    }

    pub fn and(&self, terms: impl IntoIterator<Item = Term>) -> Term {
        self.make(Head::Op(Op::And), terms.into_iter().collect(), Sort::Bool)
    }

    pub fn or(&self, terms: impl IntoIterator<Item = Term>) -> Term {
        self.make(Head::Op(Op::Or), terms.into_iter().collect(), Sort::Bool)
    }

    pub fn implies(&self, premise: Term, conclusion: Term) -> Term {
        self.or([self.not(premise), conclusion])
    }

    pub fn ite(&self, condition: Term, then: Term, otherwise: Term) -> Term {
        self.op(Op::Ite, &[condition, then, otherwise], self.sort(then))
    }

    pub fn equal(&self, left: Term, right: Term) -> Term {
        self.test(Op::Equal, &[left, right])
    }

    pub fn less(&self, left: Term, right: Term) -> Term {
        self.test(Op::Less, &[left, right])
    }

    pub fn at_most(&self, left: Term, right: Term) -> Term {
        self.test(Op::AtMost, &[left, right])
    }

    pub fn between(&self, low: Term, value: Term, high: Term) -> Term {
        self.and([self.at_most(low, value), self.at_most(value, high)])
    }

    pub fn is_finite(&self, number: Term) -> Term {
        self.between(self.number(f64::MIN), number, self.number(f64::MAX))
    }

    pub fn arithmetic(&self, op: Arithmetic, left: Term, right: Term) -> Term {
        self.op(Op::Arithmetic(op), &[left, right], self.sort(left))
    }

    /// An integer term plus a constant.
    pub fn offset(&self, integer: Term, by: i64) -> Term {
        self.arithmetic(Arithmetic::Add, integer, self.integer(by))
    }

    /// Of an integer.
    pub fn magnitude(&self, integer: Term) -> Term {
        let zero = self.integer(0);
        self.ite(self.less(integer, zero), self.arithmetic(Arithmetic::Subtract, zero, integer), integer)
    }

    pub fn construct(&self, ctor: Ctor, fields: Vec<Term>, sort: Sort) -> Term {
        self.make(Head::Construct(ctor), fields, sort)
    }

    pub fn nil(&self, list: Sort) -> Term {
        self.construct(Ctor::Nil, Vec::new(), list)
    }

    pub fn cons(&self, head: Term, tail: Term) -> Term {
        self.construct(Ctor::Cons, vec![head, tail], self.sort(tail))
    }

    pub fn is(&self, ctor: Ctor, value: Term) -> Term {
        self.make(Head::Is(ctor), vec![value], Sort::Bool)
    }

    pub fn select(&self, ctor: Ctor, position: usize, value: Term) -> Term {
        let sort = self.sort(value).field(self.program, ctor, position).expect("the sort has that field");
        self.make(Head::Select(ctor, position), vec![value], sort)
    }

    pub fn concat(&self, left: Term, right: Term) -> Term {
        self.op(Op::Concat, &[left, right], Sort::Text)
    }

    pub fn text_length(&self, text: Term) -> Term {
        self.op(Op::TextLength, &[text], Sort::Integer)
    }

    pub fn slice(&self, text: Term, offset: Term, length: Term) -> Term {
        self.op(Op::Slice, &[text, offset, length], Sort::Text)
    }

    pub fn text_contains(&self, text: Term, part: Term) -> Term {
        self.test(Op::TextContains, &[text, part])
    }

    /// Of a list or a text.
    pub fn is_empty(&self, sequence: Term) -> Term {
        match self.sort(sequence) {
            Sort::Text => self.equal(sequence, self.text("")),
            _ => self.is(Ctor::Nil, sequence),
        }
    }

    /// Of a list or a text.
    pub fn head(&self, sequence: Term) -> Term {
        match self.sort(sequence) {
            Sort::Text => self.slice(sequence, self.integer(0), self.integer(1)),
            _ => self.select(Ctor::Cons, 0, sequence),
        }
    }

    /// Of a list or a text.
    pub fn tail(&self, sequence: Term) -> Term {
        match self.sort(sequence) {
            Sort::Text => self.slice(sequence, self.integer(1), self.offset(self.text_length(sequence), -1)),
            _ => self.select(Ctor::Cons, 1, sequence),
        }
    }
}
