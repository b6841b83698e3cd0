//! What evaluation alone can tell of a module's own declarations, as data. It proves nothing.

use flang_lang::diagnostic::{Diagnostic, FileId, Lang, Localize, Severity, Sources, Span};
use flang_lang::eval::{self, Checks, Compiled, Judgement, Limits, Machine, Stop, StopKind};
use flang_lang::ir::print::value_excerpt;
use flang_lang::ir::{ClaimId, DeclarationId, FunctionId, Value};
use flang_prover::inputs::{Admitter, Inputs};
use flang_prover::{ProgramContext, describe_input, shrink};
use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};

use crate::driver::{Module, Typed};
use crate::report::{claim_title, message_lines};

const SEED: u64 = 1;
const STEPS_PER_INPUT: u64 = 200_000;
/// For the inputs of one claim.
const STEPS_PER_SEARCH: u64 = 4_000_000;

/// `inputs` is how many to try on each claim and function.
pub fn probe(module: &Module, lang: Lang, limits: Limits, runs_examples: bool, inputs: usize) -> Json {
    let sources = &module.linked.sources;
    let describe = |it: &Diagnostic| {
        let severity = if it.severity == Severity::Warning { "warning" } else { "error" };
        let message = message_lines(it, lang).join("\n");
        at(
            sources,
            it.span,
            json!({ "severity": severity, "code": it.code().to_string(), "message": message }),
        )
    };
    let diagnostics = module.diagnostics_without_solver();
    let mut report = json!({
        "diagnostics": Vec::from_iter(diagnostics.iter().map(describe)),
        "unending": [], "examples": [], "claims": [], "faults": [],
    });
    let Some(typed) = module.typed().filter(|_| !diagnostics.iter().any(Diagnostic::is_error)) else {
        return report;
    };
    let Typed { program, termination, .. } = typed;
    let is_own = |function| program.is_own(DeclarationId::Function(function));
    let name = |function: FunctionId| program.name(program[function].name);

    let unending = program.function_ids().filter(|it| is_own(*it) && !termination.terminates(*it));
    report["unending"] =
        unending.map(|it| at(sources, Some(program[it].span), json!({ "function": name(it) }))).collect();
    let runs = typed.run_examples(limits, Default::default(), &|it| runs_examples && is_own(it));
    report["examples"] = Json::from_iter(runs.iter().map(|run| {
        let failure = run.failure.as_ref().map(|it| it.message(program).localize(lang));
        let example = json!({ "function": name(run.function), "name": program.name(run.example.name), "failure": failure });
        at(sources, Some(run.example.span), example)
    }));
    if inputs > 0 {
        let (compiled, observing) = (typed.compile(), Compiled::observing(program, termination));
        let machine = |checks| Machine::new(&compiled, Limits { steps: STEPS_PER_INPUT, ..limits }, checks);
        let context = ProgramContext { program, termination, compiled: &compiled };
        // A broken claim is reported as that, and not again as a fault.
        let machine = machine(Checks::Contracts { skip: typed.claims().collect() });
        let mut search = Search { context, observing: &observing, machine, sources, inputs, lang };
        report["claims"] =
            typed.claims().filter(|it| program.is_own(it.declaration())).map(|it| search.claim(it)).collect();
        report["faults"] =
            program.function_ids().filter(|it| is_own(*it)).filter_map(|it| search.fault(it)).collect();
    }
    report
}

/// `entry` with its place, which is null unless that is in the root file.
fn at(sources: &Sources, span: Option<Span>, mut entry: Json) -> Json {
    entry["place"] = json!(span.filter(|it| it.file == FileId::ROOT).map(|span| {
        let [start, end] = [span, Span { start: span.end, ..span }].map(|it| sources.position(it));
        json!({ "line": start.line, "column": start.column, "endLine": end.line, "endColumn": end.column })
    }));
    entry
}

struct Search<'s> {
    context: ProgramContext<'s>,
    observing: &'s Compiled<'s>,
    machine: Machine<'s>,
    sources: &'s Sources,
    inputs: usize,
    lang: Lang,
}

