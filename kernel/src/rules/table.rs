//! **Tables.** A goal is valid if the values of its keys fall into parts, and in each part something that follows from
//! its negation is contradictory.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Tactic, UnfoldingTrace, Valid};
use crate::encode::{Encoded, Encoder, Expansion, Goal, Inlining, Lemmas, Property};
use crate::logic::Term;
use crate::tables::{LEAST_ROWS, Part, Tables};

/// Of the different formulas that the rows of a part may leave.
const MOST_CASES: usize = 4;
/// Of a goal that is worth giving to a tactic.
const MOST_TERMS: usize = 3_000;
/// Rows that are formulas stay in a summary.
const MOST_ROWS_SUMMARISED: usize = 16;

/// What follows from the negation in one part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Consequence {
    /// One of the few formulas that are left when each row is taken by itself.
    Cases,
    /// The same formula, with its tables known only by their ranges and their order.
    Summary,
}

/// A goal, and the parts that are still open. Each step is about the last of them.
pub struct Tabulation<'e, 'p> {
    encoder: &'e Encoder<'p>,
    goal: Goal,
    expansion: Expansion<'e, 'p>,
    tables: Rc<Tables<'e, 'p>>,
    open: Vec<Part>,
    steps: Vec<Option<(Consequence, UnfoldingTrace<Term>)>>,
    lemmas: Vec<Property>,
    by_solver: bool,
    /// Otherwise the rule has nothing to add to unfolding.
    pub has_table: bool,
}

impl<'e, 'p> Tabulation<'e, 'p> {
    pub fn new(encoder: &'e Encoder<'p>, lemmas: Lemmas<'e>, goal: &Goal) -> Encoded<Self> {
        let mut expansion = Expansion::new(encoder, lemmas, goal, Inlining::Tables)?;
        let formula = expansion.tabulate()?;
        let reader = expansion.table_reader.as_ref().expect("this inlining reads tables");
        let tables = reader.tables.clone();
        let has_table = reader.has_met_table || tables.rows(formula) >= LEAST_ROWS;
        let formula =
            if has_table { tables.with_choices(formula, &mut |it| expansion.normalise(it)) } else { formula };
        Ok(Self {
            encoder,
            goal: goal.clone(),
            has_table,
            open: vec![tables.whole(formula)],
            steps: Vec::new(),
            lemmas: expansion.used.clone(),
            by_solver: false,
            expansion,
            tables,
        })
    }

    /// The rows of the longest table in the last open part, if a part is open.
    pub fn rows(&self) -> Option<usize> {
        Some(self.tables.rows(self.open.last()?.formula))
    }

    /// Says whether the part had a key to split.
    pub fn split(&mut self) -> bool {
        let Some(parts) = self.open.last().and_then(|part| self.tables.split(part)) else { return false };
        self.open.pop();
        self.open.extend(parts.into_iter().rev());
        self.steps.push(None);
        true
    }

    /// Closes the part if `tactic` shows that `consequence` is contradictory. `None` if it does not, or if there is
    /// no such consequence that is small.
    pub fn close(&mut self, consequence: Consequence, tactic: &mut Tactic) -> Option<()> {
        let logic = &self.encoder.logic;
        let part = self.open.last()?;
        let formula = match consequence {
            Consequence::Cases => {
                self.tables.cases(part, MOST_CASES, &mut |it| self.expansion.normalise(it))?
            }
            Consequence::Summary => {
                Some(self.tables.summary(part)).filter(|it| self.tables.rows(*it) <= MOST_ROWS_SUMMARISED)?
            }
        };
        (logic.subterms(&[formula]).len() <= MOST_TERMS).then_some(())?;
        let goal = Goal::that(logic, &self.goal.inputs, logic.conjuncts(formula), logic.bool(false));
        let proof = tactic(&goal).filter(|proof| proof.proves(self.encoder, &goal))?;
        self.steps.push(Some((consequence, proof.trace.clone()?)));
        self.lemmas.extend(proof.lemmas());
        self.by_solver |= proof.by_solver;
        self.open.pop().map(drop)
    }

    pub fn conclude(mut self) -> Option<Valid> {
        self.open.is_empty().then_some(())?;
        self.lemmas.sort();
        self.lemmas.dedup();
        let mut proof = Valid::new(self.encoder, self.goal, self.lemmas);
        let parts = self.steps;
        proof.trace =
            Some(UnfoldingTrace { inlining: Inlining::Tables, folds: Vec::new(), unfoldings: 0, parts });
        proof.by_solver = self.by_solver;
        Some(proof)
    }
}
