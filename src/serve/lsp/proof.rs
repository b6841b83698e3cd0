//! The slow half of a check: measures, proofs and examples.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use flang_kernel::verdict::Verdict;
use flang_lang::diagnostic::{Diagnostic, Sources};
use flang_prover::{Observer, ProgramContext};

use super::{Host, Options};
use crate::baseline::{Finder, Listing};
use crate::driver::{Examination, Module, Typed};
use crate::files::Snapshot;
use crate::report::{Claim, Criteria, Findings};

pub struct Judgement {
    /// Of every stage.
    pub diagnostics: Vec<Diagnostic>,
    pub claims: Vec<Claim>,
    /// The prover broke down, and found nothing.
    pub has_failed: bool,
}

impl Judgement {
    pub fn failure() -> Self {
        Self { diagnostics: Vec::new(), claims: Vec::new(), has_failed: true }
    }
}

pub struct Task {
    pub path: PathBuf,
    pub text: Arc<str>,
    pub snapshot: Arc<Snapshot>,
    pub cancelled: Arc<AtomicBool>,
    pub early: EarlyVerdicts,
}

/// Those that the prover has reached and the editor has not been given.
pub type EarlyVerdicts = Arc<Mutex<Vec<Claim>>>;

struct Collector {
    sources: Sources,
    early: EarlyVerdicts,
}

impl Observer for Collector {
    fn settled(&self, ProgramContext { program, termination, .. }: ProgramContext, verdict: &Verdict) {
        let claim = Claim::early(Typed { program, termination, sources: &self.sources }, verdict);
        self.early.lock().unwrap_or_else(PoisonError::into_inner).push(claim);
    }
}

impl Task {
    /// `None` if it was cancelled.
    pub fn run(&self, host: &dyn Host, options: Options) -> Option<Judgement> {
        catch_unwind(AssertUnwindSafe(|| self.judge(host, options))).unwrap_or(Some(Judgement::failure()))
    }

    /// It loads a module of its own, since finding measures changes one.
    fn judge(&self, host: &dyn Host, options: Options) -> Option<Judgement> {
        let mut module = Module::load_for(options.lang, &self.path, &self.text, &*self.snapshot);
        let collector = Collector { sources: module.linked.sources.clone(), early: self.early.clone() };
        let verdicts = host.prove(&mut module, self.cancelled.clone(), Arc::new(collector));
        if self.cancelled.load(Ordering::Relaxed) {
            return None;
        }
        let baseline = Listing::find(&mut Finder::new(&*self.snapshot), &module.linked.sources);
        let listing = baseline.as_ref().ok().and_then(Option::as_ref);
        let examination = Examination::after_proving(&module, verdicts, options.limits, listing);
        let mut findings =
            Findings::new(examination, Criteria { warns_of_doubts: true, ..Criteria::default() });
        findings.diagnostics.extend(baseline.as_ref().err().map(|it| Diagnostic::error(it.clone(), None)));
        let claims = findings.claims();
        Some(Judgement { diagnostics: findings.diagnostics, claims, has_failed: false })
    }
}
