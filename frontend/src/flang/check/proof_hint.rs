//! Theorems. A theorem must name its goal correctly and be well typed; its steps become hints.

use std::rc::Rc;

use flang_lang::diagnostic::FileId;
use flang_lang::diagnostic::problem::{Kind, TypeProblem};
use flang_lang::ir::{Citation, ClaimId, DeclarationId, ExprId, ExprKind, ProofHint, with_stack};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Checker;
use super::body::{Body, Cause, Expected, Mode};
use super::data::TypeScope;
use super::ty::Ty;
use crate::flang::link::Modules;
use crate::flang::syntax::tree::{self, Expr, Name, Param, Reason, Step};

/// What the claims of a function or a proposition may refer to.
pub struct Inputs<'a> {
    pub declaration: &'a Name,
    pub type_params: &'a [Name],
    pub params: &'a [Param],
    pub types: Rc<[Ty]>,
    result: Option<Ty>,
}

type Claims<'a> = FxHashMap<&'a str, Vec<(ClaimId, FileId)>>;

/// The claims with this name: those of the module in which it is written, or else of its imports, of
/// which the library comes last.
fn named(claims: &Claims, name: &Name, modules: &Modules) -> Vec<ClaimId> {
    let all = claims.get(&*name.text).map(Vec::as_slice).unwrap_or_default();
    let from = name.span.file;
    let distance =
        |file: FileId| (file != from, !modules.reaches(from, file), modules.library.contains(&file));
    let least = all.iter().map(|(_, file)| distance(*file)).min();
    all.iter().filter(|(_, file)| Some(distance(*file)) == least).map(|(claim, _)| *claim).collect()
}

