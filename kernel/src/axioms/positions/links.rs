//! Which texts of a formula share characters. It only selects facts.

use rustc_hash::{FxHashMap, FxHashSet};

use super::laws::{self, Occurrence};
use crate::axioms::polarity::Polarity;
use crate::logic::{Callee, Head, ListFunction, Logic, Op, Sort, Term};

/// Of the calls of one function, which are taken in pairs.
const MAX_CALLS: usize = 6;
const MAX_ARGUMENT_PAIRS: usize = 8;
const MAX_FIELDS: usize = 200;

#[derive(Clone, Copy)]
pub struct Link {
    /// The term that makes the link.
    pub owner: Term,
    pub to: Term,
    /// With none, the two texts may be equal.
    pub occurrence: Option<Occurrence>,
    /// Whether `to` is the whole.
    pub is_outward: bool,
}

/// A part that the formula seeks in a text.
pub struct Search {
    pub text: Term,
    pub part: Term,
    pub polarity: Polarity,
}

pub struct Links<'a, 'p> {
    logic: &'a Logic<'p>,
    pub from: FxHashMap<Term, Vec<Link>>,
    pub searches: Vec<Search>,
    /// Equations and tests of a prefix, on texts whose characters matter.
    pub comparisons: Vec<(Term, Polarity)>,
    /// The texts of which the formula asks whether they are one character.
    pub characters: FxHashSet<Term>,
    /// Whether texts are only tested for equality and measured.
    pub is_shallow: bool,
}

impl<'a, 'p> Links<'a, 'p> {
    pub fn new(logic: &'a Logic<'p>, terms: &[Term], polarities: &FxHashMap<Term, Polarity>) -> Self {
        let from = FxHashMap::default();
        let mut links = Links {
            logic,
            from,
            searches: Vec::new(),
            comparisons: Vec::new(),
            characters: FxHashSet::default(),
            is_shallow: true,
        };
        let mut opened = Vec::new();
        let mut equations = Vec::new();
        let mut aliases = FxHashMap::<Term, Vec<(Term, Term)>>::default();
        for (term, node) in terms.iter().map(|term| (*term, logic.node(*term))) {
            let polarity = polarities[&term];
            let Head::Op(op) = node.head else { continue };
            match (op, &node.args[..]) {
                (Op::TextContains, &[text, part]) => links.search(text, part, polarity),
                (Op::IndexOf, &[text, part]) => links.search(text, part, Polarity::BOTH),
                (Op::StartsWith, _) => links.comparisons.push((term, polarity)),
                (Op::Equal, &[a, b]) if logic.sort(a) == Sort::Text => {
                    equations
                        .extend((a != logic.text("") && b != logic.text("")).then_some((term, polarity)));
                }
                (Op::Equal, &[a, b]) if polarity.positive => {
                    aliases.entry(a).or_default().push((term, b));
                    aliases.entry(b).or_default().push((term, a));
                }
                _ => {}
            }
            links.characters.extend(as_single(logic, term));
            use Op::{Code, Concat, FromCode, IndexOf, Slice, StartsWith, TextContains};
            if matches!(op, Code | Concat | FromCode | IndexOf | Slice | StartsWith | TextContains) {
                opened.extend(node.args.iter().chain([&term]).filter(|it| logic.sort(**it) == Sort::Text));
            }
        }
        links.is_shallow = opened.is_empty();
        if !links.is_shallow {
            links.link_fields(terms, &aliases);
            equations.extend(links.link_calls(terms));
            let opened = links.spread(opened, terms, &equations);
            let is_opened = |equation: Term| logic.node(equation).args.iter().any(|it| opened.contains(it));
            links.comparisons.extend(equations.into_iter().filter(|(equation, _)| is_opened(*equation)));
            links.link_tests();
            links.link_operands(terms);
        }
        links
    }

    fn search(&mut self, text: Term, part: Term, polarity: Polarity) {
        match self.searches.iter_mut().find(|it| (it.text, it.part) == (text, part)) {
            Some(known) => known.polarity.include(polarity),
            None => self.searches.push(Search { text, part, polarity }),
        }
    }

