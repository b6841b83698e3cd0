//! The instruction loop.
//!
//! Most instructions need only the registers, and run in a tight inner loop. That loop pauses for
//! whatever needs the whole machine: contracts, guards, tracing, and a longer stack.

use super::bytecode::{CallSite, Op, Operand, Routine};
use super::calls::{Cursor, Frame};
use super::checks::Watch;
use super::machine::{Compared, Machine};
use super::prim;
use super::registers::Registers;
use super::stop::{Halt, Stop};
use crate::diagnostic::problem::RuntimeProblem;
use crate::ir::{Cast, Closure, ExprId, FunctionId, Prim, Value, Word, with_stack};

/// Why the inner loop has stopped.
enum Pause {
    Finished,
    /// A routine was entered whose registers reach past the stack.
    ShortStack,
    /// The instruction before the cursor is paid for, but is left to [`Machine::complete`].
    Incomplete,
}

impl Machine<'_> {
    /// Runs `routine` on the arguments at `base`. Calls do not nest on the native stack; only the
    /// contracts and measures that an instruction evaluates do.
    pub(super) fn run(&mut self, routine: Routine, base: usize) -> Result<Value, Stop> {
        let mut at = Cursor::enter(routine, base);
        let outer_frames = self.frames.len();
        self.reserve(at.top.max(base + 1));
        self.frames.push(Frame { caller: at, to: base, is_checked: false });
        match with_stack(|| self.run_until(outer_frames, &mut at)) {
            Ok(()) => Ok(std::mem::take(&mut self.stack[base])),
            Err(halt) => {
                self.frames.truncate(outer_frames);
                Err(self.stop(halt, self.site(at)))
            }
        }
    }

    /// Runs until only `outer_frames` are left. On an error, `at` is just past its instruction.
    fn run_until(&mut self, outer_frames: usize, at: &mut Cursor) -> Result<(), Halt> {
        loop {
            match self.run_to_pause(outer_frames, at)? {
                Pause::Finished => return Ok(()),
                Pause::ShortStack => {}
                Pause::Incomplete => *at = self.complete(*at)?,
            }
            // After a tail call, even the outermost frame may await a check.
            if self.frames.len() == outer_frames {
                return Ok(());
            }
            self.reserve(at.top);
        }
    }

    #[inline(never)]
    fn run_to_pause(&mut self, outer_frames: usize, last: &mut Cursor) -> Result<Pause, Halt> {
        // A copy whose address is never taken can live in the processor's registers.
        let mut at = *last;
        let outcome = self.inner_loop(outer_frames, &mut at);
        *last = at;
        outcome
    }

    #[inline(always)]
    fn inner_loop(&mut self, outer_frames: usize, at: &mut Cursor) -> Result<Pause, Halt> {
        let compiled = self.compiled;
        let code = self.compiled.code.as_slice();
        let mut registers = Registers { stack: &mut self.stack, meter: &mut self.meter };
        loop {
            let op = &code[at.pc];
            at.pc += 1;
            registers.meter.tick(registers.stack)?;
            let base = at.base;
            match *op {
                Op::Move { to, from } => registers.transfer(from, base, at.place(to)),
                Op::Arithmetic { op, to, left, right, ty } => {
                    match (&registers.stack[left.place(base)], &registers.stack[right.place(base)]) {
                        (&Value::Number(a), &Value::Number(b)) => {
                            registers.set_number(at.place(to), prim::float_arithmetic(op, a, b));
                        }
                        (a, b) => {
                            let value = prim::arithmetic(op, ty, a, b, registers.meter)?;
                            registers.set(at.place(to), value);
                        }
                    }
                }
                Op::Prim { op, to, args: [first, second, third], ty } => {
                    let arg = |operand: Operand| &registers.stack[operand.place(base)];
                    let holds = match (op, arg(first), arg(second)) {
                        (Prim::Contains, Value::Text(text), Value::Text(part)) => {
                            prim::text_contains(text, part, registers.meter)
                        }
                        (Prim::StartsWith, Value::Text(text), Value::Text(prefix)) => {
                            prim::starts_with(text, prefix, registers.meter)?
                        }
                        (_, a, b) => {
                            match prim::apply(op, ty, [a, b, arg(third)], registers.meter)? {
                                Value::Number(number) => registers.set_number(at.place(to), number),
                                value => registers.set(at.place(to), value),
                            }
                            continue;
                        }
                    };
                    registers.set_bool(at.place(to), holds);
                }
                Op::Append { to, item, list } => {
                    let copied = match *registers.peek(item, base) {
                        Value::Number(number) => {
                            registers.list_in(at.place(to), list, base)?.append(Value::Number(number))
                        }
                        _ => {
                            let item = registers.take(item, base);
                            registers.list_in(at.place(to), list, base)?.append(item)
                        }
                    };
                    registers.meter.copied(copied);
                }
                Op::Prepend { to, item, list } => match *registers.peek(item, base) {
                    Value::Number(number) => {
                        registers.list_in(at.place(to), list, base)?.prepend(Value::Number(number));
                    }
                    _ => {
                        let item = registers.take(item, base);
                        registers.list_in(at.place(to), list, base)?.prepend(item);
                    }
                },
                Op::Round { to, .. }
                | Op::List { to, .. }
                | Op::Construct { to, .. }
                | Op::Update { to, .. }
                | Op::Closure { to, .. } => build(registers.lend(), op, base, at.place(to))?,
                Op::Field { to, record, position } => {
                    let Value::Data(data) = &registers.stack[record.place(base)] else {
                        return Err(Halt::wrong_operand());
                    };
                    match data.fields().get(position as usize) {
                        Some(&Value::Number(number)) => registers.set_number(at.place(to), number),
                        Some(&Value::Bool(flag)) => registers.set_bool(at.place(to), flag),
                        Some(Value::Absent) => registers.set(at.place(to), Value::Nothing),
                        Some(field) => {
                            let field = registers.meter.copy(field);
                            registers.set(at.place(to), field);
                        }
                        None => return Err(Halt::wrong_operand()),
                    }
                }
                Op::Is { to, value, constructor } => {
                    let Value::Data(data) = registers.peek(value, base) else {
                        return Err(Halt::wrong_operand());
                    };
                    registers.set_bool(at.place(to), data.constructor == constructor);
                }

                Op::Jump { target } => at.pc = target as usize,
                Op::Branch { when, condition, target } => {
                    let Value::Bool(holds) = registers.peek(condition, base) else {
                        return Err(Halt::wrong_operand());
                    };
                    at.jump_if(*holds == when, target);
                }
                Op::BranchCompare { when, comparison, left, right, target } => {
                    let (left, right) =
                        (&registers.stack[left.place(base)], &registers.stack[right.place(base)]);
                    at.jump_if(prim::compare(comparison, left, right, registers.meter)? == when, target);
                }
                Op::BranchEqual { when, left, right, target } => {
                    let (left, right) =
                        (&registers.stack[left.place(base)], &registers.stack[right.place(base)]);
                    at.jump_if(left.equals(right, &mut registers.meter.fuel)? == when, target);
                }
                Op::MatchVariant { value, constructor, target } => {
                    let value = registers.peek(value, base);
                    let matches = matches!(value, Value::Data(data) if data.constructor == constructor);
                    at.jump_if(!matches, target);
                }
                Op::MatchEmpty { value, target } => {
                    at.jump_if(prim::is_empty(registers.peek(value, base)) != Some(true), target)
                }
                Op::MatchCons { value, head, tail, target } => {
                    if let Value::List(list) = &registers.stack[value.place(base)]
                        && let Some(first) = list.first()
                    {
                        if let Value::Number(number) = *first {
                            registers.set_list(at.place(tail), list.tail());
                            registers.set_number(at.place(head), number);
                        } else {
                            let first = registers.meter.copy(first);
                            registers.set_list(at.place(tail), list.tail());
                            registers.set(at.place(head), first);
                        }
                    } else {
                        let matched =
                            split(registers.lend(), value.place(base), at.place(head), at.place(tail));
                        at.jump_if(!matched, target);
                    }
                }
                Op::NoMatch => return Err(Halt::wrong_operand()),
                Op::Next { list, item, target } => {
                    let Value::List(list) = &mut registers.stack[at.place(list)] else {
                        at.jump_if(next_of_array(registers.lend(), at.place(list), at.place(item))?, target);
                        continue;
                    };
                    match list.first() {
                        Some(&Value::Number(number)) => {
                            list.drop_first();
                            registers.set_number(at.place(item), number);
                        }
                        Some(first) => {
                            if let Value::Text(text) = first
                                && let Some(letter) = text.as_letter()
                            {
                                list.drop_first();
                                registers.set_letter(at.place(item), letter);
                            } else {
                                let first = registers.meter.copy(first);
                                list.drop_first();
                                registers.set(at.place(item), first);
                            }
                        }
                        None => continue,
                    }
                    at.pc = target as usize;
                }
                Op::NextLetter { text, left, item, target } => {
                    let (Value::Text(text), &Value::Number(count)) =
                        (registers.peek(text, base), &registers.stack[at.place(left)])
                    else {
                        return Err(Halt::wrong_operand());
                    };
                    let Some(letter) = text.chars().get(text.len() - count as u32 as usize).copied() else {
                        continue;
                    };
                    registers.set_number(at.place(left), count - 1.0);
                    registers.set_letter(at.place(item), letter);
                    at.pc = target as usize;
                }
                Op::NextInteger { next, end, item, target } => {
                    let (&Value::Word(now), Value::Word(end)) =
                        (&registers.stack[at.place(next)], &registers.stack[at.place(end)])
                    else {
                        return Err(Halt::wrong_operand());
                    };
                    if now.value() < end.value() {
                        registers.set(at.place(next), Value::Word(Word::new(now.ty(), now.value() + 1)));
                        registers.set(at.place(item), Value::Word(now));
                        at.pc = target as usize;
                    }
                }

                Op::Call { function, call } => {
                    let routine = compiled.bodies[function.index()];
                    if routine.has_contract && self.watch.covers_calls() {
                        return Ok(Pause::Incomplete);
                    }
                    *at = registers.enter(&mut self.frames, routine, call, false, *at)?;
                    if at.top > registers.stack.len() {
                        return Ok(Pause::ShortStack);
                    }
                }
                Op::Return { value } => {
                    let Some(frame) = self.frames.pop_if(|frame| !frame.is_checked) else {
                        return Ok(Pause::Incomplete);
                    };
                    *at = registers.leave(frame, value, *at);
                    if self.frames.len() == outer_frames {
                        return Ok(Pause::Finished);
                    }
                }

                Op::StepGuard { param, argument, .. } => {
                    match (registers.peek(param, base), &registers.stack[at.place(argument)]) {
                        (Value::Number(before), Value::Number(after)) if after < before => {}
                        _ => return Ok(Pause::Incomplete),
                    }
                }
                Op::NotNull { value } => {
                    if matches!(registers.peek(value, base), Value::Nothing) {
                        return Err(RuntimeProblem::NullValue.into());
                    }
                }
                Op::Refine { in_clause, .. } | Op::Cast { in_clause, .. }
                    if self.watch == Watch::Nothing || (self.watch == Watch::Clause && !in_clause) => {}
                Op::Focus => self.focus = Some(compiled.sites[at.pc - 1]),
                Op::Apply { .. }
                | Op::Effect { .. }
                | Op::MeasureGuard { .. }
                | Op::Refine { .. }
                | Op::Cast { .. }
                | Op::NoWitness { .. }
                | Op::Observe { .. }
                | Op::Trace => return Ok(Pause::Incomplete),
            }
        }
    }

    /// Carries out the instruction that the inner loop has left, and says where to go on.
    fn complete(&mut self, at: Cursor) -> Result<Cursor, Halt> {
        match self.compiled.code[at.pc - 1] {
            Op::Call { function, call } => return self.enter_checked(function, call, Vec::new(), at),
            Op::Apply { callee, call } => {
                let Value::Closure(closure) = self.stack[callee.place(at.base)].clone() else {
                    return Err(Halt::wrong_operand());
                };
                let casts = self.cast_arguments(&closure, at.place(call.args))?;
                self.insert_captures(&closure, at.place(call.args));
                return self.enter_checked(closure.function, call, casts, at);
            }
            Op::Return { value } => return self.leave_checked(value, at),
            Op::StepGuard { caller, param, argument } => {
                let (before, after) = (&self.stack[param.place(at.base)], &self.stack[at.place(argument)]);
                return Err(self.failed_step(caller, param, before, after));
            }
            Op::MeasureGuard { caller, callee, args, .. } => self.check_measure(caller, callee, args, at)?,
            Op::Refine { value, .. } => self.check_refinement(value, at)?,
            Op::Cast { value, .. } => self.cast_refined(value, at)?,
            Op::NoWitness { is_sub_claim: true } if self.runs_example => {}
            Op::NoWitness { .. } => return Err(RuntimeProblem::NoWitness.into()),
            Op::Effect { op, to, operand } => {
                self.stack[at.place(to)] = self.world.apply(op, &self.stack[operand.place(at.base)])?;
            }
            Op::Trace => _ = self.entered.insert(self.site(at)),
            Op::Observe { left, right } => {
                let [left, right] = [left, right].map(|it| self.meter.copy(&self.stack[it.place(at.base)]));
                self.compared.push(Compared { site: self.site(at), left, right });
            }
            _ => unreachable!("the inner loop completes all other instructions"),
        }
        Ok(at)
    }

    /// `casts` are for the result.
    fn enter_checked(
        &mut self,
        function: FunctionId,
        call: CallSite,
        casts: Vec<Cast>,
        at: Cursor,
    ) -> Result<Cursor, Halt> {
        let is_checked = self.check_call(function, at.place(call.args), casts, at)?;
        let mut registers = Registers { stack: &mut self.stack, meter: &mut self.meter };
        registers.enter(&mut self.frames, self.compiled.bodies[function.index()], call, is_checked, at)
    }

    /// Leaves a frame that `is_checked`.
    fn leave_checked(&mut self, value: Operand, at: Cursor) -> Result<Cursor, Halt> {
        let Some(frame) = self.frames.pop() else { unreachable!("every running routine has a frame") };
        let casts = self.check_return(value, at)?;
        let result = frame.to;
        let caller = Registers { stack: &mut self.stack, meter: &mut self.meter }.leave(frame, value, at);
        casts.iter().try_for_each(|cast| self.cast(cast, result))?;
        Ok(caller)
    }

    /// Spreads the arguments of an application out, and puts the captured ones between them.
    pub(super) fn insert_captures(&mut self, closure: &Closure, args: usize) {
        let end = args + self.program()[closure.function].scope.arity;
        self.reserve(end);
        for (position, value) in closure.captures() {
            self.stack[args + position..end].rotate_right(1);
            self.stack[args + position] = self.meter.copy(value);
        }
    }

    #[inline]
    pub(super) fn reserve(&mut self, top: usize) {
        if self.stack.len() < top {
            self.stack.resize_with(top, Value::default);
        }
    }

    /// The expression of the instruction that is running.
    pub(super) fn site(&self, at: Cursor) -> ExprId {
        self.compiled.sites[at.pc - 1]
    }
}

