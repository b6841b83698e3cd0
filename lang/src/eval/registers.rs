//! Reading and writing the stack.
//!
//! Numbers, flags, letters and lists take short cuts everywhere, and are written straight to their places. Building a
//! whole value first and then copying it would make the processor wait on the narrower stores.

use std::mem::{ManuallyDrop, forget, replace, take};
use std::rc::Rc;

use super::bytecode::Operand;
use super::meter::Meter;
use super::stop::Halt;
use crate::ir::{List, Value};

/// The stack as a slice, which cannot grow, so that its address can stay in the processor's registers.
pub(super) struct Registers<'m> {
    pub stack: &'m mut [Value],
    pub meter: &'m mut Meter,
}

impl Registers<'_> {
    /// For a function that is not inlined: lending it `self` would pin that to memory.
    #[inline(always)]
    pub fn lend(&mut self) -> Registers<'_> {
        Registers { stack: self.stack, meter: self.meter }
    }

    #[inline(always)]
    pub fn peek(&self, operand: Operand, base: usize) -> &Value {
        &self.stack[operand.place(base)]
    }

    #[inline(always)]
    pub fn take(&mut self, operand: Operand, base: usize) -> Value {
        let value = &mut self.stack[operand.place(base)];
        if operand.is_last_use() { take(value) } else { self.meter.copy(value) }
    }

    pub fn take_all(&mut self, operands: &[Operand], base: usize) -> Vec<Value> {
        // The instruction's own step pays for a few.
        self.meter.copied(operands.len() * size_of::<Value>() / 4);
        operands.iter().map(|operand| self.take(*operand, base)).collect()
    }

    /// Brings `list` to `place`, to be changed there.
    #[inline(always)]
    pub fn list_in(&mut self, place: usize, list: Operand, base: usize) -> Result<&mut List, Halt> {
        if list.place(base) != place {
            self.transfer(list, base, place);
        }
        match &mut self.stack[place] {
            Value::List(list) => Ok(list),
            _ => Err(Halt::wrong_operand()),
        }
    }

    #[inline(always)]
    pub fn transfer(&mut self, from: Operand, base: usize, to: usize) {
        let source = &mut self.stack[from.place(base)];
        match source {
            &mut Value::Number(number) => self.set_number(to, number),
            Value::List(list) if from.is_last_use() => {
                let list = list.take();
                forget(replace(source, Value::Nothing));
                self.set_list(to, list);
            }
            &mut Value::Bool(flag) => self.set_bool(to, flag),
            _ => self.lend().transfer_any(from, base, to),
        }
    }

    #[inline(never)]
    fn transfer_any(mut self, from: Operand, base: usize, to: usize) {
        let value = self.take(from, base);
        self.set(to, value);
    }

    /// Moves a value down the stack, leaving anything at all in its old place.
    #[inline(always)]
    pub fn shift(&mut self, from: usize, to: usize) {
        match self.stack[from] {
            Value::Number(number) => self.set_number(to, number),
            _ => self.stack.swap(from, to),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, place: usize, value: Value) {
        forget(replace(self.vacate(place), value));
    }

    #[inline(always)]
    pub fn set_number(&mut self, place: usize, number: f64) {
        forget(replace(self.vacate(place), Value::Number(number)));
    }

    #[inline(always)]
    pub fn set_bool(&mut self, place: usize, flag: bool) {
        forget(replace(self.vacate(place), Value::Bool(flag)));
    }

    #[inline(always)]
    pub fn set_letter(&mut self, place: usize, letter: char) {
        let register = &mut self.stack[place];
        if !matches!(register, Value::Text(text) if text.is_inline()) {
            let_go(register);
        }
        forget(replace(register, Value::Text(letter.into())));
    }

    #[inline(always)]
    pub fn set_list(&mut self, place: usize, list: List) {
        // What a panic would have to drop must lie in memory, and would be copied from there.
        let list = ManuallyDrop::new(list);
        forget(replace(self.vacate(place), Value::List(ManuallyDrop::into_inner(list))));
    }

    /// The register, which now owns nothing and so can be written over.
    #[inline(always)]
    fn vacate(&mut self, place: usize) -> &mut Value {
        let register = &mut self.stack[place];
        let_go(register);
        register
    }

    /// Lets go of what dead registers hold, so that it is freed, or has one owner again.
    #[inline(always)]
    pub fn clear(&mut self, from: usize, to: usize) {
        self.stack.get_mut(from..to).unwrap_or_default().iter_mut().for_each(let_go);
    }

    pub fn update(
        &mut self,
        record: Operand,
        fields: &[(usize, Operand)],
        base: usize,
    ) -> Result<Value, Halt> {
        let Value::Data(mut data) = self.take(record, base) else { return Err(Halt::wrong_operand()) };
        let unshared: usize = data.fields().iter().map(Value::unshared_bytes).sum();
        self.meter.copied(size_of_val(data.fields()) / 4 + unshared);
        let owned = Rc::make_mut(&mut data);
        for (position, value) in fields {
            owned.set_field(*position, self.take(*value, base));
        }
        Ok(Value::Data(data))
    }
}

#[inline(always)]
fn let_go(register: &mut Value) {
    #[inline(never)]
    fn drop_contents(register: &mut Value) {
        match register {
            Value::List(list) => drop(list.take()),
            Value::Text(text) if text.is_inline() => {}
            _ => drop(take(register)),
        }
        forget(replace(register, Value::Nothing));
    }
    let owns_nothing = matches!(
        register,
        Value::Number(_)
            | Value::Bool(_)
            | Value::Word(_)
            | Value::Decimal(_)
            | Value::Nothing
            | Value::Absent
    );
    if !owns_nothing {
        drop_contents(register);
    }
}
