//! A set that grows round by round along a list of rules. Each round that changes it brings in something that a rule
//! names, so it is closed after as many rounds as there are rules.

use flang_kernel::logic::{Callee, LoopKind, Sort, Term};
use flang_lang::ir::EachKind;

use super::Search;
use super::calls::{Pattern, as_integer};
use super::laws::law;
use super::observers::{Test, indicator, sum};
use super::proofs::{Lemma, Tier};

impl Search<'_, '_> {
    /// The ways to read an item of `set` off an item of `rules`, which is parameter 0.
    fn names(&self, rules: &Sort, set: &Sort) -> Vec<Term> {
        let logic = self.logic;
        let Some((rule, member)) = rules.item().zip(set.item()) else { return Vec::new() };
        let mut names = vec![logic.param(0, rule.clone())];
        if let [only] = rule.constructors(logic.program)[..] {
            names.extend(self.fields(only, names[0]));
        }
        names.retain(|name| logic.sort(*name) == *member);
        names
    }

    /// The tests that a rule names something which a set lacks. The set is their index.
    pub fn absences(&self, rules: &Sort, set: &Sort) -> Vec<Test> {
        let logic = self.logic;
        let test = |name| {
            let formula = logic.not(logic.contains(logic.param(1, set.clone()), name));
            Some(Test { item: rules.item()?.clone(), index: Some(set.clone()), formula })
        };
        self.names(rules, set).into_iter().filter_map(test).collect()
    }

    /// If no item of a list comes to pass `test` as its index changes, the tally does not rise, and it falls if some
    /// item ceases to.
    pub fn shrinking_law(&mut self, test: &Test, list: &Sort) -> Option<Lemma> {
        let logic = self.logic;
        let index = test.index.clone().filter(|_| list.item() == Some(&test.item))?;
        let params = logic.params([list.clone(), index.clone(), index, test.item.clone()]);
        let (list, new, old, item) = (params[0], Some(params[1]), Some(params[2]), params[3]);
        let each = logic.item_variable(list);
        let none_joins =
            logic.for_all(list, each, logic.implies(test.at(logic, each, new), test.at(logic, each, old)));
        let leaves =
            [logic.contains(list, item), test.at(logic, item, old), logic.not(test.at(logic, item, new))];
        let tallies = vec![self.tally(test, list, new), self.tally(test, list, old)];
        let falls = logic.at_most(sum(logic, [tallies[0], indicator(logic, logic.and(leaves))]), tallies[1]);
        Some(Lemma { pivots: vec![item], ..law(params, logic.implies(none_joins, falls), tallies) })
    }

    /// That a union is its first list if the other adds nothing, and otherwise longer.
    pub fn growth(&mut self, pattern: &Pattern) -> Option<Lemma> {
        let logic = self.logic;
        let call = pattern.call;
        let lists = self.sets(pattern);
        let mut pairs =
            lists.iter().flat_map(|set| lists.iter().filter(move |it| *it != set).map(move |it| (*set, *it)));
        pairs.find_map(|(set, more)| {
            let is_longer = logic.less(logic.length(set), logic.length(call));
            let fact = logic.ite(self.subset(more, set), logic.equal(call, set), is_longer);
            let triggers = vec![vec![logic.length(call)]];
            let lemma = Lemma::about(logic, pattern, Tier::Fixpoint, vec![fact], triggers);
            self.is_supported(pattern.admissible, fact).then_some(lemma)
        })
    }

    /// The inputs that are lists of the same sort as the result.
    fn sets(&self, pattern: &Pattern) -> Vec<Term> {
        let sort = self.logic.sort(pattern.call);
        let is_set = |param: &Term| sort.item().is_some() && self.logic.sort(*param) == sort;
        pattern.params.iter().copied().filter(is_set).collect()
    }

    /// That a larger set to start from gives a larger result.
    pub fn monotonicity(&mut self, pattern: &Pattern) -> Vec<Lemma> {
        let logic = self.logic;
        let sort = logic.sort(pattern.call);
        let larger = logic.param(pattern.params.len(), sort.clone());
        let mut lemmas = Vec::new();
        for (set, member) in self.sets(pattern).into_iter().zip(sort.item().into_iter().cycle()) {
            let item = logic.param(pattern.params.len() + 1, member.clone());
            let other = logic.replace(pattern.call, set, larger);
            let has_item = logic.contains(pattern.call, item);
            let fact =
                logic.implies(logic.and([self.subset(set, larger), has_item]), logic.contains(other, item));
            let mut lemma =
                Lemma::about(logic, pattern, Tier::Fixpoint, vec![fact], vec![vec![has_item, other]]);
            lemma.premises.extend(self.premises_at(other));
            lemma.subjects.push(other);
            lemmas.push(lemma.with_params(&[larger, item]));
        }
        lemmas
    }

