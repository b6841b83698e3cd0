//! `flang mcp-schema` and `flang serve`.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{io, process, thread};

use clap::Args;
use flang_lang::diagnostic::{Diagnostic, Lang};
use flang_lang::ir::{ClaimId, ExprKind, FunctionId, Program};
use rustc_hash::FxHashSet;
use serde_json::json;

use super::pool::STACK_BYTES;
use super::settings::{Unproven, parse_unproven};
use super::solver::Solvers;
use super::{Context, Outcome, console, refuse};
use crate::baseline::{Finder, Kind, Listing};
use crate::driver::{Module, Typed};
use crate::features::commands::policy::violations_note;
use crate::features::schema::{self, Options, Tool};
use crate::files::{Disk, Snapshot, unreadable};
use crate::report::{Findings, Status, one_line};
use crate::serve::{Functions, Proofs, mcp};

#[derive(Args)]
pub struct McpSchema {
    file: PathBuf,
    /// Print bounds as strings, as Burxt does; validators refuse such a schema
    #[arg(long)]
    quoted_bounds: bool,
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
}

pub fn print_schema(command: &McpSchema, context: &Context) -> Outcome {
    let (module, lang) = context.load(&command.file)?;
    let Some(program) = module.declared() else {
        console::diagnostics(&module.checked.diagnostics, &module.linked.sources, lang);
        return Ok(Status::NotJudged);
    };
    let tools = tools_of(&module, program, &Options { lang, quoted_bounds: command.quoted_bounds });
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
    let mut admit = || admit(&mut copy, chosen, baseline.as_ref(), context, lang);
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
    let mut tools = tools_of(&module, typed.program, &Options { lang, quoted_bounds: false });
    tools.retain(|tool| tool.signature.is_runnable);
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
        mcp::serve(
            &Functions::new(typed, tools, proofs, context.limits, lang),
            lang,
            io::stdin().lock(),
            io::stdout(),
        )
    });
    outcome.map(|()| Status::Done).map_err(|error| unreadable(Path::new("-"), &error))
}

/// The claims that are proved, or how the service must end. It prints what it finds.
fn admit(
    module: &mut Module,
    chosen: Option<Unproven>,
    baseline: Option<&Listing>,
    context: &Context,
    lang: Lang,
) -> Result<FxHashSet<ClaimId>, Status> {
    let policy = chosen.unwrap_or(Unproven::Refuse);
    let entries = passable_functions(module);
    // The solvers end with this statement, since serving does not need them.
    let findings = policy.check(module, entries, (context.limits, baseline), &mut Solvers::new(context));
    let module = findings.module;
    console::diagnostics(&findings.diagnostics, &module.linked.sources, lang);
    let is_accepted = !findings.diagnostics.iter().any(Diagnostic::is_error);
    let typed = module.typed().filter(|_| is_accepted).ok_or(findings.status())?;
    let open = findings.shortfall().count(Kind::Open);
    if chosen == Some(Unproven::Refuse) && open > 0 {
        console::err(say!(
            lang,
            "служба не запущена: не доказано утверждений {open}; запустить всё равно: --unproven warn",
            "not serving: claims unproved {open}; to serve all the same: --unproven warn"
        ));
        return Err(Status::Unproved);
    }
    let tools = tools_of(module, typed.program, &Options { lang, quoted_bounds: false });
    let (served, unserved): (Vec<_>, Vec<_>) = tools.into_iter().partition(|tool| tool.signature.is_runnable);
    console::err(one_line(&opening_line(served.len(), &unserved, &findings, policy, lang)));
    Ok(findings.verdicts.proved())
}

/// If some tool takes a function, all that a client can name: those in scope that the program makes values of.
fn passable_functions(module: &Module) -> Vec<FunctionId> {
    let Some(Typed { program, .. }) = module.typed() else { return Vec::new() };
    let tools = tools_of(module, program, &Options { lang: Lang::En, quoted_bounds: false });
    let mut params =
        tools.iter().filter_map(|it| it.signature.function).flat_map(|it| program[it].scope.params());
    if !params.any(|param| program.holds_functions(&param.ty)) {
        return Vec::new();
    }
    let values = program.exprs.iter().filter(|expr| matches!(expr.kind, ExprKind::FunctionValue { .. }));
    let built: FxHashSet<_> = values.filter_map(|expr| expr.kind.function()).collect();
    program.functions_in_scope().filter(|function| built.contains(function)).collect()
}

fn tools_of(module: &Module, program: &Program, options: &Options) -> Vec<Tool> {
    schema::tools(program, &module.linked.sources, &|name| module.linked.root_exports(name), options)
}

fn opening_line(
    served: usize,
    unserved: &[Tool],
    findings: &Findings,
    policy: Unproven,
    lang: Lang,
) -> String {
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
