//! One claim on one input.

use rustc_hash::FxHashSet;

use super::checks::Watch;
use super::machine::Machine;
use super::marshal::Way;
use super::stop::{Stop, StopKind};
use crate::callgraph;
use crate::ir::{ClaimId, Connective, EachKind, ExprId, ExprKind, FunctionId, Program, Value};

#[derive(Clone, Debug, PartialEq)]
pub enum Judgement {
    /// The input is outside the types, or a precondition gave `нет` or an error.
    Inadmissible(Stop),
    /// The function failed, so its claims say nothing.
    BodyStopped(Stop),
    Holds,
    /// The claim gave `нет`, or `error`. A proposition has no `result`.
    Violated {
        result: Option<Value>,
        error: Option<Stop>,
    },
    /// Something was undetermined or ran into a limit.
    Unknown(Stop),
}

/// Judges by the program's meaning, whatever checks `machine` was made with. The preconditions, the
/// body and the claim share one allowance of steps.
pub fn judge(machine: &mut Machine<'_>, claim: ClaimId, args: &[Value]) -> Judgement {
    machine.start(Watch::Nothing);
    let unless_unknown = |stop: Stop, known: &dyn Fn(Stop) -> Judgement| match stop.kind {
        StopKind::Limit | StopKind::Undetermined => Judgement::Unknown(stop),
        StopKind::Fault | StopKind::Contract => known(stop),
    };
    if let Err(stop) = machine.check_input(claim.declaration(), args) {
        return unless_unknown(stop, &Judgement::Inadmissible);
    }
    let result = match claim {
        ClaimId::Postcondition(function, _) => match machine.run_body_within(function, args) {
            Ok(result) => Some(result),
            Err(stop) => return unless_unknown(stop, &Judgement::BodyStopped),
        },
        ClaimId::Proposition(_) => None,
    };
    let root = machine.program().claim(claim).condition;
    let holds = (machine.marshal_all(Way::In, args))
        .and_then(|args| machine.test_clause(root, args.iter().chain(&result), machine.floor()));
    let violated = |error| match result.clone().map(|result| machine.marshal(Way::Out, result)).transpose() {
        Ok(result) => Judgement::Violated { result, error },
        Err(stop) => Judgement::Unknown(stop),
    };
    match holds {
        Ok(true) => Judgement::Holds,
        Ok(false) => violated(None),
        Err(stop) => unless_unknown(stop, &|stop| violated(Some(stop))),
    }
}

/// The smallest part of `claim` that is to blame for its violation on `args`; the whole claim if it
/// is not violated.
pub fn failing_part(machine: &mut Machine<'_>, claim: ClaimId, args: &[Value]) -> ExprId {
    // Whichever sub-claim was entered last gave the `нет`, or the error.
    let is_violated = matches!(judge(machine, claim, args), Judgement::Violated { .. });
    machine.focus.filter(|_| is_violated).unwrap_or(machine.program().claim(claim).condition)
}

/// The parts of a claim that make all of it false by being false. A literal explains nothing, and so
/// leaves the blame with the form around it.
pub(super) fn sub_claims(program: &Program, root: ExprId) -> FxHashSet<ExprId> {
    let mut found = FxHashSet::default();
    let mut pending = vec![root];
    while let Some(expr) = pending.pop() {
        match &program[expr].kind {
            ExprKind::Literal(_) if expr != root => continue,
            ExprKind::Logic { connective: Connective::And, left, right } => {
                // The left operand, having held, must not keep the blame for a literal on the right.
                found.insert(*right);
                pending.extend([left, right]);
            }
            ExprKind::If { then, otherwise, .. } => pending.extend([then, otherwise]),
            ExprKind::Match { arms, .. } => pending.extend(arms.iter().map(|arm| arm.body)),
            ExprKind::Logic { connective: Connective::Implies, right: body, .. }
            | ExprKind::Let { body, .. }
            | ExprKind::Each { kind: EachKind::ForAll, body, .. } => pending.push(*body),
            _ => {}
        }
        found.insert(expr);
    }
    found
}

/// Whether `stop` arose inside a function that is part of `input`, or in what that calls.
pub fn is_fault_of_input(program: &Program, input: &[Value], stop: &Stop) -> bool {
    let function_of =
        |leaf: &Value| if let Value::Closure(closure) = leaf { Some(closure.function) } else { None };
    arises_in(program, Value::leaves(input).into_iter().filter_map(function_of).collect(), stop)
}

/// Whether `stop` arose inside one of `functions`, or in what they call.
pub fn arises_in(program: &Program, functions: Vec<FunctionId>, stop: &Stop) -> bool {
    let bodies = functions.into_iter().map(|function| program[function].body);
    callgraph::reachable(program, bodies).any(|expr| stop.site == Some(expr))
}
