//! One claim in the report model, and the words for its title and its verdict.

use flang_kernel::unknown::UnknownReason;
use flang_kernel::verdict::{
    ClaimStatus, Counterexample, Induction, Proof, Repair, Verdict, Verdicts, Violation, ViolationClass,
};
use flang_lang::diagnostic::{Bilingual, Diagnostic, Lang, Localize, Span, inline_source};
use flang_lang::ir::print::type_source;
use flang_lang::ir::{ClaimId, Program};

use super::label::Label;
use super::violation::{replay_command, violation_error};
use super::wording::{counted, if_known};
use crate::driver::Typed;

/// A verdict, with all that a report needs of the program to word it.
pub struct Claim {
    pub verdict: Verdict,
    pub span: Span,
    pub(super) title: Title,
    /// Whether the baseline lists it.
    pub(super) is_known: bool,
    pub(super) is_from_library: bool,
    pub(super) may_not_return: bool,
    pub(super) condition: Span,
    pub(super) preconditions: Vec<Span>,
    /// The parameter that `for all` names.
    pub(super) induction_hint: Option<String>,
    /// What its proof by induction follows.
    pub(super) induction: Option<Bilingual>,
    /// The length of the `theorem` that was written for it.
    pub(super) hint_steps: Option<usize>,
    /// The claims given to its proof; for a conditional one, those that are unproved.
    pub(super) supports: Vec<Support>,
    pub(super) refutations: Vec<Refutation>,
    /// The author's examples that break it, by name.
    pub(super) examples: Vec<(String, Counterexample)>,
    /// A line where its function can stop with an error. The input is told once, with the fault.
    fault_line: Option<usize>,
    /// The error that it is, if violated.
    pub(super) diagnostic: Option<Diagnostic>,
    /// Where its proof stops, if it is open, and what would carry that on.
    pub(super) explanation: Vec<Bilingual>,
    lemmas_to_add: Vec<Repair>,
    /// The check goes on, and may yet find that its function can fail.
    pub(super) is_early: bool,
}

pub(super) struct Title {
    pub name: String,
    /// A proposition has none.
    pub function: Option<String>,
}

pub(super) struct Support {
    pub id: ClaimId,
    pub title: Title,
    pub span: Span,
    pub is_from_library: bool,
}

pub(super) struct Refutation {
    pub counterexample: Counterexample,
    pub failing_part: String,
    pub replay: Bilingual,
}

impl Title {
    pub fn of(program: &Program, claim: ClaimId) -> Title {
        let name = program.name(program.claim(claim).name).to_owned();
        Title { name, function: function_name(program, claim).map(str::to_owned) }
    }
}

impl Localize for Title {
    fn localize(&self, lang: Lang) -> String {
        let name = &self.name;
        match &self.function {
            Some(of) => {
                say!(lang, "постусловие «{name}» функции «{of}»", "postcondition «{name}» of function «{of}»")
            }
            None => say!(lang, "утверждение «{name}»", "proposition «{name}»"),
        }
    }
}

pub fn claim_title(program: &Program, claim: ClaimId, lang: Lang) -> String {
    Title::of(program, claim).localize(lang)
}

pub fn function_name(program: &Program, claim: ClaimId) -> Option<&str> {
    let ClaimId::Postcondition(function, _) = claim else { return None };
    Some(program.name(program[function].name))
}

