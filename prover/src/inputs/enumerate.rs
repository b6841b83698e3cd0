//! Every input, by rising size.

use std::ops::ControlFlow;
use std::rc::Rc;

use flang_lang::ir::{Value, with_stack};
use rustc_hash::FxHashMap;

use super::grammar::{Grammar, NonterminalId};

/// How far past the size of the smallest input it goes.
const MOST_GROWTH: usize = 48;

type Visit<'v> = &'v mut dyn FnMut(&[Value]) -> ControlFlow<()>;

/// Shows `visit` the inputs until it breaks, or until `effort` values and dead ends have been made.
pub fn enumerate(grammar: &Grammar, effort: u64, visit: Visit) {
    let mut tables = Tables { grammar, known: FxHashMap::default(), effort };
    let least = tables.least_size(&grammar.inputs);
    _ = (least..least.saturating_add(MOST_GROWTH))
        .try_for_each(|size| tables.rows(&grammar.inputs, size, &mut Vec::new(), visit));
}

struct Tables<'g> {
    grammar: &'g Grammar,
    known: FxHashMap<(NonterminalId, usize), Rc<[Value]>>,
    effort: u64,
}

impl Tables<'_> {
    fn least_size(&self, symbols: &[NonterminalId]) -> usize {
        symbols.iter().fold(0, |size, symbol| size.saturating_add(self.grammar.least_size(*symbol)))
    }

    /// Completes `row` with values of `symbols` whose sizes add up to `size`.
    fn rows(
        &mut self,
        symbols: &[NonterminalId],
        size: usize,
        row: &mut Vec<Value>,
        visit: Visit,
    ) -> ControlFlow<()> {
        let Some(effort) = self.effort.checked_sub(1) else { return ControlFlow::Break(()) };
        self.effort = effort;
        let Some((first, rest)) = symbols.split_first() else {
            return if size == 0 { visit(row) } else { ControlFlow::Continue(()) };
        };
        let Some(most) = size.checked_sub(self.least_size(rest)) else { return ControlFlow::Continue(()) };
        let least = if rest.is_empty() { most } else { self.grammar.least_size(*first) };
        for own in least..=most {
            for value in self.values(*first, own)?.iter() {
                row.push(value.clone());
                with_stack(|| self.rows(rest, size - own, row, visit))?;
                row.pop();
            }
        }
        ControlFlow::Continue(())
    }

    fn values(&mut self, symbol: NonterminalId, size: usize) -> ControlFlow<(), Rc<[Value]>> {
        if let Some(known) = self.known.get(&(symbol, size)) {
            return ControlFlow::Continue(Rc::clone(known));
        }
        let mut values = Vec::new();
        for production in self.grammar[symbol].productions.iter().filter(|it| it.cost <= size) {
            let keep: Visit = &mut |parts| {
                values.push(production.maker.make(parts.to_vec()));
                ControlFlow::Continue(())
            };
            with_stack(|| self.rows(&production.parts, size - production.cost, &mut Vec::new(), keep))?;
        }
        ControlFlow::Continue(Rc::clone(self.known.entry((symbol, size)).or_insert(values.into())))
    }
}
