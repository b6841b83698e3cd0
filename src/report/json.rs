//! The proof report as JSON. Keys keep their order, and never depend on the language.

use flang_kernel::verdict::{Edit, FaultStatus, Remedy, Repair};
use flang_lang::diagnostic::{Lang, Localize};
use serde_json::{Value, json};

use super::claims::{Claim, Refutation, tally};
use super::diagnostics::{Place, diagnostic_json};
use super::file::{FileReport, OpenRecursion, Site};
use super::functions::{Function, FunctionTotals, TERMINATION_KINDS};
use super::label::CONDITIONAL;
use super::violation::{input_json, repair_sentence, run};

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

fn unless_empty(items: impl IntoIterator<Item = impl Into<Value>>) -> Option<Value> {
    Some(items.into_iter().collect::<Vec<_>>()).filter(|items| !items.is_empty()).map(Value::from)
}

impl FileReport {
    pub fn json(&self, lang: Lang) -> Value {
        let claim = |claim| self.claim_json(claim, lang);
        let assumed =
            self.assumed.iter().map(|it| json!({ "from": "library", "name": it.name, "of": it.function }));
        let cached = self.cached.iter().map(|name| json!({ "from": "cache", "name": name }));
        let problems = self.problems.iter().map(|it| diagnostic_json(it, &self.sources, lang));
        let baseline =
            self.stale.as_ref().map(|stale| json!({ "accepted": self.shortfall.known, "stale": stale }));
        object([
            ("ledger", some(FORMAT_VERSION)),
            ("module", some(self.module_name.as_str())),
            ("functions", Some(self.own_functions().map(|it| self.function_json(it, lang)).collect())),
            ("laws", some(json!([]))),
            ("assumed", Some(assumed.chain(cached).collect())),
            ("totals", some(self.totals_json())),
            ("claims", self.is_typed.then(|| self.own_claims().iter().map(claim).collect())),
            ("file", some(self.path())),
            ("diagnostics", Some(problems.collect())),
            ("faults", Some(self.sites.iter().map(|site| self.site_json(site, lang)).collect())),
            ("importedClaims", unless_empty(self.imported_claims().iter().map(claim))),
            ("nonterminating", unless_empty(self.open_recursions.iter().map(|it| self.recursion_json(it)))),
            ("baseline", baseline),
            ("shard", self.shard.map(|shard| shard.to_string().into())),
            ("exitCode", some(self.status.code())),
        ])
    }

    fn function_json(&self, function: &Function, lang: Lang) -> Value {
        let kind = TERMINATION_KINDS.iter().find(|(kind, _)| Some(*kind) == function.termination_kind);
        json!({
            "name": function.name,
            "total": function.is_total,
            "recursive": function.cycle.is_some(),
            "cycle": function.cycle.as_deref(),
            "carrier": kind.map(|(_, key)| key),
            "says": function.says(lang),
            "argument": function.descending.first(),
            "measure": function.measure.map(|measure| self.source(measure)),
            "guardSites": function.guard_sites,
            "partialSites": self.sites.iter().filter(|site| site.fault.function == function.id).count(),
        })
    }

    fn claim_json(&self, claim: &Claim, lang: Lang) -> Value {
        let Claim { verdict, title, .. } = claim;
        let word = match claim.label() {
            CONDITIONAL => "proved-conditional",
            _ if claim.induction.is_some() => "proved-induction",
            label => label.key,
        };
        let examples =
            claim.examples.iter().map(|(name, it)| json!({ "example": name, "why": run(it, lang) }));
        let supports =
            claim.supports.iter().map(|it| json!({ "name": it.title.name, "of": it.title.function }));
        let mut counterexamples = claim.refutations.iter().map(|it| counterexample_json(it, lang));
        let position = self.sources.position(claim.span);
        let kind = match title.function {
            Some(_) => "постусловие",
            None => "утверждение",
        };
        object([
            ("kind", some(kind)),
            ("name", some(title.name.as_str())),
            ("of", some(title.function.as_deref())),
            ("forall", claim.induction_hint.as_deref().map(Value::from)),
            ("verdict", some(word)),
            ("by", claim.is_proved_without_hint().then(|| "declaration".into())),
            ("grid", some(verdict.grid)),
            ("searched", (!verdict.is_proved()).then(|| verdict.generated.into())),
            ("violations", unless_empty(examples)),
            ("steps", some(claim.hint_steps.unwrap_or(0))),
            ("induction", claim.induction.as_ref().map(|subject| json!({ "type": subject.localize(lang) }))),
            ("says", some(claim.says(lang))),
            ("known", flag(claim.is_known)),
            ("file", self.import_path(claim.span).map(Value::from)),
            ("line", some(position.line)),
            ("column", some(position.column)),
            ("reason", claim.reason(lang).map(Value::from)),
            ("explanation", unless_empty(claim.explanation.iter().map(|line| line.localize(lang)))),
            ("depends", unless_empty(supports)),
            ("lemmas", unless_empty(verdict.discovered().iter().map(|lemma| lemma.localize(lang)))),
            ("class", claim.class_key().map(Value::from)),
            ("counterexample", counterexamples.next()),
            ("otherCounterexamples", unless_empty(counterexamples)),
            ("helpers", unless_empty(claim.helpers().iter().map(|helper| helper.localize(lang)))),
            ("repairs", unless_empty(claim.repairs().iter().map(|repair| self.repair_json(repair, lang)))),
        ])
    }

