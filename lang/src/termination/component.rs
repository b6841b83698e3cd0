//! The simplest argument that the cycles of one component end, with the fewest guards.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::descent::{Descent, DescentKind, descents};
use super::size_change::{self, Call, Failure};
use super::{Argument, Guard, Measured, TerminationKind};
use crate::callgraph::may_call::Edge;
use crate::callgraph::strong_components;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::problem::TerminationProblem;
use crate::ir::{Fuel, FunctionId, Program};

/// For each kind of descent that is tried, and once more for thinning out the guards.
const FUEL: Fuel = Fuel(5_000_000);

pub struct Proof {
    pub kind: TerminationKind,
    pub guards: Vec<(Edge, Guard)>,
    descending: BTreeSet<(FunctionId, usize)>,
}

impl Proof {
    pub fn by_solver(members: &[FunctionId], measured: &Measured) -> Proof {
        let descending = members.iter().flat_map(|it| measured[it].iter().map(|param| (*it, *param)));
        Proof { kind: TerminationKind::Measure, guards: Vec::new(), descending: descending.collect() }
    }

    pub fn argument_of(&self, function: FunctionId) -> Argument {
        let own = self.descending.range((function, 0)..(function, usize::MAX));
        let guard_sites = self.guards.iter().filter(|(edge, _)| edge.caller == function).count();
        Argument { termination_kind: self.kind, params: own.map(|(_, param)| *param).collect(), guard_sites }
    }
}

/// `edges` are those between the `members`. Guards change what a function means, so they are used
/// only if `may_guard`.
pub fn judge(
    program: &Program,
    members: &[FunctionId],
    edges: &[Edge],
    may_guard: bool,
) -> Result<Proof, Diagnostic> {
    let (in_measures, in_bodies): (Vec<Edge>, Vec<Edge>) = edges.iter().partition(|edge| edge.in_measure);
    let error = |problem, edge: &Edge| Diagnostic::error(problem, program[edge.site].span);
    let by = |kind, guards| Ok(Proof { kind, guards, descending: BTreeSet::new() });
    if in_bodies.is_empty() {
        return by(TerminationKind::Composition, Vec::new());
    }
    if let Some(edge) = in_bodies.iter().find(|edge| !edge.is_direct) {
        let (function, callee) = edge.names(program);
        return Err(error(TerminationProblem::CycleThroughValue { function, callee }, edge));
    }

    let cycles = Cycles::new(program, members, &in_bodies);
    let failure = match cycles.prove(may_guard) {
        Ok(proof) => return Ok(proof),
        Err(failure) => failure,
    };

    let (measured, unmeasured): (Vec<FunctionId>, Vec<FunctionId>) =
        members.iter().partition(|member| program[**member].measure.is_some());
    let name = |function: &FunctionId| program.name(program[*function].name).to_owned();
    match (measured.first(), unmeasured.first(), in_measures.first()) {
        (Some(_), None, None) if may_guard => {
            by(TerminationKind::Measure, in_bodies.iter().map(|edge| (*edge, Guard::Measure)).collect())
        }
        (Some(function), Some(other), _) => Err(Diagnostic::error(
            TerminationProblem::MeasureMissing { function: name(function), other: name(other) },
            program[*other].span,
        )),
        (_, _, Some(edge)) => {
            let (function, callee) = edge.names(program);
            Err(error(TerminationProblem::MeasureRecurses { function, callee }, edge))
        }
        _ => Err(cycles.explain(failure)),
    }
}

/// The recursive calls of a component, each with the descents that may be relied on.
#[derive(Clone)]
struct Cycles<'p> {
    program: &'p Program,
    members: &'p [FunctionId],
    calls: Vec<(Edge, Vec<Descent>)>,
}

impl<'p> Cycles<'p> {
    fn new(program: &'p Program, members: &'p [FunctionId], edges: &[Edge]) -> Self {
        let mut by_site: FxHashMap<_, _> =
            members.iter().flat_map(|member| descents(program, &program[*member])).collect();
        let calls = edges.iter().map(|it| (*it, by_site.remove(&it.site).unwrap_or_default())).collect();
        Cycles { program, members, calls }
    }

