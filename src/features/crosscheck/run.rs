//! The three checks, input by input.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use flang_kernel::verdict::{ClaimStatus, FaultStatus, Input, ViolationClass};
use flang_lang::diagnostic::problem::Discrepancy;
use flang_lang::diagnostic::{Bilingual, Lang};
use flang_lang::eval::{self, Checks, Compiled, Judgement, Limits, Machine, StopKind};
use flang_lang::ir::print::{example_source, value_source};
use flang_lang::ir::{ClaimId, DeclarationId, ExprId, ExprKind, Program, Value};
use flang_prover::counterexample::special_numbers;
use flang_prover::{DifferentialCheck, ProgramContext, describe_input, shrink};
use flang_solver::Solver;
use rustc_hash::FxHashSet;

use super::generator::Generator;
use super::{ClaimReport, DeclarationReport, Failure, Mismatch, Options, Target};

const STEPS_PER_INPUT: u64 = 500_000;
/// How many inputs go into one query.
const BATCH: usize = 4;
/// Drawing ends after this many inputs in a row that were repeats or not admissible.
const PATIENCE: usize = 2_000;
const SOLVER_SEEDS: usize = 4;
/// Shrinking a disagreement with the encoding costs queries for each step.
const MAX_SHRINK_COMPARISONS: usize = 60;

struct Run<'r> {
    target: &'r Target,
    differential: DifferentialCheck<'r>,
    machine: Machine<'r>,
    generator: Generator<'r>,
    report: DeclarationReport,
    seen: FxHashSet<u64>,
    admissible: usize,
    /// How many inputs outside the preconditions were compared.
    inadmissible: usize,
    uncompared: Vec<Vec<Value>>,
    /// How many failures and mismatches have been told.
    told: usize,
}

impl Target {
    /// Runs the `saved` inputs, the examples and the prover's counterexamples, and then new inputs.
    pub fn fuzz(
        &self,
        declaration: DeclarationId,
        saved: &[Vec<(String, String)>],
        options: Options,
        solver: &mut dyn Solver,
    ) -> DeclarationReport {
        let program = &self.program;
        let blank_report = |claim| {
            let is_proved = self.verdicts.claims.iter().any(|it| it.claim == claim && it.is_proved());
            ClaimReport { claim, is_proved, inputs: 0, unreached: branches_of(program, claim), failure: None }
        };
        let claims: Vec<_> = program.claims_of(declaration).into_iter().map(blank_report).collect();
        let traced = claims.iter().flat_map(|claim| claim.unreached.iter().copied()).collect();
        let compiled = Compiled::tracing(program, &self.termination, traced);
        let observing = Compiled::observing(program, &self.termination);
        let context = ProgramContext { program, termination: &self.termination, compiled: &compiled };
        let limits = Limits { steps: STEPS_PER_INPUT, ..Limits::default() };
        let report =
            DeclarationReport { declaration, compared: 0, claims, mismatches: Vec::new(), stale: Vec::new() };
        let mut run = Run {
            target: self,
            differential: DifferentialCheck { context, proofs: &self.proofs, declaration, solver },
            machine: Machine::new(&compiled, limits, Checks::Meaning),
            generator: Generator::new(self, &observing, declaration, options.seed, options.cases),
            report,
            seen: FxHashSet::default(),
            admissible: 0,
            inadmissible: 0,
            uncompared: Vec::new(),
            told: 0,
        };
        run.replay_saved(saved);
        for (_, input) in run.machine.example_inputs(declaration) {
            run.try_input(input);
        }
        run.replay_counterexamples();
        run.explore(options);
        run.compare_batch();
        run.tell(options);
        run.report
    }
}

/// Those of the claim and of its function, or for a proposition of the functions that it names.
fn branches_of(program: &Program, claim: ClaimId) -> Vec<ExprId> {
    let condition = program.claim(claim).condition;
    let callee = |expr: ExprId| match program[expr].kind {
        ExprKind::Call { function, .. } => Some(function),
        _ => None,
    };
    let functions: Vec<_> = match claim {
        ClaimId::Postcondition(function, _) => vec![function],
        ClaimId::Proposition(_) => program.walk(condition).filter_map(callee).collect(),
    };
    let roots = functions.into_iter().map(|function| program[function].body).chain([condition]);
    let mut branches: Vec<_> = roots.flat_map(|root| eval::branches(program, root)).collect();
    branches.sort_by_key(|branch| (program[*branch].span, *branch));
    branches.dedup();
    branches
}

