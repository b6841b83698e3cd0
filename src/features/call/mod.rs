//! Calls from outside the program: JSON arguments in, and a JSON result or a named error out.

mod error;

use std::cell::RefCell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Code, Diagnostic, Lang, closest};
use flang_lang::eval::json::{self, Decoder, Form, Object};
use flang_lang::eval::{Checks, Compiled, Constants, Limits, Machine};
use flang_lang::ir::{ClaimId, FunctionId, Local, Program, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use sha2::{Digest, Sha256};

use crate::driver::Typed;
use crate::report::{find_function, unquoted};
pub use error::{CallError, CallErrorKind};

/// Values cannot cross threads, so each thread keeps the constants of the runners that it used last.
const KEPT_RUNNERS: usize = 16;

thread_local! {
    static CONSTANTS: RefCell<Vec<(u64, Constants)>> = const { RefCell::new(Vec::new()) };
}

/// A program that is compiled once, and then called any number of times from any thread.
pub struct Runner<'p> {
    pub typed: Typed<'p>,
    pub lang: Lang,
    pub limits: Limits,
    pub has_strict_keys: bool,
    /// The postconditions that are not checked as the program runs.
    pub trusted: FxHashSet<ClaimId>,
    compiled: Compiled<'p>,
    id: u64,
    functions: OnceLock<FxHashMap<Box<str>, FunctionId>>,
    program_hash: OnceLock<String>,
}

impl<'p> Runner<'p> {
    pub fn new(typed: Typed<'p>, lang: Lang, limits: Limits, has_strict_keys: bool) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self {
            typed,
            lang,
            limits,
            has_strict_keys,
            trusted: FxHashSet::default(),
            compiled: typed.compile(),
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            functions: OnceLock::new(),
            program_hash: OnceLock::new(),
        }
    }

    pub fn decoder(&self) -> Decoder<'p> {
        Decoder::new(self.typed.program, self.has_strict_keys)
    }

    /// Of the root and all that it imports.
    pub fn program_hash(&self) -> &str {
        let of_files = || self.typed.sources.texts().map(|text| sha256(text) + "\n").collect::<String>();
        self.program_hash.get_or_init(|| sha256(of_files()))
    }

    pub fn with_machine<'r, R>(&'r self, work: impl FnOnce(&mut Machine<'r>) -> R) -> R {
        self.with_machine_trusting(self.trusted.clone(), work)
    }

    pub fn with_machine_trusting<'r, R>(
        &'r self,
        skip: FxHashSet<ClaimId>,
        work: impl FnOnce(&mut Machine<'r>) -> R,
    ) -> R {
        let checks = Checks::Contracts { skip };
        let kept =
            CONSTANTS.with_borrow_mut(|all| Some(all.remove(all.iter().rposition(|it| it.0 == self.id)?).1));
        let mut machine = match kept {
            Some(constants) => Machine::with_constants(&self.compiled, self.limits, checks, constants),
            None => Machine::new(&self.compiled, self.limits, checks),
        };
        let outcome = work(&mut machine);
        CONSTANTS.with_borrow_mut(|all| {
            all.drain(..usize::from(all.len() == KEPT_RUNNERS));
            all.push((self.id, machine.into_constants()));
        });
        outcome
    }

    pub fn function(&self, name: &str) -> Result<FunctionId, CallError> {
        let program = self.typed.program;
        let known = self.functions.get_or_init(|| {
            let names =
                |id: FunctionId| program.spellings(program[id].name).map(move |name| (name.into(), id));
            // The first of two namesakes is the one that is meant.
            Vec::from_iter(program.functions_in_scope().flat_map(names)).into_iter().rev().collect()
        });
        let found = known.get(name).map_or_else(|| find_function(program, &unquoted(name)), |id| Ok(*id));
        found.map_err(|diagnostic| self.refusal(diagnostic))
    }

    /// The result as JSON text.
    pub fn call(&self, function: FunctionId, args: &Object, form: Form) -> Result<String, CallError> {
        let program = self.typed.program;
        let args = arguments(program, self.decoder(), function, args).map_err(|it| self.refusal(it))?;
        let value = self.with_machine(|machine| machine.call_checked(function, &args));
        let value = value.map_err(|stop| CallError::of_stop(self, &stop))?;
        json::to_json_text(program, &value, &program[function].returns, form)
            .map_err(|problem| self.bad_result(problem))
    }

    /// For a call that did not begin.
    pub fn refusal(&self, diagnostic: Diagnostic) -> CallError {
        CallError::new(self, CallErrorKind::Input, &diagnostic)
    }

    /// For a result that cannot be handed over.
    pub fn bad_result(&self, problem: CallProblem) -> CallError {
        let kind = if problem.code() == Code::Memory { CallErrorKind::Limit } else { CallErrorKind::Fault };
        CallError::new(self, kind, &Diagnostic::error(problem, None))
    }

    pub fn bad_call(&self, problem: CallProblem) -> CallError {
        self.refusal(Diagnostic::error(problem, None))
    }
}

pub fn arguments(
    program: &Program,
    decoder: Decoder,
    id: FunctionId,
    given: &Object,
) -> Result<Vec<Value>, Diagnostic> {
    let params = program[id].scope.params();
    let function = || program.name(program[id].name).to_owned();
    let names = || params.iter().flat_map(|param| program.spellings(param.name));
    if let Some(extra) = given.keys().find(|key| names().all(|name| name != *key)) {
        let problem = CallProblem::ExtraArgument { param: extra.to_owned(), function: function() };
        let error = Diagnostic::error(problem, None).with_suggestion(closest(extra, names()));
        return Err(error.with_typo_in(extra));
    }
    let argument = |param: &Local| {
        let refusal = |mismatch: json::Mismatch, key| Diagnostic::error(mismatch.problem(key), None);
        let shown = program.name(param.name);
        let found = json::member(given, program.spellings(param.name)).map_err(|it| refusal(it, shown))?;
        let missing = || CallProblem::MissingArgument { param: shown.to_owned(), function: function() };
        let (key, value) = found.ok_or_else(|| Diagnostic::error(missing(), None))?;
        decoder.read(value, &param.ty).map_err(|it| refusal(it, key))
    };
    params.iter().map(argument).collect()
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    data_encoding::HEXLOWER.encode(&Sha256::digest(bytes))
}
