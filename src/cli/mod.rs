//! The command line.

#![allow(clippy::disallowed_methods)]

mod arguments;
mod baseline;
mod cache;
mod check;
mod console;
mod corpus;
mod explain;
mod facts;
mod format;
mod fuzz;
mod init;
mod inspect;
mod lsp;
mod manual;
mod mcp;
mod mutate;
mod pool;
mod recheck;
mod record;
mod replay;
mod reports;
mod review;
mod revision;
mod run;
mod second_solver;
mod settings;
mod solver;
mod test;
mod tools;
mod usage;

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use flang_frontend::ModuleSource;
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Bilingual, Diagnostic, Lang, Sources};
use flang_lang::eval::Limits;
use flang_prover::Store;

use crate::driver::Module;
use crate::files;
use crate::report::Status;
use arguments::{Arguments, Command};
use settings::Settings;

/// What stops a command before it has anything to say about a program.
type Outcome = Result<Status, CallProblem>;

/// Runs `flang` on the arguments of this process.
#[doc(hidden)]
pub fn main() -> ExitCode {
    if let Some(code) = solver::serve_if_asked() {
        return code;
    }
    let status = match Arguments::try_parse() {
        Ok(arguments) => execute(arguments),
        Err(error) => usage::report(&error),
    };
    ExitCode::from(status.code())
}

fn execute(arguments: Arguments) -> Status {
    let settings = Settings::load();
    let lang = match arguments.lang.map_or_else(|| settings.language(), |lang| Ok(Some(lang))) {
        Ok(lang) => lang,
        Err(problem) => return refuse(problem, None),
    };
    let context =
        Context { lang, limits: arguments.limits.to_limits(), settings, store: arguments.cache.store() };
    let outcome = match (&arguments.command, arguments.service.mcp_mode) {
        (None, true) => mcp::execute(&arguments.service, &context),
        (Some(command), false) => dispatch(command, &context),
        _ => Err(CallProblem::Usage {
            detail: Bilingual::new(
                "нужна либо одна команда, либо --mcp-mode",
                "either one command or --mcp-mode is needed",
            ),
        }),
    };
    let status = outcome.unwrap_or_else(|problem| refuse(problem, lang));
    status.max(console::lost_output().map_or(Status::Done, |problem| refuse(problem, lang)))
}

fn dispatch(command: &Command, context: &Context) -> Outcome {
    match command {
        Command::Check(command) => check::execute(command, context),
        Command::Baseline(command) => baseline::execute(command, context),
        Command::Replay(command) => replay::execute(command, context),
        Command::Recheck(command) => recheck::execute(command, context),
        Command::Test(command) => test::execute(command, context),
        Command::Run(command) => run::execute(command, context),
        Command::Facts(command) => facts::execute(command, context),
        Command::Fuzz(command) => fuzz::execute(command, context),
        Command::McpSchema(command) => tools::print_schema(command, context),
        Command::Serve(command) => tools::serve(command, context),
        Command::Review(command) => review::execute(command, context),
        Command::Fmt(command) => format::execute(command, context),
        Command::Lsp(command) => lsp::execute(command, context),
        Command::Ast(command) => inspect::ast(command, context),
        Command::Tokens(command) => inspect::tokens(command, context),
        Command::Init(command) => init::execute(command, context),
        Command::Explain(command) => explain::execute(command, context),
        Command::Completions(command) => manual::completions(command),
        Command::Man => manual::man(),
    }
}

fn refuse(problem: CallProblem, lang: Option<Lang>) -> Status {
    let lang = lang.unwrap_or_else(settings::locale_language);
    console::diagnostics([&Diagnostic::error(problem, None)], &Sources::default(), lang);
    Status::NotJudged
}

/// What every command shares.
struct Context {
    /// If none was chosen, each module is answered in its own language.
    lang: Option<Lang>,
    limits: Limits,
    settings: Settings,
    store: Option<Arc<dyn Store>>,
}

impl Context {
    fn lang_without_module(&self) -> Lang {
        self.lang.unwrap_or_else(settings::locale_language)
    }

    fn load(&self, path: &Path) -> Result<(Module, Lang), CallProblem> {
        self.load_from(&files::Disk, path)
    }

    fn load_from(&self, source: &dyn ModuleSource, path: &Path) -> Result<(Module, Lang), CallProblem> {
        let module = Module::read(source, path)?;
        let lang = self.lang.unwrap_or(module.linked.lang);
        Ok((module, lang))
    }
}
