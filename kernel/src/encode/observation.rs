//! What the evaluator did on one input, as a formula over the encoding. No proof uses this.

use flang_lang::ir::{DeclarationId, ExprId, NumberKind, Type, Value};

use super::translate::Translation;
use super::{Encoder, Goal};
use crate::logic::{Constant, Ctor, Head, Outcome, Sort, Term};

/// Larger values make slow queries and test nothing more.
const MAX_PARTS: usize = 120;

/// One run. `None` stands for an error; what ran into a limit is left out.
pub struct Observation {
    pub input: Vec<Value>,
    pub body: Option<Option<Value>>,
    /// The preconditions that were evaluated, in order, and then the claims.
    pub conditions: Vec<(ExprId, Option<bool>)>,
}

/// How an input is written, which decides the part of the encoding that has to deal with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// Constructors around variables that are equal to constants: inlining, and the number layers.
    Leaves,
    /// One variable equal to the whole value: unfolding, datatypes, and the facts about lists.
    Whole,
    /// Constants: simplification.
    Constants,
}

struct Speller<'e, 'p> {
    encoder: &'e Encoder<'p>,
    /// What ties the variables to their values.
    pins: Vec<Term>,
    parts_left: usize,
}

impl Encoder<'_> {
    /// A goal whose assumptions fix the input, and whose conclusion is what was observed. `None` if
    /// some part has no encoding. Type parameters are taken to be numbers.
    pub fn observed(
        &self,
        declaration: DeclarationId,
        observation: &Observation,
        spelling: Spelling,
    ) -> Option<Goal> {
        let (logic, scope) = (&self.logic, self.logic.program.scope(declaration));
        let type_args = vec![Type::NUMBER; scope.type_params.len()];
        let mut speller = Speller { encoder: self, pins: Vec::new(), parts_left: MAX_PARTS };
        let types = scope.params().iter().map(|param| param.ty.instantiate(&type_args));
        let inputs: Vec<_> = types
            .zip(&observation.input)
            .map(|(ty, value)| speller.input(value, &ty, spelling))
            .collect::<Option<_>>()?;

        let mut seen = vec![self.typed(declaration, &type_args, &inputs, spelling == Spelling::Whole)];
        let mut agree = |outcome: Outcome, value: Option<&Value>| {
            seen.push(match value {
                Some(value) => logic.and([
                    outcome.returns,
                    logic.equal(outcome.value, speller.term(value, &logic.sort(outcome.value), None)?),
                ]),
                None => logic.not(outcome.returns),
            });
            Some(())
        };
        let mut translation = Translation::new(self, declaration, &type_args, &inputs);
        if let (DeclarationId::Function(function), Some(result)) = (declaration, &observation.body) {
            let call = logic.call(logic.function(function, &type_args), &inputs);
            translation.bind(logic.program[function].result, call.value);
            // Function values have no equality, so a result that holds one cannot be stated.
            super::primitive::ensure_comparable(logic, &logic.sort(call.value)).ok()?;
            agree(call, result.as_ref())?;
        }
        for (condition, truth) in &observation.conditions {
            let Ok(outcome) = translation.outcome(*condition) else { break };
            agree(outcome, truth.map(Value::Bool).as_ref())?;
            if *truth == Some(true) && scope.requires.iter().any(|clause| clause.condition == *condition) {
                translation.assume(logic.holds(outcome));
            }
        }
        Some(Goal::that(logic, &inputs, speller.pins, logic.and(seen)))
    }

    /// That `inputs` are not these values.
    pub fn differs(&self, inputs: &[Term], values: &[Value]) -> Option<Term> {
        let (logic, mut speller) =
            (&self.logic, Speller { encoder: self, pins: Vec::new(), parts_left: MAX_PARTS });
        let same = inputs
            .iter()
            .zip(values)
            .map(|(input, value)| Some(logic.equal(*input, speller.term(value, &logic.sort(*input), None)?)));
        Some(logic.not(logic.and(same.collect::<Option<Vec<_>>>()?)))
    }
}

impl Speller<'_, '_> {
    fn input(&mut self, value: &Value, ty: &Type, spelling: Spelling) -> Option<Term> {
        let kind = if let Type::Number(kind) = ty { *kind } else { NumberKind::Any };
        match spelling {
            Spelling::Constants => self.term(value, &Sort::of(ty), None),
            Spelling::Leaves => self.term(value, &Sort::of(ty), Some(kind)),
            Spelling::Whole => {
                self.term(value, &Sort::of(ty), None).map(|constant| self.pinned(constant, NumberKind::Any))
            }
        }
    }

