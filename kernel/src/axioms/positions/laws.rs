//! What each operator on texts does to lengths, and to the code at a position.

use flang_lang::ir::Arithmetic::{Add, Subtract};
use rustc_hash::FxHashSet;

use crate::axioms::text::as_text;
use crate::logic::{Head, Logic, Op, Sort, Term};

/// A literal of up to this many characters is compared code by code.
const MAX_SPELLED: usize = 16;

pub fn code_at(logic: &Logic, text: Term, index: Term) -> Term {
    logic.op(Op::CodeAt, &[text, index], Sort::Integer)
}

pub fn mismatch(logic: &Logic, left: Term, right: Term) -> Term {
    logic.op(Op::Mismatch, &[left, right], Sort::Integer)
}

pub fn index_of(logic: &Logic, text: Term, part: Term) -> Term {
    logic.op(Op::IndexOf, &[text, part], Sort::Integer)
}

pub fn is_inside(logic: &Logic, index: Term, text: Term) -> Term {
    logic.and([logic.at_most(logic.integer(0), index), logic.less(index, logic.text_length(text))])
}

/// That `text` has room for `part` at `offset`.
pub fn has_room(logic: &Logic, text: Term, offset: Term, part: Term) -> Term {
    let last = logic.arithmetic(Subtract, logic.text_length(text), logic.text_length(part));
    logic.between(logic.integer(0), offset, last)
}

fn is_code_point(logic: &Logic, code: Term) -> Term {
    let within = |low: u32, high: u32| logic.between(logic.integer(low), code, logic.integer(high));
    logic.or([within(0, 0xD7FF), within(0xE000, 0x10_FFFF)])
}

/// The characters of a short literal.
pub fn spelling(logic: &Logic, text: Term) -> Option<Vec<char>> {
    let characters: Vec<_> = as_text(logic, text)?.chars().take(MAX_SPELLED + 1).collect();
    (characters.len() <= MAX_SPELLED).then_some(characters)
}

/// What is true of `term` at no position in particular.
pub fn of_term(logic: &Logic, term: Term) -> Vec<Term> {
    let node = logic.node(term);
    let zero = logic.integer(0);
    let length = |text| logic.text_length(text);
    let mut facts = match (&node.head, &node.args[..]) {
        // The lengths of joined texts add up.
        (Head::Op(Op::Concat), &[left, right]) => {
            vec![logic.equal(length(term), logic.arithmetic(Add, length(left), length(right)))]
        }
        // A slice is as long as was asked, or as what is left of the text.
        (Head::Op(Op::Slice), &[text, offset, count]) => {
            let left = logic.arithmetic(Subtract, length(text), offset);
            let has_any = logic.and([is_inside(logic, offset, text), logic.less(zero, count)]);
            let shorter = logic.ite(logic.less(left, count), left, count);
            vec![logic.equal(length(term), logic.ite(has_any, shorter, zero))]
        }
        // The text of a code point has that one code, and that of any other integer is empty.
        (Head::Op(Op::FromCode), &[code]) => {
            let is_single = logic.equal(length(term), logic.integer(1));
            let has_code = logic.and([is_single, logic.equal(code_at(logic, term, zero), code)]);
            vec![logic.ite(is_code_point(logic, code), has_code, logic.is_empty(term))]
        }
        // The code of a text that is not empty is its first, and is a code point.
        (Head::Op(Op::Code), &[text]) => {
            let is_first =
                logic.and([logic.equal(term, code_at(logic, text, zero)), is_code_point(logic, term)]);
            vec![logic.implies(logic.less(zero, length(text)), is_first)]
        }
        // A text is no shorter than what it begins with.
        (Head::Op(Op::StartsWith), &[text, part]) => {
            vec![logic.implies(term, logic.at_most(length(part), length(text)))]
        }
        _ => Vec::new(),
    };
    // Any text is empty or has a positive length.
    if node.sort == Sort::Text && logic.as_constant(term).is_none() {
        facts.push(logic.equal(logic.is_empty(term), logic.at_most(length(term), zero)));
        facts.push(logic.at_most(zero, length(term)));
    }
    facts
}

/// Where `condition` holds, `part` stands in `whole` at `offset`.
#[derive(Clone, Copy)]
pub struct Occurrence {
    pub condition: Term,
    pub whole: Term,
    pub offset: Term,
    pub part: Term,
}

