//! Which obligations a run needs.

use flang_kernel::encode::{Encoder, Property, is_constrained, is_partial};
use flang_kernel::verdict::ProofScope;
use flang_lang::callgraph::{self, CallGraph};
use flang_lang::ir::{ClaimId, DeclarationId, ExprId, ExprKind, Function, FunctionId, Program, Type};
use rustc_hash::FxHashSet;

use crate::ProgramContext;

pub struct Plan<'a> {
    context: ProgramContext<'a>,
    scope: &'a ProofScope,
    /// The declarations that `scope` names.
    named: FxHashSet<DeclarationId>,
    /// The functions that some obligation may call.
    reached: FxHashSet<FunctionId>,
    /// If set, the other declarations are examined only for the sake of these.
    reported: Option<FxHashSet<DeclarationId>>,
    /// The functions of the library that may stop with an error, in themselves or in a callee.
    pub fallible: FxHashSet<FunctionId>,
}

/// What is asked of one declaration. It names no other, and so holds in a slice too.
#[derive(Clone, Debug, Default, Hash)]
pub struct Brief {
    pub needs_trial: bool,
    /// The positions of the claims that are asked about, or that may serve as lemmas.
    claims: Vec<usize>,
    /// The numeric types in its other claims are to be established too.
    covers_all_claims: bool,
    pub reports_faults: bool,
    /// Where in a walk of its body it names a function of the library that may stop with an error.
    fallible_calls: Vec<usize>,
    /// Its callers may not see its body, and then need to know that it returns, and what.
    pub has_helpers: bool,
}

impl<'a> Plan<'a> {
    pub fn new(context: ProgramContext<'a>, scope: &'a ProofScope, call_graph: &CallGraph) -> Self {
        let program = context.program;
        let named: FxHashSet<_> = match scope {
            ProofScope::Claims(claims) => claims.iter().map(|claim| claim.declaration()).collect(),
            ProofScope::Declarations(declarations) => declarations.iter().copied().collect(),
            ProofScope::File(entry) => call_graph.of_root_file(*entry).into_iter().collect(),
            ProofScope::Everything | ProofScope::CallSites => FxHashSet::default(),
        };
        let reported = match scope {
            ProofScope::File(_) => Some(named.clone()),
            ProofScope::Declarations(_) => Some(call_graph.of_root_file(None).into_iter().collect()),
            ProofScope::Everything | ProofScope::CallSites | ProofScope::Claims(_) => None,
        };
        let has_fault = |declaration: &DeclarationId| {
            declaration.as_function().is_some_and(|it| program.library_faults.contains(&it))
        };
        let fallible = program
            .library
            .iter()
            .filter(|declaration| call_graph.reach(&[**declaration]).iter().any(has_fault));
        let fallible = fallible.filter_map(|declaration| declaration.as_function()).collect();
        let mut plan = Self { context, scope, named, reached: FxHashSet::default(), reported, fallible };
        let tried = program.declarations().filter(|declaration| plan.brief(*declaration).needs_trial);
        let roots = tried.flat_map(|declaration| plan.scope(declaration).roots(program, declaration));
        let named: FxHashSet<_> = callgraph::named(program, roots).map(DeclarationId::Function).collect();
        let reached = call_graph.reach(&Vec::from_iter(named));
        plan.reached = reached.into_iter().filter_map(DeclarationId::as_function).collect();
        plan
    }

    fn is_reached(&self, declaration: DeclarationId) -> bool {
        declaration.as_function().is_some_and(|function| self.reached.contains(&function))
    }

    pub fn is_reported(&self, declaration: DeclarationId) -> bool {
        self.is_examined(declaration)
            && self.reported.as_ref().is_none_or(|reported| reported.contains(&declaration))
    }

    /// Whether the first pass tries `claim`, or the library has proved it.
    pub fn covers(&self, claim: ClaimId) -> bool {
        let declaration = claim.declaration();
        self.context.program.is_from_library(declaration)
            || (self.is_examined(declaration) && self.scope(declaration).claims.contains(&claim.position()))
    }

    fn is_examined(&self, declaration: DeclarationId) -> bool {
        let is_asked = matches!(self.scope, ProofScope::Everything | ProofScope::CallSites)
            || self.named.contains(&declaration)
            || self.is_reached(declaration);
        is_asked && !self.context.program.is_from_library(declaration)
    }

    /// A brief that says only which parts of `declaration` matter.
    fn scope(&self, declaration: DeclarationId) -> Brief {
        let mut claims = self.context.program.claims_of(declaration);
        match self.scope {
            _ if self.is_reached(declaration) => {}
            ProofScope::Everything | ProofScope::File(_) | ProofScope::Declarations(_) => {}
            ProofScope::CallSites => claims.clear(),
            ProofScope::Claims(asked) => claims.retain(|claim| asked.contains(claim)),
        }
        let covers_all_claims = *self.scope == ProofScope::CallSites
            && claims.len() < self.context.program.claims_of(declaration).len();
        let claims = claims.into_iter().map(ClaimId::position).collect();
        Brief { claims, covers_all_claims, ..Brief::default() }
    }

