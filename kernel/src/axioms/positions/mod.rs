//! Texts without a theory of sequences: a text has a length, and a code at each position.
//!
//! `laws` says that of each operator, for any position. Here they are stated at the positions that matter:
//! those that the formula names, the one where a part is found, and the one where two texts first differ.
//! Each is followed along the `links` to the texts that share its character.

pub(super) mod index;
pub(super) mod laws;
mod links;

use std::collections::VecDeque;

use flang_lang::ir::Arithmetic::{Add, Subtract};
use rustc_hash::FxHashSet;

use super::polarity::{Polarity, polarities};
use super::text::{self, as_text};
use crate::logic::{Constant, Head, Logic, Op, Term};
use index::Indices;
use laws::{code_at, has_room, is_inside, mismatch, spelling};
use links::{Link, Links, Search};

/// Past this many steps along links, no more positions are followed.
const MAX_STEPS: usize = 5000;
/// Texts that can be no longer than this are compared at each position.
const MAX_COMPARED: usize = 2;

pub struct Positions {
    pub facts: Vec<Term>,
    /// Texts are only tested for equality and measured, so the facts leave nothing out.
    pub is_complete: bool,
    /// How many of the facts carry a code from one text to another.
    pub crossings: usize,
}

/// `terms` are the subterms of `formula`, arguments first. The nearest positions are followed first.
pub fn facts(logic: &Logic, formula: &[Term], terms: &[Term], most_crossings: usize) -> Positions {
    let links = Links::new(logic, terms, &polarities(logic, formula, terms));
    let mut reader = Reader {
        logic,
        links: &links,
        indices: Indices::new(logic),
        pending: VecDeque::new(),
        started: FxHashSet::default(),
        followed: FxHashSet::default(),
        crossings: FxHashSet::default(),
        most_crossings,
        facts: terms.iter().flat_map(|term| laws::of_term(logic, *term)).collect(),
    };
    links.comparisons.iter().rev().for_each(|(test, polarity)| reader.compare(*test, *polarity));
    links.searches.iter().for_each(|search| reader.search(search));
    for term in terms {
        let node = logic.node(*term);
        match &node.head {
            Head::Op(Op::Code) => reader.start(node.args[0], logic.integer(0), None),
            Head::Op(Op::FromCode) => reader.start(*term, logic.integer(0), None),
            Head::Constant(Constant::Text(literal)) => reader.start_in_literal(*term, literal),
            _ => {}
        }
    }
    while let Some(read) = reader.pending.pop_front() {
        reader.follow(&read);
    }
    let mut seen = FxHashSet::from_iter([logic.bool(true)]);
    reader.facts.retain(|fact| seen.insert(*fact));
    Positions { facts: reader.facts, is_complete: links.is_shallow, crossings: reader.crossings.len() }
}

/// A position whose code matters.
struct Read {
    text: Term,
    index: Term,
    /// The part, if it is sought somewhere, whose [anchor](Reader::anchor) this may be.
    anchor_of: Option<Term>,
    /// The owners of the links that led here. None is used twice, so every walk ends.
    path: Vec<Term>,
}

struct Reader<'a, 'p> {
    logic: &'a Logic<'p>,
    links: &'a Links<'a, 'p>,
    indices: Indices<'a, 'p>,
    pending: VecDeque<Read>,
    started: FxHashSet<(Term, Term, Option<Term>)>,
    /// Each text, link of it, index and sought part.
    followed: FxHashSet<(Term, usize, Term, Option<Term>)>,
    crossings: FxHashSet<Term>,
    most_crossings: usize,
    facts: Vec<Term>,
}

impl Reader<'_, '_> {
    fn start(&mut self, text: Term, index: Term, anchor_of: Option<Term>) {
        if self.started.insert((text, index, anchor_of)) {
            self.pending.push_back(Read { text, index, anchor_of, path: Vec::new() });
        }
    }

