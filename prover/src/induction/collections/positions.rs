//! Where each item of a list that was cut, joined or reversed comes from.

use flang_kernel::logic::{Sort, Term};
use flang_lang::ir::Arithmetic;

use super::Search;
use super::calls::{Pattern, as_integer};
use super::observers::{Observer, sum};
use super::proofs::{Lemma, Tier};

/// Items are often equal by chance.
const MIN_SAMPLES: u32 = 10;

impl Search<'_, '_> {
    pub fn position_contract(&mut self, pattern: &Pattern) -> Lemma {
        let logic = self.logic;
        let index = logic.param(pattern.params.len(), Sort::Integer);
        let mut parts = Vec::new();
        let mut triggers = Vec::new();
        for result in pattern.results.iter().filter(|result| logic.sort(result.term).item().is_some()) {
            let item = self.observe(&Observer::Position, result.term, Some(index));
            triggers.push(vec![item]);
            let mut sources = pattern.inputs.clone();
            sources.retain(|source| logic.sort(*source) == logic.sort(result.term));
            let origins = self.origins(pattern, result.term, &sources, index);
            let is_inside =
                [logic.at_most(logic.integer(0), index), logic.less(index, logic.length(result.term))];
            let mut explain = |stretch: Term| {
                let guard = logic.and([result.guard, stretch].into_iter().chain(is_inside));
                let mask = pattern.admissible & self.samples.mask(guard);
                let mut equations = origins.iter().map(|origin| logic.equal(item, *origin));
                let equation = equations.find(|it| mask.count() >= MIN_SAMPLES && self.holds(mask, *it))?;
                Some(logic.implies(guard, equation))
            };
            parts.extend(explain(logic.bool(true)).or_else(|| {
                let mut fronts = sources.iter().map(|source| logic.less(index, logic.length(*source)));
                fronts.find_map(|front| Some(logic.and([explain(front)?, explain(logic.not(front))?])))
            }));
        }
        Lemma::about(logic, pattern, Tier::Tally, parts, triggers).with_params(&[index])
    }

    /// The items of the `sources` that may end up at `index` in `result`.
    fn origins(&mut self, pattern: &Pattern, result: Term, sources: &[Term], index: Term) -> Vec<Term> {
        let logic = self.logic;
        let zero = logic.integer(0);
        let minus = |left, right| logic.arithmetic(Arithmetic::Subtract, left, right);
        let mut origins = Vec::new();
        for source in sources {
            let length = logic.length(*source);
            let mut indices = vec![index];
            for counter in pattern.counters.iter().map(|counter| as_integer(logic, *counter)) {
                indices.push(sum(logic, [index, logic.ite(logic.less(counter, zero), zero, counter)]));
            }
            indices
                .extend(sources.iter().filter(|it| *it != source).map(|it| minus(index, logic.length(*it))));
            indices.push(minus(logic.offset(length, -1), index));
            indices.push(minus(sum(logic, [index, length]), logic.length(result)));
            origins
                .extend(indices.into_iter().map(|at| self.observe(&Observer::Position, *source, Some(at))));
        }
        origins
    }
}
