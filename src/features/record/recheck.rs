//! From a record and the source to queries, and from a solver's replies to an outcome for each claim.
//! **Trusted** to confirm a claim only if every query behind it was derived here and refuted.

use std::panic::{AssertUnwindSafe, catch_unwind};

use flang_kernel::derivation::{Aim, Dependencies};
use flang_kernel::encode::Property;
use flang_lang::diagnostic::FileId;
use flang_lang::diagnostic::problem::Flaw;
use flang_lang::ir::ClaimId;
use flang_solver::{Answer, GaveUp, Query, Solver};

use super::archive::{Archive, sha256};
use super::format::{Directory, RecordedProgram};
use crate::driver::{Module, Typed};

#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    Unsatisfiable,
    Satisfiable,
    /// What the solver said instead, or that its time ran out.
    Other(String),
}

pub enum Outcome {
    Confirmed {
        queries: usize,
        uses_library: bool,
    },
    /// Nothing is known of `step`, which is the claim or something that it rests on.
    Unconfirmed {
        step: Aim,
        doubt: Doubt,
    },
    /// The solver has a model of a query that Z3 refuted.
    Contradicted {
        step: Aim,
        query: String,
    },
    NotRecorded,
}

pub enum Doubt {
    NoAnswer {
        query: Option<String>,
        said: String,
    },
    NotRecorded,
    /// A later release may have other rules, or another library.
    DoesNotFollow,
}

struct Obligation {
    script: String,
    /// Where the record has the same text.
    path: Option<String>,
}

pub struct Obligations<'m> {
    pub typed: Typed<'m>,
    dependencies: Dependencies,
    /// For each step, if it could be followed.
    steps: Vec<Option<Vec<Obligation>>>,
    /// What was proved from parts of a library that ours lacks.
    outdated: Vec<Aim>,
}

/// Stands in for the solver, and notes the queries that it lets pass.
struct Collector<'c> {
    /// Each path and text. With `None`, every query passes.
    recorded: Option<&'c [(&'c String, &'c String)]>,
    obligations: Vec<Obligation>,
}

impl Solver for Collector<'_> {
    fn solve(&mut self, query: &Query, _: &dyn Fn() -> bool) -> Answer {
        let script = super::script(query);
        let same = self.recorded.map(|all| all.iter().find(|(_, text)| **text == script));
        if same == Some(None) {
            return Answer::Unknown(GaveUp::Budget);
        }
        self.obligations.push(Obligation { script, path: same.flatten().map(|(path, _)| (*path).clone()) });
        Answer::Unsatisfiable
    }
}

