//! Changes to one place in an input: at random, or so that a comparison that the program made comes out otherwise.

use flang_lang::eval::Compared;
use flang_lang::ir::{DeclarationId, Program, Type, Value};
use flang_lang::termination::Termination;
use proptest::strategy::Strategy;
use proptest::test_runner::TestRunner;

use super::amounts::{amount, shifted, unit};
use super::domain::Domain;
use super::{LARGEST_SIZE, Mutator, param_types};

/// An input with more values in it is not changed, and no list or string is made longer.
const MOST_PLACES: usize = 400;

/// A value inside an input.
pub struct Place {
    pub value: Value,
    pub ty: Type,
    /// Its parent among the places, and its position there or among the parameters.
    within: (Option<usize>, usize),
}

/// Its results need not fit the refinements of their types.
pub struct Editor<'p> {
    program: &'p Program,
    types: Vec<Type>,
    domain: Domain<'p>,
    runner: TestRunner,
    rng: Mutator,
}

fn parts(value: &Value) -> Vec<Value> {
    match value {
        Value::List(list) => list.iter().take(MOST_PLACES).cloned().collect(),
        Value::Data(data) => data.fields().to_vec(),
        _ => Vec::new(),
    }
}

fn letters(value: &Value) -> Option<Vec<char>> {
    if let Value::Text(text) = value { Some(text.chars().to_vec()) } else { None }
}

fn length(value: &Value) -> Option<usize> {
    match value {
        Value::List(list) => Some(list.len()),
        Value::Text(text) => Some(text.len()),
        _ => None,
    }
}

/// `input`, whose `places` these are, with `value` at one of them.
pub fn replaced(input: &[Value], places: &[Place], mut at: usize, mut value: Value) -> Vec<Value> {
    while let (Some(parent), position) = places[at].within {
        let mut siblings = parts(&places[parent].value);
        siblings[position] = value;
        value = match &places[parent].value {
            Value::Data(data) => Value::data(data.constructor, siblings),
            _ => Value::list(siblings),
        };
        at = parent;
    }
    let mut input = input.to_vec();
    input[places[at].within.1] = value;
    input
}

impl<'p> Editor<'p> {
    pub fn new(
        program: &'p Program,
        termination: &'p Termination,
        declaration: DeclarationId,
        seed: u64,
    ) -> Self {
        Self {
            program,
            types: param_types(program, declaration),
            domain: Domain::new(program, termination, declaration),
            runner: super::runner(seed),
            rng: Mutator::new(seed),
        }
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.rng.below(bound)
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        options.get(self.below(options.len())).cloned()
    }

    /// A position below `count`, and mostly one of the last.
    pub fn late(&mut self, count: usize) -> usize {
        let reach = [1, 1, 2, 4, 12, count][self.below(6)].min(count);
        count.saturating_sub(1 + self.below(reach))
    }

    pub fn fresh_input(&mut self) -> Option<Vec<Value>> {
        self.types.clone().iter().map(|ty| self.fresh(ty)).collect()
    }

    fn fresh(&mut self, ty: &Type) -> Option<Value> {
        let least = 1 + self.below(4);
        let strategy = (least..=LARGEST_SIZE).find_map(|size| self.domain.strategy(ty, size))?;
        Some(strategy.new_tree(&mut self.runner).ok()?.current())
    }

    /// Parents come before their parts.
    pub fn places(&self, input: &[Value]) -> Option<Vec<Place>> {
        let place = |parent, (position, (value, ty))| Place { value, ty, within: (parent, position) };
        let params = input.iter().cloned().zip(self.types.iter().cloned());
        let mut places: Vec<_> = params.enumerate().map(|it| place(None, it)).collect();
        let mut next = 0;
        while let Some(Place { value, ty, .. }) = places.get(next) {
            let type_at = |position: usize| match (value, ty) {
                (Value::Data(data), Type::Data(_, arguments)) => {
                    self.program[data.constructor].fields[position].ty.instantiate(arguments)
                }
                (_, Type::List(item)) => Type::clone(item),
                _ => ty.clone(),
            };
            let typed = parts(value).into_iter().enumerate().map(|(at, part)| (at, (part, type_at(at))));
            let inside: Vec<_> = typed.map(|it| place(Some(next), it)).collect();
            places.extend(inside);
            (places.len() <= MOST_PLACES).then_some(())?;
            next += 1;
        }
        Some(places)
    }

