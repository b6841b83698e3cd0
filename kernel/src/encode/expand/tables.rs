//! What [`Inlining::Tables`](super::Inlining::Tables) does with a call on a long written list.

use std::rc::Rc;

use flang_lang::ir::{DeclarationId, EachKind};
use rustc_hash::FxHashSet;

use super::Expansion;
use crate::encode::{Encoded, Goal};
use crate::logic::{Callee, Ctor, Def, Head, ListFunction, Logic, LoopKind, Op, Outcome, Sort, Term};
use crate::tables::{LEAST_ROWS, Tables};

/// How many terms the inlining may make for each term of the goal and of the definitions that it opens.
const TERMS_PER_TERM: usize = 32;

pub struct TableReader<'e, 'p> {
    pub tables: Rc<Tables<'e, 'p>>,
    /// What is allowed beyond the usual number of terms.
    pub allowance: usize,
    opened: FxHashSet<Def>,
    /// The quantifiers that are not true of every row by its keys alone.
    undecided: FxHashSet<Def>,
    /// A call met a list that is long enough to be a table.
    pub has_met_table: bool,
}

impl<'e, 'p> TableReader<'e, 'p> {
    pub fn new(logic: &'e Logic<'p>, goal: &Goal) -> Self {
        let roots = [&goal.assumptions[..], &[goal.conclusion.value, goal.conclusion.returns]].concat();
        Self {
            tables: Rc::new(Tables::new(logic)),
            allowance: TERMS_PER_TERM * logic.subterms(&roots).len(),
            opened: FxHashSet::default(),
            undecided: FxHashSet::default(),
            has_met_table: false,
        }
    }
}

/// The items that are written out at the start of `list`.
fn items<'l>(logic: &'l Logic, mut list: Term) -> impl Iterator<Item = Term> + 'l {
    std::iter::from_fn(move || {
        let node = Some(logic.node(list)).filter(|node| node.head == Head::Construct(Ctor::Cons))?;
        list = node.args[1];
        Some(node.args[0])
    })
}

/// The item of a literal `list` at `index`, or at the nearer end for an index outside it.
fn item_at(logic: &Logic, list: Term, index: Term) -> Option<Term> {
    let mut rows = Vec::from_iter(items(logic, list).enumerate());
    let (_, last) = rows.pop()?;
    Some(
        rows.into_iter()
            .rfold(last, |rest, (at, row)| logic.ite(logic.at_most(index, logic.integer(at)), row, rest)),
    )
}

impl<'e, 'p> Expansion<'e, 'p> {
    /// What a call equals, where its equation would take quadratic time to say so.
    pub(super) fn read_table(&mut self, def: Def, args: &[Term]) -> Option<Outcome> {
        let logic = self.logic;
        // Whatever the inlining, one literal is looked up in another.
        if matches!(logic.callee(def), Callee::List(ListFunction::Contains, _))
            && items(logic, args[0]).nth(LEAST_ROWS).is_some()
            && let tables =
                self.table_reader.as_ref().map_or_else(|| Rc::new(Tables::new(logic)), |it| it.tables.clone())
            && args.iter().rev().all(|arg| tables.is_literal(*arg))
        {
            self.table_reader.iter_mut().for_each(|reader| reader.has_met_table = true);
            return Some(logic.total(logic.bool(items(logic, args[0]).any(|item| item == args[1]))));
        }
        let reader = self.table_reader.as_mut()?;
        if reader.opened.insert(def)
            && let Ok(Outcome { value, returns }) = self.encoder.definition(def)
        {
            reader.allowance += TERMS_PER_TERM * logic.subterms(&[value, returns]).len();
        }
        let tables = reader.tables.clone();
        let is_table = |it: &Term| tables.is_literal(*it) && items(logic, *it).nth(LEAST_ROWS - 1).is_some();
        reader.has_met_table = reader.has_met_table || args.iter().any(is_table);
        let list = *args.first().filter(|it| is_table(it))?;
        let value = match logic.callee(def) {
            Callee::List(ListFunction::Item, _) => {
                let is_inside = logic.less(args[1], logic.integer(items(logic, list).count()));
                logic.ite(is_inside, item_at(logic, list, args[1])?, logic.head(logic.nil(logic.sort(list))))
            }
            // A quantifier is true if its body is true of the item at any index.
            Callee::Loop(each)
                if each.kind == LoopKind::Each(EachKind::ForAll) && reader.undecided.insert(def) =>
            {
                let item = item_at(logic, list, logic.variable(Sort::Integer))?;
                let fails = self.normalise(logic.not(logic.holds(logic.round(&each, args, item))));
                let left = tables.cases(&tables.whole(fails), 0, &mut |term| self.normalise(term))?;
                self.table_reader.as_mut()?.undecided.remove(&def);
                logic.as_bool(left).filter(|fails| !fails).map(|_| logic.bool(true))?
            }
            _ => return None,
        };
        Some(logic.total(value))
    }

    /// Whether a fold over a list that is one of many is left until it is known which.
    pub(super) fn postpones(&self, def: Def, args: &[Term]) -> bool {
        self.table_reader.is_some()
            && matches!(self.logic.callee(def), Callee::Loop(each) if each.kind == LoopKind::Fold)
            && self.logic.operands(Op::Ite, args[0]).is_some()
    }

    /// The subterms of `roots` that the formula has not had so far.
    pub(super) fn unseen(&self, roots: [Term; 2]) -> Vec<Term> {
        let mut seen = FxHashSet::default();
        let mut found = Vec::new();
        let mut pending = roots.to_vec();
        while let Some(term) = pending.pop() {
            if !self.normal.contains_key(&term) && seen.insert(term) {
                found.push(term);
                pending.extend(&self.logic.node(term).args);
            }
        }
        found
    }

    /// A table is read for what it is: the lemmas of each of its rows would only be in the way.
    pub(super) fn drop_needless_lemmas(&mut self, def: Def, awaiting: usize, closed: usize) {
        let is_of_library = matches!(self.logic.callee(def), Callee::Function(it, _) if self.logic.program.is_from_library(DeclarationId::Function(it)));
        if self.table_reader.is_some()
            && self.closed.len() == closed
            && (!is_of_library || self.depth > LEAST_ROWS)
        {
            self.awaiting_lemmas.truncate(awaiting);
        }
    }

    /// What is true of a counterexample, with the lemmas of the functions that were not inlined to the end.
    pub fn tabulate(&mut self) -> Encoded<Term> {
        self.instantiate_lemmas()?;
        Ok(self.logic.and(self.negation()))
    }
}
