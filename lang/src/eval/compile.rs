//! Typed expressions to bytecode.
//!
//! Registers are handed out as on a stack. The code of an expression writes its destination only
//! with its last instruction, so the destination may be a register that the expression reads.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bytecode::{
    Address, COMMON_CONSTANTS, CallSite, Compiled, Constant, Op, Operand, Register, Routine,
};
use super::constant::{is_written_out, only_builds};
use super::judge::sub_claims;
use super::moves::mark_last_uses;
use super::world::World;
use crate::callgraph;
use crate::ir::{
    Arm, Connective, DeclarationId, EachKind, Example, ExprId, ExprKind, FunctionId, Imperative, Pattern,
    Prim, Program, Slot, with_stack,
};
use crate::termination::{Guard, Termination};

impl<'p> Compiled<'p> {
    pub fn new(program: &'p Program, termination: &Termination) -> Compiled<'p> {
        Self::tracing(program, termination, FxHashSet::default())
    }

    /// Also records which of the `traced` [`branches`] a machine enters.
    pub fn tracing(program: &'p Program, termination: &Termination, traced: FxHashSet<ExprId>) -> Self {
        Self::compile(program, termination, traced, false)
    }

    /// Also records what a machine [compares](super::Machine::compared), at the cost of a step each time.
    pub fn observing(program: &'p Program, termination: &Termination) -> Self {
        Self::compile(program, termination, FxHashSet::default(), true)
    }

    fn compile(
        program: &'p Program,
        termination: &Termination,
        traced: FxHashSet<ExprId>,
        is_observing: bool,
    ) -> Self {
        debug_assert_eq!(program.validate(), Ok(()));
        let is_imperative = program.dialect.conventions().is_imperative;
        let is_writer =
            |id: &FunctionId| is_imperative && !program[*id].ensures.is_empty() && writes(program, *id);
        let mut compiled = Compiled {
            is_imperative,
            writers: program.function_ids().filter(is_writer).collect(),
            program,
            traced,
            is_observing,
            code: Vec::new(),
            sites: Vec::new(),
            constants: COMMON_CONSTANTS.into(),
            unjudged_postconditions: program.outline.unjudged_postconditions().collect(),
            bodies: Vec::new(),
            clauses: FxHashMap::default(),
        };
        for declaration in program.declarations() {
            let mut routine =
                |root, is_claim| Compiler::routine(&mut compiled, termination, declaration, root, is_claim);
            let measure = program.measure(declaration);
            let body = program.body(declaration).map(|body| routine(body, false));
            let requires = program.scope(declaration).requires.iter().map(|clause| clause.condition);
            let mut clauses: Vec<_> = requires.chain(measure).map(|it| (it, routine(it, false))).collect();
            for claim in program.claims_of(declaration) {
                let root = program.claim(claim).condition;
                clauses.push((root, routine(root, true)));
            }
            let examples = declaration.as_function().into_iter().flat_map(|it| &program[it].examples);
            let computed = examples.flat_map(Example::values).filter(|root| !is_written_out(program, *root));
            clauses.extend(computed.map(|root| (root, routine(root, false))));
            compiled.bodies.extend(body);
            compiled.clauses.extend(clauses);
        }
        compiled
    }
}

fn writes(program: &Program, function: FunctionId) -> bool {
    callgraph::reachable(program, [program[function].body]).any(|expr| {
        matches!(
            program[expr].kind,
            ExprKind::Prim { op: Prim::Imperative(Imperative::Store | Imperative::Push), .. }
        )
    })
}

/// The arms of every `если` and `разбор` in `root`.
pub fn branches(program: &Program, root: ExprId) -> impl Iterator<Item = ExprId> + '_ {
    let is_choice = |kind: &&ExprKind| matches!(kind, ExprKind::If { .. } | ExprKind::Match { .. });
    let choices = program.walk(root).map(|expr| &program[expr].kind).filter(is_choice);
    choices.flat_map(|choice| choice.children().into_iter().skip(1))
}

#[derive(Clone, Copy, PartialEq)]
enum Destination {
    Register(Register),
    Return,
}

