//! From a record and the source to queries, and from a solver's replies to an outcome for each claim.
//!
//! The kernel's rules derive the queries while a stand-in answers for the solver. What they conclude is
//! handed back to the kernel for discharge only once the second solver has refuted every one of those queries.

use std::panic::{AssertUnwindSafe, catch_unwind};

use flang_kernel::rules::{Assumption, Conditional};
use flang_kernel::{Assertion, Theorem};
use flang_lang::diagnostic::FileId;
use flang_lang::diagnostic::problem::Flaw;
use flang_lang::ir::ClaimId;
use flang_prover::derivation::Dependencies;
use flang_solver::{Answer, GaveUp, Query, Solver};

use super::archive::Archive;
use super::format::{Directory, RecordedProgram};
use crate::driver::{Module, Typed};
use crate::features::call::sha256;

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
        step: Assertion,
        doubt: Doubt,
    },
    /// The solver has a model of a query that Z3 refuted.
    Contradicted {
        step: Assertion,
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
    dependencies: Dependencies<'m>,
    /// For each step, if it could be followed.
    steps: Vec<Option<(Conditional, Vec<Obligation>)>>,
    /// What was proved from parts of a library that ours lacks.
    outdated: Vec<Assertion>,
}

/// Stands in for the solver, and notes the queries that it lets pass.
struct Collector<'c> {
    /// Each path and text.
    recorded: &'c [(&'c String, &'c String)],
    /// Whether a query may differ from those.
    is_lenient: bool,
    obligations: Vec<Obligation>,
}

impl Solver for Collector<'_> {
    fn solve(&mut self, query: &Query, _: &dyn Fn() -> bool) -> Answer {
        let script = super::script(query);
        let path = self.recorded.iter().find(|(_, text)| **text == script).map(|(path, _)| (*path).clone());
        // A step that needed sequences may have a model without them.
        let has_sequences = |script: &str| script.contains("(Seq Int)") || script.contains("(seq.");
        let earlier = self.recorded.get(self.obligations.len());
        let is_as_strong = has_sequences(&script) || earlier.is_none_or(|(_, text)| !has_sequences(text));
        if path.is_none() && !(self.is_lenient && is_as_strong) {
            return Answer::Unknown(GaveUp::Budget);
        }
        self.obligations.push(Obligation { script, path });
        Answer::Unsatisfiable
    }
}

impl<'m> Obligations<'m> {
    /// `module` is loaded from the path of `recorded`, and no solver has looked at it.
    pub fn derive(archive: &Archive, recorded: &RecordedProgram, module: &'m Module) -> Result<Self, Flaw> {
        let sources = &module.linked.sources;
        let root = sources.path(FileId::ROOT);
        let mut expected = recorded.sources.iter();
        let changed = super::own_files(sources)
            .find(|(_, text)| expected.next().is_none_or(|it| it.sha256 != sha256(text)));
        if let Some(file) = changed.map(|(path, _)| path).or(expected.next().map(|it| it.name.as_str())) {
            return Err(Flaw::SourceChanged { file: file.to_owned() });
        }
        let typed = module.typed().ok_or_else(|| Flaw::Rejected { file: root.to_owned() })?;
        let directory = Directory::of(typed.program);
        let malformed = |detail: &str| Flaw::Malformed { detail: detail.to_owned() };
        let is_ours = archive.record.flang == crate::BUILD;
        let mut readable = Vec::new();
        let mut derivations = Vec::new();
        let mut outdated = Vec::new();
        for step in &recorded.steps {
            match directory.derivation(step) {
                Some(derivation) => {
                    readable.push(step);
                    derivations.push(derivation);
                }
                None if is_ours => return Err(malformed("a name that the program lacks")),
                None => outdated.extend(directory.assertion(&step.proves)),
            }
        }
        let dependencies = Dependencies::of(typed.program, typed.termination, derivations)
            .ok_or_else(|| malformed("a step is repeated"))?;
        if !dependencies.circular.is_empty() {
            return Err(Flaw::Circular);
        }

        let mut steps = Vec::new();
        for (position, step) in readable.into_iter().enumerate() {
            let stored: Option<Vec<_>> =
                step.queries.iter().map(|it| archive.files.get_key_value(it)).collect();
            let stored = stored.ok_or_else(|| malformed("a query is missing"))?;
            let follow = |is_lenient| {
                let mut collector = Collector { recorded: &stored, is_lenient, obligations: Vec::new() };
                // The kernel panics on an ill-sorted term, which a forged step may lead to.
                let follows =
                    catch_unwind(AssertUnwindSafe(|| dependencies.follow(position, &mut collector, 0)));
                Some((follows.ok()??, collector.obligations))
            };
            steps.push(match follow(false) {
                None if !is_ours => follow(true),
                None => return Err(Flaw::DoesNotFollow { step: serde_json::json!(step.proves).to_string() }),
                followed => followed,
            });
        }
        Ok(Self { typed, dependencies, steps, outdated })
    }

    pub fn scripts(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().flatten().flat_map(|(_, obligations)| obligations).map(|it| it.script.as_str())
    }

    /// For each claim of the file itself, in source order. `reply` knows each of the [`scripts`](Self::scripts).
    pub fn outcomes(&self, reply: &dyn Fn(&str) -> Reply) -> Vec<(ClaimId, Outcome)> {
        let span = |claim: &ClaimId| self.typed.program.claim(*claim).span;
        let mut claims: Vec<_> = self.typed.claims().filter(|it| span(it).file == FileId::ROOT).collect();
        claims.sort_by_key(span);
        let theorems = self.dependencies.discharge(&|position| {
            let (conditional, obligations) = self.steps[position].as_ref()?;
            let is_refuted = |it: &Obligation| reply(&it.script) == Reply::Unsatisfiable;
            obligations.iter().all(is_refuted).then(|| conditional.clone())
        });
        let outcome = |assertion| self.outcome(assertion, theorems.get(&assertion), reply);
        claims.into_iter().map(|claim| (claim, outcome(self.dependencies.form_of(claim)))).collect()
    }

    /// Only `theorem` confirms. The walk counts the queries, and finds what to blame if there is none.
    fn outcome(
        &self,
        assertion: Assertion,
        theorem: Option<&Theorem>,
        reply: &dyn Fn(&str) -> Reply,
    ) -> Outcome {
        if !self.dependencies.positions.contains_key(&assertion) && !self.outdated.contains(&assertion) {
            return Outcome::NotRecorded;
        }
        let mut doubts = Vec::new();
        let mut queries = 0;
        for step in self.dependencies.behind(assertion) {
            let obligations = match self.dependencies.positions.get(&step).map(|at| &self.steps[*at]) {
                Some(Some((_, obligations))) => Ok(obligations.as_slice()),
                Some(None) => Err(Doubt::DoesNotFollow),
                None if self.dependencies.of_library(step).is_some() => continue,
                None if self.outdated.contains(&step) => Err(Doubt::DoesNotFollow),
                None => Err(Doubt::NotRecorded),
            };
            let obligations = obligations.map_err(|doubt| doubts.push((step, doubt))).unwrap_or_default();
            for Obligation { script, path } in obligations {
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
        match (doubts.into_iter().next(), theorem) {
            (Some((step, doubt)), _) => Outcome::Unconfirmed { step, doubt },
            (None, Some(theorem)) => {
                Outcome::Confirmed { queries, uses_library: theorem.rests_on(Assumption::Library) }
            }
            (None, None) => Outcome::Unconfirmed { step: assertion, doubt: Doubt::DoesNotFollow },
        }
    }
}
