//! From a violating input to a counterexample that an author can read.

use flang_kernel::verdict::{Cause, Counterexample, FaultStatus, Input, SpecialNumber, Violation};
use flang_lang::diagnostic::Bilingual;
use flang_lang::eval::{self, Judgement, Limits};
use flang_lang::ir::print::value_source;
use flang_lang::ir::{
    ClaimId, DeclarationId, ExprId, ExprKind, Frozen, FunctionId, Local, Name, Prim, Program, Slot, Value,
    with_stack,
};

use super::oracle::{Oracle, Target};
use super::plainness::{Plainness, special_numbers};
use super::{Evidence, Refuter, machine, shrink, testing, unroll};
use crate::inputs::Grammar;
use crate::pool::Worker;
use crate::profile::{self, Method};

/// Values that stand in for NaN, to see whether it was to blame.
const ORDINARY_NUMBERS: [f64; 2] = [0.0, 1.0];
const SHRINKING_STEPS: u64 = 20_000_000;
/// The verdict is known by then, so the search for a plainer input gets a part of the usual budgets.
const PLAINER_EFFORT: f64 = 0.4;
const PLAINER_STEPS: u64 = 300_000;

impl Refuter<'_> {
    /// `None` if no input is known to violate the claim.
    pub(crate) fn violation(&mut self, evidence: &Evidence, worker: Worker) -> Option<Violation> {
        let _span = profile::span(Method::SHRINKING, evidence.claim);
        let claim = evidence.claim;
        let mut inputs = Vec::new();
        for due_to_nan in [true, false] {
            let failures = evidence.failures.iter().filter(|it| self.is_due_to_nan(claim, it) == due_to_nan);
            // Where NaN is to blame, an input that shows it is the clearer one.
            let plainest = failures.min_by_key(|input| (Plainness::of(input), has_nan(input) != due_to_nan));
            inputs.extend(plainest.map(|input| self.shrunk(claim, input.clone())));
        }
        let plainness = inputs.iter().map(|input| Plainness::of(input)).min()?;
        if let Some(plainer) = self.plainer_input(claim, plainness, worker) {
            let due_to_nan = self.is_due_to_nan(claim, &plainer);
            inputs.retain(|input| self.is_due_to_nan(claim, input) != due_to_nan);
            inputs.push(plainer);
        }
        inputs.sort_by_key(|input| Plainness::of(input));
        let counterexamples = inputs.iter().filter_map(|input| self.counterexample(claim, input)).collect();
        let examples = evidence.broken_examples.iter();
        let examples =
            examples.filter_map(|(name, input)| Some((*name, self.counterexample(claim, input)?))).collect();
        self.violation_by(counterexamples, examples)
    }

    /// It stays as plain, and NaN stays to blame if it was.
    pub(super) fn shrunk(&mut self, claim: ClaimId, input: Vec<Value>) -> Vec<Value> {
        let plainness = Plainness::of(&input);
        let due_to_nan = self.is_due_to_nan(claim, &input);
        let mut spent = 0;
        shrink(self.context, claim.declaration(), input, |other| {
            if spent >= SHRINKING_STEPS || Plainness::of(other) > plainness {
                return false;
            }
            let violates = self.violates(claim, other);
            spent += self.machine.steps_used();
            violates && self.is_due_to_nan(claim, other) == due_to_nan
        })
    }

    /// The plainest violating input that a short search finds, if that is plainer than `known`.
    fn plainer_input(&mut self, claim: ClaimId, known: Plainness, worker: Worker) -> Option<Vec<Value>> {
        let mut wanted = known.plainer()?;
        let Self { context, encoder, .. } = *self;
        let grammar = Grammar::new(context.program, context.termination, claim.declaration())?;
        let mut search = |plainness| {
            let mut oracle =
                Oracle::new(context, encoder, Target::Claim(claim), PLAINER_EFFORT, worker.interrupted);
            oracle.plainness = plainness;
            let input = testing::search(&mut oracle, &grammar, PLAINER_STEPS)
                .or_else(|| unroll::search(&mut oracle, claim, &grammar, encoder, worker.solver))?;
            Some(self.shrunk(claim, input))
        };
        // Small whole numbers are the easiest to search, and a wider search may well miss them.
        if let Some(small) = search(Plainness::Small) {
            return Some(small);
        }
        let mut plainest = None;
        while wanted > Plainness::Small
            && let Some(input) = search(wanted)
        {
            wanted = Plainness::of(&input).plainer().unwrap_or(Plainness::Small);
            plainest = Some(input);
        }
        plainest
    }

    pub(super) fn violation_by(
        &self,
        counterexamples: Vec<Counterexample>,
        examples: Vec<(Name, Counterexample)>,
    ) -> Option<Violation> {
        let is_bound_on_nan = |it: &Counterexample| {
            it.cause == Some(Cause::Nan) && compares_order(self.context.program, it.failing_part)
        };
        (!counterexamples.is_empty()).then(|| Violation {
            bound_on_nan: counterexamples.iter().any(is_bound_on_nan),
            counterexamples,
            examples,
            holds_on_ordinary_inputs: false,
            helpers: Vec::new(),
            repairs: Vec::new(),
        })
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
        } else if special_numbers(&shown).contains(&SpecialNumber::NegativeZero) {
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
            special_numbers: special_numbers(input),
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
        let with = |number| replace_numbers(input, f64::is_nan, number);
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

/// `input` with `instead` in the place of each number that `is_replaced`. Function values stay as they are.
pub fn replace_numbers(input: &[Value], is_replaced: fn(f64) -> bool, instead: f64) -> Vec<Value> {
    input.iter().map(|value| replace_in(value, is_replaced, instead)).collect()
}

fn replace_in(value: &Value, is_replaced: fn(f64) -> bool, instead: f64) -> Value {
    let inside = |part| with_stack(|| replace_in(part, is_replaced, instead));
    match value {
        Value::Number(number) if is_replaced(*number) => Value::Number(instead),
        Value::List(list) => Value::list(list.iter().map(inside)),
        Value::Data(data) => Value::data(data.constructor, data.fields().iter().map(inside).collect()),
        other => other.clone(),
    }
}
