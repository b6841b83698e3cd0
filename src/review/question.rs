//! A question about both programs, put to the prover as one more function with one postcondition.
//! So an answer is a proof, or an input that the evaluator has run, like any other verdict.

use rustc_hash::FxHashMap;

use super::correspondence::{Pair, Renaming, Side};
use super::fingerprint::Fingerprint;
use crate::core::{
    ClaimId, Clause, Expr, ExprId, ExprKind, Function, FunctionId, Literal, Local, Postcondition, Program,
    Scope, Slot, Type,
};
use crate::diagnostic::{Bilingual, Localize, Span};
use crate::eval::Compiled;
use crate::prove::{self, Crew, Extent, Subject};
use crate::termination;
use crate::verdict::{Counterexample, Obstacle, Standing};

pub enum Answer {
    Yes,
    No(Box<Counterexample>),
    Unknown(Bilingual),
}

/// Where the variables of one side's declaration are among the inputs of a question.
#[derive(Clone, Copy)]
pub struct Place<'p> {
    pub side: Side,
    pub scope: &'p Scope,
    /// For each input, the variable that it is on this side.
    pub inputs: &'p [Option<Slot>],
    /// The name of a function whose calls are to stand for any value.
    pub subject: &'p dyn Fn(FunctionId) -> Option<String>,
    /// The source of a call, to name that value by.
    pub spell: &'p dyn Fn(Span) -> String,
}

pub struct Question<'q> {
    pub pair: Pair<'q>,
    /// The new program without its contracts, and what has been copied from the old one.
    pub program: Program,
    pub span: Span,
    locals: Vec<Local>,
    /// The locals that are parameters. They are put first when the question is asked.
    inputs: Vec<Slot>,
    guards: Vec<ExprId>,
    copied: FxHashMap<FunctionId, FunctionId>,
    abstracted: FxHashMap<Fingerprint, Slot>,
}

impl<'q> Question<'q> {
    pub fn new(pair: Pair<'q>, span: Span) -> Self {
        let mut program = pair.new.clone();
        program.statements.clear();
        program.theorems.clear();
        program.library.clear();
        for function in &mut program.functions {
            (function.ensures, function.examples, function.scope.requires) = Default::default();
        }
        let (locals, inputs, guards, copied, abstracted) = Default::default();
        Self { pair, program, span, locals, inputs, guards, copied, abstracted }
    }

    pub fn local(&mut self, name: &str, ty: Type) -> Slot {
        self.locals.push(Local { name: self.program.names.get_or_intern(name), ty });
        Slot(self.locals.len() as u32 - 1)
    }

    /// The first ones are those that a [`Place`] speaks of.
    pub fn input(&mut self, name: &str, ty: Type) -> Slot {
        let slot = self.local(name, ty);
        self.inputs.push(slot);
        slot
    }

    pub fn add(&mut self, kind: ExprKind, ty: Type) -> ExprId {
        self.program.exprs.push(Expr { kind, ty, span: self.span });
        ExprId(self.program.exprs.len() as u32 - 1)
    }

    pub fn read(&mut self, slot: Slot) -> ExprId {
        self.add(ExprKind::Local(slot), self.locals[slot.index()].ty.clone())
    }

    pub fn truth(&mut self, truth: bool) -> ExprId {
        self.add(ExprKind::Literal(Literal::Bool(truth)), Type::Bool)
    }

    pub fn suppose(&mut self, condition: ExprId) {
        self.guards.push(condition);
    }

    pub fn copy(&mut self, place: Place, root: ExprId) -> Option<ExprId> {
        let known =
            place.inputs.iter().enumerate().filter_map(|(at, slot)| Some(((*slot)?, Slot(at as u32))));
        Copier { question: self, side: place.side, place: Some(place), slots: known.collect() }.expr(root)
    }

    /// A call of `function` on the inputs that its parameters are.
    pub fn call(&mut self, place: Place, function: FunctionId) -> Option<ExprId> {
        let declared = &self.pair.side(place.side)[function];
        let input = |param| place.inputs.iter().position(|slot| *slot == Some(Slot(param)));
        let args = (0..declared.scope.arity as u32).map(|param| Some(self.read(Slot(input(param)? as u32))));
        let args = args.collect::<Option<_>>()?;
        let (function, returns) =
            (self.function(place.side, function)?, self.pair.ty(place.side, &declared.returns)?);
        let type_args = (0..declared.scope.type_params.len() as u32).map(Type::Param).collect();
        Some(self.add(ExprKind::Call { function, type_args, args }, returns.erase()))
    }

