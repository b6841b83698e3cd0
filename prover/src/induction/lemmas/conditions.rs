//! Where a call cannot be generalised to just any value, finds what it is about the call that matters.

use flang_kernel::logic::{Sort, Term};

use super::conjecturer::Conjecturer;
use super::generalise::{Clause, MIN_SUPPORT};
use crate::induction::cases::is_call;

const MAX_VARIABLES: usize = 6;
const MAX_CONDITIONS: usize = 400;

impl Conjecturer<'_, '_> {
    /// `clause` with variables for its repeated calls, under a condition that those calls meet.
    pub fn with_condition(&mut self, clause: &Clause) -> Vec<Clause> {
        let logic = self.logic;
        let Some(needed) = self.premises(clause) else { return Vec::new() };
        let repeated = self.repeated(clause.principal);
        let mut general = clause.clone();
        repeated.iter().for_each(|part| general = self.replace(&general, *part));
        let params = self.params(&[general.principal]);
        if repeated.is_empty() || params.len() > MAX_VARIABLES || self.premises(&general).is_some() {
            return Vec::new();
        }
        let supposed = self.samples.mask_of_all(&[needed, clause.typing.clone()].concat());
        let failing =
            self.samples.mask_of_all(&[self.typing_of(&general, &params), vec![general.principal]].concat());
        let mut found = Vec::new();
        for condition in self.conditions(&params) {
            let holds = self.samples.mask(condition);
            if (failing & holds).is_empty() && holds.count() >= MIN_SUPPORT {
                let failures = self.samples.mask(logic.not(logic.instantiate(condition, &general.originals)));
                if (supposed & failures).is_empty() {
                    found.push(Clause { context: vec![condition], ..general.clone() });
                }
            }
            if found.len() == 2 {
                break;
            }
        }
        found
    }

    /// Small things to say of `params`, smallest first.
    fn conditions(&mut self, params: &[Term]) -> Vec<Term> {
        let Self { view, logic, .. } = *self;
        let sorts: Vec<_> = params.iter().map(|param| logic.sort(*param)).collect();
        self.enumerate(&sorts, 4, 3_000);
        let terms = self.enumerators[&sorts].up_to(logic, 4);
        let mut conditions = Vec::new();
        for (position, term) in terms.iter().copied().enumerate() {
            let sort = logic.sort(term);
            if sort == Sort::Bool {
                conditions.push(term);
            } else if is_call(view, term) {
                let is_bare = |ctor: &_| sort.fields(logic.program, *ctor).is_empty();
                let bare = sort.constructors(logic.program).into_iter().filter(is_bare);
                conditions.extend(bare.map(|ctor| logic.is(ctor, term)));
            }
            let smaller = if view.size(term) <= 2 && sort != Sort::Bool { &terms[..position] } else { &[] };
            for other in smaller.iter().copied().filter(|other| logic.sort(*other) == sort) {
                conditions.extend(is_call(view, term).then(|| logic.equal(term, other)));
                if matches!(sort, Sort::Integer | Sort::Number) {
                    conditions.extend([logic.at_most(term, other), logic.at_most(other, term)]);
                }
            }
        }
        conditions.sort_by_key(|condition| view.size(*condition));
        conditions.truncate(MAX_CONDITIONS);
        view.charge(100 * conditions.len() as u64);
        conditions.into_iter().map(|condition| logic.instantiate(condition, params)).collect()
    }
}
