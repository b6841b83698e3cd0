//! The report model: what was found in one file. It outlives the module, so a long run keeps no programs.

use flang_kernel::verdict::{Fault, FaultStatus};
use flang_lang::diagnostic::{Code, Diagnostic, FileId, Lang, Localize, Sources, Span, inline_source};
use flang_lang::ir::FunctionId;

use super::claims::{Claim, Title};
use super::functions::{self, Function};
use super::shortfall::Shortfall;
use super::{Findings, NamedClaims, Shard, Status};
use crate::baseline::{Entry, Subject};
use crate::driver::Typed;

#[derive(Default)]
pub struct FileReport {
    /// Of `check --proof`.
    pub status: Status,
    /// A program that does not type-check has only diagnostics.
    pub is_typed: bool,
    pub(super) is_strict: bool,
    pub(super) is_cut_short: bool,
    pub(super) shard: Option<Shard>,
    pub(super) named: Option<NamedClaims>,
    /// The precondition of some call is not established.
    pub(super) has_open_calls: bool,
    pub sources: Sources,
    pub(super) module_name: String,
    pub(super) shortfall: Shortfall,
    /// The diagnostics that keep the program from being accepted.
    pub(super) problems: Vec<Diagnostic>,
    /// The diagnostics that no claim and no site stands for.
    pub(super) notices: Vec<Notice>,
    /// The file's own, or those that were asked for by name; then those that it reaches in its imports,
    /// other than the library.
    pub(super) claims: Vec<Claim>,
    own_claim_count: usize,
    pub(super) sites: Vec<Site>,
    pub(super) open_recursions: Vec<OpenRecursion>,
    pub(super) functions: Vec<Function>,
    /// The claims of the library that were taken on trust.
    pub(super) assumed: Vec<Title>,
    /// The declarations for which some result came from the cache.
    pub(super) cached: Vec<String>,
    /// The baseline's entries that are no longer needed, if there is a baseline.
    pub(super) stale: Option<Vec<Entry>>,
}

pub(super) struct Notice {
    pub diagnostic: Diagnostic,
    pub is_known: bool,
}

/// A place where evaluation could stop with an error.
pub(super) struct Site {
    pub fault: Fault,
    pub function: String,
    pub span: Span,
    pub is_known: bool,
    pub diagnostic: Option<Diagnostic>,
}

/// A function on a cycle of calls that is not shown to end.
pub(super) struct OpenRecursion {
    pub function: String,
    pub span: Span,
    pub is_known: bool,
}

impl Findings<'_> {
    /// If `is_strict`, a module with no claims has proved nothing.
    pub fn report(&self, is_strict: bool) -> FileReport {
        let is_open_call = |it: &Diagnostic| matches!(it.code(), Code::PreconditionCall | Code::CutShort);
        let mut report = FileReport {
            status: self.proof_status(is_strict),
            is_strict,
            is_cut_short: self.is_cut_short(),
            shard: self.shard(),
            named: self.named().cloned(),
            has_open_calls: self.verdicts.diagnostics.iter().any(is_open_call),
            sources: self.module.linked.sources.clone(),
            module_name: self.module.linked.module_name.clone(),
            shortfall: self.shortfall().clone(),
            problems: self.problems().cloned().collect(),
            stale: self.baseline.map(|_| self.stale.clone()),
            ..FileReport::default()
        };
        let mut untold = self.diagnostics.iter().collect();
        if let Some(typed) = self.module.typed() {
            report.add_verdicts(self, typed, &mut untold);
        }
        let notices = untold.into_iter().map(|it| Notice { diagnostic: it.clone(), is_known: false });
        report.notices.extend(notices);
        report
    }
}

impl FileReport {
    /// Of a file that could not be read.
    pub fn refused(path: &str, diagnostic: Diagnostic) -> FileReport {
        let mut sources = Sources::default();
        sources.add(path, "");
        let notices = vec![Notice { diagnostic, is_known: false }];
        FileReport { status: Status::NotJudged, sources, notices, ..FileReport::default() }
    }

