//! Everything found in one module, and what that amounts to.

use flang_kernel::verdict::{Fault, FaultStatus, Verdict, Verdicts, ViolationClass};
use flang_lang::diagnostic::problem::{OutcomeProblem, ProofProblem, RuntimeProblem};
use flang_lang::diagnostic::{Bilingual, Code, Diagnostic, FileId, Localize, Severity, Span};
use flang_lang::ir::{ClaimId, DeclarationId, ExprKind, Prim, Program};

use super::claims::{Claim, violation};
use super::shortfall::Shortfall;
use super::{NamedClaims, Shard, Status};
use crate::baseline::{self, Entry, Kind, Known, Listing, Subject};
use crate::driver::{Examination, Module, Typed};

/// What a run holds a module to.
#[derive(Clone, Copy, Default)]
pub struct Criteria<'c> {
    pub deny_faults: bool,
    /// Whether a fault that is not ruled out, and a recursion that is not shown to end, get a warning.
    pub warns_of_doubts: bool,
    pub selection: Selection<'c>,
}

/// The part of a module that a run reports. What is wrong with the things that it needs stays a diagnostic.
#[derive(Clone, Copy, Default)]
pub enum Selection<'s> {
    #[default]
    Whole,
    Named(&'s NamedClaims),
    /// With its share of the declarations.
    Shard(Shard, &'s [DeclarationId]),
}

pub struct Findings<'m> {
    pub module: &'m Module,
    pub verdicts: Verdicts,
    /// Of every stage, violated claims and failed examples included.
    pub diagnostics: Vec<Diagnostic>,
    shortfall: Shortfall,
    pub(super) baseline: Option<&'m Listing>,
    pub(super) known: Known,
    /// The baseline's entries for this file that are no longer needed.
    pub(super) stale: Vec<Entry>,
    criteria: Criteria<'m>,
}

impl<'m> Findings<'m> {
    /// What is known without the solver and without running anything.
    pub fn unexamined(module: &'m Module) -> Self {
        Self {
            module,
            verdicts: Verdicts::default(),
            diagnostics: module.diagnostics_without_solver(),
            shortfall: Shortfall::default(),
            baseline: None,
            known: Known::default(),
            stale: Vec::new(),
            criteria: Criteria::default(),
        }
    }

    pub fn new(examination: Examination<'m>, criteria: Criteria<'m>) -> Self {
        let Examination { module, mut verdicts, unsettled, baseline, known, failed_examples } = examination;
        // What only special numbers were seen to break goes last, where it hides nothing.
        verdicts.claims.sort_by_key(|verdict| verdict.class().filter(|it| *it > ViolationClass::Ordinary));
        let diagnostics = module.diagnostics();
        let mut findings =
            Self { verdicts, diagnostics, baseline, known, criteria, ..Self::unexamined(module) };
        let Some(typed) = module.typed() else { return findings };
        findings.add_diagnostics(typed, failed_examples);
        match criteria.selection {
            // Only a run that has seen the whole file can tell that an entry stands for nothing.
            Selection::Whole if findings.has_seen_all() => {
                findings.add_stale(findings.known.unmatched.clone())
            }
            Selection::Whole => {}
            Selection::Named(named) => {
                findings.diagnostics.extend(named.unknown.clone());
                findings.verdicts.claims.retain(|verdict| named.claims.contains(&verdict.claim));
            }
            Selection::Shard(_, declarations) => {
                let is_kept = |function| declarations.contains(&DeclarationId::Function(function));
                findings.verdicts.claims.retain(|it| declarations.contains(&it.claim.declaration()));
                findings.verdicts.faults.retain(|fault| is_kept(fault.function));
                findings.verdicts.nonterminating.retain(|function| is_kept(*function));
            }
        }
        // A part of the module falls short only by what it has itself.
        let unsettled = match criteria.selection {
            Selection::Whole => unsettled,
            _ => baseline::findings(typed.program, &findings.verdicts),
        };
        findings.shortfall = Shortfall::of(&unsettled, &findings.known);
        findings
    }

    fn add_diagnostics(&mut self, typed: Typed, examples: Vec<Diagnostic>) {
        let program = typed.program;
        let verdicts = &self.verdicts;
        let unless_known = |subject: Subject, mut diagnostic: Diagnostic| {
            if self.known.contains(subject) {
                diagnostic.severity = Severity::Warning;
                diagnostic.notes.insert(0, Bilingual::from_fn(|lang| super::wording::known(lang).to_owned()));
            }
            diagnostic
        };
        let violated = verdicts.claims.iter().filter(|verdict| violation(verdict).is_some());
        let violations = violated.filter_map(|verdict| {
            let error = self.claim(typed, verdict).detailed_diagnostic()?;
            Some(unless_known(Subject::Claim(verdict.claim), error))
        });
        let faults = verdicts.faults.iter().filter_map(|fault| {
            Some(unless_known(Subject::of_fault(program, fault), self.fault_diagnostic(program, fault)?))
        });
        // A total one has its error already.
        let ordinary = verdicts.nonterminating.iter().filter(|function| !program[**function].total);
        let cycles = ordinary.filter(|_| self.criteria.warns_of_doubts).map(|&id| {
            let problem = OutcomeProblem::MayNotEnd { function: program.name(program[id].name).to_owned() };
            let warning = Diagnostic::error(problem, program[id].span).with_severity(Severity::Warning);
            unless_known(Subject::Termination(id), warning)
        });
        let is_told = |diagnostic: &&Diagnostic| diagnostic.code() == Code::CutShort && self.is_cut_short();
        let of_prover = verdicts.diagnostics.iter().filter(|diagnostic| !is_told(diagnostic)).cloned();
        let found: Vec<_> = of_prover.chain(violations).chain(examples).chain(faults).chain(cycles).collect();
        self.diagnostics.extend(found);
    }

