//! Sorts, symbols and hash-consed terms.

use std::cell::RefCell;

use dashu_int::IBig;
use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Bool,
    Int,
    Real,
    Bits(u32),
    Float64,
    /// A sequence of integers. SMT-LIB strings would do, but their alphabet stops at U+2FFFF.
    Sequence,
    /// A datatype, or an uninterpreted sort if it was never given constructors.
    Declared(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(pub(crate) u32);

/// An uninterpreted function or constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symbol(pub(crate) u32);

/// The operators of SMT-LIB that we use, with their standard meaning. Float arithmetic rounds to
/// nearest, ties to even.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Not,
    And,
    Or,
    Ite,
    Equal,
    Add,
    Negate,
    Multiply,
    Divide,
    EuclideanDivide,
    EuclideanModulo,
    Less,
    AtMost,
    ToReal,
    BitsAdd,
    BitsSubtract,
    BitsMultiply,
    BitsDivide { signed: bool },
    BitsRemainder { signed: bool },
    BitsLess { signed: bool },
    BitsAnd,
    BitsOr,
    BitsXor,
    BitsNot,
    ShiftLeft,
    ShiftRight { signed: bool },
    Extend { signed: bool, by: u32 },
    Extract { high: u32, low: u32 },
    BitsToNatural,
    IntToBits(u32),
    FloatAdd,
    FloatSubtract,
    FloatMultiply,
    FloatDivide,
    FloatFloor,
    FloatAbs,
    FloatLess,
    FloatAtMost,
    FloatIsNan,
    FloatIsNegative,
    SequenceEmpty,
    SequenceUnit,
    SequenceConcat,
    SequenceLength,
    SequenceNth,
    SequenceExtract,
    SequenceContains,
    SequencePrefixOf,
    SequenceIndexOf,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    Bool(bool),
    Int(IBig),
    Real(RBig),
    Bits { width: u32, value: u128 },
    Float(u64),
    Op(Op),
    Symbol(Symbol),
    Construct { sort: u32, constructor: usize },
    Is { sort: u32, constructor: usize },
    Select { sort: u32, constructor: usize, field: usize },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub head: Head,
    pub args: Vec<Term>,
    pub sort: Sort,
}

#[derive(Default)]
pub(crate) struct Tables {
    pub nodes: Vec<Node>,
    index: FxHashMap<Node, Term>,
    /// The [degree](Node::degree) of each node.
    pub degrees: Vec<u32>,
    /// The function of each sort that stands for products of too high a degree.
    pub opaque_products: FxHashMap<Sort, Symbol>,
    /// What the caller says of those products. Every query asserts it.
    pub facts: Vec<Term>,
    /// The parameter sorts and the result sort of each symbol.
    pub symbols: Vec<(Vec<Sort>, Sort)>,
    /// The field sorts of each constructor of each declared sort.
    pub sorts: Vec<Vec<Vec<Sort>>>,
}

/// What is true of two factors and their product, which are given in that order.
pub type ProductFacts = fn(&Terms, Term, Term, Term) -> Vec<Term>;

/// The terms of one query. Equal terms are one [`Term`].
#[derive(Default)]
pub struct Terms {
    pub(crate) tables: RefCell<Tables>,
    pub(crate) product_facts: Option<ProductFacts>,
}

impl Terms {
    pub(crate) fn intern(&self, head: Head, args: Vec<Term>, sort: Sort) -> Term {
        let tables = &mut *self.tables.borrow_mut();
        *tables.index.entry(Node { head, args, sort }).or_insert_with_key(|node| {
            tables.degrees.push(node.degree(|arg| tables.degrees[arg.0 as usize]));
            tables.nodes.push(node.clone());
            Term(tables.nodes.len() as u32 - 1)
        })
    }

    pub fn inspect<R>(&self, term: Term, look: impl FnOnce(&Node) -> R) -> R {
        look(&self.tables.borrow().nodes[term.0 as usize])
    }

    pub fn sort(&self, term: Term) -> Sort {
        self.inspect(term, |node| node.sort)
    }

    pub fn declare_sort(&self) -> Sort {
        let sorts = &mut self.tables.borrow_mut().sorts;
        sorts.push(Vec::new());
        Sort::Declared(sorts.len() as u32 - 1)
    }

    /// Makes a declared sort a datatype. Fields may have any declared sort, this one included.
    pub fn define_datatype(&self, sort: Sort, constructors: Vec<Vec<Sort>>) {
        self.tables.borrow_mut().sorts[declared(sort) as usize] = constructors;
    }

    pub fn declare(&self, params: Vec<Sort>, result: Sort) -> Symbol {
        let symbols = &mut self.tables.borrow_mut().symbols;
        symbols.push((params, result));
        Symbol(symbols.len() as u32 - 1)
    }

    pub fn call(&self, symbol: Symbol, args: Vec<Term>) -> Term {
        let sort = self.tables.borrow().symbols[symbol.0 as usize].1;
        self.intern(Head::Symbol(symbol), args, sort)
    }

    pub fn fresh(&self, sort: Sort) -> Term {
        self.call(self.declare(Vec::new(), sort), Vec::new())
    }

    pub fn construct(&self, sort: Sort, constructor: usize, fields: Vec<Term>) -> Term {
        self.intern(Head::Construct { sort: declared(sort), constructor }, fields, sort)
    }

    pub fn is(&self, constructor: usize, value: Term) -> Term {
        self.intern(Head::Is { sort: declared(self.sort(value)), constructor }, vec![value], Sort::Bool)
    }

    pub fn select(&self, constructor: usize, field: usize, value: Term) -> Term {
        let sort = declared(self.sort(value));
        let field_sort = self.tables.borrow().sorts[sort as usize][constructor][field];
        self.intern(Head::Select { sort, constructor, field }, vec![value], field_sort)
    }

    /// The operator as it is, with no simplification.
    pub fn apply(&self, op: Op, args: &[Term]) -> Term {
        use Op::*;
        let sort = match op {
            Not
            | And
            | Or
            | Equal
            | Less
            | AtMost
            | BitsLess { .. }
            | FloatLess
            | FloatAtMost
            | FloatIsNan
            | FloatIsNegative
            | SequenceContains
            | SequencePrefixOf => Sort::Bool,
            BitsToNatural | SequenceLength | SequenceNth | SequenceIndexOf => Sort::Int,
            ToReal => Sort::Real,
            SequenceEmpty | SequenceUnit => Sort::Sequence,
            IntToBits(width) => Sort::Bits(width),
            Extract { high, low } => Sort::Bits(high - low + 1),
            Extend { by, .. } => match self.sort(args[0]) {
                Sort::Bits(width) => Sort::Bits(width + by),
                other => other,
            },
            Ite => self.sort(args[1]),
            _ => self.sort(args[0]),
        };
        self.intern(Head::Op(op), args.to_vec(), sort)
    }
}

fn declared(sort: Sort) -> u32 {
    match sort {
        Sort::Declared(index) => index,
        other => panic!("{other:?} is not a datatype"),
    }
}
