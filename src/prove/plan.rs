//! Which obligations a run needs.

use rustc_hash::FxHashSet;

use super::Subject;
use super::encode::{Encoder, Property, is_partial};
use crate::core::{ClaimId, ExprId, ExprKind, FunctionId, Owner, Program, Type};
use crate::diagnostic::FileId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Every claim, and the faults of the root module.
    Everything,
    /// Only what decides whether the program is well formed: preconditions at call sites, deferred
    /// numeric types, and the claims that those may need as lemmas.
    CallSites,
    /// These claims, and everything about the functions that they reach.
    Claims(Vec<ClaimId>),
}

pub struct Plan<'a> {
    subject: Subject<'a>,
    extent: &'a Extent,
    /// The functions that some obligation may call.
    reached: FxHashSet<FunctionId>,
}

impl<'a> Plan<'a> {
    pub fn new(subject: Subject<'a>, extent: &'a Extent) -> Self {
        let program = subject.program;
        let mut plan = Self { subject, extent, reached: FxHashSet::default() };
        let mut pending: Vec<_> = program.owners().filter(|owner| plan.needs_trial(*owner)).collect();
        while let Some(owner) = pending.pop() {
            for expr in plan.roots(owner).into_iter().flat_map(|root| program.walk(root)) {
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
        matches!(owner, Owner::Function(function) if self.reached.contains(&function))
    }

    pub fn is_examined(&self, owner: Owner) -> bool {
        match self.extent {
            Extent::Claims(claims) => {
                self.is_reached(owner) || claims.iter().any(|claim| claim.owner() == owner)
            }
            Extent::Everything | Extent::CallSites => true,
        }
    }

    /// The claims of `owner` that are asked about, or that may serve as lemmas.
    pub fn claims(&self, owner: Owner) -> Vec<ClaimId> {
        let mut claims = self.subject.program.claims_of(owner);
        match self.extent {
            _ if self.is_reached(owner) => {}
            Extent::Everything => {}
            Extent::CallSites => claims.clear(),
            Extent::Claims(asked) => claims.retain(|claim| asked.contains(claim)),
        }
        claims
    }

    pub fn needs_trial(&self, owner: Owner) -> bool {
        let may_be_vacuous =
            *self.extent != Extent::CallSites && !self.subject.program.scope(owner).requires.is_empty();
        let has_sites = || !self.contract_sites(owner).is_empty() || !self.fault_sites(owner).is_empty();
        self.is_examined(owner) && (may_be_vacuous || !self.claims(owner).is_empty() || has_sites())
    }

    /// Every expression of `owner` that matters, examples apart.
    fn roots(&self, owner: Owner) -> Vec<ExprId> {
        let program = self.subject.program;
        let requires = program.scope(owner).requires.iter().map(|clause| clause.condition);
        let claims =
            if *self.extent == Extent::CallSites { program.claims_of(owner) } else { self.claims(owner) };
        let measure = if let Owner::Function(function) = owner { program[function].measure } else { None };
        let claims = claims.into_iter().map(|claim| program.claim(claim).condition);
        requires.chain(measure).chain(body(program, owner)).chain(claims).collect()
    }

    /// What is worth proving of the recursive functions of `group`, for the sake of their callers.
    pub fn helpers(&self, encoder: &Encoder, group: &[Owner]) -> Vec<Property> {
        let mut helpers = Vec::new();
        for owner in group {
            let Owner::Function(function) = *owner else { continue };
            if !self.reached.contains(&function) || !self.subject.termination.is_recursive(function) {
                continue;
            }
            let generic = 0..self.subject.program[function].scope.type_params.len() as u32;
            let def = encoder.logic.function(function, &generic.map(Type::Param).collect::<Vec<_>>());
            if self.subject.termination.terminates(function) && !encoder.is_infallible(def) {
                helpers.push(Property::Returns(function));
            }
            if encoder.has_refined_result(function) {
                helpers.push(Property::ResultFits(function));
            }
        }
        helpers
    }

    /// The deferred numeric types of `owner`, and the places where its body must establish a
    /// precondition. A claim may call a function outside its preconditions.
    pub fn contract_sites(&self, owner: Owner) -> Vec<ExprId> {
        let program = self.subject.program;
        let everywhere = self.roots(owner).into_iter().flat_map(|root| program.walk(root));
        let refinements = everywhere.filter(|expr| matches!(program[*expr].kind, ExprKind::Refine { .. }));
        let calls = body(program, owner).into_iter().flat_map(|root| program.walk(root)).filter(|expr| {
            matches!(program[*expr].kind, ExprKind::Call { function, .. } | ExprKind::FunctionValue { function, .. }
                if !program[function].scope.requires.is_empty())
        });
        refinements.chain(calls).collect()
    }

    /// The places where the body of `owner` can stop with an error, if those are to be reported.
    pub fn fault_sites(&self, owner: Owner) -> Vec<ExprId> {
        let program = self.subject.program;
        let can_fail = |expr: &ExprId| match &program[*expr].kind {
            ExprKind::Prim { op, args } => is_partial(*op, &program[args[0]].ty, &program[*expr].ty),
            ExprKind::Field { constructor, position, .. } => program[*constructor].fields[*position].optional,
            _ => self.subject.termination.guard(*expr).is_some(),
        };
        let body = body(program, owner).filter(|_| self.reports_faults(owner));
        body.into_iter().flat_map(|root| program.walk(root)).filter(can_fail).collect()
    }

    pub fn reports_faults(&self, owner: Owner) -> bool {
        let program = self.subject.program;
        self.is_examined(owner)
            && *self.extent != Extent::CallSites
            && body(program, owner).is_some_and(|body| program[body].span.file == FileId::ROOT)
    }
}

fn body(program: &Program, owner: Owner) -> Option<ExprId> {
    if let Owner::Function(function) = owner { Some(program[function].body) } else { None }
}
