//! `flang io`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use flang_lang::diagnostic::{Diagnostic, Lang, Sources, Span};
use serde_json::{Value as Json, json};

use super::arguments::Policy;
use super::console::{self, Streams};
use super::host::{Powers, System};
use super::solver::Solvers;
use super::{Context, Outcome};
use crate::baseline::{Finder, Listing};
use crate::driver::Module;
use crate::features::call::Runner;
use crate::features::commands::policy::{accepted, errors};
use crate::features::plan::{self, Ending};
use crate::files::{Disk, unreadable};
use crate::report::{Status, indent, message_lines};

#[derive(Args)]
pub struct Io {
    file: PathBuf,
    /// The plan to run [default: the only one]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    plan: Option<String>,
    /// How many orders the plan may give
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    max_orders: u64,
    /// Stop a child process that prints nothing for this long
    #[arg(long, value_name = "MILLISECONDS", default_value_t = 30_000, value_parser = clap::value_parser!(u64).range(1..))]
    timeout: u64,
    /// Draw the same random numbers on every run
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
    /// Accepted and not read, since this host has no network
    #[arg(long, value_name = "PEM")]
    trust_roots: Option<PathBuf>,
    /// Indent the JSON
    #[arg(long)]
    pretty: bool,
    #[command(flatten)]
    policy: Policy,
    /// What the plan gets as its arguments
    #[arg(last = true)]
    arguments: Vec<String>,
    #[command(flatten)]
    powers: Powers,
}

pub fn execute(command: &Io, context: &Context) -> Outcome {
    context.with_module(&command.file, |module, lang| run(command, context, module, lang))
}

/// Exit code 1 is the plan's own failure, so whatever else goes wrong is 3.
fn run(command: &Io, context: &Context, mut module: Module, lang: Lang) -> Outcome {
    let output = Output { is_pretty: command.pretty, lang };
    let Some(typed) = module.typed() else {
        return Ok(output.stopped(&errors(module.diagnostics()), &module));
    };
    let plan = match plan::choose(typed.program, command.plan.as_deref()) {
        Ok(plan) => plan.clone(),
        Err(unknown) => return Ok(output.stopped(&[unknown], &module)),
    };
    let policy = command.policy.chosen(&context.settings)?;
    let baseline = Listing::find(&mut Finder::new(&Disk), &module.linked.sources)?;
    let entries = vec![plan.start, plan.handler];
    let findings =
        policy.check(&mut module, entries, (context.limits, baseline.as_ref()), &mut Solvers::new(context));
    let typed = match accepted(&findings) {
        Ok(typed) => typed,
        Err(errors) => return Ok(output.stopped(&errors, findings.module)),
    };
    if !policy.announce(typed, &findings, lang, &mut Streams) {
        return Ok(Status::Unproved);
    }

    let directory = command.file.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
    let mut host = System {
        powers: &command.powers,
        directory: fs::canonicalize(directory).map_err(|error| unreadable(directory, &error))?,
        arguments: &command.arguments,
        silence: Duration::from_millis(command.timeout),
        seed: command.seed.map(|seed| seed as u32),
        lang,
    };
    let mut runner = Runner::new(typed, lang, context.limits, false);
    runner.trusted = findings.verdicts.proved();
    let (status, code, message) = match plan::run(&runner, &plan, command.max_orders, &mut host) {
        Ok(Ending::Finished(json)) => {
            output.print(json);
            return Ok(Status::Done);
        }
        Ok(Ending::Failed { code, message }) => (Status::Rejected, code, message),
        Ok(Ending::NotChecked { code, message }) => (Status::Unproved, code, message),
        Err(diagnostic) => return Ok(output.stopped(&[diagnostic], findings.module)),
    };
    output.failure(vec![entry(&code, &message, Some(plan.span), typed.sources)]);
    Ok(status)
}

struct Output {
    is_pretty: bool,
    lang: Lang,
}

impl Output {
    fn stopped(&self, diagnostics: &[Diagnostic], module: &Module) -> Status {
        let sources = &module.linked.sources;
        console::diagnostics(diagnostics, sources, self.lang);
        let as_entry = |it: &Diagnostic| {
            entry(&it.code().to_string(), &message_lines(it, self.lang).join("; "), it.span, sources)
        };
        self.failure(diagnostics.iter().map(as_entry).collect());
        Status::Unproved
    }

    fn failure(&self, entries: Vec<Json>) {
        self.print(
            json!({ "error": entries.first().map(|it| &it["message"]), "diagnostics": entries }).to_string(),
        );
    }

    fn print(&self, json: String) {
        console::out(if self.is_pretty { indent(&json) } else { json });
    }
}

fn entry(code: &str, message: &str, span: Option<Span>, sources: &Sources) -> Json {
    let mut entry = json!({ "code": code, "message": message, "severity": "error" });
    if let Some(span) = span {
        let position = sources.position(span);
        entry["span"] =
            json!({ "file": sources.path(span.file), "line": position.line, "column": position.column });
    }
    entry
}
