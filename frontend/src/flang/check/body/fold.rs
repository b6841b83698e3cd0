//! Folds. Nobody declares the type of an accumulator, so one is sought that every round keeps.

use flang_lang::diagnostic::Span;
use flang_lang::ir::{ExprId, ExprKind, Slot};

use super::flow::is_refined;
use super::{Body, Cause, Expected, Hint, Mode};
use crate::flang::check::range::{Fit, Range};
use crate::flang::check::ty::Ty;
use crate::flang::syntax::tree::{Expr, Name};

/// Each try checks the step anew, with the folds inside it.
const MOST_TRIES: usize = 4;
const MOST_TENTATIVE_FOLDS: usize = 3;

#[derive(Clone, Copy)]
struct Step<'s, 'a> {
    accumulator: &'a Name,
    item: &'a Name,
    item_type: &'s Ty,
    body: &'a Expr,
}

struct Round {
    ty: Ty,
    accumulator: Slot,
    item: Slot,
    body: ExprId,
}

impl<'a> Body<'_, 'a> {
    pub(super) fn fold(
        &mut self,
        [list, start, body]: [&'a Expr; 3],
        [accumulator, item]: [&'a Name; 2],
        hint: Hint,
        span: Span,
    ) -> ExprId {
        let list = self.infer(list);
        let item_type = &self.item_type(list, Cause::Source(None));
        let start = match hint.filter(|hint| hint.contains(&Ty::has_digit_lists)) {
            Some(exact) => self.check(start, &Expected::new(exact.clone(), Cause::Start)),
            None => self.infer(start),
        };
        let start = hint.map_or(start, |hint| self.as_decimal(start, hint));
        let step = Step { accumulator, item, item_type, body };
        let first = self.ty(start);
        // Unifying now tells the body what `[]` is a list of. A failure is reported later, of the whole fold.
        let hint = hint.filter(|hint| **hint != Ty::Error && self.unifier.unify(&first, hint));
        let is_scalar = first.parts().next().is_none() && !matches!(first, Ty::Never(_));
        let Round { ty, accumulator, item, body } = match hint {
            _ if is_scalar => self.round_at(step, first.map_range(Range::widened), None),
            // What is asked of each new part is easier to prove than what is asked of the whole.
            Some(declared)
                if is_refined(declared) && self.unifier.fit(&first, declared, true) == Fit::Yes =>
            {
                self.round_at(step, declared.clone(), None)
            }
            _ => {
                let widest = self.unifier.widest(&first);
                self.stable_round(step, first, &widest).unwrap_or_else(|| self.round_at(step, widest, None))
            }
        };
        let ty = if self.ty(body) == Ty::Error { Ty::Error } else { ty };
        self.add(ExprKind::Fold { list, start, accumulator, item, body }, ty, span)
    }

    /// With an accumulator of type `ty`. The step must give that too, unless it may give `wider`.
    fn round_at(&mut self, step: Step<'_, 'a>, ty: Ty, wider: Option<&Ty>) -> Round {
        let wanted = Expected::inferred(wider.unwrap_or(&ty).clone(), Cause::Step(None));
        self.scoped(|body| Round {
            accumulator: body.bind(step.accumulator, ty.clone()),
            item: body.bind(step.item, step.item_type.clone()),
            body: body.check(step.body, &wanted),
            ty,
        })
    }

    /// Widens `ty` by what the step gives, until the step keeps it.
    fn stable_round(&mut self, step: Step<'_, 'a>, mut ty: Ty, widest: &Ty) -> Option<Round> {
        if self.mode != Mode::Code || self.tentative_folds == MOST_TENTATIVE_FOLDS {
            return None;
        }
        let reported = self.checker.diagnostics.len();
        let mut try_once = |body: &mut Self| {
            let round = body.round_at(step, ty.clone(), Some(widest));
            let given = body.ty(round.body);
            if body.checker.diagnostics.len() > reported || body.unifier.fit(&given, &ty, false) == Fit::Yes {
                return Some(round);
            }
            let joined = body.unifier.join(&ty, &given)?;
            ty = body.unifier.named(&joined);
            None
        };
        self.tentative_folds += 1;
        let round = (0..MOST_TRIES).find_map(|_| self.attempt(&mut try_once));
        self.tentative_folds -= 1;
        round
    }
}
