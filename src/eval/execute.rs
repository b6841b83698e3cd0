//! The instruction loop.

use std::rc::Rc;

use super::bytecode::{CallSite, Op, Operand, Register, Routine};
use super::checks::Watch;
use super::machine::Machine;
use super::prim;
use super::stop::{Halt, Stop};
use crate::core::{Data, ExprId, FunctionId, List, Value, with_stack};
use crate::diagnostic::problem::RuntimeProblem;

/// A point in a running routine, whose registers are `stack[base..top]`.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    /// The next instruction.
    pub pc: usize,
    pub base: usize,
    pub top: usize,
}

/// What happens when a call returns.
pub(super) struct Frame {
    caller: Cursor,
    /// The place on the stack for the result.
    to: usize,
    /// Postconditions are to be checked.
    promised: bool,
}

impl Cursor {
    #[inline(always)]
    fn enter(routine: Routine, base: usize) -> Cursor {
        Cursor { pc: routine.entry as usize, base, top: base + routine.registers as usize }
    }

    #[inline(always)]
    pub fn place(self, register: Register) -> usize {
        self.base + register as usize
    }

    #[inline(always)]
    fn jump_if(&mut self, taken: bool, target: u32) {
        if taken {
            self.pc = target as usize;
        }
    }
}

impl Machine<'_> {
    /// Runs `routine` on the arguments at `base`. Calls do not nest on the native stack; only the
    /// contracts and measures that an instruction evaluates do.
    pub(super) fn run(&mut self, routine: Routine, base: usize) -> Result<Value, Stop> {
        let mut at = Cursor::enter(routine, base);
        let outer_frames = self.frames.len();
        self.reserve(at.top.max(base + 1));
        self.frames.push(Frame { caller: at, to: base, promised: false });
        match with_stack(|| self.run_until(outer_frames, &mut at)) {
            Ok(()) => Ok(std::mem::take(&mut self.stack[base])),
            Err(halt) => {
                self.frames.truncate(outer_frames);
                Err(self.stop(halt, self.site(at)))
            }
        }
    }

    /// Runs until only `outer_frames` are left. On an error, `last` is just past its instruction.
    fn run_until(&mut self, outer_frames: usize, last: &mut Cursor) -> Result<(), Halt> {
        let code = self.compiled.code.as_slice();
        // A copy whose address is never taken can live in the processor's registers.
        let mut at = *last;
        loop {
            let op = &code[at.pc];
            at.pc += 1;
            match self.execute(op, &mut at, outer_frames) {
                Ok(Flow::Continue) => {}
                Ok(Flow::Finished) => return Ok(()),
                Err(halt) => {
                    *last = at;
                    return Err(halt);
                }
            }
        }
    }

    #[inline(always)]
    fn execute(&mut self, op: &Op<'_>, at: &mut Cursor, outer_frames: usize) -> Result<Flow, Halt> {
        self.meter.tick(&self.stack)?;
        let base = at.base;
        match *op {
            Op::Move { to, from } => self.transfer(from, base, at.place(to)),
            Op::Arithmetic { op, to, left, right, ty } => {
                match (&self.stack[left.place(base)], &self.stack[right.place(base)]) {
                    (&Value::Number(a), &Value::Number(b)) => {
                        self.set_number(at.place(to), prim::float_arithmetic(op, a, b));
                    }
                    (a, b) => {
                        let value = prim::arithmetic(op, ty, a, b, &mut self.meter)?;
                        self.set(at.place(to), value);
                    }
                }
            }
            Op::Prim { op, to, args: [first, second, third], ty } => {
                let arg = |operand: Operand| &self.stack[operand.place(base)];
                let value = prim::apply(op, ty, [arg(first), arg(second), arg(third)], &mut self.meter)?;
                self.set(at.place(to), value);
            }
            Op::Round { op, to, ref args, result } => {
                let args: Vec<_> = args.iter().map(|arg| &self.stack[arg.place(base)]).collect();
                let value = prim::round(op, result, &args, &mut self.meter)?;
                self.set(at.place(to), value);
            }
            Op::Append { to, item, list } => {
                let item = self.take(item, base);
                let copied = self.list_in(at.place(to), list, base)?.append(item);
                self.meter.copied(copied);
            }
            Op::Prepend { to, item, list } => {
                let item = self.take(item, base);
                self.list_in(at.place(to), list, base)?.prepend(item);
            }
            Op::List { to, ref items } => {
                let list = Value::list(self.take_all(items, base));
                self.set(at.place(to), list);
            }
            Op::Construct { to, constructor, ref fields } => {
                let data = Value::data(constructor, self.take_all(fields, base));
                self.set(at.place(to), data);
            }
            Op::Update { to, record, ref fields } => {
                let record = self.update(record, fields, base)?;
                self.set(at.place(to), record);
            }
            Op::Closure { to, function, ref captures } => {
                let captures = captures.iter().map(|(position, value)| (*position, self.take(*value, base)));
                let closure = Value::closure(function, captures.collect());
                self.set(at.place(to), closure);
            }
            Op::Field { to, record, position } => {
                let Value::Data(data) = &self.stack[record.place(base)] else {
                    return Err(Halt::wrong_operand());
                };
                match data.fields().get(position as usize) {
                    Some(&Value::Number(number)) => self.set_number(at.place(to), number),
                    Some(Value::Absent) => return Err(self.absent_field(data, position as usize)),
                    Some(field) => {
                        let field = self.meter.copy(field);
                        self.set(at.place(to), field);
                    }
                    None => return Err(Halt::wrong_operand()),
                }
            }
            Op::Is { to, value, constructor } => {
                let Value::Data(data) = self.peek(value, base) else { return Err(Halt::wrong_operand()) };
                self.set(at.place(to), Value::Bool(data.constructor == constructor));
            }

            Op::Jump { target } => at.pc = target as usize,
            Op::Branch { when, condition, target } => {
                let Value::Bool(holds) = self.peek(condition, base) else {
                    return Err(Halt::wrong_operand());
                };
                at.jump_if(*holds == when, target);
            }
            Op::BranchCompare { when, comparison, left, right, target } => {
                let (left, right) = (&self.stack[left.place(base)], &self.stack[right.place(base)]);
                at.jump_if(prim::compare(comparison, left, right, &mut self.meter)? == when, target);
            }
            Op::BranchEqual { when, left, right, target } => {
                let (left, right) = (&self.stack[left.place(base)], &self.stack[right.place(base)]);
                at.jump_if(left.equals(right, &mut self.meter.fuel)? == when, target);
            }
            Op::MatchVariant { value, constructor, target } => {
                let matched =
                    matches!(self.peek(value, base), Value::Data(data) if data.constructor == constructor);
                at.jump_if(!matched, target);
            }
            Op::MatchEmpty { value, target } => {
                at.jump_if(prim::is_empty(self.peek(value, base)) != Some(true), target)
            }
            Op::MatchCons { value, head, tail, target } => match prim::uncons(self.peek(value, base)) {
                Some((first, rest)) => {
                    self.meter.copied(first.unshared_bytes());
                    self.set(at.place(head), first);
                    self.set(at.place(tail), rest);
                }
                None => at.pc = target as usize,
            },
            Op::NoMatch => return Err(Halt::wrong_operand()),
            Op::Next { list, item, target } => {
                let Value::List(list) = &mut self.stack[at.place(list)] else {
                    return Err(Halt::wrong_operand());
                };
                match list.get(0) {
                    Some(&Value::Number(number)) => {
                        list.drop_first();
                        self.set_number(at.place(item), number);
                    }
                    Some(first) => {
                        let first = self.meter.copy(first);
                        list.drop_first();
                        self.set(at.place(item), first);
                    }
                    None => return Ok(Flow::Continue),
                }
                at.pc = target as usize;
            }

            Op::Call { function, call } => *at = self.enter(function, call, *at)?,
            Op::Apply { callee, call } => {
                let function = self.insert_captures(callee, call, *at)?;
                *at = self.enter(function, call, *at)?;
            }
            Op::Return { value } => {
                *at = self.leave(value, *at)?;
                if self.frames.len() == outer_frames {
                    return Ok(Flow::Finished);
                }
            }

            Op::StepGuard { caller, param, argument } => {
                match (self.peek(param, base), &self.stack[at.place(argument)]) {
                    (Value::Number(before), Value::Number(after)) if after < before => {}
                    (before, after) => return Err(self.failed_step(caller, param, before, after)),
                }
            }
            Op::MeasureGuard { caller, callee, args, .. } => self.check_measure(caller, callee, args, *at)?,
            Op::Refine { value } if self.watch != Watch::Nothing => self.check_refinement(value, *at)?,
            Op::Refine { .. } => {}
            Op::NoWitness => return Err(RuntimeProblem::NoWitness.into()),
            Op::Trace => _ = self.entered.insert(self.site(*at)),
            Op::Focus => self.focus = Some(self.site(*at)),
        }
        Ok(Flow::Continue)
    }

    #[inline(always)]
    fn enter(&mut self, function: FunctionId, call: CallSite, at: Cursor) -> Result<Cursor, Halt> {
        let routine = self.compiled.bodies[function.index()];
        let args = at.place(call.args);
        let promised = self.watch != Watch::Nothing && self.check_call(function, args, at)?;
        let depth = self.frames.len();
        let callee = match self.frames.last_mut() {
            Some(frame) if call.is_tail && !frame.promised => {
                frame.promised = promised;
                let arity = self.program()[function].scope.arity;
                for offset in 0..arity {
                    self.shift(args + offset, at.base + offset);
                }
                self.clear(at.base + arity, at.top);
                Cursor::enter(routine, at.base)
            }
            _ if depth >= self.meter.limits.depth => {
                return Err(RuntimeProblem::TooDeep { limit: self.meter.limits.depth }.into());
            }
            _ => {
                self.frames.push(Frame { caller: at, to: at.place(call.to), promised });
                Cursor::enter(routine, args)
            }
        };
        self.reserve(callee.top);
        Ok(callee)
    }

    #[inline(always)]
    fn leave(&mut self, value: Operand, at: Cursor) -> Result<Cursor, Halt> {
        let Some(frame) = self.frames.pop() else { unreachable!("every running routine has a frame") };
        if frame.promised {
            self.keep_promise(value, at)?;
        }
        // The result's place is below the frame, except that the outermost routine returns in its own.
        self.transfer(value, at.base, frame.to);
        self.clear(at.base.max(frame.to + 1), at.top);
        Ok(frame.caller)
    }

    /// Spreads the arguments of an application out, and puts the captured ones between them.
    fn insert_captures(&mut self, callee: Operand, call: CallSite, at: Cursor) -> Result<FunctionId, Halt> {
        let Value::Closure(closure) = self.peek(callee, at.base) else { return Err(Halt::wrong_operand()) };
        let (closure, args) = (Rc::clone(closure), at.place(call.args));
        let end = args + self.program()[closure.function].scope.arity;
        self.reserve(end);
        for (position, value) in closure.captures() {
            self.stack[args + position..end].rotate_right(1);
            self.stack[args + position] = self.meter.copy(value);
        }
        Ok(closure.function)
    }

    fn update(&mut self, record: Operand, fields: &[(usize, Operand)], base: usize) -> Result<Value, Halt> {
        let Value::Data(mut data) = self.take(record, base) else { return Err(Halt::wrong_operand()) };
        let unshared: usize = data.fields().iter().map(Value::unshared_bytes).sum();
        self.meter.copied(size_of_val(data.fields()) / 4 + unshared);
        let owned = Rc::make_mut(&mut data);
        for (position, value) in fields {
            owned.set_field(*position, self.take(*value, base));
        }
        Ok(Value::Data(data))
    }

    #[cold]
    fn absent_field(&self, data: &Data, position: usize) -> Halt {
        let (program, constructor) = (self.program(), &self.program()[data.constructor]);
        let field = program.name(constructor.fields[position].name).to_owned();
        RuntimeProblem::AbsentField { field, record: program.name(constructor.name).to_owned() }.into()
    }

    /// The expression of the instruction that is running.
    pub(super) fn site(&self, at: Cursor) -> ExprId {
        self.compiled.sites[at.pc - 1]
    }
}

