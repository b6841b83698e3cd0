//! A class becomes a record, and a function for each method.

use flang_lang::diagnostic::problem::{SugarProblem, SyntaxProblem};
use flang_lang::diagnostic::{Diagnostic, Lang, Span};

use super::body::{Body, Receiver, Variable};
use super::build::{named_type, node};
use super::forms::{Class, Clauses, Interface, Method, is_receiver, made_up, member, of_class, receiver};
use super::{Lowered, Lowering, fail};
use crate::flang::syntax::tree::{
    Clause, Definition, Expr, ExprKind, Function, Invariant, Name, Param, Postcondition, Type,
    TypeDeclaration, TypeKind,
};

impl Method {
    /// The function `«owner: method»`, whose first parameter is `this`.
    pub(super) fn into_function(self, owner: &Name, this: Param, returns: Type, body: Expr) -> Function {
        let Method { name, type_params, clauses, span, .. } = self;
        let Clauses { mut params, opaque, requires, ensures, measure, mut examples, .. } = clauses;
        if !params.iter().any(|param| is_receiver(&param.name)) {
            let given = examples.iter_mut().flat_map(|example| &mut example.given);
            given.filter(|it| is_receiver(&it.name)).for_each(|it| it.name.text = this.name.text.clone());
        }
        params.insert(0, this);
        let name = member(owner, &name);
        Function {
            name,
            total: true,
            opaque,
            type_params,
            params,
            returns,
            requires,
            ensures,
            measure,
            examples,
            body,
            span,
        }
    }
}

impl Lowering {
    pub(super) fn class(&mut self, mut class: Class, interface: Option<&Interface>) {
        if let Some(field) = class.fields.iter().find(|field| is_receiver(&field.name)) {
            let problem = SugarProblem::HiddenName { name: field.name.text.to_string() };
            self.diagnostics.push(Diagnostic::error(problem, field.name.span));
        }
        let reported = self.diagnostics.len();
        for method in std::mem::take(&mut class.methods) {
            self.declare(member(&class.name, &method.name), |it| it.method(&class, method, interface));
        }
        // A method's error may be that of an invariant.
        let invariants =
            if self.diagnostics.len() > reported { Ok(Vec::new()) } else { self.own_invariants(&class) };
        let invariants = invariants.map_err(|error| self.diagnostics.push(*error)).unwrap_or_default();
        let Class { name, type_params: params, fields, span, .. } = class;
        let definition = Definition::Record(fields);
        self.types.push(TypeDeclaration { name, params, definition, invariants, span });
    }

    fn own_invariants(&mut self, class: &Class) -> Lowered<Vec<Invariant>> {
        let lang = if class.name.text.is_ascii() { Lang::En } else { Lang::Ru };
        let ty = named_type(&class.name, &class.type_params, class.name.span);
        let object = Param { name: receiver(lang, class.name.span), ty };
        let receiver = Receiver { variable: object.name.clone(), fields: &class.fields, wrapper: None };
        let mut clauses = class.invariants.clone();
        Body::new(self, Some(receiver), &[], &[], &object.ty).contract(&mut clauses, &mut [])?;
        Ok(clauses.into_iter().map(|clause| Invariant { object: object.clone(), clause }).collect())
    }