/// What a loop has yet to go through.
enum Items {
    List(Register),
    /// The characters of a string are read where they are, and never made into a list.
    Letters {
        text: Operand,
        left: Register,
    },
    /// Nor is a range.
    Integers {
        next: Register,
        end: Register,
    },
}

/// The addresses of jumps whose target is not known yet.
type Jumps = Vec<usize>;

/// Stands for a jump's target until the jump has landed.
const LATER: Address = 0;

struct Compiler<'c, 'p> {
    out: &'c mut Compiled<'p>,
    program: &'p Program,
    termination: &'c Termination,
    declaration: DeclarationId,
    /// Where each variable is. Several may share a register.
    slots: Vec<Operand>,
    first_free: Register,
    registers: u32,
    /// The expressions that spell out a value, which is then built once for all runs.
    written_values: FxHashSet<ExprId>,
    sub_claims: FxHashSet<ExprId>,
    /// Those that are yet to be emitted.
    null_checks: FxHashSet<ExprId>,
    in_clause: bool,
}

impl<'c, 'p> Compiler<'c, 'p> {
    fn routine(
        out: &'c mut Compiled<'p>,
        termination: &'c Termination,
        declaration: DeclarationId,
        root: ExprId,
        is_claim: bool,
    ) -> Routine {
        let program = out.program;
        let entry = out.code.len();
        let scope = program.scope(declaration);
        let mut compiler = Compiler {
            out,
            program,
            termination,
            declaration,
            slots: vec![Operand::ABSENT; scope.locals.len()],
            first_free: 0,
            registers: 0,
            written_values: written_values(program, root),
            sub_claims: if is_claim { sub_claims(program, root) } else { FxHashSet::default() },
            null_checks: program.null_checks(root).into_iter().collect(),
            in_clause: program.body(declaration) != Some(root),
        };
        for param in 0..scope.arity {
            compiler.bind(Slot(param as u32));
        }
        if let (DeclarationId::Function(function), true) = (declaration, is_claim) {
            compiler.bind(program[function].result);
        }
        compiler.value(root, Destination::Return);
        mark_last_uses(&mut compiler.out.code[entry..], entry as Address);
        let has_postconditions = declaration.as_function().is_some_and(|function| {
            !program[function].ensures.is_empty()
                || compiler.out.unjudged_postconditions.contains_key(&function)
        });
        Routine {
            entry: entry as Address,
            registers: compiler.registers,
            arity: scope.arity as u32,
            has_contract: has_postconditions || !scope.requires.is_empty(),
        }
    }

    fn emit(&mut self, site: ExprId, op: Op<'p>) -> usize {
        use Prim::{Compare, Contains, Equal, NotEqual, StartsWith};
        if let Op::BranchCompare { left, right, .. }
        | Op::BranchEqual { left, right, .. }
        | Op::Prim {
            op: Compare(_) | Equal | NotEqual | Contains | StartsWith,
            args: [left, right, _],
            ..
        } = op
            && self.out.is_observing
        {
            self.emit(site, Op::Observe { left, right });
        }
        self.out.code.push(op);
        self.out.sites.push(site);
        self.out.code.len() - 1
    }

    /// Points `jumps` at the next instruction.
    fn land(&mut self, jumps: impl IntoIterator<Item = usize>) {
        let here = self.out.code.len() as Address;
        for jump in jumps {
            if let Some(target) = self.out.code[jump].target_mut() {
                *target = here;
            }
        }
    }

    fn fresh(&mut self) -> Register {
        self.first_free += 1;
        self.registers = self.registers.max(self.first_free);
        self.first_free - 1
    }

    fn bind(&mut self, slot: Slot) -> Register {
        let register = self.fresh();
        self.slots[slot.index()] = Operand::register(register);
        register
    }

    /// Frees the registers that `work` takes.
    fn scoped(&mut self, work: impl FnOnce(&mut Self)) {
        let first_free = self.first_free;
        with_stack(|| work(self));
        self.first_free = first_free;
    }

    fn constant(&mut self, constant: Constant<'p>) -> Operand {
        self.out.constants.push(constant);
        Operand::constant(self.out.constants.len() - 1)
    }

