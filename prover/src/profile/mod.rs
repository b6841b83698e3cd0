//! Where the time of a run goes, and what is asked of the solver.
//!
//! Work opens a [`span`]. Each moment and each query of a thread belongs to its innermost open span, so nothing is
//! counted twice or left out. The search never reads any of it, and on a thread with no [`Profiler`] none is kept.

mod method;

pub use method::Method;

use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use flang_kernel::encode::Property;
use flang_lang::ir::{ClaimId, DeclarationId, FunctionId, PropositionId};
use flang_solver::{Answer, Query, Solver};

/// What a piece of work is for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Claim(ClaimId),
    /// Their safety, say, or several of their claims at once.
    Declarations(Vec<DeclarationId>),
    File,
}

/// A closed span, without the spans inside it.
pub struct Entry {
    pub method: Method,
    pub subject: Subject,
    pub time: Duration,
    pub queries: Vec<Asked>,
    /// It took a result or an answer from the cache.
    pub is_cached: bool,
    /// The claims that it proved or refuted.
    pub settled: Vec<ClaimId>,
}

pub struct Asked {
    /// What the [`QueryLog`] called it.
    pub number: Option<usize>,
    pub answer: &'static str,
    pub cost: u64,
    pub budget: u32,
    pub time: Duration,
}

/// Keeps a query with its answer and its cost, and gives it a number.
pub type QueryLog = Arc<dyn Fn(&Query, &Answer, u64) -> usize + Send + Sync>;

/// Collects the entries of any number of threads.
#[derive(Clone, Default)]
pub struct Profiler {
    entries: Arc<Mutex<Vec<Entry>>>,
    log: Option<QueryLog>,
    /// See [`phase`].
    phase: Option<Method>,
}

struct Recorder {
    profiler: Profiler,
    open: Vec<Entry>,
    /// Up to here, time has been charged.
    clock: Instant,
    /// What the ids of the current job's slice stand for.
    slice: Option<(Vec<FunctionId>, Vec<PropositionId>)>,
}

thread_local! {
    static RECORDER: RefCell<Option<Recorder>> = const { RefCell::new(None) };
}

fn with_recorder<T>(work: impl FnOnce(&mut Recorder) -> T) -> Option<T> {
    RECORDER.with_borrow_mut(|recorder| recorder.as_mut().map(work))
}

/// Ends what it stands for when it is dropped.
#[must_use]
pub struct Guard(fn(&mut Recorder));

impl Drop for Guard {
    fn drop(&mut self) {
        with_recorder(self.0);
    }
}

impl Profiler {
    pub fn new(log: Option<QueryLog>) -> Self {
        Self { log, ..Self::default() }
    }

    /// That of this thread, to be handed to the threads that it starts.
    pub fn current() -> Option<Self> {
        with_recorder(|recorder| recorder.profiler.clone())
    }

    /// Does `work` on this thread, which must have no profiler yet.
    pub fn record<T>(&self, method: Method, work: impl FnOnce() -> T) -> T {
        let profiler = self.clone();
        RECORDER.set(Some(Recorder { profiler, open: Vec::new(), clock: Instant::now(), slice: None }));
        let root = span(method, Subject::File);
        let result = work();
        drop(root);
        RECORDER.set(None);
        result
    }

