//! Instances of lemmas and of the induction hypothesis, wherever their triggers are in sight.

use flang_kernel::logic::{Op, Term};
use flang_kernel::rules::Fact;

use super::calls::matches;
use super::instances::{Sight, Step};
use super::proofs::{Lemma, LemmaIndex};

impl Sight<'_, '_, '_> {
    /// Instantiates `lemma`, or with no `index` the induction hypothesis, wherever a trigger is found.
    pub fn trigger(&mut self, index: Option<LemmaIndex>, lemma: &Lemma) {
        let logic = self.search.logic;
        for trigger in &lemma.triggers {
            // What compares two observations has no use for those that are unfolded.
            let compares = trigger.iter().filter(|it| self.search.observation(**it).is_some()).count() > 1;
            let mut partial = vec![(vec![None; lemma.params.len()], Vec::new())];
            for pattern in trigger {
                let head = &logic.node(*pattern).head;
                let mut terms: Vec<_> =
                    self.terms.iter().copied().filter(|term| logic.node(*term).head == *head).collect();
                terms.retain(|term| !compares || self.is_atomic(*term));
                self.search.view.charge((self.terms.len() + 4 * partial.len() * terms.len()) as u64);
                let extend = |(bound, used): &(Vec<_>, Vec<_>), term: &Term| {
                    let mut bound = bound.clone();
                    let is_found = !used.contains(term) && matches(logic, *pattern, *term, &mut bound);
                    is_found.then(|| (bound, [&used[..], &[*term]].concat()))
                };
                partial = partial
                    .iter()
                    .flat_map(|it| terms.iter().filter_map(move |term| extend(it, term)))
                    .collect();
            }
            for (bound, _) in partial {
                let lists: Vec<_> =
                    bound.iter().flatten().filter(|it| logic.sort(**it).item().is_some()).collect();
                let repeats = (0..lists.len()).any(|at| lists[..at].contains(&lists[at]));
                if trigger.len() == 1 || !repeats {
                    self.complete(index, bound);
                }
            }
        }
    }

    fn is_atomic(&self, observation: Term) -> bool {
        let logic = self.search.logic;
        !self.bodies.contains_key(&observation)
            && logic.operands(Op::Ite, logic.node(observation).args[0]).is_none()
    }

    /// Instantiates at `bound`, with each item in sight for a pivot. In a hypothesis, the other parameters stay.
    pub fn complete(&mut self, index: Option<LemmaIndex>, mut bound: Vec<Option<Term>>) {
        let logic = self.search.logic;
        let cited = index.map(|index| self.search.entry(index).lemma.clone());
        let lemma = cited.as_deref().unwrap_or(self.lemma);
        if let Some(position) = bound.iter().position(Option::is_none) {
            let param = lemma.params[position];
            let mut values = self.items_of(&logic.sort(param));
            if index.is_none() && !lemma.pivots.contains(&param) {
                values = vec![self.scheme.variables()[position]];
            } else if values.is_empty() {
                values.push(logic.head(logic.nil(logic.sort(param).list())));
            }
            for value in values {
                bound[position] = Some(value);
                self.complete(index, bound.clone());
            }
            return;
        }
        let args: Vec<_> = bound.into_iter().flatten().collect();
        let is_itself = || {
            let subject = lemma.subjects.first();
            subject.is_none_or(|it| {
                logic.instantiate(*it, &args) == logic.instantiate(*it, self.scheme.variables())
            })
        };
        let step = match index {
            Some(index) => Step::Citation(index, args.clone()),
            None => Step::Fact(Fact::Hypothesis(args.clone())),
        };
        if self.is_full() || self.taken.contains(&step) {
            return;
        }
        let formula = match index {
            Some(_) => logic.instantiate(lemma.statement(logic).formula(logic), &args),
            None if is_itself() => return,
            None if self.descends => logic.instantiate(self.scheme.statement().formula(logic), &args),
            None => self.scheme.hypothesis(logic, &args),
        };
        if logic.as_bool(formula).is_none() {
            self.take(step);
            self.assume(formula);
        }
    }
}
