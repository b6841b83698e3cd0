//! The expressions of one function: their types, and their nodes in the ir.

mod builtin;
mod call;
mod contract;
mod data;
mod flow;
mod operator;

use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::{BurxtProblem, Unsupported};
use flang_lang::ir::{
    self, ExprId, ExprKind as Ir, FunctionId, Literal, Local, Prim, Program, Slot, Type, with_stack,
};

use super::declarations::{Declarations, Signature};
use super::failure::{Failure, LeftOut, Lowered};
use super::ty::{INT, MAX_TYPE_SIZE, Ty, rescale};
use crate::burxt::syntax::tree::{Expr, ExprKind};
use crate::emit;

/// Retyping a product and repeating what follows an `if` can each take exponential time.
const MAX_STEPS: usize = 200_000;

pub struct Body<'p, 'a> {
    declarations: &'p Declarations<'a>,
    left_out: &'p LeftOut,
    program: &'p mut Program,
    pub locals: Vec<Local>,
    /// Every call that was met.
    pub calls: Vec<(FunctionId, Span)>,
    /// The variables in scope, innermost last.
    variables: Vec<Variable<'a>>,
    generics: &'a [String],
    /// The class whose private members are open.
    owner: Option<&'a str>,
    place: Place,
    /// The callees whose preconditions are being written out.
    guarding: Vec<FunctionId>,
    steps: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Statements,
    Clause,
    /// A value to replay, which may be any that fits its type.
    Input,
}

struct Variable<'a> {
    name: &'a str,
    slot: Slot,
    ty: Ty,
    /// A `mutable` parameter, seen from after the body.
    may_have_changed: bool,
}

/// The type that the context suggests. It guides literals and products, and a result need not have it.
type Hint<'t> = Option<&'t Ty>;

struct Typed {
    id: ExprId,
    ty: Ty,
}

impl<'p, 'a> Body<'p, 'a> {
    pub fn of_input(
        declarations: &'p Declarations<'a>,
        left_out: &'p LeftOut,
        program: &'p mut Program,
    ) -> Self {
        Self {
            declarations,
            left_out,
            program,
            locals: Vec::new(),
            calls: Vec::new(),
            variables: Vec::new(),
            generics: &[],
            owner: None,
            place: Place::Input,
            guarding: Vec::new(),
            steps: 0,
        }
    }

    pub fn of(
        signature: &Signature<'a>,
        declarations: &'p Declarations<'a>,
        left_out: &'p LeftOut,
        program: &'p mut Program,
    ) -> Self {
        let written = signature.written;
        let mut body = Self {
            generics: &written.generics,
            owner: written.owner.as_deref(),
            place: Place::Statements,
            ..Self::of_input(declarations, left_out, program)
        };
        for (param, ty) in written.params.iter().zip(&signature.params) {
            body.declare(&param.name.text, ty.clone());
        }
        body
    }

    pub fn intern(&mut self, text: &str) -> ir::Name {
        self.program.names.get_or_intern(text)
    }

    /// A slot that no name in the source refers to.
    pub fn temporary(&mut self, name: &str, ty: &Type) -> Slot {
        let name = self.intern(name);
        self.locals.push(Local { name, ty: ty.clone() });
        Slot(self.locals.len() as u32 - 1)
    }

    fn declare(&mut self, name: &'a str, ty: Ty) -> Slot {
        let slot = self.temporary(name, &ty.to_ir());
        self.variables.push(Variable { name, slot, ty, may_have_changed: false });
        slot
    }

