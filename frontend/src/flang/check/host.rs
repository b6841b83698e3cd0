//! The calls that a host makes as it runs a plan, written as functions so that they are judged as any caller is.
//!
//! One takes the first step. The other takes a step from any state that the handler accepts, and then the next
//! one, with any answer. By induction, each step of a run gets a state of the plan's type and meets the handler's
//! preconditions. The plan's own functions are left as they are, whoever imports them.

use std::rc::Rc;

use flang_lang::callgraph::{breadth_first, named};
use flang_lang::diagnostic::{Lang, Span};
use flang_lang::ir::print::type_source;
use flang_lang::ir::{
    Arm, Clause, ConstructorId, DeclarationId, ExprId, ExprKind, FunctionId, Literal, Local, Pattern, Plan,
    Program, Scope, Slot, Type,
};

use super::Checker;
use super::unify::Unifier;
use crate::emit;

impl Checker<'_> {
    pub(super) fn add_plan_callers(&mut self) {
        let Some((next_state, first_answer)) = self.plans.next_state.zip(self.plans.first_answer) else {
            return;
        };
        for (at, (written, state)) in self.plans.written.clone().into_iter().enumerate() {
            let plan = &self.program.plans[at].clone();
            let program = &self.program;
            let has_requires =
                [plan.start, plan.handler].iter().any(|it| !program[*it].scope.requires.is_empty());
            let takes_any = matches!(plan.state, Type::Data(data, _) if program[data].is_wildcard);
            // Whatever gives a state claims the invariants of its objects already.
            if !has_requires && (takes_any || self.keeps_state_type(plan)) {
                continue;
            }
            let held = Unifier::new(Rc::clone(&self.variances)).widest(&state);
            let wrapper = (!takes_any).then(|| self.wrapper(held));
            let first = Writer::new(&mut self.program, plan, written.start.span).first_step(first_answer);
            let next =
                Writer::new(&mut self.program, plan, written.handler.span).next_step(next_state, wrapper);
            self.program.plans[at].callers = vec![first, next];
        }
    }

    /// Whether types alone show that each `«Сделать»` that a run can build holds a state of the plan.
    fn keeps_state_type(&self, plan: &Plan) -> bool {
        let program = &self.program;
        let callees = |caller: FunctionId| named(program, [program[caller].body]).collect::<Vec<_>>();
        let is_state = |value: ExprId| match &program[value].kind {
            ExprKind::Construct { fields, .. } => {
                let held = &program[fields[0].1].ty;
                held.erase() == plan.state.erase() && program.is_subtype(held, &plan.state)
            }
            _ => false,
        };
        let reached = breadth_first(vec![plan.start, plan.handler], callees);
        reached.into_iter().flat_map(|it| program.walk(program[it].body)).all(|expr| {
            match &program[expr].kind {
                ExprKind::Construct { constructor, fields } => fields.iter().all(|(position, value)| {
                    !self.is_next_state(*constructor, *position) || is_state(*value)
                }),
                _ => true,
            }
        })
    }
}

/// Writes one function, which is named after the plan and gives `ничто`.
struct Writer<'w> {
    program: &'w mut Program,
    plan: &'w Plan,
    span: Span,
    scope: Scope,
}

impl<'w> Writer<'w> {
    fn new(program: &'w mut Program, plan: &'w Plan, span: Span) -> Self {
        Self { program, plan, span, scope: Scope::default() }
    }

    fn first_step(mut self, constructor: ConstructorId) -> FunctionId {
        let state = self.call(self.plan.start, Vec::new());
        let ty = Type::Data(self.program[constructor].data, [].into());
        let answer = self.add(ExprKind::Construct { constructor, fields: Vec::new() }, ty);
        let body = self.last_step(state, answer);
        self.finish(["первый шаг", "first step"], body)
    }

