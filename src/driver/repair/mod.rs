//! Edits that make a violated claim true.
//!
//! Tests choose what to try. An edit is offered only once the edited source has been parsed and
//! checked, the claim has been proved in it, and the evaluator has found an input that it admits.

mod conditions;
mod cover;
mod edit;
mod samples;

use flang_frontend::Linked;
use flang_kernel::encode::{Encoder, Property};
use flang_kernel::verdict::{ClaimStatus, Remedy, Repair, Verdicts};
use flang_lang::callgraph::{CallGraph, Parts};
use flang_lang::diagnostic::FileId;
use flang_lang::eval::Compiled;
use flang_lang::ir::{ClaimId, DeclarationId, ExprId, Value};
use flang_lang::termination;
use flang_prover::ProgramContext;
use flang_prover::counterexample::Refuter;
use flang_prover::tactics::unfolding::{Attempt, Effort, Search};
use flang_solver::Solver;

use cover::Restriction;
use edit::Editor;
use samples::{Samples, example_inputs};

const EFFORT: Effort = Effort { fuel: 2, ..Effort::LIGHT };
/// In Z3 resource units, for the repairs of one claim.
const BUDGET: u64 = 300_000;
/// How many sets of types are tried, and then how many sets of conditions.
const TYPE_GUESSES: usize = 2;
const CONDITION_GUESSES: usize = 5;

/// Gives each violated claim of the root file the repairs that can be found for it.
pub fn add_repairs(
    linked: &Linked,
    context: ProgramContext,
    verdicts: &mut Verdicts,
    solver: &mut dyn Solver,
    interrupted: &dyn Fn() -> bool,
) {
    let lemmas: &Vec<_> = &verdicts.claims.iter().filter(|it| it.is_proved()).map(|it| it.claim).collect();
    for verdict in &mut verdicts.claims {
        if let ClaimStatus::Violated(violation) = &mut verdict.status
            && context.program.claim(verdict.claim).span.file == FileId::ROOT
            && !interrupted()
            && let Some(failing_part) = violation.counterexamples.first().map(|it| it.failing_part)
            && let Some(editor) = Editor::new(linked, context.program, verdict.claim)
        {
            let samples = Samples::new(context, verdict.claim, violation);
            let limit = solver.spent() + BUDGET;
            let claim = verdict.claim;
            let search = RepairSearch { context, claim, editor, samples, lemmas, solver, limit, interrupted };
            violation.repairs = search.repairs(failing_part);
        }
    }
}

struct RepairSearch<'a> {
    context: ProgramContext<'a>,
    claim: ClaimId,
    editor: Editor<'a>,
    samples: Samples,
    lemmas: &'a [ClaimId],
    solver: &'a mut dyn Solver,
    /// No attempt starts once the solver has spent this.
    limit: u64,
    interrupted: &'a dyn Fn() -> bool,
}

enum Outcome {
    Works,
    /// The claim is false on this input even so.
    Fails(Vec<Value>),
    /// The edit breaks something else, or no proof was found.
    Unusable,
}

