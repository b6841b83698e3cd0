//! The command line.

#![allow(clippy::disallowed_methods)]

mod arguments;
mod baseline;
mod batch;
mod cache;
mod check;
mod console;
mod context;
mod corpus;
mod explain;
mod facts;
mod fix;
mod format;
mod fuzz;
mod host;
mod init;
mod inspect;
mod io;
mod lsp;
mod manual;
mod mcp;
mod mutate;
mod pool;
mod program;
mod progress;
mod query_log;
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
mod types;
mod usage;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Bilingual, Lang};

use crate::report::Status;
use arguments::{LimitFlags, Service};
use context::{Context, Outcome, refuse};
use settings::{Settings, parse_language};

const EXIT_CODES: &str = "\
Exit codes:
  0  done
  1  the program is rejected, a claim is violated, or an evaluation stopped
  2  a bad call, or declarations that are not judged
  3  nothing is wrong, but something is unproved or was cut short
  4  check --fast passed
  5  the memory limit was reached
  6  fuzz found that the solver and the evaluator disagree";

/// Proves the claims of flang programs, or finds an input that breaks them
#[derive(Parser)]
#[command(name = "flang", version, arg_required_else_help = true, after_help = EXIT_CODES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    service: Service,
    /// Language of messages: ru or en [default: that of the module's first keyword]
    #[arg(long, global = true, value_name = "LANG", value_parser = parse_language, display_order = 100)]
    lang: Option<Lang>,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    cache: cache::CacheFlags,
}

#[derive(Subcommand)]
enum Command {
    /// Check types, termination, examples and claims
    Check(arguments::Check),
    /// Apply checked repairs to violated claims; by default, to those that only NaN, ±∞ or −0 breaks
    Fix(fix::Fix),
    /// Accept the violated claims, open claims and faults of today, in flang.baseline
    Baseline(baseline::Accept),
    /// Evaluate one claim on one input, with no solver
    Replay(arguments::Replay),
    /// Have a second solver confirm a proof record, with no search
    Recheck(recheck::Recheck),
    /// Run the examples
    Test(arguments::Test),
    /// Call one function
    Run(arguments::Run),
    /// Run a plan, and carry out its orders
    Io(io::Io),
    /// Print typed wrappers for calling a program from Python or TypeScript
    Types(types::Types),
    /// Decide claims on a JSON snapshot of facts, with no solver
    Facts(arguments::Facts),
    /// Test claims on generated inputs, and the solver against the evaluator
    Fuzz(arguments::Fuzz),
    /// Print a program's functions as MCP tools, with JSON Schemas from their contracts
    McpSchema(tools::McpSchema),
    /// Serve a program's functions as MCP tools on standard input and output
    Serve(tools::Serve),
    /// Say whether a new version claims less than the old one
    Review(review::Review),
    /// Rewrite files in one layout, and perhaps translate their keywords
    Fmt(format::Format),
    /// Serve an editor with the Language Server Protocol on standard input and output
    Lsp(lsp::Lsp),
    /// Print the linked program as JSON
    Ast(arguments::Ast),
    /// Print the tokens of a file, or look a keyword up
    Tokens(arguments::Tokens),
    /// Start a project: a proved rule, facts for it, and a CI workflow
    Init(init::Init),
    /// Say what a diagnostic's code means, and how to mend it
    Explain(explain::Explain),
    /// Print a completion script for a shell
    Completions(manual::Completions),
    /// Print the manual page, in roff
    Man,
}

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
    let is_program =
        matches!(&arguments.command, Some(Command::Run(it)) if it.function.is_none() && !it.batch);
    let limits = arguments.limits.to_limits(if is_program { program::LIMITS } else { Default::default() });
    let context = Context { lang, limits, settings, store: arguments.cache.store() };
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
        Command::Fix(command) => fix::execute(command, context),
        Command::Baseline(command) => baseline::execute(command, context),
        Command::Replay(command) => replay::execute(command, context),
        Command::Recheck(command) => recheck::execute(command, context),
        Command::Test(command) => test::execute(command, context),
        Command::Run(command) => run::execute(command, context),
        Command::Io(command) => io::execute(command, context),
        Command::Types(command) => types::execute(command, context),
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
