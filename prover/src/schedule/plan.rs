//! Which obligations a run needs.

use flang_kernel::encode::is_constrained;
use flang_kernel::verdict::ProofScope;
use flang_lang::callgraph::{self, CallGraph};
use flang_lang::ir::{ClaimId, DeclarationId, ExprId, Function, FunctionId};
use rustc_hash::FxHashSet;

use crate::ProgramContext;
use crate::obligations::Obligations;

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

impl<'a> Plan<'a> {
    pub fn new(context: ProgramContext<'a>, scope: &'a ProofScope, call_graph: &CallGraph) -> Self {
        let program = context.program;
        let named: FxHashSet<_> = match scope {
            ProofScope::Claims(claims) => claims.iter().map(|claim| claim.declaration()).collect(),
            ProofScope::Declarations(declarations) => declarations.iter().copied().collect(),
            ProofScope::File(entries) => call_graph.of_root_file(entries).into_iter().collect(),
            ProofScope::Everything | ProofScope::CallSites => FxHashSet::default(),
        };
        let reported = match scope {
            ProofScope::File(_) => Some(named.clone()),
            ProofScope::Declarations(_) => Some(call_graph.of_root_file(&[]).into_iter().collect()),
            ProofScope::Everything | ProofScope::CallSites | ProofScope::Claims(_) => None,
        };
        // The library's postconditions are proved to evaluate, so what only they call cannot stop a call.
        let evaluated = |function: FunctionId| {
            let Function { scope, measure, body, .. } = &program[function];
            let roots = scope.requires.iter().map(|it| it.condition).chain(*measure).chain([*body]);
            callgraph::named(program, roots).collect::<Vec<_>>()
        };
        let may_fail = |function: &FunctionId| {
            callgraph::breadth_first(vec![*function], evaluated)
                .iter()
                .any(|it| program.library_faults.contains(it))
        };
        let library = program.library.iter().filter(|_| !program.library_faults.is_empty());
        let fallible = library.filter_map(|declaration| declaration.as_function()).filter(may_fail).collect();
        let mut plan = Self { context, scope, named, reached: FxHashSet::default(), reported, fallible };
        let tried = program.declarations().filter(|it| plan.obligations(*it).needs_test_run);
        let roots = tried.flat_map(|declaration| plan.parts(declaration).roots(program, declaration));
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
            || (self.is_examined(declaration) && self.parts(declaration).claims.contains(&claim.position()))
    }

    fn is_examined(&self, declaration: DeclarationId) -> bool {
        let is_asked = matches!(self.scope, ProofScope::Everything | ProofScope::CallSites)
            || self.named.contains(&declaration)
            || self.is_reached(declaration);
        is_asked && !self.context.program.is_from_library(declaration)
    }

    /// Says only which parts of `declaration` matter.
    fn parts(&self, declaration: DeclarationId) -> Obligations {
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
        Obligations { claims, covers_all_claims, ..Obligations::default() }
    }

    pub fn obligations(&self, declaration: DeclarationId) -> Obligations {
        let ProgramContext { program, termination, .. } = self.context;
        let is_full = *self.scope != ProofScope::CallSites;
        let is_seen_through_lemmas = |function: FunctionId| {
            let Function { opaque, ensures, returns, .. } = &program[function];
            *opaque
                || termination.is_recursive(function)
                || (!ensures.is_empty() && is_constrained(program, returns, false))
        };
        let has_helpers =
            self.is_reached(declaration) && declaration.as_function().is_some_and(is_seen_through_lemmas);
        if !self.is_examined(declaration) {
            return Obligations { has_helpers, ..Obligations::default() };
        }
        let body = program.body(declaration).filter(|_| is_full);
        let is_fallible =
            |expr: ExprId| program[expr].kind.function().is_some_and(|it| self.fallible.contains(&it));
        let exprs = body.into_iter().flat_map(|root| program.walk(root)).enumerate();
        let fallible_calls = exprs.filter(|(_, expr)| is_fallible(*expr)).map(|(at, _)| at).collect();
        let parts = self.parts(declaration);
        let is_plan_caller = declaration.as_function().is_some_and(|it| program.is_plan_caller(it));
        let obligations = Obligations {
            has_helpers,
            is_plan_caller,
            reports_faults: body.is_some(),
            fallible_calls,
            ..parts
        };
        let needs_test_run = !obligations.claims.is_empty()
            || (is_full && !program.scope(declaration).requires.is_empty())
            || !obligations.contract_sites(self.context, declaration).is_empty()
            || !obligations.fault_sites(self.context, declaration).is_empty();
        Obligations { needs_test_run, ..obligations }
    }
}
