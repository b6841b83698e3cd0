//! What a call does to sizes and to counts of items.

use flang_kernel::logic::{Callee, LoopKind, Op, Sort, Term};
use flang_lang::ir::{EachKind, NumberKind};

use super::Search;
use super::calls::{Pattern, as_integer, def_of};
use super::fitting::Relation;
use super::observers::{Observer, Test, is_zero, sum};
use super::proofs::{Lemma, Tier};
use crate::induction::lemmas::Mask;

impl Search<'_, '_> {
    /// The size of each collection in the result, and of all together.
    pub fn size_contracts(&mut self, pattern: &Pattern, observer: &Observer) -> Vec<Lemma> {
        let logic = self.logic;
        let mut targets: Vec<_> =
            pattern.results.iter().map(|it| (it.guard, self.observe(observer, it.term, None))).collect();
        targets.retain(|(_, size)| *size != logic.integer(0));
        let triggers = targets.iter().map(|(_, size)| vec![*size]).collect();
        if targets.len() > 1 {
            let guard = logic.and(targets.iter().map(|(guard, _)| *guard));
            targets.push((guard, sum(logic, targets.iter().map(|(_, size)| *size))));
        }
        let mut parts = Vec::new();
        let mut is_exact = true;
        for (guard, size) in targets {
            let mask = pattern.admissible & self.samples.mask(guard);
            let exact = self.determine(pattern, size, mask);
            is_exact &= exact.is_some();
            let facts = exact.map_or_else(|| self.size_bounds(pattern, size, mask), |it| vec![it]);
            parts.extend(facts.into_iter().map(|fact| logic.implies(guard, fact)));
        }
        let mut lemmas =
            vec![Lemma { is_exact, ..Lemma::about(logic, pattern, Tier::Size, parts, triggers) }];
        if !is_exact && *observer == Observer::Size {
            lemmas.extend(self.growth(pattern));
        }
        lemmas
    }

    /// What a call that gives an integer or a number counts.
    pub fn count_contract(&mut self, pattern: &Pattern) -> Option<Lemma> {
        let logic = self.logic;
        let call = pattern.call;
        let mut parts = vec![self.determine(pattern, as_integer(logic, call), pattern.admissible)?];
        if logic.sort(call) == Sort::Number {
            let exact = logic.op(Op::NumberOf, &[as_integer(logic, call)], Sort::Number);
            parts.extend([logic.test(Op::FitsKind(NumberKind::Integer), &[call]), logic.equal(call, exact)]);
        }
        Some(Lemma::about(logic, pattern, Tier::Size, parts, vec![vec![call]]))
    }

    /// A formula that gives `target` from the inputs.
    fn determine(&mut self, pattern: &Pattern, target: Term, mask: Mask) -> Option<Term> {
        let logic = self.logic;
        let zero = logic.integer(0);
        let plain = self.quantities(pattern);
        let clamp = |it: &Term| {
            if self.observation(*it).is_some() { *it } else { logic.ite(logic.less(*it, zero), zero, *it) }
        };
        let clamped: Vec<_> = plain.iter().map(clamp).collect();
        let mut choices = vec![plain.clone(), clamped];
        choices.dedup();
        let unrounded = choices.clone();
        for features in &unrounded {
            for (position, one) in features.iter().enumerate() {
                let least = |other: &Term| logic.ite(logic.less(*one, *other), *one, *other);
                choices.extend(features[..position].iter().map(|it| [&features[..], &[least(it)]].concat()));
            }
        }
        let counts_items = !self.is_collection(pattern.call) && pattern.results.len() == 1;
        for (collection, item) in self.searches(pattern) {
            let relations = self.relations(&logic.sort(item));
            for test in &relations[..if counts_items { relations.len() } else { 1 }] {
                choices.push([&plain[..], &[self.tally(test, collection, Some(item))]].concat());
            }
        }
        let exact = choices.iter().find_map(|features| self.fit(target, features, mask, Relation::Affine));
        exact
            .or_else(|| unrounded.iter().find_map(|it| self.fit(target, it, mask, Relation::Rounded)))
            .or_else(|| {
                let conditions = self.conditions(pattern);
                self.fit_by_cases(target, &plain, mask, Relation::Affine, &conditions)
            })
    }