    /// Each verdict takes its own diagnostic out of `untold`.
    fn add_verdicts(&mut self, findings: &Findings, typed: Typed, untold: &mut Vec<&Diagnostic>) {
        let Findings { verdicts, known, .. } = findings;
        let program = typed.program;
        let name = |function: FunctionId| program.name(program[function].name).to_owned();
        let mut take = |is_wanted: &dyn Fn(&Diagnostic) -> bool| {
            let at = untold.iter().position(|diagnostic| is_wanted(diagnostic))?;
            Some(untold.remove(at).clone())
        };
        let (own, imported): (Vec<_>, Vec<_>) =
            findings.claims().into_iter().partition(|claim| findings.is_own(claim.span));
        self.own_claim_count = own.len();
        for mut claim in own.into_iter().chain(imported.into_iter().filter(|it| !it.is_from_library)) {
            let error = claim.diagnostic.take();
            claim.diagnostic =
                error.and_then(|own| take(&|it| it.span == own.span && it.problem == own.problem));
            self.claims.push(claim);
        }
        for fault in &verdicts.faults {
            let span = program[fault.site].span;
            let diagnostic = match fault.status {
                FaultStatus::Impossible(_) => None,
                _ => take(&|it| it.span == Some(span) && it.code() == Code::Fault),
            };
            let is_known = known.contains(Subject::of_fault(program, fault));
            let function = name(fault.function);
            self.sites.push(Site { fault: fault.clone(), function, span, is_known, diagnostic });
        }
        for function in &verdicts.nonterminating {
            let span = program[*function].span;
            let is_known = known.contains(Subject::Termination(*function));
            let warning = take(&|it| it.span == Some(span) && it.code() == Code::NotTotal && !it.is_error());
            self.notices.extend(warning.map(|diagnostic| Notice { diagnostic, is_known }));
            self.open_recursions.push(OpenRecursion { function: name(*function), span, is_known });
        }
        self.is_typed = true;
        self.functions = functions::gather(typed, verdicts);
        self.assumed = verdicts.assumed.iter().map(|claim| Title::of(program, *claim)).collect();
        self.cached = verdicts.cached.iter().map(|it| program.name_of(*it).to_owned()).collect();
    }

    pub(super) fn path(&self) -> &str {
        self.sources.path(FileId::ROOT)
    }

    /// The text of `span`, on one line.
    pub(super) fn source(&self, span: Span) -> String {
        inline_source(self.sources.snippet(span))
    }

    /// The path of the file that has `span`, unless it is this one.
    pub(super) fn import_path(&self, span: Span) -> Option<&str> {
        (span.file != FileId::ROOT).then(|| self.sources.path(span.file))
    }

    pub(super) fn own_claims(&self) -> &[Claim] {
        &self.claims[..self.own_claim_count]
    }

    pub(super) fn imported_claims(&self) -> &[Claim] {
        &self.claims[self.own_claim_count..]
    }

    pub(super) fn count_own_claims(&self, is_counted: impl Fn(&Claim) -> bool) -> usize {
        self.own_claims().iter().filter(|claim| is_counted(claim)).count()
    }

    pub(super) fn own_functions(&self) -> impl Iterator<Item = &Function> + Clone {
        self.functions.iter().filter(|function| function.is_own)
    }

    /// Those that were not proved never to fail.
    pub(super) fn open_sites(&self) -> impl Iterator<Item = &Site> {
        self.sites.iter().filter(|site| !matches!(site.fault.status, FaultStatus::Impossible(_)))
    }

    /// Counts the sites that were proved never to fail, if there are any.
    pub(super) fn safe_sites(&self, lang: Lang) -> Option<String> {
        let count = self.sites.len() - self.open_sites().count();
        let sites = super::wording::sites(count, lang);
        (count > 0)
            .then(|| say!(lang, "доказано, что ошибки не будет: {sites}", "proved never to fail: {sites}"))
    }

    /// What the run took on trust: the claims of the library, and results from the cache.
    pub(super) fn trust_lines(&self, lang: Lang) -> Vec<String> {
        let titles = self.assumed.iter().map(|title| title.localize(lang));
        let assumed = titles.map(|title| say!(lang, "из библиотеки: {title}", "from the library: {title}"));
        let cached =
            |name| say!(lang, "из кеша: результаты для «{name}»", "from the cache: results for «{name}»");
        assumed.chain(self.cached.iter().map(cached)).collect()
    }
}

impl Site {
    pub fn is_reachable(&self) -> bool {
        matches!(self.fault.status, FaultStatus::Reachable { .. })
    }

    /// The input and the error, if one was found.
    pub fn failure(&self, lang: Lang) -> Option<String> {
        let FaultStatus::Reachable { input, error, .. } = &self.fault.status else { return None };
        let input = input.localize(lang);
        let error = error.localize(lang);
        Some(say!(lang, "на входе {input}: {error}", "on input {input}: {error}"))
    }
}
