//! A goal made stronger by all the simple relations that its calls obey on the samples. An
//! accumulator's invariant is often among them, and then the stronger goal is the easier one.

use flang_kernel::encode::Statement;
use flang_kernel::logic::{Head, Op, Sort, Term};
use flang_lang::ir::NumberKind;

use super::conjecturer::Conjecturer;
use super::samples::Mask;
use crate::induction::cases::is_call;

const MAX_QUANTITIES: usize = 8;
const MAX_RELATIONS: usize = 12;
/// Premises that fewer samples meet would let anything pass.
const MIN_SAMPLES: u32 = 40;

impl Conjecturer<'_, '_> {
    /// `goal` is in normal form.
    pub fn strengthen(&mut self, goal: &Statement) -> Option<Statement> {
        let Self { view, logic, .. } = *self;
        let goal = self.solve_premises(goal);
        let admissible = self.samples.mask_of_all(&goal.premises);
        let recurses = |call: &Term| matches!(logic.node(*call).head, Head::Call(def) if view.recurses(def));
        let mut calls = logic.subterms(&[goal.conclusion]);
        calls.retain(|call| recurses(call) && logic.sort(*call) != Sort::Bool);
        let (mut results, mut tests) = (Vec::new(), Vec::new());
        calls.iter().for_each(|call| self.observe(*call, 2, &mut results, &mut tests));
        let mut bounds = Vec::new();
        let operands = calls.iter().flat_map(|call| logic.node(*call).args.clone());
        let operands = operands.filter(|operand| !is_call(view, *operand));
        for operand in operands.chain(self.params(&[goal.conclusion])) {
            self.observe(operand, 2, &mut bounds, &mut Vec::new());
        }
        bounds.retain(|bound| !results.contains(bound));
        results.truncate(MAX_QUANTITIES / 2);
        bounds.truncate(MAX_QUANTITIES - results.len());
        if admissible.count() < MIN_SAMPLES || (results.is_empty() && tests.is_empty()) {
            return None;
        }

        let mut atoms = Vec::new();
        for (position, result) in results.iter().copied().enumerate() {
            for other in results[..position].iter().chain(&bounds).copied() {
                let (left, right) = self.in_one_sort(result, other);
                atoms.extend([logic.at_most(left, right), logic.at_most(right, left)]);
            }
        }
        atoms.extend(tests.into_iter().take(MAX_QUANTITIES).flat_map(|test| [test, logic.not(test)]));
        let mut relations = Vec::new();
        for result in results.iter().filter(|result| logic.sort(**result) == Sort::Number) {
            let kinds = [NumberKind::Nat, NumberKind::Integer, NumberKind::Weight];
            let fits = kinds.map(|kind| logic.test(Op::FitsKind(kind), &[*result]));
            relations.extend(fits.into_iter().find(|it| (admissible & !self.samples.mask(*it)).is_empty()));
        }
        relations.extend(self.relations(&atoms, admissible));
        relations.truncate(MAX_RELATIONS);
        let conclusion = logic.and([goal.conclusion].into_iter().chain(relations));
        (conclusion != goal.conclusion).then_some(Statement { conclusion, ..goal })
    }

    /// Samples seldom meet an equation by chance, so a parameter that one defines is replaced.
    fn solve_premises(&self, goal: &Statement) -> Statement {
        let logic = self.logic;
        let sides = goal.premises.iter().filter_map(|premise| logic.operands(Op::Equal, *premise));
        let defines = |(param, value): &(Term, Term)| {
            matches!(logic.node(*param).head, Head::Param(_)) && !logic.subterms(&[*value]).contains(param)
        };
        match sides.flat_map(|sides| [(sides[0], sides[1]), (sides[1], sides[0])]).find(defines) {
            Some((old, new)) => self.solve_premises(&goal.map(logic, |term| logic.replace(term, old, new))),
            None => goal.clone(),
        }
    }

    /// The numbers and the truths that can be read off `value`.
    fn observe(&self, value: Term, depth: usize, quantities: &mut Vec<Term>, tests: &mut Vec<Term>) {
        let logic = self.logic;
        let sort = self.logic.sort(value);
        let quantity = match (&sort, &sort.constructors(logic.program)[..]) {
            (Sort::Number | Sort::Integer, _) => value,
            (Sort::List(_) | Sort::Text, _) => logic.length(value),
            (Sort::Bool, _) => return tests.push(value),
            (_, &[only]) if depth > 0 => {
                let fields =
                    (0..sort.fields(logic.program, only).len()).map(|at| logic.select(only, at, value));
                return fields.for_each(|field| self.observe(field, depth - 1, quantities, tests));
            }
            (_, constructors) => return tests.extend(constructors.iter().map(|ctor| logic.is(*ctor, value))),
        };
        quantities.extend((!quantities.contains(&quantity)).then_some(quantity));
    }

    fn in_one_sort(&self, left: Term, right: Term) -> (Term, Term) {
        let logic = self.logic;
        let widen = |it, other| match (logic.sort(it), logic.sort(other)) {
            (Sort::Integer, Sort::Number) => logic.op(Op::NumberOf, &[it], Sort::Number),
            _ => it,
        };
        (widen(left, right), widen(right, left))
    }

    /// The atoms that always hold, and then the pairs of which one always does for no plain reason.
    fn relations(&mut self, atoms: &[Term], admissible: Mask) -> Vec<Term> {
        let logic = self.logic;
        let failures = atoms.iter().map(|atom| (*atom, admissible & !self.samples.mask(*atom)));
        let (always, sometimes): (Vec<_>, Vec<_>) = failures.partition(|(_, failures)| failures.is_empty());
        let mut pairs = Vec::new();
        for (position, (one, one_failures)) in sometimes.iter().enumerate() {
            for (other, other_failures) in &sometimes[..position] {
                let each_holds_alone = *one_failures != admissible && *other_failures != admissible;
                let are_converse = logic.node(*one).args.iter().rev().eq(&logic.node(*other).args);
                if (*one_failures & *other_failures).is_empty() && each_holds_alone && !are_converse {
                    pairs.push((one_failures.count() * other_failures.count(), logic.or([*one, *other])));
                }
            }
        }
        pairs.sort_by_key(|(surprise, _)| std::cmp::Reverse(*surprise));
        always.into_iter().map(|(atom, _)| atom).chain(pairs.into_iter().map(|(_, pair)| pair)).collect()
    }
}