    pub fn mutated(&mut self, input: &[Value]) -> Option<Vec<Value>> {
        let places = self.places(input)?;
        let at = self.below(places.len());
        let Place { value, ty, .. } = places.get(at)?;
        let changed = match (self.below(8), value, ty) {
            (0, ..) => self.pick(&places.iter().filter(|it| it.ty == *ty).collect::<Vec<_>>())?.value.clone(),
            (1, Value::Number(_), _) => {
                Value::Number(self.pick(&[f64::NAN, f64::NAN, -0.0, f64::INFINITY, f64::NEG_INFINITY])?)
            }
            (1 | 2, ..) => self.fresh(ty)?,
            (_, Value::Text(text), _) => self.changed_text(text.chars().to_vec())?,
            (_, Value::List(_), Type::List(item)) => self.changed_list(parts(value), item)?,
            _ if amount(value).is_some() => shifted(value, self.step(value))?,
            _ => self.fresh(ty)?,
        };
        Some(replaced(input, &places, at, changed))
    }

    /// Mostly small, of either sign.
    pub fn step(&mut self, value: &Value) -> f64 {
        let size = match self.below(8) {
            0 if matches!(value, Value::Number(_) | Value::Fraction(_)) => [0.5, 0.25, 0.1][self.below(3)],
            0..=2 => unit(value),
            3..=5 => 1.0 + self.below(12) as f64,
            _ => f64::from(1 << self.below(12)),
        };
        if self.below(2) == 0 { size } else { -size }
    }

    fn changed_text(&mut self, mut text: Vec<char>) -> Option<Value> {
        let at = self.below(text.len() + 1);
        let end = text.len().min(at + self.below(2));
        let pieces = self.domain.literals.pieces();
        let piece = match self.below(4) {
            0 => String::new(),
            1 => self.pick(&text).map(String::from)?,
            _ => self.pick(&pieces)?,
        };
        text.splice(at..end, piece.chars());
        (text.len() <= MOST_PLACES).then(|| Value::Text(text.into()))
    }

    fn changed_list(&mut self, mut items: Vec<Value>, item: &Type) -> Option<Value> {
        let at = self.below(items.len());
        match self.below(if items.is_empty() { 1 } else { 5 }) {
            0 => items.insert(at, self.fresh(item)?),
            1 => items.push(self.fresh(item)?),
            2 => items.insert(at, items[at].clone()),
            3 => _ = items.remove(at),
            _ => items.swap(0, at),
        }
        Some(Value::list(items))
    }

    /// A guess at what in `input` one side of `compared` came from, with that moved to the other side or past it.
    pub fn toward(&mut self, input: &[Value], compared: &Compared) -> Option<Vec<Value>> {
        let places = self.places(input)?;
        let sides = [(&compared.left, &compared.right), (&compared.right, &compared.left)];
        let mut sources = Vec::new();
        for (had, wanted) in sides {
            sources.extend(
                (0..places.len()).filter(|at| holds(&places[*at].value, had)).map(|at| (at, had, wanted)),
            );
        }
        // What was computed from the input, such as a sum, may move with any value of its kind.
        let (at, had, wanted) = self.pick(&sources).filter(|_| self.below(6) > 0).or_else(|| {
            let (had, wanted) = self.pick(&sides)?;
            let is_alike = |it: &Value| amount(it).is_some() == amount(had).is_some() && parts(it).is_empty();
            let alike: Vec<_> = (0..places.len()).filter(|at| is_alike(&places[*at].value)).collect();
            Some((self.pick(&alike)?, had, wanted))
        })?;
        let changed = self.moved(&places[at], had, wanted)?;
        Some(replaced(input, &places, at, changed))
    }