    /// Leaves no node or slot behind if `work` fails.
    pub fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        let (exprs, locals, variables) = (self.program.exprs.len(), self.locals.len(), self.variables.len());
        work(self).inspect_err(|_| {
            self.program.exprs.truncate(exprs);
            self.locals.truncate(locals);
            self.variables.truncate(variables);
        })
    }

    fn step(&mut self, span: Span) -> Lowered<()> {
        self.steps += 1;
        if self.steps > MAX_STEPS { Err(Failure::Unsupported(Unsupported::TooLarge, span)) } else { Ok(()) }
    }

    fn add(&mut self, kind: Ir, ty: Type, span: Span) -> ExprId {
        emit::expr(self.program, kind, ty, span)
    }

    fn node(&mut self, kind: Ir, ty: Ty, span: Span) -> Typed {
        Typed { id: self.add(kind, ty.to_ir(), span), ty }
    }

    fn prim(&mut self, op: Prim, args: impl Into<Vec<ExprId>>, ty: Ty, span: Span) -> Typed {
        self.node(Ir::Prim { op, args: args.into() }, ty, span)
    }

    fn int(&mut self, value: i64, span: Span) -> Typed {
        self.node(Ir::Literal(Literal::Word(INT, value.into())), Ty::Int, span)
    }

    fn text(&mut self, text: &str, span: Span) -> Typed {
        self.node(Ir::Literal(Literal::Text(text.into())), Ty::Text, span)
    }

    fn read(&mut self, slot: Slot, span: Span) -> ExprId {
        self.add(Ir::Local(slot), self.locals[slot.index()].ty.clone(), span)
    }

    fn bind(&mut self, slot: Slot, value: ExprId, body: ExprId, span: Span) -> ExprId {
        self.add(Ir::Let { slot, value, body }, self.program[body].ty.clone(), span)
    }

    /// Evaluates `values` in order, and gives `build` their slots, which it may read many times.
    fn with_values(
        &mut self,
        values: &[ExprId],
        span: Span,
        build: impl FnOnce(&mut Self, &[Slot]) -> Lowered<Typed>,
    ) -> Lowered<Typed> {
        let slots: Vec<_> =
            values.iter().map(|value| self.temporary("_", &self.program[*value].ty.clone())).collect();
        let Typed { id, ty } = build(self, &slots)?;
        let bind = |body, (&slot, &value)| self.bind(slot, value, body, span);
        Ok(Typed { id: slots.iter().zip(values).rfold(id, bind), ty })
    }

    fn print(&self, ty: &Ty) -> String {
        ty.print(self.program, self.generics)
    }

    fn unsupported_on(&self, operation: &str, ty: &Ty, span: Span) -> Failure {
        let reason = Unsupported::Operation { operation: operation.to_owned(), ty: self.print(ty) };
        Failure::Unsupported(reason, span)
    }

    /// `expr` where a `wanted` is expected and must be what it gives.
    pub fn stored(&mut self, expr: &'a Expr, wanted: &Ty) -> Lowered<ExprId> {
        let value = self.expr(expr, Some(wanted))?;
        self.ensure_stored(&value.ty, wanted, expr.span).map(|()| value.id)
    }

    fn ensure_stored(&self, found: &Ty, wanted: &Ty, span: Span) -> Lowered<()> {
        if found.can_be_stored_as(wanted) {
            return Ok(());
        }
        let problem = BurxtProblem::Mismatch { wanted: self.print(wanted), found: self.print(found) };
        // Burxt may convert lengths and modes inside another type, which only it can tell.
        let is_certain = matches!(found, Ty::Decimal(..)) || found.to_ir() != wanted.to_ir();
        let failure = Failure::IllTyped(problem, span);
        Err(if is_certain { failure } else { doubtful(failure) })
    }

    fn expr(&mut self, expr: &'a Expr, hint: Hint) -> Lowered<Typed> {
        self.step(expr.span)?;
        let typed = with_stack(|| self.expr_of_kind(expr, hint))?;
        if typed.ty.size() > MAX_TYPE_SIZE {
            return Err(Failure::Unsupported(Unsupported::TooLarge, expr.span));
        }
        Ok(typed)
    }

    fn expr_of_kind(&mut self, expr: &'a Expr, hint: Hint) -> Lowered<Typed> {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Int(value) if self.place == Place::Input && matches!(hint, Some(Ty::Decimal(..))) => {
                self.decimal(*value, 0, hint, span)
            }
            ExprKind::Int(value) => Ok(self.int(*value, span)),
            ExprKind::Decimal { count, scale } => self.decimal(*count, *scale, hint, span),
            ExprKind::Bool(value) => Ok(self.node(Ir::Literal(Literal::Bool(*value)), Ty::Bool, span)),
            ExprKind::Text(text) => Ok(self.text(text, span)),
            ExprKind::Interpolation(pieces) => self.interpolation(pieces, span),
            ExprKind::Name(name) => self.name(name, span),
            ExprKind::Negate(operand) => self.negation(operand, hint, span),
            ExprKind::Not(operand) => {
                let operand = self.stored(operand, &Ty::Bool)?;
                Ok(self.prim(Prim::Not, [operand], Ty::Bool, span))
            }
            ExprKind::Binary(operator, left, right) => self.binary(*operator, [left, right], hint, span),
            ExprKind::Call(name, args) => self.call(name, args, hint, span),
            ExprKind::Field(record, name) => self.field(record, name, hint, span),
            ExprKind::Method(receiver, name, args) => self.method(receiver, name, args, hint, span),
            ExprKind::Index(array, index) => self.item(array, index, span),
            ExprKind::Array(items) => self.array(items, hint, span),
            ExprKind::Class(name, fields) => self.class_literal(name, fields, hint, span),
            ExprKind::Try(_) => Err(outside("?", span)),
            ExprKind::Tuple(_) => Err(outside("(…, …)", span)),
        }
    }

    fn decimal(&mut self, count: i64, written: u8, hint: Hint, span: Span) -> Lowered<Typed> {
        let (scale, mode) =
            if let Some(Ty::Decimal(scale, mode)) = hint { (*scale, *mode) } else { (written, None) };
        let ty = Ty::Decimal(scale, mode);
        let loses_digits = || Failure::IllTyped(BurxtProblem::LosesDigits { ty: self.print(&ty) }, span);
        let count = rescale(count, written, scale).ok_or_else(loses_digits)?;
        Ok(self.node(Ir::Literal(Literal::Decimal { count, scale }), ty, span))
    }

    fn variable(&self, name: &str) -> Option<&Variable<'a>> {
        self.variables.iter().rfind(|variable| variable.name == name)
    }

    fn name(&mut self, name: &str, span: Span) -> Lowered<Typed> {
        let (kind, ty) = match (self.variable(name), self.declarations.constants.get(name)) {
            (Some(Variable { may_have_changed: true, .. }), _) => {
                return Err(outside(&format!("mutable {name}"), span));
            }
            (Some(variable), _) => (Ir::Local(variable.slot), variable.ty.clone()),
            (None, Some((value, ty))) => (Ir::Literal(value.clone()), ty.clone()),
            (None, None) => return Err(unknown(name, span)),
        };
        Ok(self.node(kind, ty, span))
    }
}

/// It may be declared in a file that was not read, or be built into Burxt.
fn unknown(name: &str, span: Span) -> Failure {
    Failure::Unsupported(Unsupported::Name { name: name.to_owned() }, span)
}

fn outside(written: &str, span: Span) -> Failure {
    Failure::Unsupported(Unsupported::Construct { written: written.to_owned() }, span)
}

/// For a type error where Burxt's rules may be wider than ours.
fn doubtful(failure: Failure) -> Failure {
    let (reason, span) = failure.into_reason();
    Failure::Unsupported(reason, span)
}
