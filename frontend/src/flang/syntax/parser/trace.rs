//! What the parser took each word for. Only the grammar can tell the keyword `хвост` from the variable.

use std::ops::Range;

use super::Parser;
use crate::flang::syntax::keyword::Keyword;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Keyword(Keyword),
    /// A name that stands by itself in an expression.
    Variable,
    /// Any other name, or a string.
    Name,
}

/// One keyword or name.
#[derive(Clone, Debug)]
pub struct Taken {
    /// Among the tokens of its declaration.
    pub tokens: Range<usize>,
    pub role: Role,
    /// The words of one form share it, and its operands are deeper.
    pub depth: u32,
    pub in_type: bool,
}

pub struct TracedDeclaration {
    /// In the file's text, up to the next declaration.
    pub bytes: Range<usize>,
    /// In written order; `None` if the declaration is broken or not judged.
    pub taken: Option<Vec<Taken>>,
}

impl Parser<'_> {
    /// Notes the next `count` tokens, as keywords wherever they can be.
    pub(super) fn trace_step(&mut self, count: usize) {
        let Some(trace) = &mut self.trace else { return };
        // What is read again replaces the earlier reading.
        trace.truncate(trace.partition_point(|taken| taken.tokens.start < self.at));
        let (mut at, end) = (self.at, self.tokens.len().min(self.at + count));
        while at < end {
            let readings = self.tokens[at].readings;
            let mut phrases = [readings.reserved, readings.contextual].into_iter().flatten();
            let (role, width) = match phrases.find(|phrase| usize::from(phrase.words) == end - at) {
                Some(phrase) => (Role::Keyword(phrase.keyword), end - at),
                None => (readings.alone.map_or(Role::Name, Role::Keyword), 1),
            };
            if self.tokens[at].is_name() {
                trace.push(Taken { tokens: at..at + width, role, depth: self.depth, in_type: self.in_type });
            }
            at += width;
        }
    }

    /// Corrects the role of the keyword or name that has just been read.
    pub(super) fn trace_as(&mut self, role: Role) {
        if let Some(last) = self.trace.as_mut().and_then(|trace| trace.last_mut()) {
            last.role = role;
        }
    }
}
