//! Clauses and functions of either side, copied into a question.

use flang_lang::ir::{ExprId, ExprKind, Function, FunctionId, Prim, Scope, Slot, Type};
use rustc_hash::FxHashMap;

use super::correspondence::{Pair, Renaming, Side};
use super::guards::Cut;
use super::question::Question;

/// Inlining can double a question at each level.
const MAX_ADDED_EXPRESSIONS: usize = 200_000;

/// What a call in a clause is taken to mean. Each id is that of the function's new version.
#[derive(Clone, Copy, PartialEq)]
pub enum Callee {
    /// The body that the function has on the side of the clause.
    Own,
    /// The same, with the calls in that body treated as those of the clause are.
    Inlined,
    /// The version that the mixture of the question has, and so on in all that it calls.
    Mixed,
    New(FunctionId),
    /// One value for each way in which the arguments are written.
    AnyValue(FunctionId),
    AnyFunction(FunctionId),
}

impl Callee {
    pub fn alias(self) -> Option<FunctionId> {
        match self {
            Callee::Own | Callee::Inlined | Callee::Mixed => None,
            Callee::New(id) | Callee::AnyValue(id) | Callee::AnyFunction(id) => Some(id),
        }
    }
}

/// What the calls of each function mean.
pub type Callees<'c> = &'c dyn Fn(FunctionId) -> Callee;

/// Where the variables of one side's declaration are among the locals of a question.
#[derive(Clone, Copy)]
pub struct Place<'p> {
    pub side: Side,
    pub scope: &'p Scope,
    /// For each of the first locals, the variable that it is on this side.
    pub inputs: &'p [Option<Slot>],
    pub callee: Callees<'p>,
}

impl Question<'_> {
    pub fn copy(&mut self, place: Place, root: ExprId) -> Option<ExprId> {
        Copier::at(self, place).expr(root)
    }

    /// A call of `function` on the inputs that its parameters are.
    pub fn call(&mut self, place: Place, function: FunctionId) -> Option<ExprId> {
        let declared = &self.pair.side(place.side)[function];
        let input = |param| place.inputs.iter().position(|slot| *slot == Some(Slot(param)));
        let args = (0..declared.scope.arity as u32).map(|param| Some(self.read(Slot(input(param)? as u32))));
        let args = args.collect::<Option<_>>()?;
        let function = self.function(place.side, function)?;
        let returns = self.pair.ty(place.side, &declared.returns)?;
        let type_args = (0..declared.scope.type_params.len() as u32).map(Type::Param).collect();
        Some(self.add(ExprKind::Call { function, type_args, args }, returns.erase()))
    }

    /// That `function` returns, and that the postcondition `root`, if there is one, holds of its result.
    pub fn call_meets(&mut self, place: Place, function: FunctionId, root: Option<ExprId>) -> Option<ExprId> {
        let value = self.call(place, function)?;
        let slot = self.local("result", self.program[value].ty.clone());
        let mut copier = Copier::at(self, place);
        copier.slots.insert(copier.question.pair.side(place.side)[function].result, slot);
        let body = match root {
            Some(root) => copier.expr(root)?,
            None => self.truth(true),
        };
        Some(self.add(ExprKind::Let { slot, value, body }, Type::Bool))
    }

    /// An old function that has not changed is the new one, which spares the prover an induction.
    fn function(&mut self, side: Side, function: FunctionId) -> Option<FunctionId> {
        let pair = self.pair;
        if let Some(known) = if side == Side::New { Some(&function) } else { self.copied.get(&function) } {
            return Some(*known);
        }
        let old = &pair.old[function];
        let print = pair.fingerprint_of_body(side, function)?;
        let is_same = |other: &FunctionId| {
            pair.new[*other].scope.arity == old.scope.arity
                && pair.fingerprint_of_body(Side::New, *other) == Some(print)
        };
        let named = pair.old.spellings(old.name).find_map(|name| pair.new.function_named(name));
        let is_new =
            |it: &FunctionId| pair.old.function_named(pair.new.stored_name(pair.new[*it].name)).is_none();
        let renamed = || pair.new.function_ids().filter(is_new).find(is_same);
        if let Some(same) = named.filter(is_same).or_else(renamed) {
            return Some(*self.copied.entry(function).or_insert(same));
        }
        self.copy_function(side, function, false)
    }

    fn mixed_function(&mut self, side: Side, function: FunctionId) -> Option<FunctionId> {
        let Some(mixture) = &self.mixture else { return self.function(side, function) };
        let (side, function) = mixture.version(side, function);
        match self.mixed.get(&(side, function)) {
            Some(known) => Some(*known),
            None if side == Side::New && !mixture.leads_to_kept(self.pair.new, function) => Some(function),
            None => self.copy_function(side, function, true),
        }
    }

    fn copy_function(&mut self, side: Side, function: FunctionId, is_mixed: bool) -> Option<FunctionId> {
        let pair = self.pair;
        let source = pair.side(side);
        let old = &source[function];
        let returns = pair.ty(side, &old.returns)?;
        let mut copy = Function { ensures: Vec::new(), examples: Vec::new(), returns, ..old.clone() };
        copy.scope.requires.clear();
        copy.scope.implied = 0;
        for name in [&mut copy.name].into_iter().chain(&mut copy.scope.type_params) {
            *name = self.program.names.get_or_intern(source.name(*name));
        }
        for local in &mut copy.scope.locals {
            local.name = self.program.names.get_or_intern(source.name(local.name));
            local.ty = pair.ty(side, &local.ty)?;
        }
        let id = FunctionId(self.program.functions.len() as u32);
        self.program.functions.push(copy);
        match is_mixed {
            true => self.mixed.insert((side, function), id),
            false => self.copied.insert(function, id),
        };
        let mut copier = Copier { question: self, side, place: None, is_mixed, slots: FxHashMap::default() };
        let body = copier.expr(old.body)?;
        let measure = old.measure.and_then(|measure| copier.expr(measure));
        self.program.functions[id.index()].body = body;
        self.program.functions[id.index()].measure = measure;
        Some(id)
    }
}

