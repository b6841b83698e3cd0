//! The proof report as JSON. Keys keep their order, and never depend on the language.

use flang_kernel::verdict::{ClaimStatus, Counterexample, Edit, Fault, FaultStatus, Remedy, Repair, Verdict};
use flang_lang::diagnostic::{FileId, Lang, Localize, Span, inline_source};
use flang_lang::ir::{ClaimId, FunctionId, Program};
use serde_json::{Map, Value, json};

use super::findings::own_functions;
use super::functions::{self, FunctionTotals, TERMINATION_KINDS};
use super::{ClaimTotals, Findings, claims, diagnostic_json};
use crate::baseline::Subject;
use crate::driver::Typed;

const FORMAT_VERSION: u32 = 1;

/// An object without the keys that have no value.
fn object<const N: usize>(entries: [(&str, Option<Value>); N]) -> Value {
    Value::Object(entries.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect())
}

fn some(value: impl Into<Value>) -> Option<Value> {
    Some(value.into())
}

fn flag(is_set: bool) -> Option<Value> {
    is_set.then_some(Value::Bool(true))
}

fn unless_empty(items: impl IntoIterator<Item = Value>) -> Option<Value> {
    Some(items.into_iter().collect::<Vec<_>>()).filter(|items| !items.is_empty()).map(Value::Array)
}