    /// That the result is closed under the rules, given enough rounds if they are counted. Or else what one round does.
    pub fn closure(&mut self, pattern: &Pattern) -> Vec<Lemma> {
        let logic = self.logic;
        let sets = self.sets(pattern);
        let rules = pattern.params.iter().filter(|it| logic.sort(**it) != logic.sort(pattern.call));
        let pairs: Vec<_> = rules.flat_map(|rules| sets.iter().map(|set| (*rules, *set))).collect();
        let ends: Vec<_> = pairs.iter().flat_map(|(rules, set)| self.ends(pattern, *rules, *set)).collect();
        let mut facts =
            Vec::from_iter(ends.into_iter().find(|end| self.is_supported(pattern.admissible, *end)));
        if facts.is_empty() {
            let rounds: Vec<_> =
                pairs.iter().flat_map(|(rules, set)| self.rounds(pattern.call, *rules, *set)).collect();
            facts = rounds
                .into_iter()
                .find(|facts| self.is_supported(pattern.admissible, facts[0]))
                .unwrap_or_default();
        }
        let lemma = |fact| Lemma::about(logic, pattern, Tier::Fixpoint, vec![fact], vec![vec![pattern.call]]);
        facts.into_iter().map(lemma).collect()
    }

    /// The ways to say that the call ends with `set` closed.
    fn ends(&mut self, pattern: &Pattern, rules: Term, set: Term) -> Vec<Term> {
        let logic = self.logic;
        let absences = self.absences(&logic.sort(rules), &logic.sort(set));
        let mut ends = Vec::new();
        for is_closed in self.closedness(rules, set).into_iter().filter(|_| !absences.is_empty()) {
            let ends_closed = logic.replace(is_closed, set, pattern.call);
            ends.extend(pattern.counters.is_empty().then_some(ends_closed));
            for (test, rounds) in
                absences.iter().flat_map(|it| pattern.counters.iter().map(move |n| (it, *n)))
            {
                let suffice = logic.at_most(self.tally(test, rules, Some(set)), as_integer(logic, rounds));
                ends.push(logic.implies(logic.or([is_closed, suffice]), ends_closed));
            }
        }
        ends
    }

    /// For each way to read a rule: that `call` applies every rule to `set` once, and what else it may then do.
    fn rounds(&self, call: Term, rules: Term, set: Term) -> Vec<Vec<Term>> {
        let logic = self.logic;
        let round = |(rule, cause, effect)| {
            let applied = |result| {
                logic.for_all(
                    rules,
                    rule,
                    logic.implies(logic.contains(set, cause), logic.contains(result, effect)),
                )
            };
            let (map, args) =
                logic.close_loop(LoopKind::Each(EachKind::Map), &[rules], &[rule], logic.total(effect));
            let item = logic.item_variable(call);
            let is_named =
                logic.or([logic.contains(set, item), logic.contains(logic.call(map, &args).value, item)]);
            vec![
                applied(call),
                logic.implies(applied(set), self.subset(call, set)),
                logic.for_all(call, item, is_named),
                logic.ite(
                    applied(set),
                    logic.equal(call, set),
                    logic.less(logic.length(set), logic.length(call)),
                ),
            ]
        };
        self.readings(rules, set).into_iter().map(round).collect()
    }

    /// A variable for a rule, with one name in it that may bring in another.
    fn readings(&self, rules: Term, set: Term) -> Vec<(Term, Term, Term)> {
        let logic = self.logic;
        let names = self.names(&logic.sort(rules), &logic.sort(set));
        let pairs = names
            .iter()
            .flat_map(|cause| names.iter().filter(move |it| *it != cause).map(move |it| (cause, it)));
        let reading = |(cause, effect): (&Term, &Term)| {
            let rule = logic.item_variable(rules);
            (rule, logic.instantiate(*cause, &[rule]), logic.instantiate(*effect, &[rule]))
        };
        pairs.map(reading).collect()
    }

    /// The ways to say that `set` is closed under `rules`: those of the goal, and that one name brings in another.
    fn closedness(&self, rules: Term, set: Term) -> Vec<Term> {
        let logic = self.logic;
        let sorts = [logic.sort(rules), logic.sort(set)];
        let suits = |def: &&_| matches!(logic.callee(**def), Callee::Loop(each) if each.params == sorts);
        let mut ways: Vec<_> =
            self.quantifiers.iter().filter(suits).map(|it| logic.call(*it, &[rules, set]).value).collect();
        for (rule, cause, effect) in self.readings(rules, set) {
            ways.push(logic.for_all(
                rules,
                rule,
                logic.implies(logic.contains(set, cause), logic.contains(set, effect)),
            ));
        }
        ways
    }
}
