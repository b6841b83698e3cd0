//! A claim, a notice or a site as one entry of a report on a whole run.

use std::path::{Path, PathBuf};

use flang_kernel::verdict::ViolationClass;
use flang_lang::diagnostic::{Diagnostic, Lang, Localize, Severity, Span};

use super::claims::Claim;
use super::diagnostics::{Place, severity_word};
use super::file::{FileReport, Site};
use super::label::{Label, VIOLATED};
use crate::files::without_dots;

#[derive(Clone, Copy)]
pub(super) struct Item<'r> {
    pub file: &'r FileReport,
    /// The position of `file` in the run.
    pub file_index: usize,
    /// Its position among those of its kind in `file`.
    pub index: usize,
    pub kind: ItemKind<'r>,
    pub place: Option<Place<'r>>,
    pub diagnostic: Option<&'r Diagnostic>,
    /// Whether the baseline lists it.
    pub is_known: bool,
}

#[derive(Clone, Copy)]
pub(super) enum ItemKind<'r> {
    Claim(&'r Claim),
    Notice(&'r Diagnostic),
    Site(&'r Site),
}

impl FileReport {
    /// Its claims, its notices, and the sites that are not ruled out.
    pub(super) fn items(&self, file_index: usize) -> Vec<Item<'_>> {
        let item = |index, kind, span: Option<Span>, diagnostic, is_known| {
            let place = span.map(|span| Place::of(&self.sources, span));
            Item { file: self, file_index, index, kind, place, diagnostic, is_known }
        };
        let claims = (self.claims.iter().enumerate()).map(|(at, it)| {
            item(at, ItemKind::Claim(it), Some(it.span), it.diagnostic.as_ref(), it.is_known)
        });
        let notices = self.notices.iter().enumerate().map(|(at, it)| {
            item(at, ItemKind::Notice(&it.diagnostic), it.diagnostic.span, Some(&it.diagnostic), it.is_known)
        });
        let sites = (self.open_sites().enumerate())
            .map(|(at, it)| item(at, ItemKind::Site(it), Some(it.span), it.diagnostic.as_ref(), it.is_known));
        claims.chain(notices).chain(sites).collect()
    }
}

impl<'r> Item<'r> {
    pub fn claim(&self) -> Option<&'r Claim> {
        if let ItemKind::Claim(claim) = self.kind { Some(claim) } else { None }
    }

    pub fn is_proved(&self) -> bool {
        self.claim().is_some_and(|claim| claim.verdict.is_proved())
    }

    pub fn is_imported(&self) -> bool {
        self.place.is_some_and(|place| place.path != self.file.path())
    }

    /// Its path, line and column, which are the same from whichever file imports it.
    pub fn location(&self) -> Option<(PathBuf, usize, usize)> {
        self.place.map(|place| (without_dots(Path::new(place.path)), place.start.line, place.start.column))
    }

    pub fn message(&self) -> Option<String> {
        self.diagnostic.map(|diagnostic| diagnostic.problem.localize(Lang::En))
    }

    /// What it is, in a word or two.
    pub fn word(&self, lang: Lang) -> &'static str {
        match self.kind {
            ItemKind::Claim(claim) => claim.label().word(lang),
            ItemKind::Notice(diagnostic) => severity_word(diagnostic.severity, lang),
            ItemKind::Site(site) => fault_word(site.is_reachable(), lang),
        }
    }

    /// The same, and whether it is known.
    pub fn heading(&self, lang: Lang) -> String {
        let word = self.word(lang);
        if self.is_known { say!(lang, "{word}, известно", "{word}, known") } else { word.to_owned() }
    }

    /// A reviewer should read the lowest first.
    pub fn rank(&self) -> (u8, Option<(&'static Label, Option<ViolationClass>)>) {
        match self.kind {
            _ if self.is_known => (6, None),
            ItemKind::Claim(claim) => {
                (if claim.label() == VIOLATED { 0 } else { 2 }, Some((claim.label(), claim.verdict.class())))
            }
            ItemKind::Notice(notice) => (if notice.severity == Severity::Warning { 4 } else { 1 }, None),
            ItemKind::Site(site) => (if site.is_reachable() { 3 } else { 5 }, None),
        }
    }
}

pub(super) fn fault_word(is_reachable: bool, lang: Lang) -> &'static str {
    match is_reachable {
        true => lang.pick("сбой достижим", "reachable fault"),
        false => lang.pick("сбой не исключён", "fault not ruled out"),
    }
}
