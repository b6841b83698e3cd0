//! What the `fuzz` crate needs of the internals. None of it is a stable interface.

mod calls;
pub mod review;
mod whole;

pub use calls::sample_calls;
pub use whole::{WholeProgramCheck, check_whole_program};

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use flang_frontend::flang::syntax::{self, tree};
use flang_kernel::verdict::{ClaimStatus, Induction};
use flang_lang::diagnostic::{Diagnostic, FileId, Lang, Sources};
use flang_lang::eval::Limits;
use flang_prover::{Key, SolverPool, Stage, Store, Worker};
use flang_solver::{Answer, Query, Solver};
use rustc_hash::FxHashMap;

use crate::driver::{Module, NoSolver, PoolProver, Request, examine};
use crate::features::call::Runner;
use crate::features::crosscheck::report::mismatch_diagnostic;
use crate::features::crosscheck::{Options, Target};
use crate::features::facts::Question;
use crate::files::{Confined, Sandbox};
use crate::report::{Criteria, Findings, Style, render_diagnostic, render_diagnostics};

const SMALL_LIMITS: Limits = Limits { steps: 20_000, depth: 500, memory: 16 << 20 };

/// Enough for an induction with a lemma or two.
const CAMPAIGN_EFFORT: f64 = 0.04;

/// For a claim that is known to be false, on which all of it is spent. A wrong rule needs no lemmas to show.
const UNTESTED_EFFORT: f64 = 0.04;

/// What became of the claims of one program.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub proved_by_solver: usize,
    pub proved_without_solver: usize,
    /// Of those proved, how many by an induction that the longer search found, and with lemmas of its own.
    pub proved_by_search: usize,
    pub proved_with_lemmas: usize,
    pub violated: usize,
    pub open: usize,
    /// How many inputs the encoding was compared with the evaluator on.
    pub comparisons: usize,
    pub mismatches: Vec<String>,
}

fn describe(diagnostics: &[Diagnostic], sources: &Sources) -> String {
    render_diagnostics(diagnostics, sources, Lang::En)
}

/// Caps the budget of each query. A campaign gains more from many programs than from the few claims
/// that need a long search.
struct Capped<'s>(&'s mut dyn Solver);

impl Solver for Capped<'_> {
    fn solve(&mut self, query: &Query, interrupted: &dyn Fn() -> bool) -> Answer {
        self.0.solve(&query.capped(100_000), interrupted)
    }

    fn spent(&self) -> u64 {
        self.0.spent()
    }
}

/// Proves `source` and runs the checks of `flang fuzz`, and asks for proofs of the violated claims.
/// `name` says its language. The error is that it is not well typed and total.
pub fn crosscheck(
    name: &str,
    source: &str,
    seed: u64,
    cases: usize,
    solver: &mut dyn Solver,
) -> Result<Tally, String> {
    let module = Module::load(Path::new(name), source, &Confined::new(&Sandbox::nowhere(), []));
    let solver = &mut Capped(solver);
    let problems = describe(&module.diagnostics(), &module.linked.sources);
    let target = problems
        .is_empty()
        .then(|| Target::new(module, &|_, _| true, CAMPAIGN_EFFORT, solver, &|| false))
        .flatten()
        .ok_or(problems)?;
    let mut tally = Tally::default();
    for verdict in &target.verdicts.claims {
        *match &verdict.status {
            ClaimStatus::Proved(proof) if proof.by_solver => &mut tally.proved_by_solver,
            ClaimStatus::Proved(_) => &mut tally.proved_without_solver,
            ClaimStatus::Violated(_) => &mut tally.violated,
            ClaimStatus::Conditional { .. } | ClaimStatus::Open(_) => &mut tally.open,
        } += 1;
        let is_searched = matches!(&verdict.status, ClaimStatus::Proved(proof) if matches!(proof.induction, Some(Induction::On(_))));
        tally.proved_by_search += usize::from(is_searched);
        tally.proved_with_lemmas += usize::from(!verdict.discovered().is_empty());
    }
    for declaration in &target.declarations {
        let report = target.fuzz(
            *declaration,
            &[],
            Options { seed, cases, out_of_time: &|| false, on_failure: &|_| {} },
            solver,
        );
        tally.comparisons += report.compared;
        let false_proofs = target.false_proofs(*declaration, UNTESTED_EFFORT, solver);
        let diagnostics = report
            .mismatches
            .iter()
            .chain(&false_proofs)
            .map(|mismatch| mismatch_diagnostic(&target.program, *declaration, mismatch));
        tally.mismatches.extend(diagnostics.map(|diagnostic| describe(&[diagnostic], &target.sources)));
    }
    Ok(tally)
}

/// A cache in memory.
#[derive(Default)]
pub struct Cache {
    entries: Mutex<FxHashMap<Key, Vec<u8>>>,
    pub hits: AtomicUsize,
}

