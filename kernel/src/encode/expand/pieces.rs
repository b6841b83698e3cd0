//! The items of lists that come from a text. All are texts, so to relate each to every list would breed new ones
//! without end. Each is followed only through the forms that make or use a list that it is in.

use flang_lang::ir::EachKind;
use rustc_hash::FxHashSet;

use super::Expansion;
use crate::axioms::{lists, pieces};
use crate::logic::{Callee, Ctor, Head, ListFunction, Logic, Loop, LoopKind, Op, Sort, Term};

#[derive(Default)]
pub struct Progress {
    /// Each call, a list that it makes or uses, and an item of that list, of which no more need be said.
    followed: FxHashSet<(Term, Term, Term)>,
    /// The items that come with all that their loops make of them.
    chosen: FxHashSet<Term>,
}

fn callee(logic: &Logic, term: Term) -> Option<Callee> {
    if let Head::Call(def) = logic.node(term).head { Some(logic.callee(def)) } else { None }
}

/// Whether `term` is made from the characters or pieces of a text by maps, filters, tails and a join.
fn is_from_text(logic: &Logic, term: Term) -> bool {
    let operand = |term: &Term| {
        let passes_on = match callee(logic, *term) {
            Some(Callee::Loop(Loop { kind: LoopKind::Each(kind), .. })) => kind != EachKind::ForAll,
            Some(Callee::List(function, _)) => function == ListFunction::Join,
            _ => logic.node(*term).head == Head::Select(Ctor::Cons, 1),
        };
        passes_on.then(|| logic.node(*term).args[0])
    };
    let source = std::iter::successors(Some(term), operand).last().and_then(|it| callee(logic, it));
    matches!(source, Some(Callee::List(ListFunction::Characters | ListFunction::Split, _)))
}

/// Whether it is left to this module what `call` says of the items of `list`.
pub fn is_followed(logic: &Logic, call: Term, list: Term) -> bool {
    is_from_text(logic, call) && logic.sort(list).item() == Some(&Sort::Text) && is_from_text(logic, list)
}

impl Expansion<'_, '_> {
    /// The list and the item of each test of membership among the closed calls from `start` on.
    fn memberships_from(&self, start: usize) -> Vec<(Term, Term)> {
        let is_membership = |def| matches!(self.logic.callee(def), Callee::List(ListFunction::Contains, _));
        let tests = self.closed[start..].iter().filter(|(def, _)| is_membership(*def));
        tests.map(|(_, args)| (args[0], args[1])).collect()
    }

    pub(super) fn instantiate_pieces(&mut self) {
        let start = self.closed.len();
        self.assume_all(pieces::facts(self.logic, &self.negation()));
        let items = self.memberships_from(start).into_iter().map(|(_, item)| item);
        self.pieces.chosen.extend(items.filter(|item| pieces::is_chosen(self.logic, *item)));
    }

    pub(super) fn follow_pieces(&mut self) {
        let logic = self.logic;
        let calls = self.closed.iter().filter(|(def, _)| lists::relates_items(logic, *def));
        let mut calls: Vec<_> =
            calls.map(|(def, args)| (*def, args.clone(), logic.call(*def, args).value)).collect();
        calls.retain(|(.., call)| is_from_text(logic, *call));
        let mut pending = self.memberships_from(0);
        pending.reverse();
        while let Some((list, item)) = pending.pop().filter(|_| !self.is_full()) {
            for (def, args, call) in calls.iter().filter(|(_, args, call)| list == *call || list == args[0]) {
                let is_idle = match logic.callee(*def) {
                    Callee::List(ListFunction::Split, _) => false,
                    // What a map makes of the character at a position is said with that position.
                    Callee::Loop(each) if each.kind == LoopKind::Each(EachKind::Map) && list == args[0] => {
                        self.pieces.chosen.contains(&item) || logic.operands(Op::Slice, item).is_some()
                    }
                    _ => self.pieces.chosen.contains(&item),
                };
                let is_needed = is_followed(logic, *call, list) && !is_idle;
                if !is_needed || !self.pieces.followed.insert((*call, list, item)) {
                    continue;
                }
                let start = self.closed.len();
                self.assume_all(lists::of_item_in(logic, *def, args, item, |it| it == list));
                // What a map makes of an item, or made it from, need not be followed back.
                for (list, item) in self.memberships_from(start) {
                    self.pieces.followed.insert((*call, list, item));
                    pending.push((list, item));
                }
            }
        }
    }
}