    fn link(&mut self, owner: Term, from: Term, to: Term) {
        self.from.entry(from).or_default().push(Link { owner, to, occurrence: None, is_outward: false });
    }

    fn link_both_ways(&mut self, owner: Term, a: Term, b: Term) {
        self.link(owner, a, b);
        self.link(owner, b, a);
    }

    fn link_occurrence(&mut self, owner: Term, it: Occurrence, is_wanted: impl Fn(Term) -> bool) {
        for (from, to, is_outward) in [(it.whole, it.part, false), (it.part, it.whole, true)] {
            if is_wanted(to) {
                self.from.entry(from).or_default().push(Link { owner, to, occurrence: Some(it), is_outward });
            }
        }
    }

    /// Links a text that is a field of some value to the same field of what that value may equal.
    fn link_fields(&mut self, terms: &[Term], aliases: &FxHashMap<Term, Vec<(Term, Term)>>) {
        let logic = self.logic;
        let holder = |term: &Term| {
            let node = logic.node(*term);
            matches!(node.head, Head::Select(..)).then(|| node.args[0])
        };
        let is_field = |term: &Term| holder(term).is_some_and(|it| logic.as_construction(it).is_none());
        let mut fields: Vec<_> =
            terms.iter().copied().filter(|it| logic.sort(*it) == Sort::Text && is_field(it)).collect();
        for at in 0..MAX_FIELDS {
            let Some(&field) = fields.get(at) else { break };
            for whole in std::iter::successors(holder(&field), holder) {
                for (equation, alias) in aliases.get(&whole).into_iter().flatten() {
                    for other in branches(logic, logic.replace(field, whole, *alias)) {
                        self.link_both_ways(*equation, field, other);
                        fields.extend((is_field(&other) && !fields.contains(&other)).then_some(other));
                    }
                }
            }
        }
    }

    /// Links the results of the calls of each function. Returns the equations that would make two of them one.
    fn link_calls(&mut self, terms: &[Term]) -> Vec<(Term, Polarity)> {
        let logic = self.logic;
        let mut calls = FxHashMap::<Head, Vec<Term>>::default();
        let mut equations = Vec::new();
        for (term, node) in terms.iter().map(|term| (*term, logic.node(*term))) {
            let is_function = match node.head {
                Head::Call(def) => !matches!(logic.callee(def), Callee::List(ListFunction::Contains, _)),
                Head::Op(op) => matches!(op, Op::Uninterpreted(_) | Op::Apply),
                _ => false,
            };
            let earlier = is_function.then(|| calls.entry(node.head.clone()).or_default());
            let Some(earlier) = earlier.filter(|it| it.len() < MAX_CALLS) else { continue };
            for other in earlier.iter() {
                if node.sort == Sort::Text && logic.sort(*other) == Sort::Text {
                    self.link_both_ways(earlier[0], term, *other);
                }
                let others = logic.node(*other);
                let pairs = node.args.iter().zip(&others.args).filter(|(a, b)| may_be_alike(logic, **a, **b));
                equations.extend(pairs.map(|(a, b)| logic.equal(*a, *b)));
            }
            earlier.push(term);
        }
        let unequal = Polarity { positive: false, negative: true };
        equations.into_iter().take(MAX_ARGUMENT_PAIRS).map(|equation| (equation, unequal)).collect()
    }

    /// `opened` and all that may equal one of them, but for literals.
    fn spread(
        &self,
        mut opened: Vec<Term>,
        terms: &[Term],
        equations: &[(Term, Polarity)],
    ) -> FxHashSet<Term> {
        let logic = self.logic;
        let mut alike = FxHashMap::<Term, Vec<Term>>::default();
        let choices = terms.iter().filter(|term| logic.sort(**term) == Sort::Text).filter_map(|term| {
            logic.operands(Op::Ite, *term).map(|args| [[*term, args[1]], [*term, args[2]]])
        });
        let sides = equations.iter().map(|(it, _)| logic.node(*it)).map(|it| [it.args[0], it.args[1]]);
        for [a, b] in choices.flatten().chain(sides) {
            alike.entry(a).or_default().push(b);
            alike.entry(b).or_default().push(a);
        }
        let mut reached = FxHashSet::default();
        while let Some(text) = opened.pop() {
            if logic.as_constant(text).is_none() && reached.insert(text) {
                opened.extend(alike.get(&text).into_iter().flatten());
                opened.extend(self.from.get(&text).into_iter().flatten().map(|link| link.to));
            }
        }
        reached
    }

