//! What must be shown for a property to hold, and what may be assumed once it does.

use rustc_hash::FxHashSet;

use super::translate::Translation;
use super::{Demand, Encoded, Encoder, Site, fits};
use crate::core::{ClaimId, ExprKind, FunctionId, Owner, Prim, Type};
use crate::prove::logic::{Logic, Outcome, Term};

/// Something that can be true of every admissible input of its owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Property {
    Claim(ClaimId),
    /// What the function returns meets the refinements of its declared type.
    ResultFits(FunctionId),
    /// The function ends, and without an error.
    Returns(FunctionId),
    /// No input is admissible, or on none does the body return.
    Vacuous(Owner),
}

impl Property {
    pub fn owner(self) -> Owner {
        match self {
            Property::Claim(claim) => claim.owner(),
            Property::ResultFits(function) | Property::Returns(function) => Owner::Function(function),
            Property::Vacuous(owner) => owner,
        }
    }

    /// The same of another declaration, if that is of the same kind.
    pub fn of(self, owner: Owner) -> Option<Property> {
        Some(match self {
            Property::Claim(claim) => Property::Claim(owner.claim(claim.position())),
            Property::ResultFits(_) => Property::ResultFits(owner.as_function()?),
            Property::Returns(_) => Property::Returns(owner.as_function()?),
            Property::Vacuous(_) => Property::Vacuous(owner),
        })
    }
}

/// For all values of its variables, the assumptions imply the conclusion.
#[derive(Clone, Debug)]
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
        Goal {
            inputs: inputs.to_vec(),
            assumptions,
            conclusion: Outcome { value: conclusion, returns: logic.bool(true) },
        }
    }
}

/// An owner evaluated on arbitrary inputs.
pub struct Survey {
    pub inputs: Vec<Term>,
    /// The inputs fit their types.
    pub typed: Term,
    pub preconditions: Vec<Term>,
    pub sites: Vec<Site>,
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
        let (logic, owner) = (&self.logic, property.owner());
        let (type_args, inputs) = self.arbitrary_inputs(owner);
        let mut translation = Translation::new(self, owner, &type_args, &inputs);
        let mut assumptions = vec![self.admit(&mut translation, property, &type_args, &inputs)?];

