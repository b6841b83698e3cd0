//! What the reports call each status of a claim.

use flang_kernel::verdict::{ClaimStatus, Verdict};
use flang_lang::diagnostic::Lang;

/// The words for a status, in Russian and in English.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Label {
    /// A reviewer should read the lowest first.
    rank: u8,
    /// In JSON, in the rules of SARIF and in the style sheet.
    pub key: &'static str,
    word: [&'static str; 2],
    meaning: [&'static str; 2],
}

pub(super) const VIOLATED: &Label = &Label {
    rank: 0,
    key: "violated",
    word: ["нарушено", "violated"],
    meaning: ["Ложно на названном входе.", "False on a named input."],
};
pub(super) const DECLARED: &Label = &Label {
    rank: 1,
    key: "declared",
    word: ["не доказано", "not proved"],
    meaning: ["Нет ни доказательства, ни примеров.", "Neither a proof nor an example."],
};
const GRID: &Label = &Label {
    rank: 2,
    key: "grid",
    word: ["только примеры", "examples only"],
    meaning: [
        "Верно на примерах автора. Это не доказательство.",
        "True on the author's examples. This is not a proof.",
    ],
};
pub(super) const CONDITIONAL: &Label = &Label {
    rank: 3,
    key: "conditional",
    word: ["при условии", "on condition"],
    meaning: ["Верно, если верно нечто недоказанное.", "True if something unproved is."],
};
pub(super) const PROVED: &Label = &Label {
    rank: 4,
    key: "proved",
    word: ["доказано", "proved"],
    meaning: [
        "Верно на всех допустимых входах, где функция возвращает значение.",
        "True on every admissible input on which the function returns.",
    ],
};

impl Label {
    pub const ALL: [&Label; 5] = [VIOLATED, DECLARED, GRID, CONDITIONAL, PROVED];

    pub fn of(verdict: &Verdict) -> &'static Label {
        match verdict.status {
            ClaimStatus::Violated(_) => VIOLATED,
            ClaimStatus::Open(_) if verdict.grid == 0 => DECLARED,
            ClaimStatus::Open(_) => GRID,
            ClaimStatus::Conditional { .. } => CONDITIONAL,
            ClaimStatus::Proved(_) => PROVED,
        }
    }

    pub fn word(&self, lang: Lang) -> &'static str {
        lang.pick(self.word[0], self.word[1])
    }

    pub fn meaning(&self, lang: Lang) -> &'static str {
        lang.pick(self.meaning[0], self.meaning[1])
    }
}
