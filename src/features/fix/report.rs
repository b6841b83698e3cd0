//! What was done to a file, what was left, and why.

use std::path::Path;

use flang_kernel::verdict::{ClaimStatus, Remedy, Repair, Verdict, Verdicts, ViolationClass};
use flang_lang::diagnostic::problem::CallProblem;
use flang_lang::diagnostic::{Bilingual, Diagnostic, FileId, Lang, Localize};
use flang_lang::ir::{ClaimId, DeclarationId, Program};
use flang_lang::phrases;

use super::comparison::{ClaimKey, Version};
use super::selection::Selection;
use crate::driver::Module;
use crate::report::{claim_title, function_name, one_line, shell_word};

phrases! {
    /// Why a repair was not applied.
    pub enum Objection {
        NoRepair => "исправление не найдено", "no repair was found";
        NothingLeft =>
            "не найден обычный вход, на котором оно что-то утверждает и верно: исправьте тело или само утверждение",
            "no ordinary input was found on which it says something and holds: mend the body or the claim";
        NotProved => "доказать не удалось; может помочь --effort", "no proof was found; --effort may help";
        CutShort => "проверка прервана", "the check was cut short";
        Rejected { file: String, problem: Bilingual } =>
            "{file} не прошёл бы проверку: {problem}", "{file} would be rejected: {problem}";
        Unchecked { file: String } =>
            "в {file} есть другие замечания, и его вызовы не проверить",
            "{file} has other problems, so its calls cannot be checked";
        LosesProof { claim: Bilingual } =>
            "{claim} осталось бы без доказательства", "{claim} would lose its proof";
        Hides { claim: Bilingual } =>
            "мог бы скрыться вход, нарушающий {claim}", "an input that breaks {claim} could be hidden";
        HidesFault { function: String } =>
            "мог бы скрыться сбой функции «{function}»", "a fault of function «{function}» could be hidden";
        AddsFault { function: String } =>
            "у функции «{function}» появился бы неисключённый сбой",
            "function «{function}» would get a fault that is not ruled out";
        Unreadable { problem: Bilingual } => "{problem}", "{problem}";
    }
}

impl Objection {
    pub fn rejected(module: &Module, error: &Diagnostic) -> Self {
        let file = module.linked.sources.path(error.span.map_or(FileId::ROOT, |span| span.file)).to_owned();
        Objection::Rejected { file, problem: Bilingual::from_fn(|lang| error.problem.localize(lang)) }
    }
}

impl From<CallProblem> for Objection {
    fn from(problem: CallProblem) -> Self {
        Objection::Unreadable { problem: Bilingual::from_fn(|lang| problem.localize(lang)) }
    }
}

pub struct Refusal {
    /// The source of the one that the objection is to.
    pub repair: Option<String>,
    pub objection: Objection,
}

impl From<Objection> for Refusal {
    fn from(objection: Objection) -> Self {
        Refusal { repair: None, objection }
    }
}

/// What was written into one declaration.
#[derive(PartialEq)]
pub struct Change {
    file: String,
    declaration: String,
    remedy: Remedy,
    source: String,
}

impl Change {
    pub fn new(path: &Path, program: &Program, declaration: DeclarationId, repair: &Repair) -> Self {
        let declaration = program.name_of(declaration).to_owned();
        Change {
            file: path.display().to_string(),
            declaration,
            remedy: repair.remedy,
            source: repair.source.clone(),
        }
    }
}

impl Localize for Change {
    fn localize(&self, lang: Lang) -> String {
        let Change { file, declaration, source, .. } = self;
        let verb = match self.remedy {
            Remedy::NarrowerType => lang.pick("объявлено", "declare"),
            Remedy::Precondition | Remedy::Lemma | Remedy::Strengthening => lang.pick("добавлено", "add"),
            Remedy::Qualification => lang.pick("обещано только", "promise only"),
        };
        format!("{file}: «{declaration}»: {verb} `{source}`")
    }
}

/// Changes that stand or fall together, and the titles of the claims that they prove.
pub struct Step {
    pub changes: Vec<Change>,
    pub proved: Vec<Bilingual>,
}

