//! The fate of one mutant. Only runs of the evaluator show a difference, or that it is noticed.

use std::cell::OnceCell;

use flang_kernel::verdict::Verdict;
use flang_lang::diagnostic::{Bilingual, Lang, Localize};
use flang_lang::eval::{self, Checks, Compiled, Judgement, Limits, Machine, Stop, StopKind};
use flang_lang::ir::print::value_source;
use flang_lang::ir::{ClaimId, DeclarationId, Example, ExprId, FunctionId, Type, Value};
use flang_prover::{Worker, inputs};

use super::edit::Edit;
use super::samples::{STEPS_PER_INPUT, Sample, samples};
use super::slice::{FunctionSlice, TESTED, Version};
use super::{Difference, Fate, prover};

const FIRST_DRAWS: usize = 800;
/// For a mutant that the first inputs do not tell from the original.
const FURTHER_DRAWS: usize = 4000;
const DRAWS_PER_DEPENDENT: usize = 400;
/// A mutant is taken not to end after this many times the steps of the original, and [`SPARE_STEPS`].
const PATIENCE: u64 = 20;
const SPARE_STEPS: u64 = 100_000;
/// After so many runs that do not end, no more inputs are tried.
const MOST_ENDLESS_RUNS: usize = 3;
const STEPS_PER_CLAIM: u64 = 2_000_000;
const SHRINKING_STEPS: u64 = 1_000_000;

pub struct Judge<'a> {
    slice: &'a FunctionSlice,
    original: &'a Version,
    compiled: &'a Compiled<'a>,
    /// With the steps that the original takes.
    examples: Vec<(FunctionId, &'a Example, u64)>,
    /// For each dependent, once they are needed.
    samples: Vec<OnceCell<Vec<Sample>>>,
}

type Outcome = Result<Value, Stop>;

/// How a mutant ran on inputs where the original returns.
#[derive(Default)]
struct Runs {
    /// Those that gave another value come before those that stopped.
    differing: Vec<Vec<Value>>,
    breaks_contract: bool,
    endless: usize,
}

impl<'a> Judge<'a> {
    pub fn new(slice: &'a FunctionSlice, original: &'a Version, compiled: &'a Compiled<'a>) -> Self {
        let mut machine = machine(original, compiled);
        let mut examples = Vec::new();
        for function in slice.dependents.iter().filter_map(|declaration| declaration.as_function()) {
            for example in &original.program[function].examples {
                if eval::run_example(&mut machine, function, example).is_ok() {
                    examples.push((function, example, machine.steps_used()));
                }
            }
        }
        let samples = slice.dependents.iter().map(|_| OnceCell::new()).collect();
        Judge { slice, original, compiled, examples, samples }
    }

    pub fn fate_of(&self, edits: &[(ExprId, Edit)], worker: &mut Worker) -> Fate {
        let version = self.slice.version(edits);
        let compiled = version.compile();
        let mutant = &mut machine(&version, &compiled);
        let mut runs = compare(mutant, self.samples_of(0));
        let must_be_total = !version.program.dialect.conventions().infers_totality
            && !version.termination.diagnostics().is_empty();
        if runs.breaks_contract
            || must_be_total && (runs.endless > 0 || !prover::is_total(&self.slice.edited(edits), worker))
        {
            return Fate::Invalid;
        }
        if self.fails_example(mutant) {
            return Fate::NoticedByExample;
        }
        if self.violates_claim(mutant, &runs.differing) || self.violates_claim_of_others(mutant) {
            return Fate::NoticedByClaim;
        }
        if runs.differing.is_empty() {
            runs = self.look_further(mutant, &version, edits, worker);
            if runs.breaks_contract {
                return Fate::Invalid;
            }
            if self.violates_claim(mutant, &runs.differing) {
                return Fate::NoticedByClaim;
            }
        }
        let unless_late = |fate, worker: &Worker| if (worker.interrupted)() { Fate::NotTried } else { fate };
        let Some(input) = runs.differing.into_iter().next() else {
            return unless_late(Fate::NoDifference, worker);
        };
        let input = self.shrunk(mutant, input);
        if self.violates_claim(mutant, std::slice::from_ref(&input)) {
            return Fate::NoticedByClaim;
        }
        let verdicts = prover::first_pass(&self.slice.edited(edits), self.slice.claims(), worker);
        if verdicts.iter().any(|verdict| prover::is_newly_violated(self.slice, verdict)) {
            return Fate::NoticedByClaim;
        }
        let difference = self.describe(mutant, &input, verdicts.iter().all(Verdict::is_proved));
        unless_late(difference.map_or(Fate::NoDifference, Fate::Unnoticed), worker)
    }