impl Store for Cache {
    fn build(&self) -> &str {
        crate::BUILD
    }

    fn read(&self, key: &Key) -> Option<Vec<u8>> {
        let entry = self.entries.lock().ok()?.get(key).cloned();
        entry.inspect(|_| _ = self.hits.fetch_add(1, Ordering::Relaxed))
    }

    fn write(&self, key: &Key, entry: &[u8]) {
        self.entries.lock().into_iter().for_each(|mut entries| _ = entries.insert(*key, entry.to_vec()));
    }
}

/// One solver and a cache.
struct CachedWorker<'b> {
    worker: Worker<'b>,
    store: Option<Arc<dyn Store>>,
}

impl SolverPool for CachedWorker<'_> {
    fn run(&mut self, stage: Stage, count: usize, work: &(dyn Fn(usize, Worker) + Sync)) {
        self.worker.run(stage, count, work);
    }

    fn worker(&mut self) -> Worker<'_> {
        self.worker.worker()
    }

    fn store(&self) -> Option<Arc<dyn Store>> {
        self.store.clone()
    }
}

/// What `check --proof --json` prints at a small effort; `None` if `source` does not type-check.
pub fn proof_report(source: &str, cache: Option<&Arc<Cache>>, solver: &mut dyn Solver) -> Option<String> {
    let mut module = Module::from_text(source);
    module.typed()?;
    let solver = &mut Capped(solver);
    let store = cache.map(|cache| Arc::clone(cache) as Arc<dyn Store>);
    let pool = &mut CachedWorker { worker: Worker { solver, interrupted: &|| false }, store };
    let prover = &mut PoolProver { pool, effort: CAMPAIGN_EFFORT };
    let examination = examine(&mut module, prover, Request::whole_file(SMALL_LIMITS));
    let mut report = Findings::new(examination, Criteria::default()).report(false).json(Lang::En);
    // That a result came from the cache is the one thing that a cache may change.
    report["assumed"].as_array_mut()?.retain(|assumed| assumed["from"] != "cache");
    Some(report.to_string())
}

/// Everything that `flang check` does without the solver, with every view of the result, and `flang fmt`.
pub fn exercise_source(bytes: &[u8]) {
    let mut module =
        Module::from_text(&crate::files::decode(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes)));
    _ = translate(module.linked.sources.text(FileId::ROOT), true);
    let findings = Findings::new(
        examine(&mut module, &mut NoSolver, Request::whole_file(SMALL_LIMITS)),
        Criteria::default(),
    );
    let module = findings.module;
    for (lang, style) in [(Lang::Ru, Style::Line), (Lang::En, Style::Snippet { color: true })] {
        findings
            .diagnostics
            .iter()
            .for_each(|it| _ = render_diagnostic(it, &module.linked.sources, lang, style));
        let report = findings.report(false);
        _ = (findings.opening_lines(lang), report.text(lang), report.json(lang));
    }
    _ = module.linked.ast_json();
}

/// The answer of `flang facts`, or the diagnostics of a program that does not type-check.
pub fn exercise_facts(source: &str, claim: &str, snapshot: &[u8]) -> String {
    let module = Module::from_text(source);
    let Some(typed) = module.typed() else { return describe(&module.diagnostics(), &module.linked.sources) };
    let runner = Runner::new(typed, Lang::En, SMALL_LIMITS, false);
    let question = Question::new(&runner, [claim.to_owned()]);
    question.decide(snapshot).json().to_owned()
}

fn parse(source: &str) -> Result<tree::Module, String> {
    let mut sources = Sources::default();
    let file = sources.add("<source>", source);
    let (module, diagnostics) = syntax::parse(&sources, file);
    if diagnostics.is_empty() { Ok(module) } else { Err(describe(&diagnostics, &sources)) }
}

/// `source`, parsed and printed again with the keywords of one language.
pub fn reprint(source: &str, english: bool) -> Result<String, String> {
    Ok(syntax::print(&parse(source)?, if english { Lang::En } else { Lang::Ru }))
}

/// What `flang fmt` makes of `source`.
pub fn format(source: &str) -> Result<String, String> {
    format_with(source, None)
}

/// The same, with the keywords of one language.
pub fn translate(source: &str, english: bool) -> Result<String, String> {
    format_with(source, Some(if english { Lang::En } else { Lang::Ru }))
}

fn format_with(source: &str, keywords: Option<Lang>) -> Result<String, String> {
    let formatted = syntax::format(source, &syntax::FormatOptions { keywords, ..Default::default() });
    formatted.map(|formatted| formatted.text).map_err(|diagnostics| {
        let mut sources = Sources::default();
        sources.add("<source>", source);
        describe(&diagnostics, &sources)
    })
}

/// The syntax tree of `source`, without positions or the language of its keywords.
pub fn tree(source: &str) -> Result<String, String> {
    Ok(syntax::outline(&parse(source)?))
}
