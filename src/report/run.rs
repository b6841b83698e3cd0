//! The reports on the files of a run, taken together. The brief report, HTML, SARIF and Markdown
//! are views of this.

use std::path::Path;

use flang_lang::diagnostic::Lang;
use rustc_hash::FxHashSet;

use super::claims::tally;
use super::item::{Item, ItemKind, fault_word};
use super::label::{DECLARED, Label, PROVED, VIOLATED};
use super::wording::counted;
use super::{FileReport, Shard, Status};
use crate::baseline::Kind;
use crate::files::without_dots;

pub struct RunReport<'r> {
    pub(super) files: &'r [FileReport],
    pub(super) shard: Option<Shard>,
    /// Set if `--claim` chose the claims.
    is_narrowed: bool,
    pub(super) status: Status,
    /// An imported claim comes once, however many files reach it; and with its own file, if that is reported.
    pub(super) claims: Vec<Item<'r>>,
    /// How many of `claims` have each label, for the labels that any has.
    pub(super) tally: Vec<(&'static Label, usize)>,
    /// What a reviewer must look at, the most urgent first. What is wrong in an import is told once.
    pub(super) concerns: Vec<Item<'r>>,
    /// How many of `concerns` the baseline lists.
    pub(super) known: usize,
}

impl FileReport {
    pub(super) fn count(&self, label: &Label) -> usize {
        self.claims.iter().filter(|claim| claim.label() == label).count()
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

impl<'r> RunReport<'r> {
    pub fn new(files: &'r [FileReport], shard: Option<Shard>, is_narrowed: bool) -> Self {
        let items: Vec<_> = files.iter().enumerate().flat_map(|(index, file)| file.items(index)).collect();

        let reported: FxHashSet<_> = files.iter().map(|file| without_dots(Path::new(file.path()))).collect();
        let mut seen = FxHashSet::default();
        let mut is_counted = |item: &Item<'r>| {
            let Some((claim, location)) = item.claim().zip(item.location()) else { return false };
            let is_left_to_its_file = !is_narrowed && reported.contains(&location.0);
            !item.is_imported()
                || (!is_left_to_its_file && seen.insert((location, &claim.title.function, &claim.title.name)))
        };
        let claims: Vec<_> = items.iter().copied().filter(|item| is_counted(item)).collect();
        let counts = tally(claims.iter().filter_map(Item::claim));

        let mut concerns: Vec<_> = items.into_iter().filter(|item| !item.is_proved()).collect();
        let identity = |item: &Item| (item.location(), item.message());
        let mut seen: FxHashSet<_> = concerns.iter().filter(|it| !it.is_imported()).map(identity).collect();
        concerns.retain(|item| !item.is_imported() || seen.insert(identity(item)));
        concerns.sort_by_key(Item::rank);

        Self {
            files,
            shard,
            is_narrowed,
            status: files.iter().map(|file| file.status).max().unwrap_or(Status::Done),
            claims,
            tally: Label::ALL.into_iter().zip(counts).filter(|(_, count)| *count > 0).collect(),
            known: concerns.iter().filter(|concern| concern.is_known).count(),
            concerns,
        }
    }

    /// Whether the files may have claims that this run did not look at.
    fn is_partial(&self) -> bool {
        self.is_narrowed || self.shard.is_some()
    }

    pub(super) fn is_green(&self) -> bool {
        self.files.iter().all(FileReport::is_clean) && self.files.iter().any(FileReport::is_green)
    }

    pub(super) fn proved(&self) -> impl Iterator<Item = &Item<'r>> {
        self.claims.iter().filter(|item| item.is_proved())
    }

    /// Each with its position, the worst first.
    pub(super) fn ranked_files(&self) -> Vec<(usize, &FileReport)> {
        let mut files: Vec<_> = self.files.iter().enumerate().collect();
        files.sort_by_key(|(_, file)| {
            std::cmp::Reverse((file.status, file.shortfall.has(Kind::Fault), file.shortfall.known > 0))
        });
        files
    }

    /// What any file took on trust.
    pub(super) fn trusted(&self, lang: Lang) -> Vec<String> {
        let mut seen = FxHashSet::default();
        let lines = self.files.iter().flat_map(|file| file.trust_lines(lang));
        lines.filter(|line| seen.insert(line.clone())).collect()
    }

