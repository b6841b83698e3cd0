//! The proof report as SARIF 2.1.0, in the subset that GitHub code scanning reads.

use std::path::{Path, PathBuf};

use flang_kernel::verdict::{Edit, Repair};
use flang_lang::diagnostic::{Code, Lang, Localize};
use flang_stdlib::LibraryModule;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::claims::Claim;
use super::diagnostics::{Place, message_lines, shown_line};
use super::item::{Item, ItemKind};
use super::violation::repair_sentence;
use super::wording::{clipped, known, visible};
use super::{FileReport, RunReport};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// GitHub refuses a run that has more.
const MAX_RESULTS: usize = 25_000;
const LINE_CHARS: usize = 1000;
/// All but the unreserved characters of a URI.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Gives a source's path from the top of the repository, or its absolute path if it is outside.
type Locate<'l> = &'l dyn Fn(&Path) -> PathBuf;

struct Rule {
    id: String,
    level: &'static str,
    summary: String,
}

impl RunReport<'_> {
    pub fn sarif(&self, lang: Lang, locate: Locate) -> Value {
        let mut rules = Vec::<Rule>::new();
        let mut results = Vec::new();
        let mut seen = FxHashSet::default();
        let mut occurrences = FxHashMap::<String, usize>::default();
        for item in &self.concerns {
            let Some((rule, lines)) = alert(item, lang) else { continue };
            let location = location(item, locate);
            // A file may have been named twice, or reached by two paths.
            if !seen.insert((rule.id.clone(), location.to_string(), lines.first().cloned())) {
                continue;
            }
            let index = rules.iter().position(|known| known.id == rule.id);
            let key = json!([rule.id, location["artifactLocation"]["uri"], identity(item)]);
            let hash = data_encoding::HEXLOWER.encode(&Sha256::digest(key.to_string())[..8]);
            let occurrence = occurrences.entry(hash.clone()).and_modify(|count| *count += 1).or_insert(1);
            let mut result = json!({
                "ruleId": rule.id,
                "ruleIndex": index.unwrap_or(rules.len()),
                "level": rule.level,
                "message": message(&lines),
                "locations": [{ "physicalLocation": location }],
                // GitHub's action adds `primaryLocationLineHash` itself, and warns of one that it did not compute.
                "partialFingerprints": { "flangFinding/v1": format!("{hash}:{occurrence}") },
            });
            if item.is_known {
                result["suppressions"] = json!([{ "kind": "external", "justification": known(lang) }]);
            }
            if let Some(claim) = item.claim() {
                add_claim(&mut result, item.file, claim, lang, locate);
            }
            results.push(result);
            rules.extend(index.is_none().then_some(rule));
        }
        let omitted = results.len().saturating_sub(MAX_RESULTS);
        results.truncate(MAX_RESULTS);
        // GitHub drops every alert of a run that is unsuccessful, and keeps those that it had. That is right only if
        // running again may find more. What is not judged is an alert of its own.
        let is_finished = |file: &FileReport| !file.is_cut_short;
        let mut run = json!({
            "tool": { "driver": {
                "name": "flang",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules.iter().map(|rule| rule.descriptor(lang)).collect::<Vec<_>>(),
            } },
            "language": lang.pick("ru-RU", "en-US"),
            "columnKind": "unicodeCodePoints",
            "newlineSequences": ["\r\n", "\n", "\r"],
            "invocations": [{
                "executionSuccessful": self.files.iter().all(is_finished),
                "exitCode": self.status.code(),
            }],
            "results": results,
            "properties": {
                "claims": self.claims.len(),
                "proved": self.proved().count(),
                "known": self.known,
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

/// The rule that `item` falls under, and the lines of its message.
fn alert(item: &Item, lang: Lang) -> Option<(Rule, Vec<String>)> {
    if let Some(diagnostic) = item.diagnostic {
        let rule = Rule {
            id: diagnostic.code().to_string(),
            level: if diagnostic.is_error() { "error" } else { "warning" },
            summary: summary(diagnostic.code(), lang).to_owned(),
        };
        return Some((rule, message_lines(diagnostic, lang)));
    }
    let claim = item.claim()?;
    let meaning = claim.label().meaning(lang);
    let rule = Rule {
        id: format!("FLANG_CLAIM_{}", claim.label().key.to_uppercase()),
        level: "note",
        summary: say!(lang, "Утверждение не доказано. {meaning}", "A claim is not proved. {meaning}"),
    };
    Some((rule, [vec![claim.sentence(lang)], claim.details(lang)].concat()))
}

/// What tells `item` from the others of its rule and file, wherever edits move it.
fn identity(item: &Item) -> String {
    match item.kind {
        ItemKind::Claim(claim) => json!([claim.title.function, claim.title.name]).to_string(),
        ItemKind::Site(site) => json!([site.function, item.file.source(site.span)]).to_string(),
        ItemKind::Notice(diagnostic) => {
            let line = diagnostic.span.and_then(|span| shown_line(&item.file.sources, span));
            line.unwrap_or_default().trim().to_owned()
        }
    }
}

/// GitHub needs a file of the repository and a line, so what has neither is put at the top of its module.
fn location(item: &Item, locate: Locate) -> Value {
    let is_embedded = |path: &Path| LibraryModule::at(path).is_some_and(|module| module.path() == path);
    let place = item.place.filter(|place| !is_embedded(Path::new(place.path)));
    let artifact = artifact(place.map_or(item.file.path(), |place| place.path), locate);
    let top = json!({ "startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 1 });
    json!({ "artifactLocation": artifact, "region": place.map_or(top, region) })
}

fn add_claim(result: &mut Value, file: &FileReport, claim: &Claim, lang: Lang, locate: Locate) {
    result["properties"] = json!({ "claim": claim.title.name, "of": claim.title.function });
    if let Some(refutation) = claim.refutations.first() {
        result["properties"]["class"] = claim.class_key().into();
        result["properties"]["replay"] = refutation.replay.localize(lang).into();
    }
    let replacement = |Edit { span, text }: &Edit| json!({ "deletedRegion": region(Place::of(&file.sources, *span)), "insertedContent": { "text": text } });
    let fix = |repair: &Repair| {
        json!({
            "description": message(&[repair_sentence(repair, lang)]),
            "artifactChanges": [{
                "artifactLocation": artifact(file.sources.path(claim.span.file), locate),
                "replacements": repair.edits.iter().map(replacement).collect::<Vec<_>>(),
            }],
        })
    };
    if !claim.repairs().is_empty() {
        result["fixes"] = claim.repairs().iter().map(fix).collect();
    }
}

/// In a message, braces mark a placeholder and `[text](target)` is a link.
fn message(lines: &[String]) -> Value {
    let lines: Vec<_> = lines.iter().map(|line| clipped(&visible(line), LINE_CHARS)).collect();
    json!({ "text": lines.join("\n").replace('{', "{{").replace('}', "}}").replace("](", "] (") })
}

fn region(Place { start, end, .. }: Place) -> Value {
    json!({ "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column })
}

fn artifact(path: &str, locate: Locate) -> Value {
    let path = locate(Path::new(path));
    let segments =
        path.as_os_str().as_encoded_bytes().split(|byte| std::path::is_separator(char::from(*byte)));
    let uri =
        segments.map(|segment| percent_encode(segment, ESCAPED).to_string()).collect::<Vec<_>>().join("/");
    match path.is_absolute() {
        true => json!({ "uri": format!("file:///{}", uri.trim_start_matches('/')) }),
        false => json!({ "uri": uri, "uriBaseId": "%SRCROOT%" }),
    }
}

impl Rule {
    fn descriptor(&self, lang: Lang) -> Value {
        let Rule { id, level, summary } = self;
        let help = lang.pick(
            "Полную ведомость печатает flang check --proof.",
            "flang check --proof prints the whole report.",
        );
        json!({
            "id": id,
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
        Code::Plan => ("План объявлен неверно.", "A plan is malformed."),
        Code::Monad => ("Монада объявлена неверно.", "A monad is malformed."),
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
