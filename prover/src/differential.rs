//! The differential check: the encoding, lemmas and all, against the evaluator on concrete inputs.

mod observation;

use flang_kernel::encode::{Encoder, Execution, Expansion, Goal, Inlining};
use flang_kernel::logic::{Head, Logic, Op, Sort, Term};
use flang_kernel::smt::NumberEncoding;
use flang_lang::diagnostic::problem::Discrepancy;
use flang_lang::eval::{Machine, Stop, StopKind};
use flang_lang::ir::{Arithmetic, DeclarationId, Value};
use flang_solver::{Answer, Solver};

use self::observation::{InputForm, Observation, differs};
use crate::counterexample::Refuter;
use crate::tactics::unfolding::{Effort, Search};
use crate::{ProgramContext, Proofs};

/// Every input is fixed, so a query that needs more than this is not worth waiting for.
const BUDGET: u32 = 200_000;

pub struct DifferentialCheck<'a> {
    pub context: ProgramContext<'a>,
    pub proofs: &'a Proofs,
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
    /// for each number encoding. `turn` varies how they are written. Returns how many were decided.
    pub fn compare(
        &mut self,
        machine: &mut Machine,
        inputs: &[Vec<Value>],
        turn: usize,
    ) -> Result<usize, Disagreement> {
        // What stands for an unknown result is good for one run, and two would disagree on it.
        if inputs.len() > 1 && self.context.program.dialect.conventions().is_imperative {
            return inputs
                .chunks(1)
                .zip(turn..)
                .map(|(input, turn)| self.compare(machine, input, turn))
                .sum();
        }
        let written: Vec<_> =
            inputs.iter().zip(turn..).map(|(it, turn)| (&it[..], input_forms(it)[turn % 4])).collect();
        self.compare_together(machine, &written).map_err(|discrepancy| {
            let culprit =
                written.iter().find_map(|it| Some((it.0, self.compare_together(machine, &[*it]).err()?)));
            let (input, discrepancy) = culprit.unwrap_or((written[0].0, discrepancy));
            Disagreement { input: input.to_vec(), discrepancy }
        })
    }

    /// Compares one input in every form, as a saved one must be.
    pub fn compare_thoroughly(&mut self, machine: &mut Machine, input: &[Value]) -> Option<Discrepancy> {
        input_forms(input)[1..].iter().find_map(|it| self.compare_together(machine, &[(input, *it)]).err())
    }

    fn compare_together(
        &mut self,
        machine: &mut Machine,
        inputs: &[(&[Value], InputForm)],
    ) -> Result<usize, Discrepancy> {
        let encoder = Encoder::new(self.context.program, self.context.termination);
        let logic = encoder.logic();
        let encode = |(input, form): &(&[Value], InputForm)| {
            let observation = observe(machine, self.declaration, input);
            self.case(&encoder, &observation.goal(&encoder, self.declaration, *form)?)
        };
        let cases: Vec<_> = inputs.iter().filter_map(encode).collect();
        let mut ask = |encoding: NumberEncoding, formula: Term| {
            if let Some(truth) = logic.as_bool(formula) {
                return Some(truth);
            }
            match self.solver.solve(&encoding.query(logic, &[formula], &[], BUDGET).ok()?, &|| false) {
                Answer::Satisfiable(_) => Some(true),
                Answer::Unsatisfiable => Some(false),
                Answer::Unknown(_) => None,
            }
        };

        let all_observed = logic.and(cases.iter().flat_map(|case| [case.facts, case.observed]));
        let mut is_decided = false;
        for encoding in NumberEncoding::for_formula(logic, &[all_observed]) {
            match ask(encoding, all_observed) {
                Some(false) => return Err(Discrepancy::ResultExcluded { layer: encoding.name() }),
                answer => is_decided |= answer.is_some(),
            }
        }
        for encoding in [NumberEncoding::Integers, NumberEncoding::Floats] {
            let exact: Vec<_> =
                cases.iter().filter(|it| exact_encoding(logic, it) == Some(encoding)).collect();
            let some_differs = logic.or(exact.iter().map(|case| logic.not(case.observed)));
            let admits_other = logic.and(exact.iter().map(|case| case.facts).chain([some_differs]));
            if ask(encoding, admits_other) == Some(true) {
                return Err(Discrepancy::OtherResultAdmitted { layer: encoding.name() });
            }
        }
        Ok(if is_decided { cases.len() } else { 0 })
    }

    fn case(&self, encoder: &Encoder, goal: &Goal) -> Option<Case> {
        let lemmas = |function| self.proofs.lemmas.of(function);
        let mut expansion = Expansion::new(encoder, &lemmas, goal, Inlining::Eager).ok()?;
        expansion.saturate().ok()?;
        expansion.unfold().ok()?;
        let facts = encoder.logic().and(expansion.assumptions.iter().copied());
        let observed = expansion.conclusion.value;
        (!expansion.is_full()).then(|| Case { facts, observed, is_complete: expansion.frontier().is_empty() })
    }

    /// An admissible input other than those `known`, from the solver.
    pub fn seed(&mut self, known: &[Vec<Value>]) -> Option<Vec<Value>> {
        let encoder = Encoder::new(self.context.program, self.context.termination);
        let declaration = self.declaration;
        let clauses = Vec::from_iter(0..self.context.program.scope(declaration).requires.len());
        let mut goal = Execution::of(&encoder, declaration).ok()?.conflict_goal(&clauses);
        goal.assumptions.extend(known.iter().filter_map(|it| differs(encoder.logic(), &goal.inputs, it)));

        let mut refuter = Refuter::new(self.context, &encoder);
        let lemmas = |function| self.proofs.lemmas.of(function);
        let mut search =
            Search { encoder: &encoder, solver: self.solver, interrupted: &|| false, lemmas: &lemmas };
        let effort = Effort { fuel: 8, floats: 0, invariants: false, ..Effort::LIGHT };
        search.attempt(&goal, effort, &mut |input| refuter.admits(declaration, input)).refutation()
    }
}

/// In the proportions in which to use them. Variables are what costs the solver time, so a larger
/// input gets fewer of them.
fn input_forms(input: &[Value]) -> [InputForm; 4] {
    use InputForm::{Constants, Leaves, Whole};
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

/// The encoding that leaves nothing about `case` open, if there is one.
fn exact_encoding(logic: &Logic, case: &Case) -> Option<NumberEncoding> {
    let formula = [case.facts, case.observed];
    let mut calculates = false;
    for node in logic.subterms(&formula).into_iter().map(|term| logic.node(term)) {
        match node.head {
            Head::Op(Op::Uninterpreted(_) | Op::UninterpretedReturns(_) | Op::Exists(_)) => return None,
            Head::Op(Op::Apply | Op::ApplyReturns | Op::Range | Op::Rounds(_)) | Head::FitsFunction(_) => {
                return None;
            }
            Head::Op(Op::Arithmetic(Arithmetic::Remainder)) if node.sort == Sort::Number => return None,
            Head::Op(Op::Arithmetic(_)) => calculates |= node.sort == Sort::Number,
            _ => {}
        }
    }
    let encoding = if calculates { NumberEncoding::Floats } else { NumberEncoding::Integers };
    (case.is_complete && NumberEncoding::for_formula(logic, &formula).contains(&encoding)).then_some(encoding)
}
