//! Functions, their examples, and propositions.

use std::rc::Rc;

use flang_lang::diagnostic::problem::{Kind, TypeProblem};
use flang_lang::diagnostic::{Diagnostic, Lang, Span};
use flang_lang::ir::{
    Clause, Example, ExprId, Function, FunctionId, Postcondition, Proposition, Scope, Slot, WordType,
};

use super::body::{Body, Cause, Expected, Mode};
use super::data::TypeScope;
use super::ty::Ty;
use super::{Checker, Signature};
use crate::emit;
use crate::flang::syntax::tree::{self, Name, Param};
use crate::flang::syntax::variable_key;

impl<'a> Checker<'a> {
    pub(super) fn declare_functions(&mut self) {
        let functions = self.judged.functions.clone();
        for (id, function) in (0..).map(FunctionId).zip(&functions) {
            self.diagnostics.extend(self.namespace.functions.declare(&function.name, None, id));
            let (params, scope) = self.check_params(&function.type_params, &function.params);
            let returns = self.resolve_type(&function.returns, scope);
            self.signatures.push(Rc::new(Signature { params, returns }));
        }
    }

    pub(super) fn check_functions(&mut self) {
        for (at, function) in self.judged.functions.clone().into_iter().enumerate() {
            let checked = self.check_function(function, &Rc::clone(&self.signatures[at]));
            self.program.functions.push(checked);
        }
    }

    fn check_params(&mut self, type_params: &'a [Name], params: &'a [Param]) -> (Vec<Ty>, TypeScope<'a>) {
        self.check_type_params(type_params);
        let modules = self.modules;
        self.check_distinct(Kind::Parameter, params.iter().flat_map(|param| modules.spellings(&param.name)));
        let mut scope = TypeScope::new(type_params);
        let mut types = Vec::new();
        for param in params {
            let ty = self.resolve_type(&param.ty, scope);
            if let Ty::Word(word @ WordType { signed: false, .. }) = ty {
                scope.word = word;
            }
            types.push(ty);
        }
        (types, scope)
    }

    fn check_function(&mut self, function: &'a tree::Function, signature: &Signature) -> Function {
        let result_name = if self.linked.lang == Lang::En { "result" } else { "результат" };
        let id = FunctionId(self.program.functions.len() as u32);
        let mut body = Body::new(self, &function.type_params, &function.params, &signature.params);
        body.function = Some(id);
        let result = body.declare(result_name, signature.returns.clone());
        let requires = (function.requires.iter())
            .map(|clause| {
                let condition = body.assumption(&clause.condition);
                body.clause(&clause.name, condition, clause.span)
            })
            .collect();
        let measure = function.measure.as_ref().map(|measure| body.measure(measure));
        let cause = Cause::Result(&function.name.text);
        let root = body.function_body(&function.body, &signature.returns, cause);
        let ensures = body.with_result(result, |body| {
            function.ensures.iter().map(|claim| body.postcondition(function, claim)).collect()
        });
        body.leave_params();
        let examples = function.examples.iter().map(|it| body.example(function, signature, it)).collect();
        let scope = Scope { requires, ..body.commit() };
        let name = self.intern_declared(&function.name);
        let plain = emit::function(name, scope, result, signature.returns.to_ir(), root, function.span);
        Function { total: function.total, opaque: function.opaque, ensures, measure, examples, ..plain }
    }

    pub(super) fn unknown_parameter(
        &self,
        declaration: &'a Name,
        params: &[Param],
        name: &Name,
    ) -> Diagnostic {
        let declaration = self.shown(declaration).to_owned();
        let problem = TypeProblem::UnknownParameter { declaration, name: name.text.to_string() };
        let known = params.iter().flat_map(|param| self.modules.spellings(&param.name));
        self.unknown(problem, name, known.map(|name| &*name.text))
    }

    pub(super) fn position_of(&self, params: &[Param], name: &Name) -> Option<usize> {
        let is_meant = |declared: &Name| variable_key(declared) == variable_key(name);
        params.iter().position(|param| self.modules.spellings(&param.name).any(is_meant))
    }

