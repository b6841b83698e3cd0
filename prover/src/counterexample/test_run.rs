//! Running a declaration on its examples and on generated inputs. Most false claims end here.

use flang_kernel::verdict::Violation;
use flang_lang::eval::{self, Compiled, Judgement, Limits, Machine, StopKind};
use flang_lang::ir::{ClaimId, DeclarationId, ExprId, Name, Value};

use super::plainness::Plainness;
use super::{REPLAY_STEPS, Refuter, explain, machine, table_steps};
use crate::ProgramContext;
use crate::inputs::{Admitter, Inputs};
use crate::profile::{self, Method};

const SEED: u64 = 1;
const MAX_INPUTS: usize = 600;
const GLANCED_INPUTS: usize = 40;
const STEPS_PER_INPUT: u64 = 20_000;
const STEPS_PER_DECLARATION: u64 = 3_000_000;
/// For finding inputs that meet the preconditions, and for each one of them.
const ADMITTING_STEPS: [u64; 2] = [10_000_000, 400_000];

#[derive(Default)]
pub struct TestRun {
    /// The admissible inputs that were tried.
    pub inputs: Vec<Vec<Value>>,
    /// The body returned on one of them. A proposition has no body to wait for.
    pub returned: bool,
    /// On one of them, all the claims held at once.
    pub met_together: bool,
    /// For each place where the body was seen to stop, the first input that got there.
    pub faults: Vec<(ExprId, Vec<Value>)>,
    pub claims: Vec<Evidence>,
    /// How many of `inputs` are no examples, and the steps that were spent on such inputs.
    generated: usize,
    spent: u64,
}

pub struct Evidence {
    pub claim: ClaimId,
    /// How many examples, and how many generated inputs, it held on.
    pub grid: usize,
    pub generated: usize,
    /// The first few violating inputs that hold NaN, and each other that was the plainest so far.
    pub failures: Vec<Vec<Value>>,
    pub broken_examples: Vec<(Name, Vec<Value>)>,
}

impl Evidence {
    pub fn none(claim: ClaimId) -> Evidence {
        Evidence { claim, grid: 0, generated: 0, failures: Vec::new(), broken_examples: Vec::new() }
    }

    fn record_failure(&mut self, input: &[Value]) {
        let with_nan = explain::has_nan(input);
        let mut alike = self.failures.iter().filter(|other| explain::has_nan(other) == with_nan);
        let is_new = match with_nan {
            true => alike.count() < 8,
            false => alike.all(|other| Plainness::of(input) < Plainness::of(other)),
        };
        self.failures.extend(is_new.then(|| input.to_vec()));
    }
}

