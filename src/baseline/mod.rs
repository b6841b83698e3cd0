//! The findings that a project knows of and accepts for now.
//!
//! A baseline changes no verdict. It says which violated claims, open claims and faults do not fail a run.

mod file;
mod finder;
mod finding;

use std::path::Path;
use std::sync::Arc;

pub use file::{Baseline, Entry, FILE_NAME, Kind, counts};
pub use finder::Finder;
pub use finding::{Finding, Subject, findings, library_faults};
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{FileId, Sources};
use flang_lang::ir::{ClaimId, Program};
use rustc_hash::{FxHashMap, FxHashSet};

/// A baseline as it bears on one program.
pub struct Listing {
    pub baseline: Arc<Baseline>,
    /// What the baseline calls each file of the program.
    files: FxHashMap<FileId, String>,
}

/// What a baseline makes of the findings of one run.
#[derive(Default)]
pub struct Known {
    subjects: FxHashSet<Subject>,
    /// The entries of the root file that stand for none.
    pub unmatched: Vec<Entry>,
}

impl Listing {
    /// With the nearest baseline at or above the root file, if there is one.
    pub fn find(finder: &mut Finder, sources: &Sources) -> Result<Option<Listing>, CallProblem> {
        let baseline = finder.nearest(Path::new(sources.path(FileId::ROOT)))?;
        Ok(baseline.map(|baseline| Listing::new(baseline, sources)))
    }

    pub fn new(baseline: Arc<Baseline>, sources: &Sources) -> Listing {
        let name = |file| (file, baseline.name_of(Path::new(sources.path(file))));
        Listing { files: sources.ids().map(name).collect(), baseline }
    }

    pub fn root(&self) -> &str {
        &self.files[&FileId::ROOT]
    }

    pub fn entry(&self, finding: &Finding) -> Entry {
        let file = self.files[&finding.span.file].clone();
        Entry { file, of: finding.of.clone(), name: finding.name.clone(), kind: finding.kind }
    }

    /// For a run that proves nothing, and so has no findings of its own to match.
    pub fn violated_claims(&self, program: &Program) -> FxHashSet<ClaimId> {
        let claims = || program.declarations().flat_map(|declaration| program.claims_of(declaration));
        let known =
            self.accept(&Vec::from_iter(claims().map(|claim| Finding::of_claim(program, claim, true))));
        claims().filter(|claim| known.contains(Subject::Claim(*claim))).collect()
    }

    /// An entry stands for one finding, of its own kind or a milder one.
    pub fn accept(&self, findings: &[Finding]) -> Known {
        let mut unused = counts(&self.baseline.entries);
        let mut take = |entry: Entry| {
            unused.get_mut(&entry).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
        };
        let mut known = Known::default();
        let mut pending: Vec<_> = findings.iter().collect();
        // Exact matches go first, or a milder finding could take the entry of a graver one.
        for listed_as in [|kind| kind, Kind::graver] {
            pending.retain(|finding| {
                let is_listed = take(Entry { kind: listed_as(finding.kind), ..self.entry(finding) });
                known.subjects.extend(is_listed.then_some(finding.subject));
                !is_listed
            });
        }
        let of_root = unused.into_iter().filter(|(entry, _)| entry.file == self.root());
        known.unmatched = of_root.flat_map(|(entry, count)| vec![entry; count]).collect();
        known
    }
}

impl Known {
    pub fn contains(&self, subject: Subject) -> bool {
        self.subjects.contains(&subject)
    }
}
