//! A lookup of any form, such as the head of a filter, as a plain choice among literals. Only those have a known range.

use flang_lang::ir::with_stack;
use rustc_hash::FxHashMap;

use super::part::Normalise;
use super::{LEAST_ROWS, Shape, Tables};
use crate::logic::{Head, Op, Sort, Term};

const MOST_LOOKUPS: usize = 12;

/// What the value of a term depends on.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    Nothing,
    /// About so many comparisons of this key.
    Key(Term, usize),
    More,
}

impl Tables<'_, '_> {
    /// An equivalent formula.
    pub fn with_choices(&self, formula: Term, normalise: Normalise) -> Term {
        let mut sources = FxHashMap::default();
        let mut attempts = 0..MOST_LOOKUPS;
        self.logic.rewrite(formula, &mut |term| match self.source(term, &mut sources) {
            Source::More => None,
            _ if self.is_literal(term) => Some(term),
            Source::Key(_, rows) if rows >= LEAST_ROWS && self.logic.sort(term) != Sort::Bool => attempts
                .next()
                .filter(|_| !self.is_plain(term))
                .and_then(|_| self.as_choice(term, normalise))
                .or(Some(term)),
            Source::Key(..) | Source::Nothing => None,
        })
    }

    fn source(&self, term: Term, known: &mut FxHashMap<Term, Source>) -> Source {
        if let Some(source) = known.get(&term) {
            return *source;
        }
        let node = self.logic.node(term);
        let mut source =
            if matches!(node.head, Head::Variable { .. }) { Source::More } else { Source::Nothing };
        for arg in node.args.iter().filter(|arg| !self.is_literal(**arg)) {
            source = match (source, with_stack(|| self.source(*arg, known))) {
                (only, Source::Nothing) | (Source::Nothing, only) => only,
                (Source::Key(a, rows), Source::Key(b, more)) if a == b => {
                    Source::Key(a, rows.saturating_add(more))
                }
                _ => Source::More,
            };
        }
        if let Some(comparison) = self.comparison(term).filter(|_| source == Source::More) {
            source = Source::Key(comparison.key, 1);
        }
        known.insert(term, source);
        source
    }

    /// If one key falls into parts in each of which `term` is a literal, then `term` is the choice by those parts.
    fn as_choice(&self, term: Term, normalise: Normalise) -> Option<Term> {
        let mut leaves = Vec::new();
        self.for_each_leaf(&self.whole(term), normalise, &mut |leaf| {
            self.is_literal(leaf.formula).then(|| leaves.push(leaf))
        })?;
        self.chain(leaves)
    }

    /// Whether `term` is a literal, or a choice that makes one comparison at a time.
    fn is_plain(&self, term: Term) -> bool {
        let is_plain =
            |it: Term| self.logic.operands(Op::Ite, it).is_none_or(|it| self.comparison(it[0]).is_some());
        self.shape(term) != Shape::Other
            && self.walk(term, |head| usize::from(*head == Head::Op(Op::Ite))).into_iter().all(is_plain)
    }
}
