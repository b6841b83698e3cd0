//! Goals that a rule has shown to hold.

use serde::{Deserialize, Serialize};

use super::Consequence;
use crate::encode::{Encoder, Goal, Inlining, Property};
use crate::logic::Term;
use crate::theory::Stamp;

/// A goal that is true if its lemmas are.
#[derive(Clone, Debug)]
pub struct Valid {
    /// Of the arena that holds the terms of `goal`.
    arena: Stamp,
    goal: Goal,
    lemmas: Vec<Property>,
    /// An induction has none.
    pub trace: Option<UnfoldingTrace<Term>>,
    /// Otherwise simplification alone was enough.
    pub by_solver: bool,
}

/// The caller's search for a proof of a goal.
pub type Tactic<'t> = dyn FnMut(&Goal) -> Option<Valid> + 't;

impl Valid {
    pub(super) fn new(encoder: &Encoder, goal: Goal, lemmas: Vec<Property>) -> Valid {
        Valid { arena: encoder.logic.stamp, goal, lemmas, trace: None, by_solver: true }
    }

    pub fn lemmas(&self) -> &[Property] {
        &self.lemmas
    }

    /// Every rule that takes a proof from its caller asks this first.
    pub(super) fn proves(&self, encoder: &Encoder, goal: &Goal) -> bool {
        self.arena == encoder.logic.stamp && self.goal == *goal
    }
}

/// The steps from a goal to one formula, by which a record lets the rules find it again.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct UnfoldingTrace<T> {
    pub inlining: Inlining,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    pub folds: Vec<Invariants<T>>,
    pub unfoldings: usize,
    /// Of a proof by tables: for each part in turn, nothing if it was split, and else how it was closed.
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Option<(Consequence, UnfoldingTrace<T>)>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Invariants<T> {
    pub fold: T,
    /// Parameter 0 is the accumulator, and parameter 1 the number of rounds done.
    pub invariants: Vec<T>,
    /// That each holds at the start; that a round keeps each; perhaps that a round returns.
    #[serde(rename = "routes")]
    pub traces: Vec<UnfoldingTrace<T>>,
}

impl<T: Copy> UnfoldingTrace<T> {
    pub fn try_map<U>(&self, change: &mut dyn FnMut(T) -> Option<U>) -> Option<UnfoldingTrace<U>> {
        let mut folds = Vec::new();
        for Invariants { fold, invariants, traces } in &self.folds {
            folds.push(Invariants {
                fold: change(*fold)?,
                invariants: invariants.iter().map(|it| change(*it)).collect::<Option<_>>()?,
                traces: traces.iter().map(|trace| trace.try_map(change)).collect::<Option<_>>()?,
            });
        }
        let parts = self.parts.iter().map(|part| match part {
            Some((consequence, trace)) => Some(Some((*consequence, trace.try_map(change)?))),
            None => Some(None),
        });
        Some(UnfoldingTrace {
            inlining: self.inlining,
            folds,
            unfoldings: self.unfoldings,
            parts: parts.collect::<Option<_>>()?,
        })
    }
}