    /// What a call may well depend on: whether it is given an item that it has, and the flags that it returns.
    fn conditions(&mut self, pattern: &Pattern) -> Vec<Term> {
        let logic = self.logic;
        let searches = self.searches(pattern).into_iter();
        let mut conditions: Vec<_> =
            searches.map(|(all, item)| is_zero(logic, self.occurrences(all, item))).collect();
        conditions.extend(self.flags(pattern));
        conditions
    }

    fn fit_by_cases(
        &mut self,
        target: Term,
        features: &[Term],
        mask: Mask,
        relation: Relation,
        conditions: &[Term],
    ) -> Option<Term> {
        let logic = self.logic;
        conditions.iter().find_map(|condition| {
            let mut case = |condition| {
                let mask = mask & self.samples.mask(condition);
                self.fit(target, features, mask, relation)
            };
            Some(logic.ite(*condition, case(*condition)?, case(logic.not(*condition))?))
        })
    }

    fn size_bounds(&mut self, pattern: &Pattern, size: Term, mask: Mask) -> Vec<Term> {
        let logic = self.logic;
        let zero = logic.integer(0);
        let mut sizes = self.quantities(pattern);
        sizes.retain(|size| self.observation(*size).is_some());
        let all = sum(logic, sizes.iter().copied());
        let upper = [&sizes[..], &[all, logic.offset(all, 1)]].concat();
        let mut upper = upper.into_iter().map(|bound| logic.at_most(size, bound));
        let mut bounds = Vec::from_iter(upper.find(|it| !sizes.is_empty() && self.is_supported(mask, *it)));
        for given in sizes {
            let lower =
                [logic.at_most(given, size), logic.implies(logic.less(zero, given), logic.less(zero, size))];
            bounds.extend(lower.into_iter().find(|it| self.is_supported(mask, *it)));
        }
        bounds
    }

    /// How many items of the result pass `test`.
    pub fn tally_contract(&mut self, pattern: &Pattern, test: &Test) -> Option<Lemma> {
        let logic = self.logic;
        let zero = logic.integer(0);
        let index = test.index.clone().map(|sort| logic.param(pattern.params.len(), sort));
        let target = self.tally(test, pattern.call, index);
        let mut triggers = self.triggers(target);
        let given = pattern.inputs.iter().filter(|input| !pattern.counters.contains(input));
        let mut features: Vec<_> = given.map(|input| self.tally(test, *input, index)).collect();
        features.retain(|feature| *feature != zero);
        if self.excluded.contains(test) && target != zero {
            triggers.push(vec![pattern.call]);
            let fact = logic
                .implies(logic.and(features.iter().map(|it| is_zero(logic, *it))), is_zero(logic, target));
            return Some(Lemma {
                is_exact: true,
                ..Lemma::about(logic, pattern, Tier::Types, vec![fact], triggers)
            });
        }
        (!triggers.is_empty()).then_some(())?;
        let mask = pattern.admissible;
        let exact = self.fit(target, &features, mask, Relation::Homogeneous);
        let is_exact = exact.is_some();
        let exact = exact.or_else(|| {
            let mut conditions = self.conditions(pattern);
            conditions.extend(
                index
                    .filter(|_| test.is_equality(logic))
                    .map(|it| self.filters(pattern, it))
                    .into_iter()
                    .flatten(),
            );
            self.fit_by_cases(target, &features, mask, Relation::Homogeneous, &conditions)
        });
        let parts = exact.map(|it| vec![it]).unwrap_or_else(|| {
            let mut parts = self.tally_bounds(target, &features, mask);
            parts.extend(self.conservation_by_size(pattern, logic.equal(target, sum(logic, features))));
            parts
        });
        let tier = if test.is_equality(logic) { Tier::Occurrences } else { Tier::Tally };
        let lemma = Lemma::about(logic, pattern, tier, parts, triggers);
        Some(Lemma { is_exact, ..lemma.with_params(index.as_slice()) })
    }

    /// Which items a list that a call gives contains. It follows from their counts, and spares other proofs those.
    pub fn members(&mut self, pattern: &Pattern) -> Option<Lemma> {
        let logic = self.logic;
        let sort = logic.sort(pattern.call);
        let item = logic.param(pattern.params.len(), sort.item()?.clone());
        let is_member = logic.contains(pattern.call, item);
        let source = |input: &Term| match logic.sort(*input) {
            given if given == sort => Some(logic.contains(*input, item)),
            given if given == logic.sort(item) && !pattern.counters.contains(input) => {
                Some(logic.equal(*input, item))
            }
            _ => None,
        };
        let mut sources: Vec<_> = pattern.inputs.iter().filter_map(source).collect();
        sources.retain(|source| self.is_supported(pattern.admissible, logic.implies(*source, is_member)));
        let is_given = logic.or(sources);
        let is_exact = self.holds(pattern.admissible, logic.equal(is_member, is_given));
        let fact =
            if is_exact { logic.equal(is_member, is_given) } else { logic.implies(is_given, is_member) };
        let lemma = Lemma::about(logic, pattern, Tier::Meaning, vec![fact], vec![vec![is_member]]);
        Some(Lemma { subjects: Vec::new(), is_exact, ..lemma.with_params(&[item]) })
    }

