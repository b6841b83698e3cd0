//! Plans: that their functions suit them, and that each next state is of the plan's type.

use flang_lang::callgraph::{breadth_first, named};
use flang_lang::diagnostic::problem::PlanProblem;
use flang_lang::diagnostic::{Bilingual, Diagnostic, FileId, Span};
use flang_lang::ir::print::type_source;
use flang_lang::ir::{ConstructorId, ExprId, ExprKind, FunctionId, Plan, Type};
use rustc_hash::FxHashSet;

use super::Checker;
use super::data::TypeScope;
use super::namespace::{Origin, TypeItem};
use super::ty::Ty;
use crate::flang::syntax::builtin_type_names;
use crate::flang::syntax::tree::{self, Name, TypeKind};

const ANSWER: &str = "Отклик";
const CONTINUATION: &str = "Продолжение";
/// The English names are everyday words, and so stay free.
const RESERVED: [&str; 5] = [CONTINUATION, "Поручение", ANSWER, "Узел страницы", "Свойство страницы"];

#[derive(Default)]
pub struct Plans {
    /// Of each plan of the program.
    states: Vec<Ty>,
    /// The field `потом` of `«Сделать»`.
    next_state: Option<(ConstructorId, usize)>,
}

fn name_in(file: FileId, text: &str) -> Name {
    Name { text: text.into(), quoted: true, span: Span { file, start: 0, end: 0 } }
}

impl<'a> Checker<'a> {
    pub(super) fn check_plans(&mut self) {
        let Some(file) = self.modules.vocabulary else { return };
        let step = self.namespace.variants.get(&name_in(file, "Сделать"));
        self.plans.next_state = step.and_then(|it| Some((it, *self.field_positions.get(&(it, "потом"))?)));
        let [answer, continuation] =
            [ANSWER, CONTINUATION].map(|name| match self.namespace.types.get(&name_in(file, name)) {
                Some(TypeItem::Data(data)) => Type::Data(data, [].into()),
                _ => unreachable!("the vocabulary declares «{name}»"),
            });
        let mut names = FxHashSet::default();
        for plan in self.judged.plans.clone() {
            let is_taken = |name: &&str| {
                self.namespace.types.origin(&name_in(plan.span.file, name)) == Some(Origin::User)
            };
            if !names.insert(&plan.name.text) {
                self.report(PlanProblem::Repeated { name: plan.name.text.to_string() }, plan.span);
            } else if let Some(name) = RESERVED.into_iter().find(is_taken) {
                self.report(PlanProblem::TakenName { name: name.to_owned() }, plan.span);
            } else {
                self.check_plan(plan, &answer, &continuation);
            }
        }
    }

    fn check_plan(&mut self, plan: &'a tree::Plan, answer: &Type, continuation: &Type) {
        let resolved = self.state_type(&plan.state);
        let [start, handler] = [&plan.start, &plan.handler].map(|name| self.plan_function(name));
        if resolved == Ty::Error {
            return;
        }
        let state = resolved.to_ir();
        if start.is_some_and(|it| !self.is_called_as(it, &[], &state)) {
            let problem = PlanProblem::BadStart {
                name: plan.start.text.to_string(),
                state: self.print(&resolved, &[]),
            };
            self.report(problem, plan.start.span);
        }
        if handler.is_some_and(|it| !self.is_called_as(it, &[&state, answer], continuation)) {
            let problem = PlanProblem::BadHandler {
                name: plan.handler.text.to_string(),
                state: self.print(&resolved, &[]),
            };
            self.report(problem, plan.handler.span);
        } else if let Some((start, handler)) = start.zip(handler) {
            let name = self.intern(&plan.name.text);
            self.program.plans.push(Plan { name, state, start, handler, span: plan.span });
            self.plans.states.push(resolved);
        }
    }

    fn state_type(&mut self, written: &tree::Type) -> Ty {
        if let TypeKind::Named { name, .. } = &written.kind
            && self.named_type(name).is_none()
        {
            let problem = PlanProblem::UnknownState { name: name.text.to_string() };
            let known = self.namespace.types.names().chain(builtin_type_names().map(|name| -> &str { name }));
            self.report_unless_explained(self.unknown(problem, name, known), name);
            return Ty::Error;
        }
        self.resolve_type(written, TypeScope::new(&[]))
    }

