//! Where a write through one name may be seen through another.
//!
//! Copies of a growable array share its buffer, and a `mutable` parameter is the caller's own variable. The logic
//! has only values, so each read that such a write may have reached is marked [stale](Staleness), and the logic
//! then knows nothing of it. A caller may pass anything, so all parameters are taken to share whatever their types allow.

mod state;

use std::collections::BTreeSet;

use flang_lang::diagnostic::Span;
use flang_lang::ir::{DataId, FunctionId, Imperative, Prim, with_stack};
use rustc_hash::FxHashMap;

use self::state::{Names, State, Write};
use super::declared::{Declarations, Ty};
use super::typed::{self, Expr, Function, Operation, Pattern, Staleness, Statement, StatementKind, Var};

/// What a call may do besides giving its result.
#[derive(Clone, Default, PartialEq)]
pub struct Summary {
    /// A parameter, and the type of the items of a buffer in it that is written to.
    writes: Vec<(Var, Ty)>,
    /// A parameter, and another that may come to share with it, or with none the result.
    flows: BTreeSet<(Var, Option<Var>)>,
    /// Of each parameter, when the function returns.
    pub staleness: Vec<Staleness>,
    /// Its result is no function of the values of its arguments, or is not known to be one.
    pub is_unknown: bool,
    /// It may print or exit.
    pub is_heard: bool,
    /// A write that may put an array inside itself. The logic has only finite values.
    pub knotted_at: Option<Span>,
    /// It may call C or the system.
    pub is_external: bool,
    /// It may call a `mutable self` method through a `dynamic`.
    mutates_referents: bool,
    /// A call at which copying a variable in and out is not what Burxt does.
    pub aliased_at: Option<Span>,
}

impl Summary {
    /// A clause may call it.
    pub fn is_mathematical(&self) -> bool {
        !self.is_unknown && self.writes.is_empty()
    }

    /// Whether it does something that its result in the ir does not show.
    pub fn has_effects(&self, function: &Function) -> bool {
        self.is_heard || self.writes.iter().any(|(param, _)| !function.variables[param.0].is_mutable)
    }
}

/// Also sets the staleness of every expression in the bodies.
pub fn analyse(declarations: &Declarations, functions: &[Function]) -> Vec<Summary> {
    let blank =
        |it: &Function| Summary { staleness: vec![Staleness::Nothing; it.arity], ..Summary::default() };
    let mut summaries: Vec<_> = functions.iter().map(blank).collect();
    let mut callers = vec![BTreeSet::new(); functions.len()];
    for (at, function) in functions.iter().enumerate() {
        let callees = function.body.iter().flat_map(|body| typed::exprs(body)).flat_map(Expr::callees);
        callees.for_each(|callee| _ = callers[callee.index()].insert(at));
    }
    let mut pending: BTreeSet<_> = (0..functions.len()).collect();
    while let Some(at) = pending.pop_first() {
        let function = &functions[at];
        let Ok(body) = &function.body else { continue };
        let written = declarations.signatures[at].written;
        let mut walk = Walk {
            declarations,
            functions,
            summaries: &summaries,
            function,
            has_receiver: written.params.first().is_some_and(|it| it.name.text == "self"),
            summary: summaries[at].clone(),
            state: State::default(),
            exits: [None, None],
            heads: FxHashMap::default(),
            writes: 0,
        };
        walk.summary.is_unknown |= !written.effects.is_empty();
        walk.block(body);
        let summary = walk.summary;
        if summary != summaries[at] {
            summaries[at] = summary;
            pending.extend(&callers[at]);
        }
    }
    summaries
}

struct Walk<'w> {
    declarations: &'w Declarations<'w>,
    functions: &'w [Function],
    summaries: &'w [Summary],
    function: &'w Function,
    has_receiver: bool,
    summary: Summary,
    state: State,
    /// At the `break`s and at the `continue`s of the innermost loop.
    exits: [Option<State>; 2],
    /// What has held at the head of each loop, so that an inner loop need not be solved anew for each outer round.
    heads: FxHashMap<*const Statement, State>,
    /// How many have been met.
    writes: usize,
}

