//! Loops. The variables that a loop changes are its state, with a last part that says how it was left, if it can be.

use flang_lang::diagnostic::Span;
use flang_lang::ir::{
    Comparison, Connective, EachKind, ExprId, ExprKind, INT, Imperative, Literal, Prim, Slot, Type,
};

use super::flow::arm;
use super::{Body, made_up};
use crate::burxt::typed::{self, Expr, Operation, Staleness, Statement, StatementKind, Var};

#[derive(Clone)]
pub struct Loop {
    variables: Vec<Var>,
    exit: Exit,
    ty: Type,
}

/// The last part of the state.
#[derive(Clone, PartialEq)]
enum Exit {
    /// Every round goes on to the next.
    Never,
    /// A flag that `break` clears.
    Flag,
    /// Of this type: running, broken, or returned with a value.
    Sum(Type),
    /// There is no state, and a round only says whether to go on.
    Search,
}

impl Loop {
    fn is_record(&self) -> bool {
        self.variables.len() != 1 || self.exit != Exit::Never
    }
}

impl Body<'_, '_> {
    pub(super) fn repeat(&mut self, statement: &Statement) {
        let span = statement.span;
        let (head, body) = (statement.exprs()[0], statement.blocks()[0].as_slice());
        if let StatementKind::For { variable, .. } = statement.kind {
            let items = self.items(head);
            return self.rounds(Some((variable, items)), head, body, span);
        }
        let Some((counter, bound)) = self.counting(statement) else {
            return self.rounds(None, head, body, span);
        };
        let ends = [self.slot_of(counter), self.bound_value(bound)];
        let range = self.range(ends, span);
        // After a `break` the counter is wherever it has come to.
        if breaks(body) {
            return self.rounds(Some((counter, range)), head, body, span);
        }
        self.rounds(Some((counter, range)), head, &body[..body.len() - 1], span);
        let [from, to] = ends.map(|it| self.local(it, made_up(span)));
        let compared = ends.map(|it| self.local(it, made_up(span)));
        let has_run = self.prim(Prim::Compare(Comparison::Less), compared, Type::Bool, made_up(span));
        let last = self.choice([has_run, to, from], made_up(span));
        self.rebind(counter, last);
    }

    fn range(&mut self, ends: [Slot; 2], span: Span) -> ExprId {
        let ends = ends.map(|it| self.local(it, made_up(span)));
        self.prim(Imperative::Range, ends, Type::list_of(Type::Word(INT)), made_up(span))
    }

    /// With a variable for each of the items, or else while `head` holds.
    fn rounds(&mut self, over: Option<(Var, ExprId)>, head: &Expr, body: &[Statement], span: Span) {
        let (variable, items) = over.unzip();
        // A condition that changes something is the first statement of the round.
        let is_head_inside = variable.is_none() && !self.is_plain(head);
        let repeated = || typed::exprs(body).chain(head.walk().filter(|_| variable.is_none()));
        let mut variables = self.changed_by(repeated());
        variables.extend(typed::statements(body, |_| true).filter_map(|it| self.assigned_by(it)));
        variables
            .extend((variable.is_some() && head.staleness.get() > Staleness::Nothing).then_some(self.tick));
        variables.retain(|it| self.frame.slots[it.0].is_some());
        variables.sort();
        variables.dedup();
        let returns = typed::statements(body, |_| true).filter_map(|it| match &it.kind {
            StatementKind::Return(value) => Some(value),
            _ => None,
        });
        let returns: Vec<_> =
            returns.chain(repeated().filter(|it| matches!(it.operation, Operation::Try { .. }))).collect();
        let breaks = is_head_inside || breaks(body);

        if let Some(found) = same_literal(&returns).filter(|_| variables.is_empty() && !breaks)
            && let Some((variable, items)) = variable.zip(items)
        {
            return self.search(variable, items, body, found, span);
        }
        let each = self.describe(variables, breaks, !returns.is_empty());
        let running = self.exit_value(&each, true, span);
        let start = self.state(&each, running, span);
        let name = if each.is_record() { "state".to_owned() } else { self.name_of(each.variables[0]) };
        let state = self.slot(&name, each.ty.clone());
        let kind = match variable.zip(items) {
            Some((variable, list)) => {
                let item = self.item_slot(variable, list);
                let mut round = self.round(&each, state, span, |this| {
                    let value = this.local(item, made_up(span));
                    let value = this.blurred(value, head.staleness.get());
                    this.frame.slots[variable.0] = Some(this.bind("_", value));
                    this.block(body);
                });
                if let Some(is_running) = self.is_running(&each, state, span) {
                    let unchanged = self.local(state, made_up(span));
                    round = self.choice([is_running, round, unchanged], made_up(span));
                }
                ExprKind::Fold { list, start, accumulator: state, item, body: round }
            }
            None => {
                let test = (!is_head_inside).then(|| {
                    self.enclosed_value(Type::Bool, head.span, |this| {
                        this.unpack(&each, state, span);
                        this.value(head)
                    })
                });
                let tests = self.is_running(&each, state, span).into_iter().chain(test);
                let both = |left, right| {
                    self.node(
                        ExprKind::Logic { connective: Connective::And, left, right },
                        Type::Bool,
                        made_up(span),
                    )
                };
                let condition = tests.reduce(both).expect("a condition inside the round can break");
                let round = self.round(&each, state, span, |this| {
                    if is_head_inside {
                        let holds = this.value(head);
                        this.branch(holds, span, |this, holds| {
                            if !holds {
                                this.end_round(false, span)
                            }
                        });
                    }
                    this.block(body);
                });
                ExprKind::While { start, state, condition, body: round }
            }
        };
        let header = Span { end: head.span.end.max(span.start), ..span };
        let whole = self.node(kind, each.ty.clone(), header);
        self.after(&each, whole, span);
    }

