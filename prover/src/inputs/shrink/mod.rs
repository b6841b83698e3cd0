//! Makes a failing input small and readable, wherever it came from.
//!
//! Each function here takes something that fails and a test for failing, and gives back something
//! no more complex that fails too.

mod number;

use std::cell::Cell;

use dashu_int::IBig;
use dashu_ratio::RBig;
use flang_lang::ir::{Data, Decimal, Program, Type, Value, Word, with_stack};

const MOST_ATTEMPTS: usize = 3000;
const MOST_PASSES: usize = 6;

type Test<'t, T> = &'t mut dyn FnMut(&T) -> bool;

/// `still_fails` must hold of `values`. It is asked a bounded number of times, and only about values
/// that fit `types`.
pub fn shrink(
    program: &Program,
    types: &[Type],
    mut values: Vec<Value>,
    mut still_fails: impl FnMut(&[Value]) -> bool,
) -> Vec<Value> {
    let shrinker = Shrinker { program, attempts_left: Cell::new(MOST_ATTEMPTS) };
    let fails: Test<[Value]> = &mut |values| {
        shrinker.begin_attempt()
            && values.iter().zip(types).all(|(value, ty)| value.fits(program, ty))
            && still_fails(values)
    };
    for _ in 0..MOST_PASSES {
        let simpler = shrinker.together(shrinker.each(values.clone(), fails), fails);
        if simpler == values {
            break;
        }
        values = simpler;
    }
    values
}

struct Shrinker<'p> {
    program: &'p Program,
    attempts_left: Cell<usize>,
}

