//! Enumerates every small term over some parameters, and files each by its values on the first samples.

use flang_kernel::logic::{Head, Logic, Op, Sort, Term};
use rustc_hash::FxHashMap;

use super::interpreter::{UNKNOWN, ValueId};
use super::samples::{FINGERPRINT, Samples};

/// How many terms with the same values are kept.
const MAX_ALIKE: usize = 5;

/// Something that terms are built with.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbol {
    pub head: Head,
    pub params: Vec<Sort>,
    pub sort: Sort,
    /// With a constructor at this position, a call unfolds at once.
    pub decisive: Option<usize>,
}

type Fingerprint = [ValueId; FINGERPRINT];

struct Entry {
    head: Head,
    sort: Sort,
    args: Vec<usize>,
    values: Fingerprint,
}

#[derive(Default)]
pub struct Enumerator {
    entries: Vec<Entry>,
    /// The first term found with each fingerprint, by size and sort. Only these are built upon.
    levels: Vec<FxHashMap<Sort, Vec<usize>>>,
    alike: FxHashMap<(Sort, Fingerprint), Vec<usize>>,
    /// The next level is known to have more terms than this.
    too_few: usize,
}

impl Enumerator {
    pub fn new(samples: &mut Samples, symbols: &[Symbol], params: &[Sort]) -> Self {
        let mut enumerator = Self { levels: vec![FxHashMap::default(); 2], ..Self::default() };
        for (position, sort) in params.iter().enumerate() {
            let values = fingerprint(samples, samples.interpreter.view.logic.param(position, sort.clone()));
            let entry = Entry { head: Head::Param(position), sort: sort.clone(), args: Vec::new(), values };
            enumerator.file(entry, 1);
        }
        for constant in symbols.iter().filter(|symbol| symbol.params.is_empty()) {
            enumerator.try_term(samples, constant, &[], 1);
        }
        enumerator
    }

    /// Adds whole levels up to `size`, while a level takes no more than `most` terms.
    pub fn grow(&mut self, samples: &mut Samples, symbols: &[Symbol], size: usize, most: usize) {
        while self.levels.len() <= size && most > self.too_few && !samples.interpreter.view.is_exhausted() {
            let size = self.levels.len();
            let mut applications = Vec::new();
            for symbol in symbols.iter().filter(|symbol| !symbol.params.is_empty()) {
                self.choose(symbol, size - 1, &mut Vec::new(), &mut |args| {
                    applications.push((symbol, args.to_vec()));
                    applications.len() <= most
                });
            }
            samples.interpreter.view.charge(2 * applications.len() as u64);
            if applications.len() > most {
                self.too_few = most;
                return;
            }
            self.levels.push(FxHashMap::default());
            applications.into_iter().for_each(|(symbol, args)| self.try_term(samples, symbol, &args, size));
        }
    }

    /// Completes `chosen` to all arguments for `symbol` with `size` more in total, while `each` says to go on.
    fn choose(
        &self,
        symbol: &Symbol,
        size: usize,
        chosen: &mut Vec<usize>,
        each: &mut dyn FnMut(&[usize]) -> bool,
    ) -> bool {
        let Some(sort) = symbol.params.get(chosen.len()) else { return size > 0 || each(chosen) };
        let later = symbol.params.len() - chosen.len() - 1;
        let sizes = if later == 0 { size..=size } else { 1..=size.saturating_sub(later) };
        for own in sizes {
            let entries = self.levels[own].get(sort).into_iter().flatten();
            for entry in entries.filter(|it| self.suits(symbol, **it)) {
                chosen.push(*entry);
                let goes_on = self.choose(symbol, size - own, chosen, each);
                chosen.pop();
                if !goes_on {
                    return false;
                }
            }
        }
        true
    }

    /// Truths can be combined in too many ways to try them all.
    fn suits(&self, symbol: &Symbol, arg: usize) -> bool {
        let head = &self.entries[arg].head;
        match symbol.head {
            Head::Op(Op::Equal) => matches!(head, Head::Param(_)),
            Head::Op(Op::And | Op::Or | Op::Not) => {
                !matches!(head, Head::Op(Op::And | Op::Or | Op::Not) | Head::Constant(_))
            }
            _ => true,
        }
    }

    fn try_term(&mut self, samples: &mut Samples, symbol: &Symbol, args: &[usize], size: usize) {
        let mut values = [UNKNOWN; FINGERPRINT];
        let mut row = vec![0; args.len()];
        if samples.interpreter.view.is_spent() {
            return;
        }
        for (sample, value) in values.iter_mut().enumerate() {
            row.iter_mut().zip(args).for_each(|(cell, arg)| *cell = self.entries[*arg].values[sample]);
            *value = samples.interpreter.apply(&symbol.head, &symbol.sort, &row);
            if *value == UNKNOWN {
                return;
            }
        }
        samples.interpreter.view.charge(15);
        let changes_nothing =
            |arg: &usize| self.entries[*arg].values == values && self.entries[*arg].sort == symbol.sort;
        let unfolds =
            symbol.decisive.is_some_and(|at| matches!(self.entries[args[at]].head, Head::Construct(_)));
        if !(args.iter().any(changes_nothing)
            || unfolds && self.alike.contains_key(&(symbol.sort.clone(), values)))
        {
            let Symbol { head, sort, .. } = symbol;
            self.file(Entry { head: head.clone(), sort: sort.clone(), args: args.to_vec(), values }, size);
        }
    }

    fn file(&mut self, entry: Entry, size: usize) {
        let alike = self.alike.entry((entry.sort.clone(), entry.values)).or_default();
        if alike.is_empty() {
            self.levels[size].entry(entry.sort.clone()).or_default().push(self.entries.len());
        }
        if alike.len() < MAX_ALIKE {
            alike.push(self.entries.len());
            self.entries.push(entry);
        }
    }

    fn term(&self, logic: &Logic, entry: usize) -> Term {
        let Entry { head, sort, args, .. } = &self.entries[entry];
        logic.make(head.clone(), args.iter().map(|arg| self.term(logic, *arg)).collect(), sort.clone())
    }

    /// The terms that may equal `term`, smallest first.
    pub fn like(&self, samples: &mut Samples, term: Term) -> Vec<Term> {
        let logic = samples.interpreter.view.logic;
        let alike = self.alike.get(&(logic.sort(term), fingerprint(samples, term)));
        alike.into_iter().flatten().map(|entry| self.term(logic, *entry)).collect()
    }

    /// Terms that all differ, smallest first.
    pub fn up_to(&self, logic: &Logic, size: usize) -> Vec<Term> {
        let levels = self.levels.iter().take(size + 1);
        let mut entries: Vec<_> = levels.flat_map(|level| level.values().flatten().copied()).collect();
        entries.sort();
        entries.into_iter().map(|entry| self.term(logic, entry)).collect()
    }
}

fn fingerprint(samples: &mut Samples, term: Term) -> Fingerprint {
    let column = samples.column(term);
    std::array::from_fn(|sample| column[sample])
}