    fn original(&self) -> Machine<'a> {
        let mut original = machine(self.original, self.compiled);
        original.limit_steps(STEPS_PER_INPUT);
        original
    }

    fn samples_of(&self, dependent: usize) -> &[Sample] {
        let draws = if dependent == 0 { FIRST_DRAWS } else { DRAWS_PER_DEPENDENT };
        self.samples[dependent].get_or_init(|| {
            samples(&mut self.original(), self.original, self.slice.dependents[dependent], draws, 1)
        })
    }

    fn fails_example(&self, mutant: &mut Machine) -> bool {
        self.examples.iter().any(|(function, example, steps)| {
            mutant.limit_steps(allowance(*steps));
            eval::run_example(mutant, *function, example).is_err()
        })
    }

    /// On `inputs` of the tested function, which also suit any dependent with the same parameters.
    fn violates_claim(&self, mutant: &mut Machine, inputs: &[Vec<Value>]) -> bool {
        let tested = self.types_of(DeclarationId::Function(TESTED), Type::erase);
        let is_alike = |claim: &ClaimId| self.types_of(claim.declaration(), Type::erase) == tested;
        let mut claims = self.slice.claims().into_iter().filter(is_alike);
        claims.any(|claim| self.violates(mutant, claim, inputs.iter().map(Vec::as_slice)))
    }

    /// The function's own claims count here too: they may call it on other inputs than their own.
    fn violates_claim_of_others(&self, mutant: &mut Machine) -> bool {
        self.slice.dependents.iter().enumerate().any(|(position, declaration)| {
            self.slice.program.claims_of(*declaration).into_iter().any(|claim| {
                self.violates(mutant, claim, self.samples_of(position).iter().map(|it| it.input.as_slice()))
            })
        })
    }

    fn violates<'i>(
        &self,
        mutant: &mut Machine,
        claim: ClaimId,
        inputs: impl Iterator<Item = &'i [Value]>,
    ) -> bool {
        let mut spent = 0;
        mutant.limit_steps(SPARE_STEPS);
        for input in inputs {
            if let Judgement::Violated { error, .. } = eval::judge(mutant, claim, input)
                && !error.is_some_and(|stop| eval::is_fault_of_input(mutant.program(), input, &stop))
                && prover::is_kept(self.compiled, claim, input)
            {
                return true;
            }
            spent += mutant.steps_used();
            if spent > STEPS_PER_CLAIM {
                break;
            }
        }
        false
    }

    /// More inputs, with the mutant's constants among their edges, and then the solver's.
    fn look_further(
        &self,
        mutant: &mut Machine,
        version: &Version,
        edits: &[(ExprId, Edit)],
        worker: &mut Worker,
    ) -> Runs {
        let mut original = self.original();
        let further = samples(&mut original, version, DeclarationId::Function(TESTED), FURTHER_DRAWS, 2);
        let runs = compare(mutant, &further);
        if runs.breaks_contract || !runs.differing.is_empty() {
            return runs;
        }
        let sample = |input: Vec<Value>| {
            let result = Some(original.call_checked(TESTED, &input).ok()?);
            Some(Sample { input, result, steps: original.steps_used() })
        };
        let suggested = prover::suggest_input(self.slice, self.slice.edited(edits), worker);
        compare(mutant, suggested.and_then(sample).as_slice())
    }

    /// The simplest input near `input` on which the mutant differs in the same way.
    fn shrunk(&self, mutant: &mut Machine, input: Vec<Value>) -> Vec<Value> {
        let mut original = self.original();
        let mut spent = 0;
        let mut manner = |input: &[Value]| {
            if spent > SHRINKING_STEPS {
                return None;
            }
            let outcomes = both(&mut original, mutant, input);
            spent += original.steps_used() + outcomes.as_ref().map_or(0, |_| mutant.steps_used());
            let (expected, outcome) = outcomes?;
            (outcome.as_ref() != Ok(&expected)).then(|| outcome.err().map(|stop| stop.kind))
        };
        let first = manner(&input);
        let types = self.types_of(DeclarationId::Function(TESTED), Type::clone);
        let is_alike = |other: &[Value]| first.is_some() && manner(other) == first;
        inputs::shrink(&self.original.program, &types, input, is_alike)
    }

    /// Every difference that a user sees is made here, by running both.
    fn describe(&self, mutant: &mut Machine, input: &[Value], is_proved: bool) -> Option<Difference> {
        let program = &self.original.program;
        let (expected, outcome) =
            both(&mut self.original(), mutant, input).filter(|(one, other)| other.as_ref() != Ok(one))?;
        let show = |value: &Value| Bilingual::from_fn(|lang| value_source(program, value, lang));
        let input = flang_prover::describe_input(program, DeclarationId::Function(TESTED), input);
        let written = input.localize(Lang::En);
        let helpers = inputs::helpers_in(&self.slice.program, [written.as_str()].into_iter());
        Some(Difference {
            input,
            helpers: helpers.iter().map(|it| Bilingual::from_fn(|lang| it.localize(lang))).collect(),
            original: show(&expected),
            mutant: (outcome.as_ref().map(show))
                .map_err(|stop| Bilingual::from_fn(|lang| stop.problem.localize(lang))),
            is_proved,
        })
    }

    fn types_of(&self, declaration: DeclarationId, view: fn(&Type) -> Type) -> Vec<Type> {
        self.slice.program.scope(declaration).params().iter().map(|param| view(&param.ty)).collect()
    }
}

