//! The proof report as SARIF 2.1.0, in the subset that GitHub code scanning reads.

use std::path::{Path, PathBuf};

use flang_lang::diagnostic::{Code, Lang, Localize, Severity};
use flang_stdlib::LibraryModule;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::Status;
use super::dossier::{Claim, Concern, Dossier, FileRecord, Grade, Notice, Place};
use super::wording::{clipped, known, visible};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// GitHub refuses a run that has more.
const MAX_RESULTS: usize = 25_000;
const LINE_CHARS: usize = 1000;

/// Gives a source's path from the top of the repository, or its absolute path if it is outside.
type Locate<'l> = &'l dyn Fn(&Path) -> PathBuf;

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Diagnostic(Code),
    /// A claim that is neither proved nor violated.
    Open(Grade),
}

struct Alert<'d> {
    rule: Rule,
    level: &'static str,
    lines: Vec<String>,
    file: &'d FileRecord,
    place: Option<&'d Place>,
    /// What tells it from the others of its rule and file, wherever edits move it.
    identity: String,
    claim: Option<&'d Claim>,
}

impl Dossier {
    pub fn sarif(&self, lang: Lang, locate: Locate) -> Value {
        let (mut rules, mut results) = (Vec::<(Rule, &str)>::new(), Vec::new());
        let (mut seen, mut occurrences) = (FxHashSet::default(), FxHashMap::<String, usize>::default());
        for (file, concern) in self.concerns() {
            let Some(alert) = Alert::of(&self.files[file], concern, lang) else { continue };
            let (id, location) = (alert.rule.id(), alert.location(locate));
            // A file may have been named twice, or reached by two paths.
            if !seen.insert((id.clone(), location.to_string(), alert.lines.first().cloned())) {
                continue;
            }
            let index = rules.iter().position(|(rule, _)| *rule == alert.rule).unwrap_or_else(|| {
                rules.push((alert.rule, alert.level));
                rules.len() - 1
            });
            let digest =
                Sha256::digest(json!([id, location["artifactLocation"]["uri"], alert.identity]).to_string());
            let hash: String = digest.iter().take(8).map(|byte| format!("{byte:02x}")).collect();
            let occurrence = occurrences.entry(hash.clone()).and_modify(|count| *count += 1).or_insert(1);
            let mut result = json!({
                "ruleId": id,
                "ruleIndex": index,
                "level": alert.level,
                "message": message(&alert.lines),
                "locations": [{ "physicalLocation": location }],
                "partialFingerprints": { "primaryLocationLineHash": format!("{hash}:{occurrence}") },
            });
            if concern.is_known() {
                result["suppressions"] = json!([{ "kind": "external", "justification": known(lang) }]);
            }
            if let Some(claim) = alert.claim {
                add_claim(&mut result, claim, lang, locate);
            }
            results.push(result);
        }
        let omitted = results.len().saturating_sub(MAX_RESULTS);
        results.truncate(MAX_RESULTS);
        let is_finished = |file: &FileRecord| {
            !file.is_cut_short && !matches!(file.status, Status::NotJudged | Status::OutOfMemory)
        };
        let mut run = json!({
            "tool": { "driver": {
                "name": "flang",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules.iter().map(|(rule, level)| rule.descriptor(level, lang)).collect::<Vec<_>>(),
            } },
            "language": lang.pick("ru-RU", "en-US"),
            "columnKind": "unicodeCodePoints",
            "newlineSequences": ["\r\n", "\n", "\r"],
            "invocations": [{
                "executionSuccessful": self.files.iter().all(is_finished),
                "exitCode": self.status().code(),
            }],
            "results": results,
            "properties": {
                "claims": self.claims().len(),
                "proved": self.count(Grade::Proved),
                "known": self.known_count(),
                "takenOnTrust": self.trusted(lang),
                "omittedResults": omitted,
            },
        });
        // Uploads of one category replace each other, so each shard has its own.
        if let Some(shard) = self.shard {
            run["automationDetails"] =
                json!({ "id": format!("flang/shard-{}/", shard.to_string().replace('/', "-of-")) });
        }
        json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] })
    }
}

