//! What must be shown for a property to hold, and what may be assumed once it does.

use flang_lang::callgraph;
use flang_lang::ir::{ClaimId, DeclarationId, Expr, ExprKind, FunctionId, Imperative, Prim, Type};

use super::translate::Translation;
use super::{Encoded, Encoder, MAX_INPUT_LENGTH, ObligationKind, fits};
use crate::logic::{Logic, Outcome, Sort, Term};

/// Something that can be true of every admissible input of its declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Property {
    Claim(ClaimId),
    /// What the function returns meets the refinements of its declared type.
    ResultFits(FunctionId),
    /// The function ends, and without an error.
    Returns(FunctionId),
    /// No input is admissible, or on none does the body return.
    Vacuous(DeclarationId),
    /// The claim, of inputs that fit in memory. That is all that "proved" says, but it is the weaker lemma.
    Bounded(ClaimId),
}

impl Property {
    /// The claim that it settles.
    pub fn claim(self) -> Option<ClaimId> {
        if let Property::Claim(claim) | Property::Bounded(claim) = self { Some(claim) } else { None }
    }

    pub fn declaration(self) -> DeclarationId {
        match self {
            Property::Claim(claim) | Property::Bounded(claim) => claim.declaration(),
            Property::ResultFits(function) | Property::Returns(function) => DeclarationId::Function(function),
            Property::Vacuous(declaration) => declaration,
        }
    }

    /// The same of another declaration, if that is of the same kind.
    pub fn of(self, declaration: DeclarationId) -> Option<Property> {
        Some(match self {
            Property::Claim(claim) => Property::Claim(declaration.claim(claim.position())),
            Property::Bounded(claim) => Property::Bounded(declaration.claim(claim.position())),
            Property::ResultFits(_) => Property::ResultFits(declaration.as_function()?),
            Property::Returns(_) => Property::Returns(declaration.as_function()?),
            Property::Vacuous(_) => Property::Vacuous(declaration),
        })
    }
}

/// For all values of its variables, the assumptions imply the conclusion.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    /// A term for each parameter, from which a model gives an input to replay.
    pub inputs: Vec<Term>,
    pub assumptions: Vec<Term>,
    /// The conclusion is that this returns `да`.
    pub conclusion: Outcome,
}

impl Goal {
    /// The goal that `conclusion` is true.
    pub fn that(logic: &Logic, inputs: &[Term], assumptions: Vec<Term>, conclusion: Term) -> Goal {
        Goal { inputs: inputs.to_vec(), assumptions, conclusion: logic.total(conclusion) }
    }
}

