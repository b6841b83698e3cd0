//! The test oracle: it judges the inputs that a search comes up with, and counts what that costs.

use flang_kernel::encode::Encoder;
use flang_lang::eval::{self, Compared, Compiled, Judgement, Machine, StopKind};
use flang_lang::ir::{ClaimId, DeclarationId, ExprId, FunctionId, Value};

use super::plainness::Plainness;
use super::{Refuter, machine};
use crate::ProgramContext;

/// An input gets this many times the steps of a usual one, so that those on which the program loops
/// do not take the whole allowance.
const TIMEOUT_FACTOR: u64 = 6;
const LEAST_STEPS: u64 = 400;
const MOST_STEPS: u64 = 200_000;
/// One input in so many gets all of [`MOST_STEPS`], which shows whether long runs end.
const RUNS_PER_LONG_RUN: u64 = 2000;
/// What starting a run costs, in evaluator steps.
const STEPS_PER_RUN: u64 = 60;
const STEPS_BETWEEN_POLLS: u64 = 100_000;

#[derive(Clone, Copy)]
pub enum Target {
    Claim(ClaimId),
    /// The body of the function stops at this place.
    Fault(FunctionId, ExprId),
}

/// What is sought, and what the current method may still spend on it.
pub struct Oracle<'a> {
    pub context: ProgramContext<'a>,
    target: Target,
    /// An input that is less plain than this counts as not admissible.
    pub plainness: Plainness,
    pub interrupted: &'a dyn Fn() -> bool,
    effort: f64,
    refuter: Refuter<'a>,
    machine: Machine<'a>,
    /// Leans toward the longest of the recent runs that ended.
    usual_steps: u64,
    runs: u64,
    pub steps_left: u64,
}

pub struct Run {
    /// The input is what is sought.
    pub is_hit: bool,
    pub is_admissible: bool,
    /// Within the limits.
    pub has_ended: bool,
    pub steps: u64,
}

impl<'a> Oracle<'a> {
    pub fn new(
        context: ProgramContext<'a>,
        encoder: &'a Encoder<'a>,
        target: Target,
        effort: f64,
        interrupted: &'a dyn Fn() -> bool,
    ) -> Self {
        Oracle {
            context,
            target,
            plainness: Plainness::Special,
            interrupted,
            effort,
            refuter: Refuter::new(context, encoder),
            machine: machine(context, MOST_STEPS),
            usual_steps: 0,
            runs: 0,
            steps_left: 0,
        }
    }

    /// The same with other code for its runs, and with what this has left to spend.
    pub fn with_code<'c>(&self, compiled: &'c Compiled<'c>) -> Oracle<'c>
    where
        'a: 'c,
    {
        let Self { target, plainness, interrupted, effort, steps_left, .. } = *self;
        let machine = machine(ProgramContext { compiled, ..self.context }, MOST_STEPS);
        Oracle {
            machine,
            plainness,
            steps_left,
            ..Oracle::new(self.context, self.refuter.encoder, target, effort, interrupted)
        }
    }

    /// Of the latest run.
    pub fn take_compared(&mut self) -> Vec<Compared> {
        std::mem::take(&mut self.machine.compared)
    }

    pub fn example_inputs(&mut self) -> Vec<Vec<Value>> {
        let declaration = self.declaration();
        self.refuter.machine.example_inputs(declaration).into_iter().map(|(_, input)| input).collect()
    }

    pub fn declaration(&self) -> DeclarationId {
        match self.target {
            Target::Claim(claim) => claim.declaration(),
            Target::Fault(function, _) => DeclarationId::Function(function),
        }
    }

    /// Starts a method with a budget of `steps`.
    pub fn allow(&mut self, steps: u64) -> &mut Self {
        self.steps_left = if (self.interrupted)() { 0 } else { self.scaled(steps) };
        self
    }

    pub fn scaled(&self, budget: u64) -> u64 {
        (budget as f64 * self.effort) as u64
    }

    pub fn is_spent(&self) -> bool {
        self.steps_left == 0
    }

    /// Pays for the run, and `making` steps for its input.
    pub fn run(&mut self, input: &[Value], making: u64) -> Run {
        let is_long = self.runs.is_multiple_of(RUNS_PER_LONG_RUN);
        self.runs += 1;
        let usual_limit = (self.usual_steps * TIMEOUT_FACTOR).clamp(LEAST_STEPS, MOST_STEPS);
        self.machine.limit_steps(if is_long { MOST_STEPS } else { usual_limit });
        let run = self.judge(input);
        if run.has_ended {
            self.usual_steps = run.steps.max(self.usual_steps - self.usual_steps.div_ceil(16));
        }
        let left = self.steps_left.saturating_sub(run.steps + making + STEPS_PER_RUN);
        let must_poll = left / STEPS_BETWEEN_POLLS != self.steps_left / STEPS_BETWEEN_POLLS;
        self.steps_left = if must_poll && (self.interrupted)() { 0 } else { left };
        run
    }

    /// For an input that is expected to take longer than the usual ones.
    pub fn run_patiently(&mut self, input: &[Value], making: u64) -> Run {
        self.usual_steps = self.usual_steps.max(self.steps_left / 100);
        self.run(input, making)
    }

    fn is_plain_enough(&self, input: &[Value]) -> bool {
        self.plainness == Plainness::Special || Plainness::of(input) <= self.plainness
    }

    fn judge(&mut self, input: &[Value]) -> Run {
        if !self.is_plain_enough(input) {
            return Run { is_hit: false, is_admissible: false, has_ended: false, steps: 0 };
        }
        let (is_hit, is_admissible, has_ended) = match self.target {
            Target::Claim(claim) => {
                let judgement = eval::judge(&mut self.machine, claim, input);
                let is_hit = self.refuter.is_violation(&judgement, input);
                let is_admissible = !matches!(judgement, Judgement::Inadmissible(_));
                (is_hit, is_admissible, !matches!(judgement, Judgement::Unknown(_)))
            }
            Target::Fault(function, site) => match self.machine.call_checked(function, input) {
                Ok(_) => (false, true, true),
                Err(stop) => {
                    let is_hit = super::is_fault_at(self.context, site, &stop) && self.confirms(input);
                    (is_hit, stop.kind != StopKind::Contract, stop.kind != StopKind::Limit)
                }
            },
        };
        Run { is_hit, is_admissible, has_ended, steps: self.machine.steps_used() }
    }

    /// Whether `input` is what is sought, by a run that costs nothing.
    pub fn confirms(&mut self, input: &[Value]) -> bool {
        match self.target {
            Target::Claim(claim) => self.is_plain_enough(input) && self.refuter.violates(claim, input),
            Target::Fault(function, site) => {
                self.refuter.fault_at(function, site, input).is_some()
                    && !self.refuter.holds_fallible_function(input)
            }
        }
    }
}
