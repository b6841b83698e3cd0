//! Which obligations a run needs.

use rustc_hash::FxHashSet;

use super::Subject;
use super::encode::{Encoder, Property, is_constrained, is_partial};
use super::related::Relations;
use crate::core::{ClaimId, ExprId, ExprKind, Function, FunctionId, Owner, Program, Type};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Every declaration of every linked file.
    Everything,
    /// What the root file [answers for](Relations::of_root_file), with a function that is about to be called.
    File(Option<FunctionId>),
    /// Only what decides whether the program is well formed: preconditions at call sites, deferred
    /// numeric types, and the claims that those may need as lemmas.
    CallSites,
    /// These claims, and everything about the functions that they reach.
    Claims(Vec<ClaimId>),
    /// Everything about these declarations, and about what they reach of all that the root file answers for.
    Declarations(Vec<Owner>),
}

pub struct Plan<'a> {
    subject: Subject<'a>,
    extent: &'a Extent,
    /// The owners that `extent` names.
    named: FxHashSet<Owner>,
    /// The functions that some obligation may call.
    reached: FxHashSet<FunctionId>,
    /// If set, the other owners are examined only for the sake of these.
    reported: Option<FxHashSet<Owner>>,
    /// The functions of the library that may stop with an error, in themselves or in a callee.
    pub fallible: FxHashSet<FunctionId>,
}

/// What is asked of one declaration. It names no other, and so holds in an excerpt too.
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
    pub fn new(subject: Subject<'a>, extent: &'a Extent, relations: &Relations) -> Self {
        let program = subject.program;
        let named: FxHashSet<_> = match extent {
            Extent::Claims(claims) => claims.iter().map(|claim| claim.owner()).collect(),
            Extent::Declarations(owners) => owners.iter().copied().collect(),
            Extent::File(entry) => relations.of_root_file(*entry).into_iter().collect(),
            Extent::Everything | Extent::CallSites => FxHashSet::default(),
        };
        let reported = match extent {
            Extent::File(_) => Some(named.clone()),
            Extent::Declarations(_) => Some(relations.of_root_file(None).into_iter().collect()),
            Extent::Everything | Extent::CallSites | Extent::Claims(_) => None,
        };
        let has_fault =
            |owner: &Owner| owner.as_function().is_some_and(|it| program.library_faults.contains(&it));
        let fallible =
            program.library.iter().filter(|owner| relations.reach(&[**owner]).iter().any(has_fault));
        let fallible = fallible.filter_map(|owner| owner.as_function()).collect();
        let mut plan = Self { subject, extent, named, reached: FxHashSet::default(), reported, fallible };
        let mut pending: Vec<_> = program.owners().filter(|owner| plan.brief(*owner).needs_trial).collect();
        while let Some(owner) = pending.pop() {
            for expr in
                plan.scope(owner).roots(program, owner).into_iter().flat_map(|root| program.walk(root))
            {
                if let ExprKind::Call { function, .. } | ExprKind::FunctionValue { function, .. } =
                    program[expr].kind
                    && plan.reached.insert(function)
                {
                    pending.push(Owner::Function(function));
                }
            }
        }
        plan
    }

    fn is_reached(&self, owner: Owner) -> bool {
        owner.as_function().is_some_and(|function| self.reached.contains(&function))
    }

    pub fn is_reported(&self, owner: Owner) -> bool {
        self.is_examined(owner) && self.reported.as_ref().is_none_or(|reported| reported.contains(&owner))
    }

    /// Whether the first pass tries `claim`, or the library has proved it.
    pub fn covers(&self, claim: ClaimId) -> bool {
        let owner = claim.owner();
        self.subject.program.is_from_library(owner)
            || (self.is_examined(owner) && self.scope(owner).claims.contains(&claim.position()))
    }

    fn is_examined(&self, owner: Owner) -> bool {
        let is_asked = matches!(self.extent, Extent::Everything | Extent::CallSites)
            || self.named.contains(&owner)
            || self.is_reached(owner);
        is_asked && !self.subject.program.is_from_library(owner)
    }

    /// A brief that says only which parts of `owner` matter.
    fn scope(&self, owner: Owner) -> Brief {
        let mut claims = self.subject.program.claims_of(owner);
        match self.extent {
            _ if self.is_reached(owner) => {}
            Extent::Everything | Extent::File(_) | Extent::Declarations(_) => {}
            Extent::CallSites => claims.clear(),
            Extent::Claims(asked) => claims.retain(|claim| asked.contains(claim)),
        }
        let covers_all_claims =
            *self.extent == Extent::CallSites && claims.len() < self.subject.program.claims_of(owner).len();
        let claims = claims.into_iter().map(ClaimId::position).collect();
        Brief { claims, covers_all_claims, ..Brief::default() }
    }

    pub fn brief(&self, owner: Owner) -> Brief {
        let (Subject { program, termination, .. }, is_full) =
            (self.subject, *self.extent != Extent::CallSites);
        let is_seen_through_lemmas = |function: FunctionId| {
            let Function { ensures, returns, .. } = &program[function];
            termination.is_recursive(function)
                || (!ensures.is_empty() && is_constrained(program, returns, false))
        };
        let has_helpers = self.is_reached(owner) && owner.as_function().is_some_and(is_seen_through_lemmas);
        if !self.is_examined(owner) {
            return Brief { has_helpers, ..Brief::default() };
        }
        let body = body(program, owner).filter(|_| is_full);
        let is_fallible = |expr: ExprId| {
            matches!(program[expr].kind, ExprKind::Call { function, .. } | ExprKind::FunctionValue { function, .. }
                if self.fallible.contains(&function))
        };
        let exprs = body.into_iter().flat_map(|root| program.walk(root)).enumerate();
        let fallible_calls =
            exprs.filter(|(_, expr)| is_fallible(*expr)).map(|(position, _)| position).collect();
        let brief =
            Brief { has_helpers, reports_faults: body.is_some(), fallible_calls, ..self.scope(owner) };
        let needs_trial = !brief.claims.is_empty()
            || (is_full && !program.scope(owner).requires.is_empty())
            || !brief.contract_sites(program, owner).is_empty()
            || !brief.fault_sites(self.subject, owner).is_empty();
        Brief { needs_trial, ..brief }
    }
}

