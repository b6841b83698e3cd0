//! Clauses, and the checks that Burxt makes as it runs.

use flang_lang::diagnostic::Span;
use flang_lang::diagnostic::problem::Unsupported;
use flang_lang::ir::{Clause, ExprId, FunctionId, Prim, Slot, Type};

use super::{Body, Hint, Place, Typed, Variable, doubtful};
use crate::burxt::check::declarations::Signature;
use crate::burxt::check::failure::{Failure, Lowered};
use crate::burxt::check::ty::Ty;
use crate::burxt::syntax::tree::{self, Expr};

impl<'a> Body<'_, 'a> {
    pub fn clause(&mut self, clause: &'a tree::Clause) -> Lowered<ExprId> {
        (self.place, self.steps) = (Place::Clause, 0);
        self.attempt(|body| body.stored(&clause.condition, &Ty::Bool))
    }

    pub fn stand_in(&mut self, function: &str, returns: &Ty, span: Span) -> ExprId {
        let name = self.text(function, span).id;
        self.prim(Prim::Unjudged, [name], returns.clone(), span).id
    }

    /// A precondition for each parameter of a type like `[Int; 3]`, since a list has any length.
    pub fn fixed_lengths(&mut self, signature: &Signature) -> Vec<Clause> {
        let mut clauses = Vec::new();
        for ((slot, param), ty) in (0..).map(Slot).zip(&signature.written.params).zip(&signature.params) {
            let (Ty::Array(_, Some(length)), span) = (ty, param.name.span) else { continue };
            let array = self.read(slot, span);
            let sides = [self.array_length(array, span).id, self.int(*length, span).id];
            let condition = self.prim(Prim::Equal, sides, Ty::Bool, span).id;
            let name = self.intern(&format!("len({}) == {length}", param.name.text));
            clauses.push(Clause { name, condition, span });
        }
        clauses
    }

    pub fn enter_postconditions(&mut self, signature: &Signature, result: Slot) {
        for (variable, param) in self.variables.iter_mut().zip(&signature.written.params) {
            variable.may_have_changed = param.is_mutable;
        }
        let ty = signature.returns.clone();
        self.variables.push(Variable { name: "result", slot: result, ty, may_have_changed: false });
    }

    /// `old(…)`: in the ir, parameters keep the values that they came with.
    pub(super) fn on_entry(&mut self, expr: &'a Expr, hint: Hint) -> Lowered<Typed> {
        let changed: Vec<_> =
            self.variables.iter_mut().map(|it| std::mem::take(&mut it.may_have_changed)).collect();
        let value = self.expr(expr, hint);
        self.variables.iter_mut().zip(changed).for_each(|(variable, was)| variable.may_have_changed = was);
        value
    }

    /// `value`, or a fault that quotes `rule` if `condition` is false.
    pub(super) fn provided(&mut self, condition: ExprId, rule: &str, value: Typed, span: Span) -> Typed {
        let rule = self.text(rule, span).id;
        let check = self.prim(Prim::Require, [condition, rule], Ty::Bool, span).id;
        let slot = self.temporary("_", &Type::Bool);
        Typed { id: self.bind(slot, check, value.id, span), ty: value.ty }
    }

    /// The ir lets a clause call a function outside its preconditions, where Burxt stops. So they
    /// are written out before `call`, whose arguments are in `args`.
    pub(super) fn guarded(
        &mut self,
        callee: FunctionId,
        args: &[Slot],
        call: Typed,
        span: Span,
    ) -> Lowered<Typed> {
        let Signature { written, params, .. } = &self.declarations.signatures[callee.index()];
        if self.guarding.contains(&callee) || !written.generics.is_empty() {
            let clause = written.requires[0].text.clone();
            return Err(Failure::Unsupported(Unsupported::Clause { clause }, span));
        }
        let variable = |((param, ty), slot): ((&'a tree::Param, &Ty), &Slot)| Variable {
            name: &param.name.text,
            slot: *slot,
            ty: ty.clone(),
            may_have_changed: false,
        };
        let variables = written.params.iter().zip(params).zip(args).map(variable).collect();
        let outer = (std::mem::replace(&mut self.variables, variables), self.owner);
        self.owner = written.owner.as_deref();
        self.guarding.push(callee);
        let conditions: Lowered<Vec<_>> =
            written.requires.iter().map(|it| self.stored(&it.condition, &Ty::Bool)).collect();
        self.guarding.pop();
        (self.variables, self.owner) = outer;
        let checks = written.requires.iter().zip(conditions.map_err(doubtful)?);
        Ok(checks.rfold(call, |call, (clause, condition)| {
            self.provided(condition, &format!("{}: requires {}", written.name, clause.text), call, span)
        }))
    }
}