impl RepairSearch<'_> {
    fn repairs(mut self, failing_part: ExprId) -> Vec<Repair> {
        if self.samples.passing.is_empty() {
            return Vec::new();
        }
        let mut repairs = self.narrower_types();
        repairs.extend(self.conditions(failing_part));
        let calls = CallGraph::counting(self.context.program, Parts::Body);
        let binds_callers = !calls.callers(self.claim.declaration()).is_empty();
        for repair in &mut repairs {
            repair.binds_callers = binds_callers && repair.remedy != Remedy::Qualification;
        }
        repairs
    }

    fn narrower_types(&mut self) -> Vec<Repair> {
        let program = self.context.program;
        let types = conditions::narrower_types(program.scope(self.claim.declaration()));
        let mut restrictions: Vec<_> = types.iter().map(|(at, _)| Restriction::new(Some(*at))).collect();
        let mut allows = |at: usize, input: &[Value]| input[types[at].0].fits(program, &types[at].1);
        self.search(&mut restrictions, &mut allows, TYPE_GUESSES, |editor, chosen| {
            vec![editor.narrow(&chosen.iter().map(|at| types[*at].clone()).collect::<Vec<_>>())]
        })
    }

    fn conditions(&mut self, failing_part: ExprId) -> Vec<Repair> {
        let guesses = conditions::guess(&self.editor, self.context.program, self.claim, failing_part);
        let Some((probe, conditions)) = self.editor.probe(guesses) else { return Vec::new() };
        let termination = termination::analyse(&probe);
        let compiled = Compiled::new(&probe, &termination);
        let declaration = self.claim.declaration();
        let mut machine = samples::machine(&compiled);
        let mut restrictions: Vec<_> = conditions.iter().map(|_| Restriction::new(None)).collect();
        let mut allows = |at: usize, input: &[Value]| {
            matches!(machine.condition(declaration, conditions[at].1, input, None), Ok(Value::Bool(true)))
        };
        self.search(&mut restrictions, &mut allows, CONDITION_GUESSES, |editor, chosen| {
            let condition = editor.conjunction(chosen.iter().map(|at| conditions[*at].0.as_str()));
            // A guard on a proposition is all that qualifying it could say.
            let qualified = declaration.as_function().map(|_| editor.qualify(&condition));
            [editor.require(&condition)].into_iter().chain(qualified).collect()
        })
    }

    /// Tries the edits for the likeliest sets of restrictions, and learns from each counterexample.
    fn search(
        &mut self,
        restrictions: &mut [Restriction],
        allows: &mut dyn FnMut(usize, &[Value]) -> bool,
        guesses: usize,
        edits: impl Fn(&Editor, &[usize]) -> Vec<Repair>,
    ) -> Vec<Repair> {
        let mut tried = Vec::new();
        for _ in 0..guesses {
            if self.solver.spent() >= self.limit || (self.interrupted)() {
                break;
            }
            for (at, restriction) in restrictions.iter_mut().enumerate() {
                restriction.catch_up(&self.samples, |input| allows(at, input));
            }
            let Some(chosen) = cover::best(restrictions, &self.samples, &tried) else { break };
            let mut working = Vec::new();
            for repair in edits(&self.editor, &chosen) {
                match self.try_out(&repair) {
                    Outcome::Works => working.push(repair),
                    Outcome::Fails(input) => {
                        self.samples.failing.push(input);
                        break;
                    }
                    Outcome::Unusable => {}
                }
            }
            if !working.is_empty() {
                return working;
            }
            tried.push(chosen);
        }
        Vec::new()
    }

    fn try_out(&mut self, repair: &Repair) -> Outcome {
        let Some(program) = self.editor.apply(&repair.edits).check().program else {
            return Outcome::Unusable;
        };
        let termination = termination::analyse(&program);
        let claim = self.claim;
        let compiled = Compiled::new(&program, &termination);
        let encoder = Encoder::new(&program, &termination);
        let context = ProgramContext { program: &program, termination: &termination, compiled: &compiled };
        let mut refuter = Refuter::new(context, &encoder);

        let declaration = claim.declaration();
        let keeps_examples = example_inputs(&program, declaration).all(|it| refuter.admits(declaration, &it));
        if !keeps_examples || !self.samples.passing.iter().any(|it| refuter.returns(declaration, it)) {
            return Outcome::Unusable;
        }

        let property = Property::Claim(claim);
        let Ok((goal, _)) = encoder.goal(property, &[property]) else { return Outcome::Unusable };
        // An edit only takes inputs away, so what was proved stays true.
        let lemmas = |function| {
            let own = self.lemmas.iter().filter(|it| it.declaration() == DeclarationId::Function(function));
            own.map(|lemma| Property::Claim(*lemma)).collect()
        };
        let mut search =
            Search { encoder: &encoder, solver: self.solver, interrupted: self.interrupted, lemmas: &lemmas };
        match search.attempt(&goal, EFFORT, &mut |input| refuter.violates(claim, input)) {
            Attempt::Proved { .. } => Outcome::Works,
            Attempt::Refuted(input) => Outcome::Fails(input),
            Attempt::Stuck(_) => Outcome::Unusable,
        }
    }
}