struct Copier<'c, 'q> {
    question: &'c mut Question<'q>,
    side: Side,
    /// `None` in the body of a function, whose variables keep their slots.
    place: Option<Place<'c>>,
    is_mixed: bool,
    slots: FxHashMap<Slot, Slot>,
}

impl<'c, 'q> Copier<'c, 'q> {
    fn at(question: &'c mut Question<'q>, place: Place<'c>) -> Self {
        let known = (0..).map(Slot).zip(place.inputs).filter_map(|(at, slot)| Some(((*slot)?, at)));
        Copier { question, side: place.side, place: Some(place), is_mixed: false, slots: known.collect() }
    }

    /// The input that stands for `call`, if its arguments mention nothing but inputs.
    fn any_value(&mut self, place: Place, call: ExprId) -> Option<ExprId> {
        let pair = self.question.pair;
        let program = pair.side(self.side);
        let is_bound = |slot| self.slots.contains_key(&slot) && !place.inputs.contains(&Some(slot));
        if program.walk(call).any(|it| matches!(program[it].kind, ExprKind::Local(slot) if is_bound(slot))) {
            return None;
        }
        let print = pair.fingerprint(self.side, call, place.inputs, &|it| (place.callee)(it).alias())?;
        let slot = match self.question.any_values.get(&print) {
            Some(known) => *known,
            None => self.question.input("?", pair.ty(self.side, &program[call].ty)?),
        };
        self.question.any_values.insert(print, slot);
        Some(self.question.read(slot))
    }

    /// An application of the input that stands for `function`.
    fn any_function(&mut self, function: FunctionId, args: &[ExprId], returns: Type) -> Option<ExprId> {
        let args: Vec<_> = args.iter().map(|arg| self.expr(*arg)).collect::<Option<_>>()?;
        let params = args.iter().map(|arg| self.question.program[*arg].ty.erase()).collect();
        let key = (function, Type::Function(params, returns.erase().into()));
        let slot = match self.question.any_functions.get(&key) {
            Some(known) => *known,
            None => self.question.input("?", key.1.clone()),
        };
        self.question.any_functions.insert(key, slot);
        let callee = self.question.read(slot);
        Some(self.question.add(ExprKind::Apply { callee, args }, returns.erase()))
    }

    fn replacement(&mut self, place: Place, cut: Cut) -> Option<ExprId> {
        let item = match cut {
            Cut::Truth(truth) => return Some(self.question.truth(truth)),
            Cut::OtherItem(item) => item,
        };
        let name = self.question.pair.old.name(place.scope.locals[item.index()].name);
        let item = self.slot(item)?;
        let certain = self.question.cut_item;
        let certain = certain.unwrap_or_else(|| self.question.input(name, self.question.type_of(item)));
        self.question.cut_item = Some(certain);
        let args = vec![self.question.read(item), self.question.read(certain)];
        Some(self.question.test(Prim::NotEqual, args))
    }

