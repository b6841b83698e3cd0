//! Texts that are joined from pieces or split into them. Each fact of `laws` would need an induction, and is
//! stated here only where the formula asks about what it says.

pub(super) mod laws;

use flang_lang::ir::Arithmetic::{Divide, Multiply, Remainder};
use flang_lang::ir::EachKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::polarity::{Polarity, polarities};
use super::positions::laws::mismatch;
use super::text::{self, as_text};
use crate::logic::{Callee, Constant, Head, ListFunction, Logic, Loop, LoopKind, Op, Sort, Term};
use laws::{Joined, Pipeline, Split, operands};

/// Of the joins, and of the splits.
const MAX_FORMS: usize = 12;
/// Of the parts that are sought in texts.
const MAX_SEARCHES: usize = 12;
/// Of the characters of one literal, the indices, the widths, and the pieces of one split.
const FEW: usize = 3;
/// A larger factor is no width of a piece.
const MAX_WIDTH: i64 = 64;

/// What is true of the joins and splits in `formula`.
pub fn facts(logic: &Logic, formula: &[Term]) -> Vec<Term> {
    // The last conjunct denies the goal, and what it asks comes first.
    let terms = logic.subterms(&formula.last().into_iter().chain(formula).copied().collect::<Vec<_>>());
    // What unfolding makes is left to the definitions.
    let is_unfolded = |it: &Joined| {
        matches!(logic.node(it.pipeline.source).head, Head::Select(..))
            && logic.sort(logic.node(it.pipeline.source).args[0]).item().is_some()
    };
    let joins = terms.iter().filter_map(|term| Joined::of(logic, *term)).filter(|it| !is_unfolded(it));
    let joins: Vec<_> = joins.take(MAX_FORMS).collect();
    let splits: Vec<_> = terms.iter().filter_map(|term| Split::of(logic, *term)).take(MAX_FORMS).collect();
    if joins.is_empty() && splits.is_empty() {
        return Vec::new();
    }
    let polarities = polarities(logic, formula, &terms);
    let pieces = Pieces { logic, terms: &terms, polarities, joins, splits };
    let mut facts = [pieces.of_searches(), pieces.of_lengths(), pieces.of_positions()].concat();
    facts.extend(pieces.joins.iter().flat_map(|join| pieces.of_join(join)));
    facts.extend(pieces.splits.iter().flat_map(|split| pieces.of_split(split)));
    facts
}

/// Whether `item` may be one that these facts say to exist.
pub fn is_chosen(logic: &Logic, item: Term) -> bool {
    matches!(logic.node(item).head, Head::Op(Op::Chosen(_)))
}

fn is_character(logic: &Logic, text: Term) -> bool {
    logic.operands(Op::Slice, text).is_some_and(|args| args[2] == logic.integer(1))
}

struct Pieces<'a, 'p> {
    logic: &'a Logic<'p>,
    terms: &'a [Term],
    /// It has each of the terms.
    polarities: FxHashMap<Term, Polarity>,
    joins: Vec<Joined<'a, 'p>>,
    splits: Vec<Split<'a, 'p>>,
}

impl<'a, 'p> Pieces<'a, 'p> {
    fn mentions(&self, term: Term) -> bool {
        self.polarities.contains_key(&term)
    }

    fn applications(&self, op: Op) -> impl Iterator<Item = (Vec<Term>, Polarity)> {
        self.terms
            .iter()
            .filter_map(move |term| Some((self.logic.operands(op, *term)?, self.polarities[term])))
    }

    /// The second operand of each call of `function` on `list`.
    fn asked_of(&self, function: ListFunction, list: Term) -> impl Iterator<Item = Term> {
        let calls = self.terms.iter().filter_map(move |term| operands(self.logic, function, *term));
        calls.filter(move |args| args[0] == list).map(|args| args[1])
    }

    fn loops_over(&self, list: Term) -> impl Iterator<Item = Loop> {
        self.terms.iter().map(|term| self.logic.node(*term)).filter_map(move |node| match node.head {
            Head::Call(def) if node.args.first() == Some(&list) => match self.logic.callee(def) {
                Callee::Loop(each) if each.kind != LoopKind::Fold => Some(each),
                _ => None,
            },
            _ => None,
        })
    }

