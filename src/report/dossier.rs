//! What a run over several files found, worded in both languages and kept after the modules are gone.
//! The HTML, SARIF and Markdown reports are three views of it.

use std::path::{Path, PathBuf};

use flang_lang::diagnostic::{Bilingual, Code, Lang, Localize, Position, Severity};
use flang_lang::termination::TerminationKind;
use rustc_hash::FxHashSet;

use super::wording::counted;
use super::{Shard, Shortfall, Status};
use crate::baseline::Kind;
use crate::files::without_dots;

#[derive(Default)]
pub struct Dossier {
    pub files: Vec<FileRecord>,
    pub shard: Option<Shard>,
    /// Set if `--claim` chose the claims.
    pub is_narrowed: bool,
}

pub struct FileRecord {
    pub(super) path: String,
    pub(super) module: String,
    pub(super) text: String,
    pub(super) status: Status,
    /// Its own, then those that it reaches in its imports.
    pub(super) claims: Vec<Claim>,
    pub(super) shortfall: Shortfall,
    pub(super) is_cut_short: bool,
    /// The claims of the library and the cached results that the run took on trust.
    pub(super) trusted: Vec<Bilingual>,
    /// The diagnostics that no claim and no site stands for.
    pub(super) notices: Vec<Notice>,
    pub(super) sites: Vec<Site>,
    /// How many places were proved never to fail.
    pub(super) safe_sites: usize,
    /// The file's own, then the imported ones that they call.
    pub(super) functions: Vec<Node>,
}

/// In the order in which a reviewer should read them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grade {
    Violated,
    Declared,
    Grid,
    Conditional,
    Proved,
}

impl Grade {
    pub const ALL: [Grade; 5] =
        [Grade::Violated, Grade::Declared, Grade::Grid, Grade::Conditional, Grade::Proved];

    pub fn word(self, lang: Lang) -> &'static str {
        match self {
            Grade::Violated => lang.pick("нарушено", "violated"),
            Grade::Declared => lang.pick("не доказано", "not proved"),
            Grade::Grid => lang.pick("только примеры", "examples only"),
            Grade::Conditional => lang.pick("при условии", "on condition"),
            Grade::Proved => lang.pick("доказано", "proved"),
        }
    }

    pub fn meaning(self, lang: Lang) -> &'static str {
        match self {
            Grade::Violated => lang.pick("Ложно на названном входе.", "False on a named input."),
            Grade::Declared => {
                lang.pick("Нет ни доказательства, ни примеров.", "Neither a proof nor an example.")
            }
            Grade::Grid => lang.pick(
                "Верно на примерах автора. Это не доказательство.",
                "True on the author's examples. This is not a proof.",
            ),
            Grade::Conditional => {
                lang.pick("Верно, если верно нечто недоказанное.", "True if something unproved is.")
            }
            Grade::Proved => lang.pick(
                "Верно на всех допустимых входах, где функция возвращает значение.",
                "True on every admissible input on which the function returns.",
            ),
        }
    }
}

#[derive(Clone)]
pub(super) struct Place {
    pub path: String,
    pub start: Position,
    pub end: Position,
}

impl Place {
    /// The same from whichever file imports it.
    fn identity(&self) -> (PathBuf, usize, usize) {
        (without_dots(Path::new(&self.path)), self.start.line, self.start.column)
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.path, self.start.line)
    }
}

pub(super) struct Claim {
    pub name: String,
    pub function: Option<String>,
    pub title: Bilingual,
    pub place: Place,
    pub grade: Grade,
    pub is_known: bool,
    pub condition: String,
    pub preconditions: Vec<String>,
    pub says: Bilingual,
    /// The claims given to its proof; for a conditional one, those that are unproved.
    pub supports: Vec<Support>,
    pub found_lemmas: Vec<Bilingual>,
    pub refutations: Vec<Refutation>,
    pub helpers: Vec<Bilingual>,
    pub repairs: Vec<Fix>,
    /// The error that it is, if violated.
    pub notice: Option<Notice>,
}

pub(super) struct Support {
    pub title: Bilingual,
    pub origin: Origin,
}

pub(super) enum Origin {
    /// A position among the reported claims of the same file.
    Reported(usize),
    Library,
    Elsewhere(Place),
}

pub(super) struct Refutation {
    pub input: Bilingual,
    pub result: Option<Bilingual>,
    pub failing_part: String,
    pub error: Option<Bilingual>,
    pub cause: Option<Bilingual>,
    pub replay: Bilingual,
}