    /// Reads the ends of a literal that is part of another text, and whatever in it is sought.
    fn start_in_literal(&mut self, text: Term, literal: &str) {
        if !self.links.from.contains_key(&text) {
            return;
        }
        let count = literal.chars().count();
        let mut positions: Vec<_> = (0..count).filter(|at| *at < 2 || at + 1 == count).collect();
        for search in self.links.searches.iter().filter(|it| it.polarity.negative) {
            if let Some(part) = as_text(self.logic, search.part)
                && let Some((before, _)) = literal.split_once(&*part)
            {
                positions.extend((before.chars().count()..).take(part.chars().count()));
            }
        }
        positions.into_iter().for_each(|at| self.start(text, self.logic.integer(at), None));
    }

    /// The most characters that `text` can have, if that is plain.
    fn width(&mut self, text: Term) -> Option<usize> {
        let node = self.logic.node(text);
        match &node.head {
            Head::Constant(Constant::Text(literal)) => Some(literal.chars().count()),
            Head::Op(Op::FromCode) => Some(1),
            Head::Op(Op::Slice) => match self.logic.as_constant(self.indices.normal(node.args[2]))? {
                Constant::Integer(count) => count.try_into().ok(),
                _ => None,
            },
            _ => None,
        }
    }

    /// That `part` stands in `text` at `offset`, and the positions of each that this mentions. Unless the part
    /// is short, it is compared at one position: the first at which it differs, if it does.
    fn stands_at(
        &mut self,
        text: Term,
        offset: Term,
        part: Term,
        first_difference: Term,
    ) -> (Term, Vec<[Term; 2]>) {
        let logic = self.logic;
        let spelled = spelling(logic, part);
        let width =
            spelled.as_ref().map(Vec::len).or_else(|| self.width(part).filter(|it| *it <= MAX_COMPARED));
        let inner = width.map_or(vec![first_difference], |it| (0..it).map(|at| logic.integer(at)).collect());
        let mut conditions = vec![has_room(logic, text, offset, part)];
        let mut reads = Vec::new();
        for (at, inner) in inner.into_iter().enumerate() {
            let outer = self.indices.calculate(Add, offset, inner);
            let code =
                spelled.as_ref().map_or(code_at(logic, part, inner), |it| logic.integer(u32::from(it[at])));
            let agrees = logic.equal(code_at(logic, text, outer), code);
            conditions.push(logic.implies(is_inside(logic, inner, part), agrees));
            reads.push([text, outer]);
            reads.extend(spelled.is_none().then_some([part, inner]));
        }
        (logic.and(conditions), reads)
    }

    fn start_all(&mut self, reads: Vec<[Term; 2]>) {
        reads.into_iter().for_each(|[text, index]| self.start(text, index, None));
    }

    /// A text begins with a part just if the part stands at its start, and equals it if it is no longer besides.
    fn compare(&mut self, test: Term, polarity: Polarity) {
        let logic = self.logic;
        let node = logic.node(test);
        let (mut text, mut part) = (node.args[0], node.args[1]);
        let first_difference = mismatch(logic, text, part);
        let is_equation = node.head == Head::Op(Op::Equal);
        let is_narrow =
            self.width(text).is_some_and(|it| it <= MAX_COMPARED) && spelling(logic, part).is_none();
        if is_equation && (is_narrow || spelling(logic, text).is_some()) {
            (text, part) = (part, text);
        }
        let (mut holds, reads) = self.stands_at(text, logic.integer(0), part, first_difference);
        if is_equation {
            holds = logic.and([holds, logic.equal(logic.text_length(text), logic.text_length(part))]);
        }
        if polarity.negative || spelling(logic, part).is_some() {
            self.facts.push(logic.equal(test, holds));
            self.start_all(reads);
        }
    }

    fn search(&mut self, &Search { text, part, polarity }: &Search) {
        let logic = self.logic;
        self.facts.extend(laws::of_search(logic, text, part));
        self.facts.extend(as_text(logic, text).map(|it| laws::of_search_in_literal(logic, &it, part)));
        if spelling(logic, part).is_none() {
            let may_be_long = !self.links.characters.contains(&part) && self.width(part) != Some(1);
            self.start(part, logic.integer(0), None);
            if polarity.negative && may_be_long {
                self.start(part, self.anchor(part), Some(part));
            }
        } else if polarity.positive {
            // What a text contains stands at its index.
            let index = laws::index_of(logic, text, part);
            let (stands_there, reads) = self.stands_at(text, index, part, index);
            self.facts.push(logic.implies(logic.text_contains(text, part), stands_there));
            self.start_all(reads);
        }
    }

