//! The names and the types in one function.

mod builtin;
mod call;
mod data;
mod operator;
mod statement;

use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::{BurxtProblem, Unsupported};
use flang_lang::ir::{INT, Literal, Prim, to_bytes, with_stack};

use crate::burxt::declared::declarations::{Declarations, Signature};
use crate::burxt::declared::failure::{Failure, Lowered};
use crate::burxt::declared::ty::{MAX_TYPE_SIZE, Ty, rescale};
use crate::burxt::syntax::tree::{self, ExprKind, Generic};
use crate::burxt::typed::{Expr, Operation, Var, Variable};

/// Retyping a product or an argument can take exponential time.
const MAX_STEPS: usize = 2_000_000;

pub struct Body<'b> {
    declarations: &'b Declarations<'b>,
    /// An input has none.
    signature: Option<&'b Signature<'b>>,
    pub variables: Vec<Variable>,
    pub has_tail_call: bool,
    /// Innermost last.
    scope: Vec<Var>,
    /// The variable of each write so far that may change a length.
    written: Vec<Var>,
    place: Place,
    is_in_loop: bool,
    steps: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Statements,
    /// Or a measure, or the operand of `old`.
    Precondition,
    Postcondition,
    /// A value to replay, which may be any that fits its type.
    Input,
}

/// The type that the context suggests. It guides literals and products, and a result need not have it.
type Hint<'t> = Option<&'t Ty>;

impl<'b> Body<'b> {
    pub fn of_input(declarations: &'b Declarations<'b>) -> Self {
        Self {
            declarations,
            signature: None,
            variables: Vec::new(),
            has_tail_call: false,
            scope: Vec::new(),
            written: Vec::new(),
            place: Place::Input,
            is_in_loop: false,
            steps: 0,
        }
    }

    pub fn of(signature: &'b Signature<'b>, declarations: &'b Declarations<'b>) -> Self {
        let mut body = Self { signature: Some(signature), ..Self::of_input(declarations) };
        for (param, ty) in signature.written.params.iter().zip(&signature.params) {
            body.declare_written(&param.name, ty.clone(), param.is_mutable);
        }
        body.declare("result", signature.returns.clone(), false);
        body.scope.pop();
        body
    }

    pub fn clause(&mut self, clause: &tree::Clause, place: Place, ty: &Ty) -> Lowered<Expr> {
        self.place = place;
        self.stored(&clause.condition, ty)
    }