    fn pinned(&mut self, constant: Term, kind: NumberKind) -> Term {
        let logic = &self.encoder.logic;
        let variable = match logic.sort(constant) {
            Sort::Number => logic.number_variable(kind),
            sort => logic.variable(sort),
        };
        self.pins.push(logic.equal(variable, constant));
        variable
    }

    /// With `leaves`, each scalar is a variable, and a number at the top is one of that kind.
    fn term(&mut self, value: &Value, sort: &Sort, leaves: Option<NumberKind>) -> Option<Term> {
        let (logic, inner) = (&self.encoder.logic, leaves.map(|_| NumberKind::Any));
        self.parts_left = self.parts_left.checked_sub(1)?;
        let constant = match (value, sort) {
            (Value::Nothing | Value::Absent, Sort::Optional(_)) => {
                return Some(logic.construct(Ctor::Null, Vec::new(), sort.clone()));
            }
            (_, Sort::Optional(held)) => {
                return Some(logic.construct(
                    Ctor::Present,
                    vec![self.term(value, held, inner)?],
                    sort.clone(),
                ));
            }
            (Value::List(list), Sort::List(item)) => {
                let items =
                    list.iter().map(|value| self.term(value, item, inner)).collect::<Option<Vec<_>>>()?;
                return Some(
                    items.into_iter().rfold(logic.nil(sort.clone()), |tail, head| logic.cons(head, tail)),
                );
            }
            (Value::Data(_), _) if sort.is_oversized() => return None,
            (Value::Data(data), Sort::Data(..)) => {
                let ctor = Ctor::Declared(data.constructor);
                let fields = data.fields().iter().zip(sort.fields(logic.program, ctor));
                let fields =
                    fields.map(|(value, sort)| self.term(value, &sort, inner)).collect::<Option<_>>()?;
                return sort
                    .constructors(logic.program)
                    .contains(&ctor)
                    .then(|| logic.construct(ctor, fields, sort.clone()));
            }
            (Value::Closure(closure), Sort::Function(..)) => return self.closure(closure, sort, inner),
            (Value::Number(number), _) => Constant::number(*number),
            (Value::Integer(integer), _) => Constant::Integer(integer.clone()),
            (Value::Fraction(fraction), _) => Constant::Rational((**fraction).clone()),
            (Value::Decimal(decimal), _) => Constant::Integer(decimal.count.into()),
            (Value::Word(word), _) => Constant::Word(word.ty(), word.value()),
            (Value::Text(text), _) if text.len() <= MAX_PARTS => Constant::Text(text.to_string().into()),
            (Value::Bool(flag), _) => Constant::Bool(*flag),
            (Value::Nothing, _) => Constant::Nothing,
            _ => return None,
        };
        let constant = Some(logic.constant(constant)).filter(|constant| logic.sort(*constant) == *sort)?;
        Some(leaves.map_or(constant, |kind| self.pinned(constant, kind)))
    }

    /// A value does not record its type arguments, so only a function without any can be spelled.
    fn closure(
        &mut self,
        closure: &flang_lang::ir::Closure,
        sort: &Sort,
        leaves: Option<NumberKind>,
    ) -> Option<Term> {
        let logic = &self.encoder.logic;
        let function = Some(&logic.program[closure.function])
            .filter(|function| function.scope.type_params.is_empty())?;
        let sorts: Vec<_> = function.scope.params().iter().map(|param| Sort::of(&param.ty)).collect();
        let positions: Vec<_> = closure.captures().iter().map(|(position, _)| *position).collect();
        let open = (0..sorts.len())
            .filter(|position| !positions.contains(position))
            .map(|position| sorts[position].clone());
        if *sort != Sort::Function(open.collect(), Sort::of(&function.returns).into()) {
            return None;
        }
        let captures = closure
            .captures()
            .iter()
            .map(|(position, value)| self.term(value, &sorts[*position], leaves))
            .collect::<Option<_>>()?;
        Some(logic.make(
            Head::Closure(logic.function(closure.function, &[]), positions.into()),
            captures,
            sort.clone(),
        ))
    }
}