    fn repair_json(&self, repair: &Repair, lang: Lang) -> Value {
        let kind = match repair.remedy {
            Remedy::NarrowerType => "type",
            Remedy::Precondition => "precondition",
            Remedy::Qualification => "claim",
            Remedy::Lemma => "lemma",
            Remedy::Strengthening => "stronger-claim",
        };
        let edits = repair.edits.iter().map(|Edit { span, text }| {
            let Place { start, end, .. } = Place::of(&self.sources, *span);
            json!({ "line": start.line, "column": start.column, "endLine": end.line, "endColumn": end.column, "text": text })
        });
        json!({
            "kind": kind,
            "says": repair_sentence(repair, lang),
            "bindsCallers": repair.binds_callers,
            "edits": edits.collect::<Vec<_>>(),
        })
    }

    fn site_json(&self, site: &Site, lang: Lang) -> Value {
        let place = Place::of(&self.sources, site.span);
        let (status, input) = match &site.fault.status {
            FaultStatus::Impossible(_) => ("impossible", None),
            FaultStatus::Reachable { input, .. } => ("reachable", Some(input_json(input, lang))),
            FaultStatus::Unknown => ("unknown", None),
        };
        object([
            ("of", some(site.function.as_str())),
            ("file", some(place.path)),
            ("line", some(place.start.line)),
            ("column", some(place.start.column)),
            ("status", some(status)),
            ("input", input),
            ("known", flag(site.is_known)),
        ])
    }

    fn recursion_json(&self, recursion: &OpenRecursion) -> Value {
        let place = Place::of(&self.sources, recursion.span);
        object([
            ("name", some(recursion.function.as_str())),
            ("file", some(place.path)),
            ("line", some(place.start.line)),
            ("known", flag(recursion.is_known)),
        ])
    }

    fn totals_json(&self) -> Value {
        let FunctionTotals { functions, total, termination_kinds, guard_sites } =
            FunctionTotals::of(self.own_functions());
        let [violated, declared, grid, conditional, proved] = tally(self.own_claims());
        json!({
            "functions": functions,
            "total": total,
            "ordinary": functions - total,
            "carriers": TERMINATION_KINDS.iter().map(|(_, key)| *key).zip(termination_kinds).collect::<Value>(),
            "unaccounted": total - termination_kinds.iter().sum::<usize>(),
            "guardSites": guard_sites,
            "laws": { "grid": 0, "assumed": 0, "gridValues": 0, "gridPoints": 0 },
            "claims": {
                "total": self.own_claims().len(),
                "proved": proved,
                "conditional": conditional,
                "induction": self.count_own_claims(|claim| claim.induction.is_some()),
                "declaration": self.count_own_claims(Claim::is_proved_without_hint),
                "byType": 0,
                "grid": grid,
                "declared": declared,
                "refused": 0,
                "violated": violated,
                "steps": self.own_claims().iter().filter_map(|claim| claim.hint_steps).sum::<usize>(),
            },
        })
    }
}

fn counterexample_json(refutation: &Refutation, lang: Lang) -> Value {
    let Refutation { counterexample, failing_part, replay } = refutation;
    object([
        ("input", some(input_json(&counterexample.input, lang))),
        ("result", some(counterexample.result.as_ref().map(|result| result.localize(lang)))),
        ("failingPart", some(failing_part.as_str())),
        ("error", counterexample.error.as_ref().map(|error| error.localize(lang).into())),
        ("cause", counterexample.cause.as_ref().map(|cause| cause.localize(lang).into())),
        ("replay", some(replay.localize(lang))),
    ])
}