    /// A short literal needs no link, since a test on it is spelled out.
    fn link_tests(&mut self) {
        let logic = self.logic;
        let searches = self.searches.iter().map(|it| (logic.text_contains(it.text, it.part), it.polarity));
        let tests: Vec<_> = searches.chain(self.comparisons.iter().copied()).collect();
        for (test, _) in tests.into_iter().filter(|(_, polarity)| polarity.positive) {
            let is_spelled = |text: Term| laws::spelling(logic, text).is_some();
            match logic.operands(Op::Equal, test).as_deref() {
                Some(&[a, b]) if !is_spelled(a) && !is_spelled(b) => self.link_both_ways(test, a, b),
                _ => {
                    // No position of a text is known to lie in a part that is only found somewhere.
                    let is_prefix = logic.operands(Op::StartsWith, test).is_some();
                    for it in laws::occurrences(logic, test).into_iter().filter(|it| !is_spelled(it.part)) {
                        self.link_occurrence(test, it, |to| is_prefix || to == it.whole);
                    }
                }
            }
        }
    }

    /// A link leads from a text to its operands, and back only if that leads on to some test.
    fn link_operands(&mut self, terms: &[Term]) {
        let logic = self.logic;
        let mut tested: FxHashSet<_> = self.from.keys().copied().collect();
        tested.extend(self.searches.iter().filter(|it| it.polarity.negative).map(|it| it.text));
        for term in terms.iter().rev().copied().filter(|term| logic.sort(*term) == Sort::Text) {
            let is_tested = tested.contains(&term);
            for it in laws::occurrences(logic, term) {
                self.link_occurrence(term, it, |to| to != term || is_tested);
                tested.extend([it.whole, it.part].into_iter().filter(|_| is_tested));
            }
            for branch in logic.operands(Op::Ite, term).into_iter().flatten().skip(1) {
                self.link(term, term, branch);
                if is_tested {
                    self.link(term, branch, term);
                    tested.insert(branch);
                }
            }
        }
    }
}

/// The text of which `test` says that its length is 1.
fn as_single(logic: &Logic, test: Term) -> Option<Term> {
    let sides = logic.operands(Op::Equal, test)?;
    let length = match sides[1] {
        one if one == logic.number(1.0) => logic.operands(Op::NumberOf, sides[0])?[0],
        one if one == logic.integer(1) => sides[0],
        _ => return None,
    };
    Some(logic.operands(Op::TextLength, length)?[0])
}

/// The values among which conditions choose.
fn branches(logic: &Logic, term: Term) -> Vec<Term> {
    let mut pending = vec![term];
    let mut seen = FxHashSet::default();
    let mut branches = Vec::new();
    while let Some(next) = pending.pop() {
        match logic.operands(Op::Ite, next) {
            _ if !seen.insert(next) => {}
            Some(args) => pending.extend(&args[1..]),
            None => branches.push(next),
        }
    }
    branches
}

/// Whether two arguments may be one text that is put together in two ways.
fn may_be_alike(logic: &Logic, a: Term, b: Term) -> bool {
    let is_built = |text| matches!(logic.node(text).head, Head::Op(Op::Slice | Op::Concat));
    let is_cut_from = |part, whole| {
        let source = |text: &Term| logic.operands(Op::Slice, *text).map(|args| args[0]);
        std::iter::successors(Some(part), source).any(|it| it == whole)
    };
    let are_texts = logic.sort(a) == Sort::Text && logic.sort(b) == Sort::Text;
    are_texts && (is_built(a) || is_built(b)) && !is_cut_from(a, b) && !is_cut_from(b, a)
}