    /// Whether anything is known of all the pieces of `join`.
    fn knows_pieces(&self, join: &Joined) -> bool {
        let source = join.pipeline.source;
        join.pipeline.decomposed().is_some() || self.loops_over(source).next().is_some()
    }

    /// Whether `term` has an item or a position that one of these facts chose. Asking about that would never end.
    fn is_derived(&self, term: Term) -> bool {
        self.logic.nodes(&[term]).any(|node| matches!(node.head, Head::Op(Op::Chosen(_) | Op::Mismatch)))
    }

    fn joins_under(&self, texts: &[Term]) -> Vec<&Joined<'a, 'p>> {
        let terms: FxHashSet<_> = self.logic.subterms(texts).into_iter().collect();
        self.joins.iter().filter(|join| terms.contains(&join.text)).collect()
    }

    /// The joins that `texts` may be made of. A call that is still closed may give any.
    fn joins_in(&self, texts: &[Term]) -> Vec<&Joined<'a, 'p>> {
        let logic = self.logic;
        let is_closed = |head: &Head| matches!(head, Head::Call(def) if matches!(logic.callee(*def), Callee::Function(..)));
        if logic.nodes(texts).any(|node| is_closed(&node.head)) {
            self.joins.iter().collect()
        } else {
            self.joins_under(texts)
        }
    }

    /// Each text, with a part that is sought in it or a character of that part.
    fn searches(&self) -> Vec<(Term, Term, Polarity)> {
        let logic = self.logic;
        let found = Polarity { positive: true, negative: false };
        let mut searches = Vec::new();
        for (term, node) in self.terms.iter().map(|term| (*term, logic.node(*term))) {
            let (part, polarity) = match node.head {
                Head::Op(Op::TextContains | Op::StartsWith) => (node.args[1], self.polarities[&term]),
                _ if is_character(logic, term) => (term, found),
                _ => continue,
            };
            let text = node.args[0];
            let is_piece =
                Joined::of(logic, text).is_some_and(|it| self.mentions(logic.contains(it.list, part)));
            if searches.len() >= MAX_SEARCHES
                || is_piece
                || is_character(logic, text)
                || self.is_derived(part)
            {
                continue;
            }
            let is_split = self.splits.iter().any(|split| split.text == text && split.separator != part);
            if is_split || !self.joins_in(&[text]).is_empty() {
                let literal = as_text(logic, part).unwrap_or_default();
                let characters = literal.chars().take(FEW).map(|it| logic.text(&it.to_string()));
                for part in [part].into_iter().chain(characters).filter(|it| *it != logic.text("")) {
                    let is_new = searches.last().is_none_or(|(a, b, _)| (*a, *b) != (text, part));
                    searches.extend(is_new.then_some((text, part, polarity)));
                }
            }
        }
        searches
    }

    fn of_searches(&self) -> Vec<Term> {
        let mut facts = Vec::new();
        for (text, part, polarity) in self.searches() {
            if polarity.positive {
                self.trace(text, part, &mut facts);
                let splits = self.splits.iter().filter(|it| it.text == text && it.separator != part);
                let splits = splits.filter(|split| self.loops_over(split.pieces).next().is_some());
                facts.extend(splits.map(|split| split.rejoined().of_part(part).1));
            }
            for join in self.joins_in(&[text]).into_iter().filter(|_| polarity.negative) {
                facts.extend((join.separator != self.logic.text("")).then(|| join.of_separator(part)));
                facts.extend(Split::of(self.logic, join.list).map(|it| it.of_kept(join.separator, part)));
            }
        }
        facts
    }

    /// Says where a part of `text` comes from, through one join after another.
    fn trace(&self, text: Term, part: Term, facts: &mut Vec<Term>) {
        let logic = self.logic;
        let mut sought = vec![(self.joins_in(&[text]), part)];
        for _ in 0..FEW {
            for (joins, part) in std::mem::take(&mut sought) {
                for join in joins {
                    if let Some(split) = Split::of(logic, join.list) {
                        facts.push(split.of_left(join.separator, part));
                        continue;
                    }
                    let (item, fact) = join.of_part(part);
                    let is_sought = join.is_made_here() || logic.as_constant(part).is_some();
                    if is_sought && self.knows_pieces(join) && logic.as_bool(fact).is_none() {
                        facts.push(fact);
                        sought.extend(join.pipeline.decomposed().map(|it| (self.joins_under(&[it]), item)));
                    }
                }
            }
        }
    }