    /// An old function that has not changed is the new one, which spares the prover an induction.
    fn function(&mut self, side: Side, function: FunctionId) -> Option<FunctionId> {
        let pair = self.pair;
        if let Some(known) = if side == Side::New { Some(&function) } else { self.copied.get(&function) } {
            return Some(*known);
        }
        let (old, print) = (&pair.old[function], pair.fingerprint_of_body(side, function)?);
        let is_same = |other: &FunctionId| {
            pair.new[*other].scope.arity == old.scope.arity
                && pair.fingerprint_of_body(Side::New, *other) == Some(print)
        };
        let named = pair.new.function_named(pair.old.name(old.name));
        let renamed = || {
            pair.new
                .function_ids()
                .filter(|it| pair.old.function_named(pair.new.name(pair.new[*it].name)).is_none())
                .find(is_same)
        };
        if let Some(same) = named.filter(is_same).or_else(renamed) {
            return Some(*self.copied.entry(function).or_insert(same));
        }

        let mut copy = Function {
            ensures: Vec::new(),
            examples: Vec::new(),
            returns: pair.ty(side, &old.returns)?,
            ..old.clone()
        };
        copy.scope.requires.clear();
        for name in [&mut copy.name].into_iter().chain(&mut copy.scope.type_params) {
            *name = self.program.names.get_or_intern(pair.old.name(*name));
        }
        for local in &mut copy.scope.locals {
            *local = Local {
                name: self.program.names.get_or_intern(pair.old.name(local.name)),
                ty: pair.ty(side, &local.ty)?,
            };
        }
        let id = FunctionId(self.program.functions.len() as u32);
        self.program.functions.push(copy);
        self.copied.insert(function, id);
        let mut copier = Copier { question: self, side, place: None, slots: FxHashMap::default() };
        let (body, measure) = (copier.expr(old.body)?, old.measure.and_then(|measure| copier.expr(measure)));
        (self.program.functions[id.index()].body, self.program.functions[id.index()].measure) =
            (body, measure);
        Some(id)
    }

    /// Whether `claim` holds wherever the guards do and `body`, if there is one, returns. Its value is in `result`.
    pub fn ask(
        mut self,
        body: Option<(ExprId, Slot)>,
        claim: ExprId,
        type_params: usize,
        effort: f64,
        crew: &mut dyn Crew,
    ) -> Answer {
        let (body, result) = body.unwrap_or_else(|| (self.truth(true), self.local("result", Type::Bool)));
        self.inputs.retain(|input| *input != result);
        let others = (0..self.locals.len() as u32)
            .map(Slot)
            .filter(|slot| *slot != result && !self.inputs.contains(slot));
        let order: Vec<_> = self.inputs.iter().copied().chain([result]).chain(others).collect();
        let roots = [self.guards.as_slice(), &[body, claim]].concat();
        for expr in roots.iter().flat_map(|root| self.program.walk(*root)).collect::<Vec<_>>() {
            let joint = Pair { old: &self.program, new: &self.program };
            if let Some(kind) = joint.carry(Side::New, &self.program[expr].kind, &mut Reordering(&order)) {
                self.program.exprs[expr.index()].kind = kind;
            }
        }

        let (name, span) = (self.program.names.get_or_intern("?"), self.span);
        let clause = |condition| Clause { name, condition, span };
        let scope = Scope {
            type_params: vec![name; type_params],
            arity: self.inputs.len(),
            locals: order.iter().map(|slot| self.locals[slot.index()].clone()).collect(),
            requires: self.guards.iter().copied().map(clause).collect(),
        };
        let asked = ClaimId::Postcondition(FunctionId(self.program.functions.len() as u32), 0);
        self.program.functions.push(Function {
            name,
            total: false,
            returns: self.program[body].ty.erase(),
            result: Slot(scope.arity as u32),
            scope,
            body,
            ensures: vec![Postcondition { clause: clause(claim), induction_hint: None }],
            measure: None,
            examples: Vec::new(),
            span,
        });

        let (program, termination) = (&self.program, &termination::analyse(&self.program));
        let subject = Subject { program, termination, compiled: &Compiled::new(program, termination) };
        let (verdicts, _) = prove::verify(subject, &Extent::Claims(vec![asked]), effort, crew);
        match verdicts
            .claims
            .into_iter()
            .find(|verdict| verdict.claim == asked)
            .map(|verdict| verdict.standing)
        {
            Some(Standing::Proved(_) | Standing::Open(Obstacle::Contradiction | Obstacle::NeverReturns)) => {
                Answer::Yes
            }
            Some(Standing::Violated(mut violation)) if !violation.counterexamples.is_empty() => {
                // Of a NaN and an ordinary value, the ordinary one says more.
                Answer::No(Box::new(violation.counterexamples.remove(violation.counterexamples.len() - 1)))
            }
            Some(Standing::Open(obstacle)) => {
                Answer::Unknown(Bilingual::from_fn(|lang| obstacle.localize(lang)))
            }
            _ => Answer::Unknown(Bilingual::new(
                "вычисление условия может кончиться ошибкой",
                "evaluating the clause may end in an error",
            )),
        }
    }
}

