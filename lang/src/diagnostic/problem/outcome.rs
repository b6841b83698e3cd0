//! What keeps a run from being green, though nothing was shown to be wrong; and problems of baselines.

use crate::diagnostic::Bilingual;

problems! {
    pub enum OutcomeProblem {
        CutShort { reason: Bilingual } => CutShort,
            "проверка не доведена до конца: {reason}",
            "the check was cut short: {reason}";
        NotRecorded { claim: Bilingual } => CutShort,
            "{claim} доказано, но записать доказательство полностью не удалось",
            "{claim} is proved, but its proof could not be recorded in full";
        MayNotEnd { function: String } => NotTotal,
            "не показано, что функция «{function}» завершается",
            "function «{function}» is not shown to end";
        StaleEntry { entry: Bilingual } => Baseline,
            "в flang.baseline устарела запись: {entry}; её уберёт flang baseline",
            "flang.baseline has a stale entry: {entry}; flang baseline removes it";
    }
}

phrases! {
    pub enum BaselineProblem {
        Malformed { line: usize, detail: String } =>
            "строка {line} устроена неверно ({detail})",
            "line {line} is malformed ({detail})";
        OtherFormat { format: u64 } =>
            "формат {format} этой версии flang неизвестен",
            "its format, {format}, is unknown to this version of flang";
    }
}