pub(super) struct Fix {
    pub says: Bilingual,
    /// The new source text that `says` quotes.
    pub source: String,
    pub edits: Vec<(Place, String)>,
}

#[derive(Clone)]
pub(super) struct Notice {
    pub code: Code,
    pub severity: Severity,
    pub is_known: bool,
    pub message: Bilingual,
    pub notes: Vec<Bilingual>,
    pub place: Option<Place>,
    /// The source line of `place`.
    pub excerpt: String,
}

impl Notice {
    pub fn word(&self, lang: Lang) -> &'static str {
        match self.severity {
            Severity::Error => lang.pick("ошибка", "error"),
            Severity::Unjudged => lang.pick("не судится", "not judged"),
            Severity::Warning => lang.pick("предупреждение", "warning"),
        }
    }
}

/// A place where evaluation was not proved never to fail.
pub(super) struct Site {
    pub function: String,
    pub place: Place,
    pub source: String,
    /// The input and the error, if one was found.
    pub reached: Option<Bilingual>,
    pub is_known: bool,
    pub notice: Option<Notice>,
}

impl Site {
    pub fn word(&self, lang: Lang) -> &'static str {
        match self.reached {
            Some(_) => lang.pick("сбой достижим", "reachable fault"),
            None => lang.pick("сбой не исключён", "fault not ruled out"),
        }
    }
}

pub(super) struct Node {
    pub name: String,
    /// In the reported file, unless it is imported.
    pub line: Option<usize>,
    pub is_total: bool,
    pub termination_kind: Option<TerminationKind>,
    /// The parameters that descend.
    pub descends: String,
    pub says: Bilingual,
    /// Positions among the file's nodes, each with whether the call is on a cycle.
    pub callees: Vec<(usize, bool)>,
}