    /// In the order in which they were closed.
    pub fn take_entries(&self) -> Vec<Entry> {
        std::mem::take(&mut self.entries.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Recorder {
    fn innermost(&mut self) -> &mut Entry {
        self.open.last_mut().expect("the root span is open")
    }

    fn charge(&mut self) {
        let since = std::mem::replace(&mut self.clock, Instant::now());
        self.open.last_mut().into_iter().for_each(|entry| entry.time += self.clock - since);
    }

    /// With no `subject`, it is that of the enclosing span.
    fn open(&mut self, method: Method, subject: Option<Subject>) {
        self.charge();
        self.open.push(Entry {
            method: self.profiler.phase.unwrap_or(method),
            subject: subject.or_else(|| Some(self.open.last()?.subject.clone())).unwrap_or(Subject::File),
            time: Duration::ZERO,
            queries: Vec::new(),
            is_cached: false,
            settled: Vec::new(),
        });
    }

    fn close(&mut self) {
        self.charge();
        self.profiler.entries.lock().unwrap_or_else(PoisonError::into_inner).extend(self.open.pop());
    }

    fn declaration(&self, id: DeclarationId) -> Option<DeclarationId> {
        let Some((functions, propositions)) = &self.slice else { return Some(id) };
        Some(match id {
            DeclarationId::Function(it) => DeclarationId::Function(*functions.get(it.index())?),
            DeclarationId::Proposition(it) => DeclarationId::Proposition(*propositions.get(it.index())?),
        })
    }

    fn claim(&self, id: ClaimId) -> Option<ClaimId> {
        Some(self.declaration(id.declaration())?.claim(id.position()))
    }

    /// In the ids of the whole program.
    fn subject(&self, subject: Subject) -> Option<Subject> {
        match subject {
            Subject::Claim(claim) => self.claim(claim).map(Subject::Claim),
            Subject::Declarations(all) if self.profiler.phase.is_none() => all
                .into_iter()
                .map(|it| self.declaration(it))
                .collect::<Option<_>>()
                .map(Subject::Declarations),
            Subject::Declarations(_) | Subject::File => None,
        }
    }
}

pub fn span(method: Method, subject: impl Into<Subject>) -> Guard {
    with_recorder(|recorder| recorder.open(method, recorder.subject(subject.into())));
    Guard(Recorder::close)
}

/// A span with the subject of the enclosing one. If `work` finds something, it has settled that claim.
pub(crate) fn attempt<T>(method: Method, work: impl FnOnce() -> Option<T>) -> Option<T> {
    let _span = span(method, Subject::File);
    let found = work()?;
    with_recorder(|recorder| {
        if let (Subject::Claim(claim), None) = (recorder.innermost().subject.clone(), recorder.profiler.phase)
        {
            recorder.innermost().settled.push(claim);
        }
    });
    Some(found)
}

/// A span that gives its method to all inside it. Those may work on a copy of the program that has more functions, and
/// they settle nothing.
pub fn phase(method: Method, subject: impl Into<Subject>) -> Guard {
    let is_outermost = with_recorder(|recorder| {
        recorder.open(method, recorder.subject(subject.into()));
        recorder.profiler.phase.is_none() && recorder.profiler.phase.replace(method).is_none()
    });
    let end = |recorder: &mut Recorder| {
        recorder.profiler.phase = None;
        recorder.close();
    };
    Guard(if is_outermost == Some(true) { end } else { Recorder::close })
}

/// While it lasts, ids are those of a slice that has these declarations of the program.
pub(crate) fn in_slice(functions: &[FunctionId], propositions: &[PropositionId]) -> Guard {
    with_recorder(|recorder| recorder.slice = Some((functions.to_vec(), propositions.to_vec())));
    Guard(|recorder| recorder.slice = None)
}

/// Waiting for another thread is charged to nothing.
pub fn idle<T>(wait: impl FnOnce() -> T) -> T {
    with_recorder(Recorder::charge);
    let result = wait();
    with_recorder(|recorder| recorder.clock = Instant::now());
    result
}

pub(crate) fn note_cached() {
    with_recorder(|recorder| recorder.innermost().is_cached = true);
}

pub(crate) fn note_settled(claims: impl IntoIterator<Item = ClaimId>) {
    with_recorder(|recorder| {
        let claims = claims.into_iter().filter(|_| recorder.profiler.phase.is_none());
        let claims: Vec<_> = claims.filter_map(|claim| recorder.claim(claim)).collect();
        recorder.innermost().settled.extend(claims);
    });
}

/// Tells the profiler of its thread of each query.
pub struct ProfiledSolver(pub Box<dyn Solver + Send>);

impl Solver for ProfiledSolver {
    fn solve(&mut self, query: &Query, interrupted: &dyn Fn() -> bool) -> Answer {
        let start = Instant::now();
        let before = self.spent();
        let answer = self.0.solve(query, interrupted);
        with_recorder(|recorder| {
            let time = start.elapsed();
            let cost = self.spent() - before;
            let number = recorder.profiler.log.as_ref().map(|log| log(query, &answer, cost));
            let asked = Asked { number, answer: answer.word(), cost, budget: query.budget(), time };
            recorder.innermost().queries.push(asked);
        });
        answer
    }

    fn spent(&self) -> u64 {
        self.0.spent()
    }

    fn warm_up(&mut self) {
        self.0.warm_up();
    }
}

impl From<ClaimId> for Subject {
    fn from(claim: ClaimId) -> Self {
        Self::Claim(claim)
    }
}

impl From<DeclarationId> for Subject {
    fn from(declaration: DeclarationId) -> Self {
        Self::Declarations(vec![declaration])
    }
}

impl From<Property> for Subject {
    fn from(property: Property) -> Self {
        if let Property::Claim(claim) = property { claim.into() } else { property.declaration().into() }
    }
}
