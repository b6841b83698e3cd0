//! The words for a violated claim: its class, its counterexamples, how to replay them, and its repairs.

use flang_kernel::verdict::{Counterexample, Input, Remedy, Repair, Verdict, Violation, ViolationClass};
use flang_lang::diagnostic::problem::ProofProblem;
use flang_lang::diagnostic::{Bilingual, Diagnostic, FileId, Lang, Localize, Sources};
use flang_lang::ir::{ClaimId, Program};

use super::claims::{Claim, Refutation, claim_title, function_name, violation};
use super::lookup::position_among_namesakes;
use super::wording::{in_both, shell_word};

impl Claim {
    /// Its verdict.
    pub(super) fn violated(&self, lang: Lang) -> String {
        if let Some((name, example)) = self.examples.first() {
            let run = run(example, lang);
            return say!(lang, "НАРУШЕНО на примере «{name}»: {run}", "VIOLATED on example «{name}»: {run}");
        }
        let run = self.refutations.first().map(|it| run(&it.counterexample, lang)).unwrap_or_default();
        say!(lang, "НАРУШЕНО на входе {run}", "VIOLATED on input {run}")
    }

    /// The key of its class in JSON and SARIF, if it is violated.
    pub(super) fn class_key(&self) -> Option<&'static str> {
        Some(match self.verdict.class()? {
            ViolationClass::Ordinary => "ordinary",
            ViolationClass::Special => "special",
            ViolationClass::SpecialOnly => "special-only",
        })
    }

    /// What is known of ordinary inputs, if only special ones were seen to break it.
    pub(super) fn class_sentence(&self, lang: Lang) -> Option<String> {
        let numbers = self.refutations.iter().map(|it| &it.counterexample.special_numbers);
        let inputs = numbers.map(|numbers| Vec::from_iter(numbers.iter().map(|it| it.symbol())));
        let mut inputs: Vec<_> =
            inputs.map(|it| it.join(lang.pick(" вместе с ", " together with "))).collect();
        inputs.dedup();
        let special = inputs.join(lang.pick(" или ", " or "));
        match self.verdict.class()? {
            ViolationClass::Ordinary => None,
            ViolationClass::Special => Some(say!(
                lang,
                "его нарушает {special}; обычный контрпример не найден, но и не исключён",
                "{special} breaks it; no ordinary counterexample was found, but one is not ruled out"
            )),
            ViolationClass::SpecialOnly => Some(say!(
                lang,
                "верно для всех обычных чисел; его нарушает {special}. Всё, кроме NaN, ±∞ и −0, доказано",
                "holds for all ordinary numbers; {special} breaks it. Everything but NaN, ±∞ and −0 is proved"
            )),
        }
    }

    /// What there is to say of an open claim beyond its reason, and of a violation beyond its first [`run`].
    pub fn details(&self, lang: Lang) -> Vec<String> {
        self.details_of_first(self.refutations.len(), lang)
    }

    /// The same, but the counterexamples after the first `count` are only named.
    pub(super) fn details_of_first(&self, count: usize, lang: Lang) -> Vec<String> {
        let mut lines = Vec::from_iter(self.class_sentence(lang));
        lines.extend(self.explanation.iter().map(|line| line.localize(lang)));
        for (position, refutation) in self.refutations.iter().enumerate() {
            let Refutation { counterexample, failing_part: part, replay } = refutation;
            if position > 0 {
                let also = lang.pick("нарушено и на входе", "also violated on input");
                lines.push(format!("{also} {}", run(counterexample, lang)));
            }
            if position < count {
                lines.push(blame(
                    part,
                    counterexample.error.as_ref().map(|error| error.localize(lang)),
                    lang,
                ));
                lines.extend(counterexample.cause.as_ref().map(|cause| cause.localize(lang)));
                let command = replay.localize(lang);
                lines.push(say!(lang, "повторить: `{command}`", "to replay: `{command}`"));
            }
        }
        for helper in self.helpers() {
            let heading =
                lang.pick("вход использует вспомогательную функцию:", "the input uses a helper function:");
            lines.push(heading.to_owned());
            lines.extend(helper.localize(lang).lines().map(|line| format!("  {line}")));
        }
        lines.extend(self.repairs().iter().map(|repair| repair_sentence(repair, lang)));
        lines
    }

    /// The error that a violated claim is, with its details as notes.
    pub fn detailed_diagnostic(&self) -> Option<Diagnostic> {
        Some(self.diagnostic.clone()?.with_notes(in_both(|lang| self.details(lang))))
    }
}

