//! What the evaluator did on one input, as a formula over the encoding. No proof uses this.

use flang_kernel::encode::{Encoder, Goal, ensure_comparable, fits};
use flang_kernel::logic::{Constant, Ctor, Head, Logic, Outcome, Sort, Term};
use flang_lang::ir::{Closure, DeclarationId, ExprId, NumberKind, Type, Value};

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
pub enum InputForm {
    /// Constructors around variables that are equal to constants: inlining, and the number encodings.
    Leaves,
    /// One variable equal to the whole value: unfolding, datatypes, and the facts about lists.
    Whole,
    /// Constants: simplification.
    Constants,
}

struct ValueEncoder<'l, 'p> {
    logic: &'l Logic<'p>,
    /// What ties the variables to their values.
    pins: Vec<Term>,
    parts_left: usize,
}

impl Observation {
    /// A goal whose assumptions fix the input, and whose conclusion is what was observed. `None` if
    /// some part has no encoding. Type parameters are taken to be numbers.
    pub fn goal(&self, encoder: &Encoder, declaration: DeclarationId, form: InputForm) -> Option<Goal> {
        let logic = encoder.logic();
        let scope = logic.program.scope(declaration);
        let type_args = vec![Type::NUMBER; scope.type_params.len()];
        let mut values = ValueEncoder::new(logic);
        let mut inputs = Vec::new();
        let mut seen = Vec::new();
        for (param, value) in scope.params().iter().zip(&self.input) {
            let ty = param.ty.instantiate(&type_args);
            let input = values.input(value, &ty, form)?;
            inputs.push(input);
            seen.push(fits(logic, input, &ty, form == InputForm::Whole));
        }

        let mut agrees = |outcome: Outcome, value: Option<&Value>| {
            let Some(value) = value else { return Some(logic.not(outcome.returns)) };
            let value = values.term(value, &logic.sort(outcome.value), None)?;
            Some(logic.and([outcome.returns, logic.equal(outcome.value, value)]))
        };
        let mut result = None;
        if let (DeclarationId::Function(function), Some(body)) = (declaration, &self.body) {
            let call = logic.call(logic.function(function, &type_args), &inputs);
            // Function values have no equality, so a result that holds one cannot be stated.
            ensure_comparable(logic, &logic.sort(call.value)).ok()?;
            seen.push(agrees(call, body.as_ref())?);
            result = Some(call.value);
        }
        for (condition, truth) in &self.conditions {
            let Ok(outcome) = encoder.condition(declaration, *condition, &type_args, &inputs, result) else {
                break;
            };
            seen.push(agrees(outcome, truth.map(Value::Bool).as_ref())?);
        }
        Some(Goal::that(logic, &inputs, values.pins, logic.and(seen)))
    }
}

/// That `inputs` are not these values.
pub fn differs(logic: &Logic, inputs: &[Term], values: &[Value]) -> Option<Term> {
    let mut encoder = ValueEncoder::new(logic);
    let mut same = Vec::new();
    for (input, value) in inputs.iter().zip(values) {
        same.push(logic.equal(*input, encoder.term(value, &logic.sort(*input), None)?));
    }
    Some(logic.not(logic.and(same)))
}

impl<'l, 'p> ValueEncoder<'l, 'p> {
    fn new(logic: &'l Logic<'p>) -> Self {
        Self { logic, pins: Vec::new(), parts_left: MAX_PARTS }
    }

    fn input(&mut self, value: &Value, ty: &Type, form: InputForm) -> Option<Term> {
        let kind = if let Type::Number(kind) = ty { *kind } else { NumberKind::Any };
        let term = self.term(value, &Sort::of(ty), (form == InputForm::Leaves).then_some(kind))?;
        Some(if form == InputForm::Whole { self.pinned(term, NumberKind::Any) } else { term })
    }