impl Claim {
    pub(super) fn new(typed: Typed, verdicts: &Verdicts, verdict: &Verdict, is_known: bool) -> Claim {
        let Typed { program, sources, .. } = typed;
        let id = verdict.claim;
        let scope = program.scope(id.declaration());
        let induction_hint = match id {
            ClaimId::Postcondition(function, at) => program[function].ensures[at].induction_hint,
            ClaimId::Proposition(_) => None,
        };
        let supports = match &verdict.status {
            ClaimStatus::Conditional { assumed, .. } => assumed,
            _ => proof(verdict).map_or(&[][..], |proof| &proof.lemmas),
        };
        let support = |id: &ClaimId| Support {
            id: *id,
            title: Title::of(program, *id),
            span: program.claim(*id).span,
            is_from_library: program.is_from_library(id.declaration()),
        };
        let refutation = |it: &Counterexample| Refutation {
            counterexample: it.clone(),
            failing_part: inline_source(sources.snippet(program[it.failing_part].span)),
            replay: Bilingual::from_fn(|lang| replay_command(program, sources, id, &it.input, lang)),
        };
        let violation = violation(verdict);
        let examples = violation.iter().flat_map(|it| &it.examples);
        let induction = proof(verdict).and_then(|proof| proof.induction.as_ref());
        let fault = verdicts.reachable_fault(id);
        let explanation = verdicts.explanations.get(&id);
        Claim {
            verdict: verdict.clone(),
            span: program.claim(id).span,
            title: Title::of(program, id),
            is_known,
            is_from_library: program.is_from_library(id.declaration()),
            may_not_return: verdicts.may_not_return(id),
            condition: program[program.claim(id).condition].span,
            preconditions: scope.requires.iter().map(|clause| program[clause.condition].span).collect(),
            induction_hint: induction_hint
                .map(|slot| program.name(scope.locals[slot.index()].name).to_owned()),
            induction: induction.map(|it| Bilingual::from_fn(|lang| induction_subject(typed, id, it, lang))),
            hint_steps: program.hints.iter().find(|hint| hint.goal == id).map(|hint| hint.steps),
            supports: supports.iter().map(support).collect(),
            refutations: violation.iter().flat_map(|it| &it.counterexamples).map(refutation).collect(),
            examples: examples.map(|(name, run)| (program.name(*name).to_owned(), run.clone())).collect(),
            fault_line: fault.map(|site| sources.position(program[site].span).line),
            diagnostic: violation.and_then(|violation| violation_error(program, id, violation)),
            explanation: explanation.map(|it| super::explanation::lines(typed, it)).unwrap_or_default(),
            lemmas_to_add: explanation.map(|it| it.repairs.clone()).unwrap_or_default(),
            is_early: false,
        }
    }

    /// Of a claim that is settled while the check of its file goes on.
    pub fn early(typed: Typed, verdict: &Verdict) -> Claim {
        let may_not_return = verdict.claim.declaration().as_function().is_some();
        Claim { is_early: true, may_not_return, ..Claim::new(typed, &Verdicts::default(), verdict, false) }
    }