/// A claim that is proved or violated, while the check of its file goes on.
pub fn early_line(program: &Program, verdict: &Verdict, lang: Lang) -> String {
    let title = claim_title(program, verdict.claim, lang);
    match violation(verdict).and_then(|it| it.counterexamples.first()).map(|it| run(it, lang)) {
        Some(run) => say!(lang, "{title} — НАРУШЕНО на входе {run}", "{title} — VIOLATED on input {run}"),
        None => say!(lang, "{title} — доказано; проверка идёт", "{title} — proved; the check goes on"),
    }
}

/// The input, and what the function made of it.
pub(super) fn run(counterexample: &Counterexample, lang: Lang) -> String {
    let input = counterexample.input.localize(lang);
    match counterexample.result.as_ref().map(|result| result.localize(lang)) {
        Some(result) => say!(lang, "{input} (результат: {result})", "{input} (result: {result})"),
        None => input,
    }
}

/// What went wrong in the failing `part` of a claim.
pub fn blame(part: &str, error: Option<String>, lang: Lang) -> String {
    match error {
        Some(why) => say!(lang, "ошибка в части `{part}`: {why}", "the part `{part}` gives an error: {why}"),
        None => say!(lang, "ложна часть `{part}`", "the false part is `{part}`"),
    }
}

pub fn repair_sentence(repair: &Repair, lang: Lang) -> String {
    let source = &repair.source;
    if let Some(name) = &repair.promiser {
        return say!(
            lang,
            "будет доказано, если «{name}» пообещает `{source}`",
            "it is proved if «{name}» promises `{source}`"
        );
    }
    let change = match repair.remedy {
        Remedy::Lemma => say!(lang, "добавить и доказать `{source}`", "add and prove `{source}`"),
        Remedy::Strengthening => say!(lang, "обещать больше: `{source}`", "promise more: `{source}`"),
        Remedy::NarrowerType => say!(lang, "объявить `{source}`", "declare `{source}`"),
        Remedy::Precondition => say!(lang, "добавить `{source}`", "add `{source}`"),
        Remedy::Qualification => say!(lang, "обещать только `{source}`", "promise only `{source}`"),
    };
    let caveat = lang.pick(
        " (вызовы функции должны будут это обеспечить)",
        " (calls of the function must then ensure it)",
    );
    let caveat = if repair.binds_callers { caveat } else { "" };
    say!(lang, "будет доказано, если {change}{caveat}", "it is proved if you {change}{caveat}")
}

pub fn input_json(input: &Input, lang: Lang) -> serde_json::Value {
    input.in_language(lang).into_iter().collect()
}

pub fn replay_command(
    program: &Program,
    sources: &Sources,
    claim: ClaimId,
    input: &Input,
    lang: Lang,
) -> String {
    let file = sources.path(FileId::ROOT);
    let file = if file.starts_with('-') { format!("./{file}") } else { file.to_owned() };
    let input = input_json(input, lang).to_string();
    let mut words = vec!["flang", "replay", &file, "--claim", program.name(program.claim(claim).name)];
    words.extend(function_name(program, claim).into_iter().flat_map(|function| ["--of", function]));
    let position = position_among_namesakes(program, claim).map(|it| it.to_string());
    words.extend(position.iter().flat_map(|position| ["--nth", position]));
    words.extend(["--input", &input]);
    words.into_iter().map(shell_word).collect::<Vec<_>>().join(" ")
}

pub fn violation_error(program: &Program, id: ClaimId, violation: &Violation) -> Option<Diagnostic> {
    let first = violation.counterexamples.first()?;
    let claim = Bilingual::from_fn(|lang| claim_title(program, id, lang));
    let counterexample = Bilingual::from_fn(|lang| run(first, lang));
    let problem = match violation.bound_on_nan {
        true => ProofProblem::BoundOnNan { claim, counterexample },
        false => ProofProblem::Violated { claim, counterexample },
    };
    Some(Diagnostic::error(problem, program.claim(id).span))
}
