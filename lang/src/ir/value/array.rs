//! Mutable arrays. They exist only inside a running machine, which takes and gives lists.

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use super::Value;
use super::footprint::Census;
use crate::ir::with_stack;

/// That of an empty literal, and the least that a buffer grows to.
const LEAST_CAPACITY: usize = 4;

/// A clone shares the buffer, and has a length of its own.
#[derive(Clone)]
pub struct Array {
    buffer: Rc<Buffer>,
    /// Only a loop moves it, in a copy of its own.
    start: u32,
    end: u32,
}

struct Buffer {
    items: RefCell<Vec<Value>>,
    /// A program can tell when it is reached, since the sharing ends there.
    capacity: usize,
}

impl Array {
    pub fn new(items: Vec<Value>) -> Array {
        let capacity = if items.is_empty() { LEAST_CAPACITY } else { items.len() };
        Array::with_capacity(items, capacity)
    }

    fn with_capacity(items: Vec<Value>, capacity: usize) -> Array {
        let end = items.len() as u32;
        Array { buffer: Rc::new(Buffer { items: RefCell::new(items), capacity }), start: 0, end }
    }

    pub fn items(&self) -> Ref<'_, [Value]> {
        Ref::map(self.buffer.items.borrow(), |items| &items[self.start as usize..self.end as usize])
    }

    /// `index` must lie within it.
    pub fn store(&self, index: usize, item: Value) {
        // The old item may hold this very buffer, and so is dropped once that is no longer borrowed.
        let old = std::mem::replace(&mut self.buffer.items.borrow_mut()[index], item);
        drop(old);
    }

    /// Whether a push would first move it to a new buffer.
    pub fn is_full(&self) -> bool {
        self.end as usize == self.buffer.capacity
    }

    pub fn pushed(&self, item: Value) -> Array {
        let length = self.end as usize;
        let mut longer = match self.is_full() {
            true => Array::with_capacity(self.items().to_vec(), LEAST_CAPACITY.max(2 * length)),
            false => self.clone(),
        };
        if length < longer.buffer.items.borrow().len() {
            longer.store(length, item);
        } else {
            longer.buffer.items.borrow_mut().push(item);
        }
        longer.end += 1;
        longer
    }

    /// `length` must be at most its own.
    pub fn truncated(&self, length: usize) -> Array {
        Array { end: length as u32, ..self.clone() }
    }

    pub fn take_first(&mut self) -> Option<Value> {
        let first = self.items().first()?.clone();
        self.start += 1;
        Some(first)
    }

    /// Counts the buffer, and says whether it is new.
    pub(super) fn report_to(&self, census: &mut Census) -> bool {
        census.count(&self.buffer, 5, size_of_val(&**self.whole_buffer()))
    }

    pub(super) fn whole_buffer(&self) -> Ref<'_, Vec<Value>> {
        self.buffer.items.borrow()
    }
}

/// Its items may hold it.
impl std::fmt::Debug for Array {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Array({})", self.end)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        with_stack(|| drop(self.items.take()));
    }
}