impl Search<'_> {
    fn claim(&mut self, claim: ClaimId) -> Json {
        let (program, lang) = (self.context.program, self.lang);
        let (tried, found) =
            self.find(claim.declaration(), |machine, input| match eval::judge(machine, claim, input) {
                Judgement::Violated { error, .. } => {
                    Some(error.is_none_or(|it| !eval::is_fault_of_input(program, input, &it)))
                }
                Judgement::Holds => Some(false),
                _ => None,
            });
        let counterexample = found.map(|input| {
            let result = match eval::judge(&mut self.machine, claim, &input) {
                Judgement::Violated { result: Some(result), .. } => Some(value_excerpt(program, &result, lang)),
                _ => None,
            };
            let has_nan = Value::leaves(&input).iter().any(|it| matches!(it, Value::Number(number) if number.is_nan()));
            json!({ "input": self.describe(claim.declaration(), &input), "result": result, "hasNan": has_nan })
        });
        let entry = json!({ "title": claim_title(program, claim, lang), "tried": tried, "counterexample": counterexample });
        at(self.sources, Some(program.claim(claim).span), entry)
    }

    fn fault(&mut self, function: FunctionId) -> Option<Json> {
        let (program, lang) = (self.context.program, self.lang);
        let declaration = DeclarationId::Function(function);
        let stop = |machine: &mut Machine, input: &[Value]| -> Option<Stop> {
            machine.admits(declaration, input).ok()?;
            let stop = machine.call(function, input).err()?;
            (matches!(stop.kind, StopKind::Fault | StopKind::Contract)
                && !eval::is_fault_of_input(program, input, &stop))
            .then_some(stop)
        };
        let input = self.find(declaration, |machine, input| Some(stop(machine, input).is_some())).1?;
        let diagnostic = stop(&mut self.machine, &input)?.diagnostic(program);
        let input = self.describe(declaration, &input);
        let entry = json!({ "function": program.name_of(declaration), "input": input, "message": diagnostic.problem.localize(lang) });
        Some(at(
            self.sources,
            diagnostic.span.filter(|it| it.file == FileId::ROOT).or(Some(program[function].span)),
            entry,
        ))
    }

    fn describe(&self, declaration: DeclarationId, input: &[Value]) -> String {
        let described = (!input.is_empty()).then(|| describe_input(self.context.program, declaration, input));
        described.map_or_else(String::new, |it| it.localize(self.lang))
    }

    /// On how many distinct inputs `fails` had an answer, and the smallest one that is near the first on which it did fail.
    fn find(
        &mut self,
        declaration: DeclarationId,
        fails: impl Fn(&mut Machine, &[Value]) -> Option<bool>,
    ) -> (usize, Option<Vec<Value>>) {
        let ProgramContext { program, termination, .. } = self.context;
        let scope = program.scope(declaration);
        let mut admitter = Admitter::new(self.observing, termination, declaration, SEED);
        let (mut tried, mut steps, mut known, mut seen) = (0, 0, Vec::new(), FxHashSet::default());
        let count = if scope.arity == 0 { 1 } else { self.inputs };
        for drawn in Inputs::new(program, termination, declaration, SEED).take(count) {
            let is_admitted = self.machine.admits(declaration, &drawn).is_ok();
            let Some(input) = is_admitted.then_some(drawn).or_else(|| admitter.draw(&known)) else {
                continue;
            };
            if !seen.insert(format!("{input:?}")) {
                continue;
            }
            let outcome = fails(&mut self.machine, &input);
            tried += usize::from(outcome.is_some());
            steps += self.machine.steps_used();
            if outcome == Some(true) {
                return (
                    tried,
                    Some(shrink(self.context, declaration, input, |it| {
                        fails(&mut self.machine, it) == Some(true)
                    })),
                );
            }
            if steps + admitter.spent > STEPS_PER_SEARCH {
                break;
            }
            known.extend((!scope.requires.is_empty()).then_some(input));
        }
        (tried, None)
    }
}