    fn pinned(&mut self, constant: Term, kind: NumberKind) -> Term {
        let logic = self.logic;
        let variable = match logic.sort(constant) {
            Sort::Number => logic.number_variable(kind),
            sort => logic.variable(sort),
        };
        self.pins.push(logic.equal(variable, constant));
        variable
    }

    /// With `leaves`, each scalar is a variable, and a number at the top is one of that kind.
    fn term(&mut self, value: &Value, sort: &Sort, leaves: Option<NumberKind>) -> Option<Term> {
        let logic = self.logic;
        let inner = leaves.map(|_| NumberKind::Any);
        self.parts_left = self.parts_left.checked_sub(1)?;
        let constant = match (value, sort) {
            (Value::Nothing | Value::Absent, Sort::Optional(_)) => {
                return Some(logic.construct(Ctor::Null, Vec::new(), sort.clone()));
            }
            (_, Sort::Optional(held)) => {
                let fields = vec![self.term(value, held, inner)?];
                return Some(logic.construct(Ctor::Present, fields, sort.clone()));
            }
            (Value::List(list), Sort::List(item)) => {
                let items = list.iter().map(|it| self.term(it, item, inner)).collect::<Option<Vec<_>>>()?;
                let nil = logic.nil(sort.clone());
                return Some(items.into_iter().rfold(nil, |tail, head| logic.cons(head, tail)));
            }
            (Value::Data(_), _) if sort.is_oversized() => return None,
            (Value::Data(data), Sort::Data(..)) => {
                let ctor = Ctor::Declared(data.constructor);
                let fields = data.fields().iter().zip(sort.fields(logic.program, ctor));
                let fields = fields.map(|(it, sort)| self.term(it, &sort, inner)).collect::<Option<_>>()?;
                return logic.try_make(Head::Construct(ctor), fields, Some(sort));
            }
            (Value::Closure(closure), Sort::Function(..)) => return self.closure(closure, sort, inner),
            (Value::Number(number), _) => Constant::number(*number),
            (Value::Integer(integer), _) => Constant::Integer(integer.clone()),
            (Value::Fraction(fraction), _) => Constant::Rational((**fraction).clone()),
            (Value::Decimal(decimal), _) => Constant::Integer(decimal.count.into()),
            (Value::BigDecimal(decimal), _) => Constant::Integer(decimal.count.clone()),
            (Value::Word(word), _) => Constant::Word(word.ty(), word.value()),
            (Value::Text(text), _)
                if text.len() <= MAX_PARTS && logic.program.dialect.conventions().is_imperative =>
            {
                // Bytes that were no UTF-8 have been lost.
                let text = Some(text.to_string()).filter(|it| !it.contains(char::REPLACEMENT_CHARACTER))?;
                Constant::Text(flang_lang::ir::to_bytes(&text).into())
            }
            (Value::Text(text), _) if text.len() <= MAX_PARTS => Constant::Text(text.to_string().into()),
            (Value::Bool(flag), _) => Constant::Bool(*flag),
            (Value::Nothing, _) => Constant::Nothing,
            _ => return None,
        };
        let constant = Some(logic.constant(constant)).filter(|constant| logic.sort(*constant) == *sort)?;
        Some(leaves.map_or(constant, |kind| self.pinned(constant, kind)))
    }

    /// A value does not record its type arguments, so only a function without any can be written.
    fn closure(&mut self, closure: &Closure, sort: &Sort, leaves: Option<NumberKind>) -> Option<Term> {
        let logic = self.logic;
        let scope = Some(&logic.program[closure.function].scope).filter(|it| it.type_params.is_empty())?;
        let positions = closure.captures().iter().map(|(position, _)| *position).collect();
        let capture =
            |(at, value): &(usize, Value)| self.term(value, &Sort::of(&scope.params()[*at].ty), leaves);
        let captures = closure.captures().iter().map(capture).collect::<Option<_>>()?;
        logic.try_make(Head::Closure(logic.function(closure.function, &[]), positions), captures, Some(sort))
    }
}
