//! `flang fuzz`.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use flang_lang::diagnostic::{Diagnostic, Lang, Sources};
use flang_solver::Solver;

use super::arguments::Fuzz;
use super::corpus::Corpus;
use super::pool::ThreadPool;
use super::{Context, Outcome, console};
use crate::baseline::{Finder, Listing};
use crate::features::call::sha256;
use crate::features::crosscheck::news::News;
use crate::features::crosscheck::report::{FuzzedFile, fuzz_json, fuzz_junit, fuzz_summary};
use crate::features::crosscheck::{Options, Target};
use crate::files;
use crate::report::{Status, render_diagnostics};

const DEFAULT_CASES: usize = 200;

/// A file that was proved, or the diagnostics that kept it from that.
struct Prepared {
    lang: Lang,
    target: Result<Target, String>,
    has_unjudged: bool,
    baseline: Option<Listing>,
}

pub fn execute(command: &Fuzz, context: &Context) -> Outcome {
    let paths = files::expand_all(&command.paths)?;
    paths.iter().filter(|path| !path.is_file()).try_for_each(|path| files::read_source(path).map(drop))?;
    let corpus = Corpus::open(command.corpus.as_deref())?;
    let mut pool = ThreadPool::new(command.jobs, || false)?;
    let seed = command.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 32);
    // First of all, so that a run that is killed can still be repeated.
    console::err(format!("flang fuzz --seed {seed}"));

    let started = Instant::now();
    let is_past = |share: f64| command.time.is_some_and(|time| started.elapsed() > time.mul_f64(share));
    let news = News::default();
    let ui = context.lang_without_module();
    let prepared = pool.map(ui.pick("доказательства", "proving"), &paths, |path, solver| {
        let prepared = prepare(path, command, context, solver, &|| is_past(0.5));
        prepared.target.iter().flat_map(|it| news.of_proofs(it, prepared.lang)).for_each(console::err);
        prepared
    });

    let targets = prepared.iter().enumerate().filter_map(|(file, it)| Some((file, it.target.as_ref().ok()?)));
    let units = targets.flat_map(|(file, it)| it.declarations.iter().map(move |id| (file, it, *id)));
    let units: Vec<_> = units.collect();
    let unstarted = AtomicUsize::new(units.len());
    let threads = pool.count();
    let cases = command.cases.unwrap_or(if command.time.is_some() { usize::MAX } else { DEFAULT_CASES });
    let mut reports = pool.map(ui.pick("входы", "fuzzing"), &units, |&(file, target, id), solver| {
        let rounds_left = unstarted.fetch_sub(1, Ordering::Relaxed).div_ceil(threads) as u32;
        let slice = command.time.map(|time| time.saturating_sub(started.elapsed()) / rounds_left);
        let begun = Instant::now();
        let on_failure = &|report: &_| {
            news.of_report(target, report, prepared[file].lang).into_iter().for_each(console::err)
        };
        let options = Options {
            seed,
            cases,
            out_of_time: &|| slice.is_some_and(|it| begun.elapsed() > it),
            on_failure,
        };
        (file, target.fuzz(id, &corpus.inputs_of(target, id), options, solver))
    });

    let mut fuzzed = Vec::new();
    for (file, (path, prepared)) in paths.iter().zip(&prepared).enumerate() {
        let own: Vec<_> = reports.extract_if(.., |(of, _)| *of == file).map(|(_, report)| report).collect();
        let target = prepared.target.as_ref().map_err(String::as_str);
        fuzzed.push(FuzzedFile::new(path, prepared.lang, target, own, prepared.baseline.as_ref()));
    }
    let unjudged = prepared.iter().any(|it| it.has_unjudged).then_some(Status::NotJudged);
    let status = fuzzed.iter().map(FuzzedFile::status).chain(unjudged).max().unwrap_or(Status::Done);
    let published = publish(&fuzzed, command, &corpus, seed);
    let failure = pool.solver_failure();
    console::diagnostics(&failure, &Sources::default(), ui);
    let status = status.max(Status::of(failure.as_slice()));
    // A file that cannot be written must not hide a failure.
    Ok(status.max(published.unwrap_or_else(|problem| super::refuse(problem, context.lang))))
}

fn prepare(
    path: &Path,
    command: &Fuzz,
    context: &Context,
    solver: &mut dyn Solver,
    interrupted: &dyn Fn() -> bool,
) -> Prepared {
    let render = |diagnostics: &[Diagnostic], sources: &Sources, lang| {
        console::diagnostics(diagnostics, sources, lang);
        render_diagnostics(diagnostics, sources, lang)
    };
    let loaded = context.load(path).and_then(|loaded| {
        Ok((Listing::find(&mut Finder::new(&files::Disk), &loaded.0.linked.sources)?, loaded))
    });
    let (baseline, (module, lang)) = match loaded {
        Ok(loaded) => loaded,
        Err(problem) => {
            let lang = context.lang_without_module();
            let target = Err(render(&[Diagnostic::error(problem, None)], &Sources::default(), lang));
            return Prepared { lang, target, has_unjudged: false, baseline: None };
        }
    };
    let rendered = render(&module.checked.diagnostics, &module.linked.sources, lang);
    // By names, so that a shard keeps its work when files are moved or added.
    let is_ours = |module: &str, name: &str| {
        let hash = u64::from_str_radix(&sha256(format!("{module}\0{name}"))[..15], 16).unwrap_or_default();
        command.shard.is_none_or(|(index, count)| hash % count == index - 1)
    };
    let target = Target::new(module, &is_ours, flang_prover::USUAL_EFFORT, solver, interrupted);
    let has_unjudged = target.is_some() && !rendered.is_empty();
    Prepared { lang, target: target.ok_or(rendered), has_unjudged, baseline }
}

fn publish(fuzzed: &[FuzzedFile], command: &Fuzz, corpus: &Corpus, seed: u64) -> Outcome {
    for file in fuzzed {
        if !command.json {
            console::out(file.text());
        }
        file.target.iter().for_each(|target| {
            console::diagnostics(file.problems.iter().chain(&file.mismatches), &target.sources, file.lang)
        });
    }
    let saved: Result<Vec<_>, _> = fuzzed.iter().map(|file| corpus.save(file, seed)).collect();
    let written: Vec<_> = saved.iter().flatten().flatten().cloned().collect();
    match command.json {
        true => console::json(&fuzz_json(fuzzed, seed, &written), false),
        false => console::out(fuzz_summary(fuzzed, seed, fuzzed[0].lang)),
    }
    if let Some(path) = &command.junit {
        files::write_whole(path, &fuzz_junit(fuzzed, seed))?;
    }
    saved.map(|_| Status::Done)
}
