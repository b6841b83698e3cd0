//! Small questions about the form of a term.

use flang_kernel::logic::{Callee, Def, Head, ListFunction, Logic, Loop, LoopKind, Op, Sort, Term};
use flang_lang::ir::Arithmetic;

/// A call, whether its value is meant or that it returns.
#[derive(Clone)]
pub struct Call {
    pub def: Def,
    pub callee: Callee,
    pub args: Vec<Term>,
}

impl Call {
    pub fn of(logic: &Logic, term: Term) -> Option<Call> {
        let node = logic.node(term);
        let (Head::Call(def) | Head::Returns(def)) = node.head else { return None };
        Some(Call { def, callee: logic.callee(def), args: node.args.clone() })
    }

    pub fn value(&self, logic: &Logic) -> Term {
        logic.call(self.def, &self.args).value
    }

    pub fn returns(&self, logic: &Logic) -> Term {
        logic.call(self.def, &self.args).returns
    }

    /// The same call with `arg` at `position`.
    pub fn with(&self, position: usize, arg: Term) -> Call {
        let mut call = self.clone();
        call.args[position] = arg;
        call
    }

    pub fn is(&self, function: ListFunction) -> bool {
        matches!(self.callee, Callee::List(it, _) if it == function)
    }

    pub fn as_loop(&self, kind: LoopKind) -> Option<&Loop> {
        if let Callee::Loop(each) = &self.callee { Some(each).filter(|it| it.kind == kind) } else { None }
    }

    pub fn is_function(&self) -> bool {
        matches!(self.callee, Callee::Function(..))
    }
}

pub fn mentions(logic: &Logic, term: Term, parts: &[Term]) -> bool {
    logic.subterms(&[term]).iter().any(|part| parts.contains(part))
}

/// Replaces the first of each pair by the second, all at once.
pub fn substitute(logic: &Logic, term: Term, pairs: &[(Term, Term)]) -> Term {
    logic.rewrite(term, &mut |part| pairs.iter().find(|(old, _)| *old == part).map(|(_, new)| *new))
}

/// What `formula` says outright: its conjuncts, seen through negated disjunctions too.
pub fn literals(logic: &Logic, formula: Term) -> Vec<Term> {
    let denied = logic.operands(Op::Not, formula).and_then(|inner| logic.operands(Op::Or, inner[0]));
    match (logic.operands(Op::And, formula), denied) {
        (Some(parts), _) => parts.into_iter().flat_map(|it| literals(logic, it)).collect(),
        (_, Some(parts)) => parts.into_iter().flat_map(|it| literals(logic, logic.not(it))).collect(),
        _ => Vec::from_iter(logic.as_bool(formula).is_none().then_some(formula)),
    }
}

/// A list, or a type that holds itself.
pub fn is_inductive(logic: &Logic, sort: &Sort) -> bool {
    sort.parts(logic.program).is_some_and(|parts| parts.contains(sort))
}

pub fn sum(logic: &Logic, terms: impl IntoIterator<Item = Term>) -> Option<Term> {
    terms.into_iter().reduce(|left, right| logic.arithmetic(Arithmetic::Add, left, right))
}

pub fn scaled(logic: &Logic, factor: i128, integer: Term) -> Term {
    if factor == 1 { integer } else { logic.arithmetic(Arithmetic::Multiply, logic.integer(factor), integer) }
}

pub fn integer_of(logic: &Logic, number: Term) -> Term {
    logic.op(Op::IntegerOf, &[number], Sort::Integer)
}

/// That `number` is exactly an integer, and not −0.
pub fn is_exact(logic: &Logic, number: Term) -> Term {
    logic.equal(number, logic.op(Op::NumberOf, &[integer_of(logic, number)], Sort::Number))
}

/// That `condition` is true of each item of `list`.
pub fn for_all(logic: &Logic, list: Term, condition: impl FnOnce(Term) -> Term) -> Term {
    let item = logic.item_variable(list);
    logic.for_all(list, item, condition(item))
}

pub fn push_new<T: PartialEq>(all: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    for item in more {
        if !all.contains(&item) {
            all.push(item);
        }
    }
}
