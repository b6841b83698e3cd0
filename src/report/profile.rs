//! `check --profile`: the time and the queries of one file, by what they were for.

use std::cmp::Reverse;
use std::time::Duration;

use flang_kernel::verdict::{ClaimStatus, Induction, Proof};
use flang_lang::diagnostic::{Lang, Localize};
use flang_lang::ir::ClaimId;
use flang_prover::profile::{Asked, Entry, Method, Subject};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::claims::Title;
use super::label::Label;
use super::{Findings, one_line};

/// A row that costs less and is about no claim is not shown in text.
const LEAST_SHOWN: Duration = Duration::from_millis(5);

pub struct Profile {
    path: String,
    elapsed: Duration,
    /// The costliest first. Each entry of the run is in exactly one.
    rows: Vec<Row>,
}

struct Row {
    about: About,
    entries: Vec<Entry>,
    cost: Cost,
    /// The word of a claim's verdict, and how it was reached. A claim that served only as a lemma has neither.
    verdict: Option<&'static Label>,
    winner: Option<Method>,
    is_cached: bool,
}

enum About {
    Claim {
        title: Title,
        line: usize,
        proof: Option<Box<Proof>>,
    },
    /// With the names of its declarations.
    Work(Method, Vec<String>),
}

#[derive(Clone, Copy, Default)]
struct Cost {
    time: Duration,
    solver_time: Duration,
    queries: usize,
    units: u64,
}

impl Cost {
    fn of<'e>(entries: impl IntoIterator<Item = &'e Entry>) -> Cost {
        let mut cost = Cost::default();
        for entry in entries {
            cost.time += entry.time;
            cost.solver_time += entry.queries.iter().map(|it| it.time).sum::<Duration>();
            cost.queries += entry.queries.len();
            cost.units += entry.queries.iter().map(|it| it.cost).sum::<u64>();
        }
        cost
    }

    fn columns(self) -> String {
        format!("{:8.3} {:8.3} {:8}", self.time.as_secs_f64(), self.solver_time.as_secs_f64(), self.queries)
    }

    fn json(self) -> Value {
        json!({
            "seconds": seconds(self.time),
            "solverSeconds": seconds(self.solver_time),
            "queries": self.queries,
            "cost": self.units,
        })
    }
}

fn seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}

/// The keys of two objects in one.
fn merged(first: Value, second: Value) -> Value {
    let entries = [first, second].into_iter().flat_map(|it| it.as_object().cloned()).flatten();
    Value::Object(entries.collect())
}

impl Profile {
    pub fn new(findings: &Findings, path: String, elapsed: Duration, entries: Vec<Entry>) -> Profile {
        let verdicts: FxHashMap<_, _> = findings.verdicts.claims.iter().map(|it| (it.claim, it)).collect();
        let mut winners = FxHashMap::default();
        let mut groups = FxHashMap::<_, Vec<Entry>>::default();
        for entry in entries {
            for claim in &entry.settled {
                winners.entry(*claim).or_insert((entry.method, entry.is_cached));
            }
            let method = Some(entry.method).filter(|_| !matches!(entry.subject, Subject::Claim(_)));
            groups.entry((entry.subject.clone(), method)).or_default().push(entry);
        }
        let typed = findings.module.typed();
        let is_checked =
            |claim: &&ClaimId| typed.is_some_and(|it| !it.program.is_from_library(claim.declaration()));
        for claim in verdicts.keys().filter(is_checked) {
            groups.entry((Subject::Claim(*claim), None)).or_default();
        }

        let row = |((subject, method), entries): ((Subject, Option<Method>), Vec<Entry>)| {
            let claim = if let Subject::Claim(claim) = subject { Some(claim) } else { None };
            let verdict = claim.and_then(|claim| verdicts.get(&claim));
            let winner = claim.and_then(|claim| winners.get(&claim));
            let about = match (subject, typed) {
                (Subject::Claim(claim), Some(typed)) => About::Claim {
                    title: Title::of(typed.program, claim),
                    line: typed.sources.position(typed.program.claim(claim).span).line,
                    proof: verdict.and_then(|verdict| match &verdict.status {
                        ClaimStatus::Proved(proof) => Some(Box::new(proof.clone())),
                        _ => None,
                    }),
                },
                (Subject::Declarations(all), Some(typed)) => About::Work(
                    method.unwrap_or(Method::OTHER),
                    all.iter().map(|it| typed.program.name_of(*it).to_owned()).collect(),
                ),
                _ => About::Work(method.unwrap_or(Method::OTHER), Vec::new()),
            };
            Row {
                about,
                cost: Cost::of(&entries),
                verdict: verdict.map(|verdict| Label::of(verdict)),
                winner: winner.map(|(method, _)| *method),
                is_cached: winner.is_some_and(|(_, it)| *it) || entries.iter().any(|it| it.is_cached),
                entries,
            }
        };
        let mut rows: Vec<_> = groups.into_iter().map(row).collect();
        rows.sort_by_cached_key(|row| (Reverse(row.cost.time), row.name(Lang::En)));
        Profile { path, elapsed, rows }
    }

    fn total(&self) -> Cost {
        Cost::of(self.rows.iter().flat_map(|row| &row.entries))
    }

