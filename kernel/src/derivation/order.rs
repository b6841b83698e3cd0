//! What each derivation rests on. **Trusted** to let nothing be used in its own proof, except as an
//! induction hypothesis.

use std::borrow::Cow;

use flang_lang::callgraph::{CallGraph, strong_components};
use flang_lang::ir::slice::Numbering;
use flang_lang::ir::{DeclarationId, Program};
use flang_lang::termination::{Measured, OpenRecursion, Termination, analyse_with};
use rustc_hash::FxHashMap;

use super::{Aim, Derivation};
use crate::encode::Property;

pub struct Dependencies {
    /// For each derivation, all that it assumes.
    pub needs: Vec<Vec<Aim>>,
    /// The derivation of each aim.
    pub positions: FxHashMap<Aim, usize>,
    /// The derivations with a lemma that rests on them in turn.
    pub circular: Vec<usize>,
}

impl Dependencies {
    /// `plain` is what the source alone shows of termination. `None` if two derivations have one aim.
    pub fn of(program: &Program, plain: &Termination, derivations: &[Derivation]) -> Option<Dependencies> {
        let positions: FxHashMap<_, _> =
            derivations.iter().enumerate().map(|(at, it)| (it.aim, at)).collect();
        (positions.len() == derivations.len()).then_some(())?;
        let call_graph = CallGraph::of(program);
        let outright = |derivation: &Derivation| {
            let mut aims: Vec<_> = derivation.lemmas.iter().copied().map(Aim::Property).collect();
            // That a function returns is shown along its recursion, which must end, as must all below it.
            if let Aim::Property(Property::Returns(function)) = derivation.aim
                && !derivation.hypotheses.is_empty()
                && !plain.terminates(function)
            {
                let reached = call_graph.reach(&[DeclarationId::Function(function)]);
                let cycles = reached.into_iter().filter_map(DeclarationId::as_function).map(Aim::Termination);
                aims.extend(cycles.filter(|aim| positions.contains_key(aim)));
            }
            aims
        };
        let outright: Vec<_> = derivations.iter().map(outright).collect();
        let with_hypotheses = |(derivation, aims): (&Derivation, &Vec<Aim>)| {
            aims.iter().copied().chain(derivation.hypotheses.iter().copied().map(Aim::Property)).collect()
        };
        let needs: Vec<Vec<Aim>> = derivations.iter().zip(&outright).map(with_hypotheses).collect();

        let known =
            |aims: &[Aim]| aims.iter().filter_map(|aim| positions.get(aim)).copied().collect::<Vec<_>>();
        let edges = needs
            .iter()
            .enumerate()
            .flat_map(|(from, aims)| known(aims).into_iter().map(move |to| (from, to)));
        let mut circular = Vec::new();
        for group in strong_components(derivations.len(), edges) {
            circular.extend(
                group.iter().filter(|at| known(&outright[**at]).iter().any(|lemma| group.contains(lemma))),
            );
        }
        Some(Dependencies { needs, positions, circular })
    }

    /// What may be taken to end while the derivation at `position` is checked: no more than it needs.
    pub fn termination<'t>(
        &self,
        position: usize,
        program: &Program,
        plain: &'t Termination,
    ) -> Cow<'t, Termination> {
        let is_needed =
            |open: &&OpenRecursion| self.needs[position].contains(&Aim::Termination(open.members[0]));
        let members = plain.open_recursions().iter().filter(is_needed).flat_map(|open| &open.members);
        let measured: Measured = members.map(|member| (*member, Vec::new())).collect();
        if measured.is_empty() { Cow::Borrowed(plain) } else { Cow::Owned(analyse_with(program, &measured)) }
    }

    /// `aim` and all that it rests on at any remove, nearest first.
    pub fn behind(&self, aim: Aim) -> Vec<Aim> {
        let mut behind = Numbering::default();
        behind.number(aim);
        let mut next = 0;
        while let Some(aim) = behind.items().get(next).copied() {
            self.positions
                .get(&aim)
                .into_iter()
                .flat_map(|at| &self.needs[*at])
                .for_each(|need| _ = behind.number(*need));
            next += 1;
        }
        behind.items().to_vec()
    }
}
