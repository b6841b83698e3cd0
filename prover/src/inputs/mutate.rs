//! Small changes to an input that meets a precondition, which are far likelier to meet it too than a
//! fresh input is.

use std::cmp::Ordering;

use flang_lang::ir::{Decimal, Value, Word};
use proptest::prelude::Rng;
use proptest::test_runner::TestRunner;

pub struct Mutator(TestRunner);

#[derive(Clone, Copy)]
enum ListEdit {
    Remove,
    Repeat,
    Swap,
    Sort,
}

impl Mutator {
    pub fn new(seed: u64) -> Self {
        Self(super::runner(!seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.rng().next_u64() % bound.max(1) as u64) as usize
    }

    /// `donor` is any other input of the same types. The result need not fit their refinements.
    pub fn mutate(&mut self, input: &[Value], donor: &[Value]) -> Vec<Value> {
        let mut changed = input.to_vec();
        if self.below(4) == 0 {
            // The same edit everywhere keeps equal lengths equal.
            let edit = self.list_edit();
            let at = self.below(64);
            changed.iter_mut().for_each(|value| *value = edit.apply(value, at));
        } else if !input.is_empty() {
            let at = self.below(input.len());
            changed[at] = self.value(&input[at], &donor[at]);
        }
        changed
    }

    fn list_edit(&mut self) -> ListEdit {
        [ListEdit::Remove, ListEdit::Repeat, ListEdit::Repeat, ListEdit::Swap, ListEdit::Sort][self.below(5)]
    }

    fn value(&mut self, value: &Value, donor: &Value) -> Value {
        let step = [-1, 1, -2, 2, 10, 1000][self.below(6)];
        match (value, donor, self.below(4)) {
            (.., 0) => donor.clone(),
            (Value::Number(number), ..) => Value::Number(number + f64::from(step)),
            (Value::Integer(integer), ..) => Value::Integer(integer + step),
            (Value::Decimal(decimal), ..) => {
                Value::Decimal(Decimal { count: decimal.count.saturating_add(step.into()), ..*decimal })
            }
            (Value::BigDecimal(decimal), ..) => Value::big_decimal(&decimal.count + step, decimal.scale),
            (Value::Word(word), ..) => {
                Value::Word(Word::new(word.ty(), word.ty().wrap(word.value() + i128::from(step))))
            }
            (Value::Text(text), Value::Text(other), 1) => Value::Text(text.concat(other).0),
            (Value::List(_) | Value::Text(_), _, 1 | 2) => self.list_edit().apply(value, self.below(64)),
            (Value::List(list), Value::List(other), _) => {
                let mut items: Vec<_> = list.iter().cloned().collect();
                let at = self.below(items.len() + 1);
                let spare = other.get(self.below(other.len()));
                match items.get(at).cloned() {
                    Some(item) => items[at] = self.value(&item, spare.unwrap_or(&item)),
                    None => items.extend(spare.cloned()),
                }
                Value::list(items)
            }
            (Value::Data(data), Value::Data(other), _) if !data.fields().is_empty() => {
                let mut fields = data.fields().to_vec();
                let at = self.below(data.fields().len());
                let spare = if other.constructor == data.constructor { other } else { data };
                fields[at] = self.value(&data.fields()[at], &spare.fields()[at]);
                Value::data(data.constructor, fields)
            }
            _ => donor.clone(),
        }
    }
}

impl ListEdit {
    /// Leaves alone what is neither a list nor a string.
    fn apply(self, value: &Value, at: usize) -> Value {
        let key = |item: &Value| if let Value::Number(number) = item { *number } else { 0.0 };
        match value {
            Value::List(list) => {
                Value::list(self.on(list.iter().cloned().collect(), at, |a, b| key(a).total_cmp(&key(b))))
            }
            Value::Text(text) => Value::Text(self.on(text.chars().to_vec(), at, char::cmp).into()),
            other => other.clone(),
        }
    }

    fn on<T: Clone>(self, mut items: Vec<T>, at: usize, order: impl Fn(&T, &T) -> Ordering) -> Vec<T> {
        let Some(at) = at.checked_rem(items.len()) else { return items };
        match self {
            ListEdit::Remove => _ = items.remove(at),
            ListEdit::Repeat => items.insert(at, items[at].clone()),
            ListEdit::Swap => items.swap(0, at),
            ListEdit::Sort => items.sort_by(order),
        }
        items
    }
}
