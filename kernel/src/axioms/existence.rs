//! `есть такой` without a witness: it is true if a guessed value is one, and if it is true then some
//! value is. Each fact holds whatever is guessed.

use flang_lang::ir::Arithmetic;

use crate::logic::{Constant, Head, Logic, Op, Sort, Term};

const MAX_EXISTENTIALS: usize = 24;
const MAX_GUESSES: usize = 16;

/// What is true of the existentials among `terms`, the subterms of a formula.
pub fn facts(logic: &Logic, terms: &[Term]) -> Vec<Term> {
    let mut facts = Vec::new();
    let is_existential = |term: &&Term| matches!(logic.node(**term).head, Head::Op(Op::Exists(_)));
    for exists in terms.iter().filter(is_existential).take(MAX_EXISTENTIALS) {
        let node = logic.node(*exists);
        let Head::Op(Op::Exists(body)) = node.head else { continue };
        let condition = logic.holds(body);
        let at = |value| logic.instantiate(condition, &[&[value], node.args.as_slice()].concat());
        let is_bound = |term: &Term| logic.node(*term).head == Head::Param(0);
        let Some(bound) = logic.subterms(&[condition]).into_iter().find(is_bound) else {
            // A body that ignores what is sought is true just when the whole is. Any term can fill its place.
            facts.push(logic.equal(*exists, at(*exists)));
            continue;
        };
        let sort = logic.sort(bound);
        let chosen = logic.op(Op::Chosen(body), &node.args, sort.clone());
        // If the whole is true, the body is true of some value.
        facts.push(logic.implies(*exists, at(chosen)));

        let unknown = logic.variable(sort.clone());
        let nearby = terms.iter().copied().filter(|term| is_plain(logic, *term));
        let mut guesses = solutions(logic, at(unknown), unknown);
        guesses.extend(node.args.iter().flat_map(|arg| parts(logic, *arg)).chain(nearby));
        guesses.extend(simplest(logic, &sort));
        let mut tried = Vec::new();
        for guess in guesses.into_iter().filter(|guess| logic.sort(*guess) == sort && *guess != chosen) {
            if tried.len() < MAX_GUESSES && !tried.contains(&guess) {
                tried.push(guess);
                // If the body is true of any value, the whole is true.
                facts.push(logic.implies(at(guess), *exists));
            }
        }
    }
    facts
}

fn is_plain(logic: &Logic, term: Term) -> bool {
    matches!(
        logic.node(term).head,
        Head::Variable { .. } | Head::Call(_) | Head::Select(..) | Head::Op(Op::Chosen(_) | Op::Witness(_))
    )
}

/// A captured value, and for a sequence its head and tail.
fn parts(logic: &Logic, value: Term) -> Vec<Term> {
    match logic.sort(value) {
        Sort::List(_) | Sort::Text => vec![value, logic.head(value), logic.tail(value)],
        _ => vec![value],
    }
}

fn simplest(logic: &Logic, sort: &Sort) -> Vec<Term> {
    match sort {
        Sort::Bool => vec![logic.bool(false), logic.bool(true)],
        Sort::Text => vec![logic.text("")],
        Sort::List(_) => vec![logic.nil(sort.clone())],
        _ => one(logic, sort).map_or(Vec::new(), |one| vec![logic.zero(sort), one]),
    }
}

fn one(logic: &Logic, sort: &Sort) -> Option<Term> {
    Some(match sort {
        Sort::Number => logic.number(1.0),
        Sort::Integer => logic.integer(1),
        Sort::Rational => logic.constant(Constant::Rational(dashu_ratio::RBig::ONE)),
        Sort::Word(word) => logic.word(*word, 1),
        _ => return None,
    })
}

/// The values of `unknown` at which a comparison in `condition` is just met.
fn solutions(logic: &Logic, condition: Term, unknown: Term) -> Vec<Term> {
    let mut found = Vec::new();
    for node in logic.nodes(&[condition]) {
        let Head::Op(op @ (Op::Equal | Op::Less | Op::AtMost)) = &node.head else { continue };
        let &[left, right] = &node.args[..] else { continue };
        let solved = [(left, right), (right, left)].map(|(side, value)| isolate(logic, side, value, unknown));
        for solution in solved.into_iter().flatten() {
            found.push(solution);
            let steps = one(logic, &logic.sort(solution)).filter(|_| *op != Op::Equal).into_iter();
            found.extend(steps.flat_map(|one| {
                [Arithmetic::Add, Arithmetic::Subtract].map(|op| logic.arithmetic(op, solution, one))
            }));
        }
    }
    found
}

/// Undoes the operations around `unknown` in `side`, on `value`.
fn isolate(logic: &Logic, mut side: Term, mut value: Term, unknown: Term) -> Option<Term> {
    use Arithmetic::{Add, Divide, Multiply, Subtract};
    let mentions = |term| logic.subterms(&[term]).contains(&unknown);
    while side != unknown {
        let node = logic.node(side);
        let position = node.args.iter().position(|arg| mentions(*arg))?;
        let other = node.args[node.args.len() - 1 - position];
        let rest = || logic.arithmetic(Subtract, logic.length(value), logic.length(other));
        value = match (&node.head, position) {
            (Head::Op(Op::Arithmetic(Add)), _) => logic.arithmetic(Subtract, value, other),
            (Head::Op(Op::Arithmetic(Multiply)), _) => logic.arithmetic(Divide, value, other),
            (Head::Op(Op::Arithmetic(Subtract)), 0) => logic.arithmetic(Add, value, other),
            (Head::Op(Op::Arithmetic(Divide)), 0) => logic.arithmetic(Multiply, value, other),
            (Head::Op(Op::Arithmetic(op @ (Subtract | Divide))), _) => logic.arithmetic(*op, other, value),
            (Head::Op(Op::Concat), 0) => logic.slice(value, logic.integer(0), rest()),
            (Head::Op(Op::Concat), _) => logic.slice(value, logic.length(other), rest()),
            (Head::Construct(ctor), _) => logic.select(*ctor, position, value),
            _ => return None,
        };
        side = node.args[position];
    }
    (!mentions(value)).then_some(value)
}
