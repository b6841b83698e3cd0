//! Statements, and where each leads.

use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::{BurxtProblem, Unsupported};
use flang_lang::ir::{Arithmetic, Comparison, Imperative, Literal, Prim, Stream, with_stack};

use super::call::ensure_count;
use super::{Body, Place, ensure_within, int, misplaced, text};
use crate::burxt::declared::MAIN;
use crate::burxt::declared::failure::{Failure, Lowered};
use crate::burxt::declared::ty::Ty;
use crate::burxt::syntax::tree::{self, Arm, ExprKind, Name, Operator};
use crate::burxt::typed::{Block, Expr, Operation, Pattern, Statement, StatementKind, Var};

impl Body<'_> {
    pub fn function_body(&mut self, written: &[tree::Statement]) -> Lowered<Block> {
        self.place = Place::Statements;
        let mut block = self.block(written)?;
        let Some(signature) = self.signature.filter(|_| !leaves(&block)) else { return Ok(block) };
        let span = signature.written.span;
        if signature.written.name != MAIN {
            return Err(Failure::IllTyped(BurxtProblem::MissingReturn, span));
        }
        block.push(Statement { kind: StatementKind::Return(int(0, Span { end: span.start, ..span })), span });
        Ok(block)
    }

    /// The type that a `return` or a `?` must give.
    pub(super) fn returns(&self, written: &'static str, span: Span) -> Lowered<Ty> {
        let function = self.signature.filter(|it| it.written.name != MAIN && self.place == Place::Statements);
        function.map(|it| it.returns.clone()).ok_or_else(|| misplaced(written, span))
    }

    fn block(&mut self, written: &[tree::Statement]) -> Lowered<Block> {
        let outer = self.scope.len();
        let mut block = Block::new();
        for statement in written {
            if leaves(&block) {
                return Err(Failure::IllTyped(BurxtProblem::AfterReturn, statement.span));
            }
            let kinds = with_stack(|| self.statement(statement))?;
            block.extend(kinds.into_iter().map(|kind| Statement { kind, span: statement.span }));
        }
        self.scope.truncate(outer);
        Ok(block)
    }

    fn statement(&mut self, statement: &tree::Statement) -> Lowered<Vec<StatementKind>> {
        use tree::StatementKind as Written;
        let span = statement.span;
        Ok(vec![match &statement.kind {
            Written::Let { name, is_mutable, ty, value } => {
                let lacking =
                    |ty: &tree::Type| Failure::Unsupported(Unsupported::Type { ty: ty.to_string() }, span);
                let declared = ty
                    .as_ref()
                    .map(|ty| self.declarations.resolve(ty, self.generics()).ok_or_else(|| lacking(ty)));
                let declared = declared.transpose()?;
                let value = match &declared {
                    Some(ty) => self.stored(value, ty)?,
                    None => self.expr(value, None)?,
                };
                if *is_mutable {
                    self.ensure_mutable_referent(&value)?;
                }
                let ty = declared.unwrap_or_else(|| value.ty.clone());
                StatementKind::Let(self.declare_new(name, ty, *is_mutable)?, value)
            }
            Written::Assign { target, operator, value } => self.assignment(target, *operator, value, span)?,
            Written::Call(tree::Expr { kind: ExprKind::Call(name, args), .. }) if name == "exit" => {
                self.ensure_impure(name, span)?;
                let [status] = self.ints(name, args, span)?;
                ensure_within(&status, 0, 255)?;
                StatementKind::Evaluate(Expr::prim(Imperative::Exit, [status], Ty::Bool, span))
            }
            Written::Call(call) => StatementKind::Evaluate(self.expr(call, None)?),
            Written::Print { stream, ends_line, value } => {
                return self.printing(*stream, *ends_line, value, span);
            }
            Written::Return { value, is_tail } => {
                let value = self.stored(value, &self.returns("return", span)?)?;
                if *is_tail && !matches!(value.operation, Operation::Call(..)) {
                    return Err(misplaced("tail", span));
                }
                self.has_tail_call |= is_tail;
                StatementKind::Return(value)
            }
            Written::If { condition, then, otherwise } => StatementKind::If {
                condition: self.stored(condition, &Ty::Bool)?,
                then: self.block(then)?,
                otherwise: self.block(otherwise)?,
            },
            Written::Match { scrutinee, arms } => self.matching(scrutinee, arms, span)?,
            Written::While { condition, body } => StatementKind::While {
                condition: self.stored(condition, &Ty::Bool)?,
                body: self.loop_body(body)?,
            },
            Written::For { name, over, end, body } => {
                return self.counting(name, over, end.as_ref(), body, span);
            }
            Written::Break if self.is_in_loop => StatementKind::Break,
            Written::Continue if self.is_in_loop => StatementKind::Continue,
            Written::Break => return Err(misplaced("break", span)),
            Written::Continue => return Err(misplaced("continue", span)),
            // A region only frees memory.
            Written::Region(body) => return Ok(self.block(body)?.into_iter().map(|it| it.kind).collect()),
        }])
    }

    fn declare_new(&mut self, name: &Name, ty: Ty, is_mutable: bool) -> Lowered<Var> {
        let is_taken =
            self.variable(&name.text).is_some() || self.declarations.constants.contains_key(&*name.text);
        if name.text != "_" && is_taken {
            return Err(Failure::IllTyped(BurxtProblem::Duplicate { name: name.text.clone() }, name.span));
        }
        Ok(self.declare_written(name, ty, is_mutable))
    }

    /// A `dynamic` that can be written through must refer to what can be written.
    pub(super) fn ensure_mutable_referent(&mut self, value: &Expr) -> Lowered<()> {
        match value.operation {
            Operation::Borrow => self.ensure_writable(&value.operands[0]),
            Operation::Variable(_) if matches!(value.ty, Ty::Dynamic(..)) => self.ensure_writable(value),
            _ => Ok(()),
        }
    }

    fn assignment(
        &mut self,
        written: &tree::Expr,
        operator: Option<Arithmetic>,
        value: &tree::Expr,
        span: Span,
    ) -> Lowered<StatementKind> {
        let target = self.expr(written, None)?;
        let is_item = target.is(Imperative::Item);
        if (if is_item { &target.operands[0] } else { &target }).place().is_none() {
            return Err(Failure::IllTyped(BurxtProblem::NotAVariable, target.span));
        }
        self.ensure_writable(&target)?;
        let value = match operator {
            Some(op) => self.binary(Operator::Arithmetic(op), [written, value], Some(&target.ty), span)?,
            None => self.expr(value, Some(&target.ty))?,
        };
        let value = self.converted(value, &target.ty)?;
        self.ensure_mutable_referent(&value)?;
        Ok(StatementKind::Assign { target, value })
    }

    /// An interpolation is written piece by piece.
    fn printing(
        &mut self,
        stream: Stream,
        ends_line: bool,
        value: &tree::Expr,
        span: Span,
    ) -> Lowered<Vec<StatementKind>> {
        self.ensure_impure("print", span)?;
        let pieces = if let ExprKind::Interpolation(pieces) = &value.kind {
            pieces
        } else {
            std::slice::from_ref(value)
        };
        let mut pieces = pieces.iter().map(|piece| self.text_of(piece)).collect::<Lowered<Vec<_>>>()?;
        pieces.extend(ends_line.then(|| text("\n", span)));
        let print =
            |piece| StatementKind::Evaluate(Expr::prim(Imperative::Print(stream), [piece], Ty::Bool, span));
        Ok(pieces.into_iter().map(print).collect())
    }

    fn loop_body(&mut self, written: &[tree::Statement]) -> Lowered<Block> {
        let outer = std::mem::replace(&mut self.is_in_loop, true);
        let body = self.block(written)?;
        self.is_in_loop = outer;
        Ok(body)
    }

    fn counting(
        &mut self,
        name: &Name,
        over: &tree::Expr,
        end: Option<&tree::Expr>,
        body: &[tree::Statement],
        span: Span,
    ) -> Lowered<Vec<StatementKind>> {
        let outer = self.scope.len();
        let mut kinds = Vec::new();
        let items = match end {
            Some(end) => {
                let (from, to) = (self.stored(over, &Ty::Int)?, self.stored(end, &Ty::Int)?);
                if let Operation::Literal(Literal::Word(_, to)) = to.operation {
                    ensure_within(&from, i64::MIN, to as i64)?;
                }
                // The end is evaluated first.
                let last = self.declare("_", Ty::Int, false);
                kinds.push(StatementKind::Let(last, to));
                Expr::prim(Imperative::Range, [from, self.read(last, span)], Ty::array_of(Ty::Int), span)
            }
            None => self.expr(over, None)?,
        };
        let Ty::Array(item, _) = items.ty.clone() else { return Err(self.bad_operand("for", &items)) };
        let variable = self.declare_new(name, *item, false)?;
        let earlier = self.written.len();
        let mut body = self.loop_body(body)?;
        self.scope.truncate(outer);
        let arity = self.signature.map_or(0, |it| it.params.len());
        let is_by_address = |it: &Var| {
            let variable = &self.variables[it.0];
            it.0 < arity && (variable.is_mutable || variable.name == "self")
        };
        let may_change = |root: Var| {
            let is_borrowable = self.declarations.interfaces_of(&self.variables[root.0].ty).next().is_some();
            let written = &self.written[earlier..];
            written.contains(&root)
                || is_borrowable && self.variables[root.0].is_mutable
                || is_by_address(&root) && written.iter().any(is_by_address)
        };
        if end.is_some() || items.place().is_some_and(|(root, _)| !may_change(root)) {
            kinds.push(StatementKind::For { variable, items, body });
            return Ok(kinds);
        }
        // The length and the item are read afresh for each round.
        let index = self.declare("_", Ty::Int, true);
        self.scope.pop();
        let again = self.expr(over, None)?;
        let made_up = Span { end: span.start, ..span };
        let at = || self.read(index, made_up);
        let length = Expr::prim(Imperative::Length, [items], Ty::Int, made_up);
        let item =
            Expr::prim(Imperative::Item, [again, at()], self.variables[variable.0].ty.clone(), made_up);
        let next = Expr::prim(Prim::Wrapping(Arithmetic::Add), [at(), int(1, made_up)], Ty::Int, made_up);
        let first = [StatementKind::Let(variable, item), StatementKind::Assign { target: at(), value: next }];
        body.splice(..0, first.map(|kind| Statement { kind, span }));
        let condition = Expr::prim(Prim::Compare(Comparison::Less), [at(), length], Ty::Bool, made_up);
        Ok(vec![StatementKind::Let(index, int(0, made_up)), StatementKind::While { condition, body }])
    }

    fn matching(&mut self, written: &tree::Expr, arms: &[Arm], span: Span) -> Lowered<StatementKind> {
        let scrutinee = self.expr(written, None)?;
        let ty = &scrutinee.ty.clone();
        let mut missing = match ty {
            Ty::Data(data, _) if !self.declarations.data[data.index()].is_class => {
                self.declarations.constructors_of(*data).collect()
            }
            Ty::Int | Ty::Bool | Ty::Text => Vec::new(),
            _ => return Err(self.bad_operand("match", &scrutinee)),
        };
        let mut typed: Vec<(Pattern, Block)> = Vec::new();
        let mut is_complete = false;
        for arm in arms {
            let outer = self.scope.len();
            let pattern = self.pattern(arm, ty)?;
            let is_repeated = match &pattern {
                Pattern::Variant(constructor, _) => !missing.contains(constructor),
                Pattern::Literal(own) => {
                    typed.iter().any(|(it, _)| matches!(it, Pattern::Literal(it) if it == own))
                }
                Pattern::Any => false,
            };
            if is_complete || is_repeated {
                return Err(self.bad_arm(arm, ty));
            }
            missing.retain(|other| !matches!(pattern, Pattern::Variant(own, _) if own == *other));
            is_complete = if ty.is_scalar() { matches!(pattern, Pattern::Any) } else { missing.is_empty() };
            typed.push((pattern, self.block(&arm.body)?));
            self.scope.truncate(outer);
        }
        if !is_complete {
            let pattern = missing
                .first()
                .map_or("_", |it| &self.declarations.constructors[it.index()].written.name.text);
            return Err(Failure::IllTyped(BurxtProblem::MissingArm { pattern: pattern.to_owned() }, span));
        }
        if !ty.is_scalar() {
            return Ok(StatementKind::Match { scrutinee, arms: typed });
        }
        if typed.len() == 1 || !scrutinee.walk().any(|it| self.may_have_effect(it)) {
            return Ok(StatementKind::Match { scrutinee: self.key(scrutinee), arms: typed });
        }
        // A scalar is evaluated again for each arm that is tried.
        let mut rest = typed.pop().map(|(_, body)| body).unwrap_or_default();
        for arm in typed.into_iter().rev() {
            let scrutinee = self.expr(written, None)?;
            let kind = StatementKind::Match {
                scrutinee: self.key(scrutinee),
                arms: vec![arm, (Pattern::Any, rest)],
            };
            rest = vec![Statement { kind, span }];
        }
        Ok(rest.remove(0).kind)
    }

    fn may_have_effect(&self, expr: &Expr) -> bool {
        match expr.operation {
            // Even a pure function may write to an array, through a copy of it.
            Operation::Call(callee, _) => {
                !self.declarations.signatures[callee.index()].written.marks.is_pure
                    || expr.operands.iter().any(|it| !it.ty.is_scalar())
            }
            Operation::Push
            | Operation::Truncate
            | Operation::Dispatch { .. }
            | Operation::External { .. } => true,
            _ => false,
        }
    }

    fn bad_arm(&self, arm: &Arm, ty: &Ty) -> Failure {
        Failure::IllTyped(BurxtProblem::BadArm { ty: self.print(ty) }, arm.span)
    }

    /// Declares the variables that it binds.
    fn pattern(&mut self, arm: &Arm, ty: &Ty) -> Lowered<Pattern> {
        match (&arm.pattern, ty) {
            (tree::Pattern::Variant(name, names), Ty::Data(data, type_args)) => {
                let constructor =
                    self.variant_named(*data, name).ok_or_else(|| self.no_member(ty, name, arm.span))?;
                let types = self.declarations.field_types(constructor, type_args);
                ensure_count(name, types.len(), names.len(), arm.span)?;
                let binds = names.iter().zip(types).map(|(name, ty)| self.declare_new(name, ty, false));
                Ok(Pattern::Variant(constructor, binds.collect::<Lowered<_>>()?))
            }
            (tree::Pattern::Variant(..), _) | (_, Ty::Data(..)) => Err(self.bad_arm(arm, ty)),
            (tree::Pattern::Any, _) => Ok(Pattern::Any),
            (tree::Pattern::Literal(written), _) => {
                let value = self.stored(written, ty)?;
                match &self.key(value).operation {
                    Operation::Literal(literal) => Ok(Pattern::Literal(literal.clone())),
                    _ => Err(self.bad_arm(arm, ty)),
                }
            }
        }
    }
}

/// Whether no path goes on past its end. A loop never counts.
fn leaves(block: &[Statement]) -> bool {
    block.last().is_some_and(|last| match last.kind {
        StatementKind::Return(_) | StatementKind::Break | StatementKind::Continue => true,
        StatementKind::If { .. } | StatementKind::Match { .. } => {
            last.blocks().into_iter().all(|it| with_stack(|| leaves(it)))
        }
        _ => false,
    })
}
