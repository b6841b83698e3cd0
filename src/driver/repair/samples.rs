//! The inputs that a repair should keep, and those that it must rule out.

use flang_kernel::verdict::{SpecialNumber, Violation, ViolationClass};
use flang_lang::callgraph;
use flang_lang::eval::{self, Checks, Compiled, Judgement, Limits, Machine};
use flang_lang::ir::{ClaimId, DeclarationId, ExprId, FunctionId, Program, Value};
use flang_prover::ProgramContext;
use flang_prover::counterexample::{replace_numbers, special_numbers};
use flang_prover::inputs::Inputs;
use rustc_hash::FxHashSet;

const SEED: u64 = 3;
const MOST_INPUTS: usize = 1200;
const MOST_PASSING: usize = 256;
const MOST_FAILING: usize = 128;
const STEPS_PER_INPUT: u64 = 10_000;
const STEPS: u64 = 1_000_000;
/// In the place of the special numbers of a counterexample, they may meet a premise that random inputs miss.
const STAND_INS: [f64; 4] = [0.0, 1.0, -1.0, 1e9];

#[derive(Default)]
pub struct Samples {
    pub passing: Vec<Vec<Value>>,
    pub failing: Vec<Vec<Value>>,
}

pub fn machine<'c>(compiled: &'c Compiled<'c>) -> Machine<'c> {
    Machine::new(compiled, Limits { steps: STEPS_PER_INPUT, ..Limits::default() }, Checks::Meaning)
}

/// The arguments of the author's examples. A proposition has none.
pub fn example_inputs(program: &Program, declaration: DeclarationId) -> impl Iterator<Item = Vec<Value>> {
    let examples = declaration.as_function().into_iter().flat_map(|function| &program[function].examples);
    examples.filter_map(|it| eval::example_values(program, &it.args).into_iter().collect())
}

/// Whether a test reaches what `claim` says and finds it true, with an ordinary input if only special ones break it.
/// Otherwise a repair might leave it saying nothing.
pub fn has_ordinary_case(context: ProgramContext, claim: ClaimId, violation: &Violation) -> bool {
    !Samples::new(context, claim, violation).passing.is_empty()
}

impl Samples {
    pub fn new(context: ProgramContext, claim: ClaimId, violation: &Violation) -> Samples {
        let program = context.program;
        let mut machine = machine(context.compiled);
        let root = program.claim(claim).condition;
        // An input that passes only by missing a premise is no reason to prefer a repair.
        let has_parts = violation.counterexamples.iter().all(|it| it.failing_part != root);
        let is_special_only = violation.class() == ViolationClass::SpecialOnly;
        let found: Vec<_> =
            violation.counterexamples.iter().filter_map(|it| it.values.thaw(program)).collect();
        let special = found.iter().filter(|input| !special_numbers(input).is_empty());
        let mended = special.flat_map(|input| {
            STAND_INS.map(|number| replace_numbers(input, |it| SpecialNumber::of(it).is_some(), number))
        });
        let known = example_inputs(program, claim.declaration()).chain(found.clone()).chain(mended);
        let generated = Inputs::new(program, context.termination, claim.declaration(), SEED)
            .with_edges(MOST_PASSING / 2, 0);

        let mut samples = Samples::default();
        let mut spent = 0;
        for input in known.chain(generated).take(MOST_INPUTS) {
            match eval::judge(&mut machine, claim, &input) {
                Judgement::Holds if has_parts && machine.last_sub_claim() == Some(root) => {}
                Judgement::Holds if is_special_only && !special_numbers(&input).is_empty() => {}
                Judgement::Holds if samples.passing.len() < MOST_PASSING => samples.passing.push(input),
                Judgement::Violated { .. } if samples.failing.len() < MOST_FAILING => {
                    samples.failing.push(input)
                }
                _ => {}
            }
            spent += machine.steps_used();
            if spent > STEPS {
                break;
            }
        }
        samples
    }

    /// What `function` does on the passing inputs.
    pub fn behaviour(&self, context: ProgramContext, function: FunctionId) -> Behaviour<'_> {
        let program = context.program;
        let functions = callgraph::reached(program, [program[function].body]).into_iter().chain([function]);
        let own = functions.filter(|it| !program.is_from_library(DeclarationId::Function(*it)));
        let traced = own.flat_map(|it| eval::branches(program, program[it].body)).collect();
        let compiled = Compiled::tracing(program, context.termination, traced);
        let mut machine = machine(&compiled);
        let runs = self.passing.iter().map(|input| {
            let result = machine.call(function, input).ok();
            Run { input, result, branches: std::mem::take(&mut machine.entered) }
        });
        Behaviour(runs.collect())
    }
}

pub struct Behaviour<'s>(Vec<Run<'s>>);

struct Run<'s> {
    input: &'s [Value],
    result: Option<Value>,
    /// The arms of `if` and `match` that it enters, in callees too.
    branches: FxHashSet<ExprId>,
}

impl Behaviour<'_> {
    /// Whether the inputs that are allowed still enter every branch, and give more than two results if all do. A share
    /// between 0 and 1 would be left with just those two.
    pub fn survives(&self, allows: impl Fn(&[Value]) -> bool) -> bool {
        let all = Vec::from_iter(&self.0);
        let kept = Vec::from_iter(self.0.iter().filter(|run| allows(run.input)));
        let branches = |runs: &[&Run]| FxHashSet::from_iter(runs.iter().flat_map(|run| run.branches.clone()));
        let has_many_results = |runs: &[&Run]| {
            let mut others = runs.iter().filter(|run| run.result != runs[0].result);
            others.next().is_some_and(|second| others.any(|run| run.result != second.result))
        };
        branches(&kept) == branches(&all) && has_many_results(&kept) == has_many_results(&all)
    }
}
