//! All the candidate invariants of an iteration that no run refutes, the likeliest first.

use flang_kernel::encode::Statement;
use flang_kernel::logic::{Head, Op, Term};

use super::engine::Engine;
use super::iteration::Iteration;
use super::overflow;
use super::pool::flatten;
use super::relations::Features;
use super::shapes::push_new;

const MAX_IN_STAGE: usize = 48;

#[derive(Default)]
pub struct Candidates {
    /// Each is tried only if those before it were not enough.
    pub stages: Vec<Vec<Term>>,
    /// Those among them that a goal asks for.
    pub wishes: Vec<Term>,
}

impl Engine<'_, '_, '_> {
    /// For `goal`, which is flat, as are `all` the goals of its declaration.
    pub fn candidates(&mut self, iteration: &Iteration, goal: &Statement, all: &[Statement]) -> Candidates {
        let logic = self.logic;
        let admissible = self.sample_states(iteration);
        let mut wishes = iteration.wishes(logic, goal);
        let mut own = Features::default();
        iteration.state.iter().for_each(|part| own.read(logic, *part, None, 2));
        let round = iteration.next.iter().chain([&iteration.goes_on]).map(|it| flatten(self.view, *it));
        let formulas: Vec<_> = wishes.iter().copied().chain(goal.formulas()).chain(round).collect();
        let relations = self.relations(iteration, &own, &formulas, admissible);
        let of_items = own.lists.iter().flat_map(|list| self.of_items(iteration, *list, &formulas)).collect();
        let mut of_others = Vec::new();
        all.iter().for_each(|other| push_new(&mut of_others, iteration.wishes(logic, other)));

        // What is said of a last item, say, is not yet true before the first round.
        for early in iteration.walks.iter().map(|walk| logic.at_most(walk.done, logic.integer(0))) {
            let failing = wishes.iter().filter(|wish| !self.always(admissible, **wish));
            wishes.extend(failing.map(|wish| logic.or([early, *wish])).collect::<Vec<_>>());
        }
        // The solver is slow on a text that is cut at a variable place.
        let is_cut = |wish: &Term| {
            let mut slices = logic.nodes(&[*wish]).filter(|it| it.head == Head::Op(Op::Slice));
            slices.any(|it| {
                it.args[1] == logic.integer(0) && iteration.walks.iter().any(|walk| walk.done == it.args[2])
            })
        };
        let (slow, quick): (Vec<_>, Vec<_>) = wishes.iter().copied().partition(is_cut);
        of_others.retain(|wish| !is_cut(wish));
        let (light_needs, heavy_needs) =
            self.needs(iteration).into_iter().partition(|it| !self.is_heavy(*it));
        let mut stages = vec![
            self.against_overflow(iteration, goal),
            [quick, light_needs, relations.simple].concat(),
            [of_others, heavy_needs, of_items].concat(),
            relations.further,
            slow,
        ];
        let mut seen = Vec::new();
        for stage in &mut stages {
            stage.retain(|it| {
                let is_new = logic.as_bool(*it).is_none() && !seen.contains(it);
                seen.push(*it);
                is_new && self.always(admissible, *it)
            });
            stage.truncate(MAX_IN_STAGE);
        }
        self.samples.assign(&[]);
        stages.retain(|stage| !stage.is_empty());
        Candidates { stages, wishes }
    }

    /// If `goal` needs something not to overflow, that no part of the state grows too fast.
    fn against_overflow(&self, iteration: &Iteration, goal: &Statement) -> Vec<Term> {
        let logic = self.logic;
        let supposed = logic.subterms(&goal.premises);
        let mut needed = logic.subterms(&[goal.conclusion]);
        needed.retain(|it| {
            *it == logic.integer(i64::MAX)
                || matches!(logic.node(*it).head, Head::Returns(_)) && !supposed.contains(it)
        });
        let Some(walk) = iteration.walks.first().filter(|_| overflow::is_possible(self.view, &needed)) else {
            return Vec::new();
        };
        let parts = iteration.state.iter().zip(&iteration.start);
        let parts = parts.filter(|(part, _)| walk.done != **part && walk.rest != Some(**part));
        parts
            .filter_map(|(part, start)| overflow::growth(logic, &iteration.context, *part, *start, walk.done))
            .collect()
    }
}