    fn method(
        &mut self,
        class: &Class,
        mut method: Method,
        interface: Option<&Interface>,
    ) -> Lowered<Function> {
        check_against_fields(class, &method)?;
        let Some(body) = method.clauses.body.take() else {
            return fail(SyntaxProblem::NoBody { function: method.name.text.into() }, method.span);
        };
        let declared = interface.and_then(|it| Some((it, it.method(&method.name)?)));
        let own_type = named_type(&class.name, &class.type_params, method.name.span);
        let returns = method.clauses.returns.take().unwrap_or_else(|| own_type.clone());
        let this = receiver(class.lang, method.name.span);
        let place = body.span;
        let mut function =
            method.into_function(&class.name, Param { name: this.clone(), ty: own_type }, returns, body);
        function.type_params.splice(..0, class.type_params.iter().cloned());
        let receiver = Receiver { variable: this.clone(), fields: &class.fields, wrapper: None };
        let mut function = self.function(function, Some(receiver))?;

        let (mut requires, mut ensures) = (self.invariants(class, &this, &function)?, Vec::new());
        let returned = &self.aliases.see_through(&function.returns).kind;
        if matches!(returned, TypeKind::Named { name, .. } if name.text == class.name.text) {
            for mut clause in self.invariants(class, &made_up("результат", place), &function)? {
                clause.name.text =
                    format!("{} {}", clause.name.text, class.lang.pick("после", "after")).into();
                ensures.push(carried(Postcondition { clause, induction_hint: None, guard: None }, place)?);
            }
        }
        if let Some((interface, declared)) = declared {
            let mut needs = declared.clauses.requires.clone();
            let mut laws = declared.clauses.ensures.clone();
            let conditions = needs.iter().chain(laws.iter().map(|law| &law.clause)).map(|it| &it.condition);
            let guards = laws.iter().flat_map(|law| &law.guard);
            self.count_copies(conditions.chain(guards).flat_map(Expr::walk).count(), function.span)?;
            let wrapper = Some((&class.name, interface.variant_field(place)));
            let receiver = Receiver { variable: this, fields: &[], wrapper };
            Body::new(self, Some(receiver), &[], &function.params[1..], &function.returns)
                .contract(&mut needs, &mut laws)?;
            requires.append(&mut needs);
            for mut law in laws {
                law.clause.name = of_class(&law.clause.name, &class.name);
                law.induction_hint = law.induction_hint.filter(|name| !is_receiver(name));
                ensures.push(carried(law, place)?);
            }
        }
        function.requires.splice(..0, requires);
        function.ensures.splice(..0, ensures);
        Ok(function)
    }

    /// The invariants of `class`, said of the variable `object` in the contract of `function`.
    pub(super) fn invariants(
        &mut self,
        class: &Class,
        object: &Name,
        function: &Function,
    ) -> Lowered<Vec<Clause>> {
        let size = class.invariants.iter().flat_map(|it| it.condition.walk()).count();
        self.count_copies(size, function.span)?;
        let mut invariants = class.invariants.clone();
        let receiver = Receiver { variable: object.clone(), fields: &class.fields, wrapper: None };
        let mut body = Body::new(self, Some(receiver), &[], &[], &function.returns);
        let mut around: Vec<_> = function.params.iter().map(Variable::from).collect();
        around.push(Variable { name: object.clone(), ty: None });
        if let Some(taken) = body.moved(&around, |body| body.contract(&mut invariants, &mut []))? {
            let (name, method) = (taken.text.to_string(), function.name.text.to_string());
            return fail(SugarProblem::InvariantOfParameter { name, method }, taken.span);
        }
        Ok(invariants)
    }
}

fn check_against_fields(class: &Class, method: &Method) -> Lowered<()> {
    let is_field = |name: &Name| class.fields.iter().any(|field| field.name.text == name.text);
    if let Some(name) = method.changed.iter().find(|name| !is_field(name)) {
        let problem =
            SugarProblem::NoSuchField { class: class.name.text.to_string(), name: name.text.to_string() };
        return fail(problem, name.span);
    }
    if let Some(Param { name, .. }) = method.clauses.params.iter().find(|param| is_field(&param.name)) {
        return fail(SugarProblem::ParameterLikeField { name: name.text.to_string() }, name.span);
    }
    if method.clauses.returns.is_none() && method.changed.is_empty() {
        return fail(SugarProblem::IdleMethod { name: method.name.text.to_string() }, method.span);
    }
    Ok(())
}

/// A claim written elsewhere is reported at the `body` that must keep it, so a precondition that repairs
/// it goes into that method. Its condition spans its whole line, which no repair can qualify: other methods
/// share it.
fn carried(mut claim: Postcondition, body: Span) -> Lowered<Postcondition> {
    let Clause { name, condition, span } = claim.clause;
    claim.clause = Clause { name, condition: node(ExprKind::Parens(Box::new(condition)), span)?, span: body };
    Ok(claim)
}