struct Reordering<'r>(&'r [Slot]);

impl Renaming for Reordering<'_> {
    fn expr(&mut self, expr: ExprId) -> Option<ExprId> {
        Some(expr)
    }

    fn slot(&mut self, slot: Slot) -> Option<Slot> {
        self.0.iter().position(|other| *other == slot).map(|at| Slot(at as u32))
    }

    fn function(&mut self, function: FunctionId) -> Option<FunctionId> {
        Some(function)
    }
}

struct Copier<'c, 'q> {
    question: &'c mut Question<'q>,
    side: Side,
    /// `None` in the body of a function, whose variables keep their slots.
    place: Option<Place<'c>>,
    slots: FxHashMap<Slot, Slot>,
}

impl Copier<'_, '_> {
    /// The input that stands for `expr`, if that is a call of a subject on nothing but inputs.
    fn abstraction(&mut self, expr: ExprId) -> Option<Slot> {
        let (place, pair) = (self.place?, self.question.pair);
        let program = pair.side(self.side);
        let ExprKind::Call { function, .. } = program[expr].kind else { return None };
        (place.subject)(function)?;
        let is_outer = |part: ExprId| matches!(program[part].kind, ExprKind::Local(slot) if self.slots.contains_key(&slot) && !place.inputs.contains(&Some(slot)));
        (!program.walk(expr).any(is_outer)).then_some(())?;
        let print = pair.fingerprint(self.side, expr, place.inputs, place.subject)?;
        if let Some(known) = self.question.abstracted.get(&print) {
            return Some(*known);
        }
        let slot =
            self.question.input(&(place.spell)(program[expr].span), pair.ty(self.side, &program[expr].ty)?);
        Some(*self.question.abstracted.entry(print).or_insert(slot))
    }
}

impl Renaming for Copier<'_, '_> {
    fn expr(&mut self, expr: ExprId) -> Option<ExprId> {
        let (pair, side) = (self.question.pair, self.side);
        let node = &pair.side(side)[expr];
        if let Some(slot) = self.abstraction(expr) {
            return Some(self.question.read(slot));
        }
        if let ExprKind::Refine { value } = node.kind {
            return self.expr(value);
        }
        let (kind, ty) = (pair.carry(side, &node.kind, self)?, pair.ty(side, &node.ty)?);
        Some(self.question.add(kind, if self.place.is_some() { ty.erase() } else { ty }))
    }

    fn slot(&mut self, slot: Slot) -> Option<Slot> {
        let Some(place) = self.place else { return Some(slot) };
        if let Some(known) = self.slots.get(&slot) {
            return Some(*known);
        }
        // A parameter that is no input has a type that the two sides do not share.
        let local = place.scope.locals.get(slot.index()).filter(|_| slot.index() >= place.scope.arity)?;
        let pair = self.question.pair;
        let fresh =
            self.question.local(pair.side(self.side).name(local.name), pair.ty(self.side, &local.ty)?);
        Some(*self.slots.entry(slot).or_insert(fresh))
    }

    fn function(&mut self, function: FunctionId) -> Option<FunctionId> {
        let pair = self.question.pair;
        // Inside a quantifier a subject cannot be made a value, so both sides speak of the new one.
        let name = self.place.and_then(|place| (place.subject)(function));
        let signature = |side, function: FunctionId| {
            let function = &pair.side(side)[function];
            let types = function.scope.params().iter().map(|param| &param.ty).chain([&function.returns]);
            types.map(|ty| Some(pair.ty(side, ty)?.erase())).collect::<Vec<_>>()
        };
        let shared = name
            .and_then(|name| pair.new.function_named(&name))
            .filter(|new| signature(Side::New, *new) == signature(self.side, function));
        shared.or_else(|| self.question.function(self.side, function))
    }
}
