//! What a check says on standard error while it runs. A short one says nothing, since its report comes at once.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use flang_kernel::verdict::Verdict;
use flang_lang::diagnostic::Lang;
use flang_lang::ir::{ClaimId, DeclarationId};
use flang_prover::{Observer, ProgramContext};
use indicatif::MultiProgress;
use rustc_hash::FxHashSet;

use super::console;
use super::settings::variable;
use crate::report::{early_line, one_line};

/// When a terminal starts to get verdicts, and how often it gets the new ones.
const TERMINAL_DELAY: Duration = Duration::from_secs(1);
const TERMINAL_PERIOD: Duration = Duration::from_millis(100);
/// The same for a log, which gets only the violations, and what is being worked on.
const LOG_PERIOD: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct News {
    lang: Lang,
    file: String,
    /// The declaration whose job started last.
    working_on: String,
    seen: FxHashSet<ClaimId>,
    violations: Vec<String>,
    proofs: Vec<String>,
}

#[derive(Default)]
pub struct Newsroom(Mutex<News>);

/// Prints until it is dropped.
pub struct Progress {
    pub newsroom: Arc<Newsroom>,
    printer: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Progress {
    /// Lines go above the `bars`.
    pub fn start(bars: MultiProgress) -> Option<Self> {
        variable("FLANG_NO_PROGRESS").is_none().then_some(())?;
        let newsroom = Arc::<Newsroom>::default();
        let (stop, stopped) = mpsc::channel();
        let source = newsroom.clone();
        let print = move || {
            let start = Instant::now();
            let is_terminal = io::stderr().is_terminal();
            let (mut pause, period) =
                if is_terminal { (TERMINAL_DELAY, TERMINAL_PERIOD) } else { (LOG_PERIOD, LOG_PERIOD) };
            while stopped.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
                pause = period;
                // The lock is held meanwhile, so that no line lands inside a file's report.
                let mut news = source.news();
                let lines = news.take(is_terminal, start.elapsed());
                if !lines.is_empty() {
                    bars.suspend(|| lines.iter().for_each(|line| console::err(one_line(line))));
                }
            }
        };
        Some(Self { newsroom, printer: Some((stop, thread::Builder::new().spawn(print).ok()?)) })
    }

    pub fn begin_file(&self, file: String, lang: Lang) {
        *self.newsroom.news() = News { lang, file, ..News::default() };
    }

    /// Its report says all that has not been printed.
    pub fn end_file(&self) {
        *self.newsroom.news() = News::default();
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((stop, printer)) = self.printer.take() {
            drop(stop);
            _ = printer.join();
        }
    }
}

impl News {
    fn take(&mut self, is_terminal: bool, elapsed: Duration) -> Vec<String> {
        let mut lines = std::mem::take(&mut self.violations);
        let proofs = std::mem::take(&mut self.proofs);
        let Self { lang, file, working_on, .. } = self;
        let (seconds, settled) = (elapsed.as_secs(), self.seen.len());
        if is_terminal {
            lines.extend(proofs);
        } else if !working_on.is_empty() {
            lines.push(say!(
                *lang,
                "{file}: {seconds} с, решено утверждений {settled}; в работе «{working_on}»",
                "{file}: {seconds} s, claims settled {settled}; working on «{working_on}»"
            ));
        }
        lines
    }
}

impl Newsroom {
    fn news(&self) -> MutexGuard<'_, News> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Observer for Newsroom {
    fn started(&self, context: ProgramContext, declaration: DeclarationId) {
        self.news().working_on = context.program.name_of(declaration).to_owned();
    }

    fn settled(&self, context: ProgramContext, verdict: &Verdict) {
        let mut news = self.news();
        if news.seen.insert(verdict.claim) {
            let line = format!("{}: {}", news.file, early_line(context.program, verdict, news.lang));
            if verdict.is_proved() { &mut news.proofs } else { &mut news.violations }.push(line);
        }
    }

    fn is_waiting(&self) -> bool {
        io::stderr().is_terminal()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn news() -> News {
        let lines = |line: &str| vec![line.to_owned()];
        let (file, working_on) = ("a.flang".to_owned(), "Total".to_owned());
        News {
            lang: Lang::En,
            file,
            working_on,
            violations: lines("bad"),
            proofs: lines("good"),
            ..News::default()
        }
    }

    #[test]
    fn a_terminal_gets_each_verdict_once_and_violations_first() {
        let mut news = news();
        assert_eq!(news.take(true, Duration::ZERO), ["bad", "good"]);
        assert_eq!(news.take(true, Duration::ZERO), [""; 0]);
    }

    #[test]
    fn a_log_gets_the_violations_and_the_work_in_hand() {
        let lines = news().take(false, Duration::from_secs(20));
        assert_eq!(lines, ["bad", "a.flang: 20 s, claims settled 0; working on «Total»"]);
    }
}