pub struct FileFix {
    /// With the repairs.
    pub module: Module,
    pub verdicts: Verdicts,
    /// Some claim that was asked for is not proved, or there was no time to try.
    pub falls_short: bool,
    steps: Vec<Step>,
    /// The title of each such claim and of each that is still violated, with the reason.
    left: Vec<(Bilingual, Bilingual)>,
}

impl FileFix {
    pub(super) fn new(
        version: Version,
        steps: Vec<Step>,
        refusals: Vec<(ClaimKey, Refusal)>,
        selection: &Selection,
        is_cut_short: bool,
    ) -> FileFix {
        let mut left = Vec::new();
        let mut falls_short = is_cut_short;
        for verdict in version.verdicts.claims.iter().filter(|verdict| !verdict.is_proved()) {
            let Ok(program) = version.program() else { break };
            let is_asked = selection.wants(program, verdict) || selection.is_named(program, verdict.claim);
            let key = version.key(verdict.claim);
            let refusal =
                refusals.iter().find(|(it, _)| Some(it) == key.as_ref()).map(|(_, refusal)| refusal);
            falls_short |= is_asked;
            if is_asked || (selection.names.is_empty() && verdict.class().is_some()) {
                let reason = Bilingual::from_fn(|lang| match refusal {
                    Some(refusal) => refusal.localize(lang),
                    None => why_left(&version.module, program, verdict, lang),
                });
                left.push((title(program, verdict.claim), reason));
            }
        }
        FileFix { module: version.module, verdicts: version.verdicts, falls_short, steps, left }
    }

    pub fn lines(&self, lang: Lang) -> Vec<String> {
        let file = self.module.linked.sources.path(FileId::ROOT);
        let mut lines = Vec::new();
        for Step { changes, proved } in &self.steps {
            lines.extend(changes.iter().map(|change| change.localize(lang)));
            let titles = proved.iter().map(|title| title.localize(lang));
            lines.extend(titles.map(|title| say!(lang, "  доказано: {title}", "  proved: {title}")));
        }
        for (title, reason) in &self.left {
            let [title, reason] = [title, reason].map(|it| it.localize(lang));
            lines.push(say!(
                lang,
                "{file}: {title} не исправлено: {reason}",
                "{file}: {title} is not repaired: {reason}"
            ));
        }
        let proved: usize = self.steps.iter().map(|step| step.proved.len()).sum();
        let left = self.left.len();
        lines.push(say!(
            lang,
            "{file}: утверждений исправлено {proved}, не исправлено {left}",
            "{file}: claims repaired {proved}, not repaired {left}"
        ));
        lines.iter().map(|line| one_line(line)).collect()
    }
}

impl Localize for Refusal {
    fn localize(&self, lang: Lang) -> String {
        let objection = self.objection.localize(lang);
        match &self.repair {
            Some(source) => say!(lang, "с `{source}` {objection}", "with `{source}`, {objection}"),
            None => objection,
        }
    }
}

pub fn title(program: &Program, claim: ClaimId) -> Bilingual {
    Bilingual::from_fn(|lang| claim_title(program, claim, lang))
}

/// Of a claim that was not tried.
fn why_left(module: &Module, program: &Program, verdict: &Verdict, lang: Lang) -> String {
    let clause = program.claim(verdict.claim);
    let ClaimStatus::Violated(violation) = &verdict.status else {
        return say!(lang, "оно не доказано, но и не нарушено", "it is not proved, and not violated either");
    };
    if clause.span.file != FileId::ROOT {
        let file = module.linked.sources.path(clause.span.file);
        return say!(lang, "оно из импорта {file}", "it is in the import {file}");
    }
    let of = function_name(program, verdict.claim).map(|it| format!(" --of {}", shell_word(it)));
    let flags = format!("--claim {}{}", shell_word(program.name(clause.name)), of.unwrap_or_default());
    let reason = match violation.class() {
        ViolationClass::Ordinary => lang.pick("его нарушает обычный вход", "an ordinary input breaks it"),
        ViolationClass::Special | ViolationClass::SpecialOnly => {
            lang.pick("для обычных входов оно не доказано", "it is not proved of ordinary inputs")
        }
    };
    say!(
        lang,
        "{reason}; всё равно изменить контракт: {flags}",
        "{reason}; to change the contract all the same: {flags}"
    )
}
