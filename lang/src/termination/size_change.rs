//! The size-change principle of Lee, Jones and Ben-Amram: a recursion ends if every endless chain of
//! calls would make some value smaller endlessly often.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use crate::callgraph::breadth_first;
use crate::callgraph::may_call::Edge;
use crate::ir::{Fuel, FunctionId};

/// Functions are numbered from 0 within their component.
#[derive(Clone, Debug)]
pub struct Call {
    pub caller: usize,
    pub callee: usize,
    pub changes: Changes,
}

impl Call {
    /// `members` are those of the component, in rising order.
    pub fn along(edge: &Edge, members: &[FunctionId], changes: Changes) -> Call {
        let number = |function| members.partition_point(|member| *member < function);
        Call { caller: number(edge.caller), callee: number(edge.callee), changes }
    }
}

/// Parameter `to` at the end of a chain of calls is no larger than parameter `from` at its start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Change {
    pub from: usize,
    pub to: usize,
    pub is_strict: bool,
}

/// Sorted, with at most one change between two parameters.
#[derive(Clone, Debug)]
pub struct Changes(Vec<Change>);

#[derive(Clone, Copy, Debug)]
pub enum Failure {
    /// Some cycle does not descend. `call` is on it, and makes nothing smaller if any call there
    /// does not.
    Cycle {
        call: usize,
    },
    OutOfFuel,
}

/// The closure can be exponentially large, so building it spends `fuel`.
pub fn check(functions: usize, calls: &[Call], fuel: &mut Fuel) -> Result<(), Failure> {
    let mut calls_from = vec![Vec::new(); functions];
    for (at, call) in calls.iter().enumerate() {
        calls_from[call.caller].push(at);
    }
    // An endless chain keeps coming back to the first function that it visits endlessly often, so
    // the chains from `start` need not pass through the functions before it.
    for start in 0..functions {
        let onward = |from: usize| calls_from[from].iter().copied().filter(|at| calls[*at].callee >= start);
        let mut weakest: FxHashMap<usize, Vec<Changes>> = FxHashMap::default();
        let mut pending: VecDeque<_> =
            onward(start).map(|at| (calls[at].callee, calls[at].changes.clone(), at)).collect();
        while let Some((end, changes, blamed)) = pending.pop_front() {
            let known = weakest.entry(end).or_default();
            let work = (1 + known.len() + calls_from[end].len()) * (1 + changes.0.len());
            fuel.spend(work as u64).map_err(|_| Failure::OutOfFuel)?;
            if known.iter().any(|known| changes.implies(known)) {
                continue;
            }
            if end == start && !changes.descends_when_repeated() {
                return Err(Failure::Cycle { call: blamed });
            }
            for at in onward(end) {
                let is_weaker = calls[blamed].changes.has_strict() && !calls[at].changes.has_strict();
                let blamed = if is_weaker { at } else { blamed };
                pending.push_back((calls[at].callee, changes.then(&calls[at].changes), blamed));
            }
            known.retain(|known| !known.implies(&changes));
            known.push(changes);
        }
    }
    Ok(())
}

impl FromIterator<Change> for Changes {
    fn from_iter<I: IntoIterator<Item = Change>>(changes: I) -> Changes {
        let mut changes = Vec::from_iter(changes);
        changes.sort_unstable_by_key(|change| (change.from, change.to, !change.is_strict));
        changes.dedup_by_key(|change| (change.from, change.to));
        Changes(changes)
    }
}

impl Changes {
    pub fn iter(&self) -> impl Iterator<Item = &Change> {
        self.0.iter()
    }

    fn starting_at(&self, param: usize) -> impl Iterator<Item = &Change> {
        let first = self.0.partition_point(|change| change.from < param);
        self.0[first..].iter().take_while(move |change| change.from == param)
    }

    fn then(&self, next: &Changes) -> Changes {
        let joined = |first: Change| {
            (next.starting_at(first.to)).map(move |second| Change {
                from: first.from,
                to: second.to,
                is_strict: first.is_strict || second.is_strict,
            })
        };
        self.iter().copied().flat_map(joined).collect()
    }

    fn implies(&self, weaker: &Changes) -> bool {
        weaker.iter().all(|needed| {
            self.starting_at(needed.from).any(|it| it.to == needed.to && it.is_strict >= needed.is_strict)
        })
    }

    fn has_strict(&self) -> bool {
        self.iter().any(|change| change.is_strict)
    }

    /// Whether a strict change lies on a cycle of parameters. Unlike the classic test, which looks
    /// only at idempotent graphs, this stays sound when only the weakest graphs are kept.
    fn descends_when_repeated(&self) -> bool {
        let reached = |from| breadth_first(vec![from], |param| self.starting_at(param).map(|it| it.to));
        self.iter().any(|change| change.is_strict && reached(change.to).contains(&change.from))
    }
}
