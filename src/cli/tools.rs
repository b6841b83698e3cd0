//! `flang mcp-schema` and `flang serve`.

use std::io;
use std::path::{Path, PathBuf};

use clap::Args;
use flang_kernel::verdict::ProofScope;
use flang_lang::diagnostic::{Diagnostic, Lang};
use flang_lang::ir::{ExprKind, FunctionId, Program};
use rustc_hash::FxHashSet;
use serde_json::json;

use super::solver::Solvers;
use super::{Context, Outcome, console};
use crate::baseline::{Finder, Listing};
use crate::driver::{Module, Request, Typed, examine};
use crate::features::schema::{self, Options, Tool};
use crate::files::{Disk, unreadable};
use crate::report::{Criteria, Findings, Status, one_line};
use crate::serve::{Functions, mcp};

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

pub fn serve(command: &Serve, context: &Context) -> Outcome {
    let (mut module, lang) = context.load(&command.file)?;
    let baseline = Listing::find(&mut Finder::new(&Disk), &module.linked.sources)?;
    let scope = ProofScope::File(passable_functions(&module));
    let request = Request { scope, limits: context.limits, baseline: baseline.as_ref() };
    // The solvers end with this statement, since serving does not need them.
    let findings =
        Findings::new(examine(&mut module, &mut Solvers::new(context), request), Criteria::default());
    let module = findings.module;
    console::diagnostics(&findings.diagnostics, &module.linked.sources, lang);
    let is_accepted = !findings.diagnostics.iter().any(Diagnostic::is_error);
    let Some(typed) = module.typed().filter(|_| is_accepted) else { return Ok(findings.status()) };

    let tools = tools_of(module, typed.program, &Options { lang, quoted_bounds: false });
    let (served, unserved): (Vec<_>, Vec<_>) = tools.into_iter().partition(|tool| tool.signature.is_runnable);
    let proved = findings.verdicts.proved();
    console::err(one_line(&opening_line(served.len(), &unserved, &findings, lang)));
    let functions = Functions::new(typed, served, proved, context.limits, lang);
    let outcome = mcp::serve(&functions, lang, io::stdin().lock(), io::stdout());
    outcome.map(|()| Status::Done).map_err(|error| unreadable(Path::new("-"), &error))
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

fn opening_line(served: usize, unserved: &[Tool], findings: &Findings, lang: Lang) -> String {
    let proved = findings.verdicts.proved().len();
    let unproved = findings.verdicts.claims.len() - proved;
    let mut line = say!(
        lang,
        "служба запущена: средств {served}; утверждений доказано {proved}, не доказано {unproved}",
        "serving: tools {served}; claims proved {proved}, unproved {unproved}"
    );
    line.extend(findings.shortfall().phrases(lang).iter().map(|phrase| format!("; {phrase}")));
    if !unserved.is_empty() {
        let names = unserved.iter().map(|tool| tool.signature.name.as_str()).collect::<Vec<_>>().join(", ");
        let heading = lang.pick("не судятся и потому не обслуживаются", "not judged, and so not served");
        line += &format!("; {heading}: {names}");
    }
    line
}
