//! Persistent lists that are cheap at both ends.
//!
//! A list is a chain of prepended links followed by a slice of a buffer. The buffer's slots are
//! written once, so the first list to append past its end claims the next slot without disturbing
//! the others that share it; a later one finds the slot taken and moves to a buffer of its own.

use std::cell::OnceCell;
use std::rc::Rc;

use super::footprint::Census;
use super::{Value, height_above, release};

#[derive(Clone, Default)]
// Side by side, the two pointers would be read with one wide load, which waits for both stores.
#[repr(C)]
pub struct List {
    front: Option<Rc<Link>>,
    start: u32,
    end: u32,
    /// `None` exactly when `start..end` is empty. Every slot in that range is filled.
    back: Option<Rc<Buffer>>,
}

struct Link {
    item: Value,
    next: Option<Rc<Link>>,
    /// Both cover this link and those after it.
    len: u32,
    height: u32,
}

struct Buffer {
    slots: Box<[OnceCell<Value>]>,
    height: u32,
}

impl List {
    #[inline]
    pub fn len(&self) -> usize {
        self.linked_len() + (self.end - self.start) as usize
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.front.is_none() && self.back.is_none()
    }

    /// How many of the first items were prepended, and so are reached by walking.
    #[inline]
    pub fn linked_len(&self) -> usize {
        self.front.as_ref().map_or(0, |link| link.len as usize)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Value> {
        self.links().map(|link| &link.item).chain(self.slots().iter().filter_map(OnceCell::get))
    }

    /// Counts from 0.
    #[inline]
    pub fn get(&self, index: usize) -> Option<&Value> {
        match index.checked_sub(self.linked_len()) {
            Some(offset) => self.slots().get(offset)?.get(),
            None => self.links().nth(index).map(|link| &link.item),
        }
    }

    /// The head and the tail.
    #[inline]
    pub fn split_first(&self) -> Option<(&Value, List)> {
        Some((self.first()?, self.tail()))
    }

    /// That of the empty list is empty.
    #[inline(always)]
    pub fn tail(&self) -> List {
        match &self.front {
            Some(link) => List { front: link.next.clone(), back: self.back.clone(), ..*self },
            None if self.end - self.start > 1 => {
                List { front: None, back: self.back.clone(), start: self.start + 1, end: self.end }
            }
            None => List::default(),
        }
    }

    /// Like `mem::take`, but it reads field by field, as a list is written.
    #[inline(always)]
    pub fn take(&mut self) -> List {
        let (start, end) = (std::mem::take(&mut self.start), std::mem::take(&mut self.end));
        List { front: self.front.take(), back: self.back.take(), start, end }
    }

    #[inline(always)]
    pub fn first(&self) -> Option<&Value> {
        match &self.front {
            Some(link) => Some(&link.item),
            None => self.back.as_ref()?.slots.get(self.start as usize)?.get(),
        }
    }

    /// Leaves the tail, or the empty list as it is.
    #[inline]
    pub fn drop_first(&mut self) {
        match &self.front {
            Some(link) => self.front = link.next.clone(),
            None if self.end - self.start > 1 => self.start += 1,
            None => *self = List::default(),
        }
    }

    #[inline(always)]
    pub fn prepend(&mut self, item: Value) {
        let next = self.front.take();
        let (len, height) = next.as_ref().map_or((0, 0), |link| (link.len, link.height));
        let height = height.max(item.height_of_holder());
        self.front = Some(Rc::new(Link { item, next, len: len + 1, height }));
    }

    /// Returns the number of bytes that had to be copied, which is constant on average as long as
    /// each version of the list is appended to once.
    #[inline(always)]
    pub fn append(&mut self, item: Value) -> usize {
        match self.append_in_place(item) {
            Ok(()) => 0,
            Err(item) => self.append_to_new_buffer(item),
        }
    }

    #[inline(always)]
    fn append_in_place(&mut self, item: Value) -> Result<(), Value> {
        let end = self.end as usize;
        let Some(buffer) = self.back.as_mut().filter(|buffer| end < buffer.slots.len()) else {
            return Err(item);
        };
        if let Some(owned) = Rc::get_mut(buffer) {
            owned.height = owned.height.max(item.height_of_holder());
            owned.slots[end] = OnceCell::from(item);
        } else if item.height() < buffer.height {
            // An item that held this buffer would be at least as high as it, so no cycle is made.
            buffer.slots[end].set(item)?;
        } else {
            return Err(item);
        }
        self.end += 1;
        Ok(())
    }

    fn append_to_new_buffer(&mut self, item: Value) -> usize {
        let range = self.start as usize..self.end as usize;
        let height = item.height_of_holder().max(self.back.as_ref().map_or(0, |buffer| buffer.height));
        let capacity = (2 * range.len()).max(4);
        let mut slots = Vec::with_capacity(capacity);
        match self.back.as_mut().and_then(Rc::get_mut) {
            Some(owned) => slots.extend(owned.slots[range].iter_mut().map(std::mem::take)),
            None => slots.extend_from_slice(self.slots()),
        }
        let copied = slots.iter().filter_map(OnceCell::get).map(Value::unshared_bytes).sum::<usize>()
            + size_of_val(slots.as_slice());
        slots.push(OnceCell::from(item));
        (self.start, self.end) = (0, slots.len() as u32);
        slots.resize_with(capacity, OnceCell::new);
        self.back = Some(Rc::new(Buffer { slots: slots.into(), height }));
        copied
    }

    fn links(&self) -> impl Iterator<Item = &Rc<Link>> {
        std::iter::successors(self.front.as_ref(), |link| link.next.as_ref())
    }

    #[inline]
    fn slots(&self) -> &[OnceCell<Value>] {
        self.back.as_ref().map_or(&[], |buffer| &buffer.slots[self.start as usize..self.end as usize])
    }

    #[inline]
    pub(super) fn height(&self) -> u32 {
        let front = self.front.as_ref().map_or(0, |link| link.height);
        front.max(self.back.as_ref().map_or(0, |buffer| buffer.height))
    }

    /// Whether both are views of the very same items.
    pub(super) fn is_identical(&self, other: &List) -> bool {
        self.front.as_ref().map(Rc::as_ptr) == other.front.as_ref().map(Rc::as_ptr)
            && std::ptr::eq(self.slots(), other.slots())
    }

    pub(super) fn report_to<'v>(&'v self, census: &mut Census<'v>) {
        for link in self.links() {
            if !census.count(link, 6, 0) {
                break;
            }
            census.visit([&link.item]);
        }
        if let Some(buffer) = &self.back
            && census.count(buffer, 3, size_of_val(&*buffer.slots))
        {
            census.visit(buffer.slots.iter().filter_map(OnceCell::get));
        }
    }
}

/// Leaves no spare slot, so that constants and inputs are never appended to in place, and the cost
/// of a run does not depend on the runs before it.
impl FromIterator<Value> for List {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> List {
        let slots: Box<[_]> = items.into_iter().map(OnceCell::from).collect();
        let end = slots.len() as u32;
        let height = height_above(slots.iter().filter_map(OnceCell::get));
        List { front: None, back: (end > 0).then(|| Rc::new(Buffer { slots, height })), start: 0, end }
    }
}

impl std::fmt::Debug for List {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl Drop for Link {
    #[inline]
    fn drop(&mut self) {
        release(self.height, &mut self.item);
        // Unlinking in a loop keeps a long chain from being dropped recursively.
        let mut next = self.next.take();
        while let Some(mut link) = next {
            next = Rc::get_mut(&mut link).and_then(|owned| owned.next.take());
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        release(self.height, &mut self.slots);
        if self.slots.iter().filter_map(OnceCell::get).all(Value::is_plain) {
            std::mem::take(&mut self.slots).into_iter().for_each(std::mem::forget);
        }
    }
}
