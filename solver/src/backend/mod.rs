//! Z3 itself.

mod values;
mod worker;

pub use worker::{Worker, serve};

use serde::{Deserialize, Serialize};
use z3::ast::Dynamic;
use z3::{Config, Model, Params, SatResult, StatisticsValue, Tactic};

use crate::query::HORN_OPTIONS;
use crate::{Answer, Datum, GaveUp, Query, Solver};

/// Runs Z3 on the calling thread. Nothing stops it but the query's budget.
#[derive(Clone, Copy, Debug, Default)]
pub struct InProcess {
    spent: u64,
}

impl Solver for InProcess {
    fn solve(&mut self, query: &Query, interrupted: &dyn Fn() -> bool) -> Answer {
        if interrupted() {
            return Answer::Unknown(GaveUp::Interrupted);
        }
        let reply = z3::with_z3_config(&Config::new(), || reply(query));
        self.spent += reply.spent;
        reply.answer
    }

    fn spent(&self) -> u64 {
        self.spent
    }
}

#[derive(Serialize, Deserialize)]
struct Reply {
    answer: Answer,
    /// Resource units.
    spent: u64,
}

impl Reply {
    fn gave_up(query: &Query, reason: GaveUp) -> Self {
        Self { answer: Answer::Unknown(reason), spent: query.budget.into() }
    }
}

/// Answers in the thread's context, which must be unused.
fn reply(query: &Query) -> Reply {
    HORN_OPTIONS.iter().filter(|_| query.is_horn).for_each(|(name, value)| z3::set_global_param(name, value));
    let stages = query.stages();
    let solver = stages.fold(Tactic::create_skip(), |all, name| all.and_then(&Tactic::new(name))).solver();
    let mut params = Params::new();
    params.set_u32("rlimit", query.budget.max(1));
    params.set_bool("model", query.probes > 0);
    // Otherwise Z3 catches SIGINT, and reports it as it does a spent budget.
    params.set_bool("ctrl_c", false);
    solver.set_params(&params);
    solver.from_string(query.script.as_str());
    // The bindings do not report parse errors.
    if solver.get_assertions().is_empty() {
        return Reply::gave_up(query, GaveUp::Failed("Z3 refused the query".to_owned()));
    }
    let outcome = solver.check();
    let spent = match solver.get_statistics().value("rlimit count") {
        Some(StatisticsValue::UInt(count)) => count.into(),
        Some(StatisticsValue::Double(count)) => count as u64,
        None => 0,
    };
    let answer = match outcome {
        SatResult::Unsat => Answer::Unsatisfiable,
        SatResult::Sat if query.probes == 0 => Answer::Satisfiable(Vec::new()),
        SatResult::Sat if query.is_horn => {
            Answer::Satisfiable(Vec::from_iter(solver.get_model().and_then(values::relation)))
        }
        SatResult::Sat => Answer::Satisfiable(read_probes(solver.get_model(), query.probes)),
        SatResult::Unknown => {
            Answer::Unknown(why_unknown(solver.get_reason_unknown().unwrap_or_default(), spent, query))
        }
    };
    Reply { answer, spent }
}

/// An answer that may be kept must be one that the same query would get again.
fn why_unknown(reason: String, spent: u64, query: &Query) -> GaveUp {
    let mentions = |words: &[&str]| words.iter().any(|word| reason.contains(word));
    let was_stopped = spent < query.budget.into() && mentions(&["cancel", "interrupt", "timeout"]);
    if was_stopped || mentions(&["memory", "alloc"]) { GaveUp::Failed(reason) } else { GaveUp::Budget }
}

fn read_probes(model: Option<Model>, count: usize) -> Vec<Datum> {
    let mut values = vec![Datum::Missing; count];
    let Some(model) = model else { return values };
    for declaration in model.iter().collect::<Vec<_>>() {
        let index = declaration.name().strip_prefix('p').and_then(|index| index.parse::<usize>().ok());
        if let Some(slot) = index.and_then(|index| values.get_mut(index))
            && let Some(value) = model.eval::<Dynamic>(&declaration.apply(&[]), true)
        {
            *slot = values::datum(&value);
        }
    }
    values
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_loaded_library_is_the_pinned_one() {
        assert!(z3::full_version().contains(env!("PINNED_Z3_VERSION")), "{}", z3::full_version());
    }
}
