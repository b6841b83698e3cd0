//! Keeps the largest set of candidates that holds at the start and is kept by a round (the Houdini algorithm).
//!
//! Candidates about quantities go to the solver together, and a model shows which of them fail. One that speaks
//! of the items of a list is *heavy*, and gets queries of its own.

use flang_kernel::encode::Statement;
use flang_kernel::logic::{Head, Logic, Node, Sort, Term};
use flang_kernel::rules::LemmaId;

use super::asking::Reply;
use super::engine::{DIRECT, Engine, QUERY_BUDGET, Setting};
use super::iteration::Iteration;
use super::shapes::push_new;

/// What is proved of one iteration so far.
#[derive(Default)]
pub struct Invariant {
    pub parts: Vec<Term>,
    /// Together they say that the parts hold at the start.
    pub at_start: Vec<LemmaId>,
    /// Together they say that a round keeps the parts.
    pub kept: Vec<LemmaId>,
    /// The guesses that a round did not keep.
    pub dropped: Vec<Term>,
    /// The latest lemma about the result.
    pub of_result: Option<LemmaId>,
}

/// From the candidates assumed and those to be shown: the statement, and what it says of each of the latter.
type Obligation<'o> = dyn Fn(&[Term], &[Term]) -> (Statement, Vec<Term>) + 'o;

impl Iteration {
    pub fn at_start(&self, logic: &Logic, shown: &[Term]) -> (Statement, Vec<Term>) {
        let shown: Vec<_> = shown.iter().map(|it| self.at(logic, *it, &self.start)).collect();
        (Statement::new(logic, self.goal_sorts(), &self.context, logic.and(shown.clone())), shown)
    }

    pub fn kept(&self, logic: &Logic, assumed: &[Term], shown: &[Term]) -> (Statement, Vec<Term>) {
        let shown: Vec<_> = shown.iter().map(|it| self.after_round(logic, *it)).collect();
        let premises = [&self.context, assumed, &[self.goes_on, self.round_returns]].concat();
        (Statement::new(logic, self.sorts.clone(), &premises, logic.and(shown.clone())), shown)
    }
}

impl Engine<'_, '_, '_> {
    pub fn is_heavy(&self, candidate: Term) -> bool {
        let is_test =
            |it: &Node| it.sort == Sort::Bool && matches!(it.head, Head::Call(_) | Head::Returns(_));
        self.logic.nodes(&[candidate]).any(|it| is_test(&it))
    }

    /// Adds to `invariant` what it can of `candidates`. More care is taken of the `wishes` among them.
    pub fn houdini(
        &mut self,
        iteration: &Iteration,
        invariant: &mut Invariant,
        candidates: &[Term],
        wishes: &[Term],
    ) {
        let logic = self.logic;
        let new = candidates.iter().copied().filter(|it| !invariant.parts.contains(it));
        let (mut heavy, mut light): (Vec<_>, Vec<_>) = new.partition(|it| self.is_heavy(*it));
        let mut at_start = self.sift(&mut light, &|_, shown| iteration.at_start(logic, shown));
        heavy.retain(|it| {
            let lemma = self.prove_once(&iteration.at_start(logic, &[*it]).0);
            at_start.extend(lemma);
            lemma.is_some()
        });

        let count = invariant.parts.len();
        let mut known: Vec<_> = invariant.parts.iter().copied().filter(|it| !self.is_heavy(*it)).collect();
        let mut left: Vec<_> = light.iter().copied().filter(|it| wishes.contains(it)).collect();
        let guesses = light.clone();
        let kept = self
            .sift(&mut light, &|assumed, shown| iteration.kept(logic, &[&known, assumed].concat(), shown));
        invariant.kept.extend(kept);
        invariant.parts.extend(&light);
        known.extend(&light);
        push_new(
            &mut invariant.dropped,
            guesses.into_iter().filter(|it| !light.contains(it) && !wishes.contains(it)),
        );
        left.retain(|it| !light.contains(it));
        for candidate in heavy {
            match self.prove_once(
                &iteration.kept(logic, &[known.as_slice(), &[candidate]].concat(), &[candidate]).0,
            ) {
                Some(lemma) => {
                    invariant.kept.push(lemma);
                    invariant.parts.push(candidate);
                }
                None => left.push(candidate),
            }
        }
        // The others may need the heavy ones, and each other.
        while !left.is_empty() {
            let assumed = [invariant.parts.as_slice(), &left].concat();
            let mut lemmas = Vec::new();
            let tried = left.len();
            left.retain(|it| {
                let lemma = self.prove_once(&iteration.kept(logic, &assumed, &[*it]).0);
                lemmas.extend(lemma);
                lemma.is_some()
            });
            if left.len() == tried {
                invariant.kept.extend(lemmas);
                invariant.parts.append(&mut left);
            }
        }
        if invariant.parts.len() > count {
            push_new(&mut invariant.at_start, at_start);
        }
    }

    fn prove_once(&mut self, statement: &Statement) -> Option<LemmaId> {
        self.remembering(statement, |engine| engine.prove_by_branches(statement, 2))
    }

    /// Drops candidates until the statement that `state` makes of them follows from the lemmas that it gives.
    fn sift(&mut self, parts: &mut Vec<Term>, state: &Obligation) -> Vec<LemmaId> {
        let mut repairs = 2;
        let mut setting = Setting::LIGHT;
        while !parts.is_empty() && !self.view.is_exhausted() {
            let (statement, shown) = state(parts, parts);
            let (facts, reply) = self.ask_with_care(&statement, &DIRECT, setting, &shown);
            // Claims that were too much for the solver will be so again.
            setting.has_claims &= facts.has_claims;
            let truths = match reply {
                Reply::Refuted => return vec![self.enter(facts)],
                // A candidate must not fall for want of a lemma.
                _ if repairs > 0 && self.prove_effects(&facts, 1) => {
                    repairs -= 1;
                    continue;
                }
                Reply::Model(truths) if truths.contains(&false) && !facts.is_full() => truths,
                _ => {
                    let mut lemmas = Vec::new();
                    self.budget /= 3;
                    let truths = self.bisect(parts, parts, state, &mut lemmas);
                    self.budget = QUERY_BUDGET;
                    if !truths.contains(&false) {
                        return lemmas;
                    }
                    truths
                }
            };
            let mut truths = truths.into_iter();
            parts.retain(|_| truths.next() == Some(true));
        }
        parts.clear();
        Vec::new()
    }

    /// Which of `shown` can be proved, when all of them at once were too much. Their proofs go to `lemmas`.
    fn bisect(
        &mut self,
        assumed: &[Term],
        shown: &[Term],
        state: &Obligation,
        lemmas: &mut Vec<LemmaId>,
    ) -> Vec<bool> {
        if shown.len() == 1 {
            return vec![false];
        }
        let (front, back) = shown.split_at(shown.len() / 2);
        let mut of_half = |half: &[Term]| match self.conclude(self.gather(
            &state(assumed, half).0,
            &DIRECT,
            Setting::LIGHT,
        )) {
            Some(lemma) => {
                lemmas.push(lemma);
                vec![true; half.len()]
            }
            None => self.bisect(assumed, half, state, lemmas),
        };
        [of_half(front), of_half(back)].concat()
    }
}
