//! A question about both programs, put to the prover as one more function with one postcondition.
//! So an answer is a proof, or an input that the evaluator has run, like any other verdict.

use flang_kernel::unknown::UnknownReason::{Contradiction, NeverReturns};
use flang_kernel::verdict::{ClaimStatus, Counterexample, ProofScope};
use flang_lang::diagnostic::{Bilingual, Localize, Span};
use flang_lang::ir::{
    ClaimId, Clause, Connective, Expr, ExprId, ExprKind, Function, FunctionId, Literal, Local, Postcondition,
    Prim, Program, Scope, Slot, Type,
};
use flang_lang::termination;
use rustc_hash::FxHashMap;

use super::Review;
use super::correspondence::{Pair, Side};
use super::fingerprint::Fingerprint;
use super::guards::Cut;
use super::mixing::Mixture;
use crate::driver::verify;

pub enum Answer {
    Yes,
    No(Box<Counterexample>),
    Unknown(Bilingual),
}

impl Answer {
    pub fn types_differ() -> Answer {
        Answer::Unknown(Bilingual::new(
            "изменились типы, о которых идёт речь",
            "the types that it speaks of have changed",
        ))
    }

    pub fn is_yes(&self) -> bool {
        matches!(self, Answer::Yes)
    }
}

#[derive(Clone)]
pub struct Question<'q> {
    pub pair: Pair<'q>,
    /// The new program without its contracts, and what has been copied from the old one.
    pub program: Program,
    /// A premise could not be stated, and may rule a counterexample out.
    pub lacks_premise: bool,
    span: Span,
    type_params: usize,
    locals: Vec<Local>,
    /// The locals that are parameters. They are put first when the question is asked.
    inputs: Vec<Slot>,
    guards: Vec<ExprId>,
    /// The function whose result the claim speaks of, and the local that holds it.
    body: Option<(ExprId, Slot)>,
    pub(super) copied: FxHashMap<FunctionId, FunctionId>,
    /// What [`Callee::Mixed`](super::copying::Callee::Mixed) means, and the copies made for it.
    pub(super) mixture: Option<Mixture>,
    pub(super) mixed: FxHashMap<(Side, FunctionId), FunctionId>,
    /// An old expression that is replaced as it is copied, and the input that its replacement speaks of.
    pub(super) cut: Option<(ExprId, Cut)>,
    pub(super) cut_item: Option<Slot>,
    /// The inputs that stand for calls, and for functions.
    pub(super) any_values: FxHashMap<Fingerprint, Slot>,
    pub(super) any_functions: FxHashMap<(FunctionId, Type), Slot>,
}

impl<'q> Question<'q> {
    pub fn new(pair: Pair<'q>, span: Span, type_params: usize) -> Self {
        let mut program = pair.new.clone();
        program.propositions.clear();
        program.hints.clear();
        program.library.clear();
        for function in &mut program.functions {
            (function.ensures, function.examples, function.scope.requires) = Default::default();
            function.scope.implied = 0;
        }
        program.data.iter_mut().for_each(|data| data.invariants.clear());
        Self {
            pair,
            program,
            lacks_premise: false,
            span,
            type_params,
            locals: Vec::new(),
            inputs: Vec::new(),
            guards: Vec::new(),
            body: None,
            copied: FxHashMap::default(),
            mixture: None,
            mixed: FxHashMap::default(),
            cut: None,
            cut_item: None,
            any_values: FxHashMap::default(),
            any_functions: FxHashMap::default(),
        }
    }

    pub fn local(&mut self, name: &str, ty: Type) -> Slot {
        self.locals.push(Local { name: self.program.names.get_or_intern(name), ty });
        Slot(self.locals.len() as u32 - 1)
    }

    /// The first ones are those that a [`Place`](super::copying::Place) speaks of.
    pub fn input(&mut self, name: &str, ty: Type) -> Slot {
        let slot = self.local(name, ty);
        self.inputs.push(slot);
        slot
    }

    pub fn is_input(&self, slot: Slot) -> bool {
        self.inputs.contains(&slot)
    }

    pub fn add(&mut self, kind: ExprKind, ty: Type) -> ExprId {
        self.program.exprs.push(Expr { kind, ty, span: self.span });
        ExprId(self.program.exprs.len() as u32 - 1)
    }

    pub fn type_of(&self, slot: Slot) -> Type {
        self.locals[slot.index()].ty.clone()
    }

    pub fn read(&mut self, slot: Slot) -> ExprId {
        self.add(ExprKind::Local(slot), self.type_of(slot))
    }