impl Walk<'_> {
    /// Says whether its end can be reached.
    fn block(&mut self, block: &[Statement]) -> bool {
        block.iter().all(|statement| with_stack(|| self.statement(statement)))
    }

    fn statement(&mut self, statement: &Statement) -> bool {
        match &statement.kind {
            StatementKind::Let(variable, value) => {
                let names = self.expr(value);
                self.state.bind(*variable, names);
            }
            StatementKind::Assign { target, value } => self.assign(target, value),
            StatementKind::Evaluate(value) => _ = self.expr(value),
            StatementKind::Return(value) => {
                let names = self.expr(value);
                self.leave(&names);
                return false;
            }
            StatementKind::Break | StatementKind::Continue => {
                let exit = usize::from(matches!(statement.kind, StatementKind::Continue));
                self.state.add_to(&mut self.exits[exit]);
                return false;
            }
            StatementKind::If { condition, then, otherwise } => {
                self.expr(condition);
                return self.branches([(&[][..], then), (&[][..], otherwise)], &Names::new());
            }
            StatementKind::Match { scrutinee, arms } => {
                let names = self.expr(scrutinee);
                let arms = arms.iter().map(|(pattern, body)| match pattern {
                    Pattern::Variant(_, variables) => (&variables[..], body),
                    _ => (&[][..], body),
                });
                return self.branches(arms, &names);
            }
            StatementKind::While { condition, body } => self.repeat(statement, condition, None, body),
            StatementKind::For { variable, items, body } => {
                self.repeat(statement, items, Some(*variable), body)
            }
        }
        true
    }

    /// Each binds its variables to parts of a value that shares with `names`.
    fn branches<'b>(
        &mut self,
        arms: impl IntoIterator<Item = (&'b [Var], &'b Vec<Statement>)>,
        names: &Names,
    ) -> bool {
        let before = std::mem::take(&mut self.state);
        let mut after = None;
        for (variables, body) in arms {
            self.state = before.clone();
            let mut names = names.clone();
            for variable in variables {
                self.state.bind(*variable, names.clone());
                names.insert(*variable);
            }
            if self.block(body) {
                self.state.add_to(&mut after);
            }
        }
        after.map(|after| self.state = after).is_some()
    }

    /// `head` is evaluated before each round, and its items go to `item`.
    fn repeat(&mut self, statement: &Statement, head: &Expr, item: Option<Var>, body: &[Statement]) {
        let outer = std::mem::take(&mut self.exits);
        let mut start = self.heads.remove(&std::ptr::from_ref(statement));
        self.state.add_to(&mut start);
        loop {
            let before = start.clone();
            self.state = before.clone().unwrap_or_default();
            let names = self.expr(head);
            self.state.add_to(&mut self.exits[0]);
            item.into_iter().for_each(|item| self.state.bind(item, names.clone()));
            if self.block(body) {
                self.state.add_to(&mut start);
            }
            self.exits[1].take().into_iter().for_each(|state| state.add_to(&mut start));
            if start == before {
                break;
            }
        }
        self.heads.extend(start.map(|start| (std::ptr::from_ref(statement), start)));
        let [after, _] = std::mem::replace(&mut self.exits, outer);
        self.state = after.unwrap_or_default();
    }

    fn params(&self) -> impl Iterator<Item = Var> + use<> {
        (0..self.function.arity).map(Var)
    }

    fn type_of(&self, variable: Var) -> &Ty {
        &self.function.variables[variable.0].ty
    }

    /// The function returns a value that shares with `names`.
    fn leave(&mut self, names: &Names) {
        for param in self.params() {
            let others = self.state.names_of(param);
            let others = self.params().filter(|it| *it != param && others.contains(it)).map(Some);
            self.summary
                .flows
                .extend(others.chain(names.contains(&param).then_some(None)).map(|to| (param, to)));
            let staleness = self.state.staleness(self.declarations, param, &[], self.type_of(param));
            self.summary.staleness[param.0] = staleness.max(self.summary.staleness[param.0]);
            self.summary.is_unknown |=
                staleness > Staleness::Nothing && self.function.is_returned(param, staleness);
        }
    }

    fn mark(&mut self, expr: &Expr, staleness: Staleness) {
        expr.staleness.set(staleness.max(expr.staleness.get()));
        self.summary.is_unknown |= staleness > Staleness::Nothing;
    }

    /// The variables with which the value of `expr` may share a buffer.
    fn expr(&mut self, expr: &Expr) -> Names {
        let names = with_stack(|| self.evaluate(expr, true));
        if self.may_share(&expr.ty) { names } else { Names::new() }
    }

    fn may_share(&self, ty: &Ty) -> bool {
        let shares =
            |it: &Ty| matches!(it, Ty::Array(_, None) | Ty::Dynamic(..) | Ty::Handle(_) | Ty::Param(_));
        !ty.is_scalar() && self.declarations.holds(ty, &shares)
    }

    /// A place whose items are not read stays as stale as it was, so what is known of those does not matter.
    fn evaluate(&mut self, expr: &Expr, reads_items: bool) -> Names {
        if let Some((root, path)) = expr.place() {
            let staleness = self.state.staleness(self.declarations, root, &path, &expr.ty);
            if reads_items || staleness == Staleness::Everything {
                self.mark(expr, staleness);
            }
            self.summary.is_unknown |= self.function.variables[root.0].is_cell;
            return self.state.names_of(root);
        }
        let takes_header =
            expr.is(Imperative::Length) || matches!(expr.operation, Operation::Push | Operation::Truncate);
        let mut operands = Vec::new();
        for (at, operand) in expr.operands.iter().enumerate() {
            let names =
                if takes_header && at == 0 { self.evaluate(operand, false) } else { self.expr(operand) };
            operands.push((names, self.writes));
        }
        // A later operand may have written to what an earlier one holds.
        for (operand, (_, writes)) in expr.operands.iter().zip(&operands) {
            if *writes != self.writes && self.may_share(&operand.ty) {
                self.mark(operand, Staleness::Everything);
            }
        }
        let operands: Vec<_> =
            operands.into_iter().map(|(names, writes)| self.since(writes, names)).collect();
        let all: Names = operands.iter().flatten().copied().collect();
        match &expr.operation {
            Operation::Call(callee, type_args) => return self.call(expr, *callee, type_args, &operands),
            Operation::Prim(Prim::Imperative(Imperative::Print(_) | Imperative::Exit)) => {
                self.summary.is_heard = true
            }
            Operation::Push => {
                self.store(&expr.operands[0], &operands[0], &operands[1]);
                self.change(&expr.operands[0]);
            }
            Operation::Truncate => self.change(&expr.operands[0]),
            Operation::Try { .. } => self.leave(&all),
            Operation::Dispatch { methods, is_mutating } => {
                let summaries = || methods.iter().map(|it| &self.summaries[it.index()]);
                self.summary.is_unknown = true;
                self.summary.is_external |= summaries().any(|it| it.is_external);
                self.summary.is_heard |= summaries().any(|it| it.is_heard);
                // The receiver is copied in and out, and another `dynamic` may refer to it meanwhile.
                if *is_mutating && expr.operands[1..].iter().any(|it| self.holds_dynamic(it)) {
                    self.summary.aliased_at.get_or_insert(expr.span);
                }
                self.state.link(&all);
                if summaries().any(|it| !it.writes.is_empty()) {
                    self.write(&all, &Ty::Param(0), None);
                }
                if *is_mutating || summaries().any(|it| it.mutates_referents) {
                    self.change(&expr.operands[0]);
                    self.change_referents();
                }
            }
            Operation::External { .. } => (self.summary.is_unknown, self.summary.is_external) = (true, true),
            Operation::Borrow => self.summary.is_unknown = true,
            _ => self.summary.is_unknown |= expr.is(Imperative::NewHandle) || expr.is(Imperative::ReadHandle),
        }
        all
    }

    fn holds_dynamic(&self, expr: &Expr) -> bool {
        self.declarations.holds(&expr.ty, &|ty| matches!(ty, Ty::Dynamic(..)))
    }

    /// `names`, and all that they share with now.
    fn widened(&self, names: &Names) -> Names {
        names.iter().flat_map(|name| self.state.names_of(*name)).collect()
    }

    /// What has become of `names`, which were found after so many `writes`.
    fn since(&self, writes: usize, names: Names) -> Names {
        if writes == self.writes { names } else { self.widened(&names) }
    }

    /// A value that shares with `item` may go into a buffer of such items, which `holders` share.
    fn note_knot(&mut self, ty: &Ty, holders: &Names, item: &Names, span: Span) {
        if state::holds_buffer(self.declarations, ty, ty) && !holders.is_disjoint(item) {
            self.summary.knotted_at.get_or_insert(span);
            self.summary.is_unknown = true;
        }
    }

    fn assign(&mut self, target: &Expr, value: &Expr) {
        let names = self.expr(value);
        if target.is(Imperative::Item) {
            let writes = self.writes;
            self.expr(&target.operands[1]);
            if writes != self.writes && self.may_share(&value.ty) {
                self.mark(value, Staleness::Everything);
            }
            let array = &target.operands[0];
            let holders = self.evaluate(array, false);
            self.store(array, &holders, &self.since(writes, names));
            return self.change(array);
        }
        let Some((root, path)) = target.place() else { return };
        self.summary.is_unknown |= self.function.variables[root.0].is_cell;
        // A parameter and a cell are storage that others know, whatever is put there.
        if path.is_empty() && root.0 >= self.function.arity && !self.function.variables[root.0].is_cell {
            return self.state.bind(root, names);
        }
        self.state.link(&(&names | &self.state.names_of(root)));
        self.change(target);
    }

    /// An item that shares with `item` goes into `array`, which shares with `holders`.
    fn store(&mut self, array: &Expr, holders: &Names, item: &Names) {
        if !item.is_empty() {
            self.state.link(&(holders | item));
        }
        if let Ty::Array(ty, None) = &array.ty {
            self.note_knot(ty, holders, item, array.span);
            let holds_itself = state::holds_buffer(self.declarations, ty, ty);
            self.write(holders, ty, array.place().filter(|_| !holds_itself));
        }
    }

    /// A buffer of `item`s that `names` may hold is written to. The value at `through` is known to be up to date.
    fn write(&mut self, names: &Names, item: &Ty, through: Option<(Var, Vec<usize>)>) {
        self.writes += 1;
        let mut names = names.clone();
        let written: Vec<_> = self.params().filter(|it| names.contains(it)).collect();
        if !written.is_empty() {
            names.extend(self.params().flat_map(|param| self.state.names_of(param)));
        }
        for write in written.into_iter().map(|param| (param, item.clone())) {
            // A recursion may make its types ever larger.
            let write = if write.1.size() > 8 { (write.0, Ty::Param(0)) } else { write };
            if !self.summary.writes.contains(&write) {
                self.summary.writes.push(write);
            }
        }
        for name in names {
            let except = through.clone().filter(|(root, _)| *root == name).map(|(_, path)| path);
            self.state.add(name, Write::Items { item: item.clone(), except });
        }
    }

    fn by_address(&self) -> impl Iterator<Item = Var> {
        self.params().filter(|it| self.function.variables[it.0].is_mutable || it.0 == 0 && self.has_receiver)
    }

    /// The storage at `place` is changed, which other parameters see if they may be the same storage.
    fn change(&mut self, place: &Expr) {
        self.writes += 1;
        let Some((root, _)) = place.place().filter(|(root, _)| self.by_address().any(|it| it == *root))
        else {
            return;
        };
        let is_part = |part: Var, whole: Var| {
            state::is_part(self.declarations, self.type_of(part), self.type_of(whole))
        };
        let others: Vec<_> = self
            .by_address()
            .filter(|it| *it != root && (is_part(*it, root) || is_part(root, *it)))
            .collect();
        others.into_iter().for_each(|other| self.state.add(other, Write::Whole));
    }

    /// Something is changed through a `dynamic`, which may refer to the storage of a parameter.
    fn change_referents(&mut self) {
        self.summary.mutates_referents = true;
        let declarations = self.declarations;
        let any = |class: DataId| {
            Ty::Data(class, vec![Ty::Param(0); declarations.data[class.index()].generics.len()])
        };
        let is_referent = |it: &Var| {
            let (own, mut classes) =
                (self.type_of(*it), declarations.implementations.iter().map(|it| any(it.0)));
            classes.any(|class| {
                state::is_part(declarations, own, &class) || state::is_part(declarations, &class, own)
            })
        };
        let referents: Vec<_> = self.by_address().filter(is_referent).collect();
        referents.into_iter().for_each(|param| self.state.add(param, Write::Whole));
    }

    fn call(&mut self, call: &Expr, callee: FunctionId, type_args: &[Ty], operands: &[Names]) -> Names {
        let summary = &self.summaries[callee.index()];
        let params = &self.functions[callee.index()].variables;
        self.summary.is_unknown |= summary.is_unknown;
        self.summary.is_external |= summary.is_external;
        self.summary.is_heard |= summary.is_heard;
        self.note_aliases(call, callee);
        let mut result = Names::new();
        for (from, to) in &summary.flows {
            match to {
                Some(to) => self.state.link(&(&operands[from.0] | &operands[to.0])),
                None => result.extend(&operands[from.0]),
            }
        }
        for (param, item) in &summary.writes {
            let item = if *item == Ty::Param(0) && summary.is_unknown {
                item.clone()
            } else {
                item.instantiate(type_args)
            };
            // The callee knew nothing of the arrays inside a value of a type parameter.
            let is_hidden = type_args.iter().any(|ty| state::holds_buffer(self.declarations, ty, &item));
            let through = call.operands[param.0].place().filter(|_| params[param.0].is_mutable && !is_hidden);
            let stored = summary.flows.iter().filter(|(_, to)| *to == Some(*param));
            let stored: Names = stored.flat_map(|(from, _)| &operands[from.0]).copied().collect();
            self.note_knot(&item, &operands[param.0], &stored, call.span);
            self.write(&self.widened(&operands[param.0]), &item, through);
            if is_hidden && self.may_share(&call.ty) {
                self.mark(call, Staleness::Items);
            }
        }
        call.changed_operands(self.functions).for_each(|place| self.change(place));
        if summary.mutates_referents {
            self.change_referents();
        }
        self.widened(&result)
    }

    fn note_aliases(&mut self, call: &Expr, callee: FunctionId) {
        let params = &self.declarations.signatures[callee.index()].written.params;
        let passed = params
            .iter()
            .zip(&call.operands)
            .filter(|(param, _)| param.is_mutable || param.name.text == "self");
        let passed: Vec<_> = passed.filter_map(|(_, operand)| operand.place()).collect();
        let overlap = |(root, path): &(Var, Vec<usize>), (other_root, other): &(Var, Vec<usize>)| {
            root == other_root && (path.starts_with(other) || other.starts_with(path))
        };
        let is_twice =
            passed.iter().enumerate().any(|(at, place)| passed[..at].iter().any(|it| overlap(it, place)));
        let is_cell = passed.iter().any(|(root, _)| self.function.variables[root.0].is_cell);
        if is_twice || is_cell && call.operands.iter().any(|it| self.holds_dynamic(it)) {
            self.summary.aliased_at.get_or_insert(call.span);
        }
    }
}

impl Function {
    /// Whether the final value of `param` is part of the result in the ir: for the caller, or for a postcondition that
    /// reads what may have changed.
    pub fn is_returned(&self, param: Var, staleness: Staleness) -> bool {
        fn reads(expr: &Expr, param: Var, staleness: Staleness) -> bool {
            match expr.operation {
                Operation::Old => false,
                Operation::Variable(variable) => variable == param,
                _ if staleness == Staleness::Items
                    && expr.is(Imperative::Length)
                    && expr.operands[0].place().is_some() =>
                {
                    false
                }
                _ => expr.operands.iter().any(|it| with_stack(|| reads(it, param, staleness))),
            }
        }
        self.variables[param.0].is_mutable
            || staleness > Staleness::Nothing
                && self.ensures.iter().flatten().any(|it| reads(it, param, staleness))
    }
}