    fn generics(&self) -> &'b [Generic] {
        self.signature.map_or(&[], |it| &it.generics)
    }

    fn declare_written(&mut self, name: &tree::Name, ty: Ty, is_mutable: bool) -> Var {
        let variable = self.declare(&name.text, ty, is_mutable);
        self.variables[variable.0].span = Some(name.span);
        variable
    }

    fn declare(&mut self, name: &str, ty: Ty, is_mutable: bool) -> Var {
        let variable = Var(self.variables.len());
        self.variables.push(Variable { name: name.to_owned(), ty, is_mutable, span: None, is_cell: false });
        self.scope.push(variable);
        variable
    }

    fn variable(&self, name: &str) -> Option<Var> {
        match self.signature {
            Some(signature) if name == "result" && self.place == Place::Postcondition => {
                Some(Var(signature.params.len()))
            }
            _ => self.scope.iter().copied().rfind(|it| self.variables[it.0].name == name),
        }
    }

    fn read(&self, variable: Var, span: Span) -> Expr {
        Expr::new(Operation::Variable(variable), [], self.variables[variable.0].ty.clone(), span)
    }

    /// That `target`, which is fields and items of some variable, may be written to.
    fn ensure_writable(&mut self, target: &Expr) -> Lowered<()> {
        let is_part = |it: &Expr| {
            matches!(it.operation, Operation::Field(_)) || it.is(flang_lang::ir::Imperative::Item)
        };
        let root = target.walk().find(|it| !is_part(it)).and_then(Expr::place);
        let (root, _) = root.ok_or(Failure::IllTyped(BurxtProblem::NotAVariable, target.span))?;
        let Variable { name, is_mutable, .. } = &self.variables[root.0];
        if !is_mutable {
            return Err(Failure::IllTyped(BurxtProblem::Immutable { name: name.clone() }, target.span));
        }
        if self.place != Place::Statements {
            return Err(Failure::IllTyped(
                BurxtProblem::NotPure { written: format!("mutable {name}") },
                target.span,
            ));
        }
        self.written.push(root);
        Ok(())
    }

    fn ensure_impure(&self, written: &str, span: Span) -> Lowered<()> {
        if self.place == Place::Statements && self.signature.is_some_and(|it| !it.written.marks.is_pure) {
            return Ok(());
        }
        Err(Failure::IllTyped(BurxtProblem::NotPure { written: written.to_owned() }, span))
    }

    fn print(&self, ty: &Ty) -> String {
        ty.print(self.declarations, self.generics())
    }

    fn bad_operand(&self, operation: &str, operand: &Expr) -> Failure {
        let problem =
            BurxtProblem::BadOperand { operation: operation.to_owned(), ty: self.print(&operand.ty) };
        Failure::IllTyped(problem, operand.span)
    }

    /// `expr` where a `wanted` is expected and must be what it gives.
    pub fn stored(&mut self, expr: &tree::Expr, wanted: &Ty) -> Lowered<Expr> {
        let value = self.expr(expr, Some(wanted))?;
        self.converted(value, wanted)
    }

    fn converted(&mut self, value: Expr, wanted: &Ty) -> Lowered<Expr> {
        if value.ty.can_be_stored_as(wanted) {
            return Ok(value);
        }
        if matches!((&value.ty, wanted), (Ty::Data(..), Ty::Dynamic(..))) {
            return self.borrow(value, wanted);
        }
        let problem = BurxtProblem::Mismatch { wanted: self.print(wanted), found: self.print(&value.ty) };
        Err(Failure::IllTyped(problem, value.span))
    }

    fn expr(&mut self, expr: &tree::Expr, hint: Hint) -> Lowered<Expr> {
        self.steps += 1;
        let too_large = || Failure::Unsupported(Unsupported::TooLarge, expr.span);
        if self.steps > MAX_STEPS {
            return Err(too_large());
        }
        let typed = with_stack(|| self.expr_of_kind(expr, hint))?;
        if typed.ty.size() > MAX_TYPE_SIZE { Err(too_large()) } else { Ok(typed) }
    }

    fn expr_of_kind(&mut self, expr: &tree::Expr, hint: Hint) -> Lowered<Expr> {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Int(value) if self.place == Place::Input && matches!(hint, Some(Ty::Decimal(..))) => {
                self.decimal(*value, 0, hint, span)
            }
            ExprKind::Int(value) => Ok(int(*value, span)),
            ExprKind::Decimal { count, scale } => self.decimal(*count, *scale, hint, span),
            ExprKind::Bool(value) => Ok(literal(Literal::Bool(*value), Ty::Bool, span)),
            ExprKind::Text(written) => Ok(text(written, span)),
            ExprKind::Interpolation(pieces) => self.interpolation(pieces, span),
            ExprKind::Name(name) => self.name(name, span),
            ExprKind::Negate(operand) => self.negation(operand, hint, span),
            ExprKind::Not(operand) => {
                Ok(Expr::prim(Prim::Not, [self.stored(operand, &Ty::Bool)?], Ty::Bool, span))
            }
            ExprKind::Binary(operator, left, right) => self.binary(*operator, [left, right], hint, span),
            ExprKind::Call(name, args) => self.call(name, args, hint, span),
            ExprKind::Field(record, name) => self.field(record, name, hint, span),
            ExprKind::Method(receiver, name, args) => self.method(receiver, name, args, hint, span),
            ExprKind::Index(array, index) => self.item(array, index, span),
            ExprKind::Array(items) => self.array(items, hint.map(|it| (it, &mut [][..])), span),
            ExprKind::Class(name, fields) => self.class_literal(name, fields, hint, span),
            ExprKind::Try(operand) => self.attempted(operand, span),
            ExprKind::Tuple(items) => self.tuple(items, hint, span),
        }
    }

    fn decimal(&mut self, count: i64, written: u8, hint: Hint, span: Span) -> Lowered<Expr> {
        let (scale, mode) =
            if let Some(Ty::Decimal(scale, mode)) = hint { (*scale, *mode) } else { (written, None) };
        let ty = Ty::Decimal(scale, mode);
        let loses_digits = || Failure::IllTyped(BurxtProblem::LosesDigits { ty: self.print(&ty) }, span);
        let count = rescale(count, written, scale).ok_or_else(loses_digits)?;
        Ok(literal(Literal::Decimal { count, scale }, ty, span))
    }

    fn name(&mut self, name: &str, span: Span) -> Lowered<Expr> {
        match (self.variable(name), self.declarations.constants.get(name)) {
            (Some(variable), _) => Ok(self.read(variable, span)),
            (None, Some((value, ty))) => Ok(literal(value.clone(), ty.clone(), span)),
            (None, None) if name == "result" => Err(misplaced("result", span)),
            (None, None) => Err(unknown(name, span)),
        }
    }
}

fn literal(value: Literal, ty: Ty, span: Span) -> Expr {
    Expr::new(Operation::Literal(value), [], ty, span)
}

fn int(value: i64, span: Span) -> Expr {
    literal(Literal::Word(INT, value.into()), Ty::Int, span)
}

fn text(written: &str, span: Span) -> Expr {
    literal(Literal::Text(to_bytes(written).into()), Ty::Text, span)
}

/// Burxt refuses a literal that the run would.
fn ensure_within(value: &Expr, least: i64, greatest: i64) -> Lowered<()> {
    match value.operation {
        Operation::Literal(Literal::Word(_, written)) if !(least..=greatest).contains(&(written as i64)) => {
            Err(Failure::IllTyped(
                BurxtProblem::OutOfRange { value: written.to_string(), least, greatest },
                value.span,
            ))
        }
        _ => Ok(()),
    }
}

/// It may be declared in a file that was not read.
fn unknown(name: &str, span: Span) -> Failure {
    Failure::Unsupported(Unsupported::Name { name: name.to_owned() }, span)
}

fn misplaced(written: &'static str, span: Span) -> Failure {
    Failure::IllTyped(BurxtProblem::Misplaced { written }, span)
}
