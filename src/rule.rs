//! The library's way in: a program that is loaded once, and then called or asked about facts.

use std::fmt;
use std::path::Path;

use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Diagnostic, Lang, Sources};
use flang_lang::eval::Limits;
use flang_lang::eval::json::{Form, parse_object, with_plain_spaces};
use flang_lang::ir::Program;
use flang_lang::termination::Termination;
use serde_json::Value;

use crate::driver::{Module, Typed};
use crate::features::call::{CallError, Runner};
use crate::features::facts::Question;
use crate::files::Disk;
use crate::report::{diagnostic_json, render_diagnostics};

/// What messages call the arguments.
pub(crate) const ARGUMENTS: &str = "arguments";

/// A flang or Burxt program that type-checks. Nothing is proved here: every contract is checked as a function runs.
///
/// ```
/// use flang_verify::{CallErrorKind, Rule};
/// use serde_json::json;
///
/// let rule = Rule::from_source(
///     "total function «Is adult»\n  accepts age: nat\n  returns boolean\n  \
///      requires «a living person» age is at most 150\n  age is at least 18",
/// )?;
/// assert_eq!(rule.call("Is adult", &json!({ "age": 30 }))?, json!(true));
/// let error = rule.call("Is adult", &json!({ "age": 200 })).unwrap_err();
/// assert_eq!((error.kind(), error.clause()), (CallErrorKind::Precondition, Some("a living person")));
///
/// // The claim is fixed in code. Only the facts come from outside.
/// let question = rule.question(&["«Is adult» of age equals true"]);
/// assert!(question.decide(br#"{"age": 30}"#).is_allowed());
/// assert!(!question.decide(br#"{"age": 17}"#).is_allowed());
/// assert!(question.decide(br#"{"age": "30"}"#).json().contains(r#""status":"refused""#));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// A rule and its questions may be shared between threads.
pub struct Rule(Loaded);

self_cell::self_cell!(
    struct Loaded {
        owner: (Program, Termination, Sources),
        #[covariant]
        dependent: Runner,
    }
);

/// Why a program could not be loaded. It displays as the diagnostics of `flang check`, one a line.
#[derive(Clone, Debug)]
pub struct RuleError {
    text: String,
    /// As in the JSON report.
    pub(crate) diagnostics: Vec<Value>,
}

impl Rule {
    /// Reads the file at `path` and whatever it imports.
    pub fn open(path: impl AsRef<Path>) -> Result<Rule, RuleError> {
        let module =
            Module::read(None, &Disk, path.as_ref()).map_err(|it| RuleError::of_call(it, Lang::En))?;
        Rule::new(module, Limits::default())
    }

    /// A program that imports no files. The disk is not touched.
    pub fn from_source(source: &str) -> Result<Rule, RuleError> {
        Rule::new(Module::from_text(source), Limits::default())
    }

    pub(crate) fn new(module: Module, limits: Limits) -> Result<Rule, RuleError> {
        let (sources, lang) = (module.linked.sources, module.linked.reader);
        let Some((program, termination)) = module.checked.program.zip(module.termination) else {
            return Err(RuleError::new(&module.checked.diagnostics, &sources, lang));
        };
        Ok(Rule(Loaded::new((program, termination, sources), |(program, termination, sources)| {
            Runner::new(Typed { program, termination, sources }, lang, limits, false)
        })))
    }

    /// Refuses a key that names no field, as `--strict-keys` does.
    pub fn with_strict_keys(mut self) -> Rule {
        self.0.with_dependent_mut(|_, runner| runner.has_strict_keys = true);
        self
    }

    /// Checks no `ensures` as the program runs. It is for a rule whose claims `flang check --proof` has proved.
    pub fn trusting_postconditions(mut self) -> Rule {
        self.0.with_dependent_mut(|_, runner| runner.trusted = runner.typed.claims().collect());
        self
    }

    /// Calls `function` on `arguments`, an object from the names of its parameters to values. They and the result are
    /// spelt as for `flang run --batch`.
    pub fn call(&self, function: &str, arguments: &Value) -> Result<Value, CallError> {
        let text = self.call_text(function, &arguments.to_string())?;
        // A `Value` is read and dropped by recursion, so one that is too deep for that is left to `call_text`.
        serde_json::from_str(&text).map_err(|_| self.runner().bad_result(CallProblem::ResultTooDeep))
    }

    /// The same in JSON text, in which a number keeps every digit.
    pub fn call_text(&self, function: &str, arguments: &str) -> Result<String, CallError> {
        let runner = self.runner();
        let function = runner.function(function)?;
        let text = with_plain_spaces(arguments);
        let arguments = parse_object(ARGUMENTS, &text).map_err(|problem| runner.bad_call(problem))?;
        runner.call(function, &arguments, Form::Quoted)
    }

    /// Prepares `claims`, written as for `flang facts --claims`. Reasons come in the program's
    /// language. A question with no claims is a mistake, and refuses every snapshot.
    pub fn question(&self, claims: &[&str]) -> Question<'_> {
        Question::new(self.runner(), claims.iter().map(|claim| (*claim).to_owned()))
    }

    pub(crate) fn runner(&self) -> &Runner<'_> {
        self.0.borrow_dependent()
    }
}

impl RuleError {
    fn new(diagnostics: &[Diagnostic], sources: &Sources, lang: Lang) -> Self {
        let errors =
            diagnostics.iter().filter(|it| it.is_error()).map(|it| diagnostic_json(it, sources, lang));
        Self { text: render_diagnostics(diagnostics, sources, lang), diagnostics: errors.collect() }
    }

    pub(crate) fn of_call(problem: CallProblem, lang: Lang) -> Self {
        Self::new(&[Diagnostic::error(problem, None)], &Sources::default(), lang)
    }
}

impl fmt::Display for RuleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl std::error::Error for RuleError {}