impl<'m> Obligations<'m> {
    /// `module` is loaded from the path of `recorded`, and no solver has looked at it.
    pub fn derive(archive: &Archive, recorded: &RecordedProgram, module: &'m Module) -> Result<Self, Flaw> {
        let (sources, root) = (&module.linked.sources, module.linked.sources.path(FileId::ROOT));
        let mut expected = recorded.sources.iter();
        let changed = super::own_files(sources)
            .find(|(_, text)| expected.next().is_none_or(|it| it.sha256 != sha256(text)));
        if let Some(file) =
            changed.map(|(path, _)| path).or(expected.next().map(|source| source.name.as_str()))
        {
            return Err(Flaw::SourceChanged { file: file.to_owned() });
        }
        let typed = module.typed().ok_or_else(|| Flaw::Rejected { file: root.to_owned() })?;
        let (program, plain, directory) = (typed.program, typed.termination, Directory::of(typed.program));
        let malformed = |detail: &str| Flaw::Malformed { detail: detail.to_owned() };
        let is_ours = archive.record.flang == crate::BUILD;
        let (mut readable, mut derivations, mut outdated) = (Vec::new(), Vec::new(), Vec::new());
        for step in &recorded.steps {
            match directory.derivation(step) {
                Some(derivation) => {
                    readable.push(step);
                    derivations.push(derivation);
                }
                None if is_ours => return Err(malformed("a name that the program lacks")),
                None => outdated.extend(directory.aim(&step.proves)),
            }
        }
        let dependencies =
            Dependencies::of(program, plain, &derivations).ok_or_else(|| malformed("a step is repeated"))?;
        if !dependencies.circular.is_empty() {
            return Err(Flaw::Circular);
        }

        let mut steps = Vec::new();
        for (position, (step, derivation)) in readable.into_iter().zip(&derivations).enumerate() {
            let stored: Option<Vec<_>> =
                step.queries.iter().map(|path| archive.files.get_key_value(path)).collect();
            let stored = stored.ok_or_else(|| malformed("a query is missing"))?;
            let termination = dependencies.termination(position, program, plain);
            let follow = |recorded| {
                let mut collector = Collector { recorded, obligations: Vec::new() };
                // The rules take for granted what the search never gets wrong, and a forged step may.
                let follows = catch_unwind(AssertUnwindSafe(|| {
                    derivation.check(program, &termination, &mut collector, 0)
                }));
                follows.unwrap_or(false).then_some(collector.obligations)
            };
            steps.push(match follow(Some(&stored)) {
                None if !is_ours => follow(None),
                None => return Err(Flaw::DoesNotFollow { step: serde_json::json!(step.proves).to_string() }),
                followed => followed,
            });
        }
        Ok(Self { typed, dependencies, steps, outdated })
    }

    pub fn scripts(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().flatten().flatten().map(|obligation| obligation.script.as_str())
    }

    /// For each claim of the file itself, in source order. `reply` knows each of the [`scripts`](Self::scripts).
    pub fn outcomes(&self, reply: &dyn Fn(&str) -> Reply) -> Vec<(ClaimId, Outcome)> {
        let span = |claim: &ClaimId| self.typed.program.claim(*claim).span;
        let mut claims: Vec<_> =
            self.typed.claims().filter(|claim| span(claim).file == FileId::ROOT).collect();
        claims.sort_by_key(span);
        claims
            .into_iter()
            .map(|claim| (claim, self.outcome(Aim::Property(Property::Claim(claim)), reply)))
            .collect()
    }

    fn outcome(&self, aim: Aim, reply: &dyn Fn(&str) -> Reply) -> Outcome {
        if !self.dependencies.positions.contains_key(&aim) && !self.outdated.contains(&aim) {
            return Outcome::NotRecorded;
        }
        let (mut doubts, mut queries, mut uses_library) = (Vec::new(), 0, false);
        for step in self.dependencies.behind(aim) {
            let obligations =
                match self.dependencies.positions.get(&step).map(|position| &self.steps[*position]) {
                    Some(Some(obligations)) => Ok(obligations.as_slice()),
                    Some(None) => Err(Doubt::DoesNotFollow),
                    None if step.is_of_library(self.typed.program) => {
                        uses_library = true;
                        continue;
                    }
                    None if self.outdated.contains(&step) => Err(Doubt::DoesNotFollow),
                    None => Err(Doubt::NotRecorded),
                };
            for Obligation { script, path } in
                obligations.map_err(|doubt| doubts.push((step, doubt))).unwrap_or_default()
            {
                let said = match (reply(script), path) {
                    (Reply::Unsatisfiable, _) => {
                        queries += 1;
                        continue;
                    }
                    (Reply::Satisfiable, Some(path)) => {
                        return Outcome::Contradicted { step, query: path.clone() };
                    }
                    // Z3 never saw this query, and it may allow more than the program does.
                    (Reply::Satisfiable, None) => "sat".to_owned(),
                    (Reply::Other(said), _) => said,
                };
                doubts.push((step, Doubt::NoAnswer { query: path.clone(), said }));
            }
        }
        match doubts.into_iter().next() {
            Some((step, doubt)) => Outcome::Unconfirmed { step, doubt },
            None => Outcome::Confirmed { queries, uses_library },
        }
    }
}
