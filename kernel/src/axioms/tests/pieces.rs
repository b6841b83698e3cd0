//! The facts about texts that are joined from pieces, or split into them.

use flang_lang::ir::{EachKind, Value};

use super::Sampler;
use super::logic_model::{confirmed, confirmed_on, with_logic};
use crate::axioms::pieces::laws::{Joined, Split};
use crate::logic::{ListFunction, Logic, LoopKind, Outcome, Sort, Term};

/// A map that puts `new` for each `old`, or a filter that drops it. Both fail on one item.
fn stage(logic: &Logic, kind: EachKind, list: Term, [old, new]: [Term; 2]) -> Term {
    let item = logic.item_variable(list);
    let is_old = logic.equal(item, old);
    let value = if kind == EachKind::Map { logic.ite(is_old, new, item) } else { logic.not(is_old) };
    let step = Outcome { value, returns: logic.not(logic.equal(item, logic.text("😀"))) };
    let (def, args) = logic.close_loop(LoopKind::Each(kind), &[list], &[item], step);
    logic.call(def, &args).value
}

/// How many conclusions of `facts` are confirmed over characters and over any list, for each row of stages.
fn of_joins(facts: impl Fn(&Logic, &Joined, [Term; 2]) -> Vec<Term>) -> Vec<usize> {
    use EachKind::{Filter, Map};
    let mut counts = Vec::new();
    with_logic(|logic| {
        let [a, b, separator, old, new] = [(); 5].map(|()| logic.variable(Sort::Text));
        let characters = logic.list_call(ListFunction::Characters, &[logic.concat(a, b)]);
        for source in [characters, logic.variable(Sort::Text.list())] {
            for kinds in [&[][..], &[Map], &[Filter], &[Map, Filter, Map]] {
                let list = kinds.iter().fold(source, |list, kind| stage(logic, *kind, list, [old, new]));
                let joins =
                    [separator, logic.text("")].map(|it| logic.list_call(ListFunction::Join, &[list, it]));
                let facts =
                    joins.map(|join| facts(logic, &Joined::of(logic, join).unwrap(), [a, b])).concat();
                let draw = |sampler: &mut Sampler| vec![(old, Value::text(sampler.pick(&["a", ",", ",,"])))];
                counts.push(confirmed_on(logic, &facts, draw));
            }
        }
    });
    counts
}

#[test]
fn the_characters_of_a_joined_text() {
    let counts = of_joins(|logic, join, _| {
        let character = logic.variable(Sort::Text);
        let parts = [character, logic.text(",,"), logic.text("a,")].map(|part| join.of_part(part).1);
        [&parts[..], &[join.of_separator(character), join.of_piece(character), join.of_none()]].concat()
    });
    assert!(counts.iter().all(|count| *count >= 5), "{counts:?}");
}

#[test]
fn the_length_of_a_joined_text() {
    let counts = of_joins(|_, join, _| vec![join.of_width(1), join.of_width(2)]);
    assert!(counts.iter().all(|count| *count >= 8), "{counts:?}");
    assert_eq!(of_joins(|_, join, _| Vec::from_iter(join.of_source())), [0, 0, 2, 0, 0, 4, 2, 2]);
}

#[test]
fn a_position_in_a_joined_text() {
    let counts = of_joins(|logic, join, _| Vec::from_iter(join.of_position(logic.variable(Sort::Integer))));
    assert_eq!(counts, [1, 2, 0, 0, 1, 2, 0, 0]);
}

#[test]
fn joining_goes_part_by_part() {
    let counts = of_joins(|_, join, parts| {
        Vec::from_iter(join.pipeline.decomposed().map(|_| join.of_parts(&parts).1))
    });
    assert!(counts[..4].iter().all(|count| *count >= 2), "{counts:?}");
}

#[test]
fn splitting_a_joined_text() {
    let counts = of_joins(|_, join, _| vec![join.of_splitting()]);
    assert!(counts.iter().all(|count| *count >= 2), "{counts:?}");
}

#[test]
fn splitting_against_the_characters() {
    let counts = of_joins(|logic, join, [a, b]| {
        let pieces = logic.list_call(ListFunction::Split, &[logic.concat(a, b), logic.text(",")]);
        let split = Split::of(logic, pieces).unwrap();
        vec![split.of_counting(&join.pipeline), split.of_mapping(logic.variable(Sort::Text), join)]
    });
    assert!(counts[..4].iter().all(|count| *count >= 4) && counts[4..] == [0; 4], "{counts:?}");
}

#[test]
fn splitting_and_replacing() {
    with_logic(|logic| {
        let [a, b, separator, new, part] = [(); 5].map(|()| logic.variable(Sort::Text));
        let split =
            Split::of(logic, logic.list_call(ListFunction::Split, &[logic.concat(a, b), separator])).unwrap();
        let facts = [
            split.of_piece(part),
            split.of_last(logic.variable(Sort::Integer)),
            split.of_count(),
            split.of_position(new, logic.variable(Sort::Integer)),
            split.rejoined().of_part(part).1,
            split.rejoined().of_width(1),
            split.of_kept(new, part),
            split.of_left(new, part),
            split.of_uncut(new),
            split.of_length(new, true),
            split.of_length(new, false),
            split.of_parts(&[a, b], &[new]),
            split.of_tail(&[new]),
        ];
        assert_eq!(facts.map(|fact| confirmed(logic, &[fact])), [1, 1, 1, 1, 2, 2, 1, 2, 1, 1, 6, 2, 2]);
    });
}