    fn moved(&mut self, Place { value, ty, .. }: &Place, had: &Value, wanted: &Value) -> Option<Value> {
        let amounts = amount(had).zip(amount(wanted));
        match (value, ty, wanted, amounts) {
            (.., Some((from, to))) if amount(value).is_some() => {
                let is_source = amount(value)?.total_cmp(&from).is_eq() && wanted.fits(self.program, ty);
                let there = if is_source { wanted.clone() } else { shifted(value, to - from)? };
                let past = [0, 0, 0, 1, 1, 2 + self.below(9), self.below(500)][self.below(7)] as f64;
                let is_down = if to == from { self.below(2) == 0 } else { to < from };
                if past == 0.0 {
                    Some(there)
                } else {
                    shifted(&there, unit(value) * if is_down { -past } else { past })
                }
            }
            (.., Some((from, to))) => self.with_measure(value, ty, from, to),
            (Value::Text(text), _, Value::Text(piece), _) => {
                let mut text = text.chars().to_vec();
                let old = letters(had)?;
                let found = (0..=text.len()).filter(|at| text[*at..].starts_with(&old)).collect::<Vec<_>>();
                let anywhere = self.below(text.len() + 1);
                let range = match (self.below(4), self.pick(&found)) {
                    (0 | 1, Some(at)) => at..at + old.len(),
                    (2, _) => 0..0,
                    _ => anywhere..anywhere,
                };
                text.splice(range, piece.chars().iter().copied());
                (text.len() <= MOST_PLACES).then(|| Value::Text(text.into()))
            }
            _ if wanted.fits(self.program, ty)
                && Value::leaves(std::slice::from_ref(wanted)).len() < MOST_PLACES =>
            {
                Some(wanted.clone())
            }
            (_, Type::List(item), ..) if wanted.fits(self.program, item) => {
                Some(Value::list(parts(value).into_iter().chain([wanted.clone()])))
            }
            (_, _, Value::List(list), _) => {
                list.get(self.below(list.len())).filter(|it| it.fits(self.program, ty)).cloned()
            }
            _ => None,
        }
    }

    /// A list or a string whose length, or the code of one of whose characters, has gone `from` one number `to` another.
    fn with_measure(&mut self, value: &Value, ty: &Type, from: f64, to: f64) -> Option<Value> {
        let beyond = [0.0, 0.0, 1.0, self.below(8) as f64][self.below(4)];
        let to = if to < from { to - beyond } else { to + beyond };
        let text = letters(value);
        if let Some(mut text) = text.clone()
            && let Some(at) = text.iter().position(|it| f64::from(u32::from(*it)) == from)
        {
            text[at] = char::from_u32(to as u32)?;
            return Some(Value::Text(text.into()));
        }
        let count = Some(to as usize).filter(|count| *count < MOST_PLACES)?;
        if let Some(mut text) = text {
            let filler = self.pick(&text).unwrap_or('a');
            text.resize(count, filler);
            return Some(Value::Text(text.into()));
        }
        let Type::List(item) = ty else { return None };
        let mut items = parts(value);
        items.truncate(count);
        let repeats = self.below(2) == 0;
        while items.len() < count {
            items.push(items.last().filter(|_| repeats).cloned().or_else(|| self.fresh(item))?);
        }
        Some(Value::list(items))
    }
}

/// Whether `side` may have been read off `value`: as it is, or as its length, a piece of it or a character's code.
fn holds(value: &Value, side: &Value) -> bool {
    match (value, side, amount(side)) {
        (_, _, Some(side)) => {
            amount(value).or(length(value).map(|it| it as f64)).is_some_and(|it| it.total_cmp(&side).is_eq())
                || matches!(value, Value::Text(text) if text.chars().iter().any(|it| f64::from(u32::from(*it)) == side))
        }
        (Value::Text(text), Value::Text(piece), _) if !piece.is_empty() => {
            text.chars().windows(piece.len()).any(|window| *window == *piece.chars())
        }
        _ => length(value) == length(side) && value == side,
    }
}
