//! How much memory values keep alive.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::{Value, WORD_BYTES, digit_bytes, fraction_bytes};

/// The bytes on the heap that are reachable from `roots`, counting what is shared once.
pub fn footprint<'v>(roots: impl IntoIterator<Item = &'v Value>) -> usize {
    let mut census = Census::default();
    census.visit(roots);
    while let Some(value) = census.pending.pop() {
        match value {
            Value::List(list) => list.report_to(&mut census),
            Value::Data(data) if census.count(data, 3, size_of_val(data.fields())) => {
                census.visit(data.fields())
            }
            Value::Closure(closure) if census.count(closure, 5, size_of_val(closure.captures())) => {
                census.visit(closure.captures().iter().map(|(_, value)| value));
            }
            _ => {}
        }
    }
    census.bytes
}

#[derive(Default)]
pub(super) struct Census<'v> {
    bytes: usize,
    /// The allocations met so far that have several owners; no other can be met twice.
    shared: FxHashSet<*const ()>,
    pending: Vec<&'v Value>,
}

impl<'v> Census<'v> {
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
                Value::List(_) | Value::Data(_) | Value::Closure(_) => self.pending.push(value),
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