/// Something that a reviewer must look at.
#[derive(Clone, Copy)]
pub(super) enum Concern<'d> {
    /// With its position among the claims of its file.
    Claim(usize, &'d Claim),
    Notice(usize, &'d Notice),
    Site(usize, &'d Site),
}

impl<'d> Concern<'d> {
    fn place(self) -> Option<&'d Place> {
        match self {
            Concern::Claim(_, claim) => Some(&claim.place),
            Concern::Notice(_, notice) => notice.place.as_ref(),
            Concern::Site(_, site) => Some(&site.place),
        }
    }

    /// The same for a problem in a module as for that problem seen from a file that imports it.
    fn identity(self) -> Option<((PathBuf, usize, usize), Option<String>)> {
        let notice = match self {
            Concern::Claim(_, claim) => claim.notice.as_ref(),
            Concern::Notice(_, notice) => Some(notice),
            Concern::Site(_, site) => site.notice.as_ref(),
        };
        let message = notice.map(|notice| notice.message.localize(Lang::En));
        Some((self.place()?.identity(), message))
    }

    /// Whether the baseline lists it.
    pub fn is_known(self) -> bool {
        match self {
            Concern::Claim(_, claim) => claim.is_known,
            Concern::Notice(_, notice) => notice.is_known,
            Concern::Site(_, site) => site.is_known,
        }
    }

    /// What it is, in a word or two.
    pub fn word(self, lang: Lang) -> String {
        let word = match self {
            Concern::Claim(_, claim) => claim.grade.word(lang),
            Concern::Notice(_, notice) => notice.word(lang),
            Concern::Site(_, site) => site.word(lang),
        };
        if self.is_known() {
            say!(lang, "{word}, известно", "{word}, known")
        } else {
            word.to_owned()
        }
    }

    fn urgency(self) -> (u8, Option<Grade>) {
        match self {
            _ if self.is_known() => (6, None),
            Concern::Claim(_, claim) => {
                (if claim.grade == Grade::Violated { 0 } else { 2 }, Some(claim.grade))
            }
            Concern::Notice(_, notice) => (if notice.severity == Severity::Warning { 4 } else { 1 }, None),
            Concern::Site(_, site) => (if site.reached.is_some() { 3 } else { 5 }, None),
        }
    }
}

impl FileRecord {
    pub(super) fn count(&self, grade: Grade) -> usize {
        self.claims.iter().filter(|claim| claim.grade == grade).count()
    }

    fn has(&self, kind: Kind) -> bool {
        self.shortfall.count(kind) > 0
    }

    fn is_rejected(&self) -> bool {
        self.status >= Status::OutOfMemory && !self.has(Kind::Violated)
    }

    /// Nothing is wrong, open or merely accepted.
    fn is_clean(&self) -> bool {
        self.status == Status::Done && self.shortfall.known == 0
    }

    /// Whether it earns a tick.
    pub(super) fn is_green(&self) -> bool {
        self.is_clean() && !self.claims.is_empty()
    }
}

impl Dossier {
    /// Whether the files may have claims that this run did not look at.
    fn is_partial(&self) -> bool {
        self.is_narrowed || self.shard.is_some()
    }

    pub(super) fn outcome(&self, file: &FileRecord, lang: Lang) -> &'static str {
        match file.status {
            _ if file.has(Kind::Violated) => Grade::Violated.word(lang),
            Status::OutOfMemory | Status::Rejected | Status::Mismatch => lang.pick("отвергнут", "rejected"),
            Status::NotJudged => lang.pick("не проверен", "not judged"),
            Status::Done if file.shortfall.known > 0 => lang.pick("известные замечания", "known findings"),
            Status::Done if self.is_partial() => lang.pick("проверена часть", "part checked"),
            Status::Done if file.claims.is_empty() => lang.pick("нет утверждений", "no claims"),
            Status::Done => Grade::Proved.word(lang),
            _ if file.is_cut_short => lang.pick("прервано", "cut short"),
            _ if file.has(Kind::Fault) => lang.pick("сбой достижим", "reachable fault"),
            _ if file.has(Kind::Open) => Grade::Declared.word(lang),
            _ if file.has(Kind::PossibleFault) => lang.pick("сбой не исключён", "fault not ruled out"),
            _ if file.has(Kind::MayNotEnd) => lang.pick("может не завершиться", "may not end"),
            Status::Unproved | Status::Unexamined => Grade::Declared.word(lang),
        }
    }

    pub(super) fn status(&self) -> Status {
        self.files.iter().map(|file| file.status).max().unwrap_or(Status::Done)
    }

    pub(super) fn is_green(&self) -> bool {
        self.files.iter().all(FileRecord::is_clean) && self.files.iter().any(FileRecord::is_green)
    }

    /// Each with its position, the worst first.
    pub(super) fn ranked_files(&self) -> Vec<(usize, &FileRecord)> {
        let mut files: Vec<_> = self.files.iter().enumerate().collect();
        files.sort_by_key(|(_, file)| {
            std::cmp::Reverse((file.status, file.has(Kind::Fault), file.shortfall.known > 0))
        });
        files
    }

    /// An imported claim comes once, however many files reach it; and with its own file, if that is reported.
    pub(super) fn claims(&self) -> Vec<&Claim> {
        let reported: FxHashSet<_> =
            self.files.iter().map(|file| without_dots(Path::new(&file.path))).collect();
        let mut told = FxHashSet::default();
        let mut is_new_import = |claim: &Claim| {
            let place = claim.place.identity();
            let is_left_to_its_file = !self.is_narrowed && reported.contains(&place.0);
            !is_left_to_its_file && told.insert((place, claim.function.clone(), claim.name.clone()))
        };
        let all = self.files.iter().flat_map(|file| file.claims.iter().map(move |claim| (file, claim)));
        all.filter(|(file, claim)| claim.place.path == file.path || is_new_import(claim))
            .map(|(_, claim)| claim)
            .collect()
    }

    pub(super) fn count(&self, grade: Grade) -> usize {
        self.claims().iter().filter(|claim| claim.grade == grade).count()
    }

    /// What any file took on trust.
    pub(super) fn trusted(&self, lang: Lang) -> Vec<String> {
        let mut told = FxHashSet::default();
        let lines = self.files.iter().flat_map(|file| &file.trusted).map(|line| line.localize(lang));
        lines.filter(|line| told.insert(line.clone())).collect()
    }

    pub(super) fn known_count(&self) -> usize {
        self.concerns().iter().filter(|(_, concern)| concern.is_known()).count()
    }

    /// The most urgent first, each with the position of its file. What is wrong in an import is told once.
    pub(super) fn concerns(&self) -> Vec<(usize, Concern<'_>)> {
        let mut concerns = Vec::new();
        for (position, file) in self.files.iter().enumerate() {
            let claims = file.claims.iter().enumerate();
            let claims = claims.filter(|(_, claim)| claim.grade < Grade::Proved);
            let all = (claims.map(|(at, claim)| Concern::Claim(at, claim)))
                .chain(file.notices.iter().enumerate().map(|(at, notice)| Concern::Notice(at, notice)))
                .chain(file.sites.iter().enumerate().map(|(at, site)| Concern::Site(at, site)));
            concerns.extend(all.map(|concern| (position, concern)));
        }
        let is_imported = |(file, concern): &(usize, Concern)| {
            concern.place().is_some_and(|place| place.path != self.files[*file].path)
        };
        let own = concerns.iter().filter(|it| !is_imported(it));
        let mut told: FxHashSet<_> = own.map(|(_, concern)| concern.identity()).collect();
        concerns.retain(|it| !is_imported(it) || told.insert(it.1.identity()));
        concerns.sort_by_key(|(_, concern)| concern.urgency());
        concerns
    }

    /// The whole run in a few words. It speaks of success only if the exit code does.
    pub(super) fn headline(&self, lang: Lang) -> String {
        let claims = self.claims();
        let total = claims.len();
        let new = || claims.iter().filter(|claim| claim.grade < Grade::Proved && !claim.is_known);
        let violated = new().filter(|claim| claim.grade == Grade::Violated).count();
        let open = new().count();
        let known = self.known_count();
        let has = |kind| self.files.iter().any(|file| file.has(kind));
        match self.status() {
            _ if violated > 0 => say!(
                lang,
                "Нарушено утверждений: {violated} из {total}",
                "Claims violated: {violated} of {total}"
            ),
            Status::OutOfMemory | Status::Rejected | Status::Mismatch => {
                say!(lang, "Программа отвергнута", "The program is rejected")
            }
            Status::NotJudged => say!(lang, "Проверено не всё", "Not everything was judged"),
            Status::Done if known > 0 => {
                say!(
                    lang,
                    "Принято с известными замечаниями: {known}",
                    "Accepted with known findings: {known}"
                )
            }
            Status::Done if self.is_partial() => say!(
                lang,
                "Выбранные утверждения доказаны: {total} из {total}",
                "The selected claims are proved: {total} of {total}"
            ),
            _ if self.files.iter().any(|file| file.is_cut_short) => {
                say!(lang, "Проверка не доведена до конца", "The check was cut short")
            }
            _ if open > 0 => say!(
                lang,
                "Не доказано утверждений: {open} из {total}",
                "Claims not proved: {open} of {total}"
            ),
            _ if has(Kind::Fault) => {
                say!(lang, "Функция может остановиться с ошибкой", "A function can stop with an error")
            }
            _ if has(Kind::PossibleFault) => say!(lang, "Сбой не исключён", "A fault is not ruled out"),
            _ if has(Kind::MayNotEnd) => {
                say!(lang, "Функция может не завершиться", "A function may never end")
            }
            _ if total == 0 => say!(lang, "Утверждений нет", "There are no claims"),
            Status::Done => say!(
                lang,
                "Доказаны все утверждения: {total} из {total}",
                "Every claim is proved: {total} of {total}"
            ),
            Status::Unproved | Status::Unexamined => {
                say!(lang, "В одном из файлов нет утверждений", "A file has no claims")
            }
        }
    }

    /// What the run covered, and how it ended. It has no users' text.
    pub(super) fn scope(&self, lang: Lang) -> String {
        let code = self.status().code();
        let is_reached =
            |(_, it): &&(_, Concern)| matches!(it, Concern::Site(_, site) if site.reached.is_some());
        let reachable = self.concerns().iter().filter(is_reached).count();
        let rejected = self.files.iter().filter(|file| file.is_rejected()).count();
        let known = self.known_count();
        let parts = [
            Some(counted(lang, self.files.len(), ["файл", "файла", "файлов"], ["file", "files"])),
            self.shard.map(|shard| say!(lang, "только часть {shard}", "only shard {shard}")),
            self.is_narrowed
                .then(|| say!(lang, "только утверждения из --claim", "only the claims of --claim")),
            (rejected > 0).then(|| say!(lang, "отвергнуто файлов: {rejected}", "rejected files: {rejected}")),
            (reachable > 0)
                .then(|| say!(lang, "достижимых сбоев: {reachable}", "reachable faults: {reachable}")),
            (known > 0).then(|| {
                say!(lang, "принято известных замечаний: {known}", "known findings accepted: {known}")
            }),
            Some(say!(lang, "код возврата {code}", "exit code {code}")),
            Some(format!("flang {}", env!("CARGO_PKG_VERSION"))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }
}
