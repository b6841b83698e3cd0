//! The proof report for a terminal: what needs attention, each once with its source line, and one line of totals.

use flang_kernel::verdict::ViolationClass;
use flang_lang::diagnostic::problem::RuntimeProblem;
use flang_lang::diagnostic::{Diagnostic, Lang, Localize, Problem};

use super::claims::Claim;
use super::diagnostics::Excerpt;
use super::item::{Item, ItemKind};
use super::label::VIOLATED;
use super::violation::run;
use super::wording::nonzero_counts;
use super::{RunReport, Status};

impl RunReport<'_> {
    pub fn brief(&self, lang: Lang, color: bool) -> String {
        let due = self.concerns.iter().filter(|item| !item.is_known && !is_told_by_claim(item));
        let entries = due.map(|item| excerpt(item, lang).render(&item.file.sources, color) + "\n");
        entries.chain([self.totals_line(lang)]).collect()
    }

    fn totals_line(&self, lang: Lang) -> String {
        let claims = self.claims.iter().filter_map(Item::claim);
        let of_class = |class| claims.clone().filter(|it| it.verdict.class() == Some(class)).count();
        let classes = nonzero_counts([
            (lang.pick("обычным входом", "by an ordinary input"), of_class(ViolationClass::Ordinary)),
            (lang.pick("особыми числами", "by special numbers"), of_class(ViolationClass::Special)),
            (
                lang.pick("только особыми числами", "by special numbers alone"),
                of_class(ViolationClass::SpecialOnly),
            ),
        ]);
        let has_special = claims.clone().any(Claim::is_special);
        let counts = self.tally.iter().map(|(label, count)| match *label == VIOLATED && has_special {
            true => format!("{} {count} ({})", label.word(lang), classes.join(", ")),
            false => format!("{} {count}", label.word(lang)),
        });
        let mut parts = vec![self.headline(lang)];
        // Where all is well, the headline has the only count that there is.
        if !self.tally.is_empty() && (self.status != Status::Done || self.known > 0) {
            parts.push(counts.collect::<Vec<_>>().join(", "));
        }
        parts.push(self.scope(lang));
        parts.join(" · ")
    }
}

fn excerpt(item: &Item, lang: Lang) -> Excerpt {
    match (item.kind, item.diagnostic) {
        (ItemKind::Claim(claim), _) => claim_excerpt(claim, lang),
        (ItemKind::Notice(diagnostic), _) | (ItemKind::Site(_), Some(diagnostic)) => {
            let mut excerpt = Excerpt::of(diagnostic, lang);
            // Nothing else would say which of several files it is about.
            if diagnostic.span.is_none() && !excerpt.title.contains(item.file.path()) {
                excerpt.title = format!("{}: {}", item.file.path(), excerpt.title);
            }
            excerpt
        }
        (ItemKind::Site(site), None) => Excerpt {
            is_error: false,
            word: item.word(lang),
            code: None,
            title: format!("«{}»", site.function),
            span: Some(site.span),
            notes: Vec::from_iter(site.failure(lang)),
        },
    }
}

fn claim_excerpt(claim: &Claim, lang: Lang) -> Excerpt {
    let input = claim.refutations.first().map(|it| run(&it.counterexample, lang));
    let input = input.map(|run| say!(lang, "на входе {run}", "on input {run}"));
    let examples = claim.examples.iter().map(|(name, it)| {
        let run = run(it, lang);
        say!(lang, "и на примере «{name}»: {run}", "and on example «{name}»: {run}")
    });
    let details = claim.details_of_first(1, lang);
    Excerpt {
        is_error: claim.label() == VIOLATED,
        word: claim.label().word(lang),
        code: claim.diagnostic.as_ref().map(Diagnostic::code),
        title: claim.title.localize(lang),
        span: Some(claim.span),
        notes: input.into_iter().chain(examples).chain(claim.reason(lang)).chain(details).collect(),
    }
}

/// Whether it is an example that stopped at a violated claim which names it.
fn is_told_by_claim(item: &Item) -> bool {
    let ItemKind::Notice(Diagnostic { problem: Problem::Runtime(problem), .. }) = item.kind else {
        return false;
    };
    let RuntimeProblem::ExampleFailed { example, function, cause } = &**problem else { return false };
    let RuntimeProblem::Postcondition { claim: name, .. } = &**cause else { return false };
    item.file.claims.iter().any(|claim| {
        !claim.is_known
            && claim.title.name == *name
            && claim.title.function.as_ref() == Some(function)
            && claim.examples.iter().any(|(broken, _)| broken == example)
    })
}