impl Refuter<'_> {
    pub(crate) fn test_run(
        &self,
        declaration: DeclarationId,
        claims: Vec<ClaimId>,
        interrupted: &dyn Fn() -> bool,
    ) -> TestRun {
        let _span = profile::span(Method::TESTS, declaration);
        let program = self.context.program;
        let mut test_run =
            TestRun { claims: claims.into_iter().map(Evidence::none).collect(), ..TestRun::default() };

        let mut patient = machine(self.context, Limits::default().steps);
        for (name, input) in patient.example_inputs(declaration) {
            self.try_input(&mut patient, &mut test_run, declaration, input, Some(name));
        }
        if interrupted() {
            return test_run;
        }
        // The one input of a constant may check a whole table against itself.
        if program.scope(declaration).arity == 0 {
            self.try_generated(
                &mut machine(self.context, STEPS_PER_INPUT + table_steps(self.context, 4000)),
                &mut test_run,
                declaration,
                Vec::new(),
            );
            return test_run;
        }
        let mut machine = self.test_machine();
        for input in Inputs::new(program, self.context.termination, declaration, SEED).take(MAX_INPUTS) {
            if !self.try_generated(&mut machine, &mut test_run, declaration, input) {
                break;
            }
        }
        self.fill_up(&mut test_run, declaration);
        test_run
    }

    /// The violations among a few inputs, shrunk and no more.
    pub(crate) fn glance(
        &mut self,
        declaration: DeclarationId,
        claims: Vec<ClaimId>,
    ) -> Vec<(ClaimId, Violation)> {
        if claims.is_empty() {
            return Vec::new();
        }
        let ProgramContext { program, termination, .. } = self.context;
        let mut run =
            TestRun { claims: claims.into_iter().map(Evidence::none).collect(), ..TestRun::default() };
        let mut machine = machine(self.context, STEPS_PER_INPUT);
        let examples = machine.example_inputs(declaration).into_iter().map(|(_, input)| input);
        for input in examples.chain(Inputs::new(program, termination, declaration, SEED).take(GLANCED_INPUTS))
        {
            self.try_generated(&mut machine, &mut run, declaration, input);
        }
        let violation = |evidence: Evidence| {
            let input = self
                .shrunk(evidence.claim, evidence.failures.into_iter().min_by_key(|it| Plainness::of(it))?);
            let counterexample = self.counterexample(evidence.claim, &input)?;
            Some((evidence.claim, self.violation_by(vec![counterexample], Vec::new())?))
        };
        run.claims.into_iter().filter_map(violation).collect()
    }

    fn test_machine(&self) -> Machine<'_> {
        machine(self.context, STEPS_PER_INPUT + table_steps(self.context, 20))
    }

    /// `input` is the first that is known to be admissible.
    pub(crate) fn extend_test_run(&self, run: &mut TestRun, declaration: DeclarationId, input: Vec<Value>) {
        run.spent = 0;
        self.try_generated(&mut machine(self.context, REPLAY_STEPS), run, declaration, input);
        self.fill_up(run, declaration);
    }

    /// Replaces the inputs that the preconditions refused.
    fn fill_up(&self, run: &mut TestRun, declaration: DeclarationId) {
        let ProgramContext { program, termination, .. } = self.context;
        let is_due = |run: &TestRun| run.generated < MAX_INPUTS && run.spent <= STEPS_PER_DECLARATION;
        if !is_due(run)
            || program.scope(declaration).requires.is_empty()
            || program.scope(declaration).arity == 0
        {
            return;
        }
        let compiled = Compiled::observing(program, termination);
        let mut admitter = Admitter::new(&compiled, termination, declaration, SEED);
        let mut machine = self.test_machine();
        let mut last_found = 0;
        while is_due(run) && admitter.spent < ADMITTING_STEPS[0].min(last_found + ADMITTING_STEPS[1]) {
            if let Some(input) = admitter.draw(&run.inputs) {
                self.try_generated(&mut machine, run, declaration, input);
                last_found = admitter.spent;
            }
        }
    }

    /// Says whether there are steps left.
    fn try_generated(
        &self,
        machine: &mut Machine,
        run: &mut TestRun,
        declaration: DeclarationId,
        input: Vec<Value>,
    ) -> bool {
        let before = run.inputs.len();
        run.spent += self.try_input(machine, run, declaration, input, None);
        run.generated += run.inputs.len() - before;
        run.spent <= STEPS_PER_DECLARATION
    }

    /// Returns the steps that it took.
    fn try_input(
        &self,
        machine: &mut Machine,
        test_run: &mut TestRun,
        declaration: DeclarationId,
        input: Vec<Value>,
        example: Option<Name>,
    ) -> u64 {
        let admitted = machine.admits(declaration, &input);
        let mut spent = machine.steps_used();
        if admitted.is_err() {
            return spent;
        }
        let stopped = declaration.as_function().and_then(|function| machine.call(function, &input).err());
        spent += machine.steps_used();
        if let Some(stop) = stopped {
            if let Some(site) = stop.site.filter(|_| stop.kind == StopKind::Fault)
                && test_run.faults.iter().all(|(known, _)| *known != site)
                && !self.holds_fallible_function(&input)
            {
                test_run.faults.push((site, input.clone()));
            }
        } else {
            test_run.returned = true;
            let mut all_hold = true;
            for evidence in &mut test_run.claims {
                let judgement = eval::judge(machine, evidence.claim, &input);
                spent += machine.steps_used();
                all_hold &= judgement == Judgement::Holds;
                match (&judgement, example) {
                    (Judgement::Holds, Some(_)) => evidence.grid += 1,
                    (Judgement::Holds, None) => evidence.generated += 1,
                    _ if self.is_violation(&judgement, &input) => {
                        evidence.record_failure(&input);
                        profile::note_settled([evidence.claim]);
                        evidence.broken_examples.extend(example.map(|name| (name, input.clone())));
                    }
                    _ => {}
                }
            }
            test_run.met_together |= all_hold;
        }
        test_run.inputs.push(input);
        spent
    }
}
