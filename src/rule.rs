//! The library's way in to `facts`.

use std::fmt;
use std::path::Path;

use flang_lang::diagnostic::{Diagnostic, Lang, Sources};
use flang_lang::eval::Limits;
use flang_lang::ir::Program;
use flang_lang::termination::Termination;

use crate::driver::Module;
use crate::features::facts::Question;
use crate::files::Disk;
use crate::report::render_diagnostics;

/// A flang program that type-checks, for deciding claims on facts as `flang facts` does.
///
/// ```
/// let rule = flang_verify::Rule::from_source(
///     "total function «Is adult»\n  accepts age: nat\n  returns boolean\n  age is at least 18",
/// )?;
/// // The claim is fixed in code. Only the facts come from outside.
/// let question = rule.question(&["«Is adult» of age equals true"]);
///
/// assert!(question.decide(br#"{"age": 30}"#).is_allowed());
/// assert!(!question.decide(br#"{"age": 17}"#).is_allowed());
/// assert!(question.decide(br#"{"age": "30"}"#).json().contains(r#""status":"refused""#));
/// # Ok::<(), flang_verify::RuleError>(())
/// ```
///
/// A rule and its questions may be shared between threads.
pub struct Rule {
    program: Program,
    termination: Termination,
    sources: Sources,
    lang: Lang,
}

/// Why a program could not be loaded. It displays as the diagnostics of `flang check`, one a line.
#[derive(Clone, Debug)]
pub struct RuleError(String);

impl Rule {
    /// Reads the file at `path` and whatever it imports.
    pub fn open(path: impl AsRef<Path>) -> Result<Rule, RuleError> {
        let render = |it| render_diagnostics(&[Diagnostic::error(it, None)], &Sources::default(), Lang::En);
        Rule::new(Module::read(None, &Disk, path.as_ref()).map_err(|problem| RuleError(render(problem)))?)
    }

    /// A program that imports no files. The disk is not touched.
    pub fn from_source(source: &str) -> Result<Rule, RuleError> {
        Rule::new(Module::from_text(source))
    }

    fn new(module: Module) -> Result<Rule, RuleError> {
        let sources = module.linked.sources;
        let lang = module.linked.lang;
        match module.checked.program.zip(module.termination) {
            Some((program, termination)) => Ok(Rule { program, termination, sources, lang }),
            None => Err(RuleError(render_diagnostics(&module.checked.diagnostics, &sources, lang))),
        }
    }

    /// Prepares `claims`, written as for `flang facts --claims`. Reasons come in the program's
    /// language. A question with no claims is a mistake, and refuses every snapshot.
    pub fn question(&self, claims: &[&str]) -> Question<'_> {
        let claims = claims.iter().map(|claim| (*claim).to_owned());
        Question::new((&self.program, &self.termination, &self.sources), claims, self.lang, Limits::default())
    }
}

impl fmt::Display for RuleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for RuleError {}
