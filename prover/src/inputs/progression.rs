//! Long inputs whose items follow from one another, such as a chain of edges in which each starts where the last ended.
//! Random values almost never line up like that.

use flang_lang::ir::{Type, Value, with_stack};
use rustc_hash::FxHashMap;

use super::Mutator;
use super::grammar::{Grammar, Maker, NonterminalId};

/// Past this many values in one input, the rest are the smallest of their types.
const MOST_NODES: usize = 1000;

/// A field of a type, or a parameter.
type Position = (Option<NonterminalId>, usize);

/// Draws inputs in which all the values at one position follow one rule.
pub struct Progressions<'g> {
    grammar: &'g Grammar,
    rng: Mutator,
    length: usize,
    rules: FxHashMap<(Position, NonterminalId), usize>,
    nodes: usize,
}

impl<'g> Progressions<'g> {
    /// `None` if no input has a list or a recursive type.
    pub fn new(grammar: &'g Grammar, seed: u64) -> Option<Self> {
        let rng = Mutator::new(seed);
        grammar.has_recursion().then(|| Self {
            grammar,
            rng,
            length: 0,
            rules: FxHashMap::default(),
            nodes: 0,
        })
    }

    pub fn input(&mut self, length: usize) -> Vec<Value> {
        self.length = length;
        self.rules.clear();
        self.nodes = 0;
        let inputs = self.grammar.inputs.iter().enumerate();
        inputs.map(|(at, symbol)| self.value((None, at), *symbol, None)).collect()
    }

    /// `index` is that of the item that the value is in.
    fn value(&mut self, position: Position, symbol: NonterminalId, index: Option<usize>) -> Value {
        let grammar = self.grammar;
        let productions = &grammar[symbol].productions;
        let rule = *self.rules.entry((position, symbol)).or_insert_with(|| self.rng.below(1 << 20));
        self.nodes += 1;
        if self.nodes > MOST_NODES {
            return grammar.least_value(symbol);
        }
        if let Some(cons) = productions.iter().find(|it| matches!(it.maker, Maker::Cons)) {
            let item = cons.parts[0];
            // A list of scalars is as often the start of the chain as the chain itself.
            let is_long = index.is_none() && (grammar.can_grow(item) || rule.is_multiple_of(2));
            let mut indices = if is_long { (0..self.length).map(Some).collect() } else { vec![index] };
            if (rule / 2).is_multiple_of(2) {
                indices.reverse();
            }
            let item = |index| with_stack(|| self.value((Some(symbol), position.1), item, index));
            return Value::list(indices.into_iter().map(item).collect::<Vec<_>>());
        }
        let count = match index {
            Some(index) => [index, index + 1, index, index + 1, index, index + 1, 0, 1][rule % 8],
            None => [0, 0, 1, self.length][rule % 4],
        };
        if grammar[symbol].ty == Type::Text {
            let letter = char::from(b'a' + (count % 26) as u8);
            return Value::text(&letter.to_string().repeat(1 + count / 26));
        }
        if let Some(number) = grammar[symbol].counted(count) {
            return number;
        }
        // A recursive type grows along its first recursive field.
        let next = index.map_or(0, |index| index + 1);
        let recursive: Vec<_> = productions.iter().filter(|it| it.parts.contains(&symbol)).collect();
        let production = match recursive.len() {
            0 => &productions[(rule / 8 + count * (rule / 4096 % 2)) % productions.len()],
            _ if next >= self.length => return grammar.least_value(symbol),
            ways => recursive[rule / 8 % ways],
        };
        let spine = production.parts.iter().position(|part| *part == symbol);
        let part = |(at, part): (usize, &NonterminalId)| match spine {
            Some(spine) if *part == symbol && at != spine => grammar.least_value(symbol),
            _ => with_stack(|| self.value((Some(symbol), at), *part, spine.map(|_| next).or(index))),
        };
        production.maker.make(production.parts.iter().enumerate().map(part).collect())
    }
}
