//! What each derivation rests on, and the order in which the kernel can discharge them.

use flang_kernel::encode::Property;
use flang_kernel::rules::{self, Conditional};
use flang_kernel::{Assertion, Theorem, Theory};
use flang_lang::callgraph::{CallGraph, breadth_first, strong_components};
use flang_lang::ir::{ClaimId, DeclarationId, Program};
use flang_lang::termination::Termination;
use flang_solver::Solver;
use rustc_hash::FxHashMap;

use super::Derivation;

pub struct Dependencies<'p> {
    theory: Theory<'p>,
    pub derivations: Vec<Derivation>,
    /// The derivation of each assertion.
    pub positions: FxHashMap<Assertion, usize>,
    /// The derivations with a lemma that rests on them in turn.
    pub circular: Vec<usize>,
    /// For each derivation, all that it assumes.
    needs: Vec<Vec<Assertion>>,
    /// Those that need each other, each group after all that it needs.
    groups: Vec<Vec<usize>>,
}

impl<'p> Dependencies<'p> {
    /// `plain` is what the source alone shows of termination. `None` if two derivations have one assertion.
    pub fn of(program: &'p Program, plain: &'p Termination, derivations: Vec<Derivation>) -> Option<Self> {
        let positions: FxHashMap<_, _> = derivations.iter().map(|it| it.assertion).zip(0..).collect();
        (positions.len() == derivations.len()).then_some(())?;
        let call_graph = CallGraph::of(program);
        let outright = |derivation: &Derivation| {
            let mut lemmas: Vec<_> = derivation.lemmas.iter().copied().map(Assertion::Property).collect();
            // That a function returns is shown along its recursion, which must end, as must all below it.
            if let Assertion::Property(Property::Returns(function)) = derivation.assertion
                && !derivation.hypotheses.is_empty()
                && !plain.terminates(function)
            {
                let reached = call_graph.reach(&[DeclarationId::Function(function)]);
                let cycles = reached.iter().filter_map(|it| it.as_function()).map(Assertion::Termination);
                lemmas.extend(cycles.filter(|cycle| positions.contains_key(cycle)));
            }
            lemmas
        };
        let outright: Vec<_> = derivations.iter().map(outright).collect();
        let mut needs = outright.clone();
        for (needs, derivation) in needs.iter_mut().zip(&derivations) {
            needs.extend(derivation.hypotheses.iter().copied().map(Assertion::Property));
        }

        let derived =
            |all: &[Assertion]| all.iter().filter_map(|it| positions.get(it)).copied().collect::<Vec<_>>();
        let edges =
            needs.iter().zip(0..).flat_map(|(all, from)| derived(all).into_iter().map(move |to| (from, to)));
        let groups = strong_components(derivations.len(), edges);
        let mut circular = Vec::new();
        for group in &groups {
            let is_circular = |at: &&usize| derived(&outright[**at]).iter().any(|it| group.contains(it));
            circular.extend(group.iter().filter(is_circular));
        }
        Some(Self { theory: Theory::new(program, plain), derivations, positions, circular, needs, groups })
    }

    /// Follows the derivation at `position`, as if the cycles that it needs were known to end.
    pub fn follow(&self, position: usize, solver: &mut dyn Solver, budget: u32) -> Option<Conditional> {
        let cycle = |it: &Assertion| if let Assertion::Termination(first) = it { Some(*first) } else { None };
        let cycles: Vec<_> = self.needs[position].iter().filter_map(cycle).collect();
        let derivation = &self.derivations[position];
        self.theory.supposing_termination(&cycles, |theory| derivation.follow(theory, solver, budget))
    }

    /// The theorems that the kernel makes of the library and of what `follow` gives for each position.
    pub fn discharge(&self, follow: &dyn Fn(usize) -> Option<Conditional>) -> FxHashMap<Assertion, Theorem> {
        let mut theorems = FxHashMap::default();
        for group in &self.groups {
            let proved = |assertion| theorems.get(&assertion).cloned().or_else(|| self.of_library(assertion));
            let group: Option<Vec<_>> = group.iter().map(|position| follow(*position)).collect();
            let made = group.and_then(|group| rules::discharge(self.theory, &group, &proved));
            theorems.extend(made.into_iter().flatten().map(|it: Theorem| (it.assertion(), it)));
        }
        theorems
    }

    /// The form in which `claim` was derived.
    pub fn form_of(&self, claim: ClaimId) -> Assertion {
        let derived = Assertion::forms_of(claim).into_iter().find(|it| self.positions.contains_key(it));
        derived.unwrap_or(Assertion::claim(claim))
    }

    /// A claim of the library needs no derivation.
    pub fn of_library(&self, assertion: Assertion) -> Option<Theorem> {
        let Assertion::Property(Property::Claim(claim)) = assertion else { return None };
        rules::assume_library(self.theory, claim)
    }

    /// `assertion` and all that it rests on at any remove, nearest first.
    pub fn behind(&self, assertion: Assertion) -> Vec<Assertion> {
        let needs = |it| self.positions.get(&it).into_iter().flat_map(|at| &self.needs[*at]).copied();
        breadth_first(vec![assertion], needs)
    }
}
