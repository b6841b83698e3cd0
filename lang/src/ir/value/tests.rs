use proptest::prelude::*;
use proptest::sample::Index;

use super::*;

fn number(number: u32) -> Value {
    Value::Number(f64::from(number))
}

fn pair(part: Value) -> Value {
    Value::data(ConstructorId(0), vec![part.clone(), part])
}

fn doubled(times: usize) -> Value {
    (0..times).fold(Value::Nothing, |part, _| pair(part))
}

proptest! {
    /// Each edit starts from any earlier version, and either keeps that version or uses it up.
    #[test]
    fn every_version_of_a_list_behaves_as_a_vector(
        edits in prop::collection::vec((0..5u8, any::<Index>(), any::<bool>()), 0..120),
    ) {
        let mut versions = vec![(List::default(), Vec::new())];
        for (step, (edit, from, keep)) in (0..).zip(edits) {
            let from = from.index(versions.len());
            let (mut list, mut model) = if keep { versions[from].clone() } else { versions.swap_remove(from) };
            match edit {
                0 => {
                    list.prepend(number(step));
                    model.insert(0, number(step));
                }
                1 => {
                    let split = list.split_first().map(|(head, tail)| (head.clone(), Value::List(tail)));
                    list.drop_first();
                    let head = (!model.is_empty()).then(|| model.remove(0));
                    prop_assert_eq!(split, head.map(|head| (head, Value::List(list.clone()))));
                }
                _ => {
                    let item = if edit == 2 { doubled(step as usize % 4) } else { number(step) };
                    list.append(item.clone());
                    model.push(item);
                }
            }
            versions.push((list, model));
        }
        for (list, model) in versions {
            prop_assert_eq!((list.len(), list.is_empty()), (model.len(), model.is_empty()));
            prop_assert!((0..=model.len()).all(|at| list.get(at) == model.get(at)));
            prop_assert_eq!(Value::List(list), Value::list(model));
        }
    }

    #[test]
    fn every_version_of_a_text_behaves_as_a_vector(
        edits in prop::collection::vec((any::<bool>(), any::<[Index; 3]>()), 0..40),
    ) {
        let mut versions: Vec<(Text, Vec<char>)> =
            ["", "я", "a🙂", "длинная строка"].map(|text| (text.into(), text.chars().collect())).into();
        for (concatenate, [from, first, second]) in edits {
            let (text, model) = from.get(&versions);
            versions.push(if concatenate {
                let (suffix, suffix_model) = first.get(&versions);
                (text.concat(suffix).0, [model.as_slice(), suffix_model].concat())
            } else {
                let (a, b) = (first.index(model.len() + 1), second.index(model.len() + 1));
                (text.slice(a.min(b)..a.max(b)), model[a.min(b)..a.max(b)].to_vec())
            });
        }
        for (text, model) in versions {
            prop_assert_eq!(text.len(), model.len());
            prop_assert_eq!(text.to_string(), String::from_iter(model));
        }
    }
}

#[test]
fn appending_is_linear_even_while_old_versions_are_alive() {
    let (mut lists, mut texts) = (vec![List::default()], vec![Text::from("")]);
    let mut copied = 0;
    for step in 0..10_000 {
        let mut list = lists[step].clone();
        let (text, text_copied) = texts[step].concat(&'ж'.into());
        copied += list.append(Value::Nothing) + text_copied;
        lists.push(list);
        texts.push(text);
    }
    assert!(copied < 10_000 * 4 * size_of::<Value>(), "{copied} bytes were copied");
}

#[test]
fn a_list_appended_to_itself_is_freed() {
    let witness = Rc::new(RBig::ONE);
    let mut list = List::default();
    list.append(Value::Fraction(Rc::clone(&witness)));
    list.append(Value::List(list.clone()));
    list.append(pair(Value::List(list.clone())));
    drop(list);
    assert_eq!(Rc::strong_count(&witness), 1);
}

#[test]
fn values_nested_a_million_deep_are_compared_and_dropped() {
    let nest = |core| {
        (0..1_000_000).fold(core, |inner, level| match level % 4 {
            0 => Value::list([inner]),
            1 => Value::data(ConstructorId(0), vec![inner]),
            2 => Value::closure(FunctionId(0), vec![(0, inner)]),
            _ => {
                let mut list = List::default();
                list.prepend(inner);
                Value::List(list)
            }
        })
    };
    let deep = nest(number(1));
    assert!(deep == nest(number(1)));
    assert!(deep != nest(number(2)));

    let mut long = List::default();
    (0..1_000_000).for_each(|item| long.prepend(number(item)));
    assert_eq!(long.len(), 1_000_000);
}

#[test]
fn sharing_is_compared_by_address_or_paid_for() {
    let huge = doubled(80);
    assert_eq!(huge.equals(&huge.clone(), &mut Fuel(10)), Ok(true));
    assert_eq!(huge.equals(&doubled(80), &mut Fuel(10_000)), Err(OutOfFuel));
    assert_eq!(footprint([&huge, &huge.clone()]), 80 * footprint([&doubled(1)]));
}

#[test]
fn numbers_are_equal_when_they_are_the_same_value() {
    assert_eq!(Value::Number(f64::NAN), Value::Number(-f64::NAN));
    assert_ne!(Value::Number(0.0), Value::Number(-0.0));
    assert_eq!(Value::Nothing, Value::Absent);
}

#[test]
fn words_keep_their_sign_and_their_top_bit() {
    let word = |signed, bits, value| Word::new(WordType { signed, bits }, value).value();
    assert_eq!(word(true, 8, 200), -56);
    assert_eq!(word(false, 64, -1), i128::from(u64::MAX));
    assert_eq!(word(true, 64, i64::MIN.into()), i128::from(i64::MIN));
}
