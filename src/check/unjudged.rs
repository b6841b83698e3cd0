//! Leaves out whatever depends on a declaration from outside the core language.
//!
//! Dependence is judged by the names that a declaration mentions, before any is resolved, so ids can
//! be given out once. A local variable named like a skipped declaration errs toward leaving out.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Linked;
use crate::diagnostic::problem::LinkProblem;
use crate::diagnostic::{Diagnostic, FileId, Severity, Span};
use crate::syntax::tree::{
    Definition, Expr, ExprKind, Function, Module, Name, Param, Pattern, PatternKind, Statement, Step,
    Theorem, Type, TypeDeclaration, TypeKind,
};

/// The declarations that are checked. A position here is an id in the program.
#[derive(Default)]
pub struct Judged<'a> {
    pub types: Vec<&'a TypeDeclaration>,
    pub functions: Vec<&'a Function>,
    pub statements: Vec<&'a Statement>,
    pub theorems: Vec<&'a Theorem>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'a> {
    Item(&'a str),
    Claim(&'a str),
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
    pub fn select(linked: &'a Linked, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut judged = Self::default();
        let mut skipped = Vec::new();
        for module in &linked.modules {
            judged.types.extend(&module.types);
            judged.functions.extend(&module.functions);
            judged.statements.extend(&module.statements);
            judged.theorems.extend(&module.theorems);
            let items = module.unjudged.items.iter().map(|name| Key::Item(name));
            let keys = items.chain(module.unjudged.claims.iter().map(|name| Key::Claim(name)));
            skipped.extend(keys.map(|key| (key, file_of(module))));
        }
        if !skipped.is_empty() {
            let dropped = dependents(&judged.nodes(), skipped, &linked.library, diagnostics);
            judged.types.retain(|ty| !dropped.contains(&ty.span));
            judged.functions.retain(|function| !dropped.contains(&function.span));
            judged.statements.retain(|statement| !dropped.contains(&statement.span));
            judged.theorems.retain(|theorem| !dropped.contains(&theorem.span));
        }
        judged
    }

    fn nodes(&self) -> Vec<Node<'a>> {
        (self.types.iter().map(|ty| Node::of_type(ty)))
            .chain(self.functions.iter().map(|function| Node::of_function(function)))
            .chain(self.statements.iter().map(|statement| Node::of_statement(statement)))
            .chain(self.theorems.iter().map(|theorem| Node::of_theorem(theorem)))
            .collect()
    }
}

/// Known if the module has a declaration that is read.
fn file_of(module: &Module) -> Option<FileId> {
    let headers = (module.types.iter().map(|it| it.span))
        .chain(module.functions.iter().map(|it| it.span))
        .chain(module.statements.iter().map(|it| it.span));
    headers.map(|span| span.file).next()
}

/// The headers of all that depends on `skipped`, each of which is reported. A use of a skipped name must
/// never fall to another file's declaration of it.
fn dependents<'a>(
    nodes: &[Node<'a>],
    skipped: Vec<(Key<'a>, Option<FileId>)>,
    library: &FxHashSet<FileId>,
    diagnostics: &mut Vec<Diagnostic>,
) -> FxHashSet<Span> {
    // For each name that is defined, the only file that does so, if there is just one.
    let mut definer = FxHashMap::<Key, Option<FileId>>::default();
    for node in nodes {
        for &key in &node.defines {
            let only = definer.entry(key).or_insert(Some(node.span.file));
            *only = only.filter(|file| *file == node.span.file);
        }
    }
    let mut users = FxHashMap::<Key, Vec<&Node>>::default();
    for node in nodes.iter().filter(|node| !library.contains(&node.span.file)) {
        let at_risk = node.like_params.iter().filter(|key| definer.contains_key(key));
        node.mentions.iter().chain(at_risk).for_each(|&key| users.entry(key).or_default().push(node));
    }
    // Each name, and the file whose uses of it mean a declaration of its own.
    let mut pending = Vec::new();
    for (key, origin) in skipped {
        let spared = definer.get(&key).copied().flatten();
        if spared.is_none() || spared != origin {
            pending.push((key, spared));
        }
    }
    let (mut seen, mut dropped) = (FxHashSet::default(), FxHashSet::default());
    while let Some((key @ (Key::Item(cause) | Key::Claim(cause)), spared)) = pending.pop() {
        let users = users.get(&key).filter(|_| seen.insert((key, spared))).into_iter().flatten();
        for node in users.filter(|node| Some(node.span.file) != spared && dropped.insert(node.span)) {
            let problem =
                LinkProblem::DependsOnUnjudged { name: node.name.text.to_string(), cause: cause.to_owned() };
            diagnostics.push(Diagnostic::error(problem, node.span).with_severity(Severity::Unjudged));
            pending.extend(node.defines.iter().map(|&key| (key, None)));
        }
    }
    dropped
}

impl<'a> Node<'a> {
    fn new(name: &'a Name, span: Span, defines: impl IntoIterator<Item = Key<'a>>) -> Self {
        Self {
            name,
            span,
            defines: defines.into_iter().collect(),
            mentions: Vec::new(),
            like_params: Vec::new(),
        }
    }

    fn of_type(ty: &'a TypeDeclaration) -> Self {
        let names = ty.variants().iter().map(|variant| &variant.name).chain([&ty.name]);
        let mut node = Self::new(&ty.name, ty.span, names.map(|name| Key::Item(&name.text)));
        match &ty.definition {
            Definition::Record(fields) => node.types(fields.iter().map(|field| &field.ty)),
            Definition::Sum(variants) => {
                node.types(variants.iter().flat_map(|it| &it.fields).map(|field| &field.ty))
            }
            Definition::Alias(aliased) => node.types([aliased]),
        }
        node
    }

    fn of_function(function: &'a Function) -> Self {
        let claims = function.ensures.iter().map(|promise| Key::Claim(&promise.clause.name.text));
        let mut node =
            Self::new(&function.name, function.span, claims.chain([Key::Item(&function.name.text)]));
        node.exprs(function.requires.iter().map(|clause| &clause.condition));
        node.exprs(function.ensures.iter().flat_map(|it| it.guard.iter().chain([&it.clause.condition])));
        node.exprs(function.measure.iter().chain([&function.body]));
        for example in &function.examples {
            node.exprs(example.given.iter().map(|given| &given.value).chain([&example.expected]));
        }
        node.params(&function.params);
        node.types([&function.returns]);
        node
    }

    fn of_statement(statement: &'a Statement) -> Self {
        let mut node = Self::new(&statement.name, statement.span, [Key::Claim(&statement.name.text)]);
        node.exprs(statement.guards.iter().map(|guard| &guard.condition).chain([&statement.claim]));
        node.params(&statement.binders);
        node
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

    fn mention(&mut self, name: &'a Name) {
        self.mentions.push(Key::Item(&name.text));
    }

    /// Parameters hide what the expressions seen so far seemed to mention.
    fn params(&mut self, params: &'a [Param]) {
        let hidden: FxHashSet<Key> =
            params.iter().filter(|it| !it.name.is_capitalised()).map(|it| Key::Item(&it.name.text)).collect();
        (self.like_params, self.mentions) = self.mentions.iter().partition(|key| hidden.contains(key));
        self.types(params.iter().map(|param| &param.ty));
    }

    fn types(&mut self, types: impl IntoIterator<Item = &'a Type>) {
        let mut pending = Vec::from_iter(types);
        while let Some(ty) = pending.pop() {
            match &ty.kind {
                TypeKind::Scalar(_) => {}
                TypeKind::List(item) => pending.push(item),
                TypeKind::Function { params, result } => pending.extend(params.iter().chain([&**result])),
                TypeKind::Named { name, args } => {
                    self.mention(name);
                    pending.extend(args);
                }
            }
        }
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        for expr in exprs.into_iter().flat_map(Expr::walk) {
            match &expr.kind {
                ExprKind::Name(name) | ExprKind::Build { name, .. } | ExprKind::Is { variant: name, .. } => {
                    self.mention(name);
                }
                ExprKind::Match { cases, .. } => cases.iter().for_each(|case| self.pattern(&case.pattern)),
                _ => {}
            }
        }
    }

    fn pattern(&mut self, pattern: &'a Pattern) {
        if let PatternKind::Variant { name, .. } = &pattern.kind {
            self.mention(name);
        }
    }
}
