//! The search for the repairs of one claim.
//!
//! Tests choose what to try. An edit works once the edited source has been parsed and checked, the claim has been
//! proved in it, and the evaluator has found an input that it admits.

use std::sync::Arc;

use flang_frontend::Linked;
use flang_kernel::encode::Encoder;
use flang_kernel::unknown::UnknownReason;
use flang_kernel::verdict::{Remedy, Repair, Violation, ViolationClass};
use flang_lang::callgraph::{CallGraph, Parts};
use flang_lang::eval::Compiled;
use flang_lang::ir::{ClaimId, DeclarationId, ExprId, Program, Value};
use flang_lang::termination;
use flang_prover::counterexample::Refuter;
use flang_prover::tactics::unfolding::{Attempt, Effort};
use flang_prover::{CachingSolver, ProgramContext, Proofs, Retrial, SolverPool, Store, Worker};

use super::conditions;
use super::cover::{self, Restriction};
use super::edit::Editor;
use super::ordinary::{Finiteness, Premise};
use super::samples::{self, Samples, example_inputs};

const BRIEF: Effort = Effort { fuel: 2, ..Effort::LIGHT };
/// In Z3 resource units, for the repairs of one claim.
const BRIEF_BUDGET: f64 = 3e5;
const THOROUGH_BUDGET: f64 = 1e7;
/// How many inductions may fail for one claim.
const BRIEF_INDUCTIONS: usize = 1;
const THOROUGH_INDUCTIONS: usize = 4;
/// How many sets of types are tried, and then how many sets of conditions or of tests for special numbers.
const TYPE_GUESSES: usize = 2;
const CONDITION_GUESSES: usize = 5;
const EXCLUSION_GUESSES: usize = 8;

/// A program, and what has been proved of it.
pub struct Proved<'a> {
    pub linked: &'a Linked,
    pub context: ProgramContext<'a>,
    pub proofs: &'a Proofs,
    pub store: Option<Arc<dyn Store>>,
}

#[derive(Clone, Copy)]
pub struct Manner {
    pub effort: f64,
    /// The repairs are what was asked for, and not a remark beside a verdict.
    pub is_thorough: bool,
    /// No type is narrowed where the source suggests that its author meant the wider one.
    pub is_cautious: bool,
}

/// The likeliest first.
#[derive(Default)]
pub struct Suggestions {
    pub working: Vec<Repair>,
    /// Neither proved nor refuted by a thorough search. The whole check may yet prove them.
    pub undecided: Vec<Repair>,
    /// Nothing was tried, for want of an [ordinary case](samples::has_ordinary_case).
    pub lacks_evidence: bool,
}

impl Proved<'_> {
    pub fn suggest(
        &self,
        claim: ClaimId,
        violation: &Violation,
        manner: Manner,
        worker: Worker,
    ) -> Suggestions {
        let Proved { linked, context, proofs, .. } = *self;
        let declaration = claim.declaration();
        let editor = Editor::new(linked, context.program, declaration);
        let editor = editor
            .or_else(|| Editor::of_outline(linked, context.program, declaration))
            .filter(|_| !(worker.interrupted)());
        let Some((editor, first)) = editor.zip(violation.counterexamples.first()) else {
            return Suggestions::default();
        };
        let samples = Samples::new(context, claim, violation);
        if samples.passing.is_empty() {
            return Suggestions { lacks_evidence: true, ..Suggestions::default() };
        }
        let solver = &mut CachingSolver::new(worker.solver, self.store.as_deref());
        let (budget, inductions_left) = match manner.is_thorough {
            true => (THOROUGH_BUDGET, THOROUGH_INDUCTIONS),
            false => (BRIEF_BUDGET, BRIEF_INDUCTIONS),
        };
        let mut search = RepairSearch {
            context,
            proofs,
            claim,
            editor,
            samples,
            manner,
            worker: Worker { solver, interrupted: worker.interrupted },
            budget_left: (budget * manner.effort.max(1.0)) as u64,
            inductions_left,
            found: Suggestions::default(),
        };
        search.narrower_types();
        match violation.class() {
            ViolationClass::SpecialOnly => search.exclusions(),
            ViolationClass::Special | ViolationClass::Ordinary => search.conditions(first.failing_part),
        }
        let mut found = search.found;
        let binds_callers = has_callers(context.program, declaration);
        for repair in &mut found.working {
            repair.binds_callers = binds_callers && repair.remedy != Remedy::Qualification;
        }
        found
    }
}