    pub(super) fn check_propositions(&mut self) {
        let linked = self.linked;
        for proposition in self.judged.propositions.clone() {
            let reported = self.diagnostics.len();
            let (types, _) = self.check_params(&proposition.type_params, &proposition.binders);
            let mut body = Body::new(self, &proposition.type_params, &proposition.binders, &types);
            let guard = |guard: &'a tree::Guard| {
                let condition = body.assumption(&guard.condition);
                let name = body.checker.intern(linked.sources.snippet(guard.condition.span));
                Clause { name, condition, span: guard.span }
            };
            let requires = proposition.guards.iter().map(guard).collect();
            let condition = body.claim(&proposition.claim, None);
            let claim = body.clause(&proposition.name, condition, proposition.span);
            let scope = Scope { requires, ..body.commit() };
            self.program.propositions.push(Proposition { scope, claim });
            self.binder_types.push(types.into());
            if self.is_law_of_broken_monad(proposition) {
                self.diagnostics.truncate(reported);
            }
        }
    }
}

impl<'a> Body<'_, 'a> {
    pub(super) fn clause(&mut self, name: &Name, condition: ExprId, span: Span) -> Clause {
        Clause { name: self.checker.intern_declared(name), condition, span }
    }

    fn postcondition(
        &mut self,
        function: &'a tree::Function,
        claim: &'a tree::Postcondition,
    ) -> Postcondition {
        let tree::Postcondition { clause, induction_hint, guard } = claim;
        let hint = induction_hint.as_ref().and_then(|name| self.parameter(function, name));
        let condition = self.claim(&clause.condition, guard.as_ref());
        let clause = self.clause(&clause.name, condition, clause.span);
        Postcondition { clause, induction_hint: hint.map(|position| Slot(position as u32)) }
    }

    /// The position of the parameter with this name; an error if there is none.
    pub(super) fn parameter(&mut self, function: &'a tree::Function, name: &Name) -> Option<usize> {
        let position = self.checker.position_of(&function.params, name);
        match position {
            Some(at) => self.checker.mention_declared(Kind::Parameter, name, &function.params[at].name),
            None => {
                let error = self.checker.unknown_parameter(&function.name, &function.params, name);
                self.checker.diagnostics.push(error);
            }
        }
        position
    }

    fn example_value(&mut self, value: &'a tree::Expr, expected: &Expected<'a>) -> ExprId {
        use tree::ExprKind::{Build, List, Literal, Name, Parens};
        let only_builds = |part: &tree::Expr| {
            matches!(part.kind, Literal(_) | Name(_) | Parens(_) | List(_) | Build { .. })
        };
        self.mode = if value.walk().all(only_builds) { Mode::Example } else { Mode::Code };
        self.check(value, expected)
    }

    fn example(
        &mut self,
        function: &'a tree::Function,
        signature: &Signature,
        example: &'a tree::Example,
    ) -> Example {
        let type_args = self.fresh_types(function.type_params.len());
        let mut args = vec![None; function.params.len()];
        let mut named = Vec::new();
        for given in &example.given {
            let Some(position) = self.parameter(function, &given.name) else { continue };
            named.push((&given.name, position));
            let cause = Cause::Argument { function: &function.name.text, param: &given.name.text };
            let declared = Expected::new(signature.params[position].instantiate(&type_args), cause);
            args[position] = Some(self.example_value(&given.value, &declared));
        }
        let misnamed = named.len() < example.given.len();
        self.checker.check_distinct_positions(Kind::Parameter, named.into_iter());
        if let Some(missing) = args.iter().position(Option::is_none).filter(|_| !misnamed) {
            let name = example.name.text.to_string();
            let param = function.params[missing].name.text.to_string();
            self.checker.report(TypeProblem::ExampleLacks { name, param }, example.span);
        }
        let returned =
            Expected::new(signature.returns.instantiate(&type_args), Cause::Example(&example.name.text));
        Example {
            name: self.checker.intern_declared(&example.name),
            args: args.into_iter().flatten().collect(),
            expected: self.example_value(&example.expected, &returned),
            span: example.span,
        }
    }
}
