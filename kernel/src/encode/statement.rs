//! Universally quantified formulas: what an induction proves, and what a lemma says.

use flang_lang::callgraph;
use flang_lang::ir::{ClaimId, DeclarationId, ExprId, NumberKind, ProofHint, Type};

use super::translate::Translation;
use super::{Encoded, Encoder, Goal, Property, ensure_inhabited};
use crate::axioms::lists;
use crate::logic::{Callee, Def, Head, Logic, Op, Outcome, Sort, Term};

/// For all values of the parameters, the premises imply the conclusion.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Statement {
    pub params: Vec<Sort>,
    pub premises: Vec<Term>,
    pub conclusion: Term,
}

impl Statement {
    pub fn new(logic: &Logic, params: Vec<Sort>, premises: &[Term], conclusion: Term) -> Self {
        let mut premises = logic.conjuncts(logic.and(premises.iter().copied()));
        premises.retain(|premise| logic.as_bool(*premise) != Some(true));
        Self { params, premises, conclusion }
    }

    /// The goal for all values of its variables.
    pub fn of_goal(logic: &Logic, goal: &Goal) -> Self {
        let mut formulas = [&[logic.holds(goal.conclusion)], goal.assumptions.as_slice()].concat();
        let mut variables = Vec::new();
        for term in logic.subterms(&formulas) {
            if let Head::Variable { kind, .. } = logic.node(term).head {
                let param = logic.param(variables.len(), logic.sort(term));
                formulas.extend((kind != NumberKind::Any).then(|| logic.test(Op::FitsKind(kind), &[param])));
                variables.push((term, param));
            }
        }
        let mut to_param = |term| variables.iter().find(|(it, _)| *it == term).map(|(_, param)| *param);
        let closed: Vec<_> = formulas.iter().map(|formula| logic.rewrite(*formula, &mut to_param)).collect();
        let params = variables.iter().map(|(variable, _)| logic.sort(*variable)).collect();
        Self::new(logic, params, &closed[1..], closed[0])
    }

    /// Anything is true of a type with no values, yet terms of that type can be written down.
    pub fn ensure_applicable(&self, logic: &Logic) -> Encoded<()> {
        self.params.iter().try_for_each(|sort| ensure_inhabited(logic.program, sort))
    }

    /// The premises, and then the conclusion.
    pub fn formulas(&self) -> Vec<Term> {
        [self.premises.as_slice(), &[self.conclusion]].concat()
    }

    pub fn formula(&self, logic: &Logic) -> Term {
        logic.implies(logic.and(self.premises.iter().copied()), self.conclusion)
    }

    pub fn map(&self, logic: &Logic, mut change: impl FnMut(Term) -> Term) -> Self {
        let premises: Vec<_> = self.premises.iter().map(|premise| change(*premise)).collect();
        Self::new(logic, self.params.clone(), &premises, change(self.conclusion))
    }
}

impl Encoder<'_> {
    /// `property` over the parameters of its declaration.
    pub fn statement(&self, property: Property, type_args: &[Type]) -> Encoded<Statement> {
        let logic = &self.logic;
        let declaration = property.declaration();
        let params = self.params(declaration, type_args);
        let mut translation = Translation::new(self, declaration, type_args, &params);
        let admissible = self.admit(&mut translation, property, type_args, &params)?;
        let call = declaration.as_function().map(|it| logic.call(logic.function(it, type_args), &params));
        let (premise, conclusion) = self.conclude(&mut translation, property, type_args, call)?;
        let sorts = params.iter().map(|param| logic.sort(*param)).collect();
        let statement = Statement::new(logic, sorts, &[admissible, premise], logic.holds(conclusion));
        type_args.iter().try_for_each(|ty| ensure_inhabited(logic.program, &Sort::of(ty)))?;
        statement.ensure_applicable(logic).map(|()| statement)
    }

    /// The premises of a statement about `declaration` that its types give, with and without the bound on lengths.
    pub fn typings(&self, declaration: DeclarationId, type_args: &[Type]) -> [Vec<Term>; 2] {
        let params = self.params(declaration, type_args);
        [true, false]
            .map(|bounded| self.logic.conjuncts(self.typed(declaration, type_args, &params, bounded)))
    }

    /// Whether the equation of `def` is known only of calls that return. Any other recursion ends on
    /// all values, so its equation defines it everywhere.
    ///
    /// Through a negative occurrence, a function that applies a value may reach itself, whatever the call
    /// graph says: a proof can hand it values that the program never builds.
    pub fn is_guarded(&self, def: Def) -> bool {
        let Callee::Function(function, _) = self.logic.callee(def) else { return false };
        let find = || callgraph::has_negative_occurrences(self.logic.program);
        (self.termination.is_recursive(function) || *self.has_negative_occurrences.get_or_init(find))
            && !self.is_infallible(def)
    }

    /// What one call of a built-in form says of `item`, or with none, of its items as a whole.
    pub fn membership(&self, def: Def, args: &[Term], item: Option<Term>) -> Term {
        self.logic.and(match item {
            Some(item) => lists::of_item(&self.logic, def, args, item),
            None => lists::of_call(&self.logic, def, args),
        })
    }

    /// The steps and the measures that a proof hint offers for `claim`, over the parameters of its declaration.
    pub fn hints(&self, claim: ClaimId, type_args: &[Type]) -> (Vec<Term>, Vec<Term>) {
        let logic = &self.logic;
        let Some(hint) = logic.program.hints.iter().find(|hint| hint.goal == claim) else {
            return Default::default();
        };
        let outcome = |expr: &ExprId| self.in_hint(hint, *expr, type_args).ok();
        let steps = hint.facts.iter().filter_map(outcome).map(|fact| logic.holds(fact));
        (steps.collect(), hint.measures.iter().filter_map(outcome).map(|measure| measure.value).collect())
    }

    /// An expression of `hint`, over the parameters of its goal.
    pub fn in_hint(&self, hint: &ProofHint, expr: ExprId, type_args: &[Type]) -> Encoded<Outcome> {
        let declaration = hint.goal.declaration();
        let mut locals = self.params(declaration, type_args);
        if let DeclarationId::Function(function) = declaration {
            locals.push(self.logic.call(self.logic.function(function, type_args), &locals).value);
        }
        Translation::in_scope(self, declaration, &hint.scope, type_args, &locals).outcome(expr)
    }

    /// What the definition of `def` says of one call.
    pub fn equation(&self, def: Def, args: &[Term]) -> Encoded<Term> {
        let logic = &self.logic;
        if self.is_hidden(def) {
            return Ok(logic.bool(true));
        }
        let call = logic.call(def, args);
        let body = self.definition(def)?.map(|it| logic.instantiate(it, args));
        let guard = if self.is_guarded(def) { call.returns } else { logic.bool(true) };
        Ok(logic.and([
            logic.equal(call.returns, body.returns),
            logic.implies(guard, logic.equal(call.value, body.value)),
        ]))
    }
}
