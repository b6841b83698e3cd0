//! Making a record. Each derivation is followed as `recheck` will follow it, and is kept with the queries
//! that Z3 refuted on the way.

use std::collections::BTreeMap;

use flang_kernel::derivation::{Aim, Dependencies, Derivation};
use flang_kernel::encode::Property;
use flang_kernel::verdict::Verdicts;
use flang_lang::diagnostic::FileId;
use flang_lang::ir::ClaimId;
use flang_lang::termination;
use flang_prover::{ProgramContext, SolverPool, Stage, share_out};
use flang_solver::{Answer, Query, Solver};
use rustc_hash::FxHashSet;

use super::archive::{Archive, sha256};
use super::format::{Directory, FORMAT, Record, RecordedCheck, RecordedProgram, Source};
use crate::driver::Typed;

/// The second is for the few queries that the search had more time for.
const BUDGETS: [f64; 2] = [700_000.0, 10_000_000.0];
/// Of the digest that names a query.
const NAME_DIGITS: usize = 24;

#[derive(Default)]
pub struct Recorder {
    programs: Vec<RecordedProgram>,
    files: BTreeMap<String, String>,
}

struct Refuted<'s> {
    solver: &'s mut dyn Solver,
    scripts: Vec<String>,
}

impl Solver for Refuted<'_> {
    fn solve(&mut self, query: &Query, interrupted: &dyn Fn() -> bool) -> Answer {
        let answer = self.solver.solve(query, interrupted);
        self.scripts.extend((answer == Answer::Unsatisfiable).then(|| super::script(query)));
        answer
    }
}

impl Recorder {
    /// Returns the file's own proved claims that the record will not let anyone confirm.
    pub fn add(
        &mut self,
        path: String,
        typed: Typed,
        (verdicts, mut derivations): (&Verdicts, Vec<Derivation>),
        effort: f64,
        pool: &mut dyn SolverPool,
    ) -> Vec<ClaimId> {
        let (program, plain) = (typed.program, &termination::analyse(typed.program));
        let property =
            |derivation: &Derivation| if let Aim::Property(it) = derivation.aim { Some(it) } else { None };
        derivations.sort_by_key(property);
        derivations.dedup_by_key(|derivation| derivation.aim);
        if plain.open_recursions().iter().any(|open| typed.termination.terminates(open.members[0])) {
            let claims = verdicts.proved().into_iter().map(Property::Claim);
            let mut proved: Vec<_> = claims.chain(derivations.iter().filter_map(property)).collect();
            proved.sort();
            proved.dedup();
            let context = ProgramContext { program, termination: plain, compiled: &typed.compile() };
            derivations.extend(flang_prover::derive_measures(context, &proved, pool.worker().solver));
        }

        let aim = |claim: &ClaimId| Aim::Property(Property::Claim(*claim));
        let proved =
            verdicts.claims.iter().filter(|verdict| verdict.is_proved()).map(|verdict| verdict.claim);
        let mut own: Vec<_> =
            proved.filter(|claim| program.claim(*claim).span.file == FileId::ROOT).collect();
        let Some(dependencies) = Dependencies::of(program, plain, &derivations) else { return own };
        let needed: FxHashSet<_> = own.iter().flat_map(|claim| dependencies.behind(aim(claim))).collect();
        let mut wanted: Vec<_> = derivations.iter().enumerate().collect();
        wanted.retain(|(position, it)| needed.contains(&it.aim) && !dependencies.circular.contains(position));

        let stage = Stage { label: "record", total: Some(wanted.len()) };
        let scripts = share_out(pool, stage, &wanted, |(position, derivation), worker| {
            let termination = dependencies.termination(*position, program, plain);
            BUDGETS.into_iter().find_map(|budget| {
                let mut solver = Refuted { solver: worker.solver, scripts: Vec::new() };
                derivation
                    .check(program, &termination, &mut solver, (budget * effort.max(1.0)) as u32)
                    .then_some(solver.scripts)
            })
        });
        let (directory, mut steps, mut recorded) = (Directory::of(program), Vec::new(), FxHashSet::default());
        for ((_, derivation), scripts) in wanted.into_iter().zip(scripts) {
            let queries =
                scripts.map(|scripts| scripts.into_iter().map(|script| self.keep_query(script)).collect());
            if let Some(step) = queries.and_then(|queries| directory.step(derivation, queries)) {
                steps.push(step);
                recorded.insert(derivation.aim);
            }
        }
        let source = |(path, text): (&str, &str)| Source {
            name: path.rsplit('/').next().unwrap_or(path).to_owned(),
            sha256: sha256(text),
        };
        let sources = super::own_files(typed.sources).map(source).collect();
        self.programs.push(RecordedProgram { path, sources, steps });

        let is_covered = |aim: &Aim| recorded.contains(aim) || aim.is_of_library(program);
        own.retain(|claim| !dependencies.behind(aim(claim)).iter().all(is_covered));
        own
    }

    fn keep_query(&mut self, script: String) -> String {
        let path = format!("queries/{}.smt2", &sha256(&script)[..NAME_DIGITS]);
        self.files.insert(path.clone(), script);
        path
    }

    pub fn finish(self, check: RecordedCheck) -> Archive {
        let (flang, z3) = (crate::BUILD.to_owned(), flang_solver::version().to_owned());
        Archive {
            record: Record { record: FORMAT, flang, z3, programs: self.programs, check: Some(check) },
            files: self.files,
        }
    }
}
