//! What `flang recheck` prints for one file.

use flang_kernel::Assertion;
use flang_kernel::encode::Property;
use flang_lang::diagnostic::problem::phrases;
use flang_lang::diagnostic::{Lang, Localize};
use flang_lang::ir::{ClaimId, FunctionId, Program};
use serde_json::{Value, json};

use super::{Doubt, Outcome};
use crate::driver::Typed;
use crate::report::{Status, claim_title, function_name, one_line};

const FORMAT_VERSION: u64 = 1;
/// The word in JSON, and the headings. The worst comes first.
const KINDS: [[&str; 3]; 4] = [
    ["contradicted", "ОСПОРЕНО", "CONTRADICTED"],
    ["unconfirmed", "не подтверждено", "unconfirmed"],
    ["not-recorded", "нет в записи", "not in the record"],
    ["confirmed", "подтверждено", "confirmed"],
];

phrases! {
    /// Why a file is not confirmed, whatever became of its claims.
    pub enum Gap {
        NotRecorded => "этого файла нет в записи", "this file is not in the record";
        EmptyRecord => "в записи нет ни одного файла", "the record has no files";
        CheckFailed { code: usize } =>
            "при записи файл не прошёл проверку: код возврата {code}",
            "the file did not pass the check when it was recorded: exit code {code}";
        Problem { text: String } => "{text}", "{text}";
    }
}

pub struct Rechecked<'m> {
    pub file: String,
    pub lang: Lang,
    /// Absent for a file that the record lacks.
    pub claims: Option<(Typed<'m>, Vec<(ClaimId, Outcome)>)>,
    pub gaps: Vec<Gap>,
}

fn kind(outcome: &Outcome) -> usize {
    match outcome {
        Outcome::Contradicted { .. } => 0,
        Outcome::Unconfirmed { .. } => 1,
        Outcome::NotRecorded => 2,
        Outcome::Confirmed { .. } => 3,
    }
}

impl Rechecked<'_> {
    pub fn status(&self) -> Status {
        let status = |(_, _, outcome): (_, _, &Outcome)| match outcome {
            Outcome::Contradicted { .. } => Status::Rejected,
            Outcome::Unconfirmed { .. } | Outcome::NotRecorded => Status::Unproved,
            Outcome::Confirmed { .. } => Status::Done,
        };
        let of_file = if self.gaps.is_empty() { Status::Done } else { Status::Unproved };
        self.outcomes().map(status).fold(of_file, Status::max)
    }

    fn outcomes(&self) -> impl Iterator<Item = (&Program, ClaimId, &Outcome)> {
        self.claims.iter().flat_map(|(typed, outcomes)| {
            outcomes.iter().map(|(claim, outcome)| (typed.program, *claim, outcome))
        })
    }

    fn of_kind(&self, wanted: usize) -> impl Iterator<Item = (&Program, ClaimId, &Outcome)> {
        self.outcomes().filter(move |(_, _, outcome)| kind(outcome) == wanted)
    }

    pub fn lines(&self) -> Vec<String> {
        let lang = self.lang;
        let mut lines = Vec::new();
        let mut totals = Vec::new();
        for (position, [_, russian, english]) in KINDS.into_iter().enumerate() {
            let heading = lang.pick(russian, english);
            let count = self.of_kind(position).count();
            lines.extend((count > 0).then(|| format!("{heading}:")));
            lines.extend(self.of_kind(position).map(|(program, claim, outcome)| {
                format!("  {} — {}", claim_title(program, claim, lang), says(program, claim, outcome, lang))
            }));
            totals.insert(0, format!("{} {count}", heading.to_lowercase()));
        }
        let mut closing = format!("{}: {}", self.file, totals.join(", "));
        if !self.gaps.is_empty() {
            lines.push(say!(lang, "файл не принят:", "the file is not accepted:"));
            lines.extend(self.gaps.iter().map(|gap| format!("  {}", gap.localize(lang))));
            closing += lang.pick("; ФАЙЛ НЕ ПРИНЯТ", "; THE FILE IS NOT ACCEPTED");
        }
        lines.iter().chain([&closing]).map(|line| one_line(line)).collect()
    }

    pub fn json(&self) -> Value {
        let claim = |(program, claim, outcome): (&Program, ClaimId, &Outcome)| {
            let name = program.name(program.claim(claim).name);
            let says = says(program, claim, outcome, self.lang);
            json!({ "name": name, "of": function_name(program, claim), "outcome": KINDS[kind(outcome)][0], "says": says })
        };
        let totals: Value =
            (0..KINDS.len()).rev().map(|kind| (KINDS[kind][0], self.of_kind(kind).count())).collect();
        let claims: Value = self.outcomes().map(claim).collect();
        let problems: Value = self.gaps.iter().map(|gap| gap.localize(self.lang)).collect();
        json!({ "recheck": FORMAT_VERSION, "file": self.file, "totals": totals, "claims": claims, "problems": problems })
    }
}

fn says(program: &Program, claim: ClaimId, outcome: &Outcome, lang: Lang) -> String {
    let (step, reason) = match outcome {
        Outcome::NotRecorded => {
            return say!(lang, "доказательства не записано", "no proof of it was recorded");
        }
        Outcome::Confirmed { queries, uses_library } => {
            let how = match queries {
                0 => say!(lang, "одним упрощением, без запросов", "by simplification alone, with no query"),
                _ => say!(lang, "опровергнуто запросов: {queries}", "queries refuted: {queries}"),
            };
            let library = lang.pick("; опирается на библиотеку", "; it rests on the library");
            return how + if *uses_library { library } else { "" };
        }
        Outcome::Contradicted { step, query } => (
            step,
            say!(
                lang,
                "на {query} Z3 ответил unsat, а этот решатель — sat",
                "Z3 said unsat to {query}, and this solver says sat"
            ),
        ),
        Outcome::Unconfirmed { step, doubt } => (step, doubt_text(doubt, lang)),
    };
    if Assertion::forms_of(claim).contains(step) {
        return reason;
    }
    let step = step_title(program, *step, lang);
    say!(lang, "нужно: {step}; {reason}", "it needs: {step}; {reason}")
}

fn step_title(program: &Program, step: Assertion, lang: Lang) -> String {
    let of = |function: FunctionId, russian, english| {
        format!("«{}» {}", program.name(program[function].name), lang.pick(russian, english))
    };
    match step {
        Assertion::Property(Property::Claim(claim) | Property::Bounded(claim)) => {
            claim_title(program, claim, lang)
        }
        Assertion::Property(Property::Returns(function)) => of(function, "возвращает значение", "returns"),
        Assertion::Property(Property::ResultFits(id)) => of(id, "держится своего типа", "keeps to its type"),
        Assertion::Termination(function) => of(function, "завершается", "terminates"),
        Assertion::NoFault(function, _) => of(function, "не даёт ошибки", "does not fail"),
        Assertion::Property(Property::Vacuous(declaration)) => format!("«{}»", program.name_of(declaration)),
    }
}

fn doubt_text(doubt: &Doubt, lang: Lang) -> String {
    match doubt {
        Doubt::NoAnswer { query, said } => {
            let query =
                query.as_deref().unwrap_or(lang.pick("заново выведенный запрос", "a query derived anew"));
            say!(lang, "ответ на {query}: {said}", "the answer to {query} is: {said}")
        }
        Doubt::NotRecorded => say!(lang, "этого нет в записи", "that is not in the record"),
        Doubt::DoesNotFollow => say!(
            lang,
            "шаг не следует по правилам и библиотеке этой версии flang; запишите заново",
            "the step does not follow by the rules and the library of this version of flang; record it again"
        ),
    }
}