        let mut body = None;
        if let Owner::Function(function) = owner {
            translation.sites = Some(Vec::new());
            body = Some(translation.outcome(logic.program[function].body)?);
            for site in translation.sites.take().into_iter().flatten().filter(|site| !site.in_loop) {
                let Demand::Call { function, type_args, args, direct: true } = &site.demand else { continue };
                for hypothesis in hypotheses.iter().filter(|it| self.is_hypothesis(**it, property, *function))
                {
                    assumptions.push(logic.implies(site.reached, self.lemma(*hypothesis, type_args, args)?));
                }
            }
        }
        let (premise, conclusion) = self.conclude(&mut translation, property, &type_args, body)?;
        let is_inductive = assumptions.len() > 1;
        assumptions.push(premise);
        Ok((Goal { inputs, assumptions, conclusion }, is_inductive))
    }

    fn is_hypothesis(&self, hypothesis: Property, goal: Property, callee: FunctionId) -> bool {
        hypothesis.owner() == Owner::Function(callee)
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
        let body = body.unwrap_or(self.total(logic.bool(true)));
        Ok(match property {
            Property::Claim(claim) => {
                if let ClaimId::Postcondition(function, _) = claim {
                    translation.bind(logic.program[function].result, body.value);
                }
                (body.returns, translation.outcome(logic.program.claim(claim).condition)?)
            }
            Property::ResultFits(function) => {
                let ty = logic.program[function].returns.instantiate(type_args);
                (body.returns, self.total(fits::fits(logic, body.value, &ty, false)))
            }
            Property::Returns(_) => (logic.bool(true), self.total(body.returns)),
            Property::Vacuous(_) => (body.returns, self.total(logic.bool(false))),
        })
    }

    fn arbitrary_inputs(&self, owner: Owner) -> (Vec<Type>, Vec<Term>) {
        let scope = self.logic.program.scope(owner);
        let type_args = (0..scope.type_params.len() as u32).map(Type::Param).collect();
        (type_args, scope.params().iter().map(|param| fits::input(&self.logic, &param.ty)).collect())
    }

    pub(super) fn admit(
        &self,
        translation: &mut Translation,
        property: Property,
        type_args: &[Type],
        args: &[Term],
    ) -> Encoded<Term> {
        let owner = property.owner();
        let typed = self.typed(owner, type_args, args, self.takes_lengths(property));
        translation.assume(typed);
        Ok(self.logic.and([typed].into_iter().chain(self.preconditions(translation, owner)?)))
    }

    pub(super) fn typed(&self, owner: Owner, type_args: &[Type], args: &[Term], bounded: bool) -> Term {
        let params = self.logic.program.scope(owner).params().iter().zip(args);
        self.logic.and(
            params
                .map(|(param, arg)| fits::fits(&self.logic, *arg, &param.ty.instantiate(type_args), bounded)),
        )
    }

    /// That each precondition holds. Each is evaluated only if those before it hold.
    pub(super) fn preconditions(&self, translation: &mut Translation, owner: Owner) -> Encoded<Vec<Term>> {
        let clauses = self.logic.program.scope(owner).requires.iter();
        clauses
            .map(|clause| {
                let holds = self.logic.holds(translation.outcome(clause.condition)?);
                translation.assume(holds);
                Ok(holds)
            })
            .collect()
    }

    /// That a call meets each precondition of its callee.
    pub fn preconditions_of_call(
        &self,
        callee: FunctionId,
        type_args: &[Type],
        args: &[Term],
    ) -> Encoded<Vec<Term>> {
        let owner = Owner::Function(callee);
        self.preconditions(&mut Translation::new(self, owner, type_args, args), owner)
    }

    /// Whether `длина` is involved. Only then is a property proved for inputs of bounded length, as
    /// the bound is one more thing to show wherever the property is used.
    fn takes_lengths(&self, property: Property) -> bool {
        let (program, owner) = (self.logic.program, property.owner());
        let mut pending: Vec<_> =
            program.scope(owner).requires.iter().map(|clause| clause.condition).collect();
        if let Property::Claim(claim) = property {
            pending.push(program.claim(claim).condition);
        }
        if let Owner::Function(function) = owner {
            pending.extend([program[function].body].into_iter().chain(program[function].measure));
        }
        let mut seen = FxHashSet::default();
        while let Some(root) = pending.pop() {
            for expr in program.walk(root) {
                match program[expr].kind {
                    ExprKind::Prim { op: Prim::Length, .. } => return true,
                    ExprKind::Call { function, .. } | ExprKind::FunctionValue { function, .. }
                        if seen.insert(function) =>
                    {
                        pending.push(program[function].body);
                    }
                    _ => {}
                }
            }
        }
        false
    }

    pub fn survey(&self, owner: Owner) -> Encoded<Survey> {
        let program = self.logic.program;
        let (type_args, inputs) = self.arbitrary_inputs(owner);
        let mut translation = Translation::new(self, owner, &type_args, &inputs);
        let typed = self.typed(owner, &type_args, &inputs, true);
        translation.assume(typed);
        translation.sites = Some(Vec::new());
        let preconditions = self.preconditions(&mut translation, owner)?;

        if let Owner::Function(function) = owner {
            let function = &program[function];
            function.measure.map(|measure| translation.outcome(measure)).transpose()?;
            let body = translation.outcome(function.body)?;
            translation.assume(body.returns);
            translation.bind(function.result, body.value);
        }
        for claim in program.claims_of(owner) {
            let condition = program.claim(claim).condition;
            if program.walk(condition).any(|expr| matches!(program[expr].kind, ExprKind::Refine { .. })) {
                translation.outcome(condition)?;
            }
        }
        Ok(Survey { inputs, typed, preconditions, sites: translation.sites.take().unwrap_or_default() })
    }

    /// The goal that no input is admissible, beside any result of the declared type; and that each
    /// postcondition holds of the two, where that can be encoded.
    pub fn any_result(&self, function: FunctionId) -> Encoded<(Goal, Vec<Option<Term>>)> {
        let (logic, owner) = (&self.logic, Owner::Function(function));
        let (declared, (type_args, inputs)) = (&logic.program[function], self.arbitrary_inputs(owner));
        let mut translation = Translation::new(self, owner, &type_args, &inputs);
        let admissible = self.admit(&mut translation, Property::Vacuous(owner), &type_args, &inputs)?;
        let result = fits::input(logic, &declared.returns);
        translation.bind(declared.result, result);
        let promises = declared.ensures.iter().map(|it| translation.outcome(it.clause.condition).ok());
        let promises = promises.map(|outcome| Some(logic.holds(outcome?))).collect();
        let assumptions = vec![admissible, fits::fits(logic, result, &declared.returns, false)];
        Ok((Goal::that(logic, &inputs, assumptions, logic.bool(false)), promises))
    }

    /// Whether [`Property::ResultFits`] says anything.
    pub fn has_refined_result(&self, function: FunctionId) -> bool {
        fits::is_constrained(self.logic.program, &self.logic.program[function].returns, false)
    }
}
