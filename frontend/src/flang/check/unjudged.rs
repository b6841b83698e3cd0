//! Leaves out whatever depends on a declaration from outside the core language.
//!
//! Dependence is judged by the names that a declaration mentions, before any is resolved, so ids can
//! be given out once. A local variable named like a skipped declaration errs toward leaving out.

use flang_lang::diagnostic::problem::{Kind, LinkProblem};
use flang_lang::diagnostic::{Diagnostic, FileId, Severity, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::flang::link::Modules;
use crate::flang::syntax::tree::{
    BuildKind, Definition, Expr, ExprKind, Function, Monad, Name, Param, Pattern, PatternKind, Plan,
    Proposition, Step, Theorem, Type, TypeDeclaration, TypeKind,
};

/// The declarations that are checked. A position here is an id in the program.
#[derive(Default)]
pub struct Judged<'a> {
    pub types: Vec<&'a TypeDeclaration>,
    pub functions: Vec<&'a Function>,
    pub propositions: Vec<&'a Proposition>,
    pub theorems: Vec<&'a Theorem>,
    pub plans: Vec<&'a Plan>,
    pub monads: Vec<&'a Monad>,
    /// What the others would have defined, and in which file.
    left_out: Vec<(Key<'a>, FileId)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'a> {
    Type(&'a str),
    Function(&'a str),
    Variant(&'a str),
    Claim(&'a str),
    Monad(&'a str),
}

impl<'a> Key<'a> {
    fn name(self) -> &'a str {
        let (Key::Type(name)
        | Key::Function(name)
        | Key::Variant(name)
        | Key::Claim(name)
        | Key::Monad(name)) = self;
        name
    }
}

fn keys<'a>(
    key: fn(&'a str) -> Key<'a>,
    declared: &'a Name,
    modules: &'a Modules,
) -> impl Iterator<Item = Key<'a>> {
    modules.spellings(declared).map(move |name| key(&name.text))
}

/// One declaration, as the names that it defines and those that it mentions.
struct Node<'a> {
    name: &'a Name,
    span: Span,
    defines: Vec<Key<'a>>,
    mentions: Vec<Key<'a>>,
    /// Names of parameters that it mentions. A call may still mean a function of that name.
    like_params: Vec<Key<'a>>,
}

impl<'a> Judged<'a> {
    pub fn select(modules: &'a Modules, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut judged = Self::default();
        let mut left_out = Vec::new();
        for (module, file) in modules.trees.iter().zip(modules.files()) {
            judged.types.extend(&module.types);
            judged.functions.extend(&module.functions);
            judged.propositions.extend(&module.propositions);
            judged.propositions.extend(module.monads.iter().flat_map(|monad| &monad.laws));
            judged.theorems.extend(&module.theorems);
            judged.plans.extend(&module.plans);
            judged.monads.extend(&module.monads);
            // What kind of thing a skipped declaration declares is not known.
            let items = module.unjudged.items.iter();
            let items = items.flat_map(|name| [Key::Type(name), Key::Function(name), Key::Variant(name)]);
            let keys = items.chain(module.unjudged.claims.iter().map(|name| Key::Claim(name)));
            left_out.extend(keys.map(|key| (key, file)));
        }
        if !left_out.is_empty() {
            let dropped = dependents(&judged.nodes(modules), &mut left_out, modules, diagnostics);
            judged.types.retain(|ty| !dropped.contains(&ty.span));
            judged.functions.retain(|function| !dropped.contains(&function.span));
            judged.propositions.retain(|proposition| !dropped.contains(&proposition.span));
            judged.theorems.retain(|theorem| !dropped.contains(&theorem.span));
            judged.plans.retain(|plan| !dropped.contains(&plan.span));
            judged.monads.retain(|monad| !dropped.contains(&monad.span));
        }
        Self { left_out, ..judged }
    }

    pub fn left_out(&self, kind: Kind) -> impl Iterator<Item = (&'a str, FileId)> {
        self.left_out.iter().filter_map(move |&(key, file)| match (key, kind) {
            (Key::Type(name), Kind::Type)
            | (Key::Function(name), Kind::Function)
            | (Key::Variant(name), Kind::Variant) => Some((name, file)),
            _ => None,
        })
    }

    /// The names of the root's functions and claims that are not judged.
    pub fn left_out_of_root(&self) -> impl Iterator<Item = &'a str> {
        self.left_out.iter().filter_map(|left_out| match *left_out {
            (Key::Function(name) | Key::Claim(name), FileId::ROOT) => Some(name),
            _ => None,
        })
    }

    fn nodes(&self, modules: &'a Modules) -> Vec<Node<'a>> {
        (self.types.iter().map(|ty| Node::of_type(ty, modules)))
            .chain(self.functions.iter().map(|function| Node::of_function(function, modules)))
            .chain(self.propositions.iter().map(|proposition| Node::of_proposition(proposition, modules)))
            .chain(self.theorems.iter().map(|theorem| Node::of_theorem(theorem)))
            .chain(self.plans.iter().map(|plan| Node::of_plan(plan)))
            .chain(self.monads.iter().map(|monad| Node::of_monad(monad)))
            .collect()
    }
}

/// The headers of all that depends on `left_out`, each of which is reported and added to that. A use of
/// such a name must never fall to a namesake of another kind, from another file or built in.
fn dependents<'a>(
    nodes: &[Node<'a>],
    left_out: &mut Vec<(Key<'a>, FileId)>,
    modules: &Modules,
    diagnostics: &mut Vec<Diagnostic>,
) -> FxHashSet<Span> {
    let mut definers = FxHashMap::<Key, FxHashSet<FileId>>::default();
    for node in nodes {
        node.defines.iter().for_each(|&key| _ = definers.entry(key).or_default().insert(node.span.file));
    }
    let defines = |file: FileId, key: &Key| definers.get(key).is_some_and(|files| files.contains(&file));
    let mut users = FxHashMap::<Key, Vec<&Node>>::default();
    for node in nodes {
        let is_reached = |file: &FileId| modules.reaches(node.span.file, *file);
        let at_risk =
            node.like_params.iter().filter(|key| definers.get(key).into_iter().flatten().any(is_reached));
        node.mentions.iter().chain(at_risk).for_each(|&key| users.entry(key).or_default().push(node));
    }
    let mut pending: Vec<_> =
        left_out.iter().copied().filter(|(key, origin)| !defines(*origin, key)).collect();
    let mut dropped = FxHashSet::default();
    while let Some((key, origin)) = pending.pop() {
        let may_mean_it =
            |file: FileId| file == origin || !defines(file, &key) && modules.reaches(file, origin);
        let Some(users) = users.get_mut(&key) else { continue };
        for node in
            users.extract_if(.., |node| may_mean_it(node.span.file)).filter(|node| dropped.insert(node.span))
        {
            let (name, cause) = (node.name.text.to_string(), key.name().to_owned());
            let problem = LinkProblem::DependsOnUnjudged { name, cause };
            diagnostics.push(Diagnostic::error(problem, node.span).with_severity(Severity::Unjudged));
            let defined = node.defines.iter().map(|&key| (key, node.span.file));
            left_out.extend(defined.clone());
            pending.extend(defined);
        }
    }
    dropped
}

impl<'a> Node<'a> {
    fn new(name: &'a Name, span: Span, defines: impl IntoIterator<Item = Key<'a>>) -> Self {
        Self { name, span, defines: Vec::from_iter(defines), mentions: Vec::new(), like_params: Vec::new() }
    }

    fn of_type(ty: &'a TypeDeclaration, modules: &'a Modules) -> Self {
        let variants = ty.variants().iter().flat_map(|variant| keys(Key::Variant, &variant.name, modules));
        let mut node = Self::new(&ty.name, ty.span, variants.chain(keys(Key::Type, &ty.name, modules)));
        node.exprs(ty.invariants.iter().map(|it| &it.clause.condition));
        match &ty.definition {
            Definition::Record(fields) => node.types(fields.iter().map(|field| &field.ty)),
            Definition::Sum(variants) => {
                node.types(variants.iter().flat_map(|it| &it.fields).map(|field| &field.ty))
            }
            Definition::Alias(aliased) => node.types([aliased]),
        }
        node
    }

    fn of_function(function: &'a Function, modules: &'a Modules) -> Self {
        let claims = function.ensures.iter().flat_map(|claim| keys(Key::Claim, &claim.clause.name, modules));
        let defines = claims.chain(keys(Key::Function, &function.name, modules));
        let mut node = Self::new(&function.name, function.span, defines);
        node.exprs(function.exprs());
        node.params(&function.params);
        node.types([&function.returns]);
        node
    }

    fn of_proposition(proposition: &'a Proposition, modules: &'a Modules) -> Self {
        let mut node =
            Self::new(&proposition.name, proposition.span, keys(Key::Claim, &proposition.name, modules));
        node.exprs(proposition.guards.iter().map(|guard| &guard.condition).chain([&proposition.claim]));
        node.params(&proposition.binders);
        node
    }

    fn of_plan(plan: &'a Plan) -> Self {
        let mut node = Self::new(&plan.name, plan.span, []);
        node.types([&plan.state]);
        node.mentions.extend([Key::Function(&plan.start.text), Key::Function(&plan.handler.text)]);
        node
    }

    fn of_monad(Monad { name, unit, flatten, span, .. }: &'a Monad) -> Self {
        let mentions = vec![Key::Type(&name.text), Key::Function(&unit.text), Key::Function(&flatten.text)];
        Self { mentions, ..Self::new(name, *span, [Key::Monad(&name.text)]) }
    }

    fn of_theorem(theorem: &'a Theorem) -> Self {
        let mut node = Self::new(&theorem.name, theorem.span, []);
        node.mentions.push(Key::Claim(&theorem.name.text));
        node.exprs(theorem.hypotheses.iter().chain([&theorem.claim]));
        for step in theorem.steps() {
            match step {
                Step::Inference { fact, .. } => node.exprs(fact),
                Step::Induction { measure, cases, .. } => {
                    node.exprs(measure);
                    cases.iter().for_each(|(pattern, _)| node.pattern(pattern));
                }
            }
        }
        node.params(&theorem.variables);
        node
    }

    /// Parameters hide what the expressions seen so far seemed to mention.
    fn params(&mut self, params: &'a [Param]) {
        let hidden: FxHashSet<&str> =
            params.iter().filter(|it| !it.name.is_capitalised()).map(|it| &*it.name.text).collect();
        (self.like_params, self.mentions) = self.mentions.iter().partition(|key| hidden.contains(key.name()));
        self.types(params.iter().map(|param| &param.ty));
    }

    fn types(&mut self, types: impl IntoIterator<Item = &'a Type>) {
        for ty in types.into_iter().flat_map(Type::walk) {
            if let TypeKind::Named { name, .. } = &ty.kind {
                self.mentions.push(Key::Type(&name.text));
            }
        }
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        let mut callees = FxHashSet::<*const Expr>::default();
        for expr in exprs.into_iter().flat_map(Expr::walk) {
            match &expr.kind {
                ExprKind::Call { callee, .. } => _ = callees.insert(&raw const **callee),
                ExprKind::Name(Name { text, .. }) => {
                    self.mentions.push(Key::Function(text));
                    self.mentions
                        .extend((!callees.remove(&(&raw const *expr))).then_some(Key::Variant(text)));
                }
                ExprKind::Build { kind, name, .. } => self.mentions.push(match kind {
                    BuildKind::Record => Key::Type(&name.text),
                    BuildKind::Function => Key::Function(&name.text),
                    BuildKind::Variant => Key::Variant(&name.text),
                }),
                ExprKind::InMonad { monad, .. } => self.mentions.push(Key::Monad(&monad.text)),
                ExprKind::Is { variant, .. } => self.mentions.push(Key::Variant(&variant.text)),
                ExprKind::Match { cases, .. } => cases.iter().for_each(|case| self.pattern(&case.pattern)),
                _ => {}
            }
        }
    }

    fn pattern(&mut self, pattern: &'a Pattern) {
        if let PatternKind::Variant { name, .. } = &pattern.kind {
            self.mentions.push(Key::Variant(&name.text));
        }
    }
}