    /// What walks two lists in step may keep every item only if one of them is no shorter than the other.
    fn conservation_by_size(&mut self, pattern: &Pattern, conserves: Term) -> Option<Term> {
        let logic = self.logic;
        let [one, other] = self.collections(&pattern.inputs)[..] else { return None };
        (logic.sort(one) == logic.sort(other)).then_some(())?;
        let (one, other) = (self.size(one), self.size(other));
        let conditions = [logic.at_most(one, other), logic.at_most(other, one), logic.equal(one, other)];
        let condition = conditions.into_iter().find(|condition| {
            let mask = pattern.admissible & self.samples.mask(*condition);
            self.is_supported(mask, conserves)
        })?;
        Some(logic.implies(condition, conserves))
    }

    /// The tests by which a call may keep or drop each `item`.
    fn filters(&mut self, pattern: &Pattern, item: Term) -> Vec<Term> {
        let logic = self.logic;
        let args = logic.node(pattern.call).args.clone();
        let mut filters = Vec::new();
        if let Some(Callee::Loop(each)) = def_of(logic, pattern.call).map(|def| logic.callee(def))
            && each.kind == LoopKind::Each(EachKind::Filter)
            && each.params[0].item() == Some(&logic.sort(item))
        {
            filters.push(self.inline(logic.round(&each, &args, item).value));
        }
        for arg in args {
            match logic.sort(arg) {
                Sort::Function(params, result) if *params == [logic.sort(item)] && *result == Sort::Bool => {
                    filters.push(self.inline(logic.test(Op::Apply, &[arg, item])));
                }
                sort if sort == logic.sort(item) => {
                    filters.extend(self.relations(&sort).iter().map(|test| test.at(logic, item, Some(arg))));
                }
                sort if sort == logic.sort(item).list() => {
                    filters.push(is_zero(logic, self.occurrences(arg, item)))
                }
                _ => {}
            }
        }
        filters
    }

    /// That nothing is added, and which inputs have all their items kept at least once.
    fn tally_bounds(&mut self, target: Term, features: &[Term], mask: Mask) -> Vec<Term> {
        let logic = self.logic;
        let all = sum(logic, features.iter().copied());
        let upper = features.iter().chain([&all]).map(|bound| logic.at_most(target, *bound));
        let mut upper = upper.chain([logic.implies(is_zero(logic, all), is_zero(logic, target))]);
        let mut bounds =
            Vec::from_iter(upper.find(|it| !features.is_empty() && self.is_supported(mask, *it)));
        for feature in features {
            let is_kept = logic.implies(is_zero(logic, target), is_zero(logic, *feature));
            bounds.extend(self.is_supported(mask, is_kept).then_some(is_kept));
        }
        bounds
    }

    /// That `calls`, which are over `params`, share out the items of `whole` among them.
    pub fn partition(
        &mut self,
        calls: &[Term],
        params: &[Term],
        whole: Term,
        observer: &Observer,
    ) -> Option<Lemma> {
        let logic = self.logic;
        let index = observer.index().map(|sort| logic.param(params.len(), sort));
        let shares: Vec<_> = calls.iter().map(|call| self.observe(observer, *call, index)).collect();
        let equation = logic.equal(sum(logic, shares.iter().copied()), self.observe(observer, whole, index));
        let premises: Vec<_> = calls.iter().flat_map(|call| self.premises_at(*call)).collect();
        let mask = self.samples.mask_of_all(&premises);
        self.is_supported(mask, equation).then(|| Lemma {
            params: [params, index.as_slice()].concat(),
            premises,
            parts: vec![equation],
            subjects: calls.to_vec(),
            triggers: shares.iter().map(|share| [&[*share], calls].concat()).collect(),
            tier: Tier::Partition,
            ..Lemma::default()
        })
    }
}
