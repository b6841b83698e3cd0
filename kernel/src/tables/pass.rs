//! One simplification of a part's formula by what its keys can be.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::part::{Part, Values, among, is_numeric};
use super::{Shape, Tables};
use crate::logic::{Head, Op, Term};

/// Listing the outcomes of a choice pays only if it is compared with more literals than this.
const COMPARISONS_BEFORE_LISTING: usize = 3;

impl Tables<'_, '_> {
    pub(super) fn simplified(&self, part: Part) -> Part {
        let logic = self.logic;
        let mut pass = Pass {
            tables: self,
            part: &part,
            done: Default::default(),
            trimmed: Default::default(),
            listed: Default::default(),
        };
        let formula = pass.simplify(part.formula);
        // Where a formula says outright which literal a choice gives, it may be false of that literal.
        let equations = logic.conjuncts(formula).into_iter().filter_map(|it| self.comparison(it));
        let mut given =
            equations.filter(|it| it.is_with_lower.is_none() && self.shape(it.key) == Shape::Choice).take(2);
        let is_false =
            given.any(|it| logic.as_bool(logic.replace(formula, it.key, it.literal)) == Some(false));
        part.with_formula(if is_false { logic.bool(false) } else { formula })
    }
}

struct Pass<'a, 'l, 'p> {
    tables: &'a Tables<'l, 'p>,
    part: &'a Part,
    done: FxHashMap<Term, Term>,
    trimmed: FxHashMap<Term, Term>,
    /// For a choice: how often it was compared, and then its outcomes.
    listed: FxHashMap<Term, (usize, Option<Rc<Values>>)>,
}

impl Pass<'_, '_, '_> {
    fn simplify(&mut self, term: Term) -> Term {
        let Tables { logic, work, .. } = self.tables;
        if let Some(known) = self.done.get(&term) {
            return *known;
        }
        if self.tables.is_literal(term) {
            return term;
        }
        work.set(work.get() + 1);
        let rebuilt = logic.rebuild(term, |arg| {
            let arg = self.simplify(arg);
            if self.tables.shape(term) == Shape::Choice || self.tables.shape(arg) != Shape::Choice {
                return arg;
            }
            *self
                .trimmed
                .entry(arg)
                .or_insert_with(|| without_default(self.tables, self.part, arg).unwrap_or(arg))
        });
        let simpler = match self.part.values(rebuilt) {
            Some(Values::Among(literals, _)) if literals.len() == 1 => literals[0],
            _ => self
                .truth(rebuilt)
                .map(|truth| logic.bool(truth))
                .or_else(|| self.by_shared_outcome(rebuilt))
                .unwrap_or(rebuilt),
        };
        self.done.insert(term, simpler);
        simpler
    }

    fn truth(&mut self, term: Term) -> Option<bool> {
        let tables = self.tables;
        let node = tables.logic.node(term);
        let hulls = || [0, 1].map(|at| tables.hull_in(self.part, node.args[at]));
        let [left, right] = match node.head {
            Head::Op(op @ (Op::Less | Op::AtMost)) => {
                let [left, right] = hulls();
                return left.is_below(&right, op == Op::AtMost);
            }
            Head::Op(Op::Equal) => {
                if is_numeric(&tables.logic.sort(node.args[0]))
                    && let [left, right] = hulls()
                    && left.is_apart_from(&right)
                {
                    return Some(false);
                }
                [node.args[0], node.args[1]]
            }
            Head::Is(_) => tables.comparison(term).map(|it| [it.key, it.literal])?,
            _ => return None,
        };
        let [left, right] = if tables.is_literal(left) { [right, left] } else { [left, right] };
        let are_apart = if tables.is_literal(right) {
            self.values(left, COMPARISONS_BEFORE_LISTING)?.excludes(right)
        } else {
            let [left, right] = [self.values(left, 0)?, self.values(right, 0)?];
            left.excludes_all(&right) || right.excludes_all(&left)
        };
        are_apart.then_some(false)
    }

    /// Two choices that have one outcome in common, such as a default, are equal only if both give it.
    fn by_shared_outcome(&mut self, term: Term) -> Option<Term> {
        let logic = self.tables.logic;
        let sides = logic
            .operands(Op::Equal, term)
            .filter(|it| it.iter().all(|it| self.tables.shape(*it) == Shape::Choice))?;
        let [left, right] = [self.values(sides[0], 0)?, self.values(sides[1], 0)?];
        let Values::Among(literals, _) = &*left else { return None };
        let [shared] = literals.iter().filter(|it| !right.excludes(**it)).collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(logic.and(sides.iter().map(|side| logic.equal(*side, *shared))))
    }

    /// Those of a choice are listed once it has been asked about more than `patience` times.
    fn values(&mut self, term: Term, patience: usize) -> Option<Rc<Values>> {
        if self.tables.shape(term) != Shape::Choice {
            return self.part.shared_values(term).cloned();
        }
        let (count, values) = self.listed.entry(term).or_default();
        *count += 1;
        if values.is_none() && *count > patience {
            *values = Some(Rc::new(among(&self.tables.outcomes(term))));
        }
        values.clone()
    }
}

/// A chain of tests that has tried every literal that its key can be goes no further.
fn without_default(tables: &Tables, part: &Part, choice: Term) -> Option<Term> {
    let logic = tables.logic;
    let mut branches = logic.operands(Op::Ite, choice)?;
    let key = tables.comparison(branches[0])?.key;
    let Values::Among(_, possible) = part.values(key)? else { return None };
    let mut tried = FxHashSet::default();
    let mut rows = Vec::new();
    loop {
        tables.work.set(tables.work.get() + 1);
        let test = tables.comparison(branches[0]).filter(|it| it.key == key && it.is_with_lower.is_none())?;
        tried.extend(possible.get(&test.literal).copied());
        if tried.len() == possible.len() {
            return Some(rows.into_iter().rfold(branches[1], |rest, (test, row)| logic.ite(test, row, rest)));
        }
        rows.push((branches[0], branches[1]));
        branches = logic.operands(Op::Ite, branches[2])?;
    }
}
