//! Everything found in one module, and what that amounts to.

use super::{ClaimTotals, Promise, Shard};
use crate::core::{FunctionId, Owner, Program};
use crate::diagnostic::problem::ProofProblem;
use crate::diagnostic::{Bilingual, Code, Diagnostic, FileId, Localize, Severity};
use crate::eval::Limits;
use crate::examine::{Module, Typed};
use crate::verdict::{Fault, FaultStatus, Standing, Verdict, Verdicts};

/// The exit codes, from the best outcome to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done,
    /// `check --fast` passed.
    Unexamined,
    Unproved,
    /// A bad call, or declarations that we do not judge.
    NotJudged,
    OutOfMemory,
    Rejected,
    /// The solver and the evaluator disagree.
    Mismatch,
}

impl Status {
    pub fn code(self) -> u8 {
        match self {
            Status::Done => 0,
            Status::Rejected => 1,
            Status::NotJudged => 2,
            Status::Unproved => 3,
            Status::Unexamined => 4,
            Status::OutOfMemory => 5,
            Status::Mismatch => 6,
        }
    }

    pub fn of(diagnostics: &[Diagnostic]) -> Status {
        let of_one = |diagnostic: &Diagnostic| match diagnostic.severity {
            Severity::Error if diagnostic.code() == Code::Memory => Status::OutOfMemory,
            Severity::Error => Status::Rejected,
            Severity::Unjudged => Status::NotJudged,
            Severity::Warning => Status::Done,
        };
        diagnostics.iter().map(of_one).max().unwrap_or(Status::Done)
    }
}

pub struct Findings<'m> {
    pub module: &'m Module,
    pub verdicts: Verdicts,
    /// Of every stage, violated claims and failed examples included.
    pub diagnostics: Vec<Diagnostic>,
    deny_faults: bool,
    /// Set if other runs report the rest of the module.
    pub(super) shard: Option<Shard>,
}

impl<'m> Findings<'m> {
    /// What is known without the solver and without running anything.
    pub fn unexamined(module: &'m Module) -> Self {
        Self {
            module,
            verdicts: Verdicts::default(),
            diagnostics: module.diagnostics(),
            deny_faults: false,
            shard: None,
        }
    }

    /// Also runs the examples, within `limits`.
    pub fn new(module: &'m Module, verdicts: Verdicts, limits: Limits, deny_faults: bool) -> Self {
        let mut findings = Self { verdicts, deny_faults, ..Self::unexamined(module) };
        if let Some(typed) = module.typed() {
            let verdicts = &findings.verdicts;
            let violations =
                verdicts.claims.iter().filter_map(|verdict| super::claims::diagnostic(typed, verdict));
            let faults = verdicts
                .faults
                .iter()
                .filter_map(|fault| fault_diagnostic(typed.program, fault, deny_faults));
            let examples = typed.example_diagnostics(limits, verdicts.proved(), &|function| {
                !verdicts.passed_over.contains(&function)
            });
            findings
                .diagnostics
                .extend(verdicts.diagnostics.iter().cloned().chain(violations).chain(examples).chain(faults));
        }
        findings
    }

    /// Keeps the verdicts on `promise` alone. What is wrong with the things it needs stays a diagnostic.
    pub fn narrow_to(&mut self, promise: &Promise) {
        self.verdicts.claims.retain(|verdict| promise.claims.contains(&verdict.claim));
        self.diagnostics.extend(promise.unknown.clone());
    }

    /// Keeps the verdicts and the faults of `owners`. What is wrong with the things they need stays a diagnostic.
    pub fn narrow_to_shard(&mut self, shard: Shard, owners: &[Owner]) {
        self.verdicts.claims.retain(|verdict| owners.contains(&verdict.claim.owner()));
        self.verdicts.faults.retain(|fault| owners.contains(&Owner::Function(fault.function)));
        self.shard = Some(shard);
    }

    /// Whether the file itself has no claims. A shard may have none of a file that has some.
    pub(super) fn claims_nothing(&self) -> bool {
        match self.module.typed().filter(|_| self.shard.is_some()) {
            Some(typed) => typed.claims().all(|claim| typed.program.claim(claim).span.file != FileId::ROOT),
            None => self.own_claims().is_empty(),
        }
    }

    pub fn file(&self) -> &str {
        self.module.linked.sources.path(FileId::ROOT)
    }

    /// The diagnostics that keep the program from being accepted.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity != Severity::Warning)
    }

    /// The verdicts on the claims of the file itself, as against its imports.
    pub fn own_claims(&self) -> Vec<&Verdict> {
        let Some(typed) = self.module.typed() else { return Vec::new() };
        self.verdicts
            .claims
            .iter()
            .filter(|it| typed.program.claim(it.claim).span.file == FileId::ROOT)
            .collect()
    }

    /// Whether the proof report is worth reading: nothing is wrong, or a claim is what is wrong.
    pub fn has_ledger(&self) -> bool {
        let is_violated = |verdict: &&Verdict| matches!(verdict.standing, Standing::Violated(_));
        let rejects = |diagnostic: &Diagnostic| diagnostic.is_error() && diagnostic.code() != Code::Fault;
        !self.diagnostics.iter().any(rejects) || self.own_claims().iter().any(is_violated)
    }

    /// Of plain `check`, which lets unproved claims pass.
    pub fn status(&self) -> Status {
        let is_unknown = |fault: &Fault| matches!(fault.status, FaultStatus::Unknown);
        let doubts_faults = self.deny_faults && self.verdicts.faults.iter().any(is_unknown);
        Status::of(&self.diagnostics).max(if doubts_faults { Status::Unproved } else { Status::Done })
    }

    /// Of `check --proof`. If `strict`, a module with no claims has proved nothing.
    pub fn proof_status(&self, strict: bool) -> Status {
        let totals = ClaimTotals::of(self.own_claims());
        let falls_short = totals.proved < totals.total || (strict && self.claims_nothing());
        self.status().max(if falls_short { Status::Unproved } else { Status::Done })
    }
}

pub(super) fn own_functions(typed: Typed) -> Vec<FunctionId> {
    typed.program.function_ids().filter(|id| typed.program[*id].span.file == FileId::ROOT).collect()
}

fn fault_diagnostic(program: &Program, fault: &Fault, denied: bool) -> Option<Diagnostic> {
    let function = program.name(program[fault.function].name).to_owned();
    let (problem, severity) = match &fault.status {
        FaultStatus::Reachable { input, error, .. } => {
            let input = Bilingual::from_fn(|lang| input.localize(lang));
            let error = Bilingual::from_fn(|lang| format!("{} [{}]", error.localize(lang), error.code()));
            (
                ProofProblem::ReachableFault { function, input, error },
                if denied { Severity::Error } else { Severity::Warning },
            )
        }
        FaultStatus::Unknown if denied => (ProofProblem::UnknownFault { function }, Severity::Warning),
        _ => return None,
    };
    Some(Diagnostic::error(problem, program[fault.site].span).with_severity(severity))
}
