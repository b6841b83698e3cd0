//! The expressions of one declaration, checked in a single pass.
//!
//! Each node is built at once with its final id, but its type may hold unknowns until the whole
//! declaration has been seen. [`Body::finish`] then settles types, literals and deferred constraints.

mod builtin;
mod call;
mod constraint;
mod control;
mod conversion;
mod decimal;
mod flow;
mod fold;
mod generic;
mod guard;
mod literal;
mod monad;
mod operator;
mod pattern;
mod price;
mod record;
mod scope;
mod wildcard;

pub use flow::{Cause, Expected};
pub use literal::numeral;

use std::rc::Rc;

use flang_lang::diagnostic::problem::TypeProblem;
use flang_lang::diagnostic::{Bilingual, Span};
use flang_lang::ir::{Expr, ExprId, ExprKind, FunctionId, Literal, Local, Scope, with_stack};

use self::constraint::Constraint;
use self::scope::Variables;
use super::Checker;
use super::ty::{MAX_TYPE_SIZE, Ty};
use super::unify::Unifier;
use crate::flang::syntax::tree::{self, BuildKind, Name, Param};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Code,
    /// A value is written out, and so nothing is deferred: ranges are checked of literals, and as it runs.
    Example,
    /// Ranges are not checked at all.
    BaseTypes,
}

/// The type that the context expects. It guides inference, and the result is held to it elsewhere.
type Hint<'t> = Option<&'t Ty>;

struct Node {
    kind: ExprKind,
    ty: Ty,
    span: Span,
}

pub struct Body<'c, 'a> {
    pub checker: &'c mut Checker<'a>,
    pub mode: Mode,
    /// Whose body and clauses these are.
    pub function: Option<FunctionId>,
    /// `есть такой` with no list, and comparisons of functions, are allowed.
    in_claim: bool,
    type_params: &'a [Name],
    arity: usize,
    /// How many folds around this point are trying a type for their accumulator.
    tentative_folds: usize,
    /// The decimal type of each variable that is given a literal times an integer.
    price_of_variables: Option<Ty>,
    unifier: Unifier,
    variables: Variables<'a>,
    /// These will follow the expressions that the program already has.
    nodes: Vec<Node>,
    /// Numeric literals with their digits, waiting for their types.
    numerals: Vec<(ExprId, &'a str)>,
    /// Uses of generic functions, waiting for their type arguments.
    instances: Vec<(ExprId, Vec<Ty>)>,
    constraints: Vec<(Constraint, Ty, Span)>,
}

impl<'c, 'a> Body<'c, 'a> {
    pub fn new(
        checker: &'c mut Checker<'a>,
        type_params: &'a [Name],
        params: &'a [Param],
        types: &[Ty],
    ) -> Self {
        let mut body = Self {
            unifier: Unifier::new(Rc::clone(&checker.variances)),
            checker,
            mode: Mode::Code,
            function: None,
            in_claim: false,
            type_params,
            arity: params.len(),
            tentative_folds: 0,
            price_of_variables: None,
            variables: Variables::default(),
            nodes: Vec::with_capacity(64),
            numerals: Vec::new(),
            instances: Vec::new(),
            constraints: Vec::new(),
        };
        for (param, ty) in params.iter().zip(types) {
            body.bind(&param.name, ty.clone());
        }
        body
    }

    pub fn infer(&mut self, expr: &'a tree::Expr) -> ExprId {
        self.expr(expr, None)
    }

    pub fn check(&mut self, expr: &'a tree::Expr, expected: &Expected<'a>) -> ExprId {
        self.expr(expr, Some(expected))
    }

    fn expr(&mut self, expr: &'a tree::Expr, expected: Option<&Expected<'a>>) -> ExprId {
        use tree::ExprKind as Tree;
        with_stack(|| {
            let span = expr.span;
            let hint = expected.map(|expected| &expected.ty);
            let value = match &expr.kind {
                // These hand the expected type down to the places where the value is made.
                Tree::Parens(inner) => return self.expr(inner, expected),
                Tree::Let { name, value, body } => return self.binding(name, value, body, expected, span),
                Tree::Assert { name, condition, body } => {
                    return self.assertion(name, condition, body, expected, span);
                }
                Tree::If { condition, then, otherwise } => {
                    return self.conditional(condition, [then, otherwise], expected, span);
                }
                Tree::Match { scrutinee, cases } => return self.matching(scrutinee, cases, expected, span),

                Tree::Literal(literal) => self.literal(literal, span),
                Tree::Name(name) => self.name(name, hint),
                Tree::List(items) => self.list(items, expected, span),
                Tree::Each { kind, list, item, body } => self.each(*kind, list, (item, body), expected, span),
                Tree::Fold { list, start, accumulator, item, body } => {
                    self.fold([list, start, body], [accumulator, item], hint, span)
                }
                Tree::Exists { name, witness, body } => self.exists(name, witness.as_deref(), body, span),
                Tree::AnyItem { list, item, body } => self.any_item(list, (item, body), span),
                Tree::InMonad { monad, binds, body } => {
                    self.monad_block(monad, (*binds, body), expected, span)
                }
                Tree::Call { callee, args } => self.call(callee, args, hint, span),
                Tree::Build { kind: BuildKind::Function, name, inits } => {
                    self.function_value(name, inits, hint, span)
                }
                Tree::Build { kind, name, inits } => self.build(*kind, name, inits, hint, span),
                Tree::Update { record, inits } => self.update(record, inits, span),
                Tree::Field { record, field } => self.field(record, field, span),
                Tree::Is { value, variant } => self.variant_test(value, variant, span),
                Tree::Binary { operator, modifier, left, right } => {
                    self.binary(*operator, *modifier, [left, right], span)
                }
                Tree::Round { value, scale, rounding } => self.round(value, *scale, *rounding, span),
                Tree::Builtin { form, args } => self.builtin(*form, args, expected, span),
            };
            expected.map_or(value, |expected| self.coerce(value, expected))
        })
    }