impl<'a> Checker<'a> {
    pub(super) fn inputs_of(&self, declaration: DeclarationId) -> Inputs<'a> {
        match declaration {
            DeclarationId::Function(id) => {
                let tree::Function { name, type_params, params, .. } = self.judged.functions[id.index()];
                let signature = &self.signatures[id.index()];
                let types = signature.params.as_slice().into();
                let result = Some(signature.returns.clone());
                Inputs { declaration: name, type_params, params, types, result }
            }
            DeclarationId::Proposition(id) => {
                let tree::Proposition { name, type_params, binders, .. } =
                    self.judged.propositions[id.index()];
                let types = Rc::clone(&self.binder_types[id.index()]);
                Inputs { declaration: name, type_params, params: binders, types, result: None }
            }
        }
    }

    fn written_claim(&self, claim: ClaimId) -> (&'a Name, &'a Expr) {
        match claim {
            ClaimId::Postcondition(function, at) => {
                let clause = &self.judged.functions[function.index()].ensures[at].clause;
                (&clause.name, &clause.condition)
            }
            ClaimId::Proposition(proposition) => {
                let proposition = self.judged.propositions[proposition.index()];
                (&proposition.name, &proposition.claim)
            }
        }
    }

    /// The conditions under which a claim is made, if they may let it read the fields of variants.
    fn variant_guards(&self, claim: ClaimId) -> Vec<&'a Expr> {
        let all: Vec<_> = match claim {
            ClaimId::Postcondition(function, at) => {
                let function = self.judged.functions[function.index()];
                function.requires.iter().map(|it| &it.condition).chain(&function.ensures[at].guard).collect()
            }
            ClaimId::Proposition(id) => {
                self.judged.propositions[id.index()].guards.iter().map(|it| &it.condition).collect()
            }
        };
        let names_variant = |part: &Expr| match &part.kind {
            tree::ExprKind::Name(name) => self.namespace.variants.get(name).is_some(),
            kind => matches!(kind, tree::ExprKind::Is { .. } | tree::ExprKind::Build { .. }),
        };
        all.into_iter().filter(|condition| condition.walk().any(names_variant)).collect()
    }

    pub(super) fn check_theorems(&mut self) {
        let mut claims = Claims::default();
        for claim in self.program.declarations().flat_map(|declaration| self.program.claims_of(declaration)) {
            let (name, _) = self.written_claim(claim);
            for name in self.modules.spellings(name) {
                claims.entry(&name.text).or_default().push((claim, name.span.file));
            }
        }
        let mut proved = FxHashSet::default();
        for theorem in self.judged.theorems.clone() {
            let name = || theorem.name.text.to_string();
            self.mention_claims(theorem, &claims);
            match named(&claims, &theorem.name, self.modules)[..] {
                [] => self.report_no_goal(theorem, &claims),
                [goal] if proved.insert(goal) => self.check_theorem(theorem, goal, &claims),
                [_] => self.report(TypeProblem::SecondTheorem { name: name() }, theorem.span),
                _ => self.report(TypeProblem::AmbiguousGoal { name: name() }, theorem.span),
            }
        }
    }

    fn mention_claims(&mut self, theorem: &tree::Theorem, claims: &Claims) {
        let cited = theorem.steps().filter_map(|step| match step {
            Step::Inference { reason: Some(Reason::Property(name, _)), .. } => Some(name),
            _ => None,
        });
        for name in cited.chain([&theorem.name]) {
            if let Some(claim) = named(claims, name, self.modules).first() {
                self.mention(Kind::Claim, name, self.program.claim(*claim).name);
            }
        }
    }

    fn report_no_goal(&mut self, theorem: &tree::Theorem, claims: &Claims) {
        let mut broken = self.modules.trees.iter().flat_map(|module| &module.broken.claims);
        if !self.modules.incomplete && !broken.any(|claim| *claim == theorem.name.text) {
            let problem = TypeProblem::NoGoal { name: theorem.name.text.to_string() };
            self.diagnostics.push(self.unknown(problem, &theorem.name, claims.keys().copied()));
        }
    }

    fn check_theorem(&mut self, theorem: &'a tree::Theorem, goal: ClaimId, claims: &Claims) {
        let name = || theorem.name.text.to_string();
        let inputs = self.inputs_of(goal.declaration());
        if !theorem.concluded {
            self.report(TypeProblem::Unfinished { name: name() }, theorem.span);
        }
        let reported = self.diagnostics.len();
        theorem.variables.iter().for_each(|variable| self.check_variable(variable, &inputs));
        if self.diagnostics.len() > reported {
            return;
        }

        // The same formula in the same scope gives the same nodes, however it is spelt or inflected.
        let (_, written) = self.written_claim(goal);
        let guards = self.variant_guards(goal);
        let stated = self.in_proof(&inputs, &guards, |body| _ = body.claim(written, None)).shape();
        let goal_is_well_typed = self.diagnostics.drain(reported..).next().is_none();
        let repeated = self.in_proof(&inputs, &guards, |body| _ = body.claim(&theorem.claim, None)).shape();
        if goal_is_well_typed && self.diagnostics.len() == reported && stated != repeated {
            let words: Vec<_> = self.linked.sources.snippet(written.span).split_whitespace().collect();
            let promised = words.join(" ");
            self.report(TypeProblem::ClaimMismatch { name: name(), promised }, theorem.claim.span);
        }
        let (mut facts, mut measures, mut citations) = (Vec::new(), Vec::new(), Vec::new());
        let body = self.in_proof(&inputs, &guards, |body| {
            facts.extend(theorem.hypotheses.iter().map(|hypothesis| body.assumption(hypothesis)));
            facts.extend(body.steps(&theorem.proof, &inputs, Some(&mut measures)));
            citations.extend(theorem.steps().filter_map(|step| body.citation(step, claims)));
        });
        let scope = body.commit();
        let steps = theorem.steps().filter(|step| matches!(step, Step::Inference { .. })).count();
        self.program.hints.push(ProofHint { goal, steps, scope, facts, measures, citations });
    }

    fn check_variable(&mut self, variable: &Param, inputs: &Inputs) {
        let Some(position) = self.position_of(inputs.params, &variable.name) else {
            return self.report_unknown_variable(&variable.name, inputs);
        };
        let written = self.resolve_type(&variable.ty, TypeScope::new(inputs.type_params));
        let declared = &inputs.types[position];
        if written != *declared && written != Ty::Error && *declared != Ty::Error {
            let problem = TypeProblem::VariableType {
                name: variable.name.text.to_string(),
                declared: self.print(declared, inputs.type_params),
                written: self.print(&written, inputs.type_params),
            };
            self.report(problem, variable.ty.span);
        }
    }

    fn report_unknown_variable(&mut self, name: &Name, inputs: &Inputs) {
        let problem = TypeProblem::UnknownProofVariable {
            declaration: inputs.declaration.text.to_string(),
            name: name.text.to_string(),
        };
        let known = inputs.params.iter().map(|param| &*param.name.text);
        self.diagnostics.push(self.unknown(problem, name, known));
    }

    /// Checks part of a proof in the scope of its goal.
    fn in_proof(
        &mut self,
        inputs: &Inputs<'a>,
        guards: &[&'a Expr],
        check: impl FnOnce(&mut Body<'_, 'a>),
    ) -> Body<'_, 'a> {
        let mut body = Body::new(self, inputs.type_params, inputs.params, &inputs.types);
        body.mode = Mode::BaseTypes;
        let check = |body: &mut Body<'_, 'a>| {
            guards.iter().for_each(|guard| _ = body.assumption(guard));
            check(body)
        };
        match &inputs.result {
            Some(returns) => {
                let result = body.declare("результат", returns.clone());
                body.with_result(result, check);
            }
            None => check(&mut body),
        }
        body
    }
}

