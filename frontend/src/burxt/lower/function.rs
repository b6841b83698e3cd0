//! Whole functions with their contracts, and the stubs that stand for those whose results are unknown.

use flang_lang::diagnostic::Span;
use flang_lang::ir::{
    self, Clause, Comparison, ExprId, ExprKind, FunctionId, Imperative, Literal, Postcondition, Prim, Scope,
    Slot, Type,
};

use super::{Body, Frame, made_up};
use crate::burxt::declared::{Lowered, Ty};
use crate::burxt::syntax::tree;
use crate::burxt::typed::{Block, Expr, Operation, Var};
use crate::emit;

impl Body<'_, '_> {
    /// What `id` gives in the ir, over its own type parameters.
    pub(super) fn result_type(&mut self, id: FunctionId) -> Type {
        let function = &self.out.functions[id.index()];
        let parts = [Var(function.arity)].into_iter().chain(self.out.returned(id));
        let mut fields: Vec<_> =
            parts.map(|it| &function.variables[it.0]).map(|it| (it.name.clone(), self.ty(&it.ty))).collect();
        if fields.len() == 1 { fields.remove(0).1 } else { self.record_type(fields) }
    }

    fn params(&mut self, id: FunctionId) -> Vec<Slot> {
        let function = &self.out.functions[id.index()];
        let slot = |param: &crate::burxt::typed::Variable| {
            let ty = self.ty(&param.ty);
            self.slot(&param.name, ty)
        };
        function.variables[..function.arity].iter().map(slot).collect()
    }

    pub(super) fn function(mut self, id: FunctionId) -> ir::Function {
        let function = &self.out.functions[id.index()];
        let written = self.out.declarations.signatures[id.index()].written;
        let params = self.params(id);
        let returns = self.result_type(id);
        let result = self.slot("result", returns.clone());
        let body = match &function.body {
            Ok(block) => self.statements(id, &params, block, returns.clone()),
            Err(_) => {
                let name = self.words(&written.name, written.span);
                self.prim(Prim::Unjudged, [name], returns.clone(), written.span)
            }
        };
        let ensures = self.within_contract(id, &[], &params, |this| {
            this.receive(id, result);
            this.clauses(&written.ensures, &function.ensures)
        });
        let ensures =
            ensures.into_iter().map(|clause| Postcondition { clause, induction_hint: None }).collect();
        ir::Function { ensures, ..self.finish(id, &params, result, body) }
    }

    fn statements(&mut self, id: FunctionId, params: &[Slot], block: &Block, ty: Type) -> ExprId {
        let function = &self.out.functions[id.index()];
        let written = self.out.declarations.signatures[id.index()].written;
        let span = made_up(written.span);
        self.tick = Var(function.variables.len());
        let mut slots: Vec<_> = params.iter().copied().map(Some).collect();
        slots.resize(self.tick.0 + 1, None);
        self.frame = Frame { function: Some((id, function)), slots, ..Frame::default() };
        self.enclosed(ty, written.span, |this| {
            this.within_contract(id, &[], params, |this| {
                this.take_olds(|old| !old.walk().all(cannot_fail));
                if let Some((measure, clause)) = function.measure.as_ref().zip(written.measure.as_ref()) {
                    let measure = this.bound_value(measure);
                    let is_natural = this.compared(measure, Comparison::AtLeast, 0, clause.span);
                    this.require(is_natural, &format!("decreases {} >= 0", clause.text), clause.span);
                    this.measure = Some(measure);
                }
            });
            if this.out.summaries[id.index()].is_unknown {
                let first = this.node(ExprKind::Literal(Literal::Integer(0.into())), Type::BigInteger, span);
                this.rebind(this.tick, first);
            }
            // A recursion need not end on such a value, so this stays an open fault.
            if let Some(span) = this.out.summaries[id.index()].knotted_at {
                let unchecked = this.flag(true, made_up(span));
                let is_finite = this.ticked(Imperative::Unknown, unchecked);
                this.require(is_finite, "no array holds itself", span);
            }
            for (param, slot) in (0..).map(Var).zip(params).filter(|(it, _)| function.variables[it.0].is_cell)
            {
                let value = this.local(*slot, span);
                this.declare(param, value);
            }
            this.block(block);
        })
    }

    /// Burxt evaluates each `old` on entry, where it may fail. This does so for those that are `wanted`.
    fn take_olds(&mut self, wanted: fn(&Expr) -> bool) {
        let Some((_, function)) = self.frame.function else { return };
        let exprs = function.ensures.iter().flatten().flat_map(Expr::walk);
        for old in exprs.filter(|it| matches!(it.operation, Operation::Old) && wanted(it)) {
            let slot = self.bound_value(&old.operands[0]);
            self.frame.olds.insert(old, slot);
        }
    }

