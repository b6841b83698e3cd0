//! What the Python and JavaScript packages are built on. Values cross as JSON with a [`Mark`] on each string, and an
//! error as the JSON of a [`CallError`](crate::CallError), or with the `kind` `load`. Not a stable interface.

use std::path::Path;

use flang_lang::diagnostic::Lang;
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::eval::Limits;
use flang_lang::eval::json::{Form, Object, parse_object, unmark};
use serde::Deserialize;
use serde_json::json;

use crate::driver::Module;
use crate::features::call::CallError;
use crate::features::facts::{Decision, Question};
use crate::files::{Confined, Disk, Sandbox, decode, read_bounded};
use crate::rule::{ARGUMENTS, Rule, RuleError};

pub use flang_lang::eval::json::{Json, MAX_DEPTH, Mark, write_string};
pub use flang_lang::ir::with_stack;

const FACTS: &str = "facts";

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Options {
    lang: Option<Language>,
    step_limit: Option<u64>,
    depth_limit: Option<u64>,
    memory_limit: Option<u64>,
    #[serde(default)]
    pub(crate) strict_keys: bool,
    #[serde(default)]
    trust_postconditions: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Language {
    Ru,
    En,
}

/// A root file and what it may import besides the library, as the bytes of files.
pub struct Sent<'s> {
    pub path: &'s str,
    pub source: &'s [u8],
    pub files: Vec<(&'s str, &'s [u8])>,
}

impl Options {
    pub fn parse(json: &str) -> Result<Options, String> {
        serde_json::from_str(json).map_err(|error| error.to_string())
    }

    pub(crate) fn lang(&self) -> Option<Lang> {
        self.lang.map(|language| match language {
            Language::Ru => Lang::Ru,
            Language::En => Lang::En,
        })
    }

    pub(crate) fn limits(&self) -> Limits {
        let default = Limits::default();
        let size = |limit| usize::try_from(limit).unwrap_or(usize::MAX);
        Limits {
            steps: self.step_limit.unwrap_or(default.steps),
            depth: self.depth_limit.map_or(default.depth, size),
            memory: self
                .memory_limit
                .map_or(default.memory, |bytes| if bytes == 0 { usize::MAX } else { size(bytes) }),
        }
    }

    pub fn open(&self, path: &Path) -> Result<Rule, String> {
        self.rule(Module::read(self.lang(), &Disk, path))
    }

    pub fn load(&self, sent: &Sent) -> Result<Rule, String> {
        self.rule(self.module(sent))
    }

    pub(crate) fn module(&self, sent: &Sent) -> Result<Module, CallProblem> {
        let read = |path: &str, bytes| {
            read_bounded(bytes)
                .and_then(|bytes| decode(&bytes).map(|text| text.into_owned()))
                .map_err(|reason| CallProblem::Unreadable { path: path.to_owned(), reason })
        };
        let source = read(sent.path, sent.source)?;
        let files = sent.files.iter().map(|(path, bytes)| Ok((*path, read(path, bytes)?)));
        let files = files.collect::<Result<Vec<_>, CallProblem>>()?;
        // The root is among them, as it would be on a disk, so that an import of it is seen as a cycle.
        let texts = files.iter().map(|(path, text)| (*path, text.as_str())).chain([(sent.path, &*source)]);
        Ok(Module::load_for(
            self.lang(),
            Path::new(sent.path),
            &source,
            &Confined::new(&Sandbox::nowhere(), texts),
        ))
    }

    fn rule(&self, module: Result<Module, CallProblem>) -> Result<Rule, String> {
        let module = module.map_err(|problem| RuleError::of_call(problem, self.lang().unwrap_or(Lang::En)));
        let rule = module.and_then(|module| Rule::new(module, self.limits())).map_err(load_error)?;
        let rule = if self.strict_keys { rule.with_strict_keys() } else { rule };
        Ok(if self.trust_postconditions { rule.trusting_postconditions() } else { rule })
    }
}

fn load_error(error: RuleError) -> String {
    let code = error.diagnostics.first().map(|it| &it["code"]);
    json!({ "kind": "load", "code": code, "message": error.to_string(), "diagnostics": error.diagnostics })
        .to_string()
}

/// The error for a request to load that cannot be read.
#[cfg(feature = "wasm")]
pub(crate) fn refusal(problem: CallProblem) -> String {
    load_error(RuleError::of_call(problem, Lang::En))
}

pub fn call(rule: &Rule, function: &str, arguments: &str) -> Result<String, String> {
    let runner = rule.runner();
    let call =
        || runner.call(runner.function(function)?, &unmarked(rule, ARGUMENTS, arguments)?, Form::Marked);
    call().map_err(|error| error.to_json())
}

/// The error for a result that the host cannot take apart.
pub fn too_deep(rule: &Rule) -> String {
    rule.runner().bad_result(CallProblem::ResultTooDeep).to_json()
}

pub fn decide(rule: &Rule, claims: Vec<String>, facts: &str) -> Result<Decision, String> {
    let facts = unmarked(rule, FACTS, facts).map_err(|error| error.to_json())?;
    Ok(Question::new(rule.runner(), claims).decide_object(facts))
}

fn unmarked<'t>(rule: &Rule, name: &'static str, text: &'t str) -> Result<Object<'t>, CallError> {
    let mut object = parse_object(name, text).map_err(|problem| rule.runner().bad_call(problem))?;
    object.0.iter_mut().for_each(|(_, value)| unmark(value));
    Ok(object)
}
