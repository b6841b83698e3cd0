//! Calls: of functions, through interfaces, and out of the program.

use flang_lang::diagnostic::Span;
use flang_lang::ir::{Comparison, Connective, ExprId, ExprKind, FunctionId, Imperative, Prim, Slot, Type};

use super::{Body, Frame, made_up};
use crate::burxt::declared::Ty;
use crate::burxt::typed::{Expr, Operation};

impl<'l> Body<'_, 'l> {
    pub(super) fn call(
        &mut self,
        callee: FunctionId,
        type_args: &[Ty],
        operands: &[Expr],
        span: Span,
    ) -> ExprId {
        let type_args: Vec<_> = type_args.iter().map(|ty| ty.instantiate(&self.frame.type_args)).collect();
        let mut args = self.arguments(operands);
        let declared = &self.out.functions[callee.index()];
        let is_measured = self.measure.is_some()
            && !self.frame.is_clause
            && self.frame.function.is_some_and(|(id, _)| id == callee);
        if is_measured || self.frame.is_clause && !declared.requires.is_empty() {
            let slots: Vec<_> = args.iter().map(|arg| self.bind("_", *arg)).collect();
            self.within_contract(callee, &type_args, &slots, |body| {
                if is_measured { body.descend(span) } else { body.guard(span) }
            });
            args = slots.into_iter().map(|slot| self.local(slot, span)).collect();
        }
        let stub = self.out.stubs.get(&callee).copied();
        if stub.is_some() {
            args.insert(0, self.next_tick(span));
        }
        let call = self.plain_call(stub.unwrap_or(callee), callee, &type_args, args, span);
        let returned = self.out.returned(callee);
        if returned.is_empty() {
            return call;
        }
        let outcome = self.bind("_", call);
        for (position, param) in
            returned.into_iter().enumerate().filter(|(_, it)| declared.variables[it.0].is_mutable)
        {
            let whole = self.local(outcome, made_up(span));
            let last = self.field(whole, position + 1, made_up(span));
            self.assign(&operands[param.0], last);
        }
        let whole = self.local(outcome, made_up(span));
        self.field(whole, 0, made_up(span))
    }

    /// Burxt copies a variable that is no scalar when the call is made, after the other arguments have run.
    fn arguments(&mut self, operands: &[Expr]) -> Vec<ExprId> {
        let mut order: Vec<_> = (0..operands.len()).collect();
        order.sort_by_key(|at| !operands[*at].ty.is_scalar() && operands[*at].place().is_some());
        let mut values: Vec<_> =
            order.iter().copied().zip(self.values(order.iter().map(|at| &operands[*at]))).collect();
        values.sort();
        values.into_iter().map(|(_, value)| value).collect()
    }

    /// Of `function`, which has the result of `declared`. `type_args` are over the parameters of this function.
    pub(super) fn plain_call(
        &mut self,
        function: FunctionId,
        declared: FunctionId,
        type_args: &[Ty],
        args: Vec<ExprId>,
        span: Span,
    ) -> ExprId {
        let outer = std::mem::take(&mut self.frame.type_args);
        let type_args: Vec<_> = type_args.iter().map(|ty| self.ty(ty)).collect();
        let ty = self.result_type(declared).instantiate(&type_args);
        self.frame.type_args = outer;
        self.node(ExprKind::Call { function, type_args, args }, ty, span)
    }

    /// Runs `write` where the names are those of the contract of `callee`, whose arguments are in `args`.
    pub(super) fn within_contract<T>(
        &mut self,
        callee: FunctionId,
        type_args: &[Ty],
        args: &[Slot],
        write: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let frame = Frame {
            function: Some((callee, &self.out.functions[callee.index()])),
            type_args: type_args.to_vec(),
            slots: args.iter().copied().map(Some).chain([None]).collect(),
            is_clause: true,
            ..Frame::default()
        };
        let outer = std::mem::replace(&mut self.frame, frame);
        let written = write(self);
        self.frame = outer;
        written
    }

    /// The ir lets a clause call a function outside its preconditions, where Burxt stops. So they are written out.
    fn guard(&mut self, span: Span) {
        let Some((id, function)) = self.frame.function else { return };
        let written = self.out.declarations.signatures[id.index()].written;
        for (clause, condition) in written.requires.iter().zip(function.requires.iter().flatten()) {
            let condition = self.value(condition);
            self.require(condition, &format!("{}: requires {}", written.name, clause.text), span);
        }
    }

    fn descend(&mut self, span: Span) {
        let Some(((id, function), before)) = self.frame.function.zip(self.measure) else { return };
        let written = self.out.declarations.signatures[id.index()].written;
        let Some((measure, clause)) = function.measure.as_ref().zip(written.measure.as_ref()) else { return };
        let sides = [self.value(measure), self.local(before, span)];
        let falls = self.prim(Prim::Compare(Comparison::Less), sides, Type::Bool, span);
        self.require(falls, &format!("decreases {}", clause.text), span);
    }

    pub(super) fn external(
        &mut self,
        name: &str,
        ranges: &[Option<(i64, i64)>],
        operands: &[Expr],
        ty: Type,
        span: Span,
    ) -> ExprId {
        let args: Vec<_> = operands.iter().map(|it| self.bound_value(it)).collect();
        for (arg, (least, greatest)) in
            args.into_iter().zip(ranges).filter_map(|(arg, range)| Some((arg, (*range)?)))
        {
            let left = self.compared(arg, Comparison::AtLeast, least, span);
            let right = self.compared(arg, Comparison::AtMost, greatest, span);
            let fits =
                self.node(ExprKind::Logic { connective: Connective::And, left, right }, Type::Bool, span);
            self.require(fits, &format!("{name}: {least} <= argument <= {greatest}"), span);
        }
        let call = self.unmade_call(name, ty, span);
        self.ticked(Imperative::Unknown, call)
    }

    fn unmade_call(&mut self, name: &str, ty: Type, span: Span) -> ExprId {
        let name = self.words(name, span);
        self.prim(Imperative::External, [name], ty, span)
    }

    fn cast(&mut self, value: ExprId, ty: Type) -> ExprId {
        self.prim(Imperative::Cast, [value], ty, self.out.program[value].span)
    }

    /// As it runs, a `dynamic` is the cell of its variable. What cannot change may as well be copied to a new one.
    pub(super) fn borrow(&mut self, variable: &Expr, ty: Type) -> ExprId {
        let cell = match variable.operation {
            Operation::Variable(root) if self.is_cell(root) => self.slot_of(root),
            _ => self.cell_of(variable),
        };
        let cell = self.local(cell, variable.span);
        let reference = self.cast(cell, ty);
        self.ticked(Imperative::Unknown, reference)
    }

    fn cell_of(&mut self, expr: &Expr) -> Slot {
        let value = self.value(expr);
        let cell = self.new_cell(value);
        self.bind("_", cell)
    }

    /// The method is chosen as the program runs, by the class of what is in the receiver's cell.
    pub(super) fn dispatch(
        &mut self,
        methods: &[FunctionId],
        is_mutating: bool,
        operands: &[Expr],
        ty: Type,
        span: Span,
    ) -> ExprId {
        let args: Vec<_> = operands[1..].iter().map(|it| self.bound_value(it)).collect();
        let receiver = &operands[0];
        let is_dynamic = matches!(receiver.ty, Ty::Dynamic(..));
        let cell = if is_dynamic { self.bound_value(receiver) } else { self.cell_of(receiver) };
        let last = self.unmade_call("dynamic", ty.clone(), span);
        let chain = methods.iter().rfold(last, |otherwise, method| {
            let [is_of_class, call] = self.call_through(cell, *method, &args, &ty, span);
            self.choice([is_of_class, call, otherwise], span)
        });
        let result = self.ticked(Imperative::Unknown, chain);
        if is_dynamic || !is_mutating {
            return result;
        }
        let result = self.bind("_", result);
        let cell = self.local(cell, made_up(span));
        let changed = self.content(cell);
        self.assign(receiver, changed);
        self.local(result, made_up(span))
    }

    /// Whether `cell` holds a value of the class of `method`, and the call of that method on it.
    fn call_through(
        &mut self,
        cell: Slot,
        method: FunctionId,
        args: &[Slot],
        ty: &Type,
        span: Span,
    ) -> [ExprId; 2] {
        let signature = &self.out.declarations.signatures[method.index()];
        // Types have no part in a run, so any arguments will do.
        let type_args = vec![Ty::Int; signature.generics.len()];
        let params: Vec<_> = signature.params.iter().map(|it| self.ty(&it.instantiate(&type_args))).collect();
        let typed_cell = |body: &mut Self| {
            let cell = body.local(cell, span);
            body.cast(cell, Type::list_of(params[0].clone()))
        };
        let receiver = |body: &mut Self| {
            let cell = typed_cell(body);
            body.prim(Imperative::Get, [cell], params[0].clone(), span)
        };
        let Type::Data(class, _) = params[0] else { unreachable!("a method is of a class or an enum") };
        let mut is_of_class = self.flag(false, span);
        for constructor in self.out.program[class].constructors.clone() {
            let value = receiver(self);
            let right = self.node(ExprKind::Is { value, constructor }, Type::Bool, span);
            is_of_class = self.node(
                ExprKind::Logic { connective: Connective::Or, left: is_of_class, right },
                Type::Bool,
                span,
            );
        }
        let call = self.enclosed_value(ty.clone(), span, |body| {
            let mut values = vec![receiver(body)];
            for (arg, param) in args.iter().zip(&params[1..]) {
                let arg = body.local(*arg, span);
                values.push(body.cast(arg, param.clone()));
            }
            let mut result = body.plain_call(method, method, &type_args, values, span);
            if !body.out.returned(method).is_empty() {
                let outcome = body.bind("_", result);
                if signature.written.params[0].is_mutable {
                    let whole = body.local(outcome, span);
                    let write = [typed_cell(body), body.field(whole, 1, span)];
                    let write = body.prim(Imperative::Put, write, Type::Bool, span);
                    body.bind("_", write);
                }
                let whole = body.local(outcome, span);
                result = body.field(whole, 0, span);
            }
            body.cast(result, ty.clone())
        });
        [is_of_class, call]
    }
}
