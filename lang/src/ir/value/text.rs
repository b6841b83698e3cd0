//! Strings of code points, indexed and sliced in constant time.
//!
//! A long string is a slice of a shared buffer that only grows. The string that ends where the
//! buffer does may extend it in place, which makes building one from the left linear.

use std::cell::{Ref, RefCell};
use std::fmt::{self, Write};
use std::ops::{Deref, Range};
use std::rc::Rc;

use super::footprint::Census;

const INLINE: usize = 5;

#[derive(Clone)]
pub struct Text(Repr);

#[derive(Clone)]
enum Repr {
    Inline { len: u8, chars: [char; INLINE] },
    Shared { buffer: Rc<RefCell<Vec<char>>>, start: u32, end: u32 },
}

enum Chars<'t> {
    Inline(&'t [char]),
    Shared(Ref<'t, [char]>),
}

impl Deref for Chars<'_> {
    type Target = [char];

    #[inline]
    fn deref(&self) -> &[char] {
        match self {
            Chars::Inline(chars) => chars,
            Chars::Shared(chars) => chars,
        }
    }
}

impl Text {
    /// In code points.
    #[inline]
    pub fn len(&self) -> usize {
        match &self.0 {
            Repr::Inline { len, .. } => usize::from(*len),
            Repr::Shared { start, end, .. } => (end - start) as usize,
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The only character of a string that has just one.
    #[inline(always)]
    pub fn as_letter(&self) -> Option<char> {
        match self.0 {
            Repr::Inline { len: 1, chars: [letter, ..] } => Some(letter),
            _ => None,
        }
    }

    /// The offset of the first `letter`.
    #[inline(always)]
    pub fn position(&self, letter: char) -> Option<usize> {
        let find = |chars: &[char]| chars.iter().position(|char| *char == letter);
        match &self.0 {
            Repr::Inline { len, chars } => find(chars).filter(|at| *at < usize::from(*len)),
            Repr::Shared { .. } => find(&self.chars()),
        }
    }

    /// It owns no memory.
    #[inline]
    pub fn is_inline(&self) -> bool {
        matches!(self.0, Repr::Inline { .. })
    }

    /// The size of the code points in memory.
    #[inline]
    pub fn bytes(&self) -> usize {
        self.len() * size_of::<char>()
    }

    #[inline]
    pub fn chars(&self) -> impl Deref<Target = [char]> {
        match &self.0 {
            Repr::Inline { len, chars } => Chars::Inline(&chars[..usize::from(*len)]),
            Repr::Shared { buffer, start, end } => {
                Chars::Shared(Ref::map(buffer.borrow(), |chars| &chars[*start as usize..*end as usize]))
            }
        }
    }

    /// `range` counts from 0, and must lie within the string.
    #[inline]
    pub fn slice(&self, range: Range<usize>) -> Text {
        match &self.0 {
            Repr::Shared { buffer, start, .. } if range.len() > INLINE => Text(Repr::Shared {
                buffer: Rc::clone(buffer),
                start: start + range.start as u32,
                end: start + range.end as u32,
            }),
            _ => Text::inline(&self.chars()[range], &[]),
        }
    }

    /// The concatenation, and the number of bytes that were copied to make it.
    pub fn concat(&self, suffix: &Text) -> (Text, usize) {
        let len = self.len() + suffix.len();
        if len <= INLINE {
            return (Text::inline(&self.chars(), &suffix.chars()), 0);
        }
        if let Some(extended) = self.extend_in_place(suffix) {
            return (extended, suffix.bytes());
        }
        // Room to grow is worth having only for a string that is being built from the left.
        let mut chars = Vec::with_capacity(len + self.len() / 2);
        chars.extend_from_slice(&self.chars());
        chars.extend_from_slice(&suffix.chars());
        (Text::shared(chars), len * size_of::<char>())
    }

    fn extend_in_place(&self, suffix: &Text) -> Option<Text> {
        let Repr::Shared { buffer, start, end } = &self.0 else { return None };
        let mut chars = buffer.try_borrow_mut().ok()?;
        if chars.len() != *end as usize || chars.capacity() - chars.len() < suffix.len() {
            return None;
        }
        match &suffix.0 {
            Repr::Shared { buffer: same, start, end } if Rc::ptr_eq(buffer, same) => {
                chars.extend_from_within(*start as usize..*end as usize);
            }
            _ => chars.extend_from_slice(&suffix.chars()),
        }
        Some(Text(Repr::Shared { buffer: Rc::clone(buffer), start: *start, end: chars.len() as u32 }))
    }

    #[inline]
    fn inline(first: &[char], second: &[char]) -> Text {
        let chars = std::array::from_fn(|at| {
            first.get(at).or_else(|| second.get(at - first.len())).copied().unwrap_or_default()
        });
        Text(Repr::Inline { len: (first.len() + second.len()) as u8, chars })
    }

    fn shared(chars: Vec<char>) -> Text {
        Text(Repr::Shared { start: 0, end: chars.len() as u32, buffer: Rc::new(RefCell::new(chars)) })
    }

    pub(super) fn report_to(&self, census: &mut Census<'_>) {
        if let Repr::Shared { buffer, .. } = &self.0 {
            census.count(buffer, 4, buffer.borrow().capacity() * size_of::<char>());
        }
    }
}

impl From<char> for Text {
    #[inline]
    fn from(char: char) -> Text {
        Text(Repr::Inline { len: 1, chars: [char; INLINE] })
    }
}

/// Leaves no room to grow, so that constants and inputs are never extended in place.
impl From<Vec<char>> for Text {
    fn from(mut chars: Vec<char>) -> Text {
        if chars.len() <= INLINE {
            return Text::inline(&chars, &[]);
        }
        chars.shrink_to_fit();
        Text::shared(chars)
    }
}

impl From<&[char]> for Text {
    #[inline]
    fn from(chars: &[char]) -> Text {
        if chars.len() <= INLINE { Text::inline(chars, &[]) } else { Text::shared(chars.to_vec()) }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Text {
        let len = text.chars().count();
        if len <= INLINE {
            let mut chars = text.chars();
            let chars = [(); INLINE].map(|()| chars.next().unwrap_or('\0'));
            return Text(Repr::Inline { len: len as u8, chars });
        }
        let mut chars = Vec::with_capacity(len);
        chars.extend(text.chars());
        Text::shared(chars)
    }
}

impl PartialEq for Text {
    #[inline]
    fn eq(&self, other: &Text) -> bool {
        match (&*self.chars(), &*other.chars()) {
            // The commonest comparison of all is not worth a call of `memcmp`.
            ([a], [b]) => a == b,
            (a, b) => a == b,
        }
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.chars().iter().try_for_each(|char| f.write_char(*char))
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_string(), f)
    }
}
