//! The inputs that a repair should keep, and those that it must rule out.

use flang_kernel::verdict::Violation;
use flang_lang::eval::{self, Checks, Compiled, Judgement, Limits, Machine};
use flang_lang::ir::{ClaimId, DeclarationId, Program, Value};
use flang_prover::ProgramContext;
use flang_prover::inputs::Inputs;

const SEED: u64 = 3;
const MOST_INPUTS: usize = 1200;
const MOST_PASSING: usize = 256;
const MOST_FAILING: usize = 128;
const STEPS_PER_INPUT: u64 = 10_000;
const STEPS: u64 = 1_000_000;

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

impl Samples {
    pub fn new(context: ProgramContext, claim: ClaimId, violation: &Violation) -> Samples {
        let program = context.program;
        let mut machine = machine(context.compiled);
        let root = program.claim(claim).condition;
        // An input that passes only by missing a premise is no reason to prefer a repair.
        let has_parts = violation.counterexamples.iter().all(|it| it.failing_part != root);
        let examples = example_inputs(program, claim.declaration());
        let generated = Inputs::new(program, context.termination, claim.declaration(), SEED)
            .with_edges(MOST_PASSING / 2, 0);

        let mut samples = Samples::default();
        let mut spent = 0;
        for input in examples.chain(generated).take(MOST_INPUTS) {
            match eval::judge(&mut machine, claim, &input) {
                Judgement::Holds if has_parts && machine.last_sub_claim() == Some(root) => {}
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
}