    /// Where `expr` is, if it takes no code to compute.
    fn ready(&mut self, expr: ExprId) -> Option<Operand> {
        match self.program[expr].kind {
            _ if self.null_checks.contains(&expr) => None,
            ExprKind::Local(slot) => Some(self.slots[slot.index()]),
            _ => self.written_values.contains(&expr).then(|| self.constant(Constant::Written(expr))),
        }
    }

    fn operand(&mut self, expr: ExprId) -> Operand {
        self.ready(expr).unwrap_or_else(|| Operand::register(self.in_fresh_register(expr)))
    }

    fn operands(&mut self, pairs: &[(usize, ExprId)]) -> Box<[(usize, Operand)]> {
        pairs.iter().map(|(position, expr)| (*position, self.operand(*expr))).collect()
    }

    fn in_fresh_register(&mut self, expr: ExprId) -> Register {
        let register = self.fresh();
        self.value(expr, Destination::Register(register));
        register
    }

    fn deliver(&mut self, site: ExprId, value: Operand, destination: Destination) {
        match destination {
            Destination::Register(to) if value == Operand::register(to) => {}
            Destination::Register(to) => _ = self.emit(site, Op::Move { to, from: value }),
            Destination::Return => _ = self.emit(site, Op::Return { value }),
        }
    }

    /// Ends one of several alternatives. Code that has returned needs no jump past the others.
    fn skip_rest(&mut self, site: ExprId, destination: Destination) -> Option<usize> {
        (destination != Destination::Return).then(|| self.emit(site, Op::Jump { target: LATER }))
    }

    fn focus(&mut self, expr: ExprId) {
        if self.sub_claims.contains(&expr) {
            self.emit(expr, Op::Focus);
        }
        if self.out.traced.contains(&expr) {
            self.emit(expr, Op::Trace);
        }
    }

    fn value(&mut self, expr: ExprId, destination: Destination) {
        self.focus(expr);
        match self.ready(expr) {
            Some(value) => self.deliver(expr, value, destination),
            None => self.scoped(|compiler| compiler.control(expr, destination)),
        }
    }

    fn control(&mut self, expr: ExprId, destination: Destination) {
        if self.null_checks.remove(&expr) {
            let value = self.operand(expr);
            self.emit(expr, Op::NotNull { value });
            return self.deliver(expr, value, destination);
        }
        match self.program[expr].kind {
            ExprKind::Let { slot, value, body } | ExprKind::Exists { slot, witness: Some(value), body } => {
                self.slots[slot.index()] = self.operand(value);
                self.value(body, destination);
            }
            ExprKind::Exists { witness: None, .. } => {
                self.emit(expr, Op::NoWitness { is_sub_claim: self.sub_claims.contains(&expr) });
                self.deliver(expr, Operand::TRUE, destination);
            }
            ExprKind::If { condition, then, otherwise } => {
                let failed = self.jumps_if(condition, false);
                self.value(then, destination);
                let done = self.skip_rest(expr, destination);
                self.land(failed);
                self.value(otherwise, destination);
                self.land(done);
            }
            ExprKind::Logic { connective, left, right } => {
                let (deciding, outcome) = short_circuit(connective);
                let decided = self.jumps_if(left, deciding);
                self.value(right, destination);
                let done = self.skip_rest(expr, destination);
                self.land(decided);
                self.deliver(expr, if outcome { Operand::TRUE } else { Operand::FALSE }, destination);
                self.land(done);
            }
            ExprKind::Match { scrutinee, ref arms } => self.arms(expr, scrutinee, arms, destination),
            ExprKind::Each { kind, list, item, body } => self.each(expr, kind, list, item, body, destination),
            ExprKind::Fold { list, start, accumulator, item, body } => {
                let items = self.items(list);
                let total = self.in_fresh_register(start);
                self.slots[accumulator.index()] = Operand::register(total);
                let mut left = Jumps::new();
                self.repeat(expr, items, item, |compiler| {
                    let (goes_on, round) = leaving(compiler.program, accumulator, body).unzip();
                    left = goes_on.map_or(Jumps::new(), |goes_on| compiler.jumps_if(goes_on, false));
                    compiler.value(round.unwrap_or(body), Destination::Register(total))
                });
                self.land(left);
                self.deliver(expr, Operand::register(total), destination);
            }
            ExprKind::While { start, state, condition, body } => {
                let register = self.in_fresh_register(start);
                self.slots[state.index()] = Operand::register(register);
                let target = self.out.code.len() as Address;
                let left = self.jumps_if(condition, false);
                self.value(body, Destination::Register(register));
                self.emit(expr, Op::Jump { target });
                self.land(left);
                self.deliver(expr, Operand::register(register), destination);
            }
            ExprKind::Refine { value } if self.program.holds_functions(&self.program[expr].ty) => {
                let value = Operand::register(self.in_fresh_register(value));
                self.emit(expr, Op::Cast { value, in_clause: self.in_clause });
                self.deliver(expr, value, destination);
            }
            ExprKind::Refine { value } => {
                let value = self.operand(value);
                self.emit(expr, Op::Refine { value, in_clause: self.in_clause });
                self.deliver(expr, value, destination);
            }
            _ => {
                let to = match destination {
                    Destination::Register(to) => to,
                    Destination::Return => self.fresh(),
                };
                let op = self.operation(expr, to, destination == Destination::Return);
                self.emit(expr, op);
                self.deliver(expr, Operand::register(to), destination);
            }
        }
    }

