//! **Induction.** If a statement fails anywhere, it fails on values that are least
//! in a well-founded order, and there it holds of all smaller ones.

use flang_lang::ir::NumberKind;
use serde::{Deserialize, Serialize};

use crate::encode::Statement;
use crate::logic::{Head, ListFunction, Logic, Op, Sort, Term};
use crate::theory::Stamp;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Order<T = Term> {
    /// Lexicographic. With no measures nothing is smaller, and there is no induction.
    Descending(Vec<Measure<T>>),
    /// The list at this position loses its last item.
    FromEnd(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Measure<T = Term> {
    /// The parameter at this position becomes a proper part of itself.
    Part(usize),
    /// This term over the parameters falls. An integer must be positive to start with; numbers and
    /// words are finitely many, so any fall will do.
    Falling(T),
    /// A number or a word rises.
    Rising(T),
}

/// A least counterexample to a statement, supposing that there is one. Its variables are its own.
#[derive(Clone, Debug)]
pub struct InductionScheme {
    arena: Stamp,
    statement: Statement,
    order: Order,
    variables: Vec<Term>,
    shortened: Option<(Term, Term)>,
}

impl InductionScheme {
    pub fn open(logic: &Logic, statement: &Statement, order: Order) -> Self {
        let variable = |(position, sort): (usize, &Sort)| {
            let param = logic.param(position, sort.clone());
            let kind = statement.premises.iter().map(|it| logic.node(*it)).find_map(|node| match node.head {
                Head::Op(Op::FitsKind(kind)) if node.args[0] == param => Some(kind),
                _ => None,
            });
            match sort {
                Sort::Number => logic.number_variable(kind.unwrap_or(NumberKind::Any)),
                _ => logic.variable(sort.clone()),
            }
        };
        let variables: Vec<_> = statement.params.iter().enumerate().map(variable).collect();
        let shortened = match order {
            Order::FromEnd(position) => {
                let front = logic.variable(logic.sort(variables[position]));
                let last = logic.item_variable(front);
                Some((front, logic.list_call(ListFunction::Append, &[front, last])))
            }
            Order::Descending(_) => None,
        };
        Self { arena: logic.stamp, statement: statement.clone(), order, variables, shortened }
    }

    pub fn statement(&self) -> &Statement {
        &self.statement
    }

    pub fn order(&self) -> &Order {
        &self.order
    }

    pub fn variables(&self) -> &[Term] {
        &self.variables
    }

    /// For [`Order::FromEnd`]: the list without its last item, and that list with the item put back.
    pub fn shortened(&self) -> Option<(Term, Term)> {
        self.shortened
    }

    /// Whether it was opened in `logic`, on sorts that have values.
    pub(super) fn is_applicable(&self, logic: &Logic) -> bool {
        self.arena == logic.stamp && self.statement.ensure_applicable(logic).is_ok()
    }

    /// With those for the two parts of a shortened list.
    pub fn all_variables(&self, logic: &Logic) -> Vec<Term> {
        let parts = self.shortened.map(|(_, whole)| logic.node(whole).args.clone());
        [self.variables.clone(), parts.unwrap_or_default()].concat()
    }

    /// The two forms that a list has when it is taken apart from its end.
    pub fn endings(&self, logic: &Logic) -> Option<[Term; 2]> {
        let (Order::FromEnd(position), Some((_, whole))) = (&self.order, self.shortened) else { return None };
        let list = self.variables[*position];
        Some([logic.is_empty(list), logic.equal(list, whole)])
    }

    /// What is true of the counterexample.
    pub fn suppositions(&self, logic: &Logic) -> Vec<Term> {
        let failure = [self.statement.premises.as_slice(), &[logic.not(self.statement.conclusion)]].concat();
        let at_variables = failure.into_iter().map(|formula| logic.instantiate(formula, &self.variables));
        at_variables.chain(self.endings(logic).map(|endings| logic.or(endings))).collect()
    }

    /// The induction hypothesis at `args`.
    pub fn hypothesis(&self, logic: &Logic, args: &[Term]) -> Term {
        logic.implies(self.is_smaller(logic, args), logic.instantiate(self.statement.formula(logic), args))
    }

    /// A condition under which `args` come before the variables in the order.
    pub fn is_smaller(&self, logic: &Logic, args: &[Term]) -> Term {
        let measures = match (&self.order, self.shortened) {
            (Order::Descending(measures), _) => measures,
            (Order::FromEnd(position), Some((front, whole))) => {
                let is_front = logic.equal(args[*position], front);
                return logic.and([is_front, logic.equal(self.variables[*position], whole)]);
            }
            (Order::FromEnd(_), None) => return logic.bool(false),
        };
        measures.iter().rfold(logic.bool(false), |later, measure| {
            let [new, old] = [args, &self.variables].map(|values| match *measure {
                Measure::Part(position) => values[position],
                Measure::Falling(term) | Measure::Rising(term) => logic.instantiate(term, values),
            });
            let descends = match (measure, logic.sort(old)) {
                (Measure::Part(_), _) => is_part(logic, new, old),
                (Measure::Falling(_), Sort::Integer) => {
                    logic.and([logic.less(logic.integer(0), old), logic.less(new, old)])
                }
                (Measure::Falling(_), Sort::Number | Sort::Word(_)) => logic.less(new, old),
                (Measure::Rising(_), Sort::Number | Sort::Word(_)) => logic.less(old, new),
                _ => logic.bool(false),
            };
            logic.or([descends, logic.and([logic.equal(new, old), later])])
        })
    }
}

/// That `part` is taken from `whole` by one field or tail after another, each of which is really there.
fn is_part(logic: &Logic, mut part: Term, whole: Term) -> Term {
    let mut present = Vec::new();
    while let node = logic.node(part)
        && let Some(&source) = node.args.first()
    {
        present.push(match node.head {
            Head::Select(ctor, _) => logic.is(ctor, source),
            Head::Op(Op::Slice) if part == logic.tail(source) => logic.not(logic.is_empty(source)),
            _ => break,
        });
        if source == whole {
            return logic.and(present);
        }
        part = source;
    }
    logic.bool(false)
}

#[cfg(test)]
mod tests {
    use super::*;
    use flang_lang::ir::Program;

    /// The condition for `args` to be smaller, given the scheme's variables to make them from.
    fn descends(
        logic: &Logic,
        sorts: &[Sort],
        order: Order,
        args: impl Fn(&InductionScheme) -> Vec<Term>,
    ) -> (InductionScheme, Term) {
        let scheme = InductionScheme::open(
            logic,
            &Statement::new(logic, sorts.to_vec(), &[], logic.bool(false)),
            order,
        );
        let condition = scheme.is_smaller(logic, &args(&scheme));
        (scheme, condition)
    }

    #[test]
    fn a_part_is_smaller_only_where_it_exists() {
        let program = Program::default();
        let logic = &Logic::new(&program);
        let by_part = || Order::Descending(vec![Measure::Part(0)]);
        for sort in [Sort::Bool.list(), Sort::Text] {
            let sorts = [sort.clone(), sort];
            let (scheme, condition) =
                descends(logic, &sorts, by_part(), |it| vec![logic.tail(it.variables[0]); 2]);
            assert_eq!(condition, logic.not(logic.is_empty(scheme.variables[0])));
            let itself = descends(logic, &sorts, by_part(), |it| it.variables.clone()).1;
            let of_another = descends(logic, &sorts, by_part(), |it| vec![logic.tail(it.variables[1]); 2]).1;
            assert_eq!([itself, of_another], [logic.bool(false); 2]);
        }
    }

    #[test]
    fn an_integer_falls_only_from_above_zero_and_never_rises() {
        let program = Program::default();
        let logic = &Logic::new(&program);
        let measure = logic.param(0, Sort::Integer);
        let lower = |it: &InductionScheme| vec![logic.offset(it.variables[0], -1)];
        let (scheme, condition) =
            descends(logic, &[Sort::Integer], Order::Descending(vec![Measure::Falling(measure)]), lower);
        let at =
            |value: i64| logic.as_bool(logic.replace(condition, scheme.variables[0], logic.integer(value)));
        assert_eq!([at(1), at(0), at(-5)], [Some(true), Some(false), Some(false)]);
        let rising =
            descends(logic, &[Sort::Integer], Order::Descending(vec![Measure::Rising(measure)]), lower).1;
        assert_eq!(rising, logic.bool(false));
    }

    #[test]
    fn a_later_measure_counts_only_while_the_earlier_ones_stand_still() {
        let program = Program::default();
        let logic = &Logic::new(&program);
        let sorts = [Sort::Bool.list(), Sort::Bool.list()];
        let order = Order::Descending(vec![Measure::Part(0), Measure::Part(1)]);
        let other = logic.variable(Sort::Bool.list());
        let (scheme, condition) =
            descends(logic, &sorts, order, |it| vec![other, logic.tail(it.variables[1])]);
        let has_tail = logic.not(logic.is_empty(scheme.variables[1]));
        assert_eq!(condition, logic.and([logic.equal(other, scheme.variables[0]), has_tail]));
    }
}
