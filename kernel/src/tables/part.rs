//! A formula, for some of the values of its keys.

use std::rc::Rc;

use flang_lang::ir::NumberKind;
use rustc_hash::FxHashSet;

use super::hull::{Hull, Point};
use super::{Comparison, Shape, Tables};
use crate::logic::{Constant, Head, Sort, Term};

/// The fewest comparisons for which a key is split.
const LEAST_COMPARISONS: usize = 4;
/// Of the literals that a condition lists, and of the parts that a formula which is left does.
pub(super) const MOST_LISTED: usize = 12;

/// Gives an equal term, with its calls inlined.
pub type Normalise<'n> = &'n mut dyn FnMut(Term) -> Term;

#[derive(Clone)]
pub struct Part {
    /// Where the keys have these values, it is equivalent to the whole formula.
    pub formula: Term,
    keys: Vec<(Term, Rc<Values>)>,
}

/// Each set of a split lies inside the one that was split. The conditions of `Between` say just what its hull does.
pub(super) enum Values {
    Among(Vec<Term>, FxHashSet<Term>),
    /// With a condition that follows.
    Outside(FxHashSet<Term>, Term),
    Between(Hull, [Term; 2]),
}

pub(super) fn among(literals: &[Term]) -> Values {
    Values::Among(literals.to_vec(), literals.iter().copied().collect())
}

pub(super) fn is_numeric(sort: &Sort) -> bool {
    matches!(sort, Sort::Number | Sort::Integer | Sort::Rational | Sort::Word(_))
}

impl Part {
    pub(super) fn with_formula(&self, formula: Term) -> Part {
        Part { formula, keys: self.keys.clone() }
    }

    pub(super) fn values(&self, key: Term) -> Option<&Values> {
        self.shared_values(key).map(|values| &**values)
    }

    pub(super) fn shared_values(&self, key: Term) -> Option<&Rc<Values>> {
        self.keys.iter().find(|(it, _)| *it == key).map(|(_, values)| values)
    }
}

impl Tables<'_, '_> {
    pub fn whole(&self, formula: Term) -> Part {
        self.simplified(Part { formula, keys: Vec::new() })
    }

    /// Something that is true of the keys throughout `part`.
    pub fn condition(&self, part: &Part) -> Term {
        self.logic.and(part.keys.iter().filter_map(|(key, values)| match &**values {
            Values::Among(literals, _) if literals.len() > MOST_LISTED => None,
            Values::Outside(_, condition) => Some(*condition),
            values => self.membership(*key, values),
        }))
    }

    /// For the leaves of one key, in the order in which they were visited: a chain of tests, of which each value of
    /// the key passes that of its own leaf first. The last test is not made.
    pub(super) fn chain(&self, mut leaves: Vec<Part>) -> Option<Term> {
        leaves.iter().all(|leaf| leaf.keys.len() == 1).then_some(())?;
        leaves.sort_by_key(|leaf| !matches!(*leaf.keys[0].1, Values::Among(..)));
        let last = leaves.pop()?.formula;
        leaves.iter().try_rfold(last, |rest, Part { formula, keys }| {
            let test = match &*keys[0].1 {
                // The intervals rise, so those before it have taken the lesser values.
                Values::Between(_, [_, to]) => *to,
                values => self.membership(keys[0].0, values)?,
            };
            Some(self.logic.ite(test, *formula, rest))
        })
    }

    fn membership(&self, key: Term, values: &Values) -> Option<Term> {
        let logic = self.logic;
        match values {
            Values::Among(literals, _) => Some(logic.or(literals.iter().map(|it| logic.equal(key, *it)))),
            Values::Between(_, conditions) => Some(logic.and(*conditions)),
            Values::Outside(..) => None,
        }
    }