    fn add(&mut self, kind: ExprKind, mut ty: Ty, span: Span) -> ExprId {
        if ty.is_too_large() {
            self.report(TypeProblem::TypeTooLarge { limit: MAX_TYPE_SIZE }, span);
            ty = Ty::Error;
        } else if ty.parts().any(|part| *part == Ty::Error) {
            ty = Ty::Error;
        }
        self.nodes.push(Node { kind, ty, span });
        ExprId((self.checker.program.exprs.len() + self.nodes.len() - 1) as u32)
    }

    /// Stands for an expression whose error has been reported.
    fn failed(&mut self, span: Span) -> ExprId {
        self.add(ExprKind::Literal(Literal::Nothing), Ty::Error, span)
    }

    /// Like [`Self::failed`], after looking for other errors in the operands.
    fn failed_with(&mut self, operands: impl IntoIterator<Item = &'a tree::Expr>, span: Span) -> ExprId {
        for operand in operands {
            self.check(operand, &Expected::new(Ty::Error, Cause::Item));
        }
        self.failed(span)
    }

    fn node(&self, id: ExprId) -> &Node {
        &self.nodes[id.index() - self.checker.program.exprs.len()]
    }

    fn node_mut(&mut self, id: ExprId) -> &mut Node {
        &mut self.nodes[id.index() - self.checker.program.exprs.len()]
    }

    pub fn ty(&self, id: ExprId) -> Ty {
        self.node(id).ty.clone()
    }

    /// The type of a node, as far as its outermost part is known.
    fn head(&self, id: ExprId) -> Ty {
        self.unifier.head(&self.node(id).ty)
    }

    /// Runs `check`, and takes back the nodes and variables that it made if it gives nothing. What it has
    /// found out about base types stays.
    fn attempt<T>(&mut self, check: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let nodes = self.nodes.len();
        let variables = self.variables.count();
        let numerals = self.numerals.len();
        let instances = self.instances.len();
        let constraints = self.constraints.len();
        let outcome = check(self);
        if outcome.is_none() {
            self.nodes.truncate(nodes);
            self.variables.truncate(variables);
            self.numerals.truncate(numerals);
            self.instances.truncate(instances);
            self.constraints.truncate(constraints);
        }
        outcome
    }

    pub fn fresh_types(&mut self, count: usize) -> Vec<Ty> {
        (0..count).map(|_| self.unifier.fresh()).collect()
    }

    fn report(&mut self, problem: TypeProblem, span: Span) {
        self.checker.report(problem, span);
    }

    fn print(&self, ty: &Ty) -> Bilingual {
        self.checker.print(&self.unifier.resolve(ty).unwrap_or(Ty::Error), self.type_params)
    }

    /// Settles all that waited for inference. The scope has no preconditions yet.
    pub fn finish(&mut self) -> (Vec<Expr>, Scope) {
        self.solve_constraints();
        self.settle_numerals();
        self.settle_wrappers();
        let mut oversized = false;
        let unifier = std::mem::take(&mut self.unifier);
        let mut settle = |ty: &Ty| {
            let resolved = unifier.resolve(ty);
            oversized |= resolved.is_none();
            resolved.unwrap_or(Ty::Error).to_ir()
        };
        for (id, args) in std::mem::take(&mut self.instances) {
            if let ExprKind::Call { type_args, .. } | ExprKind::FunctionValue { type_args, .. } =
                &mut self.node_mut(id).kind
            {
                *type_args = args.iter().map(&mut settle).collect();
            }
        }
        let settled = |Node { kind, ty, span }| Expr { kind, ty: settle(&ty), span };
        let exprs: Vec<Expr> = self.nodes.drain(..).map(settled).collect();
        let locals = self.variables.declared().map(|(name, ty)| Local { name, ty: settle(ty) }).collect();
        if let Some(last) = exprs.last().filter(|_| oversized) {
            self.checker.report(TypeProblem::TypeTooLarge { limit: MAX_TYPE_SIZE }, last.span);
        }
        let type_params = self.type_params.iter().map(|param| self.checker.intern(&param.text)).collect();
        (exprs, Scope { type_params, arity: self.arity, locals, ..Scope::default() })
    }

    /// Finishes, and adds the expressions to the program.
    pub fn commit(mut self) -> Scope {
        self.note_comparisons();
        let (exprs, scope) = self.finish();
        self.checker.program.exprs.extend(exprs);
        scope
    }
}