    /// `wrapper` holds the state in `потом`, unless the state is `любое` itself.
    fn next_step(
        mut self,
        (step, position): (ConstructorId, usize),
        wrapper: Option<ConstructorId>,
    ) -> FunctionId {
        let [state, answer, next_answer] = [0, 1, 2].map(Slot);
        self.scope = Scope { arity: 3, ..self.program[self.plan.handler].scope.clone() };
        self.scope.locals[state.index()].ty = self.plan.state.clone();
        let name = self.program.names.bilingual("следующий отклик", "next answer");
        let ty = self.scope.locals[answer.index()].ty.clone();
        self.scope.locals.insert(next_answer.index(), Local { name, ty });
        for clause in &mut self.scope.requires {
            clause.condition =
                emit::copy(self.program, clause.condition, |Slot(at)| Slot(at + u32::from(at > 1)));
        }

        let args = vec![self.read(state), self.read(answer)];
        let continuation = self.call(self.plan.handler, args);
        let body = self.if_variant(continuation, step, position, |writer, next| {
            let go_on = |writer: &mut Self, state| {
                let [mut value, answer] = [state, next_answer].map(|slot| writer.read(slot));
                if !writer.program.is_subtype(&writer.program[value].ty, &writer.plan.state) {
                    value = writer.add(ExprKind::Refine { value }, writer.plan.state.clone());
                }
                writer.last_step(value, answer)
            };
            let Some(wrapper) = wrapper else { return go_on(writer, next) };
            let test = Writer::new(writer.program, writer.plan, writer.span).type_test(wrapper);
            let [tested, opened] = [next; 2].map(|slot| writer.read(slot));
            let tested = writer.call(test, vec![tested]);
            let rest = writer.if_variant(opened, wrapper, 0, go_on);
            writer.after(tested, rest)
        });
        self.finish(["следующий шаг", "next step"], body)
    }

    /// A function that requires its argument to be of the variant `constructor` of `любое`. The clause is named after the type.
    fn type_test(mut self, constructor: ConstructorId) -> FunctionId {
        let [russian, english] =
            [Lang::Ru, Lang::En].map(|lang| type_source(self.program, &self.plan.state, &[], lang));
        let name = self.program.names.bilingual(&russian, &english);
        let state = self.declare(Type::Data(self.program[constructor].data, [].into()));
        let value = self.read(state);
        let condition = self.add(ExprKind::Is { value, constructor }, Type::Bool);
        self.scope.arity = 1;
        self.scope.requires.push(Clause { name, condition, span: self.span });
        let body = self.nothing();
        let function = self.finish(["состояние", "state"], body);
        self.program.library.insert(DeclarationId::Function(function));
        self.program.functions[function.index()].total = true;
        function
    }

    fn last_step(&mut self, state: ExprId, answer: ExprId) -> ExprId {
        let step = self.call(self.plan.handler, vec![state, answer]);
        let end = self.nothing();
        self.after(step, end)
    }

    /// `then` gets the variable that holds the field at `position`.
    fn if_variant(
        &mut self,
        scrutinee: ExprId,
        constructor: ConstructorId,
        position: usize,
        then: impl FnOnce(&mut Self, Slot) -> ExprId,
    ) -> ExprId {
        let slot = self.declare(self.program[constructor].fields[position].ty.clone());
        let arms = vec![
            Arm {
                pattern: Pattern::Variant { constructor, binds: vec![(position, slot)] },
                body: then(self, slot),
            },
            Arm { pattern: Pattern::Any(None), body: self.nothing() },
        ];
        self.add(ExprKind::Match { scrutinee, arms }, Type::Nothing)
    }

    fn after(&mut self, value: ExprId, body: ExprId) -> ExprId {
        let slot = self.declare(self.program[value].ty.clone());
        self.add(ExprKind::Let { slot, value, body }, Type::Nothing)
    }

    fn call(&mut self, function: FunctionId, args: Vec<ExprId>) -> ExprId {
        self.add(
            ExprKind::Call { function, type_args: Vec::new(), args },
            self.program[function].returns.clone(),
        )
    }

    fn nothing(&mut self) -> ExprId {
        self.add(ExprKind::Literal(Literal::Nothing), Type::Nothing)
    }

    fn read(&mut self, slot: Slot) -> ExprId {
        self.add(ExprKind::Local(slot), self.scope.locals[slot.index()].ty.clone())
    }

    fn add(&mut self, kind: ExprKind, ty: Type) -> ExprId {
        emit::expr(self.program, kind, ty, self.span)
    }

    fn declare(&mut self, ty: Type) -> Slot {
        self.scope.locals.push(Local { name: self.program.names.get_or_intern("_"), ty });
        Slot(self.scope.locals.len() as u32 - 1)
    }

    fn finish(&mut self, role: [&str; 2], body: ExprId) -> FunctionId {
        let result = self.declare(Type::Nothing);
        let program = &mut *self.program;
        let [russian, english] = role.map(|role| format!("{} — {role}", program.name(self.plan.name)));
        let name = program.names.bilingual(&russian, &english);
        let scope = std::mem::take(&mut self.scope);
        let function = FunctionId(program.functions.len() as u32);
        program.functions.push(emit::function(name, scope, result, Type::Nothing, body, self.span));
        program.shadowed.insert(function);
        program.out_of_scope.functions.insert(function);
        function
    }
}
