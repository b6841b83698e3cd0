//! E-matching: finds patterns in an E-graph, up to the equalities in it.

use flang_kernel::logic::{Head, Term};

use super::egraph::{EGraph, Id};

const MAX_MATCHES: usize = 200;
/// For one trigger.
const MAX_STEPS: u64 = 20_000;

pub struct Match {
    pub bound: Vec<Option<Id>>,
    /// Of the youngest e-node that was matched.
    pub generation: usize,
    /// The e-node that the first pattern was found at.
    pub at: Id,
}

/// The e-nodes by symbol, oldest first.
pub struct Index(Vec<Vec<Id>>);

struct Matcher<'m, 'g, 'p> {
    graph: &'m EGraph<'g, 'p>,
    index: &'m Index,
    /// The patterns still to be found, last first, each in a class or anywhere.
    pending: Vec<(Term, Option<Id>)>,
    bound: Vec<Option<Id>>,
    at: Option<Id>,
    last_generation: usize,
    steps: u64,
    found: Vec<Match>,
}

impl Index {
    pub fn of(graph: &EGraph) -> Self {
        let mut index = Vec::new();
        for (id, enode) in graph.enodes.iter().enumerate().filter(|(_, enode)| enode.duplicate_of.is_none()) {
            index.resize(index.len().max(enode.symbol as usize + 1), Vec::new());
            index[enode.symbol as usize].push(id);
        }
        graph.view.charge(2 * graph.enodes.len() as u64);
        Self(index)
    }

    /// Among the e-nodes up to this `generation`.
    pub fn matches(&self, graph: &EGraph, patterns: &[Term], arity: usize, generation: usize) -> Vec<Match> {
        let mut matcher = Matcher {
            graph,
            index: self,
            pending: patterns.iter().rev().map(|pattern| (*pattern, None)).collect(),
            bound: vec![None; arity],
            at: None,
            last_generation: generation,
            steps: 0,
            found: Vec::new(),
        };
        matcher.search(0);
        graph.view.charge(3 + matcher.steps + 5 * matcher.found.len() as u64);
        matcher.found
    }
}

impl Matcher<'_, '_, '_> {
    fn search(&mut self, generation: usize) {
        let Self { graph, index, .. } = *self;
        let Some((pattern, class)) = self.pending.pop() else {
            return self.found.extend(self.at.map(|at| Match { bound: self.bound.clone(), generation, at }));
        };
        let node = graph.view.logic.node(pattern);
        match (&node.head, class) {
            (Head::Param(position), Some(class)) => match self.bound[*position] {
                Some(bound) if graph.are_equal(bound, class) => self.search(generation),
                None if graph.enodes[class].node.sort == node.sort => {
                    self.bound[*position] = Some(class);
                    self.search(generation);
                    self.bound[*position] = None;
                }
                _ => {}
            },
            (_, Some(class)) => {
                let symbol = graph.view.symbol(pattern);
                graph.members(class).for_each(|id| self.try_enode(symbol, &node.args, id, generation));
            }
            (_, None) => {
                let symbol = graph.view.symbol(pattern);
                let is_first = self.at.is_none();
                for id in index.0.get(symbol as usize).into_iter().flatten() {
                    if is_first {
                        self.at = Some(*id);
                    }
                    self.try_enode(symbol, &node.args, *id, generation);
                }
            }
        }
        self.pending.push((pattern, class));
    }

    fn try_enode(&mut self, symbol: u32, patterns: &[Term], id: Id, generation: usize) {
        let enode = &self.graph.enodes[id];
        let mark = self.pending.len();
        self.steps += 1;
        let suits = enode.symbol == symbol
            && enode.args.len() == patterns.len()
            && enode.generation <= self.last_generation;
        if suits && self.steps < MAX_STEPS && self.found.len() < MAX_MATCHES {
            self.steps += 2;
            let args = patterns.iter().zip(enode.args.iter()).rev();
            self.pending.extend(args.map(|(pattern, arg)| (*pattern, Some(*arg))));
            self.search(generation.max(enode.generation));
            self.pending.truncate(mark);
        }
    }
}