/// The instructions that allocate, which would only crowd the inner loop.
#[inline(never)]
fn build(mut registers: Registers, op: &Op, base: usize, to: usize) -> Result<(), Halt> {
    let value = match *op {
        Op::Round { op, ref args, result, .. } => {
            let args: Vec<_> = args.iter().map(|arg| &registers.stack[arg.place(base)]).collect();
            prim::round(op, result, &args, registers.meter)?
        }
        Op::List { ref items, .. } => Value::list(registers.take_all(items, base)),
        Op::Construct { constructor, ref fields, .. } => {
            Value::data(constructor, registers.take_all(fields, base))
        }
        Op::Update { record, ref fields, .. } => registers.update(record, fields, base)?,
        Op::Closure { function, ref captures, .. } => {
            let captures = captures.iter().map(|(position, value)| (*position, registers.take(*value, base)));
            Value::closure(function, captures.collect())
        }
        _ => unreachable!("no other instruction builds a value"),
    };
    registers.set(to, value);
    Ok(())
}

/// Moves the first item of the array at `from`, as it is now, to `item`. Says whether there was one.
#[inline(never)]
fn next_of_array(mut registers: Registers, from: usize, item: usize) -> Result<bool, Halt> {
    let Value::Array(array) = &mut registers.stack[from] else { return Err(Halt::wrong_operand()) };
    Ok(array.take_first().map(|first| registers.set(item, first)).is_some())
}

/// Puts the head and the tail of the string at `from` in their places, if it has them.
#[inline(never)]
fn split(mut registers: Registers, from: usize, head: usize, tail: usize) -> bool {
    let Some((first, rest)) = prim::uncons(&registers.stack[from]) else { return false };
    registers.set(head, first);
    registers.set(tail, rest);
    true
}
