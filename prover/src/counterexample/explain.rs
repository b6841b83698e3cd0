//! From a violating input to a counterexample that an author can read.

use flang_kernel::verdict::{Cause, Counterexample, FaultStatus, Input, Violation};
use flang_lang::diagnostic::Bilingual;
use flang_lang::eval::{self, Judgement, Limits};
use flang_lang::ir::print::value_source;
use flang_lang::ir::{
    ClaimId, DeclarationId, ExprId, ExprKind, Frozen, FunctionId, Local, Name, Prim, Program, Slot, Value,
    with_stack,
};

use super::{Evidence, Refuter, machine, shrink};

/// Values that stand in for NaN, to see whether it was to blame.
const ORDINARY_NUMBERS: [f64; 2] = [0.0, 1.0];
const SHRINKING_STEPS: u64 = 20_000_000;

impl Refuter<'_> {
    /// Whether only inputs that NaN is to blame for are known.
    pub(crate) fn lacks_ordinary_failure(&mut self, evidence: &Evidence) -> bool {
        evidence.failures.iter().all(|input| self.is_due_to_nan(evidence.claim, input))
    }

    /// `None` if no input is known to violate the claim.
    pub(crate) fn violation(&mut self, evidence: &Evidence) -> Option<Violation> {
        let context = self.context;
        let claim = evidence.claim;
        let mut counterexamples = Vec::new();
        for due_to_nan in [true, false] {
            let failures = evidence.failures.iter().filter(|it| self.is_due_to_nan(claim, it) == due_to_nan);
            // Where NaN is to blame, an input that shows it is the clearer one.
            if let Some(input) = failures.min_by_key(|input| has_nan(input) != due_to_nan) {
                let mut spent = 0;
                let small = shrink(context, claim.declaration(), input.clone(), |other| {
                    let violates = spent < SHRINKING_STEPS && self.violates(claim, other);
                    spent += self.machine.steps_used();
                    violates && self.is_due_to_nan(claim, other) == due_to_nan
                });
                counterexamples.extend(self.counterexample(claim, &small));
            }
        }
        let examples = evidence.broken_examples.iter();
        let examples =
            examples.filter_map(|(name, input)| Some((*name, self.counterexample(claim, input)?))).collect();
        self.violation_by(counterexamples, examples)
    }

    pub(super) fn violation_by(
        &self,
        counterexamples: Vec<Counterexample>,
        examples: Vec<(Name, Counterexample)>,
    ) -> Option<Violation> {
        let first = counterexamples.first()?;
        let bound_on_nan =
            first.cause == Some(Cause::Nan) && compares_order(self.context.program, first.failing_part);
        Some(Violation { counterexamples, examples, bound_on_nan, helpers: Vec::new(), repairs: Vec::new() })
    }

    /// Every counterexample that a user sees is made here, by running the evaluator on it.
    pub(super) fn counterexample(&mut self, claim: ClaimId, input: &[Value]) -> Option<Counterexample> {
        let program = self.context.program;
        let mut machine = machine(self.context, Limits::default().steps);
        let Judgement::Violated { result, error } = eval::judge(&mut machine, claim, input) else {
            return None;
        };
        let failing_part = eval::failing_part(&mut machine, claim, input);
        let shown = [input, result.as_slice()].concat();
        let cause = if self.is_due_to_nan(claim, input) {
            Some(Cause::Nan)
        } else if any_number(&shown, |number| number == 0.0 && number.is_sign_negative()) {
            Some(Cause::NegativeZero)
        } else {
            let is_near_the_edge = |number: f64| (2f64.powi(52)..=2f64.powi(64)).contains(&number.abs());
            let is_literal = |side: &ExprId| matches!(program[*side].kind, ExprKind::Literal(_));
            let is_fixed_bound = program[failing_part].kind.children().iter().any(is_literal);
            (any_number(input, is_near_the_edge) && !is_fixed_bound).then_some(Cause::Rounding)
        };
        Some(Counterexample {
            input: describe_input(program, claim.declaration(), input),
            values: Frozen::of(input),
            result: result.map(|result| Bilingual::from_fn(|lang| value_source(program, &result, lang))),
            failing_part,
            error: error.map(|stop| stop.problem.into()),
            cause,
        })
    }

    /// `None` unless the body of `function` stops at `site` on `input`.
    pub fn reachable(&mut self, function: FunctionId, site: ExprId, input: &[Value]) -> Option<FaultStatus> {
        let stop = self.fault_at(function, site, input)?;
        Some(FaultStatus::Reachable {
            input: describe_input(self.context.program, DeclarationId::Function(function), input),
            values: Frozen::of(input),
            error: stop.problem.into(),
        })
    }

    /// NaN is to blame if the failing part reads it, or if an ordinary number in its place mends things.
    fn is_due_to_nan(&mut self, claim: ClaimId, input: &[Value]) -> bool {
        let program = self.context.program;
        let Judgement::Violated { result, .. } = eval::judge(&mut self.machine, claim, input) else {
            return false;
        };
        if !has_nan(input) && !has_nan(result.as_slice()) {
            return false;
        }
        let value_of = |slot: Slot| match claim {
            ClaimId::Postcondition(function, _) if slot == program[function].result => result.as_ref(),
            _ => input.get(slot.index()),
        };
        let is_nan = |slot| matches!(value_of(slot), Some(Value::Number(number)) if number.is_nan());
        let mut parts = program.walk(eval::failing_part(&mut self.machine, claim, input));
        let with = |number| Vec::from_iter(input.iter().map(|value| without_nan(value, number)));
        parts.any(|expr| matches!(program[expr].kind, ExprKind::Local(slot) if is_nan(slot)))
            || ORDINARY_NUMBERS.iter().any(|number| !self.violates(claim, &with(*number)))
    }
}

pub fn describe_input(program: &Program, declaration: DeclarationId, input: &[Value]) -> Input {
    let describe = |(param, value): (&Local, &Value)| {
        (program.name(param.name).to_owned(), Bilingual::from_fn(|lang| value_source(program, value, lang)))
    };
    Input(program.scope(declaration).params().iter().zip(input).map(describe).collect())
}

fn compares_order(program: &Program, part: ExprId) -> bool {
    let mut kinds = program.walk(part).map(|expr| &program[expr].kind);
    kinds.any(|kind| matches!(kind, ExprKind::Prim { op: Prim::Compare(_) | Prim::NonDecreasing, .. }))
}

fn any_number(values: &[Value], test: impl Fn(f64) -> bool) -> bool {
    Value::leaves(values).into_iter().any(|leaf| matches!(leaf, Value::Number(number) if test(*number)))
}

pub fn has_nan(values: &[Value]) -> bool {
    any_number(values, f64::is_nan)
}

fn without_nan(value: &Value, instead: f64) -> Value {
    let inside = |part| with_stack(|| without_nan(part, instead));
    match value {
        Value::Number(number) if number.is_nan() => Value::Number(instead),
        Value::List(list) => Value::list(list.iter().map(inside)),
        Value::Data(data) => Value::data(data.constructor, data.fields().iter().map(inside).collect()),
        other => other.clone(),
    }
}
