//! All the candidate invariants of an iteration that no run refutes, the likeliest first.

use flang_kernel::encode::Statement;
use flang_kernel::logic::{Head, Op, Term};

use super::engine::Engine;
use super::features::Features;
use super::iteration::Iteration;
use super::overflow;
use super::pool::flatten;
use super::shapes::{mentions, push_new};

const MAX_IN_STAGE: usize = 48;
const MAX_QUICK_SIZE: usize = 80;

#[derive(Default)]
pub struct Candidates {
    /// Each is tried only if those before it were not enough.
    pub stages: Vec<Vec<Term>>,
    /// Those among them that a goal asks for.
    pub wishes: Vec<Term>,
    /// Whether the solver of Horn clauses is to be asked for more.
    pub is_for_horn: bool,
}

impl Engine<'_, '_, '_> {
    /// For `goal`, which is flat, as are `all` the goals of its declaration.
    pub fn candidates(&mut self, iteration: &Iteration, goal: &Statement, all: &[Statement]) -> Candidates {
        let logic = self.logic;
        let admissible = self.sample_states(iteration);
        let mut wishes = iteration.wishes(logic, goal);
        let own = Features::of(logic, &iteration.state);
        let round = iteration.next.iter().chain([&iteration.goes_on]).map(|it| flatten(self.view, *it));
        let formulas: Vec<_> = wishes.iter().copied().chain(goal.formulas()).chain(round).collect();
        let relations = self.relations(iteration, &own, &formulas, admissible);
        let lists = own.leaves.iter().filter(|leaf| logic.sort(**leaf).item().is_some());
        let mut of_items: Vec<_> =
            lists.flat_map(|list| self.of_items(iteration, *list, &formulas)).collect();
        of_items.extend(iteration.orders_of_items(logic, &own));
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
        // A large wish has much of the code after the iteration in it, and mostly follows from simpler things.
        let (large, quick): (Vec<_>, Vec<_>) =
            quick.into_iter().partition(|it| self.view.size(*it) > MAX_QUICK_SIZE);
        let (light_needs, heavy_needs) =
            self.needs(iteration, goal).into_iter().partition(|it| !self.is_heavy(*it));
        let counts_rounds = iteration.rounds.is_some_and(|it| mentions(logic, goal.conclusion, &[it]));
        let variants = if counts_rounds { iteration.variants(logic) } else { Vec::new() };
        let is_for_horn = self.is_imperative() && variants.is_empty();
        let mut stages = vec![
            self.against_overflow(iteration, goal),
            [variants, quick, light_needs, relations.simple].concat(),
            [large, of_others, heavy_needs, of_items].concat(),
            relations.further,
            if self.is_imperative() { iteration.phases(logic) } else { Vec::new() },
            slow,
        ];
        // A lone amount is more often kept in range by what is known of its sign.
        if !own.leaves.iter().any(|leaf| logic.sort(*leaf).item().is_some()) {
            stages.swap(0, 1);
        }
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
        if is_for_horn {
            stages.resize(stages.len().max(2), Vec::new());
        }
        Candidates { stages, wishes, is_for_horn }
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
