//! From the [`Findings`] of one module to its record in a dossier.

use flang_kernel::verdict::{ClaimStatus, Counterexample, Fault, FaultStatus, Repair, Verdict};
use flang_lang::callgraph;
use flang_lang::diagnostic::{Bilingual, Code, Diagnostic, FileId, Localize, Sources, Span, inline_source};
use flang_lang::ir::{ClaimId, DeclarationId, ExprId, FunctionId};
use rustc_hash::FxHashMap;

use super::dossier::{Claim, FileRecord, Fix, Grade, Node, Notice, Origin, Place, Refutation, Site, Support};
use super::findings::own_functions;
use super::wording::in_both;
use super::{Findings, Shortfall, Status, claims, diagnostics, functions};
use crate::baseline::Subject;
use crate::driver::Typed;

impl FileRecord {
    pub fn of(findings: &Findings, strict: bool) -> FileRecord {
        let linked = &findings.module.linked;
        let mut record = FileRecord {
            module: linked.module_name.clone(),
            text: linked.sources.text(FileId::ROOT).to_owned(),
            shortfall: findings.shortfall(),
            is_cut_short: findings.is_cut_short(),
            trusted: in_both(|lang| findings.trust_lines(lang)),
            ..FileRecord::empty(findings.file(), findings.proof_status(strict))
        };
        let mut untold: Vec<_> = findings.diagnostics.iter().collect();
        let mut take = |wanted: &dyn Fn(&Diagnostic) -> bool| {
            let at = untold.iter().position(|diagnostic| wanted(diagnostic))?;
            Some(notice(untold.remove(at), &linked.sources))
        };
        if let Some(typed) = findings.module.typed() {
            let own = findings.own_claims();
            let reported = own.iter().enumerate().map(|(at, verdict)| (verdict.claim, at)).collect();
            for verdict in own.into_iter().chain(findings.imported_claims()) {
                let mut claim = claim(findings, typed, verdict, &reported);
                claim.notice = claims::diagnostic(typed, verdict)
                    .and_then(|error| take(&|it| it.span == error.span && it.problem == error.problem));
                record.claims.push(claim);
            }
            for fault in &findings.verdicts.faults {
                let span = Some(typed.program[fault.site].span);
                match fault.status {
                    FaultStatus::Impossible(_) => record.safe_sites += 1,
                    _ => {
                        let notice = take(&|it| it.code() == Code::Fault && it.span == span);
                        let is_known = findings.known.contains(Subject::of_fault(typed.program, fault));
                        record.sites.push(site(typed, fault, notice, is_known));
                    }
                }
            }
            for function in findings.verdicts.nonterminating.iter() {
                let span = Some(typed.program[*function].span);
                let is_known = findings.known.contains(Subject::Termination(*function));
                let warning = take(&|it| it.code() == Code::NotTotal && !it.is_error() && it.span == span);
                record.notices.extend(warning.map(|notice| Notice { is_known, ..notice }));
            }
            record.functions = call_graph(typed, findings);
        }
        record.notices.extend(untold.into_iter().map(|diagnostic| notice(diagnostic, &linked.sources)));
        record
    }

    /// Of a file that could not be read.
    pub fn refused(path: &str, problem: &Diagnostic) -> FileRecord {
        FileRecord {
            notices: vec![notice(problem, &Sources::default())],
            ..FileRecord::empty(path, Status::NotJudged)
        }
    }

    fn empty(path: &str, status: Status) -> FileRecord {
        FileRecord {
            path: path.to_owned(),
            module: String::new(),
            text: String::new(),
            status,
            claims: Vec::new(),
            shortfall: Shortfall::default(),
            is_cut_short: false,
            trusted: Vec::new(),
            notices: Vec::new(),
            sites: Vec::new(),
            safe_sites: 0,
            functions: Vec::new(),
        }
    }
}

fn both(text: &impl Localize) -> Bilingual {
    Bilingual::from_fn(|lang| text.localize(lang))
}

fn place(sources: &Sources, span: Span) -> Place {
    let [start, end] = [span.start, span.end].map(|start| sources.position(Span { start, ..span }));
    Place { path: sources.path(span.file).to_owned(), start, end }
}

fn source_of(typed: Typed, expr: ExprId) -> String {
    inline_source(typed.sources.snippet(typed.program[expr].span))
}

fn notice(diagnostic: &Diagnostic, sources: &Sources) -> Notice {
    let line = diagnostic.span.map(|span| sources.snippet(sources.line_of(span)));
    Notice {
        code: diagnostic.code(),
        severity: diagnostic.severity,
        is_known: false,
        message: both(&diagnostic.problem),
        notes: in_both(|lang| diagnostics::notes(diagnostic, lang)),
        place: diagnostic.span.map(|span| place(sources, span)),
        excerpt: line
            .filter(|line| line.len() <= diagnostics::LONGEST_SHOWN_LINE_BYTES)
            .unwrap_or_default()
            .to_owned(),
    }
}