impl<'a> Body<'_, 'a> {
    /// The nodes, which do not enter the program.
    fn shape(mut self) -> Vec<ExprKind> {
        self.finish().0.into_iter().map(|expr| expr.kind).collect()
    }

    /// A claim that `step` cites with arguments. Those may name the goal's parameters and its result.
    fn citation(&mut self, step: &'a Step, claims: &Claims) -> Option<Citation> {
        let Step::Inference { reason: Some(Reason::Property(name, args)), .. } = step else { return None };
        let span = name.span.to(args.last()?.span);
        let Some(claim) = named(claims, name, self.checker.modules).first().copied() else {
            let problem = TypeProblem::UnknownName { name: name.text.to_string() };
            let error = self.checker.unknown(problem, name, claims.keys().copied());
            self.checker.diagnostics.push(error);
            return None;
        };
        let inputs = self.checker.inputs_of(claim.declaration());
        if inputs.params.len() != args.len() {
            let (expected, found) = (inputs.params.len(), args.len());
            self.checker.report(TypeProblem::Arity { name: name.text.to_string(), expected, found }, span);
            return None;
        }
        let type_args = self.fresh_types(inputs.type_params.len());
        let check = |(at, arg): (usize, &'a Expr)| {
            let cause = Cause::Argument { function: &name.text, param: &inputs.params[at].name.text };
            self.check(arg, &Expected::new(inputs.types[at].instantiate(&type_args), cause))
        };
        let args = args.iter().enumerate().map(check).collect();
        Some(Citation { claim: self.checker.program.claim(claim).name, args })
    }

    /// What the steps say. Only the `measures` of outermost inductions are kept, since others may name
    /// what a case binds.
    fn steps(
        &mut self,
        steps: &'a [Step],
        inputs: &Inputs,
        mut measures: Option<&mut Vec<ExprId>>,
    ) -> Vec<ExprId> {
        let mut facts = Vec::new();
        for step in steps {
            let (variable, measure, cases) = match step {
                Step::Inference { fact, .. } => {
                    facts.extend(fact.iter().map(|fact| self.claim(fact, None)));
                    continue;
                }
                Step::Induction { variable, measure, cases } => (variable, measure, cases),
            };
            let is_known = self.variable_type(variable).is_some();
            if !is_known {
                self.checker.report_unknown_variable(variable, inputs);
            }
            let scrutinee = is_known.then(|| self.name(variable, None));
            let subject = scrutinee.map_or(Ty::Error, |scrutinee| self.ty(scrutinee));
            let measure = measure.as_ref().map(|measure| self.infer(measure));
            measures.iter_mut().for_each(|measures| measures.extend(measure));
            for (pattern, steps) in cases {
                let (pattern, inner) = self.scoped(|body| {
                    let pattern = body.pattern(pattern, &subject);
                    scrutinee.iter().for_each(|it| body.assume_case(*it, pattern.as_ref(), &[]));
                    (pattern, with_stack(|| body.steps(steps, inputs, None)))
                });
                if let Some((scrutinee, pattern)) = scrutinee.zip(pattern) {
                    facts.extend(inner.into_iter().map(|it| self.in_case(scrutinee, pattern.clone(), it)));
                }
            }
        }
        facts
    }
}