impl<'d> Alert<'d> {
    fn of(file: &'d FileRecord, concern: Concern<'d>, lang: Lang) -> Option<Self> {
        let of_notice = |notice: &'d Notice| Alert {
            rule: Rule::Diagnostic(notice.code),
            level: if notice.severity == Severity::Error { "error" } else { "warning" },
            lines: [&notice.message].into_iter().chain(&notice.notes).map(|it| it.localize(lang)).collect(),
            file,
            place: notice.place.as_ref(),
            identity: notice.excerpt.trim().to_owned(),
            claim: None,
        };
        match concern {
            Concern::Notice(_, notice) => Some(of_notice(notice)),
            Concern::Site(_, site) => Some(Alert {
                identity: json!([site.function, site.source]).to_string(),
                ..of_notice(site.notice.as_ref()?)
            }),
            Concern::Claim(_, claim) => {
                let open = || Alert {
                    rule: Rule::Open(claim.grade),
                    level: "note",
                    lines: vec![format!("{} — {}", claim.title.localize(lang), claim.says.localize(lang))],
                    file,
                    place: Some(&claim.place),
                    identity: String::new(),
                    claim: None,
                };
                let alert = claim.notice.as_ref().map_or_else(open, of_notice);
                Some(Alert {
                    identity: json!([claim.function, claim.name]).to_string(),
                    claim: Some(claim),
                    ..alert
                })
            }
        }
    }

    /// GitHub needs a file of the repository and a line, so what has neither is put at the top of its module.
    fn location(&self, locate: Locate) -> Value {
        let is_embedded = |path: &Path| LibraryModule::at(path).is_some_and(|module| module.path() == path);
        match self.place.filter(|place| !is_embedded(Path::new(&place.path))) {
            Some(place) => {
                json!({ "artifactLocation": artifact(&place.path, locate), "region": region(place) })
            }
            None => {
                json!({ "artifactLocation": artifact(&self.file.path, locate), "region": { "startLine": 1 } })
            }
        }
    }
}

fn add_claim(result: &mut Value, claim: &Claim, lang: Lang, locate: Locate) {
    result["properties"] = json!({ "claim": claim.name, "of": claim.function });
    if let Some(refutation) = claim.refutations.first() {
        result["properties"]["replay"] = refutation.replay.localize(lang).into();
    }
    let fixes = claim.repairs.iter().map(|fix| {
        let replacements = (fix.edits.iter()).map(
            |(place, text)| json!({ "deletedRegion": region(place), "insertedContent": { "text": text } }),
        );
        json!({
            "description": message(&[fix.says.localize(lang)]),
            "artifactChanges": [{
                "artifactLocation": artifact(&claim.place.path, locate),
                "replacements": replacements.collect::<Vec<_>>(),
            }],
        })
    });
    if !claim.repairs.is_empty() {
        result["fixes"] = fixes.collect();
    }
}

/// In a message, braces mark a placeholder and `[text](target)` is a link.
fn message(lines: &[String]) -> Value {
    let lines: Vec<_> = lines.iter().map(|line| clipped(&visible(line), LINE_CHARS)).collect();
    json!({ "text": lines.join("\n").replace('{', "{{").replace('}', "}}").replace("](", "] (") })
}

fn region(Place { start, end, .. }: &Place) -> Value {
    json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column })
}

fn artifact(path: &str, locate: Locate) -> Value {
    let path = locate(Path::new(path));
    let escape = |byte: &u8| match char::from(*byte) {
        separator if std::path::is_separator(separator) => "/".to_owned(),
        plain if plain.is_ascii_alphanumeric() || "-._~".contains(plain) => plain.to_string(),
        _ => format!("%{byte:02X}"),
    };
    let uri: String = path.as_os_str().as_encoded_bytes().iter().map(escape).collect();
    match path.is_absolute() {
        true => json!({ "uri": format!("file:///{}", uri.trim_start_matches('/')) }),
        false => json!({ "uri": uri, "uriBaseId": "%SRCROOT%" }),
    }
}

