//! `flang check --record`: where the record goes.

use std::fs;
use std::path::{Path, PathBuf};

use flang_frontend::ModuleSource;
use flang_kernel::verdict::{ProofScope, Verdicts};
use flang_lang::diagnostic::problem::{CallProblem, OutcomeProblem};
use flang_lang::diagnostic::{Bilingual, Diagnostic, FileId};
use flang_prover::profile::{self, Method, Subject};

use super::Context;
use super::arguments::Check;
use super::solver::Solvers;
use crate::driver::{Module, Prover};
use crate::features::record::{CHECKSUMS, RecordedCheck, Recorder, listed_files};
use crate::files::{self, Disk};
use crate::report::{Status, claim_title};

pub struct Recording {
    directory: PathBuf,
    /// The files of the record that is there already.
    earlier: Vec<PathBuf>,
    recorder: Recorder,
    check: RecordedCheck,
    solvers: Solvers,
}

impl Recording {
    /// Refuses a directory that holds something else.
    pub fn start(directory: &Path, command: &Check, context: &Context) -> Result<Self, CallProblem> {
        let entries = fs::create_dir_all(directory).and_then(|()| fs::read_dir(directory));
        let is_empty = entries.map_err(|error| files::unwritable(directory, &error))?.next().is_none();
        let checksums = Disk.read(&directory.join(CHECKSUMS)).unwrap_or_default();
        let listed = listed_files(&checksums).filter(|listed| is_empty || !listed.is_empty());
        let earlier =
            listed.ok_or(CallProblem::NotARecordDirectory { path: directory.display().to_string() })?;
        let earlier = earlier.into_iter().map(|(_, file)| directory.join(file)).collect();
        let targets = command.paths.iter().map(|target| path_in_record(directory, target)).collect();
        let check = RecordedCheck { targets, ..RecordedCheck::default() };
        // The cache keeps verdicts, and not how they were reached.
        let solvers = Solvers::within(&command.budget, context).without_cache();
        let recorder = Recorder::default();
        Ok(Self { directory: directory.to_owned(), earlier, recorder, check, solvers })
    }

    /// Every file is noted, also one that could not be read or proved.
    pub fn note(&mut self, path: &Path, status: Status) {
        self.check.exits.insert(path_in_record(&self.directory, path), status.code());
    }

    pub fn finish(mut self) -> Result<(), CallProblem> {
        for (file, text) in self.recorder.finish(self.check).into_files() {
            let path = self.directory.join(file);
            files::write_whole(&path, &text)?;
            self.earlier.retain(|earlier| *earlier != path);
        }
        self.earlier.iter().for_each(|stale| drop(fs::remove_file(stale)));
        Ok(())
    }
}

impl Prover for Recording {
    fn prove(&mut self, module: &mut Module, scope: &ProofScope) -> Verdicts {
        let path = path_in_record(&self.directory, Path::new(module.linked.sources.path(FileId::ROOT)));
        let proved = self.solvers.with_prover(|prover| {
            let (verdicts, derivations) = prover.prove_and_derive(module, scope);
            let typed = module.typed()?;
            let _phase = profile::phase(Method::RECORD, Subject::File);
            let left_out =
                self.recorder.add(path, typed, (&verdicts, derivations), prover.effort, prover.pool);
            Some((verdicts, typed.program, left_out))
        });
        let Ok(Some((mut verdicts, program, left_out))) = proved else { return Verdicts::default() };
        verdicts.diagnostics.extend(left_out.into_iter().map(|id| {
            let claim = Bilingual::from_fn(|lang| claim_title(program, id, lang));
            Diagnostic::error(OutcomeProblem::NotRecorded { claim }, program.claim(id).span)
        }));
        verdicts
    }
}

/// The way from the record's `directory` to a file, a directory or a mask.
pub fn path_in_record(directory: &Path, path: &Path) -> String {
    // Imports are found from where a file is named, so a link to a file stays a link.
    let home = path.ancestors().find(|it| it.is_dir()).unwrap_or(Path::new(""));
    let real = Disk.identify(home).join(path.strip_prefix(home).unwrap_or(path));
    files::path_between(&Disk.identify(directory), &real).display().to_string()
}
