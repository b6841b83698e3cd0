//! The parts of one declaration that a run must settle.

use flang_kernel::encode::{Encoder, Property, is_partial};
use flang_lang::callgraph;
use flang_lang::ir::{ClaimId, DeclarationId, ExprId, ExprKind, FunctionId, Program};
use flang_lang::termination::TerminationKind;

use crate::ProgramContext;

/// What is asked of one declaration. It names no other, and so holds in a slice too.
#[derive(Clone, Debug, Default, Hash)]
pub struct Obligations {
    pub needs_test_run: bool,
    /// The positions of the claims that are asked about, or that may serve as lemmas.
    pub claims: Vec<usize>,
    /// The numeric types in its other claims are to be established too.
    pub covers_all_claims: bool,
    pub reports_faults: bool,
    /// Where in a walk of its body it names a function of the library that may stop with an error.
    pub fallible_calls: Vec<usize>,
    /// Its callers may not see its body, and then need to know that it returns, and what.
    pub has_helpers: bool,
    /// Nobody wrote its calls, so what they lack is told of the plan.
    pub is_plan_caller: bool,
}

impl Obligations {
    pub fn claims(&self, declaration: DeclarationId) -> Vec<ClaimId> {
        self.claims.iter().map(|position| declaration.claim(*position)).collect()
    }

    /// Every expression of `declaration` that matters, examples apart.
    pub fn roots(&self, program: &Program, declaration: DeclarationId) -> Vec<ExprId> {
        let requires = program.scope(declaration).requires.iter().map(|clause| clause.condition);
        let claims =
            if self.covers_all_claims { program.claims_of(declaration) } else { self.claims(declaration) };
        let claims = claims.into_iter().map(|claim| program.claim(claim).condition);
        requires.chain(program.measure(declaration)).chain(program.body(declaration)).chain(claims).collect()
    }

    /// What is worth proving of a function for the sake of its callers.
    pub fn helpers(&self, encoder: &Encoder, declaration: DeclarationId) -> Vec<Property> {
        let Some(function) = declaration.as_function().filter(|_| self.has_helpers) else {
            return Vec::new();
        };
        let def = encoder.logic().function(function, &encoder.generic_types(declaration));
        let termination = encoder.theory().termination();
        let may_fail = (termination.is_recursive(function) || encoder.logic().program[function].opaque)
            && termination.terminates(function)
            && !encoder.is_infallible(def);
        let fits = encoder.has_refined_result(function).then_some(Property::ResultFits(function));
        may_fail.then_some(Property::Returns(function)).into_iter().chain(fits).collect()
    }

    /// The deferred numeric types of `declaration`, and the places where its body must establish a
    /// precondition or find a value in an optional field. A claim may call a function outside its preconditions.
    pub fn contract_sites(&self, context: ProgramContext, declaration: DeclarationId) -> Vec<ExprId> {
        let program = context.program;
        let everywhere = self.roots(program, declaration).into_iter().flat_map(|root| program.walk(root));
        let refinements = everywhere.filter(|expr| matches!(program[*expr].kind, ExprKind::Refine { .. }));
        let is_conditional = |it: FunctionId| !program[it].scope.requires.is_empty();
        let body = program.body(declaration).into_iter().flat_map(|root| program.walk(root));
        let calls = body.filter(|expr| program[*expr].kind.function().is_some_and(is_conditional));
        let reads = program.body(declaration).into_iter().chain(program.measure(declaration));
        let reads = reads.flat_map(|root| program.null_checks(root));
        let endless =
            calls_that_may_not_end(context, declaration).into_iter().filter(|_| self.reports_faults);
        refinements.chain(calls).chain(reads).chain(endless).collect()
    }

    /// The places where the body of `declaration` can stop with an error or loop for ever, if those are to be reported.
    pub fn fault_sites(&self, context: ProgramContext, declaration: DeclarationId) -> Vec<ExprId> {
        let program = context.program;
        let can_fail = |expr: &ExprId| match &program[*expr].kind {
            ExprKind::Prim { op, args } => is_partial(*op, &program[args[0]].ty, &program[*expr].ty),
            ExprKind::While { .. } => true,
            ExprKind::Field { constructor, .. } => program[program[*constructor].data].constructors.len() > 1,
            _ => context.termination.guard(*expr).is_some(),
        };
        let body = program.body(declaration).filter(|_| self.reports_faults);
        let exprs = body.into_iter().flat_map(|root| program.walk(root)).enumerate();
        let sites = exprs.filter(|(position, expr)| can_fail(expr) || self.fallible_calls.contains(position));
        // Every call evaluates the preconditions, even where they are proved.
        let requires = program.scope(declaration).requires.iter().map(|clause| clause.condition);
        let roots = body.into_iter().chain(requires.filter(|_| self.reports_faults));
        let is_undetermined =
            |it: &ExprId| matches!(program[*it].kind, ExprKind::Exists { witness: None, .. });
        let undetermined = roots.flat_map(|root| program.walk(root)).filter(is_undetermined);
        sites.map(|(_, expr)| expr).chain(undetermined).collect()
    }
}

/// The calls in the preconditions of `declaration` that are known to end only within the callee's own preconditions.
/// Any other call there gives a value or an error, and an error only makes the input inadmissible.
pub fn calls_that_may_not_end(context: ProgramContext, declaration: DeclarationId) -> Vec<ExprId> {
    let ProgramContext { program, termination, .. } = context;
    let counts = |function: &FunctionId| {
        termination.argument(*function).is_some_and(|it| it.termination_kind >= TerminationKind::Step)
    };
    let may_not_end = |function: FunctionId| {
        !program[function].scope.requires.is_empty()
            && callgraph::reached(program, [program[function].body]).iter().any(counts)
    };
    let exprs = program.scope(declaration).requires.iter().flat_map(|clause| program.walk(clause.condition));
    exprs.filter(|expr| program[*expr].kind.function().is_some_and(may_not_end)).collect()
}