    fn plan_function(&mut self, name: &Name) -> Option<FunctionId> {
        let function = self.function_named(name);
        if function.is_none() {
            let problem = PlanProblem::UnknownFunction { name: name.text.to_string() };
            self.report_unless_explained(self.unknown(problem, name, self.namespace.functions.names()), name);
        }
        function
    }

    fn report_unless_explained(&mut self, error: Diagnostic, name: &Name) {
        self.diagnostics
            .extend((!self.modules.incomplete && !self.namespace.is_broken(name)).then_some(error));
    }

    /// Whether `function` takes these arguments, and gives a value of `result`. A type in error suits anything.
    fn is_called_as(&self, function: FunctionId, args: &[&Type], result: &Type) -> bool {
        let signature = &self.signatures[function.index()];
        let takes =
            |(arg, param): (&&Type, &Ty)| *param == Ty::Error || self.program.is_subtype(arg, &param.to_ir());
        self.judged.functions[function.index()].type_params.is_empty()
            && signature.params.len() == args.len()
            && args.iter().zip(&signature.params).all(takes)
            && (signature.returns == Ty::Error || self.program.is_subtype(&signature.returns.to_ir(), result))
    }

    pub(super) fn is_next_state(&self, constructor: ConstructorId, position: usize) -> bool {
        self.plans.next_state == Some((constructor, position))
    }

    /// The type of `потом` within `function`: the state of the plans of `file` that it handles, or else of all
    /// the plans there, if they agree.
    pub(super) fn state_in(&self, file: FileId, function: Option<FunctionId>) -> Option<&Ty> {
        let plans =
            self.program.plans.iter().zip(&self.plans.states).filter(|(plan, _)| plan.span.file == file);
        let is_handler = plans.clone().any(|(plan, _)| Some(plan.handler) == function);
        let mut states =
            plans.filter(|(plan, _)| !is_handler || Some(plan.handler) == function).map(|(_, it)| it);
        states.next().filter(|first| states.all(|other| other == *first))
    }

    /// For the helpers that [`Self::state_in`] knows nothing of. Another plan's handler answers for its own.
    pub(super) fn check_next_states(&mut self) {
        let program = &self.program;
        for plan in &program.plans {
            let is_helper = |function: &FunctionId| program.plans.iter().all(|it| it.handler != *function);
            let helpers = |caller: FunctionId| {
                named(program, [program[caller].body]).filter(is_helper).collect::<Vec<_>>()
            };
            let bodies = breadth_first(vec![plan.handler], helpers).into_iter().map(|it| program[it].body);
            let wrong: Vec<_> = (bodies.flat_map(|body| program.walk(body)))
                .filter_map(|expr| self.next_state_in(expr))
                .filter(|state| program[*state].ty.erase() != plan.state.erase())
                .collect();
            let takes_any = matches!(plan.state, Type::Data(data, _) if program[data].is_wildcard);
            for state in wrong.into_iter().filter(|_| !takes_any) {
                let [expected, found] = [&plan.state, &program[state].ty]
                    .map(|ty| Bilingual::from_fn(|lang| type_source(program, ty, &[], lang)));
                let problem =
                    PlanProblem::OtherState { name: program.name(plan.name).to_owned(), expected, found };
                self.diagnostics.push(Diagnostic::error(problem, program[state].span));
            }
        }
    }

    /// The state that `expr` hands on, if it builds `«Сделать»` from a value of a known type.
    fn next_state_in(&self, expr: ExprId) -> Option<ExprId> {
        let ExprKind::Construct { constructor, fields } = &self.program[expr].kind else { return None };
        let (_, wrapped) = fields.iter().find(|(position, _)| self.is_next_state(*constructor, *position))?;
        let ExprKind::Construct { fields, .. } = &self.program[*wrapped].kind else { return None };
        Some(fields[0].1)
    }
}