impl Encoder<'_> {
    /// The goal of `property`, with `hypotheses` assumed of the calls that the body itself makes.
    ///
    /// This is the induction rule. If each of a set of properties is proved with that set as
    /// hypotheses, all hold. For [`Property::Returns`] that is induction along the recursion, which
    /// must be known to terminate; for the others, on the depth of an evaluation that has returned.
    /// A call that the body does not reach, or that the claim makes, is no smaller and gets nothing.
    ///
    /// Also says whether any hypothesis applied.
    pub fn goal(&self, property: Property, hypotheses: &[Property]) -> Encoded<(Goal, bool)> {
        let logic = &self.logic;
        let declaration = property.declaration();
        let type_args = self.generic_types(declaration);
        let inputs = self.arbitrary_inputs(declaration);
        let mut translation = Translation::new(self, declaration, &type_args, &inputs);
        let mut assumptions = vec![self.admit(&mut translation, property, &type_args, &inputs)?];

        let mut body = None;
        if let DeclarationId::Function(function) = declaration {
            translation.obligations = Some(Vec::new());
            body = Some(translation.outcome(logic.program[function].body)?);
            for site in translation.obligations.take().into_iter().flatten().filter(|site| !site.in_loop) {
                if let ObligationKind::Call { function, type_args, args, direct: true } = &site.kind {
                    for known in hypotheses.iter().filter(|it| self.is_hypothesis(**it, property, *function))
                    {
                        assumptions.push(logic.implies(site.reached, self.lemma(*known, type_args, args)?));
                    }
                }
            }
        }
        let (premise, conclusion) = self.conclude(&mut translation, property, &type_args, body)?;
        let is_inductive = assumptions.len() > 1;
        assumptions.push(premise);
        Ok((Goal { inputs, assumptions, conclusion }, is_inductive))
    }

    fn is_hypothesis(&self, hypothesis: Property, goal: Property, callee: FunctionId) -> bool {
        hypothesis.declaration() == DeclarationId::Function(callee)
            && match (hypothesis, goal) {
                (Property::Returns(_), Property::Returns(caller)) => {
                    self.termination.terminates(caller) && self.termination.terminates(callee)
                }
                (Property::Returns(_), _) | (_, Property::Returns(_)) => false,
                _ => true,
            }
    }

    /// `property` said of one call, under the types and preconditions for which it was proved.
    pub fn lemma(&self, property: Property, type_args: &[Type], args: &[Term]) -> Encoded<Term> {
        let key = (property, type_args.to_vec());
        let known = self.lemmas.borrow().get(&key).cloned();
        let template = known.unwrap_or_else(|| Ok(self.statement(property, type_args)?.formula(&self.logic)));
        self.lemmas.borrow_mut().insert(key, template.clone());
        Ok(self.logic.instantiate(template?, args))
    }

    /// A further premise, and the conclusion, of `property` for a function's `body`.
    pub(super) fn conclude(
        &self,
        translation: &mut Translation,
        property: Property,
        type_args: &[Type],
        body: Option<Outcome>,
    ) -> Encoded<(Term, Outcome)> {
        let logic = &self.logic;
        let body = body.unwrap_or(logic.total(logic.bool(true)));
        Ok(match property {
            Property::Claim(claim) | Property::Bounded(claim) => {
                if let ClaimId::Postcondition(function, _) = claim {
                    translation.bind(logic.program[function].result, body.value);
                }
                (body.returns, translation.outcome(logic.program.claim(claim).condition)?)
            }
            Property::ResultFits(function) => {
                let ty = logic.program[function].returns.instantiate(type_args);
                (body.returns, logic.total(fits::fits(logic, body.value, &ty, false)))
            }
            Property::Returns(_) => (logic.bool(true), logic.total(body.returns)),
            Property::Vacuous(_) => (body.returns, logic.total(logic.bool(false))),
        })
    }

    pub(super) fn arbitrary_inputs(&self, declaration: DeclarationId) -> Vec<Term> {
        let params = self.logic.program.scope(declaration).params();
        params.iter().map(|param| fits::input(&self.logic, &param.ty)).collect()
    }

    pub(super) fn admit(
        &self,
        translation: &mut Translation,
        property: Property,
        type_args: &[Type],
        args: &[Term],
    ) -> Encoded<Term> {
        let declaration = property.declaration();
        let is_bounded = matches!(property, Property::Bounded(_));
        let typed = self.typed(declaration, type_args, args, is_bounded || self.takes_lengths(property));
        translation.assume(typed);
        let bounds_trees = is_bounded && !self.may_see_sharing(property);
        let sizes = args.iter().filter(|_| bounds_trees).filter_map(|arg| fits::size(&self.logic, *arg));
        let are_small = sizes.map(|size| self.logic.at_most(size, self.logic.integer(MAX_INPUT_LENGTH)));
        Ok(self.logic.and([typed].into_iter().chain(are_small).chain(translation.preconditions()?)))
    }

    pub(super) fn typed(&self, of: DeclarationId, type_args: &[Type], args: &[Term], bounded: bool) -> Term {
        let types = self.logic.program.scope(of).params().iter().map(|it| it.ty.instantiate(type_args));
        self.logic.and(types.zip(args).map(|(ty, arg)| fits::fits(&self.logic, *arg, &ty, bounded)))
    }

    /// Whether `длина` is involved. Only then is a property proved for inputs of bounded length, as
    /// the bound is one more thing to show wherever the property is used.
    fn takes_lengths(&self, property: Property) -> bool {
        let is_length = |expr: &Expr| {
            matches!(
                expr.kind,
                ExprKind::Prim { op: Prim::Length | Prim::Imperative(Imperative::Length), .. }
            )
        };
        self.evaluated(property).any(is_length)
    }

    /// Whether trees may be compared. A tree whose branches are shared can have any size in little memory, and only
    /// a comparison gets past a branch without visiting it. With none, a claim that holds of small trees can fail on
    /// a huge one only after about as many steps as that has parts.
    fn may_see_sharing(&self, property: Property) -> bool {
        let program = self.logic.program;
        let has_part = |ty: &Type, is_sought: &dyn Fn(&Sort) -> bool| {
            let sort = Sort::of(ty);
            sort.parts(program).is_none_or(|parts| parts.iter().chain([&sort]).any(is_sought))
        };
        let is_tree =
            |it: &Sort| matches!(it, Sort::Data(..)) && it.parts(program).is_none_or(|all| all.contains(it));
        let (mut compares_any_type, mut passes_trees) = (false, false);
        for expr in self.evaluated(property) {
            match &expr.kind {
                ExprKind::Prim { op: Prim::Equal | Prim::NotEqual | Prim::Contains, args } => {
                    let ty = &program[args[0]].ty;
                    if has_part(ty, &is_tree) {
                        return true;
                    }
                    compares_any_type |= has_part(ty, &|it| matches!(it, Sort::Opaque(_)));
                }
                ExprKind::Call { type_args, .. } | ExprKind::FunctionValue { type_args, .. } => {
                    passes_trees |= type_args.iter().any(|ty| has_part(ty, &is_tree));
                }
                ExprKind::Apply { args, .. }
                    if args.iter().any(|arg| has_part(&program[*arg].ty, &is_tree)) =>
                {
                    return true;
                }
                _ => {}
            }
        }
        compares_any_type && passes_trees
    }

    /// All that may be evaluated to judge `property`.
    fn evaluated(&self, property: Property) -> impl Iterator<Item = &Expr> {
        let program = self.logic.program;
        let declaration = property.declaration();
        let mut roots: Vec<_> = program.scope(declaration).requires.iter().map(|it| it.condition).collect();
        roots.extend(property.claim().map(|claim| program.claim(claim).condition));
        if let DeclarationId::Function(function) = declaration {
            roots.extend([program[function].body].into_iter().chain(program[function].measure));
        }
        callgraph::reachable(program, roots).map(move |expr| &program[expr])
    }

    /// The goal that no input is admissible, beside any result of the declared type; and that each
    /// postcondition holds of the two, where that can be encoded.
    pub fn any_result(&self, function: FunctionId) -> Encoded<(Goal, Vec<Option<Term>>)> {
        let logic = &self.logic;
        let declaration = DeclarationId::Function(function);
        let declared = &logic.program[function];
        let type_args = self.generic_types(declaration);
        let inputs = self.arbitrary_inputs(declaration);
        let mut translation = Translation::new(self, declaration, &type_args, &inputs);
        let admissible = self.admit(&mut translation, Property::Vacuous(declaration), &type_args, &inputs)?;
        let result = fits::input(logic, &declared.returns);
        translation.bind(declared.result, result);
        let claims = declared.ensures.iter().map(|it| translation.outcome(it.clause.condition).ok());
        let claims = claims.map(|outcome| Some(logic.holds(outcome?))).collect();
        let assumptions = vec![admissible, fits::fits(logic, result, &declared.returns, false)];
        Ok((Goal::that(logic, &inputs, assumptions, logic.bool(false)), claims))
    }

    /// Whether [`Property::ResultFits`] says anything.
    pub fn has_refined_result(&self, function: FunctionId) -> bool {
        fits::is_constrained(self.logic.program, &self.logic.program[function].returns, false)
    }
}
