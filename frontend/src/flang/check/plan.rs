//! Plans: that their functions suit them, and which type a next state is given.

use flang_lang::diagnostic::problem::PlanProblem;
use flang_lang::diagnostic::{Diagnostic, FileId, Span};
use flang_lang::ir::{ConstructorId, FunctionId, Plan, Type};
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
pub struct Plans<'a> {
    /// Each plan of the program as it is written, with the type of its state.
    pub written: Vec<(&'a tree::Plan, Ty)>,
    /// The field `потом` of `«Сделать»`.
    pub next_state: Option<(ConstructorId, usize)>,
    /// `«Пока ничего»`.
    pub first_answer: Option<ConstructorId>,
}

fn name_in(file: FileId, text: &str) -> Name {
    Name { text: text.into(), quoted: true, span: Span { file, start: 0, end: 0 } }
}

impl<'a> Checker<'a> {
    pub(super) fn check_plans(&mut self) {
        let Some(file) = self.modules.vocabulary else { return };
        let step = self.namespace.variants.get(&name_in(file, "Сделать"));
        self.plans.next_state = step.and_then(|it| Some((it, *self.field_positions.get(&(it, "потом"))?)));
        self.plans.first_answer = self.namespace.variants.get(&name_in(file, "Пока ничего"));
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
            self.program.plans.push(Plan {
                name,
                state,
                start,
                handler,
                callers: Vec::new(),
                span: plan.span,
            });
            self.plans.written.push((plan, resolved));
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
            self.program.plans.iter().zip(&self.plans.written).filter(|(plan, _)| plan.span.file == file);
        let is_handler = plans.clone().any(|(plan, _)| Some(plan.handler) == function);
        let mut states = plans
            .filter(|(plan, _)| !is_handler || Some(plan.handler) == function)
            .map(|(_, (_, state))| state);
        states.next().filter(|first| states.all(|other| other == *first))
    }
}
