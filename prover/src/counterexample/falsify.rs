//! The search for a counterexample to a claim that its first test run did not refute.

use flang_kernel::encode::Encoder;
use flang_kernel::verdict::Violation;
use flang_lang::callgraph;
use flang_lang::diagnostic::{Bilingual, Lang, Localize};
use flang_lang::eval::Compiled;
use flang_lang::ir::{
    ClaimId, DeclarationId, ExprId, ExprKind, Frozen, FunctionId, Prim, Program, Type, Value,
};
use flang_solver::Solver;

use super::oracle::{Oracle, Target};
use super::{Evidence, Refuter, bounded, testing, unroll};
use crate::inputs::{self, Grammar};
use crate::pool::Worker;
use crate::profile::{self, Method};
use crate::{ProgramContext, USUAL_EFFORT};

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
pub fn falsify(
    context: ProgramContext,
    claim: ClaimId,
    depth: Depth,
    effort: f64,
    solver: &mut dyn Solver,
    interrupted: &dyn Fn() -> bool,
) -> Option<Violation> {
    if context.program.scope(claim.declaration()).arity == 0 {
        return None;
    }
    let is_puzzle = is_combinatorial(context.program, claim) || effort > USUAL_EFFORT;
    let mut search = |context: ProgramContext, effort| {
        let grammar = Grammar::new(context.program, context.termination, claim.declaration())?;
        let encoder = Encoder::new(context.program, context.termination);
        let mut oracle = Oracle::new(context, &encoder, Target::Claim(claim), effort, interrupted);
        let input = match depth {
            Depth::Quick => testing::search(&mut oracle, &grammar, QUICK_STEPS),
            Depth::Deep => testing::search(&mut oracle, &grammar, DEEP_STEPS[0])
                .or_else(|| {
                    profile::attempt(Method::UNROLLING, || {
                        unroll::search(&mut oracle, claim, &grammar, &encoder, solver)
                    })
                })
                .or_else(|| {
                    profile::attempt(Method::BOUNDED, || {
                        bounded::search(&mut oracle, claim, &grammar, is_puzzle)
                    })
                })
                .or_else(|| is_puzzle.then(|| testing::search(&mut oracle, &grammar, DEEP_STEPS[1]))?),
        }?;
        let evidence = Evidence { failures: vec![input], ..Evidence::none(claim) };
        Refuter::new(context, &encoder).violation(&evidence, Worker { solver, interrupted })
    };
    let Some(program) = inputs::with_helpers(context.program, claim.declaration()) else {
        return search(context, effort);
    };
    // The program's own functions make the better counterexample, so they get the first half.
    search(context, effort / 2.0).or_else(|| among_helpers(context, &program, |it| search(it, effort / 2.0)))
}

/// Whether `claim` does no arithmetic on binary64 and cuts no text. Then a counterexample is a matter of finding the
/// right combination, and the longest searches pay. Elsewhere they are slow, and find what the shorter ones do.
fn is_combinatorial(program: &Program, claim: ClaimId) -> bool {
    callgraph::reachable_from(program, claim.declaration()).into_iter().all(|expr| match program[expr].kind {
        ExprKind::Prim { op: Prim::Arithmetic(_), .. } => !matches!(program[expr].ty, Type::Number(_)),
        ExprKind::Prim { op, .. } => {
            !matches!(op, Prim::Split | Prim::Substring | Prim::Characters | Prim::Concat)
        }
        _ => true,
    })
}

/// The tests of [`Depth::Quick`], with the program's own functions alone. The input is not shrunk.
pub fn quick_tests(
    context: ProgramContext,
    claim: ClaimId,
    interrupted: &dyn Fn() -> bool,
) -> Option<Vec<Value>> {
    context.program.scope(claim.declaration()).params().first()?;
    let grammar = Grammar::new(context.program, context.termination, claim.declaration())?;
    let encoder = Encoder::new(context.program, context.termination);
    testing::search(
        &mut Oracle::new(context, &encoder, Target::Claim(claim), 1.0, interrupted),
        &grammar,
        QUICK_STEPS,
    )
}

/// What the evaluator makes of inputs that once violated `claim`; `None` unless all still do.
pub fn replay(
    context: ProgramContext,
    claim: ClaimId,
    inputs: &[Frozen],
    examples: &[(String, Frozen)],
) -> Option<Violation> {
    let run = |context: ProgramContext| {
        let program = context.program;
        let encoder = Encoder::new(context.program, context.termination);
        let mut refuter = Refuter::new(context, &encoder);
        let arity = program.scope(claim.declaration()).arity;
        let mut run = |input: &Frozen| {
            refuter.counterexample(claim, &input.thaw(program).filter(|it| it.len() == arity)?)
        };
        let counterexamples = inputs.iter().map(&mut run).collect::<Option<_>>()?;
        let named = |name| program.example_named(claim.declaration().as_function()?, name);
        let examples = examples.iter().map(|(name, input)| Some((named(name)?, run(input)?)));
        let examples = examples.collect::<Option<_>>()?;
        refuter.violation_by(counterexamples, examples)
    };
    match inputs::with_helpers(context.program, claim.declaration()) {
        Some(program) => among_helpers(context, &program, run),
        None => run(context),
    }
}

/// Runs `find` on `program`, which is that of `context` with helpers, and declares those that it used.
fn among_helpers(
    context: ProgramContext,
    program: &Program,
    find: impl FnOnce(ProgramContext) -> Option<Violation>,
) -> Option<Violation> {
    let termination = &context.termination.with_leaves(program.functions.len());
    let violation =
        find(ProgramContext { program, termination, compiled: &Compiled::new(program, termination) })?;
    let inputs: Vec<_> =
        violation.counterexamples.iter().flat_map(|it| it.input.in_language(Lang::En)).collect();
    let helpers = inputs::helpers_in(context.program, inputs.iter().map(|(_, source)| source.as_str()));
    let helpers = helpers.iter().map(|helper| Bilingual::from_fn(|lang| helper.localize(lang))).collect();
    Some(Violation { helpers, ..violation })
}

/// An admissible input on which the body of `function` stops at `site`, by tests alone.
pub fn find_fault(
    context: ProgramContext,
    function: FunctionId,
    site: ExprId,
    interrupted: &dyn Fn() -> bool,
) -> Option<Vec<Value>> {
    let declaration = DeclarationId::Function(function);
    context.program.scope(declaration).params().first()?;
    let grammar = Grammar::new(context.program, context.termination, declaration)?;
    let encoder = Encoder::new(context.program, context.termination);
    let mut oracle = Oracle::new(context, &encoder, Target::Fault(function, site), 1.0, interrupted);
    testing::search(&mut oracle, &grammar, FAULT_STEPS)
}
