//! Pairs of programs for `flang review`: whenever an edit lets an old clause fail on some input, the
//! review must not end well.

mod scene;

use std::fmt::{self, Display, Formatter};

use flang_solver::Solver;
use flang_verify::testbed::review::{broken_proposition, lost_claim, review};
use proptest::collection::vec;
use proptest::prelude::{Strategy, any};
use proptest::prop_oneof;
use proptest::sample::{Index, select};

use crate::edit::edits;
use crate::program::programs;
use crate::program::tape::Tape;

#[derive(Clone, Debug)]
pub struct Revision {
    /// The scene that it comes from.
    pub kind: &'static str,
    pub old: String,
    pub new: String,
}

/// Mostly a scene with a few of its choices made again; else any generated program, edited as text.
pub fn revisions() -> impl Strategy<Value = Revision> {
    let of_scene =
        (select(&scene::ALL), vec(any::<u32>(), scene::MOST_CHOICES), vec(any::<(Index, u32)>(), 1..=3));
    let of_scene = of_scene.prop_map(|(scene, old, changes)| {
        let mut new = old.clone();
        changes.into_iter().for_each(|(place, choice)| new[place.index(scene.choices)] = choice);
        let [old, new] = [old, new].map(|choices| (scene.write)(&mut Tape::new(choices)));
        Revision { kind: scene.name, old, new }
    });
    let of_program = (programs(), edits()).prop_map(|(old, edit)| Revision {
        kind: "program",
        new: edit.apply(&old),
        old,
    });
    prop_oneof![5 => of_scene, 1 => of_program]
}

/// A revision in which running both versions showed a claim to be lost.
pub struct Loss {
    pub revision: Revision,
    pub evidence: String,
}

impl Revision {
    pub fn loss(self) -> Option<Loss> {
        (self.old != self.new).then_some(())?;
        let by_blend = || self.blends().iter().find_map(|blend| broken_proposition(&self.old, blend));
        let evidence = lost_claim(&self.old, &self.new).or_else(by_blend)?;
        Some(Loss { revision: self, evidence })
    }

    /// The old propositions beside the new functions, and beside all the new ones but one.
    fn blends(&self) -> Vec<String> {
        let is_proposition = |declaration: &&str| declaration.starts_with("proposition");
        let (propositions, old): (Vec<_>, Vec<_>) =
            declarations(&self.old).into_iter().partition(is_proposition);
        let new: Vec<_> = declarations(&self.new).into_iter().filter(|it| !is_proposition(it)).collect();
        let name = |declaration: &str| declaration.split('»').next().map(str::to_owned);
        let blend = |kept: Option<&str>| {
            let functions = new.iter().map(|it| kept.filter(|kept| name(kept) == name(it)).unwrap_or(it));
            functions.chain(propositions.iter().copied()).collect::<Vec<_>>().join("\n")
        };
        let changed = old.into_iter().filter(|it| it.contains("function «") && !new.contains(it));
        [None].into_iter().chain(changed.map(Some)).filter(|_| !propositions.is_empty()).map(blend).collect()
    }
}

fn declarations(source: &str) -> Vec<&str> {
    let starts = source
        .match_indices('\n')
        .map(|(at, _)| at + 1)
        .filter(|at| source[*at..].starts_with(char::is_alphabetic));
    let bounds: Vec<_> = [0].into_iter().chain(starts).chain([source.len()]).collect();
    bounds.windows(2).map(|pair| source[pair[0]..pair[1]].trim_end()).collect()
}

impl Loss {
    /// The exit code of the review, or else what it printed as it ended well.
    pub fn review(&self, solver: &mut dyn Solver) -> Result<u8, String> {
        let (code, report) = review(&self.revision.old, &self.revision.new, solver);
        if code == 0 { Err(report) } else { Ok(code) }
    }
}

impl Display for Loss {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{}\n--- old\n{}--- new\n{}", self.evidence, self.revision.old, self.revision.new)
    }
}