    fn inline(&mut self, place: Place, function: FunctionId, args: &[ExprId]) -> Option<ExprId> {
        let pair = self.question.pair;
        (self.question.program.exprs.len() < pair.new.exprs.len() + MAX_ADDED_EXPRESSIONS).then_some(())?;
        let declared = &pair.side(self.side)[function];
        let mut inputs = Vec::new();
        let mut bound = Vec::new();
        for (param, arg) in (0..).map(Slot).zip(args) {
            let value = self.expr(*arg)?;
            let is_free = |slot: Slot| inputs.get(slot.index()).is_none_or(Option::is_none);
            let ty = self.question.program[value].ty.clone();
            match self.question.program[value].kind {
                // An input stays one, so that calls on it are the same values as outside.
                ExprKind::Local(slot) if self.question.is_input(slot) && is_free(slot) => {
                    inputs.resize(inputs.len().max(slot.index() + 1), None);
                    inputs[slot.index()] = Some(param);
                }
                _ => bound.push((param, self.question.local("?", ty), value)),
            }
        }
        let mut inner = Copier::at(self.question, Place { scope: &declared.scope, inputs: &inputs, ..place });
        inner.slots.extend(bound.iter().map(|(param, slot, _)| (*param, *slot)));
        let body = inner.expr(declared.body)?;
        let ty = self.question.program[body].ty.clone();
        let bind =
            |body, (_, slot, value)| self.question.add(ExprKind::Let { slot, value, body }, ty.clone());
        Some(bound.into_iter().rfold(body, bind))
    }
}

impl Renaming for Copier<'_, '_> {
    fn expr(&mut self, expr: ExprId) -> Option<ExprId> {
        let pair = self.question.pair;
        if let Some((place, (_, cut))) = self.place.zip(self.question.cut.filter(|(part, _)| *part == expr)) {
            return self.replacement(place, cut);
        }
        let node = &pair.side(self.side)[expr];
        let ty = pair.ty(self.side, &node.ty)?;
        match (&node.kind, self.place) {
            (ExprKind::Refine { value }, _) => return self.expr(*value),
            // The two sides do not share the type of this variable.
            (ExprKind::Local(slot), Some(_)) if !self.slots.contains_key(slot) => return None,
            (ExprKind::Call { function, args, .. }, Some(place)) => match (place.callee)(*function) {
                Callee::Own | Callee::Mixed | Callee::New(_) => {}
                Callee::Inlined => return self.inline(place, *function, args),
                Callee::AnyFunction(new) if !args.is_empty() => return self.any_function(new, args, ty),
                Callee::AnyValue(new) | Callee::AnyFunction(new) => {
                    return self.any_value(place, expr).or_else(|| self.any_function(new, args, ty));
                }
            },
            _ => {}
        }
        let kind = pair.carry(self.side, &node.kind, self)?;
        Some(self.question.add(kind, if self.place.is_some() { ty.erase() } else { ty }))
    }

    fn slot(&mut self, slot: Slot) -> Option<Slot> {
        let Some(place) = self.place else { return Some(slot) };
        if let Some(known) = self.slots.get(&slot) {
            return Some(*known);
        }
        let pair = self.question.pair;
        let local = &place.scope.locals[slot.index()];
        let fresh =
            self.question.local(pair.side(self.side).name(local.name), pair.ty(self.side, &local.ty)?);
        Some(*self.slots.entry(slot).or_insert(fresh))
    }

    fn function(&mut self, function: FunctionId) -> Option<FunctionId> {
        let pair = self.question.pair;
        let callee = self.place.map(|place| (place.callee)(function));
        if self.is_mixed || matches!(callee, Some(Callee::Mixed | Callee::Inlined)) {
            return self.question.mixed_function(self.side, function);
        }
        // A function that is taken as a value cannot be any one, so both sides speak of the new one.
        let Some(new) = callee.and_then(Callee::alias) else {
            return self.question.function(self.side, function);
        };
        let pair = if self.side == Side::Old { pair } else { Pair::of(pair.new, pair.new) };
        pair.are_called_alike(function, new).then_some(new)
    }
}
