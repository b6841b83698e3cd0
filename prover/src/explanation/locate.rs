//! From a claim to the first of its cases that is not proved.

use flang_kernel::encode::{Property, Reading, Statement};
use flang_kernel::logic::{Callee, Outcome, Term};
use flang_kernel::verdict::Turn;
use flang_lang::diagnostic::Bilingual;
use flang_lang::ir::{Connective, DeclarationId, ExprId, ExprKind, FunctionId};

use super::Inquiry;
use crate::induction::invariants::{Call, Iteration, mentions, substitute};

/// How many calls deep the branches of a case are followed, and how many are opened to find a fold.
const MOST_CALLS: usize = 2;
const MOST_OPENINGS: usize = 4;
const MOST_UNKNOWNS: usize = 4;

/// A body or a claim, as it was read on some arguments.
pub struct Opened {
    pub declaration: DeclarationId,
    pub reading: Reading,
}

impl Inquiry<'_, '_, '_> {
    /// `goal` is the statement of the claim.
    pub(super) fn locate(&mut self, goal: &Statement) -> Option<()> {
        let logic = self.logic;
        let program = logic.program;
        let declaration = self.claim.declaration();
        let params = logic.params(goal.params.iter().cloned());
        let generic = self.view.encoder.generic_types(declaration);
        self.names = self.decimals();
        self.name_params(declaration, &params);
        let own = declaration.as_function().map(|it| logic.call(logic.function(it, &generic), &params));
        let own = own.and_then(|outcome| Call::of(logic, outcome.value));
        let body = own.as_ref().map(|call| self.open(call).ok_or(())).transpose().ok()?;

        let root = program.claim(self.claim).condition;
        let result = body.map(|(_, outcome)| outcome.value);
        let (claimed, reading) = self.view.encoder.read(declaration, root, &generic, &params, result).ok()?;
        let mut premises = [goal.premises.as_slice(), &[claimed.returns]].concat();
        if let Some((call, (_, outcome))) = own.as_ref().zip(body) {
            premises = premises
                .into_iter()
                .map(|it| logic.replace(it, call.returns(logic), outcome.returns))
                .collect();
            premises.extend(self.hypotheses(call, outcome));
        }
        let whole = Statement::new(logic, goal.params.clone(), &premises, claimed.value);
        let mut parts = Vec::new();
        self.parts(&reading, root, whole, &mut parts);
        self.readings.push(Opened { declaration, reading });

        let (last, others) = parts.split_last()?;
        let failing = others.iter().find(|(_, part)| self.holds_in_the_end(part) != Some(true));
        let (part, mut case) = failing.unwrap_or(last).clone();
        self.explanation.part = Some(part).filter(|_| parts.len() > 1 && !(self.interrupted)());
        if let Some((function, (at, _))) = declaration.as_function().zip(body) {
            case = self.descend(at, program[function].body, case, &[], 0);
            let is_recursive =
                |it: &Call| matches!(it.callee, Callee::Function(callee, _) if callee == function);
            self.explanation
                .path
                .extend(self.calls(case.conclusion).iter().any(is_recursive).then_some(Turn::Recursion));
        }
        self.conjecture(&case);
        let iteration = self.iteration(&case).filter(|_| !self.explanation.path.contains(&Turn::Recursion));
        if let Some((iteration, flat)) = iteration {
            case = self.locate_step(&iteration, &flat).unwrap_or(case);
        }
        self.note_unknowns(&case);
        Some(())
    }

    fn name_params(&mut self, declaration: DeclarationId, args: &[Term]) {
        let program = self.logic.program;
        for (param, arg) in program.scope(declaration).params().iter().zip(args) {
            self.names.insert(*arg, Bilingual::from_fn(|lang| program.name_in(param.name, lang).to_owned()));
        }
    }

    /// The body of `call` on its arguments, with the position of its reading.
    pub(super) fn open(&mut self, call: &Call) -> Option<(usize, Outcome)> {
        let Callee::Function(function, type_args) = &call.callee else { return None };
        let declaration = DeclarationId::Function(*function);
        let body = self.logic.program[*function].body;
        let (outcome, reading) =
            self.view.encoder.read(declaration, body, type_args, &call.args, None).ok()?;
        self.readings.push(Opened { declaration, reading });
        Some((self.readings.len() - 1, outcome))
    }

    /// `case` with the body of `call` in its place, and the position of that body's reading.
    fn inline(&mut self, call: &Call, case: &Statement) -> Option<(usize, Statement)> {
        let logic = self.logic;
        let (at, body) = self.open(call)?;
        let pairs = [(call.value(logic), body.value), (call.returns(logic), body.returns)];
        Some((at, case.map(logic, |term| substitute(logic, term, &pairs))))
    }

    pub(super) fn calls(&self, term: Term) -> Vec<Call> {
        let values = self.logic.subterms(&[term]).into_iter().rev();
        values.filter_map(|it| Call::of(self.logic, it).filter(|call| call.value(self.logic) == it)).collect()
    }

    /// The claim, said of each call that the function makes of itself.
    fn hypotheses(&self, own: &Call, body: Outcome) -> Vec<Term> {
        let inner = self.calls(body.value).into_iter().filter(|call| call.def == own.def);
        let generic = self.view.encoder.generic_types(self.claim.declaration());
        inner
            .filter_map(|call| {
                self.view.encoder.lemma(Property::Claim(self.claim), &generic, &call.args).ok()
            })
            .collect()
    }

    /// The things that `expr` says, each under its conditions.
    fn parts(
        &self,
        reading: &Reading,
        expr: ExprId,
        context: Statement,
        parts: &mut Vec<(ExprId, Statement)>,
    ) {
        let inner: Vec<_> = match &self.logic.program[expr].kind {
            ExprKind::Logic { connective: Connective::And, left, right } => vec![*left, *right],
            ExprKind::Logic { connective: Connective::Implies, right: body, .. }
            | ExprKind::Let { body, .. } => vec![*body],
            ExprKind::If { then, otherwise, .. } => vec![*then, *otherwise],
            ExprKind::Match { arms, .. } => arms.iter().map(|arm| arm.body).collect(),
            _ => {
                let value = reading.values.get(&expr).filter(|it| self.logic.as_bool(**it) != Some(true));
                return parts.extend(value.map(|value| (expr, Statement { conclusion: *value, ..context })));
            }
        };
        for part in inner {
            let mut context = context.clone();
            context
                .premises
                .extend(reading.conditions.get(&part).into_iter().flat_map(|it| self.logic.conjuncts(*it)));
            flang_lang::ir::with_stack(|| self.parts(reading, part, context, parts));
        }
    }

    /// Follows the branches of `expr`, which is of the reading `at`, for as long as one of them is not proved.
    /// `bound` gives the variables of a fold their values.
    pub(super) fn descend(
        &mut self,
        at: usize,
        mut expr: ExprId,
        mut case: Statement,
        bound: &[(Term, Term)],
        calls: usize,
    ) -> Statement {
        let logic = self.logic;
        loop {
            let ways = match &logic.program[expr].kind {
                ExprKind::Let { body: inner, .. } | ExprKind::Refine { value: inner } => {
                    expr = *inner;
                    continue;
                }
                &ExprKind::If { condition, then, otherwise } => [(then, true), (otherwise, false)]
                    .map(|(way, truth)| (way, Turn::Branch { condition, truth }))
                    .to_vec(),
                ExprKind::Match { arms, .. } => {
                    let turn = |position| Turn::Arm { of: expr, position };
                    arms.iter().enumerate().map(|(position, arm)| (arm.body, turn(position))).collect()
                }
                ExprKind::Call { function, .. } if calls < MOST_CALLS && self.may_enter(*function) => {
                    let value =
                        self.readings[at].reading.values.get(&expr).map(|it| substitute(logic, *it, bound));
                    return value.and_then(|it| self.enter(it, &case, calls)).unwrap_or(case);
                }
                _ => return case,
            };
            let mut failing = None;
            for (way, turn) in ways {
                let Some(condition) = self.readings[at].reading.conditions.get(&way) else { return case };
                let branch = self.supposing(&case, substitute(logic, *condition, bound));
                match self.holds(&branch) {
                    Some(true) => continue,
                    Some(false) => failing = Some((way, turn, branch)),
                    None => {}
                }
                break;
            }
            let Some((way, turn, branch)) = failing else { return case };
            self.explanation.path.push(turn);
            (expr, case) = (way, branch);
        }
    }

    fn may_enter(&self, function: FunctionId) -> bool {
        let program = self.logic.program;
        let is_recursive = self.view.encoder.theory().termination().is_recursive(function);
        !is_recursive
            && !program[function].opaque
            && !program.is_from_library(DeclarationId::Function(function))
    }

    /// The case inside the call whose value is `value`.
    fn enter(&mut self, value: Term, case: &Statement, calls: usize) -> Option<Statement> {
        let logic = self.logic;
        let call = Call::of(logic, value).filter(|_| mentions(logic, case.conclusion, &[value]))?;
        let Callee::Function(function, _) = call.callee else { return None };
        self.conjecture(case);
        let (at, inside) = self.inline(&call, case)?;
        self.explanation.path.push(Turn::Call(function));
        Some(self.descend(at, logic.program[function].body, inside, &[], calls + 1))
    }

    /// The outermost fold or loop that `case` is about, and the case with the calls opened that hide it.
    fn iteration(&mut self, case: &Statement) -> Option<(Iteration, Statement)> {
        let logic = self.logic;
        let mut case = case.clone();
        for _ in 0..MOST_OPENINGS {
            let is_concluded = |it: &Iteration| mentions(logic, case.conclusion, &[it.calls[0].value(logic)]);
            let mut iterations = Iteration::all(self.view, &case).into_iter().filter(is_concluded);
            // A recursive test of the result goes through a list too, but has no state to speak of.
            let is_test = |it: &Iteration| {
                it.rounds.is_none() && logic.sort(it.calls[0].value(logic)) == flang_kernel::logic::Sort::Bool
            };
            if let Some(iteration) = iterations.find(|it| !is_test(it)) {
                return Some((iteration, case));
            }
            let hides = |call: &Call| {
                let reached = self.view.reached(&[logic
                    .call(call.def, &logic.params(call.args.iter().map(|it| logic.sort(*it))))
                    .value]);
                matches!(call.callee, Callee::Function(it, _) if self.may_enter(it))
                    && reached.iter().any(|def| self.view.recurses(*def))
            };
            let call = self.calls(case.conclusion).into_iter().rev().find(hides)?;
            (_, case) = self.inline(&call, &case)?;
        }
        None
    }

    /// The recursive functions in `case` and those that are a fold, seen through any others.
    fn note_unknowns(&mut self, case: &Statement) {
        let logic = self.logic;
        let program = logic.program;
        let own = self.claim.declaration().as_function();
        // A test that only chose the branch is no obstacle.
        let mut informative = case.premises.clone();
        informative.retain(|premise| {
            let others = case.premises.iter().copied().filter(|it| it != premise).collect();
            self.view.is_informative(*premise)
                && self.engine.samples.refute(&Statement { premises: others, ..case.clone() })
        });
        let mut pending = self.view.encoder.mentioned(&[case.conclusion]);
        // What is supposed comes second.
        let mut supposed = Some(self.view.encoder.mentioned(&informative));
        let mut seen = Vec::new();
        while let Some(def) = pending.pop() {
            let function =
                if let Callee::Function(function, _) = logic.callee(def) { Some(function) } else { None };
            let folds = |it: FunctionId| {
                program.walk(program[it].body).any(|it| matches!(program[it].kind, ExprKind::Fold { .. }))
            };
            let is_entered =
                |it: FunctionId| Some(it) == own || self.explanation.path.contains(&Turn::Call(it));
            match function.filter(|it| self.view.recurses(def) || folds(*it)) {
                _ if seen.contains(&def) => {}
                Some(function) if !is_entered(function) && !self.explanation.unknowns.contains(&function) => {
                    self.explanation.unknowns.push(function)
                }
                Some(_) => {}
                None => pending.extend(
                    self.view
                        .encoder
                        .definition(def)
                        .iter()
                        .flat_map(|it| self.view.encoder.mentioned(&[it.value])),
                ),
            }
            seen.push(def);
            if pending.is_empty() && self.explanation.unknowns.is_empty() {
                pending = supposed.take().unwrap_or_default();
            }
        }
        self.explanation.unknowns.truncate(MOST_UNKNOWNS);
    }
}
