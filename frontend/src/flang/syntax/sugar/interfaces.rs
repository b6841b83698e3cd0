//! An interface becomes a sum of its classes, and a function for each method that calls the right class.

use flang_lang::diagnostic::problem::{LinkProblem, SugarProblem};
use flang_lang::diagnostic::{Diagnostic, Severity, Span, closest};
use rustc_hash::{FxHashMap, FxHashSet};

use super::body::{Receiver, is_same};
use super::build::{self, named_type, node, variable};
use super::forms::{Class, Clauses, Interface, Method, made_up, member, of_class, receiver};
use super::{Lowered, Lowering, fail};
use crate::flang::syntax::builtin_type;
use crate::flang::syntax::tree::{
    Clause, Definition, ExprKind, Field, Function, Literal, Module, Name, Param, PatternKind, Scalar,
    Skipped, Type, TypeDeclaration, TypeKind, Variant,
};

impl Interface {
    pub(super) fn method(&self, name: &Name) -> Option<&Method> {
        self.methods.iter().find(|method| method.name.text == name.text)
    }

    /// The one field of each of its variants.
    pub(super) fn variant_field(&self, span: Span) -> Name {
        made_up(self.lang.pick("значение", "value"), span)
    }
}

impl Class {
    fn method(&self, name: &Name) -> Option<&Method> {
        self.methods.iter().find(|method| method.name.text == name.text)
    }
}

impl Lowering {
    /// Lowers each interface with its classes. A sum that lacked a variant would prove too much, so a
    /// member that was not read takes the interface with it.
    pub(super) fn families(
        &mut self,
        interfaces: Vec<Interface>,
        classes: Vec<Class>,
        incomplete: &[Box<str>],
        module: &mut Module,
    ) {
        let mut families = FxHashMap::<Box<str>, Vec<Class>>::default();
        for class in classes {
            match &class.interface {
                Some(interface) => families.entry(interface.text.clone()).or_default().push(class),
                None => self.class(class, None),
            }
        }
        let mut known = FxHashSet::default();
        for interface in interfaces {
            let name = &interface.name;
            if !known.insert(name.text.clone()) {
                let problem = SugarProblem::SecondInterface { name: name.text.to_string() };
                self.diagnostics.push(Diagnostic::error(problem, name.span));
                continue;
            }
            let classes = families.remove(&name.text).unwrap_or_default();
            if incomplete.contains(&name.text) {
                self.give_up(&interface, classes);
            } else if let Err(error) = check_family(&interface, &classes) {
                self.diagnostics.push(*error);
                self.give_up(&interface, classes);
            } else {
                self.family(interface, classes);
            }
        }
        let mut orphans: Vec<Class> = families.into_values().flatten().collect();
        orphans.sort_by_key(|class| class.span);
        for class in orphans {
            let Some(wanted) = &class.interface else { continue };
            if module.unjudged.items.contains(&wanted.text) {
                self.leave_out(&class.name, &class.methods, class.span, &wanted.text, module);
                continue;
            }
            if !module.broken.items.contains(&wanted.text) {
                let problem = SugarProblem::UnknownInterface { name: wanted.text.to_string() };
                let suggestion = closest(&wanted.text, known.iter().map(|name| &**name));
                self.diagnostics.push(Diagnostic::error(problem, wanted.span).with_suggestion(suggestion));
            }
            self.broken.items.push(class.name.text.clone());
            self.class(class, None);
        }
    }

    fn leave_out(&mut self, name: &Name, methods: &[Method], span: Span, cause: &str, module: &mut Module) {
        let problem = LinkProblem::DependsOnUnjudged { name: name.text.to_string(), cause: cause.to_owned() };
        self.diagnostics.push(Diagnostic::error(problem, span).with_severity(Severity::Unjudged));
        skip(name, methods, &mut module.unjudged);
    }

    /// After an error the classes are still checked, though they are variants of nothing.
    fn give_up(&mut self, interface: &Interface, classes: Vec<Class>) {
        skip(&interface.name, &interface.methods, &mut self.broken);
        for class in classes {
            self.broken.items.push(class.name.text.clone());
            self.class(class, None);
        }
    }

    fn family(&mut self, interface: Interface, classes: Vec<Class>) {
        let variant = |Class { name, .. }: &Class| {
            let field = interface.variant_field(name.span);
            let ty = named_type(name, &[], name.span);
            Variant { name: name.clone(), fields: vec![Field { name: field, ty, optional: false }] }
        };
        let definition = Definition::Sum(classes.iter().map(variant).collect());
        let name = interface.name.clone();
        self.types.push(TypeDeclaration::new(name, Vec::new(), definition, interface.span));
        for method in &interface.methods {
            let name = member(&interface.name, &method.name);
            self.declare(name, |it| it.dispatcher(&interface, method, &classes));
        }
        classes.into_iter().for_each(|class| self.class(class, Some(&interface)));
    }

