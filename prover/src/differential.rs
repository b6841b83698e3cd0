//! The differential check: the encoding, lemmas and all, against the evaluator on concrete inputs.

use flang_kernel::encode::{Encoder, Execution, Expansion, Goal, Inlining, Observation, Spelling};
use flang_kernel::logic::{Head, Op, Sort, Term};
use flang_kernel::smt::Layer;
use flang_lang::diagnostic::problem::Discrepancy;
use flang_lang::eval::{Machine, Stop, StopKind};
use flang_lang::ir::{Arithmetic, DeclarationId, Value};
use flang_solver::{Answer, Solver};

use crate::counterexample::Refuter;
use crate::tactics::unfolding::{Attempt, Effort, Search};
use crate::{ProgramContext, Proofs};

/// Every input is fixed, so a query that needs more than this is not worth waiting for.
const BUDGET: u32 = 200_000;

pub struct DifferentialCheck<'a> {
    pub context: ProgramContext<'a>,
    pub knowledge: &'a Proofs,
    pub declaration: DeclarationId,
    pub solver: &'a mut dyn Solver,
}

pub struct Disagreement {
    pub input: Vec<Value>,
    pub discrepancy: Discrepancy,
}

/// One input, with everything that the prover would assume about it.
struct Case {
    facts: Term,
    observed: Term,
    /// No call is left unopened.
    is_complete: bool,
}

impl DifferentialCheck<'_> {
    /// Compares `inputs`, which must fit their types but may break the preconditions, in one query
    /// for each number layer. `turn` varies how they are spelled. Returns how many were decided.
    pub fn compare(
        &mut self,
        machine: &mut Machine,
        inputs: &[Vec<Value>],
        turn: usize,
    ) -> Result<usize, Disagreement> {
        let spelled = inputs.iter().zip(turn..).map(|(input, turn)| (&input[..], spellings(input)[turn % 4]));
        let spelled: Vec<_> = spelled.collect();
        self.compare_together(machine, &spelled).map_err(|discrepancy| {
            let mut cases = spelled.iter();
            let culprit =
                cases.find_map(|case| Some((case.0, self.compare_together(machine, &[*case]).err()?)));
            let (input, discrepancy) = culprit.unwrap_or((spelled[0].0, discrepancy));
            Disagreement { input: input.to_vec(), discrepancy }
        })
    }

    /// Compares one input in every spelling, as a saved one must be.
    pub fn compare_thoroughly(&mut self, machine: &mut Machine, input: &[Value]) -> Option<Discrepancy> {
        spellings(input)[1..].iter().find_map(|it| self.compare_together(machine, &[(input, *it)]).err())
    }

    fn compare_together(
        &mut self,
        machine: &mut Machine,
        inputs: &[(&[Value], Spelling)],
    ) -> Result<usize, Discrepancy> {
        let encoder = Encoder::new(self.context.program, self.context.termination);
        let logic = &encoder.logic;
        let encode = |(input, spelling): &(&[Value], Spelling)| {
            let observation = observe(machine, self.declaration, input);
            self.case(&encoder, &encoder.observed(self.declaration, &observation, *spelling)?)
        };
        let cases: Vec<_> = inputs.iter().filter_map(encode).collect();
        let mut ask = |layer: Layer, formula: Term| match logic.as_bool(formula) {
            Some(truth) => Some(truth),
            None => match self.solver.solve(&layer.query(logic, &[formula], &[], BUDGET).ok()?, &|| false) {
                Answer::Satisfiable(_) => Some(true),
                Answer::Unsatisfiable => Some(false),
                Answer::Unknown(_) => None,
            },
        };

        let all_observed = logic.and(cases.iter().flat_map(|case| [case.facts, case.observed]));
        let mut is_decided = false;
        for layer in Layer::for_formula(logic, &[all_observed]) {
            match ask(layer, all_observed) {
                Some(false) => return Err(Discrepancy::ResultExcluded { layer: layer.name() }),
                answer => is_decided |= answer.is_some(),
            }
        }
        for layer in [Layer::Integers, Layer::Floats] {
            let exact: Vec<_> =
                cases.iter().filter(|case| exact_layer(&encoder, case) == Some(layer)).collect();
            let some_differs = logic.or(exact.iter().map(|case| logic.not(case.observed)));
            if ask(layer, logic.and(exact.iter().map(|case| case.facts).chain([some_differs]))) == Some(true)
            {
                return Err(Discrepancy::OtherResultAdmitted { layer: layer.name() });
            }
        }
        Ok(if is_decided { cases.len() } else { 0 })
    }

    fn case(&self, encoder: &Encoder, goal: &Goal) -> Option<Case> {
        let lemmas = |function| self.knowledge.lemmas.of(function);
        let mut expansion = Expansion::new(encoder, &lemmas, goal, Inlining::Eager).ok()?;
        expansion.saturate().ok()?;
        expansion.unfold().ok()?;
        let facts = encoder.logic.and(expansion.assumptions.iter().copied());
        let observed = expansion.conclusion.value;
        (!expansion.is_full()).then(|| Case { facts, observed, is_complete: expansion.frontier().is_empty() })
    }

    /// An admissible input other than those `known`, from the solver.
    pub fn seed(&mut self, known: &[Vec<Value>]) -> Option<Vec<Value>> {
        let encoder = Encoder::new(self.context.program, self.context.termination);
        let declaration = self.declaration;
        let clauses = Vec::from_iter(0..self.context.program.scope(declaration).requires.len());
        let mut goal = Execution::of(&encoder, declaration).ok()?.conflict_goal(&clauses);
        goal.assumptions.extend(known.iter().filter_map(|input| encoder.differs(&goal.inputs, input)));

        let mut refuter = Refuter::new(self.context, &encoder);
        let lemmas = |function| self.knowledge.lemmas.of(function);
        let mut search =
            Search { encoder: &encoder, solver: self.solver, interrupted: &|| false, lemmas: &lemmas };
        let effort = Effort { fuel: 8, floats: 0, invariants: false, ..Effort::LIGHT };
        match search.attempt(&goal, effort, &mut |input| refuter.admits(declaration, input)) {
            Attempt::Refuted(input) => Some(input),
            _ => None,
        }
    }
}