    /// Stale items are read as such in each round, and not all at once.
    fn items(&mut self, head: &Expr) -> ExprId {
        let items = self.exact_value(head);
        if !head.is(Imperative::Range) {
            let slot = self.bind("_", items);
            return self.local(slot, head.span);
        }
        items
    }

    fn item_slot(&mut self, variable: Var, list: ExprId) -> Slot {
        self.slot(&self.name_of(variable), self.item_type(list))
    }

    fn item_type(&self, list: ExprId) -> Type {
        self.type_of(list).parts().next().cloned().expect("a loop goes over a list")
    }

    fn assigned_by(&self, statement: &Statement) -> Option<Var> {
        let StatementKind::Assign { target, .. } = &statement.kind else { return None };
        target.walk().find_map(Expr::place).map(|(root, _)| root).filter(|root| !self.is_cell(*root))
    }

    fn describe(&mut self, variables: Vec<Var>, breaks: bool, returns: bool) -> Loop {
        let mut fields = self.fields_for(&variables);
        let exit = match self.frame.function.filter(|_| returns) {
            Some((_, function)) => {
                let result = vec![("0".to_owned(), self.ty(&function.variables[function.arity].ty))];
                Exit::Sum(self.sum_type(vec![
                    ("Running", Vec::new()),
                    ("Broken", Vec::new()),
                    ("Returned", result),
                ]))
            }
            None if breaks => Exit::Flag,
            None => Exit::Never,
        };
        match &exit {
            Exit::Sum(ty) => fields.push(("the loop".to_owned(), ty.clone())),
            Exit::Flag => fields.push(("the loop runs".to_owned(), Type::Bool)),
            Exit::Never | Exit::Search => {}
        }
        let each = Loop { variables, exit, ty: Type::Nothing };
        Loop { ty: if each.is_record() { self.record_type(fields) } else { fields.remove(0).1 }, ..each }
    }

    fn exit_value(&mut self, each: &Loop, goes_on: bool, span: Span) -> Option<ExprId> {
        let span = made_up(span);
        match &each.exit {
            Exit::Never => None,
            Exit::Flag | Exit::Search => Some(self.flag(goes_on, span)),
            Exit::Sum(ty) => Some(self.construct(
                self.constructor(ty, usize::from(!goes_on)),
                Vec::new(),
                ty.clone(),
                span,
            )),
        }
    }

    /// As the variables are now.
    fn state(&mut self, each: &Loop, exit: Option<ExprId>, span: Span) -> ExprId {
        let span = made_up(span);
        let values: Vec<_> =
            each.variables.iter().map(|it| self.local(self.slot_of(*it), span)).chain(exit).collect();
        match each.is_record() && each.exit != Exit::Search {
            true => self.construct(self.constructor(&each.ty, 0), values, each.ty.clone(), span),
            false => values[0],
        }
    }

    fn unpack(&mut self, each: &Loop, state: Slot, span: Span) {
        for (position, variable) in each.variables.iter().enumerate() {
            let whole = self.local(state, made_up(span));
            let value = if each.is_record() { self.field(whole, position, made_up(span)) } else { whole };
            self.rebind(*variable, value);
        }
    }

    fn exit_of(&mut self, each: &Loop, state: Slot, span: Span) -> ExprId {
        let whole = self.local(state, made_up(span));
        self.field(whole, each.variables.len(), made_up(span))
    }

