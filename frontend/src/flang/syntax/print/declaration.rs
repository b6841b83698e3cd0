//! The module header, type declarations and functions.

use flang_lang::diagnostic::Span;

use super::{Gap, Keyword, Printer};
use crate::flang::syntax::keyword;
use crate::flang::syntax::tree::{
    Clause, Definition, Example, Field, Function, Import, Module, Monad, Name, Param, Plan, Postcondition,
    Proposition, Theorem, Type, TypeDeclaration, TypeKind, Variant,
};

enum Declaration<'a> {
    Type(&'a TypeDeclaration),
    Function(&'a Function),
    Proposition(&'a Proposition),
    Theorem(&'a Theorem),
    Plan(&'a Plan),
    Monad(&'a Monad),
}

fn in_written_order(module: &Module) -> Vec<(Span, Declaration<'_>)> {
    let mut all = Vec::new();
    all.extend(module.types.iter().map(|it| (it.span, Declaration::Type(it))));
    all.extend(module.functions.iter().map(|it| (it.span, Declaration::Function(it))));
    all.extend(module.propositions.iter().map(|it| (it.span, Declaration::Proposition(it))));
    all.extend(module.theorems.iter().map(|it| (it.span, Declaration::Theorem(it))));
    all.extend(module.plans.iter().map(|it| (it.span, Declaration::Plan(it))));
    all.extend(module.monads.iter().map(|it| (it.span, Declaration::Monad(it))));
    all.sort_by_key(|(span, _)| *span);
    all
}

impl Printer {
    pub(super) fn module(&mut self, module: &Module) {
        match &module.name {
            Some(name) => {
                self.named(Keyword::Module, name);
                self.block(|printer| printer.module_lines(module));
            }
            None => self.module_lines(module),
        }
        for (_, declaration) in in_written_order(module) {
            self.gap = Gap::Paragraph;
            match declaration {
                Declaration::Type(declaration) => self.type_declaration(declaration),
                Declaration::Function(function) => self.function(function),
                Declaration::Proposition(proposition) => self.proposition(proposition),
                Declaration::Theorem(theorem) => self.theorem(theorem),
                Declaration::Plan(plan) => self.plan(plan),
                Declaration::Monad(monad) => self.monad(monad),
            }
        }
    }

    fn plan(&mut self, plan: &Plan) {
        self.named(Keyword::Plan, &plan.name);
        self.block(|printer| {
            printer.keyword(Keyword::State);
            printer.ty(&plan.state);
            printer.line();
            printer.named(Keyword::StartsWith, &plan.start);
            printer.line();
            printer.named(Keyword::Handles, &plan.handler);
        });
    }

    fn monad(&mut self, monad: &Monad) {
        self.header(Keyword::Monad, &monad.name, std::slice::from_ref(&monad.param));
        self.block(|printer| {
            printer.named(Keyword::Return, &monad.unit);
            printer.line();
            printer.named(Keyword::Flatten, &monad.flatten);
        });
    }

    fn module_lines(&mut self, module: &Module) {
        self.listed(Keyword::Exports, &module.exports, Self::comma, Self::name);
        self.line();
        self.lines(&module.imports, Self::import);
    }

    fn import(&mut self, import: &Import) {
        self.named(Keyword::Uses, &import.module);
        if let Some(path) = &import.path {
            self.keyword(Keyword::From);
            self.string(path);
        }
        self.listed(Keyword::Only, import.only.as_deref().unwrap_or_default(), Self::comma, Self::name);
    }

    pub(super) fn header(&mut self, keyword: Keyword, name: &Name, type_params: &[Name]) {
        self.named(keyword, name);
        self.listed(Keyword::Of, type_params, Self::and, Self::name);
    }

    fn type_declaration(&mut self, declaration: &TypeDeclaration) {
        let TypeDeclaration { name, params, definition, invariants, .. } = declaration;
        let keyword = match definition {
            Definition::Record(_) if invariants.is_empty() => Keyword::Object,
            Definition::Record(_) => Keyword::Class,
            _ => Keyword::Type,
        };
        self.header(keyword, name, params);
        match definition {
            Definition::Record(fields) => self.block(|printer| {
                printer.lines(fields, Self::field);
                printer.lines(invariants, |printer, it| printer.clause(Keyword::Always, &it.clause));
            }),
            Definition::Sum(variants) => self.block(|printer| printer.lines(variants, Self::variant)),
            Definition::Alias(ty) => {
                self.keyword(self.lang.pick(Keyword::ItIs, Keyword::Is));
                self.ty(ty);
            }
        }
    }

    fn field(&mut self, field: &Field) {
        if field.optional {
            self.name(&field.name);
            self.keyword(Keyword::MayBe);
            self.ty(&field.ty);
        } else if is_named_by_type(&field.name, &field.ty) {
            self.named(Keyword::Nested, &field.name);
        } else {
            self.typed_name(&field.name, &field.ty);
        }
    }

    fn variant(&mut self, variant: &Variant) {
        self.named(Keyword::Variant, &variant.name);
        self.listed(Keyword::Contains, &variant.fields, Self::comma, Self::field);
    }

    pub(super) fn param(&mut self, param: &Param) {
        if is_named_by_type(&param.name, &param.ty) {
            self.name(&param.name);
        } else {
            self.typed_name(&param.name, &param.ty);
        }
    }

    fn function(&mut self, function: &Function) {
        if function.total {
            self.keyword(Keyword::Total);
        }
        self.header(Keyword::Function, &function.name, &function.type_params);
        self.block(|printer| {
            printer.listed(Keyword::Accepts, &function.params, Self::comma, Self::param);
            printer.line();
            printer.keyword(Keyword::Returns);
            printer.ty(&function.returns);
            printer.line();
            if function.opaque {
                printer.keyword(Keyword::Opaque);
                printer.line();
            }
            printer.lines(&function.requires, |printer, clause| printer.clause(Keyword::Requires, clause));
            printer.lines(&function.ensures, Self::postcondition);
            printer.lines(function.measure.as_slice(), |printer, measure| {
                printer.keyword(Keyword::Decreases);
                printer.branch(measure);
            });
            printer.lines(&function.examples, Self::example);
            printer.body(&function.body);
        });
    }

    fn clause(&mut self, keyword: Keyword, clause: &Clause) {
        self.named(keyword, &clause.name);
        // A bare word is taken for the clause's name only if the condition starts on its line.
        if clause.name.quoted { self.branch(&clause.condition) } else { self.expr(&clause.condition) }
    }

    fn postcondition(&mut self, postcondition: &Postcondition) {
        if let Some(hint) = &postcondition.induction_hint {
            self.named(Keyword::ForAll, hint);
        }
        if let Some(guard) = &postcondition.guard {
            self.after(Keyword::SuchThat, guard);
        }
        self.clause(Keyword::Ensures, &postcondition.clause);
    }

    fn example(&mut self, example: &Example) {
        self.named(Keyword::Example, &example.name);
        self.block(|printer| {
            printer.lines(&example.given, |printer, given| {
                printer.defined(Keyword::Given, &given.name);
                printer.expr(&given.value);
            });
            printer.after(Keyword::Expected, &example.expected);
        });
    }
}

/// Whether one word was written for both. Sugar gives the two one place as well, but not one name.
fn is_named_by_type(name: &Name, ty: &Type) -> bool {
    let is_that_word = match &ty.kind {
        TypeKind::Named { name: named, args } => named.text == name.text && args.is_empty(),
        TypeKind::Scalar(_) => name.text.split(' ').all(keyword::has_word),
        _ => false,
    };
    name.span == ty.span && is_that_word
}
