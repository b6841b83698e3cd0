//! The facts about lists, and about the pieces and characters of a text.

use flang_lang::ir::{EachKind, INT, Value, Word};

use super::logic_model::{confirmed, confirmed_on, each, with_logic};
use crate::axioms::{lists, text};
use crate::logic::ListFunction::{Append, Characters, Contains, Item, Join, Length, Prefix, Split, Store};
use crate::logic::{Def, Head, Logic, Op, Sort, Term};

fn as_call(logic: &Logic, call: Term) -> (Def, Vec<Term>) {
    let node = logic.node(call);
    if let Head::Call(def) = node.head { (def, node.args.clone()) } else { panic!("{node:?} is no call") }
}

fn of_call(logic: &Logic, call: Term) -> usize {
    let (def, args) = as_call(logic, call);
    confirmed(logic, &lists::of_call(logic, def, &args))
}

fn of_item(logic: &Logic, call: Term, item: Term) -> usize {
    let (def, args) = as_call(logic, call);
    assert!(lists::relates_items(logic, def));
    confirmed(logic, &lists::of_item(logic, def, &args, item))
}

#[test]
fn length_membership_and_adding() {
    with_logic(|logic| {
        let list = logic.variable(Sort::Number.list());
        let [item, other] = [(); 2].map(|()| logic.variable(Sort::Number));
        let longer = logic.list_call(Append, &[list, item]);
        assert_eq!(of_call(logic, logic.list_call(Length, &[list])), 2);
        assert_eq!(of_call(logic, logic.list_call(Contains, &[list, item])), 1);
        assert_eq!(of_call(logic, longer), 2);
        assert_eq!(of_item(logic, longer, other), 1);

        let prefix = logic.list_call(Prefix, &[list, logic.variable(Sort::Integer)]);
        assert_eq!([of_call(logic, prefix), of_item(logic, prefix, item)], [2, 1]);
    });
}

#[test]
fn the_item_at_an_index() {
    with_logic(|logic| {
        let list = logic.variable(Sort::Number.list());
        let of_index = |list| of_call(logic, logic.list_call(Item, &[list, logic.variable(Sort::Integer)]));
        assert_eq!(of_index(list), 1);
        assert_eq!(of_index(logic.list_call(Append, &[list, logic.variable(Sort::Number)])), 2);
        assert_eq!(of_index(logic.list_call(Characters, &[logic.variable(Sort::Text)])), 2);
        assert_eq!(of_index(each(logic, EachKind::Map, list)), 2);
    });
}

#[test]
fn maps_filters_and_quantifiers_whose_body_may_fail() {
    with_logic(|logic| {
        let list = logic.variable(Sort::Number.list());
        let item = logic.variable(Sort::Number);
        let counts = [EachKind::ForAll, EachKind::Map, EachKind::Filter]
            .map(|kind| each(logic, kind, list))
            .map(|call| [of_call(logic, call), of_item(logic, call, item)]);
        assert_eq!(counts, [[2, 2], [3, 5], [6, 3]]);
    });
}

#[test]
fn joining() {
    with_logic(|logic| {
        let [text, separator, other] = [(); 3].map(|()| logic.variable(Sort::Text));
        let pieces = logic.variable(Sort::Text.list());
        let join = |pieces| logic.list_call(Join, &[pieces, separator]);
        assert_eq!(of_call(logic, join(logic.list_call(Split, &[text, other]))), 1);
        assert_eq!(of_call(logic, join(logic.list_call(Characters, &[text]))), 1);
        assert_eq!(of_call(logic, join(logic.list_call(Append, &[pieces, text]))), 1);
        assert_eq!(of_item(logic, join(pieces), text), 1);
    });
}

#[test]
fn splitting() {
    with_logic(|logic| {
        let [text, separator, other] = [(); 3].map(|()| logic.variable(Sort::Text));
        let pieces = logic.list_call(Split, &[text, separator]);
        assert_eq!(of_call(logic, pieces), 4);
        assert_eq!(of_item(logic, pieces, other), 2);
        // A separator of two commas can overlap itself, and so can start inside the text before it.
        for (written, separator) in [(",", ","), (",,", ",,"), ("a,😀,", "😀,")] {
            let joined = logic.concat(logic.concat(text, logic.text(written)), other);
            assert_eq!(of_call(logic, logic.list_call(Split, &[joined, logic.text(separator)])), 4);
        }
    });
}

#[test]
fn the_characters_of_a_text() {
    with_logic(|logic| {
        let [text, other] = [(); 2].map(|()| logic.variable(Sort::Text));
        let characters = logic.list_call(Characters, &[text]);
        assert_eq!(of_call(logic, characters), 1);
        assert_eq!(of_item(logic, characters, other), 1);

        let named =
            [characters, logic.head(other), logic.test(Op::TextContains, &[other, logic.text("😀a")])];
        assert_eq!(confirmed(logic, &text::of_named_characters(logic, &named)), 2);
    });
}

#[test]
fn storing_and_cutting_off_leave_the_other_items_in_place() {
    with_logic(|logic| {
        let list = logic.variable(Sort::Number.list());
        let [index, other] = [(); 2].map(|()| logic.variable(Sort::Integer));
        let [item, sought] = [(); 2].map(|()| logic.variable(Sort::Number));
        let stored = logic.list_call(Store, &[list, index, item]);
        assert_eq!([of_call(logic, stored), of_item(logic, stored, sought)], [1, 1]);
        assert_eq!(of_call(logic, logic.list_call(Item, &[stored, other])), 2);
        assert_eq!(
            of_call(logic, logic.list_call(Item, &[logic.list_call(Prefix, &[list, index]), other])),
            2
        );
    });
}

#[test]
fn a_range_has_the_words_between_its_ends() {
    with_logic(|logic| {
        let [from, to, sought] = [(); 3].map(|()| logic.variable(Sort::Word(INT)));
        let index = logic.variable(Sort::Integer);
        let range = logic.op(Op::Range, &[from, to], Sort::Word(INT).list());
        let mut facts = vec![lists::of_range(logic, range)];
        for call in
            [logic.length(range), logic.contains(range, sought), logic.list_call(Item, &[range, index])]
        {
            let (def, args) = as_call(logic, call);
            facts.extend(lists::of_call(logic, def, &args));
        }
        let near = [-3, 0, 1, 2, 5];
        let word = |value| Value::Word(Word::new(INT, value));
        assert_eq!(
            confirmed_on(logic, &facts, |it| [from, to, sought]
                .map(|term| (term, word(it.pick(&near))))
                .into()),
            10
        );
    });
}
