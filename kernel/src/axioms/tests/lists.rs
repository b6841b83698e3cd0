//! The facts about lists, and about the pieces and characters of a text.

use flang_lang::ir::{EachKind, Prim, Value, WordType};

use super::logic_model::{confirmed, confirmed_on, each, with_logic};
use crate::axioms::{lists, text};
use crate::logic::ListFunction::{Append, Characters, Contains, Item, Join, Length, Prefix, Split};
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
fn the_bounds_on_the_bytes_of_a_text_cut_nothing_off() {
    with_logic(|logic| {
        let text = logic.variable(Sort::Text);
        let word = Sort::Word(WordType { signed: true, bits: 64 });
        let bytes = logic.op(Op::Uninterpreted(Prim::ByteLength), &[text], word);
        let agrees = logic.equal(text::byte_length(logic, text), bytes);
        let texts = ["", "\0", "abc", "я€", "😀😀", "\u{10FFFF}"];
        assert_eq!(confirmed_on(logic, &[agrees], |it| vec![(text, Value::text(it.pick(&texts)))]), 1);
    });
}
