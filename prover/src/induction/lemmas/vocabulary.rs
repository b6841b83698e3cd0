//! What conjectures about a goal are built from: whatever the goal and its definitions use.

use flang_kernel::encode::Statement;
use flang_kernel::logic::{Constant, Head, ListFunction, Logic, LoopKind, Op, Outcome, Sort, Term};
use flang_lang::ir::Arithmetic;

use super::enumerator::Symbol;
use crate::induction::cases::View;

const MAX_CALLS: usize = 14;
const MAX_ARITY: usize = 4;
const MAX_CONSTRUCTORS: usize = 6;

pub struct Vocabulary {
    pub symbols: Vec<Symbol>,
    pub literals: Vec<Constant>,
}

impl Vocabulary {
    pub fn of(view: &View, goal: &Statement) -> Self {
        let logic = view.logic;
        let mut roots = goal.formulas();
        roots.retain(|formula| !view.is_typing(&logic.node(*formula)));
        roots.reverse();
        let bodies = view.reached(&roots).into_iter().filter_map(|def| view.definition(def));
        roots.extend(bodies.map(|definition| definition.body.value).collect::<Vec<_>>());

        let mut examples = Vec::new();
        let mut literals = Vec::new();
        let mut calls = Vec::new();
        for term in logic.subterms(&roots) {
            let node = logic.node(term);
            match &node.head {
                Head::Constant(constant) => literals.push(constant.clone()),
                Head::Call(_) if calls.len() >= MAX_CALLS || node.args.len() > MAX_ARITY => {}
                Head::Call(def) if !calls.contains(def) => {
                    calls.push(*def);
                    examples.push(term);
                }
                Head::Op(Op::Arithmetic(_) | Op::Concat | Op::TextLength | Op::Apply) => examples.push(term),
                _ => {}
            }
        }
        let mut sorts = goal.params.clone();
        for node in examples.iter().map(|example| logic.node(*example)) {
            sorts.extend(node.args.iter().map(|arg| logic.sort(*arg)).chain([node.sort.clone()]));
        }
        // An accumulator is explained by appending to it, which the program may have no word for.
        let accumulates = calls.iter().any(|def| view.accumulates(*def));
        let mut seen = Vec::new();
        for sort in sorts {
            if !seen.contains(&sort) {
                examples.extend(basics(logic, &sort, accumulates));
                seen.push(sort);
            }
        }

        let mut symbols = Vec::new();
        for node in examples.into_iter().map(|example| logic.node(example)) {
            let params = node.args.iter().map(|arg| logic.sort(*arg)).collect();
            let decisive = decisive(view, &node.head);
            let symbol = Symbol { head: node.head.clone(), params, sort: node.sort.clone(), decisive };
            if !symbols.contains(&symbol) {
                symbols.push(symbol);
            }
        }
        symbols.sort_by_key(|symbol| !matches!(symbol.head, Head::Construct(_) | Head::Constant(_)));
        Self { symbols, literals }
    }
}

/// The one parameter whose constructor a call asks about, if there is only one.
fn decisive(view: &View, head: &Head) -> Option<usize> {
    let Head::Call(def) = head else { return None };
    let logic = view.logic;
    let nodes = logic.subterms(&[view.definition(*def)?.body.value]).into_iter().map(|part| logic.node(part));
    let mut tested: Vec<_> =
        nodes.filter(|node| matches!(node.head, Head::Is(_))).map(|node| node.args[0]).collect();
    tested.dedup();
    let [only] = tested[..] else { return None };
    if let Head::Param(position) = logic.node(only).head { Some(position) } else { None }
}

/// A term for each thing that one can always say with values of `sort`.
fn basics(logic: &Logic, sort: &Sort, accumulates: bool) -> Vec<Term> {
    let [one, other] = [0, 1].map(|position| logic.param(position, sort.clone()));
    let mut examples = match sort {
        Sort::Bool => {
            let [yes, no] = [true, false].map(|truth| logic.bool(truth));
            return vec![yes, no, logic.not(one), logic.or([one, other]), logic.and([one, other])];
        }
        Sort::Function(..) | Sort::Nothing => return Vec::new(),
        Sort::Integer => {
            vec![logic.integer(0), logic.integer(1), logic.arithmetic(Arithmetic::Add, one, other)]
        }
        Sort::Number => vec![logic.number(0.0), logic.number(1.0)],
        Sort::Text => vec![logic.text("")],
        Sort::List(_) if accumulates => vec![concatenation(logic, one, other)],
        _ => Vec::new(),
    };
    for ctor in sort.constructors(logic.program).into_iter().take(MAX_CONSTRUCTORS) {
        let fields = sort.fields(logic.program, ctor);
        if fields.len() <= MAX_ARITY {
            examples.push(logic.construct(ctor, logic.params(fields), sort.clone()));
        }
    }
    examples.push(logic.equal(one, other));
    examples
}

/// `front` with each item of `back` appended.
fn concatenation(logic: &Logic, front: Term, back: Term) -> Term {
    let (item, so_far) = (logic.item_variable(back), logic.variable(logic.sort(front)));
    let step =
        Outcome { value: logic.list_call(ListFunction::Append, &[so_far, item]), returns: logic.bool(true) };
    let (def, args) = logic.close_loop(LoopKind::Fold, &[back, front], &[item, so_far], step);
    logic.call(def, &args).value
}