    /// Parts that together cover `part`, without those whose formula is false. `None` if it has no key to split.
    pub fn split(&self, part: &Part) -> Option<Vec<Part>> {
        // A formula that says outright which literal a key is can be true nowhere else.
        let is_equation = |it: &Comparison| it.is_with_lower.is_none() && self.shape(it.key) == Shape::Other;
        let conjuncts = self.logic.conjuncts(part.formula).into_iter();
        let is_new =
            |it: &Comparison| !matches!(part.values(it.key), Some(Values::Among(all, _)) if all.len() == 1);
        if let Some(given) =
            conjuncts.filter_map(|it| self.comparison(it)).find(|it| is_equation(it) && is_new(it))
        {
            return Some(self.narrowed(part, given.key, vec![among(&[given.literal])]));
        }
        let is_due = |it: &Vec<Comparison>| match part.values(it[0].key) {
            Some(Values::Among(literals, _)) => literals.len() > 1,
            Some(values) => matches!(values, Values::Between(..)),
            None => it.len() >= LEAST_COMPARISONS,
        };
        let comparisons = self.keys(part.formula).into_iter().filter(is_due).rev().max_by_key(Vec::len)?;
        let key = comparisons[0].key;
        let ways = match part.values(key) {
            Some(Values::Among(literals, _)) => {
                literals.chunks(literals.len().div_ceil(2)).map(among).collect()
            }
            _ if is_numeric(&self.logic.sort(key)) => self.split_in_order(part, &comparisons)?,
            _ => self.split_off_literals(&comparisons),
        };
        Some(self.narrowed(part, key, ways))
    }

    fn narrowed(&self, part: &Part, key: Term, ways: Vec<Values>) -> Vec<Part> {
        let narrowed = |values| {
            let others = part.keys.iter().filter(|(it, _)| *it != key).cloned();
            self.simplified(Part {
                formula: part.formula,
                keys: others.chain([(key, Rc::new(values))]).collect(),
            })
        };
        ways.into_iter().map(narrowed).filter(|it| self.logic.as_bool(it.formula) != Some(false)).collect()
    }

    /// A key is one of the literals that it is compared with or a variant without fields, or else it is none of them.
    fn split_off_literals(&self, comparisons: &[Comparison]) -> Vec<Values> {
        let logic = self.logic;
        let key = comparisons[0].key;
        let sort = logic.sort(key);
        let constructors = sort.constructors(logic.program);
        let (bare, others): (Vec<_>, Vec<_>) =
            constructors.iter().partition(|ctor| sort.field(logic.program, **ctor, 0).is_none());
        let mut literals: Vec<_> =
            bare.iter().map(|it| logic.construct(*it, Vec::new(), sort.clone())).collect();
        literals.extend(comparisons.iter().map(|it| it.literal));
        let mut all = FxHashSet::default();
        literals.retain(|literal| all.insert(*literal));
        // Two keys of one table should be halved alike.
        literals.sort_by_cached_key(|it| match logic.as_constant(*it) {
            Some(Constant::Text(text)) => Some(text),
            _ => None,
        });
        let is_none = match constructors.is_empty() {
            true => logic.and(literals.iter().take(MOST_LISTED).map(|it| logic.not(logic.equal(key, *it)))),
            false => logic.or(others.iter().map(|ctor| logic.is(*ctor, key))),
        };
        let outside = (logic.as_bool(is_none) != Some(false)).then_some(Values::Outside(all, is_none));
        outside.into_iter().chain([among(&literals)]).collect()
    }

    /// A number is NaN or it is not, and then it is below, at or above the middle one of its literals.
    fn split_in_order(&self, part: &Part, comparisons: &[Comparison]) -> Option<Vec<Values>> {
        let logic = self.logic;
        let key = comparisons[0].key;
        let hull = self.hull_in(part, key);
        let [from, to] = match part.values(key) {
            Some(Values::Between(_, conditions)) => *conditions,
            _ => [logic.bool(true); 2],
        };
        if hull.may_be_nan {
            let ordered = Values::Between(Hull { may_be_nan: false, ..hull }, [logic.at_most(key, key), to]);
            return Some(vec![ordered, among(&[logic.number(f64::NAN)])]);
        }
        let with_point = |it: &Comparison| Some((Point::of(&logic.as_constant(it.literal)?)?, *it));
        let mut points: Vec<_> = comparisons.iter().filter_map(with_point).collect();
        points.retain(|(point, _)| (&hull.low..=&hull.high).contains(&point));
        points.sort_by(|a, b| (&a.0, a.1.is_with_lower).cmp(&(&b.0, b.1.is_with_lower)));
        let (point, Comparison { literal, is_with_lower, .. }) = points.get(points.len() / 2)?.clone();

        let node = logic.node(key);
        let is_whole = matches!(node.sort, Sort::Integer | Sort::Word(_))
            || matches!(node.head, Head::Variable { kind, .. } if kind.is_integral());
        let order =
            |is_open, low, high| if is_open { logic.less(low, high) } else { logic.at_most(low, high) };
        let is_open = is_with_lower != Some(true);
        let high = point.end(-1, is_open, is_whole);
        let below = Values::Between(Hull { high, ..hull.clone() }, [from, order(is_open, key, literal)]);
        let is_open = is_with_lower != Some(false);
        let low = point.end(1, is_open, is_whole);
        let above = Values::Between(Hull { low, ..hull }, [order(is_open, literal, key), to]);
        let zeros = [0.0, -0.0].map(|zero| logic.number(zero));
        let at = if zeros.contains(&literal) { &zeros[..] } else { &[literal] };
        let at = at.chunks(1).map(among).filter(|_| is_with_lower.is_none());
        let is_empty = |it: &Values| matches!(it, Values::Between(hull, _) if hull.low > hull.high);
        Some([below].into_iter().chain(at).chain([above]).filter(|it| !is_empty(it)).collect())
    }