    /// From here on, `id` has given what is in `outcome`.
    fn receive(&mut self, id: FunctionId, outcome: Slot) {
        self.frame.slots[self.out.functions[id.index()].arity] = Some(outcome);
        self.frame.outcome = Some((outcome, self.out.returned(id)));
    }

    /// Those that are judged.
    fn clauses(&mut self, written: &[tree::Clause], typed: &[Lowered<Expr>]) -> Vec<Clause> {
        let judged =
            written.iter().zip(typed).filter_map(|(clause, typed)| Some((clause, typed.as_ref().ok()?)));
        let lower = |(clause, typed): (&tree::Clause, &Expr)| {
            let condition = self.enclosed_value(Type::Bool, typed.span, |this| this.value(typed));
            self.clause(&clause.text, condition, clause.span)
        };
        judged.map(lower).collect()
    }

    pub(super) fn clause(&mut self, text: &str, condition: ExprId, span: Span) -> Clause {
        Clause { name: self.out.program.names.get_or_intern(text), condition, span }
    }

    /// With the name and the preconditions of `id`, whose parameters are in `params`, and no postconditions.
    fn finish(mut self, id: FunctionId, params: &[Slot], result: Slot, body: ExprId) -> ir::Function {
        let function = &self.out.functions[id.index()];
        let signature = &self.out.declarations.signatures[id.index()];
        let written = signature.written;
        let mut requires =
            self.within_contract(id, &[], params, |this| this.clauses(&written.requires, &function.requires));
        let lengths = written.params.iter().zip(&signature.params).zip(params);
        let lengths: Vec<_> =
            lengths.filter_map(|((param, ty), slot)| self.fixed_lengths(param, ty, *slot)).collect();
        let implied = lengths.len();
        requires.extend(lengths);
        let returns = self.type_of(body);
        let names = &mut self.out.program.names;
        let type_params = written.generics.iter().map(|it| names.get_or_intern(&it.name)).collect();
        let scope = Scope { type_params, arity: result.index(), locals: self.locals, requires, implied };
        emit::function(names.get_or_intern(&written.name), scope, result, returns, body, written.span)
    }

    /// It takes a tick and the arguments of `id`. It runs `id`, and tells the logic only what Burxt checks of the result.
    pub(super) fn stub(mut self, id: FunctionId) -> ir::Function {
        let function = &self.out.functions[id.index()];
        let written = self.out.declarations.signatures[id.index()].written;
        let span = written.span;
        let tick = self.slot("_", Type::BigInteger);
        let params = self.params(id);
        let returns = self.result_type(id);
        let result = self.slot("result", returns.clone());
        let body = self.within_contract(id, &[], &params, |this| {
            this.enclosed_value(returns.clone(), span, |this| {
                this.take_olds(|_| true);
                let type_args: Vec<_> = (0..written.generics.len()).map(Ty::Param).collect();
                let args = params.iter().map(|it| this.local(*it, span)).collect();
                let call = [this.local(tick, span), this.plain_call(id, id, &type_args, args, span)];
                let unknown = this.prim(Imperative::Unknown, call, returns.clone(), span);
                let promised =
                    written.ensures.iter().zip(&function.ensures).filter(|_| !function.skips_postconditions);
                let promised: Vec<_> =
                    promised.filter_map(|(clause, typed)| Some((clause, typed.as_ref().ok()?))).collect();
                let outcome = this.bind("_", unknown);
                this.receive(id, outcome);
                for (clause, typed) in promised {
                    let holds = this.value(typed);
                    this.require(holds, &format!("{}: ensures {}", written.name, clause.text), clause.span);
                }
                this.local(outcome, span)
            })
        });
        self.finish(id, &params, result, body)
    }

    pub(super) fn constant(mut self, name: &str, value: &Expr) -> ir::Function {
        let ty = self.ty(&value.ty);
        let result = self.slot("result", ty.clone());
        let body = self.enclosed_value(ty.clone(), value.span, |this| this.value(value));
        let scope = Scope { locals: self.locals, ..Scope::default() };
        emit::function(self.out.program.names.get_or_intern(name), scope, result, ty, body, value.span)
    }
}

fn cannot_fail(expr: &Expr) -> bool {
    expr.is(Imperative::Length)
        || matches!(
            expr.operation,
            Operation::Old | Operation::Variable(_) | Operation::Field(_) | Operation::Literal(_)
        )
}