struct RepairSearch<'a> {
    context: ProgramContext<'a>,
    proofs: &'a Proofs,
    claim: ClaimId,
    editor: Editor<'a>,
    samples: Samples,
    manner: Manner,
    worker: Worker<'a>,
    /// No attempt starts once it is spent.
    budget_left: u64,
    inductions_left: usize,
    found: Suggestions,
}

enum Outcome {
    Works,
    /// The claim is false on this input even so.
    Fails(Vec<Value>),
    Undecided,
    /// The edit breaks something else.
    Unusable,
}

/// Picks a set of restrictions that has not been tried.
type Choose = fn(&[Restriction], &Samples, &[Vec<usize>]) -> Option<Vec<usize>>;

impl RepairSearch<'_> {
    fn narrower_types(&mut self) {
        let program = self.context.program;
        let mut types = conditions::narrower_types(program.scope(self.claim.declaration()));
        if self.manner.is_cautious {
            // Nothing calls a proposition, so a narrower type would only make it say less than a guard does.
            let Some(function) = self.claim.declaration().as_function() else { return };
            // With no example and no call, nothing shows what is passed, and a precondition shuts out less.
            if program[function].examples.is_empty() && !has_callers(program, self.claim.declaration()) {
                return;
            }
            let behaviour = self.samples.behaviour(self.context, function);
            types.retain(|(at, ty)| {
                self.editor.may_narrow_unasked(*at, ty)
                    && behaviour.survives(|input| input[*at].fits(program, ty))
            });
        }
        let mut restrictions: Vec<_> = types.iter().map(|(at, _)| Restriction::new(Some(*at))).collect();
        let mut allows = |at: usize, input: &[Value]| input[types[at].0].fits(program, &types[at].1);
        self.search(&mut restrictions, &mut allows, (cover::best, TYPE_GUESSES), |editor, chosen| {
            vec![editor.narrow(&chosen.iter().map(|at| types[*at].clone()).collect::<Vec<_>>())]
        })
    }

    fn conditions(&mut self, failing_part: ExprId) {
        let claim = self.claim;
        let guesses = conditions::guess(&self.editor, self.context.program, claim, failing_part);
        let Some((probe, conditions)) = self.editor.probe(guesses) else { return };
        let termination = termination::analyse(&probe);
        let compiled = Compiled::new(&probe, &termination);
        let mut machine = samples::machine(&compiled);
        let mut restrictions: Vec<_> = conditions.iter().map(|_| Restriction::new(None)).collect();
        let mut allows = |at: usize, input: &[Value]| {
            let value = machine.condition(claim.declaration(), conditions[at].1, input, None);
            matches!(value, Ok(Value::Bool(true)))
        };
        self.search(&mut restrictions, &mut allows, (cover::best, CONDITION_GUESSES), |editor, chosen| {
            editor.assume(claim, &editor.conjunction(chosen.iter().map(|at| conditions[*at].0.as_str())))
        })
    }

    /// Rules out only the special numbers that matter.
    fn exclusions(&mut self) {
        let claim = self.claim;
        let Some(premise) = Premise::of(&self.editor, Finiteness::ByDifference) else { return };
        let mut restrictions: Vec<_> = premise.tests.iter().map(|_| Restriction::new(None)).collect();
        let mut allows = |at: usize, input: &[Value]| premise.tests[at].allows(input);
        self.search(&mut restrictions, &mut allows, (cover::needed, EXCLUSION_GUESSES), |editor, chosen| {
            premise.repairs(editor, claim, chosen)
        })
    }

    /// Tries the edits for the likeliest sets of restrictions, and learns from each counterexample.
    fn search(
        &mut self,
        restrictions: &mut [Restriction],
        allows: &mut dyn FnMut(usize, &[Value]) -> bool,
        (choose, guesses): (Choose, usize),
        edits: impl Fn(&Editor, &[usize]) -> Vec<Repair>,
    ) {
        let mut tried = Vec::new();
        let known = self.found.working.len();
        for _ in 0..guesses {
            if self.found.working.len() > known || self.budget_left == 0 || (self.worker.interrupted)() {
                break;
            }
            for (at, restriction) in restrictions.iter_mut().enumerate() {
                restriction.catch_up(&self.samples, |input| allows(at, input));
            }
            let Some(chosen) = choose(restrictions, &self.samples, &tried) else { break };
            for repair in edits(&self.editor, &chosen) {
                match self.try_out(&repair) {
                    Outcome::Works => self.found.working.push(repair),
                    Outcome::Fails(input) => {
                        self.samples.failing.push(input);
                        break;
                    }
                    // The same condition in its other form would take as long, and seldom do better.
                    Outcome::Undecided if !self.manner.is_thorough => break,
                    Outcome::Undecided => self.found.undecided.push(repair),
                    Outcome::Unusable => {}
                }
            }
            tried.push(chosen);
        }
    }

    fn try_out(&mut self, repair: &Repair) -> Outcome {
        let Some(program) = self.editor.apply(&repair.edits).check().program else {
            return Outcome::Unusable;
        };
        if !has_same_functions(self.context.program, &program) {
            return Outcome::Undecided;
        }
        let termination = termination::analyse(&program);
        let compiled = Compiled::new(&program, &termination);
        let context = ProgramContext { program: &program, termination: &termination, compiled: &compiled };
        let encoder = Encoder::new(&program, &termination);
        let mut refuter = Refuter::new(context, &encoder);
        let declaration = self.claim.declaration();
        let keeps_examples = example_inputs(&program, declaration).all(|it| refuter.admits(declaration, &it));
        if !keeps_examples || !self.samples.passing.iter().any(|it| refuter.returns(declaration, it)) {
            return Outcome::Unusable;
        }

        let Manner { effort, is_thorough, .. } = self.manner;
        let retrial = Retrial { context, earlier: self.proofs, claim: self.claim, assumed: &[] };
        let depth = if is_thorough { Effort::FULL } else { BRIEF };
        let spent = self.worker.solver.spent();
        let attempt = retrial.by_unfolding(depth.times(effort.max(1.0)), self.worker.worker());
        self.budget_left = self.budget_left.saturating_sub(self.worker.solver.spent() - spent);
        match attempt {
            Attempt::Proved(_) => Outcome::Works,
            Attempt::Refuted(input) => Outcome::Fails(input),
            Attempt::Stuck(UnknownReason::Budget | UnknownReason::NoReplay) if !is_thorough => {
                Outcome::Undecided
            }
            Attempt::Stuck(_) if self.inductions_left == 0 || effort == 0.0 => Outcome::Undecided,
            Attempt::Stuck(_)
                if self.editor.is_imperative() && retrial.by_any_means(effort, self.worker.worker()) =>
            {
                Outcome::Works
            }
            Attempt::Stuck(_) if retrial.by_induction(effort, self.worker.worker()) => Outcome::Works,
            Attempt::Stuck(_) => {
                self.inductions_left -= 1;
                Outcome::Undecided
            }
        }
    }
}

fn has_callers(program: &Program, declaration: DeclarationId) -> bool {
    !CallGraph::counting(program, Parts::Body).callers(declaration).is_empty()
}

/// A helper that an edit declares may take the id of another function, and then samples and lemmas do not carry over.
fn has_same_functions(old: &Program, new: &Program) -> bool {
    let mut functions = old.function_ids().map(DeclarationId::Function);
    old.functions.len() <= new.functions.len() && functions.all(|it| old.name_of(it) == new.name_of(it))
}
