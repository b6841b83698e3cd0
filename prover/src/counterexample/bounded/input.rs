//! Symbolic inputs: all the values of a type within given bounds.

use std::rc::Rc;

use super::circuit::Bit;
use super::heap::{Case, HeadId, Heap, Sym};
use crate::inputs::{KindId, Maker};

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
    pub kind: KindId,
    /// How many values of each kind it lies inside.
    around: Rc<[(KindId, usize)]>,
}

impl Heap<'_> {
    pub fn input(&mut self, kind: KindId) -> Sym {
        self.hole(Hole { kind, around: Rc::from([]) })
    }

    pub(super) fn open(&mut self, hole: &Hole) -> Vec<Case> {
        let (grammar, kind) = (self.grammar, &self.grammar[hole.kind]);
        let mut around = hole.around.to_vec();
        match around.iter_mut().find(|(outer, _)| *outer == hole.kind) {
            Some((_, count)) => *count += 1,
            None => around.push((hole.kind, 1)),
        }
        let around: Rc<[_]> = around.into();
        // Forms of the least size stay open, so that every hole has a value.
        let is_too_deep = around.iter().any(|(_, count)| *count > self.bounds.depth);

        let counted: Vec<_> = match self.bounds.greatest {
            Some(greatest) => (0..=greatest).map_while(|count| kind.counted(count)).collect(),
            None => Vec::new(),
        };
        let most_scalars = match self.bounds.greatest {
            Some(_) if !counted.is_empty() => 0,
            Some(greatest) => PLAIN_SCALARS.max(greatest),
            None => usize::MAX,
        };
        self.is_bound_reached |= !counted.is_empty();
        self.has_scalars |=
            kind.forms.len() > 2 && kind.forms.iter().any(|form| matches!(form.maker, Maker::Scalar(_)));
        let mut cases: Vec<_> = counted.iter().map(|value| self.case_of(Bit::TRUE, value)).collect();
        // Only one form is taken, so the forms can share their parts. That keeps a value with many
        // recursive variants from growing exponentially with its depth.
        let mut shared: Vec<((KindId, usize), Sym)> = Vec::new();
        for (rank, form) in kind.forms.iter().enumerate() {
            let head = match &form.maker {
                Maker::Scalar(_) if rank >= most_scalars => continue,
                Maker::Scalar(value) | Maker::Blank(value) => {
                    cases.push(self.case_of(Bit::TRUE, value));
                    continue;
                }
                _ if is_too_deep
                    && grammar.least_size_of(form) > grammar.least_size(hole.kind)
                    && form.parts.iter().any(|part| grammar.can_grow(*part)) =>
                {
                    self.is_bound_reached = true;
                    continue;
                }
                Maker::Cons => HeadId::CONS,
                Maker::Built(builder) => self.built(builder.clone()),
            };
            let parts = form.parts.iter().enumerate().map(|(at, part)| {
                let place = (*part, form.parts[..at].iter().filter(|earlier| *earlier == part).count());
                shared.iter().find(|(other, _)| *other == place).map(|(_, sym)| *sym).unwrap_or_else(|| {
                    let sym = self.hole(Hole { kind: *part, around: Rc::clone(&around) });
                    shared.push((place, sym));
                    sym
                })
            });
            cases.push(Case { guard: Bit::TRUE, head, parts: parts.collect() });
        }

        // The first case whose variable holds is taken, or else the last.
        let (mut none_so_far, last) = (Bit::TRUE, cases.len().saturating_sub(1));
        for (at, case) in cases.iter_mut().enumerate() {
            let chosen = if at == last { Bit::TRUE } else { self.circuit.variable() };
            case.guard = self.circuit.and(none_so_far, chosen);
            none_so_far = self.circuit.and(none_so_far, !chosen);
        }
        self.gather(cases)
    }
}