    pub fn brief(&self, declaration: DeclarationId) -> Brief {
        let (ProgramContext { program, termination, .. }, is_full) =
            (self.context, *self.scope != ProofScope::CallSites);
        let is_seen_through_lemmas = |function: FunctionId| {
            let Function { ensures, returns, .. } = &program[function];
            termination.is_recursive(function)
                || (!ensures.is_empty() && is_constrained(program, returns, false))
        };
        let has_helpers =
            self.is_reached(declaration) && declaration.as_function().is_some_and(is_seen_through_lemmas);
        if !self.is_examined(declaration) {
            return Brief { has_helpers, ..Brief::default() };
        }
        let body = program.body(declaration).filter(|_| is_full);
        let is_fallible =
            |expr: ExprId| program[expr].kind.function().is_some_and(|it| self.fallible.contains(&it));
        let exprs = body.into_iter().flat_map(|root| program.walk(root)).enumerate();
        let fallible_calls =
            exprs.filter(|(_, expr)| is_fallible(*expr)).map(|(position, _)| position).collect();
        let brief =
            Brief { has_helpers, reports_faults: body.is_some(), fallible_calls, ..self.scope(declaration) };
        let needs_trial = !brief.claims.is_empty()
            || (is_full && !program.scope(declaration).requires.is_empty())
            || !brief.contract_sites(program, declaration).is_empty()
            || !brief.fault_sites(self.context, declaration).is_empty();
        Brief { needs_trial, ..brief }
    }
}

impl Brief {
    pub fn claims(&self, declaration: DeclarationId) -> Vec<ClaimId> {
        self.claims.iter().map(|position| declaration.claim(*position)).collect()
    }

    /// Every expression of `declaration` that matters, examples apart.
    fn roots(&self, program: &Program, declaration: DeclarationId) -> Vec<ExprId> {
        let requires = program.scope(declaration).requires.iter().map(|clause| clause.condition);
        let claims =
            if self.covers_all_claims { program.claims_of(declaration) } else { self.claims(declaration) };
        let claims = claims.into_iter().map(|claim| program.claim(claim).condition);
        requires.chain(program.measure(declaration)).chain(program.body(declaration)).chain(claims).collect()
    }

    /// What is worth proving of a function for the sake of its callers.
    pub fn helpers(
        &self,
        context: ProgramContext,
        encoder: &Encoder,
        declaration: DeclarationId,
    ) -> Vec<Property> {
        let Some(function) = declaration.as_function().filter(|_| self.has_helpers) else {
            return Vec::new();
        };
        let generic = 0..context.program[function].scope.type_params.len() as u32;
        let def = encoder.logic.function(function, &generic.map(Type::Param).collect::<Vec<_>>());
        let may_fail = context.termination.is_recursive(function)
            && context.termination.terminates(function)
            && !encoder.is_infallible(def);
        let fits = encoder.has_refined_result(function).then_some(Property::ResultFits(function));
        may_fail.then_some(Property::Returns(function)).into_iter().chain(fits).collect()
    }

    /// The deferred numeric types of `declaration`, and the places where its body must establish a
    /// precondition or find a value in an optional field. A claim may call a function outside its preconditions.
    pub fn contract_sites(&self, program: &Program, declaration: DeclarationId) -> Vec<ExprId> {
        let everywhere = self.roots(program, declaration).into_iter().flat_map(|root| program.walk(root));
        let refinements = everywhere.filter(|expr| matches!(program[*expr].kind, ExprKind::Refine { .. }));
        let calls =
            program.body(declaration).into_iter().flat_map(|root| program.walk(root)).filter(|expr| {
                program[*expr].kind.function().is_some_and(|it| !program[it].scope.requires.is_empty())
            });
        let reads = program.body(declaration).into_iter().chain(program.measure(declaration));
        refinements.chain(calls).chain(reads.flat_map(|root| program.null_checks(root))).collect()
    }

    /// The places where the body of `declaration` can stop with an error, if those are to be reported.
    pub fn fault_sites(&self, context: ProgramContext, declaration: DeclarationId) -> Vec<ExprId> {
        let program = context.program;
        let can_fail = |expr: &ExprId| match &program[*expr].kind {
            ExprKind::Prim { op, args } => is_partial(*op, &program[args[0]].ty, &program[*expr].ty),
            _ => context.termination.guard(*expr).is_some(),
        };
        let body = program.body(declaration).filter(|_| self.reports_faults);
        let exprs = body.into_iter().flat_map(|root| program.walk(root)).enumerate();
        let sites = exprs.filter(|(position, expr)| can_fail(expr) || self.fallible_calls.contains(position));
        // Every call evaluates the preconditions, even where they are proved.
        let requires = program.scope(declaration).requires.iter().map(|clause| clause.condition);
        let run = body
            .into_iter()
            .chain(requires.filter(|_| self.reports_faults))
            .flat_map(|root| program.walk(root));
        let undetermined =
            run.filter(|expr| matches!(program[*expr].kind, ExprKind::Exists { witness: None, .. }));
        sites.map(|(_, expr)| expr).chain(undetermined).collect()
    }
}
