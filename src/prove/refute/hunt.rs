//! The search for a counterexample to a claim that its first trial did not refute.

use flang_solver::Solver;

use super::quarry::{Quarry, Target};
use super::{Evidence, Refuter, bounded, unroll};
use crate::core::{ClaimId, ExprId, Frozen, FunctionId, Owner, Program, Value};
use crate::diagnostic::{Bilingual, Lang, Localize};
use crate::eval::Compiled;
use crate::generate::{self, Grammar};
use crate::prove::Subject;
use crate::prove::encode::Encoder;
use crate::verdict::Violation;

/// In evaluator steps, for each way of testing.
const QUICK_STEPS: u64 = 600_000;
const DEEP_STEPS: [u64; 2] = [3_000_000, 10_000_000];
const FAULT_STEPS: u64 = 300_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    let Some(program) = generate::with_helpers(subject.program, claim.owner()) else {
        return hunt_in(subject, claim, depth, effort, solver, interrupted);
    };
    // The program's own functions make the better counterexample, so they get the first half.
    hunt_in(subject, claim, depth, effort / 2.0, solver, interrupted).or_else(|| {
        among_helpers(subject, &program, |extended| {
            hunt_in(extended, claim, depth, effort / 2.0, solver, interrupted)
        })
    })
}

/// What the evaluator makes of inputs that once violated `claim`; `None` unless all still do.
pub fn replay(
    subject: Subject,
    claim: ClaimId,
    inputs: &[Frozen],
    examples: &[(String, Frozen)],
) -> Option<Violation> {
    let run = |subject: Subject| {
        let (program, encoder) = (subject.program, Encoder::new(subject.program, subject.termination));
        let mut refuter = Refuter::new(subject, &encoder);
        let mut run = |input: &Frozen| {
            let input = input.thaw(program).filter(|it| it.len() == program.scope(claim.owner()).arity)?;
            refuter.counterexample(claim, &input)
        };
        let counterexamples = inputs.iter().map(&mut run).collect::<Option<_>>()?;
        let examples = examples.iter().map(|(name, input)| Some((program.names.get(name)?, run(input)?)));
        let examples = examples.collect::<Option<_>>()?;
        refuter.violation_by(counterexamples, examples)
    };
    match generate::with_helpers(subject.program, claim.owner()) {
        Some(program) => among_helpers(subject, &program, run),
        None => run(subject),
    }
}

/// Runs `find` on `program`, which is that of `subject` with helpers, and declares those that it used.
fn among_helpers(
    subject: Subject,
    program: &Program,
    find: impl FnOnce(Subject) -> Option<Violation>,
) -> Option<Violation> {
    let termination = &subject.termination.with_leaves(program.functions.len());
    let violation = find(Subject { program, termination, compiled: &Compiled::new(program, termination) })?;
    let inputs: Vec<_> =
        violation.counterexamples.iter().flat_map(|it| it.input.in_language(Lang::En)).collect();
    let helpers = generate::helpers_in(subject.program, inputs.iter().map(|(_, source)| source.as_str()));
    let helpers =
        helpers.into_iter().map(|helper| Bilingual::from_fn(|lang| helper.localize(lang))).collect();
    Some(Violation { helpers, ..violation })
}

fn hunt_in(
    subject: Subject,
    claim: ClaimId,
    depth: Depth,
    effort: f64,
    solver: &mut dyn Solver,
    interrupted: &dyn Fn() -> bool,
) -> Option<Violation> {
    let grammar = Grammar::new(subject.program, subject.termination, claim.owner())?;
    let encoder = Encoder::new(subject.program, subject.termination);
    let mut quarry = Quarry::new(subject, &encoder, Target::Claim(claim), effort, interrupted);
    let input = match depth {
        Depth::Quick => quarry.test(&grammar, QUICK_STEPS),
        Depth::Deep => (quarry.test(&grammar, DEEP_STEPS[0]))
            .or_else(|| unroll::search(&mut quarry, claim, &grammar, &encoder, solver))
            .or_else(|| bounded::search(&mut quarry, claim, &grammar))
            .or_else(|| quarry.test(&grammar, DEEP_STEPS[1])),
    }?;
    Refuter::new(subject, &encoder).violation(&Evidence { failures: vec![input], ..Evidence::none(claim) })
}

/// An admissible input on which the body of `function` stops at `site`, by tests alone.
pub fn hunt_fault(
    subject: Subject,
    function: FunctionId,
    site: ExprId,
    interrupted: &dyn Fn() -> bool,
) -> Option<Vec<Value>> {
    let owner = Owner::Function(function);
    subject.program.scope(owner).params().first()?;
    let grammar = Grammar::new(subject.program, subject.termination, owner)?;
    let encoder = Encoder::new(subject.program, subject.termination);
    Quarry::new(subject, &encoder, Target::Fault(function, site), 1.0, interrupted)
        .test(&grammar, FAULT_STEPS)
}
