//! The contracts that the invariants of classes imply.
//!
//! A function whose result may hold an object claims that object's invariants. In return it requires those
//! of the objects in its inputs, and so does a function that calls one which requires them. Any other
//! function takes objects as they come.
//!
//! A condition follows the type of its value, with a predicate for each recursive type. A type that holds
//! itself at ever larger arguments would need endlessly many. Its predicates are generic instead, and take a
//! test for each type argument, as a function value.

use flang_lang::callgraph::{self, CallGraph, Parts};
use flang_lang::diagnostic::{Lang, Span};
use flang_lang::ir::print::type_source;
use flang_lang::ir::{
    Arm, Clause, Connective, ConstructorId, DataId, DeclarationId, EachKind, Expr, ExprId, ExprKind,
    Function, FunctionId, Invariant, Literal, Local, Name, Pattern, Postcondition, Prim, Program, Scope,
    Slot, Type, with_stack,
};
use flang_lang::termination;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::emit;

/// Once a condition has this many nodes, each further type gets a function, so that none is written out twice.
const MAX_INLINED_NODES: usize = 2000;

/// A class, and the position of one of its invariants.
type Rule = (DataId, usize);

/// The functions that say a rule of a whole value: by its type, and the number of type parameters.
type Predicates = FxHashMap<(Rule, Type, usize, Style), FunctionId>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Style {
    /// Each instance of a type is followed on its own.
    Instances,
    /// Each declared type has one predicate, for all its instances.
    Generic,
    /// The same, within a predicate whose parameters are the value and then the test of each type parameter.
    WithTests,
}

pub fn add_contracts(program: &mut Program) {
    if program.data.iter().all(|data| data.invariants.is_empty()) {
        return;
    }
    let graph = CallGraph::counting(program, Parts::Body);
    let callers: Vec<_> =
        program.function_ids().map(|it| graph.callers(DeclarationId::Function(it))).collect();
    let mut contracts = Contracts { program, predicates: Predicates::default() };
    let mut pending: Vec<_> = contracts.program.function_ids().filter(|it| contracts.ensure(*it)).collect();
    let mut seen = FxHashSet::default();
    while let Some(function) = pending.pop() {
        if seen.insert(function) && contracts.require(function) {
            pending.extend(callers[function.index()].iter().filter_map(|caller| caller.as_function()));
        }
    }
    // A generic predicate may be its own test, and then nothing shows that it ends.
    let mut generic = contracts.predicates;
    generic.retain(|(.., style), _| *style != Style::Instances);
    if !generic.is_empty() {
        let termination = termination::analyse(program);
        generic.values().for_each(|it| program.functions[it.index()].total &= termination.terminates(*it));
    }
}

struct Contracts<'p> {
    program: &'p mut Program,
    predicates: Predicates,
}

impl Contracts<'_> {
    /// Says whether it added a claim.
    fn ensure(&mut self, function: FunctionId) -> bool {
        let written: Vec<_> = self.program[function].ensures.iter().map(|it| it.clause.condition).collect();
        let conditions = self.conditions(function, self.program[function].result, &written);
        for (rule, condition) in &conditions {
            let program = &mut *self.program;
            let class = program.name(program[rule.0].name);
            let name = program.name(invariant(program, *rule).clause.name);
            let after = language(class).pick("после", "after");
            let mut name = format!("{name} {after}");
            if program[function].ensures.iter().any(|it| program.name(it.clause.name) == name) {
                name = format!("{name} — {class}");
            }
            let span = program[program[function].body].span;
            let clause = Clause { name: program.names.get_or_intern(name), condition: *condition, span };
            program.functions[function.index()].ensures.push(Postcondition { clause, induction_hint: None });
        }
        !conditions.is_empty()
    }

    /// Says whether it added a precondition.
    fn require(&mut self, function: FunctionId) -> bool {
        let mut written: Vec<_> =
            self.program[function].scope.requires.iter().map(|it| it.condition).collect();
        for position in 0..self.program[function].scope.arity {
            // A method has those of its first parameter alone.
            let written = std::mem::take(&mut written);
            for (rule, condition) in self.conditions(function, Slot(position as u32), &written) {
                let program = &mut *self.program;
                let Clause { name, span, .. } = invariant(program, rule).clause;
                let param = program[function].scope.locals[position].name;
                let name =
                    program.names.get_or_intern(format!("{} — {}", program.name(name), program.name(param)));
                let scope = &mut program.functions[function.index()].scope;
                scope.requires.push(Clause { name, condition, span });
                scope.implied += 1;
            }
        }
        self.program[function].scope.implied > 0
    }

    /// Each rule that bears on the variable in `slot`, said of it. A method has some among its `written` clauses.
    fn conditions(&mut self, function: FunctionId, slot: Slot, written: &[ExprId]) -> Vec<(Rule, ExprId)> {
        let program = &*self.program;
        let ty = program[function].scope.locals[slot.index()].ty.clone();
        let mut rules = Vec::new();
        for part in program.contents(&ty) {
            if let Type::Data(class, _) = part
                && rules.iter().all(|(known, _)| known != class)
            {
                rules.extend((0..program[*class].invariants.len()).map(|position| (*class, position)));
            }
        }
        let mut conditions = Vec::new();
        for rule in rules {
            let program = &mut *self.program;
            let Clause { condition, span, .. } = invariant(program, rule).clause;
            let is_written = matches!(ty, Type::Data(data, _) if data == rule.0)
                && written.iter().any(|it| program[*it].span == program[condition].span);
            let first_node = program.exprs.len();
            let predicates = &mut self.predicates;
            let style = Style::Instances;
            let mut writer = Writer { program, predicates, function, rule, span, first_node, style };
            if writer.grows(&ty) {
                writer.style = Style::Generic;
            }
            let value = writer.add(ExprKind::Local(slot), ty.clone());
            let condition = if is_written { writer.of_fields(value) } else { writer.of_value(value) };
            conditions.extend(condition.map(|condition| (rule, condition)));
        }
        conditions
    }
}

