//! What the prover is asked about a mutant that tests did not settle. It gets only its first pass.

use flang_kernel::verdict::{ClaimStatus, ProofScope, Verdict};
use flang_lang::eval::{self, Checks, Compiled, Judgement, Limits, Machine};
use flang_lang::ir::{
    ClaimId, Clause, DeclarationId, Expr, ExprId, ExprKind, Function, FunctionId, Postcondition, Prim,
    Program, Slot, Type, Value, with_stack,
};
use flang_prover::{SolverPool, Worker, inputs};

use super::edit::push;
use super::slice::{FunctionSlice, TESTED, Version};
use crate::driver::{analyse_termination, verify, with_context};

pub fn is_total(program: &Program, worker: &mut Worker) -> bool {
    analyse_termination(program, worker.worker()).diagnostics().is_empty()
}

/// Whether the original does not violate `claim` on `input` itself.
pub fn is_kept(original: &Compiled, claim: ClaimId, input: &[Value]) -> bool {
    let mut machine = Machine::new(original, Limits::default(), Checks::Meaning);
    !matches!(eval::judge(&mut machine, claim, input), Judgement::Violated { .. } | Judgement::Unknown(_))
}

/// Whether the mutant violates the claim on an input where the original does not.
pub fn is_newly_violated(slice: &FunctionSlice, verdict: &Verdict) -> bool {
    let ClaimStatus::Violated(violation) = &verdict.status else { return false };
    violation.counterexamples.iter().any(|counterexample| {
        let original = Version::new(slice.program.clone(), &[verdict.claim.declaration()]);
        let input = counterexample.values.thaw(&original.program);
        input.is_some_and(|input| is_kept(&original.compile(), verdict.claim, &input))
    })
}

/// A counterexample to the claim that the mutant returns what a copy of the original does.
pub fn suggest_input(slice: &FunctionSlice, mut mutant: Program, worker: &mut Worker) -> Option<Vec<Value>> {
    let tested = &slice.program[TESTED];
    // The copy would be offered as an input, and the original has no such function.
    if inputs::with_helpers(&mutant, DeclarationId::Function(TESTED)).is_some() {
        return None;
    }
    mutant.propositions.clear();
    mutant.hints.clear();
    mutant.functions.iter_mut().for_each(|function| function.ensures.clear());

    let function = FunctionId(mutant.functions.len() as u32);
    // No measure is sought for the library, and none is needed for the other functions.
    mutant.library = (1..=function.0).map(|other| DeclarationId::Function(FunctionId(other))).collect();
    let mut copy = |root| copy_tree(&slice.program, root, function, &mut mutant);
    let body = copy(tested.body);
    let measure = tested.measure.map(&mut copy);
    let mut scope = tested.scope.clone();
    scope.requires.iter_mut().for_each(|clause| clause.condition = copy(clause.condition));
    let ensures = Vec::new();
    let examples = Vec::new();
    mutant.functions.push(Function { body, measure, scope, ensures, examples, ..tested.clone() });

    let mut node = |kind, ty: &Type| push(&mut mutant, Expr { kind, ty: ty.clone(), span: tested.span });
    let params = (0..).map(Slot).zip(tested.scope.params());
    let args = params.map(|(slot, param)| node(ExprKind::Local(slot), &param.ty)).collect();
    let type_args = (0..tested.scope.type_params.len() as u32).map(Type::Param).collect();
    let sides = [ExprKind::Local(tested.result), ExprKind::Call { function, type_args, args }];
    let args = sides.map(|side| node(side, &tested.returns)).into();
    let condition = node(ExprKind::Prim { op: Prim::Equal, args }, &Type::Bool);
    let clause = Clause { name: tested.name, condition, span: tested.span };
    mutant.functions[TESTED.index()].ensures.push(Postcondition { clause, induction_hint: None });

    let termination = analyse_termination(&mutant, worker.worker());
    with_context(&mutant, &termination, |context| {
        flang_prover::solve_for_violation(context, ClaimId::Postcondition(TESTED, 0), worker.worker())
    })
}

/// Recursive calls go to `copy`.
fn copy_tree(from: &Program, root: ExprId, copy: FunctionId, to: &mut Program) -> ExprId {
    let mut expr = from[root].clone();
    if let ExprKind::Call { function: function @ TESTED, .. } = &mut expr.kind {
        *function = copy;
    }
    for child in expr.kind.children_mut() {
        *child = with_stack(|| copy_tree(from, *child, copy, to));
    }
    push(to, expr)
}

pub fn first_pass(program: &Program, claims: Vec<ClaimId>, worker: &mut Worker) -> Vec<Verdict> {
    if claims.is_empty() {
        return Vec::new();
    }
    let termination = analyse_termination(program, worker.worker());
    let (verdicts, _) = verify(program, &termination, &ProofScope::Claims(claims.clone()), 0.0, worker);
    verdicts.claims.into_iter().filter(|verdict| claims.contains(&verdict.claim)).collect()
}