    pub fn truth(&mut self, truth: bool) -> ExprId {
        self.add(ExprKind::Literal(Literal::Bool(truth)), Type::Bool)
    }

    pub fn test(&mut self, op: Prim, args: Vec<ExprId>) -> ExprId {
        self.add(ExprKind::Prim { op, args }, Type::Bool)
    }

    pub fn all(&mut self, conditions: Vec<ExprId>) -> ExprId {
        let both = conditions.into_iter().reduce(|left, right| {
            self.add(ExprKind::Logic { connective: Connective::And, left, right }, Type::Bool)
        });
        both.unwrap_or_else(|| self.truth(true))
    }

    pub fn implies(&mut self, left: ExprId, right: ExprId) -> ExprId {
        self.add(ExprKind::Logic { connective: Connective::Implies, left, right }, Type::Bool)
    }

    pub fn suppose(&mut self, condition: ExprId) {
        self.guards.push(condition);
    }

    /// Supposes that `body` returns, and gives `result` its value.
    pub fn suppose_returns(&mut self, body: ExprId, result: Slot) {
        self.body = Some((body, result));
    }

    /// The program, with the question as its last function.
    fn close(mut self, claim: ExprId) -> (Program, ClaimId) {
        let (body, result) =
            self.body.unwrap_or_else(|| (self.truth(true), self.local("result", Type::Bool)));
        let slots = (0..self.locals.len() as u32).map(Slot);
        let others = slots.filter(|slot| *slot != result && !self.is_input(*slot));
        let order: Vec<_> = self.inputs.iter().copied().chain([result]).chain(others).collect();
        let roots = [self.guards.as_slice(), &[body, claim]].concat();
        for expr in roots.iter().flat_map(|root| self.program.walk(*root)).collect::<Vec<_>>() {
            for slot in self.program.exprs[expr.index()].kind.slots_mut() {
                let position = order.iter().position(|it| it == slot).expect("the order has every local");
                *slot = Slot(position as u32);
            }
        }

        let name = self.program.names.get_or_intern("?");
        let span = self.span;
        let clause = |condition| Clause { name, condition, span };
        let scope = Scope {
            implied: 0,
            type_params: vec![name; self.type_params],
            arity: self.inputs.len(),
            locals: order.iter().map(|slot| self.locals[slot.index()].clone()).collect(),
            requires: self.guards.iter().copied().map(clause).collect(),
        };
        let asked = ClaimId::Postcondition(FunctionId(self.program.functions.len() as u32), 0);
        self.program.functions.push(Function {
            name,
            total: false,
            opaque: false,
            returns: self.program[body].ty.erase(),
            result: Slot(scope.arity as u32),
            scope,
            body,
            ensures: vec![Postcondition { clause: clause(claim), induction_hint: None }],
            measure: None,
            examples: Vec::new(),
            span,
        });
        (self.program, asked)
    }
}

impl Review<'_, '_> {
    /// Whether the claim holds wherever all that was supposed does. `None` is a question that the types of
    /// the new program cannot put.
    pub(super) fn ask(&mut self, prepared: Option<(ExprId, Question)>) -> Answer {
        let Some((claim, question)) = prepared else { return Answer::types_differ() };
        let is_abstract = !question.any_values.is_empty() || !question.any_functions.is_empty();
        let lacks_premise = question.lacks_premise;
        let (program, asked) = &question.close(claim);
        let scope = ProofScope::Claims(vec![*asked]);
        let (verdicts, _) = verify(program, &termination::analyse(program), &scope, self.effort, self.pool);
        let verdict = verdicts.claims.into_iter().find(|verdict| verdict.claim == *asked);
        let reason = match verdict.map(|verdict| verdict.status) {
            Some(ClaimStatus::Proved(_) | ClaimStatus::Open(Contradiction | NeverReturns)) => {
                return Answer::Yes;
            }
            Some(ClaimStatus::Violated(_)) if lacks_premise => return Answer::types_differ(),
            Some(ClaimStatus::Violated(mut found)) if !found.counterexamples.is_empty() => {
                let mut counterexample = found.counterexamples.remove(0);
                // It rests on values that were made up for calls, and would not replay.
                if is_abstract {
                    counterexample.input.0.clear();
                }
                return Answer::No(Box::new(counterexample));
            }
            Some(ClaimStatus::Open(reason)) => Bilingual::from_fn(|lang| reason.localize(lang)),
            _ => Bilingual::new("вычисление может кончиться ошибкой", "the evaluation may end in an error"),
        };
        self.note_if_cut_short(&verdicts.diagnostics);
        Answer::Unknown(reason)
    }
}
