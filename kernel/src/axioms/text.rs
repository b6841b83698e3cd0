//! Texts joined around a known separator, and the characters of a text.

use crate::logic::{Callee, Constant, Head, ListFunction, Logic, Op, Sort, Term};

const MAX_PARTS: usize = 16;
const MAX_CHARACTERS: usize = 6;

/// A joined text is `before`, a separator, and `after`.
pub struct Cut {
    pub before: Term,
    pub after: Term,
    /// No occurrence of the separator starts earlier.
    pub is_first: Term,
}

/// The texts that `text` is joined from, in order.
pub fn parts(logic: &Logic, text: Term) -> Vec<Term> {
    let mut parts = Vec::new();
    let mut pending = vec![text];
    while let Some(next) = pending.pop() {
        match logic.operands(Op::Concat, next).filter(|_| parts.len() + pending.len() < MAX_PARTS) {
            Some(halves) => pending.extend(halves.into_iter().rev()),
            None => parts.push(next),
        }
    }
    parts
}

pub fn as_text(logic: &Logic, term: Term) -> Option<std::rc::Rc<str>> {
    if let Constant::Text(text) = logic.as_constant(term)? { Some(text) } else { None }
}

/// Cuts `text` at the first `separator` that is written out in it.
pub fn cut(logic: &Logic, text: Term, separator: &str) -> Option<Cut> {
    let (last, _) = separator.char_indices().next_back()?;
    let parts = parts(logic, text);
    let (at, [left, right]) = parts.iter().enumerate().find_map(|(at, part)| {
        let part = as_text(logic, *part)?;
        let (left, right) = part.split_once(separator)?;
        Some((at, [left, right].map(|it| logic.text(it))))
    })?;
    let join = |parts: &[Term]| parts.iter().fold(logic.text(""), |joined, part| logic.concat(joined, *part));
    let (before, after) =
        (join(&[&parts[..at], &[left]].concat()), join(&[&[right], &parts[at + 1..]].concat()));
    let earlier = join(&[before, logic.text(&separator[..last])]);
    let is_first = logic.not(logic.text_contains(earlier, logic.text(separator)));
    Some(Cut { before, after, is_first })
}

/// `pieces` is `text` split by `separator`:
///
/// - There is at least one piece, and at most one more than the text has characters.
/// - There are several if the separator occurs and is not empty. Otherwise the only one is the text.
/// - The first piece is what comes before the first separator, and the others are those of what comes after.
pub fn of_split(logic: &Logic, text: Term, separator: Term, pieces: Term) -> Vec<Term> {
    let count = logic.length(pieces);
    let alone = logic.cons(text, logic.nil(Sort::Text.list()));
    let splits = logic.and([logic.not(logic.is_empty(separator)), logic.text_contains(text, separator)]);
    let mut facts = vec![
        logic.between(logic.integer(1), count, logic.offset(logic.length(text), 1)),
        logic.ite(splits, logic.less(logic.integer(1), count), logic.equal(pieces, alone)),
    ];
    if let Some(cut) = as_text(logic, separator).and_then(|separator| cut(logic, text, &separator)) {
        let rest = logic.list_call(ListFunction::Split, &[cut.after, separator]);
        facts.push(logic.implies(cut.is_first, logic.equal(pieces, logic.cons(cut.before, rest))));
    }
    facts
}

/// That `item` is in the list of the characters of `text` exactly if it is one of them.
pub fn of_character(logic: &Logic, text: Term, item: Term) -> Term {
    let is_single = logic.equal(logic.length(item), logic.integer(1));
    let is_listed = logic.contains(logic.list_call(ListFunction::Characters, &[text]), item);
    logic.equal(is_listed, logic.and([is_single, logic.text_contains(text, item)]))
}

/// Makes items of the characters that `terms` look for or pick out, so that what is said of all the
/// characters of a text applies to them.
pub fn of_named_characters(logic: &Logic, terms: &[Term]) -> Vec<Term> {
    let mut texts = Vec::new();
    let mut named = Vec::new();
    for (term, node) in terms.iter().map(|term| (*term, logic.node(*term))) {
        let found = match node.head {
            Head::Call(def) if matches!(logic.callee(def), Callee::List(ListFunction::Characters, _)) => {
                texts.push(node.args[0]);
                None
            }
            Head::Op(Op::Slice) if node.args[2] == logic.integer(1) => Some(term),
            Head::Op(Op::TextContains | Op::StartsWith) => as_text(logic, node.args[1])
                .and_then(|it| it.chars().next())
                .map(|it| logic.text(&it.to_string())),
            _ => None,
        };
        named.extend(found.filter(|it| !named.contains(it)));
    }
    let pairs = texts.iter().flat_map(|text| named.iter().map(move |item| (*text, *item)));
    pairs.take(MAX_CHARACTERS).map(|(text, item)| of_character(logic, text, item)).collect()
}