    fn is_running(&mut self, each: &Loop, state: Slot, span: Span) -> Option<ExprId> {
        let value = (each.exit != Exit::Never).then(|| self.exit_of(each, state, span))?;
        let Exit::Sum(ty) = &each.exit else { return Some(value) };
        Some(self.node(
            ExprKind::Is { value, constructor: self.constructor(ty, 0) },
            Type::Bool,
            made_up(span),
        ))
    }

    fn round(&mut self, each: &Loop, state: Slot, span: Span, write: impl FnOnce(&mut Self)) -> ExprId {
        let outer = self.within.replace(each.clone());
        let round = self.enclosed(each.ty.clone(), span, |this| {
            this.unpack(each, state, span);
            write(this);
            if this.is_reached() {
                this.end_round(true, span);
            }
        });
        self.within = outer;
        round
    }

    pub(super) fn end_round(&mut self, goes_on: bool, span: Span) {
        let each = self.within.clone().expect("a round is inside a loop");
        let exit = self.exit_value(&each, goes_on, span);
        let state = self.state(&each, exit, span);
        self.leave(state);
    }

    /// A `return` of `value` inside a loop.
    pub(super) fn end_loop_with(&mut self, value: ExprId) {
        let span = self.out.program[value].span;
        let Some(each @ Loop { exit: Exit::Sum(ty), .. }) = &self.within.clone() else {
            return self.end_round(false, span);
        };
        let exit = self.construct(self.constructor(ty, 2), vec![value], ty.clone(), made_up(span));
        let state = self.state(each, Some(exit), span);
        self.leave(state);
    }

    fn after(&mut self, each: &Loop, whole: ExprId, span: Span) {
        let last = self.bind("_", whole);
        self.unpack(each, last, span);
        let Exit::Sum(ty) = &each.exit else { return };
        let span = made_up(span);
        let scrutinee = self.exit_of(each, last, span);
        let returned = self.constructor(ty, 2);
        let value = self.slot("_", self.field_type(returned, 0, ty));
        let [leaves, stays] = [(); 2].map(|()| self.hole(span));
        let arms = vec![
            arm(returned, vec![value], leaves),
            flang_lang::ir::Arm { pattern: flang_lang::ir::Pattern::Any(None), body: stays },
        ];
        let mut fork = self.fork(ExprKind::Match { scrutinee, arms }, span);
        self.path(&mut fork, leaves, |this| {
            let value = this.local(value, span);
            this.give(value);
        });
        self.path(&mut fork, stays, |_| {});
        self.join(fork);
    }

    /// A loop that changes nothing and returns only `found` says something of all the items, which a proof can use.
    fn search(&mut self, variable: Var, list: ExprId, body: &[Statement], found: &Expr, span: Span) {
        let each = Loop { variables: Vec::new(), exit: Exit::Search, ty: Type::Bool };
        // It goes by indices, as most loops that make or use such a fact do.
        let array = if let ExprKind::Local(array) = self.out.program[list].kind { Some(array) } else { None };
        let indices = array.map_or(list, |_| {
            let ends = [
                self.int(0, made_up(span)),
                self.prim(Imperative::Length, [list], Type::Word(INT), made_up(span)),
            ];
            self.prim(Imperative::Range, ends, Type::list_of(Type::Word(INT)), made_up(span))
        });
        let item = self.item_slot(variable, indices);
        let round = self.round(&each, item, span, |this| {
            this.frame.slots[variable.0] = Some(item);
            if let Some(array) = array {
                let operands = [array, item].map(|it| this.local(it, made_up(span)));
                let value = this.prim(Imperative::Item, operands, this.item_type(list), made_up(span));
                this.rebind(variable, value);
            }
            this.block(body);
        });
        let all = self.node(
            ExprKind::Each { kind: EachKind::ForAll, list: indices, item, body: round },
            Type::Bool,
            made_up(span),
        );
        let is_found = self.prim(Prim::Not, [all], Type::Bool, made_up(span));
        self.branch(is_found, made_up(span), |this, is_found| {
            if is_found {
                let value = this.value(found);
                this.give(value);
            }
        });
    }
}

fn breaks(body: &[Statement]) -> bool {
    typed::statements(body, |it| !it.is_loop()).any(|it| matches!(it.kind, StatementKind::Break))
}

/// The first of `values`, if all are one literal.
fn same_literal<'e>(values: &[&'e Expr]) -> Option<&'e Expr> {
    let literal = |value: &'e Expr| -> Option<&'e Literal> {
        if let Operation::Literal(literal) = &value.operation { Some(literal) } else { None }
    };
    let first = literal(values.first()?)?;
    values.iter().all(|it| literal(it) == Some(first)).then_some(values[0])
}