/// In the proportions in which to use them. Variables are what costs the solver time, so a larger
/// input gets fewer of them.
fn spellings(input: &[Value]) -> [Spelling; 4] {
    use Spelling::{Constants, Leaves, Whole};
    match Value::leaves(input).len() {
        0..=5 => [Leaves, Whole, Leaves, Constants],
        6..=12 => [Constants, Leaves, Constants, Constants],
        _ => [Constants; 4],
    }
}

fn observe(machine: &mut Machine, declaration: DeclarationId, input: &[Value]) -> Observation {
    let program = machine.program();
    let settled = |outcome: Result<Value, Stop>| match outcome {
        Ok(value) => Some(Some(value)),
        Err(stop) => (stop.kind == StopKind::Fault).then_some(None),
    };
    let body = declaration.as_function().and_then(|function| settled(machine.call(function, input)));
    let result = body.as_ref().and_then(Option::as_ref);
    let mut evaluate = |condition, result| {
        let truth = settled(machine.condition(declaration, condition, input, result))?;
        Some((condition, truth.map(|truth| truth == Value::Bool(true))))
    };

    let mut conditions = Vec::new();
    let is_admissible = program.scope(declaration).requires.iter().all(|clause| {
        let evaluated = evaluate(clause.condition, None);
        conditions.extend(evaluated);
        matches!(evaluated, Some((_, Some(true))))
    });
    if is_admissible && (result.is_some() || matches!(declaration, DeclarationId::Proposition(_))) {
        let claims = program.claims_of(declaration).into_iter();
        conditions.extend(claims.filter_map(|claim| evaluate(program.claim(claim).condition, result)));
    }
    Observation { input: input.to_vec(), body, conditions }
}

/// The layer that leaves nothing about `case` open, if there is one.
fn exact_layer(encoder: &Encoder, case: &Case) -> Option<Layer> {
    let logic = &encoder.logic;
    let formula = [case.facts, case.observed];
    let mut calculates = false;
    for node in logic.subterms(&formula).into_iter().map(|term| logic.node(term)) {
        match node.head {
            Head::Op(Op::Uninterpreted(_) | Op::UninterpretedReturns(_) | Op::Exists(_)) => return None,
            Head::Op(Op::Apply | Op::ApplyReturns) | Head::FitsFunction(_) => return None,
            Head::Op(Op::Arithmetic(Arithmetic::Remainder)) if node.sort == Sort::Number => return None,
            Head::Op(Op::Arithmetic(_)) => calculates |= node.sort == Sort::Number,
            _ => {}
        }
    }
    let layer = if calculates { Layer::Floats } else { Layer::Integers };
    (case.is_complete && Layer::for_formula(logic, &formula).contains(&layer)).then_some(layer)
}