    /// Computes the operands of a strict form, and gives the instruction that completes it.
    fn operation(&mut self, expr: ExprId, to: Register, is_tail: bool) -> Op<'p> {
        let program = self.program;
        match program[expr].kind {
            ExprKind::Call { function, ref args, .. } => {
                let args = self.arguments(args);
                self.guard(expr, function, args);
                Op::Call { function, call: CallSite { to, args, is_tail } }
            }
            ExprKind::Apply { callee, ref args } => {
                let callee = self.operand(callee);
                Op::Apply { callee, call: CallSite { to, args: self.arguments(args), is_tail } }
            }
            ExprKind::FunctionValue { function, ref captures, .. } => {
                Op::Closure { to, function, captures: self.operands(captures) }
            }
            ExprKind::Construct { constructor, fields: ref given } => {
                let mut fields = vec![Operand::ABSENT; program[constructor].fields.len()];
                for (position, operand) in self.operands(given) {
                    fields[position] = operand;
                }
                Op::Construct { to, constructor, fields: fields.into() }
            }
            ExprKind::Update { record, ref fields, .. } => {
                Op::Update { to, record: self.operand(record), fields: self.operands(fields) }
            }
            ExprKind::Field { record, constructor, position } => {
                let record = self.operand(record);
                if program[program[constructor].data].constructors.len() > 1 {
                    let unmatched =
                        self.emit(expr, Op::MatchVariant { value: record, constructor, target: LATER });
                    let matched = self.emit(expr, Op::Jump { target: LATER });
                    self.land([unmatched]);
                    self.emit(expr, Op::NoMatch);
                    self.land([matched]);
                }
                Op::Field { to, record, position: position as u32 }
            }
            ExprKind::Is { value, constructor } => Op::Is { to, value: self.operand(value), constructor },
            ExprKind::List(ref items) => {
                Op::List { to, items: items.iter().map(|item| self.operand(*item)).collect() }
            }
            ExprKind::Prim { op, ref args } if op.rounds() => {
                let args = args.iter().map(|arg| self.operand(*arg)).collect();
                Op::Round { op, to, args, result: &program[expr].ty }
            }
            ExprKind::Prim { op, args: ref exprs } => {
                let args =
                    [0, 1, 2].map(|at| exprs.get(at).map_or(Operand::ABSENT, |arg| self.operand(*arg)));
                let ty = &program[exprs[0]].ty;
                match op {
                    Prim::Arithmetic(op) => Op::Arithmetic { op, to, left: args[0], right: args[1], ty },
                    Prim::Imperative(op) if World::is_needed_by(op) => {
                        Op::Effect { op, to, operand: args[0] }
                    }
                    Prim::Append => Op::Append { to, item: args[0], list: args[1] },
                    Prim::Prepend => Op::Prepend { to, item: args[0], list: args[1] },
                    _ => Op::Prim { op, to, args, ty },
                }
            }
            _ => unreachable!("variables, literals and control forms are compiled before this"),
        }
    }

    fn arguments(&mut self, args: &[ExprId]) -> Register {
        let first = self.first_free;
        for arg in args {
            self.in_fresh_register(*arg);
        }
        first
    }

    fn guard(&mut self, call: ExprId, callee: FunctionId, args: Register) {
        let (Some(guard), DeclarationId::Function(caller)) = (self.termination.guard(call), self.declaration)
        else {
            return;
        };
        let op = match guard {
            Guard::Step { param, argument } => {
                Op::StepGuard { caller, param: self.slots[param], argument: args + argument as Register }
            }
            Guard::Measure => {
                let params = self.slots[..self.program[caller].scope.arity].into();
                Op::MeasureGuard { caller, callee, args, params }
            }
        };
        self.emit(call, op);
    }

    /// Code that jumps if `condition` gives `when`, and otherwise goes on.
    fn jumps_if(&mut self, condition: ExprId, when: bool) -> Jumps {
        let mut jumps = Jumps::new();
        self.scoped(|compiler| jumps = compiler.test(condition, when));
        jumps
    }

    fn test(&mut self, condition: ExprId, when: bool) -> Jumps {
        self.focus(condition);
        let op = match self.program[condition].kind {
            ExprKind::Logic { connective, left, right } => {
                let (deciding, outcome) = short_circuit(connective);
                let mut decided = self.jumps_if(left, deciding);
                let jumps = self.jumps_if(right, when);
                if outcome != when {
                    self.land(decided.drain(..));
                }
                decided.extend(jumps);
                return decided;
            }
            ExprKind::Prim { op: Prim::Not, ref args } => return self.jumps_if(args[0], !when),
            ExprKind::Prim { op: Prim::Compare(comparison), ref args } => {
                let (left, right) = (self.operand(args[0]), self.operand(args[1]));
                Op::BranchCompare { when, comparison, left, right, target: LATER }
            }
            ExprKind::Prim { op: op @ (Prim::Equal | Prim::NotEqual), ref args } => {
                let (left, right) = (self.operand(args[0]), self.operand(args[1]));
                Op::BranchEqual { when: when == (op == Prim::Equal), left, right, target: LATER }
            }
            _ => Op::Branch { when, condition: self.operand(condition), target: LATER },
        };
        vec![self.emit(condition, op)]
    }

    fn arms(&mut self, expr: ExprId, scrutinee: ExprId, arms: &'p [Arm], destination: Destination) {
        let value = self.operand(scrutinee);
        let mut done = Jumps::new();
        for arm in arms {
            self.scoped(|compiler| {
                let unmatched = compiler.pattern(expr, &arm.pattern, value);
                compiler.value(arm.body, destination);
                done.extend(compiler.skip_rest(expr, destination));
                compiler.land(unmatched);
            });
        }
        self.emit(expr, Op::NoMatch);
        self.land(done);
    }

    /// Binds the variables of `pattern`, and gives the jump that is taken if it does not match.
    fn pattern(&mut self, site: ExprId, pattern: &'p Pattern, value: Operand) -> Option<usize> {
        let test = match *pattern {
            Pattern::Any(slot) => {
                if let Some(slot) = slot {
                    self.slots[slot.index()] = value;
                }
                return None;
            }
            Pattern::Empty => Op::MatchEmpty { value, target: LATER },
            Pattern::Cons { head, tail } => {
                Op::MatchCons { value, head: self.bind(head), tail: self.bind(tail), target: LATER }
            }
            Pattern::Literal(ref literal) => {
                let right = self.constant(Constant::Literal(literal));
                Op::BranchEqual { when: false, left: value, right, target: LATER }
            }
            Pattern::Variant { constructor, .. } => Op::MatchVariant { value, constructor, target: LATER },
        };
        let unmatched = self.emit(site, test);
        if let Pattern::Variant { binds, .. } = pattern {
            for (position, slot) in binds {
                let to = self.bind(*slot);
                self.emit(site, Op::Field { to, record: value, position: *position as u32 });
            }
        }
        Some(unmatched)
    }

    fn each(
        &mut self,
        expr: ExprId,
        kind: EachKind,
        list: ExprId,
        item: Slot,
        body: ExprId,
        destination: Destination,
    ) {
        let items = self.items(list);
        if kind == EachKind::ForAll {
            let mut refuted = Jumps::new();
            self.repeat(expr, items, item, |compiler| refuted = compiler.jumps_if(body, false));
            self.deliver(expr, Operand::TRUE, destination);
            let done = self.skip_rest(expr, destination);
            self.land(refuted);
            self.deliver(expr, Operand::FALSE, destination);
            return self.land(done);
        }
        let to = self.fresh();
        self.emit(expr, Op::Move { to, from: Operand::EMPTY_LIST });
        self.repeat(expr, items, item, |compiler| {
            let (dropped, kept) = match kind {
                EachKind::Filter => (compiler.jumps_if(body, false), compiler.slots[item.index()]),
                _ => (Jumps::new(), compiler.operand(body)),
            };
            compiler.emit(expr, Op::Append { to, item: kept, list: Operand::register(to) });
            compiler.land(dropped);
        });
        self.deliver(expr, Operand::register(to), destination);
    }

    fn items(&mut self, list: ExprId) -> Items {
        if let ExprKind::Prim { op: Prim::Imperative(Imperative::Range), ref args } = self.program[list].kind
        {
            return Items::Integers {
                next: self.in_fresh_register(args[0]),
                end: self.in_fresh_register(args[1]),
            };
        }
        let ExprKind::Prim { op: Prim::Characters, ref args } = self.program[list].kind else {
            return Items::List(self.in_fresh_register(list));
        };
        let text = self.operand(args[0]);
        let left = self.fresh();
        let ty = &self.program[args[0]].ty;
        let args = [text, Operand::ABSENT, Operand::ABSENT];
        self.emit(list, Op::Prim { op: Prim::Length, to: left, args, ty });
        Items::Letters { text, left }
    }

    /// Runs `body` for each of `items`, using them up.
    fn repeat(&mut self, site: ExprId, items: Items, item: Slot, body: impl FnOnce(&mut Self)) {
        let item = self.bind(item);
        let enter = self.emit(site, Op::Jump { target: LATER });
        body(self);
        self.land([enter]);
        let target = enter as Address + 1;
        let next = match items {
            Items::List(list) => Op::Next { list, item, target },
            Items::Integers { next, end } => Op::NextInteger { next, end, item, target },
            Items::Letters { text, left } => Op::NextLetter { text, left, item, target },
        };
        self.emit(site, next);
    }
}

