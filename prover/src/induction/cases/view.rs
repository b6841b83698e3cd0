//! The program as the search sees it, and the meter of the search's work.

use std::cell::{Cell, RefCell};

use flang_kernel::encode::{Encoder, Statement};
use flang_kernel::logic::{
    Callee, Def, Head, ListFunction, Logic, Loop, LoopKind, Node, Op, Outcome, Sort, Term,
};
use flang_lang::ir::{EachKind, NumberKind, with_stack};
use rustc_hash::{FxHashMap, FxHashSet};

/// A function of at most this many terms that only combines others is seen through.
const MAX_WRAPPER_SIZE: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Recursion {
    None,
    Structural,
    Other,
}

#[derive(Clone, Copy)]
pub struct Definition {
    pub body: Outcome,
    pub recursion: Recursion,
    /// The equation of its value is known only of calls that return.
    pub is_guarded: bool,
    form: Form,
}

/// The built-in forms that speak of the items of a list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Each(EachKind),
    Contains,
    Other,
}

/// How a report words the calls of an auxiliary function. Each `_` takes the next operand, which is a term over the
/// function's parameters.
#[derive(Clone)]
pub struct Wording {
    pub russian: &'static str,
    pub english: &'static str,
    pub operands: Vec<Term>,
}

pub struct View<'v, 'p> {
    pub encoder: &'v Encoder<'p>,
    pub logic: &'v Logic<'p>,
    interrupted: &'v dyn Fn() -> bool,
    definitions: RefCell<FxHashMap<Def, Option<Definition>>>,
    normal_forms: RefCell<FxHashMap<Term, Term>>,
    sizes: RefCell<FxHashMap<Term, usize>>,
    symbols: RefCell<FxHashMap<(Head, Sort), u32>>,
    symbol_of: RefCell<FxHashMap<Term, u32>>,
    pub wordings: RefCell<FxHashMap<Def, Wording>>,
    /// In units of work that take roughly equal time.
    spent: Cell<u64>,
    pub allowance: Cell<u64>,
}

impl<'v, 'p> View<'v, 'p> {
    pub fn new(encoder: &'v Encoder<'p>, interrupted: &'v dyn Fn() -> bool, allowance: u64) -> Self {
        Self {
            encoder,
            logic: encoder.logic(),
            interrupted,
            definitions: RefCell::default(),
            normal_forms: RefCell::default(),
            sizes: RefCell::default(),
            symbols: RefCell::default(),
            symbol_of: RefCell::default(),
            wordings: RefCell::default(),
            spent: Cell::new(0),
            allowance: Cell::new(allowance),
        }
    }