fn invariant(program: &Program, (class, position): Rule) -> &Invariant {
    &program[class].invariants[position]
}

fn language(class: &str) -> Lang {
    if class.is_ascii() { Lang::En } else { Lang::Ru }
}

fn params(count: usize) -> Vec<Type> {
    (0..count as u32).map(Type::Param).collect()
}

fn test_of(ty: Type) -> Type {
    Type::Function([ty].into(), Type::Bool.into())
}

/// Says one rule of values, in the scope of `function`. A value is a variable or a field of one, and is copied
/// for each use. A condition is `None` where there is nothing to say.
struct Writer<'w> {
    program: &'w mut Program,
    predicates: &'w mut Predicates,
    function: FunctionId,
    rule: Rule,
    span: Span,
    first_node: usize,
    style: Style,
}

type Condition = Option<ExprId>;

impl Writer<'_> {
    fn add(&mut self, kind: ExprKind, ty: Type) -> ExprId {
        emit::expr(self.program, kind, ty, self.span)
    }

    fn truth(&mut self) -> ExprId {
        self.add(ExprKind::Literal(Literal::Bool(true)), Type::Bool)
    }

    fn all(&mut self, conditions: impl IntoIterator<Item = ExprId>) -> Option<ExprId> {
        let both =
            |left, right| self.add(ExprKind::Logic { connective: Connective::And, left, right }, Type::Bool);
        conditions.into_iter().reduce(both)
    }

    fn declare(&mut self, local: Local) -> Slot {
        let locals = &mut self.program.functions[self.function.index()].scope.locals;
        locals.push(local);
        Slot(locals.len() as u32 - 1)
    }

    /// A new variable, and the value that reads it.
    fn variable(&mut self, name: Name, ty: Type) -> (Slot, ExprId) {
        let slot = self.declare(Local { name, ty: ty.clone() });
        (slot, self.add(ExprKind::Local(slot), ty))
    }

    fn read(&mut self, value: ExprId) -> ExprId {
        let Expr { mut kind, ty, .. } = self.program[value].clone();
        kind.children_mut().into_iter().for_each(|child| *child = with_stack(|| self.read(*child)));
        self.add(kind, ty)
    }

    fn holds(&self, ty: &Type, data: DataId) -> bool {
        self.program.contents(ty).any(|part| matches!(part, Type::Data(held, _) if *held == data))
    }

    /// Whether the instances within `ty` that may hold an object outgrow any type that can be written.
    fn grows(&self, ty: &Type) -> bool {
        let is_generic = |part: &Type| matches!(part, Type::Data(_, arguments) if !arguments.is_empty());
        let mut pending = Vec::from_iter(self.program.contents(ty).any(is_generic).then(|| ty.clone()));
        let mut seen = FxHashSet::default();
        while let Some(ty) = pending.pop() {
            match &ty {
                _ if !self.holds(&ty, self.rule.0) => {}
                _ if ty.is_overgrown() => return true,
                Type::Data(data, arguments) if seen.insert(ty.clone()) => {
                    pending.extend(self.program.field_types(*data).map(|field| field.instantiate(arguments)));
                }
                Type::List(item) => pending.push(Type::clone(item)),
                _ => {}
            }
        }
        false
    }

    fn has_test(&self, ty: &Type) -> bool {
        match ty {
            Type::Param(_) => self.style == Style::WithTests,
            Type::Function(..) => false,
            _ => ty.parts().any(|part| self.has_test(part)),
        }
    }

    fn of_value(&mut self, value: ExprId) -> Condition {
        let ty = self.program[value].ty.clone();
        let (function, type_args, tests) = match &ty {
            _ if !self.holds(&ty, self.rule.0) && !self.has_test(&ty) => return None,
            Type::Param(_) => {
                let kind = ExprKind::Apply { callee: self.test(&ty), args: vec![self.read(value)] };
                return Some(self.add(kind, Type::Bool));
            }
            Type::List(item) => {
                let name = invariant(self.program, self.rule).scope.locals[0].name;
                let (item, each) = self.variable(name, Type::clone(item));
                let list = self.read(value);
                let body = with_stack(|| self.of_value(each))?;
                let kind = EachKind::ForAll;
                return Some(self.add(ExprKind::Each { kind, list, item, body }, Type::Bool));
            }
            Type::Data(data, arguments) if self.style != Style::Instances => {
                let generic = Type::Data(*data, params(arguments.len()).into());
                let names = vec![self.program[*data].name; arguments.len()];
                let function = self.predicate(&generic, names, Style::WithTests);
                (function, arguments.to_vec(), arguments.iter().map(|argument| self.test(argument)).collect())
            }
            Type::Data(data, _)
                if self.program.exprs.len() - self.first_node > MAX_INLINED_NODES
                    || self.program.field_types(*data).any(|field| self.holds(field, *data)) =>
            {
                let names = self.program[self.function].scope.type_params.clone();
                let type_args = params(names.len());
                (self.predicate(&ty, names, self.style), type_args, Vec::new())
            }
            _ => return with_stack(|| self.of_data(value)),
        };
        let args = [vec![self.read(value)], tests].concat();
        Some(self.add(ExprKind::Call { function, type_args, args }, Type::Bool))
    }

    /// A function value that says the rule of a value of type `ty`.
    fn test(&mut self, ty: &Type) -> ExprId {
        let kind = match ty {
            Type::Param(position) if self.has_test(ty) => ExprKind::Local(Slot(position + 1)),
            _ => {
                let names = self.program[self.function].scope.type_params.clone();
                let type_args = params(names.len());
                let tested = if self.style == Style::WithTests { &type_args[..] } else { &[] };
                let captures =
                    (1..).zip(tested).map(|(position, param)| (position, self.test(param))).collect();
                let function = self.predicate(ty, names, self.style);
                ExprKind::FunctionValue { function, type_args, captures }
            }
        };
        self.add(kind, test_of(ty.clone()))
    }

    fn predicate(&mut self, ty: &Type, type_params: Vec<Name>, style: Style) -> FunctionId {
        let function = FunctionId(self.program.functions.len() as u32);
        let generic = params(type_params.len());
        let known = *self.predicates.entry((self.rule, ty.clone(), generic.len(), style)).or_insert(function);
        if known != function {
            return known;
        }
        let body = self.truth();
        let program = &mut *self.program;
        let Invariant { scope, clause } = invariant(program, self.rule);
        let lang = language(program.name(program[self.rule.0].name));
        let subject = type_source(program, ty, &type_params, lang).replace(['«', '»'], "");
        let name = format!("{} — {subject}", program.name(clause.name));
        let total = callgraph::named(program, [clause.condition]).all(|function| program[function].total);
        let tests = generic.iter().cloned().map(test_of).filter(|_| style == Style::WithTests);
        let types = [ty.clone()].into_iter().chain(tests).chain([Type::Bool]);
        let locals: Vec<_> = types.map(|ty| Local { name: scope.locals[0].name, ty }).collect();
        let arity = locals.len() - 1;
        let name = program.names.get_or_intern(name);
        let scope = Scope { type_params, arity, locals, ..Scope::default() };
        let plain = emit::function(name, scope, Slot(arity as u32), Type::Bool, body, self.span);
        program.functions.push(Function { total, ..plain });
        program.library.insert(DeclarationId::Function(function));
        program.shadowed.insert(function);
        program.out_of_scope.functions.insert(function);

        let mut inner = Writer { program, predicates: self.predicates, function, style, ..*self };
        let value = inner.add(ExprKind::Local(Slot(0)), ty.clone());
        // Here `of_value` would come back to this very predicate.
        let opens = style == Style::Instances
            || style == Style::WithTests && matches!(ty, Type::Data(_, arguments) if **arguments == generic);
        let condition = with_stack(|| if opens { inner.of_data(value) } else { inner.of_value(value) });
        self.program.functions[function.index()].body = condition.unwrap_or(body);
        function
    }

    fn of_data(&mut self, value: ExprId) -> Condition {
        let is_object = matches!(self.program[value].ty, Type::Data(data, _) if data == self.rule.0);
        let (own, inner) = (is_object.then(|| self.of_object(value)), self.of_fields(value));
        self.all(own.into_iter().chain(inner))
    }

    fn of_fields(&mut self, value: ExprId) -> Condition {
        let Type::Data(data, arguments) = self.program[value].ty.clone() else { return None };
        if self.program[data].is_record {
            return self.of_record(value, self.program[data].constructors[0], &arguments);
        }
        let mut arms = Vec::new();
        let mut has_condition = false;
        for constructor in self.program[data].constructors.clone() {
            let mut binds = Vec::new();
            let mut conditions = Vec::new();
            for (position, field) in self.program[constructor].fields.clone().into_iter().enumerate() {
                let (slot, held) = self.variable(field.name, field.ty.instantiate(&arguments));
                if let Some(condition) = self.of_value(held) {
                    binds.push((position, slot));
                    conditions.push(condition);
                }
            }
            has_condition |= !conditions.is_empty();
            let body = self.all(conditions).unwrap_or_else(|| self.truth());
            arms.push(Arm { pattern: Pattern::Variant { constructor, binds }, body });
        }
        let scrutinee = self.read(value);
        has_condition.then(|| self.add(ExprKind::Match { scrutinee, arms }, Type::Bool))
    }

    fn of_record(&mut self, record: ExprId, constructor: ConstructorId, arguments: &[Type]) -> Condition {
        let mut conditions = Vec::new();
        for (position, field) in self.program[constructor].fields.clone().into_iter().enumerate() {
            let held =
                self.add(ExprKind::Field { record, constructor, position }, field.ty.instantiate(arguments));
            let Some(mut condition) = self.of_value(held) else { continue };
            if field.optional {
                let args =
                    vec![self.read(held), self.add(ExprKind::Literal(Literal::Nothing), Type::Nothing)];
                let left = self.add(ExprKind::Prim { op: Prim::Equal, args }, Type::Bool);
                condition = self
                    .add(ExprKind::Logic { connective: Connective::Or, left, right: condition }, Type::Bool);
            }
            conditions.push(condition);
        }
        self.all(conditions)
    }

    /// A copy of the invariant. Its own variables follow those that the function has.
    fn of_object(&mut self, object: ExprId) -> ExprId {
        let Invariant { scope, clause } = invariant(self.program, self.rule).clone();
        let arguments: Vec<_> = self.program[object].ty.parts().cloned().collect();
        let declare = |it: &Local| self.declare(Local { name: it.name, ty: it.ty.instantiate(&arguments) });
        let slots: Vec<_> = scope.locals.iter().map(declare).collect();
        self.copy(clause.condition, object, &slots, &arguments)
    }

    fn copy(&mut self, expr: ExprId, object: ExprId, slots: &[Slot], arguments: &[Type]) -> ExprId {
        let Expr { mut kind, ty, span } = self.program[expr].clone();
        if kind == ExprKind::Local(Slot(0)) {
            return self.read(object);
        }
        if let ExprKind::Call { type_args, .. } | ExprKind::FunctionValue { type_args, .. } = &mut kind {
            type_args.iter_mut().for_each(|ty| *ty = ty.instantiate(arguments));
        }
        kind.slots_mut().into_iter().for_each(|slot| *slot = slots[slot.index()]);
        for child in kind.children_mut() {
            *child = with_stack(|| self.copy(*child, object, slots, arguments));
        }
        emit::expr(self.program, kind, ty.instantiate(arguments), span)
    }
}