    /// The first position of `part` that is in no literal. Where that leads, the part may stand.
    fn anchor(&self, part: Term) -> Term {
        let parts = text::parts(self.logic, part);
        let leading = as_text(self.logic, parts[0]).filter(|_| parts.len() > 1);
        self.logic.integer(leading.map_or(0, |it| it.chars().count()))
    }

    fn follow(&mut self, read: &Read) {
        let logic = self.logic;
        let links = self.links;
        let literal = as_text(logic, read.text);
        self.facts.extend(literal.as_ref().map(|it| laws::of_literal_at(logic, it, read.index)));
        for search in links.searches.iter().filter(|it| it.text == read.text && it.polarity.negative) {
            self.seek_at(search, read);
        }
        // A literal that stands in many places says nothing of one that it says of another.
        if literal.is_some() && !read.path.is_empty() {
            return;
        }
        for (at, link) in links.from.get(&read.text).into_iter().flatten().enumerate() {
            if self.followed.len() < MAX_STEPS
                && self.crossings.len() < self.most_crossings
                && !read.path.contains(&link.owner)
                && self.followed.insert((read.text, at, read.index, read.anchor_of))
                && let Some(index) = self.cross(link, read.index)
            {
                let path = [&read.path[..], &[link.owner]].concat();
                self.pending.push_back(Read { text: link.to, index, anchor_of: read.anchor_of, path });
            }
        }
    }

    /// Where `index` lies on the other side of `link`, unless it is plainly outside.
    fn cross(&mut self, link: &Link, index: Term) -> Option<Term> {
        let logic = self.logic;
        let Some(occurrence) = link.occurrence else { return Some(index) };
        let other =
            self.indices.calculate(if link.is_outward { Add } else { Subtract }, index, occurrence.offset);
        let (inner, outer) = if link.is_outward { (index, other) } else { (other, index) };
        let end =
            self.width(occurrence.part).map_or(logic.text_length(occurrence.part), |it| logic.integer(it));
        if self.indices.is_below(inner, logic.integer(0))
            || self.indices.is_below(logic.offset(end, -1), inner)
        {
            return None;
        }
        let is_sought_character =
            occurrence.condition != logic.bool(true) && self.links.characters.contains(&occurrence.part);
        // A part of one character has one position, by whatever way it is reached.
        let (inner, outer) = match end == logic.integer(1) || is_sought_character {
            true => (logic.integer(0), self.indices.normal(occurrence.offset)),
            false => (inner, outer),
        };
        let fact = laws::of_occurrence(logic, occurrence, inner, outer);
        self.facts.extend(self.crossings.insert(fact).then_some(fact));
        Some(if link.is_outward { outer } else { inner })
    }

    /// Says that `search` succeeds if its part stands at the position of `read`.
    fn seek_at(&mut self, &Search { text, part, .. }: &Search, read: &Read) {
        let logic = self.logic;
        let zero = logic.integer(0);
        let length = logic.text_length(part);
        let is_anchor = read.anchor_of == Some(part);
        let offset = if is_anchor {
            self.indices.calculate(Subtract, read.index, self.anchor(part))
        } else {
            read.index
        };
        let stands_there = if is_anchor || spelling(logic, part).is_some() {
            let first_difference = mismatch(logic, logic.slice(text, offset, length), part);
            let (stands_there, reads) = self.stands_at(text, offset, part, first_difference);
            if is_anchor {
                self.start_all(reads);
            }
            stands_there
        } else if logic.as_constant(text).is_none() {
            let agrees = logic.equal(code_at(logic, text, read.index), code_at(logic, part, zero));
            logic.and([logic.equal(length, logic.integer(1)), is_inside(logic, read.index, text), agrees])
        } else {
            return;
        };
        self.facts.push(laws::of_match(logic, text, part, offset, stands_there));
    }
}
