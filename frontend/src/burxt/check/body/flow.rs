//! Statements to one expression. What follows an `if` or a `match` goes into each branch that
//! does not return.

use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::{BurxtProblem, Unsupported};
use flang_lang::ir::{self, ExprId, ExprKind as Ir, Slot, with_stack};

use super::call::ensure_count;
use super::{Body, Typed};
use crate::burxt::check::failure::{Failure, Lowered};
use crate::burxt::check::ty::Ty;
use crate::burxt::syntax::tree::{Arm, Name, Pattern, Statement, StatementKind};

/// Statements on one path, each of which nests the rest a level deeper.
const MAX_PATH: usize = 2_000;

/// What runs when a block ends without returning.
#[derive(Clone, Copy)]
struct Rest<'r, 'a> {
    statements: &'a [Statement],
    /// How many variables are in scope there.
    variables: usize,
    outer: Option<&'r Rest<'r, 'a>>,
}

#[derive(Clone, Copy)]
struct Path<'r, 'a> {
    rest: Option<&'r Rest<'r, 'a>>,
    length: usize,
    returns: &'r Ty,
    header: Span,
}

impl<'a> Body<'_, 'a> {
    pub fn function_body(&mut self, block: &'a [Statement], returns: &Ty, header: Span) -> Lowered<ExprId> {
        self.block(block, Path { rest: None, length: 0, returns, header })
    }

    fn block(&mut self, block: &'a [Statement], path: Path<'_, 'a>) -> Lowered<ExprId> {
        let in_scope = self.variables.len();
        let lowered = with_stack(|| self.statements(block, path));
        self.variables.truncate(in_scope);
        lowered
    }

    fn after_block(&mut self, path: Path<'_, 'a>) -> Lowered<ExprId> {
        let rest = path.rest.ok_or(Failure::IllTyped(BurxtProblem::MissingReturn, path.header))?;
        let inner = self.variables.split_off(rest.variables);
        let lowered = self.block(rest.statements, Path { rest: rest.outer, ..path });
        self.variables.extend(inner);
        lowered
    }

    fn statements(&mut self, block: &'a [Statement], path: Path<'_, 'a>) -> Lowered<ExprId> {
        let Some((statement, others)) = block.split_first() else { return self.after_block(path) };
        let path = Path { length: path.length + 1, ..path };
        let span = statement.span;
        self.step(span)?;
        if path.length > MAX_PATH {
            return Err(Failure::Unsupported(Unsupported::TooLarge, span));
        }
        let rest = Rest { statements: others, variables: self.variables.len(), outer: path.rest };
        let branch = Path { rest: Some(&rest), ..path };
        let kind = match &statement.kind {
            StatementKind::Return(value) => {
                return match others.first() {
                    Some(next) => Err(Failure::IllTyped(BurxtProblem::AfterReturn, next.span)),
                    None => self.stored(value, path.returns),
                };
            }
            StatementKind::Let { name, ty, value } => {
                let value = match ty {
                    Some(written) => {
                        let lacking =
                            || Failure::Unsupported(Unsupported::Type { ty: written.to_string() }, span);
                        let ty = self.declarations.resolve(written, self.generics).ok_or_else(lacking)?;
                        Typed { id: self.stored(value, &ty)?, ty }
                    }
                    None => self.expr(value, None)?,
                };
                let slot = self.declare_new(name, value.ty)?;
                Ir::Let { slot, value: value.id, body: self.block(others, path)? }
            }
            StatementKind::If { condition, then, otherwise } => Ir::If {
                condition: self.stored(condition, &Ty::Bool)?,
                then: self.block(then, branch)?,
                otherwise: self.block(otherwise, branch)?,
            },
            StatementKind::Match { scrutinee, arms } => {
                let scrutinee = self.expr(scrutinee, None)?;
                Ir::Match { scrutinee: scrutinee.id, arms: self.arms(&scrutinee.ty, arms, branch, span)? }
            }
        };
        Ok(self.add(kind, path.returns.to_ir(), span))
    }

    fn declare_new(&mut self, name: &'a Name, ty: Ty) -> Lowered<Slot> {
        if name.text != "_" && self.variable(&name.text).is_some() {
            return Err(Failure::IllTyped(BurxtProblem::Duplicate { name: name.text.clone() }, name.span));
        }
        Ok(self.declare(&name.text, ty))
    }

    fn arms(&mut self, ty: &Ty, arms: &'a [Arm], path: Path<'_, 'a>, span: Span) -> Lowered<Vec<ir::Arm>> {
        let mut missing = match ty {
            Ty::Data(data, _) if !self.program[*data].is_record => self.program[*data].constructors.clone(),
            Ty::Int | Ty::Bool | Ty::Text => Vec::new(),
            _ => return Err(self.unsupported_on("match", ty, span)),
        };
        let mut lowered = Vec::new();
        let mut is_complete = false;
        for arm in arms {
            let in_scope = self.variables.len();
            let pattern = self.pattern(arm, ty)?;
            let is_repeated = matches!(&pattern, ir::Pattern::Variant { constructor, .. } if !missing.contains(constructor));
            if is_complete || is_repeated {
                return Err(self.bad_arm(arm, ty));
            }
            is_complete = match &pattern {
                ir::Pattern::Variant { constructor, .. } => {
                    missing.retain(|other| other != constructor);
                    missing.is_empty()
                }
                other => matches!(other, ir::Pattern::Any(_)),
            };
            lowered.push(ir::Arm { pattern, body: self.block(&arm.body, path)? });
            self.variables.truncate(in_scope);
        }
        if is_complete {
            return Ok(lowered);
        }
        let pattern = missing.first().map_or("_", |variant| self.program.name(self.program[*variant].name));
        Err(Failure::IllTyped(BurxtProblem::MissingArm { pattern: pattern.to_owned() }, span))
    }

    fn bad_arm(&self, arm: &Arm, ty: &Ty) -> Failure {
        Failure::IllTyped(BurxtProblem::BadArm { ty: self.print(ty) }, arm.span)
    }

    /// Declares the variables that it binds.
    fn pattern(&mut self, arm: &'a Arm, ty: &Ty) -> Lowered<ir::Pattern> {
        match (&arm.pattern, ty) {
            (Pattern::Variant(name, names), Ty::Data(data, type_args)) => {
                let constructor =
                    self.variant_named(*data, name).ok_or_else(|| self.no_member(*data, name, arm.span))?;
                let types = self.field_types(constructor, type_args);
                ensure_count(name, types.len(), names.len(), arm.span)?;
                let bind = |(position, (name, ty))| Ok((position, self.declare_new(name, ty)?));
                let binds = names.iter().zip(types).enumerate().map(bind).collect::<Lowered<_>>()?;
                Ok(ir::Pattern::Variant { constructor, binds })
            }
            (Pattern::Variant(name, _), _) => Err(super::unknown(name, arm.span)),
            (_, Ty::Data(..)) => Err(self.bad_arm(arm, ty)),
            (Pattern::Any, _) => Ok(ir::Pattern::Any(None)),
            (Pattern::Literal(written), _) => {
                self.stored(written, ty)?;
                match self.program.exprs.pop().map(|expr| expr.kind) {
                    Some(Ir::Literal(literal)) => Ok(ir::Pattern::Literal(literal)),
                    _ => Err(self.bad_arm(arm, ty)),
                }
            }
        }
    }
}
