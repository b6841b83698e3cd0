//! The names written in a module, and the variable that each means.
//!
//! This reads the tree and not the checked program, so it works on a program with type errors.

use flang_frontend::flang::syntax::tree::{
    BuildKind, Definition, Expr, ExprKind, Field, Function, Import, Init, Module, Name, Param, Pattern,
    PatternKind, Reason, Step, Theorem, Type, TypeKind,
};
use flang_frontend::flang::syntax::{Typing, name_as_written, stem, variable_key};
use flang_lang::diagnostic::{Sources, Span};
use flang_lang::ir::with_stack;

use super::workspace::covers;

#[derive(Clone, Copy)]
pub struct Variable<'m> {
    pub name: &'m Name,
    pub written_type: Option<&'m Type>,
}

#[derive(Clone, Copy)]
pub enum Meaning<'m> {
    Variable(Variable<'m>),
    /// The `result` of this function.
    Result(&'m Function),
    TypeParameter(&'m Name),
    /// A function, or else a variant.
    Value,
    Function,
    Type,
    Variant,
    Field,
    Claim,
    /// Any declaration, as in `exports`.
    Item,
    Module(&'m Import),
}

#[derive(Clone, Copy)]
pub struct Mention<'m> {
    pub name: &'m Name,
    pub meaning: Meaning<'m>,
}

pub struct Mentions<'m> {
    pub all: Vec<Mention<'m>>,
    /// The variables that an expression at the cursor sees, innermost last, if a name there is one.
    pub scope_at_cursor: Option<Vec<Variable<'m>>>,
    /// The name in guillemets at the cursor. The tree lacks it if sugar used it up, or if it did not parse.
    quoted: Option<Name>,
    cursor: Span,
    sources: &'m Sources,
    module: &'m Module,
    variables: Vec<Variable<'m>>,
    type_params: &'m [Name],
    ensuring: Option<&'m Function>,
}

fn quoted_at(sources: &Sources, cursor: Span) -> Option<Name> {
    let word = Typing::at(sources.text(cursor.file), cursor.start as usize)?.word;
    let span = Span { start: word.start as u32, end: word.end as u32, ..cursor };
    let source = Some(sources.snippet(span)).filter(|source| source.starts_with('«'))?;
    Some(Name { text: name_as_written(source)?.into(), quoted: true, span })
}

impl<'m> Mentions<'m> {
    pub fn of(module: &'m Module, sources: &'m Sources, cursor: Span) -> Self {
        let mut mentions = Self {
            all: Vec::new(),
            scope_at_cursor: None,
            quoted: quoted_at(sources, cursor),
            cursor,
            sources,
            module,
            variables: Vec::new(),
            type_params: &[],
            ensuring: None,
        };
        mentions.module(module);
        mentions
    }

    /// Between two names, the one that starts at the cursor.
    pub fn at_cursor(&self) -> Option<Mention<'_>> {
        let under = self.all.iter().filter(|mention| covers(mention.name.span, self.cursor));
        let quoted = self.quoted.as_ref().map(|name| Mention { name, meaning: Meaning::Item });
        under.min_by_key(|mention| mention.name.span.end == self.cursor.end).copied().or(quoted)
    }

    /// Sugar makes names up, and gives them the spans of other text. A method is known as `Class: name`.
    fn is_written(&self, name: &Name) -> bool {
        name_as_written(self.sources.snippet(name.span)).is_some_and(|written| {
            name.text.strip_suffix(&written).is_some_and(|owner| owner.is_empty() || owner.ends_with(": "))
                || variable_key(name) == variable_key(&Name { text: written.into(), ..name.clone() })
        })
    }

    fn note(&mut self, name: &'m Name, meaning: Meaning<'m>) {
        if self.is_written(name) {
            let second = self.module.second_name(name).filter(|_| !matches!(meaning, Meaning::Variable(_)));
            self.all.extend([name].into_iter().chain(second).map(|name| Mention { name, meaning }));
        }
    }

    fn module(&mut self, module: &'m Module) {
        module.exports.iter().for_each(|name| self.note(name, Meaning::Item));
        for import in &module.imports {
            self.note(&import.module, Meaning::Module(import));
            import.only.iter().flatten().for_each(|name| self.note(name, Meaning::Item));
        }
        for declared in &module.types {
            self.enter(&declared.name, Meaning::Type, &declared.params, &[]);
            match &declared.definition {
                Definition::Alias(ty) => self.ty(ty),
                Definition::Record(fields) => self.fields(fields),
                Definition::Sum(variants) => variants.iter().for_each(|variant| {
                    self.note(&variant.name, Meaning::Variant);
                    self.fields(&variant.fields);
                }),
            }
        }
        module.functions.iter().for_each(|function| self.function(function));
        for proposition in &module.propositions {
            self.enter(&proposition.name, Meaning::Claim, &proposition.type_params, &proposition.binders);
            proposition.guards.iter().for_each(|guard| self.expr(&guard.condition));
            self.expr(&proposition.claim);
        }
        module.theorems.iter().for_each(|theorem| self.theorem(theorem));
        self.type_params = &[];
        for plan in &module.plans {
            self.ty(&plan.state);
            self.note(&plan.start, Meaning::Function);
            self.note(&plan.handler, Meaning::Function);
        }
        for monad in &module.monads {
            self.note(&monad.name, Meaning::Type);
            self.note(&monad.unit, Meaning::Function);
            self.note(&monad.flatten, Meaning::Function);
        }
    }

    fn enter(&mut self, name: &'m Name, meaning: Meaning<'m>, type_params: &'m [Name], params: &'m [Param]) {
        (self.variables, self.type_params, self.ensuring) = (Vec::new(), type_params, None);
        self.note(name, meaning);
        type_params.iter().for_each(|param| self.note(param, Meaning::TypeParameter(param)));
        self.params(params);
    }

    fn params(&mut self, params: &'m [Param]) {
        for param in params {
            self.ty(&param.ty);
            self.bind(&param.name, Some(&param.ty));
        }
    }

    fn fields(&mut self, fields: &'m [Field]) {
        for field in fields {
            self.note(&field.name, Meaning::Field);
            self.ty(&field.ty);
        }
    }

    fn function(&mut self, function: &'m Function) {
        self.enter(&function.name, Meaning::Function, &function.type_params, &function.params);
        self.ty(&function.returns);
        let conditions = function.requires.iter().map(|clause| &clause.condition);
        self.exprs(conditions.chain(&function.measure).chain([&function.body]));
        for example in &function.examples {
            for Init { name, value } in &example.given {
                self.variable(name);
                self.expr(value);
            }
            self.expr(&example.expected);
        }
        self.ensuring = Some(function);
        for claim in &function.ensures {
            self.note(&claim.clause.name, Meaning::Claim);
            claim.induction_hint.iter().for_each(|name| self.variable(name));
            self.exprs(claim.guard.iter().chain([&claim.clause.condition]));
        }
    }

    /// It sees the inputs of its goal.
    fn theorem(&mut self, theorem: &'m Theorem) {
        let module = self.module;
        self.enter(&theorem.name, Meaning::Claim, &[], &[]);
        let is_goal = |name: &Name| name.text == theorem.name.text;
        self.ensuring =
            module.functions.iter().find(|it| it.ensures.iter().any(|it| is_goal(&it.clause.name)));
        let proposition = module.propositions.iter().find(|proposition| is_goal(&proposition.name));
        let inputs =
            self.ensuring.map(|it| &it.params).or(proposition.map(|it| &it.binders)).into_iter().flatten();
        self.variables.extend(inputs.map(|it| Variable { name: &it.name, written_type: Some(&it.ty) }));
        for given in &theorem.variables {
            self.ty(&given.ty);
            if self.variables.iter().any(|it| variable_key(it.name) == variable_key(&given.name)) {
                self.variable(&given.name);
            } else {
                self.bind(&given.name, Some(&given.ty));
            }
        }
        self.exprs(theorem.hypotheses.iter().chain([&theorem.claim]));
        self.steps(&theorem.proof);
    }

    fn steps(&mut self, steps: &'m [Step]) {
        for step in steps {
            match step {
                Step::Induction { variable, measure, cases } => {
                    self.variable(variable);
                    measure.iter().for_each(|measure| self.expr(measure));
                    for (pattern, steps) in cases {
                        self.scoped(|this| {
                            this.pattern(pattern);
                            this.steps(steps);
                        });
                    }
                }
                Step::Inference { fact, reason } => {
                    fact.iter().for_each(|fact| self.expr(fact));
                    if let Some(Reason::Property(name, args)) = reason {
                        self.note(name, Meaning::Claim);
                        self.exprs(args);
                    }
                }
            }
        }
    }

    fn ty(&mut self, ty: &'m Type) {
        with_stack(|| match &ty.kind {
            TypeKind::Scalar(_) => {}
            TypeKind::List(item) => self.ty(item),
            TypeKind::Function { params, result } => {
                params.iter().chain([&**result]).for_each(|it| self.ty(it))
            }
            TypeKind::Named { name, args } => {
                let param = self.type_params.iter().find(|param| param.text == name.text);
                self.note(name, param.map_or(Meaning::Type, Meaning::TypeParameter));
                args.iter().for_each(|arg| self.ty(arg));
            }
        });
    }

    fn scoped(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = self.variables.len();
        with_stack(|| walk(self));
        self.variables.truncate(outer);
    }

    fn bind(&mut self, name: &'m Name, written_type: Option<&'m Type>) {
        let variable = Variable { name, written_type };
        self.variables.push(variable);
        self.note(name, Meaning::Variable(variable));
    }

    /// By the checker's rule: the exact spelling, or else the one name of which this is a case form.
    fn variable(&mut self, name: &'m Name) {
        if covers(name.span, self.cursor) && self.is_written(name) {
            self.scope_at_cursor.get_or_insert_with(|| self.variables.clone());
        }
        let key = variable_key(name);
        let exact = self.variables.iter().rfind(|variable| variable_key(variable.name) == key);
        let inflected = || {
            let written = (!name.is_capitalised()).then(|| stem(key))?;
            let mut forms = self.variables.iter().rev().filter(|it| stem(variable_key(it.name)) == written);
            let innermost = forms.next()?;
            forms.all(|other| other.name.text == innermost.name.text).then_some(innermost)
        };
        let meaning = match self.ensuring.filter(|_| exact.is_none() && stem(key) == "результат") {
            Some(function) => Meaning::Result(function),
            None => exact.or_else(inflected).copied().map_or(Meaning::Value, Meaning::Variable),
        };
        self.note(name, meaning);
    }

    fn pattern(&mut self, pattern: &'m Pattern) {
        match &pattern.kind {
            PatternKind::Empty | PatternKind::Literal(_) => {}
            PatternKind::Cons { head, tail } => {
                [head, tail].into_iter().for_each(|name| self.bind(name, None))
            }
            PatternKind::Any(name) => name.iter().for_each(|name| self.bind(name, None)),
            PatternKind::Variant { name, binds } => {
                self.note(name, Meaning::Variant);
                for (field, variable) in binds {
                    self.bind(variable, None);
                    self.note(field, Meaning::Field);
                }
            }
        }
    }

    fn inits(&mut self, inits: &'m [Init]) {
        for Init { name, value } in inits {
            self.expr(value);
            self.note(name, Meaning::Field);
        }
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'m Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn binding(&mut self, outside: &[&'m Expr], names: &[&'m Name], body: &'m Expr) {
        self.exprs(outside.iter().copied());
        names.iter().for_each(|name| self.bind(name, None));
        self.expr(body);
    }

    fn expr(&mut self, expr: &'m Expr) {
        self.scoped(|this| match &expr.kind {
            ExprKind::Literal(_) => {}
            ExprKind::InMonad { monad, body, .. } => {
                this.note(monad, Meaning::Type);
                this.expr(body);
            }
            ExprKind::Name(name) => this.variable(name),
            ExprKind::Parens(inner) | ExprKind::Round { value: inner, .. } => this.expr(inner),
            ExprKind::List(items) | ExprKind::Builtin { args: items, .. } => this.exprs(items),
            ExprKind::Binary { left, right, .. } | ExprKind::Assert { condition: left, body: right, .. } => {
                this.exprs([&**left, right])
            }
            ExprKind::If { condition, then, otherwise } => this.exprs([&**condition, then, otherwise]),
            ExprKind::Call { callee, args } => this.exprs([&**callee].into_iter().chain(args)),
            ExprKind::Let { name, value, body }
            | ExprKind::Each { item: name, list: value, body, .. }
            | ExprKind::AnyItem { item: name, list: value, body } => {
                this.binding(&[value], &[name], body);
            }
            ExprKind::Fold { list, start, accumulator, item, body } => {
                this.binding(&[list, start], &[accumulator, item], body);
            }
            ExprKind::Exists { name, witness, body } => {
                this.binding(witness.as_deref().as_slice(), &[name], body)
            }
            ExprKind::Match { scrutinee, cases } => {
                this.expr(scrutinee);
                for case in cases {
                    this.scoped(|this| {
                        this.pattern(&case.pattern);
                        this.expr(&case.body);
                    });
                }
            }
            ExprKind::Build { kind: BuildKind::Function, name, inits } => {
                this.note(name, Meaning::Function);
                let function = this.module.functions.iter().find(|it| it.name.text == name.text);
                for Init { name, value } in inits {
                    this.expr(value);
                    let mut params = function.into_iter().flat_map(|it| &it.params);
                    if let Some(param) = params.find(|it| variable_key(&it.name) == variable_key(name)) {
                        this.note(
                            name,
                            Meaning::Variable(Variable { name: &param.name, written_type: Some(&param.ty) }),
                        );
                    }
                }
            }
            ExprKind::Build { kind, name, inits } => {
                this.note(name, if *kind == BuildKind::Record { Meaning::Type } else { Meaning::Variant });
                this.inits(inits);
            }
            ExprKind::Update { record, inits } => {
                this.expr(record);
                this.inits(inits);
            }
            ExprKind::Field { record, field } => {
                this.expr(record);
                this.note(field, Meaning::Field);
            }
            ExprKind::Is { value, variant } => {
                this.expr(value);
                this.note(variant, Meaning::Variant);
            }
        });
    }
}