    fn dispatcher(&mut self, interface: &Interface, method: &Method, classes: &[Class]) -> Lowered<Function> {
        let mut method = method.clone();
        let name = method.name.clone();
        let span = method.span;
        let Some(returns) = method.clauses.returns.take() else {
            return fail(SugarProblem::NoMethodResult { name: name.text.into() }, span);
        };
        let this = receiver(interface.lang, name.span);
        let default =
            method.clauses.body.take().map_or_else(|| node(ExprKind::Literal(Literal::Nothing), span), Ok)?;
        let param = Param { name: this.clone(), ty: named_type(&interface.name, &[], name.span) };
        let function = method.into_function(&interface.name, param, returns, default);
        let receiver = Receiver { variable: this.clone(), fields: &[], wrapper: None };
        let mut function = self.function(function, Some(receiver))?;

        let mut cases = Vec::new();
        let mut invariants = Vec::new();
        for (class, own) in classes.iter().filter_map(|class| Some((class, class.method(&name)?))) {
            let binds = vec![(interface.variant_field(span), this.clone())];
            let pattern = PatternKind::Variant { name: build::at(&class.name, span), binds };
            // The class's method requires its invariants, so whoever calls through the interface owes them.
            for Clause { name, condition, span } in self.invariants(class, &this, &function)? {
                let mut cases = vec![(pattern.clone(), condition)];
                if classes.len() > 1 {
                    cases.push((PatternKind::Any(None), node(ExprKind::Literal(Literal::Bool(true)), span)?));
                }
                let condition = build::matching(&this, cases, span)?;
                invariants.push(Clause { name: of_class(&name, &class.name), condition, span });
            }
            let args = function.params.iter().map(|it| variable(&it.name, span)).collect::<Lowered<_>>()?;
            cases.push((pattern, build::call(&member(&class.name, &own.name), args, span)?));
        }
        function.requires.splice(..0, invariants);
        if !cases.is_empty() {
            if cases.len() < classes.len() {
                cases.push((PatternKind::Any(None), function.body));
            }
            function.body = build::matching(&this, cases, span)?;
        }
        Ok(function)
    }
}

fn skip(owner: &Name, methods: &[Method], skipped: &mut Skipped) {
    skipped.items.push(owner.text.clone());
    for method in methods {
        skipped.items.push(member(owner, &method.name).text);
        skipped.claims.extend(method.clauses.ensures.iter().map(|it| it.clause.name.text.clone()));
    }
}

fn check_family(interface: &Interface, classes: &[Class]) -> Lowered<()> {
    let text = |name: &Name| name.text.to_string();
    if classes.is_empty() {
        return fail(SugarProblem::NoClasses { name: text(&interface.name) }, interface.span);
    }
    for declared in &interface.methods {
        if declared.clauses.returns.is_none() {
            return fail(SugarProblem::NoMethodResult { name: text(&declared.name) }, declared.span);
        }
        for class in classes {
            let (name, interface) = (text(&declared.name), text(&interface.name));
            match class.method(&declared.name) {
                None if declared.clauses.body.is_none() => {
                    let problem = SugarProblem::MissingMethod { class: text(&class.name), interface, name };
                    return fail(problem, class.span);
                }
                Some(method) if !has_same_header(&method.clauses, &declared.clauses) => {
                    return fail(SugarProblem::OtherHeader { interface, name }, method.span);
                }
                _ => {}
            }
        }
    }
    Ok(())
}

/// The parameters' names count, since the interface's contract speaks of them.
fn has_same_header(a: &Clauses, b: &Clauses) -> bool {
    let is_same_param = |(a, b): (&Param, &Param)| is_same(&a.name, &b.name) && is_same_type(&a.ty, &b.ty);
    a.params.len() == b.params.len()
        && a.params.iter().zip(&b.params).all(is_same_param)
        && a.returns.as_ref().zip(b.returns.as_ref()).is_some_and(|(a, b)| is_same_type(a, b))
}

#[derive(PartialEq)]
enum Head<'a> {
    Scalar(Scalar),
    List,
    Function(usize),
    Named(&'a str, usize),
}

fn is_same_type(a: &Type, b: &Type) -> bool {
    fn head(ty: &Type) -> Head<'_> {
        match &ty.kind {
            TypeKind::Scalar(scalar) => Head::Scalar(*scalar),
            TypeKind::List(_) => Head::List,
            TypeKind::Function { params, .. } => Head::Function(params.len()),
            TypeKind::Named { name, args } => {
                builtin_type(&name.text).map_or(Head::Named(&name.text, args.len()), Head::Scalar)
            }
        }
    }
    a.walk().map(head).eq(b.walk().map(head))
}