    pub fn charge(&self, work: u64) {
        self.spent.set(self.spent.get() + work);
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    pub fn is_spent(&self) -> bool {
        self.spent.get() >= self.allowance.get()
    }

    pub fn is_exhausted(&self) -> bool {
        self.is_spent() || (self.interrupted)()
    }

    fn recursion(&self, def: Def) -> Recursion {
        let termination = self.encoder.theory().termination();
        match self.logic.callee(def) {
            // So that no search inlines it.
            _ if self.encoder.is_hidden(def) => Recursion::Other,
            Callee::Function(id, _) if !termination.is_recursive(id) => {
                if self.encoder.is_guarded(def) {
                    Recursion::Other
                } else {
                    Recursion::None
                }
            }
            Callee::Function(id, _) if !termination.descends_structurally(id) => Recursion::Other,
            _ => Recursion::Structural,
        }
    }

    pub fn definition(&self, def: Def) -> Option<Definition> {
        if let Some(known) = self.definitions.borrow().get(&def) {
            return *known;
        }
        let definition = self.encoder.definition(def).ok().map(|body| Definition {
            body: body.map(|term| self.normalise(term)),
            recursion: self.recursion(def),
            is_guarded: self.encoder.is_guarded(def),
            form: match self.logic.callee(def) {
                Callee::Loop(Loop { kind: LoopKind::Each(kind), .. }) => Form::Each(kind),
                Callee::List(ListFunction::Contains, _) => Form::Contains,
                _ => Form::Other,
            },
        });
        self.definitions.borrow_mut().insert(def, definition);
        definition
    }

    pub fn recurses(&self, def: Def) -> bool {
        self.definition(def).is_some_and(|it| it.recursion != Recursion::None)
    }

    pub fn form(&self, def: Def) -> Form {
        self.definition(def).map_or(Form::Other, |definition| definition.form)
    }

    /// The normal form of `term`: with wrappers inlined, and without asking whether calls that cannot fail return.
    pub fn normalise(&self, term: Term) -> Term {
        if let Some(known) = self.normal_forms.borrow().get(&term) {
            return *known;
        }
        let logic = self.logic;
        let rebuilt = logic.rebuild(term, |arg| self.normalise(arg));
        let node = logic.node(rebuilt);
        let inline = |def, part: fn(Outcome) -> Term| {
            let body = (self.recursion(def) == Recursion::None).then(|| self.definition(def))??.body;
            self.is_wrapper(body).then(|| self.normalise(logic.instantiate(part(body), &node.args)))
        };
        let normal = match node.head {
            Head::Returns(def) if self.encoder.is_infallible(def) => Some(logic.bool(true)),
            Head::Returns(def) => inline(def, |body| body.returns),
            Head::Call(def) => inline(def, |body| body.value),
            _ => None,
        };
        self.normal_forms.borrow_mut().insert(term, normal.unwrap_or(rebuilt));
        normal.unwrap_or(rebuilt)
    }

    pub fn normalise_statement(&self, statement: &Statement) -> Statement {
        statement.map(self.logic, |term| self.normalise(term))
    }

    fn is_wrapper(&self, body: Outcome) -> bool {
        let inspects = |term| matches!(self.logic.node(term).head, Head::Op(Op::Ite));
        self.size(body.value) <= MAX_WRAPPER_SIZE
            && !self.logic.subterms(&[body.value]).into_iter().any(inspects)
    }

    /// Of `term` written out as a tree.
    pub fn size(&self, term: Term) -> usize {
        if let Some(known) = self.sizes.borrow().get(&term) {
            return *known;
        }
        let of_args: usize = self.logic.node(term).args.iter().map(|it| with_stack(|| self.size(*it))).sum();
        let size = (of_args + 1).min(1 << 20);
        self.sizes.borrow_mut().insert(term, size);
        size
    }

    /// A number for the head and sort of `term`.
    pub fn symbol(&self, term: Term) -> u32 {
        *self.symbol_of.borrow_mut().entry(term).or_insert_with(|| {
            let node = self.logic.node(term);
            let mut symbols = self.symbols.borrow_mut();
            let next = symbols.len() as u32;
            *symbols.entry((node.head.clone(), node.sort.clone())).or_insert(next)
        })
    }

    /// The definitions that `terms` can reach, nearest first.
    pub fn reached(&self, terms: &[Term]) -> Vec<Def> {
        self.reached_by(terms, |def| Some(self.definition(def)?.body))
    }

    pub fn reached_through_wrappers(&self, terms: &[Term]) -> Vec<Def> {
        self.reached_by(terms, |def| self.encoder.definition(def).ok())
    }

    fn reached_by(&self, terms: &[Term], body: impl Fn(Def) -> Option<Outcome>) -> Vec<Def> {
        const MAX_REACHED: usize = 200;
        let mut reached = self.encoder.mentioned(terms);
        let mut seen = FxHashSet::default();
        reached.retain(|def| seen.insert(*def));
        let mut next = 0;
        while next < reached.len().min(MAX_REACHED) {
            if let Some(body) = body(reached[next]) {
                self.charge(100);
                let mentioned = self.encoder.mentioned(&[body.value, body.returns]);
                reached.extend(mentioned.into_iter().filter(|def| seen.insert(*def)));
            }
            next += 1;
        }
        reached
    }

    /// Whether `def` builds its result at the end of a list, or from an accumulator.
    pub fn accumulates(&self, def: Def) -> bool {
        match self.logic.callee(def) {
            Callee::Loop(each) => each.kind == LoopKind::Fold,
            callee => matches!(callee, Callee::List(ListFunction::Append, _)),
        }
    }

    /// Whether `premise` says more than that a value fits its type or that a call returns.
    pub fn is_informative(&self, premise: Term) -> bool {
        let node = self.logic.node(premise);
        !self.is_typing(&node) && !matches!(node.head, Head::Returns(_))
    }

    /// Whether `node` says no more than a declared type could of its first argument.
    pub fn is_typing(&self, node: &Node) -> bool {
        let logic = self.logic;
        match node.head {
            Head::Op(Op::FitsKind(kind)) => kind != NumberKind::Any,
            Head::FitsFunction(_) => true,
            Head::Call(def) => match logic.callee(def) {
                Callee::Fits { .. } => true,
                Callee::Loop(it) if it.kind == LoopKind::Each(EachKind::ForAll) && node.args.len() == 1 => {
                    logic.conjuncts(it.step.value).into_iter().all(|part| self.is_typing(&logic.node(part)))
                }
                _ => false,
            },
            _ => false,
        }
    }
}