impl Findings<'_> {
    pub fn json(&self, lang: Lang, strict: bool) -> Value {
        let (typed, sources) = (self.module.typed(), &self.module.linked.sources);
        let functions = typed.iter().flat_map(|typed| {
            own_functions(*typed).into_iter().map(|id| self.function_json(*typed, id, lang))
        });
        let faults = typed
            .iter()
            .flat_map(|typed| self.verdicts.faults.iter().map(|fault| self.fault_json(*typed, fault, lang)));
        let claims = typed
            .map(|typed| self.own_claims().into_iter().map(|it| self.claim_json(typed, it, lang)).collect());
        let imported = typed
            .iter()
            .flat_map(|typed| self.imported_claims().into_iter().map(|it| self.claim_json(*typed, it, lang)));
        let nonterminating = typed
            .iter()
            .flat_map(|typed| self.verdicts.nonterminating.iter().map(|it| self.cycle_json(*typed, *it)));
        let baseline =
            self.baseline.map(|_| json!({ "accepted": self.shortfall().known, "stale": self.stale }));
        object([
            ("ledger", some(FORMAT_VERSION)),
            ("module", some(self.module.linked.module_name.as_str())),
            ("functions", Some(functions.collect())),
            ("laws", some(json!([]))),
            ("assumed", some(self.trust_json())),
            ("totals", some(self.totals_json(typed))),
            ("claims", claims),
            ("file", some(self.file())),
            ("diagnostics", Some(self.problems().map(|it| diagnostic_json(it, sources, lang)).collect())),
            ("faults", Some(faults.collect())),
            ("importedClaims", unless_empty(imported)),
            ("nonterminating", unless_empty(nonterminating)),
            ("baseline", baseline),
            ("shard", self.shard().map(|shard| shard.to_string().into())),
            ("exitCode", some(self.proof_status(strict).code())),
        ])
    }

    fn function_json(&self, typed: Typed, id: FunctionId, lang: Lang) -> Value {
        let (program, function, argument) =
            (typed.program, &typed.program[id], functions::argument(typed, id));
        let recursive = typed.termination.is_recursive(id);
        let cycle = typed.termination.component(id).iter().map(|member| program.name(program[*member].name));
        let termination_kind = argument.and_then(|argument| {
            TERMINATION_KINDS
                .iter()
                .find(|(termination_kind, _)| *termination_kind == argument.termination_kind)
        });
        json!({
            "name": program.name(function.name),
            "total": function.total,
            "recursive": recursive,
            "cycle": recursive.then(|| cycle.collect::<Vec<_>>()),
            "carrier": termination_kind.map(|(_, key)| key),
            "says": functions::says(typed, id, &self.verdicts, lang),
            "argument": functions::descending_params(typed, id).first(),
            "measure": function.measure.map(|measure| inline_source(typed.sources.snippet(program[measure].span))),
            "guardSites": argument.map_or(0, |argument| argument.guard_sites),
            "partialSites": self.verdicts.faults.iter().filter(|fault| fault.function == id).count(),
        })
    }

    fn claim_json(&self, typed: Typed, verdict: &Verdict, lang: Lang) -> Value {
        let (program, claim) = (typed.program, verdict.claim);
        let theorem = program.hints.iter().find(|theorem| theorem.goal == claim);
        let (kind, hint) = match claim {
            ClaimId::Postcondition(function, at) => {
                ("постусловие", program[function].ensures[at].induction_hint)
            }
            ClaimId::Proposition(_) => ("утверждение", None),
        };
        let (word, depends, induction, violation) = match &verdict.status {
            ClaimStatus::Proved(proof) if proof.induction.is_some() => {
                ("proved-induction", &proof.lemmas[..], proof.induction.as_ref(), None)
            }
            ClaimStatus::Proved(proof) => ("proved", &proof.lemmas[..], None, None),
            ClaimStatus::Conditional { assumed, .. } => ("proved-conditional", &assumed[..], None, None),
            ClaimStatus::Violated(violation) => ("violated", &[][..], None, Some(violation)),
            ClaimStatus::Open(_) => (if verdict.grid > 0 { "grid" } else { "declared" }, &[][..], None, None),
        };
        let examples = violation.into_iter().flat_map(|violation| &violation.examples);
        let examples = examples
            .map(|(name, run)| json!({ "example": program.name(*name), "why": claims::run(run, lang) }));
        let counterexamples = violation.into_iter().flat_map(|violation| &violation.counterexamples);
        let mut counterexamples = counterexamples.map(|it| counterexample_json(typed, claim, it, lang));
        let span = program.claim(claim).span;
        let position = typed.sources.position(span);
        object([
            ("kind", some(kind)),
            ("name", some(program.name(program.claim(claim).name))),
            ("of", some(claims::function_name(program, claim))),
            (
                "forall",
                hint.map(|slot| {
                    program.name(program.scope(claim.declaration()).locals[slot.index()].name).into()
                }),
            ),
            ("verdict", some(word)),
            ("by", (verdict.is_proved() && theorem.is_none()).then(|| "declaration".into())),
            ("grid", some(verdict.grid)),
            ("searched", (!verdict.is_proved()).then(|| verdict.generated.into())),
            ("violations", unless_empty(examples)),
            ("steps", some(theorem.map_or(0, |theorem| theorem.steps))),
            (
                "induction",
                induction.map(|it| json!({ "type": claims::induction_subject(typed, claim, it, lang) })),
            ),
            ("says", some(self.says(typed, verdict, lang))),
            ("known", flag(self.is_known(claim))),
            ("file", (span.file != FileId::ROOT).then(|| typed.sources.path(span.file).into())),
            ("line", some(position.line)),
            ("column", some(position.column)),
            ("reason", claims::reason(program, verdict, lang).map(Value::from)),
            ("depends", unless_empty(depends.iter().map(|other| reference_json(program, *other)))),
            ("lemmas", unless_empty(verdict.discovered().iter().map(|lemma| lemma.localize(lang).into()))),
            ("counterexample", counterexamples.next()),
            ("otherCounterexamples", unless_empty(counterexamples)),
            (
                "helpers",
                unless_empty(violation.iter().flat_map(|it| &it.helpers).map(|it| it.localize(lang).into())),
            ),
            (
                "repairs",
                unless_empty(
                    violation.iter().flat_map(|it| &it.repairs).map(|it| repair_json(typed, it, lang)),
                ),
            ),
        ])
    }

    fn fault_json(&self, typed: Typed, fault: &Fault, lang: Lang) -> Value {
        let span = typed.program[fault.site].span;
        let position = typed.sources.position(span);
        let (status, input) = match &fault.status {
            FaultStatus::Impossible(_) => ("impossible", None),
            FaultStatus::Reachable { input, .. } => ("reachable", Some(claims::input_json(input, lang))),
            FaultStatus::Unknown => ("unknown", None),
        };
        object([
            ("of", some(typed.program.name(typed.program[fault.function].name))),
            ("file", some(typed.sources.path(span.file))),
            ("line", some(position.line)),
            ("column", some(position.column)),
            ("status", some(status)),
            ("input", input),
            ("known", flag(self.known.contains(Subject::of_fault(typed.program, fault)))),
        ])
    }

    fn cycle_json(&self, typed: Typed, id: FunctionId) -> Value {
        let function = &typed.program[id];
        object([
            ("name", some(typed.program.name(function.name))),
            ("file", some(typed.sources.path(function.span.file))),
            ("line", some(typed.sources.position(function.span).line)),
            ("known", flag(self.known.contains(Subject::Termination(id)))),
        ])
    }

    fn totals_json(&self, typed: Option<Typed>) -> Value {
        let none = FunctionTotals { functions: 0, total: 0, termination_kinds: [0; 5], guard_sites: 0 };
        let (functions, claims) =
            (typed.map_or(none, FunctionTotals::of), ClaimTotals::of(self.own_claims()));
        let termination_kinds: Map<_, _> = TERMINATION_KINDS
            .iter()
            .zip(functions.termination_kinds)
            .map(|((_, key), count)| ((*key).to_owned(), count.into()))
            .collect();
        let own = self.own_claims();
        let theorems = typed.iter().flat_map(|typed| &typed.program.hints);
        let steps: usize = theorems
            .filter(|theorem| own.iter().any(|it| it.claim == theorem.goal))
            .map(|theorem| theorem.steps)
            .sum();
        json!({
            "functions": functions.functions,
            "total": functions.total,
            "ordinary": functions.functions - functions.total,
            "carriers": termination_kinds,
            "unaccounted": functions.total - functions.termination_kinds.iter().sum::<usize>(),
            "guardSites": functions.guard_sites,
            "laws": { "grid": 0, "assumed": 0, "gridValues": 0, "gridPoints": 0 },
            "claims": {
                "total": claims.total,
                "proved": claims.proved,
                "conditional": claims.conditional,
                "induction": claims.induction,
                "declaration": typed.map_or(0, |typed| self.proved_without_theorem(typed)),
                "byType": 0,
                "grid": claims.grid,
                "declared": claims.declared,
                "refused": 0,
                "violated": claims.violated,
                "steps": steps,
            },
        })
    }
}

