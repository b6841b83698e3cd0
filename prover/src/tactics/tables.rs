//! The search by the rule of tables: a part is split only when neither of its consequences settles it.

use flang_kernel::encode::{Goal, Inlining};
use flang_kernel::rules::{Consequence, LEAST_ROWS, Tabulation};
use flang_kernel::unknown::UnknownReason;
use flang_lang::ir::{Expr, ExprKind, Literal, Program};

use super::unfolding::{Attempt, Effort, Replay, Search};
use crate::profile::{self, Method, Subject};

/// What a query counts for, however easy it is, and what the search may spend for each row.
const UNITS_PER_GOAL: u64 = 20_000;
const UNITS_PER_ROW: u64 = 8_000;
/// With a longer table than this, no other tactic stands a chance.
const MOST_ROWS_UNFOLDED: usize = 500;
/// From this many rows on, a fold that looks things up in a table is first tried with that table closed.
const LEAST_ROWS_CLOSED: usize = 100;

/// Whether `expr` is a list, a match or a chain of tests with so many `rows`, or a text that could be split into them.
fn is_table(program: &Program, expr: &Expr, rows: usize) -> bool {
    let links = |next: &dyn Fn(&ExprKind) -> Option<_>| {
        std::iter::successors(Some(expr), |it| Some(&program[next(&it.kind)?])).nth(rows).is_some()
    };
    match &expr.kind {
        ExprKind::Literal(Literal::Text(text)) => text.len() >= 8 * rows,
        ExprKind::List(items) => items.len() >= rows,
        ExprKind::Match { arms, .. } => arms.len() >= rows,
        ExprKind::If { .. } => {
            links(&|it| if let ExprKind::If { otherwise, .. } = it { Some(*otherwise) } else { None })
        }
        ExprKind::Logic { .. } => {
            links(&|it| if let ExprKind::Logic { left, .. } = it { Some(*left) } else { None })
        }
        _ => false,
    }
}

impl Search<'_, '_> {
    /// `None` leaves the goal to the other tactics.
    pub(super) fn by_tables(&mut self, goal: &Goal, effort: Effort, replay: Replay) -> Option<Attempt> {
        let program = self.encoder.logic().program;
        let has_table = |rows| program.exprs.iter().any(|expr| is_table(program, expr, rows));
        if !matches!(effort.inlining, Inlining::Eager | Inlining::Modular) || !has_table(LEAST_ROWS) {
            return None;
        }
        let _span = profile::span(Method::TABLES, Subject::File);
        self.by_parts(goal, effort, replay).or_else(|| {
            (effort.invariants && has_table(LEAST_ROWS_CLOSED)).then_some(())?;
            let closed = Effort { inlining: Inlining::Modular, fuel: 1, floats: 0, ..effort };
            self.deepen(goal, closed, replay).ok().filter(|attempt| !matches!(attempt, Attempt::Stuck(_)))
        })
    }

    fn by_parts(&mut self, goal: &Goal, effort: Effort, replay: Replay) -> Option<Attempt> {
        let effort = Effort { inlining: Inlining::Eager, ..effort };
        let mut tabulation =
            Tabulation::new(self.encoder, self.lemmas, goal).ok().filter(|it| it.has_table)?;
        let rows = tabulation.rows()?;
        // A guess is worth no splitting.
        let mut left = effort.fuel as u64 * (u64::from(effort.arithmetic) + UNITS_PER_ROW * rows as u64);
        let mut reason = UnknownReason::TooLarge;
        'parts: while tabulation.rows().is_some() {
            let before = self.solver.spent();
            let mut may_help = true;
            for consequence in [Consequence::Cases, Consequence::Summary] {
                let mut failure = None;
                // Bit-blasting and deep unfolding are wasted on a summary that only needs splitting.
                let effort = match consequence {
                    Consequence::Cases => effort,
                    Consequence::Summary => Effort { floats: 0, fuel: effort.fuel.min(1), ..effort },
                };
                let mut tactic = |goal: &Goal| match self.deepen(goal, effort, replay) {
                    Ok(Attempt::Proved(proof)) => Some(proof),
                    other => failure.replace(other.unwrap_or_else(Attempt::Stuck)).and(None),
                };
                if tabulation.close(consequence, &mut tactic).is_some() {
                    left = left.saturating_sub(UNITS_PER_GOAL + self.solver.spent() - before);
                    continue 'parts;
                }
                match failure {
                    Some(Attempt::Stuck(UnknownReason::Interrupted)) => return failure,
                    Some(Attempt::Stuck(why)) => reason = why,
                    Some(refuted) => return Some(refuted),
                    None => continue,
                }
                // What the cases lack, such as an induction, their halves lack too.
                may_help &= consequence == Consequence::Summary
                    || matches!(reason, UnknownReason::NoReplay | UnknownReason::Budget);
            }
            left = left.saturating_sub(UNITS_PER_GOAL + self.solver.spent() - before);
            if !may_help || left == 0 || (self.interrupted)() || !tabulation.split() {
                return (rows > MOST_ROWS_UNFOLDED).then_some(Attempt::Stuck(reason));
            }
        }
        tabulation.conclude().map(Attempt::Proved)
    }
}