    /// What lies between two separators, or before the first, in a literal that is sought in `text`.
    fn named_pieces(&self, text: Term, separator: Term) -> Vec<Term> {
        let logic = self.logic;
        let Some(separator) = as_text(logic, separator).filter(|it| !it.is_empty()) else {
            return Vec::new();
        };
        let mut named = Vec::new();
        for (op, skipped) in [(Op::TextContains, 1), (Op::StartsWith, 0)] {
            let tests = self.applications(op).filter(|(args, _)| args[0] == text);
            for literal in tests.filter_map(|(args, _)| as_text(logic, args[1])) {
                let closed = literal.rsplit_once(&*separator).map(|(before, _)| before.split(&*separator));
                named.extend(closed.into_iter().flatten().skip(skipped).map(|piece| logic.text(piece)));
            }
        }
        named.truncate(FEW);
        named
    }

    /// 1, and the small constants that the formula multiplies or divides by, or that a quantifier over `list` names.
    fn widths(&self, list: Term) -> Vec<i64> {
        let logic = self.logic;
        let factors =
            [Multiply, Divide, Remainder].into_iter().flat_map(|op| self.applications(Op::Arithmetic(op)));
        let quantifiers = self.loops_over(list).filter(|each| each.kind == LoopKind::Each(EachKind::ForAll));
        let bounds = quantifiers.flat_map(|each| logic.subterms(&[each.step.value]));
        let mut widths = vec![1];
        // The facts here multiply integers, so only numbers show what the program does.
        for term in factors.flat_map(|(args, _)| args).chain(bounds) {
            if let Some(Constant::Number(bits)) = logic.as_constant(term) {
                let width = f64::from_bits(bits) as i64;
                widths
                    .extend(((2..=MAX_WIDTH).contains(&width) && !widths.contains(&width)).then_some(width));
            }
        }
        widths.truncate(FEW);
        widths
    }

    fn of_lengths(&self) -> Vec<Term> {
        let logic = self.logic;
        let is_unknown = |it: &Term| logic.sort(*it) == Sort::Number && logic.as_constant(*it).is_none();
        let has_products =
            self.applications(Op::Arithmetic(Multiply)).any(|(args, _)| args.iter().all(is_unknown));
        let is_linear = |separator| has_products || logic.as_constant(separator).is_some();
        let of_widths = |join: &Joined| {
            let widths = self.widths(join.pipeline.source).into_iter().filter(|_| is_linear(join.separator));
            widths.map(|width| join.of_width(width)).collect::<Vec<_>>()
        };
        let mut facts = Vec::new();
        // A program reads a length as a number, and the facts here do not.
        let measured =
            self.applications(Op::NumberOf).filter_map(|(args, _)| logic.operands(Op::TextLength, args[0]));
        let counted = self.terms.iter().filter_map(|term| operands(logic, ListFunction::Characters, *term));
        let equated = self.applications(Op::Equal).filter(|(_, polarity)| polarity.negative).map(|it| it.0);
        let mut texts: Vec<_> = measured.chain(counted).chain(equated).flatten().collect();
        texts.retain(|it| logic.sort(*it) == Sort::Text);
        for join in self.joins_in(&texts) {
            if let Some(split) = Split::of(logic, join.list) {
                facts.extend([split.of_length(join.separator, has_products), split.of_uncut(join.separator)]);
                continue;
            }
            if self.knows_pieces(join) {
                facts.extend(of_widths(join));
            }
            facts.extend(join.of_source());
        }
        for split in self.splits.iter().filter(|it| texts.contains(&it.text) && is_linear(it.separator)) {
            facts.push(split.of_count());
            if self.loops_over(split.pieces).any(|each| each.kind == LoopKind::Each(EachKind::ForAll)) {
                facts.extend(of_widths(&split.rejoined()));
            }
        }
        facts
    }