    pub(super) fn label(&self) -> &'static Label {
        Label::of(&self.verdict)
    }

    /// Neither proved nor violated.
    pub fn is_undecided(&self) -> bool {
        matches!(self.verdict.status, ClaimStatus::Open(_) | ClaimStatus::Conditional { .. })
    }

    /// Violated, but by no ordinary input that is known.
    pub(super) fn is_special(&self) -> bool {
        self.verdict.class() > Some(ViolationClass::Ordinary)
    }

    pub(super) fn is_proved_without_hint(&self) -> bool {
        self.verdict.is_proved() && self.hint_steps.is_none()
    }

    /// The declarations of the functions that its counterexamples use and the program lacks.
    pub(super) fn helpers(&self) -> &[Bilingual] {
        violation(&self.verdict).map_or(&[], |violation| &violation.helpers)
    }

    pub fn repairs(&self) -> &[Repair] {
        violation(&self.verdict).map_or(&self.lemmas_to_add, |violation| &violation.repairs)
    }

    /// The title and the verdict.
    pub fn sentence(&self, lang: Lang) -> String {
        format!("{} — {}", self.title.localize(lang), self.says(lang))
    }

    /// The verdict in one sentence.
    pub(super) fn says(&self, lang: Lang) -> String {
        let mut sentence = match &self.verdict.status {
            ClaimStatus::Proved(proof) => self.proved(proof, lang),
            ClaimStatus::Conditional { .. } => {
                let condition = self.reason(lang).unwrap_or_default();
                say!(lang, "доказано ПРИ УСЛОВИИ: {condition}", "proved ON CONDITION: {condition}")
            }
            ClaimStatus::Open(reason) => self.open(reason, lang),
            ClaimStatus::Violated(_) => self.violated(lang),
        };
        if let Some(line) = self.fault_line {
            sentence += &say!(
                lang,
                "; но функция может остановиться с ошибкой (строка {line})",
                "; but the function can stop with an error (line {line})"
            );
        }
        if_known(sentence, self.is_known, lang)
    }

    fn proved(&self, proof: &Proof, lang: Lang) -> String {
        let how = match self.induction.as_ref().map(|subject| subject.localize(lang)) {
            Some(subject) => say!(lang, "индукцией по «{subject}»", "by induction on «{subject}»"),
            None if self.is_from_library => say!(lang, "в библиотеке", "in the library"),
            None if proof.by_solver => say!(lang, "решателем", "by the solver"),
            None => say!(lang, "упрощением", "by simplification"),
        };
        let inputs = match self.may_not_return {
            false => lang.pick("утверждение обо ВСЕХ входах", "a statement about ALL inputs"),
            true => lang.pick(
                "верно всякий раз, когда функция возвращает значение",
                "true whenever the function returns",
            ),
        };
        say!(lang, "доказано {how}: {inputs}", "proved {how}: {inputs}")
    }

    fn open(&self, reason: &UnknownReason, lang: Lang) -> String {
        let Verdict { grid, generated, .. } = self.verdict;
        let reason = reason.localize(lang);
        let values = counted(lang, grid, ["значение", "значения", "значений"], ["value", "values"]);
        let evidence = match grid {
            0 => say!(
                lang,
                "объявлено, не доказано: ни теоремы, ни примеров",
                "stated, not proved: no proof and no examples"
            ),
            _ => say!(
                lang,
                "сетка {values} (примеры функции): Это не доказательство",
                "grid of {values} (the function's examples): This is not a proof"
            ),
        };
        say!(
            lang,
            "{evidence}. Причина: {reason}. Сгенерированных входов прошло: {generated}",
            "{evidence}. Reason: {reason}. Generated inputs passed: {generated}"
        )
    }

    /// Why it is not simply proved, unless it is proved or violated.
    pub(super) fn reason(&self, lang: Lang) -> Option<String> {
        match &self.verdict.status {
            ClaimStatus::Open(reason) => Some(reason.localize(lang)),
            ClaimStatus::Conditional { needs_evaluation, .. } => {
                let titles = self.supports.iter().map(|support| support.title.localize(lang));
                let claims = titles
                    .map(|title| say!(lang, "верно недоказанное {title}", "the unproved {title} is true"));
                let evaluation = lang.pick(
                    "вычисление самого утверждения кончается без ошибки",
                    "evaluating the claim itself ends without an error",
                );
                let evaluation = needs_evaluation.then(|| evaluation.to_owned());
                Some(claims.chain(evaluation).collect::<Vec<_>>().join("; "))
            }
            ClaimStatus::Proved(_) | ClaimStatus::Violated(_) => None,
        }
    }
}

/// How many of `claims` have each of [`Label::ALL`].
pub(super) fn tally<'c>(claims: impl IntoIterator<Item = &'c Claim> + Clone) -> [usize; 5] {
    Label::ALL.map(|label| claims.clone().into_iter().filter(|claim| claim.label() == label).count())
}

fn proof(verdict: &Verdict) -> Option<&Proof> {
    if let ClaimStatus::Proved(proof) = &verdict.status { Some(proof) } else { None }
}

pub(super) fn violation(verdict: &Verdict) -> Option<&Violation> {
    if let ClaimStatus::Violated(violation) = &verdict.status { Some(violation) } else { None }
}

/// The type of the parameter that descends, or failing that the function itself.
fn induction_subject(typed: Typed, claim: ClaimId, induction: &Induction, lang: Lang) -> String {
    let program = typed.program;
    let function = match (induction, claim) {
        (Induction::On(subject), _) => return subject.localize(lang),
        (Induction::Fold, _) | (_, ClaimId::Proposition(_)) => return say!(lang, "список", "list"),
        (Induction::Recursion, ClaimId::Postcondition(function, _)) => function,
    };
    let scope = &program[function].scope;
    let param = typed.termination.argument(function).and_then(|argument| argument.params.first());
    let Some(param) = param else { return program.name(program[function].name).to_owned() };
    type_source(program, &scope.params()[*param].ty, &scope.type_params, lang).replace(['«', '»'], "")
}
