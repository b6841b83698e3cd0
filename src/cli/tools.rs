//! `flang mcp-schema` and `flang serve`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{io, process, thread};

use clap::Args;
use flang_lang::diagnostic::{Diagnostic, Lang};
use flang_lang::ir::{ClaimId, FunctionId, Program};
use rustc_hash::FxHashSet;
use serde_json::json;

use super::pool::STACK_BYTES;
use super::settings::{Unproven, parse_unproven};
use super::solver::Solvers;
use super::{Context, Outcome, console, refuse};
use crate::baseline::{Finder, Kind, Listing};
use crate::driver::Module;
use crate::features::call::Runner;
use crate::features::commands::policy::{accepted, passable_functions, violations_note};
use crate::features::schema::{self, Options, Tool};
use crate::files::{Disk, Snapshot, unreadable};
use crate::report::{Findings, Status, one_line};
use crate::serve::{Functions, Proofs, mcp};

#[derive(Args)]
pub struct McpSchema {
    file: PathBuf,
    /// Print bounds as strings, as Burxt does; validators refuse such a schema
    #[arg(long, conflicts_with = "portable")]
    quoted_bounds: bool,
    #[command(flatten)]
    schemas: SchemaFlags,
    /// Indent the JSON
    #[arg(long)]
    pretty: bool,
}

#[derive(Args)]
pub struct Serve {
    file: PathBuf,
    /// What to do if a claim is unproved or violated: refuse, warn or allow [default: refuse only a violated one]
    #[arg(long, alias = "недоказанное", value_name = "POLICY", value_parser = parse_unproven)]
    unproven: Option<Unproven>,
    #[command(flatten)]
    schemas: SchemaFlags,
}

#[derive(Args)]
struct SchemaFlags {
    /// Refuse a key that names no field or parameter
    #[arg(long)]
    strict_keys: bool,
    /// Use only the keywords that every model API takes, and say the rest in descriptions
    #[arg(long)]
    portable: bool,
}

impl SchemaFlags {
    fn options(&self, lang: Lang) -> Options {
        Options { lang, strict_keys: self.strict_keys, portable: self.portable, quoted_bounds: false }
    }
}

pub fn print_schema(command: &McpSchema, context: &Context) -> Outcome {
    let (module, lang) = context.load(&command.file)?;
    let Some(program) = module.declared() else {
        console::diagnostics(&module.checked.diagnostics, &module.linked.sources, lang);
        return Ok(Status::NotJudged);
    };
    let tools = tools_of(
        &module,
        program,
        &Options { quoted_bounds: command.quoted_bounds, ..command.schemas.options(lang) },
    );
    let entries: Vec<_> = tools.iter().map(|tool| &tool.entry).collect();
    console::json(&json!({ "tools": entries }), command.pretty);
    schema::note(&tools, lang).iter().for_each(|note| console::err(one_line(note)));
    Ok(Status::Done)
}

/// Answers at once, and proves on the side. If the proofs forbid serving, the process ends then.
pub fn serve(command: &Serve, context: &Context) -> Outcome {
    // Proving changes a module, so it gets one of its own, from the same text.
    let files = Snapshot::default();
    let (module, lang) = context.load_from(&files, &command.file)?;
    let (copy, _) = context.load_from(&files, &command.file)?;
    Ok(serve_module(command, context, [module, copy], lang)
        .unwrap_or_else(|problem| refuse(problem, Some(lang))))
}