    fn of_positions(&self) -> Vec<Term> {
        let logic = self.logic;
        let is_text = |it: &Term| logic.sort(*it) == Sort::Text && *it != logic.text("");
        let unequal =
            self.applications(Op::Equal).filter(|(args, it)| it.negative && args.iter().all(is_text));
        let differences = unequal.map(|(args, _)| (mismatch(logic, args[0], args[1]), args));
        let slices = self.applications(Op::Slice).filter(|(args, _)| args[2] == logic.integer(1));
        let slices = slices.map(|(args, _)| (args[1], vec![args[0]]));
        let starts = [Op::StartsWith, Op::Code].into_iter().flat_map(|op| self.applications(op));
        let starts = starts.map(|(args, _)| (logic.integer(0), vec![args[0]]));
        let mut indices = Vec::new();
        let mut facts = Vec::new();
        for (index, texts) in slices.chain(starts).chain(differences) {
            let is_allowed = indices.len() < FEW || indices.contains(&index);
            if !is_allowed || texts.iter().any(|text| is_character(logic, *text) || self.is_derived(*text)) {
                continue;
            }
            let of_position = |join: &Joined| match Split::of(logic, join.list) {
                Some(split) => Some(split.of_position(join.separator, index)),
                None => join.of_position(index).filter(|_| join.is_made_here()),
            };
            let found = self.joins_in(&texts).into_iter().filter_map(of_position);
            let found: Vec<_> = found.filter(|fact| logic.as_bool(*fact).is_none()).collect();
            indices.extend((!found.is_empty() && !indices.contains(&index)).then_some(index));
            facts.extend(found);
        }
        facts
    }

    fn of_join(&self, join: &Joined) -> Vec<Term> {
        let logic = self.logic;
        let named = self.named_pieces(join.text, join.separator).into_iter();
        let mut facts: Vec<_> = named.flat_map(|item| [join.of_piece(item), join.of_none()]).collect();
        if self.mentions(logic.list_call(ListFunction::Split, &[join.text, join.separator])) {
            facts.push(join.of_splitting());
        }
        if let Some(parts) =
            join.pipeline.decomposed().map(|it| text::parts(logic, it)).filter(|it| it.len() > 1)
        {
            let (images, fact) = join.of_parts(&parts);
            facts.extend(images.into_iter().any(|image| self.mentions(image)).then_some(fact));
        }
        facts
    }

    fn of_split(&self, split: &Split) -> Vec<Term> {
        let logic = self.logic;
        let is_constant = |term: &Term| logic.as_constant(*term).is_some();
        let indices = self.asked_of(ListFunction::Item, split.pieces).filter(|it| !is_constant(it));
        let mut facts: Vec<_> = indices.take(FEW).map(|index| split.of_last(index)).collect();

        let news: Vec<_> = self.asked_of(ListFunction::Join, split.pieces).collect();
        let is_split = |text: &Term| self.mentions(split.on(*text).pieces);
        let parts = text::parts(logic, split.text);
        facts.extend((parts.len() > 1 && parts.iter().any(is_split)).then(|| split.of_parts(&parts, &news)));
        facts.extend(is_split(&logic.tail(split.text)).then(|| split.of_tail(&news)));

        // The same job may be done over the characters.
        let counted = self.terms.iter().filter_map(|term| operands(logic, ListFunction::Length, *term));
        let counted = counted.map(|args| Pipeline::of(logic, args[0]));
        let counted = counted.filter(|it| it.has_filter() && it.decomposed() == Some(split.text));
        facts.extend(counted.take(FEW).map(|pipeline| split.of_counting(&pipeline)));
        for join in self.joins.iter().filter(|it| it.pipeline.decomposed() == Some(split.text)).take(FEW) {
            facts.extend(news.iter().map(|new| split.of_mapping(*new, join)));
        }

        let named = self.named_pieces(split.text, split.separator);
        let asked =
            self.asked_of(ListFunction::Contains, split.pieces).filter(|it| is_constant(it)).take(FEW);
        let is_looped_over = self.loops_over(split.pieces).next().is_some();
        let named = named.into_iter().filter(|_| is_looped_over);
        facts.extend(asked.chain(named).map(|item| split.of_piece(item)));
        facts
    }
}