    fn prove(&self, may_guard: bool) -> Result<Proof, Failure> {
        let attempt = |strongest: DescentKind| {
            let cycles = self.keeping(|_, descent| descent.kind <= strongest);
            cycles.check(&mut { FUEL }).map(|()| cycles)
        };
        let unguarded = attempt(DescentKind::Part)
            .map(|cycles| cycles.proof(TerminationKind::Structure))
            .or_else(|_| attempt(DescentKind::Exact).map(|cycles| cycles.proof(TerminationKind::Exact)))
            .or_else(|_| attempt(DescentKind::Bounded).map(|cycles| cycles.proof(TerminationKind::Step)));
        if unguarded.is_ok() || !may_guard {
            return unguarded;
        }
        let cycles = attempt(DescentKind::NeedsGuard)?.without_needless_guards();
        // A call has room for one guard.
        match cycles.calls.iter().position(|(_, descents)| guarded(descents).count() > 1) {
            Some(call) => Err(Failure::Cycle { call }),
            None => Ok(cycles.proof(TerminationKind::Step)),
        }
    }

    fn keeping(&self, keep: impl Fn(usize, &Descent) -> bool) -> Self {
        let mut cycles = self.clone();
        for (call, (_, descents)) in cycles.calls.iter_mut().enumerate() {
            descents.retain(|descent| keep(call, descent));
        }
        cycles
    }

    /// A guard can stop a run that would have ended, so each one that is kept must be needed. The
    /// last arguments are given up first.
    fn without_needless_guards(mut self) -> Self {
        let candidates: BTreeSet<(usize, usize)> = (self.calls.iter().enumerate())
            .flat_map(|(call, (_, descents))| guarded(descents).map(move |descent| (descent.argument, call)))
            .collect();
        let mut fuel = FUEL;
        for candidate in candidates.into_iter().rev() {
            let thinner = self.keeping(|call, descent| (descent.argument, call) != candidate);
            match thinner.check(&mut fuel) {
                Ok(()) => self = thinner,
                Err(Failure::Cycle { .. }) => {}
                Err(Failure::OutOfFuel) => break,
            }
        }
        self
    }

    fn check(&self, fuel: &mut Fuel) -> Result<(), Failure> {
        size_change::check(self.members.len(), &self.size_changes(), fuel)
    }

    fn size_changes(&self) -> Vec<Call> {
        let call = |(edge, descents): &(Edge, Vec<Descent>)| {
            Call::along(edge, self.members, descents.iter().map(Descent::change).collect())
        };
        self.calls.iter().map(call).collect()
    }

    fn proof(&self, kind: TerminationKind) -> Proof {
        let guards = self.calls.iter().flat_map(|(edge, descents)| {
            guarded(descents).map(|step| (*edge, Guard::Step { param: step.param, argument: step.argument }))
        });
        Proof { kind, guards: guards.collect(), descending: self.descending_params() }
    }

    /// The parameters that come back to themselves smaller along some cycle.
    fn descending_params(&self) -> BTreeSet<(FunctionId, usize)> {
        let width = self.members.iter().map(|member| self.program[*member].scope.arity).max().unwrap_or(0);
        let calls = self.size_changes();
        let links = || {
            calls.iter().flat_map(|call| {
                let changes = call.changes.iter();
                changes.map(|it| (call.caller * width + it.from, call.callee * width + it.to, it.is_strict))
            })
        };
        let mut threads =
            strong_components(self.members.len() * width, links().map(|(from, to, _)| (from, to)));
        threads.retain(|thread| {
            let holds = |node| thread.binary_search(&node).is_ok();
            links().any(|(from, to, is_strict)| is_strict && holds(from) && holds(to))
        });
        threads.into_iter().flatten().map(|node| (self.members[node / width], node % width)).collect()
    }

    fn explain(&self, failure: Failure) -> Diagnostic {
        let program = self.program;
        let Failure::Cycle { call } = failure else {
            let first = &program[self.members[0]];
            let function = program.name(first.name).to_owned();
            return Diagnostic::error(TerminationProblem::TooTangled { function }, first.span);
        };
        let unbounded = |(edge, descents): &(Edge, Vec<Descent>)| {
            descents.iter().find(|it| it.kind == DescentKind::Unbounded).map(|it| (*edge, it.param))
        };
        // A missing bound is the cause only if the cycles would end with all the bounds in place.
        let missing_bound = (unbounded(&self.calls[call]).or_else(|| self.calls.iter().find_map(unbounded)))
            .filter(|_| self.check(&mut { FUEL }).is_ok());
        let edge = missing_bound.map_or(self.calls[call].0, |(edge, _)| edge);
        let (function, callee) = edge.names(program);
        let problem = match missing_bound {
            Some((_, param)) => {
                let param = program.name(program[edge.caller].scope.locals[param].name).to_owned();
                TerminationProblem::NoLowerBound { function, callee, param }
            }
            None => TerminationProblem::NoDescent { function, callee },
        };
        Diagnostic::error(problem, program[edge.site].span)
    }
}

fn guarded(descents: &[Descent]) -> impl Iterator<Item = &Descent> {
    descents.iter().filter(|descent| descent.kind == DescentKind::NeedsGuard)
}
