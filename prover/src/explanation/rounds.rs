//! Which step of a fold or a loop is not proved, and whether that step is even true.

use flang_kernel::encode::{Statement, fits};
use flang_kernel::logic::{Callee, ListFunction, Term};
use flang_kernel::verdict::{Input, Step, Turn};
use flang_lang::diagnostic::{Bilingual, Lang, Localize};
use flang_lang::ir::print::value_source;
use flang_lang::ir::{DeclarationId, ExprId, ExprKind, Local};

use super::Inquiry;
use crate::counterexample::model::with_decimals;
use crate::induction::invariants::{Iteration, mentions, substitute};
use crate::induction::lemmas::{Mask, SAMPLES, print};

/// A longer invariant explains nothing.
const MAX_SHOWN_SIZE: usize = 40;

/// One round as the author wrote it.
struct Round<'p> {
    /// The fold, or the call of the loop.
    site: ExprId,
    /// The position of the reading that has `body`.
    reading: usize,
    body: ExprId,
    /// The values of the variables that the fold binds.
    bound: Vec<(Term, Term)>,
    /// What differs from round to round.
    variables: Vec<(&'p Local, Term)>,
}

impl<'p> Inquiry<'_, '_, 'p> {
    /// The step that is not proved, as a statement. `goal` is about `iteration`.
    pub(super) fn locate_step(&mut self, iteration: &Iteration, goal: &Statement) -> Option<Statement> {
        let logic = self.logic;
        let round = self.round(iteration)?;
        let runs = self.engine.sample_states(iteration);
        let mut wishes = iteration.wishes(logic, goal);
        wishes.retain(|wish| self.engine.always(runs, *wish));
        self.engine.samples.assign(&[]);
        let typed: Vec<_> =
            round.variables.iter().map(|(local, value)| fits(logic, *value, &local.ty, false)).collect();
        let step_of = |wish: Term| iteration.kept(logic, &[typed.as_slice(), &[wish]].concat(), &[wish]).0;
        // Of the ways to say the claim of a state, one that a round does keep.
        let kept =
            wishes.iter().find(|wish| self.breaking(&step_of(**wish)).is_empty()).or(wishes.first()).copied();
        let turn = |step| Turn::Step(step, round.site);
        let Some(wish) = kept else {
            self.explanation.path.push(turn(Step::End));
            return None;
        };
        let start = iteration.at_start(logic, &[wish]).0;
        if !self.holds(&start)? {
            // With another recursion in it, this is the whole claim again.
            let is_plain = self
                .calls(start.conclusion)
                .iter()
                .all(|it| !it.is_function() || !self.view.recurses(it.def));
            self.explanation.path.extend(is_plain.then_some(turn(Step::Start)));
            return Some(start);
        }
        let step = step_of(wish);
        if self.holds(&step)? {
            self.explanation.path.push(turn(Step::End));
            return None;
        }
        self.explanation.path.push(turn(Step::Round));
        self.explanation.wanted =
            Some(print::named(self.view, wish, &self.names)).filter(|_| self.is_short(wish));
        self.conjecture(&step);
        let case = self.descend(round.reading, round.body, step.clone(), &round.bound, 0);
        self.conjecture(&case);

        let breaking = self.breaking(&case);
        self.explanation.state = self.state(&round, breaking);
        if self.explanation.state.is_some() {
            self.strengthen(iteration, goal, &step, wish);
        }
        Some(case)
    }

    fn is_short(&self, formula: Term) -> bool {
        self.view.size(formula) <= MAX_SHOWN_SIZE
    }

