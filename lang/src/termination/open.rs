//! Recursions that the source alone does not show to end, as the solver takes them over.

use super::descent::{Descent, DescentKind, descents};
use super::size_change::{self, Call, Change};
use crate::callgraph::may_call::Edge;
use crate::ir::{ExprId, Fuel, FunctionId, Program};

const FUEL: Fuel = Fuel(1_000_000);

/// A component whose cycles pass only through direct calls in bodies.
#[derive(Clone, Debug)]
pub struct OpenRecursion {
    pub members: Vec<FunctionId>,
    calls: Vec<Edge>,
}

/// At the call `site`, the callee's quantity number `to` is no larger than the caller's `from`. The
/// quantities are integers, and a strict step starts from one that is not negative.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub site: ExprId,
    pub from: usize,
    pub to: usize,
    pub is_strict: bool,
}

impl OpenRecursion {
    pub(super) fn new(members: &[FunctionId], calls: &[Edge]) -> Option<Self> {
        let is_plain = calls.iter().all(|edge| edge.is_direct && !edge.in_measure);
        is_plain.then(|| Self { members: members.to_vec(), calls: calls.to_vec() })
    }

    /// Whether `steps`, with the structural descents, rule out an endless chain of calls.
    pub fn ends_by(&self, program: &Program, steps: &[Step]) -> bool {
        // Quantities are numbered after the parameters, so that the two orders never mix.
        let first = self.members.iter().map(|member| program[*member].scope.arity).max().unwrap_or(0);
        let structure: rustc_hash::FxHashMap<_, _> =
            self.members.iter().flat_map(|member| descents(program, &program[*member])).collect();
        let call = |edge: &Edge| {
            let parts = structure.get(&edge.site).into_iter().flatten();
            let parts = parts.filter(|it| it.kind <= DescentKind::Part).map(Descent::change);
            let proved = steps.iter().filter(|step| step.site == edge.site).map(|step| Change {
                from: first + step.from,
                to: first + step.to,
                is_strict: step.is_strict,
            });
            Call::along(edge, &self.members, parts.chain(proved).collect())
        };
        let calls: Vec<_> = self.calls.iter().map(call).collect();
        size_change::check(self.members.len(), &calls, &mut { FUEL }).is_ok()
    }
}