impl Brief {
    pub fn claims(&self, owner: Owner) -> Vec<ClaimId> {
        self.claims.iter().map(|position| owner.claim(*position)).collect()
    }

    /// Every expression of `owner` that matters, examples apart.
    fn roots(&self, program: &Program, owner: Owner) -> Vec<ExprId> {
        let requires = program.scope(owner).requires.iter().map(|clause| clause.condition);
        let claims = if self.covers_all_claims { program.claims_of(owner) } else { self.claims(owner) };
        let claims = claims.into_iter().map(|claim| program.claim(claim).condition);
        requires.chain(measure(program, owner)).chain(body(program, owner)).chain(claims).collect()
    }

    /// What is worth proving of a function for the sake of its callers.
    pub fn helpers(&self, subject: Subject, encoder: &Encoder, owner: Owner) -> Vec<Property> {
        let Some(function) = owner.as_function().filter(|_| self.has_helpers) else { return Vec::new() };
        let generic = 0..subject.program[function].scope.type_params.len() as u32;
        let def = encoder.logic.function(function, &generic.map(Type::Param).collect::<Vec<_>>());
        let may_fail = subject.termination.is_recursive(function)
            && subject.termination.terminates(function)
            && !encoder.is_infallible(def);
        let fits = encoder.has_refined_result(function).then_some(Property::ResultFits(function));
        may_fail.then_some(Property::Returns(function)).into_iter().chain(fits).collect()
    }

    /// The deferred numeric types of `owner`, and the places where its body must establish a
    /// precondition or find a value in an optional field. A claim may call a function outside its preconditions.
    pub fn contract_sites(&self, program: &Program, owner: Owner) -> Vec<ExprId> {
        let everywhere = self.roots(program, owner).into_iter().flat_map(|root| program.walk(root));
        let refinements = everywhere.filter(|expr| matches!(program[*expr].kind, ExprKind::Refine { .. }));
        let calls = body(program, owner).into_iter().flat_map(|root| program.walk(root)).filter(|expr| {
            matches!(program[*expr].kind, ExprKind::Call { function, .. } | ExprKind::FunctionValue { function, .. }
                if !program[function].scope.requires.is_empty())
        });
        let reads = body(program, owner).into_iter().chain(measure(program, owner));
        refinements.chain(calls).chain(reads.flat_map(|root| program.null_checks(root))).collect()
    }

    /// The places where the body of `owner` can stop with an error, if those are to be reported.
    pub fn fault_sites(&self, subject: Subject, owner: Owner) -> Vec<ExprId> {
        let program = subject.program;
        let can_fail = |expr: &ExprId| match &program[*expr].kind {
            ExprKind::Prim { op, args } => is_partial(*op, &program[args[0]].ty, &program[*expr].ty),
            _ => subject.termination.guard(*expr).is_some(),
        };
        let body = body(program, owner).filter(|_| self.reports_faults);
        let exprs = body.into_iter().flat_map(|root| program.walk(root)).enumerate();
        let sites = exprs.filter(|(position, expr)| can_fail(expr) || self.fallible_calls.contains(position));
        // Every call evaluates the preconditions, even where they are proved.
        let requires = program.scope(owner).requires.iter().map(|clause| clause.condition);
        let run = body
            .into_iter()
            .chain(requires.filter(|_| self.reports_faults))
            .flat_map(|root| program.walk(root));
        let undetermined =
            run.filter(|expr| matches!(program[*expr].kind, ExprKind::Exists { witness: None, .. }));
        sites.map(|(_, expr)| expr).chain(undetermined).collect()
    }
}

fn measure(program: &Program, owner: Owner) -> Option<ExprId> {
    owner.as_function().and_then(|function| program[function].measure)
}

fn body(program: &Program, owner: Owner) -> Option<ExprId> {
    owner.as_function().map(|function| program[function].body)
}