    fn fault_diagnostic(&self, program: &Program, fault: &Fault) -> Option<Diagnostic> {
        let function = program.name(program[fault.function].name).to_owned();
        let is_assertion = matches!(program[fault.site].kind, ExprKind::Prim { op: Prim::Assert, .. });
        let is_loop = matches!(program[fault.site].kind, ExprKind::While { .. });
        let (problem, severity) = match &fault.status {
            FaultStatus::Reachable { input, error, .. } => {
                let input = Bilingual::from_fn(|lang| input.localize(lang));
                let error = Bilingual::from_fn(|lang| format!("{} [{}]", error.localize(lang), error.code()));
                let severity = if self.criteria.deny_faults || is_assertion {
                    Severity::Error
                } else {
                    Severity::Warning
                };
                (ProofProblem::ReachableFault { function, input, error }, severity)
            }
            FaultStatus::Unknown if is_assertion => {
                (ProofProblem::OpenAssertion { function }, Severity::Warning)
            }
            FaultStatus::Unknown if self.criteria.warns_of_doubts && is_loop => {
                (ProofProblem::OpenLoop { function }, Severity::Warning)
            }
            FaultStatus::Unknown if self.criteria.warns_of_doubts => {
                (ProofProblem::UnknownFault { function }, Severity::Warning)
            }
            FaultStatus::Unknown | FaultStatus::Impossible(_) => return None,
        };
        let lacks_witness = matches!(program[fault.site].kind, ExprKind::Exists { .. });
        let cause =
            lacks_witness.then(|| Bilingual::from_fn(|lang| RuntimeProblem::NoWitness.localize(lang)));
        let diagnostic = Diagnostic::error(problem, program[fault.site].span).with_severity(severity);
        Some(diagnostic.with_notes(Vec::from_iter(cause)))
    }

    pub fn add_stale(&mut self, entries: Vec<Entry>) {
        self.diagnostics.extend(entries.iter().map(|entry| {
            let entry = Bilingual::from_fn(|lang| entry.localize(lang));
            Diagnostic::error(OutcomeProblem::StaleEntry { entry }, None).with_severity(Severity::Warning)
        }));
        self.stale.extend(entries);
    }

    pub(super) fn shard(&self) -> Option<Shard> {
        if let Selection::Shard(shard, _) = self.criteria.selection { Some(shard) } else { None }
    }

    pub(super) fn named(&self) -> Option<&NamedClaims> {
        if let Selection::Named(named) = self.criteria.selection { Some(named) } else { None }
    }

    /// Whether the claim at `span` is of the file itself, or was asked for by name.
    pub(super) fn is_own(&self, span: Span) -> bool {
        self.named().is_some() || span.file == FileId::ROOT
    }

    /// Whether the file itself has no claims. A shard may have none of a file that has some.
    fn claims_nothing(&self) -> bool {
        let Some(typed) = self.module.typed() else { return true };
        let is_own = |claim| self.is_own(typed.program.claim(claim).span);
        match self.shard() {
            Some(_) => !typed.claims().any(is_own),
            None => !self.verdicts.claims.iter().any(|verdict| is_own(verdict.claim)),
        }
    }

    /// The diagnostics that keep the program from being accepted.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity != Severity::Warning)
    }

    pub fn is_cut_short(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.code() == Code::CutShort)
    }

    /// Whether every declaration was judged to the end.
    pub fn has_seen_all(&self) -> bool {
        let is_unjudged = |diagnostic: &Diagnostic| diagnostic.severity == Severity::Unjudged;
        self.module.typed().is_some() && !self.is_cut_short() && !self.diagnostics.iter().any(is_unjudged)
    }

    pub fn is_known(&self, claim: ClaimId) -> bool {
        self.known.contains(Subject::Claim(claim))
    }

    /// The model of every verdict, those of imports and of the library too.
    pub fn claims(&self) -> Vec<Claim> {
        let Some(typed) = self.module.typed() else { return Vec::new() };
        self.verdicts.claims.iter().map(|verdict| self.claim(typed, verdict)).collect()
    }

    fn claim(&self, typed: Typed, verdict: &Verdict) -> Claim {
        Claim::new(typed, &self.verdicts, verdict, self.is_known(verdict.claim))
    }

    pub fn shortfall(&self) -> &Shortfall {
        &self.shortfall
    }

    /// Of plain `check`, which lets unproved claims pass unless they were asked for by name.
    pub fn status(&self) -> Status {
        let falls_short = (self.criteria.deny_faults && self.shortfall.has(Kind::PossibleFault))
            || (self.named().is_some() && self.shortfall.has(Kind::Open));
        Status::of(&self.diagnostics).max(if falls_short { Status::Unproved } else { Status::Done })
    }

    /// Of `check --proof`. If `strict`, a module with no claims has proved nothing.
    pub fn proof_status(&self, strict: bool) -> Status {
        let falls_short = self.shortfall.has_new() || (strict && self.claims_nothing());
        self.status().max(if falls_short { Status::Unproved } else { Status::Done })
    }
}
