//! The facts about which items a list contains: from the axioms for a map, a filter and a quantifier, and from the
//! counts of its items for any other.

use flang_kernel::logic::{Callee, Ctor, Head, Op, Sort, Term};
use flang_kernel::rules::Fact;
use flang_lang::ir::EachKind;

use super::calls::generalise;
use super::instances::{Sight, Step};
use super::observers::{Observation, Observer};
use super::proofs::{Request, Tier};
use crate::induction::cases::Form;
use crate::induction::lemmas::only_bounds_lengths;

/// The facts about a witness bring in further witnesses without end, so this many may stand one inside another.
pub const MAX_NESTING: usize = 2;

impl Sight<'_, '_, '_> {
    pub fn is_about_sets(&self) -> bool {
        matches!(self.lemma.tier, Tier::Fixpoint | Tier::Goal)
    }

    pub fn has_memberships(&self) -> bool {
        self.terms.iter().any(|term| self.search.form(*term) == Form::Contains)
    }

    /// Takes the axioms about `call`, or about it and `item`, and gives them if they are news.
    pub fn take_axioms(&mut self, call: Term, item: Option<Term>) -> Option<Term> {
        let node = self.search.logic.node(call);
        let Head::Call(def) = node.head else { return None };
        let is_new = self.take(Step::Fact(Fact::Membership(def, node.args.clone(), item)));
        is_new.then(|| self.search.view.encoder.membership(def, &node.args, item))
    }

    /// They are used on the supposition that a quantifier fails, or that it holds of `item`.
    fn see_axioms(&mut self, each: Term, item: Option<Term>) {
        let logic = self.search.logic;
        let is_quantifier = logic.sort(each) == Sort::Bool;
        if (!is_quantifier || self.truths.contains(&(each, item.is_some())))
            && let Some(axioms) = self.take_axioms(each, item)
        {
            self.assume(if is_quantifier {
                logic.replace(axioms, each, logic.bool(item.is_some()))
            } else {
                axioms
            });
        }
    }

    fn nesting(&self, term: Term) -> usize {
        self.witnesses.get(&term).copied().unwrap_or(0)
    }

    pub fn quantify(&mut self) {
        let logic = self.search.logic;
        let is_loop = |term: &Term| {
            let is_typing =
                self.search.view.is_typing(&logic.node(*term)) || only_bounds_lengths(logic, *term);
            matches!(self.search.form(*term), Form::Each(_))
                && !is_typing
                && self.nesting(*term) < MAX_NESTING
        };
        let loops: Vec<_> = self.terms.iter().copied().filter(is_loop).collect();
        loops.iter().for_each(|each| self.see_witnesses(*each));
        for list in self.inspected.clone().into_iter().filter(|list| logic.sort(*list).item().is_some()) {
            let is_walked = loops
                .iter()
                .any(|each| logic.node(*each).args[0] == list && self.truths.contains(&(*each, true)));
            if (is_walked && self.lemma.tier > Tier::Occurrences)
                || (self.is_recursion(list) && self.has_memberships())
            {
                self.see(logic.contains(list, logic.head(list)));
            }
        }
        if !self.has_memberships() {
            return;
        }
        let equated = self.terms.iter().filter_map(|term| logic.operands(Op::Equal, *term)).flatten();
        let tallies = self.terms.iter().filter_map(|term| self.search.observation(*term));
        let tallies: Vec<_> = tallies
            .filter(|it| matches!(&it.observer, Observer::Tally(test) if test.is_relation()))
            .collect();
        let counted: Vec<_> =
            equated.filter(|it| !self.is_recursion(*it)).chain(tallies.iter().map(|it| it.value)).collect();
        for Observation { observer, value, index } in tallies {
            if let (Observer::Tally(test), Some(item)) = (observer, index)
                && test.is_equality(logic)
                && logic.sort(value).item() == Some(&test.item)
            {
                self.see(logic.contains(value, item));
            }
        }
        for term in self.terms.clone() {
            if let (Form::Contains, &[list, item]) = (self.search.form(term), &logic.node(term).args[..]) {
                self.take_axioms(term, None);
                self.follow_membership(term, list, item);
                let is_opaque =
                    self.source(list).is_some() && !loops.contains(&list) && !self.has_known_members(list);
                if is_opaque || counted.contains(&list) {
                    let count = self.search.occurrences(list, item);
                    self.see(count);
                }
                loops.iter().for_each(|each| self.relate(*each, list, item));
            }
        }
    }

    /// Asks the same of the parts of `list`, of what it is a part of, and of what it may be.
    fn follow_membership(&mut self, membership: Term, list: Term, item: Term) {
        let logic = self.search.logic;
        let node = logic.node(list);
        if matches!(node.head, Head::Construct(_)) || self.inspected.contains(&list) {
            self.unfold(membership).into_iter().for_each(|[body, _]| self.see(body));
        }
        let others = match node.head {
            Head::Op(Op::Ite) => &node.args[1..],
            Head::Select(Ctor::Cons, 1) => &node.args[..],
            _ => &[],
        };
        others
            .iter()
            .copied()
            .chain(self.unfolded(list))
            .for_each(|other| self.see(logic.contains(other, item)));
    }

    /// Whether a lemma says enough of what `list` contains, without counting.
    fn has_known_members(&mut self, list: Term) -> bool {
        let logic = self.search.logic;
        let is_subject =
            self.lemma.subjects.iter().any(|subject| self.search.are_in_one_cycle(*subject, list));
        if !self.is_about_sets() || !self.is_recursion(list) {
            return false;
        }
        let lemmas = self.ask(Request::Members(generalise(logic, list, false, &mut Vec::new())));
        let is_exact = lemmas.iter().any(|it| self.search.entry(*it).lemma.is_exact);
        is_exact || self.lemma.tier == Tier::Fixpoint || is_subject
    }

    /// The item at which a quantifier fails, or one that a filter keeps.
    fn see_witnesses(&mut self, each: Term) {
        let logic = self.search.logic;
        let node = logic.node(each);
        let Head::Call(def) = node.head else { return };
        let Callee::Loop(body) = logic.callee(def) else { return };
        let list = node.args[0];
        match self.search.form(each) {
            Form::Each(EachKind::ForAll) => self.see_axioms(each, None),
            Form::Each(EachKind::Filter)
                if self.is_about_sets() && self.terms.contains(&logic.length(each)) =>
            {
                return self.see_axioms(each, None);
            }
            _ => return,
        }
        // What is said of the count of each item matters for items that nothing else looks for.
        let is_count =
            |term| self.search.observation(term).is_some_and(|it| matches!(it.observer, Observer::Tally(_)));
        if self.truths.contains(&(each, true)) && logic.subterms(&[body.step.value]).into_iter().any(is_count)
        {
            self.items_of(&logic.sort(logic.head(list)))
                .into_iter()
                .for_each(|item| self.see(logic.contains(list, item)));
        }
    }

    /// What the loop `each` says of `item`, if `list` is what it walks or what it gives.
    fn relate(&mut self, each: Term, list: Term, item: Term) {
        let logic = self.search.logic;
        let node = logic.node(each);
        let is_map = self.search.form(each) == Form::Each(EachKind::Map);
        if node.args[0] == list && self.nesting(item) <= MAX_NESTING {
            if let Head::Call(def) = node.head
                && let Callee::Loop(map) = logic.callee(def)
                && is_map
            {
                self.images.insert((each, self.search.inline(logic.round(&map, &node.args, item).value)));
            }
            self.see_axioms(each, Some(item));
        } else if each == list
            && self.nesting(item) + usize::from(is_map) <= MAX_NESTING
            && !self.images.contains(&(each, item))
        {
            self.see_axioms(each, Some(item));
        }
    }
}
