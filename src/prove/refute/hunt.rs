//! The search for a counterexample to a claim that its first trial did not refute.

use flang_solver::Solver;

use super::{Evidence, Refuter, bounded, machine, testing, unroll};
use crate::core::{ClaimId, Value};
use crate::eval::{self, Checks, Judgement, Machine};
use crate::generate::Grammar;
use crate::prove::Subject;
use crate::prove::encode::Encoder;
use crate::verdict::Violation;

/// An input gets this many times the steps of a usual one, so that those on which the program loops
/// do not take the whole allowance.
const PATIENCE: u64 = 6;
const LEAST_STEPS: u64 = 400;
const MOST_STEPS: u64 = 200_000;
/// One input in so many gets all of [`MOST_STEPS`], which shows whether long runs end.
const RUNS_PER_LONG_RUN: u64 = 2000;
/// What starting a run costs, in evaluator steps.
const STEPS_PER_RUN: u64 = 60;
const STEPS_BETWEEN_POLLS: u64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Tests only, and few enough to spend on a claim that is probably true.
    Quick,
    Deep,
}

/// A shrunk counterexample that the evaluator has confirmed. `effort` multiplies every budget.
///
/// It shares nothing with other searches, and unless `interrupted`, depends only on its arguments.
pub fn hunt(
    subject: Subject,
    claim: ClaimId,
    depth: Depth,
    effort: f64,
    solver: &mut dyn Solver,
    interrupted: &dyn Fn() -> bool,
) -> Option<Violation> {
    if subject.program.scope(claim.owner()).arity == 0 {
        return None;
    }
    let grammar = Grammar::new(subject.program, subject.termination, claim.owner())?;
    let encoder = Encoder::new(subject.program, subject.termination);
    let mut quarry = Quarry {
        subject,
        claim,
        interrupted,
        effort,
        refuter: Refuter::new(subject, &encoder),
        hasty: machine(subject, MOST_STEPS, Checks::Meaning),
        usual_steps: 0,
        runs: 0,
        steps_left: 0,
    };
    let input = match depth {
        Depth::Quick => quarry.test(&grammar, 600_000),
        Depth::Deep => (quarry.test(&grammar, 3_000_000))
            .or_else(|| unroll::search(&mut quarry, &grammar, &encoder, solver))
            .or_else(|| bounded::search(&mut quarry, &grammar))
            .or_else(|| quarry.test(&grammar, 10_000_000)),
    }?;
    quarry.refuter.violation(&Evidence { failures: vec![input], ..Evidence::none(claim) })
}

/// The claim being hunted, and what the current method may still spend on it.
pub struct Quarry<'a> {
    pub subject: Subject<'a>,
    pub claim: ClaimId,
    pub interrupted: &'a dyn Fn() -> bool,
    effort: f64,
    refuter: Refuter<'a>,
    hasty: Machine<'a>,
    /// Leans toward the longest of the recent runs that ended.
    usual_steps: u64,
    runs: u64,
    steps_left: u64,
}

pub struct Run {
    pub is_violation: bool,
    pub is_admissible: bool,
    /// Within the limits.
    pub has_ended: bool,
    pub steps: u64,
}

impl Quarry<'_> {
    /// Gives each way of testing about `steps`.
    fn test(&mut self, grammar: &Grammar, steps: u64) -> Option<Vec<Value>> {
        testing::exhaustive(self.allow(steps), grammar)
            .or_else(|| testing::evolving(self.allow(steps), grammar))
            .or_else(|| testing::wide(self.allow(steps / 3)))
    }

    fn allow(&mut self, steps: u64) -> &mut Self {
        self.steps_left = if (self.interrupted)() { 0 } else { self.scaled(steps) };
        self
    }

    pub fn scaled(&self, budget: u64) -> u64 {
        (budget as f64 * self.effort) as u64
    }

    pub fn steps_left(&self) -> u64 {
        self.steps_left
    }

    pub fn is_spent(&self) -> bool {
        self.steps_left == 0
    }

    /// Pays for the run, and `making` steps for its input.
    pub fn run(&mut self, input: &[Value], making: u64) -> Run {
        let is_long = self.runs.is_multiple_of(RUNS_PER_LONG_RUN);
        self.runs += 1;
        self.hasty.limit_steps(if is_long {
            MOST_STEPS
        } else {
            (self.usual_steps * PATIENCE).clamp(LEAST_STEPS, MOST_STEPS)
        });
        let judgement = eval::judge(&mut self.hasty, self.claim, input);
        let (steps, has_ended) = (self.hasty.steps_used(), !matches!(judgement, Judgement::Unknown(_)));
        if has_ended {
            self.usual_steps = steps.max(self.usual_steps - self.usual_steps.div_ceil(16));
        }
        let left = self.steps_left.saturating_sub(steps + making + STEPS_PER_RUN);
        let must_poll = left / STEPS_BETWEEN_POLLS != self.steps_left / STEPS_BETWEEN_POLLS;
        self.steps_left = if must_poll && (self.interrupted)() { 0 } else { left };
        Run {
            is_violation: self.refuter.is_violation(&judgement, input),
            is_admissible: !matches!(judgement, Judgement::Inadmissible(_)),
            has_ended,
            steps,
        }
    }

    /// Whether an input that a solver suggested violates the claim.
    pub fn confirms(&mut self, input: &[Value]) -> bool {
        self.refuter.violates(self.claim, input)
    }
}
