//! What `flang recheck` prints for one file.

use serde_json::{Value, json};

use super::claims::function_name;
use super::{Status, claim_title, one_line};
use crate::core::{ClaimId, FunctionId};
use crate::diagnostic::{FileId, Lang};
use crate::examine::Typed;
use crate::prove::Property;
use crate::prove::derivation::Aim;
use crate::record::{Doubt, Outcome};

const FORMAT_VERSION: u64 = 1;
/// The word in JSON, and the headings. The worst comes first.
const KINDS: [[&str; 3]; 4] = [
    ["contradicted", "ОСПОРЕНО", "CONTRADICTED"],
    ["unconfirmed", "не подтверждено", "unconfirmed"],
    ["not-recorded", "нет в записи", "not in the record"],
    ["confirmed", "подтверждено", "confirmed"],
];

pub struct Rechecked<'m> {
    pub typed: Typed<'m>,
    pub outcomes: Vec<(ClaimId, Outcome)>,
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
        let status = |(_, outcome): &(_, Outcome)| match outcome {
            Outcome::Contradicted { .. } => Status::Rejected,
            Outcome::Unconfirmed { .. } | Outcome::NotRecorded => Status::Unproved,
            Outcome::Confirmed { .. } => Status::Done,
        };
        self.outcomes.iter().map(status).max().unwrap_or(Status::Done)
    }

    fn of_kind(&self, wanted: usize) -> impl Iterator<Item = &(ClaimId, Outcome)> {
        self.outcomes.iter().filter(move |(_, outcome)| kind(outcome) == wanted)
    }

    pub fn lines(&self, lang: Lang) -> Vec<String> {
        let (mut lines, mut totals) = (Vec::new(), Vec::new());
        for (position, [_, russian, english]) in KINDS.into_iter().enumerate() {
            let (heading, count) = (lang.pick(russian, english), self.of_kind(position).count());
            lines.extend((count > 0).then(|| format!("{heading}:")));
            lines.extend(self.of_kind(position).map(|(claim, outcome)| {
                format!(
                    "  {} — {}",
                    claim_title(self.typed.program, *claim, lang),
                    self.says(*claim, outcome, lang)
                )
            }));
            totals.insert(0, format!("{} {count}", heading.to_lowercase()));
        }
        lines.push(format!("{}: {}", self.typed.sources.path(FileId::ROOT), totals.join(", ")));
        lines.iter().map(|line| one_line(line)).collect()
    }

    pub fn json(&self, lang: Lang) -> Value {
        let program = self.typed.program;
        let claim = |(claim, outcome): &(ClaimId, Outcome)| {
            let name = program.name(program.claim(*claim).name);
            let (outcome, says) = (KINDS[kind(outcome)][0], self.says(*claim, outcome, lang));
            json!({ "name": name, "of": function_name(program, *claim), "outcome": outcome, "says": says })
        };
        let totals: Value =
            (0..KINDS.len()).rev().map(|kind| (KINDS[kind][0], self.of_kind(kind).count())).collect();
        let (file, claims): (_, Value) =
            (self.typed.sources.path(FileId::ROOT), self.outcomes.iter().map(claim).collect());
        json!({ "recheck": FORMAT_VERSION, "file": file, "totals": totals, "claims": claims })
    }

    fn says(&self, claim: ClaimId, outcome: &Outcome, lang: Lang) -> String {
        let (step, reason) = match outcome {
            Outcome::NotRecorded => {
                return say!(lang, "доказательства не записано", "no proof of it was recorded");
            }
            Outcome::Confirmed { queries, uses_library } => {
                let how = match queries {
                    0 => {
                        say!(lang, "одним упрощением, без запросов", "by simplification alone, with no query")
                    }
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
        if *step == Aim::Property(Property::Claim(claim)) {
            return reason;
        }
        let step = self.step_title(*step, lang);
        say!(lang, "нужно: {step}; {reason}", "it needs: {step}; {reason}")
    }

    fn step_title(&self, step: Aim, lang: Lang) -> String {
        let program = self.typed.program;
        let of = |function: FunctionId, russian, english| {
            format!("«{}» {}", program.name(program[function].name), lang.pick(russian, english))
        };
        match step {
            Aim::Property(Property::Claim(claim)) => claim_title(program, claim, lang),
            Aim::Property(Property::Returns(function)) => of(function, "возвращает значение", "returns"),
            Aim::Property(Property::ResultFits(function)) => {
                of(function, "держится своего типа", "keeps to its type")
            }
            Aim::Termination(function) => of(function, "завершается", "terminates"),
            Aim::Property(Property::Vacuous(owner)) => format!("«{}»", program.name_of(owner)),
        }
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
