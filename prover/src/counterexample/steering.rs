//! Testing that watches the comparisons which a run makes, and steers inputs toward the outcomes not yet seen.
//!
//! An input is kept if some comparison came out in a new way on it. A kept input is then changed at random, or so that a
//! value which was compared becomes the other side, or by following the slope of the gap between two sides.

use std::ops::ControlFlow::{self, Break, Continue};

use flang_lang::eval::{Compared, Compiled};
use flang_lang::ir::{ExprId, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::oracle::Oracle;
use crate::ProgramContext;
use crate::inputs::{Editor, amount, replaced, shifted, unit};

const SEED: u64 = 3;
const FRESH_INPUTS: usize = 12;
const MOST_KEPT: usize = 200;
/// Of one run, the first and the last so many comparisons are kept.
const MOST_COMPARED: usize = 200;
/// What making an input costs, in evaluator steps.
const STEPS_PER_EDIT: u64 = 150;
const REPAIRS: usize = 4;
const SLOPES: usize = 8;

/// Ends the search, with the input if it was found.
type Flow<T> = ControlFlow<Option<Vec<Value>>, T>;

#[derive(Clone)]
struct Tried {
    input: Vec<Value>,
    compared: Vec<Compared>,
    is_admissible: bool,
}

struct Steering<'o, 'a> {
    oracle: &'o mut Oracle<'a>,
    editor: Editor<'a>,
    kept: Vec<Tried>,
    /// A place, an outcome there, and the logarithm of how often one run had it.
    seen: FxHashSet<(ExprId, u8, u32)>,
}

pub fn search(oracle: &mut Oracle) -> Option<Vec<Value>> {
    let ProgramContext { program, termination, .. } = oracle.context;
    let compiled = &Compiled::observing(program, termination);
    let oracle = &mut oracle.with_code(compiled);
    let editor = Editor::new(program, termination, oracle.declaration(), SEED);
    let mut steering = Steering { oracle, editor, kept: Vec::new(), seen: FxHashSet::default() };
    let examples = steering.oracle.example_inputs();
    let flow = examples.into_iter().try_for_each(|input| steering.run(input).map_continue(drop));
    flow.break_value().unwrap_or_else(|| (0..).try_for_each(|round| steering.round(round)).break_value()?)
}

/// Tells apart the ways in which two values can stand to each other.
fn outcome(Compared { left, right, .. }: &Compared) -> u8 {
    match (left, right, amount(left).zip(amount(right))) {
        (.., Some((left, right))) => left.partial_cmp(&right).map_or(3, |order| (order as i8 + 1) as u8),
        (Value::Text(text), Value::Text(piece), _) if !piece.is_empty() && text.len() > piece.len() => text
            .chars()
            .windows(piece.len())
            .position(|it| *it == *piece.chars())
            .map_or(0, |at| 2 + u8::from(at > 0)),
        (Value::List(list), Value::Text(_) | Value::Number(_), _) => list.iter().any(|it| it == right).into(),
        (Value::List(_) | Value::Data(_), ..) => 0,
        _ => (left == right).into(),
    }
}

impl Tried {
    /// Between the sides of the last comparison at `site`.
    fn gap(&self, site: ExprId) -> Option<f64> {
        let last = self.compared.iter().rfind(|it| it.site == site)?;
        Some(amount(&last.left)? - amount(&last.right)?).filter(|gap| gap.is_finite())
    }
}

impl Steering<'_, '_> {
    fn run(&mut self, input: Vec<Value>) -> Flow<Tried> {
        let run = self.oracle.run(&input, STEPS_PER_EDIT);
        if run.is_hit || self.oracle.is_spent() {
            return Break(run.is_hit.then_some(input));
        }
        let mut compared = self.oracle.take_compared();
        let mut counts = FxHashMap::default();
        compared.iter().for_each(|it| *counts.entry((it.site, outcome(it))).or_insert(0u32) += 1);
        let known = self.seen.len();
        self.seen
            .extend(counts.into_iter().map(|((site, outcome), count)| (site, outcome, count.ilog2().min(3))));
        if compared.len() > 2 * MOST_COMPARED {
            compared.drain(MOST_COMPARED..compared.len() - MOST_COMPARED);
        }
        let tried = Tried { input, compared, is_admissible: run.is_admissible };
        if self.seen.len() > known {
            self.kept.drain(..usize::from(self.kept.len() == MOST_KEPT));
            self.kept.push(tried.clone());
        }
        Continue(tried)
    }

    fn round(&mut self, round: usize) -> Flow<()> {
        // The latest to be kept have got furthest, and so have those that are admissible.
        let mut picks = [(); 2].map(|()| self.editor.late(self.kept.len()));
        picks.sort_by_key(|at| self.kept.get(*at).map(|it| !it.is_admissible));
        let base = self.kept.get(picks[0]).filter(|_| round >= FRESH_INPUTS && self.editor.below(16) > 0);
        let Some(base) = base.cloned() else {
            let Some(input) = self.editor.fresh_input() else { return Break(None) };
            return self.run(input).map_continue(drop);
        };
        let target = self.target(&base);
        let changed = match (self.editor.below(8), target) {
            (0, Some(target)) if base.gap(target.site).is_some() => {
                return self.descend(target.site, base.clone());
            }
            (0..=3, Some(target)) => self.editor.toward(&base.input, target),
            _ => None,
        };
        let changed = changed.or_else(|| self.editor.mutated(&base.input));
        let mut tried = self.run(changed.unwrap_or_else(|| base.input.clone()))?;
        // A change often breaks a length or a checksum, and the run then ends early at that test.
        for _ in 0..REPAIRS {
            let is_short = tried.compared.len() < base.compared.len() || !tried.is_admissible;
            let last = tried.compared.get(self.editor.late(tried.compared.len())).filter(|_| is_short);
            let Some(input) = last.and_then(|it| self.editor.toward(&tried.input, it)) else { break };
            tried = self.run(input)?;
        }
        Continue(())
    }

    /// A late comparison, and by choice one that has not come out in every way.
    fn target<'t>(&mut self, base: &'t Tried) -> Option<&'t Compared> {
        let has_had = |site, outcome| (0..=3).any(|count| self.seen.contains(&(site, outcome, count)));
        let ways = |it: &Compared| if amount(&it.left).is_some() { 0..3 } else { 0..2 };
        let open: Vec<_> =
            base.compared.iter().filter(|it| !ways(it).all(|way| has_had(it.site, way))).collect();
        let open = open.get(self.editor.late(open.len())).filter(|_| self.editor.below(4) > 0);
        open.copied().or_else(|| base.compared.get(self.editor.late(base.compared.len())))
    }

    /// Closes the gap at `site` by the secant method, on one number of the input after another.
    fn descend(&mut self, site: ExprId, mut best: Tried) -> Flow<()> {
        for slope in 0..SLOPES {
            let Some((places, gap)) = self.editor.places(&best.input).zip(best.gap(site)) else { break };
            let numbers: Vec<_> =
                (0..places.len()).filter(|at| amount(&places[*at].value).is_some()).collect();
            let Some(at) = self.editor.pick(&numbers) else { break };
            let value = &places[at].value;
            let input = best.input.clone();
            let moved = |step| {
                shifted(value, step).map_or_else(|| input.clone(), |it| replaced(&input, &places, at, it))
            };
            let probe = self.editor.step(value);
            let probed = self.run(moved(probe))?;
            let Some(change) = probed.gap(site).map(|it| it - gap).filter(|it| *it != 0.0) else { continue };
            let units = -gap * probe / change / unit(value);
            let tenth = 0.1 * units.signum();
            let steps = [units.floor(), units.ceil(), units.trunc() - tenth, (units / 2.0).round()];
            let mut closest = probed;
            for step in steps {
                let tried = self.run(moved(step * unit(value)))?;
                let distance = |it: &Tried| it.gap(site).map_or(f64::INFINITY, f64::abs);
                if distance(&tried) < distance(&closest) {
                    closest = tried;
                }
            }
            // The first move may go uphill, which leaves a place where the last descent was stuck.
            if slope == 0 || closest.gap(site).is_some_and(|it| it.abs() < gap.abs()) {
                best = closest;
            }
        }
        Continue(())
    }
}