fn reference_json(program: &Program, claim: ClaimId) -> Value {
    json!({ "name": program.name(program.claim(claim).name), "of": claims::function_name(program, claim) })
}

fn counterexample_json(typed: Typed, claim: ClaimId, counterexample: &Counterexample, lang: Lang) -> Value {
    object([
        ("input", some(claims::input_json(&counterexample.input, lang))),
        ("result", some(counterexample.result.as_ref().map(|result| result.localize(lang)))),
        ("failingPart", some(claims::failing_part(typed, counterexample))),
        ("error", counterexample.error.as_ref().map(|error| error.localize(lang).into())),
        ("cause", counterexample.cause.as_ref().map(|cause| cause.localize(lang).into())),
        (
            "replay",
            some(claims::replay_command(typed.program, typed.sources, claim, &counterexample.input, lang)),
        ),
    ])
}

fn repair_json(typed: Typed, repair: &Repair, lang: Lang) -> Value {
    let kind = match repair.remedy {
        Remedy::NarrowerType => "type",
        Remedy::Precondition => "precondition",
        Remedy::Qualification => "claim",
    };
    let edits = repair.edits.iter().map(|Edit { span, text }| {
        let [start, end] = [span.start, span.end].map(|start| typed.sources.position(Span { start, ..*span }));
        json!({ "line": start.line, "column": start.column, "endLine": end.line, "endColumn": end.column, "text": text })
    });
    json!({
        "kind": kind,
        "says": claims::repair_sentence(repair, lang),
        "bindsCallers": repair.binds_callers,
        "edits": edits.collect::<Vec<_>>(),
    })
}
