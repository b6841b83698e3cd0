//! Making a record. Each derivation is followed as `recheck` will follow it, and is kept with the queries
//! that Z3 refuted on the way.

use std::collections::BTreeMap;

use flang_kernel::Assertion;
use flang_kernel::encode::Property;
use flang_kernel::verdict::Verdicts;
use flang_lang::diagnostic::FileId;
use flang_lang::ir::ClaimId;
use flang_lang::termination;
use flang_prover::derivation::{Dependencies, Derivation};
use flang_prover::{SolverPool, Stage, share_out};
use flang_solver::{Answer, Query, Solver};
use rustc_hash::FxHashSet;

use super::archive::Archive;
use super::format::{Directory, FORMAT, Record, RecordedCheck, RecordedProgram, Source};
use crate::driver::Typed;
use crate::features::call::sha256;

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
        let program = typed.program;
        let plain = &termination::analyse(program);
        derivations.sort_by_key(|derivation| derivation.assertion);
        derivations.dedup_by_key(|derivation| derivation.assertion);
        if plain.open_recursions().iter().any(|open| typed.termination.terminates(open.members[0])) {
            let derived = derivations.iter().filter_map(|derivation| derivation.assertion.property());
            let mut proved: Vec<_> =
                verdicts.proved().into_iter().map(Property::Claim).chain(derived).collect();
            proved.sort();
            proved.dedup();
            derivations.extend(flang_prover::derive_measures(program, plain, &proved, pool.worker().solver));
        }

        let proved = verdicts.claims.iter().filter(|it| it.is_proved()).map(|it| it.claim);
        let mut own: Vec<_> = proved.filter(|it| program.claim(*it).span.file == FileId::ROOT).collect();
        let Some(dependencies) = Dependencies::of(program, plain, derivations) else { return own };
        let behind = |claim: &ClaimId| dependencies.behind(dependencies.form_of(*claim));
        let needed: FxHashSet<_> = own.iter().flat_map(behind).collect();
        let mut wanted: Vec<_> = dependencies.derivations.iter().enumerate().collect();
        wanted.retain(|(at, it)| needed.contains(&it.assertion) && !dependencies.circular.contains(at));

        let stage = Stage { label: "record", total: Some(wanted.len()) };
        let scripts = share_out(pool, stage, &wanted, |(position, _), worker| {
            BUDGETS.into_iter().find_map(|budget| {
                let mut solver = Refuted { solver: worker.solver, scripts: Vec::new() };
                dependencies.follow(*position, &mut solver, (budget * effort.max(1.0)) as u32)?;
                Some(solver.scripts)
            })
        });
        let directory = Directory::of(program);
        let mut steps = Vec::new();
        let mut recorded = FxHashSet::default();
        for ((_, derivation), scripts) in wanted.into_iter().zip(scripts) {
            let Some(scripts) = scripts else { continue };
            let queries = scripts.into_iter().map(|script| self.keep_query(script)).collect();
            let Some(step) = directory.step(derivation, queries) else { continue };
            steps.push(step);
            recorded.insert(derivation.assertion);
        }
        let source = |(path, text): (&str, &str)| Source {
            name: path.rsplit('/').next().unwrap_or(path).to_owned(),
            sha256: sha256(text),
        };
        let sources = super::own_files(typed.sources).map(source).collect();
        self.programs.push(RecordedProgram { path, sources, steps });

        let is_covered = |it: &Assertion| recorded.contains(it) || dependencies.of_library(*it).is_some();
        own.retain(|claim| !behind(claim).iter().all(is_covered));
        own
    }

    fn keep_query(&mut self, script: String) -> String {
        let path = format!("queries/{}.smt2", &sha256(&script)[..NAME_DIGITS]);
        self.files.insert(path.clone(), script);
        path
    }

    pub fn finish(self, check: RecordedCheck) -> Archive {
        let flang = crate::BUILD.to_owned();
        let z3 = flang_solver::version().to_owned();
        let record = Record { record: FORMAT, flang, z3, programs: self.programs, check: Some(check) };
        Archive { record, files: self.files }
    }
}
