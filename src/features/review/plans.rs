//! The plans of two versions. What their functions do is compared with the other functions.

use flang_lang::diagnostic::Bilingual;
use flang_lang::ir::Plan;

use super::Review;
use super::finding::{Bump, Change, Class, Finding, Notes};

impl Review<'_, '_> {
    pub(super) fn compare_plans(&self, findings: &mut Vec<Finding>) {
        let pair = self.pair;
        let kind = || Bilingual::new("план", "plan");
        let are_namesakes = |old: &Plan, new: &Plan| pair.old.name(old.name) == pair.new.name(new.name);
        for old in &pair.old.plans {
            let new = pair.new.plans.iter().find(|new| are_namesakes(old, new));
            let mut notes = Notes::public(findings, pair.old.name(old.name));
            let is_kept = |old, new| self.old.counterparts.get(&old) == Some(&new);
            match new {
                _ if !self.covers(Some(old.span), new.map(|new| new.span)) => {}
                Some(new) if is_kept(old.start, new.start) && is_kept(old.handler, new.handler) => {}
                Some(_) => notes.add(Class::Changed, Bump::Major, Change::OtherSteps),
                None => notes.add(Class::Removed, Bump::Major, Change::Gone { kind: kind() }),
            }
        }
        for new in pair.new.plans.iter().filter(|new| self.covers(None, Some(new.span))) {
            if !pair.old.plans.iter().any(|old| are_namesakes(old, new)) {
                let mut notes = Notes::public(findings, pair.new.name(new.name));
                notes.add(Class::Added, Bump::Minor, Change::New { kind: kind() });
            }
        }
    }
}
