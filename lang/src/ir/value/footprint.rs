//! How much memory values keep alive.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Array, Value, WORD_BYTES, digit_bytes, fraction_bytes};

/// The bytes on the heap that are reachable from `roots`, counting what is shared once.
pub fn footprint<'v>(roots: impl IntoIterator<Item = &'v Value>) -> usize {
    let mut census = Census::default().including(roots);
    while let Some(array) = census.arrays.pop() {
        census = census.including(array.whole_buffer().iter());
    }
    census.bytes
}

#[derive(Default)]
pub(super) struct Census<'v> {
    bytes: usize,
    /// The allocations met so far that have several owners; no other can be met twice.
    shared: FxHashSet<*const ()>,
    pending: Vec<&'v Value>,
    /// Those whose items are yet to be counted, which takes a borrow.
    arrays: Vec<Array>,
}

impl<'v> Census<'v> {
    fn including(mut self, roots: impl IntoIterator<Item = &'v Value>) -> Census<'static> {
        self.visit(roots);
        while let Some(value) = self.pending.pop() {
            match value {
                Value::List(list) => list.report_to(&mut self),
                Value::Array(array) if array.report_to(&mut self) => self.arrays.push(array.clone()),
                Value::Data(data) if self.count(data, 3, size_of_val(data.fields())) => {
                    self.visit(data.fields())
                }
                Value::Closure(closure) if self.count(closure, 5, size_of_val(closure.captures())) => {
                    self.visit(closure.captures().iter().map(|(_, value)| value));
                }
                _ => {}
            }
        }
        Census { bytes: self.bytes, shared: self.shared, pending: Vec::new(), arrays: self.arrays }
    }

    /// Counts an allocation that takes `words` on a 64-bit machine and owns `more` bytes elsewhere, and
    /// says whether it is new.
    pub(super) fn count<T>(&mut self, allocation: &Rc<T>, words: usize, more: usize) -> bool {
        debug_assert!(size_of::<usize>() != WORD_BYTES || size_of::<T>() == words * WORD_BYTES);
        let is_new = Rc::strong_count(allocation) == 1 || self.shared.insert(Rc::as_ptr(allocation).cast());
        if is_new {
            let reference_counts = 2;
            self.bytes += (reference_counts + words) * WORD_BYTES + more;
        }
        is_new
    }

    pub(super) fn visit(&mut self, values: impl IntoIterator<Item = &'v Value>) {
        for value in values {
            match value {
                Value::Integer(integer) => self.bytes += digit_bytes(integer),
                Value::Fraction(fraction) => _ = self.count(fraction, 6, fraction_bytes(fraction)),
                Value::BigDecimal(decimal) => _ = self.count(decimal, 4, digit_bytes(&decimal.count)),
                Value::Text(text) => text.report_to(self),
                Value::List(_) | Value::Array(_) | Value::Data(_) | Value::Closure(_) => {
                    self.pending.push(value)
                }
                Value::Number(_)
                | Value::Bool(_)
                | Value::Word(_)
                | Value::Decimal(_)
                | Value::Nothing
                | Value::Absent => {}
            }
        }
    }
}