/// It checks the preconditions of callees and numeric types, and no claim.
fn machine<'c>(version: &Version, compiled: &'c Compiled<'c>) -> Machine<'c> {
    let skip = version.program.declarations().flat_map(|it| version.program.claims_of(it)).collect();
    Machine::new(compiled, Limits::default(), Checks::Contracts { skip })
}

fn allowance(steps_of_original: u64) -> u64 {
    steps_of_original * PATIENCE + SPARE_STEPS
}

/// `None` unless the input is admissible and the original returns.
fn both(original: &mut Machine, mutant: &mut Machine, input: &[Value]) -> Option<(Value, Outcome)> {
    let expected = original.call_checked(TESTED, input).ok()?;
    mutant.limit_steps(allowance(original.steps_used()));
    Some((expected, mutant.call(TESTED, input)))
}

fn compare(mutant: &mut Machine, samples: &[Sample]) -> Runs {
    let program = mutant.program();
    let mut runs = Runs::default();
    let mut stopping = Vec::new();
    let fits = |value: &Value| value.fits(program, &program[TESTED].returns);
    for Sample { input, result, steps } in samples {
        mutant.limit_steps(allowance(*steps));
        match mutant.call(TESTED, input) {
            Ok(value) if Some(&value) == result.as_ref() => {}
            Ok(value) if !fits(&value) && result.as_ref().is_some_and(fits) => runs.breaks_contract = true,
            Ok(_) => runs.differing.push(input.clone()),
            Err(stop) if stop.kind == StopKind::Contract => runs.breaks_contract = true,
            Err(stop) if stop.kind == StopKind::Undetermined => {}
            // An input of function type stands for functions that return.
            Err(stop) if eval::is_fault_of_input(program, input, &stop) => {}
            Err(stop) => {
                runs.endless += usize::from(stop.kind == StopKind::Limit);
                stopping.push(input.clone());
            }
        }
        if runs.breaks_contract || runs.endless >= MOST_ENDLESS_RUNS {
            break;
        }
    }
    runs.differing.extend(stopping);
    runs
}