enum Flow {
    Continue,
    Finished,
}

/// The registers. Numbers take a short cut everywhere: they need no cloning and no dropping.
impl Machine<'_> {
    #[inline(always)]
    pub(super) fn reserve(&mut self, top: usize) {
        if self.stack.len() < top {
            self.stack.resize_with(top, Value::default);
        }
    }

    #[inline(always)]
    pub(super) fn peek(&self, operand: Operand, base: usize) -> &Value {
        &self.stack[operand.place(base)]
    }

    #[inline(always)]
    fn take(&mut self, operand: Operand, base: usize) -> Value {
        let value = &mut self.stack[operand.place(base)];
        if operand.is_last_use() { std::mem::take(value) } else { self.meter.copy(value) }
    }

    /// Brings `list` to `place`, to be changed there.
    #[inline(always)]
    fn list_in(&mut self, place: usize, list: Operand, base: usize) -> Result<&mut List, Halt> {
        if list.place(base) != place {
            self.transfer(list, base, place);
        }
        match &mut self.stack[place] {
            Value::List(list) => Ok(list),
            _ => Err(Halt::wrong_operand()),
        }
    }

    fn take_all(&mut self, operands: &[Operand], base: usize) -> Vec<Value> {
        // The instruction's own step pays for a few.
        self.meter.copied(operands.len() * size_of::<Value>() / 4);
        operands.iter().map(|operand| self.take(*operand, base)).collect()
    }

    #[inline(always)]
    fn transfer(&mut self, from: Operand, base: usize, to: usize) {
        if let Value::Number(number) = *self.peek(from, base) {
            self.set_number(to, number);
        } else {
            let value = self.take(from, base);
            self.set(to, value);
        }
    }

    /// Moves a value down the stack, leaving anything at all in its old place.
    #[inline(always)]
    fn shift(&mut self, from: usize, to: usize) {
        match self.stack[from] {
            Value::Number(number) => self.set_number(to, number),
            _ => self.stack.swap(from, to),
        }
    }

    #[inline(always)]
    fn set(&mut self, place: usize, value: Value) {
        let register = &mut self.stack[place];
        if owns_nothing(register) {
            std::mem::forget(std::mem::replace(register, value));
        } else {
            *register = value;
        }
    }

    /// Writes the number straight to its place. Building a whole value first and then copying it
    /// would make the processor wait on the narrower stores.
    #[inline(always)]
    fn set_number(&mut self, place: usize, number: f64) {
        let register = &mut self.stack[place];
        if !owns_nothing(register) {
            *register = Value::Nothing;
        }
        std::mem::forget(std::mem::replace(register, Value::Number(number)));
    }

    /// Lets go of what dead registers hold, so that it is freed, or has one owner again.
    #[inline(always)]
    fn clear(&mut self, from: usize, to: usize) {
        for register in self.stack.get_mut(from..to).unwrap_or_default() {
            if !owns_nothing(register) {
                *register = Value::Nothing;
            }
        }
    }
}

#[inline(always)]
fn owns_nothing(value: &Value) -> bool {
    matches!(value, Value::Number(_) | Value::Bool(_) | Value::Word(_) | Value::Nothing | Value::Absent)
}