impl Run<'_> {
    fn replay_saved(&mut self, saved: &[Vec<(String, String)>]) {
        for (position, source) in saved.iter().enumerate() {
            let input = self.target.read_input(self.report.declaration, source);
            if let Some(input) = input.filter(|input| self.fits(input)) {
                if let Some(discrepancy) = self.differential.compare_thoroughly(&mut self.machine, &input) {
                    self.mismatch(None, &input, discrepancy);
                }
                self.try_input(input);
                continue;
            }
            let written = source.iter().map(|(name, text)| (name.clone(), Bilingual::new(text, text)));
            if self.try_with_helpers(&Input(written.collect()), Lang::En).is_none() {
                self.report.stale.push(position);
            }
        }
    }

    /// From their printed text, as a user would.
    fn replay_counterexamples(&mut self) {
        let target = self.target;
        let declaration = self.report.declaration;
        for verdict in target.verdicts.claims.iter().filter(|it| it.claim.declaration() == declaration) {
            let ClaimStatus::Violated(violation) = &verdict.status else { continue };
            for (counterexample, lang) in violation.counterexamples.iter().zip([Lang::En, Lang::Ru]) {
                let input = &counterexample.input;
                if self.try_with_helpers(input, lang).is_some_and(|it| it.contains(&verdict.claim)) {
                    continue;
                }
                let values = target.read_input(declaration, &input.in_language(lang));
                match values.filter(|values| self.violates(verdict.claim, values)) {
                    Some(values) => _ = self.try_input(values),
                    None => self.report.mismatches.push(Mismatch {
                        claim: Some(verdict.claim),
                        input: input.clone(),
                        discrepancy: Discrepancy::DoesNotReplay,
                    }),
                }
            }
        }
    }

    /// The claims that `input` violates, if it holds helpers and can be read.
    fn try_with_helpers(&mut self, input: &Input, lang: Lang) -> Option<Vec<ClaimId>> {
        let violated =
            self.target.violated_with_helpers(self.report.declaration, &input.in_language(lang))?;
        for report in self.report.claims.iter_mut().filter(|report| violated.contains(&report.claim)) {
            report.inputs += 1;
            // An example could not name a helper, so there is none to paste.
            report.failure.get_or_insert_with(|| Failure { input: input.clone(), example: None });
            if report.is_proved {
                let claim = Some(report.claim);
                let discrepancy = Discrepancy::ProvedButViolated;
                self.report.mismatches.push(Mismatch { claim, input: input.clone(), discrepancy });
            }
        }
        Some(violated)
    }

    fn explore(&mut self, options: Options) {
        let goal = self.admissible.saturating_add(options.cases);
        let mut fruitless = 0;
        let mut has_asked = false;
        while self.admissible < goal && fruitless < PATIENCE && !(options.out_of_time)() {
            self.tell(options);
            if self.generator.is_starved() && !std::mem::replace(&mut has_asked, true) {
                for _ in 0..SOLVER_SEEDS {
                    let Some(seed) = self.differential.seed(self.generator.admissible()) else { break };
                    self.try_input(seed);
                }
            }
            let Some(input) = self.generator.draw() else { break };
            fruitless = if self.try_input(input) { 0 } else { fruitless + 1 };
        }
    }

    fn tell(&mut self, options: Options) {
        let found = self.report.claims.iter().filter(|it| it.failure.is_some()).count()
            + self.report.mismatches.len();
        if std::mem::replace(&mut self.told, found) < found {
            (options.on_failure)(&self.report);
        }
    }

    fn fits(&self, input: &[Value]) -> bool {
        let program = &self.target.program;
        let params = program.scope(self.report.declaration).params();
        params.iter().zip(input).all(|(param, value)| value.fits(program, &param.ty))
    }

    /// Says whether the input was new and admissible.
    fn try_input(&mut self, input: Vec<Value>) -> bool {
        let text: Vec<_> = input.iter().map(|it| value_source(&self.target.program, it, Lang::En)).collect();
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(text);
        if !self.fits(&input) || !self.seen.insert(hash) {
            return false;
        }
        let is_admissible = self.machine.admits(self.report.declaration, &input).is_ok();
        self.generator.note(&input, is_admissible);
        if is_admissible {
            self.admissible += 1;
            self.check_faults(&input);
            (0..self.report.claims.len()).for_each(|position| self.check_claim(position, &input));
        } else if self.inadmissible <= 2 + self.admissible / 2 {
            // Lemmas must say nothing false of a call outside the preconditions.
            self.inadmissible += 1;
        } else {
            return false;
        }
        self.uncompared.push(input);
        if self.uncompared.len() == BATCH {
            self.compare_batch();
        }
        is_admissible
    }

    fn check_faults(&mut self, input: &[Value]) {
        let DeclarationId::Function(function) = self.report.declaration else { return };
        let target = self.target;
        let Err(stop) = self.machine.call(function, input) else { return };
        let Some(site) = stop.site.filter(|_| stop.kind == StopKind::Fault) else { return };
        let mut faults =
            target.verdicts.faults.iter().filter(|it| it.function == function && it.site == site);
        // A recursive call may arrive outside the types and preconditions, which is an error of its own.
        if !target.termination.is_recursive(function)
            && !has_null(input)
            && faults.any(|fault| matches!(fault.status, FaultStatus::Impossible(_)))
        {
            self.mismatch(None, input, Discrepancy::ImpossibleFault);
        }
    }

    fn violates(&mut self, claim: ClaimId, input: &[Value]) -> bool {
        let judgement = eval::judge(&mut self.machine, claim, input);
        is_violation(&self.target.program, &judgement, input)
    }

    fn check_claim(&mut self, position: usize, input: &[Value]) {
        let program = &self.target.program;
        let claim = self.report.claims[position].claim;
        self.machine.entered.clear();
        let judgement = eval::judge(&mut self.machine, claim, input);
        let is_violated = is_violation(program, &judgement, input);
        let report = &mut self.report.claims[position];
        if is_violated || judgement == Judgement::Holds {
            report.inputs += 1;
            report.unreached.retain(|branch| !self.machine.entered.contains(branch));
        }
        if is_violated {
            self.check_class(claim, input);
        }
        if !is_violated || self.report.claims[position].failure.is_some() {
            return;
        }
        let small = shrink(self.differential.context, claim.declaration(), input.to_vec(), |other| {
            self.violates(claim, other)
        });
        let as_example = |value| Bilingual::from_fn(|lang| example_source(program, value, lang));
        let described = describe_input(program, claim.declaration(), &small);
        let example = match &eval::judge(&mut self.machine, claim, &small) {
            Judgement::Violated { result: Some(result), .. } => {
                let names = described.0.iter().map(|(name, _)| name.clone());
                Some((Input(names.zip(small.iter().map(as_example)).collect()), as_example(result)))
            }
            _ => None,
        };
        self.report.claims[position].failure = Some(Failure { input: described, example });
        if self.report.claims[position].is_proved {
            self.mismatch(Some(claim), &small, Discrepancy::ProvedButViolated);
        }
    }

    /// `input` violates `claim`, which may have been proved of all ordinary inputs.
    fn check_class(&mut self, claim: ClaimId, input: &[Value]) {
        let mut verdicts = self.target.verdicts.claims.iter();
        if special_numbers(input).is_empty()
            && verdicts.any(|it| it.claim == claim && it.class() == Some(ViolationClass::SpecialOnly))
        {
            self.mismatch(Some(claim), input, Discrepancy::ProvedButViolated);
        }
    }

    fn compare_batch(&mut self) {
        let batch = std::mem::take(&mut self.uncompared);
        // One disagreement is enough, and more of the same would hide the rest of the report.
        if batch.is_empty() || !self.report.mismatches.is_empty() {
            return;
        }
        let disagreement = match self.differential.compare(&mut self.machine, &batch, self.seen.len()) {
            Ok(count) => {
                self.report.compared += count;
                return;
            }
            Err(disagreement) => disagreement,
        };
        let mut discrepancy = disagreement.discrepancy;
        let mut tries = 0..MAX_SHRINK_COMPARISONS;
        let small = shrink(self.differential.context, self.report.declaration, disagreement.input, |other| {
            if !self.fits(other) || tries.next().is_none() {
                return false;
            }
            let found = self.differential.compare_thoroughly(&mut self.machine, other);
            found.map(|found| discrepancy = found).is_some()
        });
        self.mismatch(None, &small, discrepancy);
    }

    fn mismatch(&mut self, claim: Option<ClaimId>, input: &[Value], discrepancy: Discrepancy) {
        if !self.report.mismatches.iter().any(|it| it.claim == claim && it.discrepancy == discrepancy) {
            let input = describe_input(&self.target.program, self.report.declaration, input);
            self.report.mismatches.push(Mismatch { claim, input, discrepancy });
        }
    }
}

pub(super) fn is_violation(program: &Program, judgement: &Judgement, input: &[Value]) -> bool {
    matches!(judgement, Judgement::Violated { error, .. } if error.as_ref().is_none_or(|stop| !eval::is_fault_of_input(program, input, stop)))
}

/// Fault sites are proved for runs in which no `ничто` is read as a value.
fn has_null(input: &[Value]) -> bool {
    Value::leaves(input).into_iter().any(|leaf| matches!(leaf, Value::Nothing))
}
