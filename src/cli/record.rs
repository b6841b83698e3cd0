//! `flang check --record`: where the record goes.

use std::fs;
use std::path::{Path, PathBuf};

use super::console;
use super::solver::Prover;
use crate::check::ModuleSource;
use crate::diagnostic::Lang;
use crate::diagnostic::problem::CallProblem;
use crate::examine::Module;
use crate::files::{self, Disk};
use crate::prove::Extent;
use crate::record::{CHECKSUMS, Recorder, listed_files};
use crate::report::{claim_title, one_line};
use crate::verdict::Verdicts;

pub struct Recording {
    directory: PathBuf,
    /// The files of the record that is there already.
    earlier: Vec<PathBuf>,
    recorder: Recorder,
}

impl Recording {
    /// Refuses a directory that holds something else.
    pub fn start(directory: &Path) -> Result<Self, CallProblem> {
        let path = directory.display().to_string();
        let entries = fs::create_dir_all(directory).and_then(|()| fs::read_dir(directory));
        let is_empty = entries
            .map_err(|error| CallProblem::Unwritable { path: path.clone(), detail: error.to_string() })?
            .next()
            .is_none();
        let checksums = Disk.read(&directory.join(CHECKSUMS)).unwrap_or_default();
        let listed = listed_files(&checksums).filter(|listed| is_empty || !listed.is_empty());
        let earlier = listed.ok_or(CallProblem::NotARecordDirectory { path })?;
        let earlier = earlier.into_iter().map(|(_, file)| directory.join(file)).collect();
        Ok(Self { directory: directory.to_owned(), earlier, recorder: Recorder::default() })
    }

    pub fn prove(&mut self, path: &Path, module: &Module, prover: &mut Prover, lang: Lang) -> Verdicts {
        let Some(typed) = module.typed() else { return Verdicts::default() };
        // Imports are found from where the file is named, so a link to it stays a link.
        let file =
            Disk.identify(path.parent().unwrap_or(Path::new(""))).join(path.file_name().unwrap_or_default());
        let path = path_between(&Disk.identify(&self.directory), &file).display().to_string();
        let proved = prover.with_crew(|effort, crew| {
            let (verdicts, derivations) = typed.prove_and_derive(&Extent::File(None), effort, crew);
            let left_out = self.recorder.add(path, typed, (&verdicts, derivations), effort, crew);
            (verdicts, left_out)
        });
        let (verdicts, left_out) = proved.unwrap_or_default();
        for title in left_out.into_iter().map(|claim| one_line(&claim_title(typed.program, claim, lang))) {
            console::err(say!(
                lang,
                "--record: {title} доказано, но доказательство записано не полностью",
                "--record: {title} is proved, but its proof could not be recorded in full"
            ));
        }
        verdicts
    }

    pub fn finish(mut self) -> Result<(), CallProblem> {
        for (file, text) in self.recorder.finish().into_files() {
            let path = self.directory.join(file);
            files::write_whole(&path, &text)?;
            self.earlier.retain(|earlier| *earlier != path);
        }
        self.earlier.iter().for_each(|stale| drop(fs::remove_file(stale)));
        Ok(())
    }
}

/// Both are absolute.
fn path_between(directory: &Path, file: &Path) -> PathBuf {
    let shared =
        directory.components().zip(file.components()).take_while(|(one, other)| one == other).count();
    let up = directory.components().skip(shared).map(|_| std::path::Component::ParentDir);
    up.chain(file.components().skip(shared)).collect()
}