    pub fn text(&self, lang: Lang) -> String {
        let path = &self.path;
        let elapsed = self.elapsed.as_secs_f64();
        let mut lines = vec![
            say!(lang, "профиль {path}: прошло {elapsed:.3} с", "profile of {path}: {elapsed:.3} s elapsed"),
            say!(lang, "  секунд решатель запросов", " seconds   solver  queries"),
        ];
        let is_shown = |row: &&Row| row.is_claim() || row.cost.time >= LEAST_SHOWN;
        let (shown, small): (Vec<_>, Vec<_>) = self.rows.iter().partition(is_shown);
        for row in shown {
            lines.push(format!("{}  {}{}", row.cost.columns(), row.name(lang), row.outcome(lang)));
            let methods = Some(row.methods()).filter(|it| it.len() > 1).into_iter().flatten();
            for (method, cost) in methods.filter(|(_, cost)| cost.time >= LEAST_SHOWN) {
                lines.push(format!("{:28}  {}  {}", "", cost.columns(), method.name(lang)));
            }
        }
        let rest = Cost::of(small.iter().flat_map(|row| &row.entries));
        lines.push(format!("{}  {}", rest.columns(), lang.pick("мелкие работы", "small pieces of work")));
        lines.push(format!(
            "{}  {}",
            self.total().columns(),
            lang.pick("всего во всех потоках", "in all threads")
        ));
        lines.iter().map(|line| one_line(line)).collect::<Vec<_>>().join("\n")
    }

    pub fn json(&self) -> Value {
        let (claims, shared): (Vec<_>, Vec<_>) = self.rows.iter().partition(|row| row.is_claim());
        let rows = |rows: Vec<&Row>| rows.into_iter().map(Row::json).collect::<Value>();
        let parts =
            json!({ "elapsed": seconds(self.elapsed), "claims": rows(claims), "shared": rows(shared) });
        merged(self.total().json(), parts)
    }

    /// An object for each logged query, in the order of their numbers. `file_name` says where one is.
    pub fn index(&self, file_name: impl Fn(usize) -> String) -> Vec<Value> {
        let mut lines = Vec::new();
        for (row, entry) in self.rows.iter().flat_map(|row| row.entries.iter().map(move |it| (row, it))) {
            for Asked { number, answer, cost, budget, time } in &entry.queries {
                let Some(number) = *number else { continue };
                let place = json!({ "query": file_name(number), "file": self.path });
                let outcome = json!({
                    "method": entry.method.key,
                    "answer": answer,
                    "cost": cost,
                    "budget": budget,
                    "seconds": seconds(*time),
                });
                lines.push((number, merged(merged(place, row.subject_json()), outcome)));
            }
        }
        lines.sort_by_key(|(number, _)| *number);
        lines.into_iter().map(|(_, line)| line).collect()
    }
}

impl Row {
    fn is_claim(&self) -> bool {
        matches!(self.about, About::Claim { .. })
    }

    fn name(&self, lang: Lang) -> String {
        match &self.about {
            About::Claim { title, .. } => title.localize(lang),
            About::Work(method, names) if names.is_empty() => method.name(lang).to_owned(),
            About::Work(method, names) => format!("{}: «{}»", method.name(lang), names.join("», «")),
        }
    }

    /// What ended a proof: a key, and words.
    fn proof_kind(&self, lang: Lang) -> Option<(&'static str, &'static str)> {
        let About::Claim { proof: Some(proof), .. } = &self.about else { return None };
        Some(match proof.induction {
            Some(Induction::Fold) => ("invariant", lang.pick("инвариант", "invariant")),
            Some(Induction::Recursion) => ("recursion", lang.pick("по рекурсии", "along the recursion")),
            Some(Induction::On(_)) => ("induction", Method::INDUCTION.name(lang)),
            None if proof.by_solver => ("solver", lang.pick("решатель", "solver")),
            None => ("simplification", lang.pick("упрощение", "simplification")),
        })
    }

    fn outcome(&self, lang: Lang) -> String {
        let mut parts: Vec<_> = [
            self.verdict.map(|label| label.word(lang)),
            self.winner.map(|method| method.name(lang)),
            self.proof_kind(lang).map(|(_, words)| words),
            self.is_cached.then(|| lang.pick("из кеша", "from the cache")),
        ]
        .into_iter()
        .flatten()
        .collect();
        parts.dedup();
        if parts.is_empty() { String::new() } else { format!(" — {}", parts.join("; ")) }
    }

    /// The costliest first.
    fn methods(&self) -> Vec<(Method, Cost)> {
        let mut entries: Vec<_> = self.entries.iter().collect();
        entries.sort_by_key(|entry| entry.method.key);
        let alike = entries.chunk_by(|one, other| one.method == other.method);
        let mut methods: Vec<_> = alike.map(|it| (it[0].method, Cost::of(it.iter().copied()))).collect();
        methods.sort_by_key(|(_, cost)| Reverse(cost.time));
        methods
    }

    fn subject_json(&self) -> Value {
        match &self.about {
            About::Claim { title, line, .. } => {
                json!({ "name": title.name, "of": title.function, "line": line })
            }
            About::Work(_, names) => json!({ "declarations": names }),
        }
    }

    fn json(&self) -> Value {
        let method = |(method, cost): (Method, Cost)| merged(json!({ "method": method.key }), cost.json());
        let details = match &self.about {
            About::Claim { .. } => json!({
                "settledBy": self.winner.map(|method| method.key),
                "proof": self.proof_kind(Lang::En).map(|(key, _)| key),
                "cached": self.is_cached,
                "methods": self.methods().into_iter().map(method).collect::<Value>(),
            }),
            About::Work(method, _) => json!({ "method": method.key, "cached": self.is_cached }),
        };
        merged(merged(self.subject_json(), self.cost.json()), details)
    }
}