    /// One file in a word or two.
    pub(super) fn outcome(&self, file: &FileReport, lang: Lang) -> &'static str {
        let has = |kind| file.shortfall.has(kind);
        match file.status {
            _ if has(Kind::Violated) => VIOLATED.word(lang),
            Status::OutOfMemory | Status::Rejected | Status::Mismatch | Status::Exited(_) => {
                lang.pick("отвергнут", "rejected")
            }
            Status::NotJudged => lang.pick("не проверен", "not judged"),
            Status::Done if file.shortfall.known > 0 => lang.pick("известные замечания", "known findings"),
            Status::Done if self.is_partial() => lang.pick("проверена часть", "part checked"),
            Status::Done if file.claims.is_empty() => lang.pick("нет утверждений", "no claims"),
            Status::Done => PROVED.word(lang),
            _ if file.is_cut_short => lang.pick("прервано", "cut short"),
            _ if has(Kind::Fault) => fault_word(true, lang),
            _ if has(Kind::Open) => DECLARED.word(lang),
            _ if has(Kind::PossibleFault) => fault_word(false, lang),
            _ if has(Kind::MayNotEnd) => lang.pick("может не завершиться", "may not end"),
            Status::Unproved | Status::Unexamined => DECLARED.word(lang),
        }
    }

    /// The whole run in a few words. It speaks of success only if the exit code does.
    pub(super) fn headline(&self, lang: Lang) -> String {
        let total = self.claims.len();
        let new = self.claims.iter().filter_map(Item::claim).filter(|claim| !claim.is_known);
        let [violated, declared, grid, conditional, _] = tally(new);
        let open = declared + grid + conditional;
        let known = self.known;
        let has = |kind| self.files.iter().any(|file| file.shortfall.has(kind));
        let out_of_total = |words: &str, count: usize| {
            say!(lang, "{words}: {count} из {total}", "{words}: {count} of {total}")
        };
        match self.status {
            _ if violated > 0 => out_of_total(lang.pick("Нарушено утверждений", "Claims violated"), violated),
            Status::OutOfMemory | Status::Rejected | Status::Mismatch | Status::Exited(_) => {
                say!(lang, "Программа отвергнута", "The program is rejected")
            }
            Status::NotJudged => say!(lang, "Проверено не всё", "Not everything was judged"),
            Status::Done if known > 0 => say!(
                lang,
                "Принято с известными замечаниями: {known}",
                "Accepted with known findings: {known}"
            ),
            Status::Done if self.is_partial() => out_of_total(
                lang.pick("Выбранные утверждения доказаны", "The selected claims are proved"),
                total,
            ),
            _ if self.files.iter().any(|file| file.is_cut_short) => {
                say!(lang, "Проверка не доведена до конца", "The check was cut short")
            }
            _ if open > 0 => out_of_total(lang.pick("Не доказано утверждений", "Claims not proved"), open),
            _ if has(Kind::Fault) => {
                say!(lang, "Функция может остановиться с ошибкой", "A function can stop with an error")
            }
            _ if has(Kind::PossibleFault) => say!(lang, "Сбой не исключён", "A fault is not ruled out"),
            _ if has(Kind::MayNotEnd) => {
                say!(lang, "Функция может не завершиться", "A function may never end")
            }
            _ if total == 0 => say!(lang, "Утверждений нет", "There are no claims"),
            Status::Done => {
                out_of_total(lang.pick("Доказаны все утверждения", "Every claim is proved"), total)
            }
            Status::Unproved | Status::Unexamined => {
                say!(lang, "В одном из файлов нет утверждений", "A file has no claims")
            }
        }
    }

    /// What the run covered, and how it ended. It has no users' text.
    pub(super) fn scope(&self, lang: Lang) -> String {
        let code = self.status.code();
        let is_reachable = |item: &&Item| matches!(item.kind, ItemKind::Site(site) if site.is_reachable());
        let reachable = self.concerns.iter().filter(is_reachable).count();
        let is_rejected = |it: &&FileReport| it.status.is_failure() && !it.shortfall.has(Kind::Violated);
        let rejected = self.files.iter().filter(is_rejected).count();
        let if_any = |words: &str, count: usize| (count > 0).then(|| format!("{words}: {count}"));
        let parts = [
            Some(counted(lang, self.files.len(), ["файл", "файла", "файлов"], ["file", "files"])),
            self.shard.map(|shard| say!(lang, "только часть {shard}", "only shard {shard}")),
            self.is_narrowed
                .then(|| say!(lang, "только утверждения из --claim", "only the claims of --claim")),
            if_any(lang.pick("отвергнуто файлов", "rejected files"), rejected),
            if_any(lang.pick("достижимых сбоев", "reachable faults"), reachable),
            if_any(lang.pick("принято известных замечаний", "known findings accepted"), self.known),
            Some(say!(lang, "код возврата {code}", "exit code {code}")),
            Some(format!("flang {}", env!("CARGO_PKG_VERSION"))),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }
}
