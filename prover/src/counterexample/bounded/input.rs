//! Symbolic inputs: all the values of a type within given bounds.

use std::rc::Rc;

use super::circuit::Bit;
use super::heap::{Case, HeadId, Heap, Sym};
use crate::inputs::{Maker, NonterminalId};

/// Of a type that cannot count, such as the strings, when the edges are not all wanted.
const PLAIN_SCALARS: usize = 4;

#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    /// How many times a type may nest inside itself; so also the length of a list.
    pub depth: usize,
    /// Numbers are those from 0 up to this, or else the edges of their types.
    pub greatest: Option<usize>,
}

/// A part of an input that nothing has looked at yet.
#[derive(Clone)]
pub struct Hole {
    pub symbol: NonterminalId,
    /// How many values of each symbol it lies inside.
    around: Rc<[(NonterminalId, usize)]>,
}

impl Heap<'_> {
    pub fn input(&mut self, symbol: NonterminalId) -> Sym {
        self.hole(Hole { symbol, around: Rc::from([]) })
    }

    pub(super) fn open(&mut self, hole: &Hole) -> Vec<Case> {
        let grammar = self.grammar;
        let symbol = &self.grammar[hole.symbol];
        let mut around = hole.around.to_vec();
        match around.iter_mut().find(|(outer, _)| *outer == hole.symbol) {
            Some((_, count)) => *count += 1,
            None => around.push((hole.symbol, 1)),
        }
        let around: Rc<[_]> = around.into();
        // Productions of the least size stay open, so that every hole has a value.
        let is_too_deep = around.iter().any(|(_, count)| *count > self.bounds.depth);

        let counts = self.bounds.greatest.into_iter().flat_map(|greatest| 0..=greatest);
        let counted: Vec<_> = counts.map_while(|count| symbol.counted(count)).collect();
        let most_scalars = match self.bounds.greatest {
            Some(_) if !counted.is_empty() => 0,
            Some(greatest) => PLAIN_SCALARS.max(greatest),
            None => usize::MAX,
        };
        self.is_bound_reached |= !counted.is_empty();
        self.has_scalars |= symbol.productions.len() > 2
            && symbol.productions.iter().any(|production| matches!(production.maker, Maker::Scalar(_)));
        let mut cases: Vec<_> = counted.iter().map(|value| self.case_of(Bit::TRUE, value)).collect();
        // Only one production is taken, so the productions can share their parts. That keeps a value with many
        // recursive variants from growing exponentially with its depth.
        let mut shared: Vec<((NonterminalId, usize), Sym)> = Vec::new();
        for (rank, production) in symbol.productions.iter().enumerate() {
            let head = match &production.maker {
                Maker::Scalar(_) if rank >= most_scalars => continue,
                Maker::Scalar(value) | Maker::Blank(value) => {
                    cases.push(self.case_of(Bit::TRUE, value));
                    continue;
                }
                _ if is_too_deep
                    && grammar.least_size_of(production) > grammar.least_size(hole.symbol)
                    && production.parts.iter().any(|part| grammar.can_grow(*part)) =>
                {
                    self.is_bound_reached = true;
                    continue;
                }
                Maker::Cons => HeadId::CONS,
                Maker::Built(builder) => self.built(builder.clone()),
            };
            let parts = production.parts.iter().enumerate().map(|(at, part)| {
                let place = (*part, production.parts[..at].iter().filter(|earlier| *earlier == part).count());
                shared.iter().find(|(other, _)| *other == place).map(|(_, sym)| *sym).unwrap_or_else(|| {
                    let sym = self.hole(Hole { symbol: *part, around: Rc::clone(&around) });
                    shared.push((place, sym));
                    sym
                })
            });
            cases.push(Case { guard: Bit::TRUE, head, parts: parts.collect() });
        }

        // The first case whose variable holds is taken, or else the last.
        let mut none_so_far = Bit::TRUE;
        let last = cases.len().saturating_sub(1);
        for (at, case) in cases.iter_mut().enumerate() {
            let chosen = if at == last { Bit::TRUE } else { self.circuit.variable() };
            case.guard = self.circuit.and(none_so_far, chosen);
            none_so_far = self.circuit.and(none_so_far, !chosen);
        }
        self.gather(cases)
    }
}