/// The test and the other branch of a fold's `body` that leaves the accumulator alone once a field of it says so.
/// No later round can change anything then, which is how a loop with `break` ends early.
fn leaving(program: &Program, accumulator: Slot, body: ExprId) -> Option<(ExprId, ExprId)> {
    let ExprKind::If { condition, then, otherwise } = program[body].kind else { return None };
    let is_accumulator = |expr: ExprId| program[expr].kind == ExprKind::Local(accumulator);
    let only_reads = |expr: ExprId| {
        is_accumulator(expr) || matches!(program[expr].kind, ExprKind::Field { .. } | ExprKind::Is { .. })
    };
    let is_imperative = program.dialect.conventions().is_imperative;
    (is_imperative && is_accumulator(otherwise) && program.walk(condition).all(only_reads))
        .then_some((condition, then))
}

/// The value of the left operand that settles the matter, and the outcome that it gives.
fn short_circuit(connective: Connective) -> (bool, bool) {
    match connective {
        Connective::And => (false, false),
        Connective::Or => (true, true),
        Connective::Implies => (false, true),
    }
}

fn written_values(program: &Program, root: ExprId) -> FxHashSet<ExprId> {
    let mut values = FxHashSet::default();
    for expr in program.walk(root).collect::<Vec<_>>().into_iter().rev() {
        let kind = &program[expr].kind;
        if only_builds(kind) && kind.children().iter().all(|child| values.contains(child)) {
            values.insert(expr);
        }
    }
    values
}