/// `reported` has the position of each of the file's own claims.
fn claim(
    findings: &Findings,
    typed: Typed,
    verdict: &Verdict,
    reported: &FxHashMap<ClaimId, usize>,
) -> Claim {
    let (program, id) = (typed.program, verdict.claim);
    let clause = program.claim(id);
    let requires = &program.scope(id.declaration()).requires;
    let mut claim = Claim {
        name: program.name(clause.name).to_owned(),
        function: claims::function_name(program, id).map(str::to_owned),
        title: Bilingual::from_fn(|lang| claims::claim_title(program, id, lang)),
        place: place(typed.sources, clause.span),
        grade: Grade::Declared,
        is_known: findings.is_known(id),
        condition: source_of(typed, clause.condition),
        preconditions: requires.iter().map(|clause| source_of(typed, clause.condition)).collect(),
        says: Bilingual::from_fn(|lang| findings.says(typed, verdict, lang)),
        supports: Vec::new(),
        found_lemmas: Vec::new(),
        refutations: Vec::new(),
        helpers: Vec::new(),
        repairs: Vec::new(),
        notice: None,
    };
    let support = |other: &ClaimId| Support {
        title: Bilingual::from_fn(|lang| claims::claim_title(typed.program, *other, lang)),
        origin: match reported.get(other) {
            Some(at) => Origin::Reported(*at),
            None if typed.program.is_from_library(other.declaration()) => Origin::Library,
            None => Origin::Elsewhere(place(typed.sources, typed.program.claim(*other).span)),
        },
    };
    match &verdict.status {
        ClaimStatus::Proved(proof) => {
            claim.grade = Grade::Proved;
            claim.supports = proof.lemmas.iter().map(support).collect();
            claim.found_lemmas = proof.discovered.clone();
        }
        ClaimStatus::Conditional { assumed, .. } => {
            claim.grade = Grade::Conditional;
            claim.supports = assumed.iter().map(support).collect();
        }
        ClaimStatus::Open(_) => claim.grade = if verdict.grid > 0 { Grade::Grid } else { Grade::Declared },
        ClaimStatus::Violated(violation) => {
            claim.grade = Grade::Violated;
            claim.refutations =
                violation.counterexamples.iter().map(|it| refutation(typed, verdict.claim, it)).collect();
            claim.helpers = violation.helpers.clone();
            claim.repairs = violation.repairs.iter().map(|repair| fix(typed, repair)).collect();
        }
    }
    claim
}

fn refutation(typed: Typed, claim: ClaimId, counterexample: &Counterexample) -> Refutation {
    let input = &counterexample.input;
    Refutation {
        input: both(input),
        result: counterexample.result.clone(),
        failing_part: claims::failing_part(typed, counterexample),
        error: counterexample.error.as_ref().map(both),
        cause: counterexample.cause.as_ref().map(both),
        replay: Bilingual::from_fn(|lang| {
            claims::replay_command(typed.program, typed.sources, claim, input, lang)
        }),
    }
}

fn fix(typed: Typed, repair: &Repair) -> Fix {
    Fix {
        says: Bilingual::from_fn(|lang| claims::repair_sentence(repair, lang)),
        source: repair.source.clone(),
        edits: repair.edits.iter().map(|edit| (place(typed.sources, edit.span), edit.text.clone())).collect(),
    }
}

fn site(typed: Typed, fault: &Fault, notice: Option<Notice>, is_known: bool) -> Site {
    let reached = match &fault.status {
        FaultStatus::Reachable { input, error, .. } => Some(Bilingual::from_fn(|lang| {
            let (input, error) = (input.localize(lang), error.localize(lang));
            say!(lang, "на входе {input}: {error}", "on input {input}: {error}")
        })),
        FaultStatus::Impossible(_) | FaultStatus::Unknown => None,
    };
    Site {
        function: typed.program.name(typed.program[fault.function].name).to_owned(),
        place: place(typed.sources, typed.program[fault.site].span),
        source: source_of(typed, fault.site),
        reached,
        is_known,
        notice,
    }
}

/// A function that is taken as a value counts as called.
fn call_graph(typed: Typed, findings: &Findings) -> Vec<Node> {
    let program = typed.program;
    let mentioned = |caller: FunctionId| callgraph::named(program, [program[caller].body]);
    let is_own = |function: FunctionId| program.is_own(DeclarationId::Function(function));
    let mut shown = own_functions(typed);
    shown.extend(own_functions(typed).into_iter().flat_map(mentioned));
    shown.sort_by_key(|function| (program[*function].span, function.index()));
    shown.dedup();
    let rows: FxHashMap<_, _> = shown.iter().enumerate().map(|(row, function)| (*function, row)).collect();
    let node = |id: &FunctionId| {
        let (function, cycle) = (&program[*id], typed.termination.component(*id));
        let is_on_cycle = |callee| typed.termination.is_recursive(*id) && cycle.contains(&callee);
        let callees = mentioned(*id).filter(|_| is_own(*id));
        let mut callees: Vec<_> = callees.map(|callee| (rows[&callee], is_on_cycle(callee))).collect();
        callees.sort_unstable();
        callees.dedup();
        Node {
            name: program.name(function.name).to_owned(),
            line: is_own(*id).then(|| typed.sources.position(function.span).line),
            is_total: function.total,
            termination_kind: functions::argument(typed, *id).map(|argument| argument.termination_kind),
            descends: functions::descending_params(typed, *id).join(", "),
            says: Bilingual::from_fn(|lang| functions::says(typed, *id, &findings.verdicts, lang)),
            callees,
        }
    };
    shown.iter().map(node).collect()
}