fn serve_module(command: &Serve, context: &Context, [module, mut copy]: [Module; 2], lang: Lang) -> Outcome {
    let chosen = command.unproven.map_or_else(|| context.settings.unproven(), |policy| Ok(Some(policy)))?;
    let baseline = Listing::find(&mut Finder::new(&Disk), &module.linked.sources)?;
    let all = module.typed().map(|typed| tools_of(&module, typed.program, &command.schemas.options(lang)));
    let (tools, unserved): (Vec<_>, Vec<_>) =
        all.into_iter().flatten().partition(|it| it.signature.is_runnable);
    let offer = Offer { served: tools.iter().filter_map(|it| it.signature.function).collect(), unserved };
    let mut admit = || admit(&mut copy, &offer, chosen, baseline.as_ref(), context, lang);
    // What the source or an example shows to be wrong is not served even for a moment.
    let is_sound = module.typed().is_some_and(|typed| {
        let unchecked = typed.claims().filter(|_| chosen == Some(Unproven::Warn)).collect();
        !module.diagnostics_without_solver().iter().any(Diagnostic::is_error)
            && typed
                .run_examples(context.limits, unchecked, &|_| true)
                .iter()
                .all(|run| run.failure.is_none())
    });
    let proved = OnceLock::new();
    if !is_sound || chosen == Some(Unproven::Allow) {
        match admit() {
            Ok(claims) => _ = proved.set(claims),
            Err(status) => return Ok(status),
        }
    }
    let Some(typed) = module.typed() else { return Ok(Status::Rejected) };
    let runner = Runner::new(typed, lang, context.limits, command.schemas.strict_keys);
    let proofs = Proofs { proved: &proved, are_awaited: chosen == Some(Unproven::Refuse) };
    let outcome = thread::scope(|scope| {
        let prove = move || {
            // A panic must not leave the calls waiting.
            let admitted = catch_unwind(AssertUnwindSafe(&mut admit)).unwrap_or(Err(Status::NotJudged));
            admitted.unwrap_or_else(|status| {
                // No answer is cut in half.
                let _output = io::stdout().lock();
                process::exit(status.code().into())
            })
        };
        let proved = &proved;
        thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, move || _ = proved.get_or_init(prove))?;
        mcp::serve(&Functions::new(runner, tools, proofs), lang, io::stdin().lock(), io::stdout())
    });
    outcome.map(|()| Status::Done).map_err(|error| unreadable(Path::new("-"), &error))
}

struct Offer {
    served: Vec<FunctionId>,
    /// Those that are not judged.
    unserved: Vec<Tool>,
}

/// The claims that are proved, or how the service must end. It prints what it finds.
fn admit(
    module: &mut Module,
    offer: &Offer,
    chosen: Option<Unproven>,
    baseline: Option<&Listing>,
    context: &Context,
    lang: Lang,
) -> Result<FxHashSet<ClaimId>, Status> {
    let policy = chosen.unwrap_or(Unproven::Refuse);
    let entries =
        module.typed().map_or_else(Vec::new, |it| passable_functions(it.program, offer.served.clone()));
    // The solvers end with this statement, since serving does not need them.
    let findings = policy.check(module, entries, (context.limits, baseline), &mut Solvers::new(context));
    let module = findings.module;
    console::diagnostics(&findings.diagnostics, &module.linked.sources, lang);
    accepted(&findings).map_err(|_| findings.status())?;
    let open = findings.shortfall().count(Kind::Open);
    if chosen == Some(Unproven::Refuse) && open > 0 {
        console::err(say!(
            lang,
            "служба не запущена: не доказано утверждений {open}; запустить всё равно: --unproven warn",
            "not serving: claims unproved {open}; to serve all the same: --unproven warn"
        ));
        return Err(Status::Unproved);
    }
    console::err(one_line(&opening_line(offer, &findings, policy, lang)));
    Ok(findings.verdicts.proved())
}

fn tools_of(module: &Module, program: &Program, options: &Options) -> Vec<Tool> {
    schema::tools(program, &module.linked.sources, &|name| module.linked.root_exports(name), options)
}

fn opening_line(
    Offer { served, unserved }: &Offer,
    findings: &Findings,
    policy: Unproven,
    lang: Lang,
) -> String {
    let served = served.len();
    let proved = findings.verdicts.proved().len();
    let on_trust = findings.module.typed().filter(|_| policy == Unproven::Allow);
    let unproved = on_trust.map_or(findings.verdicts.claims.len(), |typed| typed.claims().count()) - proved;
    let mut line = say!(
        lang,
        "служба запущена: средств {served}; утверждений доказано {proved}, не доказано {unproved}",
        "serving: tools {served}; claims proved {proved}, unproved {unproved}"
    );
    line += &violations_note(findings, lang);
    line.extend(findings.shortfall().phrases(lang).iter().map(|phrase| format!("; {phrase}")));
    if !unserved.is_empty() {
        let names = unserved.iter().map(|tool| tool.signature.name.as_str()).collect::<Vec<_>>().join(", ");
        let heading = lang.pick("не судятся и потому не обслуживаются", "not judged, and so not served");
        line += &format!("; {heading}: {names}");
    }
    line
}