    fn round(&mut self, iteration: &Iteration) -> Option<Round<'p>> {
        let logic = self.logic;
        let program = logic.program;
        let value = iteration.calls[0].value(logic);
        let is_site = |expr: &ExprId| {
            matches!(
                program[*expr].kind,
                ExprKind::Fold { .. } | ExprKind::While { .. } | ExprKind::Call { .. }
            )
        };
        let (at, site) = self.readings.iter().enumerate().find_map(|(at, opened)| {
            let sites = opened.reading.values.iter().filter(|(_, it)| **it == value).map(|(expr, _)| *expr);
            Some((at, sites.filter(is_site).min()?))
        })?;
        let round = match (&program[site].kind, &iteration.now.callee) {
            (&ExprKind::Fold { accumulator, item, body, .. }, _) => {
                let walk = iteration.walks.first()?;
                let values = [iteration.state[0], Iteration::item(logic, walk.whole, walk.done)];
                let behind = logic.list_call(ListFunction::Prefix, &[walk.whole, walk.done]);
                self.names.insert(walk.done, Bilingual::new("«сколько пройдено»", "«rounds so far»"));
                self.names.insert(behind, Bilingual::new("«пройденные»", "«items so far»"));
                let opened = &self.readings[at];
                let slots = [accumulator, item].map(|slot| slot.index());
                let bound = slots
                    .iter()
                    .zip(values)
                    .filter_map(|(slot, it)| Some((opened.reading.locals[*slot]?, it)));
                let locals = slots.map(|slot| &program.scope(opened.declaration).locals[slot]);
                Round {
                    site,
                    reading: at,
                    body,
                    bound: bound.collect(),
                    variables: locals.into_iter().zip(values).collect(),
                }
            }
            (&ExprKind::While { state, body, .. }, _) => {
                let opened = &self.readings[at];
                let bound =
                    Vec::from_iter(opened.reading.locals[state.index()].map(|it| (it, iteration.state[0])));
                let local = &program.scope(opened.declaration).locals[state.index()];
                Round { site, reading: at, body, bound, variables: vec![(local, iteration.state[0])] }
            }
            (_, Callee::Function(function, _)) => {
                let (reading, _) = self.open(&iteration.now)?;
                let params = program.scope(DeclarationId::Function(*function)).params().iter();
                let variables = params.zip(iteration.now.args.iter().copied());
                let variables = variables.filter(|(_, arg)| iteration.state.contains(arg)).collect();
                Round { site, reading, body: program[*function].body, bound: Vec::new(), variables }
            }
            _ => return None,
        };
        for (local, value) in &round.variables {
            self.names
                .insert(*value, Bilingual::from_fn(|lang| program.name_in(local.name, lang).to_owned()));
        }
        if let Some((walk, (local, _))) = iteration.walks.first().zip(round.variables.get(1))
            && let Some(counter) = Iteration::counter(logic, walk.whole, walk.done)
        {
            self.names.insert(counter, Bilingual::from_fn(|_| program.name(local.name).to_owned()));
        }
        Some(round)
    }

    /// The samples on which `step` is false.
    fn breaking(&mut self, step: &Statement) -> Mask {
        self.engine.samples.mask_of_all(&step.premises)
            & self.engine.samples.mask(self.logic.not(step.conclusion))
    }

    /// The shortest of the states in `rows`.
    fn state(&mut self, round: &Round, rows: Mask) -> Option<Input> {
        let program = self.logic.program;
        let samples = &mut self.engine.samples;
        let columns: Vec<_> =
            round.variables.iter().map(|(local, value)| (*local, samples.column(*value))).collect();
        let describe = |row: usize| {
            let values = columns.iter().map(|(local, column)| {
                let value = with_decimals(program, &samples.interpreter.value(column[row])?, &local.ty);
                Some((
                    program.name(local.name).to_owned(),
                    Bilingual::from_fn(|lang| value_source(program, &value, lang)),
                ))
            });
            values.collect::<Option<_>>().map(Input)
        };
        (0..SAMPLES)
            .filter(|row| rows.has(*row))
            .filter_map(describe)
            .min_by_key(|it| it.localize(Lang::En).len())
    }

    /// Looks for one more thing that all runs keep, and under which no sample breaks `step`.
    fn strengthen(&mut self, iteration: &Iteration, goal: &Statement, step: &Statement, wish: Term) {
        let logic = self.logic;
        let mut guesses = self.engine.candidates(iteration, goal, &[]).stages.concat();
        guesses.retain(|guess| {
            *guess != wish && self.is_short(*guess) && mentions(logic, *guess, &iteration.state)
        });
        let breaking = self.breaking(step);
        guesses.retain(|guess| (breaking & self.engine.samples.mask(*guess)).is_empty());
        guesses.sort_by_key(|guess| self.view.size(*guess));
        let stronger = |guess: Term| {
            iteration.kept(logic, &[step.premises.as_slice(), &[guess]].concat(), &[wish, guess]).0
        };
        let is_inductive = |it: &mut Self, guess: Term| it.breaking(&stronger(guess)).is_empty();
        let inductive = guesses.iter().copied().find(|guess| is_inductive(self, *guess));
        let Some(guess) = inductive.or(guesses.first().copied()) else { return };
        self.explanation.invariant = Some(print::named(self.view, guess, &self.names));

        let Some((rounds, opened)) = iteration.rounds.zip(self.readings.first()) else { return };
        let body = logic.program.body(opened.declaration).and_then(|body| opened.reading.values.get(&body));
        if body == Some(&iteration.calls[0].value(logic)) {
            let done = iteration.walks[0].done;
            let behind = logic.list_call(ListFunction::Prefix, &[iteration.walks[0].whole, done]);
            let in_the_end =
                substitute(logic, guess, &[(behind, iteration.calls[0].args[0]), (done, rounds)]);
            self.promise_more(in_the_end, iteration.state[0]);
        }
    }
}