impl Rule {
    fn id(self) -> String {
        match self {
            Rule::Diagnostic(code) => code.to_string(),
            Rule::Open(Grade::Grid) => "FLANG_CLAIM_GRID".to_owned(),
            Rule::Open(Grade::Conditional) => "FLANG_CLAIM_CONDITIONAL".to_owned(),
            Rule::Open(_) => "FLANG_CLAIM_DECLARED".to_owned(),
        }
    }

    fn descriptor(self, level: &str, lang: Lang) -> Value {
        let summary = match self {
            Rule::Diagnostic(code) => summary(code, lang).to_owned(),
            Rule::Open(grade) => {
                format!(
                    "{} {}",
                    lang.pick("Утверждение не доказано.", "A claim is not proved."),
                    grade.meaning(lang)
                )
            }
        };
        let help = lang.pick(
            "Полную ведомость печатает flang check --proof.",
            "flang check --proof prints the whole report.",
        );
        json!({
            "id": self.id(),
            "shortDescription": { "text": summary },
            "fullDescription": { "text": summary },
            "help": { "text": format!("{summary} {help}") },
            "defaultConfiguration": { "level": level },
            "properties": { "tags": ["correctness"] },
        })
    }
}

fn summary(code: Code, lang: Lang) -> &'static str {
    let (russian, english) = match code {
        Code::Property => ("Утверждение нарушено.", "A claim is violated."),
        Code::BoundOnNan => {
            ("Утверждение о порядке нарушено на NaN.", "A claim about order is violated by NaN.")
        }
        Code::Fault => ("Функция может остановиться с ошибкой.", "A function can stop with an error."),
        Code::Example => ("Пример не сходится.", "An example fails."),
        Code::Precondition | Code::PreconditionCall => {
            ("Предусловие вызова не обеспечено.", "The precondition of a call is not established.")
        }
        Code::Contradiction => ("Условия противоречат друг другу.", "Conditions contradict each other."),
        Code::NotTotal | Code::Measure => ("Завершение не показано.", "Termination is not shown."),
        Code::Lex | Code::Parse | Code::SugarLoop | Code::SugarClass | Code::SugarInterface => {
            ("Синтаксическая ошибка.", "A syntax error.")
        }
        Code::UnknownName | Code::DuplicateName | Code::AmbiguousName => {
            ("Имя неизвестно, повторяется или неоднозначно.", "A name is unknown, repeated or ambiguous.")
        }
        Code::ImportNotFound | Code::ImportCycle | Code::ImportAmbiguous | Code::ImportName => {
            ("Импорт не удался.", "An import fails.")
        }
        Code::Type | Code::TypeArgs | Code::TypeParam | Code::Apply | Code::BuiltinArgs => {
            ("Значение не подходит по типу.", "A value does not fit its type.")
        }
        Code::MatchNotExhaustive | Code::MatchUnreachable => {
            ("В разборе пропущен случай или есть лишний.", "A match lacks a case or has one too many.")
        }
        Code::RecursionLimit | Code::StepLimit | Code::Memory => {
            ("Достигнут предел.", "A limit was reached.")
        }
        Code::Unsupported => ("Объявление не судится.", "A declaration is not judged."),
        Code::CutShort => ("Проверка не доведена до конца.", "The check was cut short."),
        Code::Baseline => ("Запись в flang.baseline устарела.", "An entry of the baseline is stale."),
        Code::Cli => ("Файл не удалось проверить.", "A file could not be checked."),
        _ => ("Замечание проверки flang.", "A problem found by flang check."),
    };
    lang.pick(russian, english)
}