    /// Of a numeric term.
    pub(super) fn hull_in(&self, part: &Part, term: Term) -> Hull {
        let node = self.logic.node(term);
        let kind = if let Head::Variable { kind, .. } = node.head { kind } else { NumberKind::Any };
        let of = |number| Hull::of(&Constant::number(number));
        match (part.values(term), kind.bounds()) {
            _ if self.shape(term) != Shape::Other => self.hull(term),
            (Some(Values::Between(hull, _)), _) => hull.clone(),
            (_, Some((low, high))) => of(low).either(of(high)),
            _ => Hull { may_be_nan: node.sort == Sort::Number, ..Hull::ALL },
        }
    }

    /// Splits `part` to the end. `None` if `visit` refuses a leaf, or if the work is far from linear.
    pub(super) fn for_each_leaf(
        &self,
        part: &Part,
        normalise: Normalise,
        visit: &mut dyn FnMut(Part) -> Option<()>,
    ) -> Option<()> {
        let size = self.walk(part.formula, |_| 0).len() + 100;
        let last_work = self.work.get() + 16 * size * size.ilog2() as usize;
        let mut pending = vec![part.clone()];
        while let Some(next) = pending.pop() {
            (self.work.get() < last_work).then_some(())?;
            if let Some(parts) = self.split(&next) {
                pending.extend(parts.into_iter().rev());
                continue;
            }
            // A call may have got known arguments.
            let formula = normalise(next.formula);
            if formula != next.formula {
                pending.push(self.simplified(next.with_formula(formula)));
            } else if self.logic.as_bool(formula) != Some(false) {
                visit(next)?;
            }
        }
        Some(())
    }

    /// A formula that is true wherever that of `part` is. `None` if its leaves have more than `most` different ones.
    pub fn cases(&self, part: &Part, most: usize, normalise: Normalise) -> Option<Term> {
        let logic = self.logic;
        let mut left: Vec<(Term, Vec<Term>)> = Vec::new();
        self.for_each_leaf(part, normalise, &mut |leaf| {
            let position = left.iter().position(|(it, _)| *it == leaf.formula).unwrap_or(left.len());
            left.extend((position == left.len()).then(|| (leaf.formula, Vec::new())));
            left[position].1.push(self.condition(&leaf));
            // Without its conditions, such a formula would say too little.
            let needs_conditions = leaf.keys.len() > 1 || logic.as_bool(leaf.formula).is_some();
            (left.len() <= most && !(needs_conditions && left[position].1.len() > MOST_LISTED)).then_some(())
        })?;
        Some(logic.or(left.into_iter().map(|(formula, conditions)| {
            let condition =
                if conditions.len() > MOST_LISTED { self.condition(part) } else { logic.or(conditions) };
            logic.and([condition, formula])
        })))
    }
}

impl Values {
    pub(super) fn excludes(&self, literal: Term) -> bool {
        match self {
            Values::Among(_, all) => !all.contains(&literal),
            Values::Outside(all, _) => all.contains(&literal),
            Values::Between(..) => false,
        }
    }

    pub(super) fn excludes_all(&self, other: &Values) -> bool {
        matches!(other, Values::Among(literals, _) if literals.iter().all(|it| self.excludes(*it)))
    }
}
