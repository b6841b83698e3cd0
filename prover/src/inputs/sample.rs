//! Random inputs of a given size, and changes to them that keep their types.

use std::rc::Rc;

use flang_lang::ir::{Value, with_stack};

use super::Mutator;
use super::grammar::{Grammar, Maker, NonterminalId, Production};

/// A value that remembers how it was made.
pub struct Tree {
    symbol: NonterminalId,
    production: usize,
    parts: Vec<Rc<Tree>>,
    pub value: Value,
    pub nodes: usize,
}

pub type Sample = Vec<Rc<Tree>>;

pub struct Sampler<'g> {
    grammar: &'g Grammar,
    rng: Mutator,
    /// Numbers are drawn from below this, so that they often coincide; or from the edges if it is 0.
    spread: usize,
    /// If set, numbers are drawn from around one edge instead. Neighbours show up rounding.
    anchor: Option<usize>,
}

impl<'g> Sampler<'g> {
    pub fn new(grammar: &'g Grammar, seed: u64) -> Self {
        Sampler { grammar, rng: Mutator::new(seed), spread: 0, anchor: None }
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.rng.below(bound)
    }

    /// Each value is up to `size` larger than the smallest of its type.
    pub fn fresh(&mut self, size: usize) -> Sample {
        self.choose_spread();
        let grammar = self.grammar;
        let tree = |symbol: &NonterminalId| {
            let size = self.below(size + 1);
            self.tree(*symbol, size)
        };
        grammar.inputs.iter().map(tree).collect()
    }

    /// Each value is about `size` larger than the smallest of its type.
    pub fn sized(&mut self, size: usize) -> Sample {
        self.grammar.inputs.iter().map(|symbol| self.tree(*symbol, size)).collect()
    }

    /// Replaces one part: with a new one, with another part of the input, or with a wrapping of itself.
    pub fn mutated(&mut self, sample: &Sample) -> Sample {
        self.choose_spread();
        let nodes = sample.iter().map(|tree| tree.nodes).sum();
        let at = self.below(nodes);
        self.replace_among(sample, at, sample)
    }

    fn choose_spread(&mut self) {
        self.spread = [0, 0, 2, 3, 3, 5, 8, 30][self.below(8)];
        self.anchor = (self.below(6) == 0).then(|| self.below(1 << 16));
    }

    fn tree(&mut self, symbol: NonterminalId, spare: usize) -> Rc<Tree> {
        let grammar = self.grammar;
        let production = self.choose_production(symbol, spare);
        let chosen = &grammar[symbol].productions[production];
        if matches!(chosen.maker, Maker::Scalar(_))
            && let Some(value) = self.number(symbol)
        {
            return Rc::new(Tree { symbol, production, parts: Vec::new(), value, nodes: 1 });
        }
        let spare = spare.saturating_sub(grammar.least_size_of(chosen) - grammar.least_size(symbol));
        let shares = self.shares(symbol, chosen, spare);
        let parts = chosen.parts.iter().zip(shares).map(|(it, share)| with_stack(|| self.tree(*it, share)));
        let parts = parts.collect();
        self.assemble(symbol, production, parts)
    }

    /// `None` leaves an edge value in its place.
    fn number(&mut self, symbol: NonterminalId) -> Option<Value> {
        let symbol = &self.grammar[symbol];
        match self.anchor {
            Some(anchor) => symbol.near_edge(anchor % symbol.productions.len(), self.below(17) as i32 - 8),
            None if self.spread > 0 => symbol.counted(self.below(self.spread)),
            None => None,
        }
    }

    /// Spends what is spare if it can. The sizes of scalars do not count here.
    fn choose_production(&mut self, symbol: NonterminalId, spare: usize) -> usize {
        let grammar = self.grammar;
        let productions = &self.grammar[symbol].productions;
        if !grammar.can_grow(symbol) {
            let among = if self.below(2) == 0 { productions.len() } else { productions.len().min(6) };
            return self.below(among);
        }
        let can_grow = |it: &Production| it.parts.iter().any(|part| grammar.can_grow(*part));
        let weight = |it: &Production| match grammar.least_size_of(it) - grammar.least_size(symbol) {
            0 if it.parts.is_empty() => 2,
            // A small variant with no room to grow is as good a leaf as a bare one.
            1 if spare == 0 && productions.len() > 2 && !can_grow(it) => 3,
            growth if growth > spare => 0,
            _ if can_grow(it) => 2 + 8 * spare.min(8),
            _ => 3,
        };
        let mut roll = self.below(productions.iter().map(weight).sum());
        let is_chosen = |it: &Production| roll.checked_sub(weight(it)).map(|rest| roll = rest).is_none();
        productions.iter().position(is_chosen).unwrap_or_default()
    }

    /// Splits `spare` among the parts that can use it, favouring those that continue the value.
    fn shares(&mut self, symbol: NonterminalId, production: &Production, spare: usize) -> Vec<usize> {
        let weights = production.parts.iter().map(|part| match *part {
            part if part == symbol => 1 + self.below(24),
            part if self.grammar.can_grow(part) => 1 + self.below(8),
            _ => 0,
        });
        let weights: Vec<usize> = weights.collect();
        let (mut weight_left, mut spare_left) = (weights.iter().sum::<usize>(), spare);
        let share = |weight: usize| {
            let share = (spare_left * weight + self.below(weight_left)) / weight_left.max(1);
            weight_left -= weight;
            spare_left -= share;
            share
        };
        weights.into_iter().map(share).collect()
    }

    fn assemble(&self, symbol: NonterminalId, production: usize, parts: Vec<Rc<Tree>>) -> Rc<Tree> {
        let maker = &self.grammar[symbol].productions[production].maker;
        let value = maker.make(parts.iter().map(|part| part.value.clone()).collect());
        let nodes = 1 + parts.iter().map(|part| part.nodes).sum::<usize>();
        Rc::new(Tree { symbol, production, parts, value, nodes })
    }

    /// `at` counts the nodes of `trees`, parents first.
    fn replace_among(&mut self, trees: &[Rc<Tree>], mut at: usize, whole: &Sample) -> Vec<Rc<Tree>> {
        let mut changed = trees.to_vec();
        for tree in &mut changed {
            if at == 0 {
                *tree = self.replacement(tree, whole);
            } else if at < tree.nodes {
                let parts = with_stack(|| self.replace_among(&tree.parts, at - 1, whole));
                *tree = self.assemble(tree.symbol, tree.production, parts);
            } else {
                at -= tree.nodes;
                continue;
            }
            break;
        }
        changed
    }

    fn replacement(&mut self, old: &Rc<Tree>, whole: &Sample) -> Rc<Tree> {
        let how = self.below(3);
        let size = self.below(4);
        if how == 0 {
            let mut alike = Vec::new();
            let mut pending = Vec::from_iter(whole);
            while let Some(tree) = pending.pop() {
                alike.extend((tree.symbol == old.symbol).then_some(tree));
                pending.extend(&tree.parts);
            }
            return Rc::clone(alike[self.below(alike.len())]);
        }
        let new = self.tree(old.symbol, size);
        let places: Vec<_> = (0..new.parts.len()).filter(|at| new.parts[*at].symbol == old.symbol).collect();
        if how == 1 || places.is_empty() {
            return new;
        }
        let mut parts = new.parts.clone();
        parts[places[self.below(places.len())]] = Rc::clone(old);
        self.assemble(new.symbol, new.production, parts)
    }
}