/// The halves of a joined text stand in it one after the other, a slice stands at its offset, a prefix at
/// the start, and what a text contains at its index.
pub fn occurrences(logic: &Logic, term: Term) -> Vec<Occurrence> {
    let node = logic.node(term);
    let always = |whole, offset, part| Occurrence { condition: logic.bool(true), whole, offset, part };
    let if_true = |whole, offset, part| vec![Occurrence { condition: term, whole, offset, part }];
    match (&node.head, &node.args[..]) {
        (Head::Op(Op::Concat), &[left, right]) => {
            vec![always(term, logic.integer(0), left), always(term, logic.text_length(left), right)]
        }
        (Head::Op(Op::Slice), &[text, offset, _]) => vec![always(text, offset, term)],
        (Head::Op(Op::StartsWith), &[text, part]) => if_true(text, logic.integer(0), part),
        (Head::Op(Op::TextContains), &[text, part]) => if_true(text, index_of(logic, text, part), part),
        _ => Vec::new(),
    }
}

/// A part has the codes of the whole. `outer` must equal `inner` plus the offset.
pub fn of_occurrence(logic: &Logic, it: Occurrence, inner: Term, outer: Term) -> Term {
    let same = logic.equal(code_at(logic, it.part, inner), code_at(logic, it.whole, outer));
    logic.implies(logic.and([it.condition, is_inside(logic, inner, it.part)]), same)
}

/// The index of `part` is −1 if `text` does not contain it, and otherwise leaves room for it. The empty
/// text is found at the start.
pub fn of_search(logic: &Logic, text: Term, part: Term) -> Vec<Term> {
    let index = index_of(logic, text, part);
    let is_at = |offset: i32| logic.equal(index, logic.integer(offset));
    vec![
        logic.ite(logic.text_contains(text, part), has_room(logic, text, index, part), is_at(-1)),
        logic.implies(logic.is_empty(part), is_at(0)),
    ]
}

/// If `part` stands in `text` at `offset`, which `stands_there` must imply, it is found there or earlier.
pub fn of_match(logic: &Logic, text: Term, part: Term, offset: Term, stands_there: Term) -> Term {
    let is_found = [logic.text_contains(text, part), logic.at_most(index_of(logic, text, part), offset)];
    logic.implies(stands_there, logic.and(is_found))
}

/// Characters with consecutive codes at consecutive positions.
struct Run {
    position: i64,
    code: i64,
    length: i64,
}

fn runs(characters: impl Iterator<Item = (usize, char)>) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for (position, code) in characters.map(|(at, it)| (at as i64, i64::from(u32::from(it)))) {
        match runs.last_mut() {
            Some(run) if (run.position + run.length, run.code + run.length) == (position, code) => {
                run.length += 1;
            }
            _ => runs.push(Run { position, code, length: 1 }),
        }
    }
    runs
}

fn is_within(logic: &Logic, value: Term, first: i64, count: i64) -> Term {
    logic.between(logic.integer(first), value, logic.integer(first + count - 1))
}

/// A literal is a table of codes.
pub fn of_literal_at(logic: &Logic, literal: &str, index: Term) -> Term {
    let code = code_at(logic, logic.text(literal), index);
    logic.and(runs(literal.chars().enumerate()).into_iter().map(|run| {
        let has_code = logic.equal(code, logic.offset(index, run.code - run.position));
        logic.implies(is_within(logic, index, run.position, run.length), has_code)
    }))
}

/// A literal contains one character just if it has its code, and the index is where it first has it.
pub fn of_search_in_literal(logic: &Logic, literal: &str, part: Term) -> Term {
    let text = logic.text(literal);
    let code = code_at(logic, part, logic.integer(0));
    let mut seen = FxHashSet::default();
    let runs = runs(literal.chars().enumerate().filter(|(_, it)| seen.insert(*it)));
    let is_in = |run: &Run| is_within(logic, code, run.code, run.length);
    let is_found = logic.equal(logic.text_contains(text, part), logic.or(runs.iter().map(is_in)));
    let indices = runs.iter().map(|run| {
        let index = logic.offset(code, run.position - run.code);
        logic.implies(is_in(run), logic.equal(index_of(logic, text, part), index))
    });
    let is_single = logic.equal(logic.text_length(part), logic.integer(1));
    logic.implies(is_single, logic.and([is_found].into_iter().chain(indices)))
}