impl Shrinker<'_> {
    fn begin_attempt(&self) -> bool {
        self.attempts_left.replace(self.attempts_left.get().saturating_sub(1)) > 0
    }

    fn is_spent(&self) -> bool {
        self.attempts_left.get() == 0
    }

    fn each(&self, mut parts: Vec<Value>, fails: Test<[Value]>) -> Vec<Value> {
        for at in 0..parts.len() {
            let part = parts[at].clone();
            parts[at] = self.value(part, &mut |candidate| {
                parts[at] = candidate.clone();
                with_stack(|| fails(&parts))
            });
        }
        parts
    }

    /// Scalars that must stay equal cannot shrink one at a time.
    fn together(&self, mut values: Vec<Value>, fails: Test<[Value]>) -> Vec<Value> {
        let mut scalars = Vec::new();
        for value in &values {
            map_scalars(value, &mut |scalar| {
                scalars.push(scalar.clone());
                scalar.clone()
            });
        }
        for (at, scalar) in scalars.iter().enumerate().take_while(|_| !self.is_spent()) {
            if scalars[..at].iter().filter(|earlier| *earlier == scalar).count() != 1 {
                continue;
            }
            let replaced_by = |new: &Value| -> Vec<Value> {
                let mut replace = |old: &Value| if old == scalar { new.clone() } else { old.clone() };
                values.iter().map(|value| map_scalars(value, &mut replace)).collect()
            };
            values = replaced_by(&self.value(scalar.clone(), &mut |it| fails(&replaced_by(it))));
        }
        values
    }

    fn value(&self, value: Value, fails: Test<Value>) -> Value {
        if self.is_spent() {
            return value;
        }
        with_stack(|| match &value {
            Value::Number(start) => {
                Value::Number(number::float(*start, &mut |it| fails(&Value::Number(*it))))
            }
            Value::Integer(start) => {
                Value::Integer(number::integer(start.clone(), &mut |it| fails(&Value::Integer(it.clone()))))
            }
            Value::Decimal(decimal) => {
                let of = |it: &IBig| Some(Value::Decimal(Decimal { count: it.try_into().ok()?, ..*decimal }));
                bounded_integer(decimal.count.into(), fails, of).unwrap_or(value.clone())
            }
            Value::BigDecimal(decimal) => {
                let of = |count: &IBig| Value::big_decimal(count.clone(), decimal.scale);
                of(&number::integer(decimal.count.clone(), &mut |count| fails(&of(count))))
            }
            Value::Word(word) => {
                let exact = |it: &IBig| i128::try_from(it).ok().filter(|exact| word.ty().admits(*exact));
                let of = |it: &IBig| Some(Value::Word(Word::new(word.ty(), exact(it)?)));
                bounded_integer(word.value().into(), fails, of).unwrap_or(value.clone())
            }
            Value::Fraction(fraction) => {
                let fails: Test<RBig> = &mut |fraction| fails(&Value::fraction(fraction.clone()));
                Value::fraction(number::fraction(RBig::clone(fraction), fails))
            }
            Value::Bool(true) if fails(&Value::Bool(false)) => Value::Bool(false),
            Value::Bool(_) | Value::Nothing | Value::Absent => value.clone(),
            Value::Text(text) => {
                let chars = text.chars().to_vec();
                Value::Text(self.chars(chars, &mut |chars| fails(&Value::Text(chars.to_vec().into()))).into())
            }
            Value::List(list) => {
                let fails: Test<[Value]> = &mut |items| fails(&Value::list(items.iter().cloned()));
                Value::list(self.each(self.shorten(list.iter().cloned().collect(), fails), fails))
            }
            Value::Data(data) => self.data(data, fails),
            Value::Array(_) => unreachable!("no array leaves a machine"),
            Value::Closure(closure) => {
                let (positions, captures): (Vec<_>, Vec<_>) = closure.captures().iter().cloned().unzip();
                let with = |captures: &[Value]| {
                    let captures = positions.iter().copied().zip(captures.iter().cloned());
                    Value::closure(closure.function, captures.collect())
                };
                with(&self.each(captures, &mut |captures| fails(&with(captures))))
            }
        })
    }

    fn data(&self, data: &Data, fails: Test<Value>) -> Value {
        let program = self.program;
        let declared = &program[data.constructor];
        let bare_variants = (program[declared.data].constructors.iter().copied())
            .filter(|other| program[*other].fields.is_empty())
            .filter(|other| !declared.fields.is_empty() || *other < data.constructor)
            .map(|other| Value::data(other, Vec::new()));
        let parts = data.fields().iter().flat_map(|field| match field {
            Value::List(list) => list.iter().collect(),
            _ => vec![field],
        });
        let subtrees =
            parts.filter(|it| matches!(it, Value::Data(it) if program[it.constructor].data == declared.data));
        if let Some(simpler) = bare_variants.chain(subtrees.cloned()).find(|candidate| fails(candidate)) {
            return self.value(simpler, fails);
        }

        let fails: Test<[Value]> = &mut |fields| fails(&Value::data(data.constructor, fields.to_vec()));
        let mut fields = data.fields().to_vec();
        for at in (0..fields.len()).filter(|at| declared.fields[*at].optional) {
            let present = std::mem::replace(&mut fields[at], Value::Absent);
            if !matches!(present, Value::Absent) && !fails(&fields) {
                fields[at] = present;
            }
        }
        Value::data(data.constructor, self.each(fields, fails))
    }

    fn chars(&self, chars: Vec<char>, fails: Test<[char]>) -> Vec<char> {
        const PLAIN: [char; 7] = ['a', 'b', 'c', '0', 'A', ' ', '🙂'];
        let mut chars = self.shorten(chars, fails);
        for at in (0..chars.len()).take_while(|_| !self.is_spent()) {
            let original = chars[at];
            // A letter or a digit is only ever replaced by another.
            let plainer = PLAIN.into_iter().take_while(|plain| *plain != original);
            let mut plainer = plainer.filter(|plain| plain.is_alphanumeric() || !original.is_alphanumeric());
            let found = plainer.find(|plain| {
                chars[at] = *plain;
                fails(&chars)
            });
            chars[at] = found.unwrap_or(original);
        }
        chars
    }

    /// Removes runs of items: all of them, then halves, and so on down to single ones.
    fn shorten<T: Clone>(&self, mut items: Vec<T>, fails: Test<[T]>) -> Vec<T> {
        let mut run = items.len();
        while run > 0 {
            let mut start = 0;
            while start + run <= items.len() && !self.is_spent() {
                let shorter = [&items[..start], &items[start + run..]].concat();
                if fails(&shorter) {
                    items = shorter;
                } else {
                    start += run;
                }
            }
            run /= 2;
        }
        items
    }
}

/// Shrinks the value that `of` makes from `start`. `of` gives `None` outside the range of its type.
fn bounded_integer(start: IBig, fails: Test<Value>, of: impl Fn(&IBig) -> Option<Value>) -> Option<Value> {
    of(&number::integer(start, &mut |integer| of(integer).is_some_and(|other| fails(&other))))
}

fn map_scalars(value: &Value, map: &mut impl FnMut(&Value) -> Value) -> Value {
    let mut inner = |part: &Value| with_stack(|| map_scalars(part, map));
    match value {
        Value::List(list) => Value::list(list.iter().map(inner)),
        Value::Data(data) => Value::data(data.constructor, data.fields().iter().map(inner).collect()),
        Value::Closure(closure) => Value::closure(
            closure.function,
            closure.captures().iter().map(|(at, value)| (*at, inner(value))).collect(),
        ),
        scalar => map(scalar),
    }
}
